"""Typing sheets in, and saying whose a page or a sheet is."""

import shutil

import pytest

from qbank.files.scans import Page, Scans
from qbank.files.tables import write_csv
from qbank.results import write_results
from qbank.results.batch import read_batch
from support.classes import Course, code, read_csv, variants
from support.cli import qgen, refusal
from support.desk import Marker, graded
from support.scans import scan_in

RIGHT = ["0.275", "0.55", "16", "b", "f, t"]  # on the second paper


def type_in(marker, address, texts):
    for form, text in zip(marker.forms(address), texts, strict=False):
        marker.act(form, text=text)


def test_a_half_typed_sheet_is_pending_and_a_whole_one_is_marked(course):
    ann = Marker(course.folder)
    type_in(ann, "/sheet?student=7", RIGHT[:2])
    assert graded(course.folder)["7"].status == "pending: 1c 2a 2b 3a"
    type_in(ann, f"/sheet?student={course.papers[1].code.lower()}", [*RIGHT[:2], "", *RIGHT[3:]])
    ann.mark("7", "3a", criteria=[])
    student = graded(course.folder)["7"]
    assert (student.percent, student.marks[2].verdict) == (50, "blank")


def test_two_typists_who_differ_leave_the_answer_to_a_person(course, tmp_path):
    ann, bo = Marker(course.folder), Marker(shutil.copytree(course.folder, tmp_path / "bo"), "Bo")
    type_in(ann, "/sheet?student=7", RIGHT)
    type_in(bo, "/sheet?student=7", [*RIGHT[:2], "18", *RIGHT[3:]])
    ann.take_work_of(bo)
    assert graded(course.folder)["7"].status == "pending: 1c 3a"
    ann.mark("7", "1c", reading="16")
    assert graded(course.folder)["7"].points == 6


def test_a_sheet_typed_under_the_wrong_id_can_be_removed(course):
    ann = Marker(course.folder)
    type_in(ann, "/sheet?student=7", RIGHT)
    type_in(ann, "/sheet?student=s3", RIGHT)
    replaces = [id for form in ann.forms("/sheet?student=s3") for id in form["replaces"]]
    ann.act({"action": "withdrawn", "replaces": replaces})
    assert list(graded(course.folder)) == ["7"]
    ann.undo()
    assert list(graded(course.folder)) == ["7", "s3"]


@pytest.mark.parametrize(
    ("student", "told"),
    [("07", "matches nobody"), ("Al Bo", "matches nobody"), ("007", "already has a sheet")],
)
def test_a_sheet_opens_only_for_one_student_who_has_none(course, student, told):
    scan_in(course, course.papers[0])
    assert told in Marker(course.folder).page(f"/sheet?student={student}").text_content()


def test_a_numbered_variant_is_typed_in_under_any_id(tmp_path):
    course = Course(tmp_path, variants(2))
    ann = Marker(course.folder)
    assert "Type the variant code" in ann.page("/sheet?student=1234").text_content()
    type_in(ann, "/sheet?student=1234&paper=v2", RIGHT)
    assert graded(course.folder)["1234"].points == 6


def test_marks_follow_a_page_whose_id_is_confirmed_later(tmp_path):
    course = Course(tmp_path, variants(2))
    scan_in(course, course.papers[0], id="1284")
    ann = Marker(course.folder)
    ann.mark("1284", "3a", points=4)
    assert not graded(course.folder)["1284"].is_final
    for form in ann.forms("/ids"):
        ann.act(form, student="1234")
    copy = shutil.copytree(course.folder, tmp_path / "moved")
    for folder in (course.folder, copy):
        assert {id: s.percent for id, s in graded(folder).items()} == {"1234": 100}


def test_markers_who_read_an_id_differently_leave_it_open(tmp_path):
    course = Course(tmp_path, variants(2))
    scan_in(course, course.papers[0], id="1284")
    ann = Marker(course.folder)
    first = ann.forms("/ids")[0]
    ann.act(first, student="1284")
    Marker(course.folder, "Bo").act(first, student="1234")
    assert graded(course.folder)["1284"].doubt
    assert ann.page("/ids").xpath("//*[@class='opinions']/p/text()") == ["1284", "1234"]


