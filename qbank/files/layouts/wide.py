"""Sheets with a row per student and a column per part."""

import re

from qbank.files.headings import PartLabels, role_of, squeezed, tidy_label
from qbank.files.layouts.common import (
    Reading,
    best_label_column,
    fitted,
    identity_columns,
    identity_of,
    label_score,
    preamble_of,
    under_no_heading,
)
from qbank.files.submissions import Entry, Note
from qbank.files.tables import HEADER_SEARCH_ROWS, Table, cell_at

_FORM_HEADINGS = re.compile(
    r"timestamp|(start|completion|lastmodified)time|total(score|points)|quizfeedback|id"
    r"|(points|feedback).*|.*(score|feedback)"
)


def wide(table: Table, labels: PartLabels) -> Reading | None:
    """A row per student and a column per part, as in Google and Microsoft Forms downloads."""
    top = table.rows[:HEADER_SEARCH_ROWS]
    scores = [label_score(row, labels, titled=True) for row in top]
    if not scores or not any(max(scores)):
        return None
    start = scores.index(max(scores)) + 1
    header = top[start - 1]
    people = identity_columns(header, table.rows[start:])
    across, (down, _) = max(scores), best_label_column(table, labels)
    if across[0] < down[0] if people else across <= down:
        return None

    found = {at: labels.find(heading, titled=True) for at, heading in enumerate(header)}
    parts = {at: label for at, label in found.items() if label}
    rows = [
        (line, row)
        for line, row in enumerate(table.rows[start:], start + 1)
        if row and row != header
    ]
    if not people and min(parts) == 1 and not header[0]:
        people = {"id": 0}  # the corner cell of a grid is often left empty
    preamble = preamble_of(top[: start - 1]) if len(rows) == 1 else {}
    width = max(at for at, heading in enumerate(header) if heading) + 1
    # Some programs end every row with a separator.
    all_padded = len(rows) > 1 and all(len(row) > len(header) and not row[-1] for _, row in rows)
    usual_length = len(header) + all_padded
    missing = [label for label in labels.parts if label not in parts.values()]
    entries = []
    for line, cells in rows:
        split = table.separator in (",", ";") and (len(cells) > usual_length or any(cells[width:]))
        row = fitted(_rejoin_sets(cells) if split else cells, width)
        entry = Entry(preamble | identity_of(row, people), line, missing=missing)
        if split and (len(row) > width or len(_rejoin_sets(cells)) > usual_length):
            # Any answer may be the one that was split, and it shifts all those after it.
            shift = max(len(cells) - width, 1)
            for at, label in parts.items():
                entry.conflicts[label] = [
                    cell_at(cells, at),
                    table.separator.join(cells[at : at + shift + 1]),
                ]
            message = "has more cells than the header; put quotes round answers that hold commas"
            entry.notes.append(Note("unclear-row", line, message))
        else:
            for at, label in parts.items():
                entry.add(label, row[at], line)
            if len(row) > width:
                entry.distrust("unclear-row", under_no_heading(" ".join(filter(None, row[width:]))))
            elif table.separator == ",":
                entry.cells = [(parts.get(at, ""), row[at]) for at in range(min(parts), width)]
        entries.append(entry)

    notes = [
        Note("unknown-part", start, f"column {heading[:60]!r} is not a part of this exam")
        for at, heading in enumerate(header[:width])
        if at not in parts
        and at not in people.values()
        and (tidy_label(heading, titled=True) or (missing and _is_unknown(heading)))
    ]
    return Reading(entries, notes)


def _rejoin_sets(cells: list[str]) -> list[str]:
    """Put `{a,d},{b,c}` back in one cell."""
    groups: list[list[str]] = []
    depth = 0
    for cell in cells:
        if groups and (depth > 0 or (cell.startswith("{") and groups[-1][-1].endswith("}"))):
            groups[-1].append(cell)
        else:
            groups.append([cell])
        depth = max(depth + cell.count("{") - cell.count("}"), 0)
    return cells if depth else [",".join(group) for group in groups]


def _is_unknown(heading: str) -> bool:
    return (
        bool(heading) and not role_of(heading) and not _FORM_HEADINGS.fullmatch(squeezed(heading))
    )
