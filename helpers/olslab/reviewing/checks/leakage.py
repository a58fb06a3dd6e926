"""Columns that give the target away, and duplicated rows."""

import numpy as np
from scipy import special

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, grade
from olslab.reviewing.stats.leaks import Fits, Leak, find_copies, find_leak
from olslab.reviewing.stats.linear import percentiles
from olslab.reviewing.study import Study
from olslab.reviewing.wording import counted, named, percent, rows_named

TITLE = "Leakage"
QUESTION = "Does a column, or a few together, give the target away? Are rows duplicated?"
LESSON = "07_leakage_and_drift"
_COPIES_MATTER, _COPIES_SEVERE = 0.02, 0.2
_WHEN = (
    "Ask when each of these values becomes known. Drop any that is recorded "
    "with or after the target, or computed from it."
)


def run(study: Study) -> Finding:
    # A few extreme rows can make every column look like the target, so judge by the others.
    sizes = np.abs(study.y[study.clean_sample])
    rows = study.clean_sample[sizes <= (5 * np.quantile(sizes, 0.7) or np.inf)]
    groups = {name: [j - 1 for j in group] for name, group in study.groups.items()}
    fits = Fits(study.A[rows, 1:], study.y[rows], groups)
    leak = find_leak(fits) or _disguised_leak(study, groups)
    alone = {name: 1 - fits.unexplained([name]) for name in groups}
    alone = dict(sorted(alone.items(), key=lambda pair: -pair[1]))

    y = study.design.y
    copies, by_chance = find_copies(study.model.X, y, study.model.fit.fitted)
    excess = len(copies) - by_chance
    copied = excess >= max(_COPIES_MATTER * len(y), 3 + 4 * np.sqrt(by_chance), by_chance / 2)
    exact = study.model.fit.rse <= study.floor and study.model.fit.df >= 5

    sentences, fixes = [], []
    if leak:
        one = len(leak.suspects) == 1
        sentences.append(
            f"{named(leak.suspects)} {'gives' if one else 'give'} the target away, explaining "
            f"{percent(leak.alone)} of its variance. The other features explain "
            f"{percent(leak.without)} on their own, yet add next to "
            f"nothing beside {'it' if one else 'them'}."
        )
    elif exact:
        sentences.append(
            "The features give the target exactly, so it was probably computed from them."
        )
    if leak or exact:
        fixes.append(_WHEN)
    if copied:
        sentences.append(
            f"Duplicated rows: {counted(len(copies), 'row')} "
            f"({percent(len(copies) / len(y))}) repeat "
            f"an earlier one in every feature and the target ({rows_named(study.labels(copies))}). "
            "Copies flatter held-out scores and shrink standard errors."
        )
        fixes.append("Remove the copies, or keep them in the same fold if they are real.")
    if not sentences:
        best, share = next(iter(alone.items()))
        sentences.append(
            "No column stands out as a leak, and rows repeat no more than by chance. "
            f"The strongest feature, '{best}', explains {percent(share)} of the variance"
            f"{' without the extreme rows' * (len(rows) < len(study.sample))}."
        )
        if share > 0.98:
            sentences.append("Fit alone cannot tell whether that is a good law or a leak.")
    suspects = leak.suspects if leak else []
    figure = figures.bars(
        "The share of the target's variance that each feature explains alone.",
        "R² of each feature alone",
        {name: round(share, 4) for name, share in alone.items()},
        marked=suspects,
    )
    severe = leak is not None or (copied and excess >= _COPIES_SEVERE * len(y))
    return Finding(
        grade(bool(fixes), severe),
        " ".join(sentences) + study.sampling(),
        figure,
        " ".join(fixes),
        {"columns": suspects, "duplicated_rows": len(copies), "r_squared_alone": alone},
        # Copied rows bend no line and widen no funnel.
        has_effects=leak is not None or exact,
        weight=np.inf,
    )


def _disguised_leak(study: Study, groups: dict[str, list[int]]) -> Leak | None:
    """A leak that is a curved function of the target, or a ratio with the target in it."""
    X, y = study.model.X[study.sample], study.design.y[study.sample]
    numeric = [group[0] for group in groups.values() if len(group) == 1]
    scores = X.copy()
    for j in numeric:
        scores[:, j] = special.ndtri(percentiles(X[:, j]))
    leak = find_leak(Fits(scores, special.ndtri(percentiles(y)), groups), most=1, strict=True)
    positive = X.min(axis=0) > 0
    if leak or y.min() <= 0 or not positive.any():
        return leak
    X[:, positive] = np.log(X[:, positive])
    return find_leak(Fits(X, np.log(y), groups), strict=True)
