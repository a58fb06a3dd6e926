"""Other models. Each learns from `A` and `y` alone, and predicts for the rows of `new`."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing.stats.curves import extend, find_curves
from olslab.reviewing.stats.linear import refit, rough_coefficients, row_squares


def least_squares(A: Array, y: Array, new: Array) -> Array:
    return new @ refit(A, y).coefficients


def ridge(A: Array, y: Array, new: Array) -> Array:
    """With the penalty that generalised cross-validation picks."""
    means = A.mean(axis=0)
    centred, target = A - means, y - y.mean()
    squares, directions = np.linalg.eigh(centred.T @ centred)
    squares, pulls = np.maximum(squares, 0), target @ centred @ directions
    inverses = 1 / (squares + len(y) * np.logspace(-8, 1, 28)[:, None])
    sse = target @ target - (2 * inverses - squares * inverses**2) @ pulls**2
    best = np.argmin(sse / (len(y) - 1 - inverses @ squares) ** 2)
    return y.mean() + (new - means) @ directions @ (inverses[best] * pulls)


def huber(A: Array, y: Array, new: Array) -> Array:
    coefficients = rough_coefficients(A, y)
    for _ in range(6):
        sizes = np.abs(y - A @ coefficients)
        bound = max(2 * float(np.median(sizes)), 1e-300)
        roots = np.sqrt(bound / np.maximum(sizes, bound))
        coefficients = rough_coefficients(A * roots[:, None], y * roots)
    return new @ coefficients


def curved(A: Array, y: Array, new: Array) -> Array:
    curves = find_curves(A, y, floor=1e-9 * float(y.std()))
    return least_squares(extend(A, curves), y, extend(new, curves))


def tree(A: Array, y: Array, new: Array) -> Array:
    """A small regression tree on the line's residuals, which finds steps and pockets."""
    from sklearn.tree import DecisionTreeRegressor

    line = refit(A, y)
    scale = max(line.sigma, 1e-300)
    model = DecisionTreeRegressor(
        max_depth=5, min_samples_leaf=max(5, len(y) // 50), ccp_alpha=12 / len(y), random_state=0
    )
    model.fit(A, line.residuals / scale)
    return new @ line.coefficients + scale * model.predict(new.clip(A.min(axis=0), A.max(axis=0)))


def neighbours(A: Array, y: Array, new: Array) -> Array:
    count = int(np.clip(np.sqrt(len(y)) / 2, 2, 10))
    distances = row_squares(A) - 2 * new @ A.T
    return y[np.argpartition(distances, count - 1, axis=1)[:, :count]].mean(axis=1)
