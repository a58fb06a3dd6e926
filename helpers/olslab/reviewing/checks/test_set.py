"""Test rows that score worse than the folds, come from elsewhere, or were also fitted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Skip, Status, grade
from olslab.reviewing.methods.duplicates import row_keys
from olslab.reviewing.regression import ratio, rms, t_test, welch_test
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import listed, number, percent, rows_named, times
from olslab.text import counted


@dataclass(frozen=True)
class Score:
    rows: int
    rmse: float
    held_out_rmse: float
    mean_residual: float
    p_value: float
    shifts: dict[str, float]
    """The features whose mean has clearly moved, and how far, in standard deviations."""
    overlap: list[object]
    """The test rows that were also fitted, if there are more than chance gives."""

    @property
    def ratio(self) -> float:
        return ratio(self.rmse, self.held_out_rmse)

    @property
    def is_worse(self) -> bool:
        return self.p_value < thresholds.TEST_ALPHA and self.ratio >= thresholds.LATER_ERROR_WARN


def needs_test_data(subject: Subject) -> str:
    return "" if subject.test else "It needs test data."


def measure(subject: Subject) -> Score:
    assert subject.test and subject.test.y is not None
    test, y = subject.test, subject.test.y
    residuals, held_out = (own[np.isfinite(own)] for own in (y - test.predicted, subject.held_out))
    if min(len(residuals), len(held_out)) < thresholds.FEW_ROWS:
        raise Skip(f"It needs {thresholds.FEW_ROWS} test rows that the model can predict.")
    pairs = {}
    for name, column in subject.sample.variables.items():
        new, old = test.variables[name], column.values
        if not column.levels:
            pairs[name] = new[np.isfinite(new)], old[np.isfinite(old)]
        elif len(column.codes) <= thresholds.ROWS_PER_COLUMN:
            pairs |= {
                f"{name}[{column.levels[code]}]": (1.0 * (new == code), 1.0 * (old == code))
                for code in column.codes
            }
    pairs = {name: own for name, own in pairs.items() if min(map(len, own)) > 1 and np.ptp(own[1])}
    moves = {
        name: float((new.mean() - old.mean()) / old.std()) for name, (new, old) in pairs.items()
    }
    shifts = {
        name: move
        for name, move in sorted(moves.items(), key=lambda pair: -abs(pair[1]))
        if abs(move) >= thresholds.TEST_SHIFT
        and _is_clear(move, len(pairs[name][0]), len(pairs[name][1]), len(pairs))
    }

    names = [*subject.variables, subject.response.name]
    fitted = row_keys([own.values for own in (*subject.variables.values(), subject.response)])
    shared = np.isin(row_keys([test.variables[name] for name in names]), fitted)
    # A fresh row matches a fitted one about as often as the fitted rows match one another.
    by_chance = pd.Series(fitted).duplicated(keep=False).mean() * len(shared)
    least = thresholds.DUPLICATES_OVER_CHANCE * by_chance + 3 * by_chance**0.5
    overlaps = shared.sum() > max(least, thresholds.DUPLICATES_WARN * len(shared))
    p_value = welch_test(np.abs(residuals), np.abs(held_out)) / 2
    overlap = test.labels[shared].tolist() if overlaps else []
    return Score(
        len(shared),
        rms(residuals),
        rms(held_out),
        float(residuals.mean()),
        p_value,
        shifts,
        overlap,
    )


def _is_clear(move: float, new: int, old: int, tried: int) -> bool:
    return t_test(move / np.sqrt(1 / new + 1 / old), old - 1) < thresholds.TEST_ALPHA / tried


def judge(found: Score) -> Status:
    severe = len(found.overlap) >= thresholds.DUPLICATES_FAIL * found.rows
    severe |= found.is_worse and found.ratio >= thresholds.LATER_ERROR_FAIL
    return grade(found.is_worse or found.shifts or found.overlap, severe)


def describe(found: Score, subject: Subject) -> Account:
    sentences = [
        f"On {counted(found.rows, 'test row')} the RMSE is {number(found.rmse)}, against "
        f"{number(found.held_out_rmse)} in cross-validation."
    ]
    fixes = []
    if found.overlap:
        sentences.append(
            f"{percent(len(found.overlap) / found.rows)} of the test rows were also fitted "
            f"({rows_named(found.overlap)}), so the test is not independent."
        )
        fixes.append("Remove the fitted rows from the test data, and score it again.")
    if found.is_worse:
        sentences.append(
            f"That is {times(found.ratio)} as large, and the mean residual is "
            f"{number(found.mean_residual)}."
        )
        fixes.append("Quote the test error, and find out how the test rows differ.")
    if found.shifts:
        how = [
            f"'{name}' is {number(abs(move), 2)} standard deviations "
            f"{'higher' if move > 0 else 'lower'}"
            for name, move in found.shifts.items()
        ]
        sentences.append(f"The test rows differ from the fitted ones: {listed(how, 3)}.")
        fixes.append("Fit on rows that are like those on which the model will be used.")
    return Account(
        " ".join(sentences),
        " ".join(fixes),
        figures.bars(
            "The error in cross-validation and on the test data.",
            f"RMSE of {subject.target}",
            {"cross-validation": found.held_out_rmse, "test data": found.rmse},
            marked=["test data"] * (judge(found) != "pass"),
        ),
        vars(found)
        | {
            "ratio": found.ratio,
            "overlap": len(found.overlap),
            "rows": found.overlap[:1000],
            "test_rows": found.rows,
        },
    )


RULE = Rule(
    question="Does the test data confirm the cross-validation, and is it independent?",
    lesson="07_leakage_and_drift",
    needs=[needs_test_data],
    measure=measure,
    judge=judge,
    describe=describe,
)
