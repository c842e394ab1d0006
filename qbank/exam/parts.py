"""Give a drawn question the exam's points, and take out the parts that the exam drops."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from typing import TypeVar

import msgspec

from qbank.authoring.effort import apportion
from qbank.authoring.streams import variant_code
from qbank.document.question import LANGUAGES, Part, Question
from qbank.grader.tree import names_in
from qbank.grader.working import Working

T = TypeVar("T")

STEP = "*A step on the way, with no points and no answer to hand in:*"
_REFERS_BACK = re.compile(
    r"\b(?:this|these|those|it|its|they|their|them|now|then|instead|previous|earlier|above|your?"
    r"|same|again|other|also|too|there|such|next|new|last|hence|both|the two)\b|^And\b|How many do"
    r"|(?<!probability )(?<!odds )(?<!Suppose )(?<!Given )(?<!in )\bthat\b",
    re.IGNORECASE,
)
_HOW_TO_ANSWER = re.compile(r"(?:Give|Answer|Round|Choose|Select|Explain|Type)\b")
_FACTS = re.compile(r"\$[^$]+\$|`[^`]+`|\d+(?:\.\d+)?")


def rescaled(points: Mapping[T, float], total: float) -> dict[T, float]:
    """In halves or quarters where the total allows, and else in hundredths."""
    scale = total / sum(points.values())
    exact = {id: round(own * scale, 9) for id, own in points.items()}
    if scale == 1 or all(share % 0.25 == 0 for share in exact.values()):
        return exact
    for unit in (0.5, 0.25):
        if total % unit == 0 and min(exact.values()) >= 0.6 * unit and total >= unit * len(exact):
            return dict(zip(points, apportion(total, list(points.values()), unit), strict=True))
    shares = {id: max(0.01, round(own * scale, 2)) for id, own in points.items()}
    largest = max(shares, key=shares.__getitem__)
    shares[largest] = round(shares[largest] + total - sum(shares.values()), 4)
    return shares


def needed_later(
    question: Question, kept: Collection[str], sets_up: Mapping[str, Collection[str]] | None
) -> frozenset[str]:
    """The dropped parts without which a later one cannot be asked.

    `sets_up` is the template's word on that. Where it has none, any sign of a link counts.
    """

    def is_needed(part: Part, later: list[Part]) -> bool:
        if sets_up is None:
            return _feeds(question, part, later) or _leads_to(part, later)
        named = sets_up.get(part.key.id, ())
        return "*" in named or any(other.key.id in named for other in later)

    return _reached(question, kept, is_needed)


def _reached(
    question: Question, kept: Collection[str], is_needed: Callable[[Part, list[Part]], bool]
) -> frozenset[str]:
    """The dropped parts that the kept ones need, directly or through each other."""
    later: list[Part] = []
    for part in reversed(question.parts):
        if part.key.id in kept or (later and is_needed(part, later)):
            later.insert(0, part)
    return frozenset(part.key.id for part in later).difference(kept)


def _feeds(question: Question, part: Part, later: list[Part]) -> bool:
    """Whether its answer is in a later part's formula."""
    names = [name for each in question.parts for name in each.expect.names()]
    working = Working(question.key.values, dict.fromkeys(names, 0.0))
    return any(other.expect.builds_on(working) & set(part.expect.names()) for other in later)


def _leads_to(part: Part, later: list[Part]) -> bool:
    sentences = re.split(r"(?<=[.?])\s+(?=[A-Z])|\n\n", part.prompt)
    if any(not (s.endswith("?") or _HOW_TO_ANSWER.match(s)) for s in sentences):
        return True  # it sets something up
    if _REFERS_BACK.search(f"{later[0].lead} {later[0].prompt}".strip()):
        return True
    facts, restated = set(_FACTS.findall(part.prompt)), ""
    for other in later:
        restated += other.lead
        used = facts & set(_FACTS.findall(f"{other.prompt} {other.solution}"))
        # A symbol may be defined here; a number is missed only if it is not given again.
        if any(fact[0] == "$" or fact not in restated + other.prompt for fact in used):
            return True
    return False


def with_points(
    question: Question, points: Mapping[str, float], steps: Collection[str]
) -> Question:
    """The parts that have no `points` are dropped, and those in `steps` stay as text."""
    for part in question.key.parts:
        worth = points.get(part.id, part.points)
        if worth != part.points and (rubric := getattr(part.expect, "rubric", None)):
            shares = rescaled({at: share for at, (share, _) in enumerate(rubric)}, worth)
            rubric[:] = [(shares[at], text) for at, (_, text) in enumerate(rubric)]
        part.points = worth
    asked = {task.id for task in question.tasks.parts} if question.tasks else set()
    dropped = asked - points.keys()
    return _without(question, dropped, steps) if dropped else question


def _without(question: Question, dropped: Collection[str], steps: Collection[str]) -> Question:
    kept: list[Part] = []
    waiting: list[Part] = []
    values = dict(question.key.values)
    shown = {part.key.id for part in question.parts}.difference(dropped).union(steps)
    worked = _reached(question, shown, partial(_feeds, question)).union(steps)
    for part in question.parts:
        if part.key.id in dropped:
            waiting.append(part)
            values |= {n.name: n.formula for n in part.expect.numbers() if n.name not in values}
        else:
            kept.append(_taking_over(part, waiting, steps, worked))
            waiting = []
    uses = {name: sorted(names_in(v)) if isinstance(v, str) else [] for name, v in values.items()}
    order = TopologicalSorter(uses).static_order()
    key = msgspec.structs.replace(
        question.key,
        code=variant_code(question.key.code, *sorted(dropped)),
        values={name: values[name] for name in order if name in values},
        parts=[part.key for part in kept],
    )
    document = msgspec.structs.replace(question.document, parts=[part.text for part in kept])
    return replace(question, key=key, document=document, effort=())


def _taking_over(
    part: Part, dropped: list[Part], steps: Collection[str], worked: Collection[str]
) -> Part:
    """`part` with the shared text, the code and the needed working of those dropped before it."""
    leads, solutions = [], []
    for other in dropped:
        leads.append(other.lead)
        if other.key.id in steps:
            leads.append(_as_step(other))
        if other.key.id in worked:
            solutions.append(other.text.solution)
    code = {
        language: _joined(*(p.text.code.get(language, "") for p in (*dropped, part)))
        for language in LANGUAGES
    }
    text = msgspec.structs.replace(
        part.text,
        lead=_joined(*leads, part.lead),
        solution=_joined(*solutions, part.text.solution),
        code={language: lines for language, lines in code.items() if lines},
    )
    return Part(part.key, text)


def _as_step(part: Part) -> str:
    options = {
        text: None for listing in part.options for key, text in listing.items() if key != text
    }
    lists = ["\n".join(f"- {text}" for text in texts if text) for texts in (part.items, options)]
    return _joined(STEP, part.prompt, lists[0], "The options are:" * bool(options), lists[1])


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
