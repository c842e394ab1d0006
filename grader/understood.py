"""A typed formula in LaTeX: the key's answer, or how a student's was read."""

import math
import re
from contextlib import suppress

from qbank.grader import syntax
from qbank.grader.errors import Unreadable
from qbank.grader.kinds import Expected, Formula, Number, Vector
from qbank.grader.pasted import plain
from qbank.grader.tree import Tree

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_GREEK = re.compile(
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|iota|kappa|[lL]ambda|mu|nu|[xX]i|[pP]i"
    "|rho|[sS]igma|tau|upsilon|[pP]hi|chi|[pP]si|[oO]mega"
)
# Operands that stand inside braces or brackets of their own.
_ENCLOSING = {
    "/": r"\frac{%s}{%s}",
    "binomial": r"\binom{%s}{%s}",
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left| %s \right|",
    "floor": r"\left\lfloor %s \right\rfloor",
    "ceil": r"\left\lceil %s \right\rceil",
    "log": r"\ln\left(%s\right)",
    "log2": r"\log_2\left(%s\right)",
    "log10": r"\log_{10}\left(%s\right)",
    "exp": r"\exp\left(%s\right)",
    "tanh": r"\tanh\left(%s\right)",
    "min": r"\min\left(%s,\ %s\right)",
    "max": r"\max\left(%s,\ %s\right)",
}


def understood(expect: Expected, typed: str) -> list[str]:
    """One formula for each reading; none for options and groups. Raises Unreadable."""
    if isinstance(expect, Formula):
        return [_equation(tree) if expect.equation else _tex(tree) for tree in expect.read(typed)]
    if isinstance(expect, Vector):
        pairs = zip(expect.components, expect.split(typed), strict=True)
        entries = [r" \text{ or } ".join(understood(c, text)) if text else "?" for c, text in pairs]
        return [r"\left(" + r",\ ".join(entries) + r"\right)"]
    if not isinstance(expect, Number):
        return []
    values = [_tex(x) for x, _ in expect.read(typed)]
    with suppress(Unreadable):
        sums = list(map(_tex, syntax.readings(syntax.normalise(plain(typed)))))
        if len(sums) == len(values):
            return [a if a == b else f"{a} = {b}" for a, b in zip(sums, values, strict=True)]
    return values


def formula_tex(formula: Formula) -> str:
    sides = syntax.normalise(formula.answer).split("=")
    return " = ".join(_tex(syntax.readings(side, tuple(formula.variables))[0]) for side in sides)


def _equation(tree: Tree) -> str:
    if isinstance(tree, tuple) and tree[0] == "-":
        return f"{_tex(tree[1])} = {_tex(tree[2])}"
    return f"{_tex(tree)} = 0"


def _tex(tree: Tree, level: int = _SUM) -> str:
    tex, binds = _written(tree)
    return rf"\left({tex}\right)" if binds < level else tex


def _written(tree: Tree) -> tuple[str, int]:
    if isinstance(tree, str):
        return _variable(tree), _ATOM
    if not isinstance(tree, tuple):
        if tree in (math.e, math.pi):
            return "e" if tree == math.e else r"\pi", _ATOM
        if not -1e300 < tree < 1e300:
            raise Unreadable("this number is too large")
        rounded = float(f"{float(tree):.10g}")
        text = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", f"{rounded:.15g}")
        return text, _PRODUCT if " " in text else _ATOM
    match tree:
        case ("+" | "-" as sign, left, right):
            return f"{_tex(left)} {sign} {_tex(right, _PRODUCT)}", _SUM
        case ("neg", operand):
            return f"-{_tex(operand, _PRODUCT)}", _SUM
        case ("*" | "/" as op, ("neg", left), right):
            return _written(("neg", (op, left, right)))
        case ("*", left, right):
            factor = _tex(right, _PRODUCT)
            times = r" \cdot " if factor[0].isdigit() or factor.startswith(r"\frac") else r"\,"
            return _tex(left, _PRODUCT) + times + factor, _PRODUCT
        case ("^", base, ("/", top, bottom)):
            return f"{_tex(base, _ATOM)}^{{{_tex(top, _PRODUCT)}/{_tex(bottom, _POWER)}}}", _POWER
        case ("^", base, exponent):
            return f"{_tex(base, _ATOM)}^{{{_tex(exponent)}}}", _POWER
    return _ENCLOSING[tree[0]] % tuple(map(_tex, tree[1:])), _ATOM if tree[0] == "abs" else _POWER


def _variable(name: str) -> str:
    stem, index = re.split(r"_|(?=\d+$)|$", name, maxsplit=1)
    if len(stem) > 1:
        stem = rf"\{stem}" if _GREEK.fullmatch(stem) else rf"\text{{{stem}}}"
    return f"{stem}_{{{index.replace('_', ',')}}}" if index else stem
