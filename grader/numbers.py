"""Read a typed number."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from qbank.grader import syntax
from qbank.grader.errors import Undefined, Unreadable
from qbank.grader.tree import evaluate

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yij]|jun|jul|aug|sep|o[ck]t|nov|de[csz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{1,4}}[-./ ]+{_MONTH}(?:[-./ ]+\d{{2,4}})?|{_MONTH}[-./ ]+\d{{1,4}}"
    r"|(?:\d{4}-\d\d-\d\d|\d\d?([-./])\d\d?\1(?:19|20)\d\d)(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
_ALTERNATIVES = re.compile(r"\b(?:or|not|to)\b|;|[<>!]=?|\d\s*,\s+\D+=", re.IGNORECASE)
# Words that scale a number, which must not be dropped as if they were a unit.
_MULTIPLIER = re.compile(
    r"\b(?:ks?|[mb]n|mio|mln|mrd|[mb]ill?|pct|(?:m|b|tr)il[lj]i?(?:on|ard)\w*|lakhs?|crores?"
    r"|hundred\w*|thousand\w*|tusen|p(?:er ?|ro)(?:[csz]ents?|mille?))\b",
    re.IGNORECASE,
)
# Words after a space, or a unit's symbol with or without one; perhaps with a power, as in kg/m².
_TRAILING_WORDS = re.compile(
    r"(?: [^\W\d_]{2}\D*?| ?(?:° ?[CF]?|[kcmμ]?[gmlL]|[hst])(?:/[^\W\d]+)?)(?:\^?\(?[23]\)?)?$"
)


class Reading(NamedTuple):
    value: float
    places: int | None = None  # decimal places typed; None for arithmetic
    figures: int = 0


@lru_cache(maxsize=65_536)
def read_number(typed: str, unit: str = "") -> tuple[Reading, ...]:
    """Every value that `typed` can honestly mean: one, or two as for `4,810` and `4.8m`."""
    text = syntax.normalise(typed)
    if _DATE.fullmatch(text):
        raise Unreadable("a spreadsheet turned a fraction into a date; type it as a decimal")
    if unit:
        text = text.removesuffix(syntax.normalise(unit)).rstrip()
    if _ALTERNATIVES.search(text):
        raise Unreadable("give one number")
    # In "p = 81/109 ≈ 0.743" the answer is what comes last.
    text = re.split("[=≈~]", text)[-1].strip(" $€£").removesuffix(".")
    text = re.sub(r"(?<=\d) ?[xX] ?(?=10\^)", "*", text)
    text = re.sub(r" ?per ?cent$", "%", text)
    try:
        return _values(text)
    except Unreadable:
        words = _TRAILING_WORDS.search(text)
        if not words or _MULTIPLIER.search(words[0]):
            raise
        found = _values(text[: words.start()])
        return (*found, *map(_in_millions, found)) if words[0].strip() == "m" else found


def _in_millions(reading: Reading) -> Reading:
    places = None if reading.places is None else reading.places - 6
    value = float(Decimal(repr(reading.value)).scaleb(6))
    return Reading(value, places, reading.figures) if math.isfinite(value) else reading


def _values(text: str) -> tuple[Reading, ...]:
    found = _numerals(text) or _arithmetic(text)
    if not all(math.isfinite(reading.value) for reading in found):
        raise Unreadable("this number is too large")
    return tuple(found)


def _numerals(text: str) -> list[Reading]:
    sign = -1 if text.startswith("-") else 1
    shift = 2 if text.endswith("%") else 0
    digits = text.removeprefix("-" if sign < 0 else "+").removesuffix("%").strip()
    found = []
    for mark in syntax.decimal_marks(digits):
        if (number := syntax.numeral(digits, mark)) is not None:
            _, figures, exponent = number.as_tuple()
            value = sign * float(number.scaleb(-shift))
            found.append(Reading(value, shift - int(exponent), len(figures)))
    return found


def _arithmetic(text: str) -> list[Reading]:
    found = []
    for tree in syntax.readings(text):
        try:
            found.append(Reading(float(evaluate(tree, float))))
        except (Undefined, OverflowError):
            continue
    if not found:
        raise Unreadable("this has no finite value")
    return found
