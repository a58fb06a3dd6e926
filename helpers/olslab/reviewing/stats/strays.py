"""Finds the rows that do not belong with the rest, even where they have pulled the fit their way.

Several starts that are likely to be clean each grow into a set of rows that agree. What a set
leaves out counts only if an F test, corrected for every set that could have been chosen, says so.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing.stats.linear import Refit, log_f_test, refit, rough_coefficients, row_squares

_FALSE_ALARMS = 0.004
_FALSE_ALARMS_IF_GLARING = 0.05
_SMALL_TABLE = 40
_WRONGLY_LISTED = 0.02
_CORE = 0.65
_LEAST_DF = 4


def find_strays(A: Array, y: Array, floor: float, guess: Array | None = None) -> Array:
    """A mask of the stray rows. `floor` is rounding error; `guess` replaces the search."""
    rows, columns = A.shape
    best = np.zeros(rows, bool)
    if rows - columns <= _LEAST_DF:
        return best
    whole = refit(A, y)
    if whole.sigma <= floor:
        return best
    leverage = whole.leverage(A)
    # Rows that can steer the fit get a larger share of the false alarms.
    weights = (1 / rows + leverage / leverage.sum()) / 2
    starts = [*_starts(A, y, whole, floor), best] if guess is None else [guess]
    best_surprise, seen = 0.0, set[bytes]()
    for place, start in enumerate(starts):
        stray, clean = _settle(A, y, start, weights, floor, seen)
        # Rows that share a value of the target, such as zero, agree without any line to agree on.
        if clean is None or (stray.mean() > 0.05 and _merely_tied(y[~stray], clean, floor)):
            continue
        count = int(stray.sum())
        sets = -np.log(weights[stray]).sum() - special.gammaln(count + 1)
        if isolated := is_isolated(A, stray):
            sets = min(sets, np.log(rows))
        glaring = rows < _SMALL_TABLE and whole.sigma > 2 * clean.sigma
        allowed = _FALSE_ALARMS_IF_GLARING if glaring else _FALSE_ALARMS
        sse = max(clean.sse, floor**2 * clean.df)
        surprise = np.log(allowed) - sets - log_f_test(whole.sse - sse, count, sse, clean.df)
        if surprise > 0 and isolated and place <= 1:
            # Two far clusters may contradict each other. Believe the one that the bulk agrees with.
            return stray
        if surprise > best_surprise:
            best, best_surprise = stray, surprise
    return best if best.any() else _steering(whole, leverage)


def _merely_tied(y: Array, clean: Refit, floor: float) -> bool:
    """Is the fit close only because the target takes one value, or very few?"""
    counts = np.unique(y, return_counts=True)[1]
    return bool(counts.max() > 0.75 * len(y) or (clean.sigma <= floor and len(counts) <= 4))


def _steering(whole: Refit, leverage: Array) -> Array:
    """Rows with a Cook's distance over 1 and a miss that is large among the few that could."""
    free = np.maximum(1 - leverage, 1e-8)
    pull = np.where(leverage < 0.99, leverage / free / len(whole.coefficients), 0.0)
    squares = whole.residuals**2 / (whole.sigma**2 * free)
    allowed = _FALSE_ALARMS / max(int(np.sum(pull > 1 / 9)), 1)
    limit = whole.df * special.betainccinv(0.5, (whole.df - 1) / 2, allowed)
    return (squares * pull > 1) & (squares > limit)


def standardise(A: Array, y: Array, stray: Array, floor: float) -> tuple[Refit, Array, Array]:
    """The fit without the strays; each row's miss in standard deviations; and its leverage."""
    clean = refit(A[~stray], y[~stray]) if stray.any() else refit(A, y)
    leverage = clean.leverage(A)
    variance = np.maximum(np.where(stray, 1 + leverage, 1 - leverage), 1e-8)
    misses = (y - A @ clean.coefficients) / (max(clean.sigma, floor) * np.sqrt(variance))
    return clean, misses, leverage


def is_isolated(A: Array, stray: Array) -> bool:
    """Do the strays lie together, across a gap from the other rows' features?"""
    if not stray.any():
        return False
    rest = A[~stray]
    W = refit(rest, rest[:, 0]).whitener
    along = A @ (W @ ((A[stray].mean(axis=0) - rest.mean(axis=0)) @ W))
    low, high = np.quantile(along[~stray], [0.1, 0.9])
    near = np.quantile(along[stray], 0.1)
    between = np.mean((along[~stray] > (high + near) / 2) & (along[~stray] < near))
    return bool(near - high > 0.7 * (high - low) and between < max(stray.mean() / 4, 0.002))


