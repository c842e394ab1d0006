"""Find what would print broken in a user's wording, and the line that it came from."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from qbank.authoring.errors import AuthoringError
from qbank.authoring.images import image_path, read_image
from qbank.catalogue import Entry
from qbank.document import markdown
from qbank.document.figure import Figure
from qbank.document.maths_parse import MathError
from qbank.document.question import Question
from qbank.files.edits import until_edited
from qbank.files.settings import SettingsFile
from qbank.grader.errors import InputError

_HTML = re.compile(r"</?(?:br|hr|img|div|span|table|sub|sup|em|strong|center|code|pre|ul)\b[^<>]*>")
_CLOSING_TAG = re.compile(r"</\w+>")
_BROKEN_IMAGE = re.compile(r"!\[[^\]]*\]\([^)]*\)")
_QUOTED = re.compile(r"“(.*)”|\$(.*)\$")
_LEAST_MATCH = 4  # characters


class Flaw(NamedTuple):
    message: str
    quoted: str


@lru_cache(maxsize=4096)
def first_flaw(text: str) -> Flaw | None:
    try:
        markdown.to_plain(text)  # which reads every formula
        tokens = [child for token in markdown.parse(text) for child in token.children or []]
    except MathError as error:
        quoted = _QUOTED.search(str(error))
        return Flaw(str(error), (quoted[1] or quoted[2]) if quoted else text)
    for token in tokens:
        if re.match(r"\w{2,}:|www\.|.*\.[a-z]{2,4}$", address := token.meta.get("refused", "")):
            return Flaw(f"the link {address} must start with https://, http:// or mailto:", address)
        if token.type == "text":
            tag = _HTML.search(token.content) or _CLOSING_TAG.search(token.content)
            if tag and tag[0] in text:  # and not escaped
                return Flaw(f"the HTML {tag[0]} would print as it is: use Markdown", tag[0])
            if image := _BROKEN_IMAGE.search(token.content):
                return Flaw(f"{image[0]} is no image: put a name with spaces in < >", image[0])
    return None


def place_of(quoted: str, files: Iterable[SettingsFile]) -> tuple[Path, int] | None:
    """The line most like `quoted`, which Jinja or TOML's escapes may have changed a little."""
    best, place = min(_LEAST_MATCH, len(quoted)) - 1, None
    matcher = SequenceMatcher(b=quoted.replace("\\\\", "\\"), autojunk=False)
    for file in files:
        for number, line in enumerate(file.text.split("\n"), 1):
            matcher.set_seq1(" ".join(line.replace("\\\\", "\\").split()))
            match = matcher.find_longest_match()
            # A flaw is quoted from its start, and the quotation may run on into the next line.
            if (size := match.size * (1 if match.b else 3)) > best and match.size > 2:
                best, place = size, (file.path, number)
    return place


def proofread_instructions(text: str, source: SettingsFile) -> None:
    """They can hold no image."""
    flaw = first_flaw(text)
    for name in map(unquote, () if flaw else markdown.figures_in(text)):
        flaw = Flaw(f"the image {name} cannot be shown in instructions: use `logo`", name)
    if flaw:
        raise _error(flaw, [source])


def proofread(entry: Entry, question: Question) -> dict[str, Figure]:
    """Raises at a flaw in wording that may be a bank's. Returns the image files that it shows."""
    images: dict[str, Figure] = {}
    if not (paths := _own_files(entry)):
        return images
    for text in filter(None, [*question.paper_texts(), *question.key_texts()]):
        if flaw := first_flaw(text):
            raise _error(flaw, map(SettingsFile.read, paths))
        for name in set(markdown.figures_in(text)) - question.figures.keys():
            images[name] = _image(name, text, paths, entry.template_folders[0])
    return images


@until_edited
def _own_files(entry: Entry) -> list[Path]:
    if entry.is_markdown or len(entry.template_folders) == 1:
        return []
    bank = entry.template_folders[0]
    paths = [path for path in entry.wording_files().values() if path.is_relative_to(bank)]
    paths += [entry.source] if isinstance(entry.source, Path) else []
    paths += sorted(bank.glob("concepts/*.toml")) if entry.is_concept else []
    return paths


def _image(name: str, text: str, paths: list[Path], root: Path) -> Figure:
    try:
        if f"(figure:{name})" in text:
            raise InputError(f"the figure {name!r} is shown but never made")
        beside = next((p for p in paths if (p.parent / unquote(name)).is_file()), paths[0])
        return read_image(image_path(name, beside, root))
    except InputError as error:
        quoted = f'figure("{name}' if "never made" in str(error) else f"]({unquote(name)}"
        raise _error(Flaw(str(error), quoted), map(SettingsFile.read, paths)) from None


def _error(flaw: Flaw, files: Iterable[SettingsFile]) -> AuthoringError:
    place = place_of(flaw.quoted, files)
    return AuthoringError(f"{place[0]}, line {place[1]}: {flaw.message}" if place else flaw.message)
