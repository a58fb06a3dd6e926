"""Tests, R², prediction intervals and the bootstrap."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from olslab.arrays import Array
from olslab.datasets import uncertainty as data
from olslab.least_squares import fit
from olslab_teach.exercises.lesson_04_uncertainty.estimates import T_TOLERANCE, around
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step, Trap


def _p_value(t: float, df: int) -> float:
    return float(2 * stdtr(df, -abs(t)))


def _t_values(random: Random) -> Iterator[tuple[float, int] | Trap]:
    yield 2.0, 3
    yield -2.0, 3
    yield 0.0, 10
    for sign in (1, -1):
        yield sign * round(random.uniform(0.3, 3.5), 2), random.randint(2, 60)
        far = sign * round(random.uniform(15, 30), 1)
        yield Trap("far tail", (far, random.randint(100, 500)))


p_value = Function(
    "p_value",
    reference=_p_value,
    cases=_t_values,
    from_scratch=False,
    rtol=T_TOLERANCE,
    atol=0.0,
    mistakes=[
        Mistake(
            "That is one tail. An effect as large in the other direction counts too.",
            lambda t, df: _p_value(t, df) / 2,
        ),
        Mistake(
            "A negative t gives you a p-value above 1. Only the size of t matters, not its sign.",
            lambda t, df: 2 * stdtr(df, -t),
        ),
        Mistake(
            "That is the area to the right of t. Count both tails, whatever the sign of t.",
            lambda t, df: stdtr(df, -t),
        ),
        Mistake(
            "You double the area to the left of |t|, which is the large part. You need the tail.",
            lambda t, df: 2 - _p_value(t, df),
        ),
        Mistake(
            "You use the normal distribution, whose tails are too thin. Use t, with `df`.",
            lambda t, df: 2 * ndtr(-abs(t)),
        ),
        Mistake(
            "Far out in the tail your p-value is lost. `1 - cdf` does that: the cdf rounds to "
            "exactly 1, and leaves 0. Ask for the tail's area directly.",
            lambda t, df: 2 * (1 - stdtr(df, abs(t))),
            trap="far tail",
        ),
        Mistake(
            "You always get 1: the areas left and right of one point make up the whole curve. The "
            "two tails begin at −|t| and at |t|.",
            lambda t, df: 1.0,
        ),
    ],
    hints=[
        "The curve is symmetric, so the two tails have the same area.",
        "Take the area to the right of `abs(t)`, and count it twice.",
    ],
)

false_alarms = Numbers(
    "false_alarms",
    stretch=True,
    steps=[
        Step(
            "false_hits",
            "180 * 0.05",
            "useless columns with p < 0.05",
            slips={"200 * 0.05": "Only the 180 useless columns can raise a false alarm."},
            decimals=0,
        ),
        Step(
            "share_false",
            "false_hits / (false_hits + 20 * 0.5)",
            "of all columns with p < 0.05; between 0 and 1",
            slips={
                "0.05": "That is the share of useless columns that pass. Turn it round: of the "
                "columns that pass, how many are useless?",
                "false_hits / (false_hits + 20)": "Only half of the 20 real effects pass.",
                "false_hits / 10": "Divide by all the columns that pass, false and real together.",
            },
        ),
        Step(
            "at_least_one",
            "1 - 0.95**20",
            "between 0 and 1",
            slips={
                "20 * 0.05": "That is the expected number of alarms. Chances do not simply add: "
                "find the chance of no alarm first.",
                "0.95**20": "That is the chance of no alarm at all.",
            },
        ),
    ],
    hints=[
        "Count the columns that pass in each group: the 180 useless ones and the 20 real ones.",
        "A useless column stays quiet with chance 0.95. Independent chances multiply.",
    ],
)


def _reading(low: float, high: float) -> str:
    if high < data.WORTHWHILE:
        return "real but small" if low > 0 else "small if any"
    return "worth it" if low > data.WORTHWHILE else "too early to say"


def _readings(key: str) -> dict[str, str]:
    intervals = data.trials(key)
    return {label: _reading(*intervals[label]) for label in "ABCD"}


read_the_trials = Choice(
    "read_the_trials",
    options={
        "worth it": "A change that is worth it has its whole interval above 2 minutes.",
        "real but small": "A real but small saving has its whole interval between 0 and 2.",
        "small if any": "A saving that is small if any has an interval that holds 0 and stops "
        "short of 2.",
        "too early to say": "It is too early to say when the interval holds both 0 and 2.",
    },
    practice_items={
        "practice 1": (
            "real but small",
            "The interval leaves out 0, so p is below 0.05. It leaves out every saving that would "
            "pay, too.",
        ),
        "practice 2": (
            "too early to say",
            "It is not significant, yet a large saving fits the data as well as none does.",
        ),
    },
    graded_items=_readings,
    hints=[
        "Ignore the dot. Ask what the interval rules out.",
        "Two questions settle it. Is 0 inside? Is 2 inside, above the interval, or below it?",
    ],
)


def _r_squared(y: Array, y_hat: Array) -> float:
    return float(1 - np.mean((y - y_hat) ** 2) / y.var())


def _forecasts(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([1.0, 2.0, 6.0]), np.array([2.0, 4.0, 6.0])
    for n, bias, tilt in ((4, 0, 0.8), (5, 15, 1), (7, -2, 1.3), (9, 1, -1)):
        y = random.uniform(10, 30, n)
        yield y.round(1), (20 + bias + tilt * (y - 20) + random.normal(0, 1.5, n)).round(1)


r_squared = Function(
    "r_squared",
    reference=_r_squared,
    cases=_forecasts,
    also_barred={"r2_score": "sklearn.metrics.*.r2_score"},
    mistakes=[
        Mistake(
            "Your TSS is the spread of the predictions. It should be that of the observed `y`.",
            lambda y, y_hat: _r_squared(y_hat, y),
        ),
        Mistake(
            "Your TSS measures `y` from 0. Measure it from the mean of `y`.",
            lambda y, y_hat: 1 - np.sum((y - y_hat) ** 2) / (y @ y),
        ),
        Mistake(
            "That is the squared correlation. It equals R² for a least-squares fit to these very "
            "rows, but it cannot see predictions that are all too high.",
            lambda y, y_hat: np.corrcoef(y, y_hat)[0, 1] ** 2,
        ),
        Mistake(
            "The variance of the residuals takes away their mean, and so forgives a bias. Use the "
            "sum of their squares.",
            lambda y, y_hat: 1 - np.var(y - y_hat) / np.var(y),
        ),
        Mistake(
            "You divide the spread of the predictions by the TSS. That shortcut holds only for a "
            "least-squares fit to these very rows. Start from the residuals.",
            lambda y, y_hat: np.mean((y_hat - y.mean()) ** 2) / y.var(),
        ),
        Mistake(
            "That is the share that is left. R² is the share that is gone.",
            lambda y, y_hat: 1 - _r_squared(y, y_hat),
        ),
        Mistake(
            "You stop at 0. Predictions that are worse than the mean have a negative R².",
            lambda y, y_hat: max(0, _r_squared(y, y_hat)),
        ),
        Mistake(
            "Your TSS measures the predictions from the mean. Measure the observed `y` from it.",
            lambda y, y_hat: 1 - np.sum((y - y_hat) ** 2) / np.sum((y_hat - y.mean()) ** 2),
        ),
    ],
    hints=[
        "You need two sums of squares: of `y - y_hat`, and of `y` minus its own mean.",
        "Despite its name, R² is not the square of anything here. Let it go negative.",
    ],
)

which_interval = Choice(
    "which_interval",
    points=1,
    options={
        "coefficient": "A coefficient's interval answers how much y changes with one feature.",
        "average": "The interval for the average answers where the true line is, for orders of "
        "one kind, once their luck has averaged out.",
        "single": "The interval for a single delivery answers what one trip will do, luck and all.",
    },
    practice_items={
        "practice 1": ("single", "One trip, with its own luck: a prediction interval."),
        "practice 2": ("coefficient", "It asks how the time changes with one feature."),
    },
    graded_items={"A": "average", "B": "single", "C": "coefficient", "D": "single"},
    hints=[
        "Is the question about a duration, or about a change in duration?",
        "If it is about a duration: does the luck of one trip matter, or does it average out?",
    ],
)


def _window(
    x: Array, y: Array, x_new: float, *, luck: float = 1, line: float = 1, t: float = 0
) -> tuple[float, float]:
    """The prediction interval; the options weigh its two variances, or replace its t*."""
    model = fit(x, y)
    spread = model.rse * np.sqrt(luck + line * model.leverage([x_new])[0])
    return around(model.predict([x_new])[0], (t or stdtrit(model.df, 0.975)) * spread)


def _prediction_interval(x: Array, y: Array, x_new: float) -> tuple[float, float]:
    return _window(x, y, x_new)


def _with_errors_added(x: Array, y: Array, x_new: float) -> Array:
    of_line, of_luck = _window(x, y, x_new, luck=0), _window(x, y, x_new, line=0)
    return np.add(of_line, of_luck) - np.mean(of_luck)


def _with_sxx(x: Array, y: Array, x_new: float, sxx: float) -> tuple[float, float]:
    leverage = 1 / len(x) + (x_new - x.mean()) ** 2 / sxx
    return _window(x, y, x_new, luck=1 + leverage, line=0)


def _scatter(random: Random, n: int) -> tuple[Array, Array]:
    x = (random.permutation(n) + random.uniform(0, 0.9, n)).round(1)
    return x, (20 + random.uniform(-3, 3) * x + random.normal(0, 2, n)).round(1)


def _new_orders(random: Random) -> Iterator[tuple[Array, Array, float]]:
    yield np.array([1.0, 2.0, 3.0, 4.0]), np.array([11.0, 13.0, 19.0, 21.0]), 3.5
    for n in (5, 8, 11):
        yield *_scatter(random, n), round(random.uniform(-3, 14), 1)


prediction_interval = Function(
    "prediction_interval",
    points=3,
    reference=_prediction_interval,
    cases=_new_orders,
    from_scratch=False,
    rtol=T_TOLERANCE,
    mistakes=[
        Mistake(
            "That is the confidence interval for the average. One delivery also has its own noise.",
            lambda *given: _window(*given, luck=0),
        ),
        Mistake(
            "You count the delivery's noise, but treat the fitted line as the truth. Add the "
            "line's own variance.",
            lambda *given: _window(*given, line=0),
        ),
        Mistake(
            "You add the two standard errors. It is their squares, the variances, that add.",
            _with_errors_added,
        ),
        Mistake(
            "1.96 is for a known σ. Use t*, with n − 2 degrees of freedom.",
            lambda *given: _window(*given, t=1.96),
        ),
        Mistake(
            "Your t* leaves 5 % in each tail, which makes a 90 % interval.",
            lambda x, y, x_new: _window(x, y, x_new, t=stdtrit(len(x) - 2, 0.95)),
        ),
        Mistake(
            "Your t* has n − 1 degrees of freedom. A line has two coefficients.",
            lambda x, y, x_new: _window(x, y, x_new, t=stdtrit(len(x) - 1, 0.975)),
        ),
        Mistake(
            "Your Sxx measures x from 0. Measure it from the mean of x.",
            lambda x, y, x_new: _with_sxx(x, y, x_new, x @ x),
        ),
        Mistake(
            "You use the variance of x for Sxx. Sxx is the sum of the squares, not their mean.",
            lambda x, y, x_new: _with_sxx(x, y, x_new, x.var()),
        ),
        Mistake(
            "The numbers are right, but each end is an array of one number. `.slopes` and "
            "`.predict` give arrays, so take entry `[0]`.",
            lambda *given: np.array(_window(*given))[:, None],
        ),
    ],
    hints=[
        "`model = olslab.fit(x, y)` gives `model.intercept`, `model.slopes[0]` and `model.rse`.",
        "Find the standard error for one delivery. Your `t_interval` can do the rest.",
    ],
)


def _slopes(x: Array, y: Array) -> Array:
    """The slope of each row of `y` on the same row of `x`."""
    u = x - x.mean(axis=-1, keepdims=True)
    return np.sum(u * y, axis=-1) / np.sum(u * u, axis=-1)


def _middle(values: Array | list[Array], ends: tuple[float, float] = (2.5, 97.5)) -> Array:
    return np.percentile(values, ends)


def _bootstrap_interval(x: Array, y: Array, rows: Array) -> Array:
    return _middle(_slopes(x[rows], y[rows]))


def _resamples(random: Random) -> Iterator[tuple[Array, Array, Array]]:
    rows = np.array([[0, 0, 1], [2, 1, 2], [2, 0, 1]], dtype=np.int64)
    yield np.array([1.0, 2.0, 4.0]), np.array([10.0, 14.0, 16.0]), rows
    for n, times in ((7, 6), (9, 12)):
        yield *_scatter(random, n), random.randint(n, size=(times, n)).astype(np.int64)


bootstrap_interval = Function(
    "bootstrap_interval",
    stretch=True,
    reference=_bootstrap_interval,
    cases=_resamples,
    from_scratch=False,
    mistakes=[
        Mistake(
            "You resample x but not y, which breaks up the pairs. Index both with the same rows.",
            lambda x, y, rows: _middle(_slopes(x[rows], y)),
        ),
        Mistake(
            "You resample y but not x, which breaks up the pairs. Index both with the same rows.",
            lambda x, y, rows: _middle(_slopes(x, y[rows])),
        ),
        Mistake(
            "From the 5th to the 95th percentile is the middle 90 %. Leave half as much each side.",
            lambda x, y, rows: _middle(_slopes(x[rows], y[rows]), (5, 95)),
        ),
        Mistake(
            "`np.percentile` counts from 0 to 100. It is `np.quantile` that counts from 0 to 1.",
            lambda x, y, rows: _middle(_slopes(x[rows], y[rows]), (0.025, 0.975)),
        ),
        Mistake(
            "These are intercepts. `olslab.fit` puts the slope last, and `np.polyfit` first.",
            lambda x, y, rows: _middle(
                y[rows].mean(axis=1) - _slopes(x[rows], y[rows]) * x[rows].mean(axis=1)
            ),
        ),
        Mistake(
            "You drop the repeats. A row that was drawn twice must count twice.",
            lambda x, y, rows: _middle(
                [_slopes(x[once], y[once]) for once in map(np.unique, rows)]
            ),
        ),
    ],
    hints=[
        "Loop over `rows`. For each `picked`, the resample is `x[picked]` and `y[picked]`.",
        "Collect the slopes in a list. The middle 95 % leaves 2.5 % on each side.",
    ],
)
