import re

import numpy as np
import pytest
from scipy.stats.contingency import crosstab, expected_freq
from sklearn.linear_model import lars_path

from support.questions import answers
from support.selection import numbers, prompt, tables, with_data


def refitted(case):
    for counts in case["counts"]:
        x, y = case["x"].repeat(counts, axis=0), case["y"].repeat(counts)
        z = (x - x.mean(axis=0)) / x.std(axis=0)
        yield np.abs(lars_path(z, y - y.mean(), method="lasso", alpha_min=0.2)[2][:, -1]) > 1e-12


def test_agrees_with_refitting_in_scikit_learn():
    for question, case in zip(*with_data("selection-stability", 12, resamples=60), strict=True):
        got, table = answers(question), tables(question)[0]
        names, selected = np.array(table[0][1:]), np.array(list(refitted(case)))
        assert numbers(table)[0].tolist() == selected.sum(axis=0).tolist()
        one, pair = (
            selected[:, np.isin(names, re.findall(r"[A-Z]\d", prompt(question, part)))]
            for part in ("frequency", "either")
        )
        assert got["frequency"] == pytest.approx(one.mean())
        assert got["stable"] == set(names[selected.mean(axis=0) >= question.inputs["threshold"]])
        assert got["size"] == pytest.approx(selected.sum(axis=1).mean())
        assert got["either"] == pytest.approx(pair.any(axis=1).mean())
        assert got["expected"] == pytest.approx(expected_freq(crosstab(*pair.T).count)[1, 1])
        twins = np.argwhere(np.triu(np.corrcoef(case["x"].T), 1) > 0.98)[0]
        assert got["pair"] == " and ".join(names[twins])
