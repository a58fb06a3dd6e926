"""Residuals that come in runs over time, or that share what happens at one time."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Purpose, Rule, Skip, Status, grade, noise, time
from olslab.reviewing.methods.clusters import intraclass, series
from olslab.reviewing.methods.timeline import set_aside, timed_rows, times_of
from olslab.reviewing.regression import ranks, ratio, rms, standardised, t_test
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number


@dataclass(frozen=True)
class Runs:
    correlation: float
    p_value: float
    same_time: bool
    """It is between rows that share a time, and not between one time and the next."""
    rows: Array
    expected: Array
    """For each of `rows`, the part of its residual that its neighbours give away."""


def measure(subject: Subject) -> Runs:
    rows, within = timed_rows(subject), series(subject)
    if within:
        rows = rows[np.argsort(within.values[rows], kind="stable")]
    fit = subject.fit if len(rows) == len(subject) else subject.fit_to(np.sort(rows))
    residuals = fit.residuals[rows if fit is subject.fit else np.argsort(np.argsort(rows))]
    reach = thresholds.WINSORISE_AT * rms(residuals)
    residuals = np.clip(residuals, -reach, reach)
    residuals -= residuals.mean()
    # Rows that share a time are pooled, so their order in the table does not matter.
    new_series = np.diff(within.values[rows] if within else np.zeros(len(rows)), prepend=-1) != 0
    is_first = new_series | (np.diff(times_of(subject)[rows], prepend=-np.inf) != 0)
    moments, follows = np.cumsum(is_first) - 1, ~new_series[is_first][1:]
    counts, sums = np.bincount(moments), np.bincount(moments, residuals)
    options = []
    if follows.sum() >= thresholds.FEWEST_TIMES - 1:
        # Bartels's (1982) test on ranks, which a few large residuals cannot weaken.
        scaled = standardised(ranks(sums / np.sqrt(counts)))
        products, variance = (scaled[1:] * scaled[:-1])[follows], float(np.mean(scaled**2))
        correlation = float(
            (sums[1:] * sums[:-1]) @ follows / ((counts[1:] * counts[:-1]) @ follows)
        )
        # Residuals sum to zero, within each series if it has its own intercept. That alone makes
        # neighbours look opposed.
        means = new_series.sum() if within and within.name in subject.variables else 1
        bias = means / len(sums)
        spread = np.sqrt(max(products.var(), variance**2) * len(products))
        z = (products.sum() + bias * variance * len(products)) / (spread or 1.0)
        correlation = float(
            np.clip(ratio(correlation, np.mean(residuals**2)) + bias * (means > 1), -1, 1)
        )
        before = np.r_[0.0, (sums / counts)[:-1] * follows]
        options.append(
            Runs(correlation, t_test(z, len(rows) * 10), False, rows, correlation * before[moments])
        )
    if len(rows) - len(sums) >= thresholds.FEWEST_TIMES:
        share, p_value = intraclass(residuals, moments)
        shrunk = max(share, 0.0) * sums / (1 + (counts - 1) * max(share, 0.0))
        options.append(Runs(share, p_value, True, rows, shrunk[moments]))
    if not options:
        raise Skip(f"It needs at least {thresholds.FEWEST_TIMES} different times.")
    return min(options, key=lambda runs: runs.p_value)


def judge(found: Runs) -> Status:
    matters = (
        found.p_value < thresholds.RUNS_ALPHA and abs(found.correlation) >= thresholds.RUNS_WARN
    )
    return grade(matters, found.correlation >= thresholds.RUNS_FAIL)


def describe(found: Runs, subject: Subject) -> Account:
    r, within = found.correlation, series(subject)
    pairs = "Residuals at the same time" if found.same_time else "Neighbouring residuals in time"
    pairs += f", within each '{within.name}'," if within else ""
    summary = f"{pairs} have a correlation of {number(round(r, 2))}"
    if judge(found) == "pass":
        summary += (
            ", too little to matter."
            if abs(r) < thresholds.RUNS_WARN
            else ", which chance could give."
        )
    elif r < 0:
        summary += ". They alternate in sign, so the classical standard errors are wrong."
    else:
        summary += (
            ". The rows partly repeat one another, so the classical standard errors are too small."
        )
    errors = (
        f"standard errors that are clustered by '{within.name}'"
        if within and len(within.codes) >= thresholds.FEWEST_GROUPS
        else "Newey-West standard errors"
    )
    errors = "standard errors that are clustered by time" if found.same_time else errors
    return Account(
        summary + set_aside(subject),
        "Add what the runs have in common, such as a season, a trend or the previous value. "
        f"Otherwise use {errors}, and validate on later rows.",
        figures.over_time(subject),
        {
            "correlation": r,
            "p_value": found.p_value,
            "same_time": found.same_time,
            "series": within and within.name,
        },
    )


def excuse(_: Runs, subject: Subject, __: Purpose | None) -> str:
    allows = subject.errors == "Newey-West" or (subject.errors == "clustered" and series(subject))
    return f"the model has {subject.errors} standard errors" if allows else ""


def repair(found: Runs, subject: Subject) -> Subject:
    """Take from each row what its neighbours give away, as Cochrane and Orcutt (1949) do."""
    y = subject.y.copy()
    y[found.rows] -= found.expected / subject.fit.root_weights[found.rows]
    return subject.changed(y=y)


RULE = Rule(
    question="Do the residuals come in runs over time?",
    lesson="05_residual_diagnostics",
    needs=[time, noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
    excuse=excuse,
)
