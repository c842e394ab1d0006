"""Smoothing splines and local linear regression, for drawing real fits."""

import numpy as np
from numpy.typing import NDArray


class SmoothingSpline:
    """Minimises RSS + penalty × ∫g''², for distinct `x` in increasing order."""

    def __init__(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> None:
        self.x, self.y = x, y
        gaps = np.diff(x)
        differences = np.diff(np.diff(np.eye(len(x)), axis=0) / gaps[:, None], axis=0)
        neighbours = np.diag(gaps[1:-1] / 6, 1)
        overlaps = np.diag((gaps[:-1] + gaps[1:]) / 3) + neighbours + neighbours.T
        # The natural spline through the values g has the roughness g'Kg.
        K = differences.T @ np.linalg.solve(overlaps, differences)
        self.roughness, self.shapes = np.linalg.eigh(K)
        self.roughness[:2] = 0  # straight lines, but for rounding error

    def df(self, penalty: float) -> float:
        return float(np.sum(1 / (1 + penalty * self.roughness)))

    def penalty_for(self, df: float) -> float:
        """Roughly: it is rounded for the paper anyway."""
        penalties = np.geomspace(100 / self.roughness[2], 0.01 / self.roughness[-1], 60)
        return float(np.exp(np.interp(df, [self.df(p) for p in penalties], np.log(penalties))))

    def curve(self, penalty: float, grid: NDArray[np.float64]) -> NDArray[np.float64]:
        from scipy.interpolate import CubicSpline  # slow to import, and only figures need it

        fitted = self.shapes @ (self.shapes.T @ self.y / (1 + penalty * self.roughness))
        return np.asarray(CubicSpline(self.x, fitted, bc_type="natural")(grid))


def neighbour_count(span: float, n: int) -> int:
    return int(round(span * n, 9))


def local_linear(
    x: NDArray[np.float64], y: NDArray[np.float64], span: float, grid: NDArray[np.float64]
) -> NDArray[np.float64]:
    """R's loess(degree = 1) at each point of `grid`."""
    offsets = x - grid[:, None]
    radius = np.sort(abs(offsets))[:, [neighbour_count(span, len(x)) - 1]]
    weights = np.maximum(1 - abs(offsets / radius) ** 3, 0) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    centre = (weights * offsets).sum(axis=1)
    centred = offsets - centre[:, None]
    slope = (weights * centred) @ y / (weights * centred**2).sum(axis=1)
    return np.asarray(weights @ y - slope * centre)
