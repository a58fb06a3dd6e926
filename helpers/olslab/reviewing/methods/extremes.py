"""Tells new values that lie beyond the fitted ones from the few that any fresh sample has."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.regression import skewness

_LEAST_TAIL, _MOST_TAIL = 12, 100
_LONG_TAIL = 0.6


def beyond_edge(old: Array, new: Array, allowed: float) -> tuple[Array, bool]:
    """The new values above every old one, and whether a like sample would rarely go so far."""
    top, span = old.max(), np.ptp(old)
    beyond = new > top + thresholds.EDGE_MARGIN * span
    if not beyond.any():
        return beyond, False
    clear = new[new > top + thresholds.CLEAR_STEP * span]
    if len(clear) and len(old) < thresholds.SMALL_TABLE:
        return beyond, True
    # In a like sample, every order of the old and the new values is as likely.
    left = len(new) - np.arange(beyond.sum())
    chance = np.exp(np.log(left / (len(old) + left)).sum())
    if len(clear):
        chance = min(chance, _chance_of_reaching(old, np.sort(clear)[::-1], len(new)))
    return beyond, bool(chance < allowed)


def _chance_of_reaching(old: Array, furthest: Array, draws: int) -> float:
    """By an exponential tail fitted to the top values (Weissman, 1978).

    A long tail is fitted in logarithms, which is Hill's (1975) estimator.
    """
    count = int(np.clip(len(old) // 8, min(_LEAST_TAIL, len(old) // 2), _MOST_TAIL))
    ordered = np.sort(old)
    # Whole numbers may tie at the top, and their tail still goes on.
    half_step = np.diff(np.unique(ordered)).min(initial=np.ptp(old)) / 2
    values = np.r_[ordered[-count - 1 :], furthest] + half_step * (
        np.arange(count + 1 + len(furthest)) > 0
    )
    if skewness(old) > _LONG_TAIL and values[0] > ordered[0]:
        values = np.log(values - ordered[0])
    scale = max(
        float(np.mean(values[1 : count + 1] - values[0])),
        np.finfo(float).eps * abs(values[0]),
        np.finfo(float).tiny,
    )
    steps, reached = (
        np.minimum((values[count + 1 :] - values[count]) / scale, 1e6),
        np.arange(1, len(furthest) + 1),
    )
    past_edge = np.cumsum(np.log((draws + 1 - reached) / (len(old) + reached)))
    return float(
        np.exp(np.min(past_edge - count * np.log1p(reached * steps / count) + np.log(reached)))
    )
