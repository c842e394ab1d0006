"""A question's named numbers, and the bands that their answers are accepted in."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qbank.authoring.errors import AuthoringError, Redraw
from qbank.authoring.inputs import ANYTHING, Inputs, Limits
from qbank.authoring.value import Operand, Value, constant, fixed, shortest
from qbank.grader.errors import Undefined
from qbank.grader.kinds import Number
from qbank.grader.kinds.number import MAX_RELATIVE_ERROR
from qbank.grader.precision import CARRIED_FIGURES, Band, Precision, magnitude
from qbank.grader.tree import dumps
from qbank.grader.working import Working

Values: TypeAlias = NDArray[Any]  # of Value, so that slices, sums and @ record their formulas

GUARD_DIGITS = 2
_SMALL_VALUES = Precision("figures", 3)
_MOST_PRINTED_FIGURES = 10
_MOST_STEPS_AROUND_ZERO = 5


class Quantities(Inputs):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.values: dict[str, float | str] = {}
        self.working = Working(self.values)

    def given(
        self,
        name: str,
        drawn: Operand,
        symbol: str = "",
        *,
        within: Limits = ANYTHING,
        decimals: int | None = None,
    ) -> Value:
        """A pinnable number on the paper. `decimals` rounds a drawn one and keeps its zeros."""
        if decimals is not None:
            drawn = float(fixed(drawn, decimals))
        number = self.input(name, drawn, within=within)
        return self.printed(name, _padded(number, decimals), symbol)

    def given_array(
        self,
        name: str,
        drawn: ArrayLike,
        symbol: str | Sequence[Any] = "",
        *,
        within: Limits = ANYTHING,
        decimals: int | None = None,
        shape: Sequence[int | None] | None = None,
    ) -> Values:
        """A pinnable vector or matrix on the paper."""
        array = np.asarray(drawn)
        if decimals is not None:
            array = np.round(array.astype(float), decimals)
        array = self.input(name, array, within=within, shape=shape)
        texts = [_padded(number, decimals) for number in array.flat]
        return self.printed_array(name, np.reshape(texts, array.shape), symbol)

    def printed(
        self, name: str, number: Operand | str, symbol: str = "", *, decimals: int | None = None
    ) -> Value:
        """A number on the paper that follows from others: a quantile, or a cell of a printout."""
        if decimals is not None:
            number = fixed(float(number), decimals)
        value = constant(repr(number) if isinstance(number, Value) else number)
        self._check(name, value)
        self.values[variable(name)] = float(value)
        return self._register(name, value, symbol)

    def printed_array(
        self,
        name: str,
        numbers: ArrayLike,
        symbol: str | Sequence[Any] = "",
        *,
        decimals: int | None = None,
    ) -> Values:
        """`symbol` is an array of symbols, or one in which # stands for the index from 1."""
        array = np.asarray(numbers)
        values = np.empty(array.shape, dtype=object)
        for index in np.ndindex(array.shape):
            element, tex = element_names(name, symbol, index)
            values[index] = self.printed(element, array.item(index), tex, decimals=decimals)
        self.context[variable(name)] = values
        return values

    def step(self, name: str, formula: Operand, symbol: str = "") -> Value:
        """A named intermediate result, which the solution can show with `work`."""
        value = constant(formula)
        self._check(name, value)
        self.values[variable(name)] = dumps(value.tree)
        text = shortest(value.exact, CARRIED_FIGURES + 1)
        return self._register(name, Value(value.exact, text=text, definition=value), symbol)

    def _register(self, name: str, value: Value, symbol: str) -> Value:
        named = replace(value, name=variable(name), symbol=symbol or _default_symbol(name))
        self.context[named.name] = named
        return named

    def _check(self, name: str, value: Value) -> None:
        if variable(name) in self.values or variable(name) in self.working.answers:
            raise AuthoringError(f"the name {name!r} is used twice")
        self.require(math.isfinite(value), f"{name} is undefined")
        for leaf in value.leaves():
            figures = len(Decimal(leaf.text).normalize().as_tuple().digits)
            if figures > _MOST_PRINTED_FIGURES and not leaf.name and not self.pins:
                raise AuthoringError(f"{name} uses {leaf.text}: round it as the paper prints it")

    def _answer(
        self,
        name: str,
        formula: Operand,
        symbol: str,
        precision: Precision,
        within: Limits = ANYTHING,
        also: Sequence[Operand] = (),
        unit: str = "",
        refine: bool = True,
    ) -> tuple[Value, Number]:
        """Record a numeric answer: the value that later parts build on, and its key.

        With `refine`, a value too small for its decimals is asked for in significant figures.
        """
        value = constant(formula)
        self._check(name, value)
        exact = 0.0 if abs(float(value)) < 1e-12 and _cancels(value) else float(value)
        if precision.unit == "count" and abs(exact - round(exact)) > 1e-9:
            raise Redraw(f"{name} is not a whole number")
        routes = [value, *(route for route in map(constant, also) if math.isfinite(route))]
        bands = [self._band(name, route, precision) for route in routes]
        finer = _SMALL_VALUES.step(exact) < precision.step(exact) and precision.unit == "decimals"
        if refine and exact and finer and not _narrow(exact, bands, precision):
            precision = _SMALL_VALUES
            bands = [self._band(name, route, precision) for route in routes]
        self.prefer(_narrow(exact, bands, precision), f"rounding could move {name} by 5% or more")
        number = _number(exact, value, bands, precision)
        number.name, number.within, number.unit = variable(name), within, unit
        self.prefer(number.is_possible(number.value), f"{name} is outside its possible range")
        self.working.record(number.name, number.value, number.bands[0])
        places = precision.places(exact) + GUARD_DIGITS
        carried = shortest(exact, max(CARRIED_FIGURES, magnitude(exact) + 1 + places))
        result = Value(value.exact if exact else 0.0, text=number.answer, definition=value)
        result.carried = carried
        return self._register(name, result, symbol), number

    def _wrong_number(self, formula: Operand, precision: Precision) -> Number | None:
        """The key of a named mistake, or None where it has no value."""
        value = constant(formula)
        if not math.isfinite(value):
            return None
        if precision.unit == "count" and not round(float(value), 9).is_integer():
            precision = Precision("decimals", 2)
        try:
            band = self.working.band(dumps(value.tree), precision)
        except Undefined:
            return None
        return _number(float(value), value, [band], precision)

    def _band(self, name: str, value: Value, precision: Precision) -> Band:
        formula = dumps(value.tree)
        try:
            return self.working.band(formula, precision)
        except Undefined:
            self.prefer(False, f"rounding could make {name} undefined")
            return precision.outwards(float(value), float(value))


