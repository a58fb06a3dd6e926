"""Excel workbooks, as a grid of text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from olslab.errors import InputError
from olslab.tables import limits
from olslab.tables.columns import quoted
from olslab.tables.layout import HEAD_ROWS, Grid, Row, find_header, grid_of, title_notes

_SHEET_ROWS = 1_048_576
_COVER_CELLS = 20


def read_workbook(data: bytes, *, text: bool) -> Grid:
    import openpyxl  # Slow to import, and most tables are not workbooks.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_limit(unpacked, limits.MAX_WORKBOOK_UNPACKED_BYTES, "bytes when unpacked")
        with warnings.catch_warnings():
            # They concern styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = _find_sheet(book)
            grid = _read_sheet(sheet, text=text)
            grid.notes[:0] = [
                f"Sheet {quoted(other.title)}, which starts with {quoted(', '.join(row.filled))}, "
                f"was left out. The table is from sheet {quoted(sheet.title)}."
                for other in book.worksheets
                if other is not sheet
                for row in islice(_rows(other, text=True), 1)
            ]
            return grid
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails with errors of every kind.
        raise InputError(
            f"It is damaged, or is not an Excel workbook ({quoted(error)}). "
            "Save it again as .xlsx or CSV."
        ) from error


def _find_sheet(book: Any) -> Any:
    """The one visible sheet that holds a table, passing over covers and notes."""
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    heads = {sheet: list(islice(_rows(sheet, text=True), HEAD_ROWS)) for sheet in sheets}
    wide = {sheet: [row for row in head if len(row.filled) > 1] for sheet, head in heads.items()}
    counted = wide if any(wide.values()) else heads
    sizes = [sum(len(row.filled) for row in counted[sheet]) for sheet in sheets]
    largest = sizes.index(max(sizes))
    tables = [
        sheet
        for index, (sheet, size) in enumerate(zip(sheets, sizes, strict=True))
        if 2 * size > sizes[largest] or (index < largest and size > _COVER_CELLS)
    ]
    if len(tables) > 1:
        raise InputError(
            f"Sheets {', '.join(quoted(sheet.title) for sheet in tables)} each hold a table. "
            "Hide all but one, or save it in a file of its own."
        )
    return (tables or sheets)[0]


def _read_sheet(sheet: Any, *, text: bool) -> Grid:
    rows = _rows(sheet, text=text)
    head = list(islice(rows, HEAD_ROWS))
    header = find_header(head)
    width = max(row.extent for row in head)
    names = header._replace(cells=(header.cells + [""] * width)[:width])
    grid = grid_of(names, (row for row in chain(head, rows) if row.line > header.line))
    grid.notes[:0] = title_notes(head, header)
    return grid


def _rows(sheet: Any, *, text: bool) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a size that is too small.
    for line, cells in enumerate(islice(sheet.iter_rows(), _SHEET_ROWS), 1):
        limits.check_limit(line * len(cells), limits.MAX_CELLS, "cells")
        row = Row(line, [_as_text(cell, as_shown=text) for cell in cells], line)
        if any(row.cells):
            yield row


def _as_text(cell: Any, *, as_shown: bool) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    if abs(value) < 1e16 and value == int(value):
        padded = as_shown and re.fullmatch("0+", cell.number_format)
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    # A fourth decimal keeps a stored 1.234 from being taken for a thousand and more.
    return repr(value) if as_shown else re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))
