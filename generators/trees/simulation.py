"""Data for a story that lists its `predictors`, and either a response `range` or two `classes`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Predictor(NamedTuple):
    """A row of a story's `predictors`."""

    name: str
    about: str
    low: float
    high: float
    effect: float  # its sign and rough strength
    decimals: int = 0


def predictors_of(story: Any) -> list[Predictor]:
    return [Predictor(*row) for row in story.predictors]


def glossary(story: Any) -> list[str]:
    return [f"*{predictor.name}* ({predictor.about})" for predictor in predictors_of(story)]


def simulate_predictors(rng: np.random.Generator, story: Any, n: int) -> NDArray[Any]:
    columns = [rng.uniform(p.low, p.high, n).round(p.decimals) for p in predictors_of(story)]
    return np.column_stack(columns)


def simulate_response(
    rng: np.random.Generator, story: Any, x: NDArray[Any], noise: float = 0.4
) -> NDArray[Any]:
    """Soft steps in each predictor, and one interaction. Classes are coded 0 and 1."""
    low, high, effect = np.array([(p.low, p.high, p.effect) for p in predictors_of(story)]).T
    steps = np.tanh(4 * ((x - low) / (high - low) - rng.uniform(0.35, 0.65, len(effect))))
    terms = steps * effect * rng.uniform(0.7, 1.3, len(effect))
    signal = terms.sum(axis=1) + rng.uniform(-0.6, 0.6) * terms[:, :2].prod(axis=1)
    score = signal / np.linalg.norm(effect) + rng.normal(0, noise, len(x))
    if hasattr(story, "classes"):
        return np.asarray(score > 0, int)
    least, most = story.range
    return np.asarray(np.round(least + (most - least) / (1 + np.exp(-1.3 * score))))


def simulate(
    rng: np.random.Generator, story: Any, n: int, noise: float = 0.4
) -> tuple[NDArray[Any], NDArray[Any], list[str]]:
    """The predictors, the response and the predictors' names."""
    x = simulate_predictors(rng, story, n)
    return x, simulate_response(rng, story, x, noise), [p.name for p in predictors_of(story)]
