"""A question's named numbers, and the bands that their answers are accepted in."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qbank.authoring.errors import AuthoringError, Redraw
from qbank.authoring.inputs import ANYTHING, Inputs, Limits, Shape
from qbank.authoring.value import Operand, Value, constant, fixed, shortest
from qbank.grader.errors import Undefined
from qbank.grader.kinds import Number
from qbank.grader.precision import CARRIED_FIGURES, Band, Precision, magnitude
from qbank.grader.tolerance import distance, reach
from qbank.grader.tree import dumps
from qbank.grader.working import Asked, Working

Values: TypeAlias = NDArray[Any]  # of Value, so that slices, sums and @ record their formulas

GUARD_DIGITS = 2
_SMALL_VALUES = Precision("figures", 3)
_MOST_PRINTED_FIGURES = 10
_MOST_CARRIED_FIGURES = 7
_ALL_FIGURES = 8  # for pinned inputs that no fewer can cope with
_COMPUTED_FIGURES = 7
_SHOWN_FIGURES = 5  # in a solution's working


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
        shape: Shape | None = None,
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
        text = _shown(value.exact, _SHOWN_FIGURES + 1)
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
        number = self._fair_number(exact, routes, precision)
        finer = _SMALL_VALUES.step(exact) < precision.step(exact) and precision.unit == "decimals"
        if refine and exact and finer and not number:
            precision = _SMALL_VALUES
            number = self._fair_number(exact, routes, precision)
        self.prefer(number, f"rounding could move {name} by 5% or more")
        number = number or self._number(exact, routes, precision, _ALL_FIGURES)
        number.name, number.within, number.unit = variable(name), within, unit
        self.prefer(number.is_possible(number.value), f"{name} is outside its possible range")
        asked = Asked(number.formula, precision, number.figures)
        self.working.record(number.name, number.value, asked)
        places = precision.places(exact) + GUARD_DIGITS
        carried = _shown(exact, max(_SHOWN_FIGURES, magnitude(exact) + 1 + places))
        result = Value(value.exact if exact else 0.0, text=number.answer, definition=value)
        result.carried = carried
        return self._register(name, result, symbol), number

    def _fair_number(
        self, exact: float, routes: Sequence[Value], precision: Precision
    ) -> Number | None:
        """With the fewest figures to carry at which one figure fewer stays within 5%."""
        if precision.unit == "count":
            return self._number(exact, routes, precision, CARRIED_FIGURES)
        limit = reach(exact, precision)
        if distance(exact, precision.outwards(exact, exact)) > limit:
            return None
        for figures in range(CARRIED_FIGURES, _MOST_CARRIED_FIGURES + 1):
            with suppress(Undefined):
                if figures > CARRIED_FIGURES and self._hidden_error(routes[0]) > limit:
                    return None
                bands = [self._band(route, precision, figures, short=1) for route in routes]
                near = min(low for low, _ in bands), max(high for _, high in bands)
                if distance(exact, near) <= limit:
                    number = self._number(exact, routes, precision, figures, near)
                    if all(distance(exact, band) <= limit for band in number.bands):
                        return number
        return None

    def _hidden_error(self, route: Value) -> float:
        """How far the digits that earlier parts do not ask for can move a result.

        A student may go on with those digits, so follow-through has to allow for them.
        """
        formula, working = dumps(route.tree), self.working
        moved = (
            {name: x + asked.precision.step(x) / 2}
            for name in working.inputs(formula)
            for x, asked in [(working.answers[name], working.asked.get(name))]
            if asked and asked.precision.unit != "count"
        )
        return sum(abs(working.value(formula, **change) - float(route)) for change in moved)

    def _number(
        self,
        exact: float,
        routes: Sequence[Value],
        precision: Precision,
        figures: int,
        near: Band | None = None,
    ) -> Number:
        bands = []
        for route in routes:
            try:
                bands.append(self._band(route, precision, figures))
            except Undefined:
                bands.append(precision.outwards(float(route), float(route)))
        answer = precision.format(exact)
        low, high = bands[0] = min(bands[0][0], float(answer)), max(bands[0][1], float(answer))
        return Number(
            answer=answer,
            # Float noise can leave the value a hair outside a band whose edges are exact decimals.
            value=min(max(exact, low), high),
            formula=dumps(routes[0].tree),
            bands=bands,
            precision=precision,
            figures=figures,
            near=near,
        )

    def _wrong_number(self, formula: Operand, right: Number) -> Number | None:
        """The key of a named mistake, or None where it has no value."""
        value, precision = constant(formula), right.precision
        if not math.isfinite(value):
            return None
        if precision.unit == "count" and not round(float(value), 9).is_integer():
            precision = Precision("decimals", 2)
        mistaken = self._number(float(value), [value], precision, right.figures)
        mistaken.unit = right.unit
        return mistaken

    def _band(self, value: Value, precision: Precision, figures: int, short: int = 0) -> Band:
        return self.working.band(dumps(value.tree), precision, figures, short)


def as_computed(x: float) -> Value:
    """Without the last figures, which differ between machines and would change a variant code."""
    return constant(shortest(x, _COMPUTED_FIGURES))


def widen(number: Number, accept: Band) -> None:
    """Accept that range too. Credit goes by distance, so it reaches equally far on both sides."""
    radius = max(distance(number.value, accept), 0)
    low, high = number.precision.outwards(number.value - radius, number.value + radius)
    number.bands, number.varies = [(low, high)], True
    near = number.near or (low, high)
    number.near = min(low, near[0]), max(high, near[1])


def tolerate(number: Number, tolerance: float) -> None:
    """Accept that far off, and whatever honest rounding gives, but nothing else."""
    radius = max(tolerance, distance(number.value, number.bands[0]))
    low, high = (float(f"{number.value + side * radius:.14g}") for side in (-1, 1))
    number.near = min(low, number.value), max(high, number.value)
    number.bands, number.varies, number.stated = [number.near], True, True


def are_confusable(right: Number, mistaken: Number) -> bool:
    """Whether a student who rounds the right method could be told that they made the mistake."""
    low, high, _ = mistaken.ranges()[0]
    honest = [found[:2] for found in right.ranges() if found.credit == 1]
    return any(low <= top and bottom <= high for bottom, top in (*honest, right.near or honest[0]))


def _shown(x: Operand, figures: int) -> str:
    """A rounded number that looks whole keeps its zeros, or it would pass for exact."""
    text = shortest(x, figures)
    looks_exact = text.lstrip("-").isdigit() and text != shortest(x)
    return f"{float(x):#.{figures}g}" if looks_exact and len(text.lstrip("-")) < figures else text


def _cancels(value: Value) -> bool:
    return value.op in ("+", "-") and abs(float(value)) < 1e-9 * abs(float(value.operands[0]))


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
