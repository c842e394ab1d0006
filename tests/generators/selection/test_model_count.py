from itertools import count

import numpy as np
import pytest

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many, worked


def visited(p, direction, steps):
    """The models that a stepwise search fits, whichever predictor wins each step."""
    current = frozenset(range(p) if direction == "backward" else ())
    seen = {current}
    for step in range(steps):
        seen |= {current ^ {j} for j in range(step, p)}
        current ^= {step}
    return len(seen)


@pytest.mark.parametrize("p", [6, 11, 15])
def test_agrees_with_enumeration(p):
    models = (np.arange(1 << p)[:, None] >> np.arange(p)) & 1
    sizes = models.sum(axis=1)
    for question in many("model-count", 15, p=p):
        given, got = question.inputs, answers(question)
        search, budget = visited(p, given["direction"], p), given["rate"] * given["hours"] * 3600
        expected = {
            "best-subset": len(models),
            "one-size": (sizes == given["k"]).sum(),
            "stepwise": search,
            "forced": models[:, : given["m"]].all(axis=1).sum(),
            "stopped": visited(p, "forward", given["m"]),
            "capped": (sizes <= given["m"]).sum(),
            "cross-validation": sum(search for _ in [*range(given["folds"]), "all the data"]),
            "largest": next(size for size in count() if 2 << size > budget),
        }
        assert got == {id: expected[id] for id in got}


def test_published_problem():
    given, expected = worked("m6-model-count")
    got = answers(drawn("model-count", k=3, **given))
    assert [got["best-subset"], got["stepwise"], got["one-size"]] == list(expected.values())


def test_a_size_above_p_is_refused():
    with pytest.raises(InputError, match="k cannot exceed p"):
        drawn("model-count", p=5, k=6)
