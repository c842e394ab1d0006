"""Spaced repetition: what the student remembers, and so what to ask next."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

import fsrs
import msgspec

from qbank.practice import settings
from qbank.practice.deck import Card

GOOD_SCORE = 0.9
PASS_SCORE = 0.6
_RETRY = timedelta(minutes=10)
_HORIZON = timedelta(days=7)
_KINDS_IN_TURN = (
    "calculation",
    "statements",
    "choice",
    "passage",
    "explain",
    "essay",
    "case",
    "data",
)
# A question takes minutes, not seconds: with the library's short steps and its 90% recall, reviews
# would crowd out the rest of the course. And a course lasts one term.
_SCHEDULER = fsrs.Scheduler(
    desired_retention=0.85,
    learning_steps=[],
    relearning_steps=[],
    maximum_interval=60,
    enable_fuzzing=False,
)
_read_state = msgspec.json.Decoder(fsrs.Card).decode  # several times as quick as its `from_json`


class Memory(NamedTuple):
    state: fsrs.Card
    score: float  # the share earned last time
    first: float  # when it was first asked
    last: float
    due: float

    def is_due(self, now: float) -> bool:
        """A wait of days ends with the start of its last one."""
        began, ends = day_around(now)
        return self.due <= now or (self.last < began and self.due < ends)

    def mastery(self, now: float) -> float:
        """The last score, times the chance of remembering it in a week."""
        then = datetime.fromtimestamp(now, UTC) + _HORIZON
        return self.score * _SCHEDULER.get_card_retrievability(self.state, then)


Memories: TypeAlias = Mapping[str, Memory]


@lru_cache(1)
def day_around(now: float) -> tuple[float, float]:
    """Its midnights. A browser is slow to convert local times, so not once for every card."""
    today = date.fromtimestamp(now)
    return midnight(today), midnight(today + timedelta(1))


def midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def load_memories(db: sqlite3.Connection, only: Iterable[str] | None = None) -> Memories:
    query = "SELECT card, fsrs, score, first FROM memories LEFT JOIN reviews USING (card)"
    ids = list(only or ())
    where = "" if only is None else f" WHERE card IN ({', '.join('?' * len(ids))})"
    exam = settings.load(db).exam
    deadline = midnight(exam) if exam else 0
    rows = db.execute(query + where, ids)
    try:
        return {card: _memory(state, score, first, deadline) for card, state, score, first in rows}
    except (ValueError, TypeError) as error:
        raise sqlite3.DataError("a schedule cannot be read") from error


def _memory(stored: str, score: float, first: float | None, exam: float) -> Memory:
    state = _read_state(stored)
    last, due = (state.last_review or state.due).timestamp(), state.due.timestamp()
    first = first or last
    if first == last < exam:
        due = min(due, (last + exam) / 2)  # what was seen only once is reviewed in time
    return Memory(state, score, first, last, due)


def review(
    db: sqlite3.Connection, card: str, score: float, hinted: bool, now: float, exercise: int = 0
) -> None:
    """A second review for the same `exercise` corrects the first."""
    rating = fsrs.Rating.Good if score >= GOOD_SCORE and not hinted else fsrs.Rating.Hard
    if score < PASS_SCORE:
        rating = fsrs.Rating.Again
    memory = load_memories(db, [card]).get(card)
    before = memory.state.to_json() if memory else None
    if memory:
        now = max(now, memory.last)  # a mock exam may be handed in after later practice
        if exercise and latest_exercise(db, card) == exercise:
            (before,) = db.execute("SELECT before FROM reviews WHERE card = ?", [card]).fetchone()
            now = memory.last
    moment = datetime.fromtimestamp(now, UTC)
    state = _read_state(before) if before else fsrs.Card(card_id=0)
    state, _ = _SCHEDULER.review_card(state, rating, moment)
    if rating == fsrs.Rating.Again:
        state.due = moment + _RETRY
    first = memory.first if memory else moment.timestamp()
    db.execute("REPLACE INTO memories VALUES (?, ?, ?)", (card, state.to_json(), score))
    db.execute("REPLACE INTO reviews VALUES (?, ?, ?, ?)", (card, first, exercise, before))


def latest_exercise(db: sqlite3.Connection, card: str) -> int | None:
    row = db.execute("SELECT exercise FROM reviews WHERE card = ?", [card]).fetchone()
    return row[0] if row else None


@cache
def reviews_within(days: int) -> int:
    """How often a new card comes back within so many days, if it is always answered well."""
    start = datetime.fromtimestamp(0, UTC)
    state, visits = fsrs.Card(card_id=0, due=start), 0
    while (state.due - start).days < days:
        state, _ = _SCHEDULER.review_card(state, fsrs.Rating.Good, state.due)
        visits += 1
    return visits - 1


def reason_for(card: Card, memories: Memories, now: float) -> str:
    if card.id not in memories:
        return "New"
    return "Due for review" if memories[card.id].is_due(now) else "Extra practice"


def queue(
    cards: Iterable[Card], memories: Memories, now: float, new_first: bool = False
) -> list[Card]:
    """What is due, weakest first; then what is new; then the rest, weakest first."""
    cards = list(cards)
    total: Counter[Any] = Counter()
    seen: Counter[Any] = Counter()
    for card in cards:
        for group in (card.module, (card.module, card.kind)):
            total[group] += round(100 * card.weight)
            seen[group] += round(100 * card.weight) * (card.id in memories)

    def urgency(card: Card) -> tuple[float, ...]:
        memory, module, kind = memories.get(card.id), card.module, card.kind
        if memory is None:
            # Modules take turns, and within each the kinds of question do.
            shares = [seen[group] / total[group] for group in (module, (module, kind))]
            turn = *shares, _KINDS_IN_TURN.index(kind), module, crc32(card.id.encode())
            return -1 if new_first else 1, *turn
        if memory.is_due(now):
            return 0, memory.mastery(now)
        if now - memory.last < _RETRY.total_seconds():
            return 3, memory.last
        # An exam's plan counts on what falls due later today.
        return 2, memory.due >= day_around(now)[1], memory.mastery(now)

    return sorted(cards, key=urgency)
