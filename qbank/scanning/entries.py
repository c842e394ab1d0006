"""What is in a field's boxes, and any reason to doubt it. Nothing here knows the key."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from qbank.scanning.flattening import PX
from qbank.scanning.glyphs import CROSS, INK, JUNK, Glyph, Guess, guess
from qbank.scanning.outlines import Area, Handwriting

Mask: TypeAlias = NDArray[np.bool_]

_SURE = 0.5  # of a character. Agreeing with the key is the stronger test
_MOST_JUNK = 0.6
_MOST_JUNK_ALONE = 0.2  # a line through one character is too short to show by its length
_PLAINLY_JUNK = 0.95  # below this, a person is offered the likeliest character
_MOST_JUNK_IN_A_CROSS = 0.5
_FAINT = 0.11  # too light to read, but too dark to pass over
_SPECK = 4  # pixels of dust
_STRAY = 0.6 * PX**2  # a stroke of 2 mm
_TAIL = 4 * PX**2  # of a cross or a tick, outside its box
_WIDEST_CHARACTER = 1.3  # cells
_TOUCHING = np.ones((3, 3))

UNCLEAR = "the scan is unclear here"
CORRECTED = "it seems to be crossed out or written over"
OUTSIDE = "there is a mark that could not be read, or one outside the boxes"


class Entry(NamedTuple):
    texts: list[str]  # for each box: its characters, with a space for an empty cell
    doubt: str


def read_cells(hand: Handwriting, counts: list[int]) -> Entry:
    blobs, _ = ndimage.label(hand.ink > INK, _TOUCHING)
    is_ink = (sizes := np.bincount(blobs.ravel())) > _SPECK
    found = [
        (number, Area(columns.start, rows.start, columns.stop, rows.stop))
        for number, (rows, columns) in enumerate(ndimage.find_objects(blobs), 1)
        if is_ink[number]
    ]
    read, texts, doubts = np.zeros(len(sizes), bool), [], []
    for box, count in zip(hand.boxes, counts, strict=True):
        widest = _WIDEST_CHARACTER * (box.right - box.left) / count
        if any(at.right - at.left > widest and _overlap(at, box) for _, at in found):
            texts.append(JUNK)
            doubts.append("it is struck through, or its characters touch")
            continue
        glyphs, shape = [], ""
        for cell in box.cells(count):
            around = cell.grown(3 * PX)
            characters = _characters([blob for blob in found if _holds(cell, blob[1])], cell)
            for numbers in characters:
                read[numbers] = True
                ink = hand.ink[around.slices] * np.isin(blobs[around.slices], numbers)
                glyphs.append(Glyph.of(ink, cell.within(around), is_tick_box=False))
            shape += "{}" * len(characters) or " "
        guesses = guess(glyphs)
        doubts += (_doubt_of_character(each, is_alone=len(guesses) == 1) for each in guesses)
        texts.append(shape.format(*map(_shown, guesses)).rstrip())
    unread = _traces(hand) & ~ndimage.maximum_filter(read[blobs], 7)
    return _entry(hand, texts, [*doubts, OUTSIDE * bool(unread.sum() > _STRAY)])


def _overlap(a: Area, b: Area) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


def _holds(cell: Area, blob: Area) -> bool:
    """A comma hangs below the line, so a blob's top third is what counts."""
    x, y = (blob.left + blob.right) / 2, (2 * blob.top + blob.bottom) / 3
    return cell.left <= x < cell.right and cell.top <= y < cell.bottom


def _characters(blobs: list[tuple[int, Area]], cell: Area) -> list[list[int]]:
    """A cell holds one, but for a point that is squeezed in at the foot of a digit."""
    if len(blobs) < 2:
        return [[number] for number, _ in blobs]
    height = cell.bottom - cell.top
    *smaller, (_, main) = sorted(blobs, key=lambda blob: blob[1].bottom - blob[1].top)
    before, after = list[int](), list[int]()
    for number, at in smaller:
        if at.bottom - at.top < 0.35 * height and at.top > (main.top + 2 * main.bottom) / 3:
            middle = (at.left + at.right) / 2
            before += [number] * (middle < main.left)
            after += [number] * (middle > main.right)
    rest = [number for number, _ in blobs if number not in before + after]
    return [numbers for numbers in (before, rest, after) if numbers]


def _doubt_of_character(character: Guess, is_alone: bool) -> str:
    most_junk = _MOST_JUNK_ALONE if is_alone else _MOST_JUNK
    if character.junk > most_junk or character.character == CROSS:
        return CORRECTED
    return "a character is unclear" * (character.probability < _SURE)


def _shown(character: Guess) -> str:
    is_junk = character.junk > _PLAINLY_JUNK or character.character == CROSS
    return JUNK if is_junk else character.character


def read_ticks(hand: Handwriting) -> Entry:
    traces = _traces(hand)
    marked = [box for box in hand.boxes if traces[box.grown(-2).slices].any()]
    crosses, doubts = [], []
    near, within = np.zeros_like(traces), np.zeros_like(traces)
    for box in marked:
        around = box.grown(PX)
        near[box.grown(4 * PX).slices] = within[around.slices] = True
        ink = hand.ink[around.slices] * traces[around.slices]
        if ink.max() > INK and _is_a_cross(*guess([Glyph.of(ink, box.within(around), True)])):
            crosses.append(box)
        else:
            doubts.append("a box is filled in, or its mark is not a plain cross")
    tails, strays = (traces & near & ~within).sum(), (traces & ~near).sum()
    doubts.append(OUTSIDE * bool(strays > _STRAY or tails > _TAIL * len(marked)))
    # Somebody who crosses no box but fills one in has probably chosen it.
    return _entry(hand, [CROSS * (box in (crosses or marked)) for box in hand.boxes], doubts)


def _is_a_cross(mark: Guess) -> bool:
    return mark.character == CROSS and mark.junk < _MOST_JUNK_IN_A_CROSS


def read_frame(hand: Handwriting) -> Entry:
    return _entry(hand, [""], ["only a person can read it" * bool(_traces(hand).sum() > _STRAY)])


def _traces(hand: Handwriting) -> Mask:
    """All that a pen or a faint pencil may have left."""
    is_dark = (ndimage.uniform_filter(hand.ink, 3) > _FAINT) & (hand.ink > _FAINT)
    blobs, _ = ndimage.label(is_dark, _TOUCHING)
    return np.asarray(is_dark & (np.bincount(blobs.ravel()) > 2 * _SPECK)[blobs])


def _entry(hand: Handwriting, texts: list[str], doubts: list[str]) -> Entry:
    return Entry(texts, next(filter(None, doubts), "") if hand.is_clear else UNCLEAR)
