"""The four plots that people look for in any regression, of the model as proposed."""

from typing import Any

import numpy as np

from olslab.plots import Picture
from olslab.reviewing import figures
from olslab.reviewing.regression import rms
from olslab.reviewing.subject import Subject

_WIDTH = 3.9
_MOST_LABELS = 5


def standard_plots(subject: Subject, outliers: list[Any]) -> dict[str, Picture]:
    """The worst `outliers` are labelled. Without any, the largest residual and influence are."""
    fit, fitted = subject.fit, subject.fitted
    residuals = (subject.y - fitted) * fit.root_weights
    z = residuals / (rms(residuals) or 1.0)
    if subject.intercept and (not subject.model or subject.model.is_least_squares):
        z = fit.studentised
    is_outlier = subject.labels.isin(outliers) & subject.labels.is_unique
    size, influence = np.abs(z), fit.deleted_residuals**2 * fit.leverage
    worst = np.flatnonzero(is_outlier)[np.argsort(-size[is_outlier])][:_MOST_LABELS]
    notable = worst if len(worst) else [size.argmax(), influence.argmax()]
    shared: dict[str, Any] = {
        "labels": {int(row): subject.labels[row] for row in notable},
        "marked": ("outlier", is_outlier),
        "width": _WIDTH,
    }
    ends = np.array([fitted.min(), fitted.max()])
    predicted = f"predicted {subject.target}", fitted
    return {
        "Actual against predicted": figures.scatter(
            "The actual values against the predicted ones.",
            predicted,
            (subject.target, subject.y),
            lines=[("no error", ends, ends)],
            zero=False,
            **shared,
        ),
        "Residuals against fitted": figures.residuals(subject, predicted, **shared),
        "Normal Q-Q": figures.normal_quantiles(z, **shared),
        "Residuals against leverage": figures.scatter(
            "Standardised residuals against leverage.",
            ("leverage", fit.leverage),
            ("standardised residual", z),
            **shared,
        ),
    }
