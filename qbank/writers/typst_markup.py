"""Markdown as Typst content. Wording goes in as strings, and text.typ says how it looks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from markdown_it.token import Token
from markupsafe import Markup

from qbank.document import markdown
from qbank.document.figure import Figure
from qbank.document.logo import data_uri
from qbank.document.maths_numbers import with_stand_ins
from qbank.document.maths_parse import parse
from qbank.document.maths_text import to_text
from qbank.document.question import Part
from qbank.writers.fields import Option, are_short, field_of
from qbank.writers.typst_maths import to_typst, wide_pieces
from qbank.writers.typst_values import string, value

_MARKUP = {
    "strong_open": "#strong[",
    "em_open": "#emph[",
    "blockquote_open": "#quote(block: true)[",
    **dict.fromkeys(("strong_close", "em_close", "blockquote_close"), "]"),
    "bullet_list_open": "#list(",
    **dict.fromkeys(("bullet_list_close", "ordered_list_close", "table_close"), ")"),
    **dict.fromkeys(("list_item_open", "th_open", "td_open"), "["),
    **dict.fromkeys(("list_item_close", "th_close", "td_close"), "],"),
    "thead_open": "(",
    "thead_close": "),",
    "softbreak": " ",
    "hardbreak": "#linebreak()",
}
_PARAGRAPHS = {"figure": ("", ""), "working": ("#working[", "]")}
_DATA = {"table_open", "fence", "math_block", "figure"}
_TALL = re.compile(r"\\(?:displaystyle|[dt]?frac|binom|begin|left|Big)")
_SPACES = re.compile(r"[ \t]{2,}")


class TypstSetter:
    """A figure that is not given becomes its alt text."""

    def __init__(self, figures: Mapping[str, Figure] | None = None) -> None:
        self.figures = figures or {}
        self.target = markdown.Target(_formula, self._figure)
        self.inline_target = markdown.Target(_formula, self._inline_figure)

    def block(self, text: str) -> Markup:
        return Markup(f"[{self._render(text, self.target)}]" if text.strip() else "none")

    def inline(self, text: str) -> Markup:
        """The same without the paragraph around a one-paragraph text, such as an option."""
        source = self._render(text, self.inline_target).removesuffix("#parbreak()")
        return Markup(source.removeprefix("#working") if _is_one_formula(text) else f"[{source}]")

    def field(self, part: Part, solved: bool = False) -> Markup:
        """A part's Field, as fields.typ takes it. Only if `solved` does it hold the answer."""

        def listed(options: Sequence[Option]) -> list[dict[str, object]]:
            return [option._asdict() | {"text": self.inline(option.text)} for option in options]

        def row(options: Sequence[Option]) -> dict[str, object]:
            return {"options": listed(options), "short": are_short(options)}

        field = field_of(part, solved)
        items = [
            {"label": item.label, "text": self.inline(item.text), **row(item.options)}
            for item in field.items
        ]
        shown = {"shape": field.shape, "instruction": field.instruction, **row(field.tickable)}
        legend = listed(field.legend if items else ())
        return Markup(value(shown | {"legend": legend, "items": items}))

    def _render(self, text: str, target: markdown.Target) -> str:
        # The stages of a line of working stand apart only because browsers cannot wrap formulas.
        return markdown.render(text.replace(r"$ $\displaystyle {}", " "), _outline, target)

    def _inline_figure(self, name: str, alt: str) -> str:
        """Beside its option's letter, and not in the middle of the page."""
        width = f"{min(self.figures[name].size[0], 5)}in" if name in self.figures else "auto"
        return f"#box(width: {width}, baseline: 50% - 0.3em)[{self._figure(name, alt)}]"

    def _figure(self, name: str, alt: str) -> str:
        if name not in self.figures:
            return f"#emph({string(f'[Figure: {alt}]')})"
        figure = self.figures[name]
        svg = picture(figure.data, figure.type, *figure.size)
        return f"#plot({string(svg)}, {figure.size[0]}in, {string(alt)})"


def _is_one_formula(text: str) -> bool:
    return text.startswith(r"$\displaystyle") and text.endswith("$") and text.count("$") == 2


def picture(data: bytes, type: str, width: float, height: float) -> str:
    """As SVG, since Typst source can hold only text. A PNG goes inside one of this shape."""
    if type == "svg":
        return data.decode()
    size = f'width="{width}" height="{height}"'
    image = f'<image {size} preserveAspectRatio="xMinYMid" href="{data_uri(data, type)}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'


def _formula(tex: str, display: bool) -> str:
    return with_stand_ins(lambda outline: _converted(outline, display), tex)


@lru_cache(maxsize=4096)
def _converted(tex: str, display: bool) -> str:
    row = parse(tex)
    source = f"#formula({string(to_text(tex))}, ${to_typst(row, display)}$)"
    if display or _TALL.search(tex):
        source = f"#tall[{source}]"
    if pieces := [f"${to_typst(piece, display)}$" for piece in wide_pieces(row)]:
        source = f"#fitted({', '.join(pieces)})[{source}]"
    return f"#displayed[{source}]" if display else source


@lru_cache(maxsize=4096)
def _outline(text: str) -> str:
    return "".join(_source(markdown.parse(text)))


def _source(tokens: list[Token]) -> Iterator[str]:
    for at, token in enumerate(tokens):
        match token.type:
            case "inline":
                yield from _source(token.children or [])
            case "text":
                if at and tokens[at - 1].type == "math_inline" and token.content.startswith("-"):
                    yield "#sym.wj"  # as in $k$-fold
                yield "#" + string(_SPACES.sub(" ", markdown.with_minus_signs(token.content)))
            case "code_inline":
                yield f"#code({string(token.content)})"
            case "link_open":
                yield f"#link({string(str(token.attrs['href']))})["
            case "link_close":
                yield "]#" + string(token.content)
            case "fence":
                yield f"#printout({string(token.content.rstrip())})"
            case "image" | "math_inline" | "math_inline_double" | "math_block":
                yield markdown.slot(token)
            case "paragraph_open":
                yield _paragraph(tokens, at)[0]
            case "paragraph_close":
                yield _paragraph(tokens, at - 2)[1]
            case "ordered_list_open":
                yield f"#enum(start: {token.attrs.get('start', 1)}, "
            case "table_open":
                yield f"#data-table(({''.join(_alignments(tokens[at:]))}), "
            case name:
                yield _MARKUP.get(name, "")


def _paragraph(tokens: list[Token], at: int) -> tuple[str, str]:
    """What goes around the paragraph that opens there."""
    own, _, _, *after = (str(token.attrs.get("class", token.type)) for token in tokens[at : at + 4])
    plain = ("#lead-in[", "]") if _DATA.intersection(after) else ("", "#parbreak()")
    return _PARAGRAPHS.get(own, plain)


def _alignments(table: Iterable[Token]) -> Iterator[str]:
    for token in table:
        if token.type == "thead_close":
            return
        if token.type == "th_open":
            yield str(token.attrs.get("style", "left")).removeprefix("text-align:") + ", "
