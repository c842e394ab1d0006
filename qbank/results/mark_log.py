"""key/marks/: everything that was done at the marking desk, an action a line.

Each sitting appends to a file of its own, and nothing is ever rewritten, so markers merge their
work by copying files. An action names the earlier ones that its marker saw and replaced. Two that
do not know of each other both stand, whatever their computers' clocks say.
"""

import codecs
import hashlib
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from qbank.files.disk import Header, blaming
from qbank.files.roster import file_stem
from qbank.grader.errors import InputError

FOLDER = "marks"
FORMAT = 1
SUFFIX = ".jsonl"


class Action(Struct, tag_field="action", tag=str.lower, omit_defaults=True, kw_only=True):
    id: str
    marker: str = ""
    time: str = ""  # UTC, in ISO 8601
    screen: str = ""  # where the desk shows it
    replaces: list[str] = []


class Marked(Action, kw_only=True):
    answer: str  # a digest of the variant code and of what the marker saw
    student: str
    part: str
    variant: str
    points: float | None = None
    reading: str = ""
    criteria: list[int] | None = None
    comment: str = ""


class Typed(Action, kw_only=True):
    """One answer of a sheet that is typed in."""

    student: str
    part: str
    variant: str
    text: str


class Named(Action, kw_only=True):
    """Whose a scanned page or a sheet is. Without a student, it is set aside."""

    subject: str  # the page's id, or the sheet's digest
    student: str = ""
    variant: str = ""


class Withdrawn(Action, kw_only=True):
    """Replaces other actions by nothing."""


class Undone(Action, kw_only=True):
    undoes: str


AnyAction: TypeAlias = Marked | Typed | Named | Withdrawn | Undone
A = TypeVar("A", bound=Action)


_DECODER: msgspec.json.Decoder[AnyAction] = msgspec.json.Decoder(AnyAction)


class MarkLog:
    def __init__(self, key_folder: Path) -> None:
        self.folder = key_folder / FOLDER
        found = _read_all(key_folder)
        self.actions = {each.id: each for each in sorted(found, key=lambda each: each.time)}
        undone = {each.undoes for each in found if isinstance(each, Undone)}
        self.done = [
            each
            for each in self.actions.values()
            if each.id not in undone and not isinstance(each, Undone)
        ]
        self.replaced = {earlier for each in self.done for earlier in each.replaces}

    def standing(self, kind: type[A]) -> list[A]:
        """Those that were neither undone nor replaced, oldest first."""
        return [a for a in self.done if isinstance(a, kind) and a.id not in self.replaced]

    def names(self) -> dict[str, Named]:
        """By subject, without those on which markers disagree."""
        given: dict[str, dict[tuple[str, str], Named]] = {}
        for each in self.standing(Named):
            given.setdefault(each.subject, {})[each.student, each.variant] = each
        return {subject: own.popitem()[1] for subject, own in given.items() if len(own) == 1}


class Sitting:
    """One marker's file, from the start of the desk until it stops.

    It gets a new name before it grows, so that an older copy of the folder cannot overwrite it.
    """

    def __init__(self, key_folder: Path, marker: str) -> None:
        self._folder, self._marker = key_folder / FOLDER, marker
        self._path, self._size = self._folder / file_name(marker), 0

    def append(self, actions: Iterable[AnyAction]) -> None:
        """They are on the disk when this returns."""
        path, size = self._folder / file_name(self._marker), 0
        with suppress(OSError):  # a file that is gone, torn or in use is left for a new one
            if self._path.stat().st_size == self._size:
                self._path.rename(path)
                size = self._size
        data = encode_log(actions, header=not size)
        self._path, self._size = path, size + len(data)
        with blaming(self._folder, "written"):
            self._folder.mkdir(exist_ok=True)
            with path.open("ab") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())


def file_name(marker: str) -> str:
    """One that no other file has, so that copying it overwrites nothing."""
    return f"{file_stem(marker)}-{date.today()}-{secrets.token_hex(6)}{SUFFIX}"


def log_files(key_folder: Path) -> list[Path]:
    return sorted((key_folder / FOLDER).rglob(f"[!.]*{SUFFIX}"))


def encode_log(actions: Iterable[AnyAction], header: bool = True) -> bytes:
    return msgspec.json.Encoder().encode_lines([*[Header(FORMAT)] * header, *actions])


def decode_log(data: bytes, name: str) -> list[AnyAction]:
    """A last line that was cut short is left out: its marker was never told that it was saved."""
    lines, actions = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True), []
    for number, line in enumerate(lines, 1):
        try:
            if number > 1:
                actions += [_DECODER.decode(line)] if line.strip() else []
            else:
                with blaming(name):
                    msgspec.json.decode(line, type=Header).require(FORMAT)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            if line.endswith((b"\n", b"\r")):
                raise InputError(
                    f"{name}, line {number}: is damaged, or not from the marking desk: "
                    "copy the file again, or delete that line"
                ) from None
    return actions


def digest(*content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:16]


def _read_all(key_folder: Path) -> list[AnyAction]:
    while True:
        paths = log_files(key_folder)
        try:
            return [each for path in paths for each in decode_log(path.read_bytes(), str(path))]
        except OSError as error:
            if log_files(key_folder) == paths:  # otherwise a running desk renamed its file
                raise InputError(f"{error.filename}: cannot be read ({error.strerror})") from error
