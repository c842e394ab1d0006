import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scipy.interpolate import make_smoothing_spline

from qbank.grader.errors import InputError
from support.panels import curves_and_data
from support.questions import answers, drawn, many


def test_the_candidates_agree_with_numpy():
    for question in many("smoothing-spline"):
        given, got = question.inputs, answers(question)
        x, y = np.array(given["x"]), np.array(given["y"])
        rss, roughness = [], []
        for degree in (2, 3):
            printed = Polynomial([float(f"{c:.3g}") for c in np.polyfit(x, y, degree)[::-1]])
            rss.append(round(np.sum((y - printed(x)) ** 2), 1))
            roughness.append((printed.deriv(2) ** 2).integ()(np.ceil(x[-1])))
        assert [got["quadratic"], got["cubic"]] == pytest.approx(roughness)
        best = np.argmin(rss + given["penalty"] * np.array(roughness))
        assert got["better"] == ["Quadratic", "Cubic"][best]
        first, second = rss + got["balance"] * np.array(roughness)
        assert first == pytest.approx(second)


def test_the_panels_agree_with_scipy():
    for question in many("smoothing-spline", 4):
        got = answers(question)
        penalties = dict(zip("ABC", map(float, got["penalties"]), strict=True))
        panels = zip(penalties.values(), curves_and_data(question), strict=True)
        for penalty, ((grid, curve), (x, y)) in panels:
            assert curve == pytest.approx(make_smoothing_spline(x, y, lam=penalty)(grid), abs=1e-4)
        penalty = penalties[question.inputs["panel"]]
        hat = [make_smoothing_spline(x, unit, lam=penalty)(x) for unit in np.eye(len(x))]
        assert got["df"] == f"{np.trace(hat):.2g}"


def test_too_few_points_are_explained():
    with pytest.raises(InputError, match="30 or more"):
        drawn("smoothing-spline", x=[1, 2, 3])
