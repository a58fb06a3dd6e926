"""Residuals and their gradient with at least 20 bits more than float64, on any platform.

Each operand is cut into a short head and a tail. Products of heads, and their sums, fit in
float64's 53 bits, so BLAS computes them exactly. Only the small terms are rounded.
"""

import math

import numpy as np

from olslab.arrays import Array

_BLOCK_ROWS = 4096


def residuals_and_gradient(columns: Array, y: Array, weights: Array) -> tuple[Array, Array]:
    """Return `r = y - weights @ columns` and `columns @ r`. No entry of `columns` exceeds 1."""
    longest_sum = max(len(weights), min(len(y), _BLOCK_ROWS))
    bits = (53 - longest_sum.bit_length()) // 2
    weights_head, weights_tail = _split(weights, np.abs(weights).max(), bits)
    residuals = np.empty_like(y)
    terms = []
    for start in range(0, len(y), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        head, tail = _split(columns[:, rows], 1.0, bits)
        rough, lost = _exact_sum(y[rows], -(weights_head @ head))
        r, lost = _exact_sum(rough, lost - (weights_tail @ head + weights @ tail))
        r_head, r_tail = _split(r, np.abs(r).max(), bits)
        terms += [head @ r_head, head @ (r_tail + lost) + tail @ r]
        residuals[rows] = r
    return residuals, np.array([math.fsum(column) for column in np.transpose(terms).tolist()])


def _split(values: Array, largest: float, bits: int) -> tuple[Array, Array]:
    # Adding a big constant rounds the low bits away, and subtracting it again is exact.
    shift = math.ldexp(0.75, math.frexp(largest)[1] + 53 - bits)
    head = values + shift
    head -= shift
    return head, values - head


def _exact_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """Knuth's two-sum: the rounded sum, and what rounding took from it."""
    total = a + b
    b_kept = total - a
    return total, (a - (total - b_kept)) + (b - b_kept)
