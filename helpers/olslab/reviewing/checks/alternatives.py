"""Another kind of model that predicts clearly better."""

from collections.abc import Callable

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, grade
from olslab.reviewing.stats import rivals
from olslab.reviewing.stats.linear import t_test
from olslab.reviewing.study import FOLDS, Study
from olslab.reviewing.wording import number, percent

TITLE = "Alternatives"
QUESTION = "On the same folds, does another model do clearly better?"
LESSON = "08_alternatives"
_SAMPLE = 2000
_FALSE_ALARMS = 0.001
_MATTERS = 0.1
_OURS = "least squares"
_MODELS: dict[str, Callable[[Array, Array, Array], Array]] = {
    _OURS: rivals.least_squares,
    "ridge": rivals.ridge,
    "Huber": rivals.huber,
    "splines and interactions": rivals.curved,
    "least squares plus a tree": rivals.tree,
    "nearest neighbours": rivals.neighbours,
}


def run(study: Study) -> Finding:
    rows = study.shuffled[: max(_SAMPLE, 10 * len(study.names))]
    A, y = study.A[rows], study.y[rows]
    if len(y) < 10 or len(y) * (FOLDS - 1) / FOLDS < A.shape[1] + 3:
        raise Skip(f"There are too few rows to fit every model on {FOLDS} folds.")
    if study.model.fit.rse <= study.floor:
        raise Skip("The fit is exact, so nothing can do better.")
    folds = np.arange(len(y)) % FOLDS
    misses = {name: np.empty(len(y)) for name in _MODELS}
    for test in (folds == fold for fold in range(FOLDS)):
        split = A[~test], y[~test], A[test]
        for name, predict in _MODELS.items():
            misses[name][test] = np.abs(y[test] - predict(*split))
    errors = {name: float(miss.mean()) for name, miss in misses.items()}
    best = min((name for name in errors if name != _OURS), key=errors.__getitem__)
    saved = misses[_OURS] - misses[best]
    gain = 1 - errors[best] / max(errors[_OURS], study.floor)
    p_value = (
        t_test(saved.mean() / max(saved.std(ddof=1), study.floor) * np.sqrt(len(y)), len(y) - 1) / 2
    )
    # With few rows to a coefficient, shrinking always helps, and folds exaggerate by how much.
    overfit = 1 - np.sqrt(1 - (A.shape[1] - 1) / (len(y) * (FOLDS - 1) / FOLDS))
    status = grade(gain >= _MATTERS + overfit and p_value < _FALSE_ALARMS)
    both = f"{number(errors[best])} against {number(errors[_OURS])} for least squares"
    if status == "pass":
        summary = f"No other model does clearly better. The best, {best}, misses by {both}."
    else:
        summary = (
            f"Another model, {best}, does {percent(gain)} better on "
            f"held-out rows: it misses by {both}."
        )
    figure = figures.bars(
        "The held-out error of least squares and of five other models.",
        f"mean absolute error in {study.design.target}, on the same {FOLDS} folds",
        errors,
        marked=[] if status == "pass" else [best],
    )
    return Finding(
        status,
        summary + study.sampling(len(y)),
        figure,
        f"Repair any other finding first. If the gap stays and prediction is the aim, use {best}.",
        {"best": best, "gain": gain, "p_value": p_value, "mean_absolute_errors": errors},
        causes=(
            "leakage",
            "nonlinearity",
            "outliers",
            "tails",
            "heteroscedasticity",
            "drift",
            "baseline",
            "autocorrelation",
        ),
    )
