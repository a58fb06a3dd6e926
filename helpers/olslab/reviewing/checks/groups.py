"""Rows that come in clusters, and so hold less evidence than their number suggests."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.plots import Picture
from olslab.reviewing import figures, thresholds
from olslab.reviewing.columns import Column
from olslab.reviewing.finding import Account, Purpose, Rule, Skip, Status, grade, noise
from olslab.reviewing.methods.clusters import group_columns, intraclass
from olslab.reviewing.subject import Subject, shared
from olslab.reviewing.wording import number, percent, times
from olslab.text import counted


@dataclass(frozen=True)
class Groups:
    column: Column
    is_named: bool
    share: float
    """The correlation of residuals within a group."""
    p_value: float
    ratios: dict[str, float]
    """By slope, its clustered standard error over the classical one."""

    @property
    def ratio(self) -> float:
        return max(self.ratios.values(), default=1.0)


@shared
def measure(subject: Subject) -> Groups:
    if not (columns := group_columns(subject)):
        raise Skip("No group is named, and no column looks like one.")
    found = [_by(column, subject, len(columns)) for column in columns]
    return max(found, key=lambda own: (own.p_value < thresholds.GROUP_ALPHA, own.ratio))


def _by(column: Column, subject: Subject, tried: int) -> Groups:
    fit, sizes = subject.fit, np.bincount(column.values.astype(np.intp))
    # Kish's effective number: a few large groups give noisy clustered errors, as a few groups do.
    count = len(subject) ** 2 / float(sizes @ sizes)
    share, p_value = intraclass(fit.residuals, column.values.astype(np.intp))
    # A group's own effect cannot have a clustered error.
    own = {j for term in subject.terms if column.name in term.variables for j in term.columns}
    slopes = {
        subject.names[j]: at for at, j in enumerate(fit.columns, fit.has_intercept) if j not in own
    }
    places, clustered = list(slopes.values()), fit.clustered_errors(column.values)
    if count >= thresholds.FEWEST_GROUPS and places:
        # Residuals can also follow a feature within each group, which leaves their means alone.
        beyond = np.max(
            clustered[places] / np.maximum(fit.robust_errors[places], np.finfo(float).tiny)
        )
        p_value = min(
            p_value,
            len(places) * float(special.chdtrc(count - 1, min(beyond, 1e3) ** 2 * (count - 1))),
        )
    ratios = {name: float(clustered[at] / fit.standard_errors[at]) for name, at in slopes.items()}
    return Groups(column, column is subject.group, share, min(1.0, p_value * tried), ratios)


def judge(found: Groups) -> Status:
    matters = found.p_value < thresholds.GROUP_ALPHA and found.ratio >= thresholds.CLUSTERED_WARN
    return grade(matters, found.ratio >= thresholds.CLUSTERED_FAIL)


def describe(found: Groups, subject: Subject) -> Account:
    name, count = found.column.name, len(found.column.codes)
    worst = max(found.ratios, key=found.ratios.__getitem__, default="")
    summary = f"The rows come in {counted(count, 'group')} by '{name}'"
    summary += (
        ""
        if name in subject.variables
        else f", which hold {percent(max(found.share, 0))} of the residual variance"
    )
    if judge(found) == "pass":
        summary += ". Clustering does not clearly widen the standard errors of the slopes."
    else:
        summary += (
            f". Allowing for that, the standard error of '{worst}' is {times(found.ratio)} as "
            "large "
            "as the classical one."
        )
    details = {
        "column": name,
        "groups": count,
        "intraclass_correlation": found.share,
        "ratios": found.ratios,
    }
    if (
        name not in subject.variables
        and count >= thresholds.FOLDS
        and (found.is_named or judge(found) != "pass")
    ):
        grouped, plain = _held_out(subject, found.column)
        summary += (
            f" The held-out RMSE is {number(grouped)} for new groups, and {number(plain)} for new "
            "rows."
        )
        details |= {"grouped_rmse": grouped, "random_rmse": plain}
    fix = f"Cluster the standard errors by '{name}'"
    fix += (
        ", and keep its effects."
        if name in subject.variables
        else ", and keep each group in one fold when you validate."
    )
    if count < thresholds.FEWEST_GROUPS:
        fix = f"There are too few groups for clustered errors. Add '{name}' as a category."
    return Account(
        summary, fix, _figure(found.column, subject), details | {"p_value": found.p_value}
    )


def _held_out(subject: Subject, column: Column) -> tuple[float, float]:
    """With each group in one fold, and with the rows dealt out at random."""
    both = [
        subject if own is subject.group else replace(subject, group=own) for own in (column, None)
    ]
    grouped, plain = (own.rmse(own.held_out) for own in both)
    return grouped, plain


def _figure(column: Column, subject: Subject) -> Picture:
    codes, residuals = column.values.astype(np.intp), subject.y - subject.fitted
    means = np.bincount(codes, residuals) / np.maximum(np.bincount(codes), 1)
    place: Array = np.argsort(np.argsort(means))
    return figures.scatter(
        "The residuals of each group, with the groups in order of their mean residual.",
        (f"{column.name}, in order of its mean residual", place[codes] + 1.0),
        ("residual", residuals),
        lines=[("mean of the group", np.arange(1.0, len(means) + 1), np.sort(means))],
    )


def excuse(found: Groups, subject: Subject, _: Purpose | None) -> str:
    return (
        "the model's standard errors are clustered"
        if subject.errors == "clustered" and found.is_named
        else ""
    )


def repair(found: Groups, subject: Subject) -> Subject:
    return subject.changed(absorbed=subject.absorbed or found.column)


RULE = Rule(
    question="Do the rows come in clusters that make the standard errors too small?",
    lesson="05_residual_diagnostics",
    needs=[noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
    excuse=excuse,
)
