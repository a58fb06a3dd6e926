"""A column of numbers or dates as a position in time."""

import re
import warnings

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from olslab.errors import InputError
from olslab.tables.cells import Cells, blanked, cells_of, matching, present
from olslab.tables.columns import cell_of
from olslab.tables.numbers import as_numbers
from olslab.tables.numerals import first

_FIX = "Write the dates with the year first, as in 2024-01-31."
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
_SHORT = r"(?:[A-Za-z]+,? )?(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b,?"
_ORDERS = {"day": r"\3-\2-\1", "month": r"\3-\1-\2", "year": r"\1-\2-\3"}
# Spellings that have a rule of their own, rewritten so that they are read in one pass.
_REWRITES = (
    (r"^(\d{4})[/.](\d\d?)[/.](\d\d?)\b", r"\1-\2-\3"),
    (r"^(\d{4})年(\d\d?)月(\d\d?)日", r"\1-\2-\3"),
    (r"^(\d\d?)[-/](\d{4})$", r"\2-\1"),
    (r"^(\d{4})M(\d\d?)$", r"\1-\2"),
    (r"^(\d{4}-W\d\d)$", r"\1-1"),
    (r"^Q([1-4])[-/ ]?(\d{4})$", r"\2Q\1"),
    (r"^(\d{4})[-/ ]Q([1-4])$", r"\1Q\2"),
    (r"^([A-Za-z]{3})-(\d\d)$", r"01-\1-\2"),
    (r"(:\d\d),(\d)", r"\1.\2"),
    (r"[\x{a0}\x{202f}]", " "),
    (r" (UTC|GMT) ?([-+]\d)", r" \2"),
)
# Without a year the parser would supply one, and would read "May" or "now" as a date.
_HAS_YEAR = (
    r"(?:.*\D)?\d{4}(?:\D.*)?|\d{8}T.*"
    r"|.*\d\d?[-/ ]?[A-Za-z]{3,}[-/ ]?\d\d(?: .*)?|.*[A-Za-z]{3,} \d\d?, \d\d"
)


def holds_dates(series: pd.Series) -> bool:
    """Whether the column holds dates or times of day."""
    sample = series.dropna().head(200)
    try:
        return as_numbers(sample) is None and bool(as_times(sample).notna().any())
    except InputError:
        return False


def as_times(series: pd.Series) -> pd.Series:
    """Numbers as they are, and dates as seconds since 1970 (UTC), with NaN for missing."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    if series.dtype.kind == "M":
        seconds = _seconds(pd.to_datetime(series, utc=True))
    elif (numbers := as_numbers(series)) is not None:
        return numbers
    else:
        seconds = _from_text(series)
    return pd.Series(seconds, index=series.index, name=series.name)


def _from_text(series: pd.Series) -> np.ndarray:
    cells = cells_of(series)
    filled = present(cells)
    if np.array_equal(matching(cells, _CLOCK), filled):
        cells = pc.binary_join_element_wise("1970-01-01", cells, " ")
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    short = matching(cells, f"{_SHORT}.*")
    seconds = _parsed(blanked(cells, short))
    if short.any():
        seconds[short] = _short_dates(series, blanked(cells, ~short))[short]
    if (position := first(filled & np.isnan(seconds))) is not None:
        raise InputError(f"{cell_of(series, position)}, which is not a date. {_FIX}")
    return seconds


def _short_dates(series: pd.Series, cells: Cells) -> np.ndarray:
    """Dates such as 01/02/2024, in the one order of day and month that the whole column allows."""
    filled = present(cells)
    day, month = _in_order(cells, "day"), _in_order(cells, "month")
    day_fails, month_fails = (first(filled & np.isnan(seconds)) for seconds in (day, month))
    if not matching(cells, r"\S*\d{4}.*").any():
        year = _in_order(cells, "year")
        # 24-01-31 is a date either way, but the wrong order scatters the column over decades.
        spans = [np.ptp(seconds[filled]) for seconds in (day, month)]
        if np.ptp(year[filled]) < min((span for span in spans if span >= 0), default=np.inf):
            raise InputError(
                f"{cell_of(series, int(filled.argmax()))}, where the year could be first or last. "
                f"{_FIX}"
            )
    if day_fails is None and month_fails is None:
        # Nobody who writes dates with full stops puts the month first.
        doubtful = first(filled & (day != month) & ~matching(cells, r"\d+\..*"))
        if doubtful is not None:
            raise InputError(
                f"{cell_of(series, doubtful)}, which is ambiguous: no date in the column shows "
                f"whether the day or the month is first. {_FIX}"
            )
    only_day, only_month = np.isnan(month) & ~np.isnan(day), np.isnan(day) & ~np.isnan(month)
    if only_day.any() and only_month.any():
        raise InputError(
            f"{cell_of(series, int(only_day.argmax()))}, with the day first. "
            f"{cell_of(series, int(only_month.argmax()))}, with the month first. {_FIX}"
        )
    return month if only_month.any() else day


def _in_order(cells: Cells, leading: str) -> np.ndarray:
    for pattern, replacement in (
        (f"^{_SHORT}", _ORDERS[leading]),
        (r"^(69|[7-9]\d)-", r"19\1-"),
        (r"^(\d\d)-", r"20\1-"),
    ):
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return _parsed(cells)


def _parsed(cells: Cells) -> np.ndarray:
    """Seconds, or NaN: by the quick formats first, and one by one only for what they leave."""
    readable = matching(cells, _HAS_YEAR) & ~matching(cells, r"\d{4}-(?:1[3-9]|[2-9]\d)-.*|[\d.]+")
    text = cells.to_pandas()
    seconds = np.full(len(text), np.nan)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for attempt in ("ISO8601", "%G-W%V-%u", "guess", "mixed"):
            left = readable & np.isnan(seconds)
            if not left.any():
                break
            spelling = _format_of(text[left].iloc[0]) if attempt == "guess" else attempt
            if spelling:
                dates = pd.to_datetime(text[left], format=spelling, errors="coerce", utc=True)
                seconds[left] = _seconds(dates)
    return seconds


def _format_of(example: str) -> str | None:
    # pandas finds no format for a two-digit year, or for 12 AM.
    date, clock = re.split(f"(?= {_CLOCK}$)|$", example)[:2]
    short_year = re.fullmatch(r"\d\d?-[A-Za-z]{3}-\d\d", date)
    spelling = "%d-%b-%y" if short_year else guess_datetime_format(date)
    if not (spelling and clock):
        return spelling
    seconds = ":%S" if clock.count(":") == 2 else ""
    return spelling + (f" %I:%M{seconds} %p" if clock[-1] in "Mm" else f" %H:%M{seconds}")


def _seconds(dates: pd.Series) -> np.ndarray:
    since_1970 = dates.dt.tz_localize(None).to_numpy() - np.datetime64(0, "s")
    return since_1970 / np.timedelta64(1, "s")
