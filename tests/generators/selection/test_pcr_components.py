import re

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from support.questions import answers
from support.selection import numbers, prompt, tables, with_data

MODELS = {
    "pcr": lambda m: make_pipeline(StandardScaler(), PCA(m), LinearRegression()),
    "pls": PLSRegression,
}


def test_agrees_with_scikit_learn():
    for question, case in zip(*with_data("pcr-components", 12), strict=True):
        x, y, given, got = case["x"], case["y"], question.inputs, answers(question)
        table, j = numbers(tables(question)[0]), given["predictor"] - 1
        z = StandardScaler().fit_transform(x)
        assert int(got["enough"]) == PCA(given["percent"] / 100).fit(z).n_components_
        r2 = [MODELS[given["method"]](m).fit(x, y).score(x, y) for m in range(1, 6)]
        assert table[1 + "AB".index(got["which"])] == pytest.approx(r2, abs=5.1e-4)
        errors = table[3 + "AB".index(re.search(r"method (\w)", prompt(question, "components"))[1])]
        assert int(got["components"]) == errors.argmin() + 1

        # The paper's loadings, coefficients and correlations are rounded.
        before, after = MODELS["pcr"](2).fit(x, y).predict([np.zeros(5), np.eye(5)[j]])
        assert got["standardised"] == pytest.approx(
            (after - before) * x[:, j].std(ddof=1), abs=5e-3
        )
        assert got["original"] == pytest.approx(after - before, abs=1e-3)
        assert got["weight"] == pytest.approx(
            abs(PLSRegression(1).fit(x, y).x_weights_[j, 0]), abs=0.01
        )


@pytest.mark.parametrize("method", MODELS)
def test_cross_validated_errors(method):
    [question], [case] = with_data("pcr-components", 1, method=method)
    errors = numbers(tables(question)[0])[3 + "AB".index(answers(question)["which"])]
    split = PredefinedSplit(case["folds"])
    for m, error in enumerate(errors, 1):
        predicted = cross_val_predict(MODELS[method](m), case["x"], case["y"], cv=split)
        assert error == pytest.approx(np.mean((case["y"] - predicted) ** 2), abs=5.1e-4)
