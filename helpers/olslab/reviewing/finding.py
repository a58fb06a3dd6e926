"""What a check hands back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from olslab.plots import Picture

Status = Literal["pass", "warn", "fail", "skipped"]
Purpose = Literal["predict", "explain"]


class Skip(Exception):
    """The check cannot run; the message says why."""


@dataclass(frozen=True)
class Table:
    """Evidence to show beside the figure, already formatted."""

    caption: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Finding:
    status: Status
    summary: str
    figure: Picture | None = None
    fix: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    """The figures behind the summary, for JSON."""
    tables: list[Table] = field(default_factory=list)
    causes: tuple[str, ...] = ()
    """The checks whose fault, if they find one, would also account for this finding."""
    has_effects: bool = True
    """False if this fault cannot account for another check's finding."""
    weight: float = 0.0
    """What the fault adds to the misses, over the noise. Of like findings, the heavier leads."""
    harmless_to: Purpose | None = None
    """The purpose for which this fault does not count."""


def grade(matters: bool, severe: bool = False) -> Status:
    return "pass" if not matters else "fail" if severe else "warn"
