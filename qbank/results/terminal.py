"""Results as text for a terminal."""

import re
import shutil
import statistics
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from click import style

from qbank.document.question import Part
from qbank.grader.kinds import Written
from qbank.grader.kinds.options import ROMAN
from qbank.grader.marking import Mark
from qbank.results.record import Results, StudentResult
from qbank.results.review import review_lists
from qbank.results.wording import spelt_out
from qbank.writers.phrases import counted, lost_entries
from qbank.writers.points import format_points

_MOST_LISTED = 15
_INDENT = " " * 6
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def sheet_report(results: Results) -> str:
    """Every part of one student's paper, and the total."""
    student = results.students[0]
    who = f"{student.name} ({student.student})" if student.name else student.student
    variant = f", variant {student.code}" if student.code else ""
    lines = [style(_safe(f"{results.title}: {who}{variant}"), bold=True)]
    # A sheet that was not saved must not give the paper away.
    has_work = any(mark.typed for mark in student.marks) or student.changes
    for number, question, parts in student.questions() if has_work else ():
        lines += ["", style(_safe(f"Question {number}: {question.title}"), bold=True)]
        for part, mark in parts:
            lines += _part_lines(student, part, mark)
    lines += _review_lines(results, most=None)
    return "\n".join([*lines, "", *_total_lines(student)])


def _part_lines(student: StudentResult, part: Part, mark: Mark) -> Iterator[str]:
    from qbank.document.markdown import to_plain

    waits = mark in student.pending
    full = not waits and mark.points == mark.max_points
    colour = "green" if full else "yellow" if waits or mark.points else "red"
    score = f"{'?' if waits else f'{round(mark.points, 2):g}'}/{mark.max_points:g}"
    head = f"  {mark.part:<4}{style(f'{student.outcome(mark):<15}', fg=colour)}{score:>7}"
    change = student.changes.get(mark.part)
    if mark.verdict == "correct" and not change:
        yield f"{head}   {_safe(' '.join(mark.typed.split()))}"
        return
    yield head
    expect = part.expect
    texts = [to_plain(part.prompt)]
    texts += [f"({ROMAN[at]}) {to_plain(item)}" for at, item in enumerate(part.items) if item]
    if mark.typed:
        texts.append(f"You wrote:    {spelt_out(expect, mark.typed)}")
    if isinstance(expect, Written):
        texts += [change.text if change else "", f"Model answer: {to_plain(part.solution)}"]
        texts.append("Mark your own against the rubric:" if waits else "Rubric:")
        met = student.criteria_met.get(mark.part)
        for at, (points, text) in enumerate(expect.rubric):
            verdict = "" if met is None else "Met: " if met[at] else "Not met: "
            texts.append(f"[{format_points(points)}] {verdict}{to_plain(text)}")
    else:
        texts.append(f"Right answer: {spelt_out(expect, mark.answer)}")
        texts += [
            to_plain(mark.note),
            lost_entries(expect, mark),
            change.text if change else "",
            f"Why: {to_plain(part.solution)}",
        ]
    yield from _wrapped(texts)
    yield ""


def _total_lines(student: StudentResult) -> Iterator[str]:
    what = "Automatic total" if student.pending_points else "Total"
    total = f"{what}: {round(student.points, 2):g} of {format_points(student.max_points)}"
    yield style(total if student.percent is None else f"{total} ({student.percent:g}%)", bold=True)
    if student.doubt:
        yield style(_safe(f"Not final: {student.doubt}"), fg="yellow")
    if written := [mark.part for mark in student.pending if mark.verdict == "manual"]:
        yield f"Pending: {format_points(student.pending_points)} for {', '.join(written)} (written)"
    if unreadable := [mark.part for mark in student.pending if mark.verdict == "unreadable"]:
        yield f"Unreadable, with no points so far: {', '.join(unreadable)}"


def class_summary(results: Results) -> str:
    students = results.students
    scores = [student.points for student in students]
    out_of = max(student.max_points for student in students)
    absent = f", {len(results.absent):,} absent" if results.absent else ""
    lines = [
        style(
            _safe(f"{results.title}: {counted(len(students), 'student')} marked{absent}"), bold=True
        ),
        f"Points: mean {statistics.fmean(scores):.1f}, median {statistics.median(scores):.1f}, "
        f"from {min(scores):.4g} to {max(scores):.4g}, out of {out_of:g} marked",
    ]
    if grades := Counter(student.grade for student in students if student.grade):
        counts = (
            f"{name} (from {low:g}%) {grades[name]}" for name, low in results.boundaries.items()
        )
        lines.append(_safe(f"Grades: {', '.join(counts)}"))
    if waiting := [student for student in students if not student.is_final]:
        parts = Counter(mark.part for student in waiting for mark in student.pending)
        which = ", ".join(f"{label} ({parts[label]:,})" for label in results.titles if parts[label])
        text = f"No final grade yet for {counted(len(waiting), 'student')}"
        lines.append(style(f"{text}. To mark by hand: {which}" if which else text, fg="yellow"))
    if results.regrades:
        lines += ["", style("Regrading", bold=True), *(f"  {_safe(r)}" for r in results.regrades)]
    return "\n".join([*lines, *_review_lines(results, _MOST_LISTED)])


def _review_lines(results: Results, most: int | None) -> Iterator[str]:
    for title, entries in review_lists(results, unreadable=results.is_class).items():
        yield ""
        yield style(f"{title} ({len(entries):,})", fg="yellow", bold=True)
        for student, source, message in entries[:most]:
            yield "  " + _safe(": ".join(filter(None, (student, source, message))))
        if most and len(entries) > most:
            yield f"  and {len(entries) - most:,} more in problems.csv"


def _wrapped(texts: Iterable[str]) -> Iterator[str]:
    width = max(min(shutil.get_terminal_size().columns, 100), 40)
    for line in "\n".join(texts).splitlines():
        yield from textwrap.wrap(
            _safe(line), width, initial_indent=_INDENT, subsequent_indent=_INDENT + "  "
        )


def _safe(text: str) -> str:
    """Typed text must not be able to move the cursor or recolour the terminal."""
    return _CONTROL.sub("\ufffd", text)
