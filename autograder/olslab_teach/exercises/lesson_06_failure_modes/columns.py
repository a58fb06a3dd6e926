"""Categories, units and missing columns, and the closing diagnosis."""

from collections.abc import Iterator

import numpy as np

from olslab.arrays import Array
from olslab.datasets import failure_modes as data
from olslab_teach.exercises.lesson_06_failure_modes.fits import (
    correlated_table,
    residuals_of,
)
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step


def _columns_for(labels: Array, names: list[str]) -> Array:
    return (labels[:, None] == np.array(names)).astype(float)


def _dummy_columns(labels: Array, baseline: str) -> Array:
    return _columns_for(labels, sorted(set(labels) - {baseline}))


def _labelled_rows(random: Random) -> Iterator[tuple[Array, str]]:
    yield np.array(["van", "bike", "car", "van"]), "car"
    for names in (["flat", "house"], ["east", "north", "south", "west"], ["dry", "rain", "snow"]):
        labels = random.permutation(names * 2 + names[:1])
        yield labels, str(random.choice(names))


dummy_columns = Function(
    "dummy_columns",
    from_scratch=False,
    reference=_dummy_columns,
    cases=_labelled_rows,
    mistakes=[
        Mistake(
            "You make a column for every label. They add up to the column of ones: that is the "
            "dummy trap.",
            lambda labels, baseline: _columns_for(labels, sorted(set(labels))),
        ),
        Mistake(
            "You always leave out the first label of the alphabet. Leave out `baseline`.",
            lambda labels, baseline: _dummy_columns(labels, min(labels)),
        ),
        Mistake(
            "Your columns follow the order in which the labels first appear, so shuffling the rows "
            "would change their meaning. Sort the labels.",
            lambda labels, baseline: _columns_for(
                labels, [name for name in dict.fromkeys(labels) if name != baseline]
            ),
        ),
        Mistake(
            "Your table is on its side. It needs a row for each delivery, and a column for each "
            "label.",
            lambda labels, baseline: _dummy_columns(labels, baseline).T,
        ),
    ],
    hints=[
        "`np.unique(labels)` lists each label once, in alphabetical order.",
        "`labels == name` is one column. `np.column_stack` puts a list of them side by side.",
    ],
)

new_baseline = Numbers(
    "new_baseline",
    givens={"b0": 8, "per_km": 3, "b_car": 6, "b_van": 2},
    decimals=1,
    steps=[
        Step(
            "intercept",
            "b0 + b_car",
            "minutes",
            slips={"b0": "The intercept belongs to the baseline, which is now a car."},
        ),
        Step(
            "per_mile",
            "per_km * 1.6",
            "minutes per mile",
            slips={"per_km / 1.6": "A mile is longer than a km, so it takes more minutes."},
        ),
        Step(
            "bike",
            "-b_car",
            "minutes",
            slips={"b_car": "A bike is quicker than a car, so its coefficient is negative."},
        ),
        Step(
            "van",
            "b_van - b_car",
            "minutes",
            slips={"b_van": "That compares a van with a bike. Compare it with a car."},
        ),
    ],
    hints=[
        "No prediction may change. What does the old model give each vehicle at distance 0?",
        "The new intercept is the car's value. Each dummy is the gap from that.",
    ],
)


def _unexplained(X: Array, y: Array) -> float:
    return float(residuals_of(X, y).var() / y.var())


def _r_squared_without(X: Array, y: Array) -> Array:
    return np.array([1 - _unexplained(np.delete(X, j, axis=1), y) for j in range(X.shape[1])])


def _r_squared_lost(X: Array, y: Array) -> Array:
    return 1 - _unexplained(X, y) - _r_squared_without(X, y)


def _several_features(random: Random) -> Iterator[tuple[Array, Array]]:
    for n, p in ((6, 2), (10, 3)):
        yield correlated_table(random, n, p)


