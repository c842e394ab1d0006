import re

import numpy as np
import pytest

from support.questions import answers
from support.r import needs_r, run_r
from support.selection import prompt, tables, with_data

SCRIPT = """
suppressMessages(library(glmnet))
lapply(input, function(case) {
  grid <- glmnet(case$x, case$y, thresh = 1e-16)$lambda
  cv <- cv.glmnet(case$x, case$y, foldid = case$folds, lambda = grid, thresh = 1e-16)
  list(ls = unname(coef(lm(case$y ~ case$x))), min = as.vector(coef(cv, s = "lambda.min")),
       one_se = as.vector(coef(cv, s = "lambda.1se")), limit = cv$cvup[which.min(cv$cvm)])
})"""


def printed_columns(question):
    rows = [
        line.split()
        for line in re.search(r"\(Intercept\)[^`]*", question.statement)[0].splitlines()
    ]
    cells = np.array([[0 if cell == "." else float(cell) for cell in row[1:]] for row in rows])
    return [row[0] for row in rows], dict(zip("ABCD", cells.T, strict=True))


@needs_r
def test_agrees_with_glmnet():
    questions, cases = with_data("glmnet-printout", 15)
    for question, true in zip(questions, run_r(SCRIPT, cases), strict=True):
        got, (names, columns) = answers(question), printed_columns(question)
        least_squares, ridge, at_min, at_1se = (columns[letter] for letter in got["methods"])
        for printed, name in ((least_squares, "ls"), (at_min, "min"), (at_1se, "one_se")):
            assert printed == pytest.approx(true[name], abs=5.1e-4)
        assert np.linalg.norm(ridge[1:]) < np.linalg.norm(least_squares[1:])
        both = zip(names, true["min"], true["one_se"], strict=True)
        assert got["dropped"] == {name for name, before, after in both if before and not after}
        assert got["limit"] == pytest.approx(true["limit"], rel=1e-3)

        used = columns[re.search(r"column (\w)", prompt(question, "prediction"))[1]]
        case = np.array([1, *(float(row[2]) for row in tables(question)[0][1:])])
        assert got["prediction"] == pytest.approx(used @ case)
        for name, step in re.findall(r"`(\w+)` is (\d+) higher", prompt(question, "second")):
            case[names.index(name)] += int(step)
        assert got["second"] == pytest.approx(used @ case)
