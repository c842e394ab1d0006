import numpy as np
import pytest
from scipy import stats

from qbank.grader.errors import InputError
from support.formulas import formula_at
from support.questions import accepts, answers, drawn, many

# SciPy's distribution, and the density as the paper prints it, without its constant.
FAMILIES = {
    "rising": (lambda k, b: stats.powerlaw(k, scale=b), lambda x, k, b: x ** (k - 1)),
    "falling": (lambda k, b: stats.beta(1, k, scale=b), lambda x, k, b: (b - x) ** (k - 1)),
    "pareto": (lambda k, b: stats.pareto(k, scale=b), lambda x, k, b: x ** -(k + 1)),
    "weibull": (
        lambda k, b: stats.weibull_min(k, scale=b),
        lambda x, k, b: x ** (k - 1) * np.exp(-((x / b) ** k)),
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_agrees_with_scipy(family):
    distribution, shape = FAMILIES[family]
    for question in many("inverse-transform", 8, family=family):
        given, got = question.inputs, answers(question)
        k, b, u, cut = (given[name] for name in ("k", "b", "u", "cut"))
        model = distribution(k, b)
        assert got["constant"] * shape(cut, k, b) == pytest.approx(model.pdf(cut))
        for share in (0.1, 0.8):
            assert formula_at(got["cdf"], x=model.ppf(share)) == pytest.approx(share)
            assert formula_at(got["inverse"], u=share) == pytest.approx(model.ppf(share))
        assert got["draw"] == pytest.approx(model.ppf(u))
        assert got["edge"] == pytest.approx(model.cdf(cut))
        if given["side"] == "above":
            assert model.sf(got["conditional"]) / model.sf(cut) == pytest.approx(1 - u)
        else:
            assert model.cdf(got["conditional"]) / model.cdf(cut) == pytest.approx(u)


def test_other_ways_to_write_the_formulas():
    question = drawn("inverse-transform", family="falling", k=2, b=6)
    assert accepts(question, "cdf", "F(x) = x/3 - x^2/36")
    assert accepts(question, "cdf", "0.3333x - 0.02778x^2")
    assert accepts(question, "inverse", "6 - sqrt(36 - 36u)")
    assert not accepts(question, "inverse", "6 + sqrt(36 - 36u)")


@pytest.mark.parametrize(
    ("pins", "cause"),
    [({"u": 1}, "strictly between"), ({"family": "rising", "b": 5, "cut": 7}, "cut must lie")],
)
def test_impossible_inputs_are_explained(pins, cause):
    with pytest.raises(InputError, match=cause):
        drawn("inverse-transform", **pins)
