"""A fitted OLS or WLS result of statsmodels, which is read without importing statsmodels."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing.adapters.choose import with_columns
from olslab.reviewing.adapters.formula import evaluate_target, names_in, plain_name, read_formula
from olslab.reviewing.adapters.source import Design, Roles, Source
from olslab.reviewing.formulas import plain_formula, with_aliases
from olslab.reviewing.subject import Errors, Model, Subject

_ERRORS: dict[str, Errors] = {
    "HC": "robust",
    "cl": "clustered",
    "HA": "Newey-West",
    "ha": "Newey-West",
}


def from_result(result: Any, given_roles: dict[str, Any]) -> tuple[Source, Subject, Design]:
    model, kind = result.model, type(result.model).__name__
    if kind not in ("OLS", "WLS"):
        raise InputError(f"The review takes statsmodels' OLS and WLS results, and this is {kind}.")
    given, target = list(model.exog_names), str(model.endog_names)
    ones = [j for j in range(len(given)) if (model.exog[:, j] == 1).all()][:1]
    columns = [j for j in range(len(given)) if j not in ones]
    frame, formula = _table(model, columns), getattr(model, "formula", None)
    uses = [_columns_in(name, frame) if formula else [name] for name in [target, *given]]
    if not formula or not uses[0]:
        frame[target], uses[0] = model.endog, [target]

    frame, labels = with_columns(frame, given_roles)
    roles = Roles(*labels)
    cov_type = str(getattr(result, "cov_type", "nonrobust"))
    if kind == "WLS":
        frame["(weights)"], roles = model.weights, replace(roles, weights="(weights)")
    groups = np.asarray(getattr(result, "cov_kwds", {}).get("groups", ()))
    if roles.group is None and groups.shape == (len(frame),):
        name = getattr(result.cov_kwds["groups"], "name", None) or "(clusters)"
        frame[name], roles = groups, replace(roles, group=name)
    source = Source(frame, uses[0][0], roles)
    source.keep_complete_rows(list(dict.fromkeys(own for j in columns for own in uses[1 + j])))
    source.refuse_if_unfit(len(columns), len(ones))

    names = ["intercept" if j in ones else plain_name(name) for j, name in enumerate(given)]
    table = {"estimate": result.params}
    if is_least_squares := hasattr(result, "bse"):  # A regularised fit has no standard errors.
        with np.errstate(all="ignore"):
            low, high = np.asarray(result.conf_int()).T
            table |= {
                "std_error": result.bse,
                "p_value": result.pvalues,
                "ci_low": low,
                "ci_high": high,
            }
    figures = pd.DataFrame({key: np.asarray(own) for key, own in table.items()}, names)

    def predict(rows: pd.DataFrame, values: dict[str, Array]) -> Array:
        if not formula:
            exog = [np.ones(len(rows)) if j in ones else values[own] for j, own in enumerate(given)]
            return np.column_stack(exog) @ np.asarray(result.params)
        known = np.logical_and.reduce(
            [values[own.name] >= 0 for own in subject.variables.values() if own.levels]
            or [np.ones(len(rows), bool)]
        )
        predicted = np.full(len(rows), np.nan)
        try:
            predicted[known] = result.predict(rows[known]) if known.any() else []
        except Exception as error:  # Each formula library has errors of its own.
            raise InputError(
                f"The model cannot predict these rows: {str(error).splitlines()[0]}"
            ) from None
        return predicted

    design = Design(
        target,
        np.asarray(model.endog, float)[source.kept],
        np.asfortranarray(model.exog[source.kept][:, columns], float),
        [names[j] for j in columns],
        [frozenset(uses[1 + j]) for j in columns],
        bool(ones),
        predict,
        None if target in frame.columns else lambda rows: evaluate_target(target, rows),
    )
    own = Model(
        f"statsmodels' {'regularised ' * (not is_least_squares)}{kind}",
        (model.exog @ np.asarray(result.params))[source.kept],
        figures.iloc[ones + columns].to_dict("index"),
        is_least_squares,
    )
    written = None
    if not formula:
        written = plain_formula(source.column(source.target), source.variables.values(), bool(ones))
    else:
        with suppress(InputError):  # It may use names of the program that fitted it.
            written = read_formula(formula, frame, bool(ones))
    errors = _ERRORS.get(cov_type[:2], "classical")
    subject = source.subject(design, model=own, errors=errors, formula=written)
    return source, subject, design


def _table(model: Any, columns: list[int]) -> pd.DataFrame:
    """The rows that were fitted, with every column of the table if a formula was given one."""
    labels, frame = model.data.row_labels, getattr(model.data, "frame", None)
    if isinstance(frame, pd.DataFrame):
        if len(frame) == len(model.endog):
            return frame.copy(deep=False)
        if frame.index.is_unique:
            return frame.loc[labels].copy(deep=False)
        return frame.iloc[np.delete(np.arange(len(frame)), model.data.missing_row_idx)]
    return pd.DataFrame(model.exog[:, columns], labels, [model.exog_names[j] for j in columns])


def _columns_in(name: str, frame: pd.DataFrame) -> list[str]:
    factors = re.sub(r"\[[^\[\]]*\](?=:|$)", "", with_aliases(name)).split(":")
    found = [own for factor in factors for own in names_in(factor) if own in frame.columns]
    return [name] if name in frame.columns else list(dict.fromkeys(found))
