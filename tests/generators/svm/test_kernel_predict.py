import numpy as np
import pytest
from sklearn.metrics.pairwise import euclidean_distances, linear_kernel, pairwise_kernels
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from support.questions import answers, many


def test_agrees_with_scikit_learn():
    for question in many("kernel-predict"):
        given, got = question.inputs, answers(question)
        vectors, x = given["vectors"], [given["x"]]
        positive = question.statement.split("It predicts *")[1].split("*")[0]
        if given["kernel"] == "radial":
            kernel, settings = "rbf", {"gamma": given["gamma"]}
            squares = euclidean_distances(x, vectors, squared=True)[0]
            assert got["distances"] == pytest.approx(squares)
        else:
            kernel, settings = "poly", {"gamma": 1, "coef0": 1, "degree": given["degree"]}
            assert got["products"] == pytest.approx(linear_kernel(x, vectors)[0])
            terms = PolynomialFeatures(2, include_bias=False).fit(np.ones((1, given["p"])))
            assert got["features"] == terms.n_output_features_
        values = pairwise_kernels(x, vectors, metric=kernel, **settings)[0]
        assert got["kernels"] == pytest.approx(values)

        # The printed weights are those of a real fit, rounded.
        model = SVC(C=1e5, kernel=kernel, tol=1e-8, **settings).fit(vectors, given["labels"])
        weights = model.dual_coef_[0][np.argsort(model.support_)]
        assert np.multiply(given["alphas"], given["labels"]) == pytest.approx(weights, abs=6e-4)
        rounding = 6e-4 * (1 + abs(values).sum())
        assert got["value"] == pytest.approx(model.decision_function(x)[0], abs=rounding)
        assert (got["class"] == positive) == (model.predict(x)[0] == 1)
        if "far" in got:
            assert (got["far"] == positive) == (model.predict([[90, -70]])[0] == 1)
