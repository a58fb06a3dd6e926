"""Simulated data for lesson 04, and the tables that its demonstrations show."""

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.datasets.delivery import DELIVERY_NOISE, DELIVERY_TRUTH, deliveries
from olslab.keys import random_for
from olslab.least_squares import Fit, fit

NAMES = list(DELIVERY_TRUTH)
WORTHWHILE = 2.0
"""The least saving, in minutes, that pays for a change."""

_TRUTH = np.array(list(DELIVERY_TRUTH.values()))
# For each kind of trial, the ranges of its interval's lower and upper end.
_TRIALS = {
    "worth it": ((2.5, 3.2), (3.9, 6.0)),
    "real but small": ((0.35, 0.7), (1.1, 1.6)),
    "small if any": ((-1.2, -0.4), (0.5, 1.5)),
    "too early to say": ((-2.8, -0.6), (3.0, 6.0)),
}
_PRACTICE_TRIALS = {"practice 1": "real but small", "practice 2": "too early to say"}


def log(n: int = 30, seed: int = 3) -> tuple[Array, Array]:
    """`X` (km, parcels, rain) and `y` (minutes) of simulated deliveries."""
    table = deliveries(n, seed)
    return table[NAMES[1:]].to_numpy(), table["minutes"].to_numpy()


def reruns(X: Array, times: int) -> list[Fit]:
    """Fits to the same orders, delivered again and again with fresh noise.

    `X` holds the first one, two or three of the depot's features; the others are taken as 0.
    """
    on_average = _TRUTH[0] + X @ _TRUTH[1 : X.shape[1] + 1]
    noises = np.random.RandomState(1).normal(0, DELIVERY_NOISE, (times, len(X)))
    return [fit(X, on_average + noise) for noise in noises]


def line_log(n: int, seed: int) -> tuple[Array, Array]:
    """Distances and durations from minutes = 8 + 3 km, plus the usual noise."""
    random = np.random.RandomState(seed)
    km = random.uniform(0.5, 10, n)
    return km, _TRUTH[0] + _TRUTH[1] * km + random.normal(0, DELIVERY_NOISE, n)


def _t_95(df: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(df, 0.975))


def report(model: Fit, names: list[str] = NAMES) -> pd.DataFrame:
    """Each coefficient with its standard error, 95 % interval, t and two-sided p-value.

    The p-values are text, because pandas would show the small ones as 0.
    """
    from scipy.special import stdtr

    b, errors = model.coefficients, model.standard_errors
    reach = _t_95(model.df) * errors
    columns = {"estimate": b, "SE": errors, "low": b - reach, "high": b + reach, "t": b / errors}
    table = pd.DataFrame(columns, index=names).round(2)
    table["p"] = [f"{p:.2g}" for p in 2 * stdtr(model.df, -np.abs(b / errors))]
    return table


def windows(model: Fit, X_new: Array) -> pd.DataFrame:
    """For each new row, the prediction and how far its two 95 % intervals reach on either side."""
    unit, leverage = _t_95(model.df) * model.rse, model.leverage(X_new)
    return pd.DataFrame(
        {
            "prediction": model.predict(X_new),
            "± for the average": unit * np.sqrt(leverage),
            "± for one delivery": unit * np.sqrt(1 + leverage),
        }
    )


def trials(key: str) -> dict[str, tuple[float, float]]:
    """Made-up 95 % intervals for minutes saved: two for practice, and four from the key."""
    shared, own = random_for("", "practice trials"), random_for(key, "trials")
    intervals = {label: _trial(kind, shared) for label, kind in _PRACTICE_TRIALS.items()}
    kinds = own.permutation([*_TRIALS] * 2)
    return intervals | {label: _trial(kinds[place], own) for place, label in enumerate("ABCD")}


def _trial(kind: str, random: np.random.RandomState) -> tuple[float, float]:
    low, high = (round(random.uniform(*span), 1) for span in _TRIALS[kind])
    return low, high
