"""Rows that steer a fit."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations

import numpy as np

from olslab.arrays import Array
from olslab.datasets import failure_modes as data
from olslab.least_squares import fit
from olslab_teach.exercises.lesson_06_failure_modes.fits import (
    coefficients,
    correlated_table,
    residuals_of,
    slopes_of,
)
from olslab_teach.spec import Choice, Function, Mistake, Random


def _kind_of_point(x: Array, y: Array) -> str:
    miss = y[-1] - coefficients(x[:-1], y[:-1]) @ [1, x[-1]]
    if x[-1] > x[:-1].max():
        return "influential" if abs(miss) > 10 else "leverage only"
    return "outlier only" if abs(miss) > 10 else "ordinary"


def _kinds_of_point(key: str) -> dict[str, str]:
    plots = data.odd_point_plots(key)
    return {label: _kind_of_point(*plots[label]) for label in "ABCD"}


odd_points = Choice(
    "odd_points",
    options={
        "ordinary": "An ordinary point has a usual distance, and lies on the others' trend.",
        "outlier only": "An outlier without leverage lies far above or below the others, at a "
        "usual distance. It shifts the line a little and hardly tilts it.",
        "leverage only": "A point with leverage alone lies far to the side, just where the "
        "others' trend would take it.",
        "influential": "An influential point lies far to the side, and also well off the others' "
        "trend.",
    },
    practice_items={
        "practice 1": (
            "influential",
            "Follow the others' trend out to it, and you miss by a long way. The slope will give.",
        ),
        "practice 2": (
            "outlier only",
            "It is far off the trend, but in the middle, where it has no lever to turn the line.",
        ),
    },
    graded_items=_kinds_of_point,
    hints=[
        "Cover the ringed point, and lay a ruler through the rest.",
        "Ask two questions. Is its x unusual? Is it far from your ruler? Influence needs both.",
    ],
)


def _both_ways(X: Array, y: Array, rows: Array) -> tuple[Array, Array]:
    return coefficients(X, y)[1:], slopes_of(X, y, rows)


def _with_and_without(X: Array, y: Array, suspects: Array) -> tuple[Array, Array]:
    return _both_ways(X, y, np.delete(np.arange(len(y)), suspects))


def _suspect_rows(random: Random) -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([[1.0], [9], [2], [8], [3]]), np.array([3.0, 0, 5, 1, 7]), np.array([1, 3])
    for n, p, suspects in ((8, 1, 2), (11, 2, 3)):
        yield (
            *correlated_table(random, n, p),
            np.sort(random.choice(n - suspects, suspects, replace=False)),
        )


with_and_without = Function(
    "with_and_without",
    points=1,
    from_scratch=False,
    reference=_with_and_without,
    cases=_suspect_rows,
    mistakes=[
        Mistake(
            "The two arrays are right but in the wrong order. The fit to all rows comes first.",
            lambda *inputs: _with_and_without(*inputs)[::-1],
        ),
        Mistake(
            "Your second fit uses only the suspects. `~` and `-` do not mean “all but” for row "
            "numbers: they count from the end.",
            lambda X, y, suspects: _both_ways(X, y, ~suspects),
        ),
        Mistake(
            "Your second fit keeps the suspects and drops the rest.",
            _both_ways,
        ),
        Mistake(
            "You delete the rows one after another. Each deletion renumbers the rows below it, so "
            "the wrong ones go. Delete them all at once.",
            lambda X, y, suspects: _both_ways(X, y, reduce(np.delete, suspects, np.arange(len(y)))),
        ),
        Mistake(
            "X and y no longer have the same length. Without `axis=0`, `np.delete` flattens a "
            "table and removes single entries, not rows.",
            lambda X, y, suspects: (
                fit(X, y).slopes,
                fit(np.delete(X, suspects), np.delete(y, suspects)).slopes,
            ),
        ),
        Mistake(
            "Your arrays start with the intercept. Return the slopes alone.",
            lambda X, y, suspects: (
                coefficients(X, y),
                coefficients(np.delete(X, suspects, axis=0), np.delete(y, suspects)),
            ),
        ),
    ],
    hints=[
        "`olslab.fit(X, y).slopes` is the first array.",
        "`np.delete(X, suspects, axis=0)` is a copy of X without those rows. y must lose them too.",
    ],
)

keep_or_drop = Choice(
    "keep_or_drop",
    points=1,
    options={
        "repair": "Repair a row when it records a real delivery wrongly, and a reliable source "
        "has the right value.",
        "drop": "Drop a row when it is not a case that the model is for, or when its value is "
        "known to be false and cannot be recovered.",
        "keep": "Keep a row when it is, as far as anyone can show, a true record of the kind of "
        "delivery that the model must predict.",
    },
    practice_items={
        "practice 1": ("drop", "It was never a delivery, so there is no true duration to restore."),
        "practice 2": ("keep", "Punctures will happen again. Without them you promise too much."),
    },
    graded_items={"A": "keep", "B": "repair", "C": "drop", "D": "keep"},
    hints=[
        "Ask first whether the record is true, and then whether it is the kind of case you serve.",
        "A poor fit, or a large Cook's distance, is never evidence that a record is false.",
    ],
)


def _sse_without(x: Array, y: Array, groups: Array) -> Array:
    """The SSE of the line that is fitted without each group of rows."""
    kept = np.ones((len(groups), len(x)))
    np.put_along_axis(kept, groups, 0.0, axis=1)
    u, v = (kept * (z - (kept @ z / kept.sum(axis=1))[:, None]) for z in (x, y))
    return (v * v).sum(axis=1) - (u * v).sum(axis=1) ** 2 / (u * u).sum(axis=1)


def _ranked_pairs(x: Array, y: Array) -> Array:
    pairs = np.array(list(combinations(range(len(x)), 2)))
    return pairs[_sse_without(x, y, pairs).argsort()]


def _worst_pair(x: Array, y: Array) -> Array:
    return _ranked_pairs(x, y)[0]


def _worst_singles(x: Array, y: Array) -> Array:
    return _sse_without(x, y, np.arange(len(x))[:, None]).argsort()


def _one_then_another(x: Array, y: Array) -> Array:
    first = _worst_singles(x, y)[0]
    second = _worst_singles(np.delete(x, first), np.delete(y, first))[0]
    return np.sort([first, second + (second >= first)])


def _masked_pairs(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([1.0, 20, 2, 3, 21, 4, 6]), np.array([3.0, 1, 5, 7, 0, 9, 13])
    # The culprits come first, last and anywhere, to catch loops that stop short.
    for n, shift in ((7, 0), (7, -2), (8, random.randint(1, 6))):
        x = random.permutation(n) + random.uniform(0, 0.5, n)
        y = 40 + random.choice([-3, 3]) * x + random.normal(0, 0.5, n)
        x[:2], y[:2] = random.uniform(38, 42, 2), random.uniform(39, 41, 2)
        yield np.roll(x, shift).round(2), np.roll(y, shift).round(2)


worst_pair = Function(
    "worst_pair",
    stretch=True,
    from_scratch=False,
    reference=_worst_pair,
    cases=_masked_pairs,
    mistakes=[
        Mistake(
            "These rows have the largest residuals. The culprits have pulled the line to "
            "themselves, so refit without each pair.",
            lambda x, y: np.sort(abs(residuals_of(x, y)).argsort()[-2:]),
        ),
        Mistake(
            "You remove the worst row and then the next worst. Each culprit covers for the other, "
            "so they must go together.",
            _one_then_another,
        ),
        Mistake(
            "You pick the pair that leaves the largest SSE. Look for the smallest.",
            lambda x, y: _ranked_pairs(x, y)[-1],
        ),
        Mistake(
            "The rows are right. Put the lower row number first.",
            lambda x, y: _worst_pair(x, y)[::-1],
        ),
    ],
    hints=[
        "`combinations(range(n), 2)` yields each pair once, the lower number first.",
        "For each pair, delete both rows, fit, and read `.sse`. Keep the pair with the least.",
    ],
)
