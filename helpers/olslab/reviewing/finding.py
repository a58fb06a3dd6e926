"""What a check is, and what it hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from olslab.plots import Picture
from olslab.reviewing import thresholds
from olslab.reviewing.subject import Subject

Status = Literal["pass", "warn", "fail", "skipped"]
Purpose = Literal["predict", "explain"]
Need = Callable[[Subject], str]
"""Gives the reason why a check cannot run on a subject, or nothing."""
_M = TypeVar("_M")


class Skip(Exception):
    """The check cannot run; the message says why."""


@dataclass(frozen=True)
class Table:
    """Evidence to show beside the figure, already formatted."""

    caption: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Account:
    """A measurement, put into words and a figure."""

    summary: str
    fix: str = ""
    figure: Picture | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """The numbers behind the summary, for JSON."""
    tables: list[Table] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Rule(Generic[_M]):
    """One check. Its measurement is only numbers, so that a repair can be tried cheaply."""

    question: str
    lesson: str
    measure: Callable[[Subject], _M]
    judge: Callable[[_M], Status]
    describe: Callable[[_M, Subject], Account]
    needs: Sequence[Need] = ()
    repair: Callable[[_M, Subject], Subject] | None = None
    """The subject without this fault. What else it removes is taken to follow from the fault."""
    excuse: Callable[[_M, Subject, Purpose | None], str] | None = None
    """Why the fault does not count for this model or this purpose, if it does not."""


def grade(matters: object, severe: object = False) -> Status:
    return "pass" if not matters else "fail" if severe else "warn"


def unless_predicting(_: object, __: Subject, purpose: Purpose | None) -> str:
    return "the purpose is prediction" if purpose == "predict" else ""


def noise(subject: Subject) -> str:
    if subject.fit.df < thresholds.SPARE_ROWS:
        return f"It needs {thresholds.SPARE_ROWS} more rows than coefficients."
    return "The fit leaves no noise to examine." if subject.fit.sigma <= subject.round_off else ""


def least_squares(subject: Subject) -> str:
    if subject.model and not subject.model.is_least_squares:
        return f"It is about least-squares coefficients, and {subject.model.name} has others."
    return ""


def time(subject: Subject) -> str:
    return "" if subject.time else "It needs a time column."
