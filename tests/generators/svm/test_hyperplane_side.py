import numpy as np
import pytest
import sympy

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many


def test_agrees_with_linear_algebra():
    x1, x2 = sympy.symbols("x1 x2")
    for question in many("hyperplane-side"):
        given, got = question.inputs, answers(question)
        beta, x = np.array(given["beta"]), np.array([1, *given["x"]])
        assert got["value"] == pytest.approx(beta @ x)
        assert (f"*{got['class']}* when $f(x) > 0$" in question.statement) == (beta @ x > 0)
        # The least-norm solution is the shortest move that reaches the hyperplane.
        move = np.linalg.lstsq(beta[None, 1:], [-beta @ x], rcond=None)[0]
        assert got["distance"] == pytest.approx(np.linalg.norm(move))
        x[given["moved"]] += got["change"]
        assert beta @ x == pytest.approx(0, abs=1e-9)

        (a1, a2), (c1, c2) = given["weights"], given["centre"]
        g = sympy.Poly(a1 * (x1 - c1) ** 2 + a2 * (x2 - c2) ** 2 - given["size"], x1, x2)
        assert got["curved"] == {str(i) for i, p in enumerate(given["points"], 1) if g(*p) > 0}
        assert got["expanded"] == [float(g.coeff_monomial(term)) for term in (1, x1, x2)]


def test_a_point_on_the_hyperplane_is_explained():
    with pytest.raises(InputError, match="lies on the hyperplane"):
        drawn("hyperplane-side", beta=[1, 3, -1], x=[0, 1])
