"""Sheets with a row per answer."""

import re
from collections.abc import Sequence
from operator import itemgetter

from qbank.files.headings import PartLabels, find_columns, role_of, squeezed, tidy_label
from qbank.files.layouts.common import (
    IDENTITY_ROLES,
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
from qbank.grader.errors import InputError

_HOLDS_COMMAS = re.compile(r"[-+−]?[0-9]+,[0-9]+%?|[a-z](,[a-z])+|[{(\[].*,.*[})\]]", re.I)


def long_with_header(table: Table, labels: PartLabels) -> Reading | None:
    for at, row in enumerate(table.rows[:HEADER_SEARCH_ROWS]):
        columns = find_columns(row)
        if "part" in columns and "answer" in columns:
            if len(columns["answer"]) > len({squeezed(row[each]) for each in columns["answer"]}):
                raise InputError(f"line {at + 1} names two answer columns; keep one")
            return _LongReader(table, row, labels).read(at + 1)
    return None


def long_without_header(table: Table, labels: PartLabels) -> Reading | None:
    _check_header_is_in_reach(table, labels)
    (lettered, bare), part_at = best_label_column(table, labels)
    if not lettered and (part_at or not bare):
        return None
    start = next(at for at, row in enumerate(table.rows) if _starts_the_answers(row, part_at))
    for line, row in enumerate(table.rows[:start], 1):
        role = role_of(cell_at(row, part_at))
        if role == "part" and any(row[part_at + 2 :]):
            raise InputError(f"line {line} does not say which column is 'answer'")
        if role in IDENTITY_ROLES and not lettered:
            return None  # a class list whose ids happen to be question numbers
    rows = table.rows[start:]
    before = [at for at in range(part_at) if any(cell_at(row, at) for row in rows)]
    if len(before) > 1:
        raise InputError("needs a header row that names its student, part and answer columns")
    header = [""] * part_at + ["part", "answer"]
    if before and all(len(row) <= part_at + 1 for row in rows):
        header[before[0]] = header.pop()
    elif before:
        header[before[0]] = "student"
    return _LongReader(table, header, labels).read(start)


def _check_header_is_in_reach(table: Table, labels: PartLabels) -> None:
    """Or it would pass for a student's row."""
    for line, row in enumerate(table.rows[HEADER_SEARCH_ROWS:], HEADER_SEARCH_ROWS + 1):
        if any(map(role_of, row[:2])) and (
            {"part", "answer"} <= find_columns(row).keys() or label_score(row, labels)[0] > 1
        ):
            raise InputError(
                f"has its header on line {line}, and only the first {HEADER_SEARCH_ROWS} lines "
                "are searched: delete the rows above it"
            )


def _starts_the_answers(row: list[str], part_at: int) -> bool:
    """A mistyped first label, such as `la`, must be reported rather than skipped as a title."""
    cell = cell_at(row, part_at)
    mistyped = 0 < len(cell) < 4 and not role_of(cell) and any(row[part_at + 1 :])
    return mistyped or bool(tidy_label(cell))


class _LongReader:
    """A row per answer. The loop in `read` is kept lean: it may see 400,000 rows."""

    def __init__(self, table: Table, header: list[str], labels: PartLabels) -> None:
        self.table, self.header, self.labels = table, header, labels
        columns = find_columns(header)
        self.unplaced: list[tuple[Entry, Note]] = []  # rows that may be a mistyped part's
        self.part_columns, self.answer_at = columns["part"], columns["answer"][0]
        self.people = identity_columns(header, table.rows)
        self.width = max(at for at, heading in enumerate(header) if heading) + 1
        following = header[self.answer_at + 1 : self.width]
        self.only_keys_follow = all(role_of(h) in ("part", *IDENTITY_ROLES) for h in following)
        self.note_follows = table.separator == "," and self.answer_at + 1 in columns.get("note", ())

    def read(self, start: int) -> Reading:
        header, width, answer_at = self.header, self.width, self.answer_at
        part_of = itemgetter(*self.part_columns)
        person_of = itemgetter(*self.people.values()) if self.people else lambda row: None
        preamble = preamble_of(self.table.rows[:start])
        entries: dict[object, Entry] = {}
        labels: dict[object, str | None] = {}
        nameless = person_of([""] * width)
        block: Entry | None = None  # the student named on the first row of a block only

        for line, row in enumerate(self.table.rows[start:], start + 1):
            if not row or row == header:
                continue
            doubts: Sequence[str] = ()
            if len(row) != width or self.note_follows:
                row, doubts = self._aligned(row)
            if (written := part_of(row)) not in labels:
                labels[written] = self._label(row)
            label, person = labels[written], person_of(row)
            if person == nameless and block is not None and label not in block.answers:
                entry = block
            elif person in entries:
                entry, block = entries[person], None
            else:
                identity = preamble | identity_of(row, self.people)
                entry = block = entries[person] = Entry(identity, line)

            if label is None:
                self._note_unknown_part(entry, row, line)
            elif doubts:
                entry.conflicts.setdefault(label, []).extend(doubts)
                message = f"cannot tell where the answer to {label} ends; put it in quotes"
                entry.notes.append(Note("unclear-row", line, message))
            elif label in entry.answers:
                entry.add(label, row[answer_at], line)
            else:
                entry.answers[label] = row[answer_at]
            if len(row) > width and label is not None:
                stray = " ".join(filter(None, row[width:]))
                entry.conflicts.setdefault(label, []).append(stray)
                entry.notes.append(Note("unclear-row", line, under_no_heading(stray)))
        for entry, note in self.unplaced:
            if entry.lacks(self.labels.parts):
                entry.doubt = entry.doubt or note.message
        return Reading(list(entries.values()))

    def _aligned(self, row: list[str]) -> tuple[list[str], Sequence[str]]:
        """The row with an answer's unquoted separators put back, and its readings if in doubt."""
        at, separator = self.answer_at, self.table.separator
        row = fitted(row, self.width)
        surplus = len(row) - self.width
        if surplus and separator in (",", ";"):
            whole = separator.join(row[at : at + surplus + 1])
            certain = self.only_keys_follow or _HOLDS_COMMAS.fullmatch(whole)
            return [*row[:at], whole, *row[at + surplus + 1 :]], () if certain else (row[at], whole)
        if self.note_follows and _HOLDS_COMMAS.fullmatch(whole := f"{row[at]},{row[at + 1]}"):
            return row, (row[at], whole)
        return row, ()

    def _label(self, row: list[str]) -> str | None:
        """From the part column, or from a question and a part column together."""
        cells = [row[at] for at in self.part_columns]
        if len(cells) > 1 and re.fullmatch(r"\(?[A-Za-z]?\)?", cells[0]):
            return self.labels.find(cells[1] + cells[0])
        return self.labels.find(cells[0])

    def _note_unknown_part(self, entry: Entry, row: list[str], line: int) -> None:
        written, answer = row[self.part_columns[0]], row[self.answer_at]
        message = f"{written[:60]!r} is not a part of this exam (its answer: {answer[:60]!r})"
        entry.notes.append(Note("unknown-part", line, message))
        if answer and tidy_label(written):
            entry.doubt = entry.doubt or message
        elif answer or not role_of(written):
            self.unplaced.append((entry, entry.notes[-1]))
