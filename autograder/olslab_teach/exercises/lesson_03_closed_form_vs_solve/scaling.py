"""Standardising, singular designs, gradient descent and the cut-off."""

from collections.abc import Iterator

import numpy as np

from olslab.arrays import Array, with_ones
from olslab.datasets import closed_form_vs_solve as data
from olslab_teach.exercises.lesson_03_closed_form_vs_solve.solvers import logs, tables
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step


def _standardised(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.std(axis=0)


standardise_columns = Function(
    "standardise_columns",
    points=1,
    reference=_standardised,
    cases=tables,
    from_scratch=False,
    mistakes=[
        Mistake(
            "With two columns or more, they come out neither centred nor equally spread.",
            lambda X: (X - X.mean()) / X.std(),
            starter=True,
        ),
        Mistake(
            "Each column is centred, but all are divided by one number. Each needs its own spread.",
            lambda X: (X - X.mean(axis=0)) / X.std(),
        ),
        Mistake(
            "Each column has its own spread, but they still share one mean.",
            lambda X: (X - X.mean()) / X.std(axis=0),
        ),
        Mistake(
            "You standardise each row, which mixes km with parcels. Work down the columns.",
            lambda X: _standardised(X.T).T,
        ),
        Mistake(
            "Your standard deviation divides by n − 1. Here it divides by n, as `np.std` does.",
            lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1),
        ),
        Mistake(
            "`axis=1` gives one number for each row. You need one for each column.",
            lambda X: (X - X.mean(axis=1)) / X.std(axis=1),
        ),
    ],
    hints=[
        "Print `X.mean()` for a table with two columns. How many numbers should there be?",
        "`axis=0` makes a NumPy summary run down the rows, and give one number for each column.",
    ],
)


def _original_units(c: Array, means: Array, spreads: Array) -> Array:
    return np.append(c[0] - c[1:] @ (means / spreads), c[1:] / spreads)


def _scaled_fits(random: Random) -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([23.0, 6.0]), np.array([5.0]), np.array([2.0])
    for p in (2, 3, 4):
        c, means = random.uniform(-9, 9, p + 1), random.uniform(-20, 50, p)
        yield c.round(1), means.round(1), random.uniform(1.5, 9, p).round(1)


original_units = Function(
    "original_units",
    stretch=True,
    reference=_original_units,
    cases=_scaled_fits,
    mistakes=[
        Mistake(
            "The slopes are right, but the intercept is still the prediction at the means. Walk "
            "back from there to where every feature is 0.",
            lambda c, means, spreads: _original_units(c, 0 * means, spreads),
        ),
        Mistake(
            "You multiply the slopes by the spreads. Minutes per spread become minutes per km "
            "when you divide by the km in one spread.",
            lambda c, means, spreads: _original_units(c, means, 1 / spreads),
        ),
        Mistake(
            "The intercept walks back along the standardised slopes. The means are in the "
            "original units, so use the converted slopes.",
            lambda c, means, spreads: _original_units(c, means * spreads, spreads),
        ),
        Mistake(
            "The intercept adds each slope times its mean. Walking back to 0 takes them away.",
            lambda c, means, spreads: _original_units(c, -means, spreads),
        ),
    ],
    hints=[
        "Write out c0 + c1 (x − mean) / spread, and collect what multiplies x.",
        "What is left over is the intercept. Each feature adds one term to it.",
    ],
)

