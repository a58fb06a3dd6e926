"""The outcome of a review: plain values, which show themselves in a terminal, Jupyter or a page."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from olslab.plots import Picture
from olslab.reviewing import page, terminal
from olslab.reviewing.finding import Purpose, Status, Table

FORMAT = 1
BLIND_SPOTS = (
    "Confounding: a coefficient is an association. A cause that is not in the table can create "
    "it or reverse it.",
    "Timing: the data cannot show whether each feature is known at the moment of prediction.",
)


@dataclass(frozen=True, repr=False)
class Check:
    """One check's answer."""

    id: str
    title: str
    question: str
    lesson: str
    status: Status
    summary: str
    fix: str
    figure: Picture | None
    details: dict[str, Any]
    tables: list[Table]
    follows_from: list[str]
    """The other findings that may account for this one."""

    @property
    def flagged(self) -> bool:
        return self.status in ("warn", "fail")

    def to_dict(self) -> dict[str, Any]:
        keys = "status", "summary", "fix", "lesson", "follows_from", "details"
        return {key: _plain(getattr(self, key)) for key in keys}

    def __repr__(self) -> str:
        return terminal.check_text(self)

    def _repr_html_(self) -> str:
        return page.render("check.html", check=self)


@dataclass(frozen=True, repr=False)
class Review:
    """Whether a regression can be trusted, the evidence, and what to do."""

    target: str
    features: list[str]
    rows: int
    purpose: Purpose | None
    r_squared: float
    residual_std_error: float
    coefficients: dict[str, dict[str, float]]
    checks: dict[str, Check]
    findings: list[Check]
    """The checks that warn or fail, the likely root cause first."""
    left_out_rows: int
    left_out_columns: dict[str, str]
    notes: list[str]
    blind_spots = BLIND_SPOTS

    @property
    def verdict(self) -> str:
        if any(check.status == "fail" for check in self.findings):
            return "unsound"
        return "caution" if self.findings else "sound"

    @property
    def root_cause(self) -> str | None:
        return self.findings[0].id if self.findings else None

    def to_dict(self) -> dict[str, Any]:
        """The review as strict JSON would hold it: a number that is not finite becomes None."""
        keys = "verdict", "root_cause", "target", "features", "rows", "purpose", "r_squared"
        return _plain(
            {
                "format": FORMAT,
                **{key: getattr(self, key) for key in keys},
                "residual_std_error": self.residual_std_error,
                "coefficients": self.coefficients,
                "findings": [check.id for check in self.findings],
                "checks": {name: check.to_dict() for name, check in self.checks.items()},
                "left_out": {"rows": self.left_out_rows, "columns": self.left_out_columns},
                "notes": self.notes,
                "blind_spots": self.blind_spots,
            }
        )

    def to_html(self, path: str | Path | None = None) -> str:
        """One self-contained page, which is also written to `path` if one is given."""
        html = page.render("page.html", review=self)
        if path is not None:
            Path(path).write_text(html, encoding="utf-8")
        return html

    def __repr__(self) -> str:
        return terminal.review_text(self)

    def _repr_html_(self) -> str:
        return page.render("notebook.html", review=self)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
