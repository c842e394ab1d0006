"""Write a value's formula in LaTeX: in symbols, with numbers, and as a line of working."""

import re

from qbank.authoring.value import Value

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_FUNCTIONS = {"log": r"\ln", "log2": r"\log_2", "log10": r"\log_{10}", "tanh": r"\tanh"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
_SINGLE_SYMBOL = re.compile(r"(?!.*\\(?:text|operatorname|mathrm))[^\d(-][^()]*")
_LONGEST_EXPONENT = 28  # characters of LaTeX; past this, e^x becomes exp(x)
_LONGEST_PIECE = 70  # browsers cannot wrap a formula, so longer sums are set term by term
_LONGEST_NUMERATOR = 100


def _fenced(tex: str, opening: str = "(", closing: str = ")") -> str:
    if r"\frac" in tex or r"\binom" in tex:
        return rf"\left{opening} {tex} \right{closing}"
    if opening == "|":
        return rf"\lvert {tex} \rvert"
    return f"({tex})" if opening == "(" else f"{opening} {tex} {closing}"


class _Writer:
    def __init__(self, numbers: bool, flat: bool = False) -> None:
        self.numbers = numbers
        self.flat = flat  # in an exponent, fractions take a slash

    def __call__(self, value: Value, level: int = _SUM, leading: bool = True) -> str:
        """`value`, bracketed if it binds looser than `level` or would put two signs together."""
        tex, binds = self.operation(value) if value.op else self.leaf(value)
        return _fenced(tex) if binds < level or (tex.startswith("-") and not leading) else tex

    def leaf(self, value: Value) -> tuple[str, int]:
        if value.symbol and not self.numbers:
            return value.symbol, _POWER if "^" in value.symbol else _ATOM
        text = value.carried or value.text
        return text, _PRODUCT if text.startswith("-") or "e" in text else _ATOM

    def operation(self, value: Value) -> tuple[str, int]:
        op, first, last = value.op, value.operands[0], value.operands[-1]
        if op in ("+", "-"):
            return " ".join(self.terms(value)), _SUM
        if op == "neg":
            return "-" + self(first, _PRODUCT, leading=False), _PRODUCT
        if op == "*":
            left, right = self(first, _PRODUCT), self(last, _PRODUCT, leading=False)
            letters = not self.numbers and not last.op and _SINGLE_SYMBOL.fullmatch(right)
            touching = letters and r"\text" not in left and r"\mathrm" not in left
            return (rf"{left}\,{right}" if touching else rf"{left} \cdot {right}"), _PRODUCT
        if op == "/" and self.flat:
            return f"{self(first, _PRODUCT)}/{self(last, _POWER)}", _PRODUCT
        if op == "/":
            return rf"\frac{{{self(first)}}}{{{self(last)}}}", _POWER
        if op == "^":
            return f"{self(first, _ATOM)}^{{{_Writer(self.numbers, flat=True)(last)}}}", _POWER
        if op == "exp":
            exponent = _Writer(self.numbers, flat=True)(first)
            if len(exponent) <= _LONGEST_EXPONENT and "^" not in exponent:
                return f"e^{{{exponent}}}", _POWER
            return r"\exp" + _fenced(self(first)), _POWER
        if op == "sqrt":
            return rf"\sqrt{{{self(first)}}}", _POWER
        if op == "binomial":
            return rf"\binom{{{self(first)}}}{{{self(last)}}}", _ATOM
        if op in _FENCES:
            return _fenced(self(first), *_FENCES[op]), _ATOM
        if op in _FUNCTIONS:
            return _FUNCTIONS[op] + _fenced(self(first)), _POWER
        return rf"\{op}" + _fenced(r",\ ".join(self.arguments(value, op))), _POWER

    def lines(self, value: Value) -> list[str]:
        """Like `terms`, but a long sum over a divisor is opened up, so that it can be broken."""
        if value.op == "/" and len(self(value.operands[0])) > _LONGEST_NUMERATOR:
            first, *rest = self.terms(value.operands[0])
            if rest:
                return [f"[{first}", *rest[:-1], f"{rest[-1]}] / {self(value.operands[1], _POWER)}"]
        return self.terms(value)

    def terms(self, value: Value) -> list[str]:
        if value.op not in ("+", "-"):
            return [self(value)]
        left, right = value.operands
        level = _PRODUCT if value.op == "-" else _SUM
        return [*self.terms(left), f"{value.op} {self(right, level, leading=False)}"]

    def arguments(self, value: Value, op: str) -> list[str]:
        if value.op != op:
            return [self(value)]
        return [tex for operand in value.operands for tex in self.arguments(operand, op)]


def formula(value: Value) -> str:
    """The formula behind a step or an answer, in symbols."""
    return _Writer(numbers=False)(value if value.definition is None else value.definition)


def work(value: Value, symbols: bool = True) -> str:
    """Markdown for: symbol = formula = formula with numbers = result."""
    definition = value if value.definition is None else value.definition
    stages = [[value.symbol]] if value.symbol else []
    for numbers in (False, True) if symbols else (True,):
        stages.append(_Writer(numbers).lines(definition))
    stages.append([repr(value)])
    if not definition.op:
        del stages[-2]  # the result would only be repeated with more digits
    pieces: list[str] = []
    for at, terms in enumerate(stages):
        if at and terms == stages[at - 1]:
            continue
        pieces.append(f"{{}}= {terms[0]}" if pieces else terms[0])
        for term in terms[1:]:
            if len(pieces[-1]) + len(term) > _LONGEST_PIECE:
                pieces.append("{}")
            pieces[-1] += f" {term}"
    return "\n\n" + " ".join(rf"$\displaystyle {piece}$" for piece in pieces) + "\n\n"
