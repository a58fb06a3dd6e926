"""From a grid of text to a frame: what is not data goes, and numbers become numbers."""

import re
from dataclasses import replace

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
    filled,
    is_text,
    matching,
    tidied,
    without_missing,
)
from olslab.tables.columns import quoted
from olslab.tables.layout import Grid, is_note
from olslab.tables.numerals import AMBIGUITY, Numerals, is_number, plain_numbers

_USUAL_MARK: dict[str | None, str] = {",": ".", "\t": ".", " ": ".", "|": ".", ";": ","}
_MAX_NOTES = 20
_TOTAL = re.compile(r"((grand )?totals?|sum|average):?", re.IGNORECASE)


def frame_of(grid: Grid, *, text: bool) -> tuple[pd.DataFrame, list[str]]:
    """The frame, indexed by row number, and the notes on what was left out."""
    table = pa.table(grid.columns, names=grid.names)
    start = int(not text and _starts_with_units(table))
    left_out = {0: "a row of units"} if start else {}
    stop = len(table)
    while stop > max(start + 1, len(table) - _MAX_NOTES) and (kind := _ending(table[start:stop])):
        stop -= 1
        left_out[stop] = kind
    notes = [
        f"Row {grid.rows[row]} was left out, because it looks like {kind}: "
        f"{quoted(', '.join(filter(None, _values(table, row))))}."
        for row, kind in sorted(left_out.items())
    ]
    table, rows = table[start:stop], grid.rows[start:stop]
    table = table.select(
        [index for index, name in enumerate(grid.names) if name or filled(table[index]).any()]
    )
    names = [name or f"Unnamed: {index}" for index, name in enumerate(table.column_names)]
    if text:
        columns = [tidied(cells) for cells in table.columns]
    else:
        columns = _typed(replace(grid, names=names, columns=table.columns, rows=rows))
    frame = pa.table(columns, names=list(map(str, range(len(names))))).to_pandas()
    return frame.set_axis(names, axis="columns").set_axis(rows), grid.notes + notes


def _values(table: pa.Table, row: int) -> list[str]:
    values = (cells[row].as_py() for cells in table.columns)
    return ["" if value is None else str(value).strip() for value in values]


def _starts_with_units(table: pa.Table) -> bool:
    """Whether the first row has only words, such as "kg", above columns of numbers."""
    rows = (_values(table, row) for row in range(1, min(len(table), 20)))
    below = next((row for row in rows if not MISSING_VALUES.issuperset(map(str.lower, row))), [])
    first = _values(table, 0) if below else []
    if set(first) <= set(MISSING_WORDS):
        return False
    numeric = [is_number(cell) for cell in below]
    if sum(numeric) < 2 or any(re.match(r"\d\d", cell) or is_number(cell) for cell in first):
        return False
    above_numbers = [
        is_numeric
        for cell, is_numeric in zip(first, numeric, strict=True)
        if cell.lower() not in MISSING_VALUES
    ]
    return sum(above_numbers) > 1 or all(above_numbers)


def _ending(table: pa.Table) -> str | None:
    """What the last row is, if it is one of those that end a report."""
    cells = [pair for pair in enumerate(_values(table, -1)) if pair[1]]
    if not cells:
        return None
    (column, label), *others = cells
    if not others and table.num_columns > 1 and is_note(label):
        return "a note"
    total = (
        _TOTAL.fullmatch(label)
        and all(is_number(value.split()[0]) or value == "-" for _, value in others)
        # Where "Total" is also further up, it is a level of a category.
        and pc.index(table[column][:-1], label).as_py() < 0
    )
    return "a row of totals" if total else None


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
    head = without_missing(raw[:10]).drop_null()
    if plain_numbers(head) is None and not all(map(is_number, head.to_pylist())):
        return as_words(raw)
    cells = without_missing(raw)
    if (numbers := plain_numbers(cells)) is not None:
        return numbers
    numerals = Numerals.of(cells)
    return numerals if numerals.first_stray() is None else as_words(raw)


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
        f"Column {quoted(name)} has {quoted(value)} in row {grid.rows[position]}, {AMBIGUITY}."
    )
