"""Figures: drawn once, only when shown, and in grey so that they survive any printer."""

import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

MAX_WIDTH = 6.5  # inches of text on an A4 page
_GREYS = bytes(level for level in range(256) for _ in "RGB")


@dataclass
class Figure:
    draw: Callable[[Any], object]
    size: tuple[float, float]
    panels: tuple[int, int]

    @cached_property
    def png(self) -> bytes:
        indexed = self._image.copy()
        indexed.putpalette(_GREYS)  # with a palette, the encoder skips its slow row filters
        return _encoded(indexed)

    @cached_property
    def grey_png(self) -> bytes:
        """For WeasyPrint, which would turn a palette into three channels."""
        return _encoded(self._image)

    @cached_property
    def _image(self) -> Any:
        from qbank.plotting.raster import grey_image

        return grey_image(self.draw, self.size, self.panels)


def _encoded(image: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, "png", compress_level=1, compress_type=zlib.Z_RLE)
    return file.getvalue()
