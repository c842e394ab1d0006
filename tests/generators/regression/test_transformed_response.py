import pytest

from qbank.grader.errors import InputError
from support.fits import R_FRAME, many_with_fits
from support.questions import answers, drawn
from support.r import needs_r, run_r

# The transformation is inverted numerically, from the left side of the formula.
SCRIPT = """
lapply(input, function(case) {
  given <- case$inputs; model <- as.formula(case$formulas); names <- all.vars(model)
  fit <- lm(model, frame(case))
  at <- function(x) predict(fit, as.list(setNames(x, names[-1])))[[1]]
  back <- function(z) uniroot(
    function(y) eval(model[[2]], setNames(list(y), names[1])) - z, c(1e-3, 1e5), tol = 1e-10)$root
  factor <- function(x) back(at(x + c(given$step, 0))) / back(at(x))
  z <- at(given$new)
  list(transformed = z, prediction = back(z), after = back(at(given$new + c(given$step, 0))),
    factor = factor(given$new), interval = sapply(z + c(-1, 1) * given$margin, back),
    constant = abs(factor(given$new) - factor(0.9 * given$new)) < 1e-7)
})
"""


@needs_r
def test_agrees_with_r():
    questions, cases = many_with_fits("transformed-response")
    for question, true in zip(questions, run_r(R_FRAME + SCRIPT, cases), strict=True):
        got = answers(question)
        assert ("same factor" in got.pop("meaning")) == true["constant"]
        for id, answer in got.items():
            assert answer == pytest.approx(true[id], rel=2e-3)


def test_impossible_inverse_root_is_explained():
    with pytest.raises(InputError, match="must be negative"):
        drawn("transformed-response", transform="inverse-root", coefficients=[1, 1, 1])
