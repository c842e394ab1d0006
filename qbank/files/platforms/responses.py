"""From the responses in one attempt at a quiz to answers by part.

A platform draws each question's variant by itself, so the code in the question's text tells which.
"""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from qbank.files.submissions import Entry, Identity, Note
from qbank.grader.key import QuestionKey, part_label
from qbank.grader.kinds import Choice, Expected, Formula, Matching, Selection, Vector, Written
from qbank.grader.kinds.options import ROMAN, Options, find_option, is_lettered

# A question's number on the paper and its key, by its code.
FindQuestion: TypeAlias = Callable[[str], tuple[int, QuestionKey] | None]

# A platform may drop the space around a code, so it is looked for within words too.
_CODE = re.compile(r"(?=([2-9A-Z]{4}-[2-9A-Z]{4})(?:\s*\(([a-z])(?:\.([1-9][0-9]?))?\))?)")
_ANSWER_BOX = re.compile(r"answer box ([0-9]+[a-z])\b", re.I)
_FIRST_FIELD = re.compile(r"(\D{0,20})1(\D{0,20}?[:：])")
_ESSAY_LETTER = re.compile(r"(?<!\S)\(([a-z])\)")
# Most of Moodle's formats have three spaces for a line break.
_LETTER_ON_A_NEW_LINE = re.compile(r"(?:^|\n|   )\s*\(([a-z])\)")
_NUMBERED_OPTION = re.compile(r"\(([ivx]+)\) (.*)")
_MAY_BE_CUT = (
    "in this format Moodle cuts a formula or a written answer short at a < with no space "
    "after it: download “HTML table”, and grade that"
)


class Response(NamedTuple):
    question: str  # the text that the student saw
    answer: str


class Attempt(NamedTuple):
    identity: Identity
    line: int
    responses: Sequence[Response]
    by_part: bool = False  # each response is to one part, which its text names
    is_submitted: bool = True
    may_be_cut: bool = False  # the download's format shortens free text


class Asked(NamedTuple):
    number: int
    question: QuestionKey
    letter: str
    place: int  # in a vector, from 1; else 0


def identify(text: str, find: FindQuestion) -> Asked | None:
    # A code that names a part outranks a bare one, which may stand in a figure's file name.
    for code, letter, place in sorted(_CODE.findall(text), key=lambda match: not match[1]):
        if found := find(code):
            return Asked(*found, letter, int(place or 0))
    return None


def entry_of(attempt: Attempt, find: FindQuestion) -> Entry:
    entry = Entry(attempt.identity, attempt.line)
    questions, boxes = [], []
    for text, answer in attempt.responses:
        answer = "" if answer == "-" else answer
        if asked := identify(text, find):
            questions.append((asked, answer))
        elif box := _ANSWER_BOX.search(text):
            boxes.append((box[1].lower(), answer))
        elif answer:
            message = f"the question {text[:60]!r} has no code of this exam"
            entry.notes.append(Note("unknown-part", entry.line, message))
    labels: list[str] = []
    vectors: dict[str, list[str]] = {}
    for (number, question, letter, place), answer in questions:
        parts = {part_label(number, at): part.expect for at, part in enumerate(question.parts)}
        label = f"{number}{letter}"
        labels += parts
        if entry.questions.setdefault(number, question.code) != question.code:
            entry.doubt = f"the parts of question {number} come from different variants"
            entry.notes.append(Note("unknown-code", entry.line, entry.doubt))
        elif not attempt.by_part or label not in parts:
            _fill_question(entry, parts, answer, {label for label, _ in boxes})
        elif 0 < place <= _width(parts[label]):
            vectors.setdefault(label, [""] * _width(parts[label]))[place - 1] = answer
        else:
            _fill_item(entry, label, parts[label], answer)
    for label, values in vectors.items():
        entry.add(label, _joined(values), entry.line)
    for label, answer in boxes:
        if label in labels and (answer or entry.lacks([label])):
            entry.add(label, answer, entry.line)
    texts = [answer for _, answer in (*questions, *boxes) if answer]
    if attempt.may_be_cut and None in map(cloze_values, texts):
        entry.distrust("unclear-row", _MAY_BE_CUT)
    return entry


