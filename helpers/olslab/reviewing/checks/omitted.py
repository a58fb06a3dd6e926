"""An unused column of the table that reverses or greatly changes a slope."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.columns import Column
from olslab.reviewing.finding import (
    Account,
    Rule,
    Status,
    Table,
    grade,
    least_squares,
    noise,
    unless_predicting,
)
from olslab.reviewing.methods.clusters import group_columns
from olslab.reviewing.regression import LeastSquares, correlation, f_test, ranks, ratio
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import listed, number, sampling


@dataclass(frozen=True)
class Change:
    column: Column
    slope: str
    before: float
    after: float
    reverses: bool
    """Whether the slope is clearly of the other sign afterwards."""

    @property
    def size(self) -> float:
        return abs(self.after / self.before - 1)


@dataclass(frozen=True)
class Omitted:
    tried: int
    changes: list[Change]
    """The greatest for each column that makes a clear one, the greatest first."""


def needs_unused_columns(subject: Subject) -> str:
    return (
        ""
        if subject.unused or subject.holds_out_groups
        else "The model uses every column of the table."
    )


def measure(subject: Subject) -> Omitted:
    sample = subject.sample
    groups = {own.name: own for own in group_columns(sample) if own.name not in sample.variables}
    candidates = [own for own in (sample.unused | groups).values() if _may_confound(own, sample)]
    found = [
        max(_changes(own, sample, len(candidates)), key=_weight, default=None) for own in candidates
    ]
    return Omitted(len(candidates), sorted(filter(None, found), key=_weight, reverse=True))


def _weight(change: Change) -> tuple[bool, float]:
    return change.reverses, change.size


def _may_confound(column: Column, subject: Subject) -> bool:
    """An identifier may not, nor may the target or a feature in another form."""
    known = np.isfinite(column.values)
    if known.mean() < 1 / 2 or not np.ptp(column.values[known]):
        return False
    if column.levels:
        return len(column.codes) <= known.sum() / 3 and not (
            subject.absorbed and len(column.codes) > thresholds.ROWS_PER_COLUMN
        )
    own, used = ranks(column.values[known]), [subject.response, *subject.variables.values()]
    others = [np.nan_to_num(other.values[known]) for other in used if not other.levels]
    return not column.is_named_like_an_id and all(
        abs(correlation(own, ranks(other))) < thresholds.COPY_CORRELATION for other in others
    )


def _adjusted(column: Column, subject: Subject) -> Subject:
    if not column.levels:
        return subject.with_columns(column.name, column.values[:, None])
    if subject.absorbed:
        return subject.with_columns(column.name, 1.0 * (column.values[:, None] == column.codes[1:]))
    return subject.changed(absorbed=column)


def _changes(column: Column, subject: Subject, tried: int) -> Iterator[Change]:
    if not (known := np.isfinite(column.values)).all():
        subject, column = (
            subject.take(np.flatnonzero(known)),
            Column(column.label, column.values[known], column.levels),
        )
    short, long = subject.fit, _adjusted(column, subject).fit
    p_value = f_test(short.sse - long.sse, short.df - long.df, long.sse, long.df)
    # With the features, a copy of the target such as a total or a rate leaves almost nothing.
    is_copy = not column.levels and _gives_the_target(column.values, subject, short, long)
    if long.df < thresholds.SPARE_ROWS or p_value > thresholds.OMITTED_ALPHA / tried or is_copy:
        return
    places = {column: at for at, column in enumerate(long.columns, long.has_intercept)}
    for name, j in subject.plain_slopes.items():
        if (k := places.get(short.columns[j - short.has_intercept])) is not None:
            before, after, error = (
                short.coefficients[j],
                long.coefficients[k],
                long.standard_errors[k],
            )
            reverses = before * after < 0 and abs(after) >= thresholds.CLEAR_SLOPE * error
            clear = thresholds.CLEAR_SLOPE if reverses else thresholds.OMITTED_CLEAR
            is_clear = abs(before) >= clear * short.standard_errors[j]
            least = max(thresholds.OMITTED_CHANGE * abs(before), thresholds.CLEAR_SLOPE * error)
            if is_clear and abs(after - before) >= least:
                yield Change(column, name, float(before), float(after), bool(reverses))


def _gives_the_target(
    values: Array, subject: Subject, short: LeastSquares, long: LeastSquares
) -> bool:
    if ratio(long.sse, short.sse) < 1 - thresholds.COPY_CORRELATION:
        return True
    table = np.column_stack(
        [values, *(own.values for own in subject.variables.values() if not own.levels)]
    )
    y = subject.response.values
    if not (values.min() > 0 and y.min() > 0 and np.isfinite(table).all()):
        return False
    logs = np.log(table[:, table.min(axis=0) > 0])
    return LeastSquares(logs, np.log(y)).sse < thresholds.LEAK_IDENTITY * np.log(y).var() * len(y)


def judge(found: Omitted) -> Status:
    return grade(found.changes, any(own.reverses for own in found.changes))


def describe(found: Omitted, subject: Subject) -> Account:
    if not found.changes:
        return Account(
            f"No unused column greatly changes a clear slope ({found.tried} tried).",
            details={"changes": []},
        )
    first, *others = found.changes
    name = first.column.name
    summary = (
        f"With the unused column '{name}' in the model, the slope of '{first.slope}' "
        f"{'reverses: it goes' if first.reverses else 'goes'} from {number(first.before)} to "
        f"{number(first.after)}."
    )
    if others:
        summary += f" A slope also changes with {listed(repr(own.column.name) for own in others)}."
    rows = [
        [own.column.name, own.slope, number(own.before), number(own.after)] for own in found.changes
    ]
    return Account(
        summary + sampling(len(subject.sample), len(subject)),
        f"Decide what '{name}' is; only you can tell. If it is a common cause of the feature and "
        "the "
        "target (a confounder), add it. If the feature acts through it (a mediator), or the target "
        "affects it, leave it out.",
        figures.bars(
            f"The slope of {first.slope} without and with {name} in the model.",
            f"slope of {first.slope}",
            {"as proposed": first.before, f"with {name}": first.after},
            marked=[f"with {name}"],
        ),
        {
            "changes": [
                {"column": c.column.name, "slope": c.slope, "before": c.before, "after": c.after}
                for c in found.changes
            ]
        },
        [
            Table(
                "Slopes that change",
                ["unused column", "slope of", "without it", "with it"],
                rows[:10],
            )
        ],
    )


def repair(found: Omitted, subject: Subject) -> Subject:
    column = found.changes[0].column
    known = np.isfinite(column.values)
    return _adjusted(
        Column(column.label, column.values[known], column.levels),
        subject.sample.take(np.flatnonzero(known)),
    )


RULE = Rule(
    question="Does an unused column reverse or greatly change a slope?",
    lesson="06_failure_modes",
    needs=[needs_unused_columns, least_squares, noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
    excuse=unless_predicting,
)
