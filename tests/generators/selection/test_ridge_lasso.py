import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from support.questions import answers, drawn, many, worked


def fit(inputs, method, penalty):
    """On an identity design, with the penalty moved to each estimator's own scale."""
    b = np.array(inputs["estimates"])
    penalty *= 2 if inputs["loss"] == "half-rss" else 1
    alpha = penalty if method is Ridge else penalty / (2 * len(b))
    return method(alpha, fit_intercept=False, tol=1e-12).fit(np.eye(len(b)), b).coef_


def test_agrees_with_scikit_learn():
    for question in many("ridge-lasso"):
        given, got = question.inputs, answers(question)
        b, penalty = np.array(given["estimates"]), given["lambda"]
        j, lasso = np.abs(b).argmax(), fit(given, Lasso, penalty)
        assert got["ridge"] == pytest.approx(fit(given, Ridge, penalty)[j])
        assert got["lasso"] == pytest.approx(lasso)
        loss = (given["rss"] + np.sum((b - lasso) ** 2)) * (1 if given["loss"] == "rss" else 0.5)
        assert got["objective"] == pytest.approx(loss + penalty * np.linalg.norm(lasso, 1))
        assert fit(given, Lasso, got["zeroing"] * 0.999).any()
        assert not fit(given, Lasso, got["zeroing"] * 1.001).any()
        target = lasso[j] if "same" in got else b[j] * given["percent"] / 100
        assert fit(given, Ridge, got[given["last"]])[j] == pytest.approx(target)


def test_published_problem():
    given, expected = worked("m6-ridge-lasso")
    pins = {"estimates": [given["y"]], "lambda": given["lambda"], "loss": "rss"}
    got = answers(drawn("ridge-lasso", **pins))
    assert [got["ridge"], *got["lasso"], got["zeroing"]] == pytest.approx(list(expected.values()))


def test_a_penalty_that_drops_everything():
    assert answers(drawn("ridge-lasso", estimates=[1, -2], **{"lambda": 9}))["lasso"] == [0, 0]
