"""Simple models to compare with. Each takes training rows, their targets, and rows to predict.

Importing scikit-learn for these would take longer than the rest of `olslab review`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing.regression import row_squares

_HUBER_LIMIT = 1.345  # In standard deviations. It keeps 95 % of the efficiency for normal noise.
_HUBER_STEPS = 30


def ridge(X: Array, y: Array, new: Array, penalties: Sequence[float]) -> Array:
    """With the penalty that has the smallest leave-one-out error."""
    centre = X.mean(axis=0)
    variances, axes = np.linalg.eigh((X - centre).T @ (X - centre))
    scores, centred = (X - centre) @ axes, y - y.mean()
    inverses = 1 / np.add.outer(variances, penalties)
    slopes = (centred @ scores)[:, None] * inverses
    left_out = (centred[:, None] - scores @ slopes) / (1 - 1 / len(y) - scores**2 @ inverses)
    return y.mean() + (new - centre) @ (axes @ slopes[:, row_squares(left_out.T).argmin()])


def huber(basis: Array, y: Array, new: Array) -> Array:
    """Huber's (1981) method of modified residuals. `basis` must have orthonormal columns."""
    coefficients = y @ basis
    for _ in range(_HUBER_STEPS):
        residuals = y - basis @ coefficients
        limit = _HUBER_LIMIT * np.median(np.abs(residuals)) / special.ndtri(0.75)
        coefficients += residuals.clip(-limit, limit) @ basis
    return np.asarray(new @ coefficients)


def nearest_neighbours(X: Array, y: Array, new: Array, count: int) -> Array:
    distances = row_squares(X) - 2 * new @ X.T  # Squared, less a constant for each new row.
    return np.asarray(y[np.argpartition(distances, count - 1, axis=1)[:, :count]].mean(axis=1))


class _Leaf(NamedTuple):
    rows: Array
    new_rows: Array
    gain: float = 0.0
    """The squared error that its best split removes."""
    column: int = 0
    threshold: float = 0.0


def tree(X: Array, y: Array, new: Array, most_leaves: int, fewest_rows: int) -> Array:
    """A regression tree (Breiman and others, 1984) that always makes the best split next."""

    def leaf(rows: Array, new_rows: Array) -> _Leaf:
        return _Leaf(rows, new_rows, *_best_split(X[rows], y[rows], fewest_rows))

    leaves = [leaf(np.arange(len(X)), np.arange(len(new)))]
    while len(leaves) < most_leaves and leaves[-1].gain > 0:
        rows, new_rows, _, column, threshold = leaves.pop()
        low, new_low = X[rows, column] <= threshold, new[new_rows, column] <= threshold
        leaves += [leaf(rows[low], new_rows[new_low]), leaf(rows[~low], new_rows[~new_low])]
        leaves.sort(key=lambda own: own.gain)
    predictions = np.empty(len(new))
    for own in leaves:
        predictions[own.new_rows] = y[own.rows].mean()
    return predictions


def _best_split(X: Array, y: Array, fewest_rows: int) -> tuple[float, int, float]:
    counts = np.arange(fewest_rows, len(y) - fewest_rows + 1)  # Of the rows below a threshold.
    if not len(counts):
        return 0.0, 0, 0.0
    order = np.argsort(X, axis=0)
    values, sums = np.take_along_axis(X, order, 0), (y - y.mean())[order].cumsum(axis=0)
    below, above = values[counts - 1], values[counts]
    gains = sums[counts - 1] ** 2 * (len(y) / counts / (len(y) - counts))[:, None]
    middles = (below + above) / 2
    gains[middles == above] = 0  # No threshold separates equal values.
    best = np.unravel_index(gains.argmax(), gains.shape)
    return float(gains[best]), int(best[1]), float(middles[best])
