"""Patterns in the residuals, and what each puts at stake."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from olslab.arrays import Array
from olslab.datasets import residual_diagnostics as data
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step

tilt_or_bow = Numbers(
    "tilt_or_bow",
    givens={"x": [1, 2, 3, 4, 5], "r": [-6, -1, 2, 3, 2]},
    decimals=1,
    steps=[
        Step(
            "tilt",
            "sum((x - 3) * r) / sum((x - 3) ** 2)",
            "minutes per km: the slope of the residuals on x",
            slips={
                "sum((x - 3) * r)": "That is Sxy. Divide it by Sxx.",
                "sum(x * r) / sum(x**2)": "Sxx is measured from the mean of x, which is 3.",
            },
        ),
        Step(
            "best_slope",
            "1.5 + tilt",
            "minutes per km",
            slips={"1.5 - tilt": "Rising residuals mean that the line is too flat. Add the tilt."},
        ),
        Step(
            "left_over",
            "r - tilt * (x - 3)",
            "minutes, for 1 to 5 km",
            slips={
                "r - tilt * x": "The line turns about the point of means, so it rises by "
                "tilt × (x − 3), not by tilt × x.",
                "r - tilt * (x - 1)": "You turn the line about its first point. Turn it about the "
                "point of means, at x = 3.",
                "r + tilt * (x - 3)": "Where the line rises, the residual falls. Subtract.",
                "r - best_slope * (x - 3)": "The old slope is already out of these residuals. "
                "Take out only the tilt.",
            },
        ),
    ],
    hints=[
        "Treat the residuals as y, and find Sxy over Sxx. Their mean is 0, and that of x is 3.",
        "The best line is higher than the ruler by tilt × (x − 3). Take that off each residual.",
    ],
)


def _band_means(fitted: Array, r: Array, k: int) -> Array:
    return r[np.argsort(fitted)].reshape(k, -1).mean(axis=1)


def _bowed_residuals(random: Random) -> Iterator[tuple[Array, Array, int]]:
    yield np.array([30.0, 10, 60, 20, 50, 40]), np.array([5.0, -3, -4, -1, -2, 5]), 3
    for n, k in ((8, 2), (12, 4), (15, 3)):
        fitted = random.permutation(random.uniform(0.5, 6, n).cumsum()).round(2)
        r = 0.02 * (fitted - fitted.mean()) ** 2 + random.normal(0, 1, n)
        yield fitted, (r - r.mean()).round(2), k


band_means = Function(
    "band_means",
    points=1,
    stretch=True,
    from_scratch=False,
    reference=_band_means,
    cases=_bowed_residuals,
    mistakes=[
        Mistake(
            "Your bands follow the order of the rows. Put the rows in order of `fitted` first.",
            lambda fitted, r, k: r.reshape(k, -1).mean(axis=1),
        ),
        Mistake(
            "You sort the residuals by their own size, so the means always rise. Order them by "
            "`fitted`.",
            lambda fitted, r, k: _band_means(r, r, k),
        ),
        Mistake(
            "You get k rows in each band. There should be k bands.",
            lambda fitted, r, k: _band_means(fitted, r, len(r) // k),
        ),
        Mistake(
            "Each of your bands takes every k-th row, so it spans the whole plot. A band is a run "
            "of neighbours.",
            lambda fitted, r, k: r[np.argsort(fitted)].reshape(-1, k).mean(axis=0),
        ),
        Mistake(
            "You average the sizes of the residuals. A bow shows in their signs, so keep them.",
            lambda fitted, r, k: _band_means(fitted, np.abs(r), k),
        ),
    ],
    hints=[
        "`np.argsort(fitted)` lists the row numbers from the lowest fitted value to the highest.",
        "Index `r` with that, then cut it into k pieces with `np.split` or `reshape`.",
    ],
)


def _weights_and_residuals(x: Array, y: Array) -> tuple[Array, Array]:
    u = x - x.mean()
    w = u / (u @ u)
    return w, y - y.mean() - (w @ y) * u


def _robust_slope_error(x: Array, y: Array) -> float:
    return float(np.linalg.norm(np.multiply(*_weights_and_residuals(x, y))))


def _classical_slope_error(x: Array, y: Array, df: int) -> float:
    w, r = _weights_and_residuals(x, y)
    return float(np.sqrt((w @ w) * (r @ r) / df))


def _without_intercept(x: Array, y: Array) -> float:
    w = _weights_and_residuals(x, y)[0]
    return float(np.linalg.norm(w * (y - (w @ y) * x)))


def _funnels(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([1.0, 2, 3, 6]), np.array([4.0, 5, 10, 13])
    for n, slope in ((6, -2.0), (9, 0.5), (14, 3.0)):
        x = random.uniform(1, 12, n).round(2)
        yield x, (8 + slope * x + random.normal(0, 0.5 * x)).round(2)


robust_slope_error = Function(
    "robust_slope_error",
    reference=_robust_slope_error,
    cases=_funnels,
    mistakes=[
        Mistake(
            "That is the variance of the slope. A standard error is its square root.",
            lambda x, y: _robust_slope_error(x, y) ** 2,
        ),
        Mistake(
            "That is the classical standard error, with one RSE for all rows. Give each row its "
            "own squared residual.",
            lambda x, y: _classical_slope_error(x, y, len(x) - 2),
        ),
        Mistake(
            "You average the squared residuals first, which pools them again. Multiply each by "
            "its own squared weight, and then add.",
            lambda x, y: _classical_slope_error(x, y, len(x)),
        ),
        Mistake(
            "You divide the sum by Sxx once. The weights are squared, so Sxx is squared too.",
            lambda x, y: _robust_slope_error(x, y) * np.linalg.norm(x - x.mean()),
        ),
        Mistake(
            "You measure y from its mean. The noise of a row is its distance from the line.",
            lambda x, y: np.linalg.norm(_weights_and_residuals(x, y)[0] * (y - y.mean())),
        ),
        Mistake(
            "You scale the variance by n/(n-2). That is a fair variant, called HC1, but this "
            "exercise asks for the plain formula.",
            lambda x, y: _robust_slope_error(x, y) * np.sqrt(len(x) / (len(x) - 2)),
        ),
        Mistake(
            "You multiply two sums. Multiply row by row first, and then add up once.",
            lambda x, y: _classical_slope_error(x, y, 1),
        ),
        Mistake("Your residuals leave out the line's intercept.", _without_intercept),
    ],
    hints=[
        "You need two arrays of length n: the weights w, and the residuals r of the fitted line.",
        "The slope is `w @ y`, and the line passes through the point of means. That gives r.",
    ],
)


def _qq_points(r: Array) -> tuple[Array, Array]:
    return data.normal_scores(len(r)).copy(), np.sort(r)


def _scores_at(shares: Array) -> list[float]:
    return [NormalDist().inv_cdf(share) if 0 < share < 1 else np.inf for share in shares]


def _some_residuals(random: Random) -> Iterator[tuple[Array]]:
    yield (np.array([1.0, -4, 3]),)
    for n in (4, 7, 12):
        yield (random.standard_t(3, n).round(2),)


qq_points = Function(
    "qq_points",
    points=1,
    stretch=True,
    from_scratch=False,
    reference=_qq_points,
    cases=_some_residuals,
    mistakes=[
        Mistake(
            "The residuals are still in the order of the rows. Sort them.",
            lambda r: (_qq_points(r)[0], r),
        ),
        Mistake(
            "The two arrays are right but in the wrong order. Return the scores first.",
            lambda r: _qq_points(r)[::-1],
        ),
        Mistake(
            "Your first array holds the shares, from 0 to 1. Turn each into a place on the bell.",
            lambda r: ((np.arange(len(r)) + 0.5) / len(r), np.sort(r)),
        ),
        Mistake(
            "You use the shares i/(n+1). Some libraries do, but this exercise asks for "
            "(i − 0.5)/n.",
            lambda r: (_scores_at(np.arange(1, len(r) + 1) / (len(r) + 1)), np.sort(r)),
        ),
        Mistake(
            "`cdf` goes from a place on the bell to a share. You need the way back, `ppf`.",
            lambda r: ([NormalDist().cdf((i + 0.5) / len(r)) for i in range(len(r))], np.sort(r)),
        ),
        Mistake(
            "Your i starts at 0, so the first share is negative and has no score. Count from 1.",
            lambda r: ([np.nan, *_qq_points(r)[0][:-1]], np.sort(r)),
        ),
    ],
    hints=[
        "The formula counts i from 1, and `np.arange(n)` counts from 0.",
        "`stats.norm.ppf` takes a whole array of shares. `np.sort` leaves its input alone.",
    ],
)


def _neighbours(r: Array) -> float:
    return float(r[1:] @ r[:-1] / (r @ r))


def _lag_correlation(day: Array, r: Array) -> float:
    return _neighbours(r[np.argsort(day)])


def _shuffled_days(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([2.0, 4, 1, 5, 3]), np.array([2.0, -2, 3, -4, 1])
    for n, pace in ((7, 0.7), (10, 2.8), (16, 0.4)):
        day = random.permutation(n) + 1.0
        r = np.round(30 * np.sin(pace * day) + random.normal(0, 8, n))
        r[0] -= r.sum()
        yield day, r / 10


lag_correlation = Function(
    "lag_correlation",
    points=1,
    from_scratch=False,
    reference=_lag_correlation,
    cases=_shuffled_days,
    mistakes=[
        Mistake(
            "The answer changes when the same rows come in another order.",
            lambda day, r: _neighbours(r),
            starter=True,
        ),
        Mistake(
            "You sort the residuals by size, which makes any noise look like one long run. Order "
            "them by `day`.",
            lambda day, r: _neighbours(np.sort(r)),
        ),
        Mistake(
            "You pair the last day with the first, as `np.roll` does. They are not neighbours.",
            lambda day, r: (s := r[np.argsort(day)]) @ np.roll(s, 1) / (r @ r),
        ),
        Mistake(
            "`np.corrcoef` centres and scales the two shifted copies separately, so it differs a "
            "little. Keep the formula as it was.",
            lambda day, r: np.corrcoef((s := r[np.argsort(day)])[1:], s[:-1])[0, 1],
        ),
        Mistake(
            "The days are dates, not positions in `r`. Index with the positions that sort them.",
            lambda day, r: _neighbours(r[day]),
        ),
    ],
    hints=[
        "Which of the two inputs does the function never use?",
        "Neighbours in the array must be neighbours in time. Index `r` with the days' order.",
    ],
)


def _pattern_of(fitted: Array, r: Array) -> str:
    low, middle, high = np.array_split(r[np.argsort(fitted)], 3)
    typical = np.median(abs(r))
    spreads = np.median(abs(low)), np.median(abs(high))
    signs = {
        "runs in time": _neighbours(r) > 0.6,
        "curve": abs(middle.mean()) > 0.6 * r.std(),
        "groups": np.quantile(abs(r), 0.1) > 0.5 * typical,
        "funnel": max(spreads) > 2.4 * min(spreads),
        "heavy tails": abs(r).max() > 6 * typical,
    }
    return next((pattern for pattern, shown in signs.items() if shown), "nothing wrong")


def _patterns(key: str) -> dict[str, str]:
    plots = data.residual_plots(key)
    return {label: _pattern_of(*plots[label]) for label in "ABCDE"}


name_the_pattern = Choice(
    "name_the_pattern",
    points=4,
    options={
        "curve": "A curve shows against the fitted values as a bow: both ends on one side of "
        "zero, and the middle on the other.",
        "funnel": "A funnel shows against the fitted values: the whole band is narrow at one end "
        "and wide at the other.",
        "heavy tails": "With heavy tails, most residuals form a tight band of even width, and a "
        "few lie several times as far out, on both sides.",
        "runs in time": "Runs show only in order of time, as long stretches above zero and long "
        "stretches below.",
        "groups": "Groups show as separate bands, with a gap between them all along the plot.",
        "nothing wrong": "With nothing wrong, both plots show one level band of even width that "
        "thins out gradually, with no point far beyond the rest.",
    },
    practice_items={
        "practice 1": (
            "runs in time",
            "The plot against the fitted values is clean. Only the order in time shows the waves.",
        ),
        "practice 2": (
            "nothing wrong",
            "Some residual has to be the largest, and here it is barely beyond the next.",
        ),
        "practice 3": (
            "heavy tails",
            "The core keeps its width from end to end, so the far points are no funnel.",
        ),
    },
    graded_items=_patterns,
    hints=[
        "Look at the order in time first. If there are no waves, turn to the other plot.",
        "Ask in turn: does the band bend? Does its width change? Is it split? Are a few points "
        "far outside it? Four times no is an answer too.",
    ],
)


what_is_at_stake = Choice(
    "what_is_at_stake",
    options={
        "predictions": "Predictions go wrong when the residuals miss zero on average somewhere: "
        "in a bow, or for some kind of row.",
        "only error bars": "Only the error bars suffer when the residuals average zero everywhere, "
        "but differ in spread, lean on each other or are far from normal.",
        "nothing": "Nothing is at stake when the finding is about something that no assumption "
        "mentions, or is what clean data gives anyway.",
    },
    practice_items={
        "practice 1": (
            "only error bars",
            "The line is in the right place, but a normal prediction interval misjudges the tails.",
        ),
        "practice 2": ("nothing", "No assumption says how a feature must be distributed."),
    },
    graded_items={
        "A": "nothing",
        "B": "predictions",
        "C": "only error bars",
        "D": "nothing",
        "E": "predictions",
    },
    hints=[
        "Is there a kind of trip for which the model is too high, or too low, on average?",
        "If not, is the finding about the noise at all? And would clean data show it too?",
    ],
)
