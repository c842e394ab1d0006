import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import softmax

from qbank.grader.errors import InputError
from support.gaussians import lda_scores
from support.questions import answers, drawn, many, worked


def residual_variance(given):
    """From a least-squares fit to samples that have exactly the printed summaries."""
    samples = []
    for n, mean, variance in zip(given["counts"], given["means"], given["variances"], strict=True):
        z = np.linspace(-1, 1, n)
        samples.append(mean + z * np.sqrt(variance) / z.std(ddof=1))
    design = np.repeat(np.eye(2), given["counts"], axis=0)
    _, rss, rank, _ = np.linalg.lstsq(design, np.concatenate(samples), rcond=None)
    return rss[0] / (len(design) - rank)


def boundary(means, variance, priors):
    return brentq(lambda x: np.diff(lda_scores(x, means, variance, priors))[0], -200, 200)


def test_agrees_with_bayes_theorem():
    for question in many("lda-one-predictor"):
        given, got = question.inputs, answers(question)
        means, variance = np.array(given["means"]), residual_variance(given)
        priors = np.divide(given["counts"], sum(given["counts"]))
        scores = lda_scores(given["x"], means, variance, priors)
        assert got["variance"] == pytest.approx(variance)
        assert got["scores"] == pytest.approx(scores)
        assert got["posterior1"] == pytest.approx(softmax(scores)[0])
        assert got["boundary"] == pytest.approx(boundary(means, variance, priors))
        changed = {
            "prior1": (means, variance, priors + np.array([0.05, -0.05])),
            "prior2": (means, variance, priors + np.array([-0.05, 0.05])),
            "variance": (means, 2 * variance, priors),
            "apart": (2 * means - means.mean(), variance, priors),
        }[given["change"]]
        assert got["shift"] == ("Up" if boundary(*changed) > got["boundary"] else "Down")


def test_published_problem():
    given, expected = worked("m4-lda-1d")
    pins = {
        "counts": [round(100 * p) for p in given["priors"]],
        "variances": [given["variance"]] * 2,
    }
    got = answers(drawn("lda-one-predictor", means=given["means"], x=given["x"], **pins))
    assert got["scores"] == pytest.approx(expected["delta"])
    assert got["posterior1"] == pytest.approx(expected["posterior_1"])
    assert got["boundary"] == pytest.approx(expected["boundary"])


def test_equal_priors_keep_the_boundary_at_the_midpoint():
    got = answers(drawn("lda-one-predictor", counts=[20, 20], means=[3, 8], change="variance"))
    assert (got["boundary"], got["shift"]) == (5.5, "Neither")


def test_equal_means_are_explained():
    with pytest.raises(InputError, match="no boundary"):
        drawn("lda-one-predictor", means=[3, 3])
