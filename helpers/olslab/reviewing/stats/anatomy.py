"""Takes the residuals apart into curves, changing spread, stray rows and noise.

Each of these faults can pass for another: a curve's ends look like outliers, and a far cluster
looks like a curve. So they are fitted together, and each check reads its own part.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing.stats.curves import Curve, extend, find_curves, supports
from olslab.reviewing.stats.linear import refit
from olslab.reviewing.stats.spread import Spread, find_spread, widths
from olslab.reviewing.stats.strays import find_strays, is_isolated, standardise
from olslab.reviewing.stats.tail_shape import mixture_likelihood


@dataclass(frozen=True)
class Anatomy:
    """Every array has a value for each row, sampled or not."""

    curves: list[Curve]
    spread: Spread | None
    drivers: list[Array]
    """What the spread may change with: the time if there is one, each column, the prediction."""
    stray: Array
    isolated: bool
    """The strays lie apart from the other rows in their features."""
    residuals: Array
    """From the fit with the curves and without the strays."""
    misses: Array
    """Those residuals in standard deviations, given each row's spread and leverage."""
    free: Array
    """False for a row that fits itself, such as the only one of its category."""
    exact: bool
    """Nothing but rounding is left."""


def dissect(A: Array, y: Array, time: Array | None, sample: Array, floor: float) -> Anatomy:
    """Search the `sample` for the shape of the fit, then judge every row against it."""
    curves, sampled_stray = _curves_or_strays(A[sample], y[sample], floor)
    design = extend(A, curves)
    part, target = design[sample], y[sample]
    clean, misses, leverage = standardise(part, target, sampled_stray, floor)

    drivers = [*([] if time is None else [time]), *A.T[1:]]
    if A.shape[1] > 2:
        drivers.append(design @ clean.coefficients)
    usable = ~sampled_stray & (leverage < 0.99)
    spread, width = None, np.ones(len(y))
    if clean.sigma > floor:
        spread = find_spread([driver[sample[usable]] for driver in drivers], misses[usable])
    if spread and spread.certain:
        # A wide spread excuses a large miss, but not a row that steers the fit (Cook's D over 1).
        steering = sampled_stray & (misses**2 * leverage > part.shape[1])
        for _ in range(2):
            width = widths(drivers[spread.driver], sample[usable], misses[usable])
            scaled = part / width[sample, None], target / width[sample]
            sampled_stray = find_strays(*scaled, floor, guess=sampled_stray) | steering
            usable = ~sampled_stray & (leverage < 0.99)
        clean = standardise(*scaled, sampled_stray, floor)[0]
        design, y = design / width[:, None], y / width

    stray = np.zeros(len(y), bool)
    stray[sample] = sampled_stray
    if len(sample) < len(y):
        # Millions of sound rows hold a few past 5 standard deviations, which need no search.
        reach = 5 if stray.any() else max(5, -special.ndtri(0.01 / len(y)))
        far = np.abs(y - design @ clean.coefficients) > reach * max(clean.sigma, floor)
        stray = find_strays(design, y, floor, guess=far) if far.any() else far
    clean, misses, leverage = standardise(design, y, stray, floor)
    return Anatomy(
        curves=curves,
        spread=spread,
        drivers=drivers,
        stray=stray,
        isolated=is_isolated(A, stray),
        residuals=(y - design @ clean.coefficients) * width,
        misses=misses,
        free=stray | (leverage < 0.99),
        exact=clean.sigma <= floor,
    )


def _curves_or_strays(A: Array, y: Array, floor: float) -> tuple[list[Curve], Array]:
    """The likeliest account: strays from a straight fit, or curves with whatever strays remain."""
    stray = find_strays(A, y, floor)
    overall = find_curves(A, y, floor)
    accounts: list[tuple[list[Curve], Array]] = [([], stray)] if stray.any() or not overall else []
    options = [overall]
    if stray.any():
        rest = A[~stray], y[~stray]
        # Any curve can reach one far cluster, so the other rows have to show it too.
        if overall and is_isolated(A, stray) and not supports(*rest, overall[0]):
            options = []
        options.append(find_curves(*rest, floor))
    accounts += [(curves, find_strays(extend(A, curves), y, floor)) for curves in options if curves]

    def merit(account: tuple[list[Curve], Array]) -> float:
        design, left_out = extend(A, account[0]), account[1]
        residuals = y - design @ refit(design[~left_out], y[~left_out]).coefficients
        return mixture_likelihood(residuals, left_out, floor) - design.shape[1] * np.log(len(y)) / 2

    return max(accounts, key=merit) if len(accounts) > 1 else accounts[0]
