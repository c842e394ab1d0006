"""key/exam.toml: what was approved is what is sat, and one edited line changes one thing."""

import re
import shutil
import tomllib

import pytest

from qbank import InputError, build_exam, class_of, mark_paper, write_exam
from qbank.authoring.wording import load_template
from qbank.exam.parts import STEP, needed_later
from qbank.exam.record import exam_toml
from support.cli import qgen, refusal
from support.keys import paper_keys, seed_of
from support.questions import CATALOGUE, DATA, drawn

ONLY = "confusion-metrics,logistic-predict,statements-4,choice-3,confusion-metrics,explain-5"
HTML = ["--format", "html", "--jobs", 1]
SEED = 918273645546372819


def tasks(paper):
    return [
        (
            question.key.generator,
            question.tasks.choices,
            [(part.id, part.points) for part in question.key.parts],
            sorted(re.sub(":(true|false)", "", item) for item in question.key.concepts),
        )
        for question in paper.questions
    ]


def keys(paper):
    return [question.key for question in paper.questions]


@pytest.fixture(scope="module")
def approved():
    return build_exam(only=ONLY, seed=SEED, title='Week "1"')


@pytest.fixture
def edited(approved, tmp_path):
    def build(old="", new="", seed=SEED, **options):
        text, found = re.subn(old, new, exam_toml(approved), count=1)
        assert found
        (tmp_path / "exam.toml").write_text(text, encoding="utf-8")
        return build_exam(blueprint=tmp_path / "exam.toml", seed=seed, **options)

    return build


def changed(before, after):
    pairs = zip(keys(before.paper()), keys(after.paper()), strict=True)
    return [number for number, (a, b) in enumerate(pairs, 1) if a != b]


def test_it_gives_the_same_paper_and_with_another_seed_new_numbers(approved, edited):
    assert edited().paper().code == approved.paper().code
    again = edited(seed=2)
    for student in class_of(3):
        assert tasks(again.paper(student)) == tasks(approved.paper())
        assert keys(again.paper(student))[0].values != keys(approved.paper())[0].values
    assert again.cover.title == 'Week "1"'
    assert str(SEED) not in exam_toml(approved)
    assert "# Question 1. Reading a confusion matrix" in exam_toml(approved)


@pytest.mark.parametrize("other", ["odds-ratio", "passage-2", "logistic-predict"])
def test_a_swap_keeps_the_points_and_the_other_questions(approved, edited, other):
    exam = edited('id = "confusion-metrics"', f'id = "{other}"')
    assert changed(approved, exam) == [1]
    assert keys(exam.paper())[0].generator == other
    assert exam.paper().points == approved.paper().points


def test_points_change_and_nothing_else(approved, edited):
    exam = edited(r"parts.sensitivity = \S+", "parts.sensitivity = 7")
    assert changed(approved, exam) == [1]
    assert keys(exam.paper())[0].parts[0].points == 7
    assert keys(exam.paper())[0].values == keys(approved.paper())[0].values
    (part,) = keys(edited("points = 4", "points = 7").paper())[-1].parts
    assert sum(points for points, _ in part.expect.rubric) == part.points == 7
    rescaled = keys(edited('id = "confusion-metrics"', r"\g<0>\npoints = 8.5").paper())[0].parts
    assert sum(part.points for part in rescaled) == 8.5
    assert all(part.points % 0.5 == 0 for part in rescaled)


@pytest.mark.parametrize(("at", "stays"), [(0, False), (1, True)])
def test_a_dropped_part_stays_as_a_step_only_if_later_wording_needs_it(approved, edited, at, stays):
    before = approved.paper().questions[1]
    dropped = before.parts[at]  # the linear predictor, or "the probability" of later parts
    exam = edited(rf"parts.{dropped.key.id} = .*\n", "")
    after = exam.paper().questions[1]
    assert changed(approved, exam) == [2]
    assert after.key.parts == before.key.parts[:at] + before.key.parts[at + 1 :]
    assert after.parts[at].lead == (f"{STEP}\n\n{dropped.prompt}" if stays else "")
    assert after.parts[at].solution.startswith(dropped.solution)
    assert any("Question 2" in note and dropped.key.id in note for note in exam.notes) == stays
    answers = {label: part.expect.answer for label, part in exam.paper().parts()}
    assert all(
        mark.points == mark.max_points for mark in mark_paper(exam.paper().key, answers)[:-1]
    )


def test_a_dropped_part_that_nothing_needs_is_gone(approved, edited):
    before = approved.paper().questions[1]
    after = edited(rf"parts.{before.key.parts[-1].id} = .*\n", "").paper().questions[1]
    assert after.parts == before.parts[:-1]


def test_every_built_in_question_says_which_parts_set_up_others():
    for entry in (entry for entry in CATALOGUE if not entry.is_concept):
        assert load_template(entry.template, entry.template_folders).sets_up is not None, entry.id


