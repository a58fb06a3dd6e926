"""Residuals that come in runs."""

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, grade
from olslab.reviewing.study import Study
from olslab.reviewing.wording import number, times

TITLE = "Autocorrelation"
QUESTION = "Do the residuals come in runs over time?"
LESSON = "05_residual_diagnostics"
_FALSE_ALARMS = 0.004
_MATTERS, _SEVERE = 0.15, 0.6


def run(study: Study) -> Finding:
    line = study.timeline
    if len(line.starts) < 8 and len(line.rows) - len(line.starts) < 10:
        raise Skip("It needs at least 8 distinct times.")
    runs = line.runs(line.residuals)
    r = runs.correlation
    status = grade(runs.p_value < _FALSE_ALARMS and abs(r) >= _MATTERS, r >= _SEVERE)
    pairs = "Residuals at the same time" if runs.same_time else "Neighbouring residuals in time"
    summary = f"{pairs} have a correlation of {number(round(r, 2))}"
    if status == "pass":
        summary += ", too little to matter." if abs(r) < _MATTERS else ", which chance could give."
    elif r < 0:
        summary += ": they zigzag, so the standard errors are off."
    else:
        sharing = len(line.rows) / len(line.starts)
        factor = 1 + (sharing - 1) * r if runs.same_time else (1 + r) / max(1 - r, 0.01)
        summary += (
            ". Rows partly repeat one another, so the true uncertainty may be "
            f"{times(factor**0.5)} what the standard errors say."
        )
    causes = ["leakage"]
    if status != "pass":
        # A curve or a change of level is the cause if the runs mostly go with it.
        straightened = line.runs(study.anatomy.residuals[line.rows]).correlation
        causes += ["nonlinearity"] * (abs(straightened) <= 0.6 * abs(r))
        causes += ["drift"] * (line.change is not None and line.change_explains_runs)
    return Finding(
        status,
        summary + study.set_aside(),
        figures.over_time("Residuals over time, with their local mean.", study.design.time, line),
        "Add what the runs have in common, such as a season, a trend or the previous value. "
        "Otherwise use Newey-West standard errors, and split by time.",
        {"correlation": r, "p_value": runs.p_value, "same_time": runs.same_time},
        causes=tuple(causes),
    )
