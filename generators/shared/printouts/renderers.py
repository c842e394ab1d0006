"""Every printout that a generator can show, from whichever software the student has."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from qbank.authoring import Draft
from qbank.generators.shared.models.design_matrix import Design
from qbank.generators.shared.models.fits import GlmFit, LmFit
from qbank.generators.shared.models.patsy_names import coefficient_names, in_python
from qbank.generators.shared.models.penalised import Array, LassoCV
from qbank.generators.shared.models.r_syntax import Node, deparse
from qbank.generators.shared.printouts import python_tables, r_tables
from qbank.generators.shared.printouts.printout import Comparison, Summary
from qbank.generators.shared.printouts.python_summary import python_summary


@dataclass(frozen=True)
class Renderer:
    """`summary` and `comparison` take R's table, which holds the unrounded numbers."""

    summary: Callable[[Summary, LmFit | GlmFit | None], Summary]
    comparison: Callable[[Comparison], Comparison]
    expression: Callable[[Node], str]
    term_names: Callable[[Design], Mapping[str, str]]
    # The session, then the errors and their standard errors as it prints them, at min and 1se.
    lasso_cv: Callable[[LassoCV], tuple[str, Sequence[str], Sequence[str]]]
    coefficients: Callable[[Sequence[str], Mapping[str, Array]], str]
    subsets: Callable[[Sequence[str], Sequence[Collection[int]]], str]
    fit_components: Callable[..., str]
    component_sizes: Callable[..., str]
    loadings: Callable[..., str]


_RENDERERS = {
    "r": Renderer(
        summary=lambda table, _: table,
        comparison=lambda table: table,
        expression=deparse,
        term_names=lambda design: {term: term for term in design.columns},
        lasso_cv=r_tables.lasso_cv,
        coefficients=r_tables.coefficients,
        subsets=r_tables.subsets,
        fit_components=r_tables.fit_components,
        component_sizes=r_tables.component_sizes,
        loadings=r_tables.loadings,
    ),
    "python": Renderer(
        summary=python_summary,
        comparison=python_tables.comparison,
        expression=in_python,
        term_names=coefficient_names,
        lasso_cv=python_tables.lasso_cv,
        coefficients=python_tables.coefficients,
        subsets=python_tables.subsets,
        fit_components=python_tables.fit_components,
        component_sizes=python_tables.component_sizes,
        loadings=python_tables.loadings,
    ),
}


def renderer(q: Draft) -> Renderer:
    return _RENDERERS[q.software]
