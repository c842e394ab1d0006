"""Moodle's Responses report. Headings are translated, so content and position find columns.

A row holds the last and first name, other identity fields, the state, the times of start and
completion, the duration, the grade, and for each question its text, response and right answer.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from qbank.files.headings import Role, as_number, role_of, squeezed, tidy_label
from qbank.files.layouts.common import identity_columns, identity_of
from qbank.files.platforms.responses import Attempt, FindQuestion, Response, entry_of, identify
from qbank.grader.errors import InputError, Unreadable
from qbank.grader.key import part_label
from qbank.grader.kinds import Formula, Written

_NUMBERED = re.compile(r"(\D{0,30})(\d\S{0,15})(\D{0,30})")
_GRADE = re.compile(r"\D+/(\d+(?:[.,]\d+)?)")
_DATE = re.compile(r"(?=.*\d{4}).*\d[:.h]\d\d")
_EMAIL = re.compile(r"\S+@\S+")
_ID = re.compile(r"[\w.-]*\d[\w.-]*")
_NOT_IDS = re.compile("phone|department|institution|city|country")
_TICK_BOTH = "in Moodle, tick “question text” and “response”, and download again"


def is_header(row: list[str]) -> bool:
    return bool(_numbered_columns(row))


def read_attempts(
    header: list[str], rows: Mapping[int, list[str]], find: FindQuestion
) -> list[Attempt] | None:
    """None for a table that only has such headings, as a class sheet may."""
    groups, body = _numbered_columns(header), list(rows.values())
    start = groups[0][0]
    grade = next((at for at in range(start) if _GRADE.fullmatch(header[at])), None)
    if not any(identify(row[group[0]], find) for group in groups for row in body):
        # A class sheet may have a total and the headings Question 1, Question 2, ...
        names_parts = all(tidy_label(header[at]) for group in groups for at in group)
        if grade is None or names_parts or any(map(tidy_label, header[:start])):
            return None
        if len(groups[0]) == 1:
            raise InputError(f"lacks the questions: {_TICK_BOTH}")
    if any(len(group) == 1 for group in groups):
        raise InputError(f"lacks the responses: {_TICK_BOTH}")
    started = next((at for at in range(start) if any(_DATE.match(row[at]) for row in body)), None)
    people = _people(header[: started - 1 if started else grade or start], body)
    # Until an attempt is submitted it has no grade and no time of completion.
    marks_of_submission = [at for at in (grade, started and started + 1) if at and at < start]
    # All formats but HTML join a cell's lines, and take anything after a < for a tag.
    is_stripped = not any("\n" in row[group[0]] for row in body for group in groups)
    attempts = [
        Attempt(
            identity_of(row, people),
            line,
            [Response(row[group[0]], row[group[1]]) for group in groups],
            is_submitted=all(row[at] != "-" for at in marks_of_submission),
            may_be_cut=is_stripped,
        )
        for line, row in rows.items()
        if any(row[group[0]] not in ("", "-") for group in groups)  # else enrolled, but absent
    ]
    is_suspect = len(groups[0]) == 2 and _may_be_the_key(header, body, groups[0], grade)
    if is_suspect and attempts and all(_is_perfect(attempt, find) for attempt in attempts):
        raise InputError(
            "seems to hold the right answers, and not the responses: in Moodle, tick "
            "“question text”, “response” and “right answer”, and download again"
        )
    return attempts


def _numbered_columns(header: list[str]) -> list[list[int]]:
    """The columns of each question, which end the row. A heading is a word and a number."""
    groups: dict[str, list[int]] = defaultdict(list)
    for at in reversed(range(len(header))):
        match = _NUMBERED.fullmatch(header[at])
        if match and len(squeezed(match[1] + match[3])) > 1 and not _GRADE.fullmatch(header[at]):
            groups[squeezed(match[2])].insert(0, at)
        elif groups:  # columns that the instructor added after them do no harm
            break
    return sorted(groups.values())


def _people(header: list[str], rows: list[list[str]]) -> dict[Role, int]:
    people = identity_columns(header, rows)
    unknown = [at for at, heading in enumerate(header) if not role_of(heading)]
    names: tuple[Role, ...] = ("last", "first")
    if len(header) > 2 and not {"last", "first"} <= people.keys():
        people = {role: at for role, at in people.items() if at > 1}
        people |= {role: at for at, role in enumerate(names)}
    for at in unknown:
        cells = {row[at] for row in rows if row[at]}
        if at in people.values() or not cells or _NOT_IDS.search(header[at].lower()):
            continue
        owners = {(*row[:2], row[at]) for row in rows if row[at]}
        if all(map(_EMAIL.fullmatch, cells)):
            people.setdefault("email", at)
        elif all(map(_ID.fullmatch, cells)) and len(owners) == len(cells):
            people.setdefault("username" if "id" in people else "id", at)
    return people


def _may_be_the_key(
    header: list[str], rows: list[list[str]], columns: Sequence[int], grade: int | None
) -> bool:
    """Whether the column after a question's text may be “Right answer”, in some language."""
    question, other = (len(header[at].split()) for at in columns)
    if grade is None or re.search("[a-z]", header[columns[1]]):
        return other > question
    # Some scripts do not space their words. There, marks lost by a perfect class are the sign.
    full = as_number(header[grade].rpartition("/")[2]) or 0
    return any(mark is not None and mark < full for mark in (as_number(r[grade]) for r in rows))


def _is_perfect(attempt: Attempt, find: FindQuestion) -> bool:
    """In the parts that Moodle marks, of which there must be some."""
    entry = entry_of(attempt, find)
    credits = []
    for number, question in filter(None, map(find, entry.questions.values())):
        for at, part in enumerate(question.parts):
            if not isinstance(part.expect, Written | Formula):
                try:
                    credits.append(part.expect.credit(entry.answers[part_label(number, at)]))
                except (KeyError, Unreadable):
                    return False
    return set(credits) == {1}
