"""Reading a file of any supported kind."""

import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from olslab.errors import InputError
from olslab.tables import limits
from olslab.tables.delimited import read_delimited
from olslab.tables.frames import frame_of
from olslab.tables.workbooks import read_workbook


@dataclass(frozen=True)
class TableFile:
    """A file's table, and how it was read."""

    frame: pd.DataFrame
    """Its index counts the file's rows from 1 below the header, the empty and left-out ones too."""
    notes: list[str]
    """A sentence for each thing that was left out or guessed."""


def read_file(path: str | os.PathLike[str], text: bool = False) -> TableFile:
    """The table in a CSV, TSV, Excel or Parquet file, however it was saved.

    Columns of numbers come back as numbers; dates and words stay as they are. With `text`, every
    cell is a string, and an empty one is "". Raises InputError where the file is ambiguous.
    """
    try:
        frame, notes = _read(Path(path).expanduser(), text=text)
        if frame.empty:
            raise InputError("It has no rows below its header.")
    except InputError as error:
        raise InputError(f"Cannot read {path}. {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}. {error.strerror}.") from error
    return TableFile(frame, notes)


def read_table(path: str | os.PathLike[str], *, text: bool = False) -> pd.DataFrame:
    """The frame of `read_file`, with a plain index from 0."""
    return read_file(path, text).frame.reset_index(drop=True)


def _read(path: Path, *, text: bool) -> tuple[pd.DataFrame, list[str]]:
    limits.check_limit(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
    data = path.read_bytes()
    # The content decides, because exports often carry the wrong extension.
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or path.suffix == ".parquet"):
        from olslab.tables.parquet import read_parquet  # Slow to import.

        return read_parquet(data, text=text)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "It is an old (.xls) or password-protected workbook. Save it as .xlsx or CSV."
        )
    read = read_workbook if data.startswith(b"PK\x03\x04") else read_delimited
    return frame_of(read(data, text=text), text=text)
