"""Faults that are easily taken for one another, and what the report says of each."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from olslab import review
from olslab.datasets import capstone


def table(X, y):
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def correlated(random, rows, width, rho):
    common = random.normal(size=(rows, 1))
    return rho**0.5 * common + (1 - rho) ** 0.5 * random.normal(size=(rows, width))


def test_a_slope_that_turns_about_zero_is_named_dated_and_measured():
    random = np.random.default_rng(0)
    X, day = random.uniform(5, 10, (600, 2)), np.arange(600)
    late = day >= 371
    y = X.sum(axis=1) + X[:, 1] * late + random.normal(size=600)
    details = review(table(X, y).assign(day=day), "y", time="day").checks["drift"].details
    expected = sm.OLS(y, sm.add_constant(np.c_[X, late, late * X[:, 1]])).fit().params[-1]
    assert (details["coefficient"], details["when"]) == ("x1", "day 371")
    assert details["change"] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_a_step_in_the_level_is_not_blamed_on_a_trending_feature(seed):
    random = np.random.default_rng(seed)
    day = np.arange(400)
    X = random.normal(size=(400, 3)) + day[:, None] / 100
    y = X.sum(axis=1) + 6 * (day >= 243) + random.normal(size=400)
    details = review(table(X, y).assign(day=day), "y", time="day").checks["drift"].details
    assert (details["coefficient"], details["when"]) == ("intercept", "day 243")


def test_a_failing_drift_leads_a_curve_that_only_warns():
    depot = capstone.depot("worked solution")
    archive = capstone.case("worked solution")[0].drop(columns=["order", depot.overwritten])
    result = review(archive, "minutes", time="day")
    assert (result.root_cause, result.checks["nonlinearity"].status) == ("drift", "warn")
    assert result.checks["drift"].details["coefficient"] == depot.fact_that("changed")


def test_the_time_checks_say_that_they_leave_outliers_out():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 2))
    y = X.sum(axis=1) + random.normal(size=300)
    y[[20, 250]] += 30
    checks = review(table(X, y).assign(day=range(300)), "y", time="day").checks
    for name in ("drift", "autocorrelation", "time_split"):
        assert "without 2 outlying rows" in checks[name].summary


def test_duplicates_do_not_account_for_a_curve():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 2))
    frame = table(X, X.sum(axis=1) + X[:, 0] ** 2 + random.normal(size=300))
    result = review(pd.concat([frame, frame[:20]]), "y")
    assert result.checks["leakage"].status == "warn"
    assert (result.root_cause, result.checks["nonlinearity"].follows_from) == ("nonlinearity", [])


def test_a_target_that_is_mostly_zero_does_not_make_outliers_of_the_rest():
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 2))
    y = np.maximum(X[:, 0] + random.normal(size=500) - 0.8, 0)
    assert review(table(X, y), "y").checks["outliers"].details["count"] < (y > 0).sum() / 4


def test_a_dominant_cause_among_correlated_features_is_no_leak():
    for seed in range(10):
        random = np.random.default_rng(seed)
        X = correlated(random, 300, 4, 0.7)
        frame = table(X, X[:, 0] + random.normal(0, 0.05, 300))
        assert review(frame, "y").checks["leakage"].status == "pass"


def test_a_new_combination_of_skewed_features_is_found():
    random = np.random.default_rng(0)
    X = np.exp(correlated(random, 420, 2, 0.92))
    X[-1] = np.quantile(X[:, 0], 0.96), np.quantile(X[:, 1], 0.04)
    frame = table(X, X.sum(axis=1) + random.normal(size=420))
    check = review(frame[:400], "y", new_data=frame[400:]).checks["extrapolation"]
    assert check.details["rows"][0] == 419


def test_a_row_past_the_edge_is_named_even_if_a_long_tail_could_bring_it():
    random = np.random.default_rng(0)
    x = random.lognormal(size=100)
    frame = pd.DataFrame({"x": x, "y": x + random.normal(size=100)})
    new = pd.DataFrame({"x": [1, 1.3 * x.max(), 30 * x.max()]})
    near, far = (review(frame, "y", new_data=new[:n]).checks["extrapolation"] for n in (2, 3))
    assert (near.status, near.details["edge_rows"]) == ("pass", [1])
    assert "'x' is above" in near.summary
    assert 2 in far.details["rows"]


@pytest.mark.parametrize(("error", "first"), [(20, "drift"), (900, "outliers")])
def test_of_two_independent_faults_the_larger_leads(error, first):
    random = np.random.default_rng(0)
    X, day = random.normal(size=(400, 2)), np.arange(400)
    y = 5 * X.sum(axis=1) + 6 * (day > 200) + random.normal(size=400)
    y[[50, 300]] += error
    result = review(table(X, y).assign(day=day), "y", time="day")
    assert {"drift", "outliers"} <= {check.id for check in result.findings}
    assert result.root_cause == first
    assert result.checks["tails"].details["outside_99"] < 0.03
