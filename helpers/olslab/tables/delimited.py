"""CSV, TSV and their relatives, as a grid of text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from olslab.errors import InputError
from olslab.tables.cells import MISSING_WORDS, filled, is_text
from olslab.tables.columns import quoted
from olslab.tables.layout import HEAD_ROWS, Grid, Row, find_header, grid_of, title_notes
from olslab.tables.limits import MAX_COLUMNS, check_shape
from olslab.tables.numerals import is_number
from olslab.text import decode

# On a tie the earlier wins, since commas also turn up inside values.
_SEPARATORS = "\t;|,"
_NO_SEPARATOR = "\x1f"
_HEAD_BYTES = 1_000_000


def read_delimited(data: bytes, *, text: bool) -> Grid:
    data, notes = _as_utf8(data)
    if declared := re.match(rb'"?sep=([\t -~])"?[,;\t]*(?=[\r\n])', data, re.IGNORECASE):
        separator, data = declared[1].decode(), data[declared.end() :]
    else:
        separator = _find_separator(data)
    head = _head(data, separator)
    header = find_header(head)
    if len(header.cells) > MAX_COLUMNS:  # Excel can write thousands of empty columns.
        header = header._replace(cells=header.cells[: header.extent])
    check_shape(1, len(header.cells))
    sample = [] if text else [row for row in head if row.line > header.line]
    grid = _read_regular(data, separator, header, sample) or grid_of(
        header, _body(data, separator, header), separator
    )
    grid.notes += notes + title_notes(head, header)
    return grid


def _as_utf8(data: bytes) -> tuple[bytes, list[str]]:
    advice = "Save it as CSV UTF-8, Excel (.xlsx) or Parquet."
    try:
        decoded = decode(data)
    except UnicodeError as error:
        raise InputError(f"It is not a table in a known encoding. {advice}") from error
    if decoded.guess or decoded.marked:
        data = decoded.text.encode()
    if b"\0" in data:
        raise InputError(f"It is not a table. {advice}")
    if not decoded.guess:
        return data, []
    return data, [
        f"The file is not in UTF-8, so its encoding was guessed to be {decoded.guess}. "
        "If letters look wrong, save it as CSV UTF-8."
    ]


def _head(data: bytes, separator: str) -> list[Row]:
    return list(islice(_rows(data[:_HEAD_BYTES], separator, check_quotes=False), HEAD_ROWS))


def _find_separator(data: bytes) -> str:
    """The separator that splits the most rows in a run into the same number of cells."""
    separator = max(_SEPARATORS, key=lambda candidate: _regularity(_head(data, candidate)))
    rows = _head(data, separator)
    split = [row for row in rows if len(row.cells) > 1]
    if split:
        whole = [row for row in rows if len(row.cells) == 1 and row.line > split[0].line]
        decimals = separator == "," and all(is_number(",".join(row.cells)) for row in split)
        if (len(split) > max(len(whole), 1) or split[0] is rows[0]) and not (
            decimals and split[0] is not rows[0]
        ):
            return separator
    return " " if _is_aligned(_head(data, " ")) else _NO_SEPARATOR


def _is_aligned(rows: list[Row]) -> bool:
    """Whether spaces divide columns of numbers, rather than the words in a single column."""
    numeric = [row for row in rows if sum(map(is_number, row.cells)) > 1]
    widths = {len(row.filled) for row in numeric}
    named = any(row.all_words and len(row.filled) in widths for row in rows)
    return len(widths) == 1 and named


def _regularity(rows: list[Row]) -> tuple[int, int]:
    widths = [len(row.cells) for row in rows]
    runs = [len(list(run)) for width, run in groupby(widths) if width > 1]
    return sum(width > 1 for width in widths), max(runs, default=0)


def _rows(data: bytes, separator: str, *, check_quotes: bool = True) -> Iterator[Row]:
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        # The head of a file may end in the middle of a character.
        for line in io.TextIOWrapper(io.BytesIO(data), "utf-8", errors="ignore", newline=""):
            lines.append(line)
            yield line

    records = csv.reader(remembered(), delimiter=separator, skipinitialspace=True)
    try:
        for number, record in enumerate(records, 1):
            if check_quotes and len(lines) > 1:
                # A stray quotation mark would swallow the rows below it.
                list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            cells = [cell.strip() for cell in record]
            if separator == " " and cells[:1] == ["#"]:  # As NumPy writes a header.
                del cells[0]
            if any(cells):
                yield Row(number, cells, records.line_num)
            lines.clear()
    except csv.Error as error:
        line = records.line_num - len(lines) + 1
        if not check_quotes and line > 1:
            return
        if '"' not in lines[0]:
            raise InputError(f"Line {line} is too long to be a row of a table.") from error
        raise InputError(
            f"Line {line} ({quoted(lines[0].strip())}) has a quotation mark that is not closed. "
            "Close it or remove it."
        ) from error


def _body(data: bytes, separator: str, header: Row) -> Iterator[Row]:
    for row in _rows(data, separator):
        if row.line <= header.line:
            continue
        if len(row.cells) > len(header.cells) and row.extent > header.extent:
            raise InputError(
                f"Row {row.number - header.number} below the header "
                f"({quoted(separator.join(row.cells))}) has {row.extent} values, but the header "
                f"names {header.extent} columns. Name every column, and put quotation marks "
                f"around a value that contains {separator!r}."
            )
        yield row


def _read_regular(data: bytes, separator: str, header: Row, sample: list[Row]) -> Grid | None:
    """The quick way, for a file with one line for each row and the same cells on each.

    Columns that are plain numbers in `sample` are parsed as numbers straight away.
    """
    if separator == " ":
        return None
    keys = [str(index) for index in range(len(header.cells))]
    mark, number_types = _number_types(sample, keys)
    # Empty lines at the end are common, and slow to tell from rows of NA.
    end = len(data) - len(data[-100:]) + len(data[-100:].rstrip(b"\r\n"))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[:end]),
            pyarrow.csv.ReadOptions(skip_rows=header.line, column_names=keys),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(keys, pa.string()) | number_types,
                decimal_point=mark or ".",
                null_values=MISSING_WORDS,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return _read_regular(data, separator, header, []) if number_types else None
    check_shape(*table.shape)
    # A line break in a cell may be a stray quotation mark, and Arrow misses one after a space.
    if b'"' in data and any(
        pc.any(pc.match_substring_regex(cells, '[\r\n]|^ +"')).as_py()
        for cells in table.columns
        if is_text(cells)
    ):
        return None
    empty = np.ones(len(table), dtype=bool)
    for cells in table.columns:
        if empty.any():
            empty &= ~filled(cells)
    if empty.any() and number_types:
        # Among numbers Arrow reads NA and an empty cell alike, but a row of NA stays.
        lines, blanks = data.splitlines(), f'{separator}" \t'.encode()
        empty[empty] = [not lines[header.line + row].strip(blanks) for row in np.flatnonzero(empty)]
    columns = (table.filter(~empty) if empty.any() else table).columns
    return Grid(header.cells, columns, np.flatnonzero(~empty) + 1, [], separator, mark)


def _number_types(sample: list[Row], keys: list[str]) -> tuple[str | None, dict[str, pa.DataType]]:
    """The decimal mark that a sample proves, and the types of its columns of plain numbers."""
    mark, types = None, {}
    for key, cells in zip(keys, zip(*(row.cells for row in sample), strict=False), strict=False):
        values = " ".join(cell for cell in cells if cell not in MISSING_WORDS)
        if re.fullmatch(r"[-\d ]+", values):
            types[key] = pa.int64()
        elif re.fullmatch(r"[-+\deE ,]+|[-+\deE .]+", values):
            # Thousands come in threes, and never after a lone zero.
            proof = re.search(r"([.,])(?:\d\d?|\d{4,})\b|(?<![\d.,])0([.,])", values)
            if proof and (mark := mark or proof[1] or proof[2]) in values:
                types[key] = pa.float64()
    return mark, types
