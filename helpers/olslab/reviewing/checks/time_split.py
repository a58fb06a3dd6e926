"""A random split that promises more than the future will give."""

from dataclasses import dataclass

import numpy as np

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Skip, Status, grade, noise, time
from olslab.reviewing.methods.timeline import set_aside, timed_rows, timed_sample, times_of
from olslab.reviewing.regression import f_test, ratio
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number, percent, times

_SHARES = (0.5, 0.7, 0.85)


@dataclass(frozen=True)
class Split:
    when: float
    later: float
    """The share of the rows that come after `when`."""
    time_rmse: float
    random_rmse: float
    p_value: float

    @property
    def ratio(self) -> float:
        return ratio(self.time_rmse, self.random_rmse)


def measure(subject: Subject) -> Split:
    timed = timed_sample(subject).changed(group=None)
    clock, rows = times_of(timed), len(timed)
    # An estimator's penalty is for all of the rows, so it is not judged on a sample.
    model, order = (
        (subject, timed_rows(subject))
        if subject.model and subject.model.refit
        else (timed, np.arange(rows))
    )
    cuts = {int(np.searchsorted(clock, clock[int(share * rows)])) for share in _SHARES}
    least = max(timed.fit.basis.shape[1] + thresholds.SPARE_ROWS, rows / 4)
    if not (cuts := {cut for cut in cuts if least <= cut <= rows - thresholds.FEW_ROWS}):
        raise Skip("There are too few early rows to fit, or too few later rows to test on.")
    splits = []
    for cut in sorted(cuts):
        train, test = np.split(order, [np.searchsorted(times_of(model)[order], clock[cut])])
        forward = model.y[test] - model.refit(train, test)[0]
        known = np.isfinite(forward + model.held_out[test])
        later, random = (
            model.rmse(own[known], test[known]) for own in (forward, model.held_out[test])
        )
        p_value = min(1.0, _chow(timed, cut) * len(cuts))
        splits.append(Split(float(clock[cut]), 1 - cut / rows, later, random, p_value))
    return max(splits, key=lambda own: (own.p_value < thresholds.TIME_SPLIT_ALPHA, own.ratio))


def _chow(timed: Subject, cut: int) -> float:
    """Chow's (1960) test that the rows before and after the cut have one fit."""
    parts = [timed.fit_to(rows) for rows in (slice(cut), slice(cut, None))]
    sse, df = sum(own.sse for own in parts), sum(own.df for own in parts)
    # Noise that grows or shrinks is no change of relation, so judge by the noisier part.
    variance = max(
        [sse / max(df, 1), *(own.sigma**2 for own in parts if own.df >= thresholds.ROWS_PER_COLUMN)]
    )
    return f_test(timed.fit.sse - sse, timed.fit.df - df, variance * df, df)


def judge(found: Split) -> Status:
    matters = (
        found.p_value < thresholds.TIME_SPLIT_ALPHA and found.ratio >= thresholds.LATER_ERROR_WARN
    )
    return grade(matters, found.ratio >= thresholds.LATER_ERROR_FAIL)


def describe(found: Split, subject: Subject) -> Account:
    assert subject.time
    errors = (
        f"Fitted before {subject.time.at(found.when)}, the model has an RMSE of "
        f"{number(found.time_rmse)} on the last {percent(found.later)} of the rows. Held out at "
        f"random, they give {number(found.random_rmse)}."
    )
    is_fair = judge(found) == "pass"
    if is_fair:
        summary = f"A random split gives a fair picture. {errors}"
        summary += " Chance could give that gap." * (found.ratio >= thresholds.LATER_ERROR_WARN)
    else:
        summary = (
            f"A random split is too hopeful: the error on later rows is {times(found.ratio)} as "
            f"large. {errors}"
        )
    return Account(
        summary + set_aside(subject),
        "Quote the error from the split by time, because that is how the model will be used.",
        figures.bars(
            "The error on the later rows under a random split and under a split by time.",
            f"RMSE of {subject.target}, on the same later rows",
            {"random split": found.random_rmse, "split by time": found.time_rmse},
            marked=["split by time"] * (not is_fair),
        ),
        {
            "ratio": found.ratio,
            "time_rmse": found.time_rmse,
            "random_rmse": found.random_rmse,
            "p_value": found.p_value,
        },
    )


RULE = Rule(
    question="Does a random split promise more than later rows give?",
    lesson="07_leakage_and_drift",
    needs=[time, noise],
    measure=measure,
    judge=judge,
    describe=describe,
)
