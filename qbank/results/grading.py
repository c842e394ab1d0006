"""From an exam's folder and its sheets to everybody's marks. Nothing is written."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from qbank.collector import collector_paused
from qbank.files.key_file import StoredKey
from qbank.files.submissions import Problem, Sheet, Submissions
from qbank.grader.errors import InputError
from qbank.grader.kinds import Written
from qbank.results.batch import AnyPath, Batch, read_batch
from qbank.results.combining import combined
from qbank.results.hand_marks import mark_sheet_paths
from qbank.results.kept_sheets import read_kept
from qbank.results.one_sheet import MarkedSheet, mark_sheet
from qbank.results.other_variants import AnswerIndex, key_numbers, unexplained_numbers
from qbank.results.record import Results
from qbank.results.regrade_file import RegradeFile
from qbank.results.regrading import Regrader

_EMPTY = "holds no answer"
_PILE = 50  # sheets that a worker takes at a time


def grade(exam_folder: AnyPath, sheets: AnyPath | Iterable[AnyPath]) -> Results:
    """Mark sheets, folders of sheets or class tables, and apply key/regrade.toml."""
    batch = read_batch(exam_folder, sheets)
    if not batch.paths:
        raise InputError("give at least one answer sheet")
    # Without a class list, only the earlier sheets tell whose marks the regrade file may hold.
    needs_earlier = batch.is_class and not batch.key.students.keys() >= {
        sheet.student for sheet in batch.read.sheets
    }
    earlier = read_kept(batch.results_folder, batch.key).sheets if needs_earlier else []
    return mark_sheets(batch, batch.read, combined(Submissions(earlier, [])).sheets)


@collector_paused()
def mark_sheets(
    batch: Batch, read: Submissions, others: Sequence[Sheet] = (), jobs: int = 1
) -> Results:
    """`read` is the batch's sheets, perhaps with earlier ones. `others` sat the exam too."""
    read = combined(read)
    key, is_class = batch.key, batch.is_class or len(read.sheets) > 1
    file = RegradeFile(key.file.parent)
    regrader = Regrader(file, key, [*others, *read.sheets], is_class)
    titles = [question.title for question in key.first.questions for _ in question.parts]
    results = Results(
        title=key.title,
        batch=batch,
        titles=dict(zip(key.labels, titles, strict=True)),
        problems=[p for p in read.problems if is_class or p.kind != "absent-student"],
        boundaries=file.boundaries(),
        is_class=is_class,
        mark_sheets=mark_sheet_paths(file),
        wrong_answers={label: {} for label in key.labels},
        prompts={label: {} for label in key.labels},
    )
    index = AnswerIndex()
    empty = empty_sheets(read.sheets, key, regrader)
    sheets = []
    for sheet in read.sheets:
        if sheet.student in empty and len(empty) < len(read.sheets):
            message = f"{_EMPTY}, so the student counts as absent; type - in a part to give 0"
            results.problems.append(Problem("empty-sheet", sheet.student, sheet.source, message))
            listed = key.students.get(sheet.student)
            results.absent.append((sheet.student, (listed and listed.name) or sheet.name))
        else:
            sheets.append(sheet)
    for sheet, marked in zip(sheets, _mark_each(key, regrader, sheets, jobs), strict=True):
        marked.student.encoded_paper = key.paper_for(sheet.owner, sheet.questions)
        problem = Problem("empty-sheet", sheet.student, sheet.source, _EMPTY)
        if sheet.student in empty:
            marked.doubts.append(problem)
        elif sheet.questions and not sheet.texts():
            results.problems.append(problem)
        add_up(marked, sheet, results.boundaries)
        _take(results, marked)
        regrader.effects.update(marked.effects)
        if not sheet.questions and sheet.owner not in index.owners:
            index.add(sheet.owner, marked.numbers)
    results.regrades = regrader.summary()
    _note_absences(results, key, regrader)
    _look_for_other_variants(results, key, index)
    return results


def _mark_each(
    key: StoredKey, regrader: Regrader, sheets: list[Sheet], jobs: int
) -> Iterator[MarkedSheet]:
    def mark(pile: list[Sheet]) -> list[MarkedSheet]:
        return [mark_sheet(key, regrader, sheet) for sheet in pile]

    piles = [sheets[at : at + _PILE] for at in range(0, len(sheets), _PILE)]
    if jobs == 1 or len(piles) == 1:  # spares a lone sheet the import
        return chain.from_iterable(map(mark, piles))
    from qbank.parallel import forked_map

    return chain.from_iterable(forked_map(mark, piles, jobs))


def empty_sheets(sheets: list[Sheet], key: StoredKey, regrader: Regrader) -> set[str]:
    """The students of whom nothing shows that they sat the exam."""
    if all(isinstance(part.expect, Written) for _, part in key.first.parts()):
        return set()  # the answers are on paper
    return {s.student for s in sheets if s.is_blank and not regrader.has_work_by(s.student)}


def add_up(marked: MarkedSheet, sheet: Sheet, boundaries: dict[str, float]) -> None:
    student, marks = marked.student, marked.student.marks
    student.doubt = sheet.doubt or next((problem.message for problem in marked.doubts), "")
    student.pending = [
        mark
        for mark in marks
        if mark.verdict in ("manual", "unreadable") and mark.part not in student.changes
    ]
    written = sum(mark.max_points for mark in student.pending if mark.verdict == "manual")
    student.pending_points = round(written, 4)
    student.points = round(sum(mark.points for mark in marks), 4)
    student.max_points = round(sum(mark.max_points for mark in marks) - written, 4)
    if (percent := student.percent) is not None:
        student.grade = next((name for name, low in boundaries.items() if percent >= low), "")


def _take(results: Results, marked: MarkedSheet) -> None:
    student, place = marked.student, len(results.students)
    results.students.append(student)
    results.problems += marked.doubts
    for label, said in student.disputes.items():
        results.problems.append(Problem("disputed-mark", student.student, "", f"{label}: {said}"))
    for pool, task, prompt in zip(
        results.prompts.values(), student.tasks, marked.prompts, strict=True
    ):
        pool.setdefault(task, []).append(prompt)
    for label, meaning, text in marked.wrong_answers:
        results.wrong_answers[label].setdefault(meaning, {})[place] = text
    for label, guide in marked.guides.items():
        results.marking_guides[student.student, label] = guide


def _note_absences(results: Results, key: StoredKey, regrader: Regrader) -> None:
    refusals = ("unknown-code", "unknown-student")
    results.refused = {problem.student for problem in results.problems if problem.kind in refusals}
    for at, problem in enumerate(results.problems):
        if problem.kind == "absent-student":
            results.absent.append((problem.student, key.students[problem.student].name))
            message = problem.message
            if problem.student in results.refused:
                message = "the sheet could not be marked"
            if problem.student in regrader.opinions:
                message += ", so the marks given by hand do not count"
            results.problems[at] = replace(problem, message=message)


def _look_for_other_variants(results: Results, key: StoredKey, index: AnswerIndex) -> None:
    if not index.owners or len(key.encoded) == 1:
        return
    if not results.is_class:
        # Decoding the whole class's papers is worth it only for a sheet that is mostly wrong.
        marks = results.students[0].marks
        if len(unexplained_numbers(marks)) <= sum(mark.verdict == "correct" for mark in marks):
            return
    for owner, encoded in key.encoded.items():
        if owner not in index.owners:
            index.add(owner, key_numbers(key.decode(encoded).key))
    results.problems += index.flags(results.students)
