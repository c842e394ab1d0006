"""Class lists, and file names for the students on them."""

import hashlib
import re
import unicodedata
from pathlib import Path

from qbank.document.question import Language
from qbank.files.disk import blaming
from qbank.files.headings import Role, find_columns, folded, squeezed, without_total
from qbank.files.tables import HEADER_SEARCH_ROWS, Table, cell_at, read_tables
from qbank.grader.errors import InputError
from qbank.grader.key import Student

ROUNDED_BY_SPREADSHEET = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+", re.I)

_ROLES: tuple[Role, ...] = ("id", "student", "username", "email", "name", "first", "last")
_SHAPES: dict[Role, re.Pattern[str]] = {
    "email": re.compile(r"[^\s@]+@[^\s@]+"),
    "id": re.compile(r"[^\s@0-9]*[0-9][^\s@]*"),
    "name": re.compile(r"[^\s0-9@]+\s[^0-9@]+"),
}
_ID_HEADING = re.compile(r"(ID|[a-z]Id|[\s_-][Ii]d)\W*$")
_YES = {"yes", "y", "x", "1", "true", "ja", "sann", "✓", "✔"}
_NO = {"", "no", "n", "-", "0", "false", "nei", "nej", "nein", "usann"}
_SOFTWARE: dict[str, Language | None] = {
    "": None,
    "-": None,
    "r": "r",
    "rstudio": "r",
    "python": "python",
    "py": "python",
}
_ORDINARY_ID = re.compile(r"(?!(con|prn|aux|nul|com[0-9]|lpt[0-9])$)[a-z0-9]+([_-][a-z0-9]+)*")


def read_roster(path: Path) -> list[Student]:
    """The students of a class list, in its order."""
    tables = read_tables(path)
    headed = [(table, start) for table in tables if (start := _first_row_below_header(table))]
    with blaming(path):
        if len(headed) > 1:
            names = ", ".join(repr(table.name) for table, _ in headed)
            raise InputError(f"several worksheets hold class lists ({names}); keep only one")
        if headed:
            table, start = headed[0]
            students = _students(table, table.rows[start - 1], start)
        else:
            students = _students(tables[0], _header_from_shapes(tables[0]), 0) if tables else []
        if not students:
            raise InputError("lists no students")
    return students


def file_stem(student_id: str) -> str:
    """A safe file name stem that no other id shares, even where file names ignore case.

    Short ids of lower-case letters and digits are their own stem. Others get a digest after
    a double hyphen, which no ordinary id holds.
    """
    if len(student_id) <= 64 and _ORDINARY_ID.fullmatch(student_id):
        return student_id
    letters = unicodedata.normalize("NFKD", student_id).encode("ascii", "ignore").decode()
    readable = "-".join(re.findall("[A-Za-z0-9]+", letters))[:40] or "student"
    digest = hashlib.sha256(student_id.encode(errors="surrogatepass")).hexdigest()
    return f"{readable}--{digest[:16]}"


def _first_row_below_header(table: Table) -> int:
    """The header is the row that names most roles, since a title may name one. 0 if none does."""
    counts = [len(find_columns(row).keys() & _ROLES) for row in table.rows[:HEADER_SEARCH_ROWS]]
    return counts.index(max(counts)) + 1 if any(counts) else 0


def _header_from_shapes(table: Table) -> list[str]:
    """A list can do without a header when each column is plainly ids, e-mails or names."""
    rows = [row for row in table.rows if row]
    header: list[str] = []
    for at in range(max(map(len, rows))):
        cells = [row[at] for row in rows if cell_at(row, at)]
        roles = [role for role, shape in _SHAPES.items() if all(map(shape.fullmatch, cells))]
        if cells and (not roles or roles[0] in header):
            raise InputError(
                "needs a header row that names an id, email or name column, "
                f"in its first {HEADER_SEARCH_ROWS} rows"
            )
        header.append(roles[0] if cells else "")
    return header


