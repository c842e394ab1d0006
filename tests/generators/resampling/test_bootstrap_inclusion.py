from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, poisson

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many


def test_agrees_with_scipy():
    for question in many("bootstrap-inclusion"):
        given, n = question.inputs, question.inputs["n"]
        out = binom.pmf(0, n, 1 / n)
        expected = {
            "out-of-bag": n * out,
            "distinct": n - n * out,
            "samples": given.get("B", 0) * out,
        }
        absent = poisson.pmf(0, given["ratio"])
        assert answers(question) == pytest.approx(
            {
                "missed": binom.pmf(0, given["draws"], 1 / n),
                "included": binom.sf(0, n, 1 / n),
                "expected": expected[given["counted"]],
                "exactly": binom.pmf(given["k"], n, 1 / n),
                "limit": absent if given["event"] == "out" else 1 - absent,
            }
        )


@pytest.mark.parametrize("n", [1, 2, 5])
def test_agrees_with_listing_every_sample(n):
    samples = np.array(list(product(range(n), repeat=n)))
    got = answers(drawn("bootstrap-inclusion", n=n, k=1, counted="distinct"))
    assert got["included"] == pytest.approx((samples == 0).any(axis=1).mean())
    assert got["exactly"] == pytest.approx(((samples == 0).sum(axis=1) == 1).mean())
    assert got["expected"] == pytest.approx(np.mean([len(set(sample)) for sample in samples]))


@pytest.mark.parametrize("n", [100, 10_000, 1_000_000])
def test_large_samples(n):
    included = answers(drawn("bootstrap-inclusion", n=n))["included"]
    assert included == pytest.approx(binom.sf(0, n, 1 / n))


def test_more_hits_than_draws_is_explained():
    with pytest.raises(InputError, match="k cannot exceed n"):
        drawn("bootstrap-inclusion", n=4, k=5)
