"""Columns that carry the same information."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, grade
from olslab.reviewing.stats.linear import f_test, row_squares
from olslab.reviewing.study import Study
from olslab.reviewing.wording import listed, named, number, times

TITLE = "Collinearity"
QUESTION = "Which columns move together, even where no pair does?"
LESSON = "06_failure_modes"
_MATTERS, _SEVERE = 10.0, 100.0
_ORDINARY = 4.0
_FALSE_ALARMS = 0.01


def run(study: Study) -> Finding:
    rows, width = study.A.shape
    # Rows of the whitener, in standard deviations: their products invert the correlation matrix.
    root = study.model.fit.whitener[1:] * study.units[:, None] * np.sqrt(rows)
    inflation = {name: _inflation(study, root, group) for name, group in study.groups.items()}
    inflation = dict(sorted(inflation.items(), key=lambda pair: -pair[1]))
    worst, largest = next(iter(inflation.items()))
    # With few rows to a column, chance alone inflates every factor by this much.
    others, df = width - 2, rows - width + 1
    fair = largest * df / (rows - 1)
    p_value = f_test(largest / _ORDINARY - 1, others, 1.0, df)
    matters = largest >= _MATTERS and (
        fair >= 2 * _MATTERS or p_value < _FALSE_ALARMS / len(inflation)
    )
    together = _together(study, root, inflation) if matters else []
    figure = figures.bars(
        "The variance inflation factor of each feature.",
        "variance inflation factor (dashed: 10)",
        inflation,
        marked=together,
        limit=_MATTERS,
        log=True,
    )
    details = {"vif": inflation, "columns": together}
    if dependent := study.proposed.dependent:
        names = study.design.names
        relations = [
            f"'{names[j]}' follows exactly from "
            + (named(names[k] for k in sources) or "the intercept")
            for j, sources in dependent.items()
        ]
        summary = (
            f"Some columns are linearly dependent: {listed(relations, 3)}. No single fit is the "
            f"best, so the review leaves out {named(names[j] for j in dependent)}."
        )
        details["dependent"] = [names[j] for j in dependent]
        fix = "Drop one column of each dependent set. For a category, leave one level out."
        return Finding("fail", summary, figure, fix, details, harmless_to="predict")
    size = f"a variance inflation factor of {number(largest)}"
    if matters:
        summary = (
            f"{named(together)} move together. '{worst}' has {size}, so its standard error is "
            f"{times(np.sqrt(largest))} what it would be alone, and "
            "their effects are hard to tell apart."
        )
    elif len(inflation) == 1:
        summary = "There is only one feature."
    else:
        summary = f"The features can be told apart: the most entangled, '{worst}', has {size}."
    return Finding(
        grade(matters, fair >= _SEVERE),
        summary,
        figure,
        "Keep one of these columns or combine them, and centre a column before you square or "
        "multiply it. Do not read their coefficients one by one.",
        details,
        causes=("leakage", *["outliers"] * (matters and _made_by_strays(study))),
        harmless_to="predict",
    )


def _inflation(study: Study, root: Array, group: list[int]) -> float:
    """The VIF; for a category the generalised one, which no choice of reference level changes."""
    part = root[np.array(group) - 1]
    if len(group) == 1:
        return float(row_squares(part)[0])
    shares = np.mean(study.model.X[:, np.array(group) - 1], axis=0)
    # The determinant of the correlation matrix of a category's dummies.
    own = np.log1p(-shares.sum()) - np.log1p(-shares).sum()
    return float(np.exp((own + np.linalg.slogdet(part @ part.T)[1]) / len(group)))


def _together(study: Study, root: Array, inflation: dict[str, float]) -> list[str]:
    """The inflated features, and those that the worst of them can be worked out from."""
    inverse = root @ root.T
    worst = np.array(study.groups[next(iter(inflation))]) - 1
    weights = np.abs(inverse[worst] / np.diag(inverse)[worst, None]).max(axis=0)
    weights[worst] = 0
    return [
        name
        for name, factor in inflation.items()
        if factor >= _MATTERS
        or weights[np.array(study.groups[name]) - 1].max() >= 0.4 * weights.max()
    ]


def _made_by_strays(study: Study) -> bool:
    if not study.anatomy.isolated:
        return False
    spreads = study.A[study.clean_sample, 1:].var(axis=0) * len(study.clean_fit.residuals)
    return bool(np.max(row_squares(study.clean_fit.whitener[1:]) * spreads) < _MATTERS)
