"""The type of the package's arrays, and two things that nearly everything does with them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def with_ones(X: Array) -> Array:
    """The design matrix: a column of ones, and then `X`."""
    return np.column_stack([np.ones(len(X)), X])


def rmse(residuals: Array) -> float:
    return float(np.sqrt(np.mean(residuals**2)))
