"""Residuals with more extremes than the intervals allow for."""

import numpy as np
from scipy import special

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, grade
from olslab.reviewing.stats.linear import rms
from olslab.reviewing.study import Study
from olslab.reviewing.wording import number, percent

TITLE = "Heavy tails"
QUESTION = "Are the residuals too heavy-tailed for the intervals?"
LESSON = "05_residual_diagnostics"
_FALSE_ALARMS = 0.003
_HEAVY_DF = 6
_OUTLIERS_EXPLAIN_IT = -4


def run(study: Study) -> Finding:
    study.require_noise()
    shape = study.tails
    heavy = shape.p_value < _FALSE_ALARMS and shape.df <= _HEAVY_DF
    stray = study.anatomy.stray[study.tail_rows]
    many = stray.sum() > 2
    status = grade(heavy and shape.advantage > _OUTLIERS_EXPLAIN_IT * (1 if many else 0.25))
    # If the tails pass, the strays are outliers, and would flatten the figure.
    misses = np.sort(study.anatomy.misses[study.tail_rows][~stray | (status == "warn")])
    misses /= rms(misses)
    outside = float(np.mean(np.abs(misses) > special.ndtri(0.995)))
    coverage = f"{percent(outside)} of the rows fall outside a 99% prediction interval"
    if status == "warn":
        summary = (
            f"The tails are heavy, like a t distribution's with {shape.df:g} "
            f"{'degree' if shape.df == 1 else 'degrees'} of freedom: "
            f"{coverage}, and the largest miss is {number(np.abs(misses).max(), 2)} "
            "standard deviations."
        )
    elif heavy or stray.any():
        summary = "Apart from the outliers, the residuals have ordinary tails."
    else:
        summary = f"The tails are light enough for the usual intervals: {coverage}."
    normal = special.ndtri((np.arange(len(misses)) + 0.5) / len(misses))
    shown = (np.abs(normal) > 2) | (np.arange(len(misses)) % (1 + len(misses) // 1500) == 0)
    figure = figures.scatter(
        "Sorted residuals against what a normal distribution would give.",
        ("expected if normal", normal[shown]),
        ("residual, in standard deviations", misses[shown]),
        lines=[("normal", normal[[0, -1]], normal[[0, -1]])],
        zero=False,
    )
    spread = study.anatomy.spread
    funnel = spread is not None and spread.size >= 2.5
    causes = (
        "leakage",
        *["drift"] * (study.drift >= 0.5),
        *["nonlinearity"] * (study.bend >= 1),
        *["heteroscedasticity"] * funnel,
    )
    return Finding(
        status,
        summary + study.sampling(),
        figure,
        "Take prediction intervals from the residuals' own quantiles, and bootstrap the "
        "coefficients. If the target is skewed, try its logarithm; otherwise try Huber regression.",
        {"t_degrees_of_freedom": shape.df, "outside_99": outside, "p_value": shape.p_value},
        causes=(*causes, *["outliers"] * (shape.advantage <= 0)),
    )
