import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from qbank.document.maths_parse import MathError
from qbank.document.maths_text import to_text
from qbank.grader.errors import InputError
from qbank.writers.mathml import to_mathml

SPECIMEN = Path(__file__).with_name("specimen.txt").read_text(encoding="utf-8").splitlines()


def shown(tex):
    return "".join(ElementTree.fromstring(to_mathml(tex)).itertext()).replace("\xa0", " ")


def test_the_specimen_is_well_formed_and_shows_no_latex():
    assert [tex for tex in SPECIMEN if "\\" in shown(tex) or not shown(tex)] == []


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"a < b", "a<b"),
        (r"\text{<b>R&D</b> &lt; 5\% \{x\_1\}}", "<b>R&D</b> &lt; 5% {x_1}"),
        (r"\mathbf{X} \boldsymbol\beta \boldsymbol{\Sigma} \mathbf{12}", "𝐗𝜷𝚺𝟏𝟐"),
        (r"\mathbb{R} \mathcal{L} \mathcal{N}", "ℝℒ𝒩"),
        (r"\arg\max_k", "arg maxk"),
        (r"\bigl\{ x \bigr\}", "{x}"),
        (r"\left(\displaystyle \frac12\right)", "(12)"),
        (r"a \& b", "a&b"),
        (r"a \mathbin{+} \mathop{x}", "a+x"),
    ],
)
def test_characters(tex, expected):
    assert shown(tex) == expected


def test_roman_letters_stay_upright():
    assert '<mi mathvariant="normal">d</mi><mi>x</mi>' in to_mathml(r"\mathrm{d}x")


def test_only_left_and_right_stretch():
    assert 'stretchy="true"' not in to_mathml(r"(\frac12) \lVert x \rVert \lfloor x \rfloor")
    assert to_mathml(r"\left(\frac12\right)").count('stretchy="true"') == 2


def test_spacing():
    assert "mspace" not in to_mathml(r"-\log(-x)")
    assert "mspace" in to_mathml(r"\log x")
    assert "mspace" in to_mathml("a - x")


def test_limits_go_above_and_below_only_in_display_style():
    assert "<msubsup>" in to_mathml(r"\sum_1^n")
    assert "<munderover>" in to_mathml(r"\sum_1^n", display=True)
    assert "<munderover>" in to_mathml(r"\displaystyle \sum_1^n")


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\foo x", r"unknown command \foo"),
        (r"\mathfoo{x}", r"unknown command \mathfoo"),
        (r"\text{\alpha}", r"unknown command \alpha"),
        ("{a", "missing }"),
        ("a}", "unbalanced }"),
        (r"\frac{a}", "arguments"),
        (r"\left( a", "missing right"),
        (r"\begin{foo}a\end{foo}", "unknown environment foo"),
        (r"\begin{cases}a", r"missing \end{cases}"),
        ("50% of x", "per cent"),
        ("a & b", "misplaced &"),
    ],
)
def test_faults_are_named(tex, cause):
    with pytest.raises(MathError) as raised:
        to_mathml(tex)
    assert isinstance(raised.value, InputError)
    assert cause in str(raised.value)


def test_jumbled_latex_is_typeset_or_refused():
    tokens = r"""x 1 - = ^ _ { } {} ( ) & ' | \\ \frac \sqrt \hat \left( \right) \left. \right. \sum
        \binom \text{a} \text{} \displaystyle \, \big \mathbf \limits \overline [ ]
        \begin{cases}a\end{cases} \begin{matrix} \end{matrix}""".split()  # noqa: SIM905
    rng = random.Random(1)
    typeset = 0
    for _ in range(2000):
        tex = " ".join(rng.choices(tokens, k=rng.randint(1, 5)))
        try:
            ElementTree.fromstring(to_mathml(tex))
        except MathError:
            continue
        to_text(tex)
        typeset += 1
    assert typeset > 200
