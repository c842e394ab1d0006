"""Downloads that a real Moodle wrote, and ones that follow Canvas's source."""

import shutil
from pathlib import Path

import pytest

from qbank.files.tables import read_table, write_csv
from qbank.grader.errors import InputError
from qbank.results import grade, write_results
from support.classes import problems, read_csv

DATA = Path(__file__).parents[2] / "data" / "platforms"


def graded(exam, name):
    return grade(DATA / exam, DATA / exam / name)


def scores(results):
    return {s.student: (s.points, s.max_points) for s in results.students}


def edited(tmp_path, exam, name, edit):
    write_csv(tmp_path / name, edit(read_table(DATA / exam / name)))
    return grade(DATA / exam, tmp_path / name)


@pytest.mark.parametrize(
    "name",
    [
        "moodle.csv",
        "moodle.xlsx",
        "moodle.ods",
        "moodle-swedish.csv",
        "moodle-french.csv",
        "moodle-title-joined.csv",
    ],
)
def test_moodle_gets_the_marks_that_it_gave_itself(name):
    results = graded("eight", name)
    assert (scores(results)["1001"], scores(results)["1003"]) == ((18, 18), (12, 18))
    assert [[mark.part for mark in s.pending] for s in results.students] == [["7a"]] * 3
    assert {problem.kind for problem in results.problems} == {"unclear-row"}
    assert all("download “HTML table”" in problem.message for problem in results.problems)


def test_a_students_own_language_changes_the_cells():
    assert scores(graded("eight", "moodle-french-student.csv")) == dict.fromkeys(
        ["1001", "1002"], (18, 18)
    )


@pytest.mark.parametrize(
    ("question", "response"),
    [("Vraag {}", "Antwoord {}"), ("Pregunta {}", "Respuesta {}"), ("{}. kérdés", "{}. válasz")],
)
def test_moodles_columns_are_found_whatever_their_headings(question, response, tmp_path):
    def translate(rows):
        header = [*(f"Kolom {letter}" for letter in "ABCDEFG"), "Cijfer/100,00"]
        header += [text.format(n) for n in range(1, 9) for text in (question, response)]
        return [header, *rows[1:]]

    results = edited(tmp_path, "eight", "moodle.csv", translate)
    assert scores(results) == scores(graded("eight", "moodle.csv"))


def test_an_id_number_is_found_under_a_translated_heading(tmp_path):
    def with_ids(rows):
        ids = ["Identitetsnr", "1001", "1002", "1003"]
        return [[*row[:2], id, *row[3:]] for row, id in zip(rows, ids, strict=True)]

    results = edited(tmp_path, "eight", "moodle-swedish.csv", with_ids)
    assert scores(results) == scores(graded("eight", "moodle.csv"))


@pytest.mark.parametrize("keep_grades", [True, False])
def test_an_attempt_in_progress_is_listed_and_not_marked(keep_grades, tmp_path):
    def edit(rows):
        return rows if keep_grades else [row[:7] + row[8:] for row in rows]

    results = edited(tmp_path, "three", "moodle-in-progress.csv", edit)
    assert (scores(results)["1001"], results.students[0].is_final) == ((14, 14), True)
    assert "1003" not in scores(results)
    (listed,) = [problem for problem in results.problems if problem.kind == "not-submitted"]
    assert "cy@example.com" in listed.message


def test_a_question_without_its_code_holds_back_the_grade(tmp_path):
    def lose_a_code(rows):
        rows[1][10] = "WHAT KIND OF PROBLEM IS IT?"
        return rows

    first, second = edited(tmp_path, "three", "moodle-in-progress.csv", lose_a_code).students
    assert (first.is_final, first.grade, second.is_final) == (False, "", True)


def test_a_student_who_never_began_is_absent(tmp_path):
    def never_began(rows):
        return [*rows[:3], rows[3][:3] + ["-"] * 11]

    results = edited(tmp_path, "three", "moodle-in-progress.csv", never_began)
    assert problems(results) == [("absent-student", "1003")]


