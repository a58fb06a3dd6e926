"""Exercises whose answer is a function that draws a plot."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from olslab.checking import plots
from olslab.checking.answers import Answers
from olslab.checking.inputs import pack, unpack
from olslab.checking.verdict import Verdict
from olslab_teach.spec.cases import Random, practice_and_hidden
from olslab_teach.spec.exercise import Exercise
from olslab_teach.spec.function import Mistake


@dataclass(frozen=True, kw_only=True)
class Shows:
    """What a plot must show. The learner may add a title, a legend and further lines."""

    points: tuple[ArrayLike, ArrayLike] = ((), ())
    """The horizontal and the vertical values. A pair with a missing value is left out."""
    lines: Sequence[tuple[float, float]] = ()
    """The intercept and the slope of each straight line."""
    histogram: ArrayLike = ()
    """The values that the bars count, in any bins."""

    def content(self) -> plots.Content:
        points, values = np.column_stack(self.points).astype(float), np.array(self.histogram, float)
        return {
            "points": points[np.isfinite(points).all(axis=1)].tolist(),
            "lines": np.array(self.lines, dtype=float).tolist(),
            "histogram": values[np.isfinite(values)].tolist(),
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class Plot(Exercise):
    """Write a function that returns an Axes. Both of its axes must have labels."""

    shows: Callable[..., Shows]
    """From the function's arguments to what its plot must show."""
    cases: Callable[[Random], Iterable[tuple[Any, ...]]]
    mistakes: Sequence[Mistake] = ()
    """Each `wrong` gives a `Shows`. The mistakes that any plot can have need not be listed."""
    xscale: str = "linear"
    yscale: str = "linear"
    points: float = 2
    minutes = 10
    imports = ("import matplotlib.pyplot, olslab.checking.axes",)

    def question(self) -> dict[str, Any]:
        return {"kind": "plot", **self._question(self._inputs[0], [])}

    def grade(self, answers: Answers) -> Verdict:
        return plots.judge(self._hidden, answers)

    def rules(self) -> str:
        return "Return the Axes, with a label on both axes. You may draw it in any way."

    def advice(self) -> list[str]:
        return [*self.hints, *(mistake.says for mistake in self.mistakes)]

    @cached_property
    def _inputs(self) -> tuple[list[Any], list[Any]]:
        return practice_and_hidden(self.name, lambda random: list(map(pack, self.cases(random))))

    @cached_property
    def _hidden(self) -> plots.PlotQuestion:
        return self._question(*self._inputs)

    def _question(self, practice: list[Any], hidden: list[Any]) -> plots.PlotQuestion:
        cases: list[plots.PlotCase] = [
            {"inputs": own, "content": self.shows(*unpack(own)).content(), "hidden": own in hidden}
            for own in practice + hidden
        ]
        return {
            "name": self.name,
            "parameters": list(inspect.signature(self.shows).parameters),
            "cases": cases,
            "scales": [self.xscale, self.yscale],
            "mistakes": [
                (mistake.says, [mistake.wrong(*unpack(own)).content() for own in practice])
                for mistake in self.mistakes
            ],
        }
