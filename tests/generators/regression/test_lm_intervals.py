import pytest

from qbank.grader.errors import InputError
from support.fits import R_FRAME, many_with_fits
from support.questions import answers, drawn
from support.r import needs_r, run_r

SCRIPT = """
lapply(input, function(case) {
  fit <- lm(case$formulas, frame(case))
  new <- setNames(data.frame(case$inputs$new), names(coef(fit))[2])
  limits <- function(kind) predict(fit, new, interval = kind, level = case$inputs$level / 100)[-1]
  mean <- predict(fit, new, se.fit = TRUE)
  list(prediction = mean$fit[[1]], se = mean$se.fit, confidence = limits("confidence"),
    `new-case` = limits("prediction"))
})
"""


@needs_r
def test_agrees_with_r():
    questions, cases = many_with_fits("lm-intervals")
    for question, true in zip(questions, run_r(R_FRAME + SCRIPT, cases), strict=True):
        got = answers(question)
        assert got["se"] == pytest.approx(true["se"], rel=5e-3)
        for id in ("prediction", "confidence", "new-case"):  # the paper rounds the coefficients
            assert got[id] == pytest.approx(true[id], rel=1.5e-3)


def test_spread_of_x_must_be_positive():
    with pytest.raises(InputError, match="sxx must be positive"):
        drawn("lm-intervals", sxx=0)
