"""Check what a marker did, for the log. Nothing is saved that grading would refuse."""

from datetime import UTC, datetime

from msgspec.structs import replace

from qbank.desk.owners import identify
from qbank.desk.workload import Answer, Workload
from qbank.grader.errors import InputError
from qbank.grader.kinds import Written
from qbank.grader.marking import Mark, mark_paper
from qbank.results.mark_log import Action, AnyAction, Marked, Named, Typed, Undone, decode_log
from qbank.results.opinions import as_hand_mark, points_of

_LONGEST = {"student": 200, "reading": 400, "text": 400, "comment": 5000, "id": 64, "screen": 1000}


def checked(work: Workload, action: AnyAction, marker: str) -> AnyAction:
    """As it goes into the log."""
    for name, most in _LONGEST.items():
        if len(getattr(action, name, "")) > most:
            raise InputError(f"The {name} is longer than the limit of {most:,} characters.")
    match action:
        case Marked():
            action = _marked(work, action)
        case Typed():
            action = _typed(work, action)
        case Named():
            action = _named(work, action)
        case Undone() if action.undoes not in work.log.actions:
            raise InputError("There is nothing to undo.")
    return replace(action, marker=marker, time=datetime.now(UTC).isoformat())


def news_in(work: Workload, data: bytes) -> list[AnyAction]:
    """The actions in another desk's file that this one lacks."""
    actions = decode_log(data, "The file")
    if not actions:
        raise InputError("The file holds no work from the marking desk.")
    variants = {each.variant for each in actions if isinstance(each, Marked | Typed | Named)}
    if variants - {""} and variants.isdisjoint(work.key.codes):
        raise InputError("The file holds marks for another exam, or from before a redraw.")
    return [each for each in actions if each.id not in work.log.actions]


def find_answer(work: Workload, digest: str) -> Answer:
    if digest not in work.answers:
        raise InputError(
            "This answer no longer awaits a person, or its sheet has changed. Load the page again."
        )
    return work.answers[digest]


def _marked(work: Workload, action: Marked) -> Marked:
    answer = find_answer(work, action.answer)
    part, reading = work.asked(answer)[1], action.reading.strip()
    if isinstance(part.expect, Written):
        reading, count = "", len(part.expect.rubric)
        if action.points is None and action.criteria is None:
            raise InputError("Tick the criteria that are met, or press 0 if none is.")
    else:
        count = 0
        if action.points is None and not reading:
            raise InputError("Type what is written, or - if nothing is.")
    if action.criteria is not None and not (count and {*action.criteria} <= {*range(1, count + 1)}):
        raise InputError(f"{answer.label} has {count or 'no'} criteria.")
    points = points_of(as_hand_mark(action), part.expect, part.key.points)
    if points is not None and not 0 <= points <= part.key.points:
        raise InputError(f"{answer.label} is marked from 0 to {part.key.points:g}.")
    if answer.doubt:
        _refuse_gaps(reading)
    if reading and (mark := _as_read(work, answer, reading)).verdict == "unreadable":
        raise InputError(f"This cannot be marked. {mark.note}")
    if not reading and points != part.key.points and answer.label in answer.student.values_wanted:
        raise InputError("Later parts may follow from it: give its value too, or - if it has none.")
    return replace(
        action,
        student=answer.sheet.student,
        part=answer.label,
        variant=work.key.code_of(answer.sheet.owner),
        points=points,
        reading=reading,
        comment=action.comment.strip(),
    )


def _refuse_gaps(reading: str) -> None:
    """The grader would take the scanner's question mark for an item that was left out."""
    if "?" in reading:
        raise InputError("Type the characters that the scanner could not make out.")


def _as_read(work: Workload, answer: Answer, reading: str) -> Mark:
    texts = {m.part: m.typed for m in answer.student.marks if m.verdict != "unreadable"}
    marks = mark_paper(work.paper(answer.sheet).key, texts | {answer.label: reading})
    return marks[work.key.labels.index(answer.label)]


def _typed(work: Workload, action: Typed) -> Typed:
    student, variant = identify(work.key, action.student, action.variant)
    if action.part not in work.key.labels:
        raise InputError(f"{action.part[:20]!r} is not a part of this exam.")
    return replace(action, student=student, variant=variant, text=action.text.strip())


def _named(work: Workload, action: Named) -> Named:
    student = action.student.strip()
    if not student:
        return replace(action, student="", variant="")
    if (sheet := work.collected.doubtful.get(action.subject)) is None:
        _refuse_gaps(student)
        return replace(action, student=student, variant="")  # a page's variant is in its QR code
    # A platform's questions bear their own codes, so any paper will do.
    paper = action.variant or (work.key.first.code if sheet.questions else "")
    student, variant = identify(work.key, student, paper)
    return replace(action, student=student, variant=variant)


def in_short(action: Action) -> str:
    """For the marker's own eyes, so it names no student whose answer was marked."""
    match action:
        case Marked(points=None):
            return f"{action.part} read as {action.reading}"
        case Marked():
            return f"{action.part} given {action.points:g}"
        case Typed():
            return f"{action.part} of {action.student} typed as {action.text or 'blank'}"
        case Named():
            return f"id {action.student}" if action.student else "set aside"
    return "taken back"
