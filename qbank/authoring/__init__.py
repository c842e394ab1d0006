"""Everything that a generator imports. docs/authoring.md is the guide."""

from qbank.authoring.draft import Draft
from qbank.authoring.inputs import NON_NEGATIVE, POSITIVE, PROBABILITY
from qbank.authoring.quantities import Values
from qbank.authoring.value import (
    PI,
    Value,
    binomial,
    ceil,
    constant,
    exp,
    floor,
    log,
    log2,
    log10,
    maximum,
    mean,
    minimum,
    product,
    sigmoid,
    sqrt,
    tanh,
    total,
)
from qbank.catalogue.entry import question

__all__ = [
    "NON_NEGATIVE",
    "PI",
    "POSITIVE",
    "PROBABILITY",
    "Draft",
    "Value",
    "Values",
    "binomial",
    "ceil",
    "constant",
    "exp",
    "floor",
    "log",
    "log2",
    "log10",
    "maximum",
    "mean",
    "minimum",
    "product",
    "question",
    "sigmoid",
    "sqrt",
    "tanh",
    "total",
]
