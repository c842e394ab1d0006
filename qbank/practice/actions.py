"""What the app's buttons and forms do."""

import re
from datetime import date
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from qbank.catalogue.modules import parse_modules
from qbank.files.tables import csv_text
from qbank.grader.errors import InputError, Unreadable
from qbank.practice import checking, merging, progress, settings, wording
from qbank.practice.exercise import Draft, Exercise, Field, Missing
from qbank.practice.mock import Mock, all_mocks, start_mock
from qbank.practice.settings import Topic
from qbank.practice.source import Wanted
from qbank.practice.views import Reply, Views

_FURTHEST_EXAM = 2 * 365  # days


class Action(Struct):
    action: Literal["check", "hint", "solution", "mark"]
    part: int = 0
    answers: dict[int, str] = {}
    met: list[int] = []


class Typed(Struct):
    part: int
    typed: str


class Sent(Struct):
    """A draft, and its field. `created` tells this history's question from another's."""

    exercise: Annotated[int, Meta(ge=0, le=10**12)]
    created: float
    part: int
    field: Field
    typed: str
    time: float


class File(Struct):
    name: str
    data: bytes


class Upload(Struct):
    file: File


class Form(Struct):
    """The fields of every form, as the student typed them."""

    modules: list[str] = []
    cards: list[str] = []  # the ids of cards or generators; several may share a value
    name: str = ""
    date: str = ""
    onwards: Literal["next", "skip", "again", "stay"] = "next"
    preset: str = ""
    questions: str = ""
    minutes: str = ""
    extra: str = ""
    deadline: float | None = None  # the one that the page has seen pass

    def number(self, name: str) -> int | None:
        text = getattr(self, name).strip()
        if text and not re.fullmatch("[0-9]{1,9}", text):
            raise InputError(f"The number of {name} must be a whole number.")
        return int(text) if text else None

    def ticked_modules(self) -> list[int]:
        if not self.modules:
            raise InputError("Tick at least one module.")
        return parse_modules(self.modules)

    def ticked_cards(self) -> list[str]:
        return " ".join(self.cards).split()


