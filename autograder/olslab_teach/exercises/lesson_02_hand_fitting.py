"""Specs for lesson 02."""

from collections.abc import Iterator

import numpy as np

from olslab.arrays import Array
from olslab.datasets import hand_fitting as data
from olslab.least_squares import fit
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step

steady_rate = Numbers(
    "steady_rate",
    givens={"x": [0, 2, 3, 4], "y": [1, 5, 7, 9]},
    decimals=1,
    steps=[
        Step(
            "rates",
            "(y[1:] - y[:-1]) / (x[1:] - x[:-1])",
            "minutes per floor, from each row to the next",
            slips={
                "y[1:] - y[:-1]": "These are the changes in y alone. The first step spans two "
                "floors, so divide each change in y by its change in x.",
                "(x[1:] - x[:-1]) / (y[1:] - y[:-1])": "That is floors per minute. A slope is the "
                "change in y over the change in x.",
                "y[1:] / x[1:]": "That is y over x within a row. Use the changes between rows.",
            },
        ),
        Step("intercept", "y[0] - rates[0] * x[0]", "minutes"),
        Step(
            "at_floor_7",
            "intercept + rates[0] * 7",
            "minutes",
            slips={"rates[0] * 7": "That is the climb alone. Add the intercept."},
        ),
    ],
    hints=[
        "From the first row to the second, x changes by 2, not by 1.",
        "The intercept is y where x is 0, and the table has that row.",
    ],
)


def _line_through(x1: float, y1: float, x2: float, y2: float) -> tuple[float, float]:
    slope = (y2 - y1) / (x2 - x1)
    return (x2 * y1 - x1 * y2) / (x2 - x1), slope


def _point_pairs(random: Random) -> Iterator[tuple[float, ...]]:
    yield 1.0, 3.0, 3.0, 7.0
    yield 0.0, 1.0, 2.0, 5.0
    for direction in (1, -1, 1, -1):
        x1, y1 = random.uniform(-5, 5, 2).round(2)
        run, rise = random.uniform(1, 4, 2).round(2)
        yield x1, y1, round(x1 + direction * run, 2), round(y1 - rise, 2)


line_through = Function(
    "line_through",
    points=1,
    reference=_line_through,
    cases=_point_pairs,
    mistakes=[
        Mistake(
            "The two numbers are right but in the wrong order. Return the intercept first.",
            lambda *points: _line_through(*points)[::-1],
        ),
        Mistake(
            "You take `y1` for the intercept. That holds only if `x1` is 0: walk back from the "
            "first point to x = 0.",
            lambda x1, y1, x2, y2: (y1, (y2 - y1) / (x2 - x1)),
        ),
        Mistake(
            "Your slope is run over rise. It should be rise over run.",
            lambda x1, y1, x2, y2: (y1 - (slope := (x2 - x1) / (y2 - y1)) * x1, slope),
        ),
        Mistake(
            "Your intercept adds `slope * x` to y. Going back to x = 0 takes it away.",
            lambda x1, y1, x2, y2: (y1 + (slope := (y2 - y1) / (x2 - x1)) * x1, slope),
        ),
        Mistake(
            "Division comes before subtraction. Put brackets round the rise, and round the run.",
            lambda x1, y1, x2, y2: (y1 - (slope := y2 - y1 / x2 - x1) * x1, slope),
        ),
    ],
    hints=[
        "Find the slope first: the change in y over the change in x.",
        "The first point is on the line, so `y1 = intercept + slope * x1`. Rearrange that.",
    ],
)

_SSE_SLIPS = {
    "sum(residuals) ** 2": "You added and then squared, so the misses cancelled. Square first.",
    "mean(residuals**2)": "That is the mean of the squares. The SSE is their sum.",
}
_RESIDUAL_SIGN = "The signs are reversed. A residual is observed minus predicted."

