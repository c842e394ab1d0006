"""A question's template: stories in TOML front matter, then Markdown in @sections."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
import jinja2.ext
import msgspec

from qbank.authoring import macros
from qbank.authoring.errors import AuthoringError
from qbank.authoring.markdown_question import MarkdownQuestion, load_question
from qbank.authoring.parts import PartWording
from qbank.document.question import LANGUAGES
from qbank.files.edits import until_edited

_FRONT_MATTER = re.compile(r"\+\+\+\n(.*?)^\+\+\+\n", re.DOTALL | re.MULTILINE)
_SECTION = re.compile(
    r"^[ \t]*@(?:(part|option|criterion|mistake) +(\S+)|(text|hint|solution|r|python)\b)[ \t]*",
    re.MULTILINE,
)
_OPTIONAL_PART = re.compile(
    r"^@part\? +([\w-]+)(.*?)(?=^@part|^@text|\Z)", re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class Template:
    name: str
    stories: Sequence[Mapping[str, Any]]
    topics: Sequence[str]
    sets_up: Mapping[str, Sequence[str]] | None  # for a part, the later ones that need its text
    source: str
    environment: jinja2.Environment

    @cached_property
    def body(self) -> jinja2.Template:
        """Compiled late, since planning reads the topics of many templates and asks few."""
        try:
            return self.environment.from_string(self.source)
        except jinja2.TemplateSyntaxError as error:
            raise AuthoringError(f"{self.name}, line {error.lineno}: {error.message}") from None

    def render(self, context: Mapping[str, Any]) -> tuple[str, dict[str, PartWording]]:
        """The opening statement, and each part's wording by id."""
        statement, *rest = _SECTION.split(self.body.render(context))
        parts: dict[str, PartWording] = {}
        part, lead = None, ""
        for named, name, plain, text in zip(*[iter(rest)] * 4, strict=True):
            text = _tidy(text)
            if plain == "text":
                lead = text
            elif named == "part":
                part = parts[name] = PartWording(lead, text)
                lead = ""
            elif part is None:
                raise AuthoringError(f"{self.name}: @{named or plain} comes before any @part")
            elif named:
                (part.mistakes if named == "mistake" else part.options)[name] = text
            elif plain in LANGUAGES:
                part.code[plain] = f"{part.code.get(plain, '')}\n\n{text}".lstrip()
            else:
                setattr(part, plain, text)
        return _tidy(statement), parts


def _tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", text).strip()


class _Sections(jinja2.ext.Extension):
    """As an extension, so that included files are read like the template itself."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        optional = _OPTIONAL_PART.sub(r"{% if asked('\1') %}@part \1\2{% endif %}", source)
        return _without_tag_lines(optional)


@until_edited
def _environment(folders: tuple[Path, ...]) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        undefined=jinja2.StrictUndefined,
        finalize=macros.display,
        auto_reload=False,
        keep_trailing_newline=True,  # or a section after an include would not start its line
        extensions=[_Sections],
    )
    environment.globals |= macros.GLOBALS
    environment.filters |= macros.FILTERS
    return environment


@until_edited
def load_template(name: str, folders: tuple[Path, ...]) -> Template | MarkdownQuestion:
    """A whole path names a Markdown question, which never goes near Jinja."""
    if Path(name).is_absolute():
        return load_question(Path(name), folders)
    environment = _environment(folders)
    try:
        assert environment.loader
        source = environment.loader.get_source(environment, name)[0].lstrip("\ufeff")
        front = _FRONT_MATTER.match(source)
        data = tomllib.loads(front[1]) if front else {}
        if shared := data.get("stories"):
            data["story"] = tomllib.loads(
                environment.loader.get_source(environment, shared)[0].lstrip("\ufeff")
            )["story"]
        sets_up = msgspec.convert(data.get("sets_up"), dict[str, list[str]] | None)
    except jinja2.TemplateNotFound as error:
        raise AuthoringError(f"the template {error.name} is missing") from None
    except tomllib.TOMLDecodeError as error:
        raise AuthoringError(f"{name}, front matter: {error}") from None
    except msgspec.ValidationError:
        raise AuthoringError(f'{name}: write sets_up as {{ part = ["later-part"] }}') from None
    # Blank lines stand in for the front matter, so that errors name the right line.
    body = "\n" * front[0].count("\n") + source[front.end() :] if front else source
    return Template(name, data.get("story", ()), data.get("topics", ()), sets_up, body, environment)


def _without_tag_lines(source: str) -> str:
    """A line that holds only a {% tag %} leaves no blank line, which would split a paragraph.

    Jinja's trim_blocks would also swallow the line break after a tag that ends a sentence.
    """
    return re.sub(r"^[ \t]*(\{%(?:(?!%\}).)*?)-?%\}[ \t]*\n", "\\1\n%}", source, flags=re.MULTILINE)
