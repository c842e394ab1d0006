"""Choose which generators fill a section."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from qbank.catalogue import MODULES, Catalogue, Entry, parse_modules
from qbank.catalogue.turns import ON_REQUEST, in_turns, usual_count
from qbank.exam.blueprint import MAX_POINTS, MAX_QUESTIONS, Names, Section
from qbank.exam.budget import Budget
from qbank.exam.scope import Scope
from qbank.grader.errors import InputError

_ATTEMPTS = 60
_EXHAUSTED = "more would repeat a question or a concept item, give one away, or be excluded"


class Unmet(InputError):
    """A section cannot be filled, because of the value of `key`."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


def words(names: Names | Sequence[str]) -> list[str]:
    listed = [names] if isinstance(names, str | int) else names
    return [word for name in listed for word in re.findall(r"[^,;\s]+", str(name))]


def pool_of(section: Section, catalogue: Catalogue, scope: Scope) -> list[Entry]:
    try:
        named = [catalogue[id] for id in words(section.generators)]
    except InputError as error:
        raise Unmet(str(error), "generators") from None
    try:
        modules = parse_modules("all" if section.modules is None else section.modules)
    except InputError as error:
        raise Unmet(str(error), "modules") from None
    kinds = words(section.kind)
    entries = named or [entry for entry in catalogue if kinds or entry.kind not in ON_REQUEST]
    pool = [
        entry
        for entry in entries
        if entry.module in modules and entry.kind in (kinds or [entry.kind])
        if not scope.excluded.touches(entry) and (section.names_all or scope.suits(entry))
    ]
    # A list to choose from may lose some to an exclusion, but one to ask in full may not.
    lost = [
        e for e in named if e not in pool and (section.names_all or not scope.excluded.touches(e))
    ]
    if dropped := [entry.id for entry in lost if section.names_all or scope.suits(entry)]:
        message = f"{dropped[0]} is ruled out by this section's modules or kind, or is excluded"
        raise Unmet(message, "generators")
    if not pool:
        raise Unmet("no question has these modules, topics and kind without being excluded")
    return pool


def select(
    section: Section,
    pool: list[Entry],
    rng: np.random.Generator,
    used: Counter[str],
    caps: Mapping[str, int],
) -> list[Entry]:
    """`used` counts the paper's earlier questions; `caps` limits how often one can be asked."""
    count, points, minutes = section.count, section.points, section.minutes
    if points and minutes:
        raise Unmet("give points or minutes, not both", "minutes")
    if section.generators and not (count or points or minutes):
        if full := [id for id, n in Counter(e.id for e in pool).items() if used[id] + n > caps[id]]:
            raise Unmet(f"{full[0]} cannot be asked here: {_EXHAUSTED}", "generators")
        return pool
    modules = {entry.module for entry in pool}
    if section.points_each and points:
        wanted = points / section.points_each
        if abs(wanted - (count or round(wanted))) > 1e-9 or not 1 <= wanted <= MAX_QUESTIONS:
            raise Unmet("points is not points_each times a number of questions", "points")
        count, points = round(wanted), None
    if not (points or minutes):
        count = count or usual_count(len(modules))
        chosen = _queue(pool, rng, used, caps, count)[:count]
        if len(chosen) < count and (section.count or section.points or not chosen):
            raise Unmet(f"only {len(chosen)} such questions fit: {_EXHAUSTED}", "count")
        if not section.points_each and sum(entry.points for entry in chosen) > MAX_POINTS:
            chosen = _filled(pool, rng, used, caps, count, Budget("points", MAX_POINTS))
    else:
        budget = Budget("minutes", minutes) if minutes else Budget("points", points or 0)
        # Only modules that were asked for are owed a question each.
        spreads = section.modules is not None and len(parse_modules(section.modules)) < len(MODULES)
        chosen = _filled(pool, rng, used, caps, count, budget, spreads)
        if len(chosen) > MAX_QUESTIONS:
            chosen = _filled(pool, rng, used, caps, MAX_QUESTIONS, budget)
    if section.generators:
        return sorted(chosen, key=pool.index)
    return sorted(chosen, key=lambda entry: entry.module)


def _queue(
    pool: list[Entry],
    rng: np.random.Generator,
    used: Counter[str],
    caps: Mapping[str, int],
    rounds: int,
    cheapness: float = 0,
) -> list[Entry]:
    def occurrences(entry: Entry) -> range:
        return range(used[entry.id], min(caps[entry.id], used[entry.id] + rounds))

    return in_turns(pool, rng, occurrences, (lambda e: cheapness * e.points) if cheapness else None)


def _filled(
    pool: list[Entry],
    rng: np.random.Generator,
    used: Counter[str],
    caps: Mapping[str, int],
    count: int | None,
    budget: Budget,
    spreads: bool = False,
) -> list[Entry]:
    """Questions that use up the budget. If it `spreads`, from every module where there is room."""
    modules = {entry.module for entry in pool if caps[entry.id] > used[entry.id]}
    rounds = count or 2 + int(budget.total // min(map(budget.size, pool)))
    # Turning to small questions costs variety, so do it only for chosen modules that can all fit.
    smallest = [min(budget.size(e) for e in pool if e.module == module) for module in modules]
    covers = spreads and sum(sorted(smallest)[:count]) <= budget.total
    best: list[Entry] = []
    for attempt in range(_ATTEMPTS if covers else 1):
        queue = _queue(pool, rng, used, caps, rounds, cheapness=(attempt / 20) ** 3)
        chosen = budget.spend(queue[: 4 * MAX_QUESTIONS], count)
        if not chosen:
            refusal = budget.refusal(queue, count) if queue else f"no question fits: {_EXHAUSTED}"
            raise Unmet(refusal, budget.unit)
        best = max(best, chosen, key=lambda entries: len({entry.module for entry in entries}))
        if len({entry.module for entry in best}) == min(len(modules), count or len(modules)):
            break
    return best
