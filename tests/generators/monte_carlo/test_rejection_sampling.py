import numpy as np
import pytest
from scipy import integrate, optimize, stats

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many


def densities(given):
    if given["proposal"] == "exponential":
        return stats.gamma(given["a"] + 1, scale=given["b"]), stats.expon(scale=given["m"])
    proposal = stats.triang(1) if given["proposal"] == "linear" else stats.uniform()
    return stats.beta(given["a"] + 1, given["b"] + 1), proposal


@pytest.mark.parametrize("proposal", ["uniform", "linear", "exponential"])
def test_agrees_with_scipy(proposal):
    for question in many("rejection-sampling", 8, proposal=proposal):
        given, got = question.inputs, answers(question)
        f, g = densities(given)
        fit = optimize.minimize_scalar(
            lambda x, f=f, g=g: -f.pdf(x) / g.pdf(x),
            bounds=g.ppf([1e-6, 0.999]),
            options={"xatol": 1e-9},
        )
        assert [got["peak"], got["bound"]] == pytest.approx([fit.x, -fit.fun])

        chances = f.pdf(given["y"]) / g.pdf(given["y"]) / -fit.fun
        assert got["chance"] == pytest.approx(chances[0])
        assert got["accepted"] == {str(at + 1) for at in np.flatnonzero(given["u"] <= chances)}

        shares = np.linspace(1e-9, 1 - 1e-9, 20001)
        rate = integrate.simpson(f.pdf(g.ppf(shares)) / g.pdf(g.ppf(shares)), x=shares) / -fit.fun
        assert got["rate"] == pytest.approx(rate, rel=1e-4)
        rejections = stats.nbinom(given["wanted"], got["rate"]).mean()
        accepted = given["wanted"] if given["count"] == "proposals" else 0
        assert got["cost"] == pytest.approx(rejections + accepted)


def test_a_proposal_with_too_light_a_tail_is_explained():
    with pytest.raises(InputError, match="m must exceed b"):
        drawn("rejection-sampling", proposal="exponential", b=4, m=3)
