"""Give the panels all the room that their labels leave."""

from typing import Any

import numpy as np

from qbank.plotting.style import FONT_SIZE

_EDGE, _BETWEEN_COLUMNS, _BETWEEN_ROWS = 0.4, 1.2, 1.0  # in ems
_EM = FONT_SIZE / 72  # inches


def fit(figure: Any, panels: tuple[int, int], renderer: Any) -> None:
    """What `tight_layout` does, at a fraction of its cost for a plain grid."""
    rows, columns = panels
    if len(figure.axes) == rows * columns and not figure.texts:
        overhangs = np.reshape([_overhang(axes, renderer) for axes in figure.axes], (*panels, 4))
        left, below, right, above = np.moveaxis(overhangs, 2, 0)
        across, up = _EM / figure.get_size_inches()
        x = _spread(left, right, _EDGE * across, _BETWEEN_COLUMNS * across)
        y = _spread(below.T[:, ::-1], above.T[:, ::-1], _EDGE * up, _BETWEEN_ROWS * up)
        if x and y:
            figure.subplots_adjust(x[0], y[0], x[1], y[1], x[2], y[2])
            return
    figure.tight_layout(pad=_EDGE, w_pad=_BETWEEN_COLUMNS, h_pad=_BETWEEN_ROWS)


def _overhang(axes: Any, renderer: Any) -> Any:
    """Left, below, right and above, as shares of the figure."""
    if not axes.get_visible():
        return np.zeros(4)
    cell = axes.get_position(original=True).get_points()
    used = axes.get_tightbbox(renderer, for_layout_only=True).get_points() / axes.figure.bbox.size
    return ((used - cell) * [[-1], [1]]).ravel()


def _spread(before: Any, after: Any, edge: float, gap: float) -> tuple[float, float, float] | None:
    """Along the second axis: where the panels start and end, and their gap in panel lengths."""
    start, end = max(before[:, 0].max(), 0) + edge, 1 - max(after[:, -1].max(), 0) - edge
    count = before.shape[1]
    between = (after[:, :-1] + before[:, 1:]).max() + gap if count > 1 else 0
    length = (end - start - between * (count - 1)) / count
    return (start, end, between / length) if length > 0 else None
