"""A column of any type as numbers."""

import numpy as np
import pandas as pd
from pandas.api import types

from olslab.errors import InputError
from olslab.tables.cells import cells_of
from olslab.tables.columns import cell_of
from olslab.tables.numerals import AMBIGUITY, Numerals, first, plain_numbers, without_unit

# Up to this many levels, such as 1, 2 and "3+", a declared category is taken at its word.
_FEW_LEVELS = 10


def as_numbers(series: pd.Series) -> pd.Series | None:
    """The column as floats with NaN for missing, or None if it is a category or holds dates.

    Raises InputError for a stray word or an infinity among numbers.
    """
    if isinstance(series.dtype, pd.CategoricalDtype):
        if series.nunique() > _FEW_LEVELS:
            _from_text(series)
        return None
    if series.dtype.kind == "M":
        return None
    if series.dtype.kind == "m":
        return series.dt.total_seconds().astype(float)
    if types.is_numeric_dtype(series) and series.dtype.kind != "c":
        values = series.to_numpy(dtype=float, na_value=np.nan)
    elif (parsed := _from_text(series)) is not None:
        values = parsed.astype(float)
    else:
        return None
    if (position := first(np.isinf(values))) is not None:
        raise InputError(
            f"{cell_of(series, position)}, which is not a finite number. "
            "Correct it, or empty the cell."
        )
    return pd.Series(values, index=series.index, name=series.name)


def _from_text(series: pd.Series) -> np.ndarray | None:
    if series.dtype.kind == "c":
        raise InputError(f"{cell_of(series, 0)}, a complex number. Use real numbers.")
    cells = cells_of(series)
    if (numbers := plain_numbers(cells)) is not None:
        return numbers.to_numpy()
    numerals = Numerals.of(without_unit(cells))
    if not numerals.mostly_numbers():
        return None
    if (position := numerals.first_stray()) is not None:
        raise InputError(
            f"{cell_of(series, position)}, which is not a number like the rest. "
            "Correct it, or empty the cell."
        )
    if (position := numerals.first_ambiguous()) is not None:
        raise InputError(f"{cell_of(series, position)}, {AMBIGUITY}.")
    return numerals.numbers(numerals.mark or ".").to_numpy()
