"""Coefficients that swing when a few rows are changed."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Skip, Status, grade, noise, unless_predicting
from olslab.reviewing.methods.outliers import Without
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import named, number

_ROUNDS = 4


@dataclass(frozen=True)
class Stability:
    slopes: dict[str, Array]
    """In each refit, the least steady first."""
    scales: dict[str, float]
    """What turns a slope into standard deviations of the target for one of the feature."""
    swinging: list[str]


def measure(subject: Subject) -> Stability:
    slopes = _refits(subject)
    if not slopes:
        raise Skip("No coefficient can be read alone.")
    sample, spread = subject.sample, float(subject.y.std())
    columns = {name: sample.X[:, j] for j, name in enumerate(subject.names)}
    scales = {name: float(columns[name].std()) / spread for name in slopes}
    swings = {name: float(own.std()) * scales[name] for name, own in slopes.items()}
    # Leaving out one fold in k moves a slope by its standard error over the root of k - 1.
    by_noise = (
        subject.rmse(subject.y - subject.fitted)
        / spread
        / np.sqrt(subject.fit.df * (thresholds.FOLDS - 1))
    )
    least = max(thresholds.SWING_OVER_NOISE * by_noise, thresholds.SWING_SIZE)
    ordered = sorted(slopes, key=lambda name: -swings[name])
    swinging = [
        name
        for name in ordered
        if swings[name] >= least
        and slopes[name].std() >= thresholds.SWING_SHARE * abs(slopes[name].mean())
    ]
    return Stability({name: slopes[name] for name in ordered}, scales, swinging)


def _refits(subject: Subject) -> dict[str, Array]:
    places = subject.plain_slopes
    if subject.model and subject.model.refit:
        table = np.array(subject.cross_validation[1])
        found = (
            dict(zip(subject.names, table.T, strict=False))
            if table.shape[1] == len(subject.names)
            else {}
        )
        return {
            name: found[name] for name in places if name in found and np.isfinite(found[name]).all()
        }
    fit, random = subject.fit, np.random.RandomState(0)
    if len(subject) > len(subject.sample):  # So many refits agree with their normal limit.
        draws = random.normal(size=(len(fit.whitener), _ROUNDS * thresholds.FOLDS))
        moves = fit.whitener @ draws * fit.sigma / np.sqrt(thresholds.FOLDS - 1)
    else:
        order = np.argsort(fit.residuals)
        folds = [
            own
            for _ in range(_ROUNDS)
            for own in np.array_split(random.permutation(order), thresholds.FOLDS)
        ]
        moves = np.column_stack([Without(fit, rows).moves for rows in folds])
    return {name: fit.coefficients[j] + moves[j] for name, j in places.items()}


def judge(found: Stability) -> Status:
    return grade(found.swinging)


def describe(found: Stability, subject: Subject) -> Account:
    name = (found.swinging or list(found.slopes))[0]
    span = f"ranges from {number(found.slopes[name].min())} to {number(found.slopes[name].max())}"
    if found.swinging:
        summary = (
            f"The coefficients of {named(found.swinging)} depend on which rows are fitted. "
            f"Without a fifth of the rows, '{name}' {span}."
        )
    else:
        summary = (
            "The coefficients are as steady as the noise allows. Without a fifth of the rows, "
            f"the least steady, '{name}', {span}."
        )
    return Account(
        summary,
        "Do not read these coefficients one by one. Collect more rows, or shrink them with ridge "
        "regression.",
        figures.strips(
            "Each slope in each refit, on a common scale.",
            "slope, in standard deviations of the target for one of the feature",
            {own: slopes * found.scales[own] for own, slopes in found.slopes.items()},
            found.swinging,
        ),
        {
            "columns": found.swinging,
            "ranges": {own: [s.min(), s.max()] for own, s in found.slopes.items()},
        },
    )


RULE = Rule(
    question="Would other rows have given other coefficients?",
    lesson="06_failure_modes",
    needs=[noise],
    measure=measure,
    judge=judge,
    describe=describe,
    excuse=unless_predicting,
)
