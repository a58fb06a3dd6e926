"""A target and its features, named as columns of a table."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.reviewing.adapters.source import Design, Source, refuse_if_large
from olslab.reviewing.columns import Column, is_constant
from olslab.reviewing.formulas import plain_formula
from olslab.reviewing.subject import Subject


def from_columns(
    source: Source, features: Sequence[Hashable] | None, intercept: bool
) -> tuple[Subject, Design]:
    refuse_if_large(
        len(source.frame), source.frame.shape[1] - 1 if features is None else len(features)
    )
    source.keep_complete_rows(source.features(features))
    variables = source.variables
    counts = {name: len(own.codes) for name, own in variables.items() if own.levels}
    absorbed = source.category_to_absorb(counts)
    parts = _columns(source, intercept or bool(absorbed), absorbed)
    source.refuse_if_unfit(len(parts), counts[absorbed] if absorbed else intercept)

    def encode(values: dict[str, Array]) -> Array:
        X = np.empty((len(values[parts[0][0].name]), len(parts)), order="F")
        for j, (column, code) in enumerate(parts):
            X[:, j] = values[column.name] if code is None else values[column.name] == code
        return X

    def predict(_: pd.DataFrame, values: dict[str, Array]) -> Array:
        return subject.proposed.predict(encode(values), values.get(absorbed))

    design = Design(
        str(source.target),
        source.y,
        encode({name: own.values for name, own in variables.items()}),
        [_name(column, code) for column, code in parts],
        [frozenset([column.name]) for column, _ in parts],
        intercept,
        predict,
        absorbed=absorbed,
    )
    fitted = [own for name, own in variables.items() if name not in source.left_out]
    formula = plain_formula(source.column(source.target), fitted, intercept)
    subject = source.subject(design, formula=formula)
    return subject, design


def _columns(source: Source, has_level: bool, absorbed: str) -> list[tuple[Column, int | None]]:
    """Each column of the design: a column of the table, and the level that it marks, if any."""
    parts: list[tuple[Column, int | None]] = []
    constant = {name for name, own in source.variables.items() if is_constant(own.values)}
    # Without an intercept, the first constant column or category takes its place.
    for name, column in source.variables.items():
        if name in constant:
            if (
                has_level
                or column.levels
                or not column.values[0]
                or len(constant) == len(source.variables)
            ):
                source.left_out[name] = "it is constant"
            else:
                parts.append((column, None))
                has_level = True
        elif not column.levels:
            parts.append((column, None))
            if column.is_date:
                source.notes.append(f"'{name}' is fitted in days since 1 January 1970.")
        elif name != absorbed:
            parts += [(column, code) for code in column.codes[has_level:]]
            if has_level:
                source.notes.append(
                    f"'{name}' is a category with {len(column.codes)} levels, "
                    f"each compared with '{column.levels[column.codes[0]]}'."
                )
            has_level = True
    return parts


def _name(column: Column, code: int | None) -> str:
    if column.levels and code is not None:
        return f"{column.name}[{column.levels[code]}]"
    return "intercept (column)" if column.name == "intercept" else column.name
