"""A level or a slope that changes over time: Quandt's (1960) search for a break, or a trend."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Skip, Status, grade, noise, time
from olslab.reviewing.methods.timeline import set_aside, timed_sample, times_of
from olslab.reviewing.regression import LeastSquares, ranks, ratio, row_squares, t_test
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number

_CUTS = 30
_SLOPES_TRIED = 3
_STRONGEST_RUNS = 0.97


@dataclass(frozen=True)
class Change:
    column: int | None
    """Of the design, for a slope. None is the level."""
    when: float | None
    """The time of a step. None is a steady trend."""
    amount: float
    size: float
    own_size: float
    """For a slope, the part that a change of level could not give."""
    p_value: float
    """Corrected for the search."""


def measure(subject: Subject) -> Change:
    timed = timed_sample(subject)
    times, fit = times_of(timed), timed.fit
    starts = np.flatnonzero(np.diff(times)) + 1
    starts = starts[(starts >= thresholds.FEW_ROWS) & (starts <= len(times) - thresholds.FEW_ROWS)]
    if not len(starts):
        raise Skip("There are too few rows at different times to compare early with late.")
    plain = [term.columns[0] for term in timed.terms if len(term.columns) == 1]
    # Brown, Durbin and Evans's (1975) cumulative sums point to the slopes that are worth a fit.
    pulls = (timed.X[:, plain] - timed.X[:, plain].mean(axis=0)) * fit.residuals[:, None]
    reach = np.abs(np.cumsum(pulls, axis=0)[starts - 1]).max(axis=0) / np.maximum(
        np.sqrt(row_squares(pulls.T)), np.finfo(float).tiny
    )
    level = _best(timed, starts, None, 2)
    slopes = [
        _best(timed, starts, plain[j], 2 * len(plain)) for j in np.argsort(-reach)[:_SLOPES_TRIED]
    ]
    # A slope is the fuller account, if its own part counts.
    counting = [
        own
        for own in slopes
        if own.p_value < thresholds.DRIFT_ALPHA and own.own_size >= thresholds.SHIFT_WARN
    ]
    return max(counting, key=lambda own: own.size, default=level)


def _added(subject: Subject, shapes: Array, column: int | None) -> list[Array]:
    """The columns that let the level, and any slope, follow each of the `shapes` in time."""
    if column is None:
        return [shapes]
    return [shapes, shapes * (subject.X[:, [column]] - subject.X[:, column].mean())]


def _gains(subject: Subject, shapes: Array, column: int | None) -> Array:
    fit, gains, earlier = subject.fit, np.zeros(shapes.shape[1]), None
    for added in _added(subject, shapes, column):
        whole, new = added.var(axis=0) * np.sum(fit.root_weights**2), fit.partial_out(added)
        if earlier is not None:
            new -= earlier * np.sum(earlier * new, axis=0)
        lengths = row_squares(new.T)
        earlier = new / np.sqrt(np.where(lengths > thresholds.DRIFT_NEW * whole, lengths, np.inf))
        gains += (fit.residuals @ earlier) ** 2
    return gains


def _best(subject: Subject, starts: Array, column: int | None, tests: int) -> Change:
    """The best of a trend and of steps: first on a coarse grid, then closer around the best."""
    times, near = times_of(subject), starts
    while True:
        picks = np.unique(
            np.linspace(0, len(near) - 1, _CUTS if near is starts else _CUTS // 3)
            .round()
            .astype(int)
        )
        gains = _gains(subject, 1.0 * (times[:, None] >= times[near[picks]]), column)
        best = int(gains.argmax())
        if len(picks) == len(near) or gains[best] < 9 * subject.fit.sigma**2:
            break
        near = near[picks[max(best - 1, 0)] : picks[min(best + 1, len(picks) - 1)] + 1]
    is_trend = _gains(subject, ranks(times)[:, None], column)[0] > gains[best]
    when = None if is_trend else float(times[near[picks[best]]])
    columns = subject.fit.partial_out(np.column_stack(_added(subject, _shape(times, when), column)))
    return _tested(subject, columns, column, when, tests * thresholds.DRIFT_TESTS)


def _shape(times: Array, when: float | None) -> Array:
    return (ranks(times) if when is None else 1.0 * (times >= when))[:, None]


def _tested(
    subject: Subject, columns: Array, column: int | None, when: float | None, tests: int
) -> Change:
    """Runs and uneven spread both let chance look like change, so the error is widened for them."""
    fit, last = subject.fit, columns.shape[1] - 1
    extra = LeastSquares(columns, fit.residuals, intercept=False)
    df = fit.df - columns.shape[1]
    if last not in extra.columns or not _gains(subject, _shape(times_of(subject), when), column)[0]:
        return Change(column, when, 0.0, 0.0, 0.0, 1.0)
    amount, own = float(extra.coefficients[-1]), extra.basis[:, -1]
    sigma = max(np.sqrt(extra.sse / df), subject.round_off)
    pulls = np.bincount(np.unique(times_of(subject), return_inverse=True)[1], own * extra.residuals)
    lag = float(pulls[1:] @ pulls[:-1] / np.maximum(pulls @ pulls, np.finfo(float).tiny))
    lag = float(np.clip(lag - 1 / np.sqrt(len(pulls)) + max(lag, 0) ** 2 / 10, 0, _STRONGEST_RUNS))
    variance = max(sigma**2, float(pulls @ pulls) * (len(pulls) >= thresholds.SMALL_TABLE))
    score = float(own @ fit.residuals)
    p_value = t_test(score / (variance * (1 + lag) / (1 - lag)) ** 0.5, df)
    size, own_size = (
        ratio(np.sqrt(max(gain, 0) / len(subject)), sigma)
        for gain in (fit.sse - extra.sse, score**2)
    )
    return Change(column, when, amount, size, own_size, min(1.0, p_value * tests))


def judge(found: Change) -> Status:
    matters = found.p_value < thresholds.DRIFT_ALPHA and found.size >= thresholds.SHIFT_WARN
    return grade(matters, found.size >= thresholds.PATTERN_FAIL)


def describe(found: Change, subject: Subject) -> Account:
    assert subject.time
    name = "intercept" if found.column is None else subject.names[found.column]
    when = None if found.when is None else subject.time.at(found.when)
    what = (
        f"the {'level' if found.column is None else f'slope of {name!r}'} "
        f"{'rises' if found.amount > 0 else 'falls'} by {number(abs(found.amount))} "
        + (f"around {when}" if when else "from the first row to the last")
    )
    figure, timed = (
        figures.over_time(subject, step=found.when if judge(found) != "pass" else None),
        timed_sample(subject),
    )
    if judge(found) == "pass":
        why = (
            "too little to matter"
            if found.p_value < thresholds.DRIFT_ALPHA
            else "which chance could give"
        )
        summary = f"No clear change over time. At most, {what}, {why}."
    else:
        summary = f"The relation changes over time: {what}. One fit averages over that."
        if found.column is not None:
            later = _shape(times_of(timed), found.when)[:, 0] > 1 / 2
            figure = figures.residuals(
                timed, (name, timed.X[:, found.column]), marked=("later rows", later), guide=None
            )
    return Account(
        summary + set_aside(subject),
        "Find out what changed. Add it as a feature, or fit only the rows since then, and refit "
        "on a schedule.",
        figure,
        {
            "coefficient": name,
            "change": found.amount,
            "when": when,
            "size": found.size,
            "p_value": found.p_value,
        },
    )


def repair(found: Change, subject: Subject) -> Subject:
    shape = _shape(np.nan_to_num(times_of(subject)), found.when)
    return subject.with_columns(
        "change over time", np.column_stack(_added(subject, shape, found.column))
    )


RULE = Rule(
    question="Does the level or a slope change over time?",
    lesson="07_leakage_and_drift",
    needs=[time, noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
)
