"""Linear discriminant analysis: the fit, and the formulas that a student works through."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qbank.authoring import Value, Values, exp, log, total

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class LdaFit:
    means: Floats  # a row per class
    covariance: Floats
    priors: Floats

    def scores(self, points: ArrayLike) -> Floats:
        """A row per point and a column per class."""
        weights = np.linalg.solve(self.covariance, self.means.T)
        constants = np.log(self.priors) - np.sum(self.means.T * weights, axis=0) / 2
        return np.asarray(np.asarray(points, float) @ weights + constants)

    def posteriors(self, points: ArrayLike) -> Floats:
        scores = self.scores(points)
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def fit_lda(points: ArrayLike, classes: ArrayLike) -> LdaFit:
    """Classes come in sorted order, and the covariance is pooled with n - K."""
    rows = np.asarray(points, float)
    _, index, counts = np.unique(np.asarray(classes), return_inverse=True, return_counts=True)
    means = np.array([rows[index == k].mean(axis=0) for k in range(len(counts))])
    centred = rows - means[index]
    return LdaFit(means, centred.T @ centred / (len(rows) - len(counts)), counts / len(rows))


def linear_score(x: Values, mean: Values, weights: Values, prior: Value) -> Value:
    """The LDA score of a class, where `weights` is the inverse covariance times `mean`."""
    return total(x * weights) - total(mean * weights) / 2 + log(prior)


def posterior(scores: Sequence[Any] | Values, k: int) -> Value:
    """The softmax of `scores` at `k`, with the largest taken out so that nothing overflows."""
    top = max(range(len(scores)), key=lambda j: scores[j])
    odds = [1 if j == top else exp(score - scores[top]) for j, score in enumerate(scores)]
    return odds[k] / total(odds)
