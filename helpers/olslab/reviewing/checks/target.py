"""A target that a line cannot model: 0/1, a count, a share, or one with a floor or a ceiling."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, grade
from olslab.reviewing.methods.bounds import Bounds, bounds
from olslab.reviewing.regression import LeastSquares, ranks
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number, percent

_FAMILIES = {
    "binary": "logistic regression",
    "count": "Poisson or negative binomial regression",
    "floor": "a Tobit model, or a two-part model",
    "ceiling": "a Tobit model, or a two-part model",
    "share": "fractional logistic regression",
    "positive": "a Poisson or gamma regression with a log link",
}
_BAND_ROWS = 25


@dataclass(frozen=True)
class Target:
    bounds: Bounds
    impossible: int
    """How many predictions lie outside the bounds."""
    share: float


def measure(subject: Subject) -> Target:
    limits, fitted = bounds(subject), subject.fitted
    # A line that only touches a bound, as a line through the origin may, predicts nothing absurd.
    margin = subject.round_off + (not limits.is_limited) * subject.fit.sigma / 10
    count = np.count_nonzero((fitted < limits.low - margin) | (fitted > limits.high + margin))
    return Target(limits, int(count), count / len(subject))


def judge(found: Target) -> Status:
    share = found.share if found.impossible >= thresholds.FEW_ROWS else 0.0
    matters = found.bounds.is_limited or share >= thresholds.IMPOSSIBLE_WARN
    return grade(matters, share >= thresholds.IMPOSSIBLE_FAIL)


def describe(found: Target, subject: Subject) -> Account:
    limits, name, piled = found.bounds, f"'{subject.target}'", percent(found.bounds.piled)
    low, high = number(limits.low, 6), number(limits.high, 6)
    family = _FAMILIES.get(limits.kind, "")
    is_percentage = limits.high in (1, 100) and subject.y.min() >= 0 and limits.kind != "binary"
    family = _FAMILIES["share"] if is_percentage else family
    summary = {
        "binary": f"{name} has only the two values {low} and {high}.",
        "count": f"{name} is a small count, and {piled} of its values are 0.",
        "floor": f"{name} has a floor at {low}, and {piled} of its values are at a limit.",
        "ceiling": f"{name} has a ceiling at {high}, and {piled} of its values are at a limit.",
        "share": f"{name} lies between 0 and 1, as a share does.",
        "positive": f"{name} is never negative.",
        "any": f"{name} has no floor and no ceiling.",
    }[limits.kind]
    if found.impossible:
        summary += f" {percent(found.share)} of the predictions are outside that range."
    elif family:
        summary += " No prediction is outside that range."
    fix = f"Use {family}."
    if limits.kind == "positive" and subject.y.min() > 0:
        fix = f"Fit the logarithm of {name}, or use {family}."
    elif limits.is_limited:
        fix += " A line still gives average differences, if you use robust standard errors."
    ends = np.array([subject.fitted.min(), subject.fitted.max()])
    edges = [own for own in (limits.low, limits.high) if np.isfinite(own)]
    figure = figures.scatter(
        "The target against its prediction, with the limits of the target.",
        (f"predicted {subject.target}", subject.fitted),
        (subject.target, subject.y),
        marked=(
            "impossible prediction",
            (subject.fitted < limits.low) | (subject.fitted > limits.high),
        ),
        lines=[
            ("the model", ends, ends),
            *((f"limit at {own:g}", ends, np.full(2, own)) for own in edges[:1]),
        ],
        zero=False,
    )
    details = {"kind": limits.kind, "family": family or None, "at_limit": limits.piled}
    return Account(summary, fix, figure, details | {"impossible_predictions": found.share})


def repair(_: Target, subject: Subject) -> Subject:
    """Dunn and Smyth's (1996) quantile residuals, among rows with a like prediction.

    They keep each row's rank, and so its patterns over groups and time. They lose the shape that
    the limits force on them.
    """
    fit, random = subject.fit, np.random.default_rng(0)
    fitted = subject.y - fit.residuals / fit.root_weights
    scores, order = np.empty(len(subject)), np.argsort(fitted)
    for band in np.array_split(order, int(np.clip(len(order) // _BAND_ROWS, 1, 20))):
        shuffled = random.permutation(band)
        places = np.argsort(subject.y[shuffled], kind="stable")
        scores[shuffled[places]] = special.ndtri(ranks(np.arange(len(band))))
    noise = LeastSquares(subject.X, scores, absorbed=subject.levels()).residuals
    return subject.changed(y=fitted + fit.sigma * noise / fit.root_weights)


RULE = Rule(
    question="Is the target of a kind that a line can model?",
    lesson="08_alternatives",
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
)
