"""The responses that a learning platform lets an instructor download."""

from qbank.files.layouts.common import Reading
from qbank.files.platforms import canvas, moodle
from qbank.files.platforms.responses import Attempt, FindQuestion, entry_of
from qbank.files.submissions import Note
from qbank.files.tables import HEADER_SEARCH_ROWS, Table
from qbank.grader.errors import InputError


def read_download(table: Table, find: FindQuestion) -> Reading | None:
    """None for a table that is no platform's."""
    top = enumerate(table.rows[:HEADER_SEARCH_ROWS])
    at, header = next(((at, row) for at, row in top if sum(map(bool, row)) > 2), (0, []))
    for platform in (canvas, moodle):
        if platform.is_header(header):
            rows = {
                line: row + [""] * (len(header) - len(row))
                for line, row in enumerate(table.rows[at + 1 :], at + 2)
                if row
            }
            if (attempts := platform.read_attempts(header, rows, find)) is not None:
                return _reading(attempts, find)
    return None


def _reading(attempts: list[Attempt], find: FindQuestion) -> Reading:
    reading = Reading([], [])
    for attempt in attempts:
        who = repr(" ".join(attempt.identity.values())[:80])
        entry = entry_of(attempt, find)
        if not entry.questions:
            message = f"not marked: no question of {who} has a code of this exam"
            reading.notes.append(Note("unknown-code", attempt.line, message))
        elif not attempt.is_submitted:
            message = f"not marked: the attempt of {who} has not been submitted"
            reading.notes.append(Note("not-submitted", attempt.line, message))
        else:
            reading.entries.append(entry)
    if reading.entries:
        return reading
    if not attempts or any(note.kind == "not-submitted" for note in reading.notes):
        raise InputError("is a platform's download, but holds no submitted attempt")
    raise InputError("is a platform's download, but holds no question of this exam")
