"""The table behind a model: which rows and columns take part, and what is left out."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing import columns
from olslab.reviewing.columns import Column
from olslab.reviewing.subject import OtherRows, Subject
from olslab.reviewing.terms import find_terms
from olslab.reviewing.wording import listed, named, rows_named
from olslab.tables import find_column, holds_dates
from olslab.text import counted

MOST_ROWS = 5_000_000
MOST_COLUMNS = 500
MOST_CELLS = 100_000_000
MOST_UNUSED = 200
_SPARE_ROWS = 2
# Dummy columns past this many cells cost more memory than their coefficients are worth.
_MOST_DUMMY_CELLS = 20_000_000

Predictor = Callable[[pd.DataFrame, dict[str, Array]], Array]
"""From other rows, as given and as read, to the model's predictions."""


@dataclass(frozen=True)
class Roles:
    """The columns that have another job than being a feature."""

    time: Hashable | None = None
    group: Hashable | None = None
    weights: Hashable | None = None


@dataclass(frozen=True)
class Design:
    """What an adapter makes of the rows that the source keeps."""

    target: str
    y: Array
    X: Array
    names: list[str]
    sources: list[frozenset[str]]
    """For each column of `X`, the table's columns that it is made from."""
    intercept: bool
    predict: Predictor
    transform: Callable[[pd.DataFrame], Array] | None = None
    """From other rows to their `y`, if that is not the target column as it stands."""
    absorbed: str = ""


