"""The marking rules, in the order in which they are tried."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from qbank.grader.errors import Unreadable
from qbank.grader.key import PaperKey, PartKey, QuestionKey, part_label
from qbank.grader.kinds import Written
from qbank.grader.working import Working

Verdict: TypeAlias = Literal[
    "correct", "follow-through", "imprecise", "mistake", "wrong", "blank", "unreadable", "manual"
]

MAX_ANSWER_LENGTH = 400
IMPRECISE_CREDIT = 0.5
_BLANKS = {"", "-", "–", "—", "'-"}


class Mark(Struct, gc=False):
    part: str
    verdict: Verdict
    points: float
    max_points: float
    typed: str
    answer: str
    note: str = ""
    mistake: str = ""  # the id of the named mistake


def mark_paper(paper: PaperKey, answers: Mapping[str, str]) -> list[Mark]:
    """Mark answers given by part label. A missing label is a blank."""
    marks = []
    for number, question in enumerate(paper.questions, 1):
        typed = [answers.get(part_label(number, at), "") for at in range(len(question.parts))]
        marks += mark_question(question, typed, number)
    return marks


def mark_question(question: QuestionKey, answers: Sequence[str], number: int = 1) -> list[Mark]:
    """Mark one answer per part, following the student's own numbers from part to part."""
    working = Working(question.values)
    for part in question.parts:
        for quantity in part.expect.numbers():
            working.record(quantity.name, quantity.value, quantity.bands[0])
    marks = []
    for index, (part, typed) in enumerate(zip(question.parts, answers, strict=True)):
        typed = typed.strip()
        verdict, credit, note, mistake = _judge(part, typed, working)
        points = round(credit * part.points, 4)
        label = part_label(number, index)
        marks.append(
            Mark(label, verdict, points, part.points, typed, part.expect.answer, note, mistake)
        )
        if verdict not in ("blank", "unreadable"):
            part.expect.carry(typed, working)
    return marks


def _judge(part: PartKey, typed: str, working: Working) -> tuple[Verdict, float, str, str]:
    expect = part.expect
    if isinstance(expect, Written):
        # It may have been written on the paper itself, so an empty cell is not a blank.
        return "manual", 0, "Awaits a person's mark.", ""
    if typed in _BLANKS:
        return "blank", 0, "", ""
    if len(typed) > MAX_ANSWER_LENGTH:
        return "unreadable", 0, f"Longer than the limit of {MAX_ANSWER_LENGTH} characters.", ""
    try:
        credit = expect.credit(typed)
        if credit == 1:
            return "correct", 1, "", ""
        if expect.follows(typed, working):
            return "follow-through", 1, "Right, given your earlier answers.", ""
        if expect.is_imprecise(typed):
            note = f"Right, but too few digits: give {expect.instruction()}."
            return "imprecise", IMPRECISE_CREDIT, note, ""
        for mistake in part.mistakes:
            if mistake.expect.credit(typed) == 1:
                return "mistake", max(credit, mistake.credit), mistake.feedback, mistake.id
        return "wrong", credit, "Partly right." if credit else expect.advice(typed), ""
    except Unreadable as error:
        reason = str(error)
        return "unreadable", 0, f"{reason[0].upper()}{reason[1:]}.", ""
