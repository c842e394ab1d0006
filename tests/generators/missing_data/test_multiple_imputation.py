from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from statsmodels.imputation.bayes_mi import MI

from qbank.grader.errors import InputError
from support.questions import answers, drawn, many


def pooled_by_statsmodels(estimates, variances):
    pooling = MI.__new__(MI)  # its constructor would make imputations of its own
    estimate, total, share = pooling._combine(np.c_[estimates], np.reshape(variances, (-1, 1, 1)))
    return SimpleNamespace(estimate=estimate.item(), total=total.item(), share=share.item())


def test_agrees_with_statsmodels():
    for question in many("multiple-imputation"):
        given, got = question.inputs, answers(question)
        variances = given.get("variances") or np.square(given["errors"])
        pool = pooled_by_statsmodels(given["estimates"], variances)
        t = round(stats.t.ppf(0.975, (len(variances) - 1) / pool.share**2), 2)
        expected = {
            "pooled": pool.estimate,
            "within": pool.total * (1 - pool.share),
            "between": stats.tvar(given["estimates"]),
            "se": np.sqrt(pool.total),
            "share": pool.share,
            "increase": pool.share / (1 - pool.share),
            "limit": pool.estimate + (t if given["end"] == "upper" else -t) * np.sqrt(pool.total),
        }
        assert got == pytest.approx({id: expected[id] for id in got})


def test_pinned_results():
    got = answers(drawn("multiple-imputation", estimates=[7, 10, 13], variances=[3, 4, 5]))
    assert [got[id] for id in ("pooled", "within", "between", "se")] == [10, 4, 9, 4]


def test_equal_estimates_are_explained():
    with pytest.raises(InputError, match="different values"):
        drawn("multiple-imputation", estimates=[5, 5, 5])
