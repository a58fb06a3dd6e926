"""Reads each column of a table as numbers, and tells which columns look like features."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing.regression import correlation
from olslab.reviewing.wording import moment
from olslab.tables import as_numbers, as_times, holds_dates

MOST_LEVELS = 200
"""A category with more is absorbed, and gets no coefficients."""
SECONDS_A_DAY = 86_400.0
_LARGEST = 1e100
_ROUNDING = 1e-13
_COUNTER = re.compile(r"(unnamed.*|index|idx|level 0|row ?(no|num|number|names?)?|no|nr|obs|#|)")
_IDENTIFIER = re.compile(r"(.* )?(id|uuid|guid)|id .*")
_SERIAL = re.compile(r"(.* )?(no|nr|number|key|serial|code|#)")


@dataclass(frozen=True)
class Column:
    """A column of the table. `values` holds floats, with NaN for missing."""

    label: Hashable
    values: Array
    levels: list[str] | None = None
    """A category's levels, which `values` index."""
    is_date: bool = False
    """If so, `values` are days since 1970."""

    @property
    def name(self) -> str:
        return str(self.label)

    @cached_property
    def codes(self) -> list[int]:
        """The levels that these rows have."""
        return np.flatnonzero(np.bincount(self.values[self.values >= 0].astype(np.intp))).tolist()

    @property
    def is_named_like_an_id(self) -> bool:
        return bool(
            _IDENTIFIER.fullmatch(_words(self.name)) or _SERIAL.fullmatch(_words(self.name))
        )

    @property
    def filled(self) -> Array:
        """With the median in each gap. A pipeline may fill the gaps itself, and keep the rows."""
        known = np.isfinite(self.values)
        return np.where(known, self.values, np.median(self.values[known]) if known.any() else 0)

    def at(self, value: float) -> str:
        """A moment in words: a date speaks for itself, and a number needs the column's name."""
        return moment(value, True) if self.is_date else f"{self.name} {moment(value, False)}"


def read_column(series: pd.Series) -> Column:
    numbers = as_numbers(series)
    if numbers is not None:
        return Column(series.name, _within_reach(numbers))
    return read_times(series) if holds_dates(series) else read_text(series)


def read_text(series: pd.Series) -> Column:
    codes, spellings = pd.factorize(series if series.dtype != object else series.astype("string"))
    # "North", "north" and "North " are one level, shown in its commonest spelling.
    tidy = [_tidy(spelling) for spelling in spellings]
    by_count = sorted(zip(np.bincount(codes[codes >= 0]).tolist(), tidy, strict=True))
    shown = {text.casefold(): text for _, text in by_count if text}
    levels = sorted(shown.values())
    places = {level.casefold(): place for place, level in enumerate(levels)}
    lookup = np.array([*(places.get(text.casefold(), np.nan) for text in tidy), np.nan])
    return Column(series.name, lookup[codes], levels)


def read_times(series: pd.Series) -> Column:
    is_date = as_numbers(series) is None
    values = _within_reach(as_times(series))
    return Column(series.name, values / SECONDS_A_DAY if is_date else values, is_date=is_date)


def as_groups(column: Column) -> Column:
    """Any column as a category. Its missing values are one more level."""
    if column.levels and not np.isnan(column.values).any():
        return column
    codes, values = pd.factorize(column.values, sort=True, use_na_sentinel=False)
    names = [
        column.levels[int(own)] if column.levels and own >= 0 else f"{own:.15g}" for own in values
    ]
    return Column(column.label, codes.astype(float), names)


def read_like(fitted: Column, series: pd.Series) -> Array:
    """New values of a fitted column. A level that was never fitted becomes -1."""
    if fitted.levels is None:
        column = read_times(series) if fitted.is_date else read_column(series)
        if np.isfinite(column.values).any() and (column.levels or column.is_date != fitted.is_date):
            kind = "dates" if fitted.is_date else "numbers"
            raise InputError(f"Column {fitted.name!r} should hold {kind}, as in the fitted data.")
        return column.values
    places = {fitted.levels[code].casefold(): code for code in fitted.codes}
    found, spellings = pd.factorize(series)
    keys = [_tidy(spelling).casefold() for spelling in spellings]
    # A file with a gap in a column of level numbers has 1.0 where the fitted data has 1.
    lookup = [places.get(k, places.get(k.removesuffix(".0"), -1)) if k else np.nan for k in keys]
    return np.array([*lookup, np.nan])[found]


