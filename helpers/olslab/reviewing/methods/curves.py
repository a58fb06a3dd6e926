"""Searches for a missing curve or interaction, by forward selection among added terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import linalg

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.regression import (
    LeastSquares,
    f_test,
    project_out,
    row_squares,
    side_by_side,
    skewness,
    standardised,
    take_rows,
)
from olslab.reviewing.subject import Subject
from olslab.reviewing.terms import Term

_MOST_CURVES = 4
_MOST_FEATURES = 40
_MOST_LEVELS = 4
_PRODUCTS_TRIED = 12
_KNOTS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
_NEW = 1e-8
PREDICTION = "the prediction"


@dataclass(frozen=True)
class Candidate:
    kind: str
    """One of "logarithm", "square", "spline" and "product"."""
    names: tuple[str, ...]
    """The terms that it is made from."""
    columns: Array
    along: Array
    """What to draw the residuals against."""
    tests: float
    """How many candidates share its part of the false alarms."""


@dataclass(frozen=True)
class Curve:
    candidate: Candidate
    gain: float
    """What it takes off the squared error."""
    p_value: float
    """Corrected for the search."""


class _Remainder:
    """What a fit leaves. Further columns update it, which is much quicker than a new fit."""

    def __init__(self, residuals: Array, leverage: Array, df: int) -> None:
        self.residuals, self.leverage, self.df = residuals, leverage, df
        self.sse = float(residuals @ residuals)
        self.sigma = float(np.sqrt(self.sse / max(df, 1)))

    def after(self, basis: Array) -> "_Remainder":
        """With orthonormal columns that are also orthogonal to those already fitted."""
        residuals = self.residuals - basis @ (self.residuals @ basis)
        return _Remainder(residuals, self.leverage + row_squares(basis), self.df - basis.shape[1])


def find_curves(
    subject: Subject, keep: Array, in_prediction: bool = True
) -> tuple[list[Curve], Curve | None, float]:
    """The missing terms, the best that was tried first, and the size of all that is missing, in σ.

    Only the rows `keep` are tested, but each candidate has its columns for every row.
    """
    first = subject.fit_where(keep)
    candidates = list(_candidates(subject, first, keep, in_prediction))
    if not candidates:
        return [], None, 0.0
    columns = side_by_side(*(own.columns for own in candidates))
    added = first.partial_out(columns if keep.all() else take_rows(columns, keep))
    ends = np.cumsum([own.columns.shape[1] for own in candidates])[:-1]
    fit = _Remainder(first.residuals, first.leverage, first.df)
    found: list[Curve] = []
    best = None
    while len(found) < _MOST_CURVES and fit.sigma > subject.round_off:
        tried = [
            (_test(own, part, fit), part)
            for own, part in zip(candidates, np.split(added, ends, axis=1), strict=True)
            if not any(own is curve.candidate for curve in found)
        ]
        # p-values can underflow. Then the gain for each column decides, as in Schwarz's criterion.
        tried.sort(key=lambda pair: _cost(pair[0], fit))
        best = best or tried[0][0]
        certain = (pair for pair in tried if pair[0].p_value < thresholds.CURVE_ALPHA)
        if not (chosen := next((pair for pair in certain if _holds_robustly(pair[1], fit)), None)):
            break
        found.append(chosen[0])
        # A fit also uses the directions that are too faint for the test.
        directions, sizes, _ = np.linalg.svd(chosen[1], full_matrices=False)
        basis = directions[:, sizes > _NEW * np.sqrt(len(added))]
        fit, added = fit.after(basis), project_out(basis, added)
    size = np.sqrt(max((first.sigma / max(fit.sigma, subject.round_off)) ** 2 - 1, 0.0))
    return found, best, float(size if found else 0.0)


def with_curves(subject: Subject, curves: list[Curve]) -> Subject:
    for own in (curve.candidate for curve in curves):
        joins = own.names[0] if own.kind != "product" else ""
        subject = subject.with_columns(f"{own.kind} of {':'.join(own.names)}", own.columns, joins)
    return subject


def _knots(x: Array) -> Array:
    """At quantiles (Harrell, 2015)."""
    knots = np.unique(np.quantile(x, _KNOTS if len(x) < 200 else np.r_[0.02, _KNOTS, 0.98]))
    return knots if len(knots) > 2 else np.unique(np.quantile(np.unique(x), _KNOTS))


def natural_spline(x: Array, knots: Array) -> Array:
    """The curved columns of a natural cubic spline."""
    # One row for each knot, because NumPy is slow along a short last axis.
    hinges = np.maximum(x - knots[:, None], 0.0) / np.ptp(knots)
    cubes = hinges * hinges * hinges
    scaled = (cubes[:-1] - cubes[-1]) * (np.ptp(knots) / (knots[-1] - knots[:-1]))[:, None]
    return standardised((scaled[:-1] - scaled[-1]).T)


def _candidates(
    subject: Subject, fit: LeastSquares, keep: Array, in_prediction: bool
) -> Iterator[Candidate]:
    """A third of the false alarms goes to simple curves, to splines and to products."""
    strength = dict(
        zip(fit.columns, np.abs(fit.slopes) * subject.X.std(axis=0)[fit.columns], strict=True)
    )
    terms = [term for term in subject.terms if term.kind != "product"]
    terms.sort(key=lambda term: -max(strength.get(column, 0.0) for column in term.columns))
    axes = {
        term.name: subject.axis(term) for term in terms[:_MOST_FEATURES] if term.kind != "category"
    }
    if len(terms) > 1:  # Ramsey's (1969) RESET test.
        axes[PREDICTION] = fit.predict(subject.X, subject.levels())
    distinct = {name: _distinct(x[keep]) for name, x in axes.items()}
    curved = {name: x for name, x in axes.items() if distinct[name] > 2}
    for name, x in curved.items():
        z, tests = standardised(x), 3 * len(curved)
        if name == PREDICTION and not in_prediction:
            continue
        yield Candidate("square", (name,), (z * z)[:, None], x, tests)
        if name != PREDICTION and x.min() > 0 and x.max() > 3 * x.min() and skewness(x) > 0:
            yield Candidate("logarithm", (name,), standardised(np.log(x))[:, None], x, tests)
        if distinct[name] > len(_KNOTS) and fit.df > 4 * len(_KNOTS):
            yield Candidate("spline", (name,), natural_spline(z, _knots(z)), x, tests)
    yield from _products(subject, terms[:_MOST_FEATURES], fit, keep)


def _distinct(x: Array) -> int:
    """How many values it has, or at least enough for a spline. The first rows often show that."""
    few = (
        len(np.unique(standardised(x[:100]).round(9))) if np.ptp(x[:100]) > _NEW * np.ptp(x) else 0
    )
    return few if few > len(_KNOTS) else len(np.unique(standardised(x).round(9)))


def _products(
    subject: Subject, terms: list[Term], fit: LeastSquares, keep: Array
) -> Iterator[Candidate]:
    """The pairs that the residuals follow most. One matrix product screens them all."""
    blocks = {
        term.name: standardised(
            subject.X[:, term.columns] if term.kind == "category" else subject.axis(term)[:, None]
        )
        for term in terms
        if term.kind != "category" or len(term.columns) <= _MOST_LEVELS
    }
    if len(blocks) < 2:
        return
    Z = take_rows(side_by_side(*blocks.values()), keep)
    squares = Z * Z
    scores = ((Z * fit.residuals[:, None]).T @ Z) ** 2 / np.maximum(squares.T @ squares, _NEW)
    starts = np.cumsum([0, *(block.shape[1] for block in blocks.values())])[:-1]
    scores = np.maximum.reduceat(np.maximum.reduceat(scores, starts), starts, axis=1)
    names, pairs = (
        list(blocks),
        sorted(combinations(range(len(blocks)), 2), key=lambda pair: -scores[pair]),
    )
    for i, j in pairs[:_PRODUCTS_TRIED]:
        first, second = blocks[names[i]], blocks[names[j]]
        columns = (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)
        along = first[:, 0] * second[:, 0]
        yield Candidate("product", (names[i], names[j]), columns, along, 3 * len(pairs))


def _whitener(added: Array) -> Array:
    """What makes the new part of `added` orthonormal. A term that is already fitted has none."""
    # For so few columns, this general product is several times as fast as `added.T @ added`.
    squares, directions = np.linalg.eigh(linalg.blas.dgemm(1.0, added, added, trans_a=True))
    new = squares > _NEW * len(added)
    return directions[:, new] / np.sqrt(squares[new])


def _test(candidate: Candidate, added: Array, fit: _Remainder) -> Curve:
    scores = fit.residuals @ added @ _whitener(added)
    gain, count = float(scores @ scores), len(scores)
    p_value = f_test(gain, count, fit.sse - gain, fit.df - count)
    return Curve(candidate, gain, min(1.0, p_value * candidate.tests))


def _cost(curve: Curve, fit: _Remainder) -> float:
    rows, own = len(fit.residuals), curve.candidate
    left = max(1 - curve.gain / fit.sse, np.finfo(float).tiny)
    # A curve in one feature is the more useful answer, so the prediction must do clearly better.
    return rows * np.log(left) * (0.8 if PREDICTION in own.names else 1) + own.columns.shape[
        1
    ] * np.log(rows)


def _holds_robustly(added: Array, fit: _Remainder) -> bool:
    """Wald's test with HC3 errors, which neither uneven spread nor one far row can pass."""
    basis = added @ _whitener(added)
    scores, after = fit.residuals @ basis, fit.after(basis)
    pulls = basis * (after.residuals / np.maximum(1 - after.leverage, _NEW))[:, None]
    wald = float(scores @ np.linalg.pinv(pulls.T @ pulls) @ scores) if pulls.any() else np.inf
    return f_test(wald, len(scores), after.df, after.df) < thresholds.CURVE_ROBUST_ALPHA
