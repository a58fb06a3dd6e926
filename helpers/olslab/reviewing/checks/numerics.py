"""A fitted least-squares model whose coefficients are not the least-squares ones."""

from dataclasses import asdict, dataclass

import numpy as np

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, grade, least_squares
from olslab.reviewing.regression import ratio
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import number


@dataclass(frozen=True)
class Numerics:
    distance: float
    """From the least-squares fit, in standard errors, in the direction where that is largest."""
    excess: float
    """The squared error, over the least that is possible."""
    rmse: float
    least_rmse: float


def needs_a_fitted_model(subject: Subject) -> str:
    return "" if subject.model else "It needs a model that another library has fitted."


def measure(subject: Subject) -> Numerics:
    assert subject.model
    fit, model = subject.proposed, subject.model
    # A model that was fitted to other rows is judged by what its solver makes of these.
    residuals = subject.y - (model.fitted if model.refitted is None else model.refitted)
    gap = float(np.linalg.norm(residuals * fit.root_weights - fit.residuals))
    noise = max(
        fit.sigma, thresholds.SINGLE_PRECISION * float(subject.y.std()) * len(subject) ** 0.5
    )
    least = subject.rmse(fit.residuals / fit.root_weights)
    return Numerics(gap / noise, ratio(fit.sse + gap**2, fit.sse), subject.rmse(residuals), least)


def judge(found: Numerics) -> Status:
    return grade(
        found.distance >= thresholds.NUMERICS_WARN, found.excess >= thresholds.NUMERICS_FAIL
    )


def describe(found: Numerics, subject: Subject) -> Account:
    assert subject.model
    name, is_off = subject.model.name, judge(found) != "pass"
    summary = f"{name} found the least-squares coefficients."
    if is_off:
        summary = (
            f"{name} did not find the least-squares coefficients. It is "
            f"{number(found.distance, 2)} standard errors away from them, and its RMSE is "
            f"{number(found.rmse, 4)} where least squares gives {number(found.least_rmse, 4)}."
        )
    return Account(
        summary,
        "Give the solver float64 columns of similar size: standardise them, and fit again. A "
        "solver can drop a column that is very small beside the others.",
        figures.bars(
            "The RMSE of the model, and the least that its columns allow.",
            f"RMSE of {subject.target}, on the fitted rows",
            {"this model": found.rmse, "least squares": found.least_rmse},
            marked=["this model"] * is_off,
        ),
        asdict(found),
    )


RULE = Rule(
    question="Did the solver really find the least-squares coefficients?",
    lesson="03_closed_form_vs_solve",
    needs=[needs_a_fitted_model, least_squares],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=lambda _, subject: subject.changed(),
)
