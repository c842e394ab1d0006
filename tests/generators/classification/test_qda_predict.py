import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis

from qbank.grader.errors import InputError
from support.gaussians import log_joint
from support.questions import answers, drawn, many


def test_agrees_with_bayes_theorem():
    for question in many("qda-predict"):
        given, got = question.inputs, answers(question)
        covariances = [given["covariance1"], given["covariance2"]]
        distance = mahalanobis(given["x"], given["means"][0], np.linalg.inv(covariances[0]))
        assert got["distance1"] == pytest.approx(distance**2)
        joint = log_joint(given["x"], given["means"], covariances, given["priors"])
        assert [got["score1"], got["score2"]] == pytest.approx(joint + np.log(2 * np.pi))
        assert got["class"] == str(joint.argmax() + 1)

        entries, means = len(np.triu_indices(given["p"])[0]), given["classes"] * given["p"]
        assert got["qda-parameters"] == means + given["classes"] * entries
        assert got["lda-parameters"] == means + entries


def test_the_singular_matrix_is_named():
    with pytest.raises(InputError, match="covariance2 is singular"):
        drawn("qda-predict", covariance2=[[1, 1], [1, 1]])
