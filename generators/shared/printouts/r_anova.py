"""anova(small, big) for nested models, as R prints it: F for lm, test = "Chisq" for glm.

Cells of both: "small_df", "big_df", "df" (their difference) and "p".
Linear only: "small_rss", "big_rss", "sum_of_squares", "f".
Logistic only: "small_deviance", "big_deviance", "deviance" (their difference).
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from qbank.generators.shared.models.fits import Fit, GlmFit, LmFit, partial_f_test
from qbank.generators.shared.models.r_syntax import deparse, parse_formula
from qbank.generators.shared.printouts.printout import Cell, CellName, Comparison, Masks
from qbank.generators.shared.printouts.r_layout import lay_out_tests
from qbank.generators.shared.printouts.r_numbers import format_numbers, format_p_values, zap_small
from qbank.grader.errors import InputError

_DIGITS = 5

_LM_COLUMNS = {
    "Res.Df": ("small_df", "big_df"),
    "RSS": ("small_rss", "big_rss"),
    "Df": ("df",),
    "Sum of Sq": ("sum_of_squares",),
    "F": ("f",),
    "Pr(>F)": ("p",),
}
_GLM_COLUMNS = {
    "Resid. Df": ("small_df", "big_df"),
    "Resid. Dev": ("small_deviance", "big_deviance"),
    "Df": ("df",),
    "Deviance": ("deviance",),
    "Pr(>Chi)": ("p",),
}


@dataclass(frozen=True)
class Anova(Comparison):
    title: str
    columns: Mapping[str, Sequence[str]]  # a column with one cell has it in the second row

    def render(self, masks: Masks | None = None) -> str:
        """The printout. Stars hint at a masked p-value."""
        shown = self._shown(masks)
        columns = [
            (heading, ["", *(shown[name] for name in names)][-2:])
            for heading, names in self.columns.items()
        ]
        models = [
            f"Model {number}: {deparse(parse_formula(formula), wrap=True)}"
            for number, formula in enumerate(self.formulas, start=1)
        ]
        p_values = [math.nan, self["p"].value]
        table = lay_out_tests(("1", "2"), columns, p_values, stars=not masks)
        return "\n".join([self.title, "", *models, table])


def anova(small: LmFit | GlmFit, big: LmFit | GlmFit) -> Anova:
    """Compare two fits to the same rows, of which the second contains the first."""
    _require_nested(small, big)
    formulas = [deparse(fit.design.formula.expanded) for fit in (small, big)]
    if isinstance(small, LmFit) and isinstance(big, LmFit):
        return lm_anova_from(small.rss, small.df, big.rss, big.df, formulas)
    if isinstance(small, GlmFit) and isinstance(big, GlmFit):
        return glm_anova_from(small.deviance, small.df, big.deviance, big.df, formulas)
    raise InputError("A linear model cannot be compared with a logistic one.")


def lm_anova_from(
    small_rss: float, small_df: int, big_rss: float, big_df: int, formulas: Sequence[str] = ()
) -> Anova:
    """The table from published sums of squares and residual degrees of freedom."""
    cells = _comparison_cells(small_rss, small_df, big_rss, big_df, "rss", "sum_of_squares")
    test = partial_f_test(small_rss, small_df, big_rss, big_df)
    f_text, _ = format_numbers([round(test.statistic, _DIGITS - 1), math.nan], _DIGITS)
    cells |= {"f": Cell(f_text, test.statistic), "p": _p_cell(test.p_value)}
    return Anova(cells, tuple(formulas), "Analysis of Variance Table", _LM_COLUMNS)


def glm_anova_from(
    small_deviance: float,
    small_df: int,
    big_deviance: float,
    big_df: int,
    formulas: Sequence[str] = (),
) -> Anova:
    """The table from published deviances and residual degrees of freedom."""
    from scipy.special import chdtrc

    cells = _comparison_cells(
        small_deviance, small_df, big_deviance, big_df, "deviance", "deviance"
    )
    cells["p"] = _p_cell(float(chdtrc(cells["df"].value, cells["deviance"].value)))
    return Anova(cells, tuple(formulas), "Analysis of Deviance Table", _GLM_COLUMNS)


def _comparison_cells(
    small: float, small_df: int, big: float, big_df: int, measure: str, difference: str
) -> dict[CellName, Cell]:
    if not (small_df > big_df > 0 and 0 < big <= small * (1 + 1e-9)):
        raise InputError("The second model must have more coefficients, and fit at least as well.")
    cells: dict[CellName, Cell] = {}
    columns: list[dict[str, float]] = [
        {"small_df": small_df, "big_df": big_df},
        {f"small_{measure}": small, f"big_{measure}": big},
        {"df": small_df - big_df},
        {difference: max(0, small - big)},
    ]
    for column in columns:
        texts = format_numbers(zap_small(column.values(), _DIGITS), _DIGITS)
        for (name, value), text in zip(column.items(), texts, strict=True):
            cells[name] = Cell(text, value)
    return cells


def _p_cell(p_value: float) -> Cell:
    return Cell(format_p_values([p_value], _DIGITS - 1)[0], p_value)


def _require_nested(small: Fit, big: Fit) -> None:
    inner, outer = small.design, big.design
    if not np.array_equal(inner.rows, outer.rows):
        raise InputError(
            "The two models use different rows: remove rows with missing values first."
        )
    if not np.array_equal(inner.response.values, outer.response.values):
        raise InputError("The two models have different responses, so they cannot be compared.")
    basis, _ = np.linalg.qr(outer.matrix)
    outside = np.linalg.norm(inner.matrix - basis @ (basis.T @ inner.matrix), axis=0)
    if small.df <= big.df or (outside > 1e-7 * np.linalg.norm(inner.matrix, axis=0)).any():
        raise InputError(f"{inner.formula} is not a smaller model nested in {outer.formula}.")