def _students(table: Table, header: list[str], start: int) -> list[Student]:
    rows = _student_rows(table, header, start)
    columns = _filled_columns(header, [row for _, row in rows])
    name_columns = [columns[role] for role in ("first", "last") if role in columns]
    if "name" in columns and len(name_columns) < 2:
        name_columns.insert(0, columns["name"])
    id_column = next((columns[role] for role in _ROLES[:4] if role in columns), None)
    width = max(at for at, heading in enumerate(header) if heading) + 1
    large_print_columns = [at for at, text in enumerate(header) if squeezed(text) == "largeprint"]
    software_columns = [at for at, text in enumerate(header) if squeezed(text) == "software"]
    if software_columns[1:]:
        raise InputError("has two software columns; keep only one")

    students: list[Student] = []
    lines: dict[str, int] = {}
    for line, row in rows:
        if len(find_columns(row).keys() & _ROLES) > 1:
            raise InputError(f"line {line} is a header: delete the rows above it")
        if table.separator == "," and any(row[len(header) :]):
            if name_columns != [width - 1]:
                raise InputError(f"line {line} has more cells than the header; quote its commas")
            row = [*row[: width - 1], ", ".join(filter(None, row[width - 1 :]))]
        name = " ".join(word for at in name_columns for word in cell_at(row, at).split())
        name = unicodedata.normalize("NFC", name)
        student_id = name if id_column is None else cell_at(row, id_column)
        if not student_id:
            column = "name" if id_column is None else repr(header[id_column])
            raise InputError(f"line {line} has no id: its {column} cell is empty")
        if ROUNDED_BY_SPREADSHEET.fullmatch(student_id):
            raise InputError(f"line {line}: a spreadsheet has rounded the id to {student_id}")
        if (first := lines.setdefault(student_id, line)) != line:
            what = "name; add an id column" if id_column is None else "id"
            raise InputError(f"line {line} repeats {student_id!r} from line {first}: same {what}")
        email = cell_at(row, columns["email"]) if "email" in columns else ""
        large_print = any(_is_ticked(cell_at(row, at), line) for at in large_print_columns)
        software = next((_software(cell_at(row, at), line) for at in software_columns), None)
        students.append(Student(student_id, name, email, large_print, software))
    return students


def _is_ticked(cell: str, line: int) -> bool:
    if (word := folded(cell)) not in _YES | _NO:
        raise InputError(f"line {line}: under large print, write yes or no, not {cell[:30]!r}")
    return word in _YES


def _software(cell: str, line: int) -> Language | None:
    if (word := folded(cell)) not in _SOFTWARE:
        raise InputError(f"line {line}: under software, write R or Python, not {cell[:30]!r}")
    return _SOFTWARE[word]


def _student_rows(table: Table, header: list[str], start: int) -> list[tuple[int, list[str]]]:
    """Numbered rows, without repeated headers, a closing total and Canvas's own rows."""
    rows = [
        (line, row)
        for line, row in enumerate(without_total(table.rows[start:]), start + 1)
        if row and row != header
    ]
    for at, (_, row) in enumerate(rows[:3]):
        if "pointspossible" in map(squeezed, row):
            previews = {"studenttest", "teststudent"}
            return [pair for pair in rows[at + 1 :] if previews.isdisjoint(map(squeezed, pair[1]))]
    return rows


def _filled_columns(header: list[str], rows: list[list[str]]) -> dict[Role, int]:
    """The best column for each role. Platforms export id columns that nobody has filled in."""
    columns: dict[Role, int] = {}
    for role, candidates in find_columns(header).items():
        for at in candidates:
            if role in _ROLES and any(cell_at(row, at) for row in rows):
                columns.setdefault(role, at)
    if not columns.keys() & {"id", "student", "username"}:
        for at, heading in enumerate(header):  # each university has its own, such as BannerID
            ids = [cell_at(row, at) for row in rows]
            if _ID_HEADING.search(heading) and len(set(filter(None, ids))) == len(rows):
                columns.setdefault("id", at)
    if "student" in columns and not columns.keys() & {"name", "first", "last"}:
        cells = (cell_at(row, columns["student"]) for row in rows)
        if "id" in columns or any(map(_SHAPES["name"].fullmatch, cells)):
            columns["name"] = columns.pop("student")
    return columns
