"""From the design matrix to the normal equations and QR."""

from collections.abc import Callable, Iterator

import numpy as np

from olslab.arrays import Array, with_ones
from olslab.least_squares import fit
from olslab_teach.spec import Function, Mistake, Numbers, Random, Step, Trap


def logs(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([[0.0], [1.0], [5.0]]), np.array([2.0, 6.0, 7.0])
    for n, p in ((5, 2), (7, 1), (9, 3)):
        X = (random.uniform(-2, 6, (n, p)) * random.uniform(0.5, 2, p)).round(1)
        yield X, (5 + X @ random.uniform(-3, 3, p) + random.normal(0, 1, n)).round(1)


def tables(random: Random) -> Iterator[tuple[Array]]:
    yield (np.array([[2.0, 10.0], [6.0, 50.0]]),)
    for n, p in ((4, 2), (5, 3), (6, 4)):
        yield ((random.uniform(-2, 6, (n, p)) * random.uniform(0.5, 9, p)).round(4),)


design_matrix = Function(
    "design_matrix",
    points=1,
    reference=with_ones,
    cases=tables,
    from_scratch=False,
    mistakes=[
        Mistake(
            "The ones are in the last column. Put them first, so that the intercept comes first.",
            lambda X: np.roll(with_ones(X), -1, axis=1),
        ),
        Mistake(
            "The new column holds zeros. Zero times the intercept adds nothing to a prediction.",
            lambda X: np.column_stack([np.zeros(len(X)), X]),
        ),
        Mistake(
            "You added a row of ones, which is an extra delivery. The intercept needs a column.",
            lambda X: np.vstack([np.ones(X.shape[1]), X]),
        ),
        Mistake(
            "The ones have overwritten the first feature. They need a column of their own.",
            lambda X: with_ones(X[:, 1:]),
        ),
        Mistake(
            "`np.hstack` cannot join ones of shape (n,) to a table of shape (n, p). Give the ones "
            "two dimensions, or use a function that treats a vector as a column.",
            lambda X: np.hstack([np.ones(len(X)), X]),
        ),
        Mistake(
            "The result is flat, with a single 1 in front. Without `axis=1`, `np.insert` and "
            "`np.append` flatten the table.",
            lambda X: np.insert(X, 0, 1),
        ),
    ],
    hints=[
        "You need as many ones as `X` has rows, and `len(X)` counts the rows.",
        "`np.column_stack` takes a list of vectors and tables, and sets them side by side.",
    ],
)

normal_by_hand = Numbers(
    "normal_by_hand",
    points=2,
    givens={"x": [1, 2, 5], "y": [9, 16, 24]},
    decimals=1,
    steps=[
        Step(
            "top_row",
            "array([len(x), sum(x)])",
            "of AᵀA",
            slips={
                "array([1, sum(x)])": "The ones times the ones is 1 + 1 + 1: it counts the rows.",
                "array([1 + x[0] ** 2, 1 + x[0] * x[1]])": "You dot the rows of A with each other. "
                "AᵀA is made of the dot products of its two columns.",
                "array([sum(x**2), sum(x)])": "You put x first. The column of ones comes first.",
            },
        ),
        Step(
            "bottom_row",
            "array([sum(x), sum(x**2)])",
            "of AᵀA",
            slips={"array([sum(x), sum(x) ** 2])": "x times x squares each entry, and then adds."},
        ),
        Step(
            "right_side",
            "array([sum(y), sum(x * y)])",
            "Aᵀy",
            slips={
                "array([sum(y), sum(x) * sum(y)])": "x times y multiplies row by row, and then "
                "adds."
            },
        ),
        Step(
            "b",
            "array([bottom_row[1] * right_side[0] - top_row[1] * right_side[1],"
            " top_row[0] * right_side[1] - top_row[1] * right_side[0]])"
            " / (top_row[0] * bottom_row[1] - top_row[1] ** 2)",
            "intercept, slope",
            slips={
                "array([3.5, 7])": "The order is reversed. The intercept comes first.",
                "right_side / array([top_row[0], bottom_row[1]])": "You used only the diagonal. "
                "Each equation holds both unknowns, so solve the two together.",
            },
        ),
    ],
    hints=[
        "A has the columns (1, 1, 1) and (1, 2, 5). Each entry of AᵀA is a dot product of two.",
        "The first equation is `top_row[0] * b0 + top_row[1] * b1 = right_side[0]`.",
        "Take 8 times the first equation from 3 times the second, and b0 drops out.",
    ],
)


def _coefficients(X: Array, y: Array) -> Array:
    return fit(X, y).coefficients


def _from_normal_equations(X: Array, y: Array) -> Array:
    A = with_ones(X)
    return np.linalg.solve(A.T @ A, A.T @ y)


def _from_factors(finish: Callable[[Array, Array, Array], Array]) -> Callable[..., Array]:
    def wrong(X: Array, y: Array) -> Array:
        Q, R = np.linalg.qr(with_ones(X))
        return finish(Q, R, y)

    return wrong


_LAYOUT_MISTAKES = [
    Mistake(
        "There is no intercept: you fitted `X` as it came. Add the column of ones first.",
        lambda X, y: fit(X, y, intercept=False).coefficients,
    ),
    Mistake(
        "The numbers are right, but the intercept is last. Put the column of ones first.",
        lambda X, y: np.roll(_coefficients(X, y), -1),
    ),
    Mistake(
        "The numbers are right, but they form a column of shape (p + 1, 1). Leave `y` flat, and "
        "the result will be flat too.",
        lambda X, y: _coefficients(X, y)[:, None],
    ),
]

fit_normal = Function(
    "fit_normal",
    points=3,
    reference=_coefficients,
    cases=logs,
    mistakes=[
        *_LAYOUT_MISTAKES,
        Mistake(
            "`*` multiplies entry by entry, and here the shapes do not allow it. A matrix product "
            "is written `@`.",
            lambda X, y: with_ones(X).T * with_ones(X),
        ),
        Mistake(
            "You divide by AᵀA with `/`, which works entry by entry. Undoing a matrix product "
            "means solving a system of equations.",
            lambda X, y: with_ones(X).T @ y / (with_ones(X).T @ with_ones(X)),
        ),
        Mistake(
            "You ask for Ab = y, which has more equations than unknowns. Multiplying both sides "
            "by Aᵀ makes the system square.",
            lambda X, y: np.linalg.solve(with_ones(X), y),
        ),
        Mistake(
            "`** -1` and `1 /` turn over each entry by itself, which is not the inverse of the "
            "matrix. Use `np.linalg.solve`.",
            lambda X, y: (with_ones(X).T @ with_ones(X)) ** -1 @ with_ones(X).T @ y,
        ),
    ],
    hints=[
        "Build A first. You may call your own `design_matrix`.",
        "In NumPy, Aᵀ is `A.T`. The matrix of the system is AᵀA, and its right side is Aᵀy.",
    ],
)

digit_budget = Numbers(
    "digit_budget",
    givens={"stretches": [2000, 80, 0.02]},
    decimals=0,
    steps=[
        Step(
            "condition",
            "max(stretches) / min(stretches)",
            "of A",
            slips={
                "stretches[0] / stretches[1]": "Divide by the smallest singular value of all.",
                "max(stretches) * min(stretches)": "That is a product. Divide the largest by the "
                "smallest.",
                "max(stretches)": "That is the largest stretch alone. Compare it with the least.",
            },
        ),
        Step(
            "digits_from_A",
            "16 - log10(condition)",
            "kept by a method that works on A itself",
            slips={"log10(condition)": "That many are lost. How many of the 16 are left?"},
        ),
        Step(
            "digits_from_normal",
            "16 - 2 * log10(condition)",
            "kept by the normal equations",
            slips={
                "digits_from_A": "The normal equations work on AᵀA, which has the square of A's "
                "condition number.",
                "0": "Squaring the condition number doubles the digits lost. It does not square "
                "them.",
                "2 * log10(condition)": "That many are lost to AᵀA. Take them from 16.",
            },
        ),
        Step(
            "digits_in_float32",
            "max(array([0, 7 - 2 * log10(condition)]))",
            "kept by the normal equations; 0 if none",
            slips={
                "7 - log10(condition)": "The loss is still that of AᵀA. Only the start is lower.",
                "digits_from_normal / 2": "The digits lost stay the same. Take them from 7.",
                "7 - 2 * log10(condition)": "You cannot lose more digits than you had. Write 0.",
            },
        ),
    ],
    hints=[
        "Write the condition number as a power of ten. The exponent is the number of digits lost.",
        "Squaring a power of ten doubles its exponent.",
    ],
)


def _back_substitute(R: Array, c: Array) -> Array:
    return np.linalg.solve(R, c)


def _triangles(random: Random) -> Iterator[tuple[Array, Array]]:
    yield np.array([[2.0, 1.0], [0.0, 4.0]]), np.array([7.0, 12.0])
    for size in (3, 4, 5):
        diagonal = random.uniform(1.2, 4, size) * random.choice([-1, 1], size)
        R = np.triu(random.uniform(-3, 3, (size, size)), 1) + np.diag(diagonal)
        yield R.round(1), random.uniform(-9, 9, size).round(1)


def _diagonal(R: Array) -> Array:
    return np.diag(np.diag(R))


back_substitute = Function(
    "back_substitute",
    stretch=True,
    reference=_back_substitute,
    cases=_triangles,
    also_barred={
        "solve": "*.linalg.*.solve",
        "solve_triangular": "scipy.*.solve_triangular",
        "inv": "*.linalg.*inv",
    },
    mistakes=[
        Mistake(
            "Only the diagonal has any effect. Take off the terms that are already known, and "
            "start from the bottom row: from the top, none is known yet.",
            lambda R, c: c / np.diag(R),
        ),
        Mistake(
            "You add the known terms to the right side. They must be taken away from it.",
            lambda R, c: _back_substitute(2 * _diagonal(R) - R, c),
        ),
        Mistake(
            "You never divide by the diagonal entry, which still multiplies the row's unknown.",
            lambda R, c: _back_substitute(np.triu(R, 1) + np.eye(len(c)), c),
        ),
        Mistake(
            "Each row takes off only its nearest known term. Take off all of those to the right.",
            lambda R, c: _back_substitute(np.tril(R, 1), c),
        ),
        Mistake(
            "The loop stops before the top row. A `range` never reaches its second argument.",
            lambda R, c: np.append(0, _back_substitute(R, c)[1:]),
        ),
        Mistake(
            "The numbers are right but in reverse. The one that you find first belongs last.",
            lambda R, c: _back_substitute(R, c)[::-1],
        ),
        Mistake(
            "You divide only the known terms by the diagonal entry. Subtract first, in brackets.",
            lambda R, c: _back_substitute(R / np.diag(R)[:, None], c),
        ),
    ],
    hints=[
        "Start with `b = np.zeros(len(c))`, and loop over `reversed(range(len(c)))`.",
        "Row i says: `R[i, i] * b[i]`, plus the terms to its right, equals `c[i]`.",
        "While the unknown entries of `b` are still 0, `R[i] @ b` is the sum of the known terms.",
    ],
)


def _logs_and_twins(random: Random) -> Iterator[tuple[Array, Array] | Trap]:
    yield from logs(random)
    for n, p in ((12, 2), (12, 3), (14, 3)):
        # Columns that agree to 8 digits, which no centring or scaling can part. Every number is
        # exact in float64 and there is no noise, so QR's error grows only as the condition number.
        X = random.randint(10**9, size=(n, 1)) + random.randint(-12, 13, (n, p)).astype(float)
        slopes = random.randint(300, 900, p) / 256
        yield Trap("nearly equal columns", (X, random.randint(10**6, 10**7) + X @ slopes))


fit_qr = Function(
    "fit_qr",
    points=3,
    reference=_coefficients,
    cases=_logs_and_twins,
    rtol=1e-5,
    mistakes=[
        *_LAYOUT_MISTAKES,
        Mistake(
            "You return Qᵀy, which mixes the columns of Q. One more solve, with R, turns it into "
            "a mix of the columns of A.",
            _from_factors(lambda Q, R, y: Q.T @ y),
        ),
        Mistake(
            "You multiply Qᵀy by R. The equation is Rb = Qᵀy, so R has to be undone.",
            _from_factors(lambda Q, R, y: R @ Q.T @ y),
        ),
        Mistake(
            "Right on easy data, but the digits go when columns are nearly equal. Something "
            "squares the condition number: AᵀA, RᵀR, or a home-made Q whose columns have drifted "
            "from right angles. Centring and scaling cannot cure that.",
            _from_normal_equations,
            trap="nearly equal columns",
        ),
        Mistake(
            "The shapes in a product do not fit. Q has a row for each delivery, as `y` has, so it "
            "is Qᵀ that multiplies `y`.",
            _from_factors(lambda Q, R, y: Q @ y),
        ),
    ],
    hints=[
        "`Q, R = np.linalg.qr(A)` does the factoring. A has the column of ones.",
        "Solve Rb = Qᵀy, with your `back_substitute` or with `np.linalg.solve`.",
    ],
)
