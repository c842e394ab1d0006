"""An answer that is several numbers in order."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Literal, TypeAlias

from qbank.grader.errors import Unreadable
from qbank.grader.kinds.base import Kind
from qbank.grader.kinds.number import Number
from qbank.grader.syntax import normalise
from qbank.grader.working import Working

UpTo: TypeAlias = Literal["nothing", "order", "sign", "multiple", "positive-multiple"]

_FREEDOM: dict[UpTo, str] = {
    "nothing": "",
    "order": ", in any order",
    "sign": ", either overall sign",
    "multiple": ", any non-zero multiple",
    "positive-multiple": ", any positive multiple",
}
_SHAPE_SIGNS = ("x", "*")  # as in 32 x 32 x 3
# Half a unit in the third figure: a multiple is asked for to three figures or more.
_ROUNDING_OF_A_MULTIPLE = 0.005


class Vector(Kind):
    components: list[Number]
    up_to: UpTo = "nothing"

    def __post_init__(self) -> None:
        if not self.components:
            raise ValueError("a vector has no components")

    def instruction(self) -> str:
        precision = self.components[0].precision
        digits = "" if self._is_whole() else f", {precision.describe()}"
        if self.up_to.endswith("multiple"):
            digits = ", exact or to 4 significant figures"
        return f"{len(self.components)} numbers separated by commas{digits}{_FREEDOM[self.up_to]}"

    def split(self, typed: str) -> list[str]:
        text = re.sub(r"\^\(?[Tt]\)?$|ᵀ$|'$", "", normalise(typed.rstrip("ᵀ")).split("=")[-1])
        text = text.strip().removeprefix("c").removeprefix("from ")
        text = re.sub(",? (?:to|and) ", "; " if ";" in text else ", ", text)  # as in an interval
        shape_signs = _SHAPE_SIGNS if self._is_whole() else ()
        for body in (text[1:-1], text) if text[:1] + text[-1:] == "()" else (text,):
            # With decimal commas people separate by semicolons or spaces, so those go first.
            for separator in (";", ", ", ",", *shape_signs, " "):
                pieces = [piece.strip() for piece in body.strip(" ,;").split(separator)]
                balanced = all(piece.count("(") == piece.count(")") for piece in pieces)
                if len(pieces) == len(self.components) and balanced:
                    return pieces
        raise Unreadable(f"give {len(self.components)} numbers, separated by commas or semicolons")

    def _is_whole(self) -> bool:
        return self.components[0].precision.unit == "count"

    def _candidates(self, typed: str) -> list[tuple[float, ...]]:
        """The typed vector under each decimal mark, turned to face the key where that is free."""
        readings = [c.read(t) for c, t in zip(self.components, self.split(typed), strict=True)]
        vectors = {tuple(options[at].value for options in readings) for at in (0, -1)}
        if self.up_to == "order":
            return [tuple(sorted(vector)) for vector in vectors]
        signs = (1, -1) if self.up_to in ("sign", "multiple") else (1,)
        return [tuple(sign * x for x in vector) for vector, sign in product(vectors, signs)]

    def credit(self, typed: str) -> float:
        return float(any(map(self._accepts, self._candidates(typed))))

    def _accepts(self, vector: Sequence[float]) -> bool:
        pairs = list(zip(self.components, vector, strict=True))
        if not self.up_to.endswith("multiple"):
            return all(component.accepts(x) for component, x in pairs)
        # Some positive scale must bring every entry into its band.
        smallest, largest = 0.0, float("inf")
        for component, x in pairs:
            low, high = component.bands[0]
            if x == 0:
                if not low <= 0 <= high:
                    return False
                continue
            low, high = sorted((low / x, high / x))
            smallest = max(smallest, low * (1 - _ROUNDING_OF_A_MULTIPLE))
            largest = min(largest, high * (1 + _ROUNDING_OF_A_MULTIPLE))
        return any(vector) and largest > 0 and smallest <= largest

    def is_imprecise(self, typed: str) -> bool:
        pairs = zip(self.components, self.split(typed), strict=True)
        return all(component.credit(t) or component.is_imprecise(t) for component, t in pairs)

    def follows(self, typed: str, working: Working) -> bool:
        if not working.builds_on_slip(*self.formulas()):
            return False
        slips = {working.answers[name] for name in working.slips}
        return any(
            not set(vector) <= slips
            and all(
                c.results_from(x, working) for c, x in zip(self.components, vector, strict=True)
            )
            for vector in self._candidates(typed)
        )

    def numbers(self) -> Sequence[Number]:
        return self.components

    def carry(self, typed: str, working: Working) -> None:
        try:
            if self.up_to in ("order", "sign"):  # later parts build on the key's order and sign
                entries = [repr(x) for x in max(self._candidates(typed), key=self._accepts)]
            else:
                entries = self.split(typed)
        except Unreadable:
            entries = [""] * len(self.components)
        for component, entry in zip(self.components, entries, strict=True):
            component.carry(entry, working)
            if self.up_to.endswith("multiple"):  # a multiple of whole numbers need not be whole
                working.impossible.discard(component.name)
