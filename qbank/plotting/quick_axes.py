"""Axes whose ticks are drawn in one go.

matplotlib makes five artists for every tick and measures each several times, which is most of a
small figure's cost. Here the first tick lends its style to all, and each label is rastered once.
"""

from collections.abc import Iterator
from functools import lru_cache
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.ticker import FixedFormatter, FixedLocator
from matplotlib.transforms import Affine2D, Bbox

from qbank.plotting.quick_text import Stamp, label_stamp, style_of
from qbank.plotting.style import DPI

_IN_PIXELS = Affine2D()
_MOST_BINS = 9  # matplotlib makes no more, however much room there is

_Ticks: TypeAlias = tuple[Any, list[str]]  # places and labels


@lru_cache(maxsize=64)
def _marker(name: Any, points: float) -> tuple[Any, Any]:
    marker = MarkerStyle(name)
    return marker.get_path(), marker.get_transform() + Affine2D().scale(points * DPI / 72)


def _ticks(locator: Any, formatter: Any, low: float, high: float) -> _Ticks | None:
    places = locator()
    labels = formatter.format_ticks(places)
    slack = 1e-10 * (high - low)
    shown = [at for at, place in enumerate(places) if low - slack <= place <= high + slack]
    ticks = np.asarray(places, float)[shown], [labels[at] for at in shown]
    return None if formatter.get_offset() else ticks


class _Quick:
    """Anything but major ticks in one style, below or to the left, is left to matplotlib."""

    across: int  # the coordinate that runs along this axis
    _last: tuple[object, _Ticks | None] | None = None

    def set_ticks(self: Any, ticks: Any, labels: Any = None, **options: Any) -> Any:
        if any(options.values()) or not len(ticks) or not isinstance(ticks[0], Real):
            return super().set_ticks(ticks, labels, **options)  # type: ignore[misc]
        self.set_view_interval(min(ticks), max(ticks))
        self.set_major_locator(FixedLocator(ticks))
        if labels is not None:
            self.set_major_formatter(FixedFormatter(list(map(str, labels))))
        return []

    def get_tick_space(self: Any) -> int:
        """matplotlib's rule, without the transforms that it builds to find the length."""
        points = self.axes.bbox.size[self.across] * 72 / DPI
        return int(points / (self.majorTicks[0].label1.get_size() * self.ems_per_tick))

    def _plain_ticks(self: Any) -> _Ticks | None:
        first, *others = self.majorTicks
        style = style_of(first.label1)
        if (
            not self.get_visible()
            or self.get_label_position() not in ("bottom", "left")
            or first.label2.get_visible()
            or first.tick2line.get_visible()
            or len(self.get_minor_locator()())
            or any(style_of(tick.label1) != style for tick in others)
        ):
            return None
        # Laying out and drawing ask in turn, mostly with the same limits and room.
        low, high = sorted(self.get_view_interval())
        locator, formatter = self.get_major_locator(), self.get_major_formatter()
        setting = locator, formatter, low, high, min(self.get_tick_space(), _MOST_BINS)
        if self._last is None or self._last[0] != setting:
            self._last = setting, _ticks(locator, formatter, low, high)
        ticks: _Ticks | None = self._last[1]
        return ticks

    def _points(self, along: Any, outwards: Any) -> Any:
        return np.column_stack([along, outwards] if self.across == 0 else [outwards, along])

    def _labels(
        self: Any, places: Any, labels: list[str], renderer: Any
    ) -> Iterator[tuple[Stamp, Any]]:
        """Each tick's label and then the axis's, with the point that it goes to."""
        tick, out = self.majorTicks[0], 1 - self.across
        frame = self.axes.bbox.get_points()
        edge = frame[0, out] - tick.get_tick_padding() * renderer.dpi / 72 * bool(labels)
        if tick.label1.get_visible():
            style = style_of(tick.label1)
            anchors = tick.label1.get_transform().transform(self._points(places, 0 * places))
            for words, anchor in zip(labels, anchors, strict=True):
                if words:
                    stamp = label_stamp(words, tick.label1, style)
                    edge = min(edge, anchor[out] + stamp.box.p0[out])
                    yield stamp, anchor
        if self.label.get_text() and self.label.get_visible():
            stamp = label_stamp(self.label.get_text(), self.label, style_of(self.label))
            middle = frame[:, self.across].mean()
            (anchor,) = self._points([middle], [edge - self.labelpad * renderer.dpi / 72])
            yield stamp, anchor

    def get_tightbbox(self: Any, renderer: Any = None, *, for_layout_only: bool = False) -> Any:
        if renderer is None or not for_layout_only or (ticks := self._plain_ticks()) is None:
            return super().get_tightbbox(renderer, for_layout_only=for_layout_only)  # type: ignore[misc]
        labels = list(self._labels(*ticks, renderer))
        corners = np.array([anchor + stamp.box.get_points() for stamp, anchor in labels])
        if self.label.get_text() and self.label.get_visible():
            # A long name may overhang its axes, as in matplotlib.
            corners[-1, :, self.across] = corners[-1, :, self.across].mean()
        return Bbox([corners[:, 0].min(0), corners[:, 1].max(0)]) if labels else None

    def _draw_marks(self: Any, places: Any, renderer: Any) -> None:
        marks = self.majorTicks[0].tick1line
        if len(places) and marks.get_visible() and marks.get_markersize():
            pen = renderer.new_gc()
            pen.set_foreground(marks.get_markeredgecolor())
            pen.set_linewidth(marks.get_markeredgewidth())
            pen.set_snap(True)
            shape, size = _marker(marks.get_marker(), marks.get_markersize())
            feet = Path(marks.get_transform().transform(self._points(places, 0 * places)))
            renderer.draw_markers(pen, shape, size, feet, _IN_PIXELS)

    def draw(self: Any, renderer: Any) -> None:
        if (ticks := self._plain_ticks()) is None:
            super().draw(renderer)  # type: ignore[misc]
            return
        places, tick = ticks[0], self.majorTicks[0]
        if tick.gridline.get_visible():
            ends = np.tile([0, 1, np.nan], len(places))
            tick.gridline.set_data(self._points(np.repeat(places, 3), ends).T)
            tick.gridline.draw(renderer)
        context = renderer.new_gc()
        self._draw_marks(places, renderer)
        for stamp, anchor in self._labels(*ticks, renderer):
            stamp.draw(renderer, context, anchor)


class _QuickX(_Quick, XAxis):
    across, ems_per_tick = 0, 3


class _QuickY(_Quick, YAxis):
    across, ems_per_tick = 1, 2


def quicken(axes: Axes) -> None:
    axes.xaxis.__class__, axes.yaxis.__class__ = _QuickX, _QuickY
    for spine in axes.spines.values():
        spine.set_in_layout(False)  # measuring one would lay out every tick after all
