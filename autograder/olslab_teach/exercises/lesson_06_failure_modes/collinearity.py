"""Features that move together."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from olslab.arrays import Array
from olslab_teach.exercises.lesson_06_failure_modes.fits import (
    coefficients,
    correlated_table,
    slopes_of,
)
from olslab_teach.spec import Function, Mistake, Numbers, Random, Step

price_of_twins = Numbers(
    "price_of_twins",
    givens={"r2": 0.96, "se": 0.2, "n": 40},
    decimals=1,
    steps=[
        Step(
            "vif",
            "1 / (1 - r2)",
            "no unit",
            slips={
                "1 / (1 - r2**2)": "You square R², which is already a square.",
                "1 - r2": "That is the share of the feature that is its own. Take 1 over it.",
            },
        ),
        Step(
            "standard_error",
            "se * sqrt(vif)",
            "minutes per kg",
            slips={"se * vif": "The VIF inflates the variance. A standard error is its root."},
        ),
        Step(
            "rows_needed",
            "n * vif",
            "deliveries",
            decimals=0,
            slips={
                "n * sqrt(vif)": "A standard error falls only with the root of the number of "
                "rows, so halving it takes four times as many."
            },
        ),
    ],
    hints=[
        "Only 4 % of the load's variation is its own. The VIF is 1 over that share.",
        "The variance of a slope is proportional to VIF / n. What n undoes the VIF?",
    ],
)


def _correlations(X: Array) -> Array:
    return np.asarray(np.corrcoef(X, rowvar=False))


def _vif(X: Array) -> Array:
    return np.diag(np.linalg.inv(_correlations(X)))


def _hidden_sum(random: Random) -> Array:
    """Eight nearly uncorrelated parts and their total: no pair reaches 0.4."""
    signs = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 4)[:, 1:9]
    parts = random.permutation(5 * signs + random.uniform(-0.2, 0.2, signs.shape) + 8)
    return np.column_stack([parts, parts.sum(axis=1) + random.normal(0, 0.4, 16)]).round(1)


def _feature_tables(random: Random) -> Iterator[tuple[Array]]:
    yield (np.array([[1.0, 2], [2, 1], [3, 4], [4, 3]]),)
    for n, p in ((7, 2), (10, 3)):
        yield (correlated_table(random, n, p)[0],)
    yield (_hidden_sum(random),)


def _sse_without_intercept(X: Array) -> Array:
    return 1 / np.diag(np.linalg.inv(X.T @ X))


vif = Function(
    "vif",
    points=3,
    from_scratch=False,
    also_barred={"variance_inflation_factor": "statsmodels.*.variance_inflation_factor"},
    reference=_vif,
    cases=_feature_tables,
    rtol=1e-6,
    mistakes=[
        Mistake(
            "Your fits have no intercept, and your R² is not centred. Then any two columns with "
            "large means look like twins.",
            lambda X: (X**2).sum(axis=0) / _sse_without_intercept(X),
        ),
        Mistake(
            "Your fits of one column on the others have no intercept. Each needs one.",
            lambda X: len(X) * X.var(axis=0) / _sse_without_intercept(X),
        ),
        Mistake(
            "You use each column's strongest correlation with one other. Fit it on all the others "
            "at once: several together can explain what none does alone.",
            lambda X: 1 / (1 - ((_correlations(X) - np.eye(X.shape[1])) ** 2).max(axis=0)),
        ),
        Mistake(
            "These are the R² values. One step is left, from R² to the VIF.",
            lambda X: 1 - 1 / _vif(X),
        ),
        Mistake(
            "These are 1 − R², the share of each column that is its own. The VIF is 1 over that.",
            lambda X: 1 / _vif(X),
        ),
        Mistake(
            "You square R², which is already a square.",
            lambda X: 1 / (1 - (1 - 1 / _vif(X)) ** 2),
        ),
        Mistake(
            "You invert the covariances, so your values depend on the units. A VIF has none.",
            lambda X: _vif(X) / X.var(axis=0, ddof=1),
        ),
    ],
    hints=[
        "For each j, the target is `X[:, j]` and the features are `np.delete(X, j, axis=1)`.",
        "`olslab.fit(features, target).r_squared` is the R² that the formula needs.",
    ],
)


def _fold_slopes(X: Array, y: Array, fold: Array) -> list[Array]:
    return [slopes_of(X, y, fold != k) for k in range(5)]


def _refit_slopes(X: Array, y: Array) -> list[Array]:
    return _fold_slopes(X, y, np.arange(len(y)) % 5)


def _fold_tables(random: Random) -> Iterator[tuple[Array, Array]]:
    for n, p in ((10, 1), (17, 2)):
        yield correlated_table(random, n, p)


refit_slopes = Function(
    "refit_slopes",
    stretch=True,
    from_scratch=False,
    reference=_refit_slopes,
    cases=_fold_tables,
    mistakes=[
        Mistake(
            "You fit to each fold alone. Fit to everything except that fold.",
            lambda X, y: [coefficients(X[k::5], y[k::5])[1:] for k in range(5)],
        ),
        Mistake(
            "Your folds are blocks of neighbouring rows. Deal the rows out in turn, like cards.",
            lambda X, y: _fold_slopes(X, y, np.sort(np.arange(len(y)) % 5)),
        ),
        Mistake(
            "You leave out row k alone. Fold k also holds rows k + 5, k + 10 and so on.",
            lambda X, y: _fold_slopes(X, y, np.arange(len(y))),
        ),
        Mistake(
            "Each of your rows starts with the intercept. Return the slopes alone.",
            lambda X, y: [
                coefficients(X[rows], y[rows])
                for rows in np.arange(len(y)) % 5 != np.arange(5)[:, None]
            ],
        ),
    ],
    hints=[
        "`np.arange(n) % 5` gives each row's fold.",
        "`fold != k` is True for the rows to keep. Index both X and y with it.",
    ],
)
