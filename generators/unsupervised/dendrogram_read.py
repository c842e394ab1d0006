import math
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qbank.authoring import NON_NEGATIVE, POSITIVE, Draft, maximum, mean, minimum, question
from qbank.generators.unsupervised.hierarchy import (
    LINKAGES,
    Merge,
    Tree,
    agglomerate,
    draw_dendrogram,
    euclidean,
)

# In grid steps: heights that a reader must tell apart differ by at least this.
VISIBLE = 0.25
MOST_CELLS = 9


@question(module=10, title="Reading a dendrogram", points=4, minutes=12, isl=["12.4.2"])
def dendrogram_read(q: Draft) -> None:
    story = q.story()
    linkage = q.option("linkage", LINKAGES)
    drawn = q.rng.uniform(0, story.spread, (q.integer(8, 10), 2)).round(1)
    points = q.input("points", drawn, shape=[(6, 12), None])
    distances = euclidean(points)
    tree = agglomerate(distances, linkage, "ABCDEFGHJKLM"[: len(points)])
    q.require(tree.heights[0] > 0, "two points coincide")
    heights = np.array(tree.heights)
    step = _grid_step(heights[-1])
    tops = {merge.members: merge.height for merge in tree.merges}
    stems = [m.height - tops.get(side, 0) for m in tree.merges for side in (m.left, m.right)]
    q.prefer(min(stems) > heights[-1] / 80, "two bars of the dendrogram run into each other")
    q.figure("dendrogram", lambda axes: _draw(axes, tree, step), size=(4.6, 2.9))

    lines = [at * step for at in range(1, math.ceil(heights[-1] / step))]
    clear = [line for line in lines if min(abs(heights - line)) >= VISIBLE * step]
    q.require(clear, "every grid line is too near a merge to cut there")
    telling = [line for line in clear if 2 <= sum(heights > line) <= 5]
    q.prefer(telling, "every clear cut is trivial")
    cut = q.given("cut", float(q.pick(telling or clear)), within=POSITIVE)
    q.require(min(abs(heights - float(cut))) > 0.1 * step, "cut is too near a merge to be read")
    above = int(sum(heights > float(cut)))
    q.count("branches", above + 1, mistakes={"merges": above})

    counts = [k for k in (2, 3, 4, 5) if heights[1 - k] - heights[-k] >= VISIBLE * step]
    counts = [k for k in counts if k != above + 1]
    q.require(counts, "the highest merges are too close to be told apart")
    count = q.input("count", q.pick(counts), options=range(2, 6))
    q.require(count in counts, f"the cut into {count} clusters is unclear, or is the same as cut")
    q.partition("clusters", tree.cut(count))

    item, nearest, neighbour, other = (tree.labels[row] for row in _misleading(q, tree, step))
    options = sorted([nearest, neighbour, other])
    q.choose("first", options, nearest, mistakes={"neighbour": neighbour})

    merge = _telling_merge(q, tree, distances, step)
    named = [tree.named(cluster) for cluster in (merge.left, merge.right, merge.members)]
    told = sum(cluster in tree.cut(count) for cluster in named)
    q.prefer(told < count - 1, "the table's clusters give the cut away")
    joined = set(named[-1]) & {item, *options}
    q.prefer(joined != {item, nearest}, "the table's clusters show which leaf joins first")
    decimals = max(0, 1 - math.floor(math.log10(step)))
    block = q.printed_array("block", distances[np.ix_(merge.left, merge.right)], decimals=decimals)
    single, complete, average = minimum(block.flat), maximum(block.flat), mean(block.flat)
    q.ask_vector(
        "linkages",
        [single, complete, average],
        [rf"d_{{\text{{{name}}}}}" for name in LINKAGES],
        decimals=decimals + 1,
        within=NON_NEGATIVE,
        mistakes={"swapped": [complete, single, average]},
    )
    q.choose("used", LINKAGES, linkage)
    q.show(item=item, tree=tree, merge=merge, n=len(points), options=options, places=decimals)
    q.interprets("branches", "clusters", "first", "used")


def _grid_step(top: float) -> float:
    """A round step that gives at most 14 grid lines."""
    unit = 10.0 ** math.floor(math.log10(top / 14))
    return next(size * unit for size in (1, 2, 5, 10) if top <= 14 * size * unit)


def _draw(axes: Any, tree: Tree, step: float) -> None:
    draw_dendrogram(axes, tree)
    axes.set_yticks(np.arange(0, axes.get_ylim()[1], step))
    axes.grid(axis="y")


def _misleading(q: Draft, tree: Tree, step: float) -> tuple[int, ...]:
    """A leaf, a distant leaf that joins it early, and its neighbour and a third that join later."""
    place = {row: at for at, row in enumerate(tree.leaves)}
    joins = {pair: tree.joining_height(*pair) for pair in permutations(place, 2)}
    found = []
    for (item, early), height in joins.items():
        late = [row for row in place if joins.get((item, row), 0) >= height + VISIBLE * step]
        beside = [row for row in late if abs(place[row] - place[item]) == 1]
        if beside and len(late) > 1:
            distant = abs(place[early] - place[item]) > 1
            found.append((distant, item, early, beside[0], [r for r in late if r != beside[0]]))
    q.require(found, "the merges are too close to be told apart")
    _, item, early, neighbour, others = q.pick([case for case in found if case[0]] or found)
    return item, early, neighbour, q.pick(others)


def _telling_merge(q: Draft, tree: Tree, distances: NDArray[np.float64], step: float) -> Merge:
    """A merge of small clusters whose height would be plainly different under each linkage."""
    telling = []
    for merge in tree.merges:
        block = distances[np.ix_(merge.left, merge.right)]
        gap = min(block.mean() - block.min(), block.max() - block.mean())
        if block.size <= MOST_CELLS and gap >= 3 * VISIBLE * step:
            telling.append(merge)
    q.require(telling, "no merge of small clusters shows which linkage was used")
    return q.pick(telling)
