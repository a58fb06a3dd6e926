"""The reference least squares, which every answer in the course is judged against."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from olslab.arrays import Array
from olslab.errors import DependentColumnsError, InputError
from olslab.fit_inputs import as_features, as_target, column_names
from olslab.precise import residuals_and_gradient

_EPSILON = float(np.finfo(float).eps)
# Up to this condition number, X'X keeps 12 digits and is much quicker to factor than X.
_WELL_CONDITIONED = 100.0
# Unit-length columns that combine to something shorter than this differ only by rounding.
_DEPENDENT = 100 * _EPSILON
_MOST_REFINEMENTS = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted linear model."""

    coefficients: Array
    """The intercept first, if there is one, then a slope for each column of `X`."""
    has_intercept: bool
    y: Array = field(repr=False)
    residuals: Array = field(repr=False)
    """`y - fitted`."""
    whitener: Array = field(repr=False)
    """`W` such that the design matrix `A` times `W` is orthonormal, so `inv(A'A) = W W'`."""

    @property
    def intercept(self) -> float:
        """0 for a fit through the origin."""
        return float(self.coefficients[0]) if self.has_intercept else 0.0

    @property
    def slopes(self) -> Array:
        """One for each column of `X`."""
        return self.coefficients[int(self.has_intercept) :]

    @property
    def fitted(self) -> Array:
        """The prediction for each row that was fitted."""
        return self.y - self.residuals

    @cached_property
    def sse(self) -> float:
        """The sum of the squared residuals."""
        return float(self.residuals @ self.residuals)

    @property
    def df(self) -> int:
        """Residual degrees of freedom: rows minus coefficients."""
        return len(self.y) - len(self.coefficients)

    @property
    def rse(self) -> float:
        """The residual standard error; NaN if the fit has no row to spare."""
        return float(np.sqrt(self.sse / self.df)) if self.df else np.nan

    @property
    def r_squared(self) -> float:
        """`1 - SSE / TSS`, with TSS about the mean even without an intercept; NaN for a flat y."""
        return 1 - self.sse / float(self.y.var() * len(self.y)) if np.ptp(self.y) else np.nan

    @property
    def standard_errors(self) -> Array:
        """The classical standard errors, in the order of `coefficients`."""
        return self.rse * np.hypot.reduce(self.whitener, axis=1, initial=0.0)

    def predict(self, X: ArrayLike) -> Array:
        """Predict for each row of `X`, which has the columns that were fitted.

        With one feature, a bare number gives a bare number.
        """
        if isinstance(X, int | float | np.number):
            return self.predict(np.array([X]))[0]
        return self.intercept + self._same_columns(X) @ self.slopes

    def whiten(self, X: ArrayLike) -> Array:
        """The rows of `X` in coordinates where the fitted design is orthonormal (QR's `Q`)."""
        rows = self._same_columns(X) @ self.whitener[int(self.has_intercept) :]
        return rows + self.whitener[0] if self.has_intercept else rows

    def leverage(self, X: ArrayLike) -> Array:
        """The leverage of each row of `X`, whether it was fitted or is new."""
        rows = self.whiten(X)
        return np.einsum("ij,ij->i", rows, rows)

    def cooks_distances(self, X: ArrayLike) -> Array:
        """Cook's distance of each row. `X` is the table that was fitted."""
        pull = self.leverage(X)
        return (self.residuals / self.rse / (1 - pull)) ** 2 * pull / len(self.coefficients)

    def _same_columns(self, X: ArrayLike) -> Array:
        features = as_features(X)
        if features.shape[1] != len(self.slopes):
            raise InputError(
                f"X has {features.shape[1]} columns, but the fit has {len(self.slopes)}."
            )
        return features


