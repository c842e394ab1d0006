from math import factorial

import numpy as np
import pytest
import sympy
from scipy.interpolate import make_lsq_spline

from qbank.grader.errors import InputError
from support.panels import panels_of
from support.questions import answers, drawn, many

X = sympy.Symbol("x")


def basis_near(given, at):
    """The basis functions as polynomials on the piece that holds `at`."""
    degree = given["degree"]
    passed = [(X - knot) ** degree * int(at > knot) for knot in given["knots"]]
    return sympy.Matrix([*(X**power for power in range(degree + 1)), *passed])


def test_agrees_with_sympy():
    for question in many("basis-functions", 15):
        given, got = question.inputs, answers(question)
        x, far, (first, second) = given["x"], given["far"], given["knots"]
        middle, last = (sympy.Poly(basis_near(given, at).dot(given["beta"]), X) for at in (x, far))
        assert got["row"] == pytest.approx([float(b) for b in basis_near(given, x).subs(X, x)][1:])
        assert got["fitted"] == pytest.approx(float(middle(x)))
        assert got["prediction"] == pytest.approx(float(last(far)))
        piece = middle if given["piece"] == "middle" else last
        assert got["leading"] == pytest.approx(float(piece.LC()))
        starts = [s for s in (0, first, second) if basis_near(given, s + 0.1)[given["changed"]]]
        assert got["reach"].startswith(f"For all x above {starts[0]:g}")


def test_the_coefficients_are_a_real_fit():
    for question in many("basis-functions", 5):
        degree, beta = question.inputs["degree"], question.inputs["beta"]
        x, y = panels_of(question, "fit").lines[0].get_data()
        knots = question.inputs["knots"]
        spline = make_lsq_spline(
            x, y, np.r_[[0] * (degree + 1), knots, [10] * (degree + 1)], degree
        )
        taylor = [spline(0, order) / factorial(order) for order in range(degree + 1)]
        jumps = np.diff(spline(np.add([0, *knots], 0.1), degree)) / factorial(degree)
        assert beta == pytest.approx([*taylor, *jumps], rel=5e-4)  # printed to four figures


def test_knots_out_of_order_are_explained():
    with pytest.raises(InputError, match="increasing order"):
        drawn("basis-functions", knots=[6, 3])
