"""Parts that several tasks ask, and the ranges that they accept."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from qbank.authoring import POSITIVE, Draft, Value
from qbank.generators.data.methods import Array, Method, Split, lasso, lasso_slopes
from qbank.grader.precision import Band

# What iterative solvers leave undone at their default tolerances.
SOLVER_SPREAD = 0.003
# The reach of a random result. A normal one falls beyond it once in 150,000 runs.
DEVIATIONS = 4.5
# A method's lead is worth explaining from this many test rows, or this share of its test MSE.
PLAIN_COUNT, PLAIN_SHARE = 5, 0.06


def around(*values: float, spread: float = 0) -> Band:
    """The range of the values, and that share of their size beyond it."""
    slack = spread * max(map(abs, values))
    return min(values) - slack, max(values) + slack


def rounded(x: float, figures: int = 2) -> float:
    return float(f"{x:.{figures}g}")


def ask_test_error(q: Draft, id: str, split: Split, method: Method, **slips: float) -> Value:
    mistakes = {"training": split.on_training().error(method), **slips}
    return q.result(id, split.error(method), within=POSITIVE, mistakes=mistakes)


def ask_scaled_error(q: Draft, id: str, split: Split, method: Method) -> Value:
    """For a method that needs standardised predictors, with either divisor in their variance."""
    scaled = split.standardised()
    errors = scaled.error(method), split.standardised(0).error(method)
    mistakes = {
        "training": scaled.on_training().error(method),
        "scaled-apart": split.scaled_apart().error(method),
        "unscaled": split.error(method),
    }
    accept = around(*errors, spread=SOLVER_SPREAD)
    return q.result(id, errors[0], accept=accept, within=POSITIVE, mistakes=mistakes, minutes=5)


def ask_lasso(q: Draft, names: list[str], split: Split, penalty: float) -> Value:
    """How many predictors the lasso keeps, and its test error."""
    scaled = split.standardised()
    looser, kept, tighter = (
        [
            name
            for name, slope in zip(names, lasso_slopes(scaled, f * penalty), strict=True)
            if slope
        ]
        for f in (0.96, 1, 1.04)
    )
    q.require(kept and looser == tighter, "a coefficient of the lasso is on the edge of zero")
    q.result("kept", len(kept), mistakes={"intercept": len(kept) + 1}, credit={"intercept": 0.5})
    q.show(kept_names=kept)
    return ask_scaled_error(q, "lasso-mse", split, lasso(penalty))


def ask_lowest(
    q: Draft, id: str, errors: Mapping[str, Value], others: Sequence[str] = (), ties: bool = False
) -> None:
    """Ask which of the student's own results is lowest. `others` are wrong whatever the data.

    Where the accepted ranges overlap, either answer is right. A story is then drawn again,
    unless `ties` are to be expected. It is also where the options give a reason for a lead that
    is too small to need one.
    """
    ranges = {option: q.working.range(error.name, short=1) for option, error in errors.items()}
    ceiling = min(high for _, high in ranges.values())
    right = [option for option, (low, _) in ranges.items() if low <= ceiling]
    best, second, *_ = sorted(errors.values())
    lead = (
        PLAIN_COUNT
        if float(best).is_integer() and float(second).is_integer()
        else PLAIN_SHARE * best
    )
    is_clear = len(right) == 1 and (not others or second - best >= lead)
    q.prefer(is_clear or ties or "data" in q.pins, f"{id} is too close to call")
    right.sort(key=errors.__getitem__)
    scores = {option: -error for option, error in errors.items()}
    q.choose(id, [*errors, *others], right, scores=scores, minutes=2)
    q.interprets(id)


def ask_largest(
    q: Draft, id: str, names: Sequence[Any], sizes: Iterable[float], margin: float, **more: Any
) -> None:
    """Ask for the largest. Any within the share `margin` of it is right too."""
    ranked = sorted(zip(sizes, names, strict=True), reverse=True)
    right = [name for size, name in ranked if size >= (1 - margin) * ranked[0][0]]
    q.choose(id, names, right, minutes=2.5, **more)
    q.interprets(id)


def misclassified(split: Split, is_positive: Array) -> int:
    return int(np.sum(is_positive != split.y_test))


def central_point(q: Draft, x: Array) -> list[float]:
    """A new case among the given ones, in round numbers."""
    drawn = (np.quantile(column, q.rng.uniform(0.25, 0.75)) for column in x.T)
    places = 1 - np.floor(np.log10(x.std(axis=0))).astype(int)
    return [round(float(value), at) for value, at in zip(drawn, places, strict=True)]
