"""The supervised cases against R and scikit-learn, fitted to the data that each was drawn from.

Keys come from numbers as printed, so each tolerance is what that printing can cost.
"""

import re
from collections import Counter
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from support.cases import R_SUPERVISED, VARIETY, asking, draws, for_r
from support.r import needs_r, run_r

pytestmark = needs_r

R_REGRESSION = """
library(splines)
lapply(input, function(case) with(prepare(case), {
  linear <- lm(model(v[-(1:2)]), train)
  additive <- lm(model(sprintf("ns(%s, df = %d)", v[3:4], case$df), v[-(1:4)]), train)
  moved <- function(end) replace(test[1, ], v[3:4], as.list(case$moves[, end]))
  design <- function(rows) model.matrix(~ ., rows[v])[, -1]
  cv <- glmnet::cv.glmnet(design(train), train[[y]], lambda = case$lambdas,
                          foldid = case$folds + 1, thresh = 1e-14)
  test_f <- anova(linear, additive)
  c(opening(case, lm), list(
    interval = c(confint(linear, case$term, level = case$level / 100)),
    alone = coef(summary(lm(reformulate(case$lone, y), train)))[2, 4],
    residuals = unname(resid(linear)), coefficients = length(coef(additive)),
    curve = unname(predict(additive, moved(2)) - predict(additive, moved(1))),
    f = test_f$F[2], f_p = test_f[2, 6], cv = cv$cvm, one_se = cv$lambda.1se,
    path = unname(t(as.matrix(coef(cv$glmnet.fit)))),
    linear = errors(function(d) predict(linear, d)),
    additive = errors(function(d) predict(additive, d)),
    lasso = errors(function(d) predict(cv, design(d), s = "lambda.min"))))
}))
"""

R_CLASSIFICATION = """
lapply(input, function(case) with(prepare(case), {
  refit <- function(formula, data) glm(formula, binomial, data)
  full <- refit(model(v[-(1:2)]), train)
  drop <- anova(refit(model(setdiff(v[-(1:2)], case$dropped)), train), full, test = "Chisq")
  two <- reformulate(v[3:4], y); qda <- MASS::qda(two, train)
  shifted <- predict(MASS::lda(two, train), data.frame(case$lda_case),
                     prior = c(1 - case$prior, case$prior))
  c(opening(case, refit), list(
    probability = unname(predict(full, data.frame(case$logistic_case), type = "response")),
    scores = unname(predict(full, test, type = "response")),
    drop = drop$Deviance[2], drop_p = drop[2, 5], shifted = shifted$posterior[2],
    logistic = errors(function(d) predict(full, d, type = "response")),
    qda = errors(function(d) predict(qda, d)$posterior[, 2])))
}))
"""


def with_r(id, script, own):
    """`own` gives what the script needs of a case. A task that is not asked gets any value."""
    cases, inputs = draws(id), []
    for case in cases:
        data = case.seen.data
        row = {name: data.rows[name][0] for name in data.names}
        name = data.names[2]
        unasked = {"rescaled": name, "times": 1, "term": name, "level": 95, "lone": name}
        unasked |= {"dropped": data.names[-2:], "prior": 0.5, "lda_case": row, "logistic_case": row}
        asked = vars(case.seen) | case.question.inputs
        inputs.append(for_r(case, **{k: asked.get(k, v) for k, v in unasked.items()}, **own(case)))
    fits = run_r(R_SUPERVISED + script, inputs)
    return [SimpleNamespace(**vars(case), r=r) for case, r in zip(cases, fits, strict=True)]


@cache
def regressions():
    def own(case):
        data, moves = case.seen.data, getattr(case.seen, "moves", [(0, 1), (0, 1)])
        marks = zip(case.seen.story.marks, moves, strict=True)
        return {
            "df": [term.df for term in data.additive.terms[:2]],
            "moves": [[at[start], at[end]] for at, (start, end) in marks],
            "lambdas": data.lasso.lambdas,
            "folds": data.folds,
        }

    return with_r("case-regression", R_REGRESSION, own)


@cache
def classifications():
    return with_r("case-classification", R_CLASSIFICATION, lambda case: {})


def both():
    return regressions() + classifications()


def number(pattern, case):
    return float(re.search(pattern.replace("#", r"(-?\d+(?:\.\d+)?)"), case.text)[1])


def table(case):
    """The comparison's printed training and test errors, by method."""
    training, test = case.seen.training, case.seen.test
    return {method: (float(training[method]), float(test[method])) for method in test}


