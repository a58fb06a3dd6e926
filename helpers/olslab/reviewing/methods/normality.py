"""Shapiro and Wilk's (1965) test, by Royston's (1992) approximations.

Importing `scipy.stats` for it would take several times as long as a small review.
"""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from olslab.arrays import Array

# Royston's polynomials, from the constant term up.
_LAST_WEIGHT = (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056)
_SECOND_LAST_WEIGHT = (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)
_MEAN, _LOG_SPREAD = (-1.5861, -0.31082, -0.083751, 0.0038915), (-0.4803, -0.082676, 0.0030302)
_FEW_LIMIT = (-2.273, 0.459)
_FEW_MEAN = (0.5440, -0.39978, 0.025054, -0.0006714)
_FEW_LOG_SPREAD = (1.3822, -0.77857, 0.062767, -0.0020322)


def shapiro_wilk(values: Array) -> float:
    """The p-value. It is 1 for fewer than six values, or if all are equal."""
    n, ordered = len(values), np.sort(values - values.mean())
    if n < 6 or ordered[0] == ordered[-1]:
        return 1.0
    scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    ends = scores[-2:] / np.linalg.norm(scores)
    ends += [polyval(n**-0.5, own) for own in (_SECOND_LAST_WEIGHT, _LAST_WEIGHT)]
    middle = scores[2:-2] * np.sqrt(1 - 2 * ends @ ends) / np.linalg.norm(scores[2:-2])
    w = (np.r_[-ends[::-1], middle, ends] @ ordered) ** 2 / (ordered @ ordered)
    if w >= 1:
        return 1.0
    if n < 12:
        transformed = -np.log(polyval(n, _FEW_LIMIT) - np.log1p(-w))
        z = (transformed - polyval(n, _FEW_MEAN)) / np.exp(polyval(n, _FEW_LOG_SPREAD))
    else:
        z = (np.log1p(-w) - polyval(np.log(n), _MEAN)) / np.exp(polyval(np.log(n), _LOG_SPREAD))
    return float(special.ndtr(-z))
