"""Finding a column by the name that someone typed, and pointing at one of its cells."""

import difflib
import unicodedata
from collections.abc import Hashable, Sequence

import pandas as pd

from olslab.errors import InputError


def find_column(frame: pd.DataFrame, name: Hashable) -> Hashable:
    """The frame's own label for `name`, whatever its letter case and spacing."""
    labels = list(frame.columns)
    matches = [label for label in labels if str(label) == str(name)]
    matches = [label for label in matches if type(label) is type(name)] or matches
    matches = matches or [label for label in labels if _folded(label) == _folded(name)]
    if len(matches) == 1:
        return matches[0]
    if len(set(matches)) == 1:
        raise InputError(f"{len(matches)} columns are named {quoted(name)}. Rename all but one.")
    if matches:
        raise InputError(f"{quoted(name)} could mean any of {_listed(matches)}. Type it exactly.")
    by_folded = {_folded(label): label for label in labels}
    close = difflib.get_close_matches(_folded(name), by_folded, n=1)
    close = close or [key for key in by_folded if key.startswith(f"{_folded(name)} ")]
    suggestion = f" Did you mean {quoted(by_folded[close[0]])}?" if close else ""
    raise InputError(
        f"There is no column {quoted(name)}.{suggestion} The columns are {_listed(labels)}."
    )


def quoted(value: object) -> str:
    """A user's text for a message: short, on one line, and with no control characters."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def cell_of(series: pd.Series, position: int) -> str:
    """Words that say which cell this is and what it holds, to open a message."""
    column = "The column" if series.name is None else f"Column {quoted(series.name)}"
    if series.index.equals(pd.RangeIndex(len(series))):
        row = f"row {position + 1} (counting from 1)"
    else:
        row = f"row {series.index[position]}"
    return f"{column} has {quoted(series.iloc[position])} in {row}"


def _folded(label: Hashable) -> str:
    # NumPy puts "# " before the first name of a header.
    text = unicodedata.normalize("NFKC", str(label)).casefold().removeprefix("# ")
    return " ".join(text.replace("_", " ").split())


def _listed(labels: Sequence[Hashable]) -> str:
    more = f" and {len(labels) - 20} more" if len(labels) > 20 else ""
    return ", ".join(map(quoted, labels[:20])) + more