ruler_line = Numbers(
    "ruler_line",
    givens={"x": data.FOUR_DISTANCES, "y": data.FOUR_MINUTES},
    decimals=1,
    steps=[
        Step(
            "slope",
            "(30 - 14) / (6 - 2)",
            "minutes per km",
            slips={
                "(y[-1] - y[0]) / (x[-1] - x[0])": "That is the slope between the first and last "
                "deliveries. Use the two points that are marked on the line.",
                "30 / 6": "That is y over x for one point. Use the rise and the run between two.",
                "(6 - 2) / (30 - 14)": "That is run over rise. A slope is rise over run.",
            },
        ),
        Step(
            "intercept",
            "14 - slope * 2",
            "minutes",
            slips={"14": "That is the line's height at 2 km. The intercept is its height at 0."},
        ),
        Step(
            "residuals",
            "y - (intercept + slope * x)",
            "minutes, for 1, 2, 3 and 4 km",
            slips={
                "intercept + slope * x - y": _RESIDUAL_SIGN,
                "intercept + slope * x": "These are the predictions. Take each from its y.",
                "abs(y - intercept - slope * x)": "Keep the signs: below the line is negative.",
            },
        ),
        Step("sse", "sum(residuals**2)", "square minutes", slips=_SSE_SLIPS),
    ],
    hints=[
        "The rise is 30 − 14 and the run is 6 − 2.",
        "Predict each of the four deliveries with your line, then take observed minus predicted.",
    ],
)


def _signs(key: str) -> dict[str, str]:
    slopes = {label: fit(*plot).slopes[0] for label, plot in data.sign_plots(key).items()}
    return {
        label: "zero" if abs(slope) < 1e-9 else "positive" if slope > 0 else "negative"
        for label, slope in slopes.items()
        if not label.startswith("practice")
    }


slope_signs = Choice(
    "slope_signs",
    points=1,
    options={
        "positive": "For a positive slope, most of the area lies up and to the right of the cross, "
        "or down and to the left.",
        "negative": "For a negative slope, most of the area lies up and to the left of the cross, "
        "or down and to the right.",
        "zero": "For a slope of zero, each rectangle is cancelled by one of the other sign, as "
        "when the left half mirrors the right.",
    },
    practice_items={
        "practice 1": (
            "zero",
            "The halves mirror each other, so the votes cancel, although y plainly depends on x.",
        ),
        "practice 2": (
            "positive",
            "Ten points drift down, but the far one has a huge rectangle and outvotes them all.",
        ),
    },
    graded_items=_signs,
    hints=[
        "Picture the rectangle from the dotted cross to each point.",
        "Weigh areas; do not count points. Twice as far out in both directions is four votes.",
    ],
)

five_points = Numbers(
    "five_points",
    points=4,
    givens=data.five_deliveries,
    steps=[
        Step("x_mean", "mean(x)", "km", {"sum(x)": "That is the sum. Divide it by 5."}),
        Step("y_mean", "mean(y)", "minutes", {"sum(y)": "That is the sum. Divide it by 5."}),
        Step(
            "sxy",
            "sum((x - x_mean) * (y - y_mean))",
            "the sum of (x - x_mean) * (y - y_mean)",
            slips={
                "sum(x * y)": "You multiplied x by y. Subtract each mean first.",
                "mean((x - x_mean) * (y - y_mean))": "That is the mean of the products. Sum them.",
                "sum(abs((x - x_mean) * (y - y_mean)))": "A negative product was added as if it "
                "were positive. Keep the signs.",
            },
        ),
        Step(
            "sxx",
            "sum((x - x_mean) ** 2)",
            "the sum of (x - x_mean) ** 2",
            slips={
                "sum(x**2)": "You squared x. Subtract its mean first.",
                "sum((y - y_mean) ** 2)": "That is the spread of y. Sxx is the spread of x.",
                "mean((x - x_mean) ** 2)": "That is the mean of the squares. Sum them.",
                "sum(x - x_mean) ** 2": "The deviations cancelled. Square each, and then add.",
            },
        ),
        Step(
            "slope",
            "sxy / sxx",
            "minutes per km",
            slips={"sxx / sxy": "The fraction is upside down. The slope is Sxy over Sxx."},
        ),
        Step(
            "intercept",
            "y_mean - slope * x_mean",
            "minutes",
            slips={
                "y_mean + slope * x_mean": "Subtract `slope * x_mean`: you are walking back to 0.",
                "x_mean - slope * y_mean": "The means are swapped. Start from the mean of y.",
            },
        ),
        Step(
            "predictions",
            "intercept + slope * x",
            "minutes, in the table's order",
            slips={"slope * x": "The intercept is missing from the predictions."},
        ),
        Step(
            "residuals",
            "y - predictions",
            "minutes, in the table's order",
            slips={"predictions - y": _RESIDUAL_SIGN},
        ),
        Step(
            "sse",
            "sum(residuals**2)",
            "square minutes",
            slips=_SSE_SLIPS | {"sum(abs(residuals))": "These are the sizes. Add their squares."},
        ),
    ],
    hints=[
        "Copy the worked table, with a row for each of your five deliveries.",
        "Both columns of deviations must add up to 0. If one does not, a mean or a sign is off.",
        "The residuals must add up to 0 as well. If they do not, look at the intercept.",
    ],
)


