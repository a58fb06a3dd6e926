"""Exercises whose answer is a model, scored on data that the learner has not seen."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from olslab.arrays import Array
from olslab.checking import forecasts
from olslab.checking.answers import Answers
from olslab.checking.forms import read_key
from olslab.checking.verdict import Status, Verdict
from olslab_teach.spec.exercise import Exercise

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, kw_only=True)
class Forecast(Exercise):
    """Write a function from a training table and new rows to predictions, with any library."""

    target: str
    pass_mark: float
    """The largest RMSE on the later rows that earns the marks."""
    rehearsal: Callable[[str], tuple[DataFrame, DataFrame, DataFrame]]
    """A function of `olslab`, for the check: see `ForecastQuestion`."""
    later: Callable[[str], tuple[DataFrame, DataFrame]]
    """From the key to the training rows and the later rows, both with the target."""
    symptoms: Callable[[str, DataFrame], Mapping[str, Array]]
    """From the key and the later rows to what to say of each fault that may be left in, and the
    pattern that it would leave in the misses: one or more columns, in any multiple."""
    points: float = 6
    minutes = 10
    imports = ("import pandas, olslab.checking.forecasts",)

    @property
    def personal(self) -> bool:
        return True

    def question(self) -> dict[str, Any]:
        return {"kind": "forecast", **self._question}

    def grade(self, answers: Answers) -> Verdict:
        key = read_key(answers)
        train, later = self.later(key)
        misses = forecasts.misses(self._question, answers, train, later)
        if isinstance(misses, Verdict):
            return misses
        error = forecasts.rmse(misses)
        score = f"On the later data the RMSE is {error:.2f}; the pass mark is {self.pass_mark:g}."
        if error <= self.pass_mark:
            return Verdict(Status.RIGHT, score)
        if forecasts.judge(self._question, answers).mistake == forecasts.USES_HINDSIGHT:
            says = forecasts.USES_HINDSIGHT
        else:
            says = self._main_symptom(misses, self.symptoms(key, later))
        return Verdict(Status.WRONG, f"{score} {says}".strip(), mistake=says)

    def rules(self) -> str:
        return (
            f"You may use any library. The pass mark is an RMSE of {self.pass_mark:g} or less. "
            "The check is a rehearsal. Only the grader has the later data."
        )

    @property
    def _question(self) -> forecasts.ForecastQuestion:
        return {
            "name": self.name,
            "target": self.target,
            "pass_mark": self.pass_mark,
            "data": f"{self.rehearsal.__module__}:{self.rehearsal.__name__}",
        }

    def _main_symptom(self, misses: Array, patterns: Mapping[str, Array]) -> str:
        """The fault that costs most, unless curing them all would still leave the model failing."""
        if _left_after(misses, *patterns.values()) > self.pass_mark:
            return ""
        return min(patterns, key=lambda says: _left_after(misses, patterns[says]))


def _left_after(misses: Array, *patterns: Array) -> float:
    """The RMSE once the best multiples of the patterns are taken out of the misses."""
    columns = np.column_stack([np.zeros(len(misses)), *patterns])
    return forecasts.rmse(misses - columns @ np.linalg.lstsq(columns, misses, rcond=None)[0])
