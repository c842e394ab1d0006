"""The linear model's residuals against some of its predictors."""

from typing import Any

import numpy as np
from scipy.special import fdtrc

from qbank.authoring import Draft
from qbank.generators.shared.models.r_variables import Floats
from qbank.generators.shared.plots.basics import scatter
from qbank.generators.summary.assembly import Stage, Task, halves
from qbank.generators.summary.regression_data import RegressionData

PATTERNS = ["mean", "variance", "none"]
_PANELS, _DEGREE = 2, 5


def _pattern(x: Floats, residuals: Floats) -> str | None:
    """What a reader of the plot would see, or None if readers could disagree."""
    left = residuals - np.polynomial.Polynomial.fit(x, residuals, _DEGREE)(x)
    explained, df = 1 - left.var() / residuals.var(), len(x) - _DEGREE - 1
    p_value = fdtrc(_DEGREE, df, explained / (1 - explained) * df / _DEGREE)
    low, middle, high = (part.std() for part in np.array_split(residuals[np.argsort(x)], 3))
    if explained > 0.24 and p_value < 1e-5:
        return "mean"
    if p_value < 0.15:
        return None
    if high > 2.1 * low and low < middle < high:
        return "variance"
    return "none" if max(low, middle, high) < 1.3 * min(low, middle, high) else None


def _show(q: Draft, data: RegressionData) -> None:
    residuals, train = data.linear.residuals, data.train
    seen = {name: _pattern(train[name], residuals) for name in q.sample(data.numbers)}
    clear = sorted((name for name in seen if seen[name]), key=lambda name: seen[name] == "none")
    q.require(len(clear) >= _PANELS, "too few of the residual plots are clear")
    # Interactions leave no mark against one predictor, and supply the cases with nothing to find.
    q.prefer(seen[clear[0]] != "none" or data.truth == "interacting", "no plot shows a fault")
    patterns = {name: seen[name] for name in q.sample(clear[:_PANELS])}

    def draw(panels: list[Any]) -> None:
        for axes, name in zip(panels, patterns, strict=True):
            axes.axhline(0, color="0.5", linewidth=0.8)
            scatter(axes, train[name], residuals, markersize=2)
            axes.set_xlabel(name)
        panels[0].set_ylabel("Residual")

    q.figure("residuals", draw, size=(5.6, 2.1), panels=(1, _PANELS))
    q.show(patterns=patterns)


def _match(q: Draft, id: str, data: RegressionData) -> None:
    q.match(id, q.context["patterns"], PATTERNS, scoring="exact")


STAGE = Stage(
    "residuals",
    [
        Task("residual-patterns", 1, _match, interprets=True, ideas=["residuals"]),
        Task(
            "residual-advice",
            2,
            rubric=halves("assumptions", "finding", "consequence", "action"),
            interprets=True,
            ideas=["residuals"],
        ),
    ],
    _show,
)
