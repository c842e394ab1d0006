"""The marks, the problems and the answers to mark by hand, as spreadsheets."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from qbank.files.tables import Cell, write_csv, write_xlsx
from qbank.results.hand_marks import CRITERIA, READ_AS
from qbank.results.kept_sheets import KeptSheets
from qbank.results.record import Results
from qbank.results.review import review_lists


def write_spreadsheets(results: Results, folder: Path, to_mark: str) -> None:
    marks = list(_marks(results))
    problems = [
        ("problem", "student", "source", "message"),
        *((title, *item) for title, items in review_lists(results).items() for item in items),
    ]
    regrades = [("regrading",), *((line,) for line in results.regrades)]
    write_csv(folder / "marks.csv", marks)
    write_csv(folder / "parts.csv", _parts(results))
    write_csv(folder / "problems.csv", problems)
    write_xlsx(folder / "marks.xlsx", {"Marks": marks, "Problems": problems, "Regrading": regrades})
    if any(student.pending for student in results.students):
        write_xlsx(folder / to_mark, {"To mark": _to_mark(results)})


def number(points: float) -> float:
    """3 rather than 3.0."""
    return int(points) if points == int(points) else points


def _marks(results: Results) -> Iterator[list[Cell]]:
    """A row per student. A part that is pending has an empty cell, never a zero."""
    totals = ["points", "max_points", "pending_points", "percent", "grade", "status", "regraded"]
    yield ["student", "name", "email", "variant", *totals, *results.titles]
    for s in results.students:
        pending = {mark.part for mark in s.pending}
        regraded = "; ".join(f"{m.part} {s.outcome(m)}" for m in s.marks if m.part in s.changes)
        yield [
            *(s.student, s.name, s.email, s.code),
            *map(number, (s.points, s.max_points, s.pending_points)),
            *(None if s.percent is None else number(s.percent), s.grade, s.status, regraded),
            *(None if mark.part in pending else number(mark.points) for mark in s.marks),
        ]
    for student, name in results.absent:
        status = "not marked" if student in results.refused else "absent"
        yield [student, name, *[None] * 7, status, None, *[None] * len(results.titles)]


def _parts(results: Results) -> Iterator[list[Cell]]:
    yield [
        "student",
        "part",
        "verdict",
        "points",
        "max_points",
        "typed",
        "key",
        "mistake",
        "regrade",
    ]
    for student in results.students:
        pending = {mark.part for mark in student.pending}
        for mark in student.marks:
            change = student.changes.get(mark.part)
            yield [
                *(student.student, mark.part, mark.verdict),
                *(None if mark.part in pending else number(mark.points), number(mark.max_points)),
                *(mark.typed, mark.answer, mark.mistake or None, change.text if change else None),
            ]


def _to_mark(results: Results) -> Iterator[list[Cell]]:
    """Ordered so that a marker meets all answers to one question together."""
    from qbank.document.markdown import to_plain

    plain = cache(to_plain)
    places = {label: at for at, label in enumerate(results.titles)}
    rows = [
        (student, mark, results.marking_guides[student.student, mark.part])
        for student in results.students
        for mark in student.pending
    ]
    rows.sort(key=lambda row: (places[row[1].part], row[2][:2]))
    yield [
        *("student", "name", "part", "points", "out of", "comment", "typed", "asked", "guide"),
        *(CRITERIA, READ_AS, "variant"),
    ]
    for student, mark, (prompt, guide, code) in rows:
        yield [
            *(student.student, student.name, mark.part, None, number(mark.max_points), None),
            *(mark.typed, plain(prompt), plain(guide), None, None, code),
        ]


def replaced_sheets(kept: KeptSheets) -> Iterator[list[str]]:
    """In the long layout, so that a student's rows can be graded again."""
    yield ["student", "part", "answer", "variant", "comment"]
    for sheet in kept.replaced:
        code = "" if sheet.questions else kept.papers[sheet.owner]
        for label, texts in sheet.texts().items():
            yield from ([sheet.student, label, text, code, sheet.source] for text in texts)