class Actions:
    def __init__(self, views: Views) -> None:
        self.views, self.tutor = views, views.tutor
        self.database, self.clock = views.database, views.clock

    def keep_draft(self, body: Sent) -> Reply:
        """What was typed in time counts in a mock exam, however late it arrives."""
        draft = Draft(body.typed, body.time)
        with self.database.writing() as db:
            try:
                exercise = Exercise.load(db, body.exercise)
            except Missing:
                return {"kept": False}
            if exercise.created != body.created:
                return {"kept": False}
            if exercise.mock is None or body.field != "answer":
                exercise.keep(body.part, body.field, draft)
                return {"kept": True}
            mock = Mock.load(db, exercise.mock)
            in_time = draft.time <= (mock.finished or mock.deadline)
            if in_time and exercise.keep(body.part, body.field, draft) and mock.finished:
                exercise.hand_in(mock.finished)
        return {"kept": True, "ended": mock.finished and mock.id}

    def choose_modules(self, body: Form) -> Reply:
        with self.database.writing() as db:
            settings.choose_modules(db, body.ticked_modules())
        return {"go": "today"}

    def set_exam(self, body: Form) -> Reply:
        try:
            day = date.fromisoformat(body.date) if body.date else None
        except ValueError:
            raise InputError("Write the date as year-month-day.") from None
        if day and not 0 < (day - date.fromtimestamp(self.clock())).days <= _FURTHEST_EXAM:
            raise InputError("Choose a day after today, and within two years.")
        with self.database.writing() as db:
            settings.set_exam(db, day)
        return {"go": "today"}

    def stay_on(self, body: Form) -> Reply:
        if not (cards := self.tutor.named(body.ticked_cards())):
            raise InputError("Tick at least one question.")
        with self.database.writing() as db:
            settings.choose_topic(db, Topic(body.name[:200], [card.id for card in cards]))
        return self.next(Form())

    def leave_topic(self) -> Reply:
        with self.database.writing() as db:
            settings.choose_topic(db, None)
        return {"go": "today"}

    def next(self, body: Form) -> Reply:
        return {"go": f"question/{self.tutor.next(*body.ticked_cards())}"}

    def move_on(self, id: int, body: Form) -> Reply:
        with self.database.writing() as db:
            exercise = Exercise.load(db, id)
            if body.onwards == "skip" and any(work.points is not None for work in exercise.work):
                return {"go": f"question/{id}"}  # begun in another tab, so skipping is not free
            if exercise.mock is None:
                exercise.leave(self.clock())
            elif exercise.status == "sealed":
                raise InputError("Finish the mock exam first.")
        if body.onwards == "again":
            return {"go": f"question/{self.tutor.again(exercise)}"}
        if body.onwards == "stay" and (card := self.tutor.cards.get(exercise.card)):
            others = (other for other in self.tutor.cards.values() if card.is_related(other))
            related = [other.id for other in others if other.kind != "data" or other == card]
            return self.stay_on(Form(name=card.subject, cards=related))
        return self.next(Form())

    def act(self, id: int, body: Action) -> Reply:
        now, objections = self.clock(), {}
        with self.database.writing() as db:
            exercise = Exercise.load(db, id)
            if body.answers or body.action == "check":
                if exercise.mock:
                    raise InputError("A mock exam is marked once, when it ends.")
                ready = dict(body.answers)
                for at in sorted(body.answers):
                    if objection := checking.objection(exercise, at, ready):
                        objections[at] = objection
                        del ready[at]
                exercise.check(ready, now)
            if body.action == "hint":
                exercise.take_hint(body.part)
            elif body.action == "solution":
                exercise.reveal(body.part, now)
            elif body.action == "mark":
                exercise.mark_own(body.part, body.met, now)
            return self._slots(exercise) | {"objections": objections}

    def _slots(self, exercise: Exercise) -> Reply:
        pieces = self.views.macros("pieces.html")
        parts = [
            {"checked": mark.typed, "counts": work.points is None}
            | {"verdict": str(pieces.verdict(exercise, at, mark))}
            | {n: str(getattr(pieces, n)(exercise, at)) for n in ("hint", "solution", "rubric")}
            for at, (work, mark) in enumerate(zip(exercise.work, exercise.marks, strict=True))
        ]
        if exercise.mock is None:
            summary = pieces.summary(exercise, settings.load(exercise.db).topic)
            return {"parts": parts, "summary": str(summary)}
        mock = Mock.load(exercise.db, exercise.mock)
        return {"parts": parts, "summary": self.views.mock_total(mock, mock.exercises())}

    def understood(self, id: int, body: Typed) -> Reply:
        """How an answer is read. It says nothing of whether it is right, and costs no try."""
        with self.database.reading() as db:
            exercise = Exercise.load(db, id)
        exercise.part(body.part)
        readings, problem = [], ""
        try:
            readings = checking.readings(exercise.question.parts[body.part].expect, body.typed)
        except Unreadable as error:
            problem = str(error)
        html = self.views.macros("pieces.html").understood(readings, problem)
        return {"html": str(html).strip(), "typeset": bool(readings)}

    def start_mock(self, body: Form) -> Reply:
        minutes, extra = body.number("minutes"), body.number("extra") or 0
        wanted = Wanted(body.preset)
        if not body.preset:
            wanted = Wanted("", body.ticked_modules(), body.number("questions"))
            if wanted.questions is not None and wanted.questions < len(wanted.modules):
                raise InputError("Ask for at least one question for each module that you tick.")
        with self.database.reading() as db:
            earlier = len(all_mocks(db))
        paper = self.tutor.source.paper(wanted, earlier)
        if not body.preset:
            title = f"Mock exam: {wording.modules(wanted.modules)}"
            paper = msgspec.structs.replace(paper, title=title)
        return {"go": f"mock/{start_mock(self.tutor, paper, minutes, extra)}"}

    def extend_mock(self, id: int, body: Form) -> Reply:
        with self.database.writing() as db:
            mock = Mock.load(db, id)
            mock.extend(body.number("minutes") or 0, self.clock())
        return {"deadline": mock.deadline}

    def finish_mock(self, id: int, body: Form) -> Reply:
        with self.database.writing() as db:
            mock = Mock.load(db, id)
            if body.deadline in (None, mock.deadline):  # else another tab has added time
                mock.finish(body.deadline or self.clock())
        return {"go": f"mock/{id}"}

    def export(self) -> Reply:
        with self.database.reading() as db:
            data = csv_text(progress.history(db)).encode("utf-8-sig")
        return {"file": {"name": "practice-history.csv", "type": "text/csv", "data": data}}

    def save_history(self) -> Reply:
        name = f"qgen-history-{date.fromtimestamp(self.clock())}.sqlite3"
        data = merging.saved(self.database)
        return {"file": {"name": name, "type": "application/octet-stream", "data": data}}

    def add_history(self, body: Upload) -> Reply:
        if not body.file.name:
            raise InputError("Choose a saved history first.")
        added = merging.merge(self.database, body.file.data, body.file.name[:200])
        return {"go": "progress", "said": str(added)}
