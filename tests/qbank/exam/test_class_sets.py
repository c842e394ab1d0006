import csv
import html

from pypdf import PdfReader

from qbank import build_exam
from support.cli import in_new_process, qgen, refusal
from support.keys import paper_keys

EXAM = ["exam", "--only", "confusion-metrics,statements-4", "--seed", 5]
NAMES = ["Zoë O'Neil_李 & 50%", "../x", "<b>", "{{7*7}}", "=1+1", "Kim Lee", "Kim Lee"]


def roster(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "name"), *rows])
    return path


def pages(folder):
    return {path.name: path.read_bytes() for path in folder.glob("paper/students/*")}


def test_same_shape_different_numbers_whatever_the_jobs(tmp_path):
    for jobs in (1, 2):
        out = tmp_path / str(jobs)
        qgen(*EXAM, "--variants", 12, "--format", "html", "--jobs", jobs, "--out", out)
    assert pages(tmp_path / "1") == pages(tmp_path / "2")
    key = paper_keys(tmp_path / "1")
    assert key == paper_keys(tmp_path / "2")
    assert len({tuple(part.points for _, part in p.parts()) for p in key}) == 1
    assert len({tuple(part.expect.answer for _, part in p.parts()) for p in key}) == 12


def test_one_paper_is_the_same_whatever_the_jobs(tmp_path):
    questions = "knn,statements-4,knn,odds-ratio"
    written = []
    for jobs in (1, 2):
        out = tmp_path / str(jobs)
        # A process that has run Typst cannot fork, and would do all the work itself.
        in_new_process("exam", "--only", questions, "--seed", 5, "--jobs", jobs, "--out", out)
        written.append({path.relative_to(out): path.read_bytes() for path in out.rglob("[!.]*.*")})
    assert written[0] == written[1]
    assert paper_keys(out)[0].code == build_exam(only=questions, seed=5).paper().code
    assert {"exam.pdf", "solutions.pdf", "key.json"} <= {path.name for path in written[0]}


def test_a_late_student_changes_no_other_paper(tmp_path):
    rows = [("007", "Ann"), ("7", "Bo")]
    command = [*EXAM, "--format", "html", "--out", tmp_path / "exam", "--roster"]
    qgen(*command, roster(tmp_path / "class.csv", rows))
    before, issued = pages(tmp_path / "exam"), paper_keys(tmp_path / "exam")
    qgen(*command, roster(tmp_path / "class.csv", [("1", "Late"), *rows]))
    after = pages(tmp_path / "exam")
    assert len(after) == 3
    assert before.items() <= after.items()
    assert paper_keys(tmp_path / "exam")[:2] == issued


def test_names_stay_text(tmp_path):
    rows = [(f"{name}{at}", name) for at, name in enumerate(NAMES)]
    out = tmp_path / "exam"
    qgen(*EXAM, "--roster", roster(tmp_path / "class.csv", rows), "--out", out, "--jobs", 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class.csv", "exam"]
    assert len(pages(out)) == 2 * len(NAMES)
    sources = b"".join(data for name, data in pages(out).items() if name.endswith("html")).decode()
    assert '"variant"><b>' not in sources
    printed = [page.extract_text() for page in PdfReader(out / "paper/print.pdf").pages]
    for name in NAMES:
        assert name in html.unescape(sources)
        assert name.replace(" ", "").replace("李", "") in (
            "".join(printed).translate(dict.fromkeys(map(ord, " 李\0")))  # 李 needs a CJK font
        )
    for sheet in ("paper/answers.csv", "key/answers.csv"):
        assert "\n=" not in (out / sheet).read_text(encoding="utf-8-sig")


def test_each_paper_starts_on_a_new_sheet(tmp_path):
    qgen("exam", "--only", "statements-4", "--variants", 3, "--jobs", 1, "--out", tmp_path)
    texts = [page.extract_text() for page in PdfReader(tmp_path / "paper/print.pdf").pages]
    assert ["Page 1 of 1" in text for text in texts] == [True, False] * 3


def test_too_few_variants_are_refused(tmp_path):
    options = ["--only", "explain-1", "--variants", 2, "--format", "html"]
    assert "different papers" in refusal("exam", *options, "--out", tmp_path / "exam")
    assert not any(tmp_path.iterdir())
