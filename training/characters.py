"""Public handwriting, and the ways in which another hand might have written it."""

import re
from collections import defaultdict
from pathlib import Path
from typing import TypeAlias

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage

Characters: TypeAlias = dict[tuple[str, str], list[Image.Image]]

DIGITS = "0123456789"
SIGNS = {"dot": ".", "minus": "-", "slash": "/"}


def load_characters(mnist: Path, bhmsds: Path, optdigits: Path) -> Characters:
    """Pictures by source and character, white on black."""
    found: Characters = defaultdict(list)
    for half in ("train", "t10k"):
        pictures = np.fromfile(mnist / f"{half}-images-idx3-ubyte", np.uint8, offset=16)
        digits = np.fromfile(mnist / f"{half}-labels-idx1-ubyte", np.uint8, offset=8)
        for pixels, digit in zip(pictures.reshape(-1, 28, 28), digits, strict=True):
            found["mnist", str(digit)].append(Image.fromarray(pixels))
    for path in sorted((bhmsds / "symbols").glob("*.png")):
        name = path.stem.split("-")[0]
        found["bhmsds", SIGNS.get(name, name)].append(ImageOps.invert(Image.open(path)))
    for rows, digit in re.findall(r"((?:[01]{32}\n){32}) (\d)", optdigits.read_text()):
        is_ink = np.array([list(row) for row in rows.split()]) == "1"
        ridges = ndimage.distance_transform_edt(np.pad(is_ink, 5))  # its strokes are very broad
        found["optdigits", digit].append(Image.fromarray(np.uint8(255 * ridges / ridges.max())))
    # The key's own sheets are filled in with this font.
    font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSansMono.ttf"), 32)
    for character in DIGITS:
        found["font", character].append(picture := Image.new("L", (40, 40)))
        ImageDraw.Draw(picture).text((10, 0), character, 255, font)
    return found


def slant_of(picture: Image.Image) -> float:
    """How far the ink moves to the right for each row down."""
    ys, xs = np.nonzero(np.asarray(picture) > picture.getextrema()[1] / 2)
    down = ys - ys.mean()
    return float(down @ xs / (down @ down + 1))


def varied(digit: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Out of shape, with uneven pressure, and at times blotted or with an edge cut off."""
    if rng.random() < 0.5:  # as if small, or with a broad pen
        coarse = round(digit.width * rng.uniform(0.55, 0.9))
        digit = digit.resize((coarse, coarse), Image.Resampling.BOX)
    side = digit.width
    waves = np.cos(np.linspace(0, np.pi, side)[:, None] * np.arange(4)) / [2, 1, 1, 1.5]
    *pulls, pressure = waves @ rng.standard_normal((3, 4, 4)) @ waves.T * rng.random()
    places = np.indices((side, side)) + 0.025 * side * np.array(pulls)
    ink = ndimage.map_coordinates(np.asarray(digit), places, np.float32, order=1)
    if rng.random() < 0.1:
        view = np.rot90(ink, rng.integers(4))
        inked = np.flatnonzero(view.max(1) > ink.max() / 2)
        view[: inked[0] + round(len(inked) * rng.uniform(0.05, 0.18))] = 0
    if rng.random() < 0.15:
        ink = np.minimum(ink, ink.max() * rng.uniform(0.45, 0.8))
    # A pen leaves a line even where the source is faint.
    ink /= np.maximum(ndimage.maximum_filter(ink, 3), ink.max() * rng.uniform(0.35, 0.8))
    return Image.fromarray(np.uint8(255 * (ink * (1 + 0.08 * pressure)).clip(0, 1)))
