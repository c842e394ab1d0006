from itertools import product

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many


def population(given):
    """400 cases with exactly the given distribution, as (class, level)."""
    counts = np.rint(400 * np.array(given["priors"])[:, None] * given["likelihoods"]).astype(int)
    return np.repeat(list(np.ndindex(counts.shape)), counts.flat, axis=0).T


def test_agrees_with_scikit_learn_and_a_search_of_all_rules():
    for question in many("bayes-classifier"):
        given, got = question.inputs, answers(question)
        y, x = population(given)
        level, names = given["level"] - 1, list(question.key.parts[2].expect.options)
        model = CategoricalNB(alpha=1e-10).fit(x[:, None], y)
        rule = [names[k] for k in model.predict([[0], [1], [2]])]
        assert got.pop("class") == rule.pop(level)
        assert got.pop("rule") == rule
        error = min(np.mean(np.array(rule)[x] != y) for rule in product(range(3), repeat=3))
        assert got == pytest.approx(
            {
                "marginal": np.mean(x == level),
                "posterior": model.predict_proba([[level]])[0, given["target"] - 1],
                "error": error,
                "gain": min(np.mean(y != k) for k in range(3)) - error,
            }
        )


def test_two_classes_and_two_values():
    question = drawn("bayes-classifier", priors=[0.6, 0.4], likelihoods=[[0.9, 0.1], [0.2, 0.8]])
    assert answers(question)["error"] == pytest.approx(0.14)


@pytest.mark.parametrize(
    ("pins", "reason"),
    [
        ({"priors": [0.5, 0.4]}, "add up to 1"),
        ({"priors": [0.5, 0.5], "likelihoods": [[0.2, 0.3, 0.5], [0.3, 0.2, 0.5]]}, "tie"),
    ],
)
def test_impossible_inputs_are_explained(pins, reason):
    with pytest.raises(InputError, match=reason):
        drawn("bayes-classifier", **pins)
