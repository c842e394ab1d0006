"""Moodle's Responses and Canvas's Student Analysis downloads.

A platform draws each question's variant by itself, so the code in the question's text tells which.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from qbank.grader.errors import InputError
from qbank.grader.headings import squeezed
from qbank.grader.key import QuestionKey, part_label
from qbank.grader.kinds import Choice, Expected, Matching, Selection, Vector, Written
from qbank.grader.kinds.options import Options, find_option, is_lettered
from qbank.grader.layouts import Reading, identity_columns, identity_of
from qbank.grader.submissions import Entry, Note
from qbank.grader.tables import HEADER_SEARCH_ROWS, Table, cell_at

# A question's number on the paper and its key, by its code.
FindQuestion: TypeAlias = Callable[[str], tuple[int, QuestionKey] | None]

_CODE = re.compile(r"\b([2-9A-Z]{4}-[2-9A-Z]{4})\b(?:\s*\(([a-z])(?:\.([1-9][0-9]?))?\))?")
_MOODLE_QUESTION = re.compile(r"(?:question|frage|spørsmål|fråga|pregunta|vraag) (\d+)", re.I)
_MOODLE_RESPONSE = re.compile(r"(?:response|antwort|svar|réponse|respuesta|antwoord) (\d+)", re.I)
_CANVAS_QUESTION = re.compile(r"\d+: ")


class _Response(NamedTuple):
    question: str  # the text that the student saw
    answer: str


def read_download(table: Table, find: FindQuestion) -> Reading | None:
    """None for a table that is neither platform's."""
    for at, header in enumerate(table.rows[:HEADER_SEARCH_ROWS]):
        if responses := _canvas(header) or _moodle(header):
            rows = [pair for pair in enumerate(table.rows[at + 1 :], at + 2) if pair[1]]
            people = identity_columns(header, [row for _, row in rows])
            entries, notes = [], []
            for line, row in rows:
                padded = row + [""] * (len(header) - len(row))
                entry = Entry(identity_of(padded, people), line)
                _fill(entry, responses(padded), find)
                if entry.questions:
                    entries.append(entry)
                else:
                    who = " ".join(entry.identity.values())[:80]
                    message = f"not marked: no question of {who!r} has a code of this exam"
                    notes.append(Note("unknown-code", line, message))
            if not entries:
                raise InputError("is a platform's download, but holds no question of this exam")
            return Reading(entries, notes)
    return None


def _moodle(header: list[str]) -> Callable[[list[str]], list[_Response]] | None:
    def columns(pattern: re.Pattern[str]) -> dict[str, int]:
        return {m[1]: at for at, cell in enumerate(header) if (m := pattern.fullmatch(cell))}

    responses = columns(_MOODLE_RESPONSE)
    if not responses or not any(re.search(r"/\d", cell) for cell in header):  # as in Grade/20.00
        return None
    questions = columns(_MOODLE_QUESTION)
    if responses.keys() - questions.keys():
        raise InputError("lacks the questions: in Moodle, tick “question text” and download again")
    return lambda row: [_Response(row[questions[n]], row[at]) for n, at in responses.items()]


def _canvas(header: list[str]) -> Callable[[list[str]], list[_Response]] | None:
    if "n correct" not in header or "sectionid" not in map(squeezed, header):
        return None
    columns = [at for at, cell in enumerate(header) if _CANVAS_QUESTION.match(cell)]
    # Every variant has columns. Those that the student was not given have no points.
    return lambda row: [
        _Response(header[at], ";".join(_canvas_values(row[at])) if "\\," in row[at] else row[at])
        for at in columns
        if row[at] or cell_at(row, at + 1)
    ]


def _canvas_values(cell: str) -> Iterator[str]:
    """Canvas joins ticked options with commas, and escapes the commas within them."""
    return (value.replace("\\,", ",") for value in re.split(r"(?<!\\),", cell))


def _fill(entry: Entry, responses: Sequence[_Response], find: FindQuestion) -> None:
    given: dict[str, tuple[Expected, dict[int, str]]] = {}
    for text, answer in responses:
        hits = ((match, find(match[1])) for match in _CODE.finditer(text))
        match, found = next(((m, found) for m, found in hits if found), (None, None))
        if match is None or found is None:
            if answer not in ("", "-"):
                message = f"the question {text[:60]!r} has no code of this exam"
                entry.notes.append(Note("unknown-part", entry.line, message))
            continue
        number, question = found
        if entry.questions.setdefault(number, question.code) != question.code:
            entry.doubt = f"the parts of question {number} come from different variants"
            entry.notes.append(Note("unknown-code", entry.line, entry.doubt))
            continue
        fields = _fields(question, match[2], match[3])
        values = _cloze_values(answer, len(fields)) if fields else None
        if values is None:
            message = f"the response to question {number} does not fit its parts: {answer[:60]!r}"
            entry.notes.append(Note("unclear-row", entry.line, message))
            for index, _ in fields or _fields(question, None, None):
                entry.conflicts[part_label(number, index)] = [answer]
            continue
        for (index, place), value in zip(fields, values, strict=True):
            label = part_label(number, index)
            given.setdefault(label, (question.parts[index].expect, {}))[1][place] = value
    for label, (expect, pieces) in given.items():
        entry.add(label, _typed(expect, pieces), entry.line)


def _width(expect: Expected) -> int:
    """How many fields of a platform one part takes."""
    if isinstance(expect, Vector):
        return len(expect.components)
    return len(expect.slots) if isinstance(expect, Matching) else 1


def _fields(question: QuestionKey, letter: str | None, place: str | None) -> list[tuple[int, int]]:
    """The (part, place in it) of each field of an item: a question, a part or one place."""
    fields = [
        (index, at)
        for index, part in enumerate(question.parts)
        for at in range(_width(part.expect))
        if letter is None or part_label(0, index) == f"0{letter}"
        if place is None or at == int(place) - 1
    ]
    return [f for f in fields if not isinstance(question.parts[f[0]].expect, Written)] or fields


def _cloze_values(answer: str, count: int) -> list[str] | None:
    """The fields of `part 1: 0.42; part 2: B`, in whichever language "part" is."""
    if answer in ("", "-"):
        return [""] * count
    if first := re.match(r"(\w+) 1:", answer):
        _, *rest = re.split(rf"(?:^|;\s*){first[1]} (\d+):", answer)
        if rest[::2] == [str(at) for at in range(1, count + 1)]:
            return [value.strip() for value in rest[1::2]]
        return None
    values = [answer] if count == 1 else answer.split(";" if ";" in answer else ",")
    return [value.strip() for value in values] if len(values) == count else None


def _typed(expect: Expected, pieces: dict[int, str]) -> str:
    """A part's fields, as its answer would stand on a sheet."""
    values = [pieces.get(at, "") for at in range(_width(expect))]
    if not any(values):
        return ""
    if isinstance(expect, Matching):
        keys = map(_option_key, values, expect.slots)
        return "; ".join(key or "-" for key in keys)
    if isinstance(expect, Selection) and (letters := _letters(values[0], expect.options)):
        return ", ".join(letters)
    if isinstance(expect, Choice):
        return _option_key(values[0], expect.options)
    return "; ".join(value or "?" for value in values)


def _option_key(text: str, options: Options) -> str:
    return find_option(text, options) or next(iter(_letters(text, options)), text)


def _letters(text: str, options: Options) -> list[str]:
    """The letters in `A. one; C. another`: platforms rewrite the maths in an option's wording."""
    letters = re.findall(r"(?:^|[;,]\s*)([A-Z])\. ", text) if is_lettered(options) else []
    return letters if set(letters) <= options.keys() else []
