"""The app's pages. They come from templates/practice, and hold only what is due."""

import sqlite3
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote

import jinja2
from msgspec import Struct

from qbank.catalogue.modules import MODULES
from qbank.practice import deck, planning, progress, schedule, settings, wording
from qbank.practice.deck import Card
from qbank.practice.exercise import MAX_TYPED, Exercise
from qbank.practice.mock import Mock, all_mocks, finish_overdue
from qbank.practice.tutor import Tutor
from qbank.templates import TEMPLATES
from qbank.writers.mathml import to_mathml
from qbank.writers.pages import environment
from qbank.writers.phrases import counted

Reply: TypeAlias = dict[str, Any]

_ACTIVITY_DAYS = 28


class Query(Struct):
    q: str = ""


def link(*route: str | int) -> str:
    """Relative, so that the app works under any path."""
    return "?page=" + quote("/".join(map(str, route)))


def page_environment(folders: tuple[Path, ...] = (TEMPLATES,)) -> jinja2.Environment:
    shared = environment(folders)
    assert shared.loader
    own = jinja2.FileSystemLoader(TEMPLATES / "practice")
    pages = shared.overlay(loader=jinja2.ChoiceLoader([own, shared.loader]))
    pages.globals = shared.globals | {
        "MODULES": MODULES,
        "MAX_TYPED": MAX_TYPED,
        "wording": wording,
        "counted": counted,
        "link": link,
        "mathml": to_mathml,
        "moment": datetime.fromtimestamp,
    }
    return pages


class Views:
    def __init__(self, tutor: Tutor, pages: jinja2.Environment) -> None:
        self.tutor, self.pages = tutor, pages
        self.database, self.clock = tutor.database, tutor.clock
        pages.globals["clock"] = tutor.clock
        pages.globals["offered"] = progress.by_module(tutor.cards.values())

    def render(self, name: str, **context: Any) -> str:
        return self.pages.get_template(name).render(context)

    def macros(self, name: str) -> Any:
        return self.pages.get_template(name).module

    def _page(self, name: str, **context: Any) -> Reply:
        return {"html": self.render(name, **context)}

    def today(self) -> Reply:
        finish_overdue(self.tutor)
        tutor, now = self.tutor, self.clock()
        day = date.fromtimestamp(now)
        with self.database.reading() as db:
            memories, kept = schedule.load_memories(db), settings.load(db)
            cards = tutor.chosen_cards(db)
            return self._page(
                "today.html",
                kept=kept,
                day=day,
                only=tutor.only,
                standing=progress.standing(cards, memories, now),
                plan=planning.plan(tutor.course(db), memories, kept.exam, now),
                week=progress.activity(db, day, 7),
                streak=progress.streak(db, day),
                mocks=all_mocks(db),
                **self._advice(db, cards, memories),
            )

    def _advice(
        self, db: sqlite3.Connection, cards: Sequence[Card], memories: schedule.Memories
    ) -> dict[str, Any]:
        """The best next step: finish a question, mend the worst weakness, or follow the queue."""
        now = self.clock()
        spots = progress.weak_spots(cards, memories, now)
        unfinished = self.tutor.unfinished(db, cards)
        if unfinished and Exercise.load(db, unfinished["id"]).is_begun:
            card, why = self.tutor.cards[unfinished["card"]], "Unfinished"
        elif spots.topics:
            card, why = spots.topics[0].cards[0], "Your weakest topic"
        else:
            card = self.tutor.queue(db, cards)[0]
            why = schedule.reason_for(card, memories, now)
        return {"step": (card, why), "weak": spots}

    def search(self, body: Query) -> Reply:
        query = body.q.strip()[:200]
        texts = self.tutor.source.texts() if query else {}
        found = deck.search(query, self.tutor.cards.values(), texts)
        return self._page("search.html", query=query, found=found)

    def question(self, id: int) -> Reply:
        with self.database.reading() as db:
            exercise = Exercise.load(db, id)
            if exercise.mock:
                return {"go": f"mock/{exercise.mock}"}
            today = progress.questions_on(db, date.fromtimestamp(self.clock()))
            topic = settings.load(db).topic
            return self._page("exercise.html", exercise=exercise, today=today, topic=topic)

    def mocks(self) -> Reply:
        finish_overdue(self.tutor)
        presets = self.tutor.source.presets()
        with self.database.reading() as db:
            chosen = settings.load(db).modules
            return self._page("mocks.html", presets=presets, chosen=chosen, mocks=all_mocks(db))

    def mock(self, id: int) -> Reply:
        finish_overdue(self.tutor)
        with self.database.reading() as db:
            mock = Mock.load(db, id)
            exercises = mock.exercises()
            if not mock.finished:
                return self._page("mock-paper.html", mock=mock, exercises=exercises)
            total = self.mock_total(mock, exercises)
            return self._page("mock-marks.html", mock=mock, exercises=exercises, total=total)

    def mock_total(self, mock: Mock, exercises: Sequence[Exercise]) -> str:
        """The marks, and what they say about the questions that were asked."""
        asked = self.tutor.named([id for exercise in exercises for id in exercise.cards])
        memories = schedule.load_memories(mock.db, [card.id for card in asked])
        weak = progress.weak_spots(asked, memories, self.clock())
        return self.render("mock-total.html", mock=mock, exercises=exercises, weak=weak)

    def progress(self) -> Reply:
        finish_overdue(self.tutor)
        now = self.clock()
        groups: dict[int | str, list[Card]] = {}
        for card in self.tutor.cards.values():
            for group in (card.module, card.generator):
                groups.setdefault(group, []).append(card)
        with self.database.reading() as db:
            memories = schedule.load_memories(db)
            standings = {g: progress.standing(cards, memories, now) for g, cards in groups.items()}
            return self._page(
                "progress.html",
                groups=groups,
                standings=standings,
                chosen=settings.load(db).modules,
                activity=progress.activity(db, date.fromtimestamp(now), _ACTIVITY_DAYS),
                mistakes=progress.recurring_mistakes(db),
                path=self.database.path,
                **self._advice(db, self.tutor.chosen_cards(db), memories),
            )
