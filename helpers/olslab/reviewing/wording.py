"""Numbers and names as they stand in the review's sentences."""

import math
from collections.abc import Iterable

import numpy as np


def number(value: float | None, digits: int = 3) -> str:
    if value is None or not math.isfinite(value):
        return "n/a"
    if max(1000, 10 ** (digits - 1)) <= abs(float(f"{value:.{digits}g}")) < 1e7:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}"


def percent(share: float) -> str:
    """Whole per cent, with more digits where rounding would say none or all."""
    edge = min(abs(share), abs(1 - share))
    decimals = 0 if edge >= 0.03 or edge < 5e-7 else min(-math.floor(math.log10(edge * 100)), 4)
    return f"{100 * share:,.{max(decimals, int(5e-7 <= edge < 0.03))}f}%"


def times(ratio: float) -> str:
    return "over 1,000 times" if ratio > 1000 else f"{number(ratio, 2)} times"


def listed(items: Iterable[object], most: int = 6, total: int = 0) -> str:
    """`total` is their number, if `items` are only the first of them."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{(total or len(words)) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(names: Iterable[str]) -> str:
    return listed(f"'{name}'" for name in names)


def rows_named(labels: list[object], total: int = 0) -> str:
    return f"{'row' if len(labels) == 1 else 'rows'} {listed(labels, 10, total)}"


def moment(value: float, is_date: bool) -> str:
    """A value of a column, which for dates is in days since 1970."""
    if not is_date:
        return f"{value:.{10 if abs(value) >= 1e5 else 5}g}"
    stamp = np.datetime64(round(value * 1440), "m")
    return str(stamp).replace("T", " ").removesuffix(" 00:00")


def r_squared(value: float) -> str:
    """Enough digits to show how far it is from 1."""
    decimals = 1 - math.floor(math.log10(1 - value)) if 0.99 <= value < 1 - 5e-7 else 2
    return f"{value:.{decimals}f}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else number(value, 2)


def sampling(used: int, rows: int) -> str:
    """A sentence for the summary of a check that used only some of the rows."""
    return f" Judged on a sample of {used:,} rows." if used < rows else ""
