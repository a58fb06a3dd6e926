"""Specs for the first half of lesson 08: new columns, weights and penalties."""

from collections.abc import Callable
from typing import Any

import numpy as np

from olslab.arrays import Array, rmse, with_ones
from olslab.least_squares import fit
from olslab_teach.exercises.small_tables import Cases, noisy_table, one_column
from olslab_teach.spec import Function, Mistake, Numbers, Random, Step

_INTERCEPT_LAST = "The numbers are right, but the intercept is last. Put it first."
_NO_INTERCEPT = "There is no intercept. Put a column of ones in front of `X`."


def _hinge_features(x: Array, knots: Array) -> Array:
    return _beside(x, knots, lambda x, knot: (x - knot).clip(0))


def _beside(x: Array, knots: Array, hinge: Callable[[Array, Array], Any]) -> Array:
    return np.column_stack([x, hinge(x[:, None], knots)])


def _knotted(random: Random) -> Cases:
    yield np.array([1.0, 4.0, 7.0]), np.array([2.0, 5.0])
    for n, count in ((4, 1), (6, 3), (7, 2)):
        yield random.uniform(-6, 9, n).round(4), np.sort(random.uniform(-3, 6, count)).round(1)


hinge_features = Function(
    "hinge_features",
    points=1,
    reference=_hinge_features,
    cases=_knotted,
    from_scratch=False,
    mistakes=[
        Mistake(
            "The column of x itself is missing, so the model would be flat up to the first knot.",
            lambda x, knots: _hinge_features(x, knots)[:, 1:],
        ),
        Mistake(
            "Past the knot your column is x, so the model would jump there. A hinge starts from 0: "
            "it measures the distance past the knot.",
            lambda x, knots: _beside(x, knots, lambda x, knot: x * (x > knot)),
        ),
        Mistake(
            "Before the knot your hinge is negative. It must be 0 there, or it is only x again.",
            lambda x, knots: _beside(x, knots, np.subtract),
        ),
        Mistake(
            "Your columns differ in length. Beware that `np.max(a, 0)` returns one number, the "
            "largest along axis 0. `np.maximum` compares entry by entry.",
            lambda x, knots: np.column_stack([x, np.max(x - knots[0], 0)]),
        ),
        Mistake(
            "Python's own `max` and `if` take one number at a time, not a whole array. "
            "`np.maximum` compares entry by entry.",
            lambda x, knots: max(x - knots[0], 0),
        ),
        Mistake(
            "Your features are rows. Each must be a column, with one row for each x.",
            lambda x, knots: _hinge_features(x, knots).T,
        ),
        Mistake(
            "Leave out the column of ones. These are features, and the fitter adds the intercept.",
            lambda x, knots: with_ones(_hinge_features(x, knots)),
        ),
    ],
    hints=[
        "`np.maximum(a, 0)` works entry by entry. `np.max` does something else.",
        "Make a list of columns that starts with `x`, and pass it to `np.column_stack`.",
    ],
)

wet_kilometres = Numbers(
    "wet_kilometres",
    decimals=1,
    steps=[
        Step(
            "wet_slope",
            "2.5 + 0.8",
            "minutes per km, in the rain",
            slips={"0.8": "That is what rain adds to the slope. The dry slope is still there."},
        ),
        Step(
            "rain_at_10_km",
            "1 + 0.8 * 10",
            "extra minutes",
            slips={
                "1": "The coefficient of rain alone is its cost at 0 km. The product adds more.",
                "0.8 * 10": "That is the product's share. Rain has a term of its own as well.",
                "12 + 33 + 1": "That is the whole wet trip. Take away the dry one.",
            },
        ),
        Step(
            "rain_if_centred",
            "1 + 0.8 * 5",
            "the coefficient of rain, with km - 5 in place of km",
            slips={
                "1": "It does change: it is rain's cost where the other feature is 0, now at 5 km.",
                "1 - 0.8 * 5": "The new feature is 0 at 5 km, not at −5 km.",
            },
        ),
    ],
    hints=[
        "Write the model out twice, with rain = 0 and with rain = 1.",
        "The coefficient of rain is the gap between those lines where the distance feature is 0.",
    ],
)


def _weighted(A: Array, y: Array, weights: Array) -> Array:
    root = np.sqrt(weights)
    return fit(A * root[:, None], y * root, intercept=False).coefficients


