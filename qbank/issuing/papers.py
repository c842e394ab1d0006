"""Draw each student's paper, or take it from the stored key, and write its files."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from msgspec import Raw

from qbank.document.paper import Paper
from qbank.exam.paper import Exam
from qbank.files.key_file import PaperReader, StoredKey, encode_paper
from qbank.grader.errors import InputError
from qbank.grader.key import Student
from qbank.issuing.formats import load_format, pages_of
from qbank.parallel import forked_map, parallel_map
from qbank.writers.attachments import write_attachments
from qbank.writers.scripts import write_scripts

_TRIES_FOR_A_NEW_PAPER = 200

Progress: TypeAlias = Callable[[Iterable[Any], int], Iterable[Any]]


class OtherKey(Exception):
    """A student who has a paper would now get another."""


class Issued(NamedTuple):
    owner: str
    code: str
    variant: str
    encoded: Raw
    answers: list[tuple[str, str]]  # by part
    pieces: dict[str, Any]  # for each format's `finish`
    reused: list[Path]  # pages of an earlier run that still hold
    notes: list[str]


class _Order(NamedTuple):
    student: Student | None
    attempt: int = 0
    stored: Raw | None = None  # where the stored paper is known to be what a draw would give


@dataclass(frozen=True)
class Press:
    exam: Exam
    common: Paper | None  # where there are no students
    formats: Sequence[str]
    folder: Path
    staging: Path
    reader: PaperReader | None
    jobs: int

    def issue(self, order: _Order) -> Issued:
        student = order.student
        if order.stored and self.reader:
            encoded = order.stored
            paper = replace(self.reader.paper(encoded), template_folders=self.exam.template_folders)
        else:
            paper = self.common or self.exam.paper(student, order.attempt)
            encoded = encode_paper(paper, self.staging / "key", order.attempt)
        try:
            write_attachments(paper, self.staging)
        except InputError:
            if not order.stored:
                raise
            return self.issue(order._replace(stored=None))  # the key has lost a file
        if student is None:
            write_scripts(paper, self.staging)
        paper = replace(paper, has_answer_sheet="sheet" in self.formats)
        pieces: dict[str, Any] = {}
        reused: list[Path] = []
        pages: list[Callable[[], str | None]] = []
        for name in self.formats:
            writer, earlier = load_format(name), pages_of(name, student, self.folder)
            if not earlier:
                pieces[name] = writer.write_paper(paper, self.staging)
            elif order.stored and all(path.is_file() for path in earlier):
                pieces[name] = earlier
                reused += earlier
            else:
                pieces[name] = pages_of(name, student, self.staging)
                for path in pieces[name]:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    pages.append(partial(writer.write_page, paper, path, self.staging))
        notes = [*filter(None, forked_map(operator.call, pages, 1 if student else self.jobs))][:1]
        answers = [(label, part.expect.answer) for label, part in paper.parts()]
        owner = student.id if student else ""
        return Issued(owner, paper.code, paper.variant, encoded, answers, pieces, reused, notes)


def issue_papers(
    press: Press,
    students: Sequence[Student],
    stored: StoredKey | None,
    is_current: bool,
    progress: Progress,
) -> list[Issued]:
    """With `is_current`, the stored papers need not be drawn again. Raises OtherKey."""
    codes = {owner: code for code, owner in stored.codes.items()} if stored else {}
    orders = [_order(student, stored, is_current) for student in students] or [_Order(None)]
    if sum(order.stored is None for order in orders) > 1:
        press.exam.load_generators()
    issued = []
    done = parallel_map(press.issue, orders, press.jobs)
    for paper in progress(done, len(orders)) if students else done:
        if codes.get(paper.owner, paper.code) != paper.code:
            raise OtherKey
        issued.append(paper)
    if all(slot.entry.fixed for slot in press.exam.slots):
        return issued  # their author means everybody to get the same
    # Where two papers are equal, the one that was issued first stays.
    seen = {paper.variant for paper in issued if paper.owner in codes}
    for at, (paper, student) in enumerate(zip(issued, students, strict=False)):
        if paper.owner not in codes:
            if paper.variant in seen:
                issued[at] = press.issue(_Order(student, _new_attempt(press.exam, student, seen)))
            seen.add(issued[at].variant)
    return issued


def _order(student: Student, stored: StoredKey | None, is_current: bool) -> _Order:
    if not stored or student.id not in stored.students:
        return _Order(student)
    holds = is_current and stored.students[student.id] == student
    return _Order(
        student, stored.attempts[student.id], stored.encoded[student.id] if holds else None
    )


def _new_attempt(exam: Exam, student: Student, seen: set[str]) -> int:
    for attempt in range(1, _TRIES_FOR_A_NEW_PAPER):
        if exam.paper(student, attempt).variant not in seen:
            return attempt
    raise InputError(f"these questions give only about {len(seen)} different papers")
