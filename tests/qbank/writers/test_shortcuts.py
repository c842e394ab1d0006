"""The quick ways of typesetting must give what the plain ways give."""

from hypothesis import example, given
from hypothesis import strategies as st

from qbank.document import markdown
from qbank.writers import mathml, typst_markup
from qbank.writers.pages import Typesetter
from support.questions import CATALOGUE, drawn

MARKUP = [*"0127.)-+*_$|`>#&;\\ \n\r\te", "$$", "\n\n", "```", "\n|-|\n", "![a 1](figure:b-2)", "𝟶"]


def catalogue_texts():
    for question in (drawn(entry.id) for entry in CATALOGUE):
        yield from (*question.paper_texts(), *question.key_texts())


def test_formulas_with_stand_in_numbers_equal_those_converted_whole():
    quick, plain = Typesetter(), Typesetter(maths=mathml._convert)
    awkward = r"$\mathbf{12} + 1{,}000 + \text{top (10)} + \frac12 + x^{-1.5} + \hspace{2em}$"
    for text in (awkward, *catalogue_texts()):
        assert quick.block(text) == plain.block(text)


def assert_numbers_change_nothing(text):
    for outline in (markdown._html_outline, typst_markup._outline):
        assert markdown._pieces(text, outline) == outline(text).split(markdown._SLOT)


def test_wording_with_stand_in_numbers_equals_that_parsed_whole():
    for text in catalogue_texts():
        assert_numbers_change_nothing(text)


@given(st.lists(st.sampled_from(MARKUP), max_size=16).map("".join))
@example("3. first\n4. second")
@example("> - 2) nested")
@example("|1|\n|-|\n|2|3|\n\n4")
@example("&#36;5 &frac12; -1.5 and $2e-05$")
@example("|1|\n|-|\n|2|3|\n\n&#120822; 4")
def test_so_does_any_markup(text):
    assert_numbers_change_nothing(text)
