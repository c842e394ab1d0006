"""Name single characters and crosses, with the network that training/train_reader.py makes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from qbank.scanning.flattening import Floats
from qbank.scanning.outlines import Area

CROSS = "x"  # or a tick
JUNK = "?"  # crossed out, written over, or nothing that belongs there
CLASSES = f"0123456789.-/{CROSS}{JUNK}"  # a comma counts as a point
WEIGHTS = Path(__file__).with_name("reader.npz")
INK = 0.18  # anything lighter is not part of a character
SIDE = 32
HALVED_AFTER = 0, 1, 3, 4  # of the convolutions
# The network's verdict depends a little on a glyph's exact place, so in doubt it looks again.
_SHIFTS = (1, 1), (1, -1), (-1, 1), (-1, -1)
_PLAIN_LEAD = 5  # in log odds


class Glyph(NamedTuple):
    picture: Floats  # scaled to a square
    geometry: tuple[float, ...]  # what that scaling hides

    @classmethod
    def of(cls, ink: Floats, cell: Area, is_tick_box: bool) -> "Glyph":
        """`ink` has some ink, and none but this glyph's."""
        is_ink = ink > INK
        rows, columns = np.flatnonzero(is_ink.any(1)), np.flatnonzero(is_ink.any(0))
        own = (ink * is_ink)[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        own = np.divide(own, own.max(), dtype=np.float32)
        height, width = own.shape
        size = [max(2, round((SIDE - 4) * side / max(height, width))) for side in (width, height)]
        square = Image.new("F", (SIDE, SIDE))
        scaled = Image.fromarray(own).resize(size, Image.Resampling.BILINEAR)
        square.paste(scaled, ((SIDE - size[0]) // 2, (SIDE - size[1]) // 2))
        unit = cell.bottom - cell.top
        level = (rows[0] + height / 2 - cell.top) / unit
        weight = float(np.sqrt(own.sum())) / unit
        return cls(np.asarray(square), (width / unit, height / unit, level, weight, is_tick_box))


class Guess(NamedTuple):
    character: str  # the likeliest, if it is not junk
    probability: float  # of that, if it is not junk
    junk: float  # the probability that it is


def guess(glyphs: Sequence[Glyph]) -> list[Guess]:
    if not glyphs:
        return []
    pictures = np.stack([glyph.picture for glyph in glyphs])
    geometry = np.array([glyph.geometry for glyph in glyphs], np.float32)
    scores = _scores(pictures, geometry)
    second, first = np.sort(scores)[:, -2:].T
    if (unsure := first - second < _PLAIN_LEAD).any():
        moved = np.vstack([np.roll(pictures[unsure], shift, (1, 2)) for shift in _SHIFTS])
        again = _scores(moved, np.tile(geometry[unsure], (len(_SHIFTS), 1)))
        scores[unsure] += sum(np.split(again, len(_SHIFTS)))
        scores[unsure] /= 1 + len(_SHIFTS)
    odds = np.exp(scores - scores.max(1, keepdims=True))
    odds = odds.astype(float) + 1e-30
    return [
        Guess(CLASSES[np.argmax(others)], max(others) / sum(others), junk / (junk + sum(others)))
        for *others, junk in odds.tolist()
    ]


def _scores(pictures: Floats, geometry: Floats) -> Floats:
    *blocks, hidden, last = _layers()
    x = pictures[..., None]
    for at, (kernels, offsets) in enumerate(blocks):
        x = _convolved(x, kernels)
        x = np.maximum((_halved(x) if at in HALVED_AFTER else x) + offsets, 0)
    x = np.hstack([x.reshape(len(x), -1), geometry])
    return np.asarray(np.maximum(x @ hidden[0] + hidden[1], 0) @ last[0] + last[1])


def _convolved(x: Floats, kernels: Floats) -> Floats:
    """The axes of `x` are glyph, row, column and channel."""
    padded = np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])
    windows = sliding_window_view(padded, (3, 3), (1, 2))
    return np.tensordot(windows, kernels, ((4, 5, 3), (1, 2, 0)))  # whole channels copy quickest


def _halved(x: Floats) -> Floats:
    rows = np.maximum(x[:, ::2], x[:, 1::2])
    return np.asarray(np.maximum(rows[:, :, ::2], rows[:, :, 1::2]))


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    with np.load(WEIGHTS) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
