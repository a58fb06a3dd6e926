"""Residuals far from normal: Shapiro and Wilk's (1965) test, with skewness and kurtosis."""

from dataclasses import asdict, dataclass

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, grade, noise
from olslab.reviewing.methods.normality import shapiro_wilk
from olslab.reviewing.regression import ranks, skewness, standardised
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number, percent

_LONE_ROWS = 0.001


@dataclass(frozen=True)
class Tails:
    skewness: float
    excess_kurtosis: float
    outside_99: float
    """The share of the residuals outside a normal 99 % interval."""
    p_value: float


def _residuals(subject: Subject) -> Array:
    fit = subject.sample.fit
    own = fit.studentised[fit.leverage < thresholds.OWN_FIT][: thresholds.SAMPLE_ROWS]
    # One row in a thousand is an outlier, not a tail.
    return standardised(
        np.clip(own, *np.quantile(own, [_LONE_ROWS, 1 - _LONE_ROWS], method="nearest"))
    )


def measure(subject: Subject) -> Tails:
    z = _residuals(subject)
    outside = float(np.mean(np.abs(z) > special.ndtri(0.995)))
    return Tails(skewness(z), float(np.mean(np.square(z * z))) - 3, outside, shapiro_wilk(z))


def judge(found: Tails) -> Status:
    is_large = (
        found.excess_kurtosis >= thresholds.KURTOSIS_WARN
        or abs(found.skewness) >= thresholds.SKEWNESS_WARN
    )
    return grade(found.p_value < thresholds.TAILS_ALPHA and is_large)


def describe(found: Tails, subject: Subject) -> Account:
    shape = (
        f"skewness {number(round(found.skewness, 1) + 0)}, excess kurtosis "
        f"{number(round(found.excess_kurtosis, 1) + 0)}"
    )
    if judge(found) == "pass":
        summary = f"The residuals are close enough to normal for prediction intervals ({shape})."
    else:
        kind = (
            "are skewed" if abs(found.skewness) >= thresholds.SKEWNESS_WARN else "have heavy tails"
        )
        summary = (
            f"The residuals {kind} ({shape}). A normal 99% interval misses "
            f"{percent(found.outside_99)} of them."
        )
    return Account(
        summary,
        "Take prediction intervals from the quantiles of the residuals. With few rows, bootstrap "
        "the coefficients.",
        figures.normal_quantiles(_residuals(subject)),
        asdict(found),
    )


def repair(_: Tails, subject: Subject) -> Subject:
    """Give each residual the normal value of its rank."""
    fit = subject.fit
    normal = fit.sigma * special.ndtri(ranks(fit.residuals))
    normal = np.where(np.abs(fit.studentised) < thresholds.GROSS_RESIDUAL, normal, fit.residuals)
    return subject.changed(y=subject.y + (normal - fit.residuals) / fit.root_weights)


RULE = Rule(
    question="Are large residuals more common than the intervals allow?",
    lesson="05_residual_diagnostics",
    needs=[noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
)
