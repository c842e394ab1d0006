"""The lasso's estimate when the predictors are uncorrelated."""

from qbank.authoring import Value, maximum, minimum


def soft_threshold(b: Value, threshold: Value) -> Value:
    return maximum([b - threshold, 0]) if b >= 0 else minimum([b + threshold, 0])
