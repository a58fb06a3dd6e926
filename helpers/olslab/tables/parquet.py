"""Parquet files, whose columns already have names and types."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from olslab.errors import InputError
from olslab.tables import limits
from olslab.tables.columns import quoted


def read_parquet(data: bytes, *, text: bool) -> pd.DataFrame:
    try:
        metadata = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
        _check_unpacked(sum(group.total_byte_size for group in groups))
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(data)).read()
        frame = table.to_pandas(integer_object_nulls=text)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"It is a damaged Parquet file ({quoted(error)}). Save it again."
        ) from error
    # A named index, often the date, is a column to whoever saved it.
    named = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(named).reset_index(drop=True).dropna(how="all", ignore_index=True)
    frame = frame.rename(columns=lambda name: str(name).strip())
    if text:
        return frame.astype("string").fillna("").apply(lambda cells: cells.str.strip()).astype(str)
    return frame


def _check_unpacked(size: int) -> None:
    limits.check_limit(size, limits.MAX_PARQUET_UNPACKED_BYTES, "bytes when unpacked")
