"""Where the table is among a file's rows: below any title, and above any notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from statistics import median_high
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from olslab.errors import InputError
from olslab.tables.cells import MISSING_VALUES, Cells
from olslab.tables.columns import quoted
from olslab.tables.limits import check_shape
from olslab.tables.numerals import is_number

HEAD_ROWS = 200
"""The separator and the header are found from this many rows that are not empty."""


class Row(NamedTuple):
    """A row that is not empty, with its cells trimmed."""

    number: int
    """Counts from 1 at the top of the file, as a spreadsheet does."""
    cells: list[str]
    line: int
    """The line on which it ends, which is further down if cells hold line breaks."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def extent(self) -> int:
        """The number of cells up to the last that holds something."""
        return max(index for index, cell in enumerate(self.cells, 1) if cell)

    @property
    def all_words(self) -> bool:
        return not any(is_number(cell) or cell.lower() in MISSING_VALUES for cell in self.filled)


@dataclass
class Grid:
    """The header and the cells below it, which are text unless they were plainly numbers."""

    names: list[str]
    columns: list[Cells]
    rows: np.ndarray
    """The number of each row, from 1 below the header. Empty rows are counted but not held."""
    notes: list[str]
    separator: str | None = None
    mark: str | None = None
    """The decimal mark of the columns that were read as numbers already."""


def find_header(rows: Sequence[Row]) -> Row:
    """The first row that is as wide as the table, and is no title."""
    if not rows:
        raise InputError("It is empty.")
    wide = [row for row in rows if len(row.filled) > 1]
    if not wide:
        return _lone_header(rows)
    extent = median_high(row.extent for row in wide)
    filled = median_high(len(row.filled) for row in wide)
    full = [row for row in rows if row.extent >= extent and 2 * len(row.filled) >= filled]
    full = _below_details(full)
    while len(full) > 1 and _is_title(full[0], full[1], rows):
        full.pop(0)
    header = full[0]
    if _is_data(header, [row for row in rows if row.line > header.line]):
        above = [row for row in rows if row.line < header.line and row.all_words]
        if above and len(above[-1].filled) > 1:
            return above[-1]
        raise _no_header(header)
    return header


def _below_details(rows: list[Row]) -> list[Row]:
    """Passes over lines such as "Runs, 5", which are as wide as a table of two columns."""
    for index, row in enumerate(rows):
        if sum(map(is_number, row.cells)) > 1:
            details = rows[: max(index - 1, 0)]
            has_details = row.extent == 2 and not all(detail.all_words for detail in details)
            if has_details and _names_numbers(rows[index - 1], rows[index:]):
                return rows[index - 1 :]
            break
    return rows


def _lone_header(rows: Sequence[Row]) -> Row:
    """In a single column a title is as wide as the header, so its wording must tell."""
    for index, (row, following) in enumerate(pairwise(rows)):
        text = row.filled[0]
        if is_number(text):
            raise _no_header(row)
        set_apart = following.number > row.number + 1 and len(text.split()) > 2
        above_header = _names_numbers(following, rows[index + 2 :])
        if not following.all_words or not (set_apart or above_header or is_note(text)):
            return row
    return rows[0]


def is_note(text: str) -> bool:
    """Whether a lone cell is a remark or a rule, as no value or person's name would be."""
    words = len(text.split())
    sentence = words > 6 or (words > 2 and re.search(r"\d|^[A-Z].* [a-z]+\.?$", text) is not None)
    return sentence or re.match(r"#[ #]|//|```|[-=_*]{3}|.*:( |$)", text) is not None


def _is_title(row: Row, following: Row, rows: Sequence[Row]) -> bool:
    """Whether a row as wide as the table is a title all the same, such as "Sales, 2024"."""
    if re.match("#.|.*:$", row.filled[0]) and following.all_words:
        return True
    below = [other for other in rows if other.line > following.line]
    set_apart = following.number > row.number + 1
    if not _names_numbers(following, below):
        # Above a table of words, only a number as in "Stats 101" gives a title away.
        numbered = [re.search(r"\b\d+\b", " ".join(one.cells)) for one in (row, following)]
        return set_apart and bool(below) and bool(numbered[0]) and not numbered[1]
    return set_apart or not row.all_words or len(row.filled) < len(following.filled)


def _names_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row has names above columns of numbers. One s123 among student ids is no name."""
    names = [row.cells[index] for index in _numeric_columns(below) if index < len(row.cells)]
    return row.all_words and (len(names) > 1 or any(not re.search(r"\d", name) for name in names))


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    columns = zip(*(row.cells for row in rows[:5]), strict=False)
    return [index for index, cells in enumerate(columns) if all(map(is_number, cells))]


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    cells = [row.cells[index] for index in _numeric_columns(below) if index < len(row.cells)]
    if not cells or not all(map(is_number, cells)):
        return False
    # Columns may be named 0, 1, 2 or 2023, 2024.
    counts_up = all(
        left.isdecimal() and right.isdecimal() and float(right) == float(left) + 1
        for left, right in pairwise(cells)
    )
    return not (len(cells) > 1 and counts_up)


def _no_header(row: Row) -> InputError:
    return InputError(
        f"Line {row.line} starts the table with values ({quoted(', '.join(row.filled))}). "
        "Put a header above it, with a name for each column."
    )


def title_notes(head: Sequence[Row], header: Row) -> list[str]:
    above = [", ".join(row.filled) for row in head if row.number < header.number]
    rows = (
        "The row above the header was"
        if len(above) == 1
        else f"{len(above)} rows above the header were"
    )
    return [f"{rows} left out as a title or notes: {quoted(' / '.join(above))}."] if above else []


def grid_of(header: Row, body: Iterable[Row], separator: str | None = None) -> Grid:
    """Lines up rows of any length under their header."""
    width, body = len(header.cells), iter(body)
    check_shape(1, width)
    numbers: list[int] = []
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    notes: list[str] = []
    while batch := list(islice(body, 500)):
        numbers += [row.number - header.number for row in batch]
        check_shape(len(numbers), width)
        columns = zip_longest(header.cells, *(row.cells for row in batch), fillvalue="")
        for (_, *cells), column in zip_longest(columns, chunks):
            if column is not None:
                column.append(pa.array(cells, pa.string()))
            elif any(cells) and not notes:
                row, cell = next(pair for pair in zip(batch, cells, strict=True) if pair[1])
                notes.append(
                    "Cells to the right of the table were left out, such as "
                    f"{quoted(cell)} in row {row.number - header.number}."
                )
    arrays = [pa.chunked_array(column, pa.string()) for column in chunks]
    return Grid(header.cells, arrays, np.array(numbers, dtype=int), notes, separator)
