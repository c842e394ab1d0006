import numpy as np
import pytest

from qbank.grader.errors import InputError
from qbank.grader.marking import mark_question
from support.questions import answers, drawn, many


def test_agrees_with_lapack():
    unusual = [[[2, 0], [0, 5]], [[5, 0], [0, 2]], [[3, -1], [-1, 3]], [[1, 2], [2, 4]]]
    own = [drawn("pca-by-hand", covariance=covariance) for covariance in unusual]
    for question in many("pca-by-hand", 60) + own:
        given, got = question.inputs, answers(question)
        covariance = np.array(given["covariance"])
        values, vectors = np.linalg.eigh(covariance)
        loading = vectors[:, 1] * np.sign(vectors[0, 1] or vectors[1, 1])
        assert got["eigenvalues"] == pytest.approx(values[::-1])
        assert got["pve"] == pytest.approx(values[1] / values.sum())
        assert got["loading"] == pytest.approx(loading)
        assert got["score"] == pytest.approx(loading @ np.subtract(given["x"], given["means"]))
        deviations = np.sqrt(covariance.diagonal())
        scaled = np.linalg.eigvalsh(covariance / np.outer(deviations, deviations))
        assert got["standardised"] == pytest.approx(scaled[1] / scaled.sum())


def test_a_flipped_loading_is_right_and_does_not_spoil_the_score():
    pins = {"covariance": [[5, 2], [2, 2]], "means": [10, 10], "x": [13, 11]}
    key = drawn("pca-by-hand", **pins).key
    marks = mark_question(key, ["6, 1", "0.857", "-0.894, -0.447", "3.13", "0.816"])
    assert {mark.verdict for mark in marks} == {"correct"}
    assert mark_question(key, ["", "", "0.894, -0.447", "", ""])[2].points == 0


@pytest.mark.parametrize(
    ("covariance", "message"),
    [
        ([[1, 2], [2, 1]], "impossible"),
        ([[2, 1], [0, 2]], "symmetric"),
        ([[2, 0], [0, 2]], "equal"),
    ],
)
def test_impossible_matrices_are_explained(covariance, message):
    with pytest.raises(InputError, match=message):
        drawn("pca-by-hand", covariance=covariance)
