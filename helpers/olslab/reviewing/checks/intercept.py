"""A fit that is forced through the origin."""

from dataclasses import asdict, dataclass

import numpy as np

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, grade
from olslab.reviewing.regression import f_test, ratio
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number


@dataclass(frozen=True)
class Intercept:
    size: float
    p_value: float


def measure(subject: Subject) -> Intercept:
    free, forced = subject.fit, subject.proposed
    gain = max(forced.sse - free.sse, 0.0)
    size = ratio(np.sqrt(gain / len(subject)), max(free.sigma, subject.round_off))
    return Intercept(size, f_test(gain, forced.df - free.df, free.sse, free.df))


def judge(found: Intercept) -> Status:
    matters = found.p_value < thresholds.INTERCEPT_ALPHA and found.size >= thresholds.SHIFT_WARN
    return grade(matters, found.size >= thresholds.PATTERN_FAIL)


def describe(found: Intercept, subject: Subject) -> Account:
    free, forced = subject.fit, subject.proposed
    if forced.df == free.df:
        summary = "The model has an intercept."
    elif judge(found) == "pass":
        summary = "The model has no intercept, and the data does not clearly ask for one."
    else:
        summary = (
            f"The fit is forced through zero, but the data puts the intercept at "
            f"{number(free.coefficients[0])}. With it, the residual standard error falls from "
            f"{number(forced.sigma)} to {number(free.sigma)}."
        )
    figure = figures.residuals(subject, (f"predicted {subject.target}", subject.fitted))
    return Account(summary, "Fit an intercept.", figure, asdict(found))


RULE = Rule(
    question="Does leaving out the intercept distort the fit?",
    lesson="02_hand_fitting",
    measure=measure,
    judge=judge,
    describe=describe,
    repair=lambda _, subject: subject.changed(intercept=True),
)
