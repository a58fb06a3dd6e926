"""Turns predictions of a transformed target, such as its logarithm, into the target's own units."""

from collections.abc import Callable

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.subject import Subject, shared

_Function = Callable[[Array], Array]
_PAIRS: list[tuple[_Function, _Function]] = [
    (np.positive, np.positive),
    (np.log, np.exp),
    (np.log1p, np.expm1),
    (np.sqrt, lambda values: np.maximum(values, 0) ** 2),
]
_QUANTILES = (np.arange(20) + 0.5) / 20


def own_units(subject: Subject) -> tuple[str, Array]:
    """The name and the values of what errors are measured in."""
    if _inverse(subject):
        return subject.response.name, subject.response.values
    return subject.target, subject.y


def in_own_units(subject: Subject, predicted: Array) -> Array:
    """The inverse alone would give a median. Duan's (1983) smearing makes it a mean."""
    inverse = _inverse(subject)
    if inverse is None or np.array_equal(subject.y, subject.response.values):
        return predicted
    residuals = (subject.y - subject.fitted)[subject.sample_rows]
    shifts = np.quantile(residuals - residuals.mean(), _QUANTILES)
    with np.errstate(over="ignore"):
        return np.asarray(sum(inverse(predicted + shift) for shift in shifts) / len(shifts))


@shared
def _inverse(subject: Subject) -> _Function | None:
    """Found from the values, because an estimator's transformer has no formula to read."""
    rows = subject.sample_rows
    raw, y = subject.response.values[rows], subject.y[rows]
    for forward, backward in _PAIRS:
        with np.errstate(all="ignore"):
            made = forward(raw)
        if np.isfinite(made).all() and np.ptp(made):
            slope = np.cov(y, made)[0, 1] / y.var(ddof=1)
            level = made.mean() - slope * y.mean()
            if np.abs(level + slope * y - made).max() <= thresholds.SINGLE_PRECISION * np.ptp(made):
                return lambda values: backward(level + slope * values)
    order = np.argsort(y)
    steps = np.diff(raw[order])
    if (steps >= 0).all() or (steps <= 0).all():
        return lambda values: np.interp(values, y[order], raw[order])
    return None
