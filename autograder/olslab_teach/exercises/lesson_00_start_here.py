"""Specs for lesson 00."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.datasets import deliveries
from olslab.datasets import start_here as data
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step


def _vectors(random: Random) -> Iterator[tuple[Array]]:
    yield (np.array([3.0, -4.0]),)
    for n in (3, 5, 8):
        yield (random.uniform(-5, 5, n).round(2),)


sum_of_squares = Function(
    "sum_of_squares",
    points=1,
    reference=lambda v: v @ v,
    cases=_vectors,
    mistakes=[
        Mistake(
            "You add first and square afterwards, so positive and negative entries cancel. Square "
            "each entry, then add.",
            lambda v: v.sum() ** 2,
        ),
        Mistake("These are the squares, one for each entry. Add them up.", lambda v: v**2),
        Mistake("That is the mean of the squares, not their sum.", lambda v: np.mean(v**2)),
        Mistake("`v * 2` doubles each entry. A power takes two stars.", lambda v: np.sum(v * 2)),
        Mistake("In Python `^` is not a power. A power is written `**`.", lambda v: np.sum(v ^ 2)),
        Mistake(
            "That is the length of `v`, the square root of the sum. Leave the root out.",
            lambda v: np.linalg.norm(v),
        ),
    ],
    hints=[
        "NumPy works on a whole array at once, so you need no loop (though a loop would pass).",
        "`v**2` squares every entry, and `np.sum` adds up whatever is inside its brackets.",
    ],
)


def _timetables(random: Random) -> Iterator[tuple[Array]]:
    yield (np.array([[20.0, 35.0], [24.0, 30.0]]),)
    for shape in ((3, 2), (2, 4), (4, 4), (5, 3)):
        yield (random.uniform(15, 60, shape).round(4),)


behind_fastest = Function(
    "behind_fastest",
    points=1,
    reference=lambda times: times - np.sort(times, axis=0)[0],
    cases=_timetables,
    mistakes=[
        Mistake(
            "You subtract the fastest time in the whole table. Each route has its own, so give "
            "`min` an `axis`.",
            lambda times: times - times.min(),
        ),
        Mistake(
            "`axis=1` runs along each row, and finds each courier's fastest route. You want the "
            "fastest in each column.",
            lambda times: times - times.min(axis=1),
        ),
        Mistake(
            "You subtract each row's smallest time. A route is a column.",
            lambda times: times - times.min(axis=1, keepdims=True),
        ),
        Mistake(
            "The signs are reversed. A slower courier is a positive number of minutes behind.",
            lambda times: times.min(axis=0) - times,
        ),
        Mistake(
            "You compare with the slowest courier. The fastest has the smallest time.",
            lambda times: times - times.max(axis=0),
        ),
        Mistake(
            "Python's own `min` cannot compare whole rows. Use the array's `.min`, with an `axis`.",
            lambda times: times - min(times),
        ),
        Mistake(
            "That is how far each is ahead of the slowest. Measure from the fastest.",
            lambda times: times.max(axis=0) - times,
        ),
    ],
    hints=[
        "First find the fastest time on each route: one number for each column.",
        "`times.min(axis=0)` has shape (p,), and broadcasting takes it from every row.",
    ],
)

van_weight = Numbers(
    "van_weight",
    givens=data.van_load,
    decimals=0,
    steps=[
        Step(
            "with_star",
            "parcels * kg_each",
            "parcels * kg_each",
            slips={
                "parcels @ kg_each": "`*` does not add up. It gives one product for each size.",
                "parcels + kg_each": "These are sums. `*` multiplies the two entries of each row.",
            },
        ),
        Step(
            "with_at",
            "parcels @ kg_each",
            "parcels @ kg_each",
            slips={
                "parcels * kg_each": "`@` goes one step further, and adds the products up.",
                "sum(parcels) * sum(kg_each)": "You added first. Multiply in pairs, then add.",
            },
        ),
    ],
    hints=[
        "`*` gives three numbers: the weight of all the small parcels, the medium and the large.",
        "`@` gives one number: the weight of the whole load.",
    ],
)

result_shapes = Choice(
    "result_shapes",
    points=1,
    options={
        "number": "A number is left when every axis has been summed away.",
        "vector": "A vector needs shapes that fit, and exactly one axis left over.",
        "matrix": "A matrix needs shapes that fit, and two axes left over. `@` sums one away.",
        "error": "NumPy raises an error only when two lengths that must match do not.",
    },
    practice_items={
        "practice 1": ("vector", "Each of the 5 rows is multiplied by `b` and added up."),
        "practice 2": ("error", "Broadcasting lines up the last axes, and 3 is not 5."),
    },
    graded_items={"A": "number", "B": "matrix", "C": "error", "D": "vector"},
    hints=[
        "Write the two shapes side by side. For `@`, the two lengths that touch must match, and "
        "both vanish.",
        "For `*` and `-`, line the shapes up from the right. Nothing vanishes.",
    ],
)


def _logs(random: Random) -> Iterator[tuple[pd.DataFrame]]:
    small = {"distance_km": [2.0, 5.0], "parcels": [1.0, 3.0], "rain": [0.0, 1.0]}
    yield (pd.DataFrame(small | {"minutes": [16.0, 30.0]}),)
    for n in (3, 6):
        yield (deliveries(n, random),)


def _pace(log: pd.DataFrame) -> Array:
    return np.asarray(log["minutes"] / log["distance_km"])


minutes_per_km = Function(
    "minutes_per_km",
    points=1,
    reference=_pace,
    cases=_logs,
    mistakes=[
        Mistake("That is km per minute. Turn the fraction over.", lambda log: 1 / _pace(log)),
        Mistake(
            "That is one figure for the whole log. Return one for each delivery.",
            lambda log: log["minutes"].sum() / log["distance_km"].sum(),
        ),
        Mistake(
            "Double brackets give a table of shape (n, 1). Single brackets give a column of shape "
            "(n,).",
            lambda log: _pace(log)[:, None],
        ),
        Mistake(
            "One column has double brackets, and so shape (n, 1). Broadcasting then divides every "
            "row by every other. Use single brackets for both.",
            lambda log: log[["minutes"]].to_numpy() / log["distance_km"].to_numpy(),
        ),
        Mistake(
            "`to_numpy` is a method, so it needs its brackets: `.to_numpy()`.",
            lambda log: log["minutes"].to_numpy / log["distance_km"].to_numpy,
        ),
        Mistake(
            'There is no column "km". Its name is "distance_km".',
            lambda log: log["minutes"] / log["km"],
        ),
        Mistake(
            "A DataFrame is not indexed like an array. Pick a column by its name, in quotes.",
            lambda log: log[:, 3] / log[:, 0],
        ),
        Mistake(
            "Double brackets give tables, and pandas divides only columns of the same name. Use "
            "single brackets.",
            lambda log: log[["minutes"]] / log[["distance_km"]],
        ),
    ],
    hints=[
        'Take the columns `"minutes"` and `"distance_km"` from `log`, the argument.',
        '`log["minutes"].to_numpy()` is an ordinary array. So is the other column. Divide them.',
    ],
)

EXERCISES = [sum_of_squares, behind_fastest, van_weight, result_shapes, minutes_per_km]
