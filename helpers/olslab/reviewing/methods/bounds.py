"""Tells a target with a limited range: 0/1, a small count, or a pile at a floor or a ceiling."""

from dataclasses import dataclass

import numpy as np

from olslab.reviewing import thresholds
from olslab.reviewing.subject import Subject, shared


@dataclass(frozen=True)
class Bounds:
    kind: str
    """One of "binary", "count", "floor", "ceiling", "share", "positive" and "any"."""
    low: float = -np.inf
    high: float = np.inf
    piled: float = 0.0
    """The share of the rows that lie on a bound."""

    @property
    def is_limited(self) -> bool:
        return self.kind in ("binary", "count", "floor", "ceiling")


@shared
def bounds(subject: Subject) -> Bounds:
    low, high = float(subject.y.min()), float(subject.y.max())
    y = subject.y[subject.sample_rows]
    values, counts = np.unique(y, return_counts=True)
    if len(values) <= 2 and np.isin(subject.y, (low, high)).all():
        return Bounds("binary", low, high, 1.0)
    least = max(thresholds.PILE_SHARE * len(y), thresholds.FEW_ROWS)
    if low == 0 and counts[0] >= least and not np.any(y % 1) and y.mean() <= thresholds.SMALL_COUNT:
        return Bounds("count", 0.0, piled=counts[0] / len(y))
    least = max(least, thresholds.PILE_HEIGHT * counts[1:-1].max(initial=0))
    floor, ceiling = counts[[0, -1]] * (counts[[0, -1]] >= least)
    if floor or ceiling:
        limits = low if floor else -np.inf, high if ceiling else np.inf
        return Bounds(
            "floor" if floor >= ceiling else "ceiling", *limits, (floor + ceiling) / len(y)
        )
    if low >= 0 and 0.9 <= high <= 1:
        return Bounds("share", 0.0, 1.0)
    return Bounds("positive", 0.0) if low >= 0 else Bounds("any")
