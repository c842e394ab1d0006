import pytest
from scipy.optimize import brentq
from scipy.stats import binom, uniform

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many

PREDICTOR = uniform(0, 100)


def all_within(reach, p):
    return binom.pmf(p, p, PREDICTOR.cdf(50 + reach) - PREDICTOR.cdf(50 - reach))


def by_search(n, p, reach, k, many, margin, **_):
    share = all_within(reach, p)
    return {
        "share": share,
        "neighbours": binom.mean(n, share),
        "needed": brentq(lambda size: size * share - k, 0, 1e12),
        "dimension": max(d for d in range(15) if n * all_within(reach, d) >= k),
        "side": brentq(lambda side: n * all_within(side / 2, many) - k, 0, 100),
        "edge": binom.sf(0, many, PREDICTOR.cdf(margin) + PREDICTOR.sf(100 - margin)),
    }


def test_agrees_with_scipy():
    for question in many("curse-of-dimensionality"):
        got, expected = answers(question), by_search(**question.inputs)
        assert got == pytest.approx({id: expected[id] for id in got})


@pytest.mark.parametrize("p", [1, 2, 3, 4, 5, 6])
def test_exactly_enough_neighbours_count(p):
    question = drawn("curse-of-dimensionality", n=5 * 10**p, k=5, reach=5, unknown="dimension")
    assert answers(question)["dimension"] == p


def test_more_neighbours_than_data_is_explained():
    with pytest.raises(InputError, match="smaller than n"):
        drawn("curse-of-dimensionality", n=10, k=20)
