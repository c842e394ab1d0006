from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from qbank.authoring import PROBABILITY, Draft, Value, constant, product, question, total
from qbank.generators.shared.models.tree_fitting import fit_tree
from qbank.generators.shared.models.trees import (
    Box,
    Node,
    Split,
    describe_partition,
    describe_tree,
    is_on_a_cut,
    regions,
)
from qbank.generators.shared.plots.basics import letter_panels
from qbank.generators.shared.plots.trees import draw_partition, draw_tree, tree_size
from qbank.generators.trees.simulation import glossary, predictors_of, simulate_response
from qbank.generators.trees.tree_input import divides_a_plane, ticks_near_splits, tree_input

Ticks: TypeAlias = dict[str, list[float]]
CELLS = 6  # along each axis


@question(module=8, title="A tree and its partition", points=3, minutes=9, isl=["8.1.1"])
def tree_partition(q: Draft) -> None:
    story = q.story()
    tree, ticks = _tree_on_a_grid(q, story)
    box = {name: (marks[0], marks[-1]) for name, marks in ticks.items()}
    q.require(_fits(tree, box), "a split of the tree lies outside the region that it divides")
    means = [float(leaf.label) for leaf in tree.leaves]
    q.require(len(set(means)) == len(means), "two leaves have the same prediction")
    q.prefer(all(b - a > 0.05 * abs(b) for a, b in pairwise(sorted(means))), "two leaves are alike")
    decimals = max(len(leaf.label.partition(".")[2]) for leaf in tree.leaves)
    q.show(tree=tree, box=box, glossary=glossary(story), own="tree" in q.pins)

    if q.tasks.option("direction", ["to-tree", "to-partition"]) == "to-tree":
        _ask_for_the_tree(q, tree, ticks, box)
        q.ask_vector("values", means, decimals=decimals or None)
    else:
        panels = _ask_for_the_partition(q, tree, ticks, box)
        # A region that is the same in every panel could be copied without reading the tree.
        drawn = [{leaf.label: region for leaf, region in regions(panel, box)} for panel in panels]
        leaf, region = q.pick(
            [
                (leaf, region)
                for leaf, region in regions(tree, box)
                if any(panel[leaf.label] != region for panel in drawn)
            ]
        )
        limits = [limit for side in region.values() for limit in side]
        q.ask_vector("limits", limits, decimals=None if all(v % 1 == 0 for v in limits) else 3)
        q.show(leaf=leaf)

    centres = [q.pick([(a + b) / 2 for a, b in pairwise(marks)]) for marks in ticks.values()]
    case = dict(zip(box, q.input("point", centres, shape=(2,)), strict=True))
    q.require(not is_on_a_cut(tree, case), "the point lies on a cut")
    q.ask("prediction", float(tree.leaf(case).label), r"\hat y", decimals=decimals, read_off=True)

    low, high = q.pick(list(pairwise(sorted(means))))
    middle = (low + high) / 2
    level = q.given("level", float(round(middle)) if high - low > 2 else middle)
    above = [(leaf, region) for leaf, region in regions(tree, box) if float(leaf.label) > level]
    q.require(above, "no prediction is above the level")
    share = total(_area(region) for _, region in above) / _area(box)
    wrong = {"counted": constant(len(above)) / len(means), "below": 1 - share}
    q.ask("share", share, within=PROBABILITY, mistakes=wrong)
    q.show(case=case, route=tree.route(case), above=[leaf.label for leaf, _ in above])
    q.interprets("splits", "panel")


def _tree_on_a_grid(q: Draft, story: Any) -> tuple[Node, Ticks]:
    """The data lie at the centres of the cells, so that every cut falls on a grid line."""
    ticks = {p.name: np.linspace(p.low, p.high, CELLS + 1).tolist() for p in predictors_of(story)}
    across, up = ([(a + b) / 2 for a, b in pairwise(marks)] for marks in ticks.values())
    x = np.array([(a, b) for a in across for b in up])
    y = simulate_response(q.rng, story, x, noise=0.6)
    fitted = fit_tree(x, y, list(ticks), leaves=5, smallest_leaf=3, decimals=0)
    for leaf in fitted.leaves:
        fitted = fitted.with_node(leaf, Node(leaf.label))
    tree = tree_input(q, fitted)
    q.require(divides_a_plane(tree), "the tree must predict a number from two numeric predictors")
    return tree, ticks if tree is fitted else ticks_near_splits(tree)


def _ask_for_the_tree(q: Draft, tree: Node, ticks: Ticks, box: Box) -> None:
    # Cuts that line up could be made in either order.
    q.require(len(set(tree.splits)) == len(tree.splits), "two splits of the tree are the same")
    blank = tree
    for leaf in tree.leaves:
        blank = blank.with_node(leaf, Node("?"))
    labels = [f"Split {number}" for number in range(1, len(tree.splits) + 1)]
    q.figure("partition", lambda axes: draw_partition(axes, tree, ticks), size=(3.2, 2.5))
    q.figure("tree", lambda axes: draw_tree(axes, blank, labels), size=tree_size(tree))
    q.show(partition_alt=describe_partition(tree, box), tree_alt=describe_tree(blank, labels))
    lines = [Split(name, cut) for name, marks in ticks.items() for cut in marks[1:-1]]
    options = tree.splits + q.sample([line for line in lines if line not in tree.splits], 2)
    pairs = {label: f"split-{at}" for at, label in enumerate(labels)}
    q.match(
        "splits",
        pairs,
        [f"split-{at}" for at in range(len(options))],
    )
    q.show(conditions=options)


def _ask_for_the_partition(q: Draft, tree: Node, ticks: Ticks, box: Box) -> list[Node]:
    """Two slips, alone and together, so that the right panel is not the most typical one."""
    inner = [node for node in tree.nodes() if node.children]
    twig = q.pick(tree.twigs)
    others = [n for n in inner if n is not twig and _fits(_mirrored(tree, n), box)]
    q.require(others, "the tree is too small to give four different partitions")
    slipped = _mirrored(tree, q.pick([node for node in others if node.depth > 1] or others))
    panels = q.sample([tree, slipped, _mirrored(tree, twig), _mirrored(slipped, twig)])

    def draw_panels(all_axes: list[Any]) -> None:
        for axes, panel in zip(all_axes, panels, strict=True):
            draw_partition(axes, panel, ticks)
        letter_panels(all_axes)

    q.figure("tree", lambda axes: draw_tree(axes, tree), size=tree_size(tree))
    q.figure("partition", draw_panels, size=(5.4, 4.3), panels=(2, 2))
    alts = [f"Panel {k}: {describe_partition(p, box)}" for k, p in zip("ABCD", panels, strict=True)]
    q.show(partition_alt=" ".join(alts), tree_alt=describe_tree(tree))
    q.choose(
        "panel",
        "ABCD",
        "ABCD"[panels.index(tree)],
    )
    return panels


def _mirrored(tree: Node, node: Node) -> Node:
    return tree.with_node(node, replace(node, children=node.children[::-1]))


def _fits(tree: Node, box: Box) -> bool:
    return all(low < high for _, region in regions(tree, box) for low, high in region.values())


def _area(box: Box) -> Value:
    return product(high - low for low, high in box.values())
