import re
from pathlib import Path

from qbank.templates import TEMPLATES
from support.cli import qgen, qgen_json, refusal

GUIDE = (Path(__file__).parents[3] / "docs" / "authoring.md").read_text(encoding="utf-8")


def test_the_guides_example_passes_the_check_and_solves_a_known_case(tmp_path):
    for name, text in re.findall(r"`bank/(\S+)`[.:].*?```\w+\n(.*?)```", GUIDE, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert "1 of 1 passed" in qgen("check", "mean-error", "--bank", tmp_path, "--seeds", 60)
    pins = ["--set", "n=25", "--set", "s=10", "--set", "target=1.5"]
    shown = qgen_json("show", "mean-error", "--bank", tmp_path, *pins)
    assert [part["answer"] for part in shown["parts"]] == ["2.000", "3.920", "No"]


def test_a_new_question_passes_and_is_never_overwritten(tmp_path):
    qgen("new", "my-question", "--bank", tmp_path)
    assert "1 of 1 passed" in qgen("check", "my-question", "--bank", tmp_path)
    assert "my-question" in qgen("list", "--bank", tmp_path)
    (tmp_path / "generators" / "my_question.py").write_text("edited")
    refusal("new", "my-question", "--bank", tmp_path)
    assert (tmp_path / "generators" / "my_question.py").read_text() == "edited"


def test_a_bank_brings_concepts_layout_and_styles(tmp_path):
    files = {
        "pages/custom.css": "h1 { color: teal }",
        "pages/instructions.html": "<p>No phones.</p>",
        "concepts/mine.toml": 'module = 9\n[[passages]]\nid = "mine"\ntopics = ["mine"]\n'
        'text = "Kernels are [[similarities|distances]]."\nreason = "By definition."',
        "questions/concepts/passage.md": "Reworded. "
        + (TEMPLATES / "questions/concepts/passage.md").read_text(encoding="utf-8"),
    }
    for name, text in files.items():
        (tmp_path / "templates" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "templates" / name).write_text(text, encoding="utf-8")
    options = ["--only", "passage-9", "--set", "item=mine", "--format", "html"]
    qgen("exam", *options, "--bank", tmp_path, "--out", tmp_path / "exam")
    page = (tmp_path / "exam/paper/exam.html").read_text(encoding="utf-8")
    for text in ("color: teal", "No phones.", "Kernels are", "Reworded."):
        assert text in page
