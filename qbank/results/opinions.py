"""What the markers say about each answer, at the desk and in files, and where they agree."""

from collections.abc import Iterator, Mapping, Sequence

from qbank.files.headings import folded
from qbank.files.key_file import StoredKey
from qbank.files.submissions import Sheet
from qbank.grader.kinds import Expected, Written
from qbank.results.hand_marks import HandMark, complaint_about
from qbank.results.mark_log import Marked, MarkLog, digest

_COMPARED = 10_000  # characters of an answer; a workbook's cell cuts off a very long one


def answer_digest(sheet: Sheet, label: str, paper_code: str) -> str:
    """Changes with the variant, the text and the scan, but not when a page's id is confirmed."""
    code = sheet.questions.get(int(label[:-1]), paper_code)
    pages = sorted(crop.page for crop in sheet.crops.get(label, ()))
    return digest(code, label, pages or sheet.student, sheet.shown(label))


def desk_marks(
    log: MarkLog, sheets: Mapping[str, Sheet], key: StoredKey
) -> Iterator[tuple[HandMark, bool]]:
    """Each mark, and whether its answer is still the one that was seen."""
    marks = log.standing(Marked)
    labels = {each.part for each in marks}
    students = {
        answer_digest(sheet, label, key.code_of(sheet.owner)): sheet.student
        for sheet in sheets.values()
        for label in labels
    }
    for each in marks:
        student = students.get(each.answer, each.student)
        if student in sheets:
            yield as_hand_mark(each)._replace(student=student), each.answer in students


def as_hand_mark(marked: Marked) -> HandMark:
    return HandMark(
        *(marked.student, marked.part, marked.points, marked.comment),
        complaint_about(f"the mark that {marked.marker} gave {marked.student} at the desk"),
        reading=marked.reading,
        criteria=None if marked.criteria is None else frozenset(marked.criteria),
        marker=marked.marker,
        action=marked.id,
    )


def row_id(given: HandMark) -> str:
    """What the desk names to replace a mark. One in a file has another id once it is edited."""
    criteria = None if given.criteria is None else sorted(given.criteria)
    return given.action or digest(given.student, given.part, given.points, given.reading, criteria)


def still_fits(given: HandMark, sheet: Sheet) -> bool:
    """Whether a mark sheet's row is about the answer that the student's sheet has now."""
    return not given.typed or _same(given.typed[:_COMPARED], sheet.shown(given.part)[:_COMPARED])


def agreed(opinions: Sequence[HandMark], expect: Expected, out_of: float) -> HandMark | None:
    """None if they disagree. One mark sheet may give the points and another the reading."""
    first, *others = opinions
    for other in others:
        pairs = (
            (points_of(first, expect, out_of), points_of(other, expect, out_of)),
            (first.criteria, other.criteria),
        )
        # At the desk, a reading without points asks for the points that the reading earns.
        if (first.action or other.action) and pairs[0].count(None) == 1:
            return None
        if any(None not in pair and pair[0] != pair[1] for pair in pairs) or (
            first.reading and other.reading and not _same(first.reading, other.reading)
        ):
            return None
        first = first._replace(
            points=other.points if first.points is None else first.points,
            criteria=other.criteria if first.criteria is None else first.criteria,
            reading=first.reading or other.reading,
            comment="\n".join(
                dict.fromkeys(first.comment.splitlines() + other.comment.splitlines())
            ),
        )
    return first


def points_of(given: HandMark, expect: Expected, out_of: float) -> float | None:
    """Those that the marker gave, or else those of the criteria met."""
    if given.points is not None or given.criteria is None or not isinstance(expect, Written):
        return given.points
    met = (
        points for number, (points, _) in enumerate(expect.rubric, 1) if number in given.criteria
    )
    return min(round(sum(met), 4), out_of)


def in_words(given: HandMark) -> str:
    said = [f"reads “{given.reading[:60]}”"] * bool(given.reading)
    if given.points is not None:
        said.append(f"gives {given.points:g}")
    if given.criteria is not None:
        said.append(f"ticks {' '.join(map(str, sorted(given.criteria))) or 'none'}")
    return f"{given.marker} {' and '.join(said)}"


def _same(first: str, second: str) -> bool:
    """But for case and spacing. A sign or a decimal point makes another answer."""
    return folded(first).replace(", ", ",") == folded(second).replace(", ", ",")
