"""Axes whose ticks are drawn in one go.

matplotlib makes five artists for every tick and measures each several times, which is most of a
small figure's cost. Here the first tick lends its style to all, and each label is rastered once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, FixedLocator
from matplotlib.transforms import Bbox, IdentityTransform

_MARGIN = 4  # pixels around a label's box, for glyphs that overhang it
_MOST_STAMPS = 4096


@dataclass(frozen=True)
class _Stamp:
    """A label's picture, and its box about the point that it is anchored to."""

    pixels: Any
    box: Bbox


_stamps: dict[tuple[object, ...], _Stamp] = {}


def _style(label: Text) -> tuple[object, ...]:
    alignment = label.get_horizontalalignment(), label.get_verticalalignment()
    return hash(label.get_fontproperties()), str(label.get_color()), label.get_rotation(), alignment


def _stamp(words: str, like: Any, style: tuple[object, ...], renderer: Any) -> _Stamp:
    if (words, style) not in _stamps:
        if len(_stamps) >= _MOST_STAMPS:
            _stamps.clear()
        text = Text(0, 0, words, rotation_mode=like.get_rotation_mode())
        text.update_from(like)
        text.set(figure=like.get_figure(), transform=IdentityTransform(), clip_on=False)
        box = text.get_window_extent(renderer)
        sheet = type(renderer)(*box.padded(_MARGIN).size, renderer.dpi)
        text.set_position((_MARGIN - box.x0, _MARGIN - box.y0))
        text.draw(sheet)
        _stamps[words, style] = _Stamp(np.array(sheet.buffer_rgba())[::-1].copy(), box)
    return _stamps[words, style]


class _Quick:
    """Anything but major ticks in one style, below or to the left, is left to matplotlib."""

    across: int  # the coordinate that runs along this axis

    def set_ticks(self: Any, ticks: Any, labels: Any = None, **options: Any) -> Any:
        if any(options.values()) or not len(ticks) or not isinstance(ticks[0], Real):
            return super().set_ticks(ticks, labels, **options)  # type: ignore[misc]
        self.set_view_interval(min(ticks), max(ticks))
        self.set_major_locator(FixedLocator(ticks))
        if labels is not None:
            self.set_major_formatter(FixedFormatter(list(map(str, labels))))
        return []

    def _plain_ticks(self: Any) -> tuple[Any, list[str]] | None:
        first, *others = self.majorTicks
        style = _style(first.label1)
        if (
            not self.get_visible()
            or self.get_label_position() not in ("bottom", "left")
            or first.label2.get_visible()
            or first.tick2line.get_visible()
            or len(self.get_minor_locator()())
            or any(_style(tick.label1) != style for tick in others)
        ):
            return None
        places, formatter = self.get_majorticklocs(), self.get_major_formatter()
        labels = formatter.format_ticks(places)
        low, high = sorted(self.get_view_interval())
        slack = 1e-10 * (high - low)
        shown = [at for at, place in enumerate(places) if low - slack <= place <= high + slack]
        ticks = np.asarray(places, float)[shown], [labels[at] for at in shown]
        return None if formatter.get_offset() else ticks

    def _points(self, along: Any, outwards: Any) -> Any:
        return np.column_stack([along, outwards] if self.across == 0 else [outwards, along])

    def _labels(
        self: Any, places: Any, labels: list[str], renderer: Any
    ) -> Iterator[tuple[_Stamp, Any]]:
        """Each tick's label and then the axis's, with the corner that it goes to."""
        tick, out = self.majorTicks[0], 1 - self.across
        frame = self.axes.bbox.get_points()
        edge = frame[0, out] - tick.get_tick_padding() * renderer.dpi / 72 * bool(labels)
        if tick.label1.get_visible():
            style = _style(tick.label1)
            anchors = tick.label1.get_transform().transform(self._points(places, 0 * places))
            for words, anchor in zip(labels, anchors, strict=True):
                if words:
                    stamp = _stamp(words, tick.label1, style, renderer)
                    edge = min(edge, anchor[out] + stamp.box.p0[out])
                    yield stamp, anchor + stamp.box.p0
        if self.label.get_text() and self.label.get_visible():
            stamp = _stamp(self.label.get_text(), self.label, _style(self.label), renderer)
            middle = frame[:, self.across].mean()
            (anchor,) = self._points([middle], [edge - self.labelpad * renderer.dpi / 72])
            yield stamp, anchor + stamp.box.p0

    def get_tightbbox(self: Any, renderer: Any = None, *, for_layout_only: bool = False) -> Any:
        if renderer is None or not for_layout_only or (ticks := self._plain_ticks()) is None:
            return super().get_tightbbox(renderer, for_layout_only=for_layout_only)  # type: ignore[misc]
        labels = list(self._labels(*ticks, renderer))
        corners = np.array([[corner, corner + stamp.box.size] for stamp, corner in labels])
        if self.label.get_text() and self.label.get_visible():
            # A long name may overhang its axes, as in matplotlib.
            corners[-1, :, self.across] = corners[-1, :, self.across].mean()
        return Bbox([corners[:, 0].min(0), corners[:, 1].max(0)]) if labels else None

    def draw(self: Any, renderer: Any) -> None:
        if (ticks := self._plain_ticks()) is None:
            super().draw(renderer)  # type: ignore[misc]
            return
        places, tick = ticks[0], self.majorTicks[0]
        if tick.gridline.get_visible():
            ends = np.tile([0, 1, np.nan], len(places))
            tick.gridline.set_data(self._points(np.repeat(places, 3), ends).T)
            tick.gridline.draw(renderer)
        tick.tick1line.set_data(self._points(places, 0 * places).T)
        tick.tick1line.draw(renderer)
        context = renderer.new_gc()
        for stamp, corner in self._labels(*ticks, renderer):
            renderer.draw_image(context, *np.round(corner - _MARGIN), stamp.pixels)


class _QuickX(_Quick, XAxis):
    across = 0


class _QuickY(_Quick, YAxis):
    across = 1


def quicken(axes: Axes) -> None:
    axes.xaxis.__class__, axes.yaxis.__class__ = _QuickX, _QuickY
    for spine in axes.spines.values():
        spine.set_in_layout(False)  # measuring one would lay out every tick after all
