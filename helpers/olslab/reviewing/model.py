"""The regression under review, as it was proposed, and its table of coefficients."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.errors import DependentColumnsError
from olslab.least_squares import Fit, fit
from olslab.reviewing.stats.linear import row_squares

_SAME = 1e-9
OWN_FIT = 1 - 1e-8
"""A row with more leverage than this is fitted by a coefficient of its own."""


@dataclass(frozen=True)
class Model:
    """A fit to as many columns of a design as are independent."""

    fit: Fit
    X: Array
    columns: list[int]
    """Where the columns of `X` stand in the design."""
    dependent: dict[int, list[int]]
    """Each column that was left out, with those that it follows from."""

    @cached_property
    def basis(self) -> Array:
        return self.fit.whiten(self.X)

    @cached_property
    def leverage(self) -> Array:
        return row_squares(self.basis)

    @cached_property
    def held_out(self) -> Array:
        """Each row's miss when it is left out of the fit; the usual miss if that is impossible."""
        usual = np.full(len(self.X), self.fit.rse)
        possible = self.leverage < OWN_FIT
        return np.divide(self.fit.residuals, 1 - self.leverage, out=usual, where=possible)

    @cached_property
    def robust_errors(self) -> Array:
        """HC3 standard errors."""
        weighted = self.basis * self.held_out[:, None]
        W = self.fit.whitener
        return np.sqrt(np.maximum(np.sum(W @ (weighted.T @ weighted) * W, axis=1), 0.0))

    def table(self, names: list[str]) -> dict[str, dict[str, float]]:
        """Estimates, standard errors, p-values and 95 % intervals, by the design's `names`."""
        estimates, errors = self.fit.coefficients, self.fit.standard_errors
        reach = special.stdtrit(self.fit.df, 0.975) * errors
        with np.errstate(divide="ignore", invalid="ignore"):
            p_values = 2 * special.stdtr(self.fit.df, -np.abs(estimates / errors))
        rows = zip(
            ["intercept"] * self.fit.has_intercept + [names[j] for j in self.columns],
            np.column_stack(
                [
                    estimates,
                    errors,
                    self.robust_errors,
                    p_values,
                    estimates - reach,
                    estimates + reach,
                ]
            ).tolist(),
            strict=True,
        )
        keys = "estimate", "std_error", "robust_std_error", "p_value", "ci_low", "ci_high"
        return {name: dict(zip(keys, values, strict=True)) for name, values in rows}


def fit_model(X: Array, y: Array, intercept: bool) -> Model:
    try:
        return Model(fit(X, y, intercept), X, list(range(X.shape[1])), {})
    except DependentColumnsError:
        dependent = _dependent_columns(X, intercept)
    columns = [j for j in range(X.shape[1]) if j not in dependent]
    return Model(fit(X[:, columns], y, intercept), X[:, columns], columns, dependent)


def _dependent_columns(X: Array, intercept: bool) -> dict[int, list[int]]:
    """Go from left to right, so that the later of two copies is the one left out."""
    R = np.linalg.qr(X - X.mean(axis=0) if intercept else X, mode="r")
    lengths = np.linalg.norm(R, axis=0)
    # A large offset leaves rounding error that is large beside the centred column.
    rounding = 1e-12 * np.linalg.norm(X, axis=0) / np.maximum(lengths, 1e-300)
    R /= np.where(lengths > 0, lengths, 1.0)
    kept: list[int] = []
    dependent = {}
    basis = np.empty((len(R), 0))
    for j, column in enumerate(R.T):
        rest = column - basis @ (column @ basis)
        rest -= basis @ (rest @ basis)
        weights = np.linalg.solve(basis.T @ R[:, kept], column @ basis)
        if np.linalg.norm(rest) > _SAME + rounding[j] + np.abs(weights) @ rounding[kept]:
            kept.append(j)
            basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
        else:
            dependent[j] = [k for k, w in zip(kept, weights, strict=True) if abs(w) > 1e-6]
    return dependent
