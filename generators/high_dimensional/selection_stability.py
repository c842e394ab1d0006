from itertools import combinations

import numpy as np
from scipy.optimize import nnls

from qbank.authoring import NON_NEGATIVE, PROBABILITY, Draft, question, total
from qbank.generators.selection import simulation
from qbank.generators.shared.models.penalised import Array, Samples

FEATURES, PENALTY = 7, 0.2


def lasso_supports(samples: Samples, penalty: float) -> Array:
    """The features that the lasso keeps in each sample, far more quickly than by their paths.

    The lasso's dual is a least-distance problem, which non-negative least squares solves with a
    weight for each feature and sign. Those weights are in proportion to the coefficients.
    """
    roots = np.linalg.cholesky(samples.gram).transpose(0, 2, 1)
    cross = samples.cross[:, None]
    systems = np.block([[roots, -roots], [cross - penalty, -cross - penalty]])
    weights = np.array([nnls(system, np.eye(FEATURES + 1)[-1])[0] for system in systems])
    return np.asarray(weights.reshape(-1, 2, FEATURES).any(axis=1))


def bootstrap_selections(q: Draft, n: int, resamples: int) -> tuple[Array, list[int]]:
    """Which features the lasso keeps in each resample, and the two that nearly coincide."""
    twin, copy, *others = q.sample(range(FEATURES))
    x = q.rng.normal(size=(n, FEATURES))
    x[:, copy] = x[:, twin] + 0.08 * x[:, copy]
    effects = np.zeros(FEATURES)
    effects[[twin, *others[:3]]] = q.rng.uniform([0.5, 0.5, 0.25, 0.15], [0.8, 0.7, 0.4, 0.3])
    y = simulation.response(q.rng, x, effects)
    counts = q.rng.multinomial(n, np.full(n, 1 / n), size=resamples)
    return lasso_supports(Samples(x, y, counts), PENALTY), sorted([twin, copy])


@question(
    module=16, title="How stable is the lasso's selection?", points=4, minutes=13, isl=["6.4.4"]
)
def selection_stability(q: Draft) -> None:
    story = q.story()
    names = [f"{story.letter}{j + 1}" for j in range(FEATURES)]
    n = q.input("n", q.integer(50, 80), within=(30, 300))
    b = q.given("resamples", q.pick([60, 80, 120, 150]), "B", within=(20, 500))
    selected, twins = bootstrap_selections(q, n, int(b))
    counts = q.printed_array("counts", selected.sum(axis=0), "c_{#}")
    middling = [j for j in range(FEATURES) if 0.15 * b < counts[j] < 0.9 * b]
    q.require(len(middling) >= 4 and set(twins) <= set(middling), "too few features are unstable")

    j = q.pick(middling)
    wrong = {"of-selections": counts[j] / total(counts)}
    q.ask("frequency", counts[j] / b, rf"\hat\pi_{j + 1}", within=PROBABILITY, mistakes=wrong)

    threshold = q.given("threshold", q.pick([0.6, 0.7, 0.75, 0.8, 0.9]), within=PROBABILITY)
    stable = [name for name, count in zip(names, counts, strict=True) if count / b >= threshold]
    q.prefer(stable and all(counts / b != threshold), "no feature is plainly above the threshold")
    q.select("stable", names, stable, shuffle=False)

    wrong = {"per-feature": total(counts) / FEATURES}
    q.ask("size", total(counts) / b, r"\bar d", decimals=2, within=NON_NEGATIVE, mistakes=wrong)

    unrelated = [pair for pair in combinations(middling, 2) if list(pair) != twins]
    pairs = sorted([(twins[0], twins[1]), *q.sample(unrelated, 2)])
    labels = [f"{names[k]} and {names[m]}" for k, m in pairs]
    together = [int(selected[:, pair].all(axis=1).sum()) for pair in pairs]
    both = q.printed_array("both", together, [f"c_{{{k + 1}{m + 1}}}" for k, m in pairs])
    expected = [counts[k] * counts[m] / b for k, m in pairs]
    at = q.integer(0, 2)
    first, second = counts[list(pairs[at])]
    q.require(min(together) > 0, "a pair is never selected together")
    wrong = {"overlap": (first + second) / b, "both": both[at] / b}
    q.ask("either", (first + second - both[at]) / b, r"\hat\pi", within=PROBABILITY, mistakes=wrong)
    wrong = {"proportion": expected[at] / b}
    expected[at] = q.ask("expected", expected[at], "E", decimals=1, mistakes=wrong)

    ratios = dict(zip(labels, both / expected, strict=True))
    suspect = q.decide("pair", ratios, lowest=True)
    lowest, runner_up, _ = sorted(ratios.values())
    plain = lowest < 0.7 and runner_up > 0.85
    q.require(plain and list(pairs[labels.index(suspect)]) == twins, "no pair stands out")
    q.show(names=names, name=names[j], labels=labels, at=at, ratios=ratios)
    q.interprets("stable", "pair")