def _fit_wls(X: Array, y: Array, weights: Array) -> Array:
    return _weighted(with_ones(X), y, weights)


def _weighted_tables(random: Random) -> Cases:
    yield one_column(0, 1, 2), np.array([1.0, 5.0, 3.0]), np.array([1.0, 4.0, 2.0])
    for n, p in ((6, 1), (8, 2), (11, 3)):
        weights = random.uniform(0.1, 5, n).round(2)
        weights[2] *= p != 2
        yield *noisy_table(random, n, p), weights


fit_wls = Function(
    "fit_wls",
    points=3,
    reference=_fit_wls,
    cases=_weighted_tables,
    rtol=1e-7,
    atol=1e-8,
    mistakes=[
        Mistake(
            "You multiply the rows by the weight. Least squares then squares it, so multiply the "
            "rows by its root.",
            lambda X, y, weights: _fit_wls(X, y, weights**2),
        ),
        Mistake(
            "The root of the weight is used only once. In A'WA, the weight itself stands between.",
            lambda X, y, weights: _fit_wls(X, y, np.sqrt(weights)),
        ),
        Mistake(
            "The column of ones is not weighted. Add it first, and then scale whole rows.",
            lambda X, y, w: fit(X * np.sqrt(w)[:, None], y * np.sqrt(w)).coefficients,
        ),
        Mistake(
            "The rows of the design are scaled, but y is not. Treat both sides alike.",
            lambda X, y, w: (
                fit(with_ones(X) * np.sqrt(w)[:, None], y, intercept=False).coefficients
            ),
        ),
        Mistake(
            "This is plain least squares: the weights have no effect.",
            lambda X, y, weights: fit(X, y).coefficients,
        ),
        Mistake(_NO_INTERCEPT, _weighted),
        Mistake(_INTERCEPT_LAST, lambda *given: np.roll(_fit_wls(*given), -1)),
    ],
    hints=[
        "Build the design matrix first, with its column of ones.",
        "`A * v[:, None]` multiplies each row of `A` by its entry of `v`.",
        "With the rows and y scaled, what remains is lesson 03's normal equations.",
    ],
)

shrink_by_hand = Numbers(
    "shrink_by_hand",
    givens={"sxx": 5, "sxy": 18},
    decimals=1,
    steps=[
        Step(
            "ridge_slopes",
            "sxy / (sxx + array([4, 40]))",
            "for alpha = 4 and 40",
            slips={
                "sxy / (sxx + 4 * array([4, 40]))": "Alpha is not multiplied by n. Add it as it is."
            },
        ),
        Step(
            "ridge_intercept",
            "16 - ridge_slopes[0] * 2.5",
            "for alpha = 4",
            slips={
                "7": "That is the old intercept. The line still passes through the point of means, "
                "so a gentler slope needs a higher start."
            },
        ),
        Step(
            "lasso_slopes",
            "array([(sxy - 2) / sxx, 0])",
            "for alpha = 4 and 40",
            slips={
                "(sxy - array([2, 20])) / sxx": "A penalty never pushes a slope past 0. It stops.",
                "array([(sxy - 4) / sxx, 0])": "Take half of alpha from Sxy, not all of it.",
            },
        ),
    ],
    hints=[
        "The intercept is free, so the line still passes through (2.5, 16).",
        "If half of alpha is more than Sxy, the lasso's slope is 0.",
    ],
)


def _penalised(A: Array, y: Array, penalty: Array) -> Array:
    return np.linalg.solve(A.T @ A + penalty, A.T @ y)


def _fit_ridge(X: Array, y: Array, alpha: float) -> Array:
    slopes = _penalised(X - X.mean(axis=0), y - y.mean(), alpha * np.eye(X.shape[1]))
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)


def _ridge_tables(random: Random) -> Cases:
    yield one_column(1, 2, 3), np.array([2.0, 6.0, 7.0]), 3.0
    for n, p, alpha in ((4, 4, 2.5), (6, 2, 0.0), (8, 2, 0.3), (10, 3, 40.0)):
        yield *noisy_table(random, n, p), alpha


