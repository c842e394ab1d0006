import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many, worked


def windows(image, size, stride, padding=0):
    padded = np.pad(image, [(padding, padding), (padding, padding), (0, 0)])
    return sliding_window_view(padded, (size, size), axis=(0, 1))[::stride, ::stride]


def convolve(image, filters, *settings):
    """The output of a real convolution, and the number of parameters that it took."""
    patches = windows(image, *settings)
    weights, biases = np.ones((*patches.shape[2:], filters)), np.ones(filters)
    return np.tensordot(patches, weights, 3) + biases, weights.size + biases.size


def pool(image):
    return windows(image, 2, 2).max(axis=(3, 4))


def test_agrees_with_an_image_passed_through_the_layers():
    for question in many("convolution-parameters", 40):
        given, got = question.inputs, answers(question)
        kernel, padding = given["kernel"], given["padding"]
        image = np.ones((given["side"], given["side"], given["channels"]))
        first, conv1 = convolve(image, given["filters"][0], kernel, given["stride"], padding)
        second, conv2 = convolve(pool(first), given["filters"][1], kernel, 1, padding)
        flat = pool(second)
        # A dense layer is a convolution whose filters cover the whole of its input.
        hidden, dense = convolve(flat, given["units"], len(flat), 1)
        _, output = convolve(hidden, given["classes"], 1, 1)
        expected = {
            "shape": list(first.shape),
            "conv1": conv1,
            "conv2": conv2,
            "flattened": flat.size,
            "dense": dense,
            "total": conv1 + conv2 + dense + output,
            "unshared": image.size * first.size,
        }
        assert got == {id: expected[id] for id in got}


def test_published_problems():
    _, expected = worked("m11-cnn-count")
    small, course = expected["small"], expected["course"]
    pins = {"side": 32, "padding": 0, "stride": 1, "units": 64, "classes": 10}
    layers = {"channels": 1, "filters": [3, 6], "kernel": 5, "last": "unshared"}
    got = answers(drawn("convolution-parameters", **pins, **layers))
    assert got["shape"] == small["output"]
    assert got["conv1"] == small["parameters"]
    assert got["unshared"] == small["unconstrained_weights"]

    layers = {"channels": 3, "filters": [32, 64], "kernel": 3, "last": "total"}
    got = answers(drawn("convolution-parameters", **pins, **layers))
    assert [got["conv1"], got["conv2"], got["dense"]] == course["per_layer"][:3]
    assert (got["flattened"], got["total"]) == (course["flattened"], course["total"])


def test_a_small_image_is_explained():
    with pytest.raises(InputError, match="too small"):
        drawn("convolution-parameters", side=6, kernel=5, padding=0)
