"""The review's small models and its test of normality, against the libraries that have them."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from olslab.reviewing.methods import predictors
from olslab.reviewing.methods.normality import shapiro_wilk

seeds = pytest.mark.parametrize("seed", range(20))


def problem(seed):
    random = np.random.RandomState(seed)
    rows, columns = random.choice([15, 40, 300]), random.randint(1, 7)
    X, new = np.split(random.normal(2, 1, (rows + 30, columns)), [rows])
    return (
        X,
        X @ random.normal(size=columns) + np.abs(X[:, 0] - 2) + random.standard_t(3, rows),
        new,
    )


@seeds
def test_ridge_chooses_its_penalty_as_scikit_learn_does(seed):
    X, y, new = problem(seed)
    X, new = (np.column_stack([own, own[:, 0]]) for own in (X, new))
    expected = RidgeCV([0.1, 1, 10, 100]).fit(X, y).predict(new)
    assert predictors.ridge(X, y, new, [0.1, 1, 10, 100]) == pytest.approx(expected)


@seeds
def test_huber_agrees_with_statsmodels(seed):
    X, y, _ = problem(seed)
    basis = np.linalg.qr(sm.add_constant(X))[0]
    robust = sm.RLM(y, basis, M=sm.robust.norms.HuberT()).fit()
    found = predictors.huber(basis, y, basis)
    assert found == pytest.approx(robust.fittedvalues, abs=0.05 * robust.scale)


@seeds
def test_nearest_neighbours_agree_with_scikit_learn(seed):
    X, y, new = problem(seed)
    expected = KNeighborsRegressor(5).fit(X, y).predict(new)
    assert predictors.nearest_neighbours(X, y, new, 5) == pytest.approx(expected)


@seeds
def test_the_tree_agrees_with_scikit_learn_also_where_values_repeat(seed):
    X, y, new = problem(seed)
    X[:, -1] = X[:, -1].round()
    model = DecisionTreeRegressor(max_leaf_nodes=8, min_samples_leaf=10, random_state=0)
    assert predictors.tree(X, y, new, 8, 10) == pytest.approx(model.fit(X, y).predict(new))


@pytest.mark.parametrize("size", [6, 7, 11, 12, 50, 1000, 5000])
def test_shapiro_wilk_agrees_with_scipy(size):
    random = np.random.RandomState(size)
    lone = np.r_[np.zeros(size - 1), 1]
    for values in (random.normal(9, 3, size), random.lognormal(size=size), lone):
        assert shapiro_wilk(values) == pytest.approx(stats.shapiro(values).pvalue, rel=1e-3, abs=0)


def test_equal_values_are_no_evidence_against_normality():
    assert shapiro_wilk(np.full(20, 0.1)) == 1
