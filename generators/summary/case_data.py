"""The one data set behind a supervised case problem, and what its models have in common.

The story is that of a `Study`, whose predictors come in this order: a number, a two-level factor
that may interact with it, two numbers whose effects may bend, and the others.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from qbank.authoring import Draft
from qbank.generators.shared.models.fits import GlmFit, LmFit
from qbank.generators.shared.models.r_variables import Floats
from qbank.generators.shared.models.studies import Columns, Predictor, Study
from qbank.generators.shared.models.tree_fitting import fit_tree
from qbank.generators.shared.models.trees import Case, Node
from qbank.generators.summary.assembly import lasting_choices

VALIDATION_ROWS, TEST_ROWS = 300, 700
TREE_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24)
SMALL_TREE = 5  # leaves


class Errors(NamedTuple):
    """Mean squared errors. For a 0/1 response these are Brier scores."""

    training: float
    validation: float
    test: float


@dataclass(frozen=True)
class Tuning:
    """One method at several settings, from the most rigid to the most flexible."""

    settings: Sequence[int]
    errors: Sequence[Errors]

    @property
    def best(self) -> int:
        return int(np.argmin([errors.validation for errors in self.errors]))

    @property
    def setting(self) -> int:
        return self.settings[self.best]

    @property
    def chosen(self) -> Errors:
        return self.errors[self.best]


@dataclass
class CaseData(ABC):
    """Models are fitted when first needed, so that a redraw wastes little."""

    study: Study
    truth: str
    rows: Columns  # for training, then for validation, then for testing
    seed: int  # for the methods that are random
    left_out: str = ""  # a method that this case does not compare

    winners: ClassVar[dict[str, str]]  # the method that each truth favours
    held_out: ClassVar = VALIDATION_ROWS, TEST_ROWS
    classes: ClassVar[Sequence[str]] = ()
    smallest_leaf: ClassVar[int]
    score: ClassVar[str]  # what the mean squared error is called

    @property
    @abstractmethod
    def linear(self) -> LmFit | GlmFit:
        """The model of `formula`."""

    @abstractmethod
    def errors_of(self, method: str) -> Errors: ...

    @classmethod
    def draw_truth(cls, q: Draft, **weights: int) -> str:
        """Each method is favoured equally often, unless it has a weight other than 1."""
        methods = dict.fromkeys(cls.winners.values(), 1) | weights
        method = lasting_choices(q).choice(np.repeat([*methods], [*methods.values()]))
        drawn = q.pick([truth for truth, winner in cls.winners.items() if winner == method])
        return q.input("truth", drawn, options=list(cls.winners))

    @property
    def methods(self) -> list[str]:
        return [m for m in dict.fromkeys(self.winners.values()) if m != self.left_out]

    @property
    def winner(self) -> str:
        return self.winners[self.truth]

    @property
    def focus(self) -> Predictor:
        """The number whose slope may differ between the factor's levels."""
        return self.study.predictors[0]

    @property
    def factor(self) -> Predictor:
        return self.study.predictors[1]

    @property
    def pair(self) -> Sequence[Predictor]:
        return self.study.predictors[2:4]

    @property
    def dummy(self) -> str:
        """R's name for the indicator of the factor's second level."""
        return self.factor.name + self.factor.levels[1]

    @property
    def product(self) -> str:
        """R's name for the interaction's coefficient."""
        return f"{self.focus.name}:{self.dummy}"

    @property
    def names(self) -> list[str]:
        return [predictor.name for predictor in self.study.predictors]

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.names if name != self.factor.name]

    def formula(self, others: Sequence[str] | None = None) -> str:
        """With the interaction, and by default with every other predictor."""
        terms = [f"{self.focus.name} * {self.factor.name}", *(others or self.names[2:])]
        return f"{self.study.response.name} ~ {' + '.join(terms)}"

    @cached_property
    def x(self) -> Floats:
        return self.matrix(self.rows)

    @property
    def y(self) -> Floats:
        return self.rows[self.study.response.name]

    @property
    def n(self) -> int:
        """The size of the training set."""
        return len(self.y) - VALIDATION_ROWS - TEST_ROWS

    @property
    def training(self) -> tuple[Floats, Floats]:
        return self.x[: self.n], self.y[: self.n]

    @property
    def train(self) -> Columns:
        return {name: column[: self.n] for name, column in self.rows.items()}

    def new_case(self, q: Draft, suits: Callable[[Case], object] = lambda case: True) -> Case:
        """A row of the test set."""
        places = q.sample(range(-TEST_ROWS, 0), 100)
        cases = ({name: self.rows[name][at].item() for name in self.names} for at in places)
        case: Case = next(filter(suits, cases), {})
        q.require(case, "no row of the test set makes a fair question")
        return case

    def matrix(self, rows: Columns | Case) -> Floats:
        """A column for each predictor, with the factor as 0 or 1."""
        coded = {**rows, self.factor.name: rows[self.factor.name] == self.factor.levels[1]}
        return np.column_stack([coded[name] for name in self.names]).astype(float)

    def errors(self, predictions: Any) -> Errors:
        """`predictions` are for every row."""
        sets = np.split((self.y - predictions) ** 2, [self.n, -TEST_ROWS])
        return Errors(*(float(squares.mean()) for squares in sets))

    @cached_property
    def trees(self) -> Tuning:
        """On a 0/1 response, RSS splits as Gini does, and a leaf's mean is a probability."""
        x, y = self.training
        errors = [self.errors(y.mean())]
        for leaves in TREE_SIZES[1:]:
            tree = DecisionTreeRegressor(
                max_leaf_nodes=leaves, min_samples_leaf=self.smallest_leaf, random_state=0
            )
            errors.append(self.errors(tree.fit(x, y).predict(self.x)))
        return Tuning(TREE_SIZES, errors)

    @cached_property
    def small_tree(self) -> Node:
        return fit_tree(
            *self.training,
            self.names,
            leaves=SMALL_TREE,
            smallest_leaf=self.smallest_leaf,
            max_depth=3,
            classes=self.classes,
            levels={self.factor.name: self.factor.levels},
        )
