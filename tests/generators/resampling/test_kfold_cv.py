import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, PredefinedSplit, RepeatedKFold, cross_val_predict

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many, worked


def test_counts_agree_with_scikit_learn():
    for question in many("kfold-cv"):
        given, got = question.inputs, answers(question)
        n, k = given["n"], given["k"]
        splits = list(KFold(k).split(np.zeros(n)))
        extreme = max if given["extreme"] == "largest" else min
        assert got["large-folds"] == sum(len(test) > n / k for _, test in splits)
        assert got["training"] == extreme(len(train) for train, _ in splits)
        rounds = RepeatedKFold(n_splits=k, n_repeats=given["repeats"]).get_n_splits()
        assert got["fits"] == rounds * given["grid"] + 1


def test_errors_agree_with_scikit_learn():
    for question in many("kfold-cv"):
        given, got = question.inputs, answers(question)
        x, y, fold = (np.array(given[name]) for name in ("x", "y", "fold"))
        predicted = cross_val_predict(LinearRegression(), x[:, None], y, cv=PredefinedSplit(fold))
        squares = (y - predicted) ** 2
        by_fold = {j: squares[fold == j].mean() for j in set(fold)}
        cv = squares.mean() if given["average"] == "weighted" else np.mean([*by_fold.values()])
        # The paper rounds the line to three decimals, which moves a prediction by at most this.
        shift = 0.0005 * (1 + np.abs(x).max())
        assert got["fold-mse"] ** 0.5 == pytest.approx(by_fold[given["hidden"]] ** 0.5, abs=shift)
        assert got["cv"] ** 0.5 == pytest.approx(cv**0.5, abs=shift)


@pytest.mark.parametrize("hidden", [1, 2, 3])
@pytest.mark.parametrize(
    ("average", "key"), [("weighted", "cv_weighted"), ("plain", "cv_unweighted")]
)
def test_published_problem(hidden, average, key):
    given, expected = worked("m5-cv")
    got = answers(drawn("kfold-cv", **given, hidden=hidden, average=average))
    assert got["fold-mse"] == pytest.approx(expected["fold_mse"][hidden - 1], abs=0.01)
    assert got["cv"] == pytest.approx(expected[key], abs=0.005)


@pytest.mark.parametrize(
    ("pins", "reason"),
    [
        ({"n": 4, "k": 5}, "k cannot exceed n"),
        ({"x": [1, 2, 3, 4], "fold": [1, 1, 3, 3]}, "without a gap"),
        ({"x": [1, 1, 1, 1]}, "x must vary"),
    ],
)
def test_impossible_inputs_are_explained(pins, reason):
    with pytest.raises(InputError, match=reason):
        drawn("kfold-cv", **pins)
