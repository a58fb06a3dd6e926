"""Finds the rows that do not belong: gross errors, masked groups, and jointly influential rows.

It works on the fit's orthonormal basis and residuals, in which weights and an absorbed category
are already allowed for, and in which leaving rows out is a small update.
"""

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.methods.bounds import bounds
from olslab.reviewing.methods.curves import find_curves, with_curves
from olslab.reviewing.methods.logarithms import in_logarithms
from olslab.reviewing.methods.spread import find_spread
from olslab.reviewing.regression import LeastSquares, f_test, robust_sigma, row_squares
from olslab.reviewing.subject import Subject, shared

_LTS_ROWS, _LTS_STEPS = 1000, 8
_MOST_ROUNDS, _SINGLE_STEPS = 20, 3
# Keeps a coefficient at its old value when all of its rows are left out.
_RIDGE = 1e-9


class Without:
    """The fit without some rows, as an update of the fit with them."""

    def __init__(self, fit: LeastSquares, rows: Array) -> None:
        self.rows, out = rows, fit.basis[rows]
        self.inverse = np.linalg.inv((1 + _RIDGE) * np.eye(out.shape[1]) - out.T @ out)
        self.step = -self.inverse @ (fit.residuals[rows] @ out)
        """How the fit moves, in the coordinates of its basis."""
        self.residuals = fit.residuals - fit.basis @ self.step
        others = np.delete(self.residuals, rows)
        self.sse, self.df = float(others @ others), fit.df - len(rows)
        self.sigma = float(np.sqrt(self.sse / max(self.df, 1)))
        self.distance = np.maximum(np.sum(out @ self.inverse * out, axis=1), 0.0)
        """The leverage that each of `rows` has as a new row."""
        self.p_value = f_test(fit.sse - self.sse, len(rows), self.sse, self.df)
        """Of the test that these rows lie on the fit of the others, had they been chosen blind."""
        self.cooks_distance = float(self.step @ self.step) / len(self.step) / (fit.sigma**2 or 1.0)
        self.moves = fit.whitener @ self.step
        """Of each coefficient."""
        self.fit = fit

    @property
    def standard_errors(self) -> Array:
        W = self.fit.whitener
        return self.sigma * np.sqrt(np.abs(np.sum(W @ self.inverse * W, axis=1)))

    @property
    def is_influential(self) -> bool:
        """Whether these few rows are off the fit of the others, and together move a slope."""
        if len(self.rows) > thresholds.JOINT_ROWS:
            return False
        first, errors = int(self.fit.has_intercept), self.fit.standard_errors
        # Each further row multiplies the number of groups that the search could have found.
        level = thresholds.JOINT_ALPHA / max(10, len(self.residuals) / 2) ** max(
            0, len(self.rows) - 2
        )
        if self.fit.df >= thresholds.JOINT_DF * len(errors):
            errors = np.minimum(errors, self.standard_errors)
        else:
            level /= 10
        moves_a_slope = np.any((np.abs(self.moves) >= thresholds.SLOPE_MOVES * errors)[first:])
        # One row can move correlated slopes far together, and none of them far alone.
        is_glaring = len(self.rows) == 1 and self.cooks_distance >= thresholds.GLARING_COOK
        return bool(
            self.p_value < level
            and self.cooks_distance >= thresholds.JOINT_COOK
            and (moves_a_slope or is_glaring)
        )


