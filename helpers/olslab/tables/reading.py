"""Reading a file of any supported kind."""

import codecs
import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from olslab.errors import InputError
from olslab.tables import limits
from olslab.tables.delimited import read_delimited, to_utf8
from olslab.tables.frames import frame_of
from olslab.tables.parquet import read_parquet
from olslab.tables.workbooks import read_workbook


@dataclass(frozen=True)
class TableFile:
    """A file's table, and what a reader should know about how it was read."""

    frame: pd.DataFrame
    notes: list[str]


def read_file(path: str | os.PathLike[str], text: bool = False) -> TableFile:
    """The table of `read_table`, with its rows numbered from 1."""
    frame = read_table(path, text=text)
    return TableFile(frame.set_axis(frame.index + 1), [])


def read_table(path: str | os.PathLike[str], *, text: bool = False) -> pd.DataFrame:
    """The table in a CSV, TSV, Excel or Parquet file, however it was saved.

    Columns of numbers come back as numbers; dates and words stay as they are. With `text`, every
    cell is a string, and an empty one is "". Raises InputError where the file is ambiguous.
    """
    try:
        frame = _read(Path(path).expanduser(), text=text)
        if frame.empty:
            raise InputError("It has no rows below its header.")
    except InputError as error:
        raise InputError(f"Cannot read {path}. {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}. {error.strerror}.") from error
    return frame


def _read(path: Path, *, text: bool) -> pd.DataFrame:
    limits.check_limit(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
    data = path.read_bytes()
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):
        raise InputError("It is empty.")
    # The content decides, because exports often carry the wrong extension.
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or path.suffix == ".parquet"):
        return read_parquet(data, text=text)
    if data.startswith(b"PK\x03\x04"):
        return frame_of(read_workbook(data, text=text), text=text)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "It is an old (.xls) or password-protected workbook. Save it as .xlsx or CSV."
        )
    data = to_utf8(data)
    return frame_of(read_delimited(data, text=text), text=text)
