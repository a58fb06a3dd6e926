"""Least squares as the checks need it: with weights, an absorbed category and dependent columns."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse, special

from olslab.arrays import Array
from olslab.reviewing.thresholds import OWN_FIT

# Up to this condition number, X'X and one step of refinement keep ten digits.
_WELL_CONDITIONED = 1e4
_DEPENDENT = 1e-9
_ROUNDING = 1e-12


class LeastSquares:
    """A fit to as many of the columns as are independent, taken from left to right.

    `absorbed` gives each row's level of a category that is fitted by subtracting its means (the
    within transformation). `residuals`, `basis` and `leverage` are those of the weighted rows.
    """

    def __init__(
        self,
        X: Array,
        y: Array,
        weights: Array | None = None,
        absorbed: Array | None = None,
        intercept: bool = True,
    ) -> None:
        rows, width = X.shape
        self.has_intercept = intercept and absorbed is None
        self._weights = np.ones(rows) if weights is None else weights
        self.root_weights = np.sqrt(self._weights)
        self._codes = None if absorbed is None else absorbed.astype(np.intp)
        self._is_weighted = weights is not None

        table = np.empty((rows, width + 1), order="F")
        table[:, :width], table[:, width] = X, y
        self._means = self._centre(table)
        self.columns, self.dependent, slopes = self._factor(table[:, :width])
        """The columns that are fitted; and each of the others, with those that it follows from."""
        first, count = int(self.has_intercept), len(self.columns)
        self.basis = np.empty((rows, first + count), order="F")
        """Orthonormal columns that span the design: the Q of its QR decomposition."""
        used = table[:, :width] if count == width else table[:, self.columns]
        np.matmul(used, slopes, out=self.basis[:, first:])
        self.whitener = np.zeros((first + count, first + count))
        """`W` such that the design times `W` is `basis`, so that `inv(X'X) = W W'`."""
        self.whitener[first:, first:] = slopes
        if first:
            self.whitener[0, 0] = 1 / np.sqrt(self._weights.sum())
            self.whitener[0, 1:] = -self._means[0, self.columns] @ slopes
            self.basis[:, 0] = self.root_weights * self.whitener[0, 0]

        self.residuals, scores = table[:, width].copy(), np.zeros(first + count)
        for _ in range(2):
            step = self.residuals @ self.basis
            self.residuals -= self.basis @ step
            scores += step
        self.coefficients = self.whitener @ scores
        self.coefficients[:first] += self._means[0, width]
        self.levels = 0 if self._codes is None else int(np.count_nonzero(self._totals))
        self.df = rows - first - count - self.levels
        self.sse = float(self.residuals @ self.residuals)
        self.sigma = float(np.sqrt(self.sse / max(self.df, 1)))

    @property
    def slopes(self) -> Array:
        return self.coefficients[int(self.has_intercept) :]

    def predict(self, X: Array, absorbed: Array | None = None) -> Array:
        """A level that was never fitted gets the mean effect."""
        slopes = np.zeros(X.shape[1])
        slopes[self.columns] = self.slopes
        levels = self._means[:, -1] - self._means[:, :-1] @ slopes
        if absorbed is None:
            return X @ slopes + levels[0]
        usual = np.average(levels, weights=self._totals)
        levels = np.append(np.where(self._totals > 0, levels, usual), usual)
        known = (absorbed >= 0) & (absorbed < len(levels))
        return X @ slopes + levels[np.where(known, absorbed, -1).astype(np.intp)]

    def partial_out(self, Z: Array) -> Array:
        """What the design leaves unexplained of further columns (Frisch, Waugh and Lovell)."""
        table = np.array(Z, dtype=float, order="F").reshape(len(Z), -1, order="F")
        self._centre(table)
        table -= self.basis @ (self.basis.T @ table)
        return table.reshape(Z.shape, order="F")

    @cached_property
    def leverage(self) -> Array:
        own = row_squares(self.basis)
        return own if self._codes is None else own + self._weights / self._totals[self._codes]

    @cached_property
    def deleted_residuals(self) -> Array:
        """Each row's residual when it is left out of the fit, or 0 if that is impossible."""
        possible = self.leverage < OWN_FIT
        return np.divide(self.residuals, 1 - self.leverage, np.zeros(len(possible)), where=possible)

    @cached_property
    def studentised(self) -> Array:
        """Residuals in their own standard deviations."""
        return self.deleted_residuals * np.sqrt(np.abs(1 - self.leverage)) / (self.sigma or 1.0)

    @cached_property
    def standard_errors(self) -> Array:
        return self.sigma * np.sqrt(row_squares(self.whitener))

    @cached_property
    def robust_errors(self) -> Array:
        """HC3 (MacKinnon and White, 1985)."""
        return self._sandwich(self.basis * self.deleted_residuals[:, None])

    def clustered_errors(self, groups: Array) -> Array:
        """Liang and Zeger's (1986), with the correction for few groups that statsmodels makes."""
        codes, rows = groups.astype(np.intp), len(groups)
        sums = self._summed_scores(codes)
        count = int(np.count_nonzero(np.bincount(codes)))
        return self._sandwich(sums) * np.sqrt(
            count / max(count - 1, 1) * (rows - 1) / max(self.df, 1)
        )

    def newey_west_errors(self, times: Array) -> Array:
        """Newey and West's (1987), with their (1994) rule for the lags. Rows at one time add up."""
        codes = np.unique(times, return_inverse=True)[1]
        sums = self._summed_scores(codes)
        window = np.ones(int(4 * (len(sums) / 100) ** (2 / 9)) + 1)
        # The squares of moving sums give each lag its Bartlett weight.
        moving = np.column_stack([np.convolve(own, window) for own in sums.T])
        return self._sandwich(moving / np.sqrt(len(window)))

    def _summed_scores(self, codes: Array) -> Array:
        return np.column_stack([np.bincount(codes, q * self.residuals) for q in self.basis.T])

    def _sandwich(self, scores: Array) -> Array:
        W = self.whitener
        return np.sqrt(np.maximum(np.sum(W @ (scores.T @ scores) * W, axis=1), 0.0))

    @cached_property
    def _totals(self) -> Array:
        assert self._codes is not None
        return np.bincount(self._codes, self._weights)

    def _centre(self, table: Array) -> Array:
        """Subtract the means and weigh the rows, in place. Returns each level's means."""
        if self._codes is not None:
            rows = np.arange(len(table))
            shares = self._weights / self._totals[self._codes]
            averaging = sparse.csr_array((shares, (self._codes, rows)))
            means = np.column_stack([averaging @ column for column in table.T])
            for column, own in zip(table.T, means.T, strict=True):
                column -= own[self._codes]
        elif self.has_intercept:
            means = (self._weights @ table / self._weights.sum())[None]
            table -= means
        else:
            means = np.zeros((1, table.shape[1]))
        if self._is_weighted:
            table *= self.root_weights[:, None]
        return means

    def _factor(self, X: Array) -> tuple[list[int], dict[int, list[int]], Array]:
        gram = X.T @ X
        lengths = np.sqrt(np.diag(gram))
        # A large offset leaves rounding error that is large beside the centred column.
        offsets = np.abs(self._means[:, :-1]).max(axis=0) * np.sqrt(self._weights.sum())
        lengths[lengths == 0] = np.inf
        rounding = _ROUNDING * offsets / lengths
        scaled = gram / np.outer(lengths, lengths)
        spectrum = np.linalg.eigvalsh(scaled)
        kept, dependent = list(range(len(gram))), dict[int, list[int]]()
        if not len(gram):
            return kept, dependent, gram
        if spectrum[0] * _WELL_CONDITIONED**2 > spectrum[-1] and rounding.max() < spectrum[0]:
            R = np.linalg.cholesky(scaled).T
        else:
            R = np.linalg.qr(X, mode="r") / lengths
            kept, dependent = _independent(R, rounding)
            R = np.asarray(np.linalg.qr(R[:, kept], mode="r"))
        inverse = linalg.solve_triangular(R, np.eye(len(R)), check_finite=False) if kept else R
        return kept, dependent, inverse.reshape(len(kept), len(kept)) / lengths[kept, None]


