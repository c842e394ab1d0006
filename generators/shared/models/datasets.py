"""An instructor's own data set, from CSV or xlsx."""

import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from qbank.files.disk import blaming
from qbank.files.tables import read_tables
from qbank.generators.shared.models.dataset_columns import MISSING, is_number, type_columns
from qbank.grader.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 10_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 500
_HEADER_SEARCH_ROWS = 20
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.I)


class _Row(NamedTuple):
    line: int
    cells: dict[int, str]  # the filled ones, by position


def read_dataset(path: Path | str) -> "pd.DataFrame":
    """Numeric, logical and text columns under their own names, with NA and empty cells missing.

    Titles, blank rows, notes below the table and an unnamed column of row names are left out.
    """
    import pandas as pd

    path = Path(path)
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a data set may be at most {MAX_BYTES // 1_000_000} MB.")
    tables = read_tables(path)
    if not tables:
        raise InputError(f"{path}: the file is empty.")
    # A cover sheet with a single column of notes may come before the data.
    table = next((t for t in tables if any(any(row[1:]) for row in t.rows)), tables[0])
    with blaming(path):
        header, body = _split(table.rows)
        columns = {
            name: [row.cells.get(position, "") for row in body]
            for position, name in _column_names(header, body).items()
        }
        return pd.DataFrame(type_columns(columns, [row.line for row in body], table.separator))


def _split(table: list[list[str]]) -> tuple[_Row, list[_Row]]:
    rows = [
        _Row(line, {position: cell for position, cell in enumerate(cells) if cell})
        for line, cells in enumerate(table, start=1)
        if cells
    ]
    start = _find_header(rows)
    header, body = rows[start], rows[start + 1 :]
    if len(body) > MAX_ROWS or len(header.cells) > MAX_COLUMNS:
        raise InputError(
            f"a data set may have {MAX_ROWS:,} rows and {MAX_COLUMNS} columns at most."
        )
    if len(header.cells) > 1:
        body = _without_notes(body)
    if not body:
        raise InputError("there are no rows of data below the column names.")
    label = next(iter(body[-1].cells.items()))
    if _TOTAL.fullmatch(label[1]) and not any(label in row.cells.items() for row in body[:-1]):
        raise InputError(f"line {body[-1].line} ({label[1]}) is a summary, not data: delete it.")
    return header, body


def _find_header(rows: list[_Row]) -> int:
    """The first row that spans the table, unless that is a title set off by a blank row."""
    usual_end = Counter(max(row.cells) for row in rows[::-1]).most_common(1)[0][0]
    top = rows[:_HEADER_SEARCH_ROWS]
    spanning = [index for index, row in enumerate(top) if max(row.cells) >= usual_end]
    for index in spanning[1:]:
        names = rows[index].cells.values()
        below = rows[index + 1].cells.values() if index + 1 < len(rows) else ()
        if any(map(is_number, rows[index - 1].cells.values())) and index - 1 != spanning[0]:
            break  # the data has begun
        if (
            rows[index].line > rows[index - 1].line + 1
            and len(names) >= len(below)
            and not any(is_number(name) or name in MISSING for name in names)
            and any(map(is_number, below))
        ):
            return index
    if not spanning:
        return 0
    # A row of several words just above numbers is a header that lacks its last names.
    first = spanning[0]
    has_numbers = any(map(is_number, rows[first].cells.values()))
    return first - 1 if first and has_numbers and len(rows[first - 1].cells) > 1 else first


def _without_notes(body: list[_Row]) -> list[_Row]:
    """Drop lone remarks at the end that a blank row sets off from the table."""
    end = len(body)
    for index in reversed(range(1, len(body))):
        remark, *others = body[index].cells.values()
        if others or is_number(remark):
            break
        if body[index].line > body[index - 1].line + 1:
            end = index
    return body[:end]


def _column_names(header: _Row, body: list[_Row]) -> dict[int, str]:
    names = {position: " ".join(name.split()) for position, name in header.cells.items()}
    numeric = [
        name for position, name in names.items() if is_number(body[0].cells.get(position, ""))
    ]
    if numeric and all(map(is_number, numeric)):
        raise InputError(f"line {header.line} holds numbers where the column names should be.")
    name, count = Counter(names.values()).most_common(1)[0]
    if count > 1:
        raise InputError(f"line {header.line} names two columns {name!r}: rename one.")
    row_names = min(names) - 1
    for row in body:
        if unnamed := row.cells.keys() - names.keys() - {row_names}:
            position = min(unnamed)
            raise InputError(
                f"line {row.line} has {row.cells[position][:40]!r} in column {position + 1},"
                f" which has no name on line {header.line}."
            )
    return names
