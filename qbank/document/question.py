"""A drawn question: a key for the grader, and a document for the writers."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from qbank.document.figure import Figure
from qbank.grader.key import PartKey, QuestionKey, Record
from qbank.grader.kinds import Expected
from qbank.grader.kinds.options import Options

Language: TypeAlias = Literal["r", "python"]

LANGUAGES: dict[Language, str] = {"r": "R", "python": "Python"}
DATA_FOLDER = "data"  # where code finds a question's files


class PartText(Record):
    """Markdown, in which `![alt](figure:name)` places a figure."""

    lead: str = ""  # shared text just before this part, which later parts may also need
    prompt: str = ""
    items: list[str] = []  # what a matching asks about
    options: list[Options] = []  # one listing for a choice or selection; one per matching item
    hint: str = ""
    solution: str = ""
    read_off: bool = False  # the task is to find the answer on the paper
    interprets: bool = False  # it asks what this paper's own output means, or what to do about it
    # It carries on from the earlier parts' code, and leaves its result in `answer`.
    code: dict[Language, str] = {}
    labels: dict[str, str] = {}  # what a student types for each option that the code can name


class Document(Record, kw_only=True):
    title: str
    statement: str = ""
    parts: list[PartText]
    isl: list[str] = []  # its sections of An Introduction to Statistical Learning, 2nd edition


class Task(NamedTuple):
    id: str
    points: float
    minutes: float


class TaskList(Record):
    """What a question asks of a whole class. Drawn with it, a question gets only new numbers."""

    seed: str  # of `q.tasks`
    choices: dict[str, Any] = {}  # those that have names
    parts: list[Task] = []


class Part(NamedTuple):
    """Both halves of one part."""

    key: PartKey
    text: PartText

    @property
    def expect(self) -> Expected:
        return self.key.expect

    @property
    def lead(self) -> str:
        return self.text.lead

    @property
    def prompt(self) -> str:
        return self.text.prompt

    @property
    def items(self) -> Sequence[str]:
        return self.text.items

    @property
    def options(self) -> Sequence[Options]:
        return self.text.options

    @property
    def hint(self) -> str:
        return self.text.hint

    @property
    def solution(self) -> str:
        listings = (
            f"```{language}\n# In {LANGUAGES[language]}\n{code}\n```"
            for language, code in self.text.code.items()
        )
        return "\n\n".join([self.text.solution, *listings])

    @property
    def shares_options(self) -> bool:
        return all(options == self.options[0] for options in self.options)


@dataclass(frozen=True)
class Question:
    key: QuestionKey
    document: Document
    figures: Mapping[str, Figure] = field(default_factory=dict)  # drawn or read on first use
    files: Mapping[str, bytes] = field(default_factory=dict)  # attached, by name
    # How the draw went. These are not stored.
    inputs: Mapping[str, Any] = field(default_factory=dict)
    topics: frozenset[str] = frozenset()
    redraws: Sequence[str] = ()  # why each earlier attempt was thrown away
    tasks: TaskList | None = None
    effort: Sequence[float] = ()  # each part's minutes, before they are scaled to the declared ones

    @cached_property
    def parts(self) -> list[Part]:
        return list(map(Part, self.key.parts, self.document.parts))

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def statement(self) -> str:
        return self.document.statement

    @property
    def points(self) -> float:
        return sum(part.points for part in self.key.parts)

    @property
    def minutes(self) -> float:
        return sum(part.minutes for part in self.key.parts)

    @property
    def reading(self) -> str:
        """Where to revise it, as a sentence; empty if the book does not treat it."""
        if not self.document.isl:
            return ""
        *first, last = self.document.isl
        where = f"sections {', '.join(first)} and {last}" if first else f"section {last}"
        return f"See An Introduction to Statistical Learning, 2nd edition, {where}."

    def paper_texts(self) -> Iterator[str]:
        """Everything that a student sees."""
        yield self.statement
        for part in self.parts:
            yield from (part.lead, part.prompt, *part.items)
            yield from {text: None for options in part.options for text in options.values()}

    def key_texts(self) -> Iterator[str]:
        for part in self.parts:
            yield from (part.hint, part.solution)
            yield from (mistake.feedback for mistake in part.key.mistakes)
            yield from (text for _, text in getattr(part.expect, "rubric", ()))

    @cached_property
    def variant(self) -> str:
        """Equal for two draws that a student would call the same, whatever the option order."""
        content: list[Any] = [self.statement, *self.files]
        for part in self.parts:
            options = sorted(text for listing in part.options for text in listing.values())
            content += [part.lead, part.prompt, options, sorted(part.items)]
            # Where the data is in a figure, only the answer tells variants apart.
            if self.figures:
                keys = getattr(part.expect, "right", [])
                listings = part.options if part.items else [*part.options] * len(keys)
                right = [listing[key] for listing, key in zip(listings, keys, strict=True)]
                content += [right or part.expect.answer]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]
