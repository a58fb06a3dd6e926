"""A level or a slope that changes over time."""

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, grade
from olslab.reviewing.stats.timeline import MATTERS
from olslab.reviewing.study import Study
from olslab.reviewing.wording import number, times

TITLE = "Drift"
QUESTION = "Does the level or a slope change over time?"
LESSON = "07_leakage_and_drift"
_SEVERE = 0.5


def run(study: Study) -> Finding:
    line, clock = study.timeline, study.design.time
    if clock is None or (change := line.change) is None:
        raise Skip("There are too few rows at different times to compare early with late.")
    status = grade(change.certain and change.size >= MATTERS, change.size >= _SEVERE)
    column, name = change.column, study.names[change.column]
    amount = change.amount / study.units[column - 1] if column else change.amount
    when = None if change.when is None else clock.at(change.when)
    what = (
        f"the {f'slope of {name!r}' if column else 'level'} {'rises' if amount > 0 else 'falls'} "
        f"by {number(abs(amount))} "
        + (f"around {when}" if when else "from the first row to the last")
    )
    if column and change.size > 1.2 * change.own_size and status != "pass":
        way = "rises" if change.level > 0 else "falls"
        what += f", and for an average row the level {way} by {number(abs(change.level))}"
    figure = figures.over_time("Residuals over time, with their local mean.", clock, line)
    if status == "pass":
        why = "too little to matter" if change.certain else "which chance could give"
        summary = f"The relation holds over time. At most, {what}, {why}."
    else:
        summary = (
            f"The relation changes: {what}. That is {times(change.size)} the size of the noise, "
            "and one fit averages over it."
        )
        if column:
            figure = figures.scatter(
                f"Residuals against {name}, with the later rows marked.",
                (name, study.model.X[line.rows, column - 1]),
                ("residual", line.residuals),
                marked=(
                    "later rows",
                    line.times >= (change.when or line.times[len(line.rows) // 2]),
                ),
            )
    shape = line.residuals - change.left
    without_curves = shape @ study.anatomy.residuals[line.rows] / (shape @ shape)
    causes = [
        "leakage",
        *["nonlinearity"] * bool(without_curves < 0.5 and study.bend >= change.size),
    ]
    causes += ["autocorrelation"] * (not line.change_explains_runs)
    return Finding(
        status,
        summary + study.set_aside(),
        figure,
        "Find out what changed. Add it as a feature, or fit only the rows since then, and refit "
        "on a schedule.",
        {
            "coefficient": name,
            "change": amount,
            "when": when,
            "size": change.size,
            "p_value": change.p_value,
        },
        weight=change.size,
        causes=tuple(causes),
    )
