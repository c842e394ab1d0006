"""Simulated students. They calculate with plain rounding, sharing nothing with the key's bands."""

import math
import random
from collections.abc import Callable, Mapping
from decimal import ROUND_DOWN, Context, Decimal

from qbank.grader import tree as trees
from qbank.grader.key import QuestionKey
from qbank.grader.kinds import Choice, Number, Vector
from qbank.grader.precision import CARRIED_FIGURES

_WIDE = Context(prec=400)


def exactly(x: float) -> float:
    return x


def to_five_figures(x: float) -> float:
    return x if x.is_integer() else float(f"{x:.{CARRIED_FIGURES}g}")


def now_and_then(seed: int) -> Callable[[float], float]:
    rng = random.Random(seed)
    return lambda x: x if x.is_integer() else float(f"{x:.{rng.choice([5, 5, 6, 15])}g}")


class SimulatedStudent:
    """`carry` is how they write down an intermediate result. `slips` replaces some answers."""

    def __init__(
        self,
        key: QuestionKey,
        carry: Callable[[float], float],
        *,
        reuses_answers: bool,
        truncates: bool = False,
        slips: Mapping[str, float] | None = None,
    ) -> None:
        self.key, self.carry, self.slips = key, carry, slips or {}
        self.reuses_answers, self.truncates = reuses_answers, truncates
        self.known: dict[str, float] = {}

    def answers(self) -> list[str]:
        """Raises Undefined where a slip leaves a later part without a value."""
        typed = []
        for part in self.key.parts:
            expect = part.expect
            if isinstance(expect, Number | Vector):
                typed.append("; ".join(map(self._number, expect.numbers())))
            elif isinstance(expect, Choice) and expect.scores:
                scores = {option: self.value(f) for option, f in expect.scores.items()}
                typed.append(max(scores, key=scores.__getitem__))
            else:
                typed.append(expect.answer)
        return typed

    def value(self, formula: str) -> float:
        return self._evaluate(trees.loads(formula))

    def _number(self, number: Number) -> str:
        x = self.slips[number.name] if number.name in self.slips else self.value(number.formula)
        if abs(x) < 1e-12 and number.value == 0:
            x = 0.0
        text = number.precision.format(x)
        if self.truncates and number.precision.unit != "count":
            unit = Decimal(1).scaleb(-number.precision.places(x))
            text = f"{Decimal(f'{x:.12g}').quantize(unit, ROUND_DOWN, _WIDE):f}"
        self.known[number.name] = float(text) if self.reuses_answers else x
        return text

    def _evaluate(self, tree: trees.Tree) -> float:
        if isinstance(tree, tuple):
            operands = [self.carry(self._evaluate(operand)) for operand in tree[1:]]
            return float(trees.apply(tree[0], *operands))
        if not isinstance(tree, str):
            return float(tree)
        if tree not in self.known:
            given = self.key.values[tree]
            self.known[tree] = self.value(given) if isinstance(given, str) else given
        return self.known[tree]


def honest_students(key: QuestionKey, seed: int) -> dict[str, SimulatedStudent]:
    return {
        "reuses rounded answers": SimulatedStudent(key, exactly, reuses_answers=True),
        "carries five figures": SimulatedStudent(key, to_five_figures, reuses_answers=False),
        "rounds at every step and truncates answers": SimulatedStudent(
            key, to_five_figures, reuses_answers=True, truncates=True
        ),
        "rounds now and then": SimulatedStudent(key, now_and_then(seed), reuses_answers=True),
    }


def slip_of(number: Number) -> float | None:
    """A wrong value that the quantity could have had."""
    if number.precision.unit == "count":
        tries = [number.value + 2, number.value - 1]
    else:
        tries = [float(number.precision.format(number.value * f)) for f in (0.83, 1.17)]
    possible = (x for x in tries if math.isfinite(x) and number.is_possible(x))
    return next((x for x in possible if not number.accepts(x)), None)
