"""Practice at the prompt."""

import re
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from string import ascii_lowercase

import click

from qbank.catalogue import MODULES
from qbank.document.markdown import figures_in, to_plain
from qbank.document.maths_text import to_text
from qbank.document.question import DATA_FOLDER
from qbank.files.disk import replace_file
from qbank.grader.errors import InputError, Unreadable
from qbank.grader.kinds import Written
from qbank.grader.marking import Mark
from qbank.practice import checking, progress, wording
from qbank.practice.exercise import MAX_TYPED, Exercise
from qbank.practice.tutor import Tutor
from qbank.results.wording import spelt_out
from qbank.writers.attachments import save_files
from qbank.writers.phrases import counted, lost_entries
from qbank.writers.points import format_points
from qbank.writers.raster import to_png
from qbank.writers.text import part_text

_HELP = "Type an answer, or: ? for a hint, ?? for the solution, /skip, /quit."
_COLOURS = {"correct": "green", "follow-through": "green", "wrong": "red"}


class _Skip(Exception):
    pass


def practise(tutor: Tutor) -> None:
    """Ask questions until the student quits or the input ends."""
    click.echo(_HELP)
    try:
        id = tutor.next()
        while True:
            sitting = _Sitting(tutor, id)
            id = tutor.again(sitting.exercise) if sitting.run() else tutor.next()
    except click.Abort:
        today = date.fromtimestamp(tutor.clock())
        with tutor.database.reading() as db:
            done, streak = progress.questions_on(db, today), progress.streak(db, today)
        click.echo(f"\nToday: {counted(done, 'question')}. Streak: {counted(streak, 'day')}.")


