"""Cells and tick boxes as the reader gets them, made from public handwriting and drawn strokes."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from characters import DIGITS, Characters, slant_of, varied
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from qbank.scanning.flattening import PX, Floats
from qbank.scanning.glyphs import CROSS, INK, JUNK, Glyph
from qbank.scanning.outlines import Area, erase_line

T = TypeVar("T")
Picture: TypeAlias = Image.Image
Labelled: TypeAlias = tuple[Picture, str]  # its class, followed by any digits that junk is made of

MM = 2 * PX  # drawn at twice the reader's resolution
SIDE = 13 * MM
CELL, TICK_BOX = Area(18, 12, 60, 66), Area(24, 24, 54, 54)


class Samples:
    def __init__(self, characters: Characters, rng: np.random.Generator) -> None:
        self.characters, self.rng, self.between = characters, rng, rng.uniform
        self.recipes = [
            (0.54, CELL, self.digit),
            (0.015, CELL, self.point),
            (0.01, CELL, self.minus),
            (0.01, CELL, self.slash),
            (0.30, CELL, self.overwritten),
            (0.04, CELL, self.crossed_out),
            (0.015, CELL, self.something_else),
            (0.03, TICK_BOX, self.cross),
            (0.04, TICK_BOX, self.no_cross),
        ]
        self.shares = np.cumsum([share for share, _, _ in self.recipes])

    def draw(self) -> tuple[Glyph, str]:
        _, box, recipe = self.recipes[np.searchsorted(self.shares, self.between(0, 0.9999))]
        self.pen = self.between(0.25, 0.75)
        picture, character = recipe()
        ink = self.scanned(picture, box)
        if (ink > INK).sum() < (25 if character[-1] in DIGITS else 4):  # it has faded away
            return self.draw()
        return Glyph.of(ink, box, box is TICK_BOX), character

    def scanned(self, picture: Picture, box: Area) -> Floats:
        blurred = picture.reduce(2).filter(ImageFilter.GaussianBlur(self.between(0.3, 1.2)))
        ink = np.asarray(blurred, np.float32) / 255
        if self.between() < 0.1:  # a copier's black and white
            ink = (ink > 0.4).astype(np.float32)
        ink *= self.between(0.6, 1) + 0.04 * self.rng.standard_normal(ink.shape, np.float32)
        for view, rows in ((ink, (box.top, box.bottom)), (ink.T, (box.left, box.right))):
            for row in rows:
                if view[row - 2 : row + 3].max() > 0.02:
                    erase_line(view, row, slice(None))
        return ink

    def pick(self, items: Sequence[T]) -> T:
        return items[self.rng.integers(len(items))]

    def written(
        self,
        source: str,
        character: str,
        height: float,
        x: float = 0,
        y: float = 0,
        widest: float = 6.5,
    ) -> Picture:
        """With its longer side `height` mm, centred (x, y) mm from the middle of the box."""
        picture = self.pick(self.characters[source, character])
        if character in DIGITS:
            picture = varied(picture, self.rng)
        left, top, right, bottom = picture.getbbox()
        tall = height * MM / max(bottom - top, right - left)
        wide = min(tall * self.between(0.5, 1.2), widest * MM / (right - left))
        turn, slant = self.rng.normal(0, 0.08), self.rng.normal(0, 0.1)
        back = np.array([[1, turn + slant], [-turn, 1]]) / [[wide], [tall]]
        if character in DIGITS and self.between() < 0.5:
            back[0, 1] += slant_of(picture) / tall  # many write upright in a narrow cell
        middle = SIDE / 2 + MM * np.array([x, y])
        start = np.array([left + right, top + bottom]) / 2 - back @ middle
        affine = np.column_stack([back, start]).ravel().tolist()
        drawn = picture.transform((SIDE, SIDE), Image.AFFINE, affine, Image.BILINEAR)
        # The level at which it is cut decides how thick the stroke is.
        level = self.between(105, 225) if character in DIGITS else self.between(40, 130)
        ramp = (np.arange(256) - level * picture.getextrema()[1] / 255) * 5 + 128
        return drawn.point(ramp.clip(0, 255).astype(int).tolist())

    def stroke(self, *corners: Any) -> Picture:
        """A shaky line through points that are given in mm from the middle of the box."""
        points = np.array(corners, float)
        middles = (points[1:] + points[:-1]) / 2 + self.rng.normal(0, 0.13, (len(points) - 1, 2))
        path = np.insert(points, range(1, len(points)), middles, 0) * MM + SIDE / 2
        picture = Image.new("L", (SIDE, SIDE))
        ImageDraw.Draw(picture).line(path.ravel().tolist(), 255, round(self.pen * MM))
        return picture

    def off(self, spread: float) -> Floats:
        return self.rng.normal(0, spread, 2)

    def digit(self, character: str = "", height: float = 0, at: Floats | None = None) -> Labelled:
        character = character or self.pick("00" + DIGITS)  # as in answers
        source = self.pick(["mnist"] * 86 + ["bhmsds"] * 8 + ["optdigits"] * 5 + ["font"])
        at = self.off(0.6) if at is None else at
        return self.written(source, character, height or self.between(3.8, 8), *at), character

    def point(self) -> Labelled:
        x, y = self.between(-2.5, 2.5), self.between(0.5, 3.6)
        if self.between() < 0.5:
            y -= self.pick([0, 0, 0, 1.5])  # some raise it
            return self.written("bhmsds", ".", self.between(0.5, 1.6), x, y), "."
        tail = self.between(0.8, 2.6)
        top, y = (x + tail * self.between(-0.1, 0.6), y + 0.8 - tail / 2), y + 0.8
        return self.stroke(top, (x + self.between(0, 0.4), y), (x - 0.3, y + tail / 2)), "."

    def minus(self) -> Labelled:
        length, (x, y) = self.between(2.2, 5.5), self.off(0.7)
        if self.between() < 0.5:
            return self.written("bhmsds", "-", length, x, y), "-"
        return self.stroke((x - length / 2, y), (x + length / 2, y + self.off(0.25)[0])), "-"

    def slash(self) -> Labelled:
        """A fraction bar is longer and leans more than a 1."""
        height, at = self.between(5.5, 9), self.off(0.4)
        half = np.array([self.between(0.38, 0.7), -1]) * height / 2
        return self.stroke(at - half, at + half), "/"

    def overwritten(self) -> Labelled:
        """Only where both digits show, since the network would else learn to doubt plain ones."""
        height, at = self.between(3.8, 7.8), self.off(0.45)
        (first, old), (second, new) = (
            self.digit("", height * self.between(0.9, 1.1), at + self.off(0.4)) for _ in range(2)
        )
        both = ImageChops.lighter(first, second)
        *each, all_ink = (np.asarray(picture).sum() for picture in (first, second, both))
        if old == new or all_ink < 1.1 * max(each):
            return self.overwritten()
        return both, JUNK + old + new

    def cancelled(self, picture: Picture, width: float, height: float) -> Labelled:
        """With lines through it, a cross or a scribble over it. The sizes are halves, in mm."""
        corner, style = np.array([width, height]), self.between()
        if style < 0.45:
            angle = self.rng.normal(0, 0.15) if style < 0.3 else self.between(-1.1, 1.1)
            half = np.array([np.cos(angle), np.sin(angle)]) * corner * self.between(1, 1.4)
            middles = [self.off(0.6) for _ in range(self.pick([1, 1, 2, 3]))]
            strokes = [(middle - half, middle + half) for middle in middles]
        elif style < 0.6:
            ends = (corner, corner * (1, -1))
            strokes = [(self.off(0.5) - end, self.off(0.5) + end) for end in ends]
        else:
            along = np.linspace(-1, 1, self.rng.integers(4, 18))
            zigzag = np.column_stack([along, (-1) ** np.arange(len(along))])
            zigzag = zigzag[:, :: self.pick([1, -1])] * corner * self.between(0.7, 1.1)
            strokes = [zigzag + self.rng.normal(0, 0.4, zigzag.shape)]
        for points in strokes:
            picture = ImageChops.lighter(picture, self.stroke(*points))
        return picture, JUNK

    def crossed_out(self) -> Labelled:
        picture, _ = self.pick([self.digit] * 14 + [self.point])()
        return self.cancelled(picture, self.between(2.6, 3.6), self.between(2.2, 3.6))

    def something_else(self) -> Labelled:
        """A letter, or two characters in one cell."""
        if self.between() < 0.25:
            letter = self.pick(["w", "x"])
            return self.written("bhmsds", letter, self.between(3, 6.5), *self.off(0.5)), JUNK
        height, first = self.between(3.5, 6), self.pick(DIGITS + "----")
        source, size = ("bhmsds", 2.2) if first == "-" else ("mnist", height)
        left = self.written(source, first, size, -1.8, widest=3)
        right = self.written("mnist", self.pick(DIGITS), height, 1.6, widest=3)
        return ImageChops.lighter(left, right), JUNK

    def cross(self) -> Labelled:
        half, at, style = self.between(1.3, 3), self.off(0.35), self.between()
        if style < 0.35:
            return self.written("bhmsds", "x", 2 * half, *at), CROSS
        if style < 0.65:
            ends = half * np.array([(1, 1), (1, -1)])
            strokes = (self.stroke(at - e + self.off(0.3), at + e + self.off(0.3)) for e in ends)
            return ImageChops.lighter(*strokes), CROSS
        tick = np.array([(-0.8, 0.1), (-0.25, 0.8), (1, -1.1)]) + self.rng.normal(0, 0.14, (3, 2))
        return self.stroke(*(at + half * tick * (self.pick([1] * 9 + [-1]), 1))), CROSS

    def no_cross(self) -> Labelled:
        style, at = self.between(), self.off(0.5)
        if style < 0.62:
            return self.cancelled(self.cross()[0], self.between(2.2, 3), self.between(2, 2.8))
        if style < 0.74:
            return self.written("bhmsds", ".", self.between(0.5, 6.5), *at), JUNK
        if style < 0.87:
            half = self.off(1.3)
            return self.stroke(at - half, at + half), JUNK
        return self.digit(self.pick("00023568"), self.between(3, 6.5), at)[0], JUNK
