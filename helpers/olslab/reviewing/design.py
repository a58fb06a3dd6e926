"""From a table to the arrays that are fitted, with a note of everything left out on the way."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing import features as columns
from olslab.reviewing.features import MOST_LEVELS, Column, Term
from olslab.reviewing.wording import counted, listed, named, rows_named
from olslab.tables import find_column

MOST_ROWS = 5_000_000
MOST_COLUMNS = 500
MOST_CELLS = 100_000_000
_SPARE_ROWS = 2


@dataclass(frozen=True)
class Design:
    """The complete rows of a table, as numbers."""

    target: str
    y: Array
    terms: list[Term]
    X: Array
    names: list[str]
    """For each column of `X`."""
    owners: list[str]
    """For each column of `X`, the table's column that it comes from."""
    labels: pd.Index
    time: Column | None
    intercept: bool
    left_out: dict[str, str]
    """Columns, with the reason for each."""
    incomplete: int
    notes: list[str]


@dataclass(frozen=True)
class NewRows:
    """Rows to predict for, in the columns of the design."""

    X: Array
    labels: pd.Index
    unseen: dict[str, Array]
    """For each category, a mask of the rows whose level was never fitted."""
    incomplete: int


def build_design(
    frame: pd.DataFrame,
    target: Hashable,
    features: Sequence[Hashable] | None,
    time: Hashable | None,
    intercept: bool,
) -> Design:
    if time is not None and time in frame.index.names and time not in frame.columns:
        frame = frame.copy(deep=False)
        frame[time] = frame.index.get_level_values(time)
    target = find_column(frame, target)
    time = None if time is None else find_column(frame, time)
    if time == target:
        raise InputError(f"{str(target)!r} cannot be both the target and the time column.")
    if frame.empty:
        raise InputError("The table has no rows.")
    _refuse_if_large(len(frame), frame.shape[1] - 1 if features is None else len(features))
    y = columns.read_column(frame[target])
    if y.is_date or y.levels:
        kind = "dates" if y.is_date else f"text, such as {(y.levels or [''])[0]!r}"
        raise InputError(f"The target {y.name!r} must hold numbers, but it holds {kind}.")
    clock = None if time is None else columns.read_times(frame[time])
    left_out: dict[str, str] = {}
    if features is None:
        chosen = _likely_features(frame, {target, time}, left_out)
    else:
        chosen = _named_features(frame, features, target, clock)

    gaps = {c.name: np.isnan(c.values) for c in [y, *chosen, *([clock] if clock else [])]}
    complete = ~np.logical_or.reduce(list(gaps.values()))
    gappy = [name for name, gap in gaps.items() if gap.any()]
    if not complete.any():
        raise InputError(f"No row is complete: each misses a value in {named(gappy)}.")
    kept = complete if gappy else slice(None)
    if np.ptp(y.values[kept]) == 0 and complete.sum() > 1:
        raise InputError(f"The target {y.name!r} is constant, so there is nothing to explain.")

    terms = _terms(chosen, kept, intercept, left_out)
    names = [name for term in terms for name in term.names]
    _refuse_if_unfit(int(complete.sum()), names, intercept, left_out, gappy)
    notes = [f"Left out '{name}': {why}." for name, why in left_out.items()]
    if gappy:
        missing = frame.index[~complete]
        notes.append(
            f"Left out {counted(len(missing), 'row')} with a missing value in {named(gappy)} "
            f"({rows_named(missing.tolist())})."
        )
    return Design(
        target=y.name,
        y=y.values[kept],
        terms=terms,
        X=_encode(terms, [term.source.values[kept] for term in terms]),
        names=names,
        owners=[term.source.name for term in terms for _ in term.names],
        labels=frame.index[kept],
        time=Column(time, clock.values[kept], is_date=clock.is_date) if clock else None,
        intercept=intercept,
        left_out=left_out,
        incomplete=int((~complete).sum()),
        notes=notes + _encoding_notes(terms),
    )


def encode_new_rows(frame: pd.DataFrame, design: Design) -> NewRows:
    try:
        _refuse_if_large(len(frame), len(design.names))
        values = [
            columns.read_like(term.source, frame[find_column(frame, term.source.label)], term.codes)
            for term in design.terms
        ]
    except InputError as error:
        raise InputError(f"In the new data: {error}") from None
    complete = ~np.isnan(values).any(axis=0)
    if not complete.any():
        raise InputError("The new data has no row with a value for every feature.")
    values = [column[complete] for column in values]
    pairs = zip(design.terms, values, strict=True)
    unseen = {term.source.name: column < 0 for term, column in pairs if term.codes}
    X = _encode(design.terms, values)
    return NewRows(X, frame.index[complete], unseen, int((~complete).sum()))