@shared
def outlying_rows(subject: Subject) -> Array:
    """The rows that stand out from the model as proposed, and from its fair repairs too.

    A logarithm, a curve or a changing spread may account for a row, but only if the other rows
    call for it by themselves.
    """
    rows = _suspects(subject)
    if not len(rows):
        return rows
    places = np.union1d(subject.sample_rows, rows[: thresholds.SAMPLE_ROWS])
    base = subject if len(places) == len(subject) else subject.take(places)
    keep = ~np.isin(places, rows)
    if base.fit_where(keep).sigma <= subject.round_off:
        return rows
    fair, fixed = in_logarithms(base, keep), np.empty(0, int)
    if not fair:
        fair = with_curves(base, find_curves(base, keep)[0])
        fixed = rows[_steers(subject, rows)]  # A curve would only bend to meet such a row.
    if (spread := find_spread(fair, keep)).matters:
        fair = fair.changed(weights=fair.fit.root_weights**2 / spread.scale**2)
    if fair is base:
        return rows
    # A row that steers the fit needs less evidence against it after the repair.
    steering = np.isin(places, rows[_steers(subject, rows)]) & (not bounds(subject).is_limited)
    still = steering & (np.abs(fair.fit.studentised) >= thresholds.STILL_OUT)
    return rows[np.isin(rows, np.r_[places[_suspects(fair)], places[still], fixed])]


@shared
def clean_sample(subject: Subject) -> Array:
    """For each row of the sample, whether it is no outlier."""
    return ~np.isin(subject.sample_rows, outlying_rows(subject))


def _steers(subject: Subject, rows: Array) -> Array:
    """Whether each row alone has a large Cook's distance, or moves a slope far (DFBETAS)."""
    fit, first = subject.fit, int(subject.fit.has_intercept)
    steps = fit.basis[rows] * fit.deleted_residuals[rows, None]
    moves = np.abs(steps @ fit.whitener[first:].T) / fit.standard_errors[first:]
    is_far = row_squares(steps) >= thresholds.JOINT_COOK * steps.shape[1] * fit.sigma**2
    return is_far | (moves.max(axis=1, initial=0.0) >= thresholds.SLOPE_MOVES)


def _suspects(subject: Subject) -> Array:
    """The worst first."""
    rows = np.empty(0, int)
    if not subject.fit.basis.shape[1] or subject.fit.sigma <= subject.round_off:
        return rows
    # The rare values of a limited target always have large residuals.
    rows = rows if bounds(subject).is_limited else _gross(subject)
    rows = np.r_[rows, _influential(subject, rows)]
    sizes = np.abs(Without(subject.fit, rows).residuals[rows]) if len(rows) else rows
    return rows[np.argsort(-sizes, kind="stable")]


def _gross(subject: Subject) -> Array:
    """Start from rows that outliers cannot sway, and take back each that agrees with the rest.

    This is Hadi and Simonoff's (1993) forward search, in batches.
    """
    fit, count = subject.fit, len(subject)
    sizes = np.abs(fit.residuals - fit.basis @ _least_trimmed_squares(subject))
    # Trimming makes the scale too small where rows are few (Rousseeuw and Leroy, 1987).
    scale = robust_sigma(sizes[subject.sample_rows]) * (1 + 5 / fit.df) * np.sqrt(count / fit.df)
    rounding = min(subject.resolution, np.ptp(subject.y) / 10) * fit.root_weights.mean() / 3
    floor, level = max(subject.round_off, rounding), thresholds.OUTLIER_ALPHA / count
    is_out = sizes > thresholds.TRIM_AT * max(scale, floor)
    remote = subject.sample_rows[
        np.abs(_robust_scores(subject.sample.X)).max(axis=1, initial=0) > thresholds.FAR_FEATURE
    ]
    if len(remote) + is_out.sum() < fit.df / 3:
        is_out[remote] = True
    rows = np.flatnonzero(is_out)
    for round_ in range(_MOST_ROUNDS):
        rest = Without(fit, rows)
        if not len(rows) or rest.df < thresholds.SPARE_ROWS:
            break
        t = np.abs(rest.residuals[rows]) / max(rest.sigma, floor) / np.sqrt(1 + rest.distance)
        stay = t > max(thresholds.OUTLIER_RESIDUAL, -special.stdtrit(rest.df, level / 2))
        inside = fit.basis[subject.sample_rows[~np.isin(subject.sample_rows, rows)][:_LTS_ROWS]]
        usual = np.quantile(np.sum(inside @ rest.inverse * inside, axis=1), 0.98)
        is_remote, is_off = (
            rest.distance > thresholds.FAR_LEVERAGE * usual,
            t > thresholds.FAR_RESIDUAL,
        )
        # Far rows that miss together would each be taken back, and then hide one another.
        far = is_remote & is_off
        if far.sum() > 1 and Without(fit, rows[far | stay]).p_value < level**2:
            stay |= far
        # Far rows that contradict one another come back one at a time, the best first.
        doubtful = np.flatnonzero(is_remote & ~stay)
        if (
            round_ < _SINGLE_STEPS
            and len(doubtful) > 1
            and Without(fit, rows[doubtful]).p_value < level**2
        ):
            stay[np.delete(doubtful, t[doubtful].argmin())] = True
        if stay.all() or (is_off.all() and rest.is_influential):
            return rows
        rows = rows[stay]
    return rows[:0]


