"""Markdown and LaTeX on their way into Typst."""

import io
import random
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest
import typst
from pypdf import PdfReader

from qbank.document.markdown import escape, to_plain
from qbank.document.maths_parse import MathError, parse
from qbank.grader.kinds import Choice, Formula
from qbank.grader.understood import formula_tex
from qbank.templates import TEMPLATES
from qbank.writers.fields import shown_answer
from qbank.writers.pages import Typesetter
from qbank.writers.typst_engine import compile_typst
from qbank.writers.typst_markup import TypstSetter

SPECIMEN = Path(__file__).with_name("specimen.txt").read_text(encoding="utf-8").splitlines()
BLOCKS = (TEMPLATES / "pages" / "text.typ").read_text(encoding="utf-8")
MARKUP = """#panic("x") $a$ @ref <label> // c /* d */ 'e' "f" \\n ]) *g* _h_ `i` = ~ -- {{j}}"""
RANGES = {"x1": (0.0, 1.0), "theta": (0.0, 1.0)}
DISPLAYS = [
    "\\begin{align*}\na &= b \\\\\n- c &= d \\nonumber \\\\\n\\end{align*}",
    "So\n\\begin{gather*} a = b \\\\ c = d \\end{gather*}\nholds.",
    r"\begin{equation*} a = b \cdot c / d \label{x} \end{equation*}",
    r"So \[ a = \frac{b}{c} d \] holds.",
    r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$",
    r"$$\begin{align} a &= b \\ c &= d \tag{1} \end{align}$$",
    r"So \(a = \begin{cases} b & c \\ d & \text{else} \end{cases}\).",
]


def source(*texts):
    return BLOCKS + "\n\n".join(f"#{TypstSetter().block(text)}" for text in texts)


def printed(*texts):
    pages = PdfReader(io.BytesIO(compile_typst(source(*texts)).data)).pages
    return "".join(page.extract_text() for page in pages)


def test_the_specimen_is_set_in_bundled_fonts_without_a_warning():
    formulas = [f"{sign}{tex} {sign}" for tex in SPECIMEN for sign in ("$", "$$")]
    compiler = typst.Compiler(ignore_system_fonts=True)
    _, warnings = compiler.compile_with_warnings(source(*formulas).encode())
    assert [warning.message for warning in warnings] == []
    assert compile_typst(source(*formulas)).missing == ""


def test_whatever_parses_also_compiles():
    tokens = r"""x u 1 .5 - = ^ _ { } ( ) [ ] , ; : " / @ < > ! * ' '' | \# \$ \& \_ \frac \sqrt
        \hat \left( \right) \left. \right. \sum \binom \text{"\#} \text{} \displaystyle \, \big
        \mathbf \mathrm \overline \begin{cases}a\end{cases}""".split()  # noqa: SIM905
    rng, formulas = random.Random(1), []
    for _ in range(1500):
        tex = " ".join(rng.choices(tokens, k=rng.randint(1, 5)))
        try:
            parse(tex)
        except MathError:
            continue
        formulas.append(f"${tex} $")
    assert len(formulas) > 300
    assert compile_typst(source(*formulas)).data.startswith(b"%PDF")


@pytest.mark.parametrize("form", ["{}", "**{}**", "| h |\n|-|\n| {} |", "- {}"])
def test_text_stays_text(form):
    assert MARKUP.replace(" ", "") in "".join(printed(form.format(escape(MARKUP))).split())


@pytest.mark.parametrize("answer", ["1.", "*a*", "$5 or $6"])
def test_an_answer_stays_text(answer):
    choice = Choice(answer=answer, options={answer: answer}, right=[answer])
    assert printed(shown_answer(choice)).strip() == answer


def test_a_printout_stays_text():
    assert MARKUP in printed(f"````\n{MARKUP}\n````")


@pytest.mark.parametrize("text", DISPLAYS)
def test_displays_are_set_in_every_output(text):
    html = ElementTree.fromstring(f"<div>{Typesetter().block(text)}</div>")
    assert html.find(".//{*}math") is not None
    for shown in ("".join(html.itertext()), to_plain(text), printed(text).replace("𝑑", "d")):
        assert "d" in shown.replace("holds", "")
        assert not {"\\", "&", "$"} & set(shown)
        assert "begin" not in shown


@pytest.mark.parametrize(
    "text",
    [r"$\foo 12$", r"\begin{tikzpicture}12\end{tikzpicture}", r"\textbf{12}", r"A \beta 12"],
)
def test_unknown_latex_is_refused_in_every_output(text):
    for write in (Typesetter().block, TypstSetter().block, to_plain):
        with pytest.raises(MathError, match="12"):
            write(text)


def test_brackets_and_backslashes_in_data_are_no_maths():
    data = r"weight [kg] (net) C:\beta\text{x}"
    assert to_plain(escape(data)) == data
    assert to_plain(r"In C:\Users") == r"In C:\Users"


@pytest.mark.parametrize("form", ["${}$", "$${}$$", r"$$\frac{{{}}}{{2}}$$", r"$\left({}\right)$"])
def test_a_long_formula_stays_on_the_page(form):
    text = form.format(" + ".join(f"{n}.25 x" for n in range(100, 130)))
    page = pypdfium2.PdfDocument(compile_typst(source(text)).data)[0]
    characters = page.get_textpage()
    assert "129.25" in "".join(characters.get_text_range().split())
    right = max(characters.get_charbox(at)[2] for at in range(characters.count_chars()))
    assert right < page.get_width() - 60


@pytest.mark.parametrize(
    ("typed", "tex"),
    [
        ("1 - 49/x1^2", r"1 - \frac{49}{x_{1}^{2}}"),
        ("-x1*(theta - 2) = 0", r"-x_{1}\,\left(\theta - 2\right) = 0"),
        ("x1 - (theta + 1)", r"x_{1} - \left(\theta + 1\right)"),
        ("(1 - x1)^(1/3)*2", r"\left(1 - x_{1}\right)^{1/3} \cdot 2"),
        ("5*ln(theta)", r"5\,\ln\left(\theta\right)"),
    ],
)
def test_formula_answers(typed, tex):
    assert formula_tex(Formula(answer=typed, formula="1", variables=RANGES)) == tex


def test_a_lead_in_goes_to_the_next_page_with_its_table():
    text = "Leading\n\n| a |\n|---|\n" + "| 1 |\n" * 5
    setup = "#set page(height: 100mm, margin: 0mm)\n#block(height: 85mm)[Earlier]\n"
    first, second = PdfReader(io.BytesIO(typst.compile((setup + source(text)).encode()))).pages
    assert "Leading" not in first.extract_text() and "Leading" in second.extract_text()