def _independent(R: Array, rounding: Array) -> tuple[list[int], dict[int, list[int]]]:
    """Gram-Schmidt from left to right, so that the later of two copies is the one left out."""
    kept: list[int] = []
    dependent = {}
    basis, inverse = np.empty((len(R), 0)), np.empty((0, 0))
    for j, column in enumerate(R.T):
        weights = inverse @ (column @ basis)
        rest = column - basis @ (column @ basis)
        rest -= basis @ (rest @ basis)
        length = np.linalg.norm(rest)
        if length > _DEPENDENT + rounding[j] + np.abs(weights) @ rounding[kept]:
            kept.append(j)
            basis = np.column_stack([basis, rest / length])
            inverse = np.pad(inverse, (0, 1))
            inverse[:, -1] = np.append(-weights, 1.0) / length
        else:
            dependent[j] = [kept[k] for k in np.flatnonzero(np.abs(weights) > np.sqrt(_ROUNDING))]
    return kept, dependent


def row_squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values)))) if len(values) else 0.0


def ratio(top: float, bottom: float) -> float:
    """With 0 / 0 as 1, and with no error for a zero below."""
    return float(top / bottom) if bottom else np.inf if top else 1.0


def f_test(gain: float, added: float, sse: float, df: float) -> float:
    """The p-value of `added` columns that take `gain` off the squared error and leave `sse`."""
    if added <= 0 or df <= 0 or gain <= 0:
        return 1.0
    return float(special.fdtrc(added, df, ratio(gain / added, max(sse, 0.0) / df)))


def t_test(t: float, df: float) -> float:
    """Two-sided."""
    return float(2 * special.stdtr(max(df, 1), -abs(t)))


def welch_test(first: Array, second: Array) -> float:
    """The two-sided p-value for equal means."""
    parts = np.array([own.var(ddof=1) / len(own) for own in (first, second)])
    if not parts.any():
        return float(first.mean() == second.mean())
    shares = parts / parts.sum()
    df = 1 / np.sum(shares**2 / (np.array([len(first), len(second)]) - 1))
    return t_test((first.mean() - second.mean()) / np.sqrt(parts.sum()), df)


def ranks(values: Array) -> Array:
    """From 0 to 1. Equal values share their mean rank."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values))[inverse]


def standardised(values: Array) -> Array:
    """Each column about its mean, in its standard deviations. A constant column becomes zeros."""
    centred = values - values.mean(axis=0)
    spread = centred.std(axis=0)
    return centred / np.where(spread > 0, spread, np.inf)


def correlation(first: Array, second: Array) -> float:
    return float(np.mean(standardised(first) * standardised(second)))


def skewness(values: Array) -> float:
    z = standardised(values)
    return float(np.mean(z * z * z))


def robust_sigma(deviations: Array) -> Any:
    """Each column's standard deviation, from the median of its sizes, if it is normal."""
    return np.median(np.abs(deviations), axis=0) / special.ndtri(0.75)
