"""Another kind of model that predicts clearly better."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Skip, Status, grade, noise
from olslab.reviewing.methods import predictors
from olslab.reviewing.regression import LeastSquares, ratio, standardised, t_test
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number, percent, sampling

_OURS = "this model"
_MOST_COLUMNS = 10
_PENALTIES, _SPLINE_PENALTY = (0.1, 1, 10, 100), (3,)


@dataclass(frozen=True)
class Alternatives:
    errors: dict[str, float]
    """Mean absolute errors on held-out rows."""
    best: str
    p_value: float
    rows: int
    overfit: float
    """What shrinking gains only because a fold has fewer rows to a coefficient than the table."""

    @property
    def gain(self) -> float:
        return 1 - ratio(self.errors[self.best], self.errors[_OURS])


def measure(subject: Subject) -> Alternatives:
    fit = subject.fit
    rows = subject.sample_rows[np.argsort(fit.residuals[subject.sample_rows])]
    rows = np.random.RandomState(0).permutation(rows)[
        : max(thresholds.ALTERNATIVE_ROWS, 10 * len(fit.columns))
    ]
    fitted_rows = len(rows) * (thresholds.FOLDS - 1) / thresholds.FOLDS
    if fitted_rows < len(fit.columns) + 2 * thresholds.SPARE_ROWS or not fit.columns:
        raise Skip(f"There are too few rows to fit every model on {thresholds.FOLDS} folds.")
    if subject.weights is not None:
        raise Skip("The other models do not all take weights.")
    X, y = subject.X[rows][:, fit.columns], subject.y[rows]
    if subject.absorbed:  # Every model gets the levels' effects as they were fitted.
        y = X @ fit.slopes + fit.residuals[rows]
    X = standardised(X)
    own_folds = subject.uses_folds and len(np.unique(subject.folds[rows])) == thresholds.FOLDS
    folds = subject.folds[rows] if own_folds else np.arange(len(rows)) % thresholds.FOLDS
    residuals: dict[str, Array] = {}
    for test in (folds == fold for fold in range(thresholds.FOLDS)):
        for name, predicted in _predictions(X[~test], y[~test], X[test]).items():
            residuals.setdefault(name, np.empty(len(y)))[test] = np.abs(y[test] - predicted)
    if subject.model and subject.model.refit and len(rows) == len(subject):
        own = np.abs(subject.held_out[rows])
        residuals[_OURS] = np.where(np.isfinite(own), own, residuals[_OURS])
    errors = {name: float(own.mean()) for name, own in residuals.items()}
    best = min(errors.keys() - {_OURS}, key=lambda name: (errors[name], name))
    saved = residuals[_OURS] - residuals[best]
    t = saved.mean() / max(saved.std(ddof=1), subject.round_off) * np.sqrt(len(y))
    overfit = 1 - float(np.sqrt(1 - len(fit.columns) / fitted_rows))
    return Alternatives(errors, best, t_test(t, len(y) - 1) / 2, len(y), overfit)


def _predictions(X: Array, y: Array, new: Array) -> dict[str, Array]:
    line = LeastSquares(X, y)
    straight, left = line.predict(new), line.residuals
    if not line.columns:
        raise Skip("The features do not vary in every fold.")
    strength = np.zeros(X.shape[1])
    strength[line.columns] = np.abs(line.slopes)
    strongest = np.argsort(-strength)[:_MOST_COLUMNS]

    def curved(rows: Array) -> Array:
        Z = np.clip(rows[:, strongest], X[:, strongest].min(axis=0), X[:, strongest].max(axis=0))
        first, second = np.triu_indices(min(Z.shape[1], _MOST_COLUMNS // 2), 1)
        return np.column_stack(
            [Z, *(np.maximum(Z - knot, 0) for knot in (-1, 0, 1)), Z[:, first] * Z[:, second]]
        )

    whitened = line.whitener[0] + new[:, line.columns] @ line.whitener[1:]
    splines = predictors.ridge(curved(X), left, curved(new), _SPLINE_PENALTY)
    tree = predictors.tree(X[:, strongest], left, new[:, strongest], most_leaves=8, fewest_rows=10)
    return {
        _OURS: straight,
        "ridge": predictors.ridge(X, y, new, _PENALTIES),
        "Huber": straight + predictors.huber(line.basis, left, whitened),
        "splines and interactions": straight + splines,
        "least squares plus a tree": straight + tree,
        "nearest neighbours": predictors.nearest_neighbours(
            X * strength, y, new * strength, count=min(10, len(y) // 3)
        ),
    }


def judge(found: Alternatives) -> Status:
    matters = found.gain >= thresholds.ALTERNATIVE_GAIN + found.overfit
    return grade(matters and found.p_value < thresholds.ALTERNATIVE_ALPHA)


def describe(found: Alternatives, subject: Subject) -> Account:
    best, is_beaten = found.best, judge(found) != "pass"
    both = (
        f"a mean absolute error of {number(found.errors[best])}, against "
        f"{number(found.errors[_OURS])} for this model"
    )
    if is_beaten:
        summary = (
            f"Another model does {percent(found.gain)} better on held-out rows: {best}, with "
            f"{both}."
        )
    elif found.gain >= thresholds.ALTERNATIVE_GAIN:
        summary = f"The best other model is {best}, with {both}. Chance could give this gap."
    else:
        summary = f"No other model does clearly better. The best is {best}, with {both}."
    return Account(
        summary + sampling(found.rows, len(subject)),
        f"Repair any other finding first. If the gap stays and prediction is the aim, use {best}.",
        figures.bars(
            "The held-out error of this model and of five others.",
            f"mean absolute error of {subject.target}, on the same {thresholds.FOLDS} folds",
            found.errors,
            marked=[best] * is_beaten,
        ),
        {
            "best": best,
            "gain": found.gain,
            "p_value": found.p_value,
            "mean_absolute_errors": found.errors,
        },
    )


RULE = Rule(
    question="On the same folds, does another model do clearly better?",
    lesson="08_alternatives",
    needs=[noise],
    measure=measure,
    judge=judge,
    describe=describe,
)
