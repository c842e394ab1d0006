"""Evaluate a formula as a student would type it."""

from qbank.grader import syntax
from qbank.grader.tree import evaluate


def formula_at(typed, **point):
    tree = syntax.readings(syntax.normalise(typed), tuple(point))[0]
    return float(evaluate(tree, lambda name: float(point[name])))
