"""The order in which questions are offered to a paper: an exam, or a site's mock exam."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, Protocol, TypeVar

from qbank.catalogue.entry import WRITTEN_FORMS

# Written answers need a marker, and data tasks a computer, so they come only when asked for.
ON_REQUEST = (*WRITTEN_FORMS, "data")


class _Candidate(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def module(self) -> int: ...
    @property
    def is_concept(self) -> bool: ...


class _Chance(Protocol):
    """NumPy's generator, or the standard library's in a browser."""

    def random(self) -> float: ...
    def shuffle(self, items: Any, /) -> None: ...


C = TypeVar("C", bound=_Candidate)


def usual_count(modules: int) -> int:
    return max(4, min(2 * modules, 10), modules)


def in_turns(
    pool: Sequence[C],
    rng: _Chance,
    occurrences: Callable[[C], range],
    handicap: Callable[[C], float] | None = None,
) -> list[C]:
    """Modules take turns, and repeats come last. Occurrences count from 0, for a first one."""
    ranks = {
        entry.id: rng.random() + (handicap(entry) if handicap else 0)
        for entry in sorted(pool, key=lambda entry: entry.id)
    }
    modules = sorted({entry.module for entry in pool})
    rng.shuffle(modules)
    first_round, repeats = [], []
    for module in modules:
        turns = [(nth, e) for e in pool if e.module == module for nth in occurrences(e)]
        turns.sort(key=lambda turn: (turn[0], ranks[turn[1].id]))
        fresh = [entry for nth, entry in turns if nth == 0]
        if not handicap:
            # A module with one question should have a calculation.
            opener = [entry for entry in fresh if not entry.is_concept][:1]
            fresh = opener + [entry for entry in fresh if entry not in opener]
        later = [entry for nth, entry in turns if nth]
        first_round.append(fresh or later[:1])
        repeats.append(later if fresh else later[1:])
    rows = [*zip_longest(*first_round), *zip_longest(*repeats)]
    return [entry for row in rows for entry in row if entry]
