"""summary() of a linear or logistic regression, as R 4.2 prints it.

Cells of both: ("estimate" | "se" | "statistic" | "p", term), ("residual", "Min" ... "Max"), "df".
With five or fewer degrees of freedom R lists every residual, as ("residual", row number).
Linear only: "rse", "r2", "adj_r2", "f", "f_df1", "f_df2" (the same number as "df"), "f_p".
Logistic only: "null_deviance", "null_df", "deviance", "aic", "iterations".
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from qbank.generators.shared.models.design_matrix import INTERCEPT
from qbank.generators.shared.models.fits import (
    Coefficient,
    FTest,
    GlmFit,
    LmFit,
    partial_f_test,
    wald_tests,
)
from qbank.generators.shared.models.r_syntax import Node, deparse_call
from qbank.generators.shared.printouts.printout import (
    COLUMNS,
    Cell,
    CellName,
    Masks,
    Summary,
)
from qbank.generators.shared.printouts.r_layout import lay_out_tests, lay_out_vector
from qbank.generators.shared.printouts.r_numbers import (
    format_number,
    format_numbers,
    format_p_values,
    signif,
    zap_small,
)
from qbank.grader.errors import InputError

MOST_RESIDUALS_LISTED = 5  # degrees of freedom
_DIGITS = 4
_QUARTILES = ("Min", "1Q", "Median", "3Q", "Max")

_Cells = dict[CellName, Cell]
_Shown = Mapping[CellName, str]


@dataclass(frozen=True)
class RSummary(Summary):
    software = "R"

    formula: Node | None = None
    n_dropped: int = 0

    def render(
        self,
        masks: Masks | None = None,
        *,
        residuals: bool = True,
        withheld: Collection[CellName] = (),
    ) -> str:
        """The printout, without blank lines around it. Stars hint at a masked p-value."""
        shown = self._shown(masks)
        stars = not any(cell[0] == "p" for cell in masks or ())
        blocks = [
            self._call(),
            self._residuals(shown) if residuals else "",
            "Coefficients:\n" + self.coefficient_table(masks, stars=stars),
            self._lm_footer(shown) if self.model == "lm" else self._glm_footer(shown),
        ]
        return "\n\n".join(filter(None, blocks))

    def coefficient_table(self, masks: Masks | None = None, *, stars: bool = False) -> str:
        shown = self._shown(masks)
        headings = "Estimate", "Std. Error", f"{self.letter} value", f"Pr(>|{self.letter}|)"
        columns = [
            (heading, [shown[column, term] for term in self.terms])
            for column, heading in zip(COLUMNS, headings, strict=True)
        ]
        p_values = [self["p", term].value for term in self.terms]
        return lay_out_tests(self.terms, columns, p_values, stars=stars)

    def _call(self) -> str:
        if self.formula is None:
            return ""
        family = ['family = "binomial"'] if self.model == "glm" else []
        return "Call:\n" + deparse_call(self.model, self.formula, *family, "data = data")

    def _residuals(self, shown: _Shown) -> str:
        names = [name[1] for name in shown if name[0] == "residual"]
        if not names:
            return ""
        title, gap = ("Residuals:", 1) if self.model == "lm" else ("Deviance Residuals:", 2)
        return f"{title}\n{lay_out_vector(names, [shown['residual', n] for n in names], gap)}"

    def _missingness(self) -> list[str]:
        noun = "observation" if self.n_dropped == 1 else "observations"
        return [f"  ({self.n_dropped} {noun} deleted due to missingness)"] if self.n_dropped else []

    def _lm_footer(self, shown: _Shown) -> str:
        lines = []
        if "rse" in shown:
            lines += [
                f"Residual standard error: {shown['rse']} on {shown['df']} degrees of freedom"
            ]
        lines += self._missingness()
        if "f" in shown:
            lines += [
                f"Multiple R-squared:  {shown['r2']},\tAdjusted R-squared:  {shown['adj_r2']}",
                f"F-statistic: {shown['f']} on {shown['f_df1']} and {shown['f_df2']} DF,"
                f"  p-value: {shown['f_p']}",
            ]
        return "\n".join(lines)

    def _glm_footer(self, shown: _Shown) -> str:
        rows = {"    Null": ("null_deviance", "null_df"), "Residual": ("deviance", "df")}
        width = max(len(shown["null_deviance"]), len(shown["deviance"]))
        df_width = max(len(shown["null_df"]), len(shown["df"]))
        lines = ["(Dispersion parameter for binomial family taken to be 1)", ""]
        lines += [
            f"{title} deviance: {shown[deviance]:>{width}}"
            f"  on {shown[df]:>{df_width}}  degrees of freedom"
            for title, (deviance, df) in rows.items()
        ]
        lines += [*self._missingness(), f"AIC: {shown['aic']}"]
        if "iterations" in shown:
            lines += ["", f"Number of Fisher Scoring iterations: {shown['iterations']}"]
        return "\n".join(lines)


def summary(fit: LmFit | GlmFit) -> RSummary:
    """R's summary(fit)."""
    cells = _residual_cells(fit) | _coefficient_cells(fit.coefficients)
    if isinstance(fit, LmFit):
        cells |= _error_cells(fit.rse, fit.df)
        if fit.f_test:
            cells |= _overall_fit_cells(fit.r2, fit.f_test)
    else:
        cells |= _deviance_cells(fit.null_deviance, fit.null_df, fit.deviance, fit.df, fit.aic)
        cells["iterations"] = _count(fit.iterations)
    model: Literal["lm", "glm"] = "lm" if isinstance(fit, LmFit) else "glm"
    return RSummary(cells, model, fit.terms, fit.design.formula.written, fit.design.n_dropped)


