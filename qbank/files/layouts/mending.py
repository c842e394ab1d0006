"""Tables whose lines were not split into the cells that were meant."""

import re

from qbank.files.headings import find_columns, tidy_label
from qbank.files.tables import HEADER_SEARCH_ROWS, Table, cell_at, parse_table

_LABELLED_LINE = re.compile(
    r"(.{0,12}?[0-9][ .(]*[a-z]|[0-9]+(?=[:)]))\s*[:=)\s][:=\s]*(\S.*)", re.I
)


def as_meant(table: Table) -> Table:
    """Mend whole lines that stand in one cell, and split lines such as `1a: 4.89`."""
    rows = table.rows
    headers = (cell_at(row, 0).lower().split(",") for row in rows[:HEADER_SEARCH_ROWS])
    if header := next((cells for cells in headers if {"part", "answer"} <= set(cells)), None):
        # Excel expected semicolons and put each line in column A; answers are there or beside it.
        at = header.index("answer")
        lines = parse_table("\n".join(cell_at(row, 0).replace("\n", " ") for row in rows))
        for line, row in zip(lines.rows, rows, strict=False):
            if beside := [cell for cell in row[1:] if cell]:
                line += [""] * (len(header) - len(line))
                pieces = [line[at], *beside] if line[at] else beside
                line[at] = "; ".join(pieces) if pieces[1:] else pieces[0]
        return lines
    if any(_labelled_line(cell_at(row, 0)) for row in rows[:HEADER_SEARCH_ROWS]) and not any(
        "part" in find_columns(row) or tidy_label(cell_at(row, 1), titled=True)[-1:].isalpha()
        for row in rows[:HEADER_SEARCH_ROWS]
    ):
        return Table([_label_and_answer(row, table.separator or ";") for row in rows])
    if any(any(row[1:]) for row in rows):
        return table
    return parse_table("\n".join(cell_at(row, 0).replace("\n", " ") for row in rows))


def _label_and_answer(row: list[str], separator: str) -> list[str]:
    if not (split := _labelled_line(cell_at(row, 0))):
        return row
    return [split[0], separator.join(filter(None, [split[1], *row[1:]]))]


def _labelled_line(text: str) -> list[str]:
    match = _LABELLED_LINE.fullmatch(text)
    return list(match.groups()) if match and tidy_label(match[1]) else []
