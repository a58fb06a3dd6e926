"""Does the model suit the table?"""

from collections.abc import Callable

import numpy as np

from olslab.arrays import Array
from olslab.datasets import capstone
from olslab.least_squares import Fit, fit
from olslab_teach.exercises.small_tables import Cases, noisy_table, one_column
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step


def _two_fits(X: Array, y: Array, group: Array) -> tuple[Fit, Fit]:
    return fit(X[group], y[group]), fit(X[~group], y[~group])


def _gaps(X: Array, y: Array, group: Array, combine: Callable[..., Array] = np.hypot) -> Array:
    """The gap in every coefficient, the intercept too."""
    inside, outside = _two_fits(X, y, group)
    errors = combine(inside.standard_errors, outside.standard_errors)
    return (inside.coefficients - outside.coefficients) / errors


def _slope_gaps(X: Array, y: Array, group: Array) -> Array:
    return _gaps(X, y, group)[1:]


def _grouped_tables(random: Random) -> Cases:
    yield one_column(0, 1, 2, 0, 1, 2), np.array([1.0, 5, 7, 2, 2, 4]), np.arange(6) < 3
    for n, p in ((13, 2), (17, 3)):
        yield *noisy_table(random, n, p), random.permutation(n) < n // 2


slope_gaps = Function(
    "slope_gaps",
    from_scratch=False,
    reference=_slope_gaps,
    cases=_grouped_tables,
    rtol=1e-6,
    mistakes=[
        Mistake(
            "You add the two standard errors. It is their squares that add.",
            lambda X, y, group: _gaps(X, y, group, np.add)[1:],
        ),
        Mistake(
            "You divide by the variance of the gap. Take its root.",
            lambda X, y, group: _gaps(X, y, group, lambda a, b: a**2 + b**2)[1:],
        ),
        Mistake(
            "These are the gaps in the slopes' own units. Divide each by its standard error.",
            lambda X, y, group: _gaps(X, y, group, lambda a, b: np.ones(len(a)))[1:],
        ),
        Mistake(
            "The signs are reversed. Take the group's slope minus that of the rest.",
            lambda X, y, group: -_slope_gaps(X, y, group),
        ),
        Mistake(
            "You drop the signs. A gap is negative where the group's slope is the lower.",
            lambda X, y, group: np.abs(_slope_gaps(X, y, group)),
        ),
        Mistake(
            "Each slope is divided by its neighbour's error. `.standard_errors` starts with the "
            "intercept's, so skip that one.",
            lambda X, y, group: _gaps(X, y, group, lambda a, b: np.roll(np.hypot(a, b), 1))[1:],
        ),
        Mistake(
            "Your first entry compares the intercepts. Return the slopes' gaps alone.",
            lambda X, y, group: _gaps(X, y, group),
        ),
    ],
    hints=[
        "`X[group]` picks the group's rows, and `X[~group]` the rest.",
        "A fit's `.standard_errors` starts with the intercept's, and its `.slopes` does not.",
    ],
)


def _model_faults(key: str) -> dict[str, str]:
    return capstone.depot(key).effects


model_faults = Choice(
    "model_faults",
    points=3,
    options={
        "straight": "A straight effect leaves level lines in all three views.",
        "bends": "A bend is a bow that all the rows share, wet or dry, early or late.",
        "depends on rain": "If a slope depends on rain, the wet and the dry rows tilt apart.",
        "changed": "If a slope has changed, the early and the late rows tilt apart.",
    },
    practice_items={
        "practice 1": ("depends on rain", "Only the split by rain finds a gap beyond chance."),
        "practice 2": ("straight", "Among many comparisons, a gap of 2 is ordinary luck."),
    },
    graded_items=_model_faults,
    hints=[
        "Clean the table first. A leak soaks up every pattern, and bad records squash the plots.",
        "Each column of the figure is one fact. Look for a bow in the top row, and for two lines "
        "that tilt apart in the rows below.",
    ],
)


def _scan(
    day: Array, X: Array, y: Array, candidates: Array, score: Callable[[Fit], float]
) -> list[float]:
    return [sum(map(score, _two_fits(X, y, day < first))) for first in candidates]


def _break_errors(day: Array, X: Array, y: Array, candidates: Array) -> list[float]:
    return _scan(day, X, y, candidates, lambda part: part.sse)


def _dated_tables(random: Random) -> Cases:
    x = one_column(1, 2, 3, 1, 2, 3, 4, 5)
    yield np.arange(8), x, np.array([1.0, 2, 3, 3, 6, 9, 12, 15]), np.array([3, 4])
    for n, p in ((18, 1), (24, 2)):
        day = random.permutation(n) // 2 + 10
        yield day, *noisy_table(random, n, p), np.array([13, 16, 15])


break_errors = Function(
    "break_errors",
    from_scratch=False,
    reference=_break_errors,
    cases=_dated_tables,
    rtol=1e-6,
    atol=1e-8,
    mistakes=[
        Mistake(
            "You count the candidate day among the earlier rows. It is the first of the later.",
            lambda day, X, y, candidates: _break_errors(day, X, y, candidates + 1),
        ),
        Mistake(
            "You cut the table at a row number. Compare each row's `day` with the candidate.",
            lambda day, X, y, candidates: _break_errors(np.arange(len(y)), X, y, candidates),
        ),
        Mistake(
            "You add two RSEs, so a short stretch counts as much as a long one. Add the SSEs.",
            lambda day, X, y, days: _scan(day, X, y, days, lambda part: part.rse),
        ),
        Mistake(
            "That is the best candidate. Return every candidate's total, to see how clear it is.",
            lambda day, X, y, days: days[np.argmin(_break_errors(day, X, y, days))],
        ),
    ],
    hints=[
        "For each candidate, `before = day < candidate` picks one part, and `~before` the other.",
        "`olslab.fit(X[before], y[before]).sse` is the first of the two numbers to add.",
    ],
)

date_the_change = Numbers(
    "date_the_change",
    givens=capstone.change,
    decimals=0,
    steps=[
        Step(
            "first_day",
            "monday",
            "the first day of the new slope",
            slips={
                "monday / 7 - 4": "That is a position in the list of Mondays. Which day is there?"
            },
        ),
        Step(
            "rows_since",
            "sum(valid * (day >= first_day))",
            "rows within the limits, from that day on",
            slips={
                "sum(day >= first_day)": "That counts the impossible rows too.",
                "sum(valid * (day > first_day))": "The first day's own rows count too.",
            },
        ),
    ],
    hints=[
        "Use the cleaned rows and the honest columns. With a leak in the fit, the change hides.",
        "`mondays[np.argmin(totals)]` is the day. Then count the cleaned rows with `day >=` it.",
    ],
)
