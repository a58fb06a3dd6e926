"""CSV, TSV and their relatives, as a grid of text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby, islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from olslab.errors import InputError
from olslab.tables.columns import quoted
from olslab.tables.layout import HEAD_ROWS, Grid, Row, find_header, grid_of
from olslab.tables.limits import check_shape
from olslab.tables.numerals import is_number

# On a tie the earlier wins, since commas also turn up inside values.
_SEPARATORS = "\t;|,"
_NO_SEPARATOR = "\x1f"
_HEAD_BYTES = 1_000_000


def to_utf8(data: bytes) -> bytes:
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError("It is not a table. Save it as CSV UTF-8, Excel (.xlsx) or Parquet.")
    return str(text).encode()


def read_delimited(data: bytes) -> Grid:
    """The grid in UTF-8 text."""
    if declared := re.match(rb'"?sep=([\t -~])"?[,;\t]*(?=[\r\n])', data, re.IGNORECASE):
        separator, data = declared[1].decode(), data[declared.end() :]
    else:
        separator = _find_separator(data)
    header = find_header(_head(data, separator))
    check_shape(1, len(header.cells))
    return _read_regular(data, separator, header) or grid_of(
        header, _body(data, separator, header), separator
    )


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
    spaced = _head(data, " ")
    aligned = len(spaced) > 1 and all(
        sum(map(is_number, row.cells)) > 1 and not is_number(" ".join(row.filled))
        for row in spaced[len(spaced) // 2 :]
    )
    return " " if aligned else _NO_SEPARATOR


def _regularity(rows: list[Row]) -> tuple[int, int]:
    widths = [len(row.cells) for row in rows]
    runs = [len(list(run)) for width, run in groupby(widths) if width > 1]
    return sum(width > 1 for width in widths), max(runs, default=0)


def _rows(data: bytes, separator: str, *, check_quotes: bool = True) -> Iterator[Row]:
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(data), "utf-8", errors="ignore", newline=""):
            lines.append(line)
            yield line

    number = 1
    try:
        for record in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
            if check_quotes and len(lines) > 1:
                # A stray quotation mark would swallow the rows below it.
                list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield Row(number, cells)
            number += len(lines)
            lines.clear()
    except csv.Error as error:
        if not check_quotes and number > 1:
            return
        if '"' not in lines[0]:
            raise InputError(f"Line {number} is too long to be a row of a table.") from error
        raise InputError(
            f"Line {number} ({quoted(lines[0].strip())}) has a quotation mark that is not closed. "
            "Close it or remove it."
        ) from error


def _body(data: bytes, separator: str, header: Row) -> Iterator[Row]:
    for row in _rows(data, separator):
        if row.line <= header.line:
            continue
        if len(row.cells) > len(header.cells) and row.extent > header.extent:
            raise InputError(
                f"Line {row.line} ({quoted(separator.join(row.cells))}) has {row.extent} values, "
                f"but the header on line {header.line} names {header.extent} columns. Name every "
                f"column, and put quotation marks around a value that contains {separator!r}."
            )
        yield row


def _read_regular(data: bytes, separator: str, header: Row) -> Grid | None:
    """The quick way, for a file with one line for each row and the same cells on each."""
    has_quotes = b'"' in data
    if separator == " " or (has_quotes and f'{separator} "'.encode() in data):
        return None
    if any("\n" in name or "\r" in name for name in header.cells):
        return None
    keys = [str(index) for index in range(len(header.cells))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(skip_rows=header.line, column_names=keys),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(keys, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    check_shape(*table.shape)
    if has_quotes and any(
        pc.any(pc.match_substring_regex(cells, "[\r\n]")).as_py() for cells in table.columns
    ):
        return None

    def place(position: int) -> str:
        return f"line {next(islice(_body(data, separator, header), position, None)).line}"

    return Grid(header.cells, table.columns, place, separator)
