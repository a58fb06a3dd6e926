"""Tells new values that lie beyond the fitted ones from the few that any fresh sample has."""

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing.stats.linear import percentiles, refit

MARGIN = 0.05
"""The share of the fitted range by which a value must pass its edge to count."""
_SMALL_TABLE = 30
_GLARING = 5


def beyond_edge(old: Array, new: Array, allowed: float) -> tuple[Array, bool]:
    """The new values above every old one, and whether a like sample would rarely go so far."""
    top, span = old.max(), np.ptp(old)
    beyond = new > top + MARGIN * span
    if not beyond.any():
        return beyond, False
    if len(old) < _SMALL_TABLE and new.max() > top + 4 * MARGIN * span:
        # So few rows say little about chance, and as little about the line out there.
        return beyond, True
    furthest = np.sort(new[beyond])[::-1]
    counts = np.arange(1, len(furthest) + 1)
    left = len(new) + 1 - counts
    # In a like sample, every order of the old and new values is as likely.
    too_many = np.log(left / (len(old) + left)).sum()
    # A bound on the chance that the furthest one, two, three... all get as far as they do.
    steps, evidence = _steps_out(np.sort(old), furthest)
    past_edge = np.cumsum(np.log(left / (len(old) + counts)))
    too_far = past_edge - evidence * np.log1p(counts * steps / evidence) + np.log(counts)
    # A value about a whole range past the edge is costly to miss, so it needs less evidence.
    too_far -= np.log(_GLARING) * (furthest > top + 0.9 * span)
    well_past = furthest > top + 4 * MARGIN * span
    return beyond, bool(too_far[well_past].min(initial=too_many) < np.log(allowed))


def rank_distances(old: Array, new: Array) -> tuple[Array, Array]:
    """Mahalanobis distances of the old and the new rows, with each column made normal by rank.

    A skewed column's long tail stretches plain distances, and hides a new combination.
    """
    scores = np.ones((len(old) + len(new), 1 + old.shape[1]))
    for j, column in enumerate(old.T):
        scores[:, 1 + j] = special.ndtri(percentiles(np.r_[column, new[:, j]], column))
    leverage = refit(scores[: len(old)], scores[: len(old), 0]).leverage(scores)
    leverage[: len(old)] /= np.maximum(1 - leverage[: len(old)], 0.01)
    found = distances(leverage, len(old))
    return found[: len(old)], found[len(old) :]


def distances(leverage: Array, rows: int) -> Array:
    """Mahalanobis distances from the centre of the fitted rows."""
    return np.sqrt(np.maximum(rows * leverage - 1, 0.0))


def _steps_out(ordered: Array, values: Array) -> tuple[Array, int]:
    """How far past the top each value is, in steps that each thin the tail by a factor of e.

    Also the number of top values from which the length of a step was learnt.
    """
    count = min(max(len(ordered) // 8, min(len(ordered) // 2, 12)), 100)
    gaps = np.diff(np.unique(ordered))
    # Whole numbers may tie at the top, and their tail still goes on.
    half_step = gaps.min() / 2 if len(gaps) > 1 else 0.0
    tail = np.r_[ordered[-count - 1 :], ordered[-1] + half_step, values]
    middle, spread = np.median(ordered), ordered.std()
    if spread and tail[0] > middle:
        z = (ordered - ordered.mean()) / spread
        skew, kurtosis = np.mean(z**3), np.mean(z**4)
        # Put the tail on a scale where it falls off exponentially. Few rows can hide a long one.
        many = len(ordered) >= 80
        if skew > (0.95 if many else 0.7) and middle > ordered[0]:
            tail = np.log((tail - ordered[0]) / (middle - ordered[0])) ** (1.4 if many else 1)
        else:
            light = kurtosis < 3.7 and skew < 0.75 if many else kurtosis < 2
            power = 0.4 if kurtosis > 4.2 else 1 if not light else 1.5 if kurtosis > 2 else 3
            tail = np.minimum((tail - middle) / spread, 1e6) ** power
    top = tail[count]
    step = max(float(np.mean(tail[1 : count + 1] - tail[0])), tail[count + 1] - top, 1e-150)
    return (tail[count + 2 :] - top) / step, count
