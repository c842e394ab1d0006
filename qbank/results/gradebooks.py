"""Files for Canvas's and Moodle's gradebook import. Only final marks go into them."""

from collections.abc import Sequence
from pathlib import Path

from qbank.files.headings import as_number, folded, squeezed
from qbank.files.tables import Cell, read_table, write_csv
from qbank.grader.errors import InputError
from qbank.results.record import Results, StudentResult
from qbank.results.spreadsheets import number
from qbank.writers.phrases import counted

_CANVAS_HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_CANVAS_STARTS = (["student", "id"], ["lastname", "firstname", "id"])
_CANVAS_IDS = ("sisuserid", "id", "sisloginid", "integrationid")


def write_gradebooks(
    results: Results, folder: Path, canvas_export: Path | None, column: str | None
) -> list[str]:
    """Return what the user must be told."""
    item = column or results.title
    final = [student for student in results.students if student.is_final]
    out_of = number(max((student.total_points for student in results.students), default=0))
    points = {student.student: _scaled(student, out_of) for student in final}
    moodle: list[Sequence[Cell]] = [["Email address", "ID number", item, f"{item} feedback"]]
    moodle += [[s.email, s.student, points[s.student], _remark(s)] for s in final]
    write_csv(folder / "moodle.csv", moodle)
    notes: list[str] = []
    if canvas_export:
        canvas, notes = _filled_export(canvas_export, item, out_of, final, points)
    else:
        canvas = [[*_CANVAS_HEADER, item], ["Points Possible", "", "", "", "", out_of]]
        canvas += [[s.name, "", s.student, s.email, "", points[s.student]] for s in final]
    write_csv(folder / "canvas.csv", canvas)
    if waiting := len(results.students) - len(final):
        notes.append(f"The gradebook files leave out {counted(waiting, 'student')} still pending.")
    return notes


def _scaled(student: StudentResult, out_of: float) -> float:
    """Totals differ only where a void part was worth more on some variants than on others."""
    return number(round(student.points * out_of / (student.max_points or 1), 2))


def _remark(student: StudentResult) -> str:
    marks = ", ".join(f"{m.part} {m.points:g}/{m.max_points:g}" for m in student.marks)
    return f"Grade {student.grade}. {marks}" if student.grade else marks


def _filled_export(
    path: Path, item: str, out_of: float, students: list[StudentResult], points: dict[str, float]
) -> tuple[list[list[Cell]], list[str]]:
    """The export's student columns and this one assignment, so that no other mark can change."""
    table = [row for row in read_table(path) if row]
    header = table[0] if table else []
    names = list(map(squeezed, header))
    start = next((s for s in _CANVAS_STARTS if names[: len(s)] == s), None)
    if start is None or "section" not in names:
        raise InputError(f"{path}: is not a Canvas gradebook export (Student, ID, ..., Section)")
    width = names.index("section") + 1
    body = [row + [""] * (len(header) - len(row)) for row in table[1:]]
    at = _assignment_column(path, header, width, item)
    possible = next((row for row in body[:3] if squeezed(row[0]) == "pointspossible"), None)
    people = [row for row in body if row[len(start) - 1] and row is not possible]
    notes = []
    if at is None:
        notes.append(f"{path} has no assignment {item!r}, so Canvas will offer to create it.")
    elif possible and possible[at] and as_number(possible[at]) != out_of:
        notes.append(f"{header[at]!r} is out of {possible[at]} in Canvas, but {out_of:g} here.")

    places = _canvas_places(people, [names.index(n) for n in _CANVAS_IDS if n in names], students)
    filled = {place: points[student] for student, place in places.items()}
    if missing := [student.student for student in students if student.student not in places]:
        notes.append(f"Not found in {path}, and so not in canvas.csv: {', '.join(missing)}")
    if excused := [s for s, place in places.items() if at and people[place][at].upper() == "EX"]:
        notes.append(f"Excused in Canvas, but given their mark in canvas.csv: {', '.join(excused)}")
    rows: list[list[Cell]] = [
        [*header[:width], item if at is None else header[at]],
        ["Points Possible", *[""] * (width - 1), possible[at] if possible and at else out_of],
    ]
    for place, row in enumerate(people):
        rows.append([*row[:width], filled.get(place, "" if at is None else row[at])])
    return rows, notes


def _assignment_column(path: Path, header: list[str], start: int, item: str) -> int | None:
    """Canvas heads a column with the assignment's name and number: `Exam (4711)`."""
    found = [
        at
        for at in range(start, len(header))
        if folded(item) in (folded(header[at]), folded(header[at].rpartition(" (")[0]))
    ]
    if len(found) > 1:
        choices = " or ".join(repr(header[at]) for at in found)
        raise InputError(f"{path} has several columns for {item!r}: give --column {choices}")
    return found[0] if found else None


def _canvas_places(
    people: list[list[str]], id_columns: list[int], students: list[StudentResult]
) -> dict[str, int]:
    """Each student's row. One column must serve all ids: a Canvas ID can equal another's SIS ID."""

    def rows_by(column: int) -> dict[str, int]:
        return {folded(row[column]): place for place, row in enumerate(people) if row[column]}

    lookups = list(map(rows_by, id_columns))
    by_id = max(lookups, key=lambda rows: sum(folded(s.student) in rows for s in students))
    places = {s.student: by_id[folded(s.student)] for s in students if folded(s.student) in by_id}
    taken = set(places.values())
    for student in students:
        email = folded(student.email)
        place = next((rows[email] for rows in lookups if email in rows), None)
        if student.student not in places and place is not None and place not in taken:
            places[student.student] = place
            taken.add(place)
    return places