def fit(X: ArrayLike, y: ArrayLike, intercept: bool = True) -> Fit:
    """Fit `y` to the columns of `X` by least squares.

    `X` has shape (n, p), or (n,) for one feature, and no column of ones. No column is ever dropped:
    dependent columns, missing values, mismatched lengths and too few rows raise `InputError`.
    """
    intercept = bool(intercept)
    features = as_features(X)
    rows, slopes = features.shape
    target = as_target(y, rows)
    unknowns = slopes + intercept
    if unknowns == 0:
        raise InputError("There is nothing to fit: X has no columns and there is no intercept.")
    if rows < unknowns:
        raise InputError(
            f"Too few rows: {unknowns} coefficients need at least {unknowns}, and X has {rows}."
        )

    # One row for each column of the design, then y. Scaling by powers of two rounds nothing.
    table = np.ones((unknowns + 1, rows))
    table[intercept:-1], table[-1] = features.T, target
    exponents = np.frexp(np.maximum(table.max(axis=1), -table.min(axis=1)))[1]
    table *= np.ldexp(1.0, -exponents)[:, None]

    triangle, projected = _factor(table, intercept)
    condition = _condition(triangle, intercept, column_names(X, slopes))
    whitener = np.linalg.inv(triangle)
    weights, residuals = _refine(table, whitener, np.linalg.solve(triangle, projected), condition)
    return Fit(
        coefficients=np.ldexp(weights, exponents[-1] - exponents[:-1]),
        has_intercept=intercept,
        y=target.copy(),
        residuals=np.ldexp(residuals, exponents[-1]),
        whitener=np.ldexp(whitener, -exponents[:-1, None]),
    )


def _factor(table: Array, intercept: bool) -> tuple[Array, Array]:
    """`R` and `Q'y` of the design's QR factorisation."""
    means = table.mean(axis=1) if intercept else np.zeros(len(table))
    means[0] = 0.0
    # Centring first keeps a large offset, such as Unix time, from costing digits.
    centred = table - means[:, None]
    gram = centred @ centred.T
    lengths = np.sqrt(np.diag(gram)[:-1])
    upper: Array
    if lengths.all() and (
        np.linalg.cond(gram[:-1, :-1] / np.outer(lengths, lengths)) < _WELL_CONDITIONED**2
    ):
        lower = np.linalg.cholesky(gram[:-1, :-1])
        upper = np.column_stack([lower.T, np.linalg.solve(lower, gram[:-1, -1])])
    else:
        upper = np.asarray(np.linalg.qr(centred.T, mode="r"))[: len(lengths)]
    if intercept:
        upper[0] += upper[0, 0] * means / table[0, 0]  # Undoes the centring.
    return upper[:, :-1], upper[:, -1]


def _condition(triangle: Array, intercept: bool, names: list[str]) -> float:
    """The condition number with columns of unit length. Dependent columns raise an error."""
    lengths = np.linalg.norm(triangle, axis=0)
    unit = triangle / np.where(lengths > 0, lengths, 1.0)
    singular = np.linalg.svd(unit, compute_uv=False)
    if singular[-1] > _DEPENDENT:
        return float(singular[0] / singular[-1])

    _, singular, directions = np.linalg.svd(unit)
    null = directions[singular <= max(_DEPENDENT, singular[-1])]
    involved = np.linalg.norm(null, axis=0) > 1e-10
    columns = np.flatnonzero(involved[intercept:]).tolist()
    listed = ", ".join(names[column] for column in columns)
    if len(columns) > 1:
        together = " and the intercept" if intercept and involved[0] else ""
        cause = f"Columns {listed}{together} are linearly dependent: one follows from the others"
    elif intercept and involved[0]:
        cause = f"Column {listed} is constant, so it is linearly dependent on the intercept"
    else:
        cause = f"Column {listed} is all zeros, which makes the columns linearly dependent"
    advice = "one of them" if len(columns) > 1 else "it"
    raise DependentColumnsError(f"{cause}. No single fit is the best; drop {advice}.", columns)


def _refine(table: Array, whitener: Array, weights: Array, condition: float) -> tuple[Array, Array]:
    """Correct the weights until the residuals, taken precisely, are square to every column."""
    columns, y = table[:-1], table[-1]
    previous = np.inf
    for _ in range(_MOST_REFINEMENTS):
        residuals, gradient = residuals_and_gradient(columns, y, weights)
        step = whitener @ (gradient @ whitener)
        weights = weights + step
        size = np.abs(step).max()
        # The step's own error is at most about condition² × epsilon of its size.
        if size * condition**2 <= np.abs(weights).min() or size >= previous / 2:
            break
        previous = size
    return weights, residuals - step @ columns
