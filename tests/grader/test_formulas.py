import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from qbank.authoring.symbolic import to_typed
from support.drafts import key_of, verdicts

u, x1, x2 = sympy.symbols("u x1 x2", positive=True)
INVERSE = key_of(lambda q: q.ask_formula("f", -sympy.log(1 - u) / 3, {u: (0.05, 0.95)}))
PLANE = {x1: (-5, 5), x2: (-5, 5)}
LINE = key_of(lambda q: q.ask_formula("f", 2 * x1 - 3 * x2 + 1, PLANE, equation=True))


@pytest.mark.parametrize(
    "typed",
    ["-ln(1-u)/3", "x = -(1/3) log(1 - U)", "ln(1/(1-u))/3", "-0.3333ln(1−u)", "ln((1-u)^(-1/3))"],
)
def test_forms_of_one_formula(typed):
    assert verdicts(INVERSE, typed) == ["correct"]


@pytest.mark.parametrize("typed", ["ln(1-u)/3", "-3ln(1-u)", "-0.3ln(1-u)", "u/3", "9^9^9^u"])
def test_other_formulas(typed):
    assert verdicts(INVERSE, typed) == ["wrong"]


@pytest.mark.parametrize(
    "typed",
    ["2x1 - 3x2 + 1 = 0", "x_2 = (2x_1 + 1)/3", "6*X2 = 4*X1 + 2", "x₂ = 0.6667x₁ + 0.3333"],
)
def test_forms_of_one_equation(typed):
    assert verdicts(LINE, typed) == ["correct"]


@pytest.mark.parametrize("typed", ["0 = 0", "x1 = x1", "(x1 + 1) - x1 = 1", "2x1 - 3x2 = 1"])
def test_identities_and_other_lines(typed):
    assert verdicts(LINE, typed) == ["wrong"]


@pytest.mark.parametrize("typed", ["__import__('os')", "u.real", "lambda: 1", "u!", "f(u)"])
def test_only_listed_words_are_read(typed):
    assert verdicts(INVERSE, typed) == ["unreadable"]


small = st.integers(1, 3)
rational_functions = st.builds(
    lambda a, b, c, n: (a * u + b) ** n / (u + c), small, small, small, st.integers(1, 2)
)
rewrites = st.sampled_from([sympy.expand, sympy.factor, sympy.apart, sympy.together])


@given(rational_functions, rational_functions, rewrites)
def test_verdicts_agree_with_sympy(wanted, other, rewrite):
    key = key_of(lambda q: q.ask_formula("f", wanted, {u: (0.1, 4)}))
    assert verdicts(key, to_typed(rewrite(wanted))) == ["correct"]
    same = sympy.cancel(wanted - other) == 0
    assert verdicts(key, to_typed(rewrite(other))) == ["correct" if same else "wrong"]
