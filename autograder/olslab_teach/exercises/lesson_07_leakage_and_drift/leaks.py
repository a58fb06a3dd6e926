"""Specs for the first half of lesson 07: baselines, folds, and what leaks across them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from olslab.arrays import Array, rmse
from olslab.datasets import leakage_and_drift as data
from olslab.least_squares import fit
from olslab_teach.exercises.small_tables import Cases, held_out_misses, noisy_table, one_column
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step

_NO_ROOT = "These are mean squared errors. An RMSE takes the square root at the end."


def _leaks(key: str) -> dict[str, str]:
    """A column leaks if the changes made to it after dispatch follow the target."""
    found = {}
    for label, audit in data.audits(key).items():
        changes = audit.in_archive - audit.at_dispatch
        follows = np.corrcoef(audit.minutes, changes.T)[0, 1:]
        found[label] = data.SUSPECTS[follows.argmax()] if follows.max() > 0.3 else "none"
    return {label: column for label, column in found.items() if "practice" not in label}


leaking_column = Choice(
    "leaking_column",
    options={
        column: f"If `{column}` leaked, it would do far better with the archive's values than with "
        "those at dispatch. A column that does well with both is just a good feature."
        for column in data.SUSPECTS
    }
    | {"none": "With no leak, every column does about as well at dispatch as in the archive."},
    practice_items={
        "practice 1": ("stops", "Its gain is there in the archive, and gone at dispatch."),
        "practice 2": ("none", "One column helps a lot, but it helps just as much at dispatch."),
    },
    graded_items=_leaks,
    hints=[
        "A low bar makes a column a suspect. It does not convict it.",
        "Which of the two bars is what customers would get? Look for a promise that is not kept.",
    ],
)


def _skill_score(y_train: Array, y_test: Array, y_hat: Array) -> float:
    return 1 - rmse(y_test - y_hat) / rmse(y_test - y_train.mean())


def _forecasts(random: Random) -> Cases:
    yield np.array([10.0, 20.0, 30.0]), np.array([19.0, 27.0]), np.array([20.0, 26.0])
    for n, miss in ((4, 1), (6, 15), (9, 3)):
        y_train, y_test = random.normal(30, 5, n + 3).round(1), random.normal(34, 5, n).round(1)
        yield y_train, y_test, (y_test + random.normal(1, miss, n)).round(1)


skill_score = Function(
    "skill_score",
    points=1,
    reference=_skill_score,
    from_scratch=False,
    cases=_forecasts,
    mistakes=[
        Mistake(
            "Your baseline predicts the mean of the held-out rows, which nobody knows in advance. "
            "It must learn its mean from the training rows.",
            lambda train, test, hat: _skill_score(test, test, hat),
        ),
        Mistake(
            "You compare squared errors. Take the root of each before you divide.",
            lambda *given: 1 - (1 - _skill_score(*given)) ** 2,
        ),
        Mistake(
            "That is the share of the baseline's error that is left. Skill is the share removed.",
            lambda *given: 1 - _skill_score(*given),
        ),
        Mistake(
            "Your baseline is scored on the training rows. Score both on the same held-out rows.",
            lambda train, test, hat: 1 - rmse(test - hat) / train.std(),
        ),
        Mistake(
            "Your skill stops at 0. A model that is worse than the baseline has negative skill.",
            lambda *given: max(0.0, _skill_score(*given)),
        ),
    ],
    hints=[
        "The baseline predicts one number for every held-out row. Which rows may it come from?",
        "The two sets of residuals are `y_test - y_hat` and `y_test - y_train.mean()`.",
    ],
)


def _fold_errors(X: Array, y: Array, fold: Array) -> Array:
    return np.array([rmse(held_out_misses(X, y, fold != k, fold == k)) for k in np.unique(fold)])


def _folded_tables(random: Random) -> Cases:
    yield one_column(1, 2, 3, 4), np.array([11.0, 13.0, 19.0, 23.0]), np.array([0, 1, 0, 1])
    for n, p, folds in ((11, 2, 3), (14, 3, 4)):
        yield *noisy_table(random, n, p), random.permutation(np.arange(n) % folds)


fold_errors = Function(
    "fold_errors",
    points=3,
    reference=_fold_errors,
    cases=_folded_tables,
    from_scratch=False,
    also_barred={"cross_val_score": "sklearn.model_selection.*.cross_val*"},
    mistakes=[
        Mistake(
            "You fit once, to all the rows, so no fold is held out. Fit afresh for each fold.",
            lambda X, y, fold: [rmse(fit(X, y).residuals[fold == k]) for k in np.unique(fold)],
        ),
        Mistake(
            "These are training errors: you score the rows that you fitted. Score the fold that "
            "was left out.",
            lambda X, y, fold: [
                rmse(held_out_misses(X, y, fold != k, fold != k)) for k in np.unique(fold)
            ],
        ),
        Mistake(_NO_ROOT, lambda *given: _fold_errors(*given) ** 2),
        Mistake(
            "That is the mean over the folds. Return each fold's own RMSE.",
            lambda *given: _fold_errors(*given).mean(),
        ),
        Mistake(
            "The last fold is missing. `range(fold.max())` stops one short.",
            lambda *given: _fold_errors(*given)[:-1],
        ),
        Mistake(
            "You loop over every row's fold, so each fold comes up many times. Visit each once.",
            lambda X, y, fold: _fold_errors(X, y, fold)[fold],
        ),
        Mistake(
            "You cut the rows into consecutive blocks. `fold` says which fold each row is in.",
            lambda X, y, fold: _fold_errors(X, y, np.sort(fold)),
        ),
    ],
    hints=[
        "Loop over `np.unique(fold)`. For fold `k`, `fold == k` is True on the held-out rows.",
        "With `out = fold == k`, fit to `X[~out]` and `y[~out]`, then predict `X[out]`.",
    ],
)

customer_average = Numbers(
    "customer_average",
    givens={"y": [20, 26, 31, 23], "own": [23, 23, 27, 27], "other": [26, 20, 23, 31]},
    steps=[
        Step(
            "leaky_rmse",
            "sqrt(mean((y - own) ** 2))",
            "minutes",
            slips={
                "mean((y - own) ** 2)": "That is the mean square. Take its root.",
                "mean(abs(y - own))": "That is the average miss, or too few decimals of the RMSE.",
                "sqrt(mean((y - mean(y)) ** 2))": "You used the mean of all four. Each customer "
                "has an average of their own.",
            },
        ),
        Step(
            "honest_predictions",
            "other",
            "minutes, in the table's order",
            slips={
                "own": "Each of these averages still includes the row that it predicts.",
                "(sum(y) - y) / 3": "You average all three other rows. Use the same customer's.",
            },
        ),
        Step(
            "honest_rmse",
            "sqrt(mean((y - honest_predictions) ** 2))",
            "minutes",
            slips={"mean(abs(y - other))": "That is the average miss. Square, average, root."},
        ),
    ],
    hints=[
        "With every row included, both of the bakery's deliveries are predicted as 23.",
        "Leave a row out, and the customer's average is just their other delivery.",
    ],
)


def _best_columns(X: Array, y: Array, keep: int) -> Any:
    return np.argsort(-np.abs(np.corrcoef(y, X.T)[0, 1:]))[:keep]


def _out_of_fold(X: Array, y: Array, fold: Any, columns: Callable[[Any], Any]) -> Array:
    """Each row's prediction from the other folds, with `columns` chosen from the training mask."""
    predictions = y.copy()
    for k in np.unique(fold):
        predictions[fold == k] -= held_out_misses(X[:, columns(fold != k)], y, fold != k, fold == k)
    return predictions


