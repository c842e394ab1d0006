import numpy as np
import pytest

from qbank.grader.errors import InputError
from support.panels import curves_and_data
from support.questions import answers, drawn, many
from support.r import needs_r, run_r

LOESS = """
local <- function(x, y, span, at, degree = 1) unname(suppressWarnings(predict(
  loess(y ~ x, span = span, degree = degree, surface = "direct"), data.frame(x = at))))
"""
BY_HAND = """
lapply(input, function(case) with(case, list(
  constant = local(x, y, span, target, 0), linear_fit = local(x, y, span, target),
  shares = apply(diag(length(x)), 2, function(unit) local(x, unit, span, target, 0)))))
"""


@needs_r
def test_agrees_with_loess():
    questions = many("local-regression")
    fits = run_r(LOESS + BY_HAND, [question.inputs for question in questions])
    for question, fit in zip(questions, fits, strict=True):
        given, got = question.inputs, answers(question)
        assert got["constant"] == pytest.approx(fit["constant"])
        assert got["linear_fit"] == pytest.approx(fit["linear_fit"])
        shares = np.array(fit["shares"])
        used = shares > 1e-9
        assert np.divide(got["weights"], sum(got["weights"])) == pytest.approx(shares[used])
        offsets = np.subtract(given["x"], given["target"])
        assert got["radius"] == pytest.approx(abs(offsets[~used]).min())
        line = np.polyfit(offsets[used], np.array(given["y"])[used], 1, w=np.sqrt(shares[used]))
        assert got["slope"] == pytest.approx(line[0])


@needs_r
def test_each_panel_has_the_span_in_the_key():
    cases, shown = [], []
    for question in many("local-regression", 4):
        spans = map(float, answers(question)["spans"])
        for span, ((grid, curve), (x, y)) in zip(spans, curves_and_data(question), strict=True):
            cases.append({"x": x, "y": y, "span": span, "at": grid})
            shown.append(curve)
    fits = run_r(LOESS + "lapply(input, function(case) do.call(local, case))", cases)
    assert np.array(shown) == pytest.approx(np.array(fits))


def test_a_span_that_splits_a_point_is_explained():
    with pytest.raises(InputError, match="must be whole"):
        drawn("local-regression", x=[1, 2, 4, 7, 9], span=0.7)
