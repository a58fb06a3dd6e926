"""Specs for the second half of lesson 07: time, and life after the launch."""

from typing import Any

import numpy as np

from olslab.arrays import Array, rmse
from olslab.least_squares import fit
from olslab_teach.exercises.small_tables import Cases, held_out_misses, noisy_table, one_column
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step


def _bias_and_rmse(X: Array, y: Array, train: Any, test: Any) -> Array:
    misses = held_out_misses(X, y, train, test)
    return np.array([misses.mean(), rmse(misses)])


def _window(day: Array, today: int, horizon: int) -> Any:
    return (today <= day) & (day < today + horizon)


def _backtest(day: Array, X: Array, y: Array, today: int, horizon: int) -> Array:
    return _bias_and_rmse(X, y, day < today, _window(day, today, horizon))


def _dated_tables(random: Random) -> Cases:
    y = np.array([17.0, 11, 25, 14, 23])
    yield np.array([3.0, 1, 5, 2, 4]), one_column(2, 1, 3, 2, 3), y, 3, 2
    for p, today, horizon, drift in ((1, 14, 3, 1.0), (2, 15, 2, -2.0)):
        day = random.permutation(10.0 + np.arange(18) // 2)
        X, y = noisy_table(random, len(day), p)
        yield day, X, (y + drift * day).round(2), today, horizon


backtest = Function(
    "backtest",
    points=3,
    reference=_backtest,
    cases=_dated_tables,
    from_scratch=False,
    mistakes=[
        Mistake(
            "You cut by position, but the rows are not in date order. That shuffles the time "
            "split, and lets the future into training. Choose rows by `day`.",
            lambda day, *rest: _backtest(np.sort(day), *rest),
        ),
        Mistake(
            "You train on every row outside the window, later days included. Use the past alone.",
            lambda day, X, y, *when: _bias_and_rmse(X, y, ~(out := _window(day, *when)), out),
        ),
        Mistake(
            "The rows of `today` are in training as well. They have not happened yet.",
            lambda day, X, y, today, horizon: _bias_and_rmse(
                X, y, day <= today, _window(day, today, horizon)
            ),
        ),
        Mistake(
            "Your window is a day too long. It ends just before `today + horizon`.",
            lambda day, X, y, today, horizon: _backtest(day, X, y, today, horizon + 1),
        ),
        Mistake(
            "You score every day from `today` on. Stop after `horizon` days.",
            lambda day, X, y, today, horizon: _backtest(day, X, y, today, 1000),
        ),
        Mistake(
            "`and`, `if` and a chain such as `a <= day < b` need one True or False, not an array "
            "of them. Join two masks with `&`, each in its own brackets.",
            lambda day, X, y, today, horizon: today <= day < today + horizon,
        ),
        Mistake(
            "The mean residual has the wrong sign. A residual is observed minus predicted.",
            lambda *given: _backtest(*given) * [-1, 1],
        ),
    ],
    hints=[
        "Make two True/False masks from `day`: one for the past, and one for the window.",
        "Join two conditions with `&`, each in its own brackets: `(a <= day) & (day < b)`.",
    ],
)

choose_split = Choice(
    "choose_split",
    options={
        "random": "A random split fits when the rows to be predicted are scattered among the known "
        "ones: the same period, and no new groups. Shuffling a time split trains on the future, "
        "and shuffling groups trains on the held-out rows' relatives.",
        "grouped": "A grouped split fits when several rows share a source, and the model will meet "
        "sources that it has never seen.",
        "time": "A time split fits when the model learns from the past and is used on later days, "
        "in a world that may change.",
    },
    practice_items={
        "practice 1": ("time", "Every week that it predicts is later than every week it has seen."),
        "practice 2": ("grouped", "Readings of one van are alike, and the vans will be new ones."),
    },
    graded_items={"A": "grouped", "B": "random", "C": "time", "D": "grouped", "E": "random"},
    hints=[
        "Ask what is new about the rows that the model will be used on.",
        "A date or an ID in the log does not decide it. The strictest split is not always right.",
    ],
)

_OWN_SPREAD = "You use the spread of these nine. The σ from the launch rests on far more rows."

drift_alarm = Numbers(
    "drift_alarm",
    givens={"r": [10, 2, 14, -2, 8, 16, 4, 12, 8], "sigma": 6},
    decimals=1,
    steps=[
        Step(
            "mean_residual",
            "mean(r)",
            "minutes",
            slips={"mean(abs(r))": "Keep the signs: the alarm listens for misses on one side."},
        ),
        Step(
            "standard_error",
            "sigma / sqrt(len(r))",
            "minutes, of a mean of nine",
            slips={
                "sigma": "That is the spread of one residual. A mean of nine is steadier.",
                "sigma / len(r)": "Divide by the root of the number of residuals.",
                "sqrt(mean((r - mean(r)) ** 2) / 8)": _OWN_SPREAD,
                "sqrt(mean((r - mean(r)) ** 2) / 9)": _OWN_SPREAD,
            },
        ),
        Step("errors_from_zero", "mean_residual / standard_error", "in standard errors"),
        Step(
            "rmse_from_now_on",
            "sqrt(sigma**2 + mean_residual**2)",
            "minutes",
            slips={
                "sigma + mean_residual": "Noise and bias add as squares, not as they are.",
                "sqrt(standard_error**2 + mean_residual**2)": "Each trip has the full noise, σ. "
                "The standard error belongs to a mean of nine.",
            },
        ),
    ],
    hints=[
        "The nine residuals add up to 72.",
        "Use the 6 minutes from before the launch as σ, in both formulas.",
    ],
)


def _leverage(X_seen: Array, X_new: Array, intercept: bool = True) -> Array:
    return fit(X_seen, np.zeros(len(X_seen)), intercept).leverage(X_new)


def _novelty(X_seen: Array, X_new: Array, intercept: bool = True) -> Array:
    return _leverage(X_seen, X_new, intercept) / _leverage(X_seen, X_seen, intercept).max()


def _seen_and_new(random: Random) -> Cases:
    yield one_column(1, 2, 3), one_column(2, 3, 5)
    for n, p in ((7, 2), (10, 3)):
        seen = random.uniform(1, 9, (n, 1)) + random.normal(0, 1, (n, p))
        yield seen.round(2), random.uniform(2, 8, (4, p)).round(2)


novelty = Function(
    "novelty",
    stretch=True,
    reference=_novelty,
    cases=_seen_and_new,
    mistakes=[
        Mistake(
            "The column of ones is missing, so you measure from the origin and not from the data.",
            lambda seen, new: _novelty(seen, new, intercept=False),
        ),
        Mistake("These are the leverages. Divide by the largest in training.", _leverage),
        Mistake(
            "You divide by the mean training leverage. The edge of the data is the largest.",
            lambda seen, new: _leverage(seen, new) / _leverage(seen, seen).mean(),
        ),
        Mistake(
            "You divide by the largest leverage of the new rows. Use that of the training rows.",
            lambda seen, new: _leverage(seen, new) / _leverage(seen, new).max(),
        ),
    ],
    hints=[
        "Give both tables a column of ones. Only the training one goes into the inverse.",
        "With `G` the inverse, `np.sum(B @ G * B, axis=1)` gives the leverage of each row of `B`.",
    ],
)

name_the_fault = Choice(
    "name_the_fault",
    options={
        "sound": "A sound model beats the baseline clearly, by the same margin in every test.",
        "no signal": "With no signal, even the training error is hardly below the baseline.",
        "overfitting": "Overfitting opens a gap between the training rows and any held-out rows.",
        "leakage": "A leaking column passes every test on the archive, and fails only in use.",
        "drift": "Drift passes random folds, and shows as soon as the split is by time.",
    },
    practice_items={
        "practice 1": ("sound", "A third of the baseline's error, however it is tested."),
        "practice 2": ("no signal", "The tests agree, but the mean would do as well."),
    },
    graded_items={"A": "drift", "B": "sound", "C": "leakage", "D": "overfitting"},
    hints=[
        "Read each row from training to use, and find the step at which the error jumps.",
        "What does that step take away from the model: its own rows, its own period, or hindsight?",
    ],
)