def lm_summary_from(
    estimates: Mapping[str, float],
    errors: Mapping[str, float],
    *,
    df: int,
    rse: float | None = None,
    r2: float | None = None,
) -> RSummary:
    """A printout from published numbers. Lines that do not follow from them are left out."""
    coefficients = _given_coefficients(estimates, errors, df)
    cells = _coefficient_cells(coefficients)
    if rse is not None:
        cells |= _error_cells(rse, df)
    slopes = len(coefficients) - (INTERCEPT in coefficients)
    if r2 is not None and slopes:
        if not 0 <= r2 < 1:
            raise InputError(f"R-squared must be at least 0 and below 1, not {r2}.")
        cells |= _overall_fit_cells(r2, partial_f_test(1, df + slopes, 1 - r2, df))
    return RSummary(cells, "lm", tuple(coefficients))


def glm_summary_from(
    estimates: Mapping[str, float],
    errors: Mapping[str, float],
    *,
    null_deviance: float,
    null_df: int,
    deviance: float,
) -> RSummary:
    """A printout from the published numbers of a logistic regression on ungrouped data."""
    coefficients = _given_coefficients(estimates, errors, None)
    df = null_df + (INTERCEPT in coefficients) - len(coefficients)
    aic = deviance + 2 * len(coefficients)
    cells = _coefficient_cells(coefficients)
    cells |= _deviance_cells(null_deviance, null_df, deviance, df, aic)
    return RSummary(cells, "glm", tuple(coefficients))


def _given_coefficients(
    estimates: Mapping[str, float], errors: Mapping[str, float], df: int | None
) -> dict[str, Coefficient]:
    if not estimates or estimates.keys() != errors.keys():
        raise InputError("Give one estimate and one standard error for each term.")
    if df is not None and df < 1:
        raise InputError(f"The residual degrees of freedom must be at least 1, not {df}.")
    # Taken for a slope, a plain "Intercept" would put the degrees of freedom out by one.
    terms = [
        INTERCEPT if term.strip("()").casefold() == "intercept" else term for term in estimates
    ]
    return wald_tests(terms, estimates.values(), [errors[term] for term in estimates], df)


def _coefficient_cells(coefficients: Mapping[str, Coefficient]) -> _Cells:
    estimates = [row.estimate for row in coefficients.values()]
    errors = [row.se for row in coefficients.values()]
    statistics = [row.statistic for row in coefficients.values()]
    p_values = [row.p_value for row in coefficients.values()]
    # Estimates and errors share one format, which the smallest of them decides.
    smallest = min(abs(value) for value in estimates + errors if value)
    decimals = max(1, _DIGITS - 1 - math.floor(math.log10(smallest)))
    shared = format_numbers([round(value, decimals) for value in estimates + errors], _DIGITS)
    tests = format_numbers([round(value, _DIGITS - 1) for value in statistics], _DIGITS)
    return (
        _column("estimate", coefficients, shared[: len(estimates)], estimates)
        | _column("se", coefficients, shared[len(estimates) :], errors)
        | _column("statistic", coefficients, tests, statistics)
        | _column("p", coefficients, format_p_values(p_values, _DIGITS - 1), p_values)
    )


def _residual_cells(fit: LmFit | GlmFit) -> _Cells:
    if fit.df > MOST_RESIDUALS_LISTED:
        names, values = list(_QUARTILES), np.quantile(fit.residuals, [0, 0.25, 0.5, 0.75, 1])
    else:
        names, values = [str(row + 1) for row in fit.design.rows], fit.residuals
    zapped = (
        zap_small(values, _DIGITS + 1)
        if fit.df > MOST_RESIDUALS_LISTED or isinstance(fit, GlmFit)
        else values
    )
    return _column("residual", names, format_numbers(zapped, _DIGITS), values)


def _error_cells(rse: float, df: int) -> _Cells:
    return {"rse": Cell(format_number(signif(rse, _DIGITS)), rse), "df": _count(df)}


def _overall_fit_cells(r2: float, test: FTest) -> _Cells:
    adj_r2 = 1 - (1 - r2) * (test.df1 + test.df2) / test.df2
    figures = {"r2": r2, "adj_r2": adj_r2, "f": test.statistic}
    return {
        **{name: Cell(f"{x:{_DIGITS + 1}.{_DIGITS}g}", x) for name, x in figures.items()},
        "f_df1": _count(test.df1),
        "f_df2": _count(test.df2),
        "f_p": Cell(format_p_values([test.p_value], _DIGITS)[0], test.p_value),
    }


def _deviance_cells(
    null_deviance: float, null_df: int, deviance: float, df: int, aic: float
) -> _Cells:
    null_text, text = format_numbers([null_deviance, deviance], _DIGITS + 1)
    return {
        "null_deviance": Cell(null_text, null_deviance),
        "null_df": _count(null_df),
        "deviance": Cell(text, deviance),
        "df": _count(df),
        "aic": Cell(format_number(aic, _DIGITS + 1), aic),
    }


def _count(value: int) -> Cell:
    return Cell(str(value), value)


def _column(name: str, rows: Iterable[str], texts: list[str], values: Iterable[float]) -> _Cells:
    cells = zip(rows, texts, values, strict=True)
    return {(name, row): Cell(text, float(value)) for row, text, value in cells}