def _settle(
    A: Array, y: Array, stray: Array, weights: Array, floor: float, seen: set[bytes]
) -> tuple[Array, Refit | None]:
    """Take in the rows that agree with the fit and put out those that do not, until none moves."""
    for _ in range(25):
        if stray.tobytes() in seen or stray.mean() > 0.45:
            break
        seen.add(stray.tobytes())
        clean, misses, leverage = standardise(A, y, stray, floor)
        if clean.df < _LEAST_DF:
            break
        far = np.flatnonzero(np.abs(misses) > 1.7)
        squares = misses[far] ** 2
        deleted = squares * (clean.df - 1) / np.maximum(clean.df - squares, 1e-9)
        chance = 2 * special.stdtr(clean.df, -np.sqrt(np.where(stray[far], squares, deleted)))
        cut = np.minimum(_WRONGLY_LISTED * max(stray.sum(), 1) * weights[far], 0.005)
        following = np.zeros(len(y), bool)
        following[far[chance < cut]] = True
        if stray.sum() >= 5 and np.median(leverage[stray]) > np.quantile(leverage[~stray], 0.99):
            # A far cluster misses as one. A member let in by luck would bring in all the rest.
            usual = np.median(misses[stray])
            alike = (np.abs(misses - usual) < 3) & (misses * np.sign(usual) > 1.5)
            following |= stray & alike & (abs(usual) > 3)
        # Remote rows are taken in best first, as each one decides what the others should be.
        remote = stray & ~following & (leverage > 1)
        if remote.any():
            following |= remote & (np.abs(misses) > np.abs(misses[remote]).min() + 1)
        if (following == stray).all():
            return stray, clean if stray.any() else None
        stray = following
    return stray, None


def _starts(A: Array, y: Array, whole: Refit, floor: float) -> Iterator[Array]:
    """Masks of rows to leave out at first: the far-flung, and the worst for a trimmed fit."""
    rows, columns = A.shape
    core = max(int(np.ceil(_CORE * rows)), (rows + columns + 2) // 2)

    def nearest(distances: Array) -> Array:
        return np.argpartition(distances, core - 1)[:core]

    central = nearest(_distances(A[:, 1:]))
    joint = np.column_stack([A, y])
    compact = nearest(_distances(joint[:, 1:]))
    for _ in range(2):
        compact = nearest(refit(joint[compact], y[compact]).leverage(joint))

    trials = [rough_coefficients(A[kept], y[kept]) for kept in (central, compact)]
    yield _across_the_widest_gap(A[:, 1:], rows - core)
    for coefficients in trials:
        yield _beyond(y - A @ coefficients, floor)
    trimmed = []
    for coefficients in [*trials, whole.coefficients, *_exact_fits(A, y, core)]:
        for _ in range(3):
            kept = nearest(np.abs(y - A @ coefficients))
            coefficients = rough_coefficients(A[kept], y[kept])
        residuals = y - A @ coefficients
        trimmed.append((np.sum(residuals[kept] ** 2), residuals))
    yield _beyond(min(trimmed, key=lambda pair: pair[0])[1], floor)


def _across_the_widest_gap(columns: Array, most: int) -> Array:
    """The rows past the widest gap in any one column, if it is wide beside the other rows."""
    ordered = np.sort(columns, axis=0)
    far = np.zeros(len(columns), bool)
    widest = 0.2
    for sign in (1, -1) if most else ():
        rising = sign * ordered[::sign]
        below, above = rising[-most - 1 : -1], rising[-most:]
        spans = below - rising[0]
        # A lone far row is easily found, and must not hide a gap with many rows behind it.
        gaps = (above - below) / np.where(spans > 0, spans, np.inf)
        gaps[-1] = 0
        place, column = np.unravel_index(gaps.argmax(), gaps.shape)
        if gaps[place, column] > widest:
            widest, far = gaps[place, column], sign * columns[:, column] >= above[place, column]
    return far


def _beyond(residuals: Array, floor: float) -> Array:
    sizes = np.abs(residuals)
    return sizes > 2.5 * max(1.4826 * float(np.median(sizes)), floor)


def _distances(columns: Array) -> Array:
    """Squared distance from the medians, in units that far rows cannot stretch."""
    gaps = np.abs(columns - np.median(columns, axis=0))
    units = np.quantile(gaps, 0.6, axis=0)
    return row_squares(gaps / np.where(units > 0, units, np.inf))


def _exact_fits(A: Array, y: Array, core: int) -> Array:
    """The best of many fits through just enough rows: with few columns, some avoid every stray."""
    rows, columns = A.shape
    if columns > 8:
        return np.empty((0, columns))
    chosen = np.random.RandomState(0).randint(rows, size=(400 if rows < 100 else 60, columns))
    fits = (np.linalg.pinv(A[chosen]) @ y[chosen][..., None])[..., 0]
    squares = np.partition((y - fits @ A.T) ** 2, core - 1, axis=1)[:, :core]
    return fits[np.argsort(squares.sum(axis=1))[:3]]