fit_ridge = Function(
    "fit_ridge",
    points=3,
    reference=_fit_ridge,
    cases=_ridge_tables,
    rtol=1e-7,
    atol=1e-8,
    mistakes=[
        Mistake(
            "You penalise the intercept too, which drags every prediction towards 0. Only the "
            "slopes pay.",
            lambda X, y, alpha: _penalised(with_ones(X), y, alpha * np.eye(X.shape[1] + 1)),
        ),
        Mistake(
            "Your alpha is scaled by n, as if the penalty were added to the mean squared error. "
            "Here it is added to the SSE.",
            lambda X, y, alpha: _fit_ridge(X, y, alpha * len(y)),
        ),
        Mistake(
            "Your alpha is divided by n. Use it as it is given.",
            lambda X, y, alpha: _fit_ridge(X, y, alpha / len(y)),
        ),
        Mistake(
            "Your penalty is alpha squared. Extra rows of the design get squared, so they need "
            "the root of alpha.",
            lambda X, y, alpha: _fit_ridge(X, y, alpha**2),
        ),
        Mistake(
            "The slopes are right, but the mean of y is the intercept only for centred features. "
            "Walk back from the point of means to 0.",
            lambda X, y, alpha: np.append(y.mean(), _fit_ridge(X, y, alpha)[1:]),
        ),
        Mistake(
            "You add alpha to every entry of A'A. It belongs on the diagonal, for the slopes.",
            lambda X, y, alpha: _penalised(with_ones(X), y, np.array(alpha)),
        ),
        Mistake(
            "Your D is a vector, so broadcasting adds it to every row of A'A. Make it a matrix, "
            "with those entries on its diagonal.",
            lambda X, y, alpha: _penalised(with_ones(X), y, np.append(0, [alpha] * X.shape[1])),
        ),
        Mistake(
            "You standardise the features, which changes what is penalised. Use them as they are.",
            lambda X, y, alpha: (
                _fit_ridge(X / X.std(axis=0), y, alpha) / np.append(1, X.std(axis=0))
            ),
        ),
        Mistake(_NO_INTERCEPT, lambda X, y, alpha: _penalised(X, y, alpha * np.eye(X.shape[1]))),
        Mistake(_INTERCEPT_LAST, lambda *given: np.roll(_fit_ridge(*given), -1)),
    ],
    hints=[
        "Start from the normal equations. Only the matrix on the left changes.",
        "`np.eye(p + 1)` is nearly D. Which of its entries belongs to the intercept?",
    ],
)


def _standardised(X: Array, like: Array) -> Array:
    return (X - like.mean(axis=0)) / like.std(axis=0)


def _scaled_by_training(X: Array, out: Any) -> Array:
    return _standardised(X, like=X[~out])


def _scaled_apart(X: Array, out: Any) -> Array:
    return np.where(out[:, None], _standardised(X, like=X[out]), _scaled_by_training(X, out))


def _ridge_folds(
    X: Array,
    y: Array,
    alpha: float,
    folds: int,
    scale: Callable[[Array, Any], Array] = _scaled_by_training,
) -> list[tuple[Array, Array]]:
    """Each fold's targets and misses. `scale` gets the table and a mask of the held-out rows."""
    fold, found = np.sort(np.arange(len(y)) % folds), []
    for k in range(folds):
        out = fold == k
        Z = scale(X, out)
        found.append((y[out], y[out] - with_ones(Z[out]) @ _fit_ridge(Z[~out], y[~out], alpha)))
    return found


def _mean_rmse(*given: Any, **how: Any) -> float:
    return float(np.mean([rmse(misses) for _, misses in _ridge_folds(*given, **how)]))


def _tables_in_mixed_units(random: Random) -> Cases:
    yield one_column(1, 3, 4, 10), np.array([11.0, 17.0, 19.0, 39.0]), 2.0, 2
    X, y = noisy_table(random, 11, 2)
    yield X * [1, 100], y, 5.0, 3


