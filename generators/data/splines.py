import numpy as np

from qbank.authoring import POSITIVE, Draft, question
from qbank.generators.data.methods import Array, Method, Split, least_squares
from qbank.generators.data.parts import ask_lowest, ask_test_error, central_point
from qbank.generators.data.simulations import curve
from qbank.generators.data.sources import obtain
from qbank.generators.shared.models.spline_bases import natural_cubics, truncated_powers


@question(
    module=7, title="Cubic and natural splines", points=7, minutes=21, isl=["7.4"], kind="data"
)
def data_splines(q: Draft) -> None:
    data = obtain(q, "number", curve, rows=(100, 200), predictors=(1, 1))
    # No test row lies beyond the boundary knots, where libraries warn or refuse.
    split = data.split(q, 0.5, in_training=[data.x.argmin(), data.x.argmax()])
    count, low, high = q.tasks.pick([2, 3]), split.x.min(), split.x.max()
    places = 1 - int(np.floor(np.log10(split.x.std())))
    knots = np.quantile(split.x, np.arange(1, count + 1) / (count + 1)).round(places)
    between = np.histogram(np.unique(split.x), np.unique([low, *knots, high]))[0]
    q.require(
        len(between) > count and between.min() > 3, f"{data.predictors[0]} has too few values"
    )

    def spline(is_natural: bool) -> Method:
        def basis(x: Array) -> Array:
            at, inner = (x[:, 0] - low) / (high - low), (knots - low) / (high - low)
            if is_natural:
                return natural_cubics(at, [0, *inner, 1])
            return truncated_powers(at, inner, 3)

        return lambda split: least_squares(split.mapped(basis))

    cubic, natural = spline(False), spline(True)
    point = central_point(q, split.x)
    new: Split = split._replace(x_test=np.array([point]))
    everything = new._replace(x=data.x, y=data.y)
    mistakes = {"natural": natural(new)[0], "all-rows": cubic(everything)[0]}
    q.result("fitted", cubic(new)[0], mistakes=mistakes)
    errors = {
        "cubic": ask_test_error(q, "cubic-mse", split, cubic),
        "natural": ask_test_error(q, "natural-mse", split, natural),
    }
    # Left alone, a plain lead is the cubic's five times in six.
    is_wanted = errors["natural"] < errors["cubic"] or q.rng.random() < 0.25 or "data" in q.pins
    q.prefer(is_wanted, "the better spline is too easily guessed")
    line, curved = (split.on_training().error(method) for method in (least_squares, natural))
    df = len(split.y) - count - 2
    f = (line - curved) / count / (curved / df)
    q.result("f", f, within=POSITIVE, mistakes={"undivided": f * count})
    ask_lowest(q, "better", errors, ["cubic-fewer", "natural-more"])
    q.show(knots=knots.tolist(), x0=point[0], df=df)
    data.hand_out(q)