def is_constant(values: Array) -> bool:
    """Also if the values differ only by rounding, as 0.1 + 0.2 does from 0.3."""
    return all(np.ptp(part) <= _ROUNDING * np.abs(part).max() for part in (values[:100], values))


def counts_rows(values: Array) -> bool:
    """Whether these are whole numbers that run on with no gap and hardly a repeat."""
    if np.any(values[:100] % 1) or np.any(values % 1):
        return False
    distinct = len(pd.unique(values))
    return bool(np.ptp(values) == distinct - 1 and distinct > 0.9 * len(values))


def is_named_identifier(series: pd.Series) -> bool:
    """Text under a name such as `order_id`, which may mix numbers and letters."""
    return (
        series.dtype.kind not in "fiubmM"
        and bool(_IDENTIFIER.fullmatch(_words(str(series.name))))
        and series.nunique() > len(series) / 2
    )


def why_not_features(candidates: Sequence[Column], target: Column) -> dict[str, str]:
    """By name, why columns that nobody asked for should stay out."""
    reasons = {own.name: _why_not(own, target, len(candidates) == 1) for own in candidates}
    large = [c for c in candidates if len(c.levels or ()) > MOST_LEVELS and not reasons[c.name]]
    for column in sorted(large, key=lambda own: len(own.codes))[1:]:  # Only one can be absorbed.
        reasons[column.name] = f"it has {len(column.codes):,} categories"
    return {name: why for name, why in reasons.items() if why}


def _why_not(column: Column, target: Column, alone: bool) -> str:
    known = ~np.isnan(column.values)
    values, words = column.values if known.all() else column.values[known], _words(column.name)
    if len(values) < len(known) / 2 and not (alone and len(values)):
        return "it is mostly empty" if len(values) else "it is empty"
    if column.levels is not None:
        if len(column.levels) > max(len(values) / 2, 3):
            return "it looks like an identifier"
        thin = len(column.levels) > max(MOST_LEVELS, len(values) / 5)
        return f"it has {len(column.levels):,} categories" if thin else ""
    if np.any(values[:100] % 1) or np.any(values % 1):
        return ""
    unique = len(pd.unique(values)) > 0.75 * len(values)
    # An order number is one of a dense run. A Reynolds number is not.
    serial = unique and _SERIAL.fullmatch(words) and np.ptp(values) < 3 * len(values)
    if _IDENTIFIER.fullmatch(words) or serial:
        return "it looks like an identifier"
    if _COUNTER.fullmatch(words):
        in_order = (
            words.startswith("unnamed") or counts_rows(values) or np.all(np.diff(values) >= 0)
        )
        return "it looks like a row index" if unique and in_order else ""
    # 1, 2, 3... may be doses or days. Then the target follows them, beyond chance.
    both = known & ~np.isnan(target.values)
    if counts_rows(values) and both.sum() >= 30 and not alone:
        follows = (
            abs(correlation(column.values[both], target.values[both])) * np.sqrt(both.sum()) > 3
        )
        return "" if follows else "it looks like a row index"
    return ""


def _tidy(level: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(level)).split())


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _within_reach(numbers: pd.Series) -> Array:
    values = numbers.to_numpy(dtype=float)
    largest = np.fmax.reduce(np.abs(values), initial=0.0)
    if largest > _LARGEST or 0 < largest < 1 / _LARGEST:
        raise InputError(
            f"Column {str(numbers.name)!r} reaches {largest:.3g}. "
            f"Change its units to bring it between {1 / _LARGEST:g} and {_LARGEST:g}."
        )
    return values
