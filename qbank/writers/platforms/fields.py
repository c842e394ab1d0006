"""Our kinds of answer, as the few fields that every learning platform can mark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations, product
from typing import NamedTuple, TypeAlias

from qbank.document.question import Part
from qbank.grader.key import Mistake, PartKey
from qbank.grader.kinds import Choice, Matching, Number, Partition, Selection, Text, Vector, Written
from qbank.grader.kinds.base import SCORING_RULES, block_credit
from qbank.grader.kinds.options import ROMAN
from qbank.grader.precision import Band, Precision
from qbank.writers.fields import field_of

NO_HALF_MARKS = "no half marks for a number that is rounded too much"
_SCALED = Precision("decimals", 3)
_MOST_GROUPS_IN_ANY_ORDER = 4


class Range(NamedTuple):
    low: Decimal
    high: Decimal
    credit: float = 1
    feedback: str = ""  # Markdown


class Option(NamedTuple):
    text: str  # Markdown among radio buttons, plain text in a menu
    credit: float
    feedback: str = ""


@dataclass(frozen=True)
class NumberField:
    answer: Decimal
    ranges: Sequence[Range]  # the first that holds the entry decides
    label: str = ""


@dataclass(frozen=True)
class OptionField:
    options: Sequence[Option]
    is_menu: bool = False
    label: str = ""


@dataclass(frozen=True)
class TextField:
    accepted: Sequence[str]  # in either case
    label: str = ""


Field: TypeAlias = NumberField | OptionField | TextField


@dataclass(frozen=True)
class Form:
    """One part on a platform. Its fields share its points; with none, a person marks it."""

    fields: Sequence[Field]
    instruction: str
    changes: Sequence[str] = ()
    credits: Sequence[float] = ()  # in place of shares: what 0, 1, 2, ... wrong fields earn

    @property
    def lists_options(self) -> bool:
        """Whether the options must be printed, since the fields do not show them."""
        return not any(isinstance(f, OptionField) and not f.is_menu for f in self.fields)


def form_of(part: Part) -> Form:
    key = part.key
    match expect := key.expect:
        case Number():
            instruction = _plain_number(expect.precision, expect.carrying())
            return Form([_number(expect, key.mistakes)], instruction)
        case Vector():
            return _vector(expect)
        case Choice():
            return _choice(part)
        case Selection() | Matching():
            return _block(expect)
        case Partition():
            return _partition(expect)
        case Text() if "*" not in "".join(expect.accepted):  # Moodle's wildcard
            return Form([TextField(expect.accepted)], expect.instruction())
        case Written():
            return Form([], expect.instruction())
    return by_hand(key, f"a {expect.kind} is marked by hand")


def by_hand(key: PartKey, change: str) -> Form:
    return Form([], key.expect.instruction(), [change])


def _block(expect: Matching | Selection) -> Form:
    if isinstance(expect, Matching):
        labels = [f"({numeral})" for numeral in ROMAN]
        items = list(zip(labels, expect.slots, expect.right, strict=False))
    else:
        yes_or_no = {"Yes": "Yes", "No": "No"}
        items = [(f"{k}:", yes_or_no, "Yes" if k in expect.right else "No") for k in expect.options]
    menus = [
        OptionField([Option(name, name == right) for name in options], True, label)
        for label, options, right in items
    ]
    instruction = SCORING_RULES[expect.scoring]
    if isinstance(expect, Selection):
        how_many = " (one or two do)" if expect.one_or_two else ""
        instruction = f"say for each whether it applies{how_many}; {instruction}"
    elif expect.scoring == "proportional":
        return Form(menus, instruction)
    credits = [block_credit(expect.scoring, errors, len(menus)) for errors in range(len(menus))]
    return Form(menus, instruction, credits=credits)


def _plain_number(precision: Precision, carrying: str) -> str:
    form = "digits and a decimal point only, no fraction or comma"
    return "; ".join(filter(None, [precision.describe(), carrying, form]))


def _range(low: float, high: float, credit: float = 1, feedback: str = "") -> Range:
    lower, upper = (Decimal(repr(edge + 0.0)).normalize() for edge in (low, high))
    return Range(lower, upper, credit, feedback)


def _number(number: Number, mistakes: Sequence[Mistake] = ()) -> NumberField:
    """As for the grader, a named mistake outranks the half marks of a number that is close."""
    own = [_range(*each) for each in number.ranges()]
    named = [
        _range(low, high, mistake.credit, mistake.feedback)
        for mistake in mistakes
        for low, high, credit in mistake.expect.numbers()[0].ranges()
        if credit == 1
    ]
    full, half = [r for r in own if r.credit == 1], [r for r in own if r.credit < 1]
    return NumberField(Decimal(number.answer), [*full, *named, *half])


def option(text: str, credit: float, mistake: Mistake | None) -> Option:
    """An answer that can be picked, and the named mistake that it would be."""
    if credit < 1 and mistake:
        return Option(text, max(credit, mistake.credit), mistake.feedback)
    return Option(text, credit)


def _choice(part: Part) -> Form:
    options = []
    for name, label, text, is_right in field_of(part, solved=True).options:
        mistake = next((m for m in part.key.mistakes if m.expect.credit(name) == 1), None)
        options.append(option(f"{label} {text}".lstrip(), is_right, mistake))
    return Form([OptionField(options)], "choose one")


def _partition(expect: Partition) -> Form:
    any_order = len(expect.groups) <= _MOST_GROUPS_IN_ANY_ORDER
    accepted = [
        slash.join(comma.join(group) for group in groups)
        for groups in (permutations(expect.groups) if any_order else [expect.groups])
        for comma, slash in product((",", ", "), ("/", " / "))
    ]
    instruction = (
        "commas within a group and / between groups; each group in increasing or alphabetical "
        "order, and the groups in the order of their first items"
    )
    return Form([TextField(accepted)], instruction, ["groups must be typed in a stated order"])


def _vector(expect: Vector) -> Form:
    fields, precision = list(map(_number, expect.components)), expect.components[0].precision
    rule = "in increasing order; " if expect.up_to == "order" else ""
    if expect.is_whole_only:
        first = next(number for number in expect.components if float(number.answer))
        sign = -1 if first.value < 0 and expect.up_to != "positive-multiple" else 1
        if expect.up_to == "sign":
            rule = "with the sign that makes the first non-zero entry positive; "
            fields = [_signed(field, sign) for field in fields]
        else:
            either = " or −1" if expect.up_to == "positive-multiple" else ""
            rule = f"the {expect.up_to.replace('-', ' ')} whose first non-zero entry is 1{either}; "
            low, high = sorted(sign * abs(edge) for edge in first.bands[0])
            fields = [_divided(number, (low, high)) for number in expect.components]
            precision = _SCALED
    fields = [replace(field, label=f"Entry {at}:") for at, field in enumerate(fields, 1)]
    changes = ["a vector's order, sign or scale is fixed by an instruction"] if rule else []
    instruction = rule + _plain_number(precision, expect.carrying())
    if expect.is_whole_only:
        return Form(fields, instruction, [*changes, NO_HALF_MARKS], credits=[1])
    if len(fields) > 1 and any(field.answer in (0, 1) for field in fields):
        changes.append("an entry of 0 or 1 earns its share, even with no other entry right")
    return Form(fields, instruction, changes)


def _signed(field: NumberField, sign: int) -> NumberField:
    edges = (sorted((sign * r.low, sign * r.high)) for r in field.ranges if r.credit == 1)
    return NumberField(sign * field.answer + 0, [Range(low, high) for low, high in edges])


def _divided(number: Number, divisor: Band) -> NumberField:
    corners = [edge / by for edge in number.bands[0] for by in divisor]
    answer = _SCALED.format(number.value / (sum(divisor) / 2))
    return NumberField(Decimal(answer), [_range(*_SCALED.outwards(min(corners), max(corners)))])
