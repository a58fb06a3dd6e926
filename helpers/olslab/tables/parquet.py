"""Parquet files, whose columns already have names and types."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from olslab.errors import InputError
from olslab.tables import limits
from olslab.tables.cells import tidied
from olslab.tables.columns import quoted


def read_parquet(data: bytes, *, text: bool) -> tuple[pd.DataFrame, list[str]]:
    try:
        _check_size(data)
        frame = ParquetFile(pa.BufferReader(data)).read().to_pandas(integer_object_nulls=text)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"It is a damaged Parquet file ({quoted(error)}). Save it again."
        ) from error
    # A named index, often the date, is a column to whoever saved it.
    named = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(named).rename(columns=lambda name: str(name).strip())
    notes = []
    if len(frame) and not frame.index.equals(pd.RangeIndex(len(frame))):
        notes.append(f"The row labels, which start with {quoted(frame.index[0])}, were left out.")
    frame = frame.reset_index(drop=True)
    frame = frame.apply(_as_text) if text else frame
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), notes


def _as_text(series: pd.Series) -> pd.Series:
    cells = series.astype("string").fillna("").tolist()
    return tidied(pa.chunked_array([cells], pa.string())).to_pandas()


def _check_size(data: bytes) -> None:
    file = ParquetFile(pa.BufferReader(data))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    parts = [group.column(index) for group in groups for index in range(group.num_columns)]
    limits.check_limit(sum(part.num_values for part in parts), limits.MAX_CELLS, "cells")
    size = sum(part.total_uncompressed_size for part in parts)
    if size <= limits.MAX_PARQUET_UNPACKED_BYTES:
        # A text that many rows share is stored once, so the file understates its size.
        texts = [field.name for field in file.schema_arrow if _is_text(field.type)]
        shared = ParquetFile(pa.BufferReader(data), read_dictionary=texts).read(texts)
        for chunk in (chunk for column in shared.columns for chunk in column.chunks):
            lengths = pc.binary_length(chunk.dictionary).take(chunk.indices)
            size += max(pc.sum(lengths, min_count=0).as_py() - chunk.nbytes, 0)
    limits.check_limit(size, limits.MAX_PARQUET_UNPACKED_BYTES, "bytes when unpacked")


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
