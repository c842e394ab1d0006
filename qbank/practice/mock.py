"""Timed mock exams. The clock runs on while qgen is stopped."""

import math
import re
import sqlite3
from dataclasses import dataclass

import msgspec

from qbank.grader.errors import InputError
from qbank.practice.exercise import Exercise, Missing, read_work
from qbank.practice.frozen import thaw
from qbank.practice.source import Headings, MockPaper
from qbank.practice.tutor import Tutor

MAX_MINUTES = 24 * 60


@dataclass
class Mock:
    db: sqlite3.Connection
    id: int
    started: float
    deadline: float
    finished: float | None
    title: str
    points: float
    headings: Headings

    @classmethod
    def load(cls, db: sqlite3.Connection, id: int) -> "Mock":
        row = db.execute("SELECT * FROM mocks WHERE id = ?", (id,)).fetchone()
        if row is None:
            raise Missing("There is no such mock exam.")
        headings = msgspec.json.decode(row["headings"], type=Headings)
        return cls(db, **{**dict(row), "headings": headings})

    def exercises(self) -> list[Exercise]:
        return [Exercise.load(self.db, row["id"]) for row in self._questions()]

    @property
    def earned(self) -> float:
        return sum(work.points or 0 for row in self._questions() for work in read_work(row["work"]))

    @property
    def unmarked(self) -> int:
        """The written parts that the student has yet to mark."""
        return sum(w.points is None for row in self._questions() for w in read_work(row["work"]))

    def extend(self, minutes: int, now: float) -> None:
        if self.finished or now > self.deadline:
            raise InputError("This mock exam has ended.")
        self.deadline += 60 * minutes
        _require_allowed((self.deadline - self.started) / 60)
        self.db.execute("UPDATE mocks SET deadline = ? WHERE id = ?", (self.deadline, self.id))

    def finish(self, now: float) -> None:
        if not self.finished:
            self.finished = min(now, self.deadline)
            self.db.execute("UPDATE mocks SET finished = ? WHERE id = ?", (self.finished, self.id))
            for exercise in self.exercises():
                exercise.hand_in(self.finished)

    def _questions(self) -> list[sqlite3.Row]:
        query = "SELECT id, work FROM exercises WHERE mock = ? ORDER BY id"
        return self.db.execute(query, (self.id,)).fetchall()


def all_mocks(db: sqlite3.Connection) -> list[Mock]:
    """The latest first."""
    return [Mock.load(db, id) for (id,) in db.execute("SELECT id FROM mocks ORDER BY id DESC")]


def finish_overdue(tutor: Tutor) -> None:
    now = tutor.clock()
    query = "SELECT id FROM mocks WHERE finished IS NULL AND deadline < ?"
    with tutor.database.reading() as db:
        overdue = db.execute(query, (now,)).fetchall()
    for (id,) in overdue:
        with tutor.database.writing() as db:
            Mock.load(db, id).finish(now)


def start_mock(tutor: Tutor, paper: MockPaper, minutes: int | None = None, extra: int = 0) -> int:
    """`extra` time is in per cent."""
    if minutes is None:
        estimates = (thaw(drawn.frozen).minutes for drawn in paper.questions)
        minutes = minutes_in(paper.duration) or math.ceil(round(sum(estimates), 2))
        minutes = min(minutes, MAX_MINUTES)
    _require_allowed(minutes)
    minutes = min(math.ceil(minutes * (100 + extra) / 100), MAX_MINUTES)
    now = tutor.clock()
    with tutor.database.writing() as db:
        row = (
            now,
            now + 60 * minutes,
            paper.title,
            paper.points,
            msgspec.json.encode(paper.headings),
        )
        id = db.execute("INSERT INTO mocks VALUES (NULL, ?, ?, NULL, ?, ?, ?)", row).lastrowid or 0
        for drawn in paper.questions:
            Exercise.store(db, drawn, now, mock=id)
    return id


def _require_allowed(minutes: float) -> None:
    if not 1 <= round(minutes) <= MAX_MINUTES:
        raise InputError(f"The time must be 1 to {MAX_MINUTES:,} minutes.")


def minutes_in(duration: str) -> int:
    """A blueprint's duration, such as `2 hours 30 minutes`; 0 if it names none."""
    spans = re.findall(r"(\d+(?:\.\d+)?) ?(h|min)", duration)
    return round(sum(float(number) * (60 if unit == "h" else 1) for number, unit in spans))
