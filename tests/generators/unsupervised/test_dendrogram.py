"""The three questions on hierarchical clustering, against R's hclust."""

import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist, squareform

from qbank.generators.unsupervised.hierarchy import LINKAGES
from qbank.grader.errors import InputError
from qbank.grader.marking import mark_question
from support.questions import accepts, answers, drawn, many, worked
from support.r import needs_r, run_r

HCLUST = """
lapply(input, function(case) {
  d <- if (is.null(case$points)) as.dist(case$distances) else dist(case$points)
  tree <- hclust(d, case$linkage)
  list(
    distances = c(d), heights = tree$height, joins = unname(as.matrix(cophenetic(tree))),
    groups = cutree(tree, k = if (is.null(case$count)) 2 else case$count),
    first = cutree(tree, k = length(tree$height)),
    branches = if (is.null(case$cut)) 0 else max(cutree(tree, h = case$cut))
  )
})
"""
SUMMARIES = {"single": np.min, "complete": np.max, "average": np.mean}
ISL_MATRIX = [[0, 0.3, 0.4, 0.7], [0.3, 0, 0.5, 0.8], [0.4, 0.5, 0, 0.45], [0.7, 0.8, 0.45, 0]]


def with_hclust(questions):
    return zip(questions, run_r(HCLUST, [q.inputs for q in questions]), strict=True)


def partition(labels, groups):
    return {frozenset(labels[i] for i, g in enumerate(groups) if g == k) for k in groups}


def heights(got):
    return [value for id, value in got.items() if id.startswith("height")]


@needs_r
def test_four_points_agree_with_r():
    solid = drawn("dendrogram", points=[[0, 0, 1], [1, 2.5, 0], [7, 1, 3], [4, 9, 9]])
    for question, r in with_hclust([*many("dendrogram", 60), solid]):
        got = answers(question)
        assert got["distances"] == pytest.approx(r["distances"])
        assert heights(got) == pytest.approx(r["heights"])
        assert got["clusters"] == partition("abcd", r["groups"])


@needs_r
def test_a_matrix_agrees_with_r():
    own = [drawn("dendrogram-matrix", distances=ISL_MATRIX, linkage=name) for name in LINKAGES[:2]]
    for question, r in with_hclust(many("dendrogram-matrix", 60) + own):
        given, got = question.inputs, answers(question)
        assert heights(got) == pytest.approx(r["heights"])
        assert got["clusters"] == partition("ABCDE", r["groups"])
        merged = np.bincount(r["first"])[r["first"]] == 2
        block = np.array(given["distances"])[merged][:, ~merged]
        assert got["updated"] == pytest.approx(SUMMARIES[given["linkage"]](block, axis=0))


@needs_r
def test_readings_agree_with_r():
    labels = "ABCDEFGHJKLM"
    for question, r in with_hclust(many("dendrogram-read", 60)):
        got, joins = answers(question), np.array(r["joins"])
        assert got["branches"] == r["branches"]
        assert got["clusters"] == partition(labels, r["groups"])

        *options, item = map(labels.index, re.findall(r"\b[A-M]\b", question.parts[2].prompt))
        earliest, runner_up, _ = sorted(options, key=joins[item].__getitem__)
        assert got["first"] == labels[earliest]
        assert joins[item, earliest] < joins[item, runner_up]

        sets = re.findall(r"\{ ([A-M,]+) ", question.parts[3].lead)
        left, right = ([labels.index(name) for name in names.split(",")] for names in sets)
        told = [partition(labels, r["groups"]), [set(names.split(",")) for names in sets]]
        assert set(map(frozenset, told[0])) != set(map(frozenset, told[1]))
        block = squareform(r["distances"])[np.ix_(left, right)]
        linkages = {name: summary(block) for name, summary in SUMMARIES.items()}
        assert got["linkages"] == pytest.approx(list(linkages.values()), rel=0.05)
        height = joins[left[0], right[0]]
        assert linkages[got["used"]] == pytest.approx(height)
        nearest = np.argmin(abs(np.array(got["linkages"]) - height))
        assert list(linkages)[nearest] == got["used"]


@needs_r
def test_the_drawn_branches_meet_at_the_heights_that_r_finds():
    for question, r in with_hclust(many("dendrogram-read", 6)):
        axes = Figure().subplots()
        question.figures.sketches["dendrogram"].draw(axes)
        rows = ["ABCDEFGHJKLM".index(tick.get_text()) for tick in axes.get_xticklabels()]
        below = {(x, 0): [row] for x, row in enumerate(rows)}
        for first, corner, _, second, _ in axes.lines[0].get_xydata().reshape(-1, 5, 2):
            left, right = below.pop(tuple(first)), below.pop(tuple(second))
            assert np.array(r["joins"])[np.ix_(left, right)] == pytest.approx(corner[1])
            below[(first[0] + second[0]) / 2, corner[1]] = left + right
        assert list(below.values()) == [rows]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_published_problem(linkage):
    given, expected = worked("m10-dendrogram-four-points")
    right, matrix = expected[linkage], np.array(expected["distances"])
    got = answers(drawn("dendrogram", points=given["points"], linkage=linkage))
    assert got["distances"] == pytest.approx([matrix[pair] for pair in combinations(range(4), 2)])
    assert heights(got) == pytest.approx(right["heights"])
    assert got["clusters"] == set(map(frozenset, right["two_clusters"]))

    pins = {"distances": matrix.round(4).tolist(), "linkage": linkage, "count": 2}
    got = answers(drawn("dendrogram-matrix", **pins))
    assert heights(got) == pytest.approx(right["heights"], abs=1e-4)
    assert got["clusters"] == {frozenset(map(str.upper, group)) for group in right["two_clusters"]}


def test_the_wrong_linkage_is_named_and_labels_are_free():
    given, _ = worked("m10-dendrogram-four-points")
    question = drawn("dendrogram", points=given["points"], linkage="complete")
    marks = mark_question(question.key, ["", "", "3.162", "", "{a},{b,c,d}"])
    assert marks[2].mistake == marks[4].mistake == "single"
    assert accepts(question, "clusters", "{c,b},{d,a}")


def test_drawn_points_have_no_tie_for_the_first_merge():
    for question in many("dendrogram"):
        closest, runner_up = np.sort(pdist(question.inputs["points"]))[:2]
        assert runner_up > 1.02 * closest


def test_a_tie_that_changes_nothing_is_allowed():
    got = answers(drawn("dendrogram", points=[[0, 0], [0, 1], [5, 0], [5, 1]], linkage="single"))
    assert heights(got) == [1, 1, 5]


@pytest.mark.parametrize(
    ("id", "pins", "message"),
    [
        ("dendrogram", {"points": [[0, 0], [0, 1], [1, 0], [1, 1]]}, "no unique answer"),
        ("dendrogram", {"points": [[0, 0], [0, 1], [3, 0]]}, "four points"),
        ("dendrogram", {"linkage": "ward"}, "single, complete, average"),
        ("dendrogram-matrix", {"distances": np.triu(ISL_MATRIX).tolist()}, "symmetric"),
        ("dendrogram-matrix", {"distances": ISL_MATRIX, "linkage": "average"}, "no unique answer"),
        ("dendrogram-read", {"points": [[1, 1]] * 6}, "coincide"),
    ],
)
def test_impossible_pins_are_explained(id, pins, message):
    with pytest.raises(InputError, match=message):
        drawn(id, **pins)
