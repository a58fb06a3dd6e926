"""Held-out rows, leverage and influence."""

from collections.abc import Iterator

import numpy as np

from olslab.arrays import Array, with_ones
from olslab_teach.spec import Function, Mistake, Numbers, Random, Step


def _table(random: Random, n: int, p: int) -> tuple[Array, Array]:
    """Features that are correlated and not centred, and a target."""
    X = random.normal(0, 2, (n, p)) + random.normal(0, 1, (n, 1)) + random.uniform(3, 9, p)
    return X.round(2), (5 + X @ random.uniform(-3, 3, p) + random.normal(0, 2, n)).round(2)


def _tables(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0], [2], [3], [6]]), np.array([4.0, 5, 10, 13])
    for n, p in ((6, 1), (8, 2), (11, 3)):
        yield _table(random, n, p)


def _splits(random: Random) -> Iterator[tuple[Array, Array, Array, Array]]:
    yield np.array([[0.0], [1], [2]]), np.array([1.0, 3, 5]), np.array([[3.0], [4]]), np.r_[8.0, 16]
    for n, p, kept in ((10, 1, 6), (14, 3, 8)):
        X, y = _table(random, n, p)
        yield X[:kept], y[:kept], X[kept:], y[kept:]


def _misses(X: Array, y: Array, X_new: Array, y_new: Array) -> Array:
    return y_new - with_ones(X_new) @ np.linalg.lstsq(with_ones(X), y, rcond=None)[0]


def _held_out_rmse(X_train: Array, y_train: Array, X_held: Array, y_held: Array) -> float:
    return float(np.sqrt(np.mean(_misses(X_train, y_train, X_held, y_held) ** 2)))


held_out_rmse = Function(
    "held_out_rmse",
    from_scratch=False,
    reference=_held_out_rmse,
    cases=_splits,
    mistakes=[
        Mistake(
            "That is the RMSE on the training rows. Score the rows that the fit has not seen.",
            lambda X, y, X_held, y_held: _held_out_rmse(X, y, X, y),
        ),
        Mistake(
            "You fit to the held-out rows, so they are no longer held out. Only predict them.",
            lambda X, y, *held: _held_out_rmse(*held, *held),
        ),
        Mistake(
            "That is the mean square, in the target's unit squared. Take its root.",
            lambda *split: _held_out_rmse(*split) ** 2,
        ),
        Mistake(
            "That is the mean size of the misses. Square them, average, and then take the root.",
            lambda *split: np.abs(_misses(*split)).mean(),
        ),
        Mistake(
            "`np.std` removes the mean miss first. Held-out misses need not average zero, and a "
            "steady bias counts as error.",
            lambda *split: _misses(*split).std(),
        ),
        Mistake(
            "You add the squares up. Average them, or the score grows with the number of rows.",
            lambda *split: np.linalg.norm(_misses(*split)),
        ),
        Mistake(
            "You divide by the number of training rows. Average over the held-out rows.",
            lambda X, y, *held: np.linalg.norm(_misses(X, y, *held)) / np.sqrt(len(y)),
        ),
    ],
    hints=[
        "`olslab.fit(X, y)` returns a model, and its `.predict` takes other rows.",
        "Read RMSE backwards: take the errors, square them, find the mean, then the root.",
    ],
)


def _hat(A: Array) -> Array:
    Q = np.linalg.qr(A)[0]
    return Q @ Q.T


def _leverage(X: Array) -> Array:
    return np.diag(_hat(with_ones(X)))


leverage = Function(
    "leverage",
    reference=_leverage,
    cases=lambda random: ((X,) for X, _ in _tables(random)),
    rtol=1e-7,
    mistakes=[
        Mistake(
            "Your leverages add up to p, not p + 1: the design has no column of ones.",
            lambda X: np.diag(_hat(X)),
        ),
        Mistake(
            "Each value is 1/n too small. Centring leaves out the intercept's share.",
            lambda X: _leverage(X) - 1 / len(X),
        ),
        Mistake(
            "That is the whole hat matrix. The leverages are its diagonal.",
            lambda X: _hat(with_ones(X)),
        ),
        Mistake(
            "You get 1 for every row. Each row of H adds up to 1; you want its diagonal entry.",
            lambda X: np.ones(len(X)),
        ),
        Mistake(
            "You use the one-feature formula on each column and add up. That ignores how the "
            "features move together, so use the hat matrix.",
            lambda X: 1 / len(X) + ((X - X.mean(axis=0)) ** 2 / X.var(axis=0)).sum(axis=1) / len(X),
        ),
    ],
    hints=[
        "Start with the design matrix: a column of ones, then X.",
        "Build H as in the formula, and take `np.diag` of it. Your values must add up to p + 1.",
    ],
)


def _residuals(X: Array, y: Array) -> Array:
    return y - _hat(with_ones(X)) @ y


def _left_out_misses(X: Array, y: Array) -> Array:
    return _residuals(X, y) / (1 - _leverage(X))


