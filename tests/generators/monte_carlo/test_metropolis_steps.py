import numpy as np
import pytest
from scipy import stats

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many

TARGETS = {
    "gamma": lambda a, b: stats.gamma(a + 1, scale=1 / b),
    "beta": lambda a, b: stats.beta(a + 1, b + 1),
    "normal": lambda a, b: stats.norm(a, np.sqrt(b / 2)),
}


def test_agrees_with_a_run_on_scipy_densities():
    for question in many("metropolis-steps"):
        given, got = question.inputs, answers(question)
        target = TARGETS[given["family"]](given["a"], given["b"]).pdf
        chain, ratios = [given["start"]], []
        for y, u in zip(given["y"], given["u"], strict=True):
            ratios.append(target(y) / target(chain[-1]))
            chain.append(y if u <= min(1, ratios[-1]) else chain[-1])
        assert [got["ratio1"], got["ratio2"]] == pytest.approx(ratios[:2])
        assert got["chain"] == pytest.approx(chain[1:])
        order = 2 if given["moment"] == "square" else 1
        assert got["estimate"] == pytest.approx(stats.moment(chain[1:], order, center=0))

        move = [given["start"], given["y"][0]]
        old, new = target(move) / stats.norm(given["centre"], given["sd"]).pdf(move)
        assert got["hastings"] == pytest.approx(new / old)


def test_a_start_outside_the_support_is_explained():
    with pytest.raises(InputError, match="start must lie"):
        drawn("metropolis-steps", family="beta", start=1.2)