class Source:
    def __init__(self, frame: pd.DataFrame, target: Hashable, roles: Roles) -> None:
        for label in (roles.time, roles.group):
            if label is not None and label in frame.index.names and label not in frame.columns:
                frame = frame.copy(deep=False)
                frame[label] = frame.index.get_level_values(label)
        self.frame, self.target = frame, find_column(frame, target)
        self.roles = Roles(
            *(own if own is None else find_column(frame, own) for own in vars(roles).values())
        )
        for role, label in vars(self.roles).items():
            if label == self.target:
                raise InputError(f"{str(label)!r} cannot be both the target and the {role} column.")
        if frame.empty:
            raise InputError("The table has no rows.")
        refuse_if_large(len(frame), 1)
        self.notes: list[str] = []
        self.left_out: dict[str, str] = {}
        self.variables: dict[str, Column] = {}
        """The columns that the model uses, in the rows that are kept."""
        self.kept: Array | slice = slice(None)
        self._read: dict[Hashable, Column] = {}
        self._gappy: list[str] = []
        response = self.column(self.target)
        if response.is_date or response.levels:
            kind = (
                "dates" if response.is_date else f"text, such as {(response.levels or [''])[0]!r}"
            )
            raise InputError(
                f"The target {response.name!r} must hold numbers, but it holds {kind}."
            )

    def column(self, label: Hashable) -> Column:
        """With every row of the table."""
        if label not in self._read:
            read = columns.read_times if label == self.roles.time else columns.read_column
            self._read[label] = read(self.frame[find_column(self.frame, label)])
        return self._read[label]

    def can_read(self, label: Hashable) -> bool:
        """A pipeline may be handed columns that it drops, and those may be in any state."""
        with suppress(InputError):
            return bool(self.column(label))
        return False

    def features(self, names: Iterable[Hashable] | None) -> list[Hashable]:
        """The columns named, or else all that look like features."""
        if names is not None:
            labels = list(dict.fromkeys(find_column(self.frame, name) for name in names))
            if self.target in labels:
                raise InputError(
                    f"{str(self.target)!r} is the target, so it cannot be a feature too."
                )
            return labels
        candidates, taken = [], {self.target, *vars(self.roles).values()}
        for label in (label for label in self.frame.columns if label not in taken):
            if label in self._dates:
                self.left_out[str(label)] = "it holds dates"
            elif columns.is_named_identifier(self.frame[find_column(self.frame, label)]):
                self.left_out[str(label)] = "it looks like an identifier"
            else:
                candidates.append(self.column(label))
        reasons = columns.why_not_features(candidates, self.column(self.target))
        self.left_out |= reasons
        return [column.label for column in candidates if column.name not in reasons]

    def keep_complete_rows(self, labels: Sequence[Hashable], *, gaps_allowed: bool = False) -> None:
        """Settle the rows, for a model that uses the columns `labels`."""
        needed = [
            self.target,
            *([] if gaps_allowed else labels),
            self.roles.time,
            self.roles.weights,
        ]
        gaps = {str(own): np.isnan(self.column(own).values) for own in needed if own is not None}
        if self.roles.group is not None:
            gaps[str(self.roles.group)] = np.isnan(self._any_column(self.roles.group).values)
        self._gappy = [name for name, gap in gaps.items() if gap.any()]
        self._incomplete = np.logical_or.reduce(
            [gaps[str(self.target)], *(gaps[name] for name in self._gappy)]
        )
        if self._incomplete.all():
            raise InputError(f"No row is complete: each misses a value in {named(self._gappy)}.")
        kept = ~self._incomplete & ~self._weightless
        self.kept = slice(None) if kept.all() else kept
        self.variables = {str(own): self._part(self.column(own)) for own in labels}
        if kept.sum() > 1 and columns.is_constant(self.column(self.target).values[self.kept]):
            name = str(self.target)
            raise InputError(f"The target {name!r} is constant, so there is nothing to explain.")

    @property
    def y(self) -> Array:
        return self.column(self.target).values[self.kept]

    @property
    def weights(self) -> Array | None:
        return (
            None
            if self.roles.weights is None
            else self.column(self.roles.weights).values[self.kept]
        )

    @property
    def rows_left_out(self) -> int:
        return len(self.frame) - len(self.y)

    def category_to_absorb(self, counts: dict[str, int]) -> str:
        """Of the categories with these numbers of levels, the one that is too large to expand."""
        ordered = sorted(counts, key=lambda name: -counts[name])
        if too_many := [name for name in ordered[1:] if counts[name] > columns.MOST_LEVELS]:
            raise InputError(
                f"Only one category may have more than {columns.MOST_LEVELS} levels, and "
                f"{named([ordered[0], *too_many])} do. Group rare levels, or leave a column out."
            )
        for name in ordered[:1]:
            count = counts[name]
            if count > columns.MOST_LEVELS or (
                count > 20 and count * len(self.y) > _MOST_DUMMY_CELLS
            ):
                self.notes.append(
                    f"'{name}' has {count:,} levels. Each has its own intercept, which is not "
                    "listed."
                )
                return name
        return ""

    def refuse_if_unfit(self, width: int, fixed: int) -> None:
        """For least squares on `width` columns, with `fixed` intercepts."""
        rows, needed = len(self.y), max(width, 1) + fixed + _SPARE_ROWS
        refuse_if_large(rows, width)
        if rows < needed:
            gaps = f" Rows with a missing value in {named(self._gappy)} do not count."
            raise InputError(
                f"Too few rows: the review needs at least {needed} for "
                f"{counted(needed - _SPARE_ROWS, 'coefficient')}, and there are {rows}."
                + gaps
                * bool(self._gappy)
            )
        if not width:
            reasons = listed(f"'{name}' ({why})" for name, why in self.left_out.items())
            raise InputError(
                f"There is no feature to fit.{f' Left out: {reasons}.' * bool(reasons)}"
            )

    def subject(self, design: Design, **more: Any) -> Subject:
        if len(set(design.names)) < len(design.names):
            twice = next(name for name in design.names if design.names.count(name) > 1)
            raise InputError(
                f"Two coefficients would be named {twice!r}. Rename one of the columns."
            )
        used = {design.absorbed}.union(*design.sources)
        sources = [own & self.variables.keys() for own in design.sources]
        variables = {name: own for name, own in self.variables.items() if name in used}
        taken = {
            self.target,
            *vars(self.roles).values(),
            *(own.label for own in variables.values()),
        }
        unique = self.frame.columns[~self.frame.columns.duplicated(keep=False)]
        others = [label for label in unique if label not in taken][:MOST_UNUSED]
        unused = {str(label): self._part(self._any_column(label)) for label in others}
        time = self._time()
        if time:
            unused.pop(time.name, None)
        group = self.roles.group
        whole = {name: self.column(own.label) for name, own in variables.items()}
        whole[str(self.target)] = self.column(self.target)
        return Subject(
            target=design.target,
            y=design.y,
            X=design.X,
            names=design.names,
            terms=find_terms(design.X, design.names, [frozenset(own) for own in sources], variables)
            if len(design.X)
            else [],
            labels=self.frame.index[self.kept],
            response=self._part(self.column(self.target)),
            variables=variables,
            unused=unused,
            intercept=design.intercept,
            absorbed=variables.get(design.absorbed),
            weights=self.weights,
            group=None if group is None else columns.as_groups(self._part(self._any_column(group))),
            time=time,
            dropped={name: own.values[self._incomplete] for name, own in whole.items()},
            **more,
        )

    def other_rows(
        self, frame: pd.DataFrame, design: Design, subject: Subject, scored: bool
    ) -> OtherRows:
        """New rows to predict for or, if `scored`, test rows with their target."""
        what = "test data" if scored else "new data"
        fitted = [*subject.variables.values(), *[subject.response] * scored]
        try:
            refuse_if_large(len(frame), len(design.names))
            frame = frame.rename(columns={find_column(frame, c.label): c.label for c in fitted})
            read = {own.name: columns.read_like(own, frame[own.label]) for own in fitted}
            # A model that was fitted with gaps in a column can predict with them.
            whole = [own.name for own in fitted if not np.isnan(own.values).any()]
            complete = ~np.isnan([np.zeros(len(frame)), *(read[name] for name in whole)]).any(
                axis=0
            )
            if not complete.any():
                raise InputError("No row has a value in every column that the model needs.")
            frame, read = frame[complete], {name: own[complete] for name, own in read.items()}
            y = None
            if scored:
                y = design.transform(frame) if design.transform else read[subject.response.name]
            return OtherRows(
                read, frame.index, design.predict(frame, read), y, int((~complete).sum())
            )
        except InputError as error:
            raise InputError(f"In the {what}: {error}") from None

    def all_notes(self) -> list[str]:
        notes = [f"Left out '{name}': {why}." for name, why in self.left_out.items()]
        for rows, why in (
            (self._incomplete, f"a missing value in {named(self._gappy)}"),
            (self._weightless & ~self._incomplete, "a weight of 0"),
        ):
            if len(labels := self.frame.index[rows]):
                shown = rows_named(labels[:11].tolist(), len(labels))
                notes.append(f"Left out {counted(len(labels), 'row')} with {why} ({shown}).")
        return notes + self.notes

    @cached_property
    def _dates(self) -> list[Hashable]:
        return [label for label, series in self.frame.items() if holds_dates(series)]

    @cached_property
    def _weightless(self) -> Array:
        if self.roles.weights is None:
            return np.zeros(len(self.frame), bool)
        weights = self.column(self.roles.weights)
        if (
            weights.levels
            or weights.is_date
            or (weights.values < 0).any()
            or not (weights.values > 0).any()
        ):
            raise InputError(f"The weights in {weights.name!r} must be positive numbers, or 0.")
        return weights.values == 0

    def _time(self) -> Column | None:
        """The column named, or else the table's one column of dates."""
        if self.roles.time is not None:
            return self._part(self.column(self.roles.time))
        found = [self.frame[label] for label in self._dates if self.frame[label].ndim == 1]
        if isinstance(index := self.frame.index, pd.DatetimeIndex | pd.PeriodIndex):
            found.append(index.to_series(name=index.name or "index"))
        if len(found) > 1:
            self.notes.append(
                "Several columns hold dates. Name one as the time, to check for drift."
            )
        elif found:
            try:
                time = self._part(columns.read_times(found[0]))
            except InputError as error:
                self.notes.append(f"The dates are not used as the time. {error}")
                return None
            self.notes.append(
                f"'{time.name}' is the only column of dates, so the time checks use it."
            )
            return time
        return None

    def _any_column(self, label: Hashable) -> Column:
        """A column that is not fitted may be in any state, and then its cells are only labels."""
        with suppress(InputError):
            return self.column(label)
        return columns.read_text(self.frame[label])

    def _part(self, column: Column) -> Column:
        return replace(column, values=column.values[self.kept])


def refuse_if_large(rows: int, width: int, most_columns: int = MOST_COLUMNS) -> None:
    if rows > MOST_ROWS or width > most_columns or rows * width > MOST_CELLS:
        raise InputError(
            f"The table is too large: {counted(rows, 'row')} by "
            f"{counted(width, 'feature column')}. "
            f"The limits are {MOST_ROWS:,} rows, {most_columns:,} columns once categories are "
            f"encoded, and {MOST_CELLS:,} cells. Name fewer features, or review a sample."
        )
