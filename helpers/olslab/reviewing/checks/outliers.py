"""Gross errors, and rows that steer the fit."""

from contextlib import suppress

import numpy as np

from olslab.arrays import Array
from olslab.plots import Picture
from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, Table, grade
from olslab.reviewing.stats.linear import refit, rms
from olslab.reviewing.study import Study
from olslab.reviewing.wording import counted, number, rows_named, times

TITLE = "Outliers"
QUESTION = "Are there gross errors, or rows that steer the fit?"
LESSON = "06_failure_modes"
_GROSS = 4.5
_STEERS, _SEVERE = 0.25, 0.75
_MOST_LISTED = 1000
_FIX = (
    "Find where these rows came from before you remove any. Correct what is wrong; if they are "
    "real, report the fit with and without them."
)


def run(study: Study) -> Finding:
    study.require_spare_rows()
    anatomy = study.anatomy
    rows = np.flatnonzero(anatomy.stray)
    rows = rows[np.argsort(-np.abs(anatomy.misses[rows]))]
    worst = float(np.abs(anatomy.misses[anatomy.free]).max())
    if not len(rows):
        if pivot := _pivot(study):
            return pivot
        summary = (
            f"No row steers the fit or lies further off than chance allows in "
            f"{counted(len(study.y), 'row')}. The largest miss is "
            f"{number(worst, 2)} standard deviations."
        )
        return Finding("pass", summary, _figure(study, rows), details={"count": 0, "rows": []})

    clean, whole = study.clean_fit, study.model.fit
    noise = max(clean.sigma, study.grain)
    shift = rms((study.y - study.A @ clean.coefficients - whole.residuals)[~anatomy.stray]) / noise
    tails = None if anatomy.exact else study.tails
    just_tails = tails and tails.advantage > 5 and worst < tails.reach(len(study.y))
    status = grade(
        shift >= _STEERS or (worst >= _GROSS and not just_tails),
        shift >= _SEVERE or whole.rse > 2 * noise,
    )
    if status == "pass":
        summary = (
            f"The largest miss is {number(worst, 2)} standard deviations, which suits the tails of "
            "the other residuals, and no row steers the fit."
        )
        return Finding("pass", summary, _figure(study, rows[:0]), details={"count": 0, "rows": []})

    slopes = clean.coefficients[1:] / study.units
    level = np.median(study.design.y) + clean.coefficients[0] - slopes @ study.centres
    without = dict(zip(study.names, [level, *slopes], strict=True))
    details = {
        "count": len(rows),
        "rows": study.labels(rows[:_MOST_LISTED]),
        "shift": shift,
        "coefficients_without": without,
    }
    summary, tables = _summary(study, rows, worst, without), _tables(study, rows, without)
    causes = _causes(study, rows, worst)
    weight = float(np.sqrt(max((whole.rse / noise) ** 2 - 1, 0.0)))
    figure = _figure(study, rows)
    return Finding(status, summary, figure, _FIX, details, tables, causes, weight=weight)


def _summary(study: Study, rows: Array, worst: float, without: dict[str, float]) -> str:
    whole, one = study.model.fit, len(rows) == 1
    changes = np.abs(list(without.values()) - whole.coefficients) / whole.standard_errors
    moved = 1 + int(changes[1:].argmax())
    name = study.names[moved]
    what = f"{'does' if one else 'do'} not fit with the rest"
    if worst < _GROSS:
        what = f"{'steers' if one else 'steer'} the fit"
    elif not study.anatomy.exact:
        what += f", by {'' if one else 'up to '}{number(worst, 2)} standard deviations"
    which = rows_named(study.labels(rows if len(rows) > 10 else np.sort(rows)))
    slope = without[name] if abs(without[name]) * study.units[moved - 1] > study.floor else 0
    miss = study.clean_fit.sigma if study.clean_fit.sigma > study.floor else 0
    before, after = number(whole.coefficients[moved]), number(slope)
    slopes = f"the slope of '{name}' goes from {before} to {after}"
    return (
        f"{counted(len(rows), 'row')} {what}: {which}. Without {'it' if one else 'them'}, "
        f"{'the slopes hardly move' if before == after else slopes} and "
        f"the typical miss goes from {number(whole.rse)} to {number(miss)}."
    )