def _number(exact: float, value: Value, bands: list[Band], precision: Precision) -> Number:
    answer = precision.format(exact)
    low, high = bands[0]
    bands = [(min(low, float(answer)), max(high, float(answer))), *bands[1:]]
    # Float noise can leave the value a hair outside a band whose edges are exact decimals.
    inside = min(max(exact, bands[0][0]), bands[0][1])
    return Number(
        answer=answer, value=inside, formula=dumps(value.tree), bands=bands, precision=precision
    )


def _cancels(value: Value) -> bool:
    return value.op in ("+", "-") and abs(float(value)) < 1e-9 * abs(float(value.operands[0]))


def _narrow(exact: float, bands: Sequence[Band], precision: Precision) -> bool:
    if precision.unit == "count":
        return True
    reach = MAX_RELATIVE_ERROR * abs(exact) or _MOST_STEPS_AROUND_ZERO * precision.step(exact)
    return all(abs(edge - exact) < reach * (1 - 1e-9) for band in bands for edge in band)


def _padded(number: Operand, decimals: int | None) -> str:
    """With trailing zeros up to `decimals`, but never with a pinned digit cut."""
    padded = fixed(number, decimals) if decimals is not None else None
    return padded if padded and float(padded) == float(number) else shortest(number)


def variable(name: str) -> str:
    identifier = name.replace("-", "_")
    if not identifier.isidentifier():
        raise AuthoringError(f"{name!r} is not a usable name: use letters, digits, - and _")
    return identifier


def element_names(
    name: str, symbol: str | Sequence[Any], index: tuple[int, ...]
) -> tuple[str, str]:
    """The name and the symbol of one element of an array."""
    numbers = [str(at + 1) for at in index]
    if isinstance(symbol, str):
        subscript = ("" if max(index) < 9 else ",").join(numbers)
        tex = (symbol or _default_symbol(name) + "_{#}").replace("#", subscript)
    else:
        tex = str(np.asarray(symbol)[index])
    return "_".join([name, *numbers]), tex


def _default_symbol(name: str) -> str:
    return name if len(name) == 1 else rf"\text{{{name.replace('_', ' ').replace('-', ' ')}}}"