left_out_misses = Function(
    "left_out_misses",
    stretch=True,
    reference=_left_out_misses,
    cases=_tables,
    rtol=1e-7,
    mistakes=[
        Mistake(
            "These are the ordinary residuals, from a fit that each row has pulled towards itself.",
            _residuals,
        ),
        Mistake(
            "You multiply by 1 − h, which shrinks the residuals. A row is missed by more when it "
            "is left out.",
            lambda X, y: _residuals(X, y) * (1 - _leverage(X)),
        ),
        Mistake(
            "The root of 1 − h belongs to the studentised residual. This argument has no root.",
            lambda X, y: _residuals(X, y) / np.sqrt(1 - _leverage(X)),
        ),
        Mistake(
            "The signs are reversed. A miss is observed minus predicted.",
            lambda X, y: -_left_out_misses(X, y),
        ),
        Mistake(
            "You divide by h, the share that the line follows. The residual is the share that it "
            "does not follow.",
            lambda X, y: _residuals(X, y) / _leverage(X),
        ),
    ],
    hints=[
        "The row moves by e and the fit follows by h × e. The gap that is left is the residual r.",
        "So r = e − h × e. Solve that for e. The hat matrix gives you both r and h.",
    ],
)

one_far_trip = Numbers(
    "one_far_trip",
    points=2,
    givens={"n": 10, "away": 10, "sxx": 125, "r": -1.5, "rse": 2.5},
    steps=[
        Step(
            "leverage",
            "1 / n + away**2 / sxx",
            "between 0 and 1",
            slips={
                "away**2 / sxx": "The 1/n is missing.",
                "1 / n + away / sxx": "Square the distance from the mean.",
                "1 / n + 15**2 / sxx": "Measure x from its mean. A leverage cannot exceed 1.",
            },
        ),
        Step(
            "studentised",
            "r / (rse * sqrt(1 - leverage))",
            "with its sign",
            slips={
                "r / rse": "You divide by the RSE alone. Allow for the leverage too.",
                "r / (rse * (1 - leverage))": "Take the root of 1 − h.",
                "-r / (rse * sqrt(1 - leverage))": "Keep the residual's sign.",
            },
        ),
        Step(
            "cook",
            "studentised**2 / 2 * leverage / (1 - leverage)",
            "Cook's distance",
            decimals=1,
            slips={
                "studentised**2 * leverage / (1 - leverage)": "Divide by p + 1, which is 2: the "
                "intercept counts.",
                "-(studentised**2) / 2 * leverage / (1 - leverage)": "A square is never negative. "
                "Put the studentised residual in brackets before you square it.",
                "studentised**2 / 2 * leverage": "The last factor is h over 1 − h, not h alone.",
            },
        ),
    ],
    hints=[
        "The trip is 10 km from the mean. With one feature, h = 1/n + (x − mean)² / Sxx.",
        "Each step feeds the next. There is one feature, so p + 1 is 2.",
    ],
)


def _cooks(A: Array, y: Array, coefficients: int) -> Array:
    hat = _hat(A)
    h, r = np.diag(hat), y - hat @ y
    return (r / (1 - h)) ** 2 * h / (coefficients * (r @ r) / (len(y) - coefficients))


def _cooks_distance(X: Array, y: Array) -> Array:
    return _cooks(with_ones(X), y, X.shape[1] + 1)


cooks_distance = Function(
    "cooks_distance",
    points=3,
    reference=_cooks_distance,
    cases=_tables,
    rtol=1e-7,
    mistakes=[
        Mistake(
            "You divide by p, the number of features. The intercept counts too.",
            lambda X, y: _cooks_distance(X, y) * (X.shape[1] + 1) / X.shape[1],
        ),
        Mistake(
            "Your values are p + 1 times too large. Divide by the number of coefficients.",
            lambda X, y: _cooks_distance(X, y) * (X.shape[1] + 1),
        ),
        Mistake(
            "A factor of 1 − h is missing below the line. It comes in twice: once in the squared "
            "studentised residual, and once under h.",
            lambda X, y: _cooks_distance(X, y) * (1 - _leverage(X)),
        ),
        Mistake(
            "Your RSE divides the SSE by n. It should divide by n − p − 1.",
            lambda X, y: _cooks_distance(X, y) * len(y) / (len(y) - X.shape[1] - 1),
        ),
        Mistake(
            "Your RSE divides the SSE by n − p. The intercept uses a degree of freedom too.",
            lambda X, y: _cooks_distance(X, y) * (df := len(y) - X.shape[1]) / (df - 1),
        ),
        Mistake(
            "Your fit has no intercept. Add the column of ones.",
            lambda X, y: _cooks(X, y, X.shape[1]),
        ),
        Mistake(
            "The intercept is counted twice. p is the number of columns of `X`, not of A.",
            lambda X, y: _cooks(with_ones(X), y, X.shape[1] + 2),
        ),
        Mistake(
            "There is one factor of 1 − h too many below the line. The studentised residual "
            "divides by its root.",
            lambda X, y: _cooks_distance(X, y) / (1 - _leverage(X)),
        ),
    ],
    hints=[
        "The hat matrix gives you everything: its diagonal is h, and `H @ y` is the fit.",
        "RSE² is the SSE over n − p − 1. Then follow your three steps by hand, with arrays.",
    ],
)
