import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from qbank.generators.shared.printouts import r_tables
from qbank.generators.unsupervised.pca import fit_pca
from qbank.grader.errors import InputError
from support.questions import answers, drawn, many
from support.r import needs_r, run_r


def printed_loadings(question):
    rows = re.findall(r"^([a-z]+) +(\S+) +(\S+)$", question.statement, re.MULTILINE)
    cells = [[np.nan if cell == "?" else float(cell) for cell in row[1:]] for row in rows]
    return [row[0] for row in rows], np.array(cells)


def reference(question):
    """The data, and scikit-learn's loadings and scores with the signs of the printout."""
    data = np.array(question.inputs["data"])
    standard = (data - data.mean(axis=0)) / data.std(axis=0, ddof=1)
    loadings = PCA(2).fit(standard).components_.T
    loadings *= np.sign(np.nansum(loadings * printed_loadings(question)[1], axis=0))
    return data, loadings, standard @ loadings


def test_agrees_with_scikit_learn():
    for question in many("pca-biplot", 40):
        given, got = question.inputs, answers(question)
        names, printed = printed_loadings(question)
        data, loadings, _ = reference(question)
        hidden, m = np.isnan(printed), given["component"] - 1
        assert printed[~hidden] == pytest.approx(loadings[~hidden], abs=5e-4)
        assert got["largest"] == names[abs(loadings[:, 1 - m]).argmax()]
        # The key comes from the rounded numbers on the paper, and the reference from the data.
        assert got["loading"] == pytest.approx(loadings[hidden][0], abs=3e-3)
        k = names.index(re.search(r"value of (\w+)", question.parts[4].prompt)[1])
        z = (given["x"] - data[:, k].mean()) / data[:, k].std(ddof=1)
        assert got["standardised"] == pytest.approx(z, abs=0.03)
        new = np.insert(given["others"], k, got["standardised"])
        assert got["score"] == pytest.approx(new @ loadings[:, m], abs=0.01)

        for pair, relation in zip(question.parts[2].items, got["correlations"], strict=True):
            r = np.corrcoef([data[:, names.index(name)] for name in pair.split(" and ")])[0, 1]
            low, high = {"positive": (0.6, 1), "negative": (-1, -0.6), "zero": (-0.3, 0.3)}[
                relation.split()[-1]
            ]
            assert low < r < high


def test_the_lettered_answer_has_the_extreme_value_in_the_data():
    for question in many("pca-biplot", 10):
        names, _ = printed_loadings(question)
        data, loadings, scores = reference(question)
        axes = Figure().subplots()
        question.figures.sketches["biplot"].draw(axes)
        texts = {text.get_text(): text for text in axes.texts}
        tips = np.array([texts[name].xy for name in names])
        assert tips / np.linalg.norm(tips[:, 0]) == pytest.approx(loadings)

        end, name = re.search(r"(\w+) value of (\w+)", question.parts[3].prompt).groups()
        values = {}
        for letter in "ABCD":
            (row,) = np.flatnonzero(np.isclose(scores, texts[letter].get_position()).all(axis=1))
            values[letter] = data[row, names.index(name)]
        extreme = max if end == "highest" else min
        assert answers(question)["observation"] == extreme(values, key=values.get)


def printed_axes(figure):
    """The axes as they are laid out for the paper, in its font."""
    used = []
    assert replace(figure, draw=lambda axes: (figure.draw(axes), used.append(axes))).figure
    return used[-1]


def test_long_names_stay_inside_the_printed_biplot():
    for question in many("pca-biplot", 4, story=4):
        axes = printed_axes(question.figures.sketches["biplot"])
        for text in axes.texts:
            assert all(axes.bbox.containsx(x) for x in text.get_window_extent().intervalx)


@needs_r
def test_printouts_are_those_of_r():
    script = """
    lapply(input, function(data) {
      colnames(data) <- letters[1:5]
      pca <- prcomp(data, scale. = TRUE)
      rotation <- sweep(pca$rotation, 2, sign(pca$rotation[1, ]), "*")
      capture.output(print(summary(pca)), print(round(rotation[, 1:2], 3)))
    })
    """
    tables = [question.inputs["data"] for question in many("pca-biplot", 20)]
    for data, lines in zip(tables, run_r(script, tables), strict=True):
        pca = fit_pca(data, "abcde")
        printed = (
            r_tables.component_sizes(pca.variances),
            r_tables.loadings(pca.names, pca.loadings),
        )
        assert [line for line in "\n".join(printed).splitlines() if line[0] != ">"] == lines


def test_constant_data_is_explained():
    with pytest.raises(InputError, match="all vary"):
        drawn("pca-biplot", data=[[1] * 5] * 12)
