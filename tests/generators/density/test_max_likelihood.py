import numpy as np
import pytest
from scipy import optimize, stats

from qbank.grader.errors import InputError
from support.formulas import formula_at
from support.questions import accepts, answers, drawn, many

MODELS = {
    "exponential-rate": lambda t: stats.expon(scale=1 / t),
    "exponential-mean": lambda t: stats.expon(scale=t),
    "poisson": stats.poisson,
    "geometric": lambda t: stats.geom(t, loc=-1),
}


@pytest.mark.parametrize("family", MODELS)
def test_agrees_with_numerical_maximisation(family):
    for question in many("max-likelihood", 6, family=family):
        given, got = question.inputs, answers(question)
        x = np.array(given["x"])

        def log_likelihood(t, x=x):
            model = MODELS[family](t)
            return (model.logpdf(x) if "exponential" in family else model.logpmf(x)).sum()

        bounds = (0.01, 0.99 if family == "geometric" else 40)
        fit = optimize.minimize_scalar(
            lambda t: -log_likelihood(t), bounds=bounds, options={"xatol": 1e-9}
        )
        best, h = fit.x, fit.x / 1000
        bend = np.diff([log_likelihood(best + k * h) for k in (-1, 0, 1)], 2)[0] / h**2
        model = MODELS[family](best)
        expected = {
            "estimate": best,
            "se": (-bend) ** -0.5,
            "chance": (model.sf if given["side"] == "above" else model.cdf)(given["limit"]),
            "ratio": 2 * (-fit.fun - log_likelihood(given["null"])),
        }
        assert {id: got[id] for id in expected} == pytest.approx(expected, rel=1e-5)
        assert formula_at(got["estimator"], n=len(x), s=x.sum()) == pytest.approx(best)
        left_out = stats.poisson.logpmf(x, 1).sum() + len(x) if family == "poisson" else 0
        for t in (0.2, 0.7):
            typed = formula_at(got["log-likelihood"], theta=t)
            assert typed + left_out == pytest.approx(log_likelihood(t))


def test_other_ways_to_write_the_formulas():
    question = drawn("max-likelihood", family="geometric", x=[0, 3, 2, 4])
    assert accepts(question, "log-likelihood", "l(θ) = 4 ln(θ) + 9 ln(1 - θ)")
    assert accepts(question, "log-likelihood", "log(theta^4 (1-theta)^9)")
    assert accepts(question, "estimator", "1/(1 + s/n)")
    assert not accepts(question, "estimator", "n/s")


@pytest.mark.parametrize(
    ("pins", "cause"),
    [
        ({"family": "poisson", "x": [1.5, 2]}, "whole numbers"),
        ({"x": [0, 0, 0]}, "above zero"),
        ({"family": "geometric", "null": 2}, "below 1"),
    ],
)
def test_impossible_inputs_are_explained(pins, cause):
    with pytest.raises(InputError, match=cause):
        drawn("max-likelihood", **pins)
