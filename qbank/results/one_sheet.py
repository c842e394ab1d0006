"""Mark one sheet, and note all that the results need of its paper. This may run in a worker."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache

from msgspec import Raw, Struct

from qbank.document.paper import Paper
from qbank.document.question import Part
from qbank.files.key_file import StoredKey
from qbank.files.submissions import Problem, Sheet
from qbank.grader.errors import Unreadable
from qbank.grader.key import Student
from qbank.grader.kinds import Written
from qbank.results.doubts import doubts
from qbank.results.other_variants import KeyNumbers, key_numbers
from qbank.results.pooling import wrong_answers
from qbank.results.record import Guide, StudentResult, Task
from qbank.results.regrading import Effect, Regrader
from qbank.results.scope import asked_parts


class MarkedSheet(Struct, gc=False):
    student: StudentResult  # without its paper, which is too large to send back
    doubts: list[Problem]
    effects: list[Effect]
    numbers: KeyNumbers
    prompts: list[str] = []
    wrong_answers: list[tuple[str, Hashable, str]] = []  # label, meaning, wording
    guides: dict[str, Guide] = {}


def mark_sheet(key: StoredKey, regrader: Regrader, sheet: Sheet) -> MarkedSheet:
    paper = key.decode(key.paper_for(sheet.owner, sheet.questions))
    person = key.students.get(sheet.student) or Student(sheet.student)
    name, email = person.name or sheet.name, person.email or sheet.email
    student = StudentResult(sheet.student, name, email, paper.code, [], {}, Raw(), key.reader)
    effects = regrader.mark(student, paper, sheet)
    # Two pages with one written id may be two people's.
    is_own = sheet.student == sheet.owner or all(len(each) == 1 for each in sheet.crops.values())
    student.crops = sheet.crops if is_own and not sheet.doubt else {}
    found = list(doubts(sheet, student, paper.key))
    marked = MarkedSheet(student, found, effects, key_numbers(paper.key))
    _note_details(marked, paper)
    return marked


def _note_details(marked: MarkedSheet, paper: Paper) -> None:
    student, tasks = marked.student, []
    for (question, part), mark in zip(asked_parts(paper), student.marks, strict=True):
        tasks.append(_task(question.generator, part.key.id))
        marked.prompts.append(part.text.prompt)
        if mark.verdict == "wrong" and not isinstance(part.expect, Written):
            with suppress(Unreadable):  # an answer that a person had to mark
                marked.wrong_answers += [(mark.part, *each) for each in wrong_answers(part, mark)]
        elif mark.verdict in ("manual", "unreadable"):
            text = _guide(part, student.request(mark))
            marked.guides[mark.part] = Guide(part.prompt, text, paper.code or question.code)
    student.tasks = tuple(tasks)


_task = cache(Task)  # a class has few, and each of them many times


def _guide(part: Part, request: str) -> str:
    if isinstance(part.expect, Written):
        criteria = enumerate(part.expect.rubric, 1)
        return "\n\n".join(f"No. {n} ({points:g} p): {text}" for n, (points, text) in criteria)
    return f"Answer: {part.expect.answer}\n\n{request}"
