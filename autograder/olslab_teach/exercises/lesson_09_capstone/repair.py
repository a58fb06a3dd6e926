"""The repaired model, the later data on which it is scored, and the promise that it can keep."""

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.datasets import capstone
from olslab.keys import random_for
from olslab_teach.exercises.small_tables import Cases
from olslab_teach.spec import Forecast, Function, Mistake, Random

SYMPTOMS = {
    "mistyped": "Your misses tilt along the column with bad records. A few impossible values "
    "have enough leverage to flatten its slope.",
    "bends": "Your misses form a bow along one fact. Give it a hinge, a square or a spline.",
    "depends on rain": "Your misses tilt one way in the rain and the other way in the dry. That "
    "slope needs an interaction with rain.",
    "changed": "Your misses grow along the fact whose slope changed. Rows from before the change "
    "still have a say in that slope.",
    "mistyped or changed": "Your misses tilt along one fact, which needs two repairs: it has bad "
    "records, and its slope has changed.",
    "dropped": "Your misses follow estimates that are honest and useful. Keep them in the model.",
}


def _later(key: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    days = np.repeat(capstone.DAYS + np.arange(capstone.LATER_DAYS), capstone.ORDERS_A_DAY)
    later = capstone.depot(key).trips(random_for(key, "capstone, after the launch"), days)
    return capstone.case(key)[0], later


def _symptoms(key: str, later: pd.DataFrame) -> dict[str, Array]:
    depot = capstone.depot(key)
    centred = {name: (later[name] - later[name].mean()).to_numpy() for name in capstone.COLUMNS}
    honest = [name for name in capstone.ESTIMATES if name != depot.overwritten]
    patterns = {"dropped": np.column_stack([centred[name] for name in honest])}
    for fact, effect in depot.effects.items():
        x = centred[fact]
        if effect == "bends":
            patterns[effect] = np.abs(x) - np.abs(x).mean()
        elif effect == "depends on rain":
            patterns[effect] = x * centred["rain"]
        elif effect == "changed":
            name = "mistyped or changed" if fact == depot.mistyped else effect
            patterns[name] = np.column_stack([x, np.ones(len(x))])
        if fact == depot.mistyped and effect != "changed":
            patterns["mistyped"] = x
    return {SYMPTOMS[name]: pattern for name, pattern in patterns.items()}


quote_minutes = Forecast(
    "quote_minutes",
    target="minutes",
    pass_mark=3,
    rehearsal=capstone.rehearsal,
    later=_later,
    symptoms=_symptoms,
    hints=[
        "Make one repair for each finding. Bad records and a changed slope decide which rows you "
        "fit. A leak, a bend and a dependence on rain decide which columns.",
        "Write an inner function that turns a table into its features, and use it on both `train` "
        "and `orders`. Drop rows from `train` only.",
        "A bend needs `np.maximum(x - knot, 0)` or `x**2` beside `x`. Rain needs `x * rain` "
        "beside both. For the change, fit only the rows from its first day on.",
    ],
)


def _kth(sizes: Array, rank: int) -> float:
    return float(np.sort(sizes)[rank - 1])


def _rank(misses: Array, percent: int) -> int:
    return -(-percent * len(misses) // 100)


def _give_or_take(misses: Array, percent: int) -> float:
    return _kth(np.abs(misses), _rank(misses, percent))


def _held_out_misses(random: Random) -> Cases:
    yield np.array([1.0, -6, 2, -3]), 75
    for n, percent in ((12, 50), (13, 80), (21, 90), (99, 95)):
        sizes = np.cumsum(random.uniform(0.01, 0.4, n)).round(4)
        yield random.permutation(sizes * random.choice([-1, -1, 1], n)), percent


give_or_take = Function(
    "give_or_take",
    stretch=True,
    from_scratch=False,
    reference=_give_or_take,
    cases=_held_out_misses,
    mistakes=[
        Mistake(
            "You rank the misses with their signs. An early van breaks the promise too.",
            lambda misses, percent: _kth(misses, _rank(misses, percent)),
        ),
        Mistake(
            "You interpolate between two misses, as `np.percentile` does by default. The "
            "smallest window that is wide enough ends exactly on one of them.",
            lambda misses, percent: np.percentile(np.abs(misses), percent),
        ),
        Mistake(
            "You round the number of misses down, so the window covers too few. Round up.",
            lambda misses, percent: _kth(np.abs(misses), percent * len(misses) // 100),
        ),
        Mistake(
            "When the share comes to a whole number of misses, you cover one more than is "
            "needed. The k-th smallest is at position k − 1.",
            lambda misses, percent: _kth(np.abs(misses), percent * len(misses) // 100 + 1),
        ),
    ],
    hints=[
        "Sort the sizes of the misses. How many of them must the window cover?",
        "That is `percent * n / 100`, rounded up. Positions count from 0.",
    ],
)
