"""Hyperplanes, written as (intercept, slopes...), and the one with the widest margin."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from qbank.authoring import Value, Values, sqrt, total

Point: TypeAlias = Sequence[Fraction | int]
Line: TypeAlias = tuple[Fraction, Fraction, Fraction]


def evaluate(beta: Values, x: Values) -> Value:
    return total([beta[0], *(beta[1:] * x)])


def slope_norm(beta: Values) -> Value:
    return sqrt(total(beta[1:] ** 2))


def widest_line(points: Sequence[Point], labels: Sequence[int]) -> Line | None:
    """The exact maximal margin line, scaled so that the least y f(x) is 1, if a line separates."""
    best, widest = None, Fraction(0)
    for a, b in _normals(points, labels):
        levels = [(a * x1 + b * x2, y) for (x1, x2), y in zip(points, labels, strict=True)]
        top = min(level for level, y in levels if y > 0)
        bottom = max(level for level, y in levels if y < 0)
        gap = Fraction(top - bottom)
        if gap > 0 and (squared_width := gap**2 / (a * a + b * b)) > widest:
            best, widest = (-(top + bottom) / gap, 2 * a / gap, 2 * b / gap), squared_width
    return best


def _normals(points: Sequence[Point], labels: Sequence[int]) -> Iterator[Point]:
    """The classes' convex hulls are closest between two corners, or a corner and an edge."""
    classes = [[p for p, y in zip(points, labels, strict=True) if y == side] for side in (1, -1)]
    for p, r in product(*classes):
        yield p[0] - r[0], p[1] - r[1]
    for members in classes:
        for p, r in combinations(members, 2):
            yield p[1] - r[1], r[0] - p[0]
            yield r[1] - p[1], p[0] - r[0]


def whole_multiple(line: Line) -> list[int]:
    """The smallest positive multiple with whole coefficients."""
    scale = math.lcm(*(term.denominator for term in line))
    terms = [int(term * scale) for term in line]
    return [term // math.gcd(*terms) for term in terms]


def draw_line(axes: Any, beta: ArrayLike, level: float = 0) -> None:
    """The line f(x) = `level` across the present limits: solid at 0, and otherwise dashed."""
    intercept, *slopes = np.asarray(beta, float)
    normal = np.array(slopes)
    foot = normal * (level - intercept) / (normal @ normal)
    limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    style = {"linestyle": "--", "linewidth": 0.8} if level else {}
    axes.axline(foot, foot + normal[::-1] * [1, -1], color="black", **style)
    axes.set(**limits)
