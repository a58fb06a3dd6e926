"""Turns what a caller hands to `fit` into finite float arrays, or says what is wrong with it."""

import numpy as np
from numpy.typing import ArrayLike

from olslab.arrays import Array
from olslab.errors import InputError


def as_features(X: ArrayLike) -> Array:
    """Return `X` with shape (n, p). A flat `X` is one feature."""
    features = _as_floats(X, "X")
    if features.ndim not in (1, 2):
        raise InputError(f"X must have shape (n, p) or (n,), not {features.shape}.")
    features = features[:, None] if features.ndim == 1 else features
    if not np.isfinite(features).all():
        row, column = np.argwhere(~np.isfinite(features))[0]
        where = f"row {row}, column {column_names(X, features.shape[1])[column]}"
        raise _not_finite("X", features[row, column], where)
    return features


def as_target(y: ArrayLike, rows: int) -> Array:
    """Return `y` with shape (rows,)."""
    target = _as_floats(y, "y")
    if target.ndim == 2 and target.shape[1] == 1:
        target = target[:, 0]
    if target.ndim != 1:
        raise InputError(f"y must have shape (n,), not {target.shape}.")
    if len(target) != rows:
        raise InputError(f"The lengths differ: X has {rows} rows and y has {len(target)} values.")
    if not np.isfinite(target).all():
        row = np.flatnonzero(~np.isfinite(target))[0]
        raise _not_finite("y", target[row], f"row {row}")
    return target


def column_names(X: ArrayLike, count: int) -> list[str]:
    """A table's own column names, or positions, as they should stand in a message."""
    return [repr(name) for name in getattr(X, "columns", range(count))]


def _as_floats(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        return np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} must hold real numbers only, with none missing: {error}."
        ) from None


def _not_finite(name: str, value: float, where: str) -> InputError:
    kind = "a missing value (NaN)" if np.isnan(value) else "an infinite value"
    return InputError(f"{name} has {kind} in {where}. Drop the row or fill the value in.")
