"""Columns of text cells, held in Arrow so that a million are handled at once."""

import unicodedata
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Cells: TypeAlias = pa.ChunkedArray

# Among words only these are missing: "None", "Na" and "-" can be levels of a category.
MISSING_WORDS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N")
MISSING_VALUES = frozenset(
    {word.lower() for word in MISSING_WORDS}
    | {"none", "nil", "missing", "n.a.", "#na", "#nv", "-nan", "-", "--", "–", "—", "?", "."}
)


def is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type)


def cells_of(series: pd.Series) -> Cells:
    """Any column as trimmed text, with null for every spelling of missing."""
    text = pa.table({"text": pa.array(series.astype("string"))})["text"]
    return without_missing(text.cast(pa.string()))


def tidied(cells: Cells) -> Cells:
    """Trimmed, and with each accented letter as one character, however the system stores it."""
    cells = pc.utf8_trim_whitespace(cells)
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    distinct = cells.unique()
    composed = [unicodedata.normalize("NFC", cell) for cell in distinct.to_pylist()]
    return pc.take(pa.array(composed, pa.string()), pc.index_in(cells, distinct))


def as_words(cells: Cells) -> Cells:
    words = tidied(cells)
    return blanked(words, pc.is_in(words, pa.array(MISSING_WORDS)))


def without_missing(cells: Cells) -> Cells:
    cells = pc.utf8_trim_whitespace(cells)
    return blanked(cells, pc.is_in(pc.ascii_lower(cells), pa.array(MISSING_VALUES)))


def filled(cells: Cells) -> np.ndarray:
    """Which cells hold more than spaces."""
    if not is_text(cells):
        return present(cells)
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()


def blanked(cells: Cells, where: pa.ChunkedArray) -> Cells:
    return pc.if_else(where, pa.scalar(None, cells.type), cells)


def matching(cells: Cells, pattern: str) -> np.ndarray:
    """Which cells are, as a whole, of this pattern."""
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").fill_null(False).to_numpy()


def present(cells: Cells) -> np.ndarray:
    return cells.is_valid().to_numpy()
