"""The model under review, in the one form that every check sees, however it was brought."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.columns import Column
from olslab.reviewing.formulas import ModelFormula
from olslab.reviewing.regression import LeastSquares, rms, side_by_side, take_rows
from olslab.reviewing.terms import Term

_T = TypeVar("_T")
Errors = Literal["classical", "robust", "clustered", "Newey-West"]


@dataclass(frozen=True)
class Model:
    """A model that came fitted, or as an estimator. Without one, the subject is least squares."""

    name: str
    fitted: Array
    coefficients: dict[str, dict[str, float]]
    """Its own figures, by coefficient. The review adds those that least squares can give."""
    is_least_squares: bool
    refit: Callable[[Array, Array], tuple[Array, Array]] | None = None
    """From the rows to fit and the rows to predict, to the predictions and the slopes."""
    refitted: Array | None = None
    """Its predictions once it is fitted to these rows, if it came fitted to others."""


@dataclass(frozen=True)
class OtherRows:
    """Rows that were not fitted, in the columns of the fitted table."""

    variables: dict[str, Array]
    """A level that was never fitted is -1."""
    labels: pd.Index
    predicted: Array
    y: Array | None
    incomplete: int


@dataclass(frozen=True, eq=False)
class Subject:
    target: str
    y: Array
    X: Array
    """The design, without a column of ones."""
    names: list[str]
    terms: list[Term]
    labels: pd.Index
    response: Column
    """The table's column from which `y` is made."""
    variables: dict[str, Column]
    """The table's columns from which `X` is made."""
    unused: dict[str, Column] = field(default_factory=dict)
    intercept: bool = True
    absorbed: Column | None = None
    weights: Array | None = None
    group: Column | None = None
    time: Column | None = None
    errors: Errors = "classical"
    """The kind of standard error that the model reports."""
    model: Model | None = None
    formula: ModelFormula | None = None
    """An estimator has none. Only the steps of a repair keep it in line with a changed design."""
    dropped: dict[str, Array] = field(default_factory=dict)
    """The target and the variables of the rows that were left out for a missing value."""
    new: OtherRows | None = None
    test: OtherRows | None = None

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def fit(self) -> LeastSquares:
        """Least squares with an intercept, so that leaving it out is one finding and not five."""
        return self.fit_to(slice(None))

    @cached_property
    def proposed(self) -> LeastSquares:
        return self.fit if self.intercept else self.fit_to(slice(None), intercept=False)

    def fit_to(self, rows: Array | slice, intercept: bool = True) -> LeastSquares:
        weights = None if self.weights is None else self.weights[rows]
        return LeastSquares(
            take_rows(self.X, rows), self.y[rows], weights, self.levels(rows), intercept
        )

    def fit_where(self, keep: Array) -> LeastSquares:
        """The fit to the rows marked `keep`. Several methods ask for the same rows in turn."""
        if (key := keep.tobytes()) not in self._memo:
            self._memo[key] = self.fit if keep.all() else self.fit_to(keep)
        return self._memo[key]

    def levels(self, rows: Array | slice = slice(None)) -> Array | None:
        return self.absorbed.values[rows] if self.absorbed else None

    def refit(self, train: Array, test: Array) -> tuple[Array, Array]:
        """The model as proposed, fitted to `train`: its predictions for `test`, and its slopes."""
        if self.model and self.model.refit:
            return self.model.refit(train, test)
        fit, slopes = self.fit_to(train, self.intercept), np.full(len(self.names), np.nan)
        slopes[fit.columns] = fit.slopes
        return fit.predict(self.X[test], self.levels(test)), slopes

    @cached_property
    def fitted(self) -> Array:
        """The predictions of the model as proposed."""
        if self.model:
            return self.model.fitted
        return self.y - self.proposed.residuals / self.proposed.root_weights

    @cached_property
    def folds(self) -> Array:
        """Each row's fold. A group stays together, unless the model has an effect for each."""
        random = np.random.RandomState(0)
        if self.holds_out_groups and self.group:
            _, codes = np.unique(self.group.values, return_inverse=True)
            return (random.permutation(codes.max() + 1) % thresholds.FOLDS)[codes]
        folds = np.empty(len(self), int)
        # By the residuals, so that neither the order of the file nor the units change the folds.
        folds[np.argsort(self.y - self.fitted)] = random.permutation(len(self)) % thresholds.FOLDS
        return folds

    @property
    def holds_out_groups(self) -> bool:
        if not self.group or self.group.name in self.variables:
            return False
        return len(np.unique(self.group.values)) >= thresholds.FOLDS

    @cached_property
    def cross_validation(self) -> tuple[Array, list[Array]]:
        """Each row's prediction from the other folds, and the slopes of each of those fits."""
        predicted, slopes = np.empty(len(self)), []
        for fold in np.unique(self.folds):
            test = self.folds == fold
            predicted[test], own = self.refit(np.flatnonzero(~test), np.flatnonzero(test))
            slopes.append(own)
        return predicted, slopes

    @property
    def uses_folds(self) -> bool:
        """Otherwise each row is held out in turn, which least squares can do without refitting."""
        return self.holds_out_groups or bool(self.model and self.model.refit)

    @cached_property
    def held_out(self) -> Array:
        """Each row's residual when it is not fitted. NaN if it cannot be predicted then."""
        if self.uses_folds:
            return self.y - self.cross_validation[0]
        fit = self.proposed
        own = fit.deleted_residuals / fit.root_weights
        return np.where(fit.leverage < thresholds.OWN_FIT, own, np.nan)

    def rmse(self, residuals: Array, rows: Array | slice = slice(None)) -> float:
        """Of the `residuals` of `rows`, with their weights, and without those that are NaN."""
        known = np.isfinite(residuals)
        if self.weights is None or not known.any():
            return rms(residuals[known])
        return float(np.sqrt(np.average(residuals[known] ** 2, weights=self.weights[rows][known])))

    @cached_property
    def round_off(self) -> float:
        """Residuals smaller than this are rounding error."""
        return thresholds.ROUND_OFF * float(self.y.std() + np.abs(self.y.mean()) / 1e4)

    @cached_property
    def resolution(self) -> float:
        """The step in which the target is recorded, if it is so coarse that rows tie."""
        values = np.unique(self.y[self.sample_rows])
        return float(np.diff(values).min()) if 1 < len(values) < len(self.sample_rows) else 0.0

    @cached_property
    def sample_rows(self) -> Array:
        """Enough rows to measure any pattern that is large enough to matter."""
        size = max(thresholds.SAMPLE_ROWS, thresholds.ROWS_PER_COLUMN * len(self.names))
        if len(self) <= size:
            return np.arange(len(self))
        random, pool = np.random.default_rng(0), np.arange(len(self))
        if self.absorbed:  # A level needs several rows to leave a residual.
            codes = self.absorbed.values.astype(np.intp)
            order = random.permutation(codes.max() + 1)
            reached = np.searchsorted(np.cumsum(np.bincount(codes)[order]), size)
            pool = np.flatnonzero(np.isin(codes, order[: max(reached + 1, size // 20)]))
        return np.sort(random.choice(pool, min(size, len(pool)), replace=False))

    @cached_property
    def sample(self) -> Subject:
        return self if len(self.sample_rows) == len(self) else self.take(self.sample_rows)

    def take(self, rows: Array) -> Subject:
        """Least squares on some of the rows."""

        def part(column: Column | None) -> Any:
            return column and replace(column, values=column.values[rows])

        return self.changed(
            y=self.y[rows],
            X=take_rows(self.X, rows),
            labels=self.labels[rows],
            response=part(self.response),
            variables={name: part(column) for name, column in self.variables.items()},
            unused={name: part(column) for name, column in self.unused.items()},
            absorbed=part(self.absorbed),
            weights=None if self.weights is None else self.weights[rows],
            group=part(self.group),
            time=part(self.time),
        )

    def changed(self, **parts: Any) -> Subject:
        """Least squares on other data."""
        return replace(self, model=None, **parts)

    def with_columns(self, name: str, columns: Array, joins: str = "") -> Subject:
        """With a further term, or with more columns in the term `joins`."""
        added = list(range(len(self.names), len(self.names) + columns.shape[1]))
        terms = [
            replace(term, columns=term.columns + added, kind="curve")
            if term.name == joins
            else term
            for term in self.terms
        ]
        if terms == self.terms:
            terms.append(Term(name, added, "product", frozenset()))
        names = self.names + [f"{name}[{at}]" for at in range(len(added))]
        return self.changed(X=side_by_side(self.X, columns), names=names, terms=terms)

    def without(self, variables: set[str]) -> Subject:
        """Without the terms that use any of these columns of the table."""
        terms = [term for term in self.terms if term.variables.isdisjoint(variables)]
        kept = sorted(column for term in terms for column in term.columns)
        return self.changed(
            X=self.X[:, kept],
            names=[self.names[column] for column in kept],
            terms=[replace(t, columns=[kept.index(own) for own in t.columns]) for t in terms],
            variables={name: own for name, own in self.variables.items() if name not in variables},
        )

    def axis(self, term: Term) -> Array:
        """What a term's effect is drawn against: its values, or the codes of its levels."""
        source = self.variables.get(term.name)
        if source and term.kind != "number":
            return source.filled
        if term.kind == "category":
            return self.X[:, term.columns] @ np.arange(1.0, len(term.columns) + 1)
        return self.X[:, term.columns[0]]

    @cached_property
    def plain_slopes(self) -> dict[str, int]:
        """The coefficients that mean something alone, each with its place among the `fit`'s."""
        in_products = {own for t in self.terms if t.kind == "product" for own in t.variables}
        places = {column: at for at, column in enumerate(self.fit.columns, self.fit.has_intercept)}
        return {
            self.names[term.columns[0]]: places[term.columns[0]]
            for term in self.terms
            if len(term.columns) == 1
            and term.columns[0] in places
            and (term.kind == "product" or term.variables.isdisjoint(in_products))
        }

    @cached_property
    def _memo(self) -> dict[object, Any]:
        return {}


def shared(measure: Callable[[Subject], _T]) -> Callable[[Subject], _T]:
    """For what several checks need: it is worked out once for each subject."""

    @wraps(measure)
    def once(subject: Subject) -> _T:
        if measure not in subject._memo:
            subject._memo[measure] = measure(subject)
        return subject._memo[measure]

    return once
