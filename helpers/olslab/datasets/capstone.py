"""Simulated data for lesson 09: a depot whose faults are planted by key.

Reading on spoils the capstone.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.keys import random_for
from olslab.least_squares import fit

FACTS = ["distance_km", "load_kg", "floors"]
ESTIMATES = ["queue_min", "traffic_min", "parking_min"]
COLUMNS = [*FACTS, *ESTIMATES, "rain"]
LOW = np.array([2.0, 4.0, 0.0])
HIGH = np.array([15.0, 30.0, 8.0])
"""The least and the most that the depot accepts, for each of `FACTS`."""

DAYS = 182
LOG_BEGINS = 154
LATER_DAYS = 56
ORDERS_A_DAY = 10

_NOISE = 1.2
_SPREADS = dict(zip(FACTS, [3.75, 7.5, 2.58], strict=True))
# Minutes for one standard deviation of a fact. Each fault, left in, costs about 3.3 min of RMSE.
_SLOPE, _BEND, _GAP = 4.0, 13.0, 7.0


@dataclass(frozen=True)
class Depot:
    """What is wrong at one key's depot."""

    overwritten: str
    mistyped: str | None
    effects: dict[str, str]
    """For each fact: "straight", "bends", "depends on rain" or "changed"."""
    change_day: int
    rises: bool

    def fact_that(self, effect: str) -> str | None:
        return next((fact for fact in FACTS if self.effects[fact] == effect), None)

    def trips(self, random: np.random.RandomState, day: Array) -> pd.DataFrame:
        """One trip for each of `day`: the order as it is at dispatch, and its minutes."""
        n = len(day)
        table = {
            "day": day,
            "distance_km": random.uniform(LOW[0], HIGH[0], n).round(1),
            "load_kg": random.uniform(LOW[1], HIGH[1], n).round(1),
            "floors": random.randint(0, 9, n).astype(float),
            **{name: random.triangular(0, 4, 8.5, n).round(1) for name in ESTIMATES},
            "rain": (random.uniform(size=n) < 0.35).astype(float),
        }
        minutes = 2 + 2 * table["rain"] + random.normal(0, _NOISE, n)
        minutes += sum(table[name] for name in ESTIMATES)
        for fact, low, high in zip(FACTS, LOW, HIGH, strict=True):
            size, middle = (table[fact] - low) / _SPREADS[fact], (high - low) / 2 / _SPREADS[fact]
            # Long trips reach the ring road; heavy loads and high floors get ever harder.
            bend = np.minimum(size, middle) if fact == FACTS[0] else np.maximum(size - middle, 0)
            extras = {
                "straight": 0,
                "bends": _BEND * bend,
                "depends on rain": _GAP * size * table["rain"],
                "changed": _GAP * size * ((day >= self.change_day) == self.rises),
            }
            minutes += _SLOPE * size + extras[self.effects[fact]]
        order = 1001 + ORDERS_A_DAY * day.min() + np.arange(n)
        return pd.DataFrame({"order": order, **table, "minutes": minutes.round(1)})


def depot(key: str) -> Depot:
    random = random_for(key, "capstone faults")
    others = random.permutation(["straight", "bends", "depends on rain"])[:2]
    effects = dict(zip(FACTS, random.permutation(["changed", *others]).tolist(), strict=True))
    mistyped = [*FACTS, None][random.randint(4)]
    if mistyped and effects[mistyped] == "bends":
        # A curve would swallow the bad records, and hide what they cost.
        mistyped = FACTS[FACTS.index(mistyped) - 1]
    return Depot(
        overwritten=ESTIMATES[random.randint(3)],
        mistyped=mistyped,
        effects=effects,
        change_day=7 * random.randint(13, 18),
        rises=bool(random.randint(2)),
    )


def case(key: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The archive of 26 weeks, and the app's log of the last four as they were at dispatch."""
    faults, random = depot(key), random_for(key, "capstone archive")
    archive = faults.trips(random, np.repeat(np.arange(DAYS), ORDERS_A_DAY))
    n = len(archive)
    logged = random.permutation(np.arange(LOG_BEGINS * ORDERS_A_DAY, n))
    log = archive.iloc[logged].reset_index(drop=True)

    hindsight = 0.07 * archive["minutes"].to_numpy() + random.normal(0, 0.07, n)
    archive[faults.overwritten] = hindsight.round(1)
    if faults.mistyped:
        values = archive[faults.mistyped].to_numpy()
        # The code for "not known", or a lost decimal point.
        wrong = 99.0 if faults.mistyped == "floors" else (10 * values).round()
        archive[faults.mistyped] = np.where(random.uniform(size=n) < 0.05, wrong, values)
    return archive, log


def rehearsal(key: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The archive before the log, the log, and the log with the archive's estimates."""
    archive, log = case(key)
    archived = archive.set_index("order").loc[log["order"]]
    hindsight = log.assign(**{name: archived[name].to_numpy() for name in ESTIMATES})
    return archive[archive["day"] < LOG_BEGINS], log, hindsight


def memo_misses(key: str) -> dict[str, Array]:
    """The last four weeks' residuals: of the memo's model, and of the baseline."""
    archive, log = case(key)
    X, y, early = archive[COLUMNS].to_numpy(), archive["minutes"].to_numpy(), archive["day"]
    early = early.to_numpy() < LOG_BEGINS
    model, minutes = fit(X[early], y[early]), log["minutes"].to_numpy()
    return {
        "archived": y[~early] - model.predict(X[~early]),
        "logged": minutes - model.predict(log[COLUMNS]),
        "flat": minutes - y[early].mean(),
    }


def change(key: str) -> dict[str, Array]:
    """The day of the change, and each row's day and whether it is within the limits."""
    archive, _ = case(key)
    return {
        "monday": np.array(depot(key).change_day),
        "day": archive["day"].to_numpy(),
        "valid": (archive[FACTS].to_numpy() <= HIGH).all(axis=1),
    }
