"""A line forced through the origin, where the data does not go."""

import numpy as np

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, grade
from olslab.reviewing.stats.linear import t_test
from olslab.reviewing.study import Study
from olslab.reviewing.wording import number, percent

TITLE = "Intercept"
QUESTION = "Is leaving out the intercept distorting the fit?"
LESSON = "02_hand_fitting"
_FALSE_ALARMS = 0.004
_MATTERS, _SEVERE = 0.15, 0.5


def run(study: Study) -> Finding:
    proposed, free = study.proposed.fit, study.model.fit
    figure = figures.scatter(
        "The proposed model's residuals against its predictions, with their local mean.",
        (f"predicted {study.design.target}", proposed.fitted),
        ("residual", proposed.residuals),
        guide="mean",
    )
    if proposed.has_intercept:
        return Finding("pass", f"The model has an intercept, of {number(free.intercept)}.", figure)
    if proposed.df == free.df:
        return Finding("pass", "A constant column or a category acts as the intercept.", figure)

    noise = max(free.rse, study.floor)
    size = np.sqrt(max(proposed.sse - free.sse, 0.0) / len(free.y)) / noise
    error = max(free.standard_errors[0], study.model.robust_errors[0], study.floor)
    p_value = t_test(free.intercept / error, free.df)
    status = grade(p_value < _FALSE_ALARMS and size >= _MATTERS, size >= _SEVERE)
    estimate = f"an intercept would be {number(free.intercept)} (standard error {number(error, 2)})"
    if status == "pass":
        summary = f"Leaving it out does little harm: {estimate}."
    else:
        summary = (
            f"The fit is forced through zero, but {estimate}. With it, the typical miss falls by "
            f"{percent(1 - free.rse / proposed.rse)}, from {number(proposed.rse)} to "
            f"{number(free.rse)}."
        )
    fix = "Fit an intercept. Without it, the slopes bend to make up for the missing level."
    details = {"intercept": free.intercept, "size": size, "p_value": p_value}
    return Finding(status, summary, figure, fix, details, weight=np.inf)
