"""Bayes' theorem with SciPy's normal densities, to check discriminant scores against."""

import numpy as np
from scipy.stats import multivariate_normal


def log_joint(x, means, covariances, priors):
    """The log of prior times density, for each class."""
    classes = zip(means, covariances, priors, strict=True)
    return np.array([np.log(p) + multivariate_normal(m, c).logpdf(x) for m, c, p in classes])


def lda_scores(x, means, covariance, priors):
    """The LDA score is the log of prior times density, over the density of a class centred at 0."""
    shared = multivariate_normal(np.zeros_like(means[0]), covariance).logpdf(x)
    return log_joint(x, means, [covariance] * len(means), priors) - shared
