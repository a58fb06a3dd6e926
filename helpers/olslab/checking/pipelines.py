"""Judges a fitted model, such as a scikit-learn Pipeline, on rows that it has not seen.

It goes by the predictions alone, so any object with `predict` is judged alike. The check rehearses
on the learner's own rows. Only the grader has the rows that count.
"""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from olslab.arrays import Array
from olslab.checking.answers import Answers, Reply
from olslab.checking.functions import broken_rule, error_evidence, usual_fault
from olslab.checking.inputs import pack_large, unpack_large
from olslab.checking.verdict import Status, Verdict

if TYPE_CHECKING:
    import pandas as pd

PROBE = "olslab.checking.pipelines:probe"
_TRIAL_ROWS, _FEW_ROWS, _ALTERED_ROWS = 100, 4, 500
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Double every training target, and a model that learns from them nearly doubles its predictions.
_LEAST_FOLLOWED = 1.25
_TOO_CLOSE = 0.05

NO_MODEL = "Your function does not return a fitted model."
TEXT = "A column of text reaches a step that needs numbers."
TARGET = "Your model uses the target as a feature."
ALL_COLUMNS = "Your model cannot predict from rows as they are in the file."
UNSEEN = "Your model fails on a category that it did not see in training."
GAP = "Your model fails on a missing value."
NOT_KNOWN = "Your model uses a column that is not yet known at the time of prediction."
NOT_NUMBERS = "Your model does not give one finite number for each new row."
OTHER_ROWS = "Your prediction for one row depends on the other new rows."
IMPUTER = "Your missing values are filled from rows that are not training rows."
ELSEWHERE = "Your model does not learn from the table that it is given."
LOGARITHMS = "Your predictions are still logarithms."
_ADVICE = {
    NO_MODEL: "Call the model's `fit` on the argument, and return the model.",
    TEXT: "Send it to a `OneHotEncoder`, or leave it out.",
    TARGET: "New rows do not have that column. Remove it from the features before you fit.",
    ALL_COLUMNS: "New rows have every column but the target. Choose and transform the columns "
    "inside the Pipeline, with a `ColumnTransformer`.",
    UNSEEN: "Any category can have a new level. Give `OneHotEncoder` the argument "
    '`handle_unknown="ignore"`.',
    GAP: "New rows can have gaps too, so `dropna` is not enough. Put a `SimpleImputer` inside the "
    "Pipeline, for every column that can have a gap.",
    NOT_KNOWN: "For each column, ask when it is recorded.",
    NOT_NUMBERS: "Predict for your own test rows, and look for NaN and infinite values.",
    OTHER_ROWS: "Some step learns from the rows that it should only transform. Put that step "
    "inside the Pipeline, so that it learns during `fit`.",
    IMPUTER: "That is data leakage. Use a new `SimpleImputer` inside the Pipeline, so that it "
    "learns from the training rows alone.",
    ELSEWHERE: "When every training target is doubled, your predictions do not follow. Fit to the "
    "argument, and not to a table of the notebook.",
    LOGARITHMS: "Fit with `TransformedTargetRegressor`, which converts them back to the target's "
    "own unit.",
}
_ERRORS_IN_FITTING = {"contains NaN": GAP, "could not convert string to float": TEXT}


class PipelineQuestion(TypedDict):
    name: str
    target: str
    pass_mark: float
    """The largest mean absolute error that passes."""
    unknown: list[str]
    """The columns that are not yet known at the time of prediction."""
    data: str
    """`module:function` that gives the rehearsal's training rows and its new rows."""


def probe(fit: Callable[..., Any], _: dict[str, Any], tables: str) -> dict[str, Any] | None:
    """Runs beside the learner's code. For each trial's table: the predictions, or the error."""
    train, trials = unpack_large(tables)
    model = fit(train)
    if not hasattr(model, "predict"):
        return None
    found: dict[str, Any] = {}
    for name, table in trials.items():
        try:
            found[name] = np.asarray(model.predict(table), dtype=float).ravel()
        except Exception as error:
            found[name] = f"{type(error).__name__}: {error}"
    return found


