"""The output formats. Each is a module, imported only when it is asked for."""

import importlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from qbank.grader.errors import InputError

if TYPE_CHECKING:
    from qbank.document.paper import Outline, Paper
    from qbank.grader.key import Student

FORMATS = {
    "pdf": "qbank.writers.pdf_files",
    "sheet": "qbank.writers.answer_sheets",
    "html": "qbank.writers.html_files",
    "practice": "qbank.practice.static_page",
    "moodle": "qbank.writers.platforms.moodle",
    "canvas": "qbank.writers.platforms.canvas",
    "qti21": "qbank.writers.platforms.qti21",
}


class Format(Protocol):
    """`folder` holds paper/, for what is safe to hand out, and key/, for everything else.

    A format that gives each student files of their own has `write_page` and, to name the files,
    `pages(student, folder)`. They are not written again while they hold, and they are the pieces
    for `finish`. Any other has `write_paper`. Both may run in another process.
    """

    def write_page(self, paper: "Paper", path: Path, folder: Path) -> str | None:
        """Return anything that the user must be told."""

    def write_paper(self, paper: "Paper", folder: Path) -> Any:
        """Return what `finish` needs."""

    def finish(self, exam: "Outline", pieces: Sequence[Any], folder: Path) -> list[str]:
        """Write the files that span all papers. Return anything that the user must be told."""


def parse_formats(names: str | Iterable[str]) -> list[str]:
    text = names if isinstance(names, str) else ",".join(names)
    wanted = text.lower().replace(",", " ").split() or [""]
    if unknown := [name for name in wanted if name not in FORMATS]:
        raise InputError(f"unknown format {unknown[0]!r}: use {', '.join(FORMATS)}")
    return [name for name in FORMATS if name in wanted]


def load_format(name: str) -> Format:
    return importlib.import_module(FORMATS[name])


def pages_of(name: str, student: "Student | None", folder: Path) -> Sequence[Path]:
    pages = getattr(load_format(name), "pages", None)
    return pages(student, folder) if pages else ()
