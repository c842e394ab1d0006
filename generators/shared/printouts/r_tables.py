"""What R prints for a lasso, a best subset selection and principal components."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from qbank.generators.shared.models.penalised import Array, LassoCV
from qbank.generators.shared.printouts.r_layout import lay_out_matrix
from qbank.generators.shared.printouts.r_numbers import format_numbers

_SUMMARY_ROWS = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")


def lasso_cv(fit: LassoCV) -> tuple[str, Sequence[str], Sequence[str]]:
    """The session, then the errors and their standard errors as it prints them, at min and 1se."""
    rows = [fit.best, fit.one_se]
    columns = {
        "Lambda": fit.lambdas[rows].tolist(),
        "Index": [row + 1 for row in rows],
        "Measure": fit.error[rows].tolist(),
        "SE": fit.standard_error[rows].tolist(),
        "Nonzero": [len(fit.kept(row)) for row in rows],
    }
    cells = {
        name: [text.strip() for text in format_numbers(column, digits=4)]
        for name, column in columns.items()
    }
    table = lay_out_matrix(["min", "1se"], list(cells.items()))
    session = f"> cv.glmnet(x, y, alpha = 1)\nMeasure: Mean-Squared Error\n\n{table}"
    return session, cells["Measure"], cells["SE"]


def coefficients(names: Sequence[str], fits: Mapping[str, Array]) -> str:
    """A sparse matrix with a column for each fit, whose intercept comes before its slopes."""
    columns = [(heading, _sparse(values)) for heading, values in fits.items()]
    title = f'{len(names) + 1} x {len(fits)} sparse Matrix of class "dgCMatrix"'
    return f"{title}\n{lay_out_matrix(['(Intercept)', *names], columns)}"


def _sparse(values: Array) -> list[str]:
    """A zero is a dot, just left of the decimal points."""
    texts = format_numbers(values)
    dot = "." + " " * len("".join(texts[0].partition(".")[1:]))
    return [text if x else dot for x, text in zip(values, texts, strict=True)]


def subsets(names: Sequence[str], models: Sequence[Collection[int]]) -> str:
    """The table of stars in the summary of leaps::regsubsets."""
    columns = [
        (name.ljust(3), [('"*"' if j in model else '" "').ljust(len(name)) for model in models])
        for j, name in enumerate(names)
    ]
    table = lay_out_matrix([f"{len(model)}  ( 1 )" for model in models], columns)
    return f"> fit <- regsubsets(y ~ ., data = study)\n> summary(fit)$outmat\n{table}"


def fit_components(frame: str, scaled: bool = True) -> str:
    return f"> pca <- prcomp({frame}, scale. = {str(scaled).upper()})"


def component_sizes(variances: Array, *, proportions: bool = True) -> str:
    """R's summary(), or only its row of standard deviations."""
    shares = variances / variances.sum()
    rows = np.sqrt(variances), shares.round(5), shares.cumsum().round(5)
    shown = len(rows) if proportions else 1
    columns = [
        (f"PC{at}", format_numbers(column, 4)[:shown])
        for at, column in enumerate(zip(*rows, strict=True), 1)
    ]
    table = lay_out_matrix(_SUMMARY_ROWS[:shown], columns)
    return f"> summary(pca)\nImportance of components:\n{table}"


def loadings(names: Sequence[str], loadings: Array, masked: tuple[int, int] | None = None) -> str:
    """R's round(rotation[, 1:2], 3), with ? at the `masked` row and column."""
    columns = [format_numbers(column.round(3)) for column in loadings.T[:2]]
    if masked:
        columns[masked[1]][masked[0]] = "?"
    table = lay_out_matrix(names, [(f"PC{at}", cells) for at, cells in enumerate(columns, 1)])
    return f"> round(pca$rotation[, 1:2], 3)\n{table}"
