"""Tables as people save them, and their columns as numbers or times."""

from olslab.tables.columns import find_column
from olslab.tables.numbers import as_numbers
from olslab.tables.reading import TableFile, read_file, read_table
from olslab.tables.times import as_times, holds_dates

__all__ = [
    "TableFile",
    "as_numbers",
    "as_times",
    "find_column",
    "holds_dates",
    "read_file",
    "read_table",
]
