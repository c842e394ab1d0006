"""The closing stage of a supervised case: every method's errors, and why they differ."""

from qbank.authoring import POSITIVE, Draft
from qbank.generators.shared.models.studies import places
from qbank.generators.summary.assembly import Stage, Task, ask_claim, halves
from qbank.generators.summary.case_data import CaseData

LEAD = 1.03  # of every other method's test error over the winner's
# By winner: a method that loses to it for one plain reason, that reason, and some that are false.
LOSERS = {
    "linear": ("lasso", "no-interaction", ["variance", "straight", "jumps"]),
    "lasso": ("linear", "variance", ["no-interaction", "straight", "products"]),
    "additive": ("linear", "straight", ["variance", "no-interaction", "products"]),
    "tree": ("additive", "jumps", ["variance", "no-interaction", "ignores"]),
    "boosting": ("additive", "products", ["variance", "no-interaction", "ignores"]),
    "logistic": ("knn", "ignores", ["straight", "quadratic", "jumps"]),
    "qda": ("logistic", "straight", ["ignores", "no-interaction", "jumps"]),
    "knn": ("qda", "quadratic", ["straight", "variance", "no-interaction"]),
    "forest": ("knn", "ignores", ["straight", "quadratic", "jumps"]),
}


def _loser(data: CaseData) -> tuple[str, str, list[str]]:
    # Without QDA, it is the straight boundary that loses to KNN.
    loser, reason, others = LOSERS["qda" if data.left_out and data.winner == "knn" else data.winner]
    return (loser if loser in data.methods else "logistic"), reason, others


def _show(q: Draft, data: CaseData) -> None:
    """The truth is the key to several parts, so the results must bear it out."""
    best = data.errors_of(data.winner)
    errors = {}
    for method in data.methods:
        errors[method] = data.errors_of(method)
        behind = errors[method].test > LEAD * best.test
        q.require(behind or method == data.winner, "no method is plainly the best")
    if data.truth == "linear":
        shown = data.linear.coefficients[data.product].p_value < 0.035
        q.require(shown, "the summary does not show the true interaction")
    decimals = places(best.test, 3)
    training, test = (
        {
            m: q.printed(f"{name}_{m}", getattr(e, name), decimals=decimals)
            for m, e in errors.items()
        }
        for name in ("training", "test")
    )
    q.show(training=training, test=test, decimals=decimals, loser=_loser(data)[0])


def _true_shape(q: Draft, id: str, data: CaseData) -> None:
    q.choose(id, data.methods, data.winner)


def _why_worse(q: Draft, id: str, data: CaseData) -> None:
    _, reason, others = _loser(data)
    q.choose(id, [reason, *others], reason)


def _bias_or_variance(q: Draft, id: str, data: CaseData) -> None:
    training, test = q.context["training"], q.context["test"]
    best = training[data.winner], test[data.winner]
    faults: dict[str, list[str]] = {}
    for method in data.methods:
        if training[method] < 0.95 * best[0] and test[method] > 1.05 * best[1]:
            faults.setdefault("variance", []).append(method)
        # It must be plain that the poor fit, not the gap to the test set, is most of the excess.
        elif training[method] - max(best) > max(0.08 * best[1], test[method] - training[method]):
            faults.setdefault("bias", []).append(method)
    q.require(faults, "no method plainly suffers from bias or from variance")
    fault = q.pick(list(faults))
    reason = "fits-better" if fault == "variance" else "fits-worse"
    reasons = ["fits-better", "fits-worse", "tests-worse", "not-zero"]
    ask_claim(q, id, ["bias", "variance"], fault, reasons, reason)
    # Another part may ask why the loser loses, and the two would hint at each other.
    others = [method for method in faults[fault] if method != q.context["loser"]]
    q.show(faulty=q.pick(others or faults[fault]))


def _more_data(q: Draft, id: str, data: CaseData) -> None:
    """For a model of fixed form, whose bias does not depend on the number of rows."""
    method = "additive" if data.winner == "linear" else "linear"
    gap = q.context["test"][method] > 1.05 * q.context["training"][method]
    q.require(gap, "the training error is not plainly below the test error")
    if data.winner in ("linear", "lasso"):  # then both errors end near the winner's, or below it
        has_room = q.context["training"][method] < q.context["test"][data.winner]
        q.require(has_room, "the training error is already above where it would end")
    q.show(grown=method)


def _reducible(q: Draft, id: str, data: CaseData) -> None:
    training, test = q.context["training"], q.context["test"]
    poor = [method for method in data.methods if test[method] > 1.21 * test[data.winner]]
    q.require(poor, "every method is near the best")
    method = q.pick(poor)
    excess = test[method] - test[data.winner]
    wrong = {"gap": test[method] - training[method], "bound": test[data.winner]}
    symbol, decimals = r"\text{reducible}", q.context["decimals"]
    q.ask(id, excess, symbol, decimals=decimals, within=POSITIVE, mistakes=wrong)
    q.show(wasteful=method)


_SHARED = [
    Task("true-shape", 1, _true_shape, interprets=True, ideas=["winner"]),
    Task("why-worse", 1, _why_worse, interprets=True, ideas=["winner"]),
    Task(
        "explain-winner",
        2,
        rubric=[(1, "shape"), *halves("suits", "rival")],
        interprets=True,
        ideas=["winner"],
    ),
    Task("bias-or-variance", 1, _bias_or_variance, interprets=True, ideas=["bias-variance"]),
]
CLASSIFICATION = Stage("comparison", _SHARED, _show)
REGRESSION = Stage(
    "comparison",
    [
        *_SHARED,
        Task(
            "more-data",
            2,
            _more_data,
            halves("training", "test", "bias-stays", "outcome"),
            interprets=True,
            ideas=["bias-variance"],
        ),
        Task("reducible-error", 1, _reducible, interprets=True),
        Task("recommend", 1.5, rubric=halves("eligible", "choice", "price"), interprets=True),
    ],
    _show,
)
