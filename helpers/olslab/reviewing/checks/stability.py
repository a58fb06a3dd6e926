"""Coefficients that depend on which rows happened to be fitted."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, grade
from olslab.reviewing.study import FOLDS, Study
from olslab.reviewing.wording import named, number, times

TITLE = "Stability"
QUESTION = "Do coefficients that matter swing across folds?"
LESSON = "06_failure_modes"
_REPEATS = 4
_MATTERS = 0.15
_SHARE_OF_ITSELF = 0.4
_BEYOND_NOISE = 4.0


def run(study: Study) -> Finding:
    study.require_spare_rows()
    line, names = study.model.fit, study.names[1:]
    refits = _refits(study)
    # In standard deviations of the target for one of the feature, so that units do not count.
    effects = refits * study.units / study.y.std()
    swing = np.ptp(effects, axis=0)
    # What noise alone would cause, with independent columns and no row that stands out.
    ordinary = max(line.rse, study.floor) / study.y.std() / np.sqrt(line.df * (FOLDS - 1))
    excess = effects.std(axis=0) / ordinary
    # A category's levels overlap with one another whatever the data, which is no fault.
    for group in study.groups.values():
        if len(group) > 1:
            shares = study.model.X[:, np.array(group) - 1].mean(axis=0)
            excess[np.array(group) - 1] /= np.sqrt((1 - shares) * (1 + shares / (1 - shares.sum())))
    large = swing >= np.maximum(_MATTERS, _SHARE_OF_ITSELF * np.abs(effects.mean(axis=0)))
    unstable = large & (excess >= _BEYOND_NOISE + min(50 / line.df, 2))
    order = np.lexsort([-swing, ~unstable])
    worst, swinging = order[0], [names[j] for j in order if unstable[j]]
    low, high = refits.min(axis=0), refits.max(axis=0)
    span = (
        f"the coefficient of '{names[worst]}' runs from "
        f"{number(low[worst])} to {number(high[worst])}"
    )
    if swinging:
        summary = (
            f"When a fifth of the rows is left out, {span}, {times(excess[worst])} the swing that "
            "noise alone would cause."
        )
        summary += f" Also unstable: {named(swinging[1:])}." if swinging[1:] else ""
    else:
        summary = f"No coefficient that matters swings unduly across folds. At the widest, {span}."
    figure = figures.strips(
        "Each coefficient in twenty refits, each without a fifth of the rows.",
        "coefficient in each fold, in standard deviations of the target",
        {names[j]: effects[:, j] for j in order},
        swinging,
    )
    return Finding(
        grade(bool(swinging)),
        summary,
        figure,
        "Do not interpret these coefficients. Remove the overlap between columns or the rows that "
        "steer them, collect more rows, or shrink them with ridge.",
        {"unstable": swinging, "ranges": {n: [low[j], high[j]] for j, n in enumerate(names)}},
        causes=(
            "leakage",
            "collinearity",
            "outliers",
            "nonlinearity",
            "heteroscedasticity",
            "tails",
        ),
        harmless_to="predict",
    )


def _refits(study: Study) -> Array:
    """The slopes without each fold, from sums over blocks of rows: no row is fitted twice."""
    Q, line = study.model.basis, study.model.fit
    count = FOLDS * _REPEATS
    grams, pulls = [], []
    for block in range(count):
        rows = np.sort(study.shuffled[block::count])
        part = Q[rows]
        grams.append(part.T @ part)
        pulls.append(line.residuals[rows] @ part)
    random = np.random.RandomState(0)
    deals = [np.arange(count), *(random.permutation(count) for _ in range(_REPEATS - 1))]
    refits = []
    for fold in (deal[start::FOLDS] for deal in deals for start in range(FOLDS)):
        # The small ridge holds still any coefficient whose only rows are in the fold.
        kept = (1 + 1e-9) * np.eye(Q.shape[1]) - sum(grams[block] for block in fold)
        step = np.linalg.solve(kept, sum(pulls[block] for block in fold))
        refits.append(line.slopes - line.whitener[1:] @ step)
    return np.array(refits)