@pytest.mark.parametrize(("heading", "mark"), [("Rätt svar", "100.00"), ("正确答案", "64.29")])
def test_the_right_answers_are_not_taken_for_the_responses(heading, mark, tmp_path):
    def right_answers(rows):
        rows[1][7] = mark
        return [[cell.replace("Response", heading) for cell in rows[0]], rows[1]]

    with pytest.raises(InputError, match="right answers, and not the responses"):
        edited(tmp_path, "three", "moodle-in-progress.csv", right_answers)


def test_canvas_in_norwegian():
    assert scores(graded("eight", "canvas-norwegian.csv")) == {"1001": (18, 18)}


def test_skipped_menus_that_carry_no_number_go_to_a_person():
    (student,) = graded("eight", "canvas-skipped-menus.csv").students
    assert not student.is_final
    assert [mark.part for mark in student.pending] == [*(f"{n}a" for n in range(1, 8)), "8e"]


def test_a_gradebook_with_split_names_is_filled_and_keeps_other_values(tmp_path):
    shutil.copytree(DATA / "three", tmp_path / "exam" / "key")
    rows = read_table(DATA / "canvas-gradebook-split-names.csv")
    write_csv(tmp_path / "book.csv", [*rows, ["Ås", "", "79", "1003", "cy", "S", "EX"]])
    results = grade(tmp_path / "exam", DATA / "three" / "moodle-in-progress.csv")
    folder = write_results(results, canvas=tmp_path / "book.csv", column="Exam").folder
    header, _, ann, _, tester, cy = read_csv(folder / "canvas.csv")
    assert (header, ann) == (rows[0], ["Lee", "Ann", "77", "1001", "ann", "S", "14"])
    assert (tester[-1], cy[-1]) == ("", "EX")
    assert [row[1] for row in read_csv(folder / "moodle.csv")[1:]] == ["1001", "1002"]


def moodles_grades():
    return {row[2]: row[7] for row in read_table(DATA / "every-kind" / "moodle.html")}


@pytest.mark.parametrize(("name", "percent"), [("moodle.html", 100), ("moodle.csv", None)])
def test_a_perfect_attempt_gets_full_marks_in_moodle_and_here(name, percent, tmp_path):
    shutil.copytree(DATA / "every-kind", tmp_path / "key")
    download = DATA / "every-kind" / name
    ann = grade(tmp_path, download).students[0]
    assert {mark.verdict for mark in ann.marks} == {"correct", "manual"}
    by_hand = "".join(f'[marks.{m.part}]\n"1001" = {m.max_points}\n' for m in ann.pending)
    (tmp_path / "key" / "regrade.toml").write_text(by_hand)
    ann = grade(tmp_path, download).students[0]
    assert (ann.percent, f"{ann.points:.2f}") == (percent, moodles_grades()[ann.email])


def test_a_flawed_attempt_differs_from_moodle_only_as_the_export_said():
    """Bob left each second box empty, got a statement wrong and rounded a number too much."""
    bob = graded("every-kind", "moodle.html").students[1]
    shares = 0  # Moodle gives them for the entries of a direction too
    for _, _, parts in bob.questions():
        for part, mark in parts:
            if getattr(part.expect, "is_whole_only", False):
                shares += mark.max_points * (1 - 1 / len(part.expect.components))
    assert {"imprecise", "wrong", "blank"} <= {mark.verdict for mark in bob.marks}
    assert f"{bob.points + shares:.2f}" == moodles_grades()[bob.email]


def test_only_the_html_download_keeps_a_written_answer_whole():
    def written(results):
        return results.students[0].pending[0].typed

    whole, cut = graded("every-kind", "moodle.html"), graded("every-kind", "moodle.csv")
    assert written(whole).endswith("(h) the variance rises, as p<0.05 shows.")
    assert written(cut).endswith("as p")
    assert (whole.students[0].doubt, cut.students[0].is_final) == ("", False)
    assert "download “HTML table”" in cut.students[0].doubt


def test_moodles_own_download_of_the_right_answers_is_refused():
    with pytest.raises(InputError, match="right answers, and not the responses"):
        graded("every-kind", "moodle-right-answers.csv")
