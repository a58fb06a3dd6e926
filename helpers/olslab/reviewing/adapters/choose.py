"""Picks the adapter for what `review` was given."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from olslab.errors import InputError
from olslab.reviewing.adapters.source import Roles, Source
from olslab.reviewing.adapters.table import from_columns
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import rows_named
from olslab.tables import read_file


def subject_of(
    data: Any,
    target: Any,
    features: Iterable[Hashable] | str | None,
    roles: dict[str, Any],
    *,
    formula: str | None,
    model: Any,
    intercept: bool,
    new_data: Any,
    test_data: Any,
    exclude_rows: Iterable[Hashable] | None,
) -> tuple[Source, Subject]:
    names = (
        None if features is None else [features] if isinstance(features, str) else list(features)
    )
    notes: list[str] = []
    excluded = [] if exclude_rows is None else list(exclude_rows)
    if _is_result(model) and not _is_result(data):
        raise InputError("Give a statsmodels result as the first argument: review(result).")
    if _is_result(data):
        from olslab.reviewing.adapters.statsmodels_result import from_result

        _refuse(
            "A fitted result",
            target=target,
            features=names,
            formula=formula,
            model=model,
            weights=roles["weights"],
            exclude_rows=excluded or None,
        )
        source, subject, design = from_result(data, roles)
    else:
        frame = as_frame(data, notes)
        if (
            formula is None
            and isinstance(target, str)
            and "~" in target
            and target not in frame.columns
        ):
            formula, target = target, None
        if _is_values(target):
            # Every column of X was chosen by someone.
            names = list(frame.columns) if names is None else names
        frame, (target, *labels) = with_columns(frame, {"y": target, **roles})
        frame = _without_rows(frame, excluded, notes)
        names = names and [name for name in names if name not in labels or features is not None]
        if formula is not None:
            from olslab.reviewing.adapters.formula import from_formula

            _refuse("A formula", target=target, features=names, model=model)
            source, subject, design = from_formula(frame, formula, Roles(*labels), intercept)
        elif target is None:
            raise InputError("Name the target, or give a formula.")
        elif model is not None:
            from olslab.reviewing.adapters.estimator import from_estimator

            _refuse("An estimator", intercept=None if intercept else False)
            source = Source(frame, target, Roles(*labels))
            subject, design = from_estimator(source, model, names)
        else:
            source = Source(frame, target, Roles(*labels))
            subject, design = from_columns(source, names, intercept)
    source.notes[:0] = notes

    def other(rows: Any, scored: bool) -> Any:
        if rows is None:
            return None
        if scored and isinstance(rows, tuple) and len(rows) == 2:
            rows = as_frame(rows[0], []).assign(**{str(source.target): np.ravel(rows[1])})
        return source.other_rows(as_frame(rows, []), design, subject, scored)

    if new_data is not None or test_data is not None:
        fitted = subject
        subject = replace(subject, new=other(new_data, False), test=other(test_data, True))
        vars(subject).update(vars(fitted) | vars(subject))  # This keeps the fit that is cached.
    return source, subject


def as_frame(data: Any, notes: list[str]) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame | pd.Series):
        return pd.DataFrame(data)
    if isinstance(data, str | PathLike):
        file = read_file(Path(data))
        notes += [*file.notes, "Rows are counted from 1, starting below the header."]
        return file.frame
    if isinstance(data, np.ndarray | list) or hasattr(data, "toarray"):
        X = data.toarray() if hasattr(data, "toarray") else np.asarray(data)
        if X.ndim not in (1, 2):
            raise InputError(f"X must have shape (n,) or (n, p), not {X.shape}.")
        return pd.DataFrame(X).add_prefix("x").infer_objects()
    import narwhals

    frame = narwhals.from_native(data, pass_through=True)
    if not isinstance(frame, narwhals.DataFrame | narwhals.LazyFrame):
        raise InputError(
            "Expected a DataFrame, an array, a file's path or a statsmodels result, "
            f"not {type(data).__name__}."
        )
    return (frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame).to_pandas()


def with_columns(frame: pd.DataFrame, given: dict[str, Any]) -> tuple[pd.DataFrame, list[Any]]:
    """Each of `given` names a column, or holds its values. Returns a table, and their labels."""
    labels = []
    for role, own in given.items():
        if _is_values(own):
            values = np.asarray(own)
            if values.shape not in ((len(frame),), (len(frame), 1)):
                raise InputError(
                    f"{role} has shape {values.shape}, and the table has {len(frame):,} rows."
                )
            own = getattr(own, "name", None) or role
            frame = frame.copy(deep=False)
            if own in frame.columns and not frame[own].equals(
                pd.Series(values.ravel(), frame.index)
            ):
                own = f"{own} (given)"
            frame[own] = values.ravel()
        labels.append(own)
    return frame, labels


def _without_rows(frame: pd.DataFrame, labels: list[Any], notes: list[str]) -> pd.DataFrame:
    if not labels:
        return frame
    if unknown := [own for own in labels if own not in frame.index]:
        raise InputError(f"The table has no {rows_named(unknown)} to exclude.")
    if shared := [own for own in labels if own in frame.index[frame.index.duplicated()]]:
        raise InputError(f"Several rows have the label {shared[0]!r}. Use reset_index() first.")
    notes.append(f"Excluded {rows_named(labels)}, as asked.")
    return frame.drop(index=labels)


def _is_values(given: Any) -> bool:
    return isinstance(given, list) or (hasattr(given, "__array__") and np.ndim(given) > 0)


def _is_result(given: Any) -> bool:
    return type(given).__module__.startswith("statsmodels.") and hasattr(given, "params")


def _refuse(what: str, **given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{what} already says what is fitted, so leave out `{name}`.")
