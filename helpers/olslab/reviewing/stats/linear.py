"""Quick least squares for the review's many refits, where a column may have become dependent."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from olslab.arrays import Array

_GRAM_IS_ENOUGH = 1e-9
_DEPENDENT = 1e-11
_BLOCK_ROWS = 8192


@dataclass(frozen=True)
class Refit:
    """A fit to some rows of a design `A`, which holds its own column of ones."""

    coefficients: Array
    whitener: Array
    """Huge in any direction that the rows leave open, so a row out there has huge leverage."""
    known: Array
    """Which of the whitener's columns the rows pin down."""
    residuals: Array

    @property
    def sse(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def df(self) -> int:
        return len(self.residuals) - int(self.known.sum())

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.sse / max(self.df, 1)))

    def basis(self, A: Array) -> Array:
        """Orthonormal columns that span the fitted rows `A`."""
        return A @ self.whitener[:, self.known]

    def leverage(self, A: Array) -> Array:
        blocks = (A[start : start + _BLOCK_ROWS] for start in range(0, len(A), _BLOCK_ROWS))
        return np.concatenate([row_squares(block @ self.whitener) for block in blocks])


def refit(A: Array, y: Array) -> Refit:
    gram, lengths = _unit_gram(A)
    squares, directions = np.linalg.eigh(gram)
    if squares[0] > _GRAM_IS_ENOUGH:
        singular = np.sqrt(squares)
    else:
        _, found, transposed = np.linalg.svd(np.linalg.qr(A / lengths, mode="r"))
        singular, directions = np.pad(found, (0, len(lengths) - len(found))), transposed.T
    known = singular > _DEPENDENT
    whitener = directions / np.maximum(singular, _DEPENDENT) / lengths[:, None]
    W = whitener[:, known]
    coefficients = W @ (y @ A @ W)
    coefficients += W @ ((y - A @ coefficients) @ A @ W)
    return Refit(coefficients, whitener, known, y - A @ coefficients)


def rough_coefficients(A: Array, y: Array) -> Array:
    """Good to a few digits and several times quicker than `refit`: for the steps of a search."""
    gram, lengths = _unit_gram(A)
    return np.linalg.solve(gram + 1e-12 * np.eye(len(gram)), y @ A / lengths) / lengths


def _unit_gram(A: Array) -> tuple[Array, Array]:
    gram = A.T @ A
    lengths = np.sqrt(np.diag(gram))
    lengths = np.where(lengths > 0, lengths, 1.0)
    return gram / lengths / lengths[:, None], lengths


def row_squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def f_test(gain: float, added: float, sse: float, df: float) -> float:
    """The chance that `added` useless columns cut the SSE by `gain`, to `sse` on `df` degrees."""
    if added < 1 or df < 1 or gain <= 0:
        return 1.0
    return float(special.betainc(df / 2, added / 2, max(sse, 0.0) / (max(sse, 0.0) + gain)))


def log_f_test(gain: float, added: float, sse: float, df: float) -> float:
    """The logarithm of `f_test`, which goes on where the chance itself underflows."""
    if (chance := f_test(gain, added, sse, df)) > 1e-290:
        return float(np.log(chance))
    a, b, x = df / 2, added / 2, max(sse / (sse + gain), 1e-300)
    return float(a * np.log(x) + (b - 1) * np.log1p(-x) - np.log(a) - special.betaln(a, b))


def t_test(t: float, df: float) -> float:
    """Two-sided."""
    return float(2 * special.stdtr(max(df, 1), -abs(t)))


def percentiles(values: Array, reference: Array | None = None) -> Array:
    """Where each value stands in `reference` (or among `values`), between 0 and 1; ties share."""
    levels, counts = np.unique(values if reference is None else reference, return_counts=True)
    return np.interp(values, levels, (np.cumsum(counts) - counts / 2) / counts.sum())
