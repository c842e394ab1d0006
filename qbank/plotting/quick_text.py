"""A renderer that rasters each text once, since a class's figures share most of their words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from qbank.plotting.style import DPI

_MARGIN = 4  # pixels around a text's box, for glyphs that overhang it
_MOST_STAMPS = 4096
# Every stamp is rastered here, so that this renderer's caches serve all figures.
_SHEET: Any = RendererAgg(10 * DPI, 10 * DPI, DPI)  # type: ignore[no-untyped-call]


@dataclass(frozen=True)
class Stamp:
    """A text's picture, and its box about the point that it is anchored to."""

    pixels: Any
    box: Bbox

    def draw(self, renderer: Any, context: Any, anchor: Any) -> None:
        x, y = anchor + self.box.p0
        renderer.draw_image(context, round(x) - _MARGIN, round(y) - _MARGIN, self.pixels)


_stamps: dict[tuple[object, ...], Stamp] = {}


class QuickRenderer(RendererAgg):
    def __init__(self, width: float, height: float) -> None:
        super().__init__(width, height, DPI)  # type: ignore[no-untyped-call]
        self.mathtext_parser = _SHEET.mathtext_parser

    def draw_text(
        self: Any,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        colour = gc.get_rgb()[:3] if gc.get_forced_alpha() else gc.get_rgb()

        def draw(left: float, up: float) -> None:
            context = _SHEET.new_gc()
            context.set_foreground(colour)
            _SHEET.draw_text(context, left, _SHEET.height - up, s, prop, angle, ismath)

        if (stamp := _stamps.get(key := (s, hash(prop), angle, ismath, colour))) is None:
            width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
            level = Bbox.from_bounds(0, -descent, width, height)
            corners = Affine2D().rotate_deg(angle).transform(level.corners())
            stamp = _new_stamp(key, Bbox([corners.min(0), corners.max(0)]), draw)
        stamp.draw(self, gc, (x, self.height - y))


def style_of(label: Text) -> tuple[object, ...]:
    alignment = label.get_horizontalalignment(), label.get_verticalalignment()
    turn = label.get_rotation(), label.get_rotation_mode()
    ink = str(label.get_color()), label.get_alpha()
    return hash(label.get_fontproperties()), ink, turn, alignment


def label_stamp(words: str, like: Any, style: tuple[object, ...]) -> Stamp:
    """`words` as the label `like` would show them, whose `style_of` is `style`."""
    if (stamp := _stamps.get((words, style))) is not None:
        return stamp
    text = Text(0, 0, words, rotation_mode=like.get_rotation_mode())
    text.update_from(like)
    text.set_figure(like.get_figure())
    text.set_transform(IdentityTransform())
    text.set_clip_on(False)

    def draw(left: float, up: float) -> None:
        text.set_position((left, up))
        text.draw(_SHEET)

    return _new_stamp((words, style), text.get_window_extent(_SHEET), draw)


def _new_stamp(key: tuple[object, ...], box: Bbox, draw: Callable[[float, float], None]) -> Stamp:
    if len(_stamps) >= _MOST_STAMPS:
        _stamps.clear()
    width, height = np.ceil(box.padded(_MARGIN).size).astype(int)
    corner = np.asarray(_SHEET.buffer_rgba())[::-1][:height, :width]
    corner[:] = 0
    draw(_MARGIN - box.xmin, _MARGIN - box.ymin)
    _stamps[key] = Stamp(corner.copy(), box)
    return _stamps[key]
