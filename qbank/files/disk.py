"""Read the text files that people save, and write files without ever leaving half of one."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from qbank.grader.errors import InputError

# Unicode, and the code pages in which Windows saves a spreadsheet as CSV.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "ascii"),
    *(f"cp{page}" for page in range(1250, 1258)),
]
_ADVICE = "save it as UTF-8 (in Excel: CSV UTF-8)"


class Header(msgspec.Struct):
    """What every release can read of a stored file."""

    format: int

    def require(self, known: int) -> None:
        if not 1 <= self.format <= known:
            raise InputError(f"has format {self.format}; this qgen reads {known}: upgrade it")


@contextmanager
def blaming(place: object, being: str = "read") -> Iterator[None]:
    """Whatever goes wrong inside is put down to that file."""
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise InputError(f"{place}: cannot be {being} ({cause})") from error
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def read_at_most(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        if len(data := file.read(most + 1)) > most:
            raise InputError(f"is larger than the limit of {most // 1_000_000} MB")
    return data


def decode(data: bytes, path: Path) -> str:
    """A code page can only be guessed, so the user is told which one was taken."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    encoding = found["encoding"] or "utf-8"  # it gives up on a short text with a control character
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"is not readable text; {_ADVICE}")
    if not encoding.lower().startswith(("utf", "ascii")):
        message = "%s is not Unicode and was read as %s. If letters come out wrong, %s."
        logging.getLogger("qbank").warning(message, path, encoding, _ADVICE)
    return text.lstrip("\ufeff").rstrip("\x1a")


def replace_file(path: Path, data: bytes) -> None:
    """Write beside the file and rename, so that an interrupted run keeps the old one whole."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    with blaming(path, "written"):
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def put_file(path: Path, data: bytes) -> None:
    """The same, in a folder that may have to be made."""
    with blaming(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, data)


def create_file(path: Path, text: str) -> None:
    """Write a file for the user to edit, but never over one that is there."""
    if os.path.lexists(path):
        raise InputError(f"{path} already exists")
    put_file(path, text.encode())
