"""Gross errors, and rows that steer the fit."""

from dataclasses import dataclass, field

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, Table, grade, noise
from olslab.reviewing.methods.outliers import Without, outlying_rows
from olslab.reviewing.regression import ratio, rms
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number, rows_named

_MOST_LISTED, _MOST_SHOWN = 1000, 10


@dataclass(frozen=True)
class Outliers:
    rows: Array
    residuals: Array
    """Of every row, from the fit without `rows`, in its standard deviations."""
    inflation: float = 1.0
    """The residual standard error with them, over that without."""
    shift: float = 0.0
    """How far they move the other rows' predictions, in σ."""
    cooks_distance: float = 0.0
    moves: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    """By coefficient: with them, without them, and the change in standard errors."""
    reversed_slopes: list[str] = field(default_factory=list)
    alone: list[str] = field(default_factory=list)
    """The slopes that rest on one of `rows` and on no other."""


def measure(subject: Subject) -> Outliers:
    fit, rows = subject.fit, outlying_rows(subject)
    alone, deciding = _deciding_rows(subject)
    if not len(rows):
        return Outliers(deciding, fit.residuals / fit.sigma, alone=alone)
    rest, first = Without(fit, rows), int(fit.has_intercept)
    sigma, moved = (
        max(rest.sigma, subject.round_off),
        np.delete(fit.residuals - rest.residuals, rows),
    )
    if subject.model and subject.model.refit and not subject.model.is_least_squares:
        others = np.delete(np.arange(len(subject)), rows)
        moved = np.nan_to_num(subject.fitted[others] - subject.refit(others, others)[0])
    errors = np.maximum(rest.standard_errors, thresholds.ROUND_OFF * fit.standard_errors)
    before, after = fit.coefficients, fit.coefficients + rest.moves
    steps = np.abs(rest.moves) / np.minimum(fit.standard_errors, errors)
    names = ["intercept"] * first + [subject.names[j] for j in fit.columns]
    clear = (
        np.maximum(np.abs(before) / fit.standard_errors, np.abs(after) / errors)
        >= thresholds.CLEAR_SLOPE
    )
    return Outliers(
        np.r_[rows, np.setdiff1d(deciding, rows)],
        rest.residuals / sigma,
        ratio(fit.sigma, sigma),
        rms(moved) / sigma,
        rest.cooks_distance,
        {name: (before[j], after[j], steps[j]) for j, name in enumerate(names)},
        [
            name
            for name, j in subject.plain_slopes.items()
            if before[j] * after[j] < 0 and clear[j] and steps[j] >= thresholds.SLOPE_MOVES
        ],
        alone,
    )


def _deciding_rows(subject: Subject) -> tuple[list[str], Array]:
    """A number that differs in only one row, which then gives most of what the model explains."""
    rows = np.flatnonzero(subject.fit.leverage >= thresholds.OWN_FIT)
    names, deciding = [], []
    for term in subject.terms if 0 < len(rows) <= _MOST_SHOWN else ():
        values = subject.X[:, term.columns[0]]
        odd = np.flatnonzero(values != np.median(values))
        if term.kind == "number" and len(odd) == 1 and odd[0] in rows and set(values) != {0, 1}:
            gained = subject.without(set(term.variables)).fit.sse - subject.fit.sse
            explained = subject.y.var() * len(subject) - subject.fit.sse
            if gained > explained / 2 > (thresholds.CLEAR_SLOPE * subject.fit.sigma) ** 2:
                names.append(term.name)
                deciding.append(odd[0])
    return names, np.array(deciding, int)


def judge(found: Outliers) -> Status:
    moved = max((own[2] for name, own in found.moves.items() if name != "intercept"), default=0.0)
    severe = (
        found.alone
        or found.reversed_slopes
        or found.inflation >= thresholds.OUTLIER_RMSE_FAIL
        or found.shift >= thresholds.OUTLIER_SHIFT_FAIL
    )
    matters = found.inflation >= thresholds.OUTLIER_RMSE_WARN or moved >= thresholds.SLOPE_MOVES
    return grade(severe or matters, severe)


def describe(found: Outliers, subject: Subject) -> Account:
    labels, count = subject.labels[found.rows[:_MOST_LISTED]].tolist(), len(found.rows)
    one, which = count == 1, "R" + rows_named(labels, count)[1:]
    them, fit = "it" if one else "them", subject.fit
    slopes = {name: own for name, own in found.moves.items() if name != "intercept"}
    ordered = sorted(slopes, key=lambda name: (name not in found.reversed_slopes, -slopes[name][2]))
    if found.alone:
        summary = (
            f"{which} alone decides the slope of '{found.alone[0]}'. No other row can confirm it."
        )
    elif not count:
        summary = (
            "No row lies far from the fit of the others, and no small group of rows changes it "
            "much."
        )
    elif judge(found) == "pass":
        summary = (
            f"{which} {'lies' if one else 'lie'} far from the fit, but leaving {them} out changes "
            "little."
        )
    else:
        summary = (
            f"{which} {'does' if one else 'do'} not fit with the others. Without {them}, the "
            "residual "
            f"standard error falls from {number(fit.sigma)} to "
            f"{number(fit.sigma / found.inflation)}"
        )
        for name in ordered[:1]:
            before, after, _ = slopes[name]
            summary += (
                f", and the coefficient of '{name}' goes from {number(before)} to {number(after)}"
            )
        summary += "."
    marked = np.isin(np.arange(len(subject)), found.rows)
    leverage = np.minimum(fit.leverage[found.rows[:_MOST_SHOWN]], thresholds.OWN_FIT)
    cook = (
        fit.studentised[found.rows[:_MOST_SHOWN]] ** 2
        * leverage
        / (1 - leverage)
        / fit.basis.shape[1]
    )
    worst = [
        [str(label), number(subject.y[row], 5), number(found.residuals[row], 2), number(own, 2)]
        for label, row, own in zip(labels, found.rows, cook, strict=False)
    ]
    changes = [
        [name, number(slopes[name][0], 4), number(slopes[name][1], 4)]
        for name in ordered[:_MOST_SHOWN]
    ]
    tables = [
        Table(
            "The rows" if count <= _MOST_SHOWN else f"The {_MOST_SHOWN} worst of {count:,} rows",
            ["row", subject.target, "residual (σ)", "Cook's distance"],
            worst,
        ),
        Table("What changes", ["coefficient", "with", "without"], changes),
    ]
    return Account(
        summary,
        "Find out where these rows came from. Correct or remove wrong records. Keep true ones, "
        "and report the fit both with and without them.",
        figures.scatter(
            "Each row's residual from the fit without the marked rows, against its leverage.",
            ("leverage", fit.leverage),
            ("residual (standard deviations)", found.residuals),
            marked=("outlier", marked),
            labels=dict(zip(found.rows[:_MOST_SHOWN].tolist(), labels, strict=False)),
        ),
        {
            "count": count,
            "rows": labels,
            "shift": found.shift,
            "inflation": found.inflation,
            "cooks_distance": found.cooks_distance,
            "coefficients_without": {name: own[1] for name, own in found.moves.items()},
        },
        [table for table in tables if table.rows],
    )


RULE = Rule(
    question="Are there gross errors, or rows that steer the fit?",
    lesson="06_failure_modes",
    needs=[noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=lambda found, subject: subject.take(np.delete(np.arange(len(subject)), found.rows)),
)
