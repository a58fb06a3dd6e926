"""Residuals whose spread changes."""

import numpy as np

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, grade
from olslab.reviewing.study import Study
from olslab.reviewing.wording import times

TITLE = "Changing spread"
QUESTION = "Does the spread change enough to mislead standard errors or prediction intervals?"
LESSON = "05_residual_diagnostics"
_MATTERS = 1.45
_SEVERE_UNDERSTATEMENT = 2.0


def run(study: Study) -> Finding:
    study.require_noise()
    anatomy, design, model = study.anatomy, study.design, study.model
    if (spread := anatomy.spread) is None:
        raise Skip("There are too few rows to compare one end with the other.")
    drivers = [
        *([(design.time.name, design.time.values)] if design.time else []),
        *zip(study.names[1:], model.X.T, strict=True),
        (f"predicted {design.target}", design.y - anatomy.residuals),
    ]
    label, values = drivers[spread.driver]
    name = "the prediction" if spread.driver == len(drivers) - 1 else f"'{label}'"
    ratio = spread.size
    ends = ("the top", "the bottom") if spread.shape == "funnel" else ("the ends", "the middle")
    wide, narrow = ends if spread.ratio > 1 else ends[::-1]
    change = f"{times(ratio)} as wide at {wide} of the range of {name} as at {narrow}"
    understated = float(np.max(model.robust_errors[1:] / model.fit.standard_errors[1:]))
    status = grade(spread.certain and ratio >= _MATTERS, understated >= _SEVERE_UNDERSTATEMENT)
    if status == "pass":
        why = "too little to matter" if spread.certain else "which chance could give"
        summary = f"The spread is even enough. At most, residuals are {change}, {why}."
    else:
        summary = f"Residuals are {change}, so one prediction interval cannot suit all rows."
        if understated >= 1.15:
            summary += f" Robust standard errors are up to {times(understated)} the usual ones."
    rows = study.clean_sample
    figure = figures.scatter(
        f"Residuals against {label}, with a band of two local standard deviations.",
        (label, values[rows]),
        ("residual", anatomy.residuals[rows]),
        guide="spread",
        dates=study.is_date(label),
    )
    return Finding(
        status,
        summary + study.sampling(),
        figure,
        "Quote the robust (HC3) standard errors; the coefficients are not biased. For prediction "
        "intervals, use weighted least squares or model the logarithm of the target.",
        {"ratio": ratio, "along": label, "p_value": spread.p_value, "robust_ratio": understated},
        causes=(
            "leakage",
            *["drift"] * (ratio < 2.5 or study.drift >= 0.5),
            *["nonlinearity"] * (study.bend >= 1),
            *["tails", "autocorrelation"] * (ratio < 2.5),
        ),
    )
