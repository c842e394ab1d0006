"""The quick ways of drawing must give what the plain ways give."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import minimum_filter

from qbank.authoring import figures, quick_axes
from qbank.check.wording import key_texts, paper_texts
from qbank.render import mathml
from qbank.render.pages import Typesetter
from support.questions import CATALOGUE, drawn


def test_formulas_with_stand_in_numbers_equal_those_converted_whole():
    quick, plain = Typesetter(), Typesetter(maths=mathml._convert)
    texts = [r"$\mathbf{12} + 1{,}000 + \text{top (10)} + \frac12 + x^{-1.5} + \hspace{2em}$"]
    for question in (drawn(entry.id) for entry in CATALOGUE):
        texts += [*paper_texts(question), *key_texts(question)]
    for text in texts:
        assert quick.block(text) == plain.block(text)


def grid_and_names(axes):
    axes.plot([0, 0.3], [-120, 45])
    axes.grid()
    axes.set(xlabel="$x_1$", ylabel="Height (m)", title="A")


def own_ticks(axes):
    axes.barh([0, 1], [3, 4])
    axes.set_yticks([0, 1, 3], ["first", "a much longer name", "beyond"])
    axes.set(xticks=[], xlabel="Size")


def unusual(axes):
    axes.plot([1, 1000], [1e8, 1e8 + 1])
    axes.set_xscale("log")


@pytest.mark.parametrize("draw", [grid_and_names, own_ticks, unusual])
def test_quick_axes_look_like_those_of_matplotlib(draw, monkeypatch):
    def pixels():
        return np.array(Image.open(io.BytesIO(figures.Figure(draw, (3, 2), (1, 1)).png)))

    quick = pixels()
    monkeypatch.setattr(quick_axes, "quicken", lambda axes: None)
    monkeypatch.setattr(figures, "_blank", figures._blank.__wrapped__)
    plain = pixels()
    for one, other in ((quick, plain), (plain, quick)):
        # At 200 dots per inch, all ink has ink within two dots in the other picture.
        assert not ((one < 100) & (minimum_filter(other, 5) > 220)).any()
