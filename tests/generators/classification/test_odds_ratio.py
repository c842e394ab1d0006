import pytest

from support.fits import R_FRAME, many_with_fits
from support.questions import answers, drawn, worked
from support.r import needs_r, run_r

# Odds ratios come from predicted probabilities, and the interval from a rescaled predictor.
SCRIPT = """
lapply(input, function(case) {
  given <- case$inputs; data <- frame(case); names <- all.vars(as.formula(case$formulas))[-1]
  data[[names[1]]] <- data[[names[1]]] / given$step
  fit <- glm(as.formula(case$formulas), binomial, data)
  change <- function(level) diff(qlogis(predict(fit, type = "response",
    setNames(data.frame(0:1, levels(data[[names[2]]])[level]), names))))[[1]]
  start <- if (given$given == "odds") log(given$odds) else qlogis(given$probability)
  list(`to-odds` = exp(start), `to-probability` = plogis(start), ratio = exp(change(1)),
    interval = c(exp(confint.default(fit)[2, ])), `group-ratio` = exp(change(2)),
    after = plogis(start + change(2)))
})
"""


@needs_r
def test_agrees_with_r():
    questions, cases = many_with_fits("odds-ratio", 24)
    for question, true in zip(questions, run_r(R_FRAME + SCRIPT, cases), strict=True):
        for id, answer in answers(question).items():
            assert answer == pytest.approx(true[id], rel=3e-3)


def test_published_conversions():
    given, expected = worked("m4-odds")
    got = answers(drawn("odds-ratio", odds=given["odds"]))
    assert got["to-probability"] == pytest.approx(expected["probability_from_odds"])
    got = answers(drawn("odds-ratio", probability=given["probability"]))
    assert got["to-odds"] == pytest.approx(expected["odds_from_probability"])


def test_published_ratios():
    given, expected = worked("m4-odds-ratio")
    pins = {"slope": given["slope_reference"], "interaction": given["interaction"], "step": 1}
    got = answers(drawn("odds-ratio", **pins))
    assert got["ratio"] == pytest.approx(expected["or_reference"])
    assert got["group-ratio"] == pytest.approx(expected["or_other_group"])
    got = answers(drawn("odds-ratio", slope=given["other_slope"], step=given["other_step"]))
    assert got["ratio"] == pytest.approx(expected["or_step"])
