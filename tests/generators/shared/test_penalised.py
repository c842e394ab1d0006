import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge, lasso_path
from sklearn.preprocessing import scale

from qbank.generators.shared.models.penalised import Samples, cv_lasso, draw_folds, lasso, ridge
from qbank.generators.shared.printouts.r_tables import coefficients, lasso_cv
from support.r import needs_r, run_r


def tangled(seed, n=43, p=7):
    """Predictors so correlated that some leave the path again."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) @ (np.eye(p) + rng.normal(0, 0.5, (p, p))) + 5
    return x, 20 + x[:, :3] @ [1, -2, 0.5] + 3 * rng.normal(size=n), draw_folds(rng, n)


def test_the_lasso_path_is_that_of_coordinate_descent():
    departures, lambdas = 0, np.geomspace(3, 0.05, 30)
    for seed in range(20):
        x, y, _ = tangled(seed, *((43, 7) if seed % 4 else (15, 30)))
        path = lasso_path(scale(x), y - y.mean(), alphas=lambdas, tol=1e-12, max_iter=10**6)[1]
        ours = lasso(Samples(x, y), lambdas)[0]
        assert ours == pytest.approx(path.T, abs=1e-6)
        assert ((ours != 0) == (path.T != 0)).all()
        departures += (np.diff((path != 0).astype(int)) < 0).any()
    assert departures > 3


def test_resamples_weights_and_ridge_agree_with_scikit_learn():
    x, y, _ = tangled(1)
    rng = np.random.default_rng(0)
    counts, weights = rng.multinomial(43, np.full(43, 1 / 43), 8), rng.uniform(0.2, 3, (8, 7))
    samples, penalty = Samples(x, y, counts), np.array([0.2])
    for at, (count, weight) in enumerate(zip(counts, weights, strict=True)):
        z, v = scale(x.repeat(count, axis=0)), y.repeat(count)
        expected = Lasso(0.2, tol=1e-12, max_iter=10**5).fit(z / weight, v).coef_ / weight
        assert lasso(samples, penalty, weights)[at, 0] == pytest.approx(expected, abs=1e-7)
        assert ridge(samples, penalty)[at, 0] == pytest.approx(Ridge(43 * 0.2).fit(z, v).coef_)


@needs_r
def test_cross_validation_and_printouts_are_those_of_glmnet():
    cases = [tangled(seed) for seed in range(8)]
    fits = [cv_lasso(*case) for case in cases]
    names = [f"var{j}" for j in range(7)]
    script = """
    suppressMessages(library(glmnet))
    lapply(input, function(case) {
      colnames(case$x) <- case$names
      fit <- cv.glmnet(case$x, case$y, foldid = case$folds, lambda = case$grid, thresh = 1e-20)
      both <- round(coef(fit, s = c(fit$lambda.min, fit$lambda.1se)), 3)
      colnames(both) <- c("min", "1se")
      list(grid = glmnet(case$x, case$y, thresh = 1e-20)$lambda, error = fit$cvm, se = fit$cvsd,
           summary = trimws(tail(capture.output(fit), 5), "right"),
           coefficients = trimws(capture.output(both), "right"))
    })"""
    data = [
        {"x": x, "y": y, "folds": folds + 1, "grid": fit.lambdas, "names": names}
        for (x, y, folds), fit in zip(cases, fits, strict=True)
    ]
    for fit, true in zip(fits, run_r(script, data), strict=True):
        assert fit.lambdas == pytest.approx(true["grid"])
        assert fit.error == pytest.approx(true["error"], rel=1e-5)
        assert fit.standard_error == pytest.approx(true["se"], rel=1e-5)
        assert lasso_cv(fit)[0].splitlines()[1:] == true["summary"]
        both = {"min": fit.coefficients[fit.best], "1se": fit.coefficients[fit.one_se]}
        printed = coefficients(names, {name: b.round(3) for name, b in both.items()})
        assert printed.splitlines() == true["coefficients"]