class Experiment:
    """Two fits and the tables that each predicts for. They are the same for every answer."""

    def __init__(self, question: PipelineQuestion, train: pd.DataFrame, new: pd.DataFrame) -> None:
        self.name, self.target = question["name"], question["target"]
        train, new = train.reset_index(drop=True), new.reset_index(drop=True)
        self.actual = new[self.target].to_numpy(dtype=float)
        rows, new_rows = train.drop(columns=self.target), new.drop(columns=self.target)
        known = [own for own in rows if own not in question["unknown"]]
        gappy = [own for own in known if rows[own].hasnans or new_rows[own].hasnans]
        self.imputed = list(rows[gappy].select_dtypes("number"))
        self.trials = _trials(rows, question["unknown"], gappy) | {"new": new_rows}
        # A small fit to altered numbers shows what the model really learns from.
        altered, usual = _spread(train, _ALTERED_ROWS), self.trials["usual"]
        doubled = {self.target: 2 * altered[self.target]}
        altered = altered.assign(**altered[self.imputed] * 1.01, **doubled)
        fills = {f"fills of {own}": _fills(usual, own, rows, new_rows) for own in self.imputed}
        self.altered_trials = {"usual": usual} | fills
        # That fit comes first, in case the function fits a model that the notebook goes on using.
        fits = [altered, self.altered_trials], [train, self.trials]
        self.cases = [[pack_large(tables)] for tables in fits]


class _Fit:
    """What came back from one fit. A prediction that is not there is NaN."""

    def __init__(self, reply: Reply, trials: dict[str, pd.DataFrame]) -> None:
        self._found = reply.value if isinstance(reply.value, dict) else {}
        self._trials = trials

    def __bool__(self) -> bool:
        return bool(self._found)

    def __getitem__(self, trial: str) -> Array:
        value, size = self._found.get(trial), len(self._trials[trial])
        if not isinstance(value, list) or len(value) != size:
            return np.full(size, np.nan)
        return np.array([own if isinstance(own, float) else np.nan for own in value])

    def fails(self, trial: str) -> bool:
        return not np.isfinite(self[trial]).all()

    def error(self, trial: str) -> str:
        value = self._found.get(trial)
        return value.partition("\n")[0] if isinstance(value, str) else ""


def judge(question: PipelineQuestion, answers: Answers) -> Verdict:
    rehearsal = Experiment(question, *pkgutil.resolve_name(question["data"])())
    error = mean_absolute_error(rehearsal, answers)
    if isinstance(error, Verdict):
        return error
    mark, score = question["pass_mark"], f"In the rehearsal, its MAE is {error:.4g}."
    advice = (
        f"✓ {score} That is within the pass mark of {mark:g}."
        if error <= mark
        else f"✗ {score} That is above the pass mark of {mark:g}. Plot the residuals against each "
        "column, also those that you left out, to see what the model lacks."
    )
    if abs(error - mark) < _TOO_CLOSE * mark:
        advice += " This is so close to the pass mark that the grader's verdict may differ."
    return Verdict(Status.RECORDED, f"The grader will score your model on other rows.\n{advice}")


def mean_absolute_error(experiment: Experiment, answers: Answers) -> float | Verdict:
    """The model's error on the new rows, whose target it never sees, or the fault that it has."""
    first, reply = answers.probe(PROBE, experiment.name, experiment.cases)
    if verdict := broken_rule(experiment.name, [], [reply]):
        return verdict
    if reply.trouble:
        named = [
            (own, _ADVICE[own]) for at, own in _ERRORS_IN_FITTING.items() if at in reply.detail
        ]
        mistake, more = named[0] if named else usual_fault(reply, [])
        return Verdict(Status.WRONG, f"{mistake} {more}".strip(), error_evidence(reply), mistake)
    got, altered = _Fit(reply, experiment.trials), _Fit(first, experiment.altered_trials)
    for fault, error in _faults(experiment, got, altered):
        evidence = [("raised", error)] * bool(error)
        return Verdict(Status.WRONG, f"{fault} {_ADVICE[fault]}", evidence, fault)
    return float(np.mean(np.abs(experiment.actual - got["new"])))


