"""Finds the curves and interactions that a straight fit has missed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from olslab.arrays import Array
from olslab.reviewing.stats.linear import Refit, f_test, refit, row_squares

_FALSE_ALARMS = {"square": 0.002, "spline": 0.0005, "product": 0.0015, "prediction": 0.0005}
_ANY_SIGN = 0.003
_MOST_CURVES = 6
_MOST_BENDS = 25
_MOST_PRODUCTS = 10
_NEGLIGIBLE = 0.07


@dataclass(frozen=True, eq=False)
class Curve:
    """Columns to add to a design."""

    kind: str
    columns: tuple[int, ...] = ()
    """The columns of `A` that it is made of."""
    knots: Array | None = None
    direction: Array | None = None
    """The coefficients whose prediction it bends, if it bends no single column."""
    p_value: float = 1.0

    def along(self, A: Array) -> Array:
        if self.direction is not None:
            return A @ self.direction
        return A[:, self.columns].prod(axis=1)

    def basis(self, A: Array) -> Array:
        x = self.along(A)
        if self.knots is None:
            return (x * x if self.kind == "square" else x)[:, None]
        # A natural cubic spline, less the straight part that the design already has.
        past = np.maximum(x - self.knots[:, None], 0)
        cubes = past * past * past
        slopes = (cubes[:-1] - cubes[-1]) / (self.knots[-1] - self.knots[:-1, None])
        return (slopes[:-1] - slopes[-1]).T


def extend(A: Array, curves: list[Curve]) -> Array:
    return np.column_stack([A, *(curve.basis(A) for curve in curves)]) if curves else A


def find_curves(A: Array, y: Array, floor: float) -> list[Curve]:
    """Add the best curve while there is evidence for one. `A` has its ones first."""
    found: list[Curve] = []
    bends = list(_bends(A, y))
    bases = [curve.basis(A) for curve, _ in bends]
    while len(found) < _MOST_CURVES:
        design = extend(A, found)
        current = refit(design, y)
        if current.sigma <= floor:
            break
        Q = current.basis(design)
        products = list(_products(A, current.residuals))
        options = zip(
            bends + products, bases + [curve.basis(A) for curve, _ in products], strict=True
        )
        best, best_score = None, -np.inf
        for (curve, allowed), basis in options:
            p_value, score = _trial(basis, Q, current, allowed)
            if p_value < allowed and score > best_score:
                best, best_score = replace(curve, p_value=p_value), score
        if best is None:
            break
        found.append(best)
    return found


def supports(A: Array, y: Array, curve: Curve) -> bool:
    """Do these rows show any sign of a curve that was found elsewhere?"""
    straight = refit(A, y)
    return _trial(curve.basis(A), straight.basis(A), straight, _ANY_SIGN)[0] < _ANY_SIGN


def _bends(A: Array, y: Array) -> Iterator[tuple[Curve, float]]:
    """Each candidate, with the p-value that it must get under."""
    rows, columns = A.shape
    levels = {j: np.unique(A[:, j]) for j in range(1, columns)}
    bendable = [j for j in levels if len(levels[j]) > 2]
    line = refit(A, y)
    for j in _most_bent(A, line.residuals, bendable):
        yield Curve("square", (j,)), _FALSE_ALARMS["square"] / len(bendable)
        for count in (5, 12) if rows >= 100 else (5,):
            knots = levels[j] if len(levels[j]) <= count else _knots(A[:, j], count)
            if len(knots) > 3:
                yield Curve("spline", (j,), knots), _FALSE_ALARMS["spline"] / len(bendable)
    if columns > 2:
        direction = line.coefficients
        if len(knots := _knots(A @ direction, 4)) > 2:
            yield Curve("prediction", (), knots, direction), _FALSE_ALARMS["prediction"]


def _most_bent(A: Array, residuals: Array, columns: list[int]) -> list[int]:
    """Of many columns, those along which the residuals' local mean varies most."""
    if len(columns) <= _MOST_BENDS:
        return columns
    order = np.argsort(A[:, columns], axis=0)
    edges = (np.array([0, 0.02, 0.1, 0.25, 0.4, 0.6, 0.75, 0.9, 0.98]) * len(A)).astype(int)
    edges = np.unique(edges)
    scores = 1 / np.diff(edges, append=len(A)) @ np.add.reduceat(residuals[order], edges) ** 2
    return [columns[place] for place in np.argsort(-scores)[:_MOST_BENDS]]


def _knots(x: Array, count: int) -> Array:
    return np.unique(np.sort(x)[np.linspace(0, len(x) - 1, count).astype(int)])


def _products(A: Array, residuals: Array) -> Iterator[tuple[Curve, float]]:
    """The pairs of columns whose product lines up best with the residuals."""
    centred = A[:, 1:] - A[:, 1:].mean(axis=0)
    squares = centred**2
    lengths = squares.T @ squares - (centred.T @ centred) ** 2 / len(A)
    scores = ((centred.T * residuals) @ centred) ** 2 / np.maximum(lengths, 1e-300)
    first, second = np.triu_indices(len(scores), 1)
    for pair in np.argsort(-scores[first, second])[:_MOST_PRODUCTS]:
        columns = (int(first[pair]) + 1, int(second[pair]) + 1)
        yield Curve("product", columns), _FALSE_ALARMS["product"] / len(first)


def _trial(basis: Array, Q: Array, current: Refit, allowed: float) -> tuple[float, float]:
    """The p-value for adding `basis`, and a score by which to choose among those that pass."""
    lengths = np.sqrt(row_squares(basis.T))
    fresh = (basis - Q @ (Q.T @ basis)) / np.where(lengths > 0, lengths, 1.0)
    squares, directions = np.linalg.eigh(fresh.T @ fresh)
    new = squares > max(1e-13 * squares[-1], 1e-16)
    added = int(new.sum())
    df = current.df - added
    if not added or df < 3:
        return 1.0, 0.0
    Z = fresh @ (directions[:, new] / np.sqrt(squares[new]))
    effects = current.residuals @ Z
    gain, left = float(effects @ effects), current.residuals - Z @ effects
    sse = max(float(left @ left), 1e-20 * gain)
    p_value = f_test(gain, added, sse, df)
    if p_value >= allowed or gain < _NEGLIGIBLE**2 * sse:
        return 1.0, 0.0
    # Unequal spread can pass for a curve, so an HC3 test has to agree, though less firmly.
    weighted = Z * (left / np.maximum(1 - row_squares(Q) - row_squares(Z), 0.02))[:, None]
    pattern = weighted @ effects
    if f_test(gain**2 / max(float(pattern @ pattern), 1e-300), added, df, df) > 10 * allowed:
        return 1.0, 0.0
    return p_value, len(Z) * np.log1p(gain / sse) - added * np.log(len(Z))
