"""Numbers that remember how they were computed."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import reduce, total_ordering
from typing import Any, SupportsFloat, TypeAlias

from qbank.grader.errors import Undefined
from qbank.grader.precision import round_half_up
from qbank.grader.tree import Real, Tree, apply

Operand: TypeAlias = SupportsFloat


def _operator(op: str, reflected: bool = False) -> Callable[["Value", Operand], "Value"]:
    def method(self: "Value", other: Operand) -> "Value":
        if getattr(other, "ndim", 0):
            return NotImplemented  # type: ignore[no-any-return]  # numpy goes element by element
        if reflected and op == "+" and isinstance(other, int) and other == 0:
            return self  # the start of sum()
        return operation(op, other, self) if reflected else operation(op, self, other)

    return method


@total_ordering
@dataclass(eq=False, slots=True, repr=False)
class Value:
    """A constant, a named number, or an operation on other values. It compares by its number."""

    exact: Real  # NaN where the formula is undefined
    op: str = ""
    operands: tuple["Value", ...] = ()
    text: str = ""  # as printed on the paper, or as the key gives it
    name: str = ""
    symbol: str = ""  # LaTeX
    definition: "Value | None" = None  # the formula of a step or an answer
    carried: str = ""  # as it appears in later working, with guard digits

    @property
    def tree(self) -> Tree:
        if self.op:
            return (self.op, *(operand.tree for operand in self.operands))
        return self.name or self.exact

    def leaves(self) -> Iterator["Value"]:
        if not self.op:
            yield self
        for operand in self.operands:
            yield from operand.leaves()

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __pow__, __rpow__ = _operator("^"), _operator("^", reflected=True)

    def __neg__(self) -> "Value":
        return operation("neg", self)

    def __abs__(self) -> "Value":
        return operation("abs", self)

    def __float__(self) -> float:
        return float(self.exact)

    def __int__(self) -> int:
        return int(self.exact)

    def __bool__(self) -> bool:
        return bool(self.exact)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SupportsFloat) and float(self) == float(other)

    def __lt__(self, other: Operand) -> bool:
        return float(self) < float(other)

    def __hash__(self) -> int:
        return hash(float(self))

    def __repr__(self) -> str:
        return self.text or shortest(self.exact, figures=5)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else repr(self)


def shortest(x: Operand, figures: int = 12) -> str:
    """`x` without trailing zeros or float noise. Digits before the point are never cut."""
    x = float(x)
    if abs(x) >= 10**figures and abs(x) < 1e15:
        return str(round(x))
    return "0" if x == 0 else f"{x:.{figures}g}"


def fixed(x: Operand, decimals: int) -> str:
    rounded = round_half_up(float(x), decimals)
    return f"{rounded if rounded else abs(rounded):f}"


def constant(x: Operand | str) -> Value:
    """An unnamed number, taken exactly as it prints. `constant(1) / 3` stays a fraction."""
    if isinstance(x, Value):
        return x
    if isinstance(x, Fraction) and x.denominator != 1:
        return constant(x.numerator) / x.denominator
    if isinstance(x, int):
        return Value(Fraction(x), text=str(int(x)))
    text = x if isinstance(x, str) else shortest(x)
    number = Decimal(text)
    return Value(Fraction(number) if number.is_finite() else math.nan, text=text)


def operation(op: str, *operands: Operand) -> Value:
    values = tuple(map(constant, operands))
    numbers = [value.exact for value in values]
    try:
        undefined = any(isinstance(x, float) and math.isnan(x) for x in numbers)
        return Value(math.nan if undefined else apply(op, *numbers), op, values)
    except Undefined:
        # Only an error if it is asked for: a named mistake may well divide by zero.
        return Value(math.nan, op, values)


def _function(op: str) -> Callable[[Operand], Value]:
    return lambda x: operation(op, x)


sqrt, exp, tanh = _function("sqrt"), _function("exp"), _function("tanh")
log, log2, log10 = _function("log"), _function("log2"), _function("log10")
floor, ceil = _function("floor"), _function("ceil")

PI = Value(math.pi, symbol=r"\pi", text="3.1416", carried=r"\pi")


def _folded(op: str) -> Callable[[Iterable[Any]], Value]:
    return lambda terms: reduce(lambda a, b: operation(op, a, b), map(constant, terms))


total, product = _folded("+"), _folded("*")
minimum, maximum = _folded("min"), _folded("max")


def mean(terms: Iterable[Any]) -> Value:
    terms = list(terms)
    return total(terms) / len(terms)


def binomial(n: Operand, k: Operand) -> Value:
    return operation("binomial", n, k)


def sigmoid(x: Operand) -> Value:
    return 1 / (1 + exp(-constant(x)))
