"""Lesson 01: units, residuals, the SSE, and two bugs that falsify a score."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from olslab.arrays import Array
from olslab.datasets import geometry as data
from olslab_teach.spec import Function, Mistake, Numbers, Random, Step, Trap

rule_in_new_units = Numbers(
    "rule_in_new_units",
    givens={"b0": data.NIGHT_RULE[0], "b1": data.NIGHT_RULE[1]},
    steps=[
        Step(
            "detour",
            "b1 * 3",
            "extra minutes",
            slips={
                "b0 + b1 * 3": "That is a whole trip of 3 km. The intercept is paid once, with or "
                "without the detour."
            },
        ),
        Step(
            "intercept",
            "b0 * 60",
            "seconds",
            slips={
                "b0": "That is still in minutes. The intercept has the unit of y.",
                "b0 * 60 / 1000": "The intercept has the unit of y alone, so metres leave it be.",
                "b0 / 60": "A minute is 60 seconds, so multiply.",
            },
        ),
        Step(
            "slope",
            "b1 * 60 / 1000",
            "seconds per metre",
            slips={
                "b1 * 60": "That is seconds per km. A slope has two units, and both change.",
                "b1 / 1000": "That is minutes per metre. A slope has two units, and both change.",
                "b1 * 60 * 1000": "A metre takes less time than a km, so divide by 1000.",
                "b1": "That is still minutes per km. A slope has two units, and both change.",
                "b1 * 1000 / 60": "Both factors are upside down. Minutes are on top, km below.",
                "1000 / (b1 * 60)": "That is the speed, in metres per second. Turn it over.",
            },
        ),
    ],
    hints=[
        "The slope is the price of one more km. What do three more cost?",
        "2 minutes per km is 120 seconds per 1000 metres.",
    ],
)


def _observed_and_predicted(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([14.0, 20.0, 21.0]), np.array([11.0, 24.0, 22.0])
    for n, bias in ((4, 2.0), (6, -3.0), (9, 0.5)):
        y = random.uniform(-10, 40, n).round(2)
        yield y, (y + bias + random.normal(0, 3, n)).round(4)


residuals = Function(
    "residuals",
    points=1,
    reference=lambda y, y_hat: y - y_hat,
    cases=_observed_and_predicted,
    mistakes=[
        Mistake(
            "The signs are reversed. A residual is observed minus predicted, so a delivery that "
            "is later than promised is positive.",
            lambda y, y_hat: y_hat - y,
        ),
        Mistake(
            "The signs are gone. A residual keeps its sign, which tells late from early.",
            lambda y, y_hat: np.abs(y - y_hat),
        ),
        Mistake(
            "These are the squares. A residual is the miss itself, with its sign.",
            lambda y, y_hat: (y - y_hat) ** 2,
        ),
        Mistake(
            "You add the residuals up. Return one for each delivery.",
            lambda y, y_hat: np.sum(y - y_hat),
        ),
    ],
    hints=[
        "A trip was promised in 11 minutes and took 14. Its residual is +3.",
        "Subtracting one array from another works entry by entry.",
    ],
)

sse = Function(
    "sse",
    reference=lambda y, y_hat: (y - y_hat) @ (y - y_hat),
    cases=_observed_and_predicted,
    mistakes=[
        Mistake(
            "You add and then square, so early and late cancel first. Square, then add.",
            lambda y, y_hat: np.sum(y - y_hat) ** 2,
        ),
        Mistake(
            "That is the mean of the squares. The SSE is their sum.",
            lambda y, y_hat: np.mean((y - y_hat) ** 2),
        ),
        Mistake(
            "You add the sides of the squares. The SSE adds their areas.",
            lambda y, y_hat: np.sum(np.abs(y - y_hat)),
        ),
        Mistake(
            "That is the square root of the SSE. Leave the root out.",
            lambda y, y_hat: np.linalg.norm(y - y_hat),
        ),
        Mistake(
            "These are the separate squares. Add them up into one number.",
            lambda y, y_hat: (y - y_hat) ** 2,
        ),
        Mistake(
            "You square `y` and `y_hat`, and then subtract. Subtract first.",
            lambda y, y_hat: np.sum(y**2 - y_hat**2),
        ),
        Mistake(
            "Only `y_hat` gets squared, because `**` binds tighter than `-`. Add brackets.",
            lambda y, y_hat: np.sum(y - y_hat**2),
        ),
    ],
    hints=[
        "Read the name backwards: errors, then squared, then sum.",
        "You may call your own `residuals`. Square what it returns, and add up.",
    ],
)


def _columns_and_vectors(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([[10.0], [30.0]]), np.array([11.0, 27.0])
    shapes = itertools.product([(-1,), (-1, 1)], repeat=2)
    for n, (first, second) in zip((4, 5, 7, 6), shapes, strict=True):
        y = random.uniform(10, 50, n).round(2)
        yield y.reshape(first), (y + random.normal(1, 3, n)).round(2).reshape(second)


def _average_miss(y: Array, y_hat: Array) -> float:
    return float(np.abs(y.ravel() - y_hat.ravel()).mean())


average_miss = Function(
    "average_miss",
    reference=_average_miss,
    cases=_columns_and_vectors,
    mistakes=[
        Mistake(
            "When the two shapes differ, the average is far too large.",
            lambda y, y_hat: np.abs(y - y_hat).mean(),
            starter=True,
        ),
        Mistake(
            "You flatten `y`, but `y_hat` can be the column too. (n,) minus (n, 1) is also n by n.",
            lambda y, y_hat: np.abs(y.ravel() - y_hat).mean(),
        ),
        Mistake(
            "You flatten `y_hat`, but `y` can be the column too, and (n, 1) minus (n,) is n by n.",
            lambda y, y_hat: np.abs(y - y_hat.ravel()).mean(),
        ),
        Mistake(
            "You make `y_hat` a column, but `y` can be flat, and (n,) minus (n, 1) is n by n.",
            lambda y, y_hat: np.abs(y - y_hat.reshape(-1, 1)).mean(),
        ),
        Mistake(
            "The shapes are right now, but the absolute value is gone, so misses cancel.",
            lambda y, y_hat: np.mean(y.ravel() - y_hat.ravel()),
        ),
        Mistake(
            "`[:, 0]` works on a column, but fails on an array that is flat already. You need "
            "something that flattens either.",
            lambda y, y_hat: np.abs(y[:, 0] - y_hat).mean(),
        ),
    ],
    hints=[
        "Print the shape of `y - y_hat`. How many misses are being averaged?",
        "`a.ravel()` returns shape (n,), whether `a` is (n,) or (n, 1), and leaves `a` as it was. "
        "Flattening after the subtraction is too late.",
    ],
)


def _scanner_seconds(random: Random) -> Iterator[tuple[Any, Any] | Trap]:
    yield np.array([900, 1500], dtype=np.int16), np.array([1200, 1200], dtype=np.int16)
    for n, storage in ((3, np.uint16), (5, np.int16), (8, np.uint16)):
        seconds = random.randint(1000, 3000, n)
        misses = random.randint(190, 700, n) * (-1) ** np.arange(n)
        yield seconds.astype(storage), (seconds + misses).astype(storage)
    # One such square is too large for int32, and the sum of two is too large for uint32.
    for storage, low, high in ((np.uint16, 0, 60000), (np.int16, -30000, 30000)):
        y, y_hat = np.array([[high, low, high], [low, low, low]], dtype=storage)
        yield Trap("large squares", (y, y_hat))


def _root_mean_square(values: Any) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _scanner_rmse(y: Any, y_hat: Any) -> float:
    return _root_mean_square(y.astype(float) - y_hat.astype(float))


scanner_rmse = Function(
    "scanner_rmse",
    stretch=True,
    reference=_scanner_rmse,
    cases=_scanner_seconds,
    rtol=2e-7,  # Converting to float32 cures the overflow too.
    mistakes=[
        Mistake(
            "With misses of a few minutes, the result is too small, or not a number at all.",
            lambda y, y_hat: _root_mean_square(y - y_hat),
            starter=True,
        ),
        Mistake(
            "You convert after subtracting, which is too late. An unsigned integer cannot be "
            "negative, so an early delivery has already wrapped round to about 65 000.",
            lambda y, y_hat: _root_mean_square((y - y_hat).astype(float)),
        ),
        Mistake(
            "A 32-bit integer is still too small. It stops at about 2 billion, and the square of "
            "60 000 is 3.6 billion. Convert to `float`.",
            lambda y, y_hat: _root_mean_square(y.astype(np.int32) - y_hat.astype(np.int32)),
            trap="large squares",
        ),
        Mistake(
            "The overflow is cured, but the square root is gone. This is in square seconds.",
            lambda y, y_hat: _scanner_rmse(y, y_hat) ** 2,
        ),
        Mistake(
            "The overflow is cured, but this is the root of the sum. Take the root of the mean.",
            lambda y, y_hat: _scanner_rmse(y, y_hat) * np.sqrt(len(y)),
        ),
    ],
    hints=[
        "Work the smallest case by hand. Then square a miss of 300 as an `np.int16`.",
        "`a.astype(float)` returns a copy with room to spare; `float(a)` is for one number only. "
        "Convert before any arithmetic at all.",
    ],
)
