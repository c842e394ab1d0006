from typing import Any

import numpy as np
from numpy.typing import NDArray

from qbank.authoring import Draft, question, total
from qbank.generators.shared.printouts.renderers import renderer
from qbank.generators.unsupervised.pca import (
    Pca,
    draw_biplot,
    fit_pca,
    simulate_factors,
)
from qbank.generators.unsupervised.pca_parts import RELATIONS, ask_hidden_loading, telling_pairs


@question(
    module=10, title="Loadings, scores and a biplot", points=5, minutes=14, isl=["12.2.1", "12.2.4"]
)
def pca_biplot(q: Draft) -> None:
    story = q.story()
    names, p = story.names, len(story.names)
    data = q.input("data", _simulate(q, story), shape=(None, p))
    q.require(len(data) >= 10 and np.ptp(data, axis=0).all(), "data needs 10 rows that all vary")
    pca = fit_pca(data, names)
    m = q.tasks.option("component", [1, 2]) - 1

    sizes = abs(pca.loadings[:, 1 - m]).round(3)
    q.require(sum(sizes == sizes.max()) == 1, "two loadings tie for the largest")
    signed = {"signed": names[pca.loadings[:, 1 - m].argmax()]}
    q.choose("largest", names, names[sizes.argmax()], mistakes=signed)

    j, phi = ask_hidden_loading(q, pca, m)
    column = pca.loadings[:, m].round(3)

    q.match("correlations", telling_pairs(q, pca, data), RELATIONS)

    variable, sign = q.integer(0, p - 1), q.pick([1, -1])
    rows = _telling_rows(q, pca, sign * data[:, variable], sign * pca.loadings[variable, :2])
    letters = q.sample("ABCD")
    q.choose("observation", "ABCD", letters[0], mistakes={"opposite": letters[1]})

    k = q.integer(0, p - 1)
    places = story.decimals[k]
    drawn_z = q.rng.choice([-1, 1], p) * q.rng.uniform(0.3, 1.9, p)
    centre = q.printed("centre", pca.centre[k], r"\bar x", decimals=places + 1)
    spread = q.printed("spread", pca.scale[k], "s", decimals=places + 1)
    x = q.given("x", pca.centre[k] + drawn_z[k] * pca.scale[k], decimals=places)
    others = q.given_array("others", np.delete(drawn_z, k), decimals=1, shape=(p - 1,))
    wrong = {"variance": (x - centre) / spread**2, "uncentred": x / spread}
    own = q.ask("standardised", (x - centre) / spread, f"z_{k + 1}", decimals=2, mistakes=wrong)
    z = np.array([*others[:k], own, *others[k:]])
    other_phi = pca.loadings[:, 1 - m].round(3)
    wrong = {"component": total(other_phi * z)}
    q.ask("score", total(phi * z), rf"\text{{PC{m + 1}}}", decimals=2, mistakes=wrong)

    labelled = dict(zip(rows, letters, strict=True))
    q.figure("biplot", lambda axes: draw_biplot(axes, pca, labelled), size=(4.8, 3.3))
    shown = renderer(q)
    session = [shown.fit_components(story.frame), shown.component_sizes(pca.variances)]
    q.show(session="\n".join([*session, shown.loadings(names, pca.loadings, masked=(j, m))]))
    q.show(pca=pca, j=j, k=k, variable=variable, sign=sign, labelled=labelled, column=column)
    q.interprets("largest", "correlations", "observation")


def _simulate(q: Draft, story: Any) -> NDArray[np.float64]:
    """Two hidden factors. A variable's angle between them sets what it is correlated with."""
    angles = np.radians(story.angles + q.rng.uniform(-5, 5, len(story.angles)))
    weights = np.column_stack([np.cos(angles), np.sin(angles)])
    standard = simulate_factors(q.rng, q.integer(40, 60), weights, q.uniform(0.25, 0.4, 2))
    columns = (story.means + standard * story.deviations).T
    return np.column_stack([c.round(d) for c, d in zip(columns, story.decimals, strict=True)])


def _telling_rows(
    q: Draft, pca: Pca, values: NDArray[np.float64], arrow: NDArray[np.float64]
) -> list[int]:
    """Rows far out along `arrow`, against it and to each side. The first has the top value."""
    x, y = arrow / np.hypot(*arrow)
    along, across = pca.scores[:, :2] @ [x, y], pca.scores[:, :2] @ [-y, x]
    directions = [(along, across), (-along, across), (across, along), (-across, along)]
    rows = [int(np.argmax(forward - abs(sideways))) for forward, sideways in directions]
    clear = along[rows[0]] > along[rows[1:]].max() + 1 and values[rows].argmax() == 0
    q.require(clear and len(set(rows)) == 4, "no observation stands out along the arrow")
    return rows