equally_good = Numbers(
    "equally_good",
    decimals=1,
    steps=[
        Step(
            "b2_if_b1_is_0",
            "3 / 2",
            "minutes per km of round trip",
            slips={"3 * 2": "The column is twice as large, so it needs half the coefficient."},
        ),
        Step(
            "b2_if_b1_is_10",
            "(3 - 10) / 2",
            slips={
                "3 - 10": "b1 and b2 do not simply add: b2 multiplies a column twice as large.",
                "(10 - 3) / 2": "10 minutes per km is too much, so b2 must take some away.",
            },
        ),
        Step(
            "shortest",
            "array([1, 2]) * 3 / 5",
            "b1, b2",
            slips={
                "array([1, 1])": "That pair fits, but another is shorter. A unit of b2 does twice "
                "the work of a unit of b1, so give b2 more of the job.",
                "array([0, 1.5])": "That pair fits, but squares punish one large number. Sharing "
                "the job is shorter.",
                "array([1.5, 0.75])": "That pair fits, with half of the job each. But b2 does its "
                "share with a smaller number, so give it more than half.",
            },
        ),
    ],
    hints=[
        "The two terms are b1 × km + b2 × 2 km, and together they must make 3 × km.",
        "Put b1 = 3 − 2 b2 into b1² + b2², and find the bottom of that parabola.",
    ],
)


def _descend(A: Array, y: Array, rate: float, steps: int) -> Array:
    """Where descent from zero ends: each step multiplies the gap to the bottom by one matrix."""
    bottom = np.linalg.lstsq(A, y)[0]
    step = np.eye(A.shape[1]) - 2 * rate * A.T @ A / len(y)
    return bottom - np.linalg.matrix_power(step, steps) @ bottom


def _fit_by_descent(X: Array, y: Array, rate: float, steps: int) -> Array:
    return _descend(with_ones(_standardised(X)), y, rate, steps)


def _short_descents(random: Random) -> Iterator[tuple[Array, Array, float, int]]:
    yield np.array([[1.0], [5.0]]), np.array([10.0, 22.0]), 0.25, 1
    for (X, y), steps in zip(logs(random), (2, 3, 5, 8), strict=True):
        yield X, y, round(random.uniform(0.05, 0.2), 2), steps


fit_by_descent = Function(
    "fit_by_descent",
    stretch=True,
    reference=_fit_by_descent,
    cases=_short_descents,
    mistakes=[
        Mistake(
            "You descend on the raw features, where the bowl is a narrow valley and these rates "
            "can throw you out of it. Standardise `X` first.",
            lambda X, y, rate, steps: _descend(with_ones(X), y, rate, steps),
        ),
        Mistake(
            "You walk uphill. Check the sign of the step, and that a residual is y − ŷ.",
            lambda X, y, rate, steps: _fit_by_descent(X, y, -rate, steps),
        ),
        Mistake(
            "Your steps are n times too long. The gradient is that of the mean squared residual.",
            lambda X, y, rate, steps: _fit_by_descent(X, y, rate * len(y), steps),
        ),
        Mistake(
            "Your steps are half as long as they should be. The derivative of a square has a 2.",
            lambda X, y, rate, steps: _fit_by_descent(X, y, rate / 2, steps),
        ),
        Mistake(
            "Every step repeats the first. Work out the residuals afresh inside the loop.",
            lambda X, y, rate, steps: steps * _fit_by_descent(X, y, rate, 1),
        ),
        Mistake(
            "You return after the first step. Is `return` inside the loop?",
            lambda X, y, rate, steps: _fit_by_descent(X, y, rate, 1),
        ),
    ],
    hints=[
        "Standardise first and add the ones second: a column of ones has no spread to divide by.",
        "Start from `np.zeros(A.shape[1])`. In the loop, find the residuals and then take a step.",
    ],
)


def _ailment(run: data.Descent) -> str:
    if np.linalg.cond(run.bowl) > 2:
        return "needs standardising"
    left = np.linalg.norm(run.path[-1]) / np.linalg.norm(run.path[0])
    return "rate too high" if left > 1 else "rate too low" if left > 0.1 else "fine"


def _ailments(key: str) -> dict[str, str]:
    runs = data.descents(key)
    return {label: _ailment(runs[label]) for label in "ABCD"}