def _causes(study: Study, rows: Array, worst: float) -> tuple[str, ...]:
    causes = ["leakage"]
    if not study.anatomy.isolated:
        # Lesser misses may be what is left of a curve or a funnel that was only roughly fitted.
        causes += ["nonlinearity"] * (worst < 8 or study.bend > 2)
        causes += ["heteroscedasticity"] * (worst < 6)
        causes += ["tails"] * (not study.anatomy.exact and study.tails.advantage > 0)
    with suppress(Skip):
        # The timeline keeps only the strays that come in a run.
        causes += ["drift"] * bool(np.isin(rows, study.timeline.rows).mean() > 0.5)
    return tuple(causes)


def _pivot(study: Study) -> Finding | None:
    """A row that decides the fit alone. It has no residual, as nothing can contradict it."""
    line, y = study.model.fit, study.y
    row = int(study.model.leverage.argmax())
    explained = y.var() * len(y) - line.sse
    reach = abs(y[row] - y.mean())
    if study.model.leverage[row] < 0.9 or reach**2 < explained / 2 or reach < 3 * line.rse:
        return None
    rest = refit(np.delete(study.A, row, axis=0), np.delete(y, row))
    doubt = rest.sigma * np.sqrt(rest.leverage(study.A[[row]])[0])
    if doubt < reach / 2:
        return None
    rows = np.array([row])
    summary = (
        f"The fit rests on {rows_named(study.labels(rows))} alone. It lies far from the rest, and "
        f"its value is {times(reach / max(line.rse, study.floor))} "
        "the typical miss away from the mean, "
        "which no other row can confirm or contradict."
    )
    fix = "Check this row, and collect more rows between it and the rest."
    details = {"count": 1, "rows": study.labels(rows)}
    return Finding("fail", summary, _figure(study, rows), fix, details)


def _figure(study: Study, rows: Array) -> Picture:
    mask = np.zeros(len(study.y), bool)
    mask[rows] = True
    design, fitted = study.design, study.model.fit.fitted
    without = design.y - study.anatomy.residuals
    if len(study.names) > 2 or study.anatomy.curves:
        return figures.scatter(
            "Each row's miss against its prediction, with any outliers marked.",
            (f"predicted {design.target}" + ", without the outliers" * bool(len(rows)), without),
            ("miss, in standard deviations", study.anatomy.misses)
            if not study.anatomy.exact
            else ("residual", study.anatomy.residuals),
            marked=("outliers", mask),
        )
    x = study.model.X[:, 0]
    ends = [x.argmin(), x.argmax()]
    lines = [("fit to all rows", x[ends], fitted[ends]), ("without them", x[ends], without[ends])]
    return figures.scatter(
        "The data and the fitted line, with any outliers marked.",
        (study.names[1], x),
        (design.target, design.y),
        marked=("outliers", mask),
        lines=lines[: 1 + bool(len(rows) and study.anatomy.stray.any())],
        zero=False,
        dates=study.is_date(study.names[1]),
    )


def _tables(study: Study, rows: Array, without: dict[str, float]) -> list[Table]:
    shown, y = rows[:10], study.design.y
    worst = [
        [str(label), number(y[row], 5), number(y[row] - study.anatomy.residuals[row], 4)]
        for label, row in zip(study.labels(shown), shown, strict=True)
    ]
    pairs = zip(without.items(), study.model.fit.coefficients, strict=True)
    both = [[name, number(old, 4), number(new, 4)] for (name, new), old in pairs]
    return [
        Table("Furthest off", ["row", study.design.target, "expected"], worst),
        Table("What changes", ["coefficient", "all rows", "without them"], both[:12]),
    ]