def test_the_groups_lines_agree_with_r():
    for case in asking("group-line", both()):
        assert case.got["group-line"] == approx(case.r["line"], rel=0.002, abs=0.01)
    for case in asking("group-change", both()):
        change = number("rises by #", case) * case.r["slope"]
        assert case.got["group-change"] == approx(change, rel=0.005)
    for case in asking("group-odds", both()):
        odds = np.exp(number("rises by #", case) * case.r["slope"])
        assert case.got["group-odds"] == approx(odds, rel=0.002)
    for case in asking("group-gap", both()):
        gap = np.dot(case.r["gap"], [1, number("= #, how much higher", case)])
        assert case.got["group-gap"] == approx(gap, rel=0.005)
    for case in asking("lines-cross", both()):
        assert case.got["lines-cross"] == approx(np.roots(case.r["gap"][::-1])[0], rel=0.005)
    for case in asking("probability", both()):
        assert case.got["probability"] == approx(case.r["probability"], abs=0.003)


def test_inference_agrees_with_r():
    for case in asking("interval", both()):
        width = np.ptp(case.r["interval"])
        assert case.got["interval"] == approx(case.r["interval"], abs=width / 500)
    for case in asking("other-unit", both()):
        assert case.got["other-unit"] == approx(case.r["rescaled"], rel=0.002)
    for case in asking("rows-needed", both()):
        se = case.r["se"][case.seen.imprecise] * np.sqrt(case.seen.n / case.got["rows-needed"])
        assert se == approx(number("to be #. By", case), rel=0.002)
    for case in asking("significant", both()):
        level = number("from zero at the #%", case) / 100
        listed = case.seen.tested_terms.values()
        assert case.got["significant"] == {term for term in listed if case.r["p"][term] < level}
    for case in asking("interaction-needed", both()):
        claim, reason = case.got["interaction-needed"]
        assert ("keep" in claim) == (case.r["p"][case.seen.data.product] < 0.05)
        assert reason.endswith(f"value of {case.seen.data.product}")
    for case in asking("predictor-role", both()):
        words = {(1, 1): "tells us", (1, 0): "adds little", (0, 1): "only when", (0, 0): "no clear"}
        pattern = case.r["alone"] < 0.05, case.r["p"][case.seen.lone] < 0.05
        assert words[pattern] in case.got["predictor-role"]


@pytest.mark.parametrize(
    ("statistic", "decision", "name", "wording"),
    [
        ("spline-f", "splines-needed", "f", "improvement, at the #%"),
        ("deviance-drop", "terms-needed", "drop", "significantly, at the #%"),
    ],
)
def test_nested_models_agree_with_anova(statistic, decision, name, wording):
    for case in asking(statistic, both()):
        assert case.got[statistic] == approx(case.r[name], rel=0.005, abs=0.02)
    for case in asking(decision, both()):
        assert (case.got[decision] == "Yes") == (case.r[f"{name}_p"] < number(wording, case) / 100)


def test_residual_patterns_agree_with_other_tests_on_the_residuals_of_r():
    for case in asking("residual-patterns", both()) + asking("residual-advice", both()):
        for name, pattern in case.seen.patterns.items():
            ordered = np.array(case.r["residuals"])[np.argsort(case.seen.data.train[name])]
            level = stats.f_oneway(*np.array_split(ordered, 8)).pvalue > 0.001
            even = stats.bartlett(*np.array_split(ordered, 3)).pvalue > 0.01
            assert pattern == ("mean" if not level else "none" if even else "variance")


def test_no_fixed_reading_of_the_residual_plots_is_usually_right():
    cases = asking("residual-patterns", both()) + asking("residual-advice", both())
    readings = Counter(tuple(case.seen.patterns.values()) for case in cases)
    assert max(readings.values()) < len(cases) / 2


def test_the_additive_model_agrees_with_r():
    for case in asking("spline-coefficients", both()):
        assert case.got["spline-coefficients"] == case.r["coefficients"]
    for case in asking("curve-change", both()):
        assert case.got["curve-change"] == approx(case.r["curve"], abs=4 * 0.05)
    for case in asking("curve-reading", both()):
        assert not case.seen.bent or case.r["f_p"] < 0.01


def test_the_lasso_agrees_with_glmnet():
    for case in asking("one-se", both()):
        assert float(case.got["one-se"]) == approx(case.r["one_se"])
        assert 0 < np.argmin(case.r["cv"]) < len(case.r["cv"]) - 1
    for case in asking("penalty-tradeoff", both()):
        (old, new), (bias, variance, larger) = case.seen.penalty_move, case.got["penalty-tradeoff"]
        assert (bias == "rises") == (number("to λ = #", case) > number("from λ = #", case))
        assert bias != variance
        overall = "rises" if case.r["cv"][new] > case.r["cv"][old] else "falls"
        assert (bias if "bias" in larger else variance) == overall
    for case in asking("lasso-prediction", both()):
        x = np.append(1, case.seen.data.matrix(case.seen.lasso_case))
        path = np.round(case.r["path"], 3)
        assert case.got["lasso-prediction"] == approx(x @ path[case.seen.lasso_row], abs=0.002)
    for case in asking("lasso-zero", both()):
        slopes = dict(
            zip(case.seen.data.names, case.r["path"][case.seen.lasso_row][1:], strict=True)
        )
        assert slopes[case.seen.leader] and not slopes[case.seen.follower]


