"""DIR/scans/: a record and a picture for every page that was scanned.

A page is written once and never changed, picture first, so an interrupted scan leaves only whole
pages. What a person makes of a reading is kept elsewhere, under the page's id and the label.
"""

import io
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from qbank.files.disk import Header, blaming, put_file
from qbank.grader.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

FORMAT = 1
FOLDER = "scans"
MARKER = "scans.json"
ID = "id"  # the label of the id that a student writes on a sheet that does not bear one

FieldKind: TypeAlias = Literal["ticks", "numbers", "groups", "formula", "written", "id"]
Status: TypeAlias = Literal["read", "blank", "foreign", "unreadable"]


class Crop(Struct, frozen=True):
    page: str  # a page's id
    area: tuple[int, int, int, int]  # left, top, right and bottom, in pixels of its picture


class Reading(Struct, frozen=True):
    label: str
    kind: FieldKind
    text: str  # as a student would type it; empty for a blank, and for what only a person can read
    doubt: str  # why it awaits a person; empty if it is accepted
    crops: tuple[Crop, ...]  # one for each scan of its page

    @property
    def is_accepted(self) -> bool:
        return not self.doubt


class Page(Struct, frozen=True, omit_defaults=True):
    id: str  # from the file's contents, so the same on every computer
    file: str
    number: int  # within the file
    status: Status
    message: str = ""  # why it is foreign or unreadable
    code: str = ""  # the paper's variant code
    page: int = 0  # within the answer sheet
    pages: int = 0
    is_key: bool = False  # a page of key/answer-sheets.pdf
    readings: tuple[Reading, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}, page {self.number}"

    @property
    def written_id(self) -> Reading | None:
        return next((reading for reading in self.readings if reading.label == ID), None)


class Scans:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if is_scans_folder(folder):
            header = _load(folder / MARKER, Header)
            with blaming(folder):
                header.require(FORMAT)

    def pages(self) -> list[Page]:
        """By file and page."""
        records = (self.folder / "pages").glob("[!.]*.json")
        pages = [_load(path, Page) for path in records]
        return sorted(pages, key=lambda page: (page.file, page.number, page.id))

    def has(self, page: str) -> bool:
        return self.picture(page).with_suffix(".json").is_file()

    def picture(self, page: str) -> Path:
        """A JPEG, upright and flat if the page was read."""
        return self.folder / "pages" / f"{page}.jpg"

    def crop(self, crop: Crop) -> bytes:
        """A JPEG."""
        page = _decoded(self.picture(crop.page).read_bytes())
        page.crop(crop.area).save(data := io.BytesIO(), "JPEG", quality=85)
        return data.getvalue()

    def add(self, page: Page, picture: bytes) -> None:
        path = self.picture(page.id)
        if not is_scans_folder(self.folder):
            put_file(self.folder / MARKER, msgspec.json.encode(Header(FORMAT)))
        put_file(path, picture)
        put_file(path.with_suffix(".json"), msgspec.json.encode(page))


def is_scans_folder(path: Path) -> bool:
    return (path / MARKER).is_file()


@lru_cache(maxsize=4)  # a page's crops are mostly wanted together
def _decoded(jpeg: bytes) -> "Image":
    import PIL.Image

    return PIL.Image.open(io.BytesIO(jpeg)).copy()


def _load(path: Path, record: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=record)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise InputError(f"{path} is damaged: delete it, and scan the same files again") from None
