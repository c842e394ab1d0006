"""Labels beside points, and legends, which matplotlib would each lay out several times."""

from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.offsetbox import OffsetBox
from matplotlib.text import Annotation

from qbank.plotting.quick_text import Stamp, label_stamp, style_of


class _QuickLabel(Annotation):
    def _placed(self: Any, renderer: Any) -> tuple[Stamp, Any] | None:
        """Nothing if the point is outside the axes, as in matplotlib."""
        point = self.axes.transData.transform(self.xy)
        low, high = self.axes.bbox.get_points()
        if not ((low - 0.5 <= point) & (point <= high + 0.5)).all():
            return None
        stamp = label_stamp(self.get_text(), self, style_of(self))
        return stamp, point + np.multiply(self.xyann, renderer.dpi / 72)

    def get_tightbbox(self, renderer: Any = None) -> Any:
        placed = self._placed(renderer)
        return placed and placed[0].box.translated(*placed[1])

    def draw(self, renderer: Any) -> None:
        if placed := self._placed(renderer):
            placed[0].draw(renderer, renderer.new_gc(), placed[1])


def quicken_labels(axes: Any) -> None:
    """Anything but one line of bare text, offset from a point of the data, is left as it is."""
    for text in axes.texts:
        if (
            type(text) is Annotation
            and (text.xycoords, text.anncoords) == ("data", "offset points")
            and all(isinstance(coordinate, Real) for coordinate in text.xy)
            and text.get_annotation_clip() is None
            and text.get_visible()
            and len(text.get_text().splitlines()) == 1
            and not (text.arrow_patch or text.get_bbox_patch() or text.get_path_effects())
            and not (text.get_clip_box() or text.get_clip_path() or text.get_wrap())
        ):
            text.__class__ = _QuickLabel


def quicken_legend(axes: Any) -> None:
    """Each of a legend's nested boxes measures all those within it. Once is enough."""
    legend = axes.get_legend()
    boxes = legend.get_children() if legend and legend._mode != "expand" else []
    while boxes:
        if isinstance(box := boxes.pop(), OffsetBox):
            vars(box)["get_bbox"] = cache(box.get_bbox)
            boxes += box.get_children()
