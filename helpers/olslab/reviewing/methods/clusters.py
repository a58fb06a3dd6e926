"""Notices columns that sort the rows into groups, and into series over time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.columns import Column, as_groups
from olslab.reviewing.regression import f_test
from olslab.reviewing.subject import Subject, shared

_NEARLY = 1.2


@shared
def group_columns(subject: Subject) -> list[Column]:
    """The column named as the group, or else each column that looks like labels of groups."""
    return [subject.group] if subject.group else list(_noticed(subject))


@shared
def series(subject: Subject) -> Column | None:
    """The group whose members each have one row at a time, as firms have in a panel."""
    if not subject.time or not pd.Series(subject.time.values).duplicated().any():
        return None
    found = [own for own in group_columns(subject) if _is_key(own.values, subject.time.values)]
    if not subject.group:  # A few series are too few to cluster by, but are series all the same.
        columns = [own for own in (subject.unused | subject.variables).values() if own.levels]
        found += [as_groups(own) for own in columns if _is_key(own.values, subject.time.values)]
    return min(found, key=lambda own: len(own.codes), default=None)


def intraclass(residuals: Array, codes: Array) -> tuple[float, float]:
    """The correlation of residuals that share a group, and its p-value by analysis of variance."""
    centred = residuals - residuals.mean()
    counts, sums = np.bincount(codes), np.bincount(codes, centred)
    counts, sums, total = counts[counts > 0], sums[counts > 0], float(centred @ centred)
    between, rows, groups = float(np.sum(sums**2 / counts)), len(centred), len(counts)
    if not total or groups in (1, rows):
        return 0.0, 1.0
    size = (rows - counts @ counts / rows) / (groups - 1)
    among, within = between / (groups - 1), (total - between) / (rows - groups)
    share = (among - within) / (among + (size - 1) * within)
    return float(share), f_test(between, groups - 1, total - between, rows - groups)


def _noticed(subject: Subject) -> Iterator[Column]:
    in_model = [
        subject.variables[t.name]
        for t in subject.terms
        if t.kind == "category" and t.name in subject.variables
    ]
    for column in [*subject.unused.values(), *in_model, *filter(None, [subject.absorbed])]:
        known = np.isfinite(column.values)
        if not known.all() or (not column.levels and np.any(column.values[:100] % 1)):
            continue
        counts = np.bincount(pd.factorize(column.values)[0])
        if not thresholds.FEWEST_GROUPS <= len(counts) <= len(subject) / 2:
            continue
        is_key = subject.time is not None and _is_key(column.values, subject.time.values)
        if column.name in subject.variables:
            looks_so = is_key or column is subject.absorbed
        else:
            # Whole numbers are labels if their rows stand together, or if each has as many rows.
            together = np.count_nonzero(np.diff(column.values)) < _NEARLY * len(counts)
            looks_so = bool(
                column.levels
                or column.is_named_like_an_id
                or together
                or is_key
                or np.ptp(counts) == 0
            )
        if looks_so:
            yield as_groups(column)


def _is_key(groups: Array, times: Array) -> bool:
    """Whether groups have several rows, and never two at one time."""
    pairs = pd.DataFrame({"group": groups, "time": times})
    return pairs["group"].nunique() <= len(groups) / 3 and not pairs.duplicated().any()