class _Sitting:
    def __init__(self, tutor: Tutor, id: int) -> None:
        self.tutor, self.id = tutor, id
        with tutor.database.reading() as db:
            self.exercise = Exercise.load(db, id)
        self.question = self.exercise.question

    def run(self) -> bool:
        """Whether the student wants the same question again."""
        key = self.question.key
        click.secho(f"\n{self.question.title}", bold=True)
        about = (MODULES[key.module][1], format_points(self.question.points), self.exercise.reason)
        click.secho(" · ".join(about), dim=True)
        self._show(self.question.statement)
        for path in save_files([self.question], self.tutor.database.path.with_name(DATA_FOLDER)):
            click.echo(f"File: {path}")
        try:
            for at in range(len(key.parts)):
                self._part(at)
            with self._changing() as exercise:
                wait = (exercise.comes_back() or 0) - self.tutor.clock()
            score = f"{wording.number(exercise.points)} of {format_points(self.question.points)}"
            click.secho(f"\n{score}. It comes back in {wording.span(wait)}.", bold=True)
            choice = _ask("Enter for the next question, a for this one again, q to quit").lower()
        except _Skip:
            with self._changing() as exercise:
                exercise.leave(self.tutor.clock())
            return False
        if choice in ("q", "quit"):
            raise click.Abort
        return choice in ("a", "again")

    @contextmanager
    def _changing(self) -> Iterator[Exercise]:
        """No transaction is open while the student thinks."""
        with self.tutor.database.writing() as db:
            self.exercise = Exercise.load(db, self.id)
            yield self.exercise

    def _part(self, at: int) -> None:
        part, work = self.question.parts[at], self.exercise.work[at]
        self._show(part.lead)
        _wrapped(f"\n({ascii_lowercase[at]}) {part_text(part)}")
        options = [text for listing in part.options for text in listing.values()]
        self._figures("\n\n".join([part.prompt, *part.items, *options]))
        if work.points is not None:
            answer = click.unstyle(work.typed) or "nothing"
            click.echo(f"Earlier you answered {answer!r}, for {format_points(work.points)}.")
        elif isinstance(part.key.expect, Written):
            self._written(at, part.key.expect)
        else:
            self._marked(at)

    def _marked(self, at: int) -> None:
        prompt = "Answer"
        while True:
            typed = self._confirmed(at, self._answer(at, prompt))
            tried = self.exercise.work[at].points is not None
            if typed == "??" or (tried and not typed):
                return self._solution(at)
            if objection := checking.objection(self.exercise, at, {at: typed}, drafts=False):
                _wrapped(objection)
                continue
            with self._changing() as exercise:
                exercise.check({at: typed}, self.tutor.clock())
            mark = exercise.marks[at]
            if mark.verdict == "blank":
                click.echo(_HELP)
                continue
            self._verdict(at, mark)
            if mark.verdict in ("correct", "follow-through"):
                return None
            if mark.verdict != "unreadable":
                prompt = "Try again, or Enter for the solution"

    def _confirmed(self, at: int, typed: str) -> str:
        """No formula or sum counts before the student has seen how it is read."""
        with suppress(Unreadable):
            while readings := checking.readings(self.question.parts[at].expect, typed):
                _wrapped(f"Read as {', or as '.join(map(to_text, readings))}")
                is_free = self.exercise.work[at].points is not None
                if is_free or not (other := self._answer(at, "Enter to check it, or type another")):
                    break
                typed = other
        return typed

    def _answer(self, at: int, prompt: str) -> str:
        while (typed := _ask(prompt)) == "?":
            hint = self.question.parts[at].hint
            if hint:
                with self._changing() as exercise:
                    exercise.take_hint(at)
            self._show(f"Hint: {hint}" if hint else "This part has no hint.")
        return typed

    def _verdict(self, at: int, mark: Mark) -> None:
        outcome = wording.outcome(mark)
        click.secho(" ".join(wording.VERDICTS[outcome]), fg=_COLOURS.get(outcome, "yellow"))
        if remark := wording.remark(mark):
            _wrapped(to_plain(remark) if mark.mistake else remark)
        if lost := lost_entries(self.question.parts[at].expect, mark):
            _wrapped(lost)

    def _solution(self, at: int) -> None:
        with self._changing() as exercise:
            exercise.reveal(at, self.tutor.clock())
        part = self.question.parts[at]
        # A blank line inside a printout does not end a step.
        steps = re.findall(r"(?:```.*?```|(?!\n\n).)+", part.solution, re.DOTALL)
        for number, step in enumerate(steps, 1):
            self._show(step.strip())
            if number < len(steps):
                _ask(f"Step {number} of {len(steps)}. Enter for the next")
        if not isinstance(part.expect, Written):
            _wrapped(f"\nAnswer: {spelt_out(part.expect, part.expect.answer)}")

    def _written(self, at: int, expect: Written) -> None:
        typed = self._answer(at, "Answer here or on paper, then Enter for the model answer")
        with self._changing() as exercise:
            exercise.write({at: "" if typed == "??" else typed})
        self._solution(at)
        met = []
        for index, (points, criterion) in enumerate(expect.rubric):
            _wrapped(f"\n[{format_points(points)}] {to_plain(criterion)}")
            while (said := _ask("Did yours? y or n").lower()) not in ("y", "yes", "n", "no"):
                pass
            met += [index] if said.startswith("y") else []
        with self._changing() as exercise:
            exercise.mark_own(at, met, self.tutor.clock())

    def _show(self, markdown: str) -> None:
        if markdown:
            _wrapped(f"\n{to_plain(markdown)}")
            self._figures(markdown)

    def _figures(self, markdown: str) -> None:
        """Saved only once shown: a solution's figure would give the answer away."""
        key, folder = self.question.key, self.tutor.database.path.with_name("figures")
        for name in figures_in(markdown):
            try:
                folder.mkdir(exist_ok=True)
            except OSError as error:
                raise InputError(f"{folder}: cannot be written ({error.strerror})") from error
            path = folder / (re.sub(r"[^\w-]", "-", f"{key.generator}-{name}") + ".png")
            replace_file(path, to_png(self.question.figures[name]))
            click.echo(f"Figure: {path}")


def _ask(prompt: str) -> str:
    typed: str = click.prompt(prompt, default="", show_default=False, prompt_suffix=" > ")
    typed = typed.encode(errors="replace").decode().strip()[:MAX_TYPED]
    if typed.lower() == "/quit":
        raise click.Abort
    if typed.lower() == "/skip":
        raise _Skip
    return typed


def _wrapped(text: str) -> None:
    """Tables and printouts, which are aligned with runs of spaces, keep their lines."""
    width = min(shutil.get_terminal_size().columns, 100)
    for line in text.split("\n"):
        indent = " " * (len(line) - len(line.lstrip()))
        aligned = "  " in line.strip()
        click.echo(line if aligned else textwrap.fill(line, width, subsequent_indent=indent))
