"""Exercises whose answer is a fitted model, scored on rows that only the grader holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from olslab.checking import pipelines
from olslab.checking.answers import Answers
from olslab.checking.verdict import Status, Verdict
from olslab_teach.spec.exercise import Exercise

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, kw_only=True)
class Pipeline(Exercise):
    """Write a function from a training table to a fitted model that has `predict`."""

    target: str
    """A column of positive numbers."""
    pass_mark: float
    """The largest mean absolute error on the held-out rows that earns the marks."""
    baseline: float
    """That error for a plain linear model, which the feedback gives for comparison."""
    rehearsal: Callable[[], tuple[DataFrame, DataFrame]]
    """A function that learners can import, for the check: training rows and new rows."""
    held_out: Callable[[], tuple[DataFrame, DataFrame]]
    """The same for the grader."""
    unknown: Sequence[str] = ()
    """The columns that are not yet known at the time of prediction."""
    points: float = 8
    minutes = 30
    imports = ("import olslab.checking.pipelines",)

    def question(self) -> dict[str, Any]:
        return {"kind": "pipeline", **self._question}

    def grade(self, answers: Answers) -> Verdict:
        error = pipelines.mean_absolute_error(self._experiment, answers)
        if isinstance(error, Verdict):
            return error
        score = (
            f"On the grader's rows, your MAE is {error:.4g}. The pass mark is {self.pass_mark:g}, "
            f"and a plain linear model has {self.baseline:g}."
        )
        if error <= self.pass_mark:
            return Verdict(Status.RIGHT, score)
        mistake = "Your model works on new rows, but it is not accurate enough."
        return Verdict(Status.WRONG, f"{mistake} {score}", mistake=mistake)

    def rules(self) -> str:
        return (
            f"The pass mark is an MAE of {self.pass_mark:g} or less, on rows that only the grader "
            "has. The check is a rehearsal: it fits your model to a part of your file, and scores "
            "it on the rest."
        )

    @cached_property
    def _experiment(self) -> pipelines.Experiment:
        return pipelines.Experiment(self._question, *self.held_out())

    @property
    def _question(self) -> pipelines.PipelineQuestion:
        return {
            "name": self.name,
            "target": self.target,
            "pass_mark": self.pass_mark,
            "unknown": list(self.unknown),
            "data": f"{self.rehearsal.__module__}:{self.rehearsal.__name__}",
        }
