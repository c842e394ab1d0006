"""Apply what a person decided about single answers: points, readings and criteria."""

from collections.abc import Mapping
from string import ascii_lowercase

from qbank.document.paper import Paper
from qbank.files.headings import squeezed
from qbank.files.submissions import Sheet
from qbank.grader.key import QuestionKey
from qbank.grader.kinds import Written
from qbank.grader.marking import Mark, Typed, is_built_on, mark_paper
from qbank.results.hand_marks import HandMark
from qbank.results.opinions import agreed, in_words, points_of
from qbank.results.record import Change, StudentResult


def settle(
    student: StudentResult,
    paper: Paper,
    opinions: Mapping[str, list[HandMark]],
    overrides: Mapping[str, HandMark],
) -> dict[str, HandMark]:
    """What counts, by label. Where markers disagree, nothing does, and the dispute is noted."""
    given = {}
    for label, said in opinions.items():
        question = paper.key.questions[int(label[:-1]) - 1]
        part = question.parts[ascii_lowercase.index(label[-1])]
        for each in said:
            _check_variant(each, paper, question)
        if settled := agreed(said, part.expect, part.points):
            given[label] = settled
        elif label not in overrides:
            student.disputes[label] = "; ".join(map(in_words, said))
    for label, override in overrides.items():
        under = given.get(label, override)
        if override.points is None:
            override = override._replace(points=under.points, criteria=under.criteria)
        given[label] = override._replace(reading=override.reading or under.reading)
    return given


def mark_as_read(
    student: StudentResult, paper: Paper, sheet: Sheet, given: Mapping[str, HandMark]
) -> None:
    """Mark the sheet, with a person's readings in place of what was typed."""
    readings = {label: each.reading for label, each in given.items() if each.reading}
    answers: dict[str, Typed] = dict(sheet.answers)
    answers |= {label: (sheet.answers[label], *others) for label, others in sheet.readings.items()}
    student.marks = mark_paper(paper.key, answers | readings)
    for mark in student.marks if readings or sheet.conflicts or sheet.unconfirmed else ():
        texts = sheet.conflicts.get(mark.part)
        scanned, doubt = sheet.unconfirmed.get(mark.part, ("", ""))
        if mark.part in readings:
            if mark.verdict == "unreadable" and given[mark.part].action:
                continue  # an earlier answer has since made it doubtful: back to the desk
            if mark.verdict in ("unreadable", "manual"):
                message = f"{mark.part} cannot be marked from this answer. {mark.note}"
                raise given[mark.part].complain(message, "answer")
            was = " | ".join(texts or [sheet.answers.get(mark.part, "")])
            reason = given[mark.part].comment
            told = "Read by a person." if doubt else f"The sheet had “{was[:100]}”."
            student.changes[mark.part] = Change.of("reread", told, reason)
        elif doubt and mark.verdict != "manual":
            mark.typed = "" if mark.part in given else scanned  # points do not confirm a reading
            mark.verdict, mark.note = "unreadable", f"Awaits a person: {doubt}."
        elif texts:
            mark.typed = " | ".join(texts)
            if mark.verdict != "manual":
                mark.verdict, mark.note = "unreadable", "The sheet does not give one clear answer."


def give_points(
    student: StudentResult, paper: Paper, given: Mapping[str, HandMark], *, asks_for_values: bool
) -> None:
    """An unreadable answer that later parts may follow from stays pending until it has a value."""
    start = 0
    for question in paper.key.questions:
        marks = student.marks[start : (start := start + len(question.parts))]
        for at, mark in reversed(list(enumerate(marks))):  # an earlier part depends on later ones
            is_open = (
                asks_for_values
                and mark.verdict == "unreadable"
                and _may_be_followed(student, question, marks, at)
            )
            if is_open:
                student.values_wanted.append(mark.part)
            if (hand := given.get(mark.part)) is None:
                continue
            if (points := _points(student, hand, question, at, mark)) is None:
                continue
            if is_open and points < mark.max_points:
                mark.points = points
            else:
                award(mark, points)
                student.changes[mark.part] = Change.of("by-hand", "Marked by hand.", hand.comment)


def hold_back_disputed(student: StudentResult) -> None:
    for mark in student.marks if student.disputes else ():
        if mark.part in student.disputes and mark.verdict != "manual":
            award(mark, 0)
            mark.verdict, mark.note, mark.mistake = "unreadable", "Awaits a person's mark.", ""


def _may_be_followed(
    student: StudentResult, question: QuestionKey, marks: list[Mark], at: int
) -> bool:
    """Whether a later answer lost points that it might earn from this one's value."""
    return any(
        later.verdict in ("wrong", "imprecise", "mistake") and later.part not in student.changes
        for later in marks[at + 1 :]
    ) and is_built_on(question, at)


def _check_variant(hand: HandMark, paper: Paper, question: QuestionKey) -> None:
    known = {paper.code, question.code, paper.student.id if paper.student else ""}
    if hand.variant and squeezed(hand.variant) not in map(squeezed, known):
        raise hand.complain(
            f"this mark is for the variant {hand.variant[:40]}, but the sheet of {hand.student!r} "
            f"answers {paper.code or question.code}: it is from another exam, or before a redraw"
        )


def _points(
    student: StudentResult, hand: HandMark, question: QuestionKey, at: int, mark: Mark
) -> float | None:
    """Also notes the criteria met: those that the marker named, or else all or none."""
    expect, points, met = question.parts[at].expect, hand.points, hand.criteria
    rubric = dict(enumerate(expect.rubric, 1)) if isinstance(expect, Written) else {}
    if met is not None:
        if not rubric or not met <= rubric.keys():
            raise hand.complain(f"{mark.part} has {len(rubric) or 'no'} criteria")
        points = points_of(hand, expect, mark.max_points)
    elif points in (0, mark.max_points):
        met = frozenset(rubric if points else ())
    if points is not None and not 0 <= points <= mark.max_points:
        message = f"{mark.part} is marked from 0 to {mark.max_points:g}, not {points:g}"
        raise hand.complain(message, "points")
    if rubric and met is not None:
        student.criteria_met[mark.part] = [number in met for number in rubric]
    return points


def award(mark: Mark, points: float) -> None:
    mark.points, mark.entries, mark.rule, mark.followed = points, (), "", ()
    if points == mark.max_points:
        mark.verdict, mark.note, mark.mistake = "correct", "", ""
    elif mark.verdict in ("correct", "follow-through", "manual", "unreadable"):
        mark.verdict, mark.note = "wrong", ""
