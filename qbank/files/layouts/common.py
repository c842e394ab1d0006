"""What the layouts share: who a row names, and where the parts' labels stand."""

from collections.abc import Sequence

import msgspec

from qbank.files.headings import PartLabels, Role, find_columns, role_of, squeezed, tidy_label
from qbank.files.submissions import Entry, Identity, Note
from qbank.files.tables import HEADER_SEARCH_ROWS, Table, cell_at

IDENTITY_ROLES: tuple[Role, ...] = (
    "id", "student", "username", "email", "code", "name", "first", "last",
)  # fmt: skip


class Reading(msgspec.Struct):
    """A table's entries, and remarks on the table as a whole."""

    entries: list[Entry]
    notes: list[Note] = []


def label_score(
    cells: Sequence[str], labels: PartLabels, *, titled: bool = False
) -> tuple[int, int]:
    """How many parts the cells name with a letter, or else by a bare 3, which may be an answer."""
    named = {tidy_label(cell, titled=titled) for cell in set(cells)}
    known = [label for label in named if labels.find(label)]
    lettered = sum(not label.isdigit() for label in known)
    return lettered, 0 if lettered else len(known)


def best_label_column(table: Table, labels: PartLabels) -> tuple[tuple[int, int], int]:
    rows = table.rows[: 2 * HEADER_SEARCH_ROWS]
    scores = [label_score([cell_at(row, at) for row in rows], labels) for at in range(4)]
    return max(scores), scores.index(max(scores))


def identity_columns(header: list[str], rows: list[list[str]]) -> dict[Role, int]:
    headings = [squeezed(heading) for heading in header]
    if "completiontime" in headings:  # Microsoft Forms numbers its responses in a column "ID"
        header = ["" if heading.lower() == "id" else heading for heading in header]
    columns = find_columns(header)
    return {
        role: next((at for at in found if any(cell_at(row, at) for row in rows)), found[0])
        for role in IDENTITY_ROLES
        if (found := columns.get(role))
    }


def identity_of(row: list[str], people: dict[Role, int]) -> Identity:
    # Microsoft Forms writes "anonymous" where it has no e-mail address.
    return {role: row[at] for role, at in people.items() if row[at] not in ("", "anonymous")}


def preamble_of(rows: list[list[str]]) -> Identity:
    """Lines above the table such as `Student ID,007` or `Variant: K7Q2-M9XD`."""
    identity: Identity = {}
    for row in rows:
        cells = [piece.strip() for cell in row for piece in cell.split(":", 1) if piece.strip()]
        role = role_of(cells[0]) if len(cells) == 2 and not role_of(cells[1]) else None
        if role is not None and role in IDENTITY_ROLES:
            identity[role] = cells[1]
    return identity


def fitted(row: list[str], width: int) -> list[str]:
    """The row padded to the header's width, without empty cells past it."""
    end = len(row)
    while end > width and not row[end - 1]:
        end -= 1
    return row[:end] + [""] * (width - end)


def under_no_heading(text: str) -> str:
    return f"{text[:60]!r} is under no heading; move it into the answer, or head it 'comment'"