ridge_rmse = Function(
    "ridge_rmse",
    reference=lambda X, y, alpha, folds: _mean_rmse(X, y, alpha, folds),
    cases=_tables_in_mixed_units,
    from_scratch=False,
    mistakes=[
        Mistake(
            "The scaler is fitted before the split, so it has seen the held-out rows. Ridge cares "
            "about units, so that changes the score. Fit the scaler inside each fold.",
            lambda *given: _mean_rmse(*given, scale=lambda X, _: _standardised(X, like=X)),
        ),
        Mistake(
            "You fit a second scaler to the held-out rows, which puts them in other units than "
            "the model learnt. Scale them with the training rows' means and spreads.",
            lambda *given: _mean_rmse(*given, scale=_scaled_apart),
        ),
        Mistake(
            "The features are not standardised, and `Ridge` does not do that for you.",
            lambda *given: _mean_rmse(*given, scale=lambda X, _: X),
        ),
        Mistake(
            "The size is right, but scikit-learn returns errors negated. Turn the sign back.",
            lambda *given: -_mean_rmse(*given),
        ),
        Mistake(
            "That is R², which `cross_val_score` gives unless you name another `scoring`.",
            lambda *given: np.mean([1 - rmse(r) ** 2 / y.var() for y, r in _ridge_folds(*given)]),
        ),
        Mistake(
            "That is one RMSE over all the rows. Take each fold's RMSE, and then their mean.",
            lambda *given: rmse(np.concatenate([r for _, r in _ridge_folds(*given)])),
        ),
        Mistake(
            "These are the folds' RMSEs. Return their mean.",
            lambda *given: [rmse(r) for _, r in _ridge_folds(*given)],
        ),
    ],
    hints=[
        "The scaler learns from data. Where did lesson 07 say that such a step belongs?",
        "Join the scaler and the ridge with `make_pipeline`, and give that to `cross_val_score`.",
    ],
)


def _survivors(X: Array, y: Array, alpha: float, scale: bool = True) -> Any:
    """The lasso by coordinate descent: the one-feature formula, on each column in turn."""
    Z = (X - X.mean(axis=0)) / (X.std(axis=0) if scale else 1)
    gram, pull, slopes = Z.T @ Z, Z.T @ y, np.zeros(Z.shape[1])
    for _ in range(200):
        before = slopes.copy()
        for j in range(len(slopes)):
            sxy = pull[j] - gram[j] @ slopes + gram[j, j] * slopes[j]
            slopes[j] = np.sign(sxy) * max(abs(sxy) - alpha / 2, 0) / gram[j, j]
        if np.allclose(slopes, before):
            break
    return slopes != 0


def _lasso_survivors(X: Array, y: Array, alpha: float) -> Any:
    return _survivors(X, y, alpha)


def _planted_effects(random: Random) -> Cases:
    """Columns at right angles, so that each slope is well clear of the cut, whatever the solver."""
    yield np.array([[1.0, 10], [1, 50], [2, 10], [2, 50]]), np.array([10.0, 11, 14, 15]), 6.0
    signs = np.kron([[1, 1], [1, -1]], np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]]))
    waves = random.permutation(signs[1:]).T
    y = 30 + waves[:, :5] @ [6, -2.2, 1.25, 0.2, 3.6] + random.normal(0, 0.03, 8)
    near_copy = 0.6 * waves[:, 0] + 0.8 * waves[:, 5]
    X = np.column_stack([waves[:, :5], near_copy]) * [5, 0.1, 4, 50, 1, 1] + [9, 1, 6, 70, 2, 3]
    yield X[:, random.permutation(6)].round(2), y.round(2), 24.0


lasso_survivors = Function(
    "lasso_survivors",
    stretch=True,
    reference=_lasso_survivors,
    cases=_planted_effects,
    from_scratch=False,
    mistakes=[
        Mistake(
            "It drops columns that matter, and its choice changes with their units.",
            lambda X, y, alpha: _survivors(X, y, 2 * len(y) * alpha, scale=False),
            starter=True,
        ),
        Mistake(
            "The penalty is far too strong: no column survives. scikit-learn divides the SSE by "
            "2n, so alpha must shrink to match.",
            lambda X, y, alpha: _survivors(X, y, 2 * len(y) * alpha),
        ),
        Mistake(
            "Alpha is right, but the columns are not standardised, so those in small numbers need "
            "large slopes and are dropped first.",
            lambda X, y, alpha: _survivors(X, y, alpha, scale=False),
        ),
        Mistake(
            "The penalty is twice too strong. scikit-learn divides the SSE by 2n, not by n.",
            lambda X, y, alpha: _survivors(X, y, 2 * alpha),
        ),
    ],
    hints=[
        "Divide SSE + α Σ|b| by 2n, and compare it with what `Lasso` minimises.",
        "`StandardScaler().fit_transform(X)` returns the standardised columns.",
    ],
)
