"""The canvas format: QTI 1.2 for Classic Quizzes, with an item for each number that is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import product
from pathlib import Path

from qbank.document.paper import Outline, Paper
from qbank.document.question import Part, Question
from qbank.grader.kinds import Matching
from qbank.grader.kinds.base import SCORING_RULES
from qbank.writers.platforms.changes import Change, changes_in, describe
from qbank.writers.platforms.fields import (
    NO_HALF_MARKS,
    Field,
    Form,
    NumberField,
    OptionField,
    Range,
    TextField,
    by_hand,
    form_of,
)
from qbank.writers.platforms.package import Package
from qbank.writers.platforms.whole_menus import additive_form, shared_out
from qbank.writers.platforms.wording import PlatformTypesetter, render_xml

_MOST_DECIMALS = 4  # Canvas rounds what is typed to this many
_FINEST = Decimal(10) ** -_MOST_DECIMALS


@dataclass(frozen=True)
class _Item:
    index: int  # of its part
    place: int | None  # of its entry, in a vector
    form: Form
    points: float

    @property
    def type(self) -> str:
        match self.form.fields:
            case []:
                return "essay_question"
            case [NumberField()]:
                return "numerical_question"
            case [TextField()]:
                return "short_answer_question"
            case [OptionField(is_menu=False)]:
                return "multiple_choice_question"
        return "multiple_dropdowns_question"


@dataclass(frozen=True)
class _Piece:
    code: str
    owner: str
    questions: list[list[str]]  # each question's items
    images: list[str]
    changes: list[Change]


def write_paper(paper: Paper, folder: Path) -> _Piece:
    package = Package(folder, "canvas")
    piece = _Piece(paper.code, paper.student.id if paper.student else "", [], [], [])
    for number, question in enumerate(paper.questions, 1):
        forms = [_form(part) for part in question.parts]
        set = PlatformTypesetter(question, "%24IMS-CC-FILEBASE%24/images/")
        context = {"question": question, "number": number, "forms": forms, "set": set}
        items = _items(question, forms)
        piece.questions.append(
            [render_xml("canvas-item.xml", paper, item=item, **context) for item in items]
        )
        piece.images.extend(package.add_images(set.files))
        piece.changes.extend(changes_in(number, question, forms))
    return piece


def finish(exam: Outline, pieces: Sequence[_Piece], folder: Path) -> list[str]:
    package = Package(folder, "canvas")
    notes = describe("Canvas", (change for piece in pieces for change in piece.changes))
    # Canvas draws every item by itself, so a question of several items cannot be drawn whole.
    drawn = all(len(items) == 1 for piece in pieces for items in piece.questions)
    quizzes = {}
    for variants in [pieces] if drawn else [[piece] for piece in pieces]:
        first, title = variants[0], exam.cover.title
        id = f"quiz-{first.code}"
        quizzes[id] = f"{title} ({first.owner})" if first.owner and not drawn else title
        groups = list(
            zip(exam.places, zip(*(v.questions for v in variants), strict=True), strict=True)
        )
        context = {"id": id, "title": quizzes[id], "groups": groups, "about": exam.cover}
        for name, file in (("canvas-quiz.xml", id), ("canvas-settings.xml", "assessment_meta")):
            text = render_xml(name, exam, **context)
            package.add(f"{id}/{file}.xml", text.encode())
    images = [image for piece in pieces for image in piece.images]
    manifest = render_xml(
        "canvas-manifest.xml", exam, code=exam.code, quizzes=quizzes, images=images
    )
    package.close(manifest)
    if len(quizzes) > 1:
        notes.append(
            f"Canvas cannot draw linked parts together, so each of the {len(quizzes)} variants "
            "is a quiz of its own: assign every student one."
        )
    return notes


def _form(part: Part) -> Form:
    key = part.key
    if isinstance(key.expect, Matching) and key.expect.scoring != "exact":
        form = form_of(part)
        if form.credits:
            form = shared_out(form, "each item of a block earns its share")
        menus = list(map(_numbered, form.fields))
        return replace(form, fields=menus, instruction=SCORING_RULES["proportional"])
    form = additive_form(part)
    # By the edges of what is right: 0.00994 is right for 0.0100, and has a decimal more.
    if any(
        number.precision.places(edge) > _MOST_DECIMALS
        for number in key.expect.numbers()
        for edge in (number.ranges()[0][:2] if number.value else [0])
    ):
        return by_hand(key, "a key with more than four decimals is marked by hand")
    form = replace(form, fields=list(map(_only_right_ranges, form.fields)))
    changes = list(form.changes)
    if any(number.ranges()[-1].credit < 1 for number in key.expect.numbers()):
        changes.append(NO_HALF_MARKS)
    credits = [o.credit for f in form.fields if isinstance(f, OptionField) for o in f.options]
    if any(0 < credit < 1 for credit in credits) and key.expect.rule():
        changes.append("no half marks for ticked options with one error")
    if form.fields and any(mistake.credit for mistake in key.mistakes):
        changes.append("no part marks for a named mistake")
    fields = list(map(_not_read_as_zero, form.fields))
    if fields != list(form.fields):
        changes.append("a key of zero is compared as text")
    return Form(fields, form.instruction, changes)


def _only_right_ranges(field: Field) -> Field:
    """Canvas takes every numeric condition for a right answer."""
    if not isinstance(field, NumberField):
        return field
    ranges = [
        Range(low.quantize(_FINEST, ROUND_CEILING), high.quantize(_FINEST, ROUND_FLOOR))
        for low, high, credit, _ in field.ranges
        if credit == 1
    ]
    return replace(field, ranges=[each for each in ranges if each.low <= each.high])


def _numbered(menu: Field) -> Field:
    """Canvas's report leaves out a menu that was skipped, so each option says whose it is."""
    assert isinstance(menu, OptionField)
    options = [option._replace(text=f"{menu.label} {option.text}") for option in menu.options]
    return replace(menu, options=options)


def _not_read_as_zero(field: Field) -> Field:
    """Canvas reads any text that is not a number as 0, which must then not be right."""
    if not isinstance(field, NumberField) or not any(r.low <= 0 <= r.high for r in field.ranges):
        return field
    edges = (edge.normalize() for edge in field.ranges[0][:2])
    values = dict.fromkeys([field.answer, Decimal(0), *edges])
    zeros = [sign + f"{0:.{places}f}" for sign, places in product(("", "-"), range(6))]
    return TextField(list(dict.fromkeys([*(f"{x:f}" for x in values), *zeros])), field.label)


def _items(question: Question, forms: Sequence[Form]) -> Iterator[_Item]:
    for index, (part, form) in enumerate(zip(question.key.parts, forms, strict=True)):
        if len(form.fields) > 1 and not isinstance(form.fields[0], OptionField):
            for place, field in enumerate(form.fields, 1):
                share = part.points / len(form.fields)
                yield _Item(index, place, replace(form, fields=[field]), share)
        else:
            yield _Item(index, None, form, part.points)
