from dataclasses import replace

import numpy as np
import pypdf
import pytest
import zxingcpp

from qbank.document.paper import Cover
from qbank.files.scans import Scans
from qbank.files.sheet_layout import Stamp
from qbank.grader.errors import InputError
from qbank.grader.key import Student
from qbank.grader.kinds import Vector
from qbank.results import grade
from qbank.scanning.batch import scan
from qbank.templates import TEMPLATES
from qbank.writers import answer_sheets
from support.classes import number, only, part, question, variants
from support.cli import qgen
from support.handwriting import blank_sheet
from support.scanner import MM, printed
from support.sheets import PrintedCourse

BY_A_PERSON = ("3a", "4d")


def texts(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


def test_sheets_with_different_keys_look_the_same_below_their_heading(printed_once):
    first, second = (blank_sheet(printed_once.folder, p.student) for p in printed_once.papers)
    for (one, _), (other, _) in zip(first, second, strict=True):
        assert np.array_equal(np.asarray(one)[38 * MM :], np.asarray(other)[38 * MM :])


def test_the_qr_code_names_only_the_variant_the_layout_and_the_page(printed_once):
    page = printed(printed_once.folder / "paper" / "sheets" / "7.pdf")[0]
    (layout,) = (printed_once.folder / "key" / "layouts").iterdir()
    assert zxingcpp.read_barcode(page).text == f"QG1S {printed_once.papers[1].code} {layout.stem} 1"


@pytest.mark.parametrize(
    ("people", "cover"),
    [
        ([Student("a"), Student("b", large_print=True)], Cover()),
        (variants(1), Cover(paper="letter")),
        ([None], Cover()),
    ],
)
def test_the_keys_own_sheets_earn_full_marks(tmp_path, people, cover):
    exam = PrintedCourse(tmp_path, people, cover=cover).folder
    scan(exam, (exam / "key").rglob("*.pdf"))
    results = grade(exam, exam / "scans")
    assert len(results.students) == len(people)
    for student in results.students:
        assert tuple(m.part for m in student.marks if m.verdict != "correct") == BY_A_PERSON
    assert "dry-run" in [problem.kind for problem in results.problems]


def test_an_empty_sheet_is_surely_empty(exam):
    scan(exam, [exam / "paper" / "sheets"])
    readings = [reading for page in Scans(exam / "scans").pages() for reading in page.readings]
    assert len(readings) == 20
    assert {(reading.text, reading.doubt) for reading in readings} == {("", "")}


def test_an_anonymous_sheet_has_no_name_and_asks_for_none(tmp_path):
    people = [Student("ann.lee", "Ann Lee"), Student("v1")]
    exam = PrintedCourse(tmp_path, people, cover=Cover(anonymous=True)).folder
    listed, dealt = (" ".join(texts(path)) for path in sorted(exam.glob("paper/sheets/*")))
    assert "lee" not in listed.lower()
    assert "Candidate number" in dealt
    assert "Name" not in dealt


def test_a_part_that_overflows_its_page_is_refused(tmp_path):
    long = Vector([number(1.0, "a")] * 30, answer="")
    paper = only(question("QQQD", 1, [part("p", 1, long)], {"a": 1.0}))
    paper = replace(paper, template_folders=(TEMPLATES,))
    with pytest.raises(InputError, match="the boxes for 1a do not fit"):
        answer_sheets.write_page(paper, tmp_path / "sheet.pdf", tmp_path)


def test_each_sheet_follows_its_paper_and_survives_a_reprint(tmp_path):
    exam = tmp_path / "exam"
    (blueprint := tmp_path / "exam.toml").write_text(
        section := '[[section]]\ngenerators = ["kfold-cv"]'
    )
    command = "exam", "--blueprint", blueprint, "--seed", 3, "--variants", 2, "--out", exam
    command += "--jobs", 1
    qgen(*command, "--format", "pdf")
    assert "Only the answer sheet" not in texts(exam / "paper" / "print.pdf")[0]
    qgen(*command, "--format", "sheet")
    pages = texts(exam / "paper" / "print.pdf")
    assert "Only the answer sheet is marked" in pages[0]
    sheets = [at for at, text in enumerate(pages) if "Only this sheet is marked" in text]
    assert sheets == [len(pages) // 2 - 2, len(pages) - 2]  # each on a leaf of its own
    assert "Paper v1" in pages[sheets[0]]

    early = (exam / "key" / "answer-sheets.pdf").rename(tmp_path / "early.pdf")
    blueprint.write_text(f'paper = "letter"\n{section}')
    qgen(*command)
    stamps = [
        Stamp.parse(zxingcpp.read_barcode(printed(path)[0]).text)
        for path in (early, exam / "key" / "answer-sheets.pdf")
    ]
    assert stamps[0].layout != stamps[1].layout
    assert "2 of them blank" in qgen("scan", exam, early, "--jobs", 1)
    assert [student.percent for student in grade(exam, exam / "scans").students] == [100, 100]
