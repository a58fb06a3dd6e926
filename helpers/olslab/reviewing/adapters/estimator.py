"""A linear estimator or a Pipeline of scikit-learn, fitted or not."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing.adapters.source import MOST_COLUMNS, Design, Source, refuse_if_large
from olslab.reviewing.subject import Model, Subject
from olslab.reviewing.terms import Term

MOST_PENALISED_COLUMNS = 20_000
_PROBE_ROWS = 100


@dataclass
class _Parts:
    """An estimator, taken apart."""

    linear: Any
    steps: list[Any] = field(default_factory=list)
    target_steps: list[Any] = field(default_factory=list)
    prefix: str = ""
    """What leads from the whole estimator to a parameter of `linear`'s `fit`."""

    def design(self, table: pd.DataFrame | Array) -> Array:
        for step in self.steps:
            table = step.transform(table)
        refuse_if_large(table.shape[0], table.shape[1], MOST_PENALISED_COLUMNS)
        return np.asfortranarray(
            table.toarray() if hasattr(table, "toarray") else table, dtype=float
        )

    def response(self, y: Array) -> Array:
        for step in self.target_steps:
            y = np.ravel(step.transform(y.reshape(-1, 1)))
        return y

    def predict(self, X: Array) -> Array:
        return X @ self.slopes + self.intercept

    @property
    def slopes(self) -> Array:
        return np.ravel(self.linear.coef_).astype(float)

    @property
    def intercept(self) -> float:
        return float(np.ravel(self.linear.intercept_)[0])


def from_estimator(
    source: Source, model: Any, features: Sequence[Hashable] | None
) -> tuple[Subject, Design]:
    outline = _parts(model)
    _refuse_unless_linear(outline.linear)
    labels = _inputs(source, model, outline, features)
    is_fitted, as_array = _is_fitted(model), False
    if is_fitted and not hasattr(model, "feature_names_in_"):
        as_array = True

    def inputs(rows: pd.DataFrame) -> Any:
        table = rows.reindex(columns=labels)
        return table.to_numpy() if as_array else table

    def fitted_to(rows: Array | slice) -> Any:
        weights = (
            {}
            if source.weights is None
            else {f"{outline.prefix}sample_weight": source.weights[rows]}
        )
        with _as_input_error("fitted"):
            return clone(model).fit(inputs(table.iloc[rows]), source.y[rows], **weights)

    readable = [label for label in labels if source.can_read(label)]
    for gaps_allowed in (True, False):  # Rows with a gap stay if the pipeline fills it.
        source.keep_complete_rows(readable, gaps_allowed=gaps_allowed)
        table = (
            source.frame[labels][source.kept]
            if not isinstance(source.kept, slice)
            else source.frame[labels]
        )
        try:
            fresh = _parts(fitted_to(slice(None)))
            break
        except InputError:
            if not gaps_allowed or not table.isna().any(axis=None):
                raise
    parts = _parts(model) if is_fitted else fresh
    with _as_input_error("applied"):
        X, y = parts.design(inputs(table)), parts.response(source.y)
        refitted = _on_scale(parts, fresh, fresh.predict(fresh.design(inputs(table))))
        sources = _sources(parts, table, X, inputs)
    names, fitted = _names(parts, labels, X.shape[1]), parts.predict(X)
    if len(source.y) < 10:
        raise InputError(
            f"Too few rows: an estimator needs 10 for its folds, and there are {len(y)}."
        )
    used = [source.variables[name] for name in source.variables.keys() & set().union(*sources)]
    categories = [own.values for own in used if own.levels or _is_encoded(own.name, X, sources)]

    def refit(train: Array, test: Array) -> tuple[Array, Array]:
        own, predicted = _parts(fitted_to(train)), np.full(len(test), np.nan)
        # By default an encoder stops at a level that it has not seen.
        known = np.logical_and.reduce(
            [test >= 0, *(np.isin(c[test], c[train]) | np.isnan(c[test]) for c in categories)]
        )
        if known.any():
            with _as_input_error("applied"):
                made = own.predict(own.design(inputs(table.iloc[test[known]])))
                predicted[known] = _on_scale(parts, own, made)
        return predicted, own.slopes if len(own.slopes) == len(names) else np.full(
            len(names), np.nan
        )

    def predict(rows: pd.DataFrame, values: dict[str, Array]) -> Array:
        known = np.logical_and.reduce(
            [
                np.ones(len(rows), bool),
                *(values[name] != -1 for name, own in subject.variables.items() if own.levels),
            ]
        )
        absent = {label: table[label].iloc[0] for label in labels if label not in rows.columns}
        predicted = np.full(len(rows), np.nan)
        if known.any():
            with _as_input_error("applied"):
                predicted[known] = parts.predict(parts.design(inputs(rows[known].assign(**absent))))
        return predicted

    def transform(rows: pd.DataFrame) -> Array:
        return parts.response(rows[source.target].to_numpy(float))

    has_intercept = bool(getattr(parts.linear, "fit_intercept", True))
    estimates = {"intercept": parts.intercept} if has_intercept else {}
    estimates |= dict(zip(names, parts.slopes.tolist(), strict=True))
    is_least_squares = isinstance(parts.linear, LinearRegression) and not parts.linear.positive
    is_wide = len(names) > MOST_COLUMNS or len(y) < (
        len(names) + 6 if is_least_squares else 2 * len(names)
    )
    is_own_fit = np.allclose(refitted, fitted, rtol=0, atol=1e-4 * y.std())
    if not is_own_fit and not hasattr(parts.linear, "random_state"):
        source.notes.append(
            "The model's coefficients are not those that fitting it to these rows gives."
        )
    own = Model(
        type(parts.linear).__name__,
        fitted,
        {name: {"estimate": value} for name, value in estimates.items()},
        is_least_squares and not is_wide,
        refit,
        None if is_own_fit else refitted,
    )
    target = f"{source.target} (transformed)" if parts.target_steps else str(source.target)
    design = Design(target, y, X, names, sources, has_intercept, predict, transform)
    subject = source.subject(replace(design, X=X[:0]) if is_wide else design, model=own)
    if is_wide:
        subject = _narrowed(replace(subject, X=X))
        source.notes.append(
            "The model has too many columns for least squares, so its residuals are examined "
            "against its held-out predictions alone."
        )
    return subject, design


