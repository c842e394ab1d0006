"""Pace the work, so that everything is seen and reviewed before the exam."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from qbank.practice.deck import Card
from qbank.practice.schedule import Memories, day_around, midnight, reviews_within

_SHARE_FOR_NEW = 0.8  # of the days that are left; the last ones are for reviews alone


class Plan(NamedTuple):
    days: int  # to work on: today, but not the day of the exam
    new: int  # still to see today
    reviews: int  # still to do today
    minutes_today: float  # for those
    minutes_a_day: float  # from today on, if every answer is right


def plan(cards: Sequence[Card], memories: Memories, exam: date | None, now: float) -> Plan | None:
    today = date.fromtimestamp(now)
    if exam is None or exam <= today:
        return None
    days = (exam - today).days
    (began, tonight), ends = day_around(now), midnight(exam)
    unseen = [card for card in cards if card.id not in memories]
    seen = [(card, memories[card.id]) for card in cards if card.id in memories]
    met_today = sum(memory.first >= began for _, memory in seen)
    days_for_new = max(1, int(_SHARE_FOR_NEW * days))
    new = max(0, math.ceil((len(unseen) + met_today) / days_for_new) - met_today)
    due = [card for card, memory in seen if memory.due < tonight]

    for_new = sum(card.minutes for card in unseen)
    visits = 1 + sum(max(1, reviews_within(days - n)) for n in range(days_for_new)) / days_for_new
    for_reviews = sum(card.minutes for card, memory in seen if memory.due < ends)
    minutes = sum(card.minutes for card in due) + for_new * new / (len(unseen) or 1)
    return Plan(days, new, len(due), minutes, (visits * for_new + for_reviews) / days)
