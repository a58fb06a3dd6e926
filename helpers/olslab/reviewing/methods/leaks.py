"""Finds features that were worked out from the target."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.regression import LeastSquares, f_test, ratio, standardised
from olslab.reviewing.subject import Subject

_LEAST_ROWS = 12
_MOST_BANDS = _MOST_FACTORS = 30
_ROWS = 500
_TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "logarithm": np.log,
    "logarithm, after adding 1": np.log1p,
    "square root": np.sqrt,
    "reciprocal": np.reciprocal,
}


@dataclass(frozen=True)
class Leak:
    kind: str
    """One of "function", "bands", "sum", "product", "copy" and "exact"."""
    columns: list[str]
    unexplained: float
    """The share of the target's variance that they leave."""
    detail: str = ""


def find_leak(subject: Subject) -> Leak | None:
    y = subject.response.values
    numbers = {
        name: own.values
        for name, own in subject.variables.items()
        if not own.levels and np.isfinite(own.values).all() and np.ptp(own.values)
    }
    found = _bands(subject) or _function(y, numbers)
    # A square or a product stands for the columns that it is made from, so it is no evidence.
    made = [
        term.columns[term.kind == "curve" :]
        for term in subject.terms
        if term.kind in ("curve", "product")
    ]
    derived = {subject.names[j] for columns in made for j in columns} - {
        term.name for term in subject.terms if term.kind == "curve"
    }
    numbers = {name: own for name, own in numbers.items() if name not in derived}
    if not found and 0 < len(numbers) <= len(y) - _LEAST_ROWS / 2:
        X, names = np.column_stack(list(numbers.values())), list(numbers)
        # Rounding spoils the logarithms of the smallest values.
        found, positive = _combination(X, y, names, "sum"), y > max(np.median(y), 0) / 10
        logged = X[positive].min(axis=0, initial=np.inf) > 0
        if (
            not found
            and logged.any()
            and positive.sum() > max(len(y) / 2, len(names) + _LEAST_ROWS)
        ):
            X = X[positive]
            X[:, logged] = np.log(X[:, logged])
            found = _combination(X, np.log(y[positive]), names, "product")
    if not found and len(y) >= 2 * _LEAST_ROWS:
        found = _ratio(y, numbers)
    if not found and subject.fit.df and subject.fit.sigma <= subject.round_off:
        return Leak("exact", list(subject.variables), 0.0)
    return found


def _function(y: Array, numbers: dict[str, Array]) -> Leak | None:
    """A column that is the target on another scale."""
    if not numbers or len(np.unique(y)) < _LEAST_ROWS:
        return None
    Z = standardised(np.column_stack(list(numbers.values())))
    straight = 1 - (standardised(y) @ Z / len(y)) ** 2
    for name, transform in _TRANSFORMS.items():
        with np.errstate(all="ignore"):
            other = transform(y)
        if np.isfinite(other).all():
            left = 1 - (standardised(other) @ Z / len(y)) ** 2
            j = int(left.argmin())
            if (
                left[j] < thresholds.LEAK_EXACT * min(1, 100 * straight[j])
                and straight[j] > thresholds.LEAK_EXACT
            ):
                return Leak("function", [list(numbers)[j]], float(left[j]), name)
    return None


def _ratio(y: Array, numbers: dict[str, Array]) -> Leak | None:
    """Two columns whose ratio gives the target, as in 100 * (1 - part / whole)."""
    names = [name for name, own in numbers.items() if own.min() > 0][:_MOST_FACTORS]
    if len(names) < 2 or not np.ptp(y[:_ROWS]):
        return None
    X, z = np.column_stack([numbers[name][:_ROWS] for name in names]), standardised(y[:_ROWS])
    left = np.array([1 - (z @ standardised(X / own[:, None]) / len(z)) ** 2 for own in X.T])
    pair = list(np.unravel_index(np.nan_to_num(left, nan=1.0).argmin(), left.shape))
    best, straight = float(left[pair[0], pair[1]]), LeastSquares(X[:, pair], z).sse / len(z)
    if best < min(thresholds.LEAK_RATIO, thresholds.LEAK_CLOSER * straight):
        return Leak("product", [names[j] for j in pair[::-1]], max(best, 0.0))
    return None