def _narrowed(subject: Subject) -> Subject:
    """With the held-out prediction as the design's one column."""
    predicted = subject.cross_validation[0]
    X = np.where(np.isfinite(predicted), predicted, subject.fitted)[:, None]
    term = Term("prediction", [0], "number", frozenset())
    narrowed = replace(subject, X=X, names=[term.name], terms=[term])
    vars(narrowed)["cross_validation"] = subject.cross_validation
    return narrowed


def _parts(model: Any) -> _Parts:
    if isinstance(model, Pipeline):
        parts = _parts(model.steps[-1][1])
        parts.steps[:0] = [own for _, own in model.steps[:-1] if own not in (None, "passthrough")]
        parts.prefix = f"{model.steps[-1][0]}__{parts.prefix}"
    elif isinstance(model, TransformedTargetRegressor):
        inner = getattr(model, "regressor_", model.regressor)
        parts = _parts(LinearRegression() if inner is None else inner)
        parts.target_steps[:0] = [model.transformer_] if hasattr(model, "transformer_") else []
    elif hasattr(model, "refit") and hasattr(model, "estimator"):  # A search over parameters.
        parts = _parts(getattr(model, "best_estimator_", model.estimator))
    else:
        parts = _Parts(model)
    return parts


def _refuse_unless_linear(linear: Any) -> None:
    families = {own.__name__ for own in type(linear).__mro__}
    is_linear = families & {"LinearModel", "BaseSGDRegressor", "_RidgeCV", "_BaseRidgeCV"}
    if not is_linear or "RegressorMixin" not in families:
        raise InputError(
            f"{type(linear).__name__} is not a linear regression. The review takes the regressors "
            "of sklearn.linear_model whose prediction is a weighted sum, alone or in a Pipeline."
        )


def _is_fitted(model: Any) -> bool:
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def _inputs(
    source: Source, model: Any, parts: _Parts, features: Sequence[Hashable] | None
) -> list[Any]:
    """The columns to hand to the model."""
    if features is None and _is_fitted(model) and hasattr(model, "feature_names_in_"):
        features = list(model.feature_names_in_)
    if features is None and any(isinstance(step, ColumnTransformer) for step in parts.steps):
        return [label for label in source.frame.columns if label != source.target]
    if features is None and _is_fitted(model):  # It was fitted to an array, of these very columns.
        taken = {source.target, *vars(source.roles).values()}
        return [label for label in source.frame.columns if label not in taken]
    return source.features(features)


def _on_scale(parts: _Parts, other: _Parts, predicted: Array) -> Array:
    """Predictions of `other`, whose transformer of the target was fitted to other rows."""
    for step in reversed(other.target_steps):
        predicted = np.ravel(step.inverse_transform(predicted.reshape(-1, 1)))
    return parts.response(predicted)


def _sources(parts: _Parts, table: pd.DataFrame, X: Array, inputs: Any) -> list[frozenset[str]]:
    """What each column of the design is made from: change one input, and see which columns move."""
    labels = [str(label) for label in table.columns]
    if not parts.steps or len(labels) > MOST_COLUMNS:
        return [
            frozenset(labels[j : j + 1]) if len(labels) == X.shape[1] else frozenset()
            for j in range(X.shape[1])
        ]
    usual = np.linspace(0, len(X) - 1, _PROBE_ROWS).astype(int)
    rows = np.unique(np.r_[usual, X.argmax(axis=0)[:2000], X.argmin(axis=0)[:2000]])
    probe, found = table.iloc[rows], [set[str]() for _ in X.T]
    before, scale = parts.design(inputs(probe)), np.ptp(X, axis=0)
    for label in table.columns:
        other = probe.copy()
        other[label] = probe[label].iloc[np.random.RandomState(0).permutation(len(rows))].array
        for j in np.flatnonzero(
            np.abs(parts.design(inputs(other)) - before).max(axis=0) > 1e-9 * scale
        ):
            found[j].add(str(label))
    return list(map(frozenset, found))


def _is_encoded(name: str, X: Array, sources: list[frozenset[str]]) -> bool:
    """Whether a column of numbers is one-hot encoded."""
    own = [j for j, source in enumerate(sources) if source == {name}]
    return len(own) > 1 and bool(np.isin(X[:, own], (0, 1)).all())


def _names(parts: _Parts, labels: list[Any], width: int) -> list[str]:
    names = [str(label) for label in labels]
    for step in parts.steps:
        try:
            given = getattr(step, "feature_names_in_", np.array(names, dtype=object))
            names = [str(name) for name in step.get_feature_names_out(given)]
        except (AttributeError, ValueError):  # A step of the user's own may give no names.
            continue
    short = [name.rpartition("__")[2] for name in names]
    if len(names) != width:
        return [f"column {j + 1}" for j in range(width)]
    return short if len(set(short)) == width else names


@contextmanager
def _as_input_error(done: str) -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            yield
        except InputError:
            raise
        except (ValueError, TypeError, LookupError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"The model cannot be {done} to this table: {cause}") from None
