"""Tells whether the target or skewed features want a logarithm, by Box and Cox (1964)."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.regression import skewness
from olslab.reviewing.subject import Subject


def skewed_terms(subject: Subject, keep: Array) -> list[int]:
    """The columns of the plain terms that are positive and have a long upper tail."""
    columns = [term.columns[0] for term in subject.terms if term.kind == "number"]
    positive = [j for j in columns if subject.X[:, j].min() > 0]
    return [j for j in positive if skewness(subject.X[keep, j]) > thresholds.SKEWED]


def in_logarithms(subject: Subject, keep: Array) -> Subject | None:
    """The model in logarithms, if the rows `keep` clearly prefer it."""
    X, y, skewed = subject.X.copy(order="F"), subject.y, skewed_terms(subject, keep)
    X[:, skewed] = np.log(X[:, skewed])
    # Each option has the mean logarithm of its Jacobian, which puts it in the target's units.
    options = [(subject.changed(X=X), 0.0)] * bool(skewed)
    if y.min() >= 0:
        logged = np.log(y + (y[y > 0].min() if y.min() == 0 else 0))
        for design in [subject.X, *[X] * bool(skewed)]:
            options.append((subject.changed(X=design, y=logged), float(logged[keep].mean())))

    def cost(option: tuple[Subject, float]) -> float:
        return float(np.log(max(option[0].fit_where(keep).sigma, option[0].round_off))) + option[1]

    best = min(options, key=cost, default=None)
    return best[0] if best and cost((subject, 0.0)) - cost(best) > thresholds.LOG_GAIN else None