def _blocks(n: int, folds: int) -> Any:
    return np.sort(np.arange(n) % folds)


def _select_and_predict(X: Array, y: Array, keep: int, folds: int, shuffle: bool = False) -> Array:
    fold = _blocks(len(y), folds)
    if shuffle:  # as the lesson's own splitter does, with random_state=0
        fold = fold[Random(0).permutation(len(y)).argsort()]
    return _out_of_fold(X, y, fold, lambda train: _best_columns(X[train], y[train], keep))


def _selected_once(X: Array, y: Array, keep: int, folds: int, rows: Any) -> Array:
    best = _best_columns(X[rows], y[rows], keep)
    return _out_of_fold(X, y, _blocks(len(y), folds), lambda _: best)


def _wide_tables(random: Random) -> Cases:
    X = np.array([[1.0, 2, 3, 5, 4, 7], [4, 1, 3, 2, 4, 6]]).T
    yield X, np.array([2.0, 4, 6, 3, 7, 11]), 1, 2
    yield random.normal(5, 2, (12, 7)).round(2), random.normal(30, 5, 12).round(2), 2, 3


select_and_predict = Function(
    "select_and_predict",
    points=3,
    reference=lambda X, y, keep, folds: _select_and_predict(X, y, keep, folds),
    cases=_wide_tables,
    from_scratch=False,
    mistakes=[
        Mistake(
            "The held-out rows have a say in their own predictions.",
            lambda X, y, keep, folds: _selected_once(X, y, keep, folds, slice(None)),
            starter=True,
        ),
        Mistake(
            "Now the whole model is fitted to all the rows, and nothing is held out. Hand the "
            "unfitted pipeline to `cross_val_predict`.",
            lambda X, y, keep, folds: fit(X[:, _best_columns(X, y, keep)], y).fitted,
        ),
        Mistake(
            "You choose the columns once, on the first fold's training rows, which the other "
            "folds hold out. Choose afresh in every fold.",
            lambda X, y, keep, folds: _selected_once(X, y, keep, folds, _blocks(len(y), folds) > 0),
        ),
        Mistake(
            "The leak is gone, but you shuffle the rows. Leave the folds as `KFold(folds)`.",
            lambda X, y, keep, folds: _select_and_predict(X, y, keep, folds, shuffle=True),
        ),
        Mistake(
            "The leak is gone, but so is the selection. Keep it, as a step of the model.",
            lambda X, y, keep, folds: _out_of_fold(
                X, y, _blocks(len(y), folds), lambda _: slice(None)
            ),
        ),
    ],
    hints=[
        "Which line sees all of `y` before any row has been held out?",
        "`make_pipeline(step, model)` makes one model of two. Give it the whole of `X`.",
    ],
)


