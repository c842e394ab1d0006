"""An answer that is a formula or an equation in named variables.

Two formulas are the same when they agree at points spread over the variables' ranges. Unlike
simplification this takes bounded time, and it lets decimals stand for rounded coefficients.
"""

import random
import re
from functools import lru_cache
from typing import TypeAlias

from qbank.grader import syntax
from qbank.grader import tree as trees
from qbank.grader.errors import Undefined, Unreadable
from qbank.grader.intervals import combine
from qbank.grader.kinds.base import Kind
from qbank.grader.precision import Band
from qbank.grader.tree import Tree

Point: TypeAlias = dict[str, float]

_POINTS = 12
_FLOAT_NOISE = 1e-9
# Rounded coefficients excuse no more than this, however they are made to cancel.
_MAX_ROUNDING = 0.02


class Formula(Kind):
    formula: str
    variables: dict[str, Band]
    equation: bool = False  # `formula = 0`, so any multiple or rearrangement is right

    def __post_init__(self) -> None:
        if not trees.names_in(self.formula) <= self.variables.keys():
            raise ValueError("the formula uses a variable that has no range")

    def instruction(self) -> str:
        what = "an equation" if self.equation else "a formula"
        return f"{what} in {', '.join(self.variables)}; numbers exact or to 4 significant figures"

    def credit(self, typed: str) -> float:
        return float(any(map(self._agrees, self._read(typed))))

    def _read(self, typed: str) -> list[Tree]:
        sides = [side for side in re.split("[=≈]", syntax.normalise(typed)) if side.strip()]
        if not sides or (self.equation and len(sides) > 2):
            raise Unreadable("give one formula, or one equation with a single =")
        variables = tuple(self.variables)
        rights = syntax.readings(sides[-1], variables)
        if not self.equation or len(sides) == 1:
            return rights
        return [("-", a, b) for a in syntax.readings(sides[0], variables) for b in rights]

    def _agrees(self, tree: Tree) -> bool:
        points = _points(tuple(self.variables.items()))
        try:
            wanted = [
                float(trees.evaluate(trees.loads(self.formula), p.__getitem__)) for p in points
            ]
            got = [_range(tree, point) for point in points]
        except (Undefined, OverflowError):
            return False
        size = max(map(abs, wanted)) or 1.0
        scale: Band = (1.0, 1.0)
        if self.equation:
            anchor = max(range(len(points)), key=lambda at: abs(wanted[at]))
            scale = (got[anchor][0] / (wanted[anchor] or 1), got[anchor][1] / (wanted[anchor] or 1))
            # An identity such as (x + 1) - x = 1 leaves only float noise, which is no multiple.
            if scale[0] * scale[1] <= 0 or abs(scale[0]) < _FLOAT_NOISE:
                return False
            size *= abs(scale[0])
        for key, (low, high) in zip(wanted, got, strict=True):
            key_low, key_high = sorted((key * scale[0], key * scale[1]))
            noise = _FLOAT_NOISE * size
            if key_high < low - noise or key_low > high + noise:
                return False
            if abs(key_low + key_high - low - high) / 2 > _MAX_ROUNDING * size:
                return False
        return True


@lru_cache(maxsize=256)
def _points(variables: tuple[tuple[str, Band], ...]) -> list[Point]:
    """A fixed Latin hypercube, so that every stretch of every range is visited."""
    rng = random.Random(0)
    points: list[Point] = [{} for _ in range(_POINTS)]
    for name, (low, high) in variables:
        for stratum, point in enumerate(sorted(points, key=lambda _: rng.random())):
            point[name] = low + (high - low) * (stratum + rng.random()) / _POINTS
    return points


def _range(tree: Tree, point: Point) -> Band:
    """The typed formula's value, widened by the last digit of each rounded decimal in it."""
    if isinstance(tree, tuple):
        return combine(tree[0], [_range(operand, point) for operand in tree[1:]])
    x = point[tree] if isinstance(tree, str) else float(tree)
    slack = tree.last_place if isinstance(tree, syntax.Rounded) and not x.is_integer() else 0.0
    return x - slack, x + slack
