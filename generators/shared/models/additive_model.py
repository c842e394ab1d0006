"""An additive model fitted by least squares, as R's lm() does with ns(), bs() and poly()."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from qbank.generators.shared.models.additive_terms import Term, coefficient_count
from qbank.generators.shared.models.fits import fit_lm
from qbank.generators.shared.models.r_variables import Floats
from qbank.generators.shared.models.spline_bases import natural_cubics, truncated_powers
from qbank.grader.errors import InputError


class _Basis:
    """A term's columns, centred over the training data. Knots lie at quantiles, as in R."""

    def __init__(self, name: str, term: Term, training: Floats) -> None:
        self.term = term
        self.low, self.width = training.min(), np.ptp(training) or 1.0
        shares = np.linspace(0, 1, int(term.knots) + 2)
        self.knots = (np.quantile(training, shares) - self.low) / self.width
        if not np.diff(self.knots).all():
            raise InputError(
                f"{name} has so many tied values that {term.in_r(name)} repeats a knot"
            )
        self.centre = self._uncentred(training).mean(axis=0)

    def __call__(self, x: ArrayLike) -> Floats:
        return np.asarray(self._uncentred(np.asarray(x, float)) - self.centre)

    def _uncentred(self, x: Floats) -> Floats:
        if self.term.kind == "factor":
            return np.asarray(x[:, None] == np.arange(1, len(self.term.levels)), float)
        scaled = (x - self.low) / self.width  # keeps the powers well conditioned
        if self.term.kind == "natural":
            return natural_cubics(scaled, self.knots)
        degree = 1 if self.term.kind == "linear" else int(self.term.degree)
        return truncated_powers(scaled, self.knots[1:-1], degree)


@dataclass(frozen=True, eq=False)
class AdditiveFit:
    X: Floats
    names: Sequence[str]
    terms: Sequence[Term]
    intercept: float  # the mean response, since every effect averages zero
    rss: float
    residual_df: int
    _bases: Sequence[_Basis]
    _coefficients: Sequence[Floats]
    _covariances: Sequence[Floats]

    def effect(self, column: int, x: ArrayLike) -> Floats:
        """The partial effect of one predictor: R's predict(type = "terms")."""
        return self._bases[column](x) @ self._coefficients[column]

    def effect_se(self, column: int, x: ArrayLike) -> Floats:
        rows = self._bases[column](x)
        return np.asarray(np.sqrt(((rows @ self._covariances[column]) * rows).sum(axis=1)))

    def predict(self, X: ArrayLike) -> Floats:
        effects = [self.effect(at, x) for at, x in enumerate(np.asarray(X, float).T)]
        return np.asarray(self.intercept + np.sum(effects, axis=0))

    def grid(self, column: int) -> Floats:
        """Values that span a numeric predictor's training range."""
        return np.asarray(np.linspace(self.X[:, column].min(), self.X[:, column].max(), 80))


def fit_additive(
    X: ArrayLike, y: ArrayLike, names: Sequence[str], terms: Sequence[Term]
) -> AdditiveFit:
    """`X` has a column for each name and term."""
    X, y = np.asarray(X, float), np.asarray(y, float)
    count = int(coefficient_count(terms))
    if len(y) <= count:
        raise InputError(f"{len(y)} rows are too few for a model with {count} coefficients")
    for name, term, x in zip(names, terms, X.T, strict=True):
        if len(np.unique(x)) <= term.df:
            raise InputError(f"{name} has too few distinct values for {term.in_r(name)}")
    bases = [_Basis(*own) for own in zip(names, terms, X.T, strict=True)]
    design = np.hstack([basis(x) for basis, x in zip(bases, X.T, strict=True)])
    columns = {f"b{at}": column for at, column in enumerate(design.T)}
    fit = fit_lm("y ~ .", {"y": y, **columns})
    owners = np.repeat(range(len(terms)), [int(term.df) for term in terms])
    own = [np.flatnonzero(owners == at) + 1 for at in range(len(terms))]
    by_term = [fit.estimates[rows] for rows in own]
    covariances = [fit.covariance[np.ix_(rows, rows)] for rows in own]
    return AdditiveFit(
        X, names, terms, float(y.mean()), fit.rss, fit.df, bases, by_term, covariances
    )