def library_tree(case):
    data = case.seen.data
    kind = DecisionTreeClassifier if data.classes else DecisionTreeRegressor
    settings = {"min_samples_leaf": data.smallest_leaf, "max_depth": 3, "random_state": 0}
    return kind(max_leaf_nodes=5, **settings).fit(*data.training)


def test_the_small_tree_agrees_with_scikit_learn():
    for case in asking("tree-prediction", both()):
        predicted = library_tree(case).predict(case.seen.data.matrix(case.seen.tree_case))
        assert case.got["tree-prediction"] == approx(predicted[0], abs=0.0501)
    for case in asking("tree-probability", both()):
        predicted = library_tree(case).predict_proba(case.seen.data.matrix(case.seen.tree_case))
        assert case.got["tree-probability"] == approx(predicted[0, 1])
    for case in asking("training-error", both()):
        accuracy = library_tree(case).score(*case.seen.data.training)
        assert case.got["training-error"] == approx(1 - accuracy)
    for case in asking("leaf-gini", both()):
        nodes = library_tree(case).tree_
        size = number("the leaf with #", case) + number("in class 0 and #", case)
        assert approx(case.got["leaf-gini"]) in list(nodes.impurity[nodes.n_node_samples == size])
    for case in asking("pruned-leaf", both()):
        x, y = case.seen.data.training
        merged = np.isin(library_tree(case).predict(x).round(1), case.seen.twig_means.astype(float))
        assert case.got["pruned-leaf"] == approx(y[merged].mean(), abs=0.0501)


def test_the_rules_to_draw_from_pick_out_the_leaves_rows():
    for case in asking("draw-tree", both()):
        train = case.seen.data.train
        for rule, leaf in case.seen.regions:
            inside = np.ones(case.seen.n, bool)
            for name, sign, value in map(str.split, rule):
                below = train[name] == value if sign == "=" else train[name] < float(value)
                inside &= ~below if sign == "≥" else below
            assert inside.sum() == leaf.size


@pytest.mark.parametrize(
    ("task", "tuning", "flexible"),
    [("tree-size", "trees", 1), ("boosting-rounds", "boosting", 1), ("neighbour-count", "knn", -1)],
)
def test_a_poor_setting_is_on_the_stated_side_of_an_interior_minimum(task, tuning, flexible):
    for case in asking(task, both()):
        curve = getattr(case.seen.data, tuning)
        errors = dict(zip(curve.settings, curve.errors, strict=True))
        best, poor = min(errors, key=lambda at: errors[at].validation), case.seen.poor_setting
        assert min(errors) < best < max(errors)
        claim, reason = case.got[task]
        overfits = flexible * (poor - best) > 0
        assert claim == ("less bias, more variance" if overfits else "more bias, less variance")
        fit = "lower" if errors[poor].training < errors[best].training else "higher"
        assert reason == f"{fit} in training, higher in validation"


def test_boosting_and_the_network_agree_with_other_routes():
    for case in asking("boosted-prediction", both()):
        data = case.seen.data
        outputs = np.array([tree.predict(data.x) for tree in data.booster.estimators_[:3, 0]]).T
        row = np.abs(outputs - case.seen.outputs.astype(float)).max(axis=1).argmin()
        staged = list(data.booster.staged_predict(data.x[[row]]))
        assert case.got["boosted-prediction"] == approx(staged[2][0], abs=0.05 + 3 * 0.025)
    for case in asking("parameters", both()):
        first, second = number("layers of #", case), number("and # ReLU", case)
        assert case.got["parameters"] == 10 * first + (first + 1) * second + second + 1


