"""What every kind of answer has in common."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from qbank.grader.working import Working

if TYPE_CHECKING:
    from qbank.grader.kinds.number import Number

Scoring: TypeAlias = Literal["exact", "errors", "proportional"]

SCORING_RULES: dict[Scoring, str] = {
    "exact": "all or nothing",
    "errors": "one error earns half, more earn nothing",
    "proportional": "each earns its share",
}


def block_credit(scoring: Scoring, errors: int, items: int) -> float:
    if scoring == "proportional":
        return 1 - errors / items
    return 1.0 if errors == 0 else 0.5 if errors == 1 and scoring == "errors" else 0.0


class Kind(Struct, tag_field="kind", tag=str.lower, omit_defaults=True, kw_only=True, gc=False):
    answer: str  # as a student types it

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def instruction(self) -> str:
        """How to write the answer. Printed on the paper, so it must not hint at it."""
        raise NotImplementedError

    def rule(self) -> str:
        """How a block of several items is scored."""
        return ""

    def leeway(self) -> str:
        """What is accepted besides `answer`, for whoever marks by hand."""
        return ""

    def credit(self, typed: str) -> float:
        """The share of the points that `typed` earns against the key. Raises Unreadable."""
        raise NotImplementedError

    def follows(self, typed: str, working: Working) -> bool:
        """Whether `typed` is right given the student's own earlier answers."""
        return False

    def is_imprecise(self, typed: str) -> bool:
        return False

    def advice(self, typed: str) -> str:
        """What to tell a student whose answer is wrong in a way that no author need foresee."""
        return ""

    def numbers(self) -> Sequence["Number"]:
        """The named numbers in this answer, which later parts may build on."""
        return ()

    def carry(self, typed: str, working: Working) -> None:
        """Put what the student has for each of `numbers` into their working."""

    def formulas(self) -> Sequence[str]:
        """Every stored formula that refers to the question's named values."""
        return [number.formula for number in self.numbers()]


class Written(Kind):
    """An answer that a person marks against a rubric of (points, criterion)."""

    rubric: list[tuple[float, str]]

    def instruction(self) -> str:
        return "written answer"
