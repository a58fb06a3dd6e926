"""Lesson 01: the SSE of every line, as a map."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from olslab.arrays import Array
from olslab.datasets import geometry as data
from olslab.least_squares import fit
from olslab_teach.spec import Choice, Function, Mistake, Random


def _line_faults(key: str) -> dict[str, str]:
    best = fit(data.SIX_DISTANCES, data.SIX_MINUTES)
    above_at_the_ends = {
        (True, True): "too high",
        (False, False): "too low",
        (False, True): "too steep",
        (True, False): "too flat",
    }
    return {
        label: above_at_the_ends[b0 > best.intercept, b0 + 10 * b1 > best.predict([10])[0]]
        for label, (b0, b1) in data.map_spots(key).items()
        if not label.startswith("practice")
    }


spots_on_the_map = Choice(
    "spots_on_the_map",
    options={
        "too high": "A line that is too high has the best slope and a larger intercept.",
        "too low": "A line that is too low has the best slope and a smaller intercept.",
        "too steep": "A line that is too steep has a larger slope, and starts lower to make up.",
        "too flat": "A line that is too flat has a smaller slope, and starts higher to make up.",
    },
    practice_items={
        "practice 1": ("too high", "It is 20 + 3x: the best line, lifted by 8 minutes."),
        "practice 2": (
            "too steep",
            "It is 4 + 4.6x. A spot that is higher on the map is a steeper line, not a higher one.",
        ),
    },
    graded_items=_line_faults,
    hints=[
        "Read the spot's intercept and slope off the axes, and compare each with the star's.",
        "Sketch its line from 0 to 10 km, beside the best line, which runs from 12 to 42 minutes.",
    ],
)


def _logs_and_grids(random: Random) -> Iterator[tuple[Array, ...]]:
    x, y = np.array([0.0, 1.0, 2.0]), np.array([1.0, 4.0, 5.0])
    yield x, y, np.array([0.0, 1.0]), np.array([2.0, 3.0, 4.0])
    for n, slope, across, up in ((5, -2.0, 4, 6), (7, 3.0, 7, 5), (9, 0.5, 6, 6)):
        x = random.uniform(0, 9, n).round(1)
        y = 10 + slope * x + random.normal(0, 1, n)
        y[x.argmax()] += 15  # One wild point sets squares apart from absolute misses.
        intercepts, slopes = random.uniform(4, 14, across), slope + random.uniform(-1, 2.5, up)
        yield x, y.round(1), intercepts.round(4), slopes.round(4)


def _search(
    score: Callable[[Array], Any], pairs: Callable[..., Any] = itertools.product
) -> Callable[..., tuple[float, float]]:
    def best_pair(x: Array, y: Array, intercepts: Array, slopes: Array) -> tuple[float, float]:
        return min(pairs(intercepts, slopes), key=lambda b: score(y - b[0] - b[1] * x))

    return best_pair


_best_on_grid = _search(lambda r: r @ r)


def _least_sse(x: Array, y: Array, intercepts: Array, slopes: Array) -> float:
    b0, b1 = _best_on_grid(x, y, intercepts, slopes)
    return float(np.sum((y - b0 - b1 * x) ** 2))


best_on_grid = Function(
    "best_on_grid",
    stretch=True,
    reference=_best_on_grid,
    cases=_logs_and_grids,
    mistakes=[
        Mistake(
            "The two numbers are right but in the wrong order. Return the intercept first.",
            lambda *given: _best_on_grid(*given)[::-1],
        ),
        Mistake(
            "You try the first intercept with the first slope, the second with the second, and so "
            "on. Try every intercept with every slope.",
            _search(lambda r: r @ r, zip),
        ),
        Mistake(
            "This pair has the largest SSE. Keep the smallest.",
            _search(lambda r: -(r @ r)),
        ),
        Mistake(
            "You score a line by the sum of its residuals, so misses cancel. Square, then add.",
            _search(lambda r: r.sum() ** 2),
        ),
        Mistake(
            "You score a line by the sizes of its residuals. The SSE adds up their squares.",
            _search(lambda r: np.abs(r).sum()),
        ),
        Mistake(
            "This is the last pair that you tried. Remember the best so far, and its SSE.",
            lambda x, y, intercepts, slopes: (intercepts[-1], slopes[-1]),
        ),
        Mistake(
            "That is the least SSE. Return the intercept and the slope that achieve it.",
            _least_sse,
        ),
    ],
    hints=[
        "Put a loop over the slopes inside a loop over the intercepts.",
        "Start with a best SSE of `np.inf`. When a pair beats it, keep both the pair and its SSE.",
    ],
)