r_squared_lost = Function(
    "r_squared_lost",
    stretch=True,
    from_scratch=False,
    reference=_r_squared_lost,
    cases=_several_features,
    mistakes=[
        Mistake(
            "The signs are reversed. R² cannot rise when a feature goes, so each loss is 0 or "
            "more.",
            lambda X, y: -_r_squared_lost(X, y),
        ),
        Mistake(
            "These are the R² values of the smaller models. Take each from the full model's.",
            _r_squared_without,
        ),
        Mistake(
            "These are the R² values of each feature alone, which also count what it shares with "
            "the others. Leave it out, and keep the rest.",
            lambda X, y: [1 - _unexplained(column, y) for column in X.T],
        ),
        Mistake(
            "These are rises in the SSE. Divide by the TSS to make them shares.",
            lambda X, y: _r_squared_lost(X, y) * len(y) * y.var(),
        ),
    ],
    hints=[
        "Fit once with all the columns, and once more without each.",
        "`np.delete(X, j, axis=1)` drops column j, and a fit has `.r_squared`.",
    ],
)


def _centred_within(values: Array, group: Array) -> Array:
    place = np.unique(group, return_inverse=True)[1]
    return values - (np.bincount(place, values) / np.bincount(place))[place]


def _slope(x: Array, y: Array) -> float:
    return float((x - x.mean()) @ y / (len(x) * x.var()))


def _within_slope(x: Array, y: Array, group: Array) -> float:
    return _slope(_centred_within(x, group), y)


def _slopes_by_group(x: Array, y: Array, group: Array) -> list[float]:
    return [_slope(x[group == name], y[group == name]) for name in np.unique(group)]


def _grouped_rows(random: Random) -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([1.0, 3, 7, 9]), np.array([10.0, 14, 2, 6]), np.array(["a", "a", "b", "b"])
    for sizes, slope in (((3, 5), -2.0), ((5, 3, 4), 1.5)):
        place = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
        x = 4 * place + random.uniform(1, 6, len(place))
        y = 20 + slope * (x - 9 * place) + random.normal(0, 1, len(place))
        yield x.round(2), y.round(2), np.array(["a", "b", "c"])[place]


within_slope = Function(
    "within_slope",
    from_scratch=False,
    reference=_within_slope,
    cases=_grouped_rows,
    mistakes=[
        Mistake(
            "The sign is right, but the slope is too near zero, and more so the farther apart the "
            "groups lie.",
            lambda x, y, group: _slope(x, _centred_within(y, group)),
            starter=True,
        ),
        Mistake(
            "That is the slope over all rows together, with the groups ignored.",
            lambda x, y, group: _slope(x, y),
        ),
        Mistake(
            "You average the groups' own slopes equally. A group with more spread in x knows more "
            "about the slope, and one fit to all the centred rows gives it more say.",
            lambda *inputs: np.mean(_slopes_by_group(*inputs)),
        ),
        Mistake(
            "You return a slope for each group. Return the one slope that they share.",
            _slopes_by_group,
        ),
    ],
    hints=[
        "Picture the penguins after the loop. The clouds are now level. Are they on top of each "
        "other?",
        "Whatever is done to y within each group must be done to x as well.",
    ],
)


def _fault(slope: float, error: float, cook: float, inflation: float, within: float) -> str:
    signs = {
        "influential row": cook > 1,
        "collinearity": inflation > 10,
        "confounding": within - slope > 2,
        "wrong unit": abs(slope) < 0.01,
    }
    return next((fault for fault, shown in signs.items() if shown), "nothing wrong")


def _faults(key: str) -> dict[str, str]:
    reports = data.depot_reports(key)
    return {label: _fault(*reports.loc[label]) for label in "ABCDE"}


five_depots = Choice(
    "five_depots",
    points=3,
    options={
        "influential row": "An influential row shows as a Cook's distance far above 1.",
        "collinearity": "Collinearity shows as a VIF far above 10, with a wide standard error.",
        "wrong unit": "A wrong unit scales the slope and its standard error by the same round "
        "factor, and leaves Cook's distance and the VIF as they were.",
        "confounding": "Confounding shows as a slope that moves by many standard errors once the "
        "zone is held fixed.",
        "nothing wrong": "With nothing wrong, the slope is near 3 with or without the zone, its "
        "standard error is small, and Cook's distance and the VIF are low.",
    },
    practice_items={
        "practice 1": (
            "collinearity",
            "The slope looks plausible, but only by luck: see its standard error, and the VIF.",
        ),
        "practice 2": (
            "nothing wrong",
            "The largest Cook's distance is over 4/n, as it is in nearly every clean log.",
        ),
    },
    graded_items=_faults,
    hints=[
        "A low slope is a symptom of several faults. The other columns tell them apart.",
        "If no diagnostic objects to a tiny slope, compare it with its standard error, and with 3.",
    ],
)
