"""Finds columns that give the target away, and rows that are copies of other rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.reviewing.stats.linear import f_test, refit, row_squares

_MOST_SUSPECTS = 4
_GIVES_AWAY, _GIVE_AWAY_TOGETHER = 0.9, 0.97
_CUTS_ERROR_BY = 3.0
_PREDICTIVE = 0.1
_BY_CHANCE = 0.001
_STANDS_OUT = 0.05
# By what the other features are like, and for one, two or more suspects.
_ENOUGH = {"causes": (0.1, 0.25, 0.5), "one": (0.35, 0.55, 0.75), "echoes": (0.42, 0.7, 0.85)}


@dataclass(frozen=True)
class Leak:
    suspects: list[str]
    alone: float
    """R² of the suspects."""
    without: float
    """R² of the other features."""
    added: float
    """The share of the suspects' error that the other features remove."""


class Fits:
    """The fit of a target to any set of features, from one small triangle."""

    def __init__(self, X: Array, y: Array, groups: dict[str, list[int]]) -> None:
        table = np.column_stack([X, y])
        table -= table.mean(axis=0)
        self.rows, self.groups = len(y), groups
        self.R: Array = np.asarray(np.linalg.qr(table, mode="r"))
        self.R /= np.maximum(np.linalg.norm(self.R, axis=0), 1e-300)
        self.y = self.R[:, -1]

    def columns(self, names: list[str]) -> Array:
        return self.R[:, [j for name in names for j in self.groups[name]]]

    def unexplained(self, names: list[str]) -> float:
        return max(refit(self.columns(names), self.y).sse, 1e-24)

    def adjusted(self, names: list[str]) -> float:
        df = max(self.rows - 1 - self.columns(names).shape[1], 1)
        return 1 - self.unexplained(names) * (self.rows - 1) / df

    def rankings(self) -> list[list[str]]:
        """The features by how much the full fit needs them, and by what each explains alone."""
        line = refit(self.R[:, :-1], self.y)
        needs = line.coefficients**2 / row_squares(line.whitener)
        return [
            sorted(self.groups, key=lambda name: -needs[self.groups[name]].max()),
            sorted(self.groups, key=lambda name: self.unexplained([name])),
        ]


def find_leak(fits: Fits, most: int = _MOST_SUSPECTS, strict: bool = False) -> Leak | None:
    """The fewest features that give the target away and leave nothing for predictive others.

    `strict` is for transformed columns, where a poor scale can pass for noise.
    """
    rankings = fits.rankings()
    for count in range(1, min(most, len(fits.groups) - 1) + 1):
        for ranking in rankings:
            leak = _judge(fits, ranking[:count], ranking[count:])
            if leak and (not strict or (leak.alone > 0.98 and leak.without > 0.3)):
                return leak
    return None


def _judge(fits: Fits, suspects: list[str], others: list[str]) -> Leak | None:
    left = fits.unexplained(suspects)
    if 1 - left < (_GIVES_AWAY if len(suspects) == 1 else _GIVE_AWAY_TOGETHER):
        return None
    rest, width = fits.columns(others), fits.columns(others).shape[1]
    df = fits.rows - fits.R.shape[1]
    honest, full = fits.unexplained(others), fits.unexplained(suspects + others)
    without = fits.adjusted(others)
    if (
        df < (5 if len(suspects) == 1 else 20)
        or without < _PREDICTIVE
        or honest < _CUTS_ERROR_BY * left
    ):
        return None
    if f_test(1 - honest, width, honest, fits.rows - 1 - width) > _BY_CHANCE:
        return None
    if left < 1e-16:
        return Leak(suspects, 1.0, without, 0.0)

    # If the suspects are the target plus noise, the others know nothing of them but the target.
    index = fits.y - refit(fits.columns(suspects), fits.y).residuals
    given_target = refit(fits.y[:, None], index).sse
    given_both = refit(np.column_stack([fits.y, rest]), index).sse
    if (
        given_target > 1.03 * given_both
        and f_test(given_target - given_both, width, given_both, df) < _BY_CHANCE
    ):
        return None
    if left > 1.5 * full and f_test(left - full, width, full, df) < 0.05:
        return None
    # A true cause also makes its neighbours redundant, but they say less than a leak's causes do.
    if without < _enough(fits, suspects, others):
        return None
    # Where the noise is not tiny, the direction shows: the others predict y better than its copy.
    direction = np.log(given_both / given_target * left / full) * fits.rows
    if left > 0.01 and direction < (-4 if without > 0.7 or left < 0.04 else 1):
        return None
    return Leak(suspects, 1 - left, without, 1 - full / left)


def _enough(fits: Fits, suspects: list[str], others: list[str]) -> float:
    """The R² that the other features must reach without the suspects."""
    shares = np.array([max(fits.adjusted([name]), 0.0) for name in others])
    odds = np.sort(shares / np.maximum(1 - shares, 1e-12))
    together = 1 / max(1 - fits.adjusted(others), 1e-12) - 1
    if odds[:-1].sum() < 0.1 * odds[-1]:
        kind = "one"
    else:
        # Separate causes say more together than apart; echoes of one cause say less.
        kind = "causes" if odds.sum() < 0.93 * together else "echoes"
    # Parts that cancel, such as a start and an end, would leave echoes with little to predict.
    cancel = np.sum(refit(fits.columns(suspects), fits.y).coefficients ** 2) > 1.2
    enough = _ENOUGH[kind][max(min(len(suspects), 3) - 1 - int(cancel), 0)]
    if kind != "echoes":
        return enough
    # In a family of correlated features, any one is predicted by the rest. A leak stands out.
    family = [name for name, share in zip(others, shares, strict=True) if share >= shares.max() / 4]
    columns = fits.columns(family)
    count = columns.shape[1]
    rho = (np.abs(columns.T @ columns).sum() - count) / max(count * (count - 1), 1)
    as_a_member = count * rho**2 / (1 + (count - 1) * rho)
    return max(enough, min(as_a_member + _STANDS_OUT + 0.8 / np.sqrt(fits.rows), 0.85))


def find_copies(X: Array, y: Array, fitted: Array) -> tuple[Array, float]:
    """The rows that repeat an earlier row, and how many would do so by coincidence."""
    levels = np.unique(y)
    if len(levels) == len(y):
        return np.empty(0, int), 0.0
    features = np.zeros(len(y), np.uint64)
    for column in X.T:
        features = _mix(features, column)
    copies = _repeats(_mix(features, y))
    if not len(copies):
        return copies, 0.0
    # Coarse values coincide. Deal the noise out afresh, and count how often.
    deal = np.random.RandomState(0).permutation(len(y))
    again = fitted + (y - fitted)[deal]
    step = np.diff(levels).min() if len(levels) > 1 else 1.0
    chance = (
        y[deal],
        np.clip(levels[0] + np.round((again - levels[0]) / step) * step, levels[0], levels[-1]),
    )
    return copies, float(max(len(_repeats(_mix(features, target))) for target in chance))


def _mix(hashes: Array, column: Array) -> Array:
    mixed = (hashes ^ (column + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))


def _repeats(hashes: Array) -> Array:
    return np.flatnonzero(pd.Series(hashes).duplicated())
