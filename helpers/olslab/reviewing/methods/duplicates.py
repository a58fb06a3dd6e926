"""Tells rows that were entered twice from rows that tie by chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.columns import counts_rows
from olslab.reviewing.subject import Subject

_NEIGHBOURS = 20


@dataclass(frozen=True)
class Duplicates:
    rows: Array
    """Each row that repeats an earlier one."""
    by_chance: int
    share: float
    """Of the rows, those that chance does not account for."""


def find_duplicates(subject: Subject) -> Duplicates:
    """Rows must agree in the unused columns too.

    The chance figure comes from swapping targets between rows with a like prediction.
    """
    none, least = np.empty(0, int), max(thresholds.DUPLICATES_WARN * len(subject), 3)
    columns = [own.values for own in subject.variables.values()]
    if pd.Series(row_keys([subject.y, *columns[:2]])).duplicated().sum() < least:
        return Duplicates(none, 0, 0.0)
    more = [own.values for own in (*subject.unused.values(), subject.group, subject.time) if own]
    # A copied row gets a new row number.
    keys = row_keys([0 * subject.y, *columns, *(own for own in more if not counts_rows(own))])
    rows = np.flatnonzero(pd.DataFrame({"key": keys, "y": subject.y}).duplicated())
    random = np.random.default_rng(0)
    order = np.lexsort((random.permutation(len(keys)), subject.fitted))
    blocks = np.arange(len(order)) // _NEIGHBOURS
    swapped = order[np.lexsort((random.permutation(len(order)), blocks))]
    guesses = [subject.y[swapped]]
    if (
        step := subject.resolution
    ):  # Where predictions are far apart, only residuals can be swapped.
        guesses.append(
            np.round(
                (subject.fitted[order] + (subject.y - subject.fitted)[swapped] - subject.y[0])
                / step
            )
        )
    by_chance = max(
        int(pd.DataFrame({"key": keys[order], "y": y}).duplicated().sum()) for y in guesses
    )
    excess = len(rows) - by_chance
    is_beyond = len(rows) >= thresholds.DUPLICATES_OVER_CHANCE * by_chance + 3 * by_chance**0.5
    return Duplicates(rows, by_chance, excess / len(subject) if is_beyond and excess >= 3 else 0.0)


def row_keys(columns: list[Array]) -> Array:
    """A hash of each row."""
    return pd.util.hash_pandas_object(
        pd.DataFrame(dict(enumerate(columns))) + 0.0, index=False
    ).to_numpy()
