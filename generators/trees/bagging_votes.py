from typing import Any

import numpy as np
from numpy.typing import NDArray

from qbank.authoring import PROBABILITY, Draft, constant, mean, question
from qbank.generators.shared.models.tree_fitting import grow_forest
from qbank.generators.trees.simulation import simulate

TRAINING_CASES, NEW_CASES, SHOWN_CASES = 80, 150, 7


@question(module=8, title="Votes in a bagged classifier", points=4, minutes=11, isl=["8.2.1"])
def bagging_votes(q: Draft) -> None:
    story = q.story()
    pinned = q.pins.get("probabilities")
    trees = len(pinned) if isinstance(pinned, list) else q.pick([7, 9])
    q.require(3 <= trees <= 12, "probabilities must have 3 to 12 values")
    x, y, _ = simulate(q.rng, story, TRAINING_CASES + NEW_CASES, noise=0.8)
    train, new = slice(TRAINING_CASES), slice(TRAINING_CASES, None)
    forest = grow_forest(q.rng, x[train], y[train], trees, min_samples_leaf=6)
    shares = np.array([tree.predict(x) for tree in forest]).round(2)

    drawn = _close_call(q, shares[:, new].T)
    p = q.given_array("probabilities", drawn, "p_#", within=PROBABILITY, decimals=2)
    q.require(all(p != 0.5), "a tree with a probability of 0.5 has no vote")
    votes = q.count("votes", int(sum(p > 0.5)), "v", within=(0, trees))
    no, yes = story.classes
    q.decide(
        "majority",
        {no: trees - votes, yes: votes},
    )
    wrong = {"votes": votes / trees}
    average = q.ask("probability", mean(p), r"\bar p", within=PROBABILITY, mistakes=wrong)
    q.decide("averaged", {no: 0.5, yes: average})

    said = (shares[:, train] > 0.5).astype(int)
    bagged = np.array([np.isin(range(TRAINING_CASES), tree.rows) for tree in forest], int)
    shown = q.sample(np.flatnonzero(_lead(said, 1 - bagged)), SHOWN_CASES)
    truth = q.input("truth", y[shown], within=(0, 1))
    shape = (trees, len(truth))
    said = q.input("predictions", said[:, shown], within=(0, 1), shape=shape)
    bagged = q.input("in_bag", bagged[:, shown], within=(0, 1), shape=shape)
    fitting = said.shape == bagged.shape == shape
    q.require(fitting, "predictions and in_bag must have a column for each value of truth")
    q.require(all(_lead(said, 1 - bagged)), "a case has no out-of-bag majority")

    out, everyone = (
        (_lead(said, voters) > 0).astype(int).tolist() for voters in (1 - bagged, 1 + 0 * bagged)
    )
    q.prefer(2 <= sum(out) <= len(out) - 2, "the out-of-bag predictions are nearly all the same")
    oob = q.ask_vector(
        "oob", out, decimals=None, within=(0, 1), mistakes={"all-trees": everyone}, minutes=3
    )
    errors = mean(abs(oob - truth))
    q.prefer(0 < errors < 1, "the out-of-bag error is 0 or 1")
    wrong = {"accuracy": 1 - errors}
    if (in_sample := constant(int(sum(everyone != truth))) / len(truth)) != errors:
        wrong["all-trees"] = in_sample
    q.ask("oob-error", errors, r"\text{error}", within=PROBABILITY, mistakes=wrong, minutes=1.5)
    q.show(trees=trees, ones=(said * (1 - bagged)).sum(axis=0), voters=(1 - bagged).sum(axis=0))
    q.show(misses=int(sum(out != truth)))
    q.interprets("majority", "averaged")


def _lead(said: NDArray[Any], voters: NDArray[Any]) -> NDArray[Any]:
    """For each case, the votes for class 1 less the votes for class 0."""
    return np.asarray(((2 * said - 1) * voters).sum(axis=0))


def _close_call(q: Draft, cases: NDArray[Any]) -> NDArray[Any]:
    """A case that divides the trees. The two rules disagree on it about half of the time."""
    votes, average = (cases > 0.5).mean(axis=1), cases.mean(axis=1)
    usable = (cases != 0.5).all(axis=1) & (abs(votes - 0.5) < 0.3) & (abs(average - 0.5) > 0.01)
    q.require(usable.any(), "no new case divides the trees")
    disagree = usable & ((votes > 0.5) != (average > 0.5))
    wanted = disagree if disagree.any() and q.rng.random() < 0.6 else usable
    return np.asarray(q.pick(list(cases[wanted])))
