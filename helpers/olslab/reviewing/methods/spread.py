"""Finds what the spread of the residuals follows: Koenker's (1981) Breusch-Pagan test, on ranks."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.methods.clusters import intraclass
from olslab.reviewing.methods.curves import PREDICTION
from olslab.reviewing.regression import correlation, ranks, ratio, rms, robust_sigma, t_test
from olslab.reviewing.subject import Subject

_MOST_FEATURES, _RANGES = 40, 5
# Funnels are far more common than other shapes, and get this share of the false alarms.
_FUNNELS = 0.8


@dataclass(frozen=True)
class Spread:
    name: str
    along: Array
    is_funnel: bool
    widening: float
    """The standard deviation in the widest third of the rows, over that in the narrowest."""
    p_value: float
    """Corrected for the search."""
    scale: Array
    """Each row's standard deviation, over that of an average row."""

    @property
    def matters(self) -> bool:
        return self.p_value < thresholds.SPREAD_ALPHA and self.widening >= thresholds.SPREAD_WARN


def find_spread(subject: Subject, keep: Array) -> Spread:
    """The clearest change of spread among the rows `keep`."""
    fit = subject.fit_where(keep)
    free = fit.leverage < thresholds.OWN_FIT
    rows, residuals = np.flatnonzero(keep)[free], fit.studentised[free]
    squares = np.minimum(
        residuals**2, (thresholds.WINSORISE_AT * (robust_sigma(residuals) or 1.0)) ** 2
    )
    terms = [t for t in subject.terms if t.kind in ("number", "curve") or len(t.columns) == 1]
    axes = {term.name: subject.axis(term) for term in terms[:_MOST_FEATURES]}
    if len(axes) != 1 or len(subject.terms) > 1:
        axes[PREDICTION] = fit.predict(subject.X, subject.levels())
    if subject.time and np.isfinite(subject.time.values).all():
        axes.setdefault(subject.time.name, subject.time.values)

    tried = []
    for name, along in axes.items():
        order = ranks(along)
        r = correlation(order[rows], squares)
        p_value = t_test(r * np.sqrt(len(rows)), 10 * len(rows))
        tried.append((p_value * len(axes) / _FUNNELS, -abs(r), name, True, order))
        # Levene's (1960) test among a few ranges finds any other shape, such as a bow tie.
        bins = np.minimum(order * _RANGES, _RANGES - 1).astype(np.intp)
        share, p_value = intraclass(np.sqrt(squares), bins[rows])
        sums, counts = (np.bincount(bins[rows], own, _RANGES) for own in (squares, None))
        shape = (sums / np.maximum(counts, 1))[bins]
        tried.append((p_value * len(axes) / (1 - _FUNNELS), -share, name, False, shape))
    p_value, _, name, is_funnel, shape = min(tried, key=lambda own: own[:2])

    low, high = np.quantile(shape[rows], [1 / 3, 2 / 3])
    if low == high:  # Most rows share one value.
        thirds = [shape[rows] == low, shape[rows] != low]
    else:
        thirds = [shape[rows] <= low, shape[rows] >= high]
    narrow, wide = sorted(rms(np.sqrt(squares[third])) for third in thirds)
    scale = _smoothed(shape, rows, np.abs(residuals))
    return Spread(name, axes[name], is_funnel, ratio(wide, narrow), min(p_value, 1.0), scale)


def _smoothed(shape: Array, rows: Array, sizes: Array) -> Array:
    """Local means of the absolute residuals, joined by straight lines."""
    count = int(np.clip(len(rows) // 25, 2, 10))
    edges = np.quantile(shape[rows], np.linspace(0, 1, count + 1)[1:-1])
    _, bins = np.unique(np.searchsorted(edges, shape[rows]), return_inverse=True)
    counts = np.bincount(bins)
    scale = np.interp(
        shape, np.bincount(bins, shape[rows]) / counts, np.bincount(bins, sizes) / counts
    )
    return np.maximum(scale / (scale.mean() or 1.0), 0.05)
