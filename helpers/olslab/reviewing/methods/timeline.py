"""The rows that the time checks look at."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing.finding import Skip, noise
from olslab.reviewing.methods.outliers import outlying_rows
from olslab.reviewing.subject import Subject, shared
from olslab.reviewing.thresholds import FEWEST_TIMES
from olslab.text import counted

_RUN = 4


@shared
def timed_rows(subject: Subject) -> Array:
    """The rows that have a time, in its order, without lone outliers.

    Outliers that come in a run may be the very change to find. The others only hide it.
    """
    assert subject.time
    times = subject.time.values
    order = np.argsort(times, kind="stable")[: np.count_nonzero(np.isfinite(times))]
    if len(order) < FEWEST_TIMES or times[order[0]] == times[order[-1]]:
        raise Skip("There are too few different times.")
    odd, window = np.isin(order, outlying_rows(subject)), np.ones(_RUN)
    in_run = np.convolve(np.convolve(odd, window, "valid") >= _RUN - 1, window) > 0
    return order[~odd | in_run]


@shared
def timed_sample(subject: Subject) -> Subject:
    """The sample's share of `timed_rows`, in order of time."""
    rows = timed_rows(subject)
    timed = subject.take(rows[np.isin(rows, subject.sample_rows)])
    if reason := noise(timed):
        raise Skip(reason)
    return timed


def times_of(subject: Subject) -> Array:
    assert subject.time
    return subject.time.values


def set_aside(subject: Subject) -> str:
    """A sentence for the summary of a time check."""
    count = np.count_nonzero(np.isfinite(times_of(subject))) - len(timed_rows(subject))
    return f" Judged without {counted(int(count), 'outlying row')}." if count else ""
