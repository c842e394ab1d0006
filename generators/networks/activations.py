"""Activation functions that record their formulas."""

from collections.abc import Callable

from qbank.authoring import Value, maximum, sigmoid, tanh


def relu(z: Value) -> Value:
    return maximum([0, z])


ACTIVATIONS: dict[str, Callable[[Value], Value]] = {"relu": relu, "sigmoid": sigmoid, "tanh": tanh}
