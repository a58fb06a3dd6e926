"""New rows that lie outside what was fitted."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, Table, grade
from olslab.reviewing.model import OWN_FIT
from olslab.reviewing.stats.edges import MARGIN, beyond_edge
from olslab.reviewing.study import Study
from olslab.reviewing.wording import counted, listed, moment, number, percent, rows_named

TITLE = "Extrapolation"
QUESTION = "Which new rows lie outside what was fitted, jointly as well as by column?"
LESSON = "07_leakage_and_drift"
_FALSE_ALARMS = 0.002
_SEVERE_SHARE = 0.25
_MOST_LISTED = 1000


def run(study: Study) -> Finding:
    if (new := study.new) is None:
        raise Skip("It needs new data.")
    design, total = study.design, len(new.X)
    reasons: dict[str, Array] = {}
    chance = np.zeros(total, bool)
    dates = {term.source.name: term.source.is_date for term in design.terms if not term.codes}
    numeric = [j for j, owner in enumerate(design.owners) if owner in dates]
    for j in numeric:
        old, values = design.X[:, j], new.X[:, j]
        for side, sign in (("above", 1), ("below", -1)):
            beyond, certain = beyond_edge(
                sign * old, sign * values, _FALSE_ALARMS / (2 * len(numeric))
            )
            chance |= beyond
            if certain:
                edge = moment(sign * np.max(sign * old), dates[design.owners[j]])
                reasons[f"'{design.names[j]}' is {side} {edge}"] = beyond
    reasons |= {
        f"'{name}' has a level never fitted": m for name, m in new.unseen.items() if m.any()
    }

    model = study.model
    fitted = model.leverage[model.leverage < OWN_FIT]
    # A fitted row pulls the fit towards itself. Left out, it compares fairly with a new row.
    old = _distances(fitted / (1 - fitted), len(design.y))
    distances = _distances(model.fit.leverage(new.X[:, model.columns]), len(design.y))
    by_column = np.logical_or.reduce([np.zeros(total, bool), *reasons.values()])
    beyond, certain = beyond_edge(old, np.where(by_column, 0, distances), _FALSE_ALARMS / 2)
    broken = _breaks_a_dependence(study, new.X) & ~by_column
    if (certain and len(model.columns) > 1) or broken.any():
        reasons["the combination of values is new"] = (beyond & certain) | broken

    outside = np.logical_or.reduce([np.zeros(total, bool), *reasons.values()])
    rows = np.flatnonzero(outside)
    rows = rows[np.argsort(-distances[rows])]
    labels = new.labels[rows].tolist()
    if len(rows):
        why = listed(
            [f"{reason} ({counted(mask.sum(), 'row')})" for reason, mask in reasons.items()], 4
        )
        summary = (
            f"{len(rows):,} of {counted(total, 'new row')} ({percent(len(rows) / total)}) "
            f"{'lies' if len(rows) == 1 else 'lie'} outside the fitted "
            f"data: {why}. See {rows_named(labels)}."
        )
    else:
        summary = f"The new data ({counted(total, 'row')}) lies where the fitted rows do."
        if (edge_rows := np.flatnonzero(chance | beyond)).size:
            summary += (
                " No more pass the edge than in any fresh sample: "
                f"{rows_named(new.labels[edge_rows].tolist())}."
            )
    if new.incomplete:
        summary += f" Left out {counted(new.incomplete, 'new row')} with a missing value."
    predicted = model.fit.predict(new.X[:, model.columns])
    figure = figures.scatter(
        "Each new row's distance from the centre of the fitted data, against its prediction.",
        (f"predicted {design.target}", predicted),
        ("distance (furthest fitted row = 1)", distances / old.max()),
        marked=("outside", outside),
        lines=[
            ("edge of the fitted data", np.array([predicted.min(), predicted.max()]), np.ones(2))
        ],
        zero=False,
    )
    furthest = [
        [
            str(label),
            listed(r for r, mask in reasons.items() if mask[row]),
            number(distances[row] / old.max(), 2),
        ]
        for label, row in zip(labels[:10], rows, strict=False)
    ]
    return Finding(
        grade(len(rows) > 0, len(rows) >= _SEVERE_SHARE * total),
        summary,
        figure,
        "Do not trust the predictions for these rows. Collect data "
        "there, or make the model refuse them.",
        {"count": len(rows), "new_rows": total, "rows": labels[:_MOST_LISTED]},
        [Table("Furthest out", ["row", "why", "distance"], furthest)] if furthest else [],
    )


def _distances(leverage: Array, rows: int) -> Array:
    """Mahalanobis distances from the centre of the fitted rows."""
    return np.sqrt(np.maximum(rows * leverage - 1, 0.0))


def _breaks_a_dependence(study: Study, X: Array) -> Array:
    """Rows in which columns that always followed from one another no longer do."""
    model, broken = study.model, np.zeros(len(X), bool)
    for j in model.dependent:
        old = study.design.X[:, j]
        expected = model.fit.whiten(X[:, model.columns]) @ (old @ model.basis)
        broken |= np.abs(X[:, j] - expected) > MARGIN * np.ptp(old) + 1e-6 * abs(old[0])
    return broken
