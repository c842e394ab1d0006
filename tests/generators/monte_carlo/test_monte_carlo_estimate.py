import numpy as np
import pytest
from scipy import optimize, stats

from qbank.grader.errors import InputError
from support.questions import accepts, answers, drawn, many


def outcomes(question):
    x, c = np.array(question.inputs["x"]), question.inputs["c"]
    if r"\max" in question.statement:
        return np.clip(x, c, None) - c
    return np.clip(x, None, c) if r"\min" in question.statement else x * x / c


def test_agrees_with_scipy():
    for question in many("monte-carlo-estimate"):
        given, got = question.inputs, answers(question)
        assert got["estimate"] == pytest.approx(outcomes(question).mean())
        assert got["se"] == pytest.approx(stats.sem(outcomes(question)))

        hits = np.arange(given["runs"]) < given["hits"]
        error = stats.sem(hits, ddof=0)
        assert got["share-se"] == pytest.approx(error)
        ends = stats.norm.interval(2 * stats.norm.cdf(1.96) - 1, hits.mean(), error)
        assert got["bound"] == pytest.approx(ends[given["end"] == "upper"])

        reach = (1.96 if given["aim"] == "margin" else 1) * hits.std()
        needed = optimize.brentq(lambda n, r=reach, g=given["goal"]: r / n**0.5 - g, 1, 1e9)
        assert got["needed"] == pytest.approx(needed)
        assert accepts(question, "needed", int(np.ceil(needed)))


@pytest.mark.parametrize(
    ("pins", "cause"), [({"runs": 50, "hits": 60}, "between 0 and runs"), ({"x": [4, 4]}, "same")]
)
def test_impossible_inputs_are_explained(pins, cause):
    with pytest.raises(InputError, match=cause):
        drawn("monte-carlo-estimate", **pins)
