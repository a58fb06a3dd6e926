"""Notices a barred library routine as it runs, however it was imported or spelled."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cache
from types import FrameType
from typing import Any

FITTERS = (
    "numpy.*.lstsq",
    "numpy.*.polyfit",
    "numpy.polynomial.*fit",
    "numpy.*.pinv",
    "scipy.*.pinv",
    "scipy.*.lstsq",
    "scipy.*.linregress",
    "scipy.*.lsqr",
    "scipy.*.lsmr",
    "scipy.optimize.*.curve_fit",
    "scipy.optimize.*.leastsq",
    "scipy.optimize.*.least_squares",
    "scipy.optimize.*.lsq_linear",
    "scipy.optimize.*.nnls",
    "scipy.odr.*.run",
    "sklearn.linear_model.*fit",
    "sklearn.linear_model.*regression",
    "sklearn.linear_model.*_path",
    "sklearn.cross_decomposition.*.fit",
    "sklearn.kernel_ridge.fit",
    "statsmodels.*.fit",
    "statsmodels.*.fit_regularized",
    "statistics.linear_regression",
    "olslab.least_squares.fit",
)
"""Patterns for `module.function`."""


@contextmanager
def watching(patterns: Sequence[str]) -> Iterator[list[str]]:
    """Yield a list that gains the name of each routine that runs and matches a pattern."""
    seen: list[str] = []
    if not patterns:
        yield seen
        return
    barred = tuple(patterns)

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        name = _barred_name(frame.f_globals.get("__name__"), frame.f_code.co_name, barred)
        if name and not _only_inverts(frame):
            seen.append(name)

    before = sys.gettrace(), threading.gettrace()
    threading.settrace(on_call)
    sys.settrace(on_call)
    try:
        yield seen
    finally:
        sys.settrace(before[0])
        threading.settrace(before[1])


@cache
def _barred_name(module: str | None, function: str, patterns: tuple[str, ...]) -> str:
    if module and any(fnmatchcase(f"{module}.{function}", pattern) for pattern in patterns):
        return f"`{function}` from {module.partition('.')[0]}"
    return ""


def _only_inverts(frame: FrameType) -> bool:
    """`pinv` of a square matrix is an inverse, a building block. Of a tall one, it is the fit."""
    if frame.f_code.co_name != "pinv":
        return False
    return len(set(getattr(frame.f_locals.get("a"), "shape", ()))) == 1
