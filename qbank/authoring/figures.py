"""Figures: drawn once, only when shown, and in grey so that they survive any printer."""

import io
import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from qbank.collector import collector_paused

DPI = 200
MAX_WIDTH = 6.5  # inches of text on an A4 page
_MOST_LAYOUTS = 3
_GREYS = bytes(level for level in range(256) for _ in "RGB")
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global

_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "axes.axisbelow": True,
    "grid.color": "0.85",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "patch.facecolor": "0.6",
    "axes.prop_cycle": "cycler(color=['black'])",
}


@dataclass
class Figure:
    draw: Callable[[Any], object]
    size: tuple[float, float]
    panels: tuple[int, int]

    @cached_property
    def png(self) -> bytes:
        indexed = self._image.copy()
        indexed.putpalette(_GREYS)  # with a palette, the encoder skips its slow row filters
        return _encoded(indexed)

    @cached_property
    def grey_png(self) -> bytes:
        """For WeasyPrint, which would turn a palette into three channels."""
        return _encoded(self._image)

    @cached_property
    def _image(self) -> Any:
        import matplotlib
        from PIL import Image

        with _ONE_AT_A_TIME, collector_paused(), matplotlib.rc_context(_STYLE):
            canvas, blank = _blank(self.size, self.panels)
            figure = canvas.figure = pickle.loads(blank)
            figure.set_canvas(canvas)
            self.draw(figure.axes if len(figure.axes) > 1 else figure.axes[0])
            # Axes that grow may get longer tick labels, which push their name off the edge.
            for _ in range(_MOST_LAYOUTS):
                figure.tight_layout(pad=0.4, w_pad=1.2, h_pad=1.0)
                canvas.draw()
                if not is_cut_off(np.asarray(canvas.buffer_rgba())):
                    break
            image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
            figure = canvas.figure = None  # so that it is collected while it is young
            return image.convert("L")


def _encoded(image: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, "png", compress_level=2)
    return file.getvalue()


def is_cut_off(pixels: Any) -> bool:
    return any(edge.min() < 255 for edge in (pixels[[0, -1]], pixels[:, [0, -1]]))


@lru_cache(maxsize=16)
def _blank(size: tuple[float, float], panels: tuple[int, int]) -> tuple[Any, bytes]:
    """A canvas, which remembers text sizes, and empty axes, which are quicker copied than made."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure as Drawing

    from qbank.authoring.quick_axes import quicken

    figure = Drawing(figsize=size, dpi=DPI)
    for axes in figure.subplots(*panels, squeeze=False).flat:
        quicken(axes)
        for axis in (axes.xaxis, axes.yaxis):
            axis.get_major_ticks(1)
    return FigureCanvasAgg(figure), pickle.dumps(figure)
