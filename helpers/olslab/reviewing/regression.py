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
_Factor = tuple[list[int], dict[int, list[int]], Array]
"""The independent columns, the others with those that they follow from, and a triangle."""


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

        first = int(self.has_intercept)
        design = np.empty((rows, first + width + 1), order="F")
        table = design[:, first:]
        table[:, :width], table[:, width] = X, y
        self._means = self._centre(table)
        self.columns, self.dependent, slopes = self._factor(table[:, :width])
        """The columns that are fitted; and each of the others, with those that it follows from."""
        count = len(self.columns)
        for at, column in enumerate(self.columns):
            if at != column:
                table[:, at] = table[:, column]
        self._centred = design[:, : first + count]
        self.whitener = np.zeros((first + count, first + count))
        """`W` such that the design times `W` is `basis`, so that `inv(X'X) = W W'`."""
        self.whitener[first:, first:] = slopes
        if first:
            self.whitener[0, 0] = 1 / np.sqrt(self._weights.sum())
            self.whitener[0, 1:] = -self._means[0, self.columns] @ slopes
            design[:, 0] = self.root_weights
        self._scaling = self.whitener.copy()
        self._scaling[:first, first:] = 0.0

        self.residuals, scores = table[:, width].copy(), np.zeros(first + count)
        for _ in range(2):
            step = self.residuals @ self._centred @ self._scaling
            self.residuals -= self._centred @ (self._scaling @ step)
            scores += step
        self.coefficients = self.whitener @ scores
        self.coefficients[:first] += self._means[0, width]
        self.levels = 0 if self._codes is None else int(np.count_nonzero(self._totals))
        self.df = rows - first - count - self.levels
        self.sse = float(self.residuals @ self.residuals)
        self.sigma = float(np.sqrt(self.sse / max(self.df, 1)))

    @cached_property
    def basis(self) -> Array:
        """Orthonormal columns that span the design: the Q of its QR decomposition."""
        centred = vars(self).pop("_centred")  # The product takes its memory.
        if not centred.size:
            return centred
        return linalg.blas.dtrmm(1.0, self._scaling, centred, side=1, overwrite_b=True)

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
        return project_out(self.basis, table).reshape(Z.shape, order="F")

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

    def _factor(self, X: Array) -> _Factor:
        gram = X.T @ X
        lengths = np.sqrt(np.diag(gram))
        # A large offset leaves rounding error that is large beside the centred column.
        offsets = np.abs(self._means[:, :-1]).max(axis=0) * np.sqrt(self._weights.sum())
        lengths[lengths == 0] = np.inf
        rounding = _ROUNDING * offsets / lengths
        scaled = gram / np.outer(lengths, lengths)
        if not len(gram):
            return [], {}, gram
        kept, dependent, R = _by_cholesky(X, scaled, lengths, rounding) or _by_qr(
            X, lengths, rounding
        )
        inverse = linalg.lapack.dtrtri(R)[0] if kept else R
        return kept, dependent, inverse.reshape(len(kept), len(kept)) / lengths[kept, None]


def _by_cholesky(X: Array, scaled: Array, lengths: Array, rounding: Array) -> _Factor | None:
    """From X'X, if each column is either clearly new or exactly dependent on earlier ones."""
    try:
        # With a little on the diagonal, a dependent column gives a tiny pivot and no error.
        pivots = np.linalg.cholesky(scaled + _ROUNDING * np.eye(len(scaled))).diagonal()
    except np.linalg.LinAlgError:
        return None
    is_new = pivots * _WELL_CONDITIONED > 1
    kept, others = np.flatnonzero(is_new), np.flatnonzero(~is_new)
    if not len(kept):
        return None
    gram = scaled[kept][:, kept]
    spectrum = np.linalg.eigvalsh(gram)
    if spectrum[0] <= max(spectrum[-1] / _WELL_CONDITIONED**2, rounding[kept].max()):
        return None
    R = np.linalg.cholesky(gram).T
    if not len(others):
        return kept.tolist(), {}, R
    shares = linalg.solve_triangular(R, scaled[kept][:, others], trans="T", check_finite=False)
    weights = np.zeros((len(scaled), len(others)))
    weights[kept] = linalg.solve_triangular(
        R, shares * (kept[:, None] < others), check_finite=False
    )
    # X'X has too few digits to show that a dependence is exact, so the columns must show it.
    differences = (np.eye(len(scaled))[others] - weights.T) / lengths
    if row_squares(differences[differences.any(axis=1)] @ X.T).max(initial=0.0) > _DEPENDENT**2:
        return None
    sources = [np.flatnonzero(np.abs(own) > np.sqrt(_ROUNDING)).tolist() for own in weights.T]
    return kept.tolist(), dict(zip(others.tolist(), sources, strict=True)), R


def _by_qr(X: Array, lengths: Array, rounding: Array) -> _Factor:
    """Gram-Schmidt from left to right, so that the later of two copies is the one left out."""
    R = np.linalg.qr(X, mode="r") / lengths
    kept: list[int] = []
    dependent = {}
    directions, inverse = np.empty((len(R), len(R))), np.zeros((len(R), len(R)))
    for j, column in enumerate(R.T):
        count = len(kept)
        basis = directions[:count]
        shares = basis @ column
        weights = inverse[:count, :count] @ shares
        rest = column - shares @ basis
        rest -= basis @ rest @ basis
        length = np.linalg.norm(rest)
        if length > _DEPENDENT + rounding[j] + np.abs(weights) @ rounding[kept]:
            kept.append(j)
            directions[count] = rest / length
            inverse[:count, count], inverse[count, count] = -weights / length, 1 / length
        else:
            dependent[j] = [kept[k] for k in np.flatnonzero(np.abs(weights) > np.sqrt(_ROUNDING))]
    return kept, dependent, np.asarray(np.linalg.qr(R[:, kept], mode="r"))


def project_out(basis: Array, table: Array) -> Array:
    """`table` without its part along the orthonormal `basis`. It may be changed in place."""
    if not (basis.size and table.size):
        return table
    return linalg.blas.dgemm(-1.0, basis, basis.T @ table, 1.0, table, overwrite_c=True)


def take_rows(X: Array, rows: Array | slice) -> Array:
    """`X[rows]`, with each column still in one piece of memory, where a fit reads it fastest."""
    return X[rows] if isinstance(rows, slice) else X.T.take(np.arange(len(X))[rows], axis=1).T


def side_by_side(*parts: Array) -> Array:
    """`np.column_stack`, in the order of memory that `take_rows` keeps."""
    blocks = [own[:, None] if own.ndim == 1 else own for own in parts]
    shape = len(blocks[0]), sum(own.shape[1] for own in blocks)
    return np.concatenate(blocks, axis=1, out=np.empty(shape, order="F"))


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
    spread = np.sqrt(np.einsum("i...,i...->...", centred, centred) / len(values))
    centred /= np.where(spread > 0, spread, np.inf)
    return centred


def correlation(first: Array, second: Array) -> float:
    return float(np.mean(standardised(first) * standardised(second)))


def skewness(values: Array) -> float:
    z = standardised(values)
    return float(np.mean(z * z * z))


def robust_sigma(deviations: Array) -> Any:
    """Each column's standard deviation, from the median of its sizes, if it is normal."""
    return np.median(np.abs(deviations), axis=0) / special.ndtri(0.75)
