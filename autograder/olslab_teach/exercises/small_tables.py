"""Small cases and held-out scores, shared by the specs of lessons 07 and 08."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from olslab.arrays import Array
from olslab.least_squares import fit
from olslab_teach.spec import Random

Cases = Iterator[tuple[Any, ...]]


def one_column(*values: float) -> Array:
    return np.array(values, dtype=float)[:, None]


def noisy_table(random: Random, n: int, p: int) -> tuple[Array, Array]:
    """Features that are not centred, and a target with slopes of either sign."""
    X = random.uniform(1, 9, (n, p)).round(2)
    return X, (20 + X @ random.uniform(-2, 2, p) + random.normal(0, 3, n)).round(2)


def held_out_misses(X: Array, y: Array, train: Any, test: Any) -> Array:
    return y[test] - fit(X[train], y[train]).predict(X[test])
