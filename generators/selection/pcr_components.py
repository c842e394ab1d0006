import numpy as np

from qbank.authoring import Draft, question, sqrt, total
from qbank.generators.selection import simulation
from qbank.generators.selection.components import pcr, pls, principal_components
from qbank.generators.shared.models.penalised import Samples, cross_validate, draw_folds

METHODS = {"pcr": pcr, "pls": pls}


@question(
    module=6,
    title="Principal components regression and partial least squares",
    points=4,
    minutes=13,
    isl=["6.3.1", "6.3.2"],
)
def pcr_components(q: Draft) -> None:
    story = q.story()
    names, _, spreads = zip(*story.predictors, strict=True)
    p = len(names)
    n = q.input("n", q.integer(40, 90), within=(20, 1000))
    z = simulation.correlated_predictors(q.rng, n, p, most=0.9) + q.rng.normal(size=(n, 1))
    x = z / z.std(axis=0) * spreads * q.rng.uniform(0.85, 1.15, p)
    y = simulation.response(q.rng, z, simulation.scattered(q.rng, [0.9, 0.5], p), story.noise)
    data, folds = Samples(x, y), draw_folds(q.rng, n)
    (variances,), (loadings,) = principal_components(data)

    variance = q.printed_array("variance", variances, decimals=2)
    percent = q.input("percent", q.pick([75, 80, 85, 90, 95]), within=(1, 99))
    shares = 100 * np.cumsum(variance.astype(float)) / p
    q.require(np.abs(shares - percent).min() > 0.7, "a share of variance is too near the target")
    q.choose("enough", range(1, p + 1), int(np.argmax(shares > percent)) + 1)

    columns = dict(zip("AB", q.sample(METHODS), strict=True))
    r2, errors = {}, {}
    for column, method in columns.items():
        explained = METHODS[method](data)[0] @ data.cross[0] / y.var()
        r2[column] = q.printed_array(f"r2-{column}", explained, decimals=3)
        error, _ = cross_validate(x, y, folds, METHODS[method])
        errors[column] = q.printed_array(f"cv-{column}", error, decimals=3)
    q.require(abs(r2["A"][0] - r2["B"][0]) > 0.005, "the two methods fit alike")
    wanted = q.tasks.option("method", list(METHODS))
    q.choose("which", ["A", "B"], "A" if columns["A"] == wanted else "B")
    tuned = q.pick("AB")
    q.decide("components", dict(enumerate(errors[tuned], 1)), lowest=True)

    sd = x.std(axis=0, ddof=1)
    scores = (x - x.mean(axis=0)) / sd @ loadings[:, :2]
    fitted = np.linalg.lstsq(scores, y - y.mean())[0]
    theta = q.printed_array("theta", fitted, r"\hat\theta_{#}", decimals=3)
    phi = q.printed_array("phi", loadings[:, :2], r"\phi_{#}", decimals=3)
    s = q.printed_array("s", sd, "s_{#}", decimals=2)
    j = q.input("predictor", q.integer(1, p), within=(1, p)) - 1
    q.prefer(min(abs(theta * phi[j])) > 0.03 * abs(theta @ phi[j]), "one component hardly counts")
    slope = q.ask(
        "standardised",
        theta @ phi[j],
        rf"\tilde\beta_{j + 1}",
        mistakes={"first-only": theta[0] * phi[j, 0]},
    )
    q.ask(
        "original",
        slope / s[j],
        rf"\hat\beta_{j + 1}",
        figures=3,
        mistakes={"multiplied": slope * s[j], "variance": slope / s[j] ** 2},
    )

    r = q.printed_array("r", data.cross[0] / y.std(), "r_{#}", decimals=2)
    q.require(r[j] > 0, "the predictor is not positively correlated with the response")
    wrong = {"unscaled": r[j], "sum-to-one": r[j] / total(r), "loading": phi[j, 0]}
    q.ask("weight", r[j] / sqrt(total(r**2)), f"w_{j + 1}", within=(-1, 1), mistakes=wrong)
    q.show(columns=columns, r2=r2, errors=errors, shares=list(shares), tuned=tuned, name=names[j])
    q.interprets("which", "components")