def _bands(subject: Subject) -> Leak | None:
    """A column whose levels cut the range of the target into pieces."""
    order = np.argsort(subject.response.values)
    y = subject.response.values[order]
    for name, column in subject.variables.items():
        values = column.values[order]
        cuts = np.flatnonzero(np.diff(values)) + 1
        if not 0 < len(cuts) < min(_MOST_BANDS, len(y) / _LEAST_ROWS):
            continue
        bands, few = np.split(y, cuts), thresholds.FEW_ROWS
        if len(np.unique(values)) < len(bands) or min(len(bands[0]), len(bands[-1])) < few:
            continue
        spans = y[few:] - y[:-few]
        across = np.median(spans[np.minimum(cuts - few // 2 - 1, len(spans) - 1)])
        if np.all(y[cuts] > y[cuts - 1]) and across < thresholds.BAND_GAP * np.median(spans):
            within = np.concatenate([band - band.mean() for band in bands])
            return Leak("bands", [name], float(within.var() / y.var()))
    return None


def _combination(X: Array, y: Array, names: list[str], kind: str) -> Leak | None:
    """A few columns that give the target, and leave nothing for features that do predict it.

    A true cause can do that too. A leak also shows equal weights, as a sum has, or makes features
    needless that predict the target much better than they predict one another.
    """
    full, total = LeastSquares(X, y), float(y.var() * len(y))
    if not total or full.sse > thresholds.LEAK_CLOSE * total:
        return None
    floor = max(full.sse, thresholds.LEAK_EXACT**2 * total)
    growth = (full.slopes / np.sqrt(np.sum(full.whitener[1:] ** 2, axis=1))) ** 2 / floor
    needed = [
        j
        for j, own in zip(full.columns, growth, strict=True)
        if own > thresholds.LEAK_NEEDED + 10 / full.df
    ]
    others = [j for j in range(len(names)) if j not in needed]
    if not needed:
        return None
    few = LeastSquares(X[:, needed], y)
    left, weights = few.sse / total, np.abs(few.slopes)
    if few.sigma**2 > (1 + thresholds.LEAK_NEEDED) * floor / full.df:
        return None
    columns = [names[j] for j in needed]
    equal = len(needed) > 1 and np.ptp(weights) < thresholds.LEAK_EQUAL * weights.mean()
    is_plain = (
        min(abs(weights.mean() * count - 1) for count in (1, len(needed))) < thresholds.LEAK_EQUAL
    )
    if equal and is_plain and left < thresholds.LEAK_IDENTITY:
        return Leak(kind, columns, left)
    if not others:
        return None
    rest = LeastSquares(X[:, others], y)
    unexplained = rest.sigma**2 / y.var(ddof=1)
    p_value = f_test(total - rest.sse, len(rest.columns), rest.sse, rest.df)
    if unexplained > 1 - thresholds.LEAK_OTHERS or p_value > thresholds.LEAK_ALPHA:
        return None
    if equal or left < thresholds.LEAK_EXACT**2:
        return Leak(kind if len(needed) > 1 else "copy", columns, left)
    spreads = X[:, others][:, rest.columns].var(axis=0) * rest.df
    among_peers = 1 / np.max(np.sum(rest.whitener[1:] ** 2, axis=1) * spreads)
    beyond = ratio(unexplained, min(among_peers, 1.0) if len(others) > 1 else 0.6)
    if len(needed) > 1 or left >= thresholds.LEAK_CLOSER * unexplained:
        return None
    replaces_many = (
        len(others) >= thresholds.LEAK_MANY and left < thresholds.LEAK_NEAR * unexplained
    )
    is_copy = replaces_many or beyond < thresholds.LEAK_BEYOND_PEERS
    return Leak("copy", columns, left) if is_copy else None
