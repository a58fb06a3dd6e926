"""Data for lesson 05. Anscombe's quartet is his invention; the rest is simulated."""

from functools import cache
from statistics import NormalDist

import numpy as np

from olslab.arrays import Array
from olslab.keys import random_for

PATTERNS = ("curve", "funnel", "heavy tails", "runs in time", "groups", "nothing wrong")
_PRACTICE_PATTERNS = {
    "practice 1": "runs in time",
    "practice 2": "nothing wrong",
    "practice 3": "heavy tails",
}
_STRETCHES, _PER_STRETCH = 10, 16
_ROWS = _STRETCHES * _PER_STRETCH

# F. J. Anscombe (1973), The American Statistician 27.
_ANSCOMBE_X = (10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5)
_ANSCOMBE = {
    "I": (_ANSCOMBE_X, (8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68)),
    "II": (_ANSCOMBE_X, (9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74)),
    "III": (_ANSCOMBE_X, (7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73)),
    "IV": (
        (8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8),
        (6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89),
    ),
}


def anscombe() -> dict[str, tuple[Array, Array]]:
    """Four sets of eleven points `(x, y)` that share their line and its statistics."""
    return {name: (np.array(x, float), np.array(y)) for name, (x, y) in _ANSCOMBE.items()}


def depot_log(n: int = 400, seed: int = 0) -> tuple[Array, Array]:
    """`(km, minutes)` of mostly short trips: 8 + 3 km, plus noise of half a minute for each km."""
    random = np.random.RandomState(seed)
    km = 1 + 14 * random.uniform(size=n) ** 3
    return km, 8 + 3 * km + random.normal(0, 0.5 * km)


def motorway_trips() -> tuple[Array, Array]:
    """`(km, minutes)` of trips on which each further km is quicker than the last."""
    random = np.random.RandomState(2)
    km = random.uniform(1, 30, 90)
    return km, 8 + 3 * km - 0.045 * km**2 + random.normal(0, 1.6, 90)


def spells_of_traffic(days: int = 100, seed: int = 0) -> Array:
    """Each day's mean duration. It has no trend, but 90 % of a day's delay lingers to the next."""
    delays = np.random.RandomState(seed).normal(0, 1, days)
    delays[0] /= np.sqrt(1 - 0.9**2)
    for day in range(1, days):
        delays[day] += 0.9 * delays[day - 1]
    return 30 + delays


@cache
def normal_scores(n: int) -> Array:
    """The middles, by area, of `n` equally likely slices of the standard normal bell."""
    return np.array([NormalDist().inv_cdf((place + 0.5) / n) for place in range(n)])


def trips_with(pattern: str, random: np.random.RandomState) -> tuple[Array, Array]:
    """`(km, minutes)` in order of time, with one of `PATTERNS` and no trace of the others."""
    place = (np.arange(_ROWS) + random.uniform(size=_ROWS)) / _ROWS
    # Every stretch of distances is dealt the same spread of noise, so chance draws no pattern.
    by_size = random.uniform(size=(_PER_STRETCH, _STRETCHES)).argsort(axis=1)
    hands = normal_scores(_ROWS)[by_size + _STRETCHES * np.arange(_PER_STRETCH)[:, None]].T
    noise = np.concatenate([random.permutation(hand) for hand in hands])
    order, flip = random.permutation(_ROWS), random.choice([-1, 1])
    if pattern == "curve":
        noise = noise + flip * 22 * (place - 0.5) ** 2
    elif pattern == "funnel":
        noise = noise * (1.2 + flip * 2 * (place - 0.5))
    elif pattern == "heavy tails":
        noise = np.sinh(1.5 * noise.clip(-2.2, 2.2)) / 2 + noise / 4
    elif pattern == "groups":
        sides = [random.permutation([-1, -1, 1, 1]) for _ in range(_ROWS // 4)]
        noise = 0.6 * noise + 3 * np.concatenate(sides)
    elif pattern == "runs in time":
        wave = np.sin(np.linspace(0, random.uniform(16, 28), _ROWS) + random.uniform(0, 7))
        order = noise.argsort()[(wave + random.normal(0, 0.22, _ROWS)).argsort().argsort()]
    km = 1 + 9 * place
    return km[order], (8 + 3 * km + noise)[order]


def residual_plots(key: str) -> dict[str, tuple[Array, Array]]:
    """`(fitted, residuals)` in order of time: three practice fits, and five made from the key."""
    shared, own = random_for("", "practice patterns"), random_for(key, "patterns")
    logs = {label: trips_with(pattern, shared) for label, pattern in _PRACTICE_PATTERNS.items()}
    # One pattern is in the pack twice, so the last plot cannot be named by elimination.
    pack = own.permutation([*PATTERNS, own.choice(PATTERNS)])
    logs |= {label: trips_with(pack[place], own) for place, label in enumerate("ABCDE")}
    fits = {label: np.polyval(np.polyfit(km, y, 1), km) for label, (km, y) in logs.items()}
    return {label: (fitted, logs[label][1] - fitted) for label, fitted in fits.items()}
