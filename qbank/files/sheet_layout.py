"""Where everything is on a printed answer sheet, and the QR code that says which sheet it is.

A layout is stored with the key under a hash of its contents, which the QR code names. It is never
removed, so a sheet stays readable after a reprint or a later release has moved the boxes.
"""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

import msgspec
from msgspec import Struct

from qbank.files.disk import put_file
from qbank.files.scans import FieldKind
from qbank.grader.errors import InputError

LAYOUTS = "layouts"

Rect: TypeAlias = tuple[float, float, float, float]  # left, top, right and bottom, in mm

_STAMP = re.compile(r"QG1([SK]) (\S+) ([0-9A-F]{8}) ([1-9][0-9]{0,2})")


class Box(Struct, frozen=True, array_like=True):
    """A tick box, a frame, or a strip of equal cells."""

    rect: Rect
    row: int  # the item of a matching, or the entry of a vector
    cells: int


class Field(Struct):
    label: str
    kind: FieldKind
    area: Rect  # with the room for a correction
    boxes: list[Box]
    printed: list[Rect]  # where ink is not the student's


class PageLayout(Struct):
    size: tuple[float, float]
    code: Rect
    marks: list[Rect]
    fields: list[Field]


class Stamp(NamedTuple):
    """What a QR code says."""

    is_key: bool
    code: str  # the variant code, which is printed on the paper too
    layout: str
    page: int

    def __str__(self) -> str:
        return f"QG1{'K' if self.is_key else 'S'} {self.code} {self.layout} {self.page}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = _STAMP.fullmatch(text)
        return cls(found[1] == "K", found[2], found[3], int(found[4])) if found else None


def store_layout(pages: list[PageLayout], key_folder: Path) -> str:
    """Returns its name."""
    data = msgspec.json.encode(pages)
    name = hashlib.sha256(data).hexdigest()[:8].upper()
    put_file(key_folder / LAYOUTS / f"{name}.json", data)
    return name


def load_layout(name: str, key_folder: Path) -> list[PageLayout]:
    path = key_folder / LAYOUTS / f"{name}.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=list[PageLayout])
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        raise InputError(
            f"{path} is missing or damaged, and says where the boxes of these sheets are: "
            "restore it from the folder that they were printed from"
        ) from None
