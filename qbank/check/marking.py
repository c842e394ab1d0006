"""The contract between one drawn question and the grader."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from qbank.check.students import SimulatedStudent, exactly, honest_students, slip_of
from qbank.grader.errors import Undefined
from qbank.grader.key import QuestionKey
from qbank.grader.kinds import Choice, Number, Written
from qbank.grader.kinds.number import MAX_RELATIVE_ERROR
from qbank.grader.marking import mark_question


def marking_faults(key: QuestionKey, seed: int, tally: Counter[str]) -> Iterator[str]:
    """What is wrong with how `key` marks. `tally` counts what was tried."""
    stored = msgspec.json.decode(msgspec.json.encode(key), type=QuestionKey)
    yield from _printed_key(stored)
    yield from _honest_rounding(stored, seed, tally)
    yield from _near_misses(stored, tally)
    yield from _named_mistakes(stored, tally)
    yield from _follow_through(stored, seed, tally)


def _printed_key(key: QuestionKey) -> Iterator[str]:
    marks = mark_question(key, [part.expect.answer for part in key.parts])
    for part, mark in zip(key.parts, marks, strict=True):
        if mark.verdict != ("manual" if isinstance(part.expect, Written) else "correct"):
            yield f"{part.id}: the printed key {mark.typed!r} is marked {mark.verdict}"


def _honest_rounding(key: QuestionKey, seed: int, tally: Counter[str]) -> Iterator[str]:
    for habit, student in honest_students(key, seed).items():
        try:
            answers = student.answers()
        except Undefined:
            yield f"a student who {habit} meets an undefined value"
            continue
        for part, typed in zip(key.parts, answers, strict=True):
            if part.expect.formulas():
                tally["honest answers"] += 1
                if part.expect.credit(typed) < 1:
                    tally["honest answers rejected"] += 1
                    yield f"{part.id}: a student who {habit} gets {typed}, not {part.expect.answer}"


def _near_misses(key: QuestionKey, tally: Counter[str]) -> Iterator[str]:
    for part in key.parts:
        for number in part.expect.numbers():
            if number.value and (number.precision.unit != "count" or len(number.bands) == 1):
                for factor in (1 - MAX_RELATIVE_ERROR, 1 + MAX_RELATIVE_ERROR):
                    tally["answers 5% off"] += 1
                    if number.accepts(number.value * factor):
                        tally["answers 5% off accepted"] += 1
                        yield f"{part.id}: an answer that is 5% off is accepted"


def _named_mistakes(key: QuestionKey, tally: Counter[str]) -> Iterator[str]:
    for part in key.parts:
        for mistake in part.mistakes:
            answers = [mistake.expect.answer if other is part else "" for other in key.parts]
            mark = mark_question(key, answers)[key.parts.index(part)]
            tally["mistakes"] += 1
            if mark.mistake != mistake.id:
                yield f"{part.id}: the mistake {mistake.id} is marked {mark.verdict}"


def _follow_through(key: QuestionKey, seed: int, tally: Counter[str]) -> Iterator[str]:
    """Slip on one number, a different one for each seed, and work on faultlessly."""
    numbers = [number for part in key.parts[:-1] for number in part.expect.numbers()]
    if not numbers or (slip := slip_of(slipped := numbers[seed % len(numbers)])) is None:
        return
    student = SimulatedStudent(key, exactly, reuses_answers=True, slips={slipped.name: slip})
    try:
        answers = student.answers()
    except Undefined:
        return
    slips = {slip}
    for part, mark in zip(key.parts, mark_question(key, answers), strict=True):
        own = {number.name: student.known[number.name] for number in part.expect.numbers()}
        if not all(_can_be_built_on(n, own[n.name], student) for n in part.expect.numbers()):
            return
        copied = bool(own) and set(own.values()) <= slips
        if slipped.name not in own and mark.verdict != "correct" and mark.verdict != "manual":
            if copied or _is_tied(part.expect, student):
                continue
            tally["slips followed"] += 1
            if mark.verdict != "follow-through":
                yield f"{part.id}: not credited after a slip in {slipped.name} ({mark.verdict})"
        slips |= {own[n.name] for n in part.expect.numbers() if not n.accepts(own[n.name])}


def _can_be_built_on(number: Number, typed: float, student: SimulatedStudent) -> bool:
    """The guards give nothing for an impossible value, a rounded count or a rounded-away zero."""
    if number.name in student.slips:
        return True
    exact = student.value(number.formula)
    if number.precision.unit == "count" and abs(exact - typed) > 1e-9:
        return False
    return number.is_possible(typed) and (typed != 0 or exact == 0 or number.accepts(0))


def _is_tied(expect: object, student: SimulatedStudent) -> bool:
    if not isinstance(expect, Choice):
        return False
    *_, second, best = sorted(map(student.value, expect.scores.values()))
    return best - second < 1e-9
