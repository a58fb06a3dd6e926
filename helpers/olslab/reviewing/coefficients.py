"""The table of coefficients, with intervals from the standard errors that the review recommends."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing.columns import Column, as_groups
from olslab.reviewing.examination import Outcome
from olslab.reviewing.methods.clusters import series
from olslab.reviewing.subject import Subject
from olslab.reviewing.thresholds import FEWEST_GROUPS

_KEYS = "estimate", "std_error", "robust_std_error", "p_value", "ci_low", "ci_high"


@dataclass(frozen=True)
class StandardErrors:
    """Those from which the intervals and p-values are made."""

    name: str
    key: str
    """Where each coefficient has them."""


def coefficient_table(
    subject: Subject, outcomes: dict[str, Outcome]
) -> tuple[dict[str, dict[str, float]], StandardErrors | None]:
    """By name. A model that is not least squares has its own estimates, and no standard errors."""
    own = subject.model.coefficients if subject.model else {}
    if subject.model and not subject.model.is_least_squares:
        return {name: dict.fromkeys(_KEYS, np.nan) | row for name, row in own.items()}, None
    fit, flagged = (
        subject.proposed,
        {name: o.measurement for name, o in outcomes.items() if o.flagged},
    )
    errors = {"std_error": fit.standard_errors, "robust_std_error": fit.robust_errors}
    used, df = StandardErrors(subject.errors, "std_error"), fit.df
    if "heteroscedasticity" in flagged and subject.errors == "classical":
        used = StandardErrors("robust (HC3)", "robust_std_error")
    clusters = _clusters(subject, flagged)
    if group := clusters or subject.group:
        errors["clustered_std_error"] = fit.clustered_errors(group.values)
    if clusters:
        used = StandardErrors(f"clustered by '{clusters.name}'", "clustered_std_error")
        df = len(clusters.codes) - 1
    elif "autocorrelation" in flagged and subject.time:
        errors["newey_west_std_error"] = fit.newey_west_errors(subject.time.values)
        used = StandardErrors("Newey-West", "newey_west_std_error")

    names = ["intercept"] * fit.has_intercept + [subject.names[j] for j in fit.columns]
    columns = (
        {"estimate": fit.coefficients} | errors | _tests(fit.coefficients, errors[used.key], df)
    )
    computed = {
        name: {key: float(values[at]) for key, values in columns.items()}
        for at, name in enumerate(names)
    }
    # Among dependent columns, another library may have chosen other coefficients.
    computed = {
        name: row
        for name, row in computed.items()
        if name not in own
        or np.isclose(own[name]["estimate"], row["estimate"], 1e-9, row["std_error"] / 10)
    }
    theirs = _KEYS if used.key == "std_error" else _KEYS[:2]
    blank = dict.fromkeys(columns, np.nan)
    return {
        name: blank
        | computed.get(name, {})
        | {key: value for key, value in own.get(name, {}).items() if key in theirs}
        for name in own or computed
    }, used


def _clusters(subject: Subject, flagged: dict[str, Any]) -> Column | None:
    """The column that the findings say to cluster by, if it has enough groups for that."""
    found = [flagged["groups"].column] if "groups" in flagged else []
    if (runs := flagged.get("autocorrelation")) and subject.time:
        found.append(as_groups(subject.time) if runs.same_time else series(subject))
    return next((own for own in found if own and len(own.codes) >= FEWEST_GROUPS), None)


def _tests(estimates: Array, errors: Array, df: int) -> dict[str, Array]:
    reach = special.stdtrit(df, 0.975) * errors
    with np.errstate(divide="ignore", invalid="ignore"):
        p_values = 2 * special.stdtr(df, -np.abs(estimates / errors))
    return {"p_value": p_values, "ci_low": estimates - reach, "ci_high": estimates + reach}
