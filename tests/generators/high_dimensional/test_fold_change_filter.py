import re

import numpy as np
import pytest
from scipy import stats

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many
from support.selection import numbers, prompt, tables


def test_agrees_with_scipy():
    for question in many("fold-change-filter"):
        [table], given, got = tables(question), question.inputs, answers(question)
        names, (n0, n1) = [row[0] for row in table[1:]], given["sizes"]
        mean0, sd0, mean1, sd1 = numbers(table).T
        j = names.index(re.search(r"[A-Z]\d", prompt(question, "fold-change"))[0])
        t = stats.ttest_ind_from_stats(mean1, sd1, n1, mean0, sd0, n0, equal_var=False).statistic
        factor = np.maximum(mean0, mean1) / np.minimum(mean0, mean1)
        assert mean0[j] * 2 ** got["fold-change"] == pytest.approx(mean1[j])
        assert got["ranking"] == [names[k] for k in np.argsort(-factor)[:3]]
        assert got["t"] == pytest.approx(t[j])
        assert got["top"] == names[np.abs(t).argmax()]
        passing = stats.binom.mean(given["p"] - given["real"], given["alpha"])
        assert got["by-chance"] == pytest.approx(passing)


def test_a_mean_of_zero_is_refused():
    with pytest.raises(InputError, match="means must be positive"):
        drawn("fold-change-filter", means=[[0, 1]] * 5)


def test_a_short_list_of_features_keeps_the_expected_count_possible():
    assert 0 < answers(drawn("fold-change-filter", p=10))["by-chance"] < 10
