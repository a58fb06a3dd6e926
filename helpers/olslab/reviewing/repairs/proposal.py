"""Puts the steps of a repair together, and scores it on held-out rows."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.columns import MOST_LEVELS, Column
from olslab.reviewing.examination import Outcome, examine, run
from olslab.reviewing.finding import Purpose
from olslab.reviewing.methods.bounds import bounds
from olslab.reviewing.methods.outliers import clean_sample
from olslab.reviewing.repairs import steps
from olslab.reviewing.repairs.search import search_shape
from olslab.reviewing.repairs.steps import Step
from olslab.reviewing.subject import Subject
from olslab.reviewing.units import in_own_units, own_units
from olslab.reviewing.wording import listed, number, rows_named
from olslab.text import counted

_SHAPE = "nonlinearity", "heteroscedasticity", "tails", "outliers"
# These need the predictions for other rows, which only a new review makes.
_ELSEWHERE = "test_set", "extrapolation"


@dataclass(frozen=True)
class Repair:
    """A better model. Its errors are held-out RMSEs of `target`, on the same rows."""

    formula: str
    steps: list[str]
    exclude_rows: list[Any]
    target: str
    error_before: float
    error_after: float
    removes: list[str]
    """The findings that it clears."""
    leaves: list[str]
    caveats: list[str]

    @property
    def summary(self) -> str:
        words = listed(self.steps, len(self.steps))
        return f"{words[0].upper()}{words[1:]}."

    @property
    def effect(self) -> str:
        parts = {"It clears": self.removes, "It does not clear": self.leaves}
        return " ".join(f"{verb} {listed(own, len(own))}." for verb, own in parts.items() if own)

    @property
    def score(self) -> str:
        errors = f"{number(self.error_before)} to {number(self.error_after)}"
        return " ".join(
            [f"The held-out RMSE of '{self.target}' goes from {errors}.", *self.caveats]
        )


def propose(
    subject: Subject,
    outcomes: dict[str, Outcome],
    causes: dict[str, list[str]],
    purpose: Purpose | None,
) -> Repair | None:
    """`causes` has the findings that count. A repair must clear one, or clearly lower the error."""
    if not causes:
        return None
    findings = {name: outcomes[name] for name in causes}
    accepted = {name for name, own in outcomes.items() if own.flagged} - findings.keys()
    start = subject if subject.formula else steps.as_plain_columns(subject)
    if start is None or own_units(start)[0] != own_units(subject)[0]:
        return None
    fixed, rows = _forced_steps(start, findings), _wrong_rows(start, findings)
    has_names = subject.labels.is_unique  # A row cannot be set aside by a label that others share.
    rows = rows if has_names else rows[:0]
    base = _applied(fixed, _less(start.changed() if start.model else start, rows))
    if not base.fit.columns or base.fit.df < 2 * thresholds.SPARE_ROWS or not np.ptp(base.y):
        return None

    def faults(model: Subject) -> dict[str, Outcome]:
        outcomes = examine(model, purpose, (name for name in _SHAPE if name not in accepted))
        return {name: own for name, own in outcomes.items() if own.flagged}

    # A curve that groups or an unused column account for would only trace the gaps between them.
    curves = all(
        own not in causes.get("nonlinearity", ()) or not run(own, base).flagged
        for own in ("groups", "omitted")
    )
    # A limited target needs another family of models, and no formula gives that.
    before = {} if bounds(subject).is_limited else faults(base)
    shape = (
        search_shape(base.sample, clean_sample(base), base, curves)
        if before.keys() - {"outliers"}
        else []
    )
    model = _applied(shape, base)
    after = faults(model) if shape else before
    if shape and before.keys() <= after.keys() and "nonlinearity" not in before:
        shape, model, after = [], base, before
    odd = after["outliers"].measurement.rows if "outliers" in after else rows[:0]
    # Only rows that the finding has named, and that the new shape does not account for.
    named = (
        findings["outliers"].measurement.rows if "outliers" in findings and has_names else rows[:0]
    )
    places = np.delete(np.arange(len(subject)), rows)
    odd = odd[np.isin(places[odd], named) & (len(odd) <= thresholds.MOST_SET_ASIDE * len(subject))]
    rows = np.union1d(rows, places[odd])
    if not (fixed or shape or len(rows)):
        return None

    kept = np.delete(np.arange(len(subject)), rows)
    if len(odd):
        base = _less(base, odd)
        model = _applied(shape, base)
    # With its own intercept, a group is known. So the model as proposed may know it too.
    regrouped = subject.holds_out_groups and not model.holds_out_groups
    proposed = replace(subject, group=None) if regrouped else subject
    name, actual = own_units(proposed)
    predictions = [_held_out(proposed)[kept], _held_out(model)]
    predictions += [_held_out_after_search(base, curves)] if shape and base.sample is base else []
    known = np.isfinite(np.sum(predictions, axis=0))
    first, *later = (model.rmse((actual[kept] - own)[known], known) for own in predictions)
    errors = first, max(later)
    removes = [
        own for own in findings if own not in _ELSEWHERE and not run(own, model, purpose).flagged
    ]
    is_better = errors[1] < (1 - thresholds.REPAIR_GAIN) * errors[0]
    is_worse = errors[1] > thresholds.REPAIR_LOSS * errors[0] and "leakage" not in removes
    if not known.any() or is_worse or not (removes or is_better):
        return None

    labels, leaks = subject.labels[rows].tolist(), start.variables.keys() - model.variables.keys()
    caveats = {
        f"Both errors leave out the {counted(len(rows), 'row')} set aside.": len(rows),
        "Both errors are for new rows of known groups.": regrouped,
        "The first error is too hopeful, because of the leak.": leaks,
        "The second error allows for the search, so a new review will show a smaller one.": errors[
            1
        ]
        > 1.01 * later[0],
        "It does not improve the predictions.": errors[1] > errors[0] and "leakage" not in findings,
        "The repair is least squares on the plain columns.": start is not subject,
    }
    return Repair(
        str(model.formula),
        steps.in_words([*fixed, *shape])
        + [f"set aside {rows_named(labels)}, once you know why"] * bool(labels),
        labels,
        name,
        errors[0],
        errors[1],
        removes,
        [own for own in findings if own not in (*removes, *_ELSEWHERE)],
        [text for text, holds in caveats.items() if holds],
    )


def _forced_steps(subject: Subject, findings: dict[str, Outcome]) -> list[Step]:
    """What a finding calls for, whatever it does to the error."""
    found = [steps.add_intercept()] * ("intercept" in findings and not subject.intercept)
    leak = findings["leakage"].measurement.leak if "leakage" in findings else None
    if leak and leak.kind != "exact":
        found.append(steps.leave_out(leak.columns))
    if "groups" in findings and _can_take_effects(subject, findings["groups"].measurement.column):
        found.append(steps.add_effects(findings["groups"].measurement.column.name))
    return found


def _can_take_effects(subject: Subject, group: Column) -> bool:
    """A feature that hardly varies within the groups would lose its slope to them."""
    if subject.absorbed or group.name in subject.variables:
        return False
    if any(len(own.codes) > MOST_LEVELS for own in subject.variables.values() if own.levels):
        return False
    within, plain = subject.changed(absorbed=group).fit, subject.fit
    if within.columns != plain.columns or within.df < len(subject) / 3:
        return False
    spreads = [own.standard_errors[int(own.has_intercept) :] / own.sigma for own in (within, plain)]
    return bool(np.all((spreads[0] / spreads[1]) ** 2 < thresholds.VIF_WARN))


def _wrong_rows(subject: Subject, findings: dict[str, Outcome]) -> Array:
    """Copies, and rows that hold a code for a missing value."""
    rows = [np.empty(0, int)]
    if "leakage" in findings and findings["leakage"].measurement.duplicates.share:
        rows.append(findings["leakage"].measurement.duplicates.rows)
    if "missing" in findings:
        rows += [own for _, own in findings["missing"].measurement.codes.values()]
    return np.unique(np.concatenate(rows))


def _applied(taken: list[Step], subject: Subject) -> Subject:
    return reduce(lambda model, step: step.apply(model), taken, subject)


def _less(subject: Subject, rows: Array) -> Subject:
    return subject.take(np.delete(np.arange(len(subject)), rows)) if len(rows) else subject


def _held_out(subject: Subject) -> Array:
    return in_own_units(subject, subject.y - subject.held_out)


def _held_out_after_search(base: Subject, curves: bool) -> Array:
    """The search is repeated for each fold without its rows, so that it cannot flatter the error.

    A large table does not need this: its sample has too many rows to be fitted by chance.
    """
    predicted, tried = np.empty(len(base)), dict[str, Subject]()
    for fold in np.unique(base.folds):
        test = base.folds == fold
        own = _applied(search_shape(base, ~test & clean_sample(base), base, curves), base)
        predicted[test] = _held_out(tried.setdefault(str(own.formula), own))[test]
    return predicted
