"""What every kind of part has in common while its question is being drawn."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from qbank.authoring.effort import Effort
from qbank.authoring.errors import AuthoringError, OtherTasks
from qbank.authoring.options import Listing, Wording
from qbank.authoring.quantities import Quantities, are_confusable
from qbank.authoring.value import Value
from qbank.document.question import Language, TaskList
from qbank.grader import kinds
from qbank.grader.kinds import Expected


class Marks(TypedDict, total=False):
    """What every kind of part takes."""

    points: float
    minutes: float  # in place of the estimate, where the formula does not show the work


@dataclass
class Answer:
    """A part's key, its named mistakes, and the options and items that the paper lists."""

    expect: Expected
    mistakes: dict[str, Expected] = field(default_factory=dict)
    listings: list[Listing] = field(default_factory=list)
    items: list[str] = field(default_factory=list)


@dataclass
class PartDraft:
    id: str
    marks: Marks
    answer: Answer | Callable[[Wording], Answer]  # options wait for the template's wording
    credit: Mapping[str, float] = field(default_factory=dict)
    hint: str = ""
    read_off: bool = False
    interprets: bool = False
    working: float = 0  # minutes of arithmetic and of reading figures

    @property
    def points(self) -> float:
        return float(self.marks.get("points", 1))


@dataclass
class PartWording:
    lead: str = ""  # shared text that comes just before the part
    prompt: str = ""
    hint: str = ""
    solution: str = ""
    mistakes: dict[str, str] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    code: dict[Language, str] = field(default_factory=dict)

    def option(self, name: str) -> str:
        return self.options.get(name, name)


class Parts(Quantities):
    def __init__(self, *args: Any, agreed: TaskList) -> None:
        super().__init__(*args)
        self.parts: list[PartDraft] = []
        self._agreed_ids = [task.id for task in agreed.parts]
        self.effort = Effort()

    def interprets(self, *ids: str) -> None:
        """Flag parts that interpret, choose, diagnose or justify from the paper's own output.

        An id that this variant has not asked is passed over.
        """
        for part in self.parts:
            part.interprets |= part.id in ids

    def _apart(self, id: str, right: Expected, wrong: Mapping[str, Expected]) -> Answer:
        for name, mistaken in wrong.items():
            reason = f"the mistake {name} gives the right answer to {id}"
            if isinstance(right, kinds.Vector) and right.up_to == "nothing":
                clashes = all(map(are_confusable, right.components, mistaken.numbers()))
            else:
                clashes = all(right.entries(mistaken.answer) or [right.credit(mistaken.answer)])
            self.prefer(not clashes, reason)
        return Answer(right, dict(wrong))

    def _add(
        self,
        id: str,
        marks: Marks,
        answer: Answer | Callable[[Wording], Answer],
        credit: Mapping[str, float] | None = None,
        hint: str = "",
        work: Iterable[Value] = (),
    ) -> None:
        if any(part.id == id for part in self.parts):
            raise AuthoringError(f"the part {id!r} is asked twice")
        if unknown := marks.keys() - Marks.__annotations__.keys():
            raise TypeError(f"the part {id} takes no {min(unknown)}=")
        if marks.get("points", 1) <= 0 or marks.get("minutes", 1) <= 0:
            raise AuthoringError(f"{id}: points and minutes must be positive")
        if self._agreed_ids and self._agreed_ids[len(self.parts) :][:1] != [id]:
            raise OtherTasks
        working = self.effort.charge(work)
        self.parts.append(PartDraft(id, marks, answer, credit or {}, hint, working=working))
