"""From a grid of text to a frame: what is not data goes, and numbers become numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from olslab.errors import InputError
from olslab.tables.cells import (
    MISSING_VALUES,
    MISSING_WORDS,
    Cells,
    as_words,
    blanked,
    is_text,
    matching,
    present,
    tidied,
    without_missing,
)
from olslab.tables.columns import quoted
from olslab.tables.layout import Grid, is_note
from olslab.tables.numerals import AMBIGUITY, Numerals, is_number, plain_numbers, truth_values

_USUAL_MARK: dict[str | None, str] = {",": ".", "\t": ".", " ": ".", "|": ".", ";": ","}
_MAX_NOTES = 20
_TOTAL = re.compile(r"((grand )?totals?|sum|average):?", re.IGNORECASE)


def frame_of(grid: Grid, *, text: bool) -> pd.DataFrame:
    table = pa.table(grid.columns, names=grid.names)
    # Each row's position in the grid, so that a message can still name its line.
    positions = np.flatnonzero(_filled_rows(table, ("",) if text else MISSING_WORDS))
    if len(positions) < len(table):
        table = table.take(positions)
    if not text and _starts_with_units(table):
        table, positions = table[1:], positions[1:]
    table = _without_notes(table)
    table = table.select(
        [index for index, name in enumerate(grid.names) if name or _filled(table[index]).any()]
    )
    names = [name or f"Unnamed: {index}" for index, name in enumerate(table.column_names)]
    if text:
        columns = [tidied(cells) for cells in table.columns]
    else:
        columns = _typed(
            replace(
                grid,
                names=names,
                columns=table.columns,
                place=lambda row: grid.place(positions[row]),
            )
        )
    frame = pa.table(columns, names=list(map(str, range(len(names))))).to_pandas()
    frame.columns = names
    return frame


def _filled(cells: Cells, empty: Sequence[str] = ("",)) -> np.ndarray:
    if not is_text(cells):
        return present(cells)
    return ~pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(empty)).to_numpy()


def _filled_rows(table: pa.Table, empty: Sequence[str]) -> np.ndarray:
    filled = np.zeros(len(table), dtype=bool)
    for cells in table.columns:
        filled |= _filled(cells, empty)
        if filled.all():
            break
    return filled


def _values(table: pa.Table, row: int) -> list[str]:
    values = (cells[row].as_py() for cells in table.columns)
    return ["" if value is None else str(value).strip() for value in values]


def _starts_with_units(table: pa.Table) -> bool:
    """Whether the first row has only words, such as "kg", above columns of numbers."""
    if len(table) < 2:
        return False
    first, numeric = _values(table, 0), [is_number(cell) for cell in _values(table, 1)]
    if sum(numeric) < 2 or any(re.match(r"\d\d", cell) or is_number(cell) for cell in first):
        return False
    above_numbers = [
        is_numeric
        for cell, is_numeric in zip(first, numeric, strict=True)
        if cell.lower() not in MISSING_VALUES
    ]
    return sum(above_numbers) > 1 or all(above_numbers)


def _without_notes(table: pa.Table) -> pa.Table:
    """Drops the notes and the row of totals that end a report."""
    for _ in range(min(_MAX_NOTES, len(table) - 1)):
        (column, label), *others = (pair for pair in enumerate(_values(table, -1)) if pair[1])
        note = not others and table.num_columns > 1 and is_note(label)
        total = (
            _TOTAL.fullmatch(label)
            and all(is_number(value.split()[0]) or value == "-" for _, value in others)
            # Where "Total" is also further up, it is a level of a category.
            and pc.index(table[column][:-1], label).as_py() < 0
        )
        if not (note or total):
            break
        table = table[:-1]
    return table


def _typed(grid: Grid) -> list[pa.ChunkedArray]:
    read = [_read(cells) if is_text(cells) else cells for cells in grid.columns]
    marks = {grid.mark} | {column.mark for column in read if isinstance(column, Numerals)}
    unproven = []
    for index, (raw, column) in enumerate(zip(grid.columns, read, strict=True)):
        if is_text(raw) and not isinstance(column, Numerals) and column.type == pa.float64():
            if Numerals.of(without_missing(raw[:100])).mark == ".":
                marks.add(".")
            else:
                unproven.append(index)
    # Arrow reads 1.234 with a decimal point, which stands only if the file bears that out.
    if "," in marks or not grid.separator or not ("." in marks or grid.separator == ","):
        for index in unproven:
            read[index] = numerals = Numerals.of(without_missing(grid.columns[index]))
            marks.add(numerals.mark)
    marks.discard(None)
    return [
        column.numbers(_mark(column, marks, name, grid)) if isinstance(column, Numerals) else column
        for column, name in zip(read, grid.names, strict=True)
    ]


def _read(raw: Cells) -> pa.ChunkedArray | Numerals:
    """The finished column, or numerals whose decimal mark may depend on the other columns."""
    if (numbers := plain_numbers(raw)) is not None:
        return numbers
    cells = without_missing(raw)
    for read in (plain_numbers, truth_values):
        if (numbers := read(cells)) is not None:
            return numbers
    if all(map(is_number, cells[:10].drop_null().to_pylist())):
        numerals = Numerals.of(cells)
        if numerals.first_stray() is None:
            return numerals
    return as_words(raw)


def _mark(column: Numerals, marks: set[str | None], name: str, grid: Grid) -> str:
    """The decimal mark: by the column, else by the rest of the file, else by its separator."""
    position = column.first_ambiguous()
    if grid.separator is None and position is None and column.mark == ".":
        # The numbers that a workbook stores say nothing about a 1,234 typed among them.
        typed = blanked(column.cells, ~matching(column.cells, ".*,.*"))
        position = Numerals.of(typed).first_ambiguous()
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