def _named_features(
    frame: pd.DataFrame, features: Sequence[Hashable], target: Hashable, clock: Column | None
) -> list[Column]:
    labels = dict.fromkeys(find_column(frame, name) for name in features)
    if target in labels:
        raise InputError(f"{str(target)!r} is the target, so it cannot be a feature too.")
    return [
        clock if clock and label == clock.label else columns.read_column(frame[label])
        for label in labels
    ]


def _likely_features(
    frame: pd.DataFrame, taken: set[Hashable], left_out: dict[str, str]
) -> list[Column]:
    candidates = []
    for label in (label for label in frame.columns if label not in taken):
        series = frame[find_column(frame, label)]
        if columns.holds_dates(series):
            left_out[str(label)] = "it holds dates (name it as the time column to check for drift)"
        elif columns.is_named_identifier(series):
            left_out[str(label)] = "it looks like an identifier"
        else:
            candidates.append(columns.read_column(series))
    reasons = [columns.why_not_a_feature(column, alone=False) for column in candidates]
    if all(reasons):
        reasons = [columns.why_not_a_feature(column, alone=True) for column in candidates]
    left_out |= {c.name: why for c, why in zip(candidates, reasons, strict=True) if why}
    return [column for column, why in zip(candidates, reasons, strict=True) if not why]


def _terms(
    chosen: list[Column], kept: Array | slice, intercept: bool, left_out: dict[str, str]
) -> list[Term]:
    terms = []
    # Without an intercept, the first constant column or category takes its place.
    has_level = intercept
    for column in chosen:
        values = column.values[kept]
        if np.ptp(values) == 0:
            if has_level or column.levels or not values[0]:
                left_out[column.name] = "it is constant"
                continue
            terms.append(Term(column))
            has_level = True
        elif column.levels is None:
            terms.append(Term(column))
        else:
            codes = np.flatnonzero(np.bincount(values.astype(int))).tolist()
            if len(codes) > MOST_LEVELS:
                raise InputError(
                    f"Column {column.name!r} has {len(codes):,} categories, and the limit is "
                    f"{MOST_LEVELS}. Group the rare ones, or leave the column out."
                )
            terms.append(Term(column, codes, has_reference=has_level))
            has_level = True
    if all(np.ptp(term.source.values[kept]) == 0 for term in terms):
        left_out |= {term.source.name: "it is constant" for term in terms}
        return []
    return terms


def _encode(terms: list[Term], values: list[Array]) -> Array:
    encoded = [part for term, v in zip(terms, values, strict=True) for part in term.encode(v)]
    return np.array(encoded, dtype=float).T


def _encoding_notes(terms: list[Term]) -> list[str]:
    notes = []
    for term in terms:
        column = term.source
        if column.is_date:
            notes.append(f"'{column.name}' is fitted in days since 1 January 1970.")
        elif column.levels and term.codes and term.has_reference:
            notes.append(
                f"'{column.name}' is a category with {len(term.codes)} levels, "
                f"each compared with '{column.levels[term.codes[0]]}'."
            )
    return notes


def _refuse_if_large(rows: int, width: int) -> None:
    if rows > MOST_ROWS or width > MOST_COLUMNS or rows * width > MOST_CELLS:
        raise InputError(
            f"The table is too large: {counted(rows, 'row')} by "
            f"{counted(width, 'feature column')}. "
            f"The limits are {MOST_ROWS:,} rows, {MOST_COLUMNS} columns once categories are "
            f"encoded, and {MOST_CELLS:,} cells. Name fewer features, or review a sample."
        )


def _refuse_if_unfit(
    rows: int, names: list[str], intercept: bool, left_out: dict[str, str], gappy: list[str]
) -> None:
    _refuse_if_large(rows, len(names))
    needed = max(len(names), 1) + intercept + _SPARE_ROWS
    if rows < needed:
        gaps = f" Rows with a missing value in {named(gappy)} do not count." if gappy else ""
        raise InputError(
            f"Too few rows: the review needs at least {needed} for "
            f"{counted(needed - _SPARE_ROWS, 'coefficient')}, and there are {rows}.{gaps}"
        )
    if not names:
        reasons = listed(f"'{name}' ({why})" for name, why in left_out.items())
        raise InputError(
            f"There is no feature to fit.{f' Left out: {reasons}.' if reasons else ''}"
        )
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"Two coefficients would be named {twice!r}. Rename one of the columns.")
