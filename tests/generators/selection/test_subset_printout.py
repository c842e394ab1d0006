import re

import numpy as np
import pytest

from support.questions import accepts, answers
from support.r import needs_r, run_r
from support.selection import numbers, tables, with_data

SCRIPT = """
lapply(input, function(case) {
  colnames(case$x) <- case$names
  s <- summary(leaps::regsubsets(case$x, case$y))
  forward <- summary(leaps::regsubsets(case$x, case$y, method = "forward"))
  n <- length(case$y)
  gap <- function(r2) n * log(1 - r2) + (case$d + 2) * log(n) - s$bic[case$d]
  list(stars = trimws(capture.output(s$outmat), "right"), bic = s$bic, r2 = s$rsq,
       kept = I(case$names[s$which[case$size, -1]]), same = all(s$outmat == forward$outmat),
       even = uniroot(gap, c(0, 0.999), tol = 1e-9)$root)
})"""


@needs_r
def test_agrees_with_leaps():
    questions, cases = with_data("subset-printout", 40)
    stars = [re.search(r"outmat\n(.*?)\n```", q.statement, re.DOTALL)[1] for q in questions]
    for question, case, text in zip(questions, cases, stars, strict=True):
        case |= question.inputs | {"names": text.splitlines()[0].split()}
    for question, text, true in zip(questions, stars, run_r(SCRIPT, cases), strict=True):
        got, d = answers(question), question.inputs["d"]
        r2, bic = numbers(tables(question)[0])
        bic[d - 1] = got["bic"]
        assert text.splitlines() == true["stars"]
        assert r2 == pytest.approx(true["r2"], abs=5.1e-5)
        assert bic == pytest.approx(true["bic"], abs=0.06)
        assert accepts(question, "bic", f"{true['bic'][d - 1]:.1f}")
        assert got["predictors"] == set(true["kept"])
        assert int(got["chosen"]) == np.argmin(true["bic"]) + 1
        assert got["break-even"] == pytest.approx(true["even"], abs=1e-4)
        assert got["forward"] == ("Yes" if true["same"] else "No")
