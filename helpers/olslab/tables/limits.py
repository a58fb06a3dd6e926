"""How large a table may be."""

from olslab.errors import InputError

MAX_FILE_BYTES = 2_000_000_000
MAX_PARQUET_UNPACKED_BYTES = 2_000_000_000
MAX_WORKBOOK_UNPACKED_BYTES = 500_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(
            f"It has {amount:,} {unit}, and the limit is {limit:,}. "
            "Save only the rows and columns that you need."
        )


def check_shape(rows: int, columns: int) -> None:
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells")
