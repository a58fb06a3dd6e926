"""A model that predicts no better than the mean."""

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, grade
from olslab.reviewing.model import OWN_FIT
from olslab.reviewing.stats.linear import f_test, rms
from olslab.reviewing.study import Study
from olslab.reviewing.wording import counted, number, percent, r_squared

TITLE = "Baseline"
QUESTION = "Does the model beat the mean on held-out rows?"
LESSON = "07_leakage_and_drift"
_BY_CHANCE = 0.03
_USEFUL = 0.01
_LEAST_DF = 5


def run(study: Study) -> Finding:
    model, y = study.proposed, study.y
    rows = model.leverage < OWN_FIT
    ours = rms(model.held_out[rows])
    mean = rms((y - y.mean())[rows]) * len(y) / (len(y) - 1)
    score = 1 - (ours / mean) ** 2 if mean else 0.0
    line = study.model.fit
    p_value = f_test(y.var() * len(y) - line.sse, len(line.slopes), line.sse, line.df)
    real = p_value < _BY_CHANCE
    errors = (
        f"misses by {number(ours)} and the mean by {number(mean)} (held-out R² {r_squared(score)})"
    )
    fix = "Find features that carry information about the target, or use the mean and say so."
    status = grade(not real or score < _USEFUL, not real or score <= 0)
    if status == "pass" and model.fit.df < _LEAST_DF:
        status, fix = "warn", "Collect more rows, or fit fewer features."
        summary = (
            f"The model {errors}, but with {counted(len(y), 'row')} for "
            f"{counted(len(model.fit.coefficients), 'coefficient')} most faults cannot show."
        )
    elif status == "pass":
        summary = (
            f"On held-out rows the error is {percent(1 - ours / mean)} "
            f"below the mean's: the model {errors}."
        )
    elif real and score <= 0:
        summary = f"The model fits its own rows, but on held-out rows it {errors}."
        fix = "Fit fewer features, collect more rows, or shrink the coefficients with ridge."
    else:
        summary = f"The model is not clearly better than the mean: on held-out rows it {errors}."
    figure = figures.bars(
        "The held-out error of the model and of the mean.",
        f"root mean square error in {study.design.target}, each row held out in turn",
        {"this model": ours, "the mean": mean},
        marked=[] if status == "pass" else ["this model"],
    )
    return Finding(
        status,
        summary,
        figure,
        fix,
        {"held_out_r_squared": score, "rmse": ours, "mean_rmse": mean, "p_value": p_value},
        causes=("intercept", "nonlinearity", "outliers", "drift"),
        # A small effect that is certain is still worth explaining.
        harmless_to="explain" if real and 0 < score < _USEFUL else None,
    )
