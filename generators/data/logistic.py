import warnings

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from qbank.authoring import POSITIVE, PROBABILITY, Draft, question
from qbank.generators.data.methods import Array, Split
from qbank.generators.data.parts import SOLVER_SPREAD, around, rounded
from qbank.generators.data.simulations import linear
from qbank.generators.data.sources import obtain

CUT_OFFS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_MARGIN = 0.001  # of a probability, between solvers


@question(
    module=4,
    title="Logistic regression, confusion matrix and AUC",
    points=7,
    minutes=21,
    isl=["4.3", "4.4.2"],
    kind="data",
)
def data_logistic(q: Draft) -> None:
    data = obtain(q, "class", linear, rows=(180, 320), predictors=(2, 4))
    split = data.split(q)
    scaled, spread = split.standardised(), split.x.std(axis=0, ddof=1)
    model = _fit(scaled, np.inf)
    fitted, p = (expit(model.decision_function(x)) for x in (scaled.x, scaled.x_test))
    q.require(np.abs(model.coef_).max() < 8, "the predictors separate the classes completely")

    at = int(spread.argmin())  # where a penalty on unscaled slopes bites hardest
    step = rounded(spread[at], 1)
    log_odds = step * model.coef_[0, at] / spread[at]
    centred = split.mapped(lambda x: x - split.x.mean(axis=0))
    mistakes = {
        "penalty": np.exp(step * _fit(centred, 1).coef_[0, at]),
        "other-class": np.exp(-log_odds),
        "log-odds": log_odds,
    }
    accept = around(odds := np.exp(log_odds), spread=SOLVER_SPREAD)
    q.result("odds", odds, figures=3, accept=accept, within=POSITIVE, mistakes=mistakes)

    cut = q.tasks.pick([0.3, 0.4, 0.5])
    q.require(np.abs(p - cut).min() > _MARGIN, "a test row lies on the cut-off")
    counts = _confusion(split.y_test, p > cut)
    wrong = {"training": _confusion(split.y, fitted > cut), "other-class": counts[::-1]}
    tp, fn, fp, tn = q.ask_vector(
        "counts",
        counts,
        [rf"\mathrm{{{cell}}}" for cell in ("TP", "FN", "FP", "TN")],
        decimals=None,
        mistakes=wrong,
        minutes=5,
    )
    slips = {"other-class": tn / (tn + fp), "precision": tp / (tp + fp)}
    q.ask("sensitivity", tp / (tp + fn), r"\text{sensitivity}", within=PROBABILITY, mistakes=slips)

    auc = roc_auc_score(split.y_test, p)
    mistakes = {
        "training": roc_auc_score(split.y, fitted),
        "classes": roc_auc_score(split.y_test, p > cut),
        "other-class": 1 - auc,
    }
    q.result("auc", auc, decimals=3, within=PROBABILITY, mistakes=mistakes)

    goal = q.tasks.pick([70, 80, 90])
    highest = {
        max(
            (c for c in CUT_OFFS if 100 * (p[split.y_test] > c + e).sum() >= goal * (tp + fn)),
            default=0,
        )
        for e in (-_MARGIN, _MARGIN)
    }
    q.require(len(highest) == 1 and 0 not in highest, "no cut-off clearly reaches the goal")
    q.choose("cut-off", map(str, CUT_OFFS), str(highest.pop()), minutes=3)
    q.interprets("cut-off")
    q.show(x=data.predictors[at], step=step, cut=cut, goal=goal, log_odds=log_odds)
    data.hand_out(q)


def _fit(split: Split, inverse_penalty: float) -> LogisticRegression:
    with warnings.catch_warnings(action="ignore"):  # separation is looked for afterwards
        model = LogisticRegression(C=inverse_penalty, solver="newton-cholesky", tol=1e-10)
        return model.fit(split.x, split.y)


def _confusion(truth: Array, predicted: Array) -> list[int]:
    return [int(np.sum((truth == t) & (predicted == p))) for t in (1, 0) for p in (1, 0)]
