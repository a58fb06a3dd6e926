"""Decides what each column of a table is, and turns it into columns of the design."""

import re
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing.wording import moment
from olslab.tables import as_numbers, as_times

MOST_LEVELS = 200
SECONDS_A_DAY = 86_400.0
_LARGEST = 1e100
_COUNTER = re.compile(r"(unnamed.*|index|idx|level 0|row ?(no|num|number|names?)?|no|nr|obs|#|)")
_IDENTIFIER = re.compile(r"(.* )?(id|uuid|guid)|id .*")
_SERIAL = re.compile(r"(.* )?(no|nr|number|key|serial|code|#)")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d|\d\d?([-/.])\d\d?\2\d\d"
    rf"|(\w+,? )?(\d+\w*[- ])?{_MONTH}\w*\W+\d+\W*\d",
    re.IGNORECASE,
)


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

    def at(self, value: float) -> str:
        """A moment in words: a date speaks for itself, and a number needs the column's name."""
        return moment(value, True) if self.is_date else f"{self.name} {moment(value, False)}"


@dataclass(frozen=True)
class Term:
    """A feature: one column of the design, or one for each of a category's own levels."""

    source: Column
    codes: list[int] | None = None
    """The levels that the fitted rows have."""
    has_reference: bool = True

    @property
    def own_codes(self) -> list[int]:
        return (self.codes or [])[self.has_reference :]

    @property
    def names(self) -> list[str]:
        name, levels = self.source.name, self.source.levels
        if levels is None:
            return ["intercept (column)" if name == "intercept" else name]
        return [f"{name}[{levels[code]}]" for code in self.own_codes]

    def encode(self, values: Array) -> list[Array]:
        return [values] if self.codes is None else [values == code for code in self.own_codes]


def read_column(series: pd.Series) -> Column:
    numbers = as_numbers(series)
    if numbers is not None:
        return Column(series.name, _within_reach(numbers))
    if holds_dates(series):
        return read_times(series)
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


def read_like(fitted: Column, series: pd.Series, codes: list[int] | None) -> Array:
    """New values of a fitted column. A level that is not among `codes` becomes -1."""
    if fitted.levels is None:
        column = read_times(series) if fitted.is_date else read_column(series)
        if np.isfinite(column.values).any() and (column.levels or column.is_date != fitted.is_date):
            kind = "dates" if fitted.is_date else "numbers"
            raise InputError(f"Column {fitted.name!r} should hold {kind}, as in the fitted data.")
        return column.values
    places = {fitted.levels[code].casefold(): code for code in codes or []}
    found, spellings = pd.factorize(series)
    keys = [_tidy(spelling).casefold() for spelling in spellings]
    # A file with a gap in a column of level numbers has 1.0 where the fitted data has 1.
    lookup = [places.get(k, places.get(k.removesuffix(".0"), -1)) if k else np.nan for k in keys]
    return np.array([*lookup, np.nan])[found]


def is_named_identifier(series: pd.Series) -> bool:
    """Text under a name such as `order_id`, which may mix numbers and letters."""
    return (
        series.dtype.kind not in "fiubmM"
        and bool(_IDENTIFIER.fullmatch(_words(str(series.name))))
        and series.nunique() > len(series) / 2
    )


def why_not_a_feature(column: Column, alone: bool) -> str | None:
    """Why a column that nobody asked for should stay out. `alone`: there is no other candidate."""
    values = column.values[~np.isnan(column.values)]
    if len(values) < len(column.values) / 2 and not (alone and len(values)):
        return "it is mostly empty" if len(values) else "it is empty"
    if column.levels is not None:
        if len(column.levels) > max(len(values) / 2, 3):
            return "it looks like an identifier"
        too_many = len(column.levels) > MOST_LEVELS
        return f"it has {len(column.levels):,} categories" if too_many else None
    if np.any(values[:100] % 1) or np.any(values % 1):
        return None
    words, distinct = _words(column.name), len(pd.unique(values))
    unique = distinct > 0.75 * len(values)
    # An order number is one of a dense run. A Reynolds number is not.
    serial = unique and _SERIAL.fullmatch(words) and np.ptp(values) < 3 * len(values)
    if _IDENTIFIER.fullmatch(words) or serial:
        return "it looks like an identifier"
    if words.startswith("unnamed") and unique:
        return "it looks like a row index"
    # In a short table, 1, 2, 3... is as likely to be hours or doses as a row number.
    named = bool(_COUNTER.fullmatch(words))
    counts = np.ptp(values) == distinct - 1 and (values.min() in (0, 1) or distinct >= 200)
    if unique and (named or (counts and distinct > 0.9 * len(values) and distinct >= 30)):
        by_name = named and (counts or bool(np.all(np.diff(values) >= 0)))
        return "it looks like a row index" if by_name or (counts and not alone) else None
    return None


def _tidy(level: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(level)).split())


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def holds_dates(series: pd.Series) -> bool:
    if series.dtype.kind == "M" or isinstance(series.dtype, pd.PeriodDtype):
        return True
    if series.dtype.kind in "fiubcm":
        return False
    first = series.dropna().head(20)
    return len(first) > 0 and all(_DATE.match(str(cell).strip()) for cell in first)


def _within_reach(numbers: pd.Series) -> Array:
    values = numbers.to_numpy(dtype=float)
    largest = np.fmax.reduce(np.abs(values), initial=0.0)
    if largest > _LARGEST or 0 < largest < 1 / _LARGEST:
        raise InputError(
            f"Column {str(numbers.name)!r} reaches {largest:.3g}. "
            f"Change its units to bring it between {1 / _LARGEST:g} and {_LARGEST:g}."
        )
    return values
