"""A curve or an interaction that the straight fit misses."""

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, grade
from olslab.reviewing.stats.curves import Curve, extend
from olslab.reviewing.stats.linear import refit
from olslab.reviewing.study import Study
from olslab.reviewing.wording import listed, number, percent, times

TITLE = "Nonlinearity"
QUESTION = "Is a curve or an interaction missing?"
LESSON = "05_residual_diagnostics"
_MATTERS, _SEVERE = 0.2, 0.5


def run(study: Study) -> Finding:
    study.require_spare_rows()
    curves, rows = study.anatomy.curves, study.clean_sample
    (straight, bent), size = study.straight_and_bent, study.bend
    status = grade(size >= _MATTERS, size >= _SEVERE)
    missing = list(dict.fromkeys(_describe(study, curve) for curve in curves))
    if not curves:
        summary = "No curve or interaction improves the fit by more than chance would."
    elif status == "pass":
        summary = f"There is {listed(missing)}, but only {times(size)} the size of the noise."
    else:
        summary = (
            f"The fit misses {listed(missing, 4)}, {times(size)} the size of the noise. "
            f"Allowing for it cuts the typical miss by {percent(1 - bent.sigma / straight.sigma)}, "
            f"from {number(straight.sigma)} to {number(bent.sigma)}."
        )

    first = curves[0] if curves else Curve("prediction")
    names = [study.names[j] for j in first.columns]
    if first.kind == "product":
        along = f"{names[0]} × {names[1]}, each standardised", first.along(study.A[rows])
        fix = f"Add the product of '{names[0]}' and '{names[1]}' as a feature, and review again."
    elif names:
        along = names[0], study.model.X[rows, first.columns[0] - 1]
        fix = f"Add a centred square, a logarithm or a spline of '{names[0]}', and review again."
    else:
        along = f"predicted {study.design.target}", study.design.y[rows] - straight.residuals
        fix = "Model the logarithm of the target, or add squares and products, and review again."
    figure = figures.scatter(
        f"Residuals against {along[0]}, with their local mean.",
        along,
        ("residual", straight.residuals),
        guide="mean",
        dates=study.is_date(along[0]),
    )
    details = {"size": size, "missing": missing, "p_value": first.p_value if curves else None}
    causes = _causes(study, size) if status != "pass" else ()
    summary += study.sampling()
    return Finding(status, summary, figure, fix, details, causes=causes, weight=study.bend)


def _describe(study: Study, curve: Curve) -> str:
    names = [f"'{study.names[j]}'" for j in curve.columns]
    if curve.kind == "product":
        return f"an interaction of {listed(names)}"
    return f"a curve in {names[0]}" if names else "a curve along the prediction"


def _causes(study: Study, size: float) -> tuple[str, ...]:
    """Where a feature moves with time, a change over time looks like a curve in that feature."""
    try:
        line = study.timeline
    except Skip:
        return ("leakage",)
    causes = ["leakage"]
    if line.change is not None:
        bent = refit(extend(line.A, study.anatomy.curves), line.change.left)
        if line.change.left @ line.change.left - bent.sse < (size / 2) ** 2 * bent.sse:
            causes.append("drift")
    # Rows that come in runs count for fewer, and fewer rows may show no curve.
    lag = max(line.runs(study.anatomy.residuals[line.rows]).correlation, 0.0)
    if size**2 * len(line.rows) * (1 - lag) / (1 + lag) < 15:
        causes.append("autocorrelation")
    return tuple(causes)
