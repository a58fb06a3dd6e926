"""Residuals whose spread changes."""

from dataclasses import dataclass

import numpy as np

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Purpose, Rule, Status, grade, noise
from olslab.reviewing.methods.curves import PREDICTION
from olslab.reviewing.methods.outliers import clean_sample
from olslab.reviewing.methods.spread import Spread, find_spread
from olslab.reviewing.subject import Subject, shared
from olslab.reviewing.wording import sampling, times


@dataclass(frozen=True)
class Heteroscedasticity:
    spread: Spread
    ratio: float
    """The largest of the slopes' robust standard errors, each over its classical one."""


@shared
def measure(subject: Subject) -> Heteroscedasticity:
    sample, keep = subject.sample, clean_sample(subject)
    fit = sample.fit_where(keep)
    numbers = {j for term in sample.terms if term.kind == "number" for j in term.columns}
    places = [at for at, j in enumerate(fit.columns, fit.has_intercept) if j in numbers]
    ratios = fit.robust_errors[places] / np.maximum(
        fit.standard_errors[places], np.finfo(float).tiny
    )
    spread = find_spread(sample, keep)
    return Heteroscedasticity(
        spread, float(ratios.max(initial=1.0)) if fit.sigma > sample.round_off else 1.0
    )


def judge(found: Heteroscedasticity) -> Status:
    return grade(found.spread.matters, found.ratio >= thresholds.ROBUST_ERROR_FAIL)


def describe(found: Heteroscedasticity, subject: Subject) -> Account:
    spread, sample = found.spread, subject.sample
    along = spread.name if spread.name == PREDICTION else f"'{spread.name}'"
    where = (
        "at one end of {} than at the other"
        if spread.is_funnel
        else "in one part of {} than in another"
    )
    how = f"{times(spread.widening)} as wide " + where.replace(" than ", " as ").format(along)
    if spread.matters:
        summary = f"The residuals are {how}. One prediction interval cannot suit all rows"
        summary += (
            f", and a robust standard error is up to {times(found.ratio)} the classical one."
            if found.ratio > 1.1
            else "."
        )
    elif spread.widening >= thresholds.SPREAD_WARN:
        summary = f"The residuals are {how}. With this many rows, chance could give that."
    else:
        summary = f"The spread is about even. At most, the residuals are {how}."
    can_log = subject.y.min() > 0 and subject.target == subject.response.name
    is_date = bool(subject.time and subject.time.is_date and spread.name == subject.time.name)
    return Account(
        summary + sampling(len(sample), len(subject)),
        "Report robust (HC3) standard errors. " * (subject.errors == "classical")
        + "For prediction intervals, give each row the weight 1 / variance"
        + (", or fit the logarithm of the target." if can_log else "."),
        figures.residuals(
            sample,
            (spread.name, spread.along),
            guide="spread",
            dates=is_date,
            marked=("outlier, not used", ~clean_sample(subject)),
        ),
        {
            "along": spread.name,
            "ratio": spread.widening,
            "robust_ratio": found.ratio,
            "p_value": spread.p_value,
        },
    )


def excuse(_: Heteroscedasticity, subject: Subject, purpose: Purpose | None) -> str:
    is_covered = subject.errors != "classical" and purpose != "predict"
    return f"the model has {subject.errors} standard errors" if is_covered else ""


def repair(found: Heteroscedasticity, subject: Subject) -> Subject:
    sample = subject.sample
    return sample.changed(weights=sample.fit.root_weights**2 / found.spread.scale**2)


RULE = Rule(
    question="Are the residuals much wider for some rows than for others?",
    lesson="05_residual_diagnostics",
    needs=[noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
    excuse=excuse,
)
