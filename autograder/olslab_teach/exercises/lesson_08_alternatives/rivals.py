"""Specs for the second half of lesson 08: robust fits, and models with no formula."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from olslab.arrays import Array
from olslab.datasets import alternatives as data
from olslab_teach.exercises.small_tables import (
    Cases,
    noisy_table,
    one_column,
)
from olslab_teach.spec import Choice, Function, Mistake, Random


def _graded(planted: Mapping[str, str], cures: Mapping[str, str]) -> dict[str, str]:
    return {label: cures[kind] for label, kind in planted.items() if "practice" not in label}


_CURES = {
    "clean": "least squares",
    "late in the middle": "least squares",
    "late and far": "Huber",
    "late and near": "Huber",
    "typos": "RANSAC",
}

rescue_the_slope = Choice(
    "rescue_the_slope",
    options={
        "least squares": "Least squares keeps its slope if the log is clean, or if the late trips "
        "are in the middle, where they lift the line without tilting it.",
        "Huber": "Huber is first to succeed when wild durations lie towards one end, at ordinary "
        "distances: they tilt least squares, and keep their large residuals.",
        "RANSAC": "RANSAC is needed only when wild distances have enough leverage to flatten both "
        "least squares and Huber.",
    },
    practice_items={
        "practice 1": ("Huber", "Six long trips were very late, and tilt the plain line up."),
        "practice 2": ("least squares", "The late trips spoil the intercept, but not the slope."),
    },
    graded_items=lambda key: _graded(data.damage_done(key), _CURES),
    hints=[
        "Loop with `for label, (X, y) in alternatives.damaged_logs(my_key).items():`.",
        "Print `model.fit(X, y).coef_` for two of them, and `.estimator_.coef_` for RANSAC.",
    ],
)


def _nearest(X: Array, X_new: Array, power: int = 2) -> Any:
    return (abs(X_new[:, None] - X) ** power).sum(axis=2).argsort(axis=1, kind="stable")


def _knn_predict(X: Array, y: Array, X_new: Array, k: int) -> Array:
    return y[_nearest(X, X_new)[:, :k]].mean(axis=1)


def _neighbourhoods(random: Random) -> Cases:
    yield one_column(1, 2, 3, 4), np.array([11.0, 13.0, 19.0, 21.0]), one_column(2.2, 40), 2
    for n, p, k in ((7, 2, 1), (10, 2, 3), (12, 3, 4)):
        X, y = noisy_table(random, n, p)
        yield X, y, np.vstack([random.uniform(0, 10, (4, p)).round(2), X[3]]), k


knn_predict = Function(
    "knn_predict",
    stretch=True,
    reference=_knn_predict,
    cases=_neighbourhoods,
    also_barred={"KNeighborsRegressor": "sklearn.neighbors.*.predict"},
    mistakes=[
        Mistake(
            "You add up absolute differences. Straight-line distance adds up their squares.",
            lambda X, y, new, k: y[_nearest(X, new, power=1)[:, :k]].mean(axis=1),
        ),
        Mistake(
            "These are the farthest rows. `np.argsort` puts the smallest distances first.",
            lambda X, y, new, k: y[_nearest(X, new)[:, -k:]].mean(axis=1),
        ),
        Mistake(
            "You average the k smallest distances. Use them to pick rows, and average those y.",
            lambda X, y, new, k: [np.sort(np.linalg.norm(X - r, axis=1))[:k].mean() for r in new],
        ),
        Mistake(
            "Every prediction is the first row's y. Without `axis=1` you get one distance for the "
            "whole table, not one for each row.",
            lambda X, y, new, k: np.full(len(new), y[0]),
        ),
        Mistake(
            "You skip the nearest row. It counts, even at a distance of 0.",
            lambda X, y, new, k: y[_nearest(X, new)[:, 1 : k + 1]].mean(axis=1),
        ),
        Mistake(
            "You add the differences before you square them, so they can cancel. Square first.",
            lambda X, y, new, k: _knn_predict(X.sum(1)[:, None], y, new.sum(1)[:, None], k),
        ),
    ],
    hints=[
        "Take one new row at a time. `X - row` holds its differences from every training row.",
        "`np.argsort(distances)[:k]` gives the positions of the k nearest.",
    ],
)


def _stump(X: Array, y: Array) -> Array:
    """The fitted values of the best single split."""
    sides = [column <= cut for column in X.T for cut in np.unique(column)[:-1]]
    fits = [np.where(left, y[left].mean(), y[~left].mean()) for left in sides]
    return min(fits, key=lambda fitted: float(np.sum((y - fitted) ** 2)))


def _boosted(X: Array, y: Array, rounds: int, rate: float, start: float) -> Array:
    y_hat = np.full(len(y), start)
    for _ in range(rounds):
        y_hat = y_hat + rate * _stump(X, y - y_hat)
    return y_hat


def _boost_stumps(X: Array, y: Array, rounds: int, rate: float) -> Array:
    return _boosted(X, y, rounds, rate, y.mean())


def _boosting_tables(random: Random) -> Cases:
    yield one_column(1, 2, 3, 4), np.array([11.0, 13.0, 19.0, 21.0]), 1, 0.5
    yield *noisy_table(random, 9, 2), 3, 0.7


boost_stumps = Function(
    "boost_stumps",
    stretch=True,
    reference=_boost_stumps,
    cases=_boosting_tables,
    from_scratch=False,
    also_barred={"GradientBoostingRegressor": "sklearn.ensemble.*.fit"},
    mistakes=[
        Mistake(
            "You start from 0. Start from the baseline, the mean of y.",
            lambda X, y, rounds, rate: _boosted(X, y, rounds, rate, start=0.0),
        ),
        Mistake(
            "Each stump is added in full. Multiply its predictions by `rate`.",
            lambda X, y, rounds, rate: _boost_stumps(X, y, rounds, 1.0),
        ),
        Mistake(
            "Every stump is fitted to y. Fit it to what is still unexplained: the residuals.",
            lambda X, y, rounds, rate: y.mean() + rounds * rate * _stump(X, y),
        ),
        Mistake(
            "The residuals are worked out only once, so every stump is the same. Update them in "
            "each round.",
            lambda X, y, rounds, rate: y.mean() + rounds * rate * _stump(X, y - y.mean()),
        ),
    ],
    hints=[
        "Keep one array of predictions, which starts as `np.full(len(y), y.mean())`.",
        "In each round, fit a new stump to `X` and `y - y_hat`, and call its `.predict(X)`.",
    ],
)

_WINNERS = {"plane": "ridge", "ripple": "k-NN", "steps": "boosting"}

run_the_race = Choice(
    "run_the_race",
    options={
        "ridge": "Ridge wins when the truth is a plane, which the others can only copy in steps.",
        "k-NN": "k-NN wins when the truth is a smooth ripple over a few well-filled directions, "
        "and no column says anything alone.",
        "boosting": "Boosting wins when a few columns act through thresholds, and the rest are "
        "noise that spoils k-NN's distances.",
    },
    practice_items={
        "practice 1": ("boosting", "Two columns act through thresholds, and four are noise."),
        "practice 2": ("ridge", "The truth is a plane, which the others can only copy in steps."),
    },
    graded_items=lambda key: _graded(data.race_shapes(key), _WINNERS),
    hints=[
        "Loop with `for label, (X, y) in alternatives.race_tracks(my_key).items():`.",
        "For each model, print `-cross_val_score(model, X, y, **same_test).mean()`. Lowest wins.",
    ],
)

choose_model = Choice(
    "choose_model",
    options={
        "least squares": "Plain least squares suits a straight trend with even noise, above all "
        "when a slope and its interval are the product.",
        "spline": "A spline suits a smooth bend in a feature or two, which people want to see.",
        "weighted": "Weights suit rows that are known to differ in precision.",
        "ridge": "Ridge suits many correlated columns that each carry a little, and all stay.",
        "lasso": "The lasso suits many columns of which few matter, when dropping the rest pays.",
        "RANSAC": "RANSAC suits a majority that lie on a line, among rows that do not belong.",
        "boosting": "Boosting suits many rows and unknown interactions, within the range seen.",
    },
    practice_items={
        "practice 1": ("weighted", "A mean of m trips has 1/m of the variance, so weight it by m."),
        "practice 2": ("spline", "A knot near the bend gives two slopes that anyone can read."),
    },
    graded_items={"A": "lasso", "B": "boosting", "C": "least squares", "D": "RANSAC", "E": "ridge"},
    hints=[
        "First ask what the product is: a prediction, a slope, or a short list of columns.",
        "Then ask what would go wrong with plain least squares. Perhaps nothing would.",
    ],
)
