import subprocess
import sys

import pytest
from lxml import html

from support.classes import Course, read_csv
from support.cli import in_new_process, qgen, qgen_json, refusal

QUESTIONS = ("--only", "confusion-metrics,statements-5,passage-6,explain-7", "--format", "html")


@pytest.mark.parametrize("class_set", [(), ("--variants", 3)])
def test_the_keys_own_sheet_earns_full_marks(tmp_path, class_set):
    qgen("exam", *QUESTIONS, *class_set, "--seed", 1, "--jobs", 1, "--out", tmp_path)
    students = qgen_json("grade", tmp_path, tmp_path / "key" / "answers.csv")["students"]
    assert len(students) == (3 if class_set else 1)
    for student in students:
        assert student["points"] == student["max_points"] > 0
        assert student["points"] == sum(part["points"] for part in student["parts"])
        assert {part["verdict"] for part in student["parts"]} == {"correct", "manual"}
    assert (tmp_path / "results" / "report.html").exists() == bool(class_set)


def test_one_sheet_is_explained_part_by_part(tmp_path):
    course = Course(tmp_path, [])
    sheet = course.hand_in({"me": {"1a": "4", "1b": "9", "1c": "\x1b[2J", "2a": "B"}})
    report = " ".join(qgen("grade", course.folder, sheet).split())
    for line in (
        "1a mistake 0/1 You wrote: 4 Right answer: 0.250 Upside down.",
        "Why: Double r.",
        "1c unreadable ?/1 Add up. You wrote: \ufffd[2J",
        "You wrote: B (a bean) Right answer: A (an apple)",
        "2b correct 2/2 True, False",
        "[3 points] Says why.",
        "Automatic total: 2 of 6 points Pending: 4 points for 3a",
    ):
        assert line in report
    assert not course.results.exists()


def test_an_empty_sheet_gives_no_answer_away(tmp_path):
    qgen("exam", *QUESTIONS, "--seed", 1, "--out", tmp_path)
    report = qgen("grade", tmp_path, tmp_path / "paper" / "answers.csv")
    assert "holds no answer" in report
    assert "Question 1" not in report


def test_one_sheet_needs_no_heavy_package(tmp_path):
    course = Course(tmp_path, [])
    script = (
        "import sys; from qbank.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "assert not {'numpy', 'pandas', 'jinja2', 'matplotlib', 'openpyxl'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, "grade", course.folder, course.hand_in()]
    subprocess.run(command, check=True, capture_output=True)


def test_a_class_gets_a_summary_and_results(tmp_path):
    course = Course(tmp_path)
    sheet = course.hand_in({"7": {"1a": "?"}, "s3": None})
    course.regrade("[marks.3a]\n007 = 4")
    summary = qgen("grade", course.folder, sheet, "--out", tmp_path / "a" / "b", "--no-feedback")
    for line in ("2 students marked, 1 absent", "A (from 89%) 1", "1a (1), 3a (1)", "7: 1a '?'"):
        assert line in summary
    assert len(read_csv(tmp_path / "a" / "b" / "marks.csv")) == 4
    assert not (tmp_path / "a" / "b" / "feedback").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "no such file"),
        ("", "is empty"),
        ("Dear diary", "no answer to any part"),
        ("student,part,answer\nnobody,1a,1", "matches nobody"),
    ],
)
def test_a_bad_sheet_gets_one_line(tmp_path, text, cause):
    course = Course(tmp_path)
    if text is not None:
        course.sheet.write_text(text)
    assert cause in refusal("grade", course.folder, course.sheet)


def test_a_bad_folder_gets_one_line(tmp_path):
    course = Course(tmp_path)
    sheet = course.hand_in()
    assert "holds no key" in refusal("grade", tmp_path, sheet)
    assert "is a file" in refusal(
        "grade", course.folder, sheet, "--out", sheet.parent / "exam/key/key.json"
    )
    assert "cannot write" in refusal("grade", course.folder, sheet, "--out", sheet / "below")
    course.key_file.write_bytes(course.key_file.read_bytes()[:-9])
    assert "damaged" in refusal("grade", course.folder, sheet)


def test_json_names_each_parts_generator_and_task(tmp_path):
    course = Course(tmp_path, [])
    (student,) = qgen_json("grade", course.folder, course.hand_in())["students"]
    named = [(part["part"], part["question"], part["task"]) for part in student["parts"]]
    assert named[2:4] == [("1c", "made-up", "s"), ("2a", "made-up", "fruit")]


def test_feedback_shows_the_students_own_figure(tmp_path):
    options = ("--variants", 2, "--seed", 1, "--format", "html", "--jobs", 1, "--out", tmp_path)
    qgen("exam", "--only", "flexibility-curves", *options)
    qgen("grade", tmp_path, tmp_path / "key" / "answers.csv", "--jobs", 1)

    def images(path):
        return html.parse(path).xpath("//img/@src")

    pages = [images(tmp_path / "results" / "feedback" / f"v{n}.html") for n in (1, 2)]
    assert pages == [images(tmp_path / "key" / "solutions" / f"v{n}.html") for n in (1, 2)]
    assert pages[0] != pages[1]


def test_a_full_disk_gets_one_line_and_leaves_the_results_as_they_were(tmp_path):
    resource = pytest.importorskip("resource")
    course = Course(tmp_path)
    qgen("grade", course.folder, course.hand_in({"s3": None}), "--no-feedback")

    def contents():
        return {path: path.read_bytes() for path in course.folder.rglob("*") if path.is_file()}

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    before = contents()
    run = in_new_process("grade", course.folder, course.hand_in(), preexec_fn=fill_disk)
    assert (run.returncode, len(run.stderr.splitlines())) == (1, 1), run.stderr
    assert contents() == before
