import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many, worked


def network(given):
    activation = {"relu": "relu", "sigmoid": "logistic"}[given["activation"]]
    classes = range(max(2, len(given["output_biases"])))
    model = MLPClassifier([len(given["biases"])], activation=activation, random_state=0)
    model.partial_fit([given["x"]], [0], classes=classes)
    model.coefs_ = [np.transpose(given[name]) for name in ("weights", "output_weights")]
    model.intercepts_ = [np.array(given[name]) for name in ("biases", "output_biases")]
    return model


def test_agrees_with_scikit_learn():
    for question in many("forward-pass", 40):
        given, got = question.inputs, answers(question)
        model, x = network(given), np.array([given["x"]])
        assert got["sums"] == pytest.approx(x[0] @ model.coefs_[0] + model.intercepts_[0])
        scores = got["hidden"] @ model.coefs_[1] + model.intercepts_[1]
        assert got.get("scores", [got.get("score")]) == pytest.approx(scores)
        (p,) = model.predict_proba(x)
        if "threshold" in given:
            assert got["probability"] == pytest.approx(p[1])
            assert (f"*{got['prediction']}*" in question.statement) == (p[1] > given["threshold"])
        else:
            assert got["probability"] == pytest.approx(p[given["asked_class"] - 1])
            names = question.statement.split("*")[1::2]
            assert got["prediction"] == names[p.argmax()]


@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_published_problem(activation):
    given, expected = worked("m11-forward")
    pins = {"x": given["x"], "weights": [given["w"]], "biases": [given["bias"]]}
    got = answers(drawn("forward-pass", **pins, activation=activation))
    assert got["sums"] == [expected["pre_activation"]]
    assert got["hidden"] == pytest.approx([expected[activation]])


def test_weights_that_do_not_fit_the_inputs_are_explained():
    with pytest.raises(InputError, match="weights must have size any by 2"):
        drawn("forward-pass", x=[1, 2], weights=[[1, 2, 3]])
