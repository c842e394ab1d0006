"""The importance of a forest's predictors, by the decrease in impurity at their splits."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from qbank.generators.shared.models.tree_fitting import BaggedTree


def importances(forest: Sequence[BaggedTree], names: Sequence[str]) -> dict[str, int]:
    """As whole percentages of the largest."""
    falls = sum(t.estimator.feature_importances_ * _whole_fall(t.estimator.tree_) for t in forest)
    return dict(zip(names, np.round(100 * falls / np.max(falls)).astype(int).tolist(), strict=True))


def _whole_fall(tree: Any) -> Any:
    """scikit-learn gives a tree's importances as shares of this."""
    sums = tree.impurity * tree.weighted_n_node_samples
    return sums[0] - sums[tree.children_left < 0].sum()


def draw_importances(axes: Any, bars: Mapping[str, int], impurity: str) -> None:
    ranked = sorted(bars, key=bars.__getitem__)
    axes.bar_label(axes.barh(ranked, [bars[name] for name in ranked], color="0.6"), padding=2)
    axes.set(xlabel=f"Decrease in {impurity}, relative to the largest", xlim=(0, 108))