def _fill_question(entry: Entry, parts: dict[str, Expected], answer: str, boxed: set[str]) -> None:
    """From one response to a whole question: a cloze's fields, or an essay under (a), (b), ..."""
    here = {label: expect for label, expect in parts.items() if label not in boxed} or parts
    widths = {label: width for label, expect in here.items() if (width := _width(expect))}
    values = cloze_values(answer) if widths else None
    if not answer:
        answers = dict.fromkeys(widths or here, "")
    elif values is not None and len(values) == sum(widths.values()):
        rest = iter(values)
        answers = {at: _typed(parts[at], list(islice(rest, n))) for at, n in widths.items()}
    elif essay := _essay_parts(answer, list(here)):
        answers = essay
    elif values is None and len(here) == 1:
        answers = dict.fromkeys(here, answer)
    else:
        return _leave_to_a_person(entry, list(here), answer, "does not fit")
    for label, text in answers.items():
        entry.add(label, text, entry.line)


def _fill_item(entry: Entry, label: str, expect: Expected, answer: str) -> None:
    """Canvas joins the options that were picked with commas, and escapes those within them."""
    values = [value.replace("\\,", ",") for value in re.split(r"(?<!\\),", answer)]
    if isinstance(expect, Matching) and answer and not _is_whole_block(expect, answer):
        numbered = [match for value in values if (match := _NUMBERED_OPTION.fullmatch(value))]
        if len(numbered) == len(values):
            picked = {match[1]: match[2] for match in numbered}
            values = [picked.get(numeral, "") for numeral in ROMAN[: len(expect.slots)]]
        elif len(values) != len(expect.slots):
            return _leave_to_a_person(entry, [label], answer, "skips some unknown items of")
    else:
        values = [";".join(values) if isinstance(expect, Selection) else answer]
    entry.add(label, _typed(expect, values), entry.line)


def _leave_to_a_person(entry: Entry, labels: list[str], answer: str, reason: str) -> None:
    entry.conflicts |= {label: [answer] for label in labels}
    message = f"the response {reason} {', '.join(labels)}: {answer[:60]!r}"
    entry.notes.append(Note("unclear-row", entry.line, message))


def _width(expect: Expected) -> int:
    """How many fields one part takes. A block with its own scoring rule is a single menu."""
    if isinstance(expect, Matching) and expect.scoring == "proportional":
        return len(expect.slots)
    if isinstance(expect, Vector):
        return len(expect.components)
    return 0 if isinstance(expect, Written | Formula) else 1


def cloze_values(answer: str) -> list[str] | None:
    """The fields of `part 1: 0.42; part 2: B`, whatever a language puts around the number."""
    if not (first := _FIRST_FIELD.match(answer)):
        return None
    before, after = map(re.escape, first.groups())
    _, *rest = re.split(rf"(?:^|;\s*){before}(\d+){after}", answer)
    in_order = rest[::2] == [str(at) for at in range(1, len(rest) // 2 + 1)]
    return [value.strip() for value in rest[1::2]] if in_order else None


def _essay_parts(answer: str, labels: list[str]) -> dict[str, str]:
    for pattern in (_LETTER_ON_A_NEW_LINE, _ESSAY_LETTER):
        before, *rest = pattern.split(answer)
        if not before and rest[::2] == [label[-1] for label in labels]:
            return dict(zip(labels, map(str.strip, rest[1::2]), strict=True))
    return {}


def _is_whole_block(expect: Matching, answer: str) -> bool:
    return answer.count(" / ") == len(expect.slots) - 1 > 0 and expect.scoring != "proportional"


def _typed(expect: Expected, values: list[str]) -> str:
    """A part's fields, as its answer would stand on a sheet."""
    if not any(values):
        return ""
    if isinstance(expect, Matching):
        values = values[0].split(" / ") if _is_whole_block(expect, values[0]) else values
        if len(values) == len(expect.slots):
            return _joined(list(map(_option_key, values, expect.slots)))
    if isinstance(expect, Selection) and values[0] not in expect.options:
        return "; ".join(_letters(values[0], expect.options) or values[0].split(" + "))
    if isinstance(expect, Choice):
        return _option_key(values[0], expect.options)
    return _joined(values)


def _joined(values: list[str]) -> str:
    return "; ".join(value or "-" for value in values) if any(values) else ""


def _option_key(text: str, options: Options) -> str:
    return text and (find_option(text, options) or next(iter(_letters(text, options)), text))


def _letters(text: str, options: Options) -> list[str]:
    """The letters in `A. one; C. another`: platforms rewrite the maths in an option's wording."""
    letters = re.findall(r"(?:^|[;,]\s*)([A-Z])\. ", text) if is_lettered(options) else []
    return letters if set(letters) <= options.keys() else []
