"""Interval arithmetic on expression trees."""

from collections.abc import Callable

from qbank.grader.errors import Undefined
from qbank.grader.precision import CARRIED, Band
from qbank.grader.tree import Tree, apply


def enclose(tree: Tree, lookup: Callable[[str], Band]) -> Band:
    """Every value `tree` takes when each operand is carried to five figures or more."""
    if not isinstance(tree, tuple):
        return lookup(tree) if isinstance(tree, str) else (float(tree), float(tree))
    return combine(tree[0], [_carried(enclose(operand, lookup)) for operand in tree[1:]])


def _carried(band: Band) -> Band:
    low, high = band
    return band if low == high and low.is_integer() else CARRIED.outwards(low, high)


def combine(op: str, operands: list[Band]) -> Band:
    """The range of one operation. Raises Undefined when the operands reach a pole."""
    low, high = operands[0]
    spans_zero = low <= 0 <= high
    if len(operands) == 1:
        values = [apply(op, low), apply(op, high)]
        if op == "abs" and spans_zero:
            values.append(0.0)
    else:
        other_low, other_high = operands[1]
        if op == "+":
            return low + other_low, high + other_high
        if op == "-":
            return low - other_high, high - other_low
        if op == "/" and other_low <= 0 <= other_high:
            raise Undefined(op)
        lefts = {low, high, 0.0} if op == "^" and spans_zero else {low, high}
        values = [apply(op, left, right) for left in lefts for right in {other_low, other_high}]
    return float(min(values)), float(max(values))
