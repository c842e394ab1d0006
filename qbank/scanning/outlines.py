"""Find a field's printed boxes exactly, and take them out of the picture."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from qbank.files.sheet_layout import Field, PageLayout, Rect
from qbank.scanning.flattening import PX, Floats, smooth_out

_FIELD_REACH, _BOX_REACH = 2 * PX, 4  # how far curl may have moved things, in pixels
_MARGIN = 4 * PX
_HALF_LINE = 2
_LINE_INK = 0.12
_LONGEST_STRETCH = 10 * PX  # of a line that is taken to be straight
_MOST_POINTS = 160
_MOST_SMOOTHINGS = 4


class Area(NamedTuple):
    """In pixels. The right and bottom of a box are where those lines lie."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, rect: Rect) -> "Area":
        return cls(*(int(PX * mm) for mm in rect))

    def moved(self, x: int, y: int) -> "Area":
        return Area(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def within(self, outer: "Area") -> "Area":
        """In the pixels of a picture that was cut out by `outer.slices`."""
        return self.moved(-max(outer.left, 0), -max(outer.top, 0))

    def grown(self, by: int) -> "Area":
        return Area(self.left - by, self.top - by, self.right + by, self.bottom + by)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(max(self.top, 0), self.bottom + 1), slice(max(self.left, 0), self.right + 1)

    def cells(self, count: int) -> list["Area"]:
        edges = np.linspace(self.left, self.right, count + 1).round().astype(int).tolist()
        return [Area(left, self.top, right, self.bottom) for left, right in pairwise(edges)]


class Handwriting(NamedTuple):
    ink: Floats  # from 0 to 1, in the field and a margin, with nothing printed left
    boxes: list[Area]  # within `ink`
    is_clear: bool  # every line was seen, so handwriting beside it would have been too
    area: Area  # on the page


def lift_all(flat: Image.Image, layout: PageLayout) -> tuple[Image.Image, list[Handwriting]]:
    """Also returns the page, which is flattened further if the boxes show the need."""

    def lifted(picture: Image.Image) -> tuple[Image.Image, list[Handwriting]]:
        ink = 1 - np.asarray(picture) / np.float32(255)
        return picture, [_lift(ink, field) for field in layout.fields]

    def clarity(hands: list[Handwriting]) -> int:
        return sum(hand.is_clear for hand in hands)

    flat, hands = lifted(flat)
    for _ in range(_MOST_SMOOTHINGS):
        if clarity(hands) == len(hands):
            break
        # Beyond reach a box is found in the wrong place, so the clear ones may be better guides.
        found = list(zip(layout.fields, hands, strict=True))
        guides = found, [(field, hand) for field, hand in found if hand.is_clear]
        tries = (lifted(smooth_out(flat, layout, _displaced(each))) for each in guides)
        if clarity((best := max(tries, key=lambda page: clarity(page[1])))[1]) <= clarity(hands):
            break
        flat, hands = best
    return flat, hands


def _displaced(guides: list[tuple[Field, Handwriting]]) -> dict[Rect, Floats]:
    return {
        box.rect: np.subtract(found[:2], Area.of(box.rect)[:2]) + Area.of(field.area)[:2] - _MARGIN
        for field, hand in guides
        for box, found in zip(field.boxes, hand.boxes, strict=True)
    }


def _lift(page: Floats, field: Field) -> Handwriting:
    window = Area.of(field.area).grown(_MARGIN)
    ink, origin = page[window.slices].copy(), (-window.left, -window.top)
    boxes = [Area.of(box.rect).moved(*origin) for box in field.boxes]
    points = [_outline(area, box.cells) for area, box in zip(boxes, field.boxes, strict=True)]
    shift = _best_shift(ink, np.hstack(points), _FIELD_REACH)
    boxes = [
        area.moved(*shift).moved(*_best_shift(ink, own + np.c_[list(shift)], _BOX_REACH))
        for area, own in zip(boxes, points, strict=True)
    ]
    reach = PX if field.kind in ("formula", "written") else 2
    cells = [area.cells(box.cells) for area, box in zip(boxes, field.boxes, strict=True)]
    lines = [_find_line(*line, reach) for strip in cells for line in _lines(ink, strip)]
    for view, at, stretch, _ in lines:
        erase_line(view, at, stretch)
    for rect in field.printed:
        ink[Area.of(rect).moved(*origin).moved(*shift).grown(4).slices] = 0
    own = Area.of(field.area).moved(*shift)
    inside = np.zeros_like(ink)
    inside[own.moved(*origin).slices] = ink[own.moved(*origin).slices]
    return Handwriting(inside, boxes, min(line[3] for line in lines) > _LINE_INK, own)


def erase_line(ink: Floats, row: int, stretch: slice) -> None:
    """A stroke that crosses the line shows on both its sides, and stays."""
    sides = ink[[row - _HALF_LINE - 1, row + _HALF_LINE + 1], stretch]
    band = ink[row - _HALF_LINE : row + _HALF_LINE + 1, stretch]
    np.minimum(band, ndimage.maximum_filter1d(sides, 7).min(0), out=band)


def _outline(box: Area, cells: int) -> NDArray[np.int_]:
    """Points on its lines, as a row of x and a row of y."""
    xs = [box.left, *(cell.right for cell in box.cells(cells))]
    across = [(x, y) for y in (box.top, box.bottom) for x in range(box.left, box.right, 3)]
    return np.array(across + [(x, y) for x in xs for y in range(box.top, box.bottom, 3)]).T


def _best_shift(ink: Floats, points: NDArray[np.int_], reach: int) -> tuple[int, int]:
    xs, ys = points[:, :: 1 + points.shape[1] // _MOST_POINTS] - reach
    around = np.lib.stride_tricks.sliding_window_view(ink, (2 * reach + 1,) * 2)[ys, xs]
    scores = np.minimum(around, 0.6).sum(0)  # a pen is darker than a line, and must not outvote it
    y, x = np.unravel_index(scores.argmax(), scores.shape)
    return int(x) - reach, int(y) - reach


def _lines(ink: Floats, cells: list[Area]) -> Iterator[tuple[Floats, int, slice]]:
    """Each as a row of `ink` or of its transpose. Those along the strip must be erased first."""
    first, last = cells[0], cells[-1]
    for view, rows, start, end in (
        (ink, [first.top, first.bottom], first.left, last.right),
        (ink.T, [first.left, *(cell.right for cell in cells)], first.top, first.bottom),
    ):
        count = 1 + (end - start) // _LONGEST_STRETCH
        edges = np.linspace(start - 4, end + 5, count + 1).astype(int).tolist()
        yield from ((view, row, slice(*ends)) for row in rows for ends in pairwise(edges))


def _find_line(
    view: Floats, row: int, stretch: slice, reach: int
) -> tuple[Floats, int, slice, float]:
    """Where it really is, and how dark most of it is."""
    rows = np.sort(view[row - reach : row + reach + 1, stretch])
    darkness = rows[:, rows.shape[1] * 2 // 5]
    return view, row - reach + int(darkness.argmax()), stretch, float(darkness.max())
