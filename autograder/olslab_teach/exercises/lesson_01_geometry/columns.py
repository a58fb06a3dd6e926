"""Lesson 01: planes, projection, curved columns, and what is guaranteed."""

from collections.abc import Iterator

import numpy as np

from olslab.arrays import Array
from olslab.least_squares import fit
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step


def _features_and_coefficients(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([[2.0, 1.0], [5.0, 3.0]]), np.array([8.0, 3.0, 1.5])
    for n, p in ((4, 1), (3, 3), (5, 2), (4, 5)):
        yield random.uniform(-2, 9, (n, p)).round(2), random.uniform(-4, 8, p + 1).round(2)


plane_predictions = Function(
    "plane_predictions",
    reference=lambda X, b: np.insert(X, 0, 1, axis=1) @ b,
    cases=_features_and_coefficients,
    mistakes=[
        Mistake("The intercept, `b[0]`, is never added.", lambda X, b: X @ b[1:]),
        Mistake(
            "You take the last coefficient for the intercept. In this course it comes first.",
            lambda X, b: X @ b[:-1] + b[-1],
        ),
        Mistake(
            "`*` multiplies each feature by its slope, and stops there. `@` also adds up each row.",
            lambda X, b: b[0] + X * b[1:],
        ),
        Mistake(
            "`b` is one longer than a row of `X`, because it starts with the intercept. Only the "
            "slopes multiply features.",
            lambda X, b: X @ b,
        ),
        Mistake(
            "You add the intercept once for each feature. Add it once for each row.",
            lambda X, b: (b[0] + X * b[1:]).sum(axis=1),
        ),
        Mistake(
            "You add up the whole table into one number. Add up each row, with `axis=1` or `@`.",
            lambda X, b: b[0] + np.sum(X * b[1:]),
        ),
        Mistake(
            "Your formula is for exactly two features. `X` may have any number of columns.",
            lambda X, b: b[0] + b[1] * X[:, 0] + b[2] * X[:, 1],
        ),
    ],
    hints=[
        "Split `b` in two: `b[0]` is the intercept, and `b[1:]` holds the slopes.",
        "A matrix `@` a vector takes the dot product of each row with that vector.",
    ],
)

off_the_perpendicular = Numbers(
    "off_the_perpendicular",
    points=2,
    givens={"x": [1, 2, 4], "y": [8, 5, 13], "best": [6, 8, 12]},
    steps=[
        Step(
            "r",
            "y - (7.5 + 0.5 * x)",
            "the rival's residuals",
            slips={
                "7.5 + 0.5 * x - y": "The signs are reversed. Take observed minus predicted.",
                "7.5 + 0.5 * x": "These are the predictions. Take them from y.",
            },
        ),
        Step(
            "r_dot_1",
            "sum(r)",
            "r @ (1, 1, 1)",
            slips={"sum(abs(r))": "A dot product keeps the signs."},
        ),
        Step(
            "r_dot_x",
            "r @ x",
            "r @ (1, 2, 4)",
            slips={
                "r * x": "A dot product is one number. Add these products up.",
                "sum(r) * sum(x)": "You added first. Multiply in pairs, then add.",
            },
        ),
        Step(
            "gap_squared",
            "sum((7.5 + 0.5 * x - best) ** 2)",
            "from its predictions to (6, 8, 12)",
            slips={
                "sqrt(sum((7.5 + 0.5 * x - best) ** 2))": "That is the distance. Give its square.",
                "r @ r": "That is the rival's distance from y. Measure from (6, 8, 12).",
                "sum(7.5 + 0.5 * x - best) ** 2": "The differences cancelled. Square, then add.",
            },
        ),
        Step(
            "sse",
            "r @ r",
            "the rival's SSE",
            slips={
                "sum(abs(r))": "Square the residuals before you add them.",
                "sum(r) ** 2": "You added and then squared, so the misses cancelled.",
                "sum((y - best) ** 2)": "That is the best line's SSE. Use the rival's residuals.",
            },
        ),
    ],
    hints=[
        "Begin with the rival's three predictions. The first is 7.5 + 0.5 × 1 = 8.",
        "For the gap, take (6, 8, 12) from those predictions, square each entry, and add.",
    ],
)


def _features_and_residuals(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0], [0.0]]), np.array([2.0, -2.0])
    yield np.array([[1.0], [2.0], [4.0]]), np.array([2.0, -3.0, 1.0])
    for n, p in ((4, 2), (5, 1), (7, 3)):
        yield random.uniform(-3, 9, (n, p)).round(1), random.normal(0.5, 3, n).round(1)


def _cosines(X: Array, r: Array) -> Array:
    columns = np.insert(X, 0, 1, axis=1)
    return r @ columns / (np.linalg.norm(columns, axis=0) * np.linalg.norm(r))


