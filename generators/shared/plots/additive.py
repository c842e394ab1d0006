"""Partial-effect plots of an additive model, and what can be read from them beyond doubt."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from qbank.authoring.value import fixed
from qbank.generators.shared.models.additive_model import AdditiveFit
from qbank.generators.shared.plots.basics import BACKING, scatter

SHAPES = ("rises", "falls", "peak", "trough")
_CLEAR_TURN = 0.4  # of the effect's range


def effect_shape(fit: AdditiveFit, column: int) -> str | None:
    """One of SHAPES, or None if readers of the plot could disagree."""
    effect = fit.effect(column, fit.grid(column))
    rising = np.diff(effect) > 0
    turns = np.flatnonzero(np.diff(rising)) + 1
    if len(turns) == 0:
        return "rises" if rising[0] else "falls"
    if len(turns) == 1 and min(abs(effect[[0, -1]] - effect[turns])) > _CLEAR_TURN * np.ptp(effect):
        return "peak" if rising[0] else "trough"
    return None


def draw_partial_effects(
    panels: Sequence[Any], fit: AdditiveFit, marks: Mapping[int, Sequence[float]]
) -> None:
    """A panel for each term on a common scale, with two standard errors either side.

    `marks` gives, by column, the values at which the effect is printed on the plot.
    """
    for column, (axes, term) in enumerate(zip(panels, fit.terms, strict=True)):
        x = np.arange(len(term.levels)) if term.kind == "factor" else fit.grid(column)
        effect, margin = fit.effect(column, x), 2 * fit.effect_se(column, x)
        if term.kind == "factor":
            axes.bar(x, 2 * margin, 0.5, effect - margin, color="0.85")
            axes.hlines(effect, x - 0.25, x + 0.25, color="black")
            axes.set_xticks(x, term.levels)
            axes.use_sticky_edges = False
        else:
            axes.fill_between(x, effect - margin, effect + margin, color="0.85", linewidth=0)
            axes.plot(x, effect)
        if column in marks:
            _mark(axes, fit, column, marks[column])
        axes.set_xlabel(fit.names[column])
        axes.set_title(f"$f_{{{column + 1}}}$")
    low, high = np.array([axes.get_ylim() for axes in panels]).T
    room = 0.08 * (high.max() - low.min())  # for labels
    for axes in panels:
        axes.set_ylim(low.min() - room, high.max() + room)
    panels[0].set_ylabel("Partial effect")


def _mark(axes: Any, fit: AdditiveFit, column: int, x: Sequence[float]) -> None:
    effects = fit.effect(column, x)
    scatter(axes, x, effects, markersize=3.5)
    if fit.terms[column].kind != "factor":
        axes.set_xticks(x)
        axes.grid(axis="x")
        axes.margins(x=0.17)  # on the axis, a label's minus sign would look like a tick
    look = {"textcoords": "offset points", "fontsize": 9, "bbox": BACKING | {"alpha": 1}}
    for at, effect in zip(x, effects, strict=True):
        label = fixed(effect, 1).replace("-", "−")
        axes.annotate(label, (at, effect), **_label_place(fit, column, at), **look)


def _label_place(fit: AdditiveFit, column: int, at: float) -> dict[str, Any]:
    """On the outside of the bend: a curve that touched a label could pass for a minus sign."""
    above, side = True, "center"
    if fit.terms[column].kind != "factor":
        reach = 0.1 * np.ptp(fit.X[:, column])
        before, here, after = fit.effect(column, [at - reach, at, at + reach])
        above = before + after - 2 * here < 0.1 * abs(after - before)
        if (before > here) != (after > here):
            side = "left" if (before > here) == above else "right"
    return {"xytext": (0, 6 if above else -12), "ha": side}