def test_without_the_templates_word_any_sign_of_a_link_keeps_a_part():
    question = drawn("logistic-predict")
    kept = [part.id for part in question.key.parts[1:]]
    assert needed_later(question, kept, None) == {"eta"}
    assert needed_later(question, kept, {}) == set()
    chain = {"eta": ["probability"], "probability": ["*"]}
    assert needed_later(question, kept[1:], chain) == {"eta", "probability"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('id = "logistic-predict"', 'id = "logistic-predic"', "did you mean logistic-predict"),
        ("parts.eta =", "parts.etta =", "no part 'etta': did you mean eta"),
        (r"parts.eta = \S+", 'parts.eta = "__import__(1)"', "points must be a number"),
        (r"parts.eta = \S+", "parts.eta = -1", "points must be a number"),
        (r"parts.eta = \S+", "parts.eta = 1,5", "expected newline"),
        (r'item = "', 'item = "x', "item must be one of"),
        (r'items = \["', 'items = ["x', "there is no statement"),
        (r"options = \[", "options = [1, ", "options must be"),
        ("points = 4", "pionts = 4", "did you mean points"),
    ],
)
def test_a_bad_line_is_named(approved, edited, old, new, message):
    line = re.split(old, exam_toml(approved))[0].count("\n") + 1
    with pytest.raises(InputError, match=rf"exam.toml, line {line}: .*{message}"):
        edited(old, new).paper()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_editors_save_it(approved, tmp_path, encoding):
    text = exam_toml(approved).replace("Week", "Prøve på høstens første økt")
    (tmp_path / "exam.toml").write_bytes(text.replace("\n", " \r\n").encode(encoding))
    exam = build_exam(blueprint=tmp_path / "exam.toml", seed=SEED)
    assert exam.paper().code == approved.paper().code
    assert exam.cover.title.startswith("Prøve på")
    assert exam_toml(exam, exam.blueprint.source.text) == text


@pytest.mark.parametrize("number", [2, 3, 6])
def test_a_replacement_keeps_the_points_and_the_other_questions(approved, edited, number):
    for exam in (build_exam(only=ONLY, seed=SEED, replace=[number]), edited(replace=[number])):
        assert changed(approved, exam) == [number]
        old, new = (tasks(each.paper())[number - 1] for each in (approved, exam))
        assert old[0] != new[0] or not set(old[3]) & set(new[3])
        assert exam.paper().points == approved.paper().points


def test_a_blueprint_that_an_earlier_release_wrote_still_gives_its_paper():
    exam = build_exam(blueprint=DATA / "exam-blueprint-1.toml", seed=1)
    knn, block = tasks(exam.paper())
    assert [id for id, _ in knn[2]] == [
        "distances",
        "neighbours",
        "prediction",
        "other-prediction",
        "rescaled",
    ]
    assert "naive-assumption" in block[3]
    assert exam.paper().points == 6


def test_it_is_edited_in_place(tmp_path):
    blueprint = tmp_path / "key/exam.toml"
    again = ["exam", "--blueprint", blueprint, "--out", tmp_path, *HTML]
    qgen("exam", "--only", ONLY, "--out", tmp_path, *HTML)
    original, (before,) = blueprint.read_text("utf-8"), paper_keys(tmp_path)

    blueprint.write_text(original.replace('id = "logistic', '# Too easy?\nid = "logistic'))
    qgen(*again, "--title", "Midterm")
    assert paper_keys(tmp_path) == [before]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["key", "paper"]

    blueprint.write_text(blueprint.read_text().replace('"logistic-predict"', '"odds-ratio"'))
    assert "replaced-1" in qgen(*again)
    (after,) = paper_keys(tmp_path)
    assert [a == b for a, b in zip(before.questions, after.questions, strict=True)].count(
        False
    ) == 1
    assert '# Too easy?\nid = "odds-ratio"' in blueprint.read_text()
    assert "odds-ratio" not in (tmp_path / "replaced-1/key/exam.toml").read_text()

    assert "takes the place of confusion-metrics" in qgen(*again, "--replace", 1)
    qgen(*again, "--variants", 2)
    assert paper_keys(tmp_path)[0].questions[0].generator != "confusion-metrics"
    assert seed_of(tmp_path) == seed_of(tmp_path / "replaced-1")
    assert "class set" in refusal(*again)
    assert "Added v3" in qgen(*again, "--variants", 3)
    assert not list(tmp_path.glob("edited-*"))

    (tmp_path / "results").mkdir()
    assert "has been sat" in refusal(*again, "--variants", 3, "--replace", 1)
    qgen(*again, "--force")
    assert seed_of(tmp_path) != seed_of(tmp_path / "replaced-1")
    assert "Too easy" in blueprint.read_text()


def test_it_finds_its_files_from_any_folder(tmp_path, monkeypatch):
    course = tmp_path / "course"
    (course / "bank/templates").mkdir(parents=True)
    (course / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    )
    rows = [f"{x},{x * x % 7},{3 * x + x * x % 11}" for x in range(30)]
    (course / "own.csv").write_text("\n".join(["x,z,y", *rows]))
    (course / "mine.toml").write_text(
        'logo = "logo.svg"\n[[section]]\ngenerators = "lm-printout"\npoints_each = 7\n'
        'set = { data = "own.csv", formula = "y ~ x + z" }'
    )
    monkeypatch.chdir(course)
    exam = build_exam(blueprint="mine.toml", bank="bank", seed=1)
    write_exam(exam, "e", formats="html")
    code = exam.paper().code
    monkeypatch.chdir(tmp_path)
    shutil.copy(course / "e/key/exam.toml", tmp_path)
    assert build_exam(blueprint="exam.toml", seed=1).paper().code == code
    assert tomllib.loads((tmp_path / "exam.toml").read_text())["bank"] == str(course / "bank")
