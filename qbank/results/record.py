"""What grading yields."""

import json
import math
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from qbank.document.paper import Paper
from qbank.document.question import Part, Question
from qbank.files.key_file import PaperReader
from qbank.files.scans import Crop
from qbank.files.submissions import Problem
from qbank.grader.marking import Mark
from qbank.results.batch import Batch
from qbank.results.hand_marks import READ_AS

ChangeKind = Literal["void", "accepted", "by-hand", "reread"]


class Change(NamedTuple):
    """What the regrade file did to one mark. The student may read `text`."""

    kind: ChangeKind
    text: str

    @classmethod
    def of(cls, kind: ChangeKind, text: str, reason: str) -> "Change":
        return cls(kind, f"{text} {reason}".strip())


class Task(NamedTuple):
    """What a part is, whatever its label on the paper."""

    question: str  # the generator's id
    task: str  # the part's id


class StudentResult(Struct, gc=False):
    """`points` out of `max_points` cover what is marked; written parts pending are apart."""

    student: str
    name: str
    email: str
    code: str  # the paper's variant code; empty where a platform drew the questions
    marks: list[Mark]
    changes: dict[str, Change]
    encoded_paper: Raw
    reader: PaperReader
    tasks: tuple[Task, ...] = ()  # one for each mark
    criteria_met: dict[str, list[bool]] = {}  # of the written parts, where that is known
    values_wanted: list[str] = []  # unreadable parts from which later ones may follow
    disputes: dict[str, str] = {}  # what the markers say, where they disagree. For staff only
    crops: dict[str, tuple[Crop, ...]] = {}  # the handwriting that the student may be shown
    doubt: str = ""  # about the sheet as a whole
    points: float = 0
    max_points: float = 0
    pending: list[Mark] = []  # written parts and unreadable answers that await a person
    pending_points: float = 0  # of the written ones
    grade: str = ""

    @property
    def is_final(self) -> bool:
        return not self.pending and not self.doubt

    @property
    def total_points(self) -> float:
        return round(self.max_points + self.pending_points, 4)

    @property
    def percent(self) -> float | None:
        """Rounded down, so that it never seems to reach a boundary that it misses."""
        if not self.is_final or not self.max_points:
            return None
        return math.floor(10_000 * self.points / self.max_points + 1e-6) / 100

    @property
    def status(self) -> str:
        if self.is_final:
            return "final"
        reasons = [self.doubt, " ".join(mark.part for mark in self.pending)]
        return f"pending: {'; '.join(filter(None, reasons))}"

    def request(self, mark: Mark) -> str:
        """What to tell the person who marks an unreadable answer."""
        if mark.part in self.disputes:
            return f"Markers disagree: {self.disputes[mark.part]}."
        if mark.part not in self.values_wanted:
            return mark.note
        return (
            f"{mark.note} Later parts may follow from it, so points are not enough: "
            f"give its value under “{READ_AS}”, or - if it has none."
        )

    def paper(self) -> Paper:
        return self.reader.paper(self.encoded_paper)

    def questions(self) -> Iterator[tuple[int, Question, list[tuple[Part, Mark]]]]:
        marks = iter(self.marks)
        for number, question in enumerate(self.paper().questions, 1):
            yield number, question, [(part, next(marks)) for part in question.parts]

    def outcome(self, mark: Mark) -> str:
        """The verdict in words, with what regrading made of it."""
        change = self.changes.get(mark.part)
        if change and change.kind != "reread":
            return {"by-hand": "marked by hand"}.get(change.kind, change.kind)
        if mark.verdict == "wrong" and mark.points:
            return "partly right"
        return "pending" if mark.verdict == "manual" else mark.verdict


class Guide(NamedTuple):
    """What a marker needs beside an answer. The texts are Markdown."""

    prompt: str
    text: str
    code: str  # of the paper, or of the question where a platform drew it


class Results(Struct):
    title: str
    batch: Batch
    titles: dict[str, str]  # each part's question, by label, in the paper's order
    problems: list[Problem]
    boundaries: dict[str, float]  # each grade's lowest percentage, best first
    is_class: bool
    mark_sheets: list[Path]
    # Noted while each paper was at hand, so that no output need decode the papers again.
    wrong_answers: dict[str, dict[Hashable, dict[int, str]]]  # label, meaning, place in `students`
    prompts: dict[str, dict[Task, list[str]]]  # by label: each student's, in Markdown
    marking_guides: dict[tuple[str, str], Guide] = {}  # by student and label
    students: list[StudentResult] = []
    absent: list[tuple[str, str]] = []  # id and name
    refused: set[str] = set()  # those of the absent whose sheet could not be marked
    regrades: list[str] = []  # each rule, and what it did

    def of_batch(self) -> "Results":
        """Without the students whose sheets came in earlier runs."""
        if not self.batch.paths:
            return self
        given = {sheet.student for sheet in self.batch.read.sheets}
        is_class = self.batch.is_class
        students = [student for student in self.students if student.student in given]
        problems = [p for p in self.problems if is_class or p.student in given]
        return replace(self, students=students, problems=problems, is_class=is_class)

    def as_json(self) -> str:
        """What `qgen grade --json` prints: a line per student, as a class's would be huge."""
        students = ",\n".join(json.dumps(_student_as_dict(student)) for student in self.students)
        problems = msgspec.to_builtins(self.problems)
        rest = json.dumps({"problems": problems, "regrades": self.regrades, "title": self.title})
        return f'{{"students": [\n{students}\n], {rest[1:]}'


def _student_as_dict(student: StudentResult) -> dict[str, Any]:
    parts = msgspec.to_builtins(student.marks)
    for part, task in zip(parts, student.tasks, strict=True):
        part["question"], part["task"] = task
        if change := student.changes.get(part["part"]):
            part["regrade"] = change._asdict()
    return {
        "student": student.student,
        "name": student.name,
        "variant": student.code,
        "points": student.points,
        "max_points": student.max_points,
        "pending": [mark.part for mark in student.pending],
        "pending_points": student.pending_points,
        "final": student.is_final,
        "percent": student.percent,
        "grade": student.grade or None,
        "parts": parts,
    }
