"""Lesson 06: other right answers, library oracles, and the numbers in its prose."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from course_tools import prose, verdicts
from scipy.stats import linregress
from sklearn.linear_model import HuberRegressor, LinearRegression
from statsmodels.stats.outliers_influence import variance_inflation_factor

from olslab import datasets
from olslab.checking.verdict import Status
from olslab.datasets import failure_modes as data
from olslab.keys import random_for
from olslab_teach.exercises.lesson_06_failure_modes.collinearity import vif
from olslab_teach.exercises.lesson_06_failure_modes.columns import five_depots
from olslab_teach.exercises.lesson_06_failure_modes.outliers import odd_points

LESSON = "06_failure_modes"
KEYS = [f"learner {number}" for number in range(300)]


def ols(X, y):
    return sm.OLS(np.asarray(y), sm.add_constant(np.asarray(X, dtype=float))).fit()


def cooks(model):
    return model.get_influence().cooks_distance[0]


def says(*phrases):
    for phrase in phrases:
        assert phrase in prose(LESSON).replace("−", "-")


def slopes(X, y):
    A = np.c_[np.ones(len(X)), X]
    return (np.linalg.inv(A.T @ A) @ A.T @ y)[1:]


def both_ways_with_a_mask(X, y, suspects):
    keep = [row not in suspects for row in range(len(y))]
    return np.array([slopes(X, y), slopes(X[keep], y[keep])])


def worst_pair_with_polyfit(x, y):
    def sse(pair):
        return np.polyfit(np.delete(x, pair), np.delete(y, pair), 1, full=True)[1][0]

    return min(combinations(range(len(x)), 2), key=sse)


def library_vif(X):
    A = sm.add_constant(np.asarray(X))
    return [variance_inflation_factor(A, j) for j in range(1, A.shape[1])]


def vif_from_the_normal_equations(X):
    A = np.c_[np.ones(len(X)), X]
    return np.diag(np.linalg.pinv(A.T @ A))[1:] * X.var(axis=0) * len(X)


def score(X, y):
    return LinearRegression().fit(X, y).score(X, y)


def lost_from_t(X, y):
    model = ols(X, y)
    return model.tvalues[1:] ** 2 * (1 - model.rsquared) / model.df_resid


def slope_beside_dummies(x, y, group):
    return ols(np.c_[x, pd.get_dummies(group, drop_first=True)], y).params[1]


OTHER_STYLES = {
    "with_and_without": [both_ways_with_a_mask],
    "worst_pair": [worst_pair_with_polyfit],
    "vif": [
        vif_from_the_normal_equations,
        lambda X: [1 / (1 - score(np.delete(X, j, 1), X[:, j])) for j in range(X.shape[1])],
    ],
    "refit_slopes": [
        lambda X, y: [
            slopes(np.delete(X, np.s_[k::5], 0), np.delete(y, np.s_[k::5])) for k in range(5)
        ]
    ],
    "dummy_columns": [lambda labels, baseline: pd.get_dummies(labels).drop(columns=baseline)],
    "r_squared_lost": [
        lambda X, y: [score(X, y) - score(np.delete(X, j, 1), y) for j in range(X.shape[1])]
    ],
    "within_slope": [slope_beside_dummies],
}
ORACLES = {"vif": library_vif, "r_squared_lost": lost_from_t}
HARMLESS_MUTANTS = {
    # Once x adds up to 0 in each group, the slope is the same whatever is added to a group's y.
    "within_slope": [
        "y[rows] -= y[rows].mean() -> y[rows] += y[rows].mean()",
        "y[rows].mean -> y[rows].sum",
    ],
}


def test_the_cancelled_order():
    km, minutes = data.cancelled_order()
    model, masked = ols(km, minutes), ols([*km, 59], [*minutes, 0])
    says(
        f"km saves {-model.params[1]:.2f} minutes",
        f"leverage is {model.get_influence().hat_matrix_diag[-1]:.2f}",
        f"Cook's distance is {cooks(model)[-1]:.0f}",
    )
    assert abs(model.resid[-1]) < np.median(abs(model.resid))
    assert cooks(model)[:-1].max() < 0.2
    assert masked.params[1] < 0
    assert cooks(masked)[-2:].max() < 0.1


def test_huber_by_default_resists_a_late_trip_but_not_a_far_one():
    km, minutes = data.cancelled_order()
    assert HuberRegressor().fit(km[:, None], minutes).coef_[0] < 0
    km[-1], minutes[-1] = 9, 60
    assert HuberRegressor().fit(km[:, None], minutes).coef_[0] == pytest.approx(2, abs=0.01)


def test_stack_loss():
    plant, odd = datasets.stack_loss(), [0, 2, 3, 20]
    X, y = plant[["air_flow", "water_temp", "acid_conc"]], plant.stack_loss
    every, rest = ols(X, y), ols(X.drop(odd), y.drop(odd))
    says(
        f"from {every.params[2]:.2f} to {rest.params[2]:.2f}",
        f"RSE from {every.scale**0.5:.1f} to {rest.scale**0.5:.1f}",
    )
    misses = abs(y - rest.predict(sm.add_constant(X.to_numpy())))
    assert misses[odd].min() > 6
    assert misses.drop(odd).max() < 3
    assert cooks(every)[20] > 4 * cooks(every)[:20].max()


def test_the_loaded_vans():
    X, minutes = data.loaded_vans()
    model = ols(X, minutes)
    says(
        f"kg saves {-model.params[2]:.1f} minutes",
        f"slope of {model.params[2]:.1f} has a standard error of {model.bse[2]:.1f}",
        f"together, about {model.params[1:].sum():.0f} minutes",
        f"Here it is {np.corrcoef(X.T)[0, 1]:.2f}",
    )
    assert model.rsquared > 0.9
    assert model.conf_int()[2, 1] > 1
    assert lost_from_t(X, minutes).max() < 0.05
    wrong_sign = [slopes(*data.loaded_vans(seed=seed))[1] < 0 for seed in range(1000)]
    assert np.mean(wrong_sign) == pytest.approx(0.25, abs=0.05)


def test_no_pair_shows_the_collinearity_in_the_lesson_or_in_the_cases():
    assert library_vif(data.weighed_vans())[-1] == pytest.approx(4000, rel=0.05)
    drawn = [[*vif.cases(random_for("vif", seed))][-1][0] for seed in ("practice", "hidden")]
    for X in [data.weighed_vans(), *drawn]:
        assert abs(np.corrcoef(X.T) - np.eye(X.shape[1])).max() < 0.4
        assert max(library_vif(X)) > 1000
        assert (X.mean(axis=0) > X.std(axis=0)).all()


def test_the_librarys_vif_is_barred():
    for verdict in verdicts(vif, {"vif": library_vif}):
        assert verdict.status is Status.WRONG
        assert "variance_inflation_factor" in verdict.message


def test_longleys_slopes_swing_while_its_predictions_hold():
    economy = datasets.longley()
    X, y = economy.drop(columns="employed"), economy.employed
    inflation = pd.Series(library_vif(X), X.columns)
    says(f"peak at {inflation.max():.0f}, for `{inflation.idxmax()}`")
    refits = [ols(X[X.index % 5 != k], y[X.index % 5 != k]) for k in range(5)]
    prices = [model.params[1] for model in refits]
    assert (min(prices), max(prices)) == pytest.approx((-120, 80), abs=5)
    for model in refits:
        assert abs(model.predict(sm.add_constant(X.to_numpy())) / y - 1).max() < 0.015


def test_the_dummy_trap_is_silent_in_scikit_learn():
    km, vehicle, minutes = data.fleet()
    X = np.c_[km, pd.get_dummies(vehicle)]
    assert LinearRegression().fit(X, minutes).rank_ == 3
    says(f"about {ols(np.delete(X, 1, axis=1), minutes).params[2]:.0f} minutes longer")


def test_confounding():
    years, km, minutes = data.couriers()
    alone, both, growth = ols(years, minutes), ols(np.c_[years, km], minutes), ols(years, km)
    terms = [alone.params[1], *both.params[1:], growth.params[1]]
    says(
        f"year costs {terms[0]:.1f} minutes",
        f"{alone.tvalues[1]:.0f} standard errors from zero",
        *(f"underbrace{{{term:.2f}}}" for term in terms),
    )
    assert terms[0] == pytest.approx(terms[1] + terms[2] * terms[3])
    assert cooks(alone).max() < 0.1


def test_the_penguins_show_simpsons_paradox():
    birds = datasets.penguins()
    length, depth = birds.bill_length_mm, birds.bill_depth_mm
    assert linregress(length, depth).slope < 0
    for _, kin in birds.groupby("species"):
        assert linregress(kin.bill_length_mm, kin.bill_depth_mm).slope > 0
    buggy = linregress(length, depth - depth.groupby(birds.species).transform("mean")).slope
    right = slope_beside_dummies(length, depth, birds.species)
    says(f"gives {buggy:.2f} where the dummies give {right:.2f}")


def test_each_ringed_point_is_plainly_of_one_kind_for_every_key():
    practice = {label: right for label, (right, _) in odd_points.practice_items.items()}
    for key in KEYS:
        plots = data.odd_point_plots(key)
        for label, kind in (odd_points.truth(key) | practice).items():
            x, y = plots[label]
            rest = linregress(x[:-1], y[:-1])
            misses = abs(y - rest.intercept - rest.slope * x)
            surprise = misses[-1] / misses[:-1].max()
            pull = 1 / len(x) + (x[-1] - x.mean()) ** 2 / (len(x) * x.var())
            tilt = abs(linregress(x, y).slope - rest.slope)
            assert surprise > 5 if kind in ("outlier only", "influential") else surprise < 0.5
            assert pull > 0.55 if kind in ("leverage only", "influential") else pull < 0.07
            assert tilt > 1 if kind == "influential" else tilt < 0.15
            assert y.min() > 0


def test_each_depot_has_one_plain_fault_for_every_key():
    practice = {label: right for label, (right, _) in five_depots.practice_items.items()}
    for key in KEYS[:200]:
        logs = data.depot_logs(key)
        truth = five_depots.truth(key) | (practice if key == KEYS[0] else {})
        for label, fault in truth.items():
            km, kg, zone, minutes = logs[label].T
            model, zoned = ols(np.c_[km, kg], minutes), slopes(np.c_[km, kg, zone], minutes)
            shift = abs(zoned[0] - model.params[1]) / model.bse[1]
            twins = abs(linregress(km, kg).rvalue)
            assert (
                cooks(model).max() > 20 if fault == "influential row" else cooks(model).max() < 0.5
            )
            assert twins > 0.99 if fault == "collinearity" else twins < 0.6
            assert shift > 6 if fault == "confounding" else shift < 2
            assert np.median(km) > 1000 if fault == "wrong unit" else np.median(km) < 10
            assert fault != "nothing wrong" or abs(model.params[1] - 3) < 0.5


def test_the_reports_agree_with_statsmodels():
    reports = data.depot_reports("a key")
    for label, log in data.depot_logs("a key").items():
        model = ols(log[:, :2], log[:, 3])
        expected = [model.params[1], model.bse[1], cooks(model).max(), library_vif(log[:, :2])[0]]
        expected.append(ols(log[:, :3], log[:, 3]).params[1])
        assert reports.loc[label].tolist() == pytest.approx(expected, rel=0.05)
    assert reports.loc["practice 2", "largest Cook's D"] > 4 / 60
