"""A printout whose numbers can be looked up, and masked, by name."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar, Literal

COLUMNS = ("estimate", "se", "statistic", "p")

CellName = str | tuple[str, str]
"""A single figure, such as "rse", or a table's column and row, such as ("estimate", "age")."""

Masks = Mapping[CellName, str]
"""What to print in place of some cells, such as "[A]" or "?"."""


@dataclass(frozen=True)
class Cell:
    padded: str  # with the leading spaces that R gives it
    value: float  # before any rounding

    @property
    def text(self) -> str:
        return self.padded.strip()

    @property
    def is_bound(self) -> bool:
        """Whether this is a p-value shown only as "<2e-16"."""
        return self.text.startswith("<")

    @property
    def printed(self) -> Decimal:
        """Exactly the number that a reader sees, trailing zeros included."""
        if self.is_bound:
            raise ValueError(f"{self.text} is a bound, not a number")
        return Decimal(self.text)

    def decides(self, level: float) -> bool:
        """Whether every number that is printed like this lies on the same side of `level`."""
        if self.is_bound:
            return True
        last_place = 10.0 ** int(self.printed.as_tuple().exponent)
        return abs(float(self.printed) - level) > last_place / 2


@dataclass(frozen=True)
class Printout:
    cells: Mapping[CellName, Cell]

    def __getitem__(self, name: CellName) -> Cell:
        return self.cells[name]

    def _shown(self, masks: Masks | None) -> dict[CellName, str]:
        shown = {name: cell.padded for name, cell in self.cells.items()}
        for name, label in (masks or {}).items():
            # A misspelt name raises KeyError, rather than leaving an answer on the page.
            width = len(self.cells[name].padded)
            shown[name] = label.rjust(width) if isinstance(name, tuple) else label
        return shown


@dataclass(frozen=True)
class Summary(Printout, ABC):
    """The summary of a regression. Terms are known by R's names, whatever is printed for them."""

    software: ClassVar[str]
    model: Literal["lm", "glm"]
    terms: tuple[str, ...]

    @property
    def letter(self) -> str:
        return "t" if self.model == "lm" else "z"

    def name(self, term: str) -> str:
        return term

    @abstractmethod
    def render(
        self,
        masks: Masks | None = None,
        *,
        residuals: bool = True,
        withheld: Collection[CellName] = (),
    ) -> str:
        """`withheld` names what other parts ask for: "n", or ("interval", term)."""

    @abstractmethod
    def coefficient_table(self, masks: Masks | None = None) -> str:
        """The table of coefficients alone."""


@dataclass(frozen=True)
class Comparison(Printout, ABC):
    """Two nested models, side by side."""

    formulas: tuple[str, ...]

    @abstractmethod
    def render(self, masks: Masks | None = None) -> str: ...
