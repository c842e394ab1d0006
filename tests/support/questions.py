"""Draw questions and read their keys, for comparison with independent sources."""

import json
from functools import cache
from pathlib import Path

from qbank.authoring.drawing import draw
from qbank.catalogue import Catalogue

DATA = Path(__file__).parents[1] / "data"
CATALOGUE = Catalogue()


def drawn(id, seed=0, /, **pins):
    return draw(CATALOGUE[id], seed, pins=pins)


def many(id, seeds=30, /, **pins):
    return [drawn(id, seed, **pins) for seed in range(seeds)]


def answers(question):
    """Each part's answer by id: unrounded numbers, and options by their wording."""
    return {part.id: _answer(part.expect) for part in question.key.parts}


def _answer(expect):
    match expect.kind:
        case "number":
            return expect.value
        case "vector":
            return [component.value for component in expect.components]
        case "choice":
            return expect.options[expect.answer]
        case "selection":
            return {expect.options[key] for key in expect.right}
        case "matching":
            return [options[key] for options, key in zip(expect.slots, expect.right, strict=True)]
        case "partition":
            return {frozenset(group) for group in expect.groups}
    return expect.answer


def accepts(question, part_id, typed):
    part = next(part for part in question.key.parts if part.id == part_id)
    return part.expect.credit(str(typed)) == 1


@cache
def worked(case_id):
    """The given and expected values of a published problem, as computed in R."""
    case = json.loads((DATA / "worked.json").read_text(encoding="utf-8"))[case_id]
    return case["given"], case["expected"]