def _robust_scores(X: Array) -> Array:
    """In robust standard deviations from the median, for the columns that have any."""
    gaps = X - np.median(X[:_LTS_ROWS], axis=0)
    spreads = robust_sigma(gaps[:_LTS_ROWS])
    return gaps[:, spreads > 0] / spreads[spreads > 0]


def _least_trimmed_squares(subject: Subject) -> Array:
    """Rousseeuw's (1984) fit to the half that fits best, as a step from least squares.

    Concentration steps (Rousseeuw and Van Driessen, 2006) run from three starts: the rows with
    small residuals, those with central features, and those with a central target.
    """
    fit = subject.fit
    rows = subject.sample_rows
    rows = rows[:: max(1, len(rows) // max(_LTS_ROWS, 5 * fit.basis.shape[1]))]
    Q, r, X = fit.basis[rows], fit.residuals[rows], subject.X[rows]
    half = (len(rows) + Q.shape[1] + 1) // 2 + len(rows) // 20
    central = row_squares(_robust_scores(X))
    fits, ridge = [], _RIDGE * np.eye(Q.shape[1])
    for distance in (np.abs(r), central, np.abs(subject.y[rows] - np.median(subject.y[rows]))):
        for _ in range(_LTS_STEPS):
            near = np.argsort(distance, kind="stable")[:half]
            inside = Q[near]
            step = np.linalg.solve(inside.T @ inside + ridge, r[near] @ inside)
            distance = (r - Q @ step) ** 2
        fits.append((float(np.sort(distance)[:half].sum()), step))
    return min(fits, key=lambda own: own[0])[1]


def _influential(subject: Subject, gross: Array) -> Array:
    """A few rows that move a slope together. Each step adds the largest Cook's distance."""
    keep = np.delete(np.arange(len(subject)), gross)
    rows = found = keep[:0]
    pull = (subject.fit.deleted_residuals**2 * subject.fit.leverage)[keep]
    # A group's Cook's distance is at most its size squared, times the largest of its members'.
    least = thresholds.JOINT_COOK / thresholds.JOINT_ROWS**2 * subject.fit.basis.shape[1]
    if len(keep) > thresholds.SAMPLE_ROWS and pull.max() < least * subject.fit.sigma**2:
        return found
    fit = subject.fit_to(keep) if len(gross) else subject.fit
    if fit.sigma <= subject.round_off or not fit.columns:
        return found
    rest, leverage = Without(fit, rows), fit.leverage
    for _ in range(min(thresholds.JOINT_ROWS, fit.df // 4)):
        pull = rest.residuals**2 * leverage / np.maximum(1 - leverage, _RIDGE**0.5) ** 2
        pull[rows] = -1
        earlier, rows = rest, np.append(rows, pull.argmax())
        rest = Without(fit, rows)
        # Sherman and Morrison's formula gives the leverages without the last row.
        overlap = fit.basis @ (earlier.inverse @ fit.basis[rows[-1]])
        leverage = leverage + overlap**2 * (1 + rest.distance[-1])
        member = f_test(earlier.sse - rest.sse, 1, rest.sse, rest.df)
        if rest.is_influential and member < thresholds.JOINT_MEMBER_ALPHA:
            found = rows
    return keep[found]
