"""Judges a model: a function from a training table and new rows to predictions.

The check rehearses it on data that the learner has. Only the grader has the data that counts.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from olslab.arrays import Array
from olslab.checking.answers import Answers
from olslab.checking.forms import read_key
from olslab.checking.functions import broken_rule, error_evidence
from olslab.checking.inputs import pack_large, unpack_large
from olslab.checking.values import shape, show
from olslab.checking.verdict import Status, Verdict

if TYPE_CHECKING:
    import pandas as pd

PROBE = "olslab.checking.forecasts:probe"
USES_HINDSIGHT = "Your model uses something that is not known at dispatch."
# An honest model scores alike with hindsight and without.
_FLATTERY = 2.0
# Add a constant to every training target, and a model that learns from them adds nearly all of it.
_LEAST_SHIFT_FOLLOWED = 0.75


class ForecastQuestion(TypedDict):
    name: str
    target: str
    pass_mark: float
    """The largest RMSE that passes."""
    data: str
    """`module:function` from the key to the rehearsal's training rows, its new rows as they were
    at dispatch, and the same rows in hindsight. All three hold the target."""


def probe(forecast: Callable[..., Any], _: dict[str, Any], tables: str) -> Any:
    """The tables are the function's own copies, so adding a column to one harms nobody."""
    return forecast(*unpack_large(tables))


def judge(question: ForecastQuestion, answers: Answers) -> Verdict:
    import pandas as pd

    train, new, hindsight = pkgutil.resolve_name(question["data"])(read_key(answers))
    # One call for both, so that a model with chance in it is the same model for both.
    both = misses(question, answers, train, pd.concat([new, hindsight]))
    if isinstance(both, Verdict):
        return both
    honest, flattered = np.split(both, 2)
    error, mark = rmse(honest), question["pass_mark"]
    if error > max(mark, _FLATTERY * rmse(flattered)):
        message = (
            f"{USES_HINDSIGHT} In the rehearsal its RMSE is {rmse(flattered):.2f} with the "
            f"archive's values, and {error:.2f} with those seen at dispatch."
        )
        return Verdict(Status.WRONG, message, mistake=USES_HINDSIGHT)

    if error <= mark and (verdict := _if_trained_elsewhere(question, answers, train, new, honest)):
        return verdict

    score = f"Rehearsal: an RMSE of {error:.2f}, with a mean residual of {honest.mean():+.2f}."
    if error <= mark:
        advice = f"✓ {score} That is within the pass mark of {mark:g}. The later data may differ."
    elif abs(honest.mean()) > error / 2:
        side = "low" if honest.mean() > 0 else "high"
        advice = (
            f"✗ {score} That is above the pass mark of {mark:g}. Your predictions are too {side} "
            "on average. Do your training rows still describe the present?"
        )
    else:
        advice = (
            f"✗ {score} That is above the pass mark of {mark:g}. Plot these residuals against "
            "each column. A trend, a curve or two crossing trends shows what is left to repair."
        )
    return Verdict(Status.RECORDED, f"`{question['name']}` will be scored on later data.\n{advice}")


def _if_trained_elsewhere(
    question: ForecastQuestion,
    answers: Answers,
    train: pd.DataFrame,
    new: pd.DataFrame,
    before: Array,
) -> Verdict | None:
    """A model that is fitted on the notebook's own tables has seen the rehearsal's new rows."""
    target, shift = question["target"], 3 * question["pass_mark"]
    after = misses(question, answers, train.assign(**{target: train[target] + shift}), new)
    if isinstance(after, Verdict) or np.mean(before - after) >= _LEAST_SHIFT_FOLLOWED * shift:
        return None
    mistake = "Your model does not learn from its first argument alone."
    message = (
        f"{mistake} When the check adds {shift:g} to every `{target}` in that table, your "
        f"predictions move by only {np.mean(before - after):.1f}. The notebook's own tables "
        "include the rows that the rehearsal tests on, so do not fit on them."
    )
    return Verdict(Status.WRONG, message, mistake=mistake)


def misses(
    question: ForecastQuestion, answers: Answers, train: pd.DataFrame, new: pd.DataFrame
) -> Array | Verdict:
    """The model's residuals on `new`, whose target it never sees, or why there are none."""
    name, target = question["name"], question["target"]
    tables = [own.reset_index(drop=True) for own in (train, new)]
    del tables[1][target]
    (reply,) = answers.probe(PROBE, name, [[pack_large(tables)]])
    if verdict := broken_rule(name, [], [reply]):
        return verdict
    if reply.trouble == "error":
        if reply.detail.startswith("KeyError") and f"'{target}'" in reply.detail:
            message = f"{USES_HINDSIGHT} The new rows have no `{target}`: that is what you predict."
            return Verdict(Status.WRONG, message, error_evidence(reply), USES_HINDSIGHT)
        return Verdict(Status.WRONG, "Your function raised an error.", error_evidence(reply))

    returned = [("you returned", show(reply.value))]
    if not isinstance(reply.value, list) or shape(reply.value) != (len(new),):
        mistake = "Return one prediction for each new row, in the same order."
        message = f"{mistake} Here that is shape ({len(new)},)"
        message += f", not {shape(reply.value)}." if isinstance(reply.value, list) else "."
        return Verdict(Status.WRONG, message, returned, mistake)
    predictions = np.array([entry if isinstance(entry, float) else np.nan for entry in reply.value])
    if unusable := int(np.sum(~np.isfinite(predictions))):
        mistake = "Some predictions are NaN, infinite or not numbers."
        message = f"{mistake} That is true of {unusable} of the {len(new)}."
        return Verdict(Status.WRONG, message, returned, mistake)
    return new[target].to_numpy() - predictions


def rmse(residuals: Array) -> float:
    # Unlike a sum of squares, this does not overflow on a wild prediction.
    return float(np.hypot.reduce(residuals / np.sqrt(len(residuals))))
