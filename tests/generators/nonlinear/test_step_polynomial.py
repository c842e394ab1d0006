import pytest

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many
from support.r import needs_r, run_r

IN_R = """
lapply(input, function(case) with(case, {
  steps <- lm(y ~ cut(x, c(-Inf, cuts, Inf), right = FALSE))
  slopes <- signif(coef(lm(y ~ x + I(x^2)))[2:3], 4)  # as the paper prints them
  bend <- function(x) slopes[[1]] * x + slopes[[2]] * x^2
  constant <- coef(lm(y ~ 1, offset = bend(x)))[[1]]
  list(intercept = coef(steps)[[1]], jump = coef(steps)[[findInterval(new, cuts) + 1]],
       step = predict(steps, data.frame(x = new))[[1]], constant = constant,
       quadratic = constant + bend(new),
       turn = optimize(bend, range(x), maximum = slopes[[2]] < 0, tol = 1e-9)[[1]])
}))
"""


@needs_r
def test_agrees_with_r():
    questions = many("step-polynomial")
    for question, fit in zip(questions, run_r(IN_R, [q.inputs for q in questions]), strict=True):
        assert answers(question) == pytest.approx(fit)


def test_data_without_a_bend_are_explained():
    with pytest.raises(InputError, match="straight line"):
        drawn("step-polynomial", cuts=[2, 4], x=[1, 3, 5, 6], y=[2, 6, 10, 12])


def test_an_empty_interval_is_explained():
    with pytest.raises(InputError, match="needs an observation"):
        drawn("step-polynomial", cuts=[10, 20], x=[1, 2, 3, 25, 26])
