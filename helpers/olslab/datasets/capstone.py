"""Simulated data for lesson 09: a depot whose faults are planted by key.

This file reveals the capstone's answers.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.keys import normal_key, random_for
from olslab.least_squares import fit

ORDER_FEATURES = ["distance_km", "load_kg", "floors"]
DELAY_FEATURES = ["queue_min", "traffic_min", "parking_min"]
# Notebooks and course folders of format 1 use these names.
FACTS, ESTIMATES = ORDER_FEATURES, DELAY_FEATURES
COLUMNS = [*ORDER_FEATURES, *DELAY_FEATURES, "rain"]
LOW = np.array([2.0, 4.0, 0.0])
HIGH = np.array([15.0, 30.0, 8.0])
"""The least and the most that the depot accepts, for each of `ORDER_FEATURES`."""

DAYS = 182
SNAPSHOT_BEGINS = 154
LATER_DAYS = 56
ORDERS_A_DAY = 10

_NOISE = 1.2
_SPREADS = dict(zip(ORDER_FEATURES, [3.75, 7.5, 2.58], strict=True))
# Minutes for one standard deviation of a feature. Each fault, left in, costs about 3.3 min of RMSE.
_SLOPE, _CURVATURE, _GAP = 4.0, 13.0, 7.0


@dataclass(frozen=True)
class Depot:
    """What is wrong at one key's depot."""

    overwritten: str
    mistyped: str | None
    effects: dict[str, str]
    """For each feature: "straight", "bends", "depends on rain" or "changed"."""
    change_day: int
    rises: bool

    def fact_that(self, effect: str) -> str | None:
        return next(
            (feature for feature in ORDER_FEATURES if self.effects[feature] == effect), None
        )

    def trips(self, random: np.random.RandomState, day: Array) -> pd.DataFrame:
        """One trip for each of `day`: the order as it is at dispatch, and its minutes."""
        n = len(day)
        table = {
            "day": day,
            "distance_km": random.uniform(LOW[0], HIGH[0], n).round(1),
            "load_kg": random.uniform(LOW[1], HIGH[1], n).round(1),
            "floors": random.randint(0, 9, n).astype(float),
            **{name: random.triangular(0, 4, 8.5, n).round(1) for name in DELAY_FEATURES},
            "rain": (random.uniform(size=n) < 0.35).astype(float),
        }
        minutes = 2 + 2 * table["rain"] + random.normal(0, _NOISE, n)
        minutes += sum(table[name] for name in DELAY_FEATURES)
        for feature, low, high in zip(ORDER_FEATURES, LOW, HIGH, strict=True):
            size, middle = (
                (table[feature] - low) / _SPREADS[feature],
                (high - low) / 2 / _SPREADS[feature],
            )
            # Long trips reach the ring road; heavy loads and high floors get ever harder.
            spline = (
                np.minimum(size, middle)
                if feature == ORDER_FEATURES[0]
                else np.maximum(size - middle, 0)
            )
            extras = {
                "straight": 0,
                "bends": _CURVATURE * spline,
                "depends on rain": _GAP * size * table["rain"],
                "changed": _GAP * size * ((day >= self.change_day) == self.rises),
            }
            minutes += _SLOPE * size + extras[self.effects[feature]]
        order = 1001 + ORDERS_A_DAY * day.min() + np.arange(n)
        return pd.DataFrame({"order": order, **table, "minutes": minutes.round(1)})


def depot(key: str) -> Depot:
    random = random_for(key, "capstone faults")
    others = random.permutation(["straight", "bends", "depends on rain"])[:2]
    effects = dict(
        zip(ORDER_FEATURES, random.permutation(["changed", *others]).tolist(), strict=True)
    )
    mistyped = [*ORDER_FEATURES, None][random.randint(4)]
    if mistyped and effects[mistyped] == "bends":
        # A curve would swallow the bad records, and hide what they cost.
        mistyped = ORDER_FEATURES[ORDER_FEATURES.index(mistyped) - 1]
    return Depot(
        overwritten=DELAY_FEATURES[random.randint(3)],
        mistyped=mistyped,
        effects=effects,
        change_day=7 * random.randint(13, 18),
        rises=bool(random.randint(2)),
    )


def case(key: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The archive of 26 weeks, and a snapshot of the last four as they were at dispatch."""
    archive, snapshot = _case(normal_key(key))
    return archive.copy(), snapshot.copy()


@lru_cache(maxsize=1)  # Most of the lesson's exercises need it.
def _case(key: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    faults, random = depot(key), random_for(key, "capstone archive")
    archive = faults.trips(random, np.repeat(np.arange(DAYS), ORDERS_A_DAY))
    n = len(archive)
    shuffled = random.permutation(np.arange(SNAPSHOT_BEGINS * ORDERS_A_DAY, n))
    snapshot = archive.iloc[shuffled].reset_index(drop=True)

    hindsight = 0.07 * archive["minutes"].to_numpy() + random.normal(0, 0.07, n)
    archive[faults.overwritten] = hindsight.round(1)
    if faults.mistyped:
        values = archive[faults.mistyped].to_numpy()
        # The code for "not known", or a lost decimal point.
        wrong = 99.0 if faults.mistyped == "floors" else (10 * values).round()
        archive[faults.mistyped] = np.where(random.uniform(size=n) < 0.05, wrong, values)
    return archive, snapshot


def rehearsal(key: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The archive before the snapshot, the snapshot, and the snapshot with the archive's delays."""
    archive, snapshot = case(key)
    archived = archive.set_index("order").loc[snapshot["order"]]
    hindsight = snapshot.assign(**{name: archived[name].to_numpy() for name in DELAY_FEATURES})
    return archive[archive["day"] < SNAPSHOT_BEGINS], snapshot, hindsight


def memo_misses(key: str) -> dict[str, Array]:
    """The last four weeks' residuals: of the memo's model, of the baseline, and of usual slips.

    Practice data that is already handed out refers to this function and to its first three keys.
    """
    archive, snapshot = case(key)
    X, logged = (_matrix(table, COLUMNS) for table in (archive, snapshot))
    y, early = archive["minutes"].to_numpy(), archive["day"].to_numpy() < SNAPSHOT_BEGINS
    model, minutes = fit(X[early], y[early]), snapshot["minutes"].to_numpy()
    return {
        "archived": y[~early] - model.predict(X[~early]),
        "logged": minutes - model.predict(logged),
        "flat": minutes - y[early].mean(),
        "unmatched": y[~early] - model.predict(logged),
        "trained_on_all": minutes - fit(X, y).predict(logged),
        "trained_on_snapshot": fit(logged, minutes).residuals,
        "baseline_in_training": y[early] - y[early].mean(),
        "baseline_from_all": minutes - y.mean(),
    }


def change(key: str) -> dict[str, Array]:
    """The day of the change, and each row's day and whether it is within the limits."""
    archive, _ = case(key)
    return {
        "monday": np.array(depot(key).change_day),
        "day": archive["day"].to_numpy(),
        "valid": (_matrix(archive, ORDER_FEATURES) <= HIGH).all(axis=1),
    }


def _matrix(table: pd.DataFrame, columns: list[str]) -> Array:
    """Several times as fast as `table[columns]`, which the grader would run for each learner."""
    return np.array([table[name].to_numpy() for name in columns]).T
