"""The principal components of the unsupervised case."""

import numpy as np

from qbank.authoring import PROBABILITY, Draft, Values, sqrt, total
from qbank.generators.unsupervised.pca import (
    Pca,
    draw_biplot,
    loadings_printout,
    summary_printout,
)

_THRESHOLDS = (0.7, 0.75, 0.8, 0.85, 0.9, 0.92, 0.95, 0.96, 0.97, 0.98, 0.99)


def arrow_cosines(pca: Pca) -> Values:
    arrows = pca.loadings[:, :2] / np.hypot(*pca.loadings[:, :2].T)[:, None]
    return np.asarray(arrows @ arrows.T)


def opposite_pairs(pca: Pca) -> list[tuple[int, int]]:
    """A variable and its opposite, where the biplot and the correlations both leave no doubt."""
    correlations = pca.loadings * pca.variances @ pca.loadings.T
    pairs = []
    for j, cosines in enumerate(arrow_cosines(pca)):
        first, second = np.argsort(cosines)[:2]
        clear = cosines[first] < -0.85 and cosines[second] > -0.55
        if clear and correlations[j].argmin() == first:
            pairs.append((j, int(first)))
    return pairs


def variance_stage(q: Draft, pca: Pca) -> None:
    """Two points."""
    printout = summary_printout(pca, proportions=False)
    deviations = q.printed_array("deviations", printout.split()[-len(pca.names) :], "s_{#}")
    variances, p = deviations**2, q.printed("p", len(pca.names))
    m = q.option("component", [1, 2]) - 1
    q.ask(
        "pve",
        variances[m] / p,
        rf"\mathrm{{PVE}}_{m + 1}",
        within=PROBABILITY,
        also=[variances[m] / total(variances)],
        mistakes={"unsquared": deviations[m] / total(deviations)},
    )

    cumulative = pca.proportions.cumsum()
    by_count: dict[int, list[float]] = {}
    for threshold in _THRESHOLDS:
        if np.abs(cumulative - threshold).min() > 0.004:
            by_count.setdefault(int(sum(cumulative < threshold)) + 1, []).append(threshold)
    drawn = q.pick(q.pick(list(by_count.values())))
    threshold = q.input("threshold", drawn, within=(0.01, 0.99))
    q.require(np.abs(cumulative - threshold).min() > 0.001, "a share is too near the threshold")
    needed = int(sum(cumulative < threshold)) + 1
    q.count("components", needed, within=(1, float(p)), mistakes={"one-short": needed - 1})
    q.show(summary=printout, cumulative=cumulative)


def loadings_stage(q: Draft, pca: Pca, z: Values) -> None:
    """Four points. `z` holds the standardised values of a new item."""
    loadings = pca.loadings[:, :2].round(3)
    j, m = q.pick(np.argwhere(abs(loadings) > 0.35).tolist())
    phi = q.printed_array("phi", loadings, r"\phi_{#}", decimals=3)
    square = 1 - total(np.delete(phi[:, m], j) ** 2)
    right, flipped = (sqrt(square), -sqrt(square))[:: 1 if loadings[j, m] > 0 else -1]
    phi[j, m] = q.ask(
        "loading",
        right,
        phi[j, m].symbol,
        within=(-1, 1),
        also=[loadings[j, m]],
        mistakes={"sign": flipped, "no-root": square},
        credit={"sign": 0.5},
    )

    scores = [total(column * z) for column in phi.T]
    q.ask_vector("scores", scores, [r"\text{PC1}", r"\text{PC2}"], points=2)

    variable, opposite = q.pick(opposite_pairs(pca))
    others = [name for at, name in enumerate(pca.names) if at != variable]
    q.choose("opposite", others, pca.names[opposite])

    q.figure("biplot", lambda axes: draw_biplot(axes, pca), size=(3.9, 3.0))
    q.show(rotation=loadings_printout(pca, masked=(j, m)), hidden=(j, m), variable=variable)
