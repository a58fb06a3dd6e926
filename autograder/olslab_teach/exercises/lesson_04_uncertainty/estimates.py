"""The noise, standard errors and confidence intervals."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri, stdtrit

from olslab.arrays import Array
from olslab.least_squares import fit
from olslab_teach.spec import Function, Mistake, Numbers, Random, Step, Trap

# Versions of SciPy differ in the last digits of the t distribution.
T_TOLERANCE = 1e-6


def _log_likelihood(residuals: Array, sigma: float) -> float:
    return float(-0.5 * np.sum(np.log(2 * np.pi * sigma**2) + (residuals / sigma) ** 2))


def _misses(random: Random) -> Iterator[tuple[Array, float] | Trap]:
    yield np.array([1.0, -3.0]), 2.0
    for n in (3, 5, 8):
        sigma = round(random.uniform(1.5, 4), 1)
        yield random.normal(1, sigma, n).round(1), sigma
    yield Trap("tiny likelihood", (random.uniform(20, 40, 9).round(1), 0.5))


log_likelihood = Function(
    "log_likelihood",
    stretch=True,
    reference=_log_likelihood,
    cases=_misses,
    mistakes=[
        Mistake(
            "That is the likelihood itself. Return its natural logarithm.",
            lambda r, sigma: np.exp(_log_likelihood(r, sigma)),
        ),
        Mistake(
            "The bell's constant is counted once. Each of the n residuals brings its own.",
            lambda r, sigma: _log_likelihood(np.sqrt([r @ r]), sigma),
        ),
        Mistake(
            "The bell's constant is missing. It moves no line, but it does depend on sigma.",
            lambda r, sigma: -(r @ r) / (2 * sigma**2),
        ),
        Mistake(
            "You treat `sigma` as the variance. It is the standard deviation, the variance's root.",
            lambda r, sigma: _log_likelihood(r, np.sqrt(sigma)),
        ),
        Mistake(
            "The sign is reversed. Larger residuals should make the result lower.",
            lambda r, sigma: -_log_likelihood(r, sigma),
        ),
        Mistake(
            "With large residuals the heights are too small for float64, and become 0 before you "
            "take the logarithm. Take it on paper, so that `exp` never runs.",
            lambda r, sigma: np.log(np.exp(_log_likelihood(r, sigma))),
            trap="tiny likelihood",
        ),
        Mistake(
            "You divide by 2 and then multiply by σ². Put 2σ² in brackets.",
            lambda r, sigma: _log_likelihood(r * sigma**2, sigma),
        ),
    ],
    hints=[
        "The logarithm turns the product into a sum, and cancels the `exp`.",
        "Each residual adds −log(σ √(2π)), and takes away its own square over 2σ².",
    ],
)


def _rse(y: Array, y_hat: Array, p: int) -> float:
    return float(np.linalg.norm(y - y_hat) / np.sqrt(len(y) - p - 1))


def _fitted_logs(random: Random) -> Iterator[tuple[Array, Array, int]]:
    yield np.array([11.0, 13.0, 19.0, 21.0]), np.array([10.6, 14.2, 17.8, 21.4]), 1
    for X, y in _logs(random):
        yield y, fit(X, y).fitted, X.shape[1]


def _logs(random: Random) -> Iterator[tuple[Array, Array]]:
    for n, p in ((5, 1), (7, 2), (10, 3)):
        X = (random.uniform(0, 6, (n, p)) + random.uniform(0, 3, (n, 1))).round(1)
        yield X, (5 + X @ random.uniform(-3, 3, p) + random.normal(0, 2, n)).round(1)


residual_standard_error = Function(
    "residual_standard_error",
    points=1,
    reference=_rse,
    cases=_fitted_logs,
    mistakes=[
        Mistake(
            "You divide by n. Each fitted coefficient uses up one degree of freedom.",
            lambda y, y_hat, p: _rse(y, y_hat, -1),
        ),
        Mistake(
            "You divide by n − 1, as for a plain mean. The p slopes were fitted too.",
            lambda y, y_hat, p: _rse(y, y_hat, 0),
        ),
        Mistake(
            "You divide by n − p. The intercept is a coefficient too.",
            lambda y, y_hat, p: _rse(y, y_hat, p - 1),
        ),
        Mistake(
            "You divide by n − 2, which is right only for one feature. Use `p`.",
            lambda y, y_hat, p: _rse(y, y_hat, 1),
        ),
        Mistake(
            "That is the variance, in square minutes. Take its root.",
            lambda y, y_hat, p: _rse(y, y_hat, p) ** 2,
        ),
        Mistake(
            "That is the average miss. The RSE squares the residuals first.",
            lambda y, y_hat, p: np.abs(y - y_hat).mean(),
        ),
        Mistake(
            "You divide by n, and then take away p and 1. Put n − p − 1 in brackets.",
            lambda y, y_hat, p: np.sqrt(np.mean((y - y_hat) ** 2) - p - 1),
        ),
    ],
    hints=[
        "Start from the SSE. How many coefficients were fitted, counting the intercept?",
        "Divide the SSE by the degrees of freedom, and take the root last.",
    ],
)


def _standard_errors(X: Array, y: Array) -> Array:
    return fit(X, y).standard_errors


def _errors_with_df(X: Array, y: Array, df: int) -> Array:
    return _standard_errors(X, y) * np.sqrt((len(y) - X.shape[1] - 1) / df)


def _small_logs(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([11.0, 13.0, 19.0, 21.0])
    yield from _logs(random)


standard_errors = Function(
    "standard_errors",
    points=3,
    reference=_standard_errors,
    cases=_small_logs,
    mistakes=[
        Mistake(
            "These are variances. A standard error is the root of one.",
            lambda X, y: _standard_errors(X, y) ** 2,
        ),
        Mistake(
            "All are too small: your RSE divides the SSE by n, not by the degrees of freedom.",
            lambda X, y: _errors_with_df(X, y, len(y)),
        ),
        Mistake(
            "Your degrees of freedom are n − p. The intercept uses one up too.",
            lambda X, y: _errors_with_df(X, y, len(y) - X.shape[1]),
        ),
        Mistake(
            "Your degrees of freedom are n − 2, which is right only for one feature.",
            lambda X, y: _errors_with_df(X, y, len(y) - 2),
        ),
        Mistake(
            "The intercept is counted twice in the degrees of freedom. A's columns include it.",
            lambda X, y: _errors_with_df(X, y, len(y) - X.shape[1] - 2),
        ),
        Mistake(
            "The intercept's standard error is missing. It comes first.",
            lambda X, y: _standard_errors(X, y)[1:],
        ),
        Mistake(
            "The intercept's standard error is last. Put the column of ones first.",
            lambda X, y: np.roll(_standard_errors(X, y), -1),
        ),
        Mistake(
            "You fit without an intercept. Add the column of ones.",
            lambda X, y: fit(X, y, intercept=False).standard_errors,
        ),
        Mistake(
            "The noise is missing. Multiply by the RSE.",
            lambda X, y: _standard_errors(X, y) / fit(X, y).rse,
        ),
        Mistake(
            "The RSE is under the root. Put it outside, or put its square inside.",
            lambda X, y: _standard_errors(X, y) / np.sqrt(fit(X, y).rse),
        ),
        Mistake(
            "You invert the diagonal of AᵀA. Invert the whole matrix, and then take its diagonal.",
            lambda X, y: fit(X, y).rse / np.sqrt([len(y), *np.sum(X**2, axis=0)]),
        ),
        Mistake(
            "The root of the diagonal entry is missing.",
            lambda X, y: _standard_errors(X, y) ** 2 / fit(X, y).rse,
        ),
    ],
    hints=[
        "Build A, solve the normal equations as in lesson 03, and get the RSE from the residuals.",
        "Invert AᵀA, take the root of its diagonal, and multiply by the RSE. p is `X.shape[1]`.",
    ],
)

hours_studied = Numbers(
    "hours_studied",
    points=2,
    givens={"slope": 10.06, "sse": 29.94, "sxx": 17.2},
    steps=[
        Step("df", "5 - 2", slips={"5 - 1": "A line has two coefficients."}, decimals=0),
        Step(
            "rse",
            "sqrt(sse / df)",
            "points",
            slips={
                "sqrt(sse / 5)": "Divide the SSE by the degrees of freedom, not by n.",
                "sse / df": "That is the variance. Take its root.",
            },
        ),
        Step(
            "se",
            "rse / sqrt(sxx)",
            "of the slope, in points per hour",
            slips={
                "rse / sxx": "Divide by the root of Sxx.",
                "rse / sqrt(5)": "That is the standard error of a mean. A slope's depends on how "
                "far x is spread.",
            },
        ),
        Step(
            "interval",
            "slope + array([-1, 1]) * 3.18 * se",
            "low, high",
            slips={
                "slope + array([-1, 1]) * 1.96 * se": "1.96 is for a known σ. Take t* from the "
                "table.",
                "slope + array([-1, 1]) * 2 * se": "± 2 SE is too narrow with so few rows. Take t* "
                "from the table.",
                "slope + array([-1, 1]) * 2.78 * se": "You read the table at n − 1. Read it at the "
                "degrees of freedom.",
                "slope + array([-1, 1]) * 2.57 * se": "You read the table at n. Read it at the "
                "degrees of freedom.",
                "slope + array([-1, 1]) * 3.18 * rse": "The RSE is the spread of one score. Use "
                "the slope's standard error.",
            },
            decimals=1,
        ),
    ],
    hints=[
        "With one feature, the slope's standard error is the RSE over the root of Sxx.",
        "Look up t* under your degrees of freedom, and go t* standard errors each way.",
    ],
)


def around(middle: float, reach: float) -> tuple[float, float]:
    return middle - reach, middle + reach


def _t_interval(estimate: float, se: float, df: int, level: float) -> tuple[float, float]:
    return around(estimate, -stdtrit(df, (1 - level) / 2) * se)


def _estimates(random: Random) -> Iterator[tuple[float, float, int, float]]:
    yield 10.0, 2.0, 3, 0.95
    for level in (0.8, 0.9, 0.99):
        estimate, se = round(random.uniform(-9, 5), 2), round(random.uniform(0.2, 3), 2)
        yield estimate, se, random.randint(2, 30), level


t_interval = Function(
    "t_interval",
    points=1,
    reference=_t_interval,
    cases=_estimates,
    from_scratch=False,
    rtol=T_TOLERANCE,
    mistakes=[
        Mistake(
            "The interval is too narrow: it misses twice as often as it should.",
            lambda b, se, df, level: around(b, stdtrit(df, level) * se),
            starter=True,
        ),
        Mistake(
            "That is right for 95 % only. Work out the share to the left from `level`.",
            lambda b, se, df, level: _t_interval(b, se, df, 0.95),
        ),
        Mistake(
            "1.96 is right only for 95 % and a known σ. Keep the t distribution.",
            lambda b, se, df, level: around(b, 1.96 * se),
        ),
        Mistake(
            "The normal distribution is for a known σ. An estimated one needs t's fatter tails.",
            lambda b, se, df, level: around(b, ndtri((1 + level) / 2) * se),
        ),
        Mistake(
            "The ends are swapped. You took t* from the left tail, where it is negative.",
            lambda *given: _t_interval(*given)[::-1],
        ),
        Mistake(
            "Adding 0.025 is right for 95 % only. Each tail holds half of what `level` leaves out.",
            lambda b, se, df, level: _t_interval(b, se, df, 2 * level - 0.95),
        ),
        Mistake(
            "Half of `level` is the area from the centre to t*. `ppf` also counts the whole left "
            "half of the curve.",
            lambda b, se, df, level: around(b, stdtrit(df, level / 2) * se),
        ),
    ],
    hints=[
        "Sketch the t curve with 95 % in the middle. How much is left in each tail?",
        "To the left of the upper end lie the middle part and one of the two tails.",
    ],
)
