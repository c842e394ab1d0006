"""Figures: drawn once, only when shown, and in grey so that they survive any printer."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

DPI = 200
MAX_WIDTH = 6.5  # inches of text on an A4 page

_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.titlesize": 10,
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
        import matplotlib
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure as Canvas
        from PIL import Image

        with matplotlib.rc_context(_STYLE):
            figure = Canvas(figsize=self.size, dpi=DPI)
            canvas: Any = FigureCanvasAgg(figure)
            axes = list(figure.subplots(*self.panels, squeeze=False).flat)
            self.draw(axes if len(axes) > 1 else axes[0])
            figure.tight_layout(pad=0.4, w_pad=1.2, h_pad=1.0)
            canvas.draw()
        image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
        file = io.BytesIO()
        image.convert("L").save(file, "png", compress_level=3)
        return file.getvalue()

    @property
    def data_url(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()
