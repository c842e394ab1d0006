import numpy as np
import pytest
from scipy.special import expit

from qbank.grader.errors import InputError
from support.questions import accepts, answers, drawn, many

ACTIVATIONS = {"relu": lambda z: max(z, 0), "sigmoid": expit, "tanh": np.tanh}
STEP = 1e-6


def forward(question, dv=0, dw=0):
    """The hidden value, the output and the printed loss, with v or the asked weight nudged."""
    given = question.inputs
    weights = np.array(given["weights"])
    weights[given["weight"] - 1] += dw
    h = ACTIVATIONS[given["activation"]](given["b"] + weights @ given["x"])
    s = given["c"] + (given["v"] + dv) * h
    if r"\ln f" in question.statement:
        return h, expit(s), -np.log(expit(s if given["y"] else -s))
    factor = 0.5 if r"L = \frac{1}{2}" in question.statement else 1
    return h, s, factor * (given["y"] - s) ** 2


def slope(question, nudged):
    above, below = (forward(question, **{nudged: step})[2] for step in (STEP, -STEP))
    return (above - below) / (2 * STEP)


def test_agrees_with_finite_differences():
    switched_off = drawn("gradient-step", activation="relu", x=[1, 1], weights=[-1, -1], b=0.5)
    for question in [*many("gradient-step", 60), switched_off]:
        given = question.inputs
        hidden, output, _ = forward(question)
        inner = slope(question, "dw")
        assert answers(question) == pytest.approx(
            {
                "hidden": hidden,
                "output": output,
                "outer": slope(question, "dv"),
                "inner": inner,
                "updated": given["weights"][given["weight"] - 1] - given["rate"] * inner,
            },
            abs=1e-7,
        )


def test_the_old_weight_is_not_accepted_as_the_new_one():
    for question in many("gradient-step", 60):
        given = question.inputs
        assert not accepts(question, "updated", given["weights"][given["weight"] - 1])


def test_the_kink_of_relu_is_explained():
    with pytest.raises(InputError, match="no derivative"):
        drawn("gradient-step", activation="relu", x=[1, 1], weights=[0.5, -0.5], b=0)
