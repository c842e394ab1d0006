"""The shapes and parameter counts of layers, and Keras's summary of them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from qbank.authoring import Value, constant, floor
from qbank.authoring.value import Operand

# A layer's name and type, its output shape, and its count or what stands in for that.
SummaryRow = tuple[str, Sequence[Operand], Operand | str]

_SUMMARY_WIDTH = 65


def dense_parameters(inputs: Operand, units: Operand, bias: bool = True) -> Value:
    """Each unit has a weight for each input, and perhaps a bias."""
    return (constant(inputs) + 1 if bias else constant(inputs)) * units


def layer_parameters(widths: Iterable[Operand], bias: bool = True) -> list[Value]:
    """The count for each layer after the input."""
    return [dense_parameters(inputs, units, bias) for inputs, units in pairwise(widths)]


def convolution_weights(kernel: Operand, channels: Operand) -> Value:
    """Those of one square filter, which reaches through all input channels."""
    return constant(kernel) ** 2 * channels


def output_side(side: Operand, window: Operand, stride: Operand = 1, padding: Operand = 0) -> Value:
    """How many positions a filter or a pooling window can take along one side."""
    room = (constant(side) + 2 * constant(padding) if padding else constant(side)) - window
    return (room if stride == 1 else floor(room / stride)) + 1


def keras_summary(rows: Iterable[SummaryRow], total: Operand | str) -> str:
    """model.summary() in the plain layout of Keras 2."""

    def line(layer: str, shape: str, count: Operand | str) -> str:
        return f" {layer:<28}{shape:<26}{count}"

    rule = "=" * _SUMMARY_WIDTH
    body = [
        line(layer, f"(None, {', '.join(map(str, shape))})", count) for layer, shape, count in rows
    ]
    heading = line("Layer (type)", "Output Shape", "Param #")
    return "\n".join([heading, rule, *body, rule, f"Total params: {total}"])
