"""Writes rows as CSV or Excel, in which text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from olslab.text import one_line
from olslab_teach.course import write_whole

Value = str | float | None


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    """As Excel if the name ends in .xlsx. `None` is an empty cell."""
    table = ([_inert(value) for value in row] for part in ([header], rows) for row in part)
    if path.suffix.casefold() == ".xlsx":
        import openpyxl

        workbook, packed = openpyxl.Workbook(write_only=True), io.BytesIO()
        sheet = workbook.create_sheet("Grades")
        for row in table:
            sheet.append(row)
        workbook.save(packed)
        write_whole(path, packed.getvalue())
    else:
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(table)
        write_whole(path, text.getvalue().encode())


def _inert(value: Value) -> Value:
    if isinstance(value, str):
        text = one_line(value)
        return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
    if value is None:
        return None
    return int(value) if float(value).is_integer() else round(value, 4)