read_the_descent = Choice(
    "read_the_descent",
    options={
        "fine": "A fine run ends at the bottom of the bowl.",
        "rate too low": "With too low a rate, the bowl is round and the path heads straight for "
        "the bottom, but in tiny steps that stop far short.",
        "rate too high": "With too high a rate, every step jumps across the bottom, and the run "
        "ends farther out than it began.",
        "needs standardising": "With raw features the contours form a narrow valley, and the path "
        "zigzags across it while it creeps along.",
    },
    practice_items={
        "practice 1": ("rate too high", "Each step overshoots, and lands higher on the far side."),
        "practice 2": (
            "needs standardising",
            "A higher rate would climb the valley's walls, and a lower one would creep still "
            "more slowly along its floor. Change the bowl.",
        ),
    },
    graded_items=_ailments,
    hints=[
        "Look at the contours first. Are they round?",
        "If so, compare the start with the end. Which is nearer the bottom, and by how much?",
    ],
)


def _count_above(values: Array, tol: float) -> int:
    return int(np.sum(values > tol * values.max()))


def _stretches(X: Array) -> Array:
    return np.linalg.svd(X - X.mean(axis=0), compute_uv=False)


def _directions_kept(X: Array, tol: float) -> int:
    return _count_above(_stretches(X), tol)


def _mixed_units(random: Random) -> Iterator[tuple[Array, float]]:
    yield np.array([[0.0, 1.0], [1e8, 5.0], [2e8, 3.0]]), 1e-6
    for scales, offset, tol in (
        ((1, 1, 1), 1e9, 1e-6),
        ((1e4, 1), 0, 1e-6),
        ((1e9, 1e8, 1), 0, 1e-6),
        ((1, 1e5, 1, 1), 0, 1e-3),
        ((1, 1e9, 1), 0, 1e-12),
    ):
        X = random.uniform(1, 9, (8, len(scales))).round(1) * scales
        X[:, 0] += offset
        yield X, tol
    km = random.uniform(1, 9, 6).round(1)
    yield np.column_stack([km, 2 * km, random.uniform(1, 9, 6).round(1)]), 1e-6
    # Small throughout: only here does a cut-off of `tol` itself differ from standardising first.
    yield random.randint(1, 99, (6, 2)) / 1e10, 1e-6


directions_kept = Function(
    "directions_kept",
    reference=_directions_kept,
    cases=_mixed_units,
    mistakes=[
        Mistake(
            "You skip the centring, so a column that is merely far from 0 passes for a wide one.",
            lambda X, tol: _count_above(np.linalg.svd(X, compute_uv=False), tol),
        ),
        Mistake(
            "You compare the singular values with `tol` itself. The cut-off is `tol` times the "
            "largest of them.",
            lambda X, tol: np.sum(_stretches(X) > tol),
        ),
        Mistake(
            "These are the singular values of XᵀX, which are the squares. Use the centred table.",
            lambda X, tol: _count_above(_stretches(X) ** 2, tol),
        ),
        Mistake(
            "You count the directions that are dropped. Count those that are kept.",
            lambda X, tol: X.shape[1] - _directions_kept(X, tol),
        ),
        Mistake(
            "Your cut-off is always 1e-6. Use the `tol` that is passed in.",
            lambda X, tol: _directions_kept(X, 1e-6),
        ),
        Mistake(
            "You compare the columns' spreads. Two wide columns can still be copies of each "
            "other, and only the singular values show that.",
            lambda X, tol: _count_above(X.std(axis=0), tol),
        ),
        Mistake(
            "You scale the columns as well. That cures the fault, so the alarm never rings. Only "
            "centre them.",
            lambda X, tol: _directions_kept(_standardised(X), tol),
        ),
        Mistake(
            "You centre with one mean for the whole table. Each column needs its own.",
            lambda X, tol: _count_above(np.linalg.svd(X - X.mean(), compute_uv=False), tol),
        ),
        Mistake(
            "You always return p. `len` of a comparison counts the Falses as well as the Trues.",
            lambda X, tol: X.shape[1],
        ),
    ],
    hints=[
        "Subtract each column's own mean. Do not scale, and do not add ones.",
        "A comparison gives an array of True and False, and its sum counts the Trues.",
    ],
)
