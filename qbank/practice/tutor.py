"""Choose the student's next question."""

import logging
import sqlite3
import time
from collections.abc import Callable, Collection, Sequence

from qbank.grader.errors import InputError
from qbank.practice import planning, schedule, settings
from qbank.practice.database import Database
from qbank.practice.deck import Card
from qbank.practice.exercise import Exercise
from qbank.practice.source import Drawn, Source

KEPT_QUESTIONS = 200  # their figures are large; attempts and mock exams are kept for good


class Tutor:
    def __init__(
        self,
        database: Database,
        source: Source,
        only: Collection[str] = (),  # generators, for this run
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.database, self.source, self.only, self.clock = database, source, only, clock
        self.cards = source.cards
        self._broken: set[str] = set()

    def named(self, names: Collection[str]) -> list[Card]:
        """The cards with these ids, and those of the generators with these ids."""
        wanted = set(names)
        return [c for c in self.cards.values() if c.id in wanted or c.generator in wanted]

    def course(self, db: sqlite3.Connection) -> list[Card]:
        """All that is to be learnt. A data task needs R or Python, so it must be asked for."""
        if self.only:
            return self.named(self.only)
        modules = settings.load(db).modules
        cards = [card for card in self.cards.values() if card.kind != "data"]
        cards = cards or list(self.cards.values())  # a site of data tasks alone
        # A history may come from a site or a bank that had other modules.
        return [card for card in cards if card.module in modules] or cards

    def chosen_cards(self, db: sqlite3.Connection) -> list[Card]:
        topic = settings.load(db).topic
        return (self.named(topic.cards) if topic else []) or self.course(db)

    def next(self, *names: str) -> int:
        """The id of an unfinished question, or else of a new one; perhaps one of those named."""
        with self.database.reading() as db:
            cards = self.named(names) if names else self.chosen_cards(db)
            if unfinished := self.unfinished(db, cards):
                return int(unfinished["id"])
            waiting = self.queue(db, cards)
        failure = InputError("None of the chosen questions can be drawn.")
        broken = set() if names else set(self._broken)
        for card in waiting:
            if card.generator not in broken:
                try:
                    drawn = self._draw([card])
                except InputError as error:
                    # One faulty generator in a bank must not block the rest for good.
                    broken.add(card.generator)
                    logging.getLogger(__name__).warning("Left out %s", failure := error)
                else:
                    self._broken |= broken
                    return self._ask(card, drawn)
        raise failure

    def again(self, exercise: Exercise) -> int:
        """The same question with new numbers, or the same statements in either of their forms."""
        if gone := [id for id in exercise.cards if id not in self.cards]:
            raise InputError(f"{gone[0]} is no longer in the bank.")
        wanted = [self.cards[id] for id in exercise.cards]
        drawn = self._draw(wanted)
        if set(drawn.cards) != set(exercise.cards):
            with self.database.reading() as db:
                drawn = Exercise.drawn(db, exercise.id)
        return self._ask(self.cards.get(exercise.card, wanted[0]), drawn)

    def unfinished(self, db: sqlite3.Connection, cards: Sequence[Card]) -> sqlite3.Row | None:
        ids = {card.id for card in cards}
        return next((r for r in practised(db) if r["status"] == "open" and r["card"] in ids), None)

    def queue(self, db: sqlite3.Connection, cards: Sequence[Card]) -> list[Card]:
        """What was skipped today goes to the back."""
        now, memories = self.clock(), schedule.load_memories(db)
        skipped = {
            _skipped_with(self.cards[row["card"]]): row["id"]
            for row in reversed(practised(db))
            if row["status"] == "skipped" and row["card"] in self.cards
            if row["created"] >= schedule.day_around(now)[0]
        }
        plan = planning.plan(cards, memories, settings.load(db).exam, now)
        ordered = schedule.queue(cards, memories, now, new_first=bool(plan and plan.new))
        return sorted(ordered, key=lambda card: skipped.get(_skipped_with(card), 0))

    def likely_next(self) -> list[Card]:
        """What may follow the latest question, so that it can be made ready meanwhile."""
        with self.database.reading() as db:
            earlier, waiting = practised(db), self.queue(db, self.chosen_cards(db))
        if not earlier or not (current := self.cards.get(earlier[0]["card"])):
            return []
        others = [card for card in waiting if card.id != current.id]
        # Once this one is answered, it may be another module's turn.
        elsewhere = [card for card in others if card.module != current.module]
        return [*elsewhere[:1], *others[:1], current]

    def _draw(self, wanted: Sequence[Card]) -> Drawn:
        siblings = self.named([wanted[0].generator])
        with self.database.reading() as db:
            memories = schedule.load_memories(db, [sibling.id for sibling in siblings])
            earlier, chosen = practised(db), {card.id for card in self.chosen_cards(db)}
        others = schedule.queue(siblings, memories, self.clock(), wanted[0].id not in memories)
        others.sort(key=lambda card: card.id not in chosen)
        serial, seen = earlier[0]["id"] if earlier else 0, [row["variant"] for row in earlier]
        return self.source.draw(wanted, others, serial, seen)

    def _ask(self, card: Card, drawn: Drawn) -> int:
        now = self.clock()
        with self.database.writing() as db:
            earlier = practised(db)
            latest = earlier[0] if earlier else None
            # A second click, or a second tab, asked for the same question.
            if latest and (latest["status"], latest["card"]) == ("open", card.id):
                return int(latest["id"])
            reason = schedule.reason_for(card, schedule.load_memories(db, [card.id]), now)
            earlier.sort(key=lambda row: -row["created"])  # an added history has the highest ids
            old = [(row["id"],) for row in earlier[KEPT_QUESTIONS - 1 :]]
            db.executemany("DELETE FROM exercises WHERE id = ?", old)
            return Exercise.store(db, drawn, now, card.id, reason)


def _skipped_with(card: Card) -> str:
    """The other statements of a skipped block's module would bring it back."""
    return card.generator if card.kind == "statements" else card.id


def practised(db: sqlite3.Connection) -> list[sqlite3.Row]:
    """The questions that are kept, the latest first."""
    columns = "id, created, card, variant, status"
    query = f"SELECT {columns} FROM exercises WHERE mock IS NULL ORDER BY id DESC"
    return db.execute(query).fetchall()