def _column_angles(X: Array, r: Array) -> Array:
    return np.degrees(np.arccos(_cosines(X, r)))


def _angles_by_one_length(X: Array, r: Array) -> Array:
    columns = np.insert(X, 0, 1, axis=1)
    return np.degrees(np.arccos(r @ columns / (np.linalg.norm(columns) * np.linalg.norm(r))))


column_angles = Function(
    "column_angles",
    stretch=True,
    reference=_column_angles,
    cases=_features_and_residuals,
    mistakes=[
        Mistake(
            "These angles are in radians. Convert them to degrees.",
            lambda X, r: np.arccos(_cosines(X, r)),
        ),
        Mistake("These are the cosines. Turn each into its angle.", _cosines),
        Mistake(
            "The first angle is missing. The column of ones is not in `X`, but it counts too.",
            lambda X, r: _column_angles(X, r)[1:],
        ),
        Mistake(
            "The column of ones goes first, as the intercept does.",
            lambda X, r: np.roll(_column_angles(X, r), -1),
        ),
        Mistake(
            "You divide by one length for the whole table. Each column has its own: give "
            "`np.linalg.norm` an `axis`.",
            _angles_by_one_length,
        ),
    ],
    hints=[
        "Solve it for one column first: a dot product, two lengths, `np.arccos`, `np.degrees`.",
        "`[np.ones(len(r)), *X.T]` is a list of all the columns, ready for a loop.",
    ],
)

_HOURLY = 2 * np.pi / 24


def _readings(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([0.0, 6.0, 12.0, 18.0]), np.array([10.0, 13.0, 20.0, 17.0])
    for n, warmest in ((6, 15), (10, 4)):
        hour = random.permutation(np.linspace(0, 20, n) + random.uniform(0, 3, n)).round(1)
        wave = 12 + 6 * np.cos(_HOURLY * (hour - warmest))
        yield hour, (wave + random.normal(0, 1, n)).round(1)


def _waves(angle: Array) -> Array:
    return np.column_stack([np.sin(angle), np.cos(angle)])


def _daily_wave(hour: Array, y: Array) -> Array:
    return fit(_waves(_HOURLY * hour), y).coefficients


fit_daily_wave = Function(
    "fit_daily_wave",
    from_scratch=False,
    reference=_daily_wave,
    cases=_readings,
    mistakes=[
        Mistake(
            "You take the sine of the hour itself, which repeats every 6.28 hours. Scale the hour "
            "so that 24 of them make one full turn.",
            lambda hour, y: fit(_waves(hour), y).coefficients,
        ),
        Mistake(
            "Your angle is in degrees, but `np.sin` and `np.cos` take radians.",
            lambda hour, y: fit(_waves(15 * hour), y).coefficients,
        ),
        Mistake(
            "The last two are swapped. Put the sine's column before the cosine's.",
            lambda hour, y: _daily_wave(hour, y)[[0, 2, 1]],
        ),
        Mistake(
            "You return the whole fit. Return its `.coefficients`.",
            lambda hour, y: fit(_waves(_HOURLY * hour), y),
        ),
        Mistake(
            "Your table has a column of ones, and `olslab.fit` adds another. Leave yours out.",
            lambda hour, y: fit(np.insert(_waves(_HOURLY * hour), 0, 1, axis=1), y).coefficients,
        ),
        Mistake(
            "Your two features are rows, and `olslab.fit` wants columns. Put them side by side "
            "with `np.column_stack`.",
            lambda hour, y: fit(_waves(_HOURLY * hour).T, y).coefficients,
        ),
        Mistake(
            "You add the sine and the cosine into one column, so they share a coefficient. Give "
            "each a column of its own.",
            lambda hour, y: fit(_waves(_HOURLY * hour).sum(axis=1), y).coefficients,
        ),
    ],
    hints=[
        "Given the hour, the sine and the cosine are plain numbers. They are your two features.",
        "Put the two side by side with `np.column_stack`, as the fuel example does.",
    ],
)

what_is_guaranteed = Choice(
    "what_is_guaranteed",
    options={
        "always": "One log on which the claim fails is enough to rule that out. Can you find one?",
        "sometimes": "That needs one log on which the claim holds, and another on which it fails.",
        "never": "One log on which the claim holds is enough to rule that out. Can you find one?",
    },
    practice_items={
        "practice 1": ("always", "That is the right angle with the column of ones."),
        "practice 2": (
            "sometimes",
            "It can happen, but the best line for our six deliveries misses them all.",
        ),
    },
    graded_items={"A": "sometimes", "B": "never", "C": "sometimes", "D": "always", "E": "never"},
    hints=[
        "You have two facts: no line has a lower SSE on this log, and the residuals add up to 0. "
        "Does the claim follow from them, contradict them, or neither?",
        "For D, ask what the new fit would score if it gave the dice a slope of 0.",
    ],
)
