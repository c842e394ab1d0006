"""Ask for the masked cells of a summary(). The wording is in questions/shared/printout.md.

reading = mask_summary(q, Source.of(q, fit, study), 3)
reading["se", "age"]  # as the student has it: printed, or their answer to an earlier part
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from scipy.special import ndtr, stdtr

from qbank.authoring import NON_NEGATIVE, POSITIVE, PROBABILITY, Draft, Value, constant, log, sqrt
from qbank.generators.shared.models.design_matrix import INTERCEPT
from qbank.generators.shared.models.studies import places
from qbank.generators.shared.printouts.masking import cell_label, choose_masks, kind_of
from qbank.generators.shared.printouts.printout import CellName
from qbank.generators.shared.printouts.r_summary import MOST_RESIDUALS_LISTED
from qbank.generators.shared.printouts.sources import Source

_UNKNOWN = constant(math.nan)  # a route that uses it is left out
_RECOVERED_WITHIN = 0.02
_SYMBOLS = {
    "estimate": r"\hat\beta",
    "se": r"\mathrm{SE}",
    "p": r"p\text{-value}",
    "df": r"\mathrm{df}",
    "rse": r"\mathrm{RSE}",
    "r2": "R^2",
    "adj_r2": r"R^2_{\mathrm{adj}}",
    "f": "F",
    "null_deviance": "D_0",
    "null_df": r"\mathrm{df}_0",
    "deviance": "D",
    "aic": r"\mathrm{AIC}",
}


@dataclass
class Blank:
    """A masked cell, for the template."""

    id: str
    kind: str
    label: str
    term: str
    answer: Value
    hidden: str  # what the software printed
    facts: dict[str, Value]  # what the prompt supplies


class Reading:
    """The numbers of a printout as a student has them."""

    def __init__(self, q: Draft, source: Source, masked: Sequence[CellName]) -> None:
        self.q, self.source, self.table = q, source, source.table
        self.labels = {cell: f"[{ascii_uppercase[at]}]" for at, cell in enumerate(masked)}
        self.blanks: list[Blank] = []
        self.prints_residuals = True
        self.withheld: set[CellName] = set()  # what later parts ask for
        self.facts: dict[str, Value] = {}
        self._known: dict[CellName, Value] = {}
        self.letter = self.table.letter
        self.slopes = [term for term in self.table.terms if term != INTERCEPT]
        self.has_intercept = INTERCEPT in self.table.terms
        self.k = q.printed("coefficient_count", len(self.table.terms), "k")
        self.p = q.printed("slope_count", len(self.slopes), "p")

    def __getitem__(self, cell: CellName) -> Value:
        if cell not in self._known:
            if cell in self.labels or cell not in self.table.cells:
                return _UNKNOWN
            name, text = f"cell_{len(self._known)}", f"{self.table[cell].printed:f}"
            self._known[cell] = self.q.printed(name, text, self.symbol(cell))
        return self._known[cell]

    def symbol(self, cell: CellName) -> str:
        return _SYMBOLS.get(kind_of(cell), self.letter)

    def fact(self, name: str) -> Value:
        """A number that some prompt supplies, or one that voids any route through it."""
        return self.facts.get(name, _UNKNOWN)

    @property
    def n(self) -> int:
        return int(self.table["df"].value) + len(self.table.terms)

    @property
    def shows_n(self) -> bool:
        """With few degrees of freedom, R numbers the residuals."""
        numbered = self.source.fit is not None and self.source.fit.df <= MOST_RESIDUALS_LISTED
        return numbered or "n" in self.facts or "ones" in self.facts

    @property
    def text(self) -> str:
        masks = dict(self.labels)
        if "df" in masks and "f_df2" in self.table.cells:
            masks["f_df2"] = masks["df"]
        return self.table.render(masks, residuals=self.prints_residuals, withheld=self.withheld)

    def supply(self, name: str, number: float, symbol: str, decimals: int = 0) -> Value:
        if name not in self.facts:
            self.facts[name] = self.q.printed(f"stated_{name}", number, symbol, decimals=decimals)
        return self.facts[name]

    def ask(self, cell: CellName, formula: Value, *routes: Value, **options: Any) -> None:
        """Accept the formula, any other route, and the number that is hidden."""
        q, hidden, kind = self.q, self.table[cell], kind_of(cell)
        label = cell_label(self.table, cell)
        q.require(_recovers(formula, hidden.value), f"{label} cannot be recovered accurately")
        repeats = sum(blank.kind == kind for blank in self.blanks)
        id = label.partition(":")[0].replace("_", "-") + (f"-{repeats + 1}" if repeats else "")
        if kind in ("df", "null_df"):
            answer = q.count(id, formula, self.symbol(cell), **options)
        else:
            also: list[Value | float] = [*routes, hidden.value]
            also += [float(hidden.printed)] * _recovers(float(hidden.printed), hidden.value)
            answer = q.ask(id, formula, self.symbol(cell), also=also, **options)
        self._known[cell] = answer
        term = "" if isinstance(cell, str) else self.table.name(cell[1])
        facts = dict(self.facts)
        self.blanks.append(Blank(id, kind, self.labels[cell], term, answer, hidden.text, facts))


def mask_summary(q: Draft, source: Source, count: int) -> Reading:
    """Ask for `count` cells. The template gets the result as `reading`."""
    reading = Reading(q, source, choose_masks(q, source, count))
    for cell in reading.labels:
        if isinstance(cell, tuple):
            _ask_in_table(reading, *cell)
        elif source.table.model == "lm":
            _ask_in_lm_footer(reading, cell)
        else:
            _ask_in_glm_footer(reading, cell)
    q.show(reading=reading)
    return reading


def _recovers(formula: Value | float, hidden: float) -> bool:
    return math.isclose(formula, hidden, rel_tol=_RECOVERED_WITHIN)


def _ask_in_table(r: Reading, column: str, term: str) -> None:
    cell = column, term
    b, se, t = r["estimate", term], r["se", term], r["statistic", term]
    # With one slope, F is the square of its t.
    sign = int(math.copysign(1, r.table["estimate", term].value))
    root_f = sign * sqrt(r["f"]) if r.slopes == [term] else _UNKNOWN
    if column == "estimate":
        r.ask(cell, t * se, root_f * se, figures=3, mistakes={"divided": t / se})
    elif column == "se":
        wrong = {"inverted": t / b, "multiplied": t * b}
        r.ask(cell, b / t, b / root_f, figures=3, within=POSITIVE, mistakes=wrong)
    elif column == "statistic":
        r.ask(cell, b / se, root_f, decimals=2, mistakes={"inverted": se / b})
    else:
        size = abs(float(t))
        below = ndtr(size) if r.letter == "z" else stdtr(r.table["df"].value, size)
        symbol = rf"P({r.letter.upper()} \le \lvert {r.letter} \rvert)"
        name = f"below_{len(r.blanks)}"
        below = r.facts["below"] = r.q.printed(name, below, symbol, decimals=places(1 - below, 4))
        r.facts["size"] = constant(repr(t).lstrip("-"))
        wrong = {"one-sided": 1 - below}
        r.ask(cell, 2 * (1 - below), figures=3, within=PROBABILITY, mistakes=wrong)


def _ask_in_lm_footer(r: Reading, cell: str) -> None:
    true_rss = r.table["rse"].value ** 2 * r.table["df"].value
    df, p, r2, adjusted, f = r["df"], r.p, r["r2"], r["adj_r2"], r["f"]
    t_squared = r["statistic", r.slopes[0]] ** 2 if len(r.slopes) == 1 else _UNKNOWN
    if cell == "df":
        n = r.supply("n", r.n, "n")
        wrong = {"no-intercept": n - p} if r.has_intercept else {}
        r.ask(cell, n - r.k, mistakes=wrong | ({"one-slope": n - 2} if r.k > 2 else {}))
        return
    if cell == "rse":
        rss = r.supply("rss", true_rss, r"\mathrm{RSS}", places(true_rss, 6))
        wrong = {"no-root": rss / df, "divided-by-n": sqrt(rss / (df + r.k))}
        r.ask(cell, sqrt(rss / df), figures=3, within=POSITIVE, mistakes=wrong)
        return
    if cell == "r2":
        true_tss = true_rss / (1 - r.table["r2"].value)
        r.supply("tss", true_tss, r"\mathrm{TSS}", places(true_tss, 6))
    rebuilt_rss = df * r["rse"] ** 2
    rss, tss = r.facts.get("rss", rebuilt_rss), r.fact("tss")
    # Every way to 1 - R², the share of the variation that is left unexplained.
    left = [
        rss / tss,
        rebuilt_rss / tss,
        (1 - adjusted) * df / (df + p),
        df / (df + p * f),
        df / (df + t_squared),
    ]
    if cell == "r2":
        wrong = {"unexplained": left[0], "copied": adjusted}
        r.ask(cell, *(1 - share for share in left), within=PROBABILITY, mistakes=wrong)
    elif cell == "adj_r2":
        routes = [1 - share * (df + p) / df for share in (1 - r2, *left)]
        wrong = {"upside-down": 1 - (1 - r2) * df / (df + p), "copied": r2}
        r.ask(cell, *routes, within=(None, 1), mistakes=wrong)
    else:
        routes = [((1 - share) / p) / (share / df) for share in left]
        wrong = {"no-df": r2 / (1 - r2)}
        if r.has_intercept:
            wrong["with-intercept"] = (r2 / r.k) / ((1 - r2) / df)
        formula = r2 / (1 - r2) * (df / p)
        r.ask(cell, formula, *routes, figures=3, within=NON_NEGATIVE, mistakes=wrong)


def _ask_in_glm_footer(r: Reading, cell: str) -> None:
    k, p = r.k, r.p
    if cell == "null_deviance":
        assert r.source.fit
        count = int(r.source.fit.design.response.values.sum())
        ones, zeros = r.supply("ones", count, "n_1"), r.supply("zeros", r.n - count, "n_0")
        n = r.q.printed("class_total", r.n, "n")
        likelihood = ones * log(ones / n) + zeros * log(zeros / n)
        wrong = {"not-doubled": -likelihood}
        r.ask(cell, -2 * likelihood, decimals=1, within=NON_NEGATIVE, mistakes=wrong)
    elif cell == "null_df":
        r.ask(cell, r["df"] + p, mistakes={"intercept": r["df"] + k} if r.has_intercept else {})
    elif cell == "df":
        wrong = {"intercept": r["null_df"] - k} if r.has_intercept else {}
        r.ask(cell, r["null_df"] - p, mistakes=wrong)
    else:
        aic, deviance = r["aic"], r["deviance"]

        def across(penalty: Value) -> Value:
            return deviance + penalty if cell == "aic" else aic - penalty

        wrong = {"single-penalty": across(k)}
        if r.has_intercept:
            wrong["no-intercept"] = across(2 * p)
        r.ask(cell, across(2 * k), decimals=2, within=NON_NEGATIVE, mistakes=wrong)
