"""Trees and ensembles, with what R's and scikit-learn's versions can disagree about."""

from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from qbank.authoring import Draft
from qbank.generators.data.methods import Array, Split
from qbank.generators.data.parts import DEVIATIONS

STUDENTS_TREES = 300
LEAST_LEAF = 10
_KEYS_TREES = 150
_SOFTWARE_SPREAD = 0.03  # for the libraries' different defaults
# R stops splitting at five rows and scikit-learn at one. This lies between them.
_LEAST_TO_SPLIT = 3


def either_side(x: Array) -> tuple[Array, Array]:
    """A value that equals a cut point can go either way, by the software and its rounding."""
    nudge = 1e-6 * np.abs(x).max(axis=0)
    return x - nudge, x + nudge


def small_tree(q: Draft, split: Split, depth: int) -> Any:
    """A tree whose test predictions do not depend on how ties are broken."""
    trees = [
        DecisionTreeRegressor(max_depth=depth, min_samples_leaf=LEAST_LEAF, random_state=seed).fit(
            split.x, split.y
        )
        for seed in range(3)
    ]
    first, *others = (tree.predict(x) for tree in trees for x in either_side(split.x_test))
    q.require(np.allclose(others, first), "tied values leave the tree to the software's habits")
    return trees[0]


class Estimate(NamedTuple):
    error: float
    spread: float  # the share by which an honest run can differ


class Forest(NamedTuple):
    test: Estimate
    out_of_bag: Estimate
    training: float
    importance: Array


def forest(q: Draft, split: Split, candidates: int) -> Forest:
    """The errors to expect of STUDENTS_TREES trees, from fewer, so that a draw is quick."""
    n = len(split.y)
    rows = np.vstack([split.x, split.x_test]).astype(np.float32)
    counts = q.rng.multinomial(n, np.full(n, 1 / n), _KEYS_TREES).astype(float)
    state = np.random.RandomState(q.integer(0, 2**31))
    tree = DecisionTreeRegressor(
        max_features=candidates, min_samples_split=_LEAST_TO_SPLIT, random_state=state
    )
    predictions, importance = [], []
    with config_context(skip_parameter_validation=True):
        for weights in counts:
            tree.fit(rows[:n], split.y, weights, check_input=False)
            predictions.append(tree.predict(rows, check_input=False))
            importance.append(tree.feature_importances_)
    fitted, predicted = np.split(np.array(predictions), [n], axis=1)
    return Forest(
        test=_expected_error(predicted, split.y_test),
        out_of_bag=_expected_error(np.where(counts, np.nan, fitted), split.y),
        training=_expected_error(fitted, split.y).error,
        importance=np.mean(importance, axis=0),
    )


def _expected_error(by_tree: Array, y: Array) -> Estimate:
    """`by_tree` has a row of predictions for each tree, with NaN where it has no say."""
    means, counts = np.nanmean(by_tree, axis=0), np.isfinite(by_tree).sum(axis=0)
    share = _KEYS_TREES / STUDENTS_TREES
    # More trees remove part of the variance of their mean.
    removed = np.nanvar(by_tree, axis=0, ddof=1) / counts * (1 - share)
    error = float(np.mean((y - means) ** 2 - removed))
    # By the delta method: how far each tree has moved the error. Both forests are random.
    pulls = np.nansum(2 * (means - y) * (by_tree - means) / counts, axis=1) / len(y)
    chance = np.sqrt(np.sum(pulls**2) * (1 + share)) / error
    return Estimate(error, DEVIATIONS * chance + _SOFTWARE_SPREAD)


class Boosted(NamedTuple):
    """Mean squared errors after each tree, from the first."""

    training: Array
    test: Array  # in rows: the key's, then the least and most that values on cut points can give
    importance: Array


def boosted_stumps(split: Split, trees: int, rate: float) -> Boosted:
    model = GradientBoostingRegressor(
        n_estimators=trees,
        learning_rate=rate,
        max_depth=1,
        min_samples_leaf=LEAST_LEAF,
        random_state=0,
    ).fit(split.x, split.y)
    staged = np.array(list(model.staged_predict(np.vstack(either_side(split.x_test)))))
    squares = (staged.reshape(trees, 2, -1) - split.y_test) ** 2
    test = np.mean([squares[:, 0], squares.min(axis=1), squares.max(axis=1)], axis=2)
    return Boosted(model.train_score_, test, model.feature_importances_)
