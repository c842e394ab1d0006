import pytest

from qbank.files.key_file import StoredKey
from qbank.files.scanned_sheets import sort_pile
from qbank.files.scans import Page, Scans
from qbank.files.submissions import Sheet, Submissions
from qbank.results import grade, write_results
from qbank.results.batch import read_batch
from qbank.results.combining import combined
from support.classes import Course, problems, variants
from support.cli import refusal
from support.scans import scan_in

ESSAYS = '[marks.3a]\n"007" = 4\n'


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def graded(course, *more):
    return grade(course.folder, [course.folder / "scans", *more])


def written(course, path):
    return write_results(read_batch(course.folder, path), feedback=False).results


def test_accepted_readings_are_marked(course):
    scan_in(course, course.papers[0])
    course.regrade(ESSAYS)
    (student,) = graded(course).students
    assert (student.student, student.points, student.is_final) == ("007", 10, True)


def test_a_doubtful_reading_earns_nothing_until_a_person_has_read_it(course):
    scan_in(course, course.papers[0], {"1a": ("0.250", "it is crossed out")})
    course.regrade(ESSAYS)
    (student,) = graded(course).students
    assert (student.points, student.status) == (9, "pending: 1a")
    assert student.marks[0].note == "Awaits a person: it is crossed out."
    course.regrade(ESSAYS + '[[override]]\nstudent = "007"\npart = "1a"\nanswer = "0.25"\n')
    assert graded(course).students[0].percent == 100


def test_a_missing_page_holds_back_the_grade(course):
    scan_in(course, course.papers[0], pages=[2])
    course.regrade(ESSAYS)
    results = graded(course)
    assert results.students[0].status == "pending: 1a 1b 1c"
    assert ("missing-page", "007") in problems(results)


def test_two_scans_of_a_page_count_only_where_they_agree(course):
    scan_in(course, course.papers[0])
    scan_in(course, course.papers[0], {"1b": ("", "")}, file="again.pdf", pages=[1])
    course.regrade(ESSAYS)
    results = graded(course)
    assert results.students[0].status == "pending: 1b"
    assert ("repeated-page", "007") in problems(results)


def test_a_typed_sheet_settles_doubts_but_does_not_overrule_a_reading(course):
    scan_in(course, course.papers[0], {"1a": ("0.2", "unclear")})
    course.regrade(ESSAYS)
    course.sheet.write_text("student,part,answer\n007,1a,0.25\n007,1c,16\n")
    assert graded(course, course.sheet).students[0].status == "pending: 1c"


def test_a_dry_run_leaves_no_marks_behind(course):
    for paper in course.papers:
        scan_in(course, paper, file="key.pdf", is_key=True)
    assert [s.points for s in written(course, course.folder / "scans").students] == [6, 6, 6]
    assert not (course.results / "moodle.csv").exists()
    typed = written(course, course.hand_in({"007": None, "s3": None}))
    assert [student.student for student in typed.students] == ["7"]
    assert (course.results / "moodle.csv").exists()
    assert [s.student for s in written(course, course.folder / "scans").students] == ["7"]
    scan_in(course, course.papers[0])
    assert [student.student for student in graded(course).students] == ["007"]


def test_stray_pages_are_listed_once_however_often_we_grade(course):
    scan_in(course, course.papers[0])
    Scans(course.folder / "scans").add(Page("x", "pile.pdf", 9, "unreadable", "no QR code"), b"")
    written(course, course.folder / "scans")
    found = written(course, course.folder / "scans").problems
    (stray,) = [problem for problem in found if problem.kind != "absent-student"]
    assert stray.source.endswith("[pile.pdf, page 9]")


def test_a_written_id_awaits_a_person_and_then_ties_pages_together(tmp_path):
    course = Course(tmp_path, variants(2))
    first, _ = scan_in(course, course.papers[0], id="1234")
    other, misread = scan_in(course, course.papers[0], id="5679")
    scans, key = Scans(course.folder / "scans"), StoredKey(course.folder)
    assert all(sheet.doubt for sheet in sort_pile(scans, key).sheets)
    pile = sort_pile(scans, key, {first.id: "1234", other.id: "5678"})
    assert pile.unnamed == [misread]
    pile = sort_pile(scans, key, {first.id: "1234", other.id: "5678", misread.id: "5678"})
    assert [(s.student, s.owner, len(s.pages), s.doubt) for s in pile.sheets] == [
        ("1234", "v1", 2, ""),
        ("5678", "v1", 2, ""),
    ]


def test_scans_of_a_later_format_are_refused(course):
    scan_in(course, course.papers[0])
    (course.folder / "scans" / "scans.json").write_text('{"format": 99}')
    assert "upgrade" in refusal("grade", course.folder, course.folder / "scans")


def test_a_workbooks_other_reading_outlasts_combining_with_a_scan():
    scanned = Sheet("7", {}, origin="scan", unconfirmed={"1a": ("", "it is crossed out")})
    typed = Sheet("7", {"1a": "1133"}, readings={"1a": ["1.133"]})
    (sheet,) = combined(Submissions([scanned, typed], [])).sheets
    assert (sheet.answers, sheet.readings) == (typed.answers, typed.readings)
