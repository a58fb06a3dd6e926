"""Tells heavy tails from normal residuals with a few gross errors among them."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from olslab.arrays import Array

_DEGREES = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 11, 16, 30.0])[:, None]


@dataclass(frozen=True)
class TailShape:
    """The Student's t distribution that suits the residuals best."""

    df: float
    scale: float
    p_value: float
    """Against the normal distribution."""
    advantage: float
    """Its log likelihood less that of normal residuals plus gross errors; infinite if skewed."""

    def reach(self, rows: int) -> float:
        """A miss that such tails would bring to only one in twenty tables of this size."""
        return float(-self.scale * special.stdtrit(self.df, 0.025 / rows))


def tail_shape(misses: Array, stray: Array) -> TailShape:
    centre, variance = np.full_like(_DEGREES, np.median(misses)), np.ones_like(_DEGREES)
    for _ in range(15):
        weights = 1 / (_DEGREES + (misses - centre) ** 2 / variance)
        weights /= weights.sum(axis=1, keepdims=True)
        centre = (weights @ misses)[:, None]
        variance = np.maximum(np.sum(weights * (misses - centre) ** 2, 1, keepdims=True), 1e-12)
    densities = (
        -special.betaln(_DEGREES / 2, 0.5)
        - np.log(_DEGREES * variance) / 2
        - (_DEGREES + 1) / 2 * np.log1p((misses - centre) ** 2 / (_DEGREES * variance))
    )
    best = int(densities.sum(axis=1).argmax())
    likelihood = float(densities[best].sum())
    # Among few rows, one gross error is easily mistaken for a tail.
    advantage = likelihood - mixture_likelihood(misses, stray) - 50 / len(misses)
    # Gross errors leave the other rows symmetric. A long tail on one side does not.
    core = misses[~stray] - misses[~stray].mean()
    lopsided = abs(np.mean(core**3)) > max(0.5, 3.5 * np.sqrt(6 / len(core))) * core.std() ** 3
    return TailShape(
        df=float(_DEGREES[best, 0]),
        scale=float(np.sqrt(variance[best, 0])),
        p_value=float(special.ndtr(-np.sqrt(max(2 * (likelihood - _normal(misses)), 0.0)))),
        advantage=np.inf if lopsided else advantage,
    )


def mixture_likelihood(residuals: Array, stray: Array, floor: float = 1e-6) -> float:
    """The log likelihood of normal residuals, plus strays whose size may be of any order."""
    likelihood = _normal(residuals[~stray], floor)
    if stray.any():
        sizes, share = np.maximum(np.abs(residuals[stray]), floor), stray.mean()
        orders = max(np.log(sizes.max() / sizes.min()), 1.0)
        likelihood += np.sum(np.log(share / (2 * sizes * orders))) + np.sum(~stray) * np.log1p(
            -share
        )
    return float(likelihood)


def _normal(residuals: Array, floor: float = 1e-6) -> float:
    return float(-len(residuals) / 2 * np.log(2 * np.pi * np.e * max(residuals.var(), floor**2)))