def test_a_stray_page_is_listed_until_it_is_set_aside(course):
    scan_in(course, course.papers[0])
    Scans(course.folder / "scans").add(Page("x", "pile.pdf", 9, "unreadable", "no QR code"), b"")
    ann = Marker(course.folder)
    graded(course.folder)
    assert "no QR code" in (course.results / "problems.csv").read_text("utf-8")
    ann.act(*ann.forms("/ids"), student="")
    graded(course.folder)
    assert "no QR code" not in (course.results / "problems.csv").read_text("utf-8")


def test_a_sheet_with_an_unknown_id_is_given_to_its_student(course):
    course.sheet.write_text("student,1a,1b,1c,2a,2b\n007,0.25,,,,\nS 33,0.3,0.6,17,C,\n")
    assert list(graded(course.folder, course.sheet)) == ["007"]
    course.sheet.unlink()
    ann = Marker(course.folder)
    (form,) = ann.forms("/ids")
    assert "'S 33' matches nobody" in ann.page("/ids").text_content()
    assert "matches nobody" in ann.send(form, student="s33")["error"]
    ann.act(form, student="s3")
    assert graded(course.folder)["s3"].points == 4
    assert [row[0] for row in read_csv(course.results / "problems.csv")] == ["problem", "Absent"]


def test_a_sheet_whose_name_and_id_differ_goes_to_whom_a_person_says(course):
    course.sheet.write_text("student,name,1a,1b,1c,2a,2b\n007,Al Bo,0.275,0.55,16,B,\ns3,,1,,,,\n")
    assert graded(course.folder, course.sheet)["007"].doubt
    ann = Marker(course.folder)
    ann.act(*ann.forms("/ids"), student="7", variant="")
    students = graded(course.folder)
    assert (list(students), students["7"].points, students["7"].doubt) == (["7", "s3"], 4, "")


def test_a_typed_correction_outlasts_reading_the_scans_again(course):
    scan_in(course, course.papers[0], {"1a": ("0.2", "unclear")})
    course.sheet.write_text("student,part,answer\n007,1a,0.25\n")
    graded(course.folder, course.folder / "scans", course.sheet)
    for sheets in ([], [course.folder / "scans"]):
        assert graded(course.folder, *sheets)["007"].status == "pending: 3a"


def test_scans_that_a_fresh_run_left_out_stay_out(course):
    scan_in(course, course.papers[0])
    graded(course.folder, course.hand_in({"007": None}), fresh=True)
    assert list(graded(course.folder)) == ["7", "s3"]
    assert list(graded(course.folder, course.folder / "scans")) == ["007", "7", "s3"]


def test_a_download_for_numbered_variants_is_marked_at_the_desk(tmp_path):
    course = Course(tmp_path, variants(3))
    header = ["Last name", "First name", "Email address", "State", "Grade/10.00"]
    header += [f"{what} {n}" for n in (1, 2, 3) for what in ("Question", "Response")]
    a, b, c = (f"Text\n{code(f'QQQ{letter}', n)}" for n, letter in enumerate("ABC"))
    write_csv(course.sheet, [header, ["Bo", "Al", "al@x.no", "Done", 1, a, "-", b, "-", c, "So."]])
    graded(course.folder, course.sheet)
    Marker(course.folder).mark("al@x.no", "3a", criteria=[1])
    results = write_results(read_batch(course.folder, []), feedback=False).results
    assert [(s.points, s.is_final) for s in results.students] == [(3, True)]
    assert not results.problems


def test_an_exam_that_was_typed_in_counts_as_sat(tmp_path):
    exam = ["exam", "--format", "html", "--jobs", 1, "--out", tmp_path]
    qgen(*exam, "--only", "confusion-metrics")
    ann = Marker(tmp_path)
    ann.act(ann.forms("/sheet?student=7")[0], text="0.5")
    assert "has been sat" in refusal(
        *exam, "--blueprint", tmp_path / "key/exam.toml", "--redraw", 1
    )
