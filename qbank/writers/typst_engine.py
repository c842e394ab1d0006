"""Compile Typst source, in the fonts that come with it, so that pages look the same everywhere."""

import json
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal, NamedTuple

from qbank.grader.errors import InputError
from qbank.templates import TEMPLATES
from qbank.writers.typst_values import string

_ONE_AT_A_TIME = threading.Lock()  # a Compiler holds the document that it is working on
# Typst keeps the layout of its last documents, 50 MB for a paper. Empty ones push them out.
_DOCUMENTS_REMEMBERED = 11
_QUOTED = re.compile(r"^ *\d+ │[ ╭]*(.+)", re.MULTILINE)  # a line of source in a diagnostic
_BUNDLED = {chr(code) for code in range(128)}  # grows as characters are found in those fonts


class Compiled(NamedTuple):
    data: bytes
    missing: str = ""  # the characters that no font has, which leave gaps


def compile_typst(source: str, format: Literal["pdf", "svg"] = "pdf") -> Compiled:
    """A tagged PDF, or the SVG of a single page. The same source gives the same bytes."""
    foreign = _not_bundled(source)
    with _typesetting():
        compiler = _compiler(bool(foreign) or "<text" in source)  # an SVG may name any font
        # Before rather than after, which spares a process that prints only once.
        for _ in range(_DOCUMENTS_REMEMBERED if format == "pdf" else 0):
            compiler.compile(b"", format="svg")
        data = compiler.compile(source.encode(), format=format)
    return Compiled(data, missing_characters(foreign))


def query_typst(source: str, selector: str) -> Any:
    """The values of the metadata that `selector` finds, in the document's order."""
    import typst

    with _typesetting():
        compiler = typst.Compiler(source.encode(), TEMPLATES / "pages", ignore_system_fonts=True)
        return json.loads(compiler.query(selector, field="value"))


@contextmanager
def _typesetting() -> Iterator[None]:
    import typst

    try:
        with _ONE_AT_A_TIME:
            yield
    except typst.TypstError as error:
        at = "".join(f", in: {line[:120]}" for line in _QUOTED.findall(error.diagnostic)[:1])
        raise InputError(f"the Typst layout failed: {error.message}{at}") from None


def missing_characters(text: str) -> str:
    """Those of `text` that neither the bundled fonts nor this machine's have."""
    return "".join(c for c in _not_bundled(text) if not _can_print(c, system_fonts=True))


@cache
def _compiler(system_fonts: bool) -> Any:
    """Kept, for it remembers its fonts. The machine's are slow to find."""
    import typst

    return typst.Compiler(root=TEMPLATES / "pages", ignore_system_fonts=not system_fonts)


def _not_bundled(text: str) -> str:
    new = [] if text.isascii() else sorted(set(text) - _BUNDLED)
    if new and _can_print("".join(new), system_fonts=False):
        _BUNDLED.update(new)
        return ""
    return "".join(c for c in new if not _can_print(c, system_fonts=False))


@cache
def _can_print(characters: str, system_fonts: bool) -> bool:
    """Typst has no list of a font's characters, but refuses to write PDF/A with one missing."""
    import typst

    shown = " ".join(c for c in characters if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    source = f'#text(font: "New Computer Modern Math", {string(shown)})'
    try:
        with _ONE_AT_A_TIME:
            _compiler(system_fonts).compile(source.encode(), pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True
