"""A model that predicts no better than the mean."""

from dataclasses import dataclass

import numpy as np

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Purpose, Rule, Status, grade
from olslab.reviewing.regression import f_test, ratio
from olslab.reviewing.subject import Subject, shared
from olslab.reviewing.wording import number, percent, r_squared
from olslab.text import counted


@dataclass(frozen=True)
class Baseline:
    rmse: float
    mean_rmse: float
    p_value: float
    spare_rows: int

    @property
    def score(self) -> float:
        """The held-out R²."""
        return 1 - ratio(self.rmse, self.mean_rmse) ** 2


@shared
def measure(subject: Subject) -> Baseline:
    fit, y = subject.fit, subject.y
    weights = fit.root_weights**2
    parts = subject.folds if subject.uses_folds else np.arange(len(y))
    others = (weights @ y - np.bincount(parts, weights * y)) / (
        weights.sum() - np.bincount(parts, weights)
    )
    by_mean = np.where(np.isfinite(subject.held_out), y - others[parts], np.nan)
    total = float(weights @ (y - np.average(y, weights=weights)) ** 2)
    p_value = f_test(total - fit.sse, len(y) - 1 - fit.df, fit.sse, fit.df)
    return Baseline(subject.rmse(subject.held_out), subject.rmse(by_mean), p_value, fit.df)


def judge(found: Baseline) -> Status:
    by_chance = found.p_value >= thresholds.BASELINE_ALPHA
    is_weak = found.score < thresholds.USEFUL_R_SQUARED or found.spare_rows < thresholds.SPARE_ROWS
    return grade(by_chance or is_weak, by_chance or found.score <= 0)


def describe(found: Baseline, subject: Subject) -> Account:
    errors = (
        f"RMSE is {number(found.rmse)}, against {number(found.mean_rmse)} for the mean (held-out "
        f"R² {r_squared(found.score)})"
    )
    fix, status = (
        "Find features that carry information about the target, or use the mean and say so.",
        judge(found),
    )
    if status == "pass":
        summary = (
            f"The model is {percent(1 - ratio(found.rmse, found.mean_rmse))} better than the "
            f"mean: its held-out {errors}."
        )
    elif status == "warn" and found.score >= thresholds.USEFUL_R_SQUARED:
        summary = (
            f"The held-out {errors}. But with {counted(len(subject), 'row')}, most faults cannot "
            "show."
        )
        fix = "Collect more rows, or fit fewer features."
    elif found.p_value < thresholds.BASELINE_ALPHA and found.score <= 0:
        summary = f"The model fits its own rows, but its held-out {errors}."
        fix = (
            "Fit fewer features, collect more rows, or shrink the coefficients with ridge "
            "regression."
        )
    else:
        summary = f"The model is not clearly better than the mean: its held-out {errors}."
    how = f"on {thresholds.FOLDS} folds" if subject.uses_folds else "each row held out in turn"
    how += " of whole groups" * subject.holds_out_groups
    return Account(
        summary,
        fix,
        figures.bars(
            "The held-out error of the model and of the mean.",
            f"RMSE of {subject.target}, {how}",
            {"this model": found.rmse, "the mean": found.mean_rmse},
            marked=["this model"] * (status != "pass"),
        ),
        {
            "held_out_r_squared": found.score,
            "rmse": found.rmse,
            "mean_rmse": found.mean_rmse,
            "p_value": found.p_value,
        },
    )


def excuse(found: Baseline, subject: Subject, purpose: Purpose | None) -> str:
    """An effect that is certain is worth explaining, even if it is small or suits no new group."""
    is_small = found.score < thresholds.USEFUL_R_SQUARED and (
        found.score > 0 or subject.holds_out_groups
    )
    is_real = found.p_value < thresholds.BASELINE_ALPHA
    return "the purpose is explanation" if purpose == "explain" and is_real and is_small else ""


RULE = Rule(
    question="Does the model beat the mean on held-out rows?",
    lesson="07_leakage_and_drift",
    measure=measure,
    judge=judge,
    describe=describe,
    excuse=excuse,
)
