"""`olslab.fit` against exact rational arithmetic."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import comb

import olslab
from olslab import datasets
from olslab.errors import DependentColumnsError


def exact(X, y, intercept=True):
    """Gauss-Jordan on the normal equations, in fractions."""
    table = np.column_stack([np.ones((len(y), int(intercept))), X, y])
    table = np.vectorize(Fraction, otypes=[object])(table)
    system = table[:, :-1].T @ table
    for pivot in range(len(system)):
        system[pivot] /= system[pivot, pivot]
        for row in set(range(len(system))) - {pivot}:
            system[row] -= system[row, pivot] * system[pivot]
    return system[:, -1].astype(float)


def hard_problems():
    random = np.random.RandomState(0)
    longley = datasets.longley()
    yield "longley", longley.drop(columns="employed").to_numpy(), longley.employed.to_numpy(), 14
    x = np.arange(21.0)[:, None] ** np.arange(1, 6)
    # Sixth differences are orthogonal to a quintic, so the residuals can be huge.
    wiggle = np.convolve(random.randint(-9, 9, 15), comb(6, range(7)) * (-1) ** np.arange(7))
    yield "huge residuals", x, 1 + x.sum(axis=1) + 1e5 * wiggle, 13
    x = random.uniform(-9, -3, 80)
    yield (
        "degree ten",
        x[:, None] ** np.arange(1, 11),
        np.tanh(x + 6) + random.normal(0, 0.01, 80),
        10,
    )
    x = np.column_stack([1.8e9 + random.uniform(0, 60, 50), random.normal(size=50) * 1e-9])
    yield "unix time", x, x @ [0.5, 3e9] + random.normal(size=50), 13
    x = random.normal(5, 1, (5000, 2))
    yield "several blocks", x, x @ [1, 0] + random.normal(size=5000), 14


@pytest.mark.parametrize(
    ("X", "y", "digits"), [pytest.param(*p[1:], id=p[0]) for p in hard_problems()]
)
def test_hard_problems_keep_their_digits(X, y, digits):
    assert olslab.fit(X, y).coefficients == pytest.approx(exact(X, y), rel=10.0**-digits, abs=0)


@given(
    st.integers(0, 2**32 - 1),
    st.integers(1, 5),
    st.integers(0, 20),
    st.integers(0, 8),
    st.booleans(),
)
def test_any_units_and_near_dependence(seed, columns, spare, closeness, intercept):
    random = np.random.RandomState(seed)
    X = random.normal(size=(columns + 1 + spare, columns))
    X[:, -1] = X[:, 0] + X[:, -1] * 10.0**-closeness
    y = X @ random.normal(size=columns) + random.normal(size=len(X))
    X = (X + random.choice([0, 100], columns)) * 10.0 ** random.uniform(-150, 150, columns)
    expected = exact(X, y, intercept)
    assert olslab.fit(X, y, intercept).coefficients == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("intercept", [True, False])
def test_its_statistics_agree_with_statsmodels(intercept):
    patients = datasets.diabetes()
    X, y = patients.drop(columns="progression"), patients.progression
    ours, theirs = (
        olslab.fit(X, y, intercept),
        sm.OLS(y, sm.add_constant(X) if intercept else X).fit(),
    )
    assert ours.standard_errors == pytest.approx(theirs.bse.to_numpy())
    assert ours.residuals == pytest.approx(theirs.resid.to_numpy())
    assert ours.predict(X) == pytest.approx(theirs.fittedvalues.to_numpy())
    assert ours.leverage(X) == pytest.approx(theirs.get_influence().hat_matrix_diag)
    assert ours.r_squared == pytest.approx(1 - theirs.ssr / theirs.centered_tss)


@pytest.mark.parametrize(
    ("x", "y", "intercept", "expected"),
    [
        ([0, 2], [1, 5], True, [1, 2]),
        ([0, 2], [1, 5], False, [2.5]),
        ([0, 2, 3, 4], [1, 5, 7, 9], True, [1, 2]),
        ([1, 2, 3, 4], [11, 13, 19, 21], True, [7, 3.6]),
        (range(6), [100, 92, 85, 77, 70, 62], True, [99.857143, -7.542857]),
        ([1, 2, 4, 5, 6], [45, 50, 75, 80, 95], True, [32.790698, 10.058140]),
        ([1, 2, 3], [0, 0, 0], True, [0, 0]),
        (np.empty((3, 0)), [1, 2, 6], True, [3]),
    ],
)
def test_worked_examples(x, y, intercept, expected):
    assert olslab.fit(x, y, intercept).coefficients == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, np.nan, 3], [1, 2, 3], r"X has a missing value \(NaN\) in row 1"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, 2, 3], "missing value"),
        (pd.DataFrame({"km": pd.array([1, None, 3], "Int64")}), [1, 2, 3], "missing"),
        ([1, 2, 3], [1, 2, np.inf], "y has an infinite value in row 2"),
        ([1, 2, 3], [1, 2], "X has 3 rows and y has 2"),
        ([[1, 2], [3, 5]], [1, 2], "Too few rows"),
        ([], [], "Too few rows"),
        (["a", "b"], [1, 2], "real numbers"),
        ([1j, 2], [1, 2], "real numbers"),
        ([0.1] * 7, range(7), "constant"),
        (pd.DataFrame({"a": [1, 2, 4], "none": 0}), [1, 2, 3], "'none' is all zeros"),
    ],
)
def test_bad_input_names_its_cause(X, y, cause):
    with pytest.raises(olslab.InputError, match=cause):
        olslab.fit(X, y)


def test_a_bare_number_predicts_a_bare_number():
    prediction = olslab.fit([1, 2, 3, 4], [11, 13, 19, 21]).predict(3.5)
    assert np.ndim(prediction) == 0
    assert prediction == pytest.approx(19.6)


@pytest.mark.parametrize("rows", [8, 200_000])
def test_dependent_columns_are_named_though_rounding_blurs_them(rows):
    random = np.random.RandomState(1)
    other, start, length = random.normal(size=(3, rows))
    dummy = np.arange(rows) % 2
    for X in (
        [other, start + 1e6, length, start + 1e6 + length],
        [other, length, 1.8 * length + 32],
        [other, dummy, 1 - dummy],
    ):
        with pytest.raises(DependentColumnsError) as refusal:
            olslab.fit(np.column_stack(X), other + length)
        assert refusal.value.columns == list(range(1, len(X)))
