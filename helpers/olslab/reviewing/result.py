"""The outcome of a review: plain values, which show themselves in a terminal, Jupyter or a page."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from olslab.plots import Picture
from olslab.reviewing import page, terminal
from olslab.reviewing.coefficients import StandardErrors
from olslab.reviewing.finding import Purpose, Status, Table
from olslab.reviewing.repairs.proposal import Repair
from olslab.reviewing.sign_off import SignOff
from olslab.reviewing.standard_plots import standard_plots
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import listed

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
    accepted: str | None
    """The reviewer's reason why this finding does not count."""

    @property
    def title(self) -> str:
        return self.id.replace("_", " ").capitalize()

    @property
    def flagged(self) -> bool:
        return self.status in ("warn", "fail")

    def to_dict(self) -> dict[str, Any]:
        keys = "status", "summary", "fix", "lesson", "follows_from", "accepted", "details"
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
    """The checks that warn or fail and are not accepted, the likely root cause first."""
    left_out_rows: int
    left_out_columns: dict[str, str]
    notes: list[str]
    file: str | None
    date: str
    standard_errors: StandardErrors | None
    subject: Subject
    _find_repair: Callable[[], Repair | None]
    _review_repair: Callable[[Repair], "Review"]
    blind_spots = BLIND_SPOTS

    @cached_property
    def repair(self) -> Repair | None:
        """A better model, if the findings call for one that a formula can give."""
        return self._find_repair()

    def repaired(self) -> "Review":
        """The review of the repair, with the same options. Without a repair, this review."""
        return self._review_repair(self.repair) if self.repair else self

    @property
    def model(self) -> str:
        """The formula or, for an estimator, its name and its columns."""
        if self.subject.formula:
            return str(self.subject.formula)
        name = self.subject.model.name if self.subject.model else ""
        return f"{name} of {self.target} on {listed(self.features)}"

    @property
    def data(self) -> str:
        return self.file or "a table in memory"

    @property
    def version(self) -> str:
        return metadata.version("olslab")

    @property
    def accepted(self) -> list[Check]:
        return [check for check in self.checks.values() if check.accepted]

    @property
    def plots(self) -> dict[str, Picture]:
        """The four standard plots of the model as proposed."""
        named = self.checks["outliers"].details.get("rows", [])
        return standard_plots(self.subject, named)

    def advice(self, check: Check) -> str:
        """The check's own `fix`, unless the repair has weighed it against the others."""
        return (
            "Use the repair."
            if self.repair and check.id in self.repair.removes and check.id != "outliers"
            else check.fix
        )

    def sign_off(self) -> SignOff:
        """What a reviewer signs: the data, the model, the verdict, and what is still open."""
        return SignOff(self)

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
                **{key: getattr(self, key) for key in ("data", "model", "date", "version")},
                "coefficients": self.coefficients,
                "standard_errors": self.standard_errors and self.standard_errors.name,
                "repair": self.repair and asdict(self.repair),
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
