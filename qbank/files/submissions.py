"""What reading answer sheets yields."""

from typing import Literal, NamedTuple

import msgspec

from qbank.files.cells import Ambiguous
from qbank.files.headings import Role
from qbank.files.scans import Crop

ProblemKind = Literal[
    "unreadable-file",
    "unclear-row",
    "unknown-part",
    "repeated-part",
    "missing-part",
    "unknown-student",
    "unknown-code",
    "duplicate-student",
    "absent-student",
    "empty-sheet",
    "other-variant",
    "not-submitted",
    "doubtful-student",
    "replaced-sheet",
    "kept-sheet",
    "missing-page",
    "repeated-page",
    "foreign-page",
    "unreadable-page",
    "dry-run",
    "disputed-mark",
    "foreign-mark",
]
Identity = dict[Role, str]


class Sheet(msgspec.Struct, omit_defaults=True):
    """One student's answers. A blank part is in neither `answers` nor `conflicts`."""

    student: str
    answers: dict[str, str]
    source: str = ""
    conflicts: dict[str, list[str]] = {}
    name: str = ""
    email: str = ""
    owner: str = ""  # the id under which the key holds this sheet's paper
    questions: dict[int, str] = {}  # where a platform drew them: each question's code, by number
    doubt: str = ""  # why this may not be the student's answer to this paper
    readings: dict[str, list[str]] = {}  # what else may have been typed into a workbook's cell
    missing: list[str] = []  # parts that the sheet has no place for
    cells: list[tuple[str, str]] = []  # a wide row that a comma may have shifted: part, cell
    unconfirmed: dict[str, tuple[str, str]] = {}  # a scanner's reading, and why it awaits a person
    origin: Literal["typed", "scan", "dry-run", "desk"] = "typed"
    crops: dict[str, tuple[Crop, ...]] = {}  # where each answer is on the scanned pages

    def texts(self) -> dict[str, list[str]]:
        """All that was typed for each part."""
        return {label: [text] for label, text in self.answers.items()} | self.conflicts

    def shown(self, label: str) -> str:
        """The answer as a marker is shown it."""
        held = self.answers.get(label) or self.unconfirmed.get(label, [""])[0]
        return " | ".join(self.conflicts.get(label, [held]))

    @property
    def is_blank(self) -> bool:
        """A row that nobody filled in. An attempt on a platform was at least handed in."""
        return not (self.answers or self.conflicts or self.questions or self.unconfirmed)


class Problem(msgspec.Struct, frozen=True):
    """Something for a person to look at. `student` and `source` are empty where none applies."""

    kind: ProblemKind
    student: str
    source: str
    message: str


class Submissions(msgspec.Struct):
    sheets: list[Sheet]
    problems: list[Problem]
    unclaimed: list[Sheet] = []  # they match nobody, and bear the id that was written


class Note(NamedTuple):
    """A problem that has not yet been tied to a file and a student."""

    kind: ProblemKind
    line: int
    message: str


class Entry(msgspec.Struct):
    """What one person wrote in one table, before we know which student it is."""

    identity: Identity
    line: int
    answers: dict[str, str] = {}
    conflicts: dict[str, list[str]] = {}
    notes: list[Note] = []
    owner: str = ""
    questions: dict[int, str] = {}
    doubt: str = ""
    missing: list[str] = []
    cells: list[tuple[str, str]] = []

    @property
    def is_blank(self) -> bool:
        return not (any(self.answers.values()) or self.conflicts or self.questions or self.doubt)

    def distrust(self, kind: ProblemKind, message: str) -> None:
        """List a problem that holds back the student's grade."""
        self.doubt = self.doubt or message
        self.notes.append(Note(kind, self.line, message))

    @property
    def name(self) -> str:
        roles: tuple[Role, ...] = ("first", "name", "last")
        return " ".join(self.identity[role] for role in roles if role in self.identity)

    def add(self, label: str, answer: str, line: int) -> None:
        """Record an answer, and report the part if it was given before."""
        if label in self.answers:
            message = f"{label} is given again: {self.answers[label][:60]!r}, then {answer[:60]!r}"
            self.notes.append(Note("repeated-part", line, message))
        self._keep(label, answer)

    def lacks(self, labels: list[str]) -> list[str]:
        return [at for at in labels if at not in self.answers and at not in self.conflicts]

    def absorb(self, other: "Entry") -> None:
        """Take in a second submission by the same student."""
        for label, answer in other.answers.items():
            self._keep(label, answer)
        for label, answers in other.conflicts.items():
            self.conflicts.setdefault(label, []).extend(answers)
        self.doubt, self.cells = self.doubt or other.doubt, self.cells or other.cells
        self.missing = self.lacks(list(dict.fromkeys(self.missing + other.missing)))

    def sheet(self, student: str, source: str) -> Sheet:
        conflicts = {
            label: [str(t) for t in dict.fromkeys([self.answers.get(label), *others]) if t]
            for label, others in self.conflicts.items()
        }
        answers = {k: text for k, text in self.answers.items() if text and k not in conflicts}
        conflicts = {label: texts for label, texts in conflicts.items() if texts}
        return Sheet(
            str(student),
            {label: str(text) for label, text in answers.items()},
            source,
            conflicts,
            name=self.name,
            email=str(self.identity.get("email", "")),
            owner=self.owner,
            questions=self.questions,
            doubt=self.doubt,
            readings={k: text.others for k, text in answers.items() if type(text) is Ambiguous},
            missing=self.missing,
            cells=self.cells,
        )

    def _keep(self, label: str, answer: str) -> None:
        if not self.answers.get(label):
            self.answers[label] = answer
        elif answer and answer != self.answers[label]:
            self.conflicts.setdefault(label, []).append(answer)
