"""What a part shows, decided once. Each writer only draws it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from qbank.document.markdown import escape
from qbank.document.question import Part
from qbank.grader import kinds
from qbank.grader.kinds.options import ROMAN, Options, is_lettered
from qbank.grader.understood import formula_tex

Shape: TypeAlias = Literal[
    "one",  # tick one of `options`
    "several",  # tick any of `options`, or none
    "table",  # tick one of `options` for each of `items`
    "gaps",  # tick one of each item's own options
    "short",  # a box for a number
    "long",  # a box for a line
    "essay",
    "drawing",
]

_ASKS_FOR_A_DRAWING = re.compile(r"(?:\b(?:Draw|Sketch|Plot)|\b(?:and|then) (?:draw|sketch))\b")


class Option(NamedTuple):
    key: str  # what a student types for it
    label: str  # "A.", or nothing where the text is its own key
    text: str  # Markdown
    right: bool


class Item(NamedTuple):
    label: str  # "(ii)"
    text: str  # Markdown
    options: Sequence[Option]


class Field(NamedTuple):
    shape: Shape
    instruction: str  # for somebody who has the field before them
    options: Sequence[Option] = ()
    items: Sequence[Item] = ()
    tickable: Sequence[Option] = ()  # the boxes, where they form a single list

    @property
    def legend(self) -> Sequence[Option]:
        """The options that must be spelt out wherever only their letters can be picked."""
        return self.options if any(option.label for option in self.options) else ()


def are_short(options: Sequence[Option]) -> bool:
    """Whether the options read well side by side."""
    return all(len(option.text) < 22 for option in options)


def field_of(part: Part, solved: bool = False) -> Field:
    """Unless `solved`, nothing in it depends on the answer."""
    expect = part.expect
    right: Sequence[str] = getattr(expect, "right", ()) if solved else ()
    match expect:
        case kinds.Choice():
            options = _options(part.options[0], right)
            return Field("one", "tick one", options, tickable=options)
        case kinds.Selection():
            options = _options(part.options[0], right)
            # No tick at all is no answer, so "none" has a box too.
            nothing = Option("none", "", "None of them", solved and not right)
            tickable = options if expect.one_or_two else [*options, nothing]
            return Field("several", expect.rule(), options, tickable=tickable)
        case kinds.Matching():
            items = [
                Item(f"({ROMAN[at]})", text, _options(part.options[at], right[at : at + 1]))
                for at, text in enumerate(part.items)
            ]
            instruction = f"one for each; {expect.rule()}"
            if not part.shares_options:
                return Field("gaps", instruction, items=items)
            return Field("table", instruction, _options(part.options[0], ()), items)
        case kinds.Written():
            return Field("drawing" if _ASKS_FOR_A_DRAWING.search(part.prompt) else "essay", "")
    return Field("short" if isinstance(expect, kinds.Number) else "long", expect.instruction())


def _options(options: Options, right: Sequence[str]) -> list[Option]:
    lettered = is_lettered(options)
    return [Option(key, f"{key}." * lettered, text, key in right) for key, text in options.items()]


def shown_answer(expect: kinds.Expected) -> str:
    """A right or a mistaken answer, in Markdown."""
    if isinstance(expect, kinds.Formula):
        return rf"$\displaystyle {formula_tex(expect)}$"
    return escape(expect.answer.replace("-", "−") if expect.numbers() else expect.answer)