def _scatters(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([0.0, 1.0, 5.0]), np.array([2.0, 6.0, 7.0])
    for n, slope in ((4, -2.0), (6, 0.5), (9, -0.03), (12, 7.0)):
        x = random.uniform(-2, 9, n).round(2)
        yield x, (random.uniform(2, 6) + slope * x + random.normal(0, 1, n)).round(2)


def _fit_line(x: Array, y: Array) -> Array:
    return fit(x, y).coefficients


def _slope(x: Array, y: Array) -> float:
    return float(fit(x, y).slopes[0])


def _through_means(x: Array, y: Array, slope: float) -> tuple[float, float]:
    return y.mean() - slope * x.mean(), slope


fit_line = Function(
    "fit_line",
    points=3,
    reference=_fit_line,
    cases=_scatters,
    mistakes=[
        Mistake(
            "The two numbers are right but in the wrong order. Return the intercept first.",
            lambda x, y: _fit_line(x, y)[::-1],
        ),
        Mistake(
            "Your slope is n/(n-1) too large: `np.cov` divides by n-1 and `np.var` by n.",
            lambda x, y: _through_means(x, y, np.cov(x, y)[0, 1] / np.var(x)),
        ),
        Mistake(
            "x and y are swapped: this line predicts x from y.",
            lambda x, y: _fit_line(y, x),
        ),
        Mistake(
            "You divide by the spread of y. The slope is Sxy over Sxx, the spread of x.",
            lambda x, y: _through_means(x, y, _slope(y, x)),
        ),
        Mistake(
            "Your slope is the correlation, which has no unit and never exceeds 1. Divide Sxy by "
            "Sxx alone.",
            lambda x, y: _through_means(x, y, np.corrcoef(x, y)[0, 1]),
        ),
        Mistake(
            "Your sums use x and y as they are. Subtract the means first.",
            lambda x, y: _through_means(x, y, x @ y / (x @ x)),
        ),
        Mistake(
            "This line goes through the origin. It needs an intercept, and sums about the means.",
            lambda x, y: (0.0, x @ y / (x @ x)),
        ),
        Mistake(
            "The slope is right, but the intercept adds `slope * x_mean`. It should subtract it.",
            lambda x, y: (y.mean() + _slope(x, y) * x.mean(), _slope(x, y)),
        ),
        Mistake(
            "This is the line through the first and last points. Least squares uses them all.",
            lambda x, y: _line_through(x[0], y[0], x[-1], y[-1]),
        ),
        Mistake(
            "The slope is right, but the line goes through the first point. It should go through "
            "the point of means.",
            lambda x, y: (y[0] - _slope(x, y) * x[0], _slope(x, y)),
        ),
        Mistake(
            "Your slope is 0, because deviations from a mean add up to 0. Multiply them in pairs, "
            "and then add.",
            lambda x, y: (y.mean(), 0.0),
        ),
        Mistake(
            "You divide point by point. Add up the products, add up the squares, and divide once.",
            lambda x, y: _through_means(x, y, (y - y.mean()) / (x - x.mean())),
        ),
    ],
    hints=[
        "Follow your table. Begin with its columns `x - x.mean()` and `y - y.mean()`.",
        "Sxy sums the products of those two columns, and Sxx sums the squares of the first.",
        "With the slope in hand, the intercept is whatever puts the line through the two means.",
    ],
)

quick_slope = Function(
    "quick_slope",
    points=1,
    reference=_slope,
    cases=_scatters,
    mistakes=[
        Mistake(
            "The slope is too steep, and more so the fewer points there are.",
            lambda x, y: np.cov(x, y)[0, 1] / np.var(x),
            starter=True,
        ),
        Mistake(
            "Now the slope is (n-1)/n of what it should be: you changed both divisors, so they "
            "still differ.",
            lambda x, y: np.cov(x, y, ddof=0)[0, 1] / np.var(x, ddof=1),
        ),
        Mistake(
            "You divide by the standard deviation of x. The slope needs its square, the variance.",
            lambda x, y: np.cov(x, y)[0, 1] / np.std(x, ddof=1),
        ),
        Mistake(
            "Entry `[1, 1]` of `np.cov(x, y)` is the variance of y. That of x is `[0, 0]`.",
            lambda x, y: _slope(y, x),
        ),
        Mistake(
            "A fixed factor mends four deliveries only. The error depends on the number of rows.",
            lambda x, y: 0.75 * np.cov(x, y)[0, 1] / np.var(x),
        ),
        Mistake(
            "You divide by the variance of y. The slope needs that of x.",
            lambda x, y: np.cov(x, y)[0, 1] / np.var(y),
        ),
    ],
    hints=[
        "Divide what came back by what was expected. How does the ratio relate to n?",
        "Read what `help(np.cov)` and `help(np.var)` say about `ddof`.",
        "Each divides by n − `ddof`, and their defaults differ. Give both the same `ddof`.",
    ],
)


def _slope_through_origin(x: Array, y: Array) -> float:
    return float(fit(x, y, intercept=False).slopes[0])


def _scatters_off_origin(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([1.0, 2.0]), np.array([3.0, 5.0])
    yield from _scatters(random)


slope_through_origin = Function(
    "slope_through_origin",
    reference=_slope_through_origin,
    cases=_scatters_off_origin,
    mistakes=[
        Mistake(
            "That is the slope of the free line. This one pivots on (0, 0), not on the means, so "
            "nothing is subtracted.",
            _slope,
        ),
        Mistake(
            "That line joins the origin to the point of means. The best line through the origin "
            "need not pass through the means.",
            lambda x, y: y.mean() / x.mean(),
        ),
        Mistake(
            "You divide by the square of the sum of x. Use the sum of the squares.",
            lambda x, y: x @ y / x.sum() ** 2,
        ),
        Mistake(
            "You return a value for each point. Sum the top and the bottom before you divide.",
            lambda x, y: x * y / (x * x),
        ),
        Mistake(
            "That is the line from the origin to the last point. Least squares uses them all.",
            lambda x, y: y[-1] / x[-1],
        ),
        Mistake(
            "Adding (0, 0) as one more point only pulls the line towards it. Pin the line there.",
            lambda x, y: _slope(np.append(x, 0), np.append(y, 0)),
        ),
        Mistake(
            "You average the ratios y / x, which gives the shortest trips too much say. Repeat "
            "step 2.",
            lambda x, y: np.mean(y / x),
        ),
    ],
    hints=[
        "Step 2 of the derivation never used the fact that u and v were deviations from the means.",
        "Put x in the place of u, and y in the place of v.",
    ],
)

battery_life = Numbers(
    "battery_life",
    givens={"hours": data.BATTERY_HOURS, "charge": data.BATTERY_CHARGE},
    steps=[
        Step(
            "slope",
            "(charge[-1] - charge[0]) / (hours[-1] - hours[0])",
            "percentage points per hour",
            slips={
                "(charge[0] - charge[-1]) / 5": "The charge falls, so the slope is negative.",
                "(charge[-1] - charge[0]) / 6": "Six readings span five hours, not six.",
                "charge[1] - charge[0]": "That is the first hour alone. Use the first and last.",
            },
        ),
        Step(
            "charge_at_7",
            "charge[0] + slope * 7",
            "per cent",
            slips={"-slope * 7": "That is the charge used. Take it from the starting charge."},
        ),
        Step(
            "hours_to_empty",
            "-charge[0] / slope",
            "hours, counted from the first reading",
            slips={
                "-charge[-1] / slope": "That counts from the last reading. Count from the first.",
                "charge[0] / slope": "A sign was lost: −100 over a negative slope is positive.",
            },
        ),
    ],
    hints=[
        "The line goes through (0, 100) and (5, 62), so its intercept is 100.",
        "Empty means a charge of 0. Solve 0 = intercept + slope × hours.",
    ],
)


def _overreach(x_seen: Array, x_new: Array) -> Array:
    return np.abs(x_new - np.clip(x_new, x_seen.min(), x_seen.max())) / np.ptp(x_seen)


def _seen_and_new(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([4.0, 2.0, 6.0]), np.array([1.0, 3.0, 6.0, 14.0])
    for n, centre in ((4, -20.0), (7, 0.0), (10, 35.0)):
        seen = centre + random.uniform(-3, 3, n).round(2)
        yield seen, centre + random.permutation(np.linspace(-9, 9, 7) + random.rand()).round(2)


overreach = Function(
    "overreach",
    reference=_overreach,
    cases=_seen_and_new,
    mistakes=[
        Mistake(
            "Values below the range get 0. Going below the smallest x is extrapolation too.",
            lambda seen, new: np.maximum(new - seen.max(), 0) / np.ptp(seen),
        ),
        Mistake(
            "These are distances in the units of x. Divide by the width of the range.",
            lambda seen, new: _overreach(seen, new) * np.ptp(seen),
        ),
        Mistake(
            "Values below the range come out negative. A distance is 0 or more on either side.",
            lambda seen, new: _overreach(seen, new) * np.sign(new - seen.mean()),
        ),
        Mistake(
            "You take the first and last x for the ends of the range, but x is not sorted.",
            lambda seen, new: (
                np.maximum(np.maximum(seen[0] - new, new - seen[-1]), 0) / (seen[-1] - seen[0])
            ),
        ),
        Mistake(
            "Values inside the range come out negative. They should get 0.",
            lambda seen, new: np.maximum(seen.min() - new, new - seen.max()) / np.ptp(seen),
        ),
        Mistake(
            "`if` and Python's `max` take one number at a time. Loop over `x_new`, or use "
            "`np.maximum`.",
            lambda seen, new: max(seen.min() - new, new - seen.max(), 0) / np.ptp(seen),
        ),
    ],
    hints=[
        "Work out how far each value is below the smallest x, and how far above the largest.",
        "`np.maximum(a, 0)` turns the negative entries of `a` into 0.",
    ],
)

two_lines = Numbers(
    "two_lines",
    stretch=True,
    givens={"sxx": 50, "sxy": 150, "syy": 750},
    decimals=1,
    steps=[
        Step(
            "by_inverting",
            "5 + (40 - 25) / (sxy / sxx)",
            "km",
            slips={"40 / (sxy / sxx)": "The line has an intercept. Take it off before you divide."},
        ),
        Step(
            "reverse_slope",
            "sxy / syy",
            "km per minute",
            slips={
                "sxx / sxy": "That is 1 over the first slope. Fit afresh: minutes now play the "
                "part of x, so their spread goes underneath.",
                "syy / sxy": "The fraction is upside down. Sxy stays on top.",
            },
        ),
        Step(
            "by_refitting",
            "5 + reverse_slope * (40 - 25)",
            "km",
            slips={
                "reverse_slope * 25": "Start from the point of means, and go 15 minutes on.",
                "5 + reverse_slope * 40": "Measure from the mean: 40 minutes is 15 above it.",
            },
        ),
    ],
    hints=[
        "Both lines pass through the point of means, and 40 minutes is 15 above the mean.",
        "Swapping the roles leaves Sxy as it is, and puts Syy in the place of Sxx.",
    ],
)

what_drives_what = Choice(
    "what_drives_what",
    points=1,
    options={
        "x drives y": "If x drove y, changing x by decree, and nothing else, would move y.",
        "y drives x": "If y drove x, y would come first, and x would be the response to it.",
        "common cause": "With a common cause, neither responds to the other, and the slope "
        "vanishes once a third thing is held fixed.",
    },
    practice_items={
        "practice 1": ("common cause", "Rain brings out umbrellas, and rain slows the vans."),
        "practice 2": ("y drives x", "The wait comes first. Unplugging the phones would not help."),
    },
    graded_items={"A": "y drives x", "B": "common cause", "C": "x drives y", "D": "common cause"},
    hints=[
        "Imagine setting x by decree. Would y follow?",
        "If it would not, imagine setting y. If x would not follow either, look for a third thing.",
    ],
)

EXERCISES = [
    steady_rate,
    line_through,
    ruler_line,
    slope_signs,
    five_points,
    fit_line,
    quick_slope,
    slope_through_origin,
    battery_life,
    overreach,
    two_lines,
    what_drives_what,
]
