"""What awaits a person, and what is done. It is worked out from the files, as grading does."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from qbank.document.paper import Paper
from qbank.document.question import Part, Question
from qbank.files.edits import stamps
from qbank.files.key_file import find_key
from qbank.files.submissions import Problem, Sheet
from qbank.grader.marking import Mark
from qbank.results import kept_sheets, regrade_file
from qbank.results.batch import Batch, read_batch
from qbank.results.collecting import Collected, collect
from qbank.results.combining import combined
from qbank.results.grading import add_up, empty_sheets
from qbank.results.hand_marks import HandMark, mark_sheet_paths
from qbank.results.mark_log import MarkLog, Named, Typed, log_files
from qbank.results.one_sheet import MarkedSheet, mark_sheet
from qbank.results.opinions import answer_digest, row_id
from qbank.results.record import StudentResult
from qbank.results.regrade_file import RegradeFile
from qbank.results.regrading import Regrader

Stage: TypeAlias = Literal["read", "written", "disputed"]


class Answer(NamedTuple):
    """One that a person has to see, or has seen."""

    digest: str
    stage: Stage
    is_open: bool
    mark: Mark
    sheet: Sheet
    student: StudentResult
    opinions: list[HandMark]
    prompt: str

    @property
    def label(self) -> str:
        return self.mark.part

    @property
    def text(self) -> str:
        return self.sheet.shown(self.label)

    @property
    def is_on_paper(self) -> bool:
        """Whether the marker must fetch the sheet, and so be told whose it is."""
        return not (self.text or self.label in self.sheet.crops)

    @property
    def doubt(self) -> str:
        return self.sheet.unconfirmed.get(self.label, ("", ""))[1]

    @property
    def replaces(self) -> list[str]:
        return list(map(row_id, self.opinions))


class Workload:
    def __init__(
        self, batch: Batch, log: MarkLog, collected: Collected, marked: dict[Hashable, MarkedSheet]
    ) -> None:
        """`marked` keeps sheets from one workload to the next, so that few are marked again."""
        self.batch, self.key, self.log, self.collected = batch, batch.key, log, collected
        self.written = {at for at, part in self.key.first.parts() if part.expect.kind == "written"}
        read, self.rules = combined(collected.read), RegradeFile(self.key.file.parent)
        self.mark_sheets = mark_sheet_paths(self.rules)
        self.regrader = Regrader(self.rules, self.key, read.sheets, whole_class=False)
        self.problems: list[Problem] = read.problems
        self.students: dict[str, StudentResult] = {}
        self.sheets: dict[str, Sheet] = {}
        answers: list[Answer] = []
        empty = empty_sheets(read.sheets, self.key, self.regrader)
        for sheet in (sheet for sheet in read.sheets if sheet.student not in empty):
            opinions = self.regrader.opinions.get(sheet.student, {})
            said = [(row_id(each), each.variant, each.marker) for each in chain(*opinions.values())]
            if (inputs := (msgspec.json.encode(sheet), *said)) not in marked:
                marked[inputs] = fresh = mark_sheet(self.key, self.regrader, sheet)
                add_up(fresh, sheet, {})
            self.sheets[sheet.student], self.students[sheet.student] = sheet, marked[inputs].student
            self.problems += marked[inputs].doubts
            answers += self._answers(sheet, marked[inputs], opinions)
        places = {label: at for at, label in enumerate(self.key.labels)}
        answers.sort(key=lambda answer: (places[answer.label], _order(answer)))
        self.answers = {answer.digest: answer for answer in answers}

    def _answers(
        self, sheet: Sheet, marked: MarkedSheet, opinions: dict[str, list[HandMark]]
    ) -> Iterator[Answer]:
        student = marked.student
        pending = {mark.part for mark in student.pending}
        for mark, prompt in zip(student.marks, marked.prompts, strict=True):
            label = mark.part
            is_being_typed = sheet.origin == "desk" and label in sheet.unconfirmed
            if label in opinions or (label in pending and not is_being_typed):
                stage: Stage = "written" if label in self.written else "read"
                if label in student.disputes and label in pending:
                    stage = "disputed"
                digest = answer_digest(sheet, label, self.key.code_of(sheet.owner))
                said = opinions.get(label, [])
                yield Answer(digest, stage, label in pending, mark, sheet, student, said, prompt)

    @cached_property
    def queues(self) -> dict[tuple[Stage, str], list[Answer]]:
        """In the order in which they are best done: written ones by label, others by question."""
        queues: dict[tuple[Stage, str], list[Answer]] = {}
        for stage in ("read", "written", "disputed"):
            for answer in self.answers.values():
                if answer.stage == stage:
                    name = answer.label if stage == "written" else answer.label[:-1]
                    queues.setdefault((answer.stage, name), []).append(answer)
        return queues

    def paper(self, sheet: Sheet) -> Paper:
        return self.key.decode(self.key.paper_for(sheet.owner, sheet.questions))

    def asked(self, answer: Answer) -> tuple[Question, Part]:
        questions = self.paper(answer.sheet).questions
        parts = [(question, part) for question in questions for part in question.parts]
        return parts[self.key.labels.index(answer.label)]


def _order(answer: Answer) -> tuple[bool, str, str]:
    """Like questions together, in an order that tells no names. Paper keeps the class's order."""
    if answer.is_on_paper:
        return True, "", ""
    return False, answer.prompt * (answer.stage == "written"), answer.digest


class Watcher:
    """Gives the current workload, whichever tab, marker or command changed the files."""

    def __init__(self, folder: Path, results_folder: Path | None) -> None:
        self._folder, self._out = folder, results_folder
        self._seen: dict[str, object] = {}
        self._mark_sheets: list[Path] = []

    def current(self) -> Workload:
        try:
            return self._refreshed()
        except BaseException:
            self._seen.clear()
            raise

    def _refreshed(self) -> Workload:
        key_file = find_key(self._folder)
        if self._changed("key", stamps([key_file, key_file.with_name(regrade_file.NAME)])):
            self._seen = {"key": self._seen["key"]}
            self._batch = read_batch(self._folder, [])
            self._marked: dict[Hashable, MarkedSheet] = {}
        batch = self._batch
        self.results_folder = out = self._out or batch.results_folder
        if has_news := self._changed("log", stamps(log_files(key_file.parent))):
            self._log = MarkLog(key_file.parent)
        about_sheets = [*self._log.standing(Named), *self._log.standing(Typed)]
        stored = stamps([out / kept_sheets.NAME, batch.scans_folder / "pages"])
        if self._changed("sheets", (stored, about_sheets)):
            self._collected, has_news = collect(batch, out), True
        if self._changed("mark sheets", stamps(self._mark_sheets)) or has_news:
            self._workload = Workload(batch, self._log, self._collected, self._marked)
            self._mark_sheets = self._workload.mark_sheets
        return self._workload

    def _changed(self, what: str, now: object) -> bool:
        before, self._seen[what] = self._seen.get(what), now
        return before != now