def _equal(X_train: Array, X_test: Array) -> Any:
    """Indexed by test row, training row and column."""
    return X_test[:, None] == X_train


def _seen_before(X_train: Array, X_test: Array) -> float:
    return float(_equal(X_train, X_test).all(axis=2).any(axis=1).mean())


def _overlapping_tables(random: Random) -> Cases:
    yield np.array([[1.0, 2], [3, 4], [1, 2]]), np.array([[1.0, 2], [1, 4], [4, 3], [3, 9]])
    for n, copies in ((5, 0), (6, 2), (8, 3)):
        train = random.randint(1, 7, (n, 3)).astype(float)
        fresh = random.randint(1, 9, (7 - copies, 3))
        repeats = train[random.randint(2, size=copies)]
        yield train, random.permutation(np.vstack([fresh, repeats]))


seen_before = Function(
    "seen_before",
    stretch=True,
    reference=_seen_before,
    cases=_overlapping_tables,
    from_scratch=False,
    mistakes=[
        Mistake(
            "One equal entry counts as a match. Beware that `row in X_train` does just that with "
            "arrays. A duplicate is equal in every column.",
            lambda *tables: _equal(*tables).any(axis=(1, 2)).mean(),
        ),
        Mistake(
            "You look for each number anywhere in the table, as `np.isin` does. All of a row's "
            "numbers must be in one training row, in the same order.",
            lambda train, test: np.isin(test, train).all(axis=1).mean(),
        ),
        Mistake(
            "That is the share of the training rows that recur. Count held-out rows.",
            lambda train, test: _seen_before(test, train),
        ),
        Mistake(
            "You count pairs, so a row with two duplicates counts twice. Count each row once.",
            lambda train, test: _equal(train, test).all(axis=2).sum() / len(test),
        ),
        Mistake(
            "That is a count. Divide by the number of held-out rows.",
            lambda train, test: _seen_before(train, test) * len(test),
        ),
    ],
    hints=[
        "`X_train == row` compares one row with every training row, entry by entry.",
        "You need *all* the columns of *any* training row to match. Or make a set of tuples.",
    ],
)


def _group_misses(X: Array, y: Array, courier: Array) -> list[Array]:
    """Held-out residuals of the baseline and of the line."""
    baseline = np.array([y[courier != own].mean() for own in courier])
    return [y - baseline, y - _out_of_fold(X, y, courier, lambda _: slice(None))]


def _new_courier_rmse(X: Array, y: Array, courier: Array) -> list[float]:
    return [rmse(misses) for misses in _group_misses(X, y, courier)]


def _courier_tables(random: Random) -> Cases:
    yield one_column(1, 2, 3, 4), np.array([11.0, 18.0, 17.0, 26.0]), np.array([7, 9, 7, 9])
    courier = random.permutation(np.repeat([2, 5, 11], [3, 4, 6]))
    X, y = noisy_table(random, len(courier), 2)
    yield X, y + courier, courier


new_courier_rmse = Function(
    "new_courier_rmse",
    stretch=True,
    reference=_new_courier_rmse,
    cases=_courier_tables,
    from_scratch=False,
    mistakes=[
        Mistake(
            "The two numbers are right but in the wrong order. The baseline comes first.",
            lambda *given: _new_courier_rmse(*given)[::-1],
        ),
        Mistake(
            "You average the couriers' RMSEs, so a courier with few rows counts as much as one "
            "with many. Take one RMSE over all the rows.",
            lambda X, y, courier: [
                np.mean([rmse(misses[courier == own]) for own in np.unique(courier)])
                for misses in _group_misses(X, y, courier)
            ],
        ),
        Mistake(
            "The baseline's mean includes the held-out courier. Cross-validate it like the line.",
            lambda X, y, courier: [y.std(), _new_courier_rmse(X, y, courier)[1]],
        ),
        Mistake(
            "You hold out one row at a time, so the same courier's other rows are in training. "
            "Hold out whole couriers.",
            lambda X, y, courier: _new_courier_rmse(X, y, np.arange(len(y))),
        ),
        Mistake(_NO_ROOT, lambda *given: np.square(_new_courier_rmse(*given))),
    ],
    hints=[
        "`cross_val_predict` takes `cv=` and `groups=`, and returns a prediction for every row.",
        "Call it once with `DummyRegressor()` and once with `LinearRegression()`.",
    ],
)
