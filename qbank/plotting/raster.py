"""Lay a figure out, and draw it."""

import pickle
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from PIL import Image

from qbank.collector import collector_paused
from qbank.plotting.layout import fit
from qbank.plotting.quick_axes import quicken
from qbank.plotting.quick_labels import quicken_labels, quicken_legend
from qbank.plotting.quick_text import QuickRenderer
from qbank.plotting.snapshot import Snapshot
from qbank.plotting.style import DPI, house_style

_MOST_LAYOUTS = 3
_WHITE = (1, 1, 1, 1)
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global, and so are the blanks

_renderer = lru_cache(maxsize=16)(QuickRenderer)  # it remembers the sizes of texts


class _Canvas(FigureCanvasAgg):
    def get_renderer(self) -> Any:
        return _renderer(*self.get_width_height())


def grey_image(
    draw: Callable[[Any], object], size: tuple[float, float], panels: tuple[int, int]
) -> Image.Image:
    with _ONE_AT_A_TIME, collector_paused(), house_style():
        figure, blank = _blank(panels)
        blank.restore()
        figure.set_size_inches(size)
        own_axes = figure.axes
        try:
            draw(own_axes[:] if len(own_axes) > 1 else own_axes[0])
            _skip_the_invisible(figure, own_axes)
            for axes in own_axes:
                quicken_labels(axes)
                quicken_legend(axes)
            return Image.fromarray(_pixels(figure, panels)).convert("L")
        finally:
            if any(map(_is_linked, own_axes)):
                _blank.cache_clear()


def _skip_the_invisible(figure: Any, own_axes: list[Any]) -> None:
    """Spare matplotlib from drawing, or from measuring, what would make no difference."""
    for area in (figure, *own_axes):
        if area.get_facecolor() == _WHITE:
            area.patch.set_visible(False)  # the pixels start white
    for axes in own_axes:
        for artist in axes.get_children():
            if isinstance(artist, Text) and not isinstance(artist, Annotation):
                artist.set_visible(artist.get_visible() and artist.get_text() != "")
        for artist in (*axes.lines, *axes.collections, *axes.patches):
            if artist.get_clip_on():
                artist.set_in_layout(False)


def _pixels(figure: Any, panels: tuple[int, int]) -> Any:
    renderer = figure.canvas.get_renderer()
    pixels = np.asarray(renderer.buffer_rgba())
    # Axes that grow may get longer tick labels, which push their name off the edge.
    for _ in range(_MOST_LAYOUTS):
        fit(figure, panels, renderer)
        pixels.fill(255)
        figure.draw(renderer)
        if not is_cut_off(pixels):
            break
    return pixels


def is_cut_off(pixels: Any) -> bool:
    return any(edge.min() < 255 for edge in (pixels[[0, -1]], pixels[:, [0, -1]]))


def _is_linked(axes: Any) -> bool:
    """matplotlib keeps these links outside the figure, where a snapshot cannot undo them."""
    return axes in axes.get_shared_x_axes() or axes in axes.get_shared_y_axes()


@lru_cache(maxsize=16)
def _blank(panels: tuple[int, int]) -> tuple[Any, Snapshot]:
    figure = Figure(dpi=DPI)
    for axes in figure.subplots(*panels, squeeze=False).flat:
        quicken(axes)
        for axis in (axes.xaxis, axes.yaxis):
            axis.get_major_ticks(1)
    figure = pickle.loads(pickle.dumps(figure))  # a copy shares no object with matplotlib
    _Canvas(figure)
    return figure, Snapshot(figure)