def _spread(rows: pd.DataFrame, about: int) -> pd.DataFrame:
    return rows.iloc[:: max(1, len(rows) // about)].reset_index(drop=True)


def _trials(rows: pd.DataFrame, unknown: list[str], gappy: list[str]) -> dict[str, pd.DataFrame]:
    """The same complete rows, each time with one kind of change, so a failure has one cause."""
    usual = _spread(rows.dropna(), _TRIAL_ROWS)
    texts = usual.drop(columns=unknown).select_dtypes(exclude=["number", "bool"])
    # A date is text too, but a model may parse it.
    categories = [own for own in texts if not _DATE.match(str(texts[own][0]))]
    gap = usual.assign(**{own: usual[own].mask(usual.index == 0) for own in gappy})
    half = len(usual) // 2
    return {
        "usual": usual,
        "later": usual.assign(**{own: np.roll(usual[own].to_numpy(), half) for own in unknown}),
        "unseen": usual.assign(**dict.fromkeys(categories, "a new level")),
        "gap": gap,
        "gap among few rows": gap.iloc[:_FEW_ROWS],
    }


def _fills(usual: pd.DataFrame, column: str, rows: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """One row with a gap; then with each value that the whole file would fill in, and one near it.

    In the check, the learner's file is `rows` and `new` together. For the grader it is `rows`.
    """
    files = [rows[column].to_numpy(float), np.r_[rows[column], new[column]]]
    leaked = [average(values) for values in files for average in (np.nanmean, np.nanmedian)]
    values = [np.nan, *np.outer(leaked, [1, 1 + 1e-6]).ravel()]
    return usual.iloc[[0] * len(values)].reset_index(drop=True).assign(**{column: values})


def _is_filled_from_the_file(predictions: Array) -> bool:
    """A tree, or a model that ignores the column, predicts alike for the nearby value too."""
    as_gap = np.isclose(predictions[1:], predictions[0], rtol=1e-12, atol=0)
    return bool(np.any(as_gap[::2] & ~as_gap[1::2]))


def _faults(experiment: Experiment, got: _Fit, altered: _Fit) -> Iterator[tuple[str, str]]:
    """Each fault and the error that shows it, the most basic first."""
    error = got.error("usual")
    if not got or error.startswith("NotFittedError"):
        yield NO_MODEL, error
    if got.fails("usual"):
        yield TARGET if f"'{experiment.target}'" in error else ALL_COLUMNS, error
    if not np.allclose(got["later"], got["usual"]):
        yield NOT_KNOWN, ""
    for trial, fault in (("gap", GAP), ("unseen", UNSEEN), ("new", NOT_NUMBERS)):
        if got.fails(trial):
            yield fault, got.error(trial)
    with np.errstate(all="ignore"):
        as_given, *undone = (
            np.median(np.abs(experiment.actual - own))
            for own in (got["new"], np.exp(got["new"]), 10 ** got["new"])
        )
    if min(undone) < as_given / 2:
        yield LOGARITHMS, ""
    if np.median(altered["usual"]) < _LEAST_FOLLOWED * np.median(got["usual"]):
        yield ELSEWHERE, ""
    alike = np.isclose(got["gap among few rows"], got["gap"][:_FEW_ROWS])
    if not alike[1:].all():
        yield OTHER_ROWS, got.error("gap among few rows")
    fills = [altered[f"fills of {own}"] for own in experiment.imputed]
    if not alike[0] or any(map(_is_filled_from_the_file, fills)):
        yield IMPUTER, ""
