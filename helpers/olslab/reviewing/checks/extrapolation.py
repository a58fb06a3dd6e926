"""New rows that lie outside what was fitted."""

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, Table, grade
from olslab.reviewing.model import OWN_FIT
from olslab.reviewing.stats import edges
from olslab.reviewing.study import Study
from olslab.reviewing.wording import counted, listed, moment, number, percent, rows_named

TITLE = "Extrapolation"
QUESTION = "Which new rows lie outside what was fitted, jointly as well as by column?"
LESSON = "07_leakage_and_drift"
_FALSE_ALARMS = 0.004
_LEAST_VALUES = 20
_SEVERE_SHARE = 0.25
_MOST_LISTED = 1000
_COMBINED = "the combination of values is new"


def run(study: Study) -> Finding:
    if (new := study.new) is None:
        raise Skip("It needs new data.")
    design, total = study.design, len(new.X)
    reasons: dict[str, Array] = {}
    by_chance: dict[str, Array] = {}
    dates = {term.source.name: term.source.is_date for term in design.terms if not term.codes}
    numeric = [j for j, owner in enumerate(design.owners) if owner in dates]
    for j in numeric:
        old, values = design.X[:, j], new.X[:, j]
        for side, sign in (("above", 1), ("below", -1)):
            beyond, certain = edges.beyond_edge(
                sign * old, sign * values, _FALSE_ALARMS / (2 * len(numeric))
            )
            if beyond.any():
                edge = moment(sign * np.max(sign * old), dates[design.owners[j]])
                (reasons if certain else by_chance)[f"'{design.names[j]}' is {side} {edge}"] = (
                    beyond
                )
    reasons |= {
        f"'{name}' has a level never fitted": m for name, m in new.unseen.items() if m.any()
    }

    model = study.model
    fitted = model.leverage[model.leverage < OWN_FIT]
    # A fitted row pulls the fit towards itself. Left out, it compares fairly with a new row.
    old = edges.distances(fitted / (1 - fitted), len(design.y))
    distances = edges.distances(model.fit.leverage(new.X[:, model.columns]), len(design.y))
    by_column = _any(reasons, total)
    views = [(old, distances)] if len(model.columns) > 1 else []
    sample = design.X[study.sample]
    ranked = [j for j in numeric if j in model.columns and len(set(sample[:, j])) >= _LEAST_VALUES]
    if len(ranked) > 1:
        views.append(edges.rank_distances(sample[:, ranked], new.X[:, ranked]))
    combined = _breaks_a_dependence(study, new.X) & ~by_column
    for before, after in views:
        beyond, certain = edges.beyond_edge(
            before, np.where(by_column, 0, after), _FALSE_ALARMS / 2
        )
        combined |= beyond & certain
        if (unusual := beyond & ~_any(by_chance, total)).any():
            by_chance[_COMBINED] = by_chance.get(_COMBINED, False) | unusual
    if combined.any():
        reasons[_COMBINED] = combined

    outside = _any(reasons, total)
    rows = np.flatnonzero(outside)
    rows = rows[np.argsort(-distances[rows])]
    labels = new.labels[rows].tolist()
    edge_rows = np.flatnonzero(_any(by_chance, total) & ~outside)
    edge_labels = new.labels[edge_rows[np.argsort(-distances[edge_rows])]].tolist()
    if len(rows):
        summary = (
            f"{len(rows):,} of {counted(total, 'new row')} ({percent(len(rows) / total)}) "
            f"{'lies' if len(rows) == 1 else 'lie'} outside the fitted "
            f"data: {_why(reasons)}. See {rows_named(labels)}."
        )
    elif edge_labels:
        summary = (
            f"The new data ({counted(total, 'row')}) goes no further than a fresh sample could, "
            f"but {_why(by_chance)}. No fitted row backs the prediction for "
            f"{rows_named(edge_labels)}."
        )
    else:
        summary = f"The new data ({counted(total, 'row')}) lies where the fitted rows do."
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
        {
            "count": len(rows),
            "new_rows": total,
            "rows": labels[:_MOST_LISTED],
            "edge_rows": edge_labels[:_MOST_LISTED],
        },
        [Table("Furthest out", ["row", "why", "distance"], furthest)] if furthest else [],
    )


def _any(reasons: dict[str, Array], total: int) -> Array:
    return np.logical_or.reduce([np.zeros(total, bool), *reasons.values()])


def _why(reasons: dict[str, Array]) -> str:
    return listed([f"{why} ({counted(mask.sum(), 'row')})" for why, mask in reasons.items()], 4)


def _breaks_a_dependence(study: Study, X: Array) -> Array:
    """Rows in which columns that always followed from one another no longer do."""
    model, broken = study.model, np.zeros(len(X), bool)
    for j in model.dependent:
        old = study.design.X[:, j]
        expected = model.fit.whiten(X[:, model.columns]) @ (old @ model.basis)
        broken |= np.abs(X[:, j] - expected) > edges.MARGIN * np.ptp(old) + 1e-6 * abs(old[0])
    return broken
