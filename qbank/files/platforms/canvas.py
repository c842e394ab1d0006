"""Canvas's Student Analysis of a Classic Quiz. Headings are translated, so shapes find columns."""

import re
from collections.abc import Mapping
from itertools import pairwise

from qbank.files.headings import Role, squeezed
from qbank.files.layouts.common import identity_columns, identity_of
from qbank.files.platforms.responses import Attempt, FindQuestion, Response
from qbank.grader.errors import InputError

_QUESTION = re.compile(r"\d+: ")
_POINTS = re.compile(r"\d+(?:[.,]\d+)?")
_TOTALS = 3  # how many are right, how many wrong, and the score
_NEW_QUIZZES = {"itemid", "itemtype", "earnedpoints", "sectionids", "sectionsisids"}
_TIME = re.compile(r"\d:\d\d")


def is_header(row: list[str]) -> bool:
    return bool(_question_columns(row)) or len(_NEW_QUIZZES & set(map(squeezed, row))) > 1


def read_attempts(
    header: list[str], rows: Mapping[int, list[str]], find: FindQuestion
) -> list[Attempt]:
    columns = _question_columns(header)
    if not columns:
        raise InputError("is a report of Canvas's New Quizzes: only Classic Quizzes can be read")
    people = _people(header[: columns[0]], list(rows.values()))
    return [
        Attempt(
            identity_of(row, people),
            line,
            # Every variant has columns. Those that the student was not given have no points.
            [Response(header[at], row[at]) for at in columns if row[at] or row[at + 1]],
            by_part=True,
        )
        for line, row in rows.items()
    ]


def _question_columns(header: list[str]) -> list[int]:
    """Each is headed by the item's id and text, and followed by one headed by its points."""
    return [
        at
        for at, (text, points) in enumerate(pairwise(header[:-_TOTALS]))
        if _QUESTION.match(text) and _POINTS.fullmatch(points)
    ]


def _people(header: list[str], rows: list[list[str]]) -> dict[Role, int]:
    """Before the time come the name, Canvas's id and the section, with any SIS ids."""
    times = (at for at in range(len(header)) if any(_TIME.search(row[at]) for row in rows))
    count = max(times, default=0)
    if count >= 6:  # where headings are only partly known, they would lead to Canvas's own id
        return {"name": 0, "id": 2 if any(row[2] for row in rows) else 1}
    by_position: dict[Role, int] = {"name": 0, "id": 1} if count >= 4 else {}
    return by_position | identity_columns(header, rows)
