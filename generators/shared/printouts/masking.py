"""Which cells of a summary() to hide, so that each can be recovered and none stands elsewhere."""

import math
from collections.abc import Sequence

from qbank.authoring import Draft
from qbank.generators.shared.models.design_matrix import INTERCEPT
from qbank.generators.shared.printouts.printout import COLUMNS, CellName, Summary
from qbank.generators.shared.printouts.sources import Source

MOST_MASKED = 20
_FOOTERS = {
    "lm": ("df", "rse", "r2", "adj_r2", "f"),
    "glm": ("null_deviance", "null_df", "deviance", "df", "aic"),
}
_KINDS = list(dict.fromkeys([*COLUMNS, *_FOOTERS["lm"], *_FOOTERS["glm"]]))
_SHUFFLES = 30
_NEED_EACH_OTHER = ({"deviance", "aic"}, {"null_df", "df"})
_SMALLEST_STATISTIC = 0.1  # below it, too few digits are printed to recover a cell from


def choose_masks(q: Draft, source: Source, count: int) -> list[CellName]:
    """The cells in reading order. `masked` pins how many and `cells` which, as in "se:age"."""
    table = source.table
    maskable = {cell_label(table, cell): cell for cell in _maskable(source)}
    count = q.input("masked", count, within=(0, MOST_MASKED))
    drawn = _varied(q, list(maskable.values()), count)
    labels = q.input("cells", [cell_label(table, cell) for cell in drawn])
    if "cells" not in q.pins:
        q.require(len(drawn) == count, f"at most {len(drawn)} cells of this printout can be masked")
    elif "masked" in q.pins:
        q.require(len(labels) == count, f"masked is {count}, but cells lists {len(labels)}")
    q.inputs["masked"] = len(labels)
    chosen: list[CellName] = []
    for label in labels:
        choices = ", ".join(list(maskable)[-12:])
        q.require(label in maskable, f"{label} cannot be masked; some cells that can: {choices}")
        q.require(_fits(maskable[label], chosen), f"{label} is needed to recover another cell")
        chosen.append(maskable[label])
    return [cell for cell in maskable.values() if cell in chosen]


def kind_of(cell: CellName) -> str:
    return cell if isinstance(cell, str) else cell[0]


def cell_label(table: Summary, cell: CellName) -> str:
    if isinstance(cell, str):
        return cell
    return f"{table.letter if cell[0] == 'statistic' else cell[0]}:{cell[1]}"


def _maskable(source: Source) -> list[CellName]:
    table = source.table
    cells: list[CellName] = [
        (column, term)
        for term in table.terms
        for column in COLUMNS
        if abs(table["statistic", term].value) >= _SMALLEST_STATISTIC
        and (column != "p" or table["p", term].value > 1e-5)
    ]
    cells += [name for name in _FOOTERS[table.model] if name in table.cells]
    if "null_deviance" in cells and not (source.fit and INTERCEPT in table.terms):
        cells.remove("null_deviance")  # it follows from the sizes of the two classes
    if "r2" in cells and not 0.05 < table["r2"].value < 0.99:
        # Four printed digits no longer tie R-squared to the RSE and to F.
        cells = [cell for cell in cells if cell not in ("r2", "f")]
    return [cell for cell in cells if not _stands_elsewhere(table, cell)]


def _stands_elsewhere(table: Summary, cell: CellName) -> bool:
    """Balanced groups share a standard error, and a lone slope its p-value with the F test."""
    size = abs(table[cell].value)
    tolerance = 0 if kind_of(cell) in _FOOTERS["glm"] else 2e-3
    return any(
        math.isclose(abs(other.value), size, rel_tol=tolerance, abs_tol=1e-6 * size)
        for name, other in table.cells.items()
        if name != cell and (cell, name) != ("df", "f_df2")
    )


def _varied(q: Draft, cells: list[CellName], count: int) -> list[CellName]:
    """Cells of the exam's kinds, which the student then meets in the exam's order."""
    on_offer = {kind_of(cell) for cell in cells}
    kinds = [kind for kind in q.tasks.sample(_KINDS) if kind in on_offer]
    # Different kinds for as long as possible, with one from the table and one from the footer.
    leading = [
        *[kind for kind in kinds if kind in COLUMNS][:1],
        *[kind for kind in kinds if kind not in COLUMNS][:1],
    ]
    kinds.sort(key=lambda kind: kind not in leading)
    drawn = _of_kinds(q, cells, kinds * count, count)
    wanted = q.tasks.agree("kinds", list(map(kind_of, drawn)))
    for _ in range(_SHUFFLES):
        if list(map(kind_of, drawn)) == wanted:
            break
        drawn = _of_kinds(q, cells, wanted, count)
    return drawn


def _of_kinds(q: Draft, cells: list[CellName], kinds: list[str], count: int) -> list[CellName]:
    chosen: list[CellName] = []
    shuffled = q.sample(cells)
    for kind in kinds:
        free = [cell for cell in shuffled if kind_of(cell) == kind and _fits(cell, chosen)]
        chosen += free[: len(chosen) < count]
    return sorted(chosen, key=cells.index)


def _fits(cell: CellName, chosen: Sequence[CellName]) -> bool:
    if isinstance(cell, tuple):
        return all(other[1] != cell[1] for other in chosen if isinstance(other, tuple))
    return all(other != cell and {cell, other} not in _NEED_EACH_OTHER for other in chosen)
