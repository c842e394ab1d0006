"""What the history says: strength, habits, recurring mistakes, and all of it as a table."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import count
from typing import NamedTuple

from qbank.files.tables import Cell
from qbank.practice.deck import Card
from qbank.practice.schedule import PASS_SCORE, Memories

_MOST_MISTAKES = 8
_EXPORTED = (
    *("exercise", "mock", "module", "generator", "card", "part", "try", "help"),
    *("typed", "verdict", "points", "max_points", "mistake"),
)


class Standing(NamedTuple):
    """Over a group of cards."""

    strength: float  # the latest scores on those that were seen, weighted by their points
    covered: float  # the share of the points that has been seen
    cards: int
    seen: int
    due: int
    missed: int

    @property
    def is_weak(self) -> bool:
        return bool(self.seen) and self.strength < PASS_SCORE


class Weakness(NamedTuple):
    """A topic on which the latest answers were poor."""

    cards: list[Card]  # those that were missed, the worst first
    strength: float


class WeakSpots(NamedTuple):
    modules: list[tuple[int, float]]  # with their strengths, the weakest first
    topics: list[Weakness]


class Recurring(NamedTuple):
    generator: str
    prompt: str
    feedback: str
    times: int
    last: float


def standing(cards: Iterable[Card], memories: Memories, now: float) -> Standing:
    cards = list(cards)
    total = sum(card.weight for card in cards) or 1
    seen = [(card.weight / total, memories[card.id]) for card in cards if card.id in memories]
    covered = sum(share for share, _ in seen)
    return Standing(
        strength=round(sum(share * memory.score for share, memory in seen) / (covered or 1), 9),
        covered=covered,
        cards=len(cards),
        seen=len(seen),
        due=sum(memory.is_due(now) for _, memory in seen),
        missed=sum(memory.score < PASS_SCORE for _, memory in seen),
    )


def by_module(cards: Iterable[Card]) -> dict[int, list[Card]]:
    groups = defaultdict(list)
    for card in sorted(cards, key=lambda card: card.module):
        groups[card.module].append(card)
    return dict(groups)


def weak_spots(cards: Sequence[Card], memories: Memories, now: float) -> WeakSpots:
    modules = {number: standing(own, memories, now) for number, own in by_module(cards).items()}
    weak = [(number, own.strength) for number, own in modules.items() if own.is_weak]
    return WeakSpots(sorted(weak, key=lambda pair: pair[1]), _weak_topics(cards, memories, now))


def _weak_topics(cards: Iterable[Card], memories: Memories, now: float) -> list[Weakness]:
    """Those that lost the most points come first."""
    topics = defaultdict(list)
    for card in cards:
        if card.id in memories:
            topics[card.module, card.subject].append(card)
    weak = []
    for group in topics.values():
        if (own := standing(group, memories, now)).is_weak:
            missed = [card for card in group if memories[card.id].score < PASS_SCORE]
            missed.sort(key=lambda card: memories[card.id].score)
            lost = (1 - own.strength) * sum(card.weight for card in group)
            weak.append((lost, Weakness(missed, own.strength)))
    return [weakness for _, weakness in sorted(weak, key=lambda pair: -pair[0])]


def questions_on(db: sqlite3.Connection, day: date) -> int:
    query = "SELECT count(DISTINCT exercise) FROM attempts WHERE day = ?"
    return int(db.execute(query, (day.isoformat(),)).fetchone()[0])


def activity(db: sqlite3.Connection, today: date, days: int) -> list[tuple[date, int]]:
    dates = [today - timedelta(ago) for ago in reversed(range(days))]
    return [(day, questions_on(db, day)) for day in dates]


def streak(db: sqlite3.Connection, today: date) -> int:
    """Days in a row with practice. A today without any does not break it yet."""
    last = today if questions_on(db, today) else today - timedelta(1)
    return next(ago for ago in count() if not questions_on(db, last - timedelta(ago)))


def recurring_mistakes(db: sqlite3.Connection) -> list[Recurring]:
    """Named mistakes by the number of questions that they were made in, in their latest words."""
    rows = db.execute(
        """SELECT generator, prompt, feedback, times, time FROM attempts JOIN (
               SELECT max(id) AS id, count(DISTINCT exercise) AS times FROM attempts
               WHERE mistake != '' GROUP BY generator, mistake
           ) USING (id) ORDER BY times DESC, id DESC LIMIT ?""",
        (_MOST_MISTAKES,),
    )
    return [Recurring(*row) for row in rows]


def history(db: sqlite3.Connection) -> Iterator[list[Cell]]:
    """A header, then every attempt."""
    yield ["time", *_EXPORTED]
    for time, *cells in db.execute(
        f"SELECT time, {', '.join(_EXPORTED)} FROM attempts ORDER BY id"
    ):
        yield [datetime.fromtimestamp(time).astimezone().isoformat(timespec="seconds"), *cells]