def test_cutoffs_agree_with_scikit_learn():
    def called(case, cutoff=None):
        cutoff = cutoff or number("exceeds #", case)
        return case.seen.data.y[-700:], np.array(case.r["scores"]) > cutoff

    for task, score, label in [
        ("sensitivity", metrics.recall_score, 1),
        ("specificity", metrics.recall_score, 0),
        ("precision", metrics.precision_score, 1),
    ]:
        for case in asking(task, both()):
            assert case.got[task] == approx(score(*called(case), pos_label=label))
    for case in asking("beats-majority", both()):
        truth, calls = called(case)
        better = metrics.accuracy_score(truth, calls) > max(truth.mean(), 1 - truth.mean())
        assert case.got["beats-majority"][0] == ("more accurate" if better else "less accurate")
    cutoffs = 0.05, 0.12, 0.3, 0.6
    for case in asking("cheapest-cutoff", both()):
        prices = [[0, 1], [number("costs # times", case), 0]]
        costs = [(metrics.confusion_matrix(*called(case, c)) * prices).sum() for c in cutoffs]
        assert float(case.got["cheapest-cutoff"]) == cutoffs[np.argmin(costs)]
    for case in asking("roc-points", both()):
        for cutoff, letter in zip(cutoffs, case.got["roc-points"], strict=True):
            rates = metrics.confusion_matrix(*called(case, cutoff), normalize="true")[:, 1]
            assert case.seen.marked[letter] == approx(rates)


def test_discriminant_analysis_and_neighbours_agree_with_other_routes():
    for case in asking("prior-shift", both()):
        assert case.got["prior-shift"] == approx(case.r["shifted"], abs=0.01)
    for case in asking("lda-or-qda", both()):
        x, y = case.seen.data.training
        ratios = np.linalg.eigvals(np.linalg.solve(*(np.cov(x[y == k, 2:4].T) for k in (0, 1))))
        assert ("use QDA" in case.got["lda-or-qda"][0]) == (np.abs(np.log(ratios)).max() > 0.7)
    for case in asking("boundaries", both()):
        alt = "".join(part.prompt for part in case.question.parts).replace("\\", "")
        shapes = ["one straight", "irregular", "horizontal"]
        for letter, shape in zip(case.got["boundaries"], shapes, strict=True):
            assert f"{letter}: {shape}" in alt
    for case in asking("unscaled-distances", both()):
        widest = max(case.seen.data.pair, key=lambda predictor: predictor.width)
        assert case.got["unscaled-distances"] == [widest.name, "the standard deviations"]
    for case in asking("more-predictors", both()):
        data, (x, y) = case.seen.data, case.seen.data.training
        held_out = slice(data.n, -700)
        scores = [
            metrics.brier_score_loss(
                data.y[held_out],
                KNeighborsRegressor(k).fit(x / x.std(0), y).predict(data.x[held_out] / x.std(0)),
            )
            for k in data.knn.settings
        ]
        assert case.seen.wide == approx(min(scores))


def test_the_out_of_bag_score_agrees_with_a_count_row_by_row():
    for case in asking("out-of-bag", both())[:2]:
        data, (x, y) = case.seen.data, case.seen.data.training
        votes = [(set(tree.rows), tree.predict(x)) for tree in data.forest]
        means = [np.mean([p[i] for bag, p in votes if i not in bag]) for i in range(len(y))]
        assert case.seen.out_of_bag == approx(metrics.brier_score_loss(y, means))


def test_the_comparisons_errors_agree_with_r():
    for case in both():
        for method in case.r.keys() & table(case).keys():
            # scikit-learn and MASS may divide a class's covariance by n and by n - 1.
            slack = 0.001 * (method == "qda") + 0.501 * 10.0**-case.seen.decimals
            assert table(case)[method] == approx(case.r[method], abs=slack)


def test_the_explanations_follow_from_the_printed_table():
    signs = {
        "Linear model": ("differs between the groups", "no term for the interaction"),
        "Lasso": ("A few straight-line effects", "more parameters"),
        "Additive model": ("smooth curve", "straight line where"),
        "Regression tree": ("jumps", "jumps"),
        "Boosted model": ("depend on each other", "change the effect of another"),
        "Logistic regression": ("close to linear", "not given"),
        "QDA": ("one simple curve", "only be straight"),
        "KNN": ("winding", "no more than quadratic"),
        "Classification tree": ("jumps", "jumps"),
        "Random forest": ("Predictors besides", "not given"),
    }
    for at, task in enumerate(["true-shape", "why-worse"]):
        for case in asking(task, both()):
            winner = VARIETY.winner(case.question)
            # Without QDA, KNN is set against the straight boundary, as QDA would be.
            rival = "QDA" if (winner, at) == ("KNN", 1) and "QDA" not in case.text else winner
            assert signs[rival][at] in case.got[task]
    for case in asking("bias-or-variance", both()):
        errors = table(case)
        fits_better = errors[case.seen.faulty][0] < min(errors.values(), key=lambda e: e[1])[0]
        claim, reason = case.got["bias-or-variance"]
        assert (claim == "variance") == ("lower training error" in reason) == fits_better
    for case in asking("reducible-error", both()):
        tests = {method: errors[1] for method, errors in table(case).items()}
        assert case.got["reducible-error"] == approx(
            tests[case.seen.wasteful] - min(tests.values())
        )
