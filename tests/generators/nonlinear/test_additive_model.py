import numpy as np
import pytest

from qbank.generators.shared.models.additive_model import fit_additive
from qbank.generators.shared.models.additive_terms import Term, coefficient_count, r_formula
from qbank.grader.errors import InputError
from support.r import needs_r, run_r

NAMES = ["a", "b", "c", "d", "e", "f"]
TERMS = [
    Term("natural", 3),
    Term("spline", 2),
    Term("spline", 3, degree=2),
    Term("polynomial", degree=3),
    Term("linear"),
    Term("factor", levels=["p", "q", "r"]),
]
IN_R = """
library(splines)
data <- setNames(data.frame(input$X, input$y), c(input$names, "y"))
data$f <- factor(data$f)
fit <- lm(as.formula(input$formula), data)
terms <- predict(fit, type = "terms", se.fit = TRUE)
list(effects = unname(terms$fit[, ]), errors = unname(terms$se.fit), fitted = unname(fitted(fit)),
     rss = deviance(fit), df = fit$df.residual, rank = fit$rank)
"""


def sample(n):
    rng = np.random.default_rng(7)
    X = np.column_stack([rng.gamma(4, 10, (n, 5)), rng.integers(3, size=n)])
    return X, np.sin(X / 15).sum(axis=1) + rng.normal(size=n)


@needs_r
def test_agrees_with_lm():
    X, y = sample(150)
    fit = fit_additive(X, y, NAMES, TERMS)
    r = run_r(IN_R, {"X": X, "y": y, "names": NAMES, "formula": r_formula("y", NAMES, TERMS)})
    for at, x in enumerate(X.T):
        assert fit.effect(at, x) == pytest.approx(np.array(r["effects"])[:, at])
        assert fit.effect_se(at, x) == pytest.approx(np.array(r["errors"])[:, at])
    assert fit.predict(X) == pytest.approx(r["fitted"])
    assert fit.rss == pytest.approx(r["rss"])
    assert (fit.residual_df, coefficient_count(TERMS)) == (r["df"], r["rank"])


def test_too_few_rows_are_explained():
    with pytest.raises(InputError, match="12 rows are too few"):
        fit_additive(*sample(12), NAMES, TERMS)


def test_tied_knots_are_explained():
    X, y = sample(80)
    X[:60, 0] = X[0, 0]
    with pytest.raises(InputError, match=r"a has so many tied values that ns\(a, df = 4\)"):
        fit_additive(X, y, NAMES, TERMS)
