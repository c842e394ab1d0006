import pytest
import sympy

from qbank.document.maths_parse import parse
from qbank.grader.understood import understood
from support.drafts import key_of

x1, x2 = sympy.symbols("x1 x2")
PLANE = {x1: (1, 2), x2: (1, 2)}


def expect_of(generate):
    return key_of(generate).parts[0].expect


NUMBER = expect_of(lambda q: q.ask("x", q.given("a", 0.5)))
VECTOR = expect_of(lambda q: q.ask_vector("v", q.given_array("a", [1, 2])))
FORMULA = expect_of(lambda q: q.ask_formula("f", x1 / x2, PLANE))
EQUATION = expect_of(lambda q: q.ask_formula("f", x1 - x2, PLANE, equation=True))


@pytest.mark.parametrize(
    ("expect", "typed", "readings"),
    [
        (NUMBER, "1/4+1", [r"\frac{1}{4} + 1 = 1.25"]),
        (NUMBER, "4,810", ["4810", "4.81"]),
        (NUMBER, "p = 2e-7", [r"2 \cdot 10^{-7}"]),
        (VECTOR, "1/2; -", [r"\left(\frac{1}{2} = 0.5,\ ?\right)"]),
        (FORMULA, "1/2x1", [r"\frac{1}{2}\,x_{1}", r"\frac{1}{2\,x_{1}}"]),
        (FORMULA, "1-(x1+x2)^2", [r"1 - \left(x_{1} + x_{2}\right)^{2}"]),
        (EQUATION, "x2 = ln x1", [r"x_{2} = \ln\left(x_{1}\right)"]),
    ],
)
def test_each_reading_is_shown(expect, typed, readings):
    assert understood(expect, typed) == readings
    assert all(map(parse, readings))
