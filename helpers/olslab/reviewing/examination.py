"""Runs the checks on a subject, and finds by experiment which findings follow from which."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from olslab.reviewing import thresholds
from olslab.reviewing.checks import CHECKS
from olslab.reviewing.finding import Purpose, Rule, Skip, Status
from olslab.reviewing.methods.outliers import outlying_rows
from olslab.reviewing.regression import ratio
from olslab.reviewing.subject import Subject

RULES: dict[str, Rule[Any]] = {
    name: import_module(f"olslab.reviewing.checks.{name}").RULE for name in CHECKS
}


@dataclass(frozen=True)
class Outcome:
    status: Status
    measurement: Any = None
    reason: str = ""
    """Why the check was skipped, or why its finding does not count."""

    @property
    def flagged(self) -> bool:
        return self.status in ("warn", "fail")


def run(name: str, subject: Subject, purpose: Purpose | None = None) -> Outcome:
    rule = RULES[name]
    try:
        for need in rule.needs:
            if reason := need(subject):
                raise Skip(reason)
        measurement = rule.measure(subject)
    except Skip as reason_to_skip:
        return Outcome("skipped", reason=str(reason_to_skip))
    status = rule.judge(measurement)
    if status != "pass" and rule.excuse and (excuse := rule.excuse(measurement, subject, purpose)):
        return Outcome("pass", measurement, excuse)
    return Outcome(status, measurement)


def examine(
    subject: Subject, purpose: Purpose | None, names: Iterable[str] = RULES
) -> dict[str, Outcome]:
    return {name: run(name, subject, purpose) for name in names}


def explain(subject: Subject, outcomes: dict[str, Outcome]) -> dict[str, list[str]]:
    """The findings, the root cause first, each with the findings whose repair removes it."""
    flagged = [name for name, outcome in outcomes.items() if outcome.flagged]
    if len(flagged) < 2:
        return {name: [] for name in flagged}
    base = small_copy(subject, outcomes)
    present = {name: outcomes[name] if base is subject else run(name, base) for name in flagged}
    present = {name: own for name, own in present.items() if own.flagged}
    removes: dict[str, set[str]] = {name: set() for name in flagged}
    gains = dict.fromkeys(flagged, 0.0)
    for name, outcome in present.items():
        if (repair := RULES[name].repair) is None:
            continue
        repaired = repair(outcome.measurement, base)
        if len(repaired) > thresholds.SPARE_ROWS and np.ptp(repaired.y) and repaired.fit.df > 0:
            removes[name] = {
                other
                for other in present
                if other != name and run(other, repaired).status == "pass"
            }
            errors = (own.rmse(own.y - own.fitted) for own in (base, repaired))
            gains[name] = min(abs(np.log(max(ratio(*errors), thresholds.ROUND_OFF))), 10.0)

    def strength(name: str) -> tuple[int, int]:
        return len(removes[name]), -flagged.index(name)

    # Of two repairs that each remove the other's finding, the cause removes more, or is smaller.
    causes = {
        name: [
            own
            for own in flagged
            if name in removes[own] and (own not in removes[name] or strength(own) > strength(name))
        ]
        for name in flagged
    }
    if all(causes.values()):  # A circle.
        causes[max(flagged, key=strength)] = []
    # Name the causes at the bottom, and not every symptom on the way.
    causes = {
        name: [own for own in found if not causes[own]] or found for name, found in causes.items()
    }

    def rank(name: str) -> tuple[object, ...]:
        story = [name, *(other for other in flagged if name in causes[other])]
        is_mild = all(outcomes[own].status != "fail" for own in story)
        return (
            bool(causes[name]),
            is_mild,
            -round(gains[name], 1),
            *(-own for own in strength(name)),
        )

    return {name: causes[name] for name in sorted(flagged, key=rank)}


def small_copy(subject: Subject, outcomes: dict[str, Outcome]) -> Subject:
    """The subject for experiments: a large table's sample, with its worst outliers."""
    if subject.sample is subject:
        return subject
    odd = (
        outlying_rows(subject)[: thresholds.ALTERNATIVE_ROWS // 10]
        if outcomes["outliers"].flagged
        else np.empty(0, int)
    )
    return subject.take(np.union1d(subject.sample_rows[: len(subject.sample_rows) - len(odd)], odd))
