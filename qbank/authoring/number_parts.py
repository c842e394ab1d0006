"""Parts that ask for numbers and formulas."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from qbank.authoring import latex
from qbank.authoring.inputs import ANYTHING, NON_NEGATIVE, Limits
from qbank.authoring.parts import Answer, Marks, Parts
from qbank.authoring.quantities import (
    Values,
    are_confusable,
    as_computed,
    element_names,
    tolerate,
    variable,
    widen,
)
from qbank.authoring.value import Operand, Value, constant
from qbank.grader import kinds
from qbank.grader.kinds import Expected
from qbank.grader.kinds.vector import UpTo
from qbank.grader.precision import COUNT, Band, Precision
from qbank.grader.routes import Applied, Route
from qbank.grader.tree import dumps


class NumberParts(Parts):
    def result(
        self,
        id: str,
        computed: float,
        *,
        decimals: int | None = None,
        figures: int = 4,
        accept: Band | None = None,
        within: Limits = ANYTHING,
        mistakes: Mapping[str, float] | None = None,
        credit: Mapping[str, float] | None = None,
        **marks: Unpack[Marks],
    ) -> Value:
        """Ask for a number that the student computes from a file. An integer must be exact.

        `accept` is the range of honest runs, where software or randomness moves the result.
        A mistake that gives the right answer on these data is left out.
        """
        precision = Precision("figures", figures)
        if isinstance(computed, int | np.integer):
            precision = COUNT
        elif decimals is not None:
            precision = Precision("decimals", decimals)
        value, number = self._answer(id, as_computed(computed), "", precision, within)
        if accept:
            widen(number, accept)
            self.working.record(number.name, number.value, number.bands[0])
        wrong: dict[str, Expected] = {}
        for name, slip in (mistakes or {}).items():
            if mistaken := self._wrong_number(as_computed(slip), number):
                if accept and computed:
                    low, high = sorted(edge * slip / computed for edge in accept)
                    widen(mistaken, (low, high))
                if not are_confusable(number, mistaken):
                    wrong[name] = mistaken
        self.effort.run_code()
        self._add(id, marks, Answer(number, wrong), credit)
        return value

    def ask(
        self,
        id: str,
        formula: Operand,
        symbol: str = "",
        *,
        decimals: int = 3,
        figures: int | None = None,
        within: Limits = ANYTHING,
        unit: str = "",
        tolerance: float | None = None,
        read_off: bool = False,
        also: Sequence[Operand] = (),
        routes: Sequence[Route] = (),
        mistakes: Mapping[str, Operand] | None = None,
        credit: Mapping[str, float] | None = None,
        **marks: Unpack[Marks],
    ) -> Value:
        """Ask for a number. Use the result in later formulas, and follow-through comes free.

        `within` is what the quantity can possibly be; `also` holds other routes or values to
        accept; `credit` gives a named mistake a share of the points. With `read_off`, the task is
        to find the number on the paper, so its standing there is no leak. `routes` are further ways
        to follow a slip through, such as `applied`. A `tolerance` takes the place of half marks.
        """
        precision = Precision("figures", figures) if figures else Precision("decimals", decimals)
        value, number = self._answer(id, formula, symbol, precision, within, also, unit)
        number.routes = tuple(routes)
        if tolerance is not None:
            tolerate(number, tolerance)
        self._add_number(id, value, number, marks, mistakes, credit)
        self.parts[-1].read_off = read_off
        return value

    def count(
        self,
        id: str,
        formula: Operand,
        symbol: str = "",
        *,
        within: Limits = NON_NEGATIVE,
        unit: str = "",
        also: Sequence[Operand] = (),
        mistakes: Mapping[str, Operand] | None = None,
        credit: Mapping[str, float] | None = None,
        **marks: Unpack[Marks],
    ) -> Value:
        """Ask for a whole number, which must be exact."""
        value, number = self._answer(id, formula, symbol, COUNT, within, also, unit)
        return self._add_number(id, value, number, marks, mistakes, credit)

    def _add_number(
        self,
        id: str,
        value: Value,
        number: kinds.Number,
        marks: Marks,
        mistakes: Mapping[str, Operand] | None,
        credit: Mapping[str, float] | None,
    ) -> Value:
        wrong: dict[str, Expected] = {}
        for name, formula in (mistakes or {}).items():
            if mistaken := self._wrong_number(formula, number):
                reason = f"the mistake {name} gives the right answer to {id}"
                self.prefer(not are_confusable(number, mistaken), reason)
                if number.credit(mistaken.answer) < 1:
                    wrong[name] = mistaken
        formula_tex = latex.formula(value)
        has_symbols = value.definition is not None and formula_tex != repr(value.definition)
        hint = rf"$\displaystyle {value.symbol} = {formula_tex}$" if has_symbols else ""
        self._add(id, marks, Answer(number, wrong), credit, hint, work=[value])
        return value

    def ask_vector(
        self,
        id: str,
        formulas: Iterable[Any],
        symbol: str | Sequence[str] = "",
        *,
        decimals: int | None = 3,
        up_to: UpTo = "nothing",
        within: Limits = ANYTHING,
        mistakes: Mapping[str, Iterable[Any]] | None = None,
        credit: Mapping[str, float] | None = None,
        **marks: Unpack[Marks],
    ) -> Values:
        """Ask for several numbers; exact whole ones with `decimals=None`.

        With `up_to="order"`, give them in increasing order.
        """
        precision = COUNT if decimals is None else Precision("decimals", decimals)
        answers = [
            self._answer(name, formula, tex, precision, within, refine=False)
            for at, formula in enumerate(formulas)
            for name, tex in [element_names(id, symbol, (at,))]
        ]

        def vector(numbers: Sequence[kinds.Number]) -> kinds.Vector:
            typed = ", ".join(number.answer for number in numbers)
            return kinds.Vector(answer=typed, components=list(numbers), up_to=up_to)

        right = vector([number for _, number in answers])
        wrong: dict[str, Expected] = {}
        for name, mistaken in (mistakes or {}).items():
            numbers = list(map(self._wrong_number, mistaken, right.components))
            if len(numbers) == len(answers) and all(numbers):
                wrong[name] = vector([number for number in numbers if number])
        values = self.context[variable(id)] = np.array([value for value, _ in answers])
        self._add(id, marks, self._apart(id, right, wrong), credit, work=values)
        return values

    def ask_formula(
        self,
        id: str,
        expression: Any,
        variables: Mapping[Any, Band],
        *,
        equation: bool = False,
        routes: Sequence[Any] = (),
        inverts: str = "",
        mistakes: Mapping[str, Any] | None = None,
        credit: Mapping[str, float] | None = None,
        **marks: Unpack[Marks],
    ) -> None:
        """Ask for a sympy expression; with `equation`, for any form of `expression = 0`.

        `variables` gives each symbol a range on which the expression is defined. Slips are followed
        through by `routes`, which give it in symbols named as earlier answers, and by `inverts`,
        the id of an earlier formula of which it is the inverse.
        """
        from qbank.authoring import symbolic  # sympy is slow to import

        ranges = {str(name): (float(low), float(high)) for name, (low, high) in variables.items()}

        def key(expression: Any) -> kinds.Formula:
            typed = symbolic.to_typed(expression) + (" = 0" if equation else "")
            stored = dumps(symbolic.to_tree(expression))
            return kinds.Formula(answer=typed, formula=stored, variables=ranges, equation=equation)

        right = key(expression)
        right.name, right.inverts = variable(id), inverts and variable(inverts)
        right.routes = tuple(dumps(symbolic.to_tree(route)) for route in routes)
        self.require(right.credit(right.answer), f"{id} is undefined on its variables' ranges")
        wrong = {name: key(mistaken) for name, mistaken in (mistakes or {}).items()}
        defined = {name: other for name, other in wrong.items() if other.credit(other.answer)}
        self._add(id, marks, self._apart(id, right, defined), credit)
        self.context[variable(id)] = expression

    def applied(self, id: str, **arguments: Operand) -> Applied:
        """A route for `ask`: the student's own answer to the formula part `id`, at these values."""
        formulas = {name: dumps(constant(value).tree) for name, value in arguments.items()}
        return Applied(name=variable(id), arguments=formulas)
