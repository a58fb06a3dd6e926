"""New rows that lie outside what was fitted, in one column or in their combination."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.plots import Picture
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, Table, grade
from olslab.reviewing.methods.extremes import beyond_edge
from olslab.reviewing.regression import LeastSquares, row_squares
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import listed, moment, number, percent, rows_named
from olslab.text import counted

_MOST_LISTED, _MOST_SHOWN = 1000, 10
_COMBINED = "the combination of values is new"


@dataclass(frozen=True)
class Extrapolation:
    reasons: dict[str, Array]
    """By reason, a mask of the new rows that are outside."""
    by_chance: dict[str, Array]
    """Likewise for rows past the edge, where a fresh sample could have as many."""
    distances: Array
    """Mahalanobis distances, with that of the furthest fitted row as 1."""

    def rows(self, reasons: dict[str, Array]) -> Array:
        """The furthest first."""
        rows = np.flatnonzero(np.logical_or.reduce([self.distances < 0, *reasons.values()]))
        return rows[np.argsort(-self.distances[rows])]


def needs_new_data(subject: Subject) -> str:
    return "" if subject.new else "It needs new data."


def measure(subject: Subject) -> Extrapolation:
    assert subject.new
    new = subject.new.variables
    reasons: dict[str, Array] = {}
    by_chance: dict[str, Array] = {}
    numbers = {
        name: own
        for name, own in subject.variables.items()
        if not own.levels and np.isfinite(own.values).any()
    }
    for name, column in numbers.items():
        old = column.values[np.isfinite(column.values)]
        for side, sign in (("above", 1), ("below", -1)):
            beyond, certain = beyond_edge(
                sign * old, sign * new[name], thresholds.EDGE_ALPHA / (2 * len(numbers))
            )
            if beyond.any():
                edge = moment(sign * np.max(sign * old), column.is_date)
                (reasons if certain else by_chance)[f"'{name}' is {side} {edge}"] = beyond
    for name, column in subject.variables.items():
        if column.levels and (unseen := new[name] == -1).any():
            reasons[f"'{name}' has a level never fitted"] = unseen

    sample, count = subject.sample.variables, len(subject.new.labels)
    names = [name for name in numbers if np.isfinite(sample[name].values).all()][
        : len(subject.sample) // 3
    ]
    distances = np.zeros(count)
    if names:
        old_rows = np.column_stack([sample[name].values for name in names])
        new_rows = np.column_stack([new[name] for name in names])
        new_rows = np.where(np.isnan(new_rows), np.median(old_rows, axis=0), new_rows)
        before, distances, broken = _distances(old_rows, new_rows)
        named = np.logical_or.reduce([np.zeros(count, bool), *reasons.values()])
        combined = broken & ~named
        many = [
            j
            for j, own in enumerate(old_rows.T)
            if len(np.unique(own)) >= thresholds.ROWS_PER_COLUMN
        ]
        if len(many) > 1:
            # A skewed column's long tail stretches plain distances, and hides a new combination.
            scores = [
                np.column_stack([_normal_scores(old_rows[:, j], rows[:, j]) for j in many])
                for rows in (old_rows, new_rows)
            ]
            ranked, after, _ = _distances(*scores)
            beyond, certain = beyond_edge(ranked, np.where(named, 0, after), thresholds.EDGE_ALPHA)
            combined |= beyond & certain
            by_chance |= {_COMBINED: beyond} if beyond.any() else {}
        reasons |= {_COMBINED: combined} if combined.any() else {}
        distances = distances / (before.max() or 1.0)
    return Extrapolation(reasons, by_chance, distances)


def _normal_scores(old: Array, values: Array) -> Array:
    ordered = np.sort(old)
    places = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return special.ndtri((places / 2 + 0.5) / (len(old) + 1))


def _distances(old: Array, new: Array) -> tuple[Array, Array, Array]:
    """Of the old and the new rows; and the new rows in which dependent columns no longer are."""
    fit = LeastSquares(old, np.zeros(len(old)))
    basis = fit.whitener[0] + new[:, fit.columns] @ fit.whitener[1:]
    # A fitted row pulls the centre towards itself. Left out, it compares fairly with a new row.
    own = fit.leverage / np.maximum(1 - fit.leverage, 1 / len(old))
    before, after = (np.sqrt(np.maximum(len(old) * h - 1, 0.0)) for h in (own, row_squares(basis)))
    broken = np.zeros(len(new), bool)
    for j in fit.dependent:
        gap = np.abs(new[:, j] - basis @ (old[:, j] @ fit.basis))
        broken |= gap > thresholds.EDGE_MARGIN * np.ptp(
            old[:, j]
        ) + thresholds.SINGLE_PRECISION * abs(old[0, j])
    return before, after, broken


def judge(found: Extrapolation) -> Status:
    count = len(found.rows(found.reasons))
    return grade(count, count >= thresholds.OUTSIDE_FAIL * len(found.distances))


def describe(found: Extrapolation, subject: Subject) -> Account:
    assert subject.new
    new, total, rows = subject.new, len(found.distances), found.rows(found.reasons)
    near = found.rows(found.by_chance)
    labels, edge_labels = (new.labels[own].tolist() for own in (rows, near[~np.isin(near, rows)]))
    if labels:
        summary = (
            f"{len(rows):,} of {counted(total, 'new row')} ({percent(len(rows) / total)}) "
            f"{'lies' if len(rows) == 1 else 'lie'} outside the fitted data: "
            f"{_why(found.reasons)}. "
            f"See {rows_named(labels)}."
        )
    elif edge_labels:
        summary = (
            f"The new data ({counted(total, 'row')}) goes no further than a fresh sample could, "
            "but "
            f"{_why(found.by_chance)}. No fitted row supports the prediction for "
            f"{rows_named(edge_labels)}."
        )
    else:
        summary = f"The new data ({counted(total, 'row')}) lies where the fitted rows do."
    if new.incomplete:
        summary += f" Left out {counted(new.incomplete, 'new row')} with a missing value."
    furthest = [
        [
            str(label),
            listed(why for why, mask in found.reasons.items() if mask[row]),
            number(found.distances[row], 2),
        ]
        for label, row in zip(labels[:_MOST_SHOWN], rows, strict=False)
    ]
    return Account(
        summary,
        "Do not trust the predictions for these rows. Collect data there, or make the model "
        "refuse them.",
        _figure(found, subject, rows),
        {
            "count": len(rows),
            "new_rows": total,
            "rows": labels[:_MOST_LISTED],
            "edge_rows": edge_labels[:_MOST_LISTED],
        },
        [Table("Furthest out", ["row", "why", "distance"], furthest)] * bool(furthest),
    )


def _figure(found: Extrapolation, subject: Subject, rows: Array) -> Picture:
    """The column that most rows leave, with its fitted range; or else the joint distance."""
    assert subject.new
    new = subject.new
    predicted = np.where(np.isfinite(new.predicted), new.predicted, subject.y.mean())
    label, values, edges = "distance (furthest fitted row = 1)", found.distances, [1.0]
    reason = max(found.reasons, key=lambda own: found.reasons[own].sum(), default="")
    for name, column in subject.variables.items():
        if reason.startswith((f"'{name}' is above", f"'{name}' is below")):
            label, values = name, new.variables[name]
            edges = [np.nanmin(column.values), np.nanmax(column.values)]
    ends = np.tile([predicted.min(), predicted.max(), np.nan], len(edges))
    return figures.scatter(
        f"Each new row's {label}, against its prediction.",
        (f"predicted {subject.target}", predicted),
        (label, values),
        marked=("outside", np.isin(np.arange(len(values)), rows)),
        lines=[("edge of the fitted data", ends, np.repeat(edges, 3))],
        zero=False,
    )


def _why(reasons: dict[str, Array]) -> str:
    return listed([f"{why} ({counted(mask.sum(), 'row')})" for why, mask in reasons.items()], 4)


RULE = Rule(
    question="Which new rows lie outside what was fitted, jointly as well as by column?",
    lesson="07_leakage_and_drift",
    needs=[needs_new_data],
    measure=measure,
    judge=judge,
    describe=describe,
)
