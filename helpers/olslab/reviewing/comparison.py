"""`compare`: two reviewed models, scored on the same held-out rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing import page, terminal, thresholds
from olslab.reviewing.finding import Table
from olslab.reviewing.result import Review
from olslab.reviewing.subject import Subject
from olslab.reviewing.units import in_own_units, own_units
from olslab.reviewing.wording import listed, number
from olslab.text import counted


@dataclass(frozen=True, repr=False)
class Comparison:
    reviews: tuple[Review, Review]
    target: str
    rows: int
    method: str
    errors: tuple[float, float]
    """The held-out RMSE of each model, in the units of `target`."""
    interval: tuple[float, float]
    """The 95 % interval of `difference`."""

    @property
    def difference(self) -> float:
        """Below 0 if the second model predicts better."""
        return self.errors[1] - self.errors[0]

    @property
    def summary(self) -> str:
        low, high = self.interval
        winner = "B" if high < 0 else "A" if low > 0 else ""
        return (
            f"{f'Model {winner} predicts' if winner else 'Neither model predicts clearly'} better. "
            f"The RMSE of B minus the RMSE of A is {number(self.difference)} (95% interval "
            f"{number(low)} to {number(high)}), on {counted(self.rows, 'row')} that both use, "
            f"{self.method}."
        )

    @property
    def table(self) -> Table:
        rows = {
            "model": [own.model for own in self.reviews],
            "verdict": [own.verdict for own in self.reviews],
            "findings": [listed(c.id for c in own.findings) or "none" for own in self.reviews],
            f"held-out RMSE of {self.target}": [number(own) for own in self.errors],
        }
        return Table("Two models", ["", "A", "B"], [[name, *own] for name, own in rows.items()])

    def to_dict(self) -> dict[str, Any]:
        keys = "target", "rows", "errors", "difference", "interval", "summary"
        return {key: getattr(self, key) for key in keys}

    def __repr__(self) -> str:
        return terminal.comparison_text(self)

    def _repr_html_(self) -> str:
        return page.render("comparison.html", comparison=self)


def compare(a: Review, b: Review) -> Comparison:
    """Set two reviews of one table side by side, with their errors in the target's own units."""
    if not isinstance(a, Review) or not isinstance(b, Review):
        raise InputError("Compare two reviews, as in compare(review(...), review(...)).")
    subjects = a.subject, b.subject
    for own in subjects:
        if own.model and not own.model.is_least_squares and not own.model.refit:
            raise InputError(f"{own.model.name} cannot be refitted, so it has no held-out error.")
    places = _common_rows(*subjects)
    (name, actual), (other_name, other) = map(own_units, subjects)
    actual = actual[places[0]]
    if not np.allclose(actual, other[places[1]], rtol=thresholds.SINGLE_PRECISION, atol=0):
        raise InputError(
            f"The reviews are not of the same rows and target: {name!r} in the first has other "
            f"values than {other_name!r} in the second. Give both the same table."
        )
    grouped = [
        own.group.values[rows]
        for own, rows in zip(subjects, places, strict=True)
        if own.group and all(s.holds_out_groups or not s.group for s in subjects)
    ]
    units = np.unique(grouped[0] if grouped else places[0], return_inverse=True)[1]
    if grouped or any(own.model and own.model.refit for own in subjects):
        folds = (np.random.RandomState(0).permutation(units.max() + 1) % thresholds.FOLDS)[units]
        predicted = [_by_folds(s, rows, folds) for s, rows in zip(subjects, places, strict=True)]
        method = f"in the same {thresholds.FOLDS} folds" + " of whole groups" * bool(grouped)
    else:
        plain = [replace(own, group=None) if own.group else own for own in subjects]
        predicted = [(s.y - s.held_out)[rows] for s, rows in zip(plain, places, strict=True)]
        method = "each held out in turn"
    squares = np.array(
        [(actual - in_own_units(s, own)) ** 2 for s, own in zip(subjects, predicted, strict=True)]
    )
    known = np.isfinite(squares).all(axis=0)
    if known.sum() < thresholds.FEW_ROWS:
        raise InputError("The two models have too few rows in common that both can predict.")
    errors = np.sqrt(squares[:, known].mean(axis=1))
    # The difference of two roots is the difference of the squares, over the sum of the roots.
    gaps = (squares[1] - squares[0])[known] / (errors.sum() or 1.0)
    sums = np.bincount(np.unique(units[known], return_inverse=True)[1], gaps - gaps.mean())
    error = np.sqrt(sums @ sums * len(sums) / (len(sums) - 1)) / len(gaps)
    reach, middle = float(special.stdtrit(len(sums) - 1, 0.975) * error), float(gaps.mean())
    pair = float(errors[0]), float(errors[1])
    return Comparison((a, b), name, len(gaps), method, pair, (middle - reach, middle + reach))


def _common_rows(a: Subject, b: Subject) -> tuple[Array, Array]:
    if a.labels.equals(b.labels):
        return np.arange(len(a)), np.arange(len(b))
    if not (a.labels.is_unique and b.labels.is_unique):
        raise InputError("The reviews use different rows, so each row needs a label of its own.")
    places = pd.Index(b.labels).get_indexer(a.labels)
    return np.flatnonzero(places >= 0), places[places >= 0]


def _by_folds(subject: Subject, rows: Array, folds: Array) -> Array:
    predicted = np.empty(len(rows))
    for test in (folds == fold for fold in np.unique(folds)):
        predicted[test] = subject.refit(np.delete(np.arange(len(subject)), rows[test]), rows[test])[
            0
        ]
    return predicted
