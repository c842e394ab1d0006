from itertools import combinations

import numpy as np
import pytest

from qbank.grader.errors import InputError
from support.questions import answers, drawn, worked
from support.r import needs_r, run_r
from support.selection import prompt, with_data

SCRIPT = """
lapply(input, function(case) {
  colnames(case$x) <- paste0("x", 1:4)
  frame <- data.frame(case$x, y = case$y)
  methods <- c(best = "exhaustive", forward = "forward", backward = "backward")
  lapply(methods, function(method) {
    s <- summary(leaps::regsubsets(case$x, case$y, method = method))
    models <- lapply(1:4, function(d) I(names(which(s$which[d, -1]))))
    fits <- lapply(c(list("1"), models), function(m) lm(reformulate(m, "y"), frame))
    list(models = models, r2 = s$rsq, chosen = which.min(sapply(fits, BIC)) - 1)
  })
})"""


@needs_r
def test_agrees_with_leaps():
    questions, cases = with_data("stepwise-path")
    for question, true in zip(questions, run_r(SCRIPT, cases), strict=True):
        got = answers(question)
        for steps in (1, 2, 3):
            assert set(got["forward"][:steps]) == set(true["forward"]["models"][steps - 1])
            left = {"x1", "x2", "x3", "x4"} - set(got["backward"][:steps])
            assert left == set(true["backward"]["models"][3 - steps])
        assert got["best"] == set(true["best"]["models"][1])
        used = true["forward" if "forward" in prompt(question, "shortfall") else "backward"]
        assert got["shortfall"] == pytest.approx(true["best"]["r2"][1] - used["r2"][1], abs=5e-4)
        assert int(got["chosen"]) == used["chosen"]


def test_published_problem():
    given, expected = worked("m6-criteria")
    *columns, y = given["data"].values()
    subsets = [chosen for d in range(5) for chosen in combinations(columns, d)]
    rss = [np.linalg.lstsq(np.column_stack([np.ones(13), *s]), y)[1][0].round(2) for s in subsets]
    got = answers(drawn("stepwise-path", n=13, rss=rss))
    assert ["+".join(sorted(got["forward"][:d])) for d in (1, 2, 3)] == expected["forward"][:3]
    assert "+".join(sorted(got["best"])) == expected["best_subset"][1]


def test_an_impossible_table_is_refused():
    with pytest.raises(InputError, match="cannot rise"):
        drawn("stepwise-path", rss=list(range(1, 17)))
