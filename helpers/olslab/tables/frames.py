"""From a grid of text to a frame: empty rows go, and numbers become numbers."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from olslab.errors import InputError
from olslab.tables.cells import MISSING_WORDS, Cells, blanked, matching, without_missing
from olslab.tables.columns import quoted
from olslab.tables.layout import Grid, is_note
from olslab.tables.numerals import AMBIGUITY, Numerals, plain_numbers, truth_values

_USUAL_MARK: dict[str | None, str] = {",": ".", "\t": ".", " ": ".", "|": ".", ";": ","}
_MAX_NOTES = 20


def frame_of(grid: Grid, *, text: bool) -> pd.DataFrame:
    table = pa.table(grid.columns, names=grid.names)
    table = _without_notes(_without_empty_rows(table), text=text)
    table = table.select(
        [index for index, name in enumerate(grid.names) if name or _filled(table[index]).any()]
    )
    names = [name or f"Unnamed: {index}" for index, name in enumerate(table.column_names)]
    if text:
        columns = [pc.utf8_trim_whitespace(cells) for cells in table.columns]
    else:
        columns = _typed(table.columns, names, grid)
    frame = pa.table(columns, names=list(map(str, range(len(names))))).to_pandas()
    frame.columns = names
    return frame


def _filled(cells: Cells) -> np.ndarray:
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()


def _without_empty_rows(table: pa.Table) -> pa.Table:
    keep = np.zeros(len(table), dtype=bool)
    for cells in table.columns:
        keep |= _filled(cells)
        if keep.all():
            return table
    return table.filter(keep)


def _without_notes(table: pa.Table, *, text: bool) -> pa.Table:
    """Drops the notes and the row of totals that end a report."""
    for _ in range(min(_MAX_NOTES, len(table) - 1)):
        last = [value for cells in table.columns if (value := cells[-1].as_py().strip())]
        note = len(last) == 1 and table.num_columns > 1 and is_note(last[0])
        if not (note or re.fullmatch(r"(?i)(grand )?totals?:?", last[0])):
            break
        table = table[:-1]
    return table


def _typed(columns: list[Cells], names: list[str], grid: Grid) -> list[pa.ChunkedArray]:
    read = [_read(cells) for cells in columns]
    marks = {column.mark for column in read if isinstance(column, Numerals)}
    # Arrow has read the columns that plainly have decimal points.
    if any(isinstance(column, pa.ChunkedArray) and _has_fractions(column) for column in read):
        marks.add(".")
    marks.discard(None)
    return [
        column.numbers(_mark(column, marks, name, grid)) if isinstance(column, Numerals) else column
        for column, name in zip(read, names, strict=True)
    ]


def _has_fractions(column: pa.ChunkedArray) -> bool:
    return pa.types.is_floating(column.type)


def _read(raw: Cells) -> pa.ChunkedArray | Numerals:
    """The finished column, or numerals whose decimal mark may depend on the other columns."""
    if (numbers := _clearly_plain(raw)) is not None:
        return numbers
    cells = without_missing(raw)
    for read in (_clearly_plain, truth_values):
        if (numbers := read(cells)) is not None:
            return numbers
    if Numerals.of(cells[:100]).first_stray() is None:
        numerals = Numerals.of(cells)
        if numerals.first_stray() is None:
            return numerals
    words = pc.utf8_trim_whitespace(raw)
    return blanked(words, pc.is_in(words, pa.array(MISSING_WORDS)))


def _clearly_plain(cells: Cells) -> pa.ChunkedArray | None:
    numbers = plain_numbers(cells)
    if numbers is None or not _has_fractions(numbers):
        return numbers
    return numbers if Numerals.of(cells[:100]).mark == "." else None


def _mark(column: Numerals, marks: set[str | None], name: str, grid: Grid) -> str:
    """The decimal mark: by the column, else by the rest of the file, else by its separator."""
    position = column.first_ambiguous()
    if position is None:
        return column.mark or "."
    value = column.cells[position].as_py()
    written = "." if "." in value else ","
    if grid.separator == "," and written == ".":
        if "," not in marks:
            return "."
    elif grid.separator and len(marks) == 1:
        return "." if "." in marks else ","
    # 980 beside 1.020 looks like thousands, whatever the separator.
    elif written == _USUAL_MARK.get(grid.separator) and not matching(column.cells, "[^.,]+").any():
        return written
    raise InputError(
        f"Column {quoted(name)} has {quoted(value)} on {grid.place(position)}, {AMBIGUITY}."
    )
