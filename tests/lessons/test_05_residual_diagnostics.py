"""Lesson 05: other right answers, library oracles, and the numbers in its prose."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from course_tools import demonstrations, prose
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from statsmodels.graphics.gofplots import ProbPlot
from statsmodels.stats.stattools import durbin_watson
from statsmodels.tsa.stattools import acf

import olslab
from olslab import datasets
from olslab.datasets import residual_diagnostics as data
from olslab_teach.exercises.lesson_05_residual_diagnostics.influence import leverage
from olslab_teach.exercises.lesson_05_residual_diagnostics.patterns import name_the_pattern

LESSON = "05_residual_diagnostics"
KEYS = [f"learner {number}" for number in range(300)]


def ols(X, y):
    return sm.OLS(np.asarray(y), sm.add_constant(np.asarray(X))).fit()


def design(X):
    return np.c_[np.ones(len(X)), X]


def without(A, y, row):
    A, y = np.delete(A, row, axis=0), np.delete(y, row)
    return np.linalg.inv(A.T @ A) @ A.T @ y


def cooks_by_refitting(X, y):
    A = design(X)
    fitted, (n, k) = A @ without(A, y, []), A.shape
    scale = k * sum((y - fitted) ** 2) / (n - k)
    return [sum((fitted - A @ without(A, y, row)) ** 2) / scale for row in range(n)]


def sandwich(x, y):
    A = design(x)
    bread, r = np.linalg.inv(A.T @ A), y - A @ without(A, y, [])
    return (bread @ A.T @ np.diag(r**2) @ A @ bread)[1, 1] ** 0.5


def lag_in_a_loop(day, r):
    ordered = [miss for _, miss in sorted(zip(day, r, strict=True))]
    return sum(ordered[t] * ordered[t - 1] for t in range(1, len(r))) / sum(r * r)


OTHER_STYLES = {
    "band_means": [lambda fitted, r, k: pd.Series(r).groupby(pd.qcut(fitted, k, False)).mean()],
    "robust_slope_error": [sandwich],
    "qq_points": [
        lambda r: [stats.norm.isf(1 - (np.r_[1 : len(r) + 1] - 0.5) / len(r)), sorted(r)]
    ],
    "lag_correlation": [lag_in_a_loop],
    "held_out_rmse": [
        lambda X, y, X_held, y_held: root_mean_squared_error(
            y_held, LinearRegression().fit(X, y).predict(X_held)
        )
    ],
    "leverage": [
        lambda X: (np.linalg.qr(design(X))[0] ** 2).sum(axis=1),
        lambda X: [row @ np.linalg.pinv(design(X).T @ design(X)) @ row for row in design(X)],
    ],
    "left_out_misses": [
        lambda X, y: [y[i] - design(X)[i] @ without(design(X), y, i) for i in range(len(y))]
    ],
    "cooks_distance": [cooks_by_refitting],
}
ORACLES = {
    "robust_slope_error": lambda x, y: ols(x, y).HC0_se[1],
    "qq_points": lambda r: ((plot := ProbPlot(r, a=0.5)).theoretical_quantiles, plot.sorted_data),
    "lag_correlation": lambda day, r: acf(r[np.argsort(day)], nlags=1)[1],
    "leverage": lambda X: ols(X, np.arange(len(X))).get_influence().hat_matrix_diag,
    "left_out_misses": lambda X, y: ols(X, y).get_influence().resid_press,
    "cooks_distance": lambda X, y: ols(X, y).get_influence().cooks_distance[0],
}
HARMLESS_MUTANTS = {
    # Each changes only a sign that is then squared.
    "robust_slope_error": [
        "x - x.mean() -> x.mean() - x",
        "y - y.mean() - w @ y * u -> w @ y * u - (y - y.mean())",
    ],
    "held_out_rmse": [
        "y_held - olslab.fit(X_train, y_train).predict(X_held) -> "
        "olslab.fit(X_train, y_train).predict(X_held) - y_held"
    ],
    "cooks_distance": ["y - H @ y -> H @ y - y"],
}


def test_anscombes_sets_share_their_report():
    for x, y in data.anscombe().values():
        model = ols(x, y)
        report = np.round([*model.params, model.bse[1], model.rsquared], 2)
        assert report.tolist() == [3, 0.5, 0.12, 0.67]
    assert leverage.reference(x[:, None]).max() == pytest.approx(1)


def test_the_numbers_in_the_prose():
    households, weeks = datasets.engel(), datasets.co2().query("date >= '1996'")
    engel = ols(households.income, households.food)
    cooks = engel.get_influence().cooks_distance[0]
    co2 = ols((weeks.date - weeks.date.min()).dt.days, weeks.co2_ppm)
    pull = ols([1, 2, 3, 4, 5, 6, 7, 16], np.arange(8)).get_influence().hat_matrix_diag
    for phrase in [
        f"here {pull[4]:.2f} and {pull[7]:.2f}",
        f"an R² of {ols(*data.depot_log()).rsquared:.2f}",
        f"You should get {engel.HC0_se[1]:.3f}",
        f"richest household scores {cooks[households.income.argmax()]:.1f}",
        f"These residuals give {acf(co2.resid, nlags=1)[1]:.2f}",
    ]:
        assert phrase in prose(LESSON)
    assert 3 < engel.HC0_se[1] / engel.bse[1] < 4
    assert np.sort(cooks)[-2] < 0.7
    assert weeks.date.dt.year.nunique() == 6
    ours = olslab.fit(households.income, households.food)
    assert ours.cooks_distances(households.income) == pytest.approx(cooks)


def test_the_demonstrations_show_what_the_lesson_says():
    seen = demonstrations(LESSON)[0]["cooks_distance"]
    assert seen["slopes"].mean() == pytest.approx(3, abs=0.005)
    assert seen["slopes"].std() > 1.5 * seen["claimed"].mean()
    assert seen["covered"].mean() == pytest.approx(0.75, abs=0.02)
    assert 0.6 < np.mean(seen["found"]) < 2 / 3
    assert seen["kept"].mean() > 0.9
    assert 1 - seen["kept"][seen["km"] > 10].mean() == pytest.approx(1 / 3, abs=0.04)


def test_robust_errors_repair_a_funnel_but_not_runs():
    funnels = [ols(*data.depot_log(seed=seed)) for seed in range(300)]
    runs = [ols(np.arange(100), data.spells_of_traffic(seed=seed)) for seed in range(100)]
    assert np.mean([abs(fit.params[1] - 3) < 1.97 * fit.HC0_se[1] for fit in funnels]) > 0.92
    assert np.mean([abs(fit.params[1]) < 1.98 * fit.HC0_se[1] for fit in runs]) < 0.5


def test_four_over_n_accuses_somebody_in_nearly_every_clean_log():
    logs = datasets.deliveries(200 * 100, seed=7).to_numpy().reshape(200, 100, -1)
    worst = [ols(log[:, :-1], log[:, -1]).get_influence().cooks_distance[0].max() for log in logs]
    assert np.mean(np.array(worst) > 4 / 100) >= 0.99
    assert max(worst) < 0.5


def test_male_penguins_lie_above_the_line_and_females_below():
    birds = datasets.penguins()
    above = pd.Series(ols(birds.flipper_length_mm, birds.body_mass_g).resid > 0)
    assert above[birds.sex == "male"].mean() > 0.6 > 0.4 > above[birds.sex == "female"].mean()


def strengths(fitted, r):
    """A measure of each pattern, none of them the one that the grader uses."""
    bow = np.polyval(np.polyfit(fitted, r, 2), fitted)
    quarters = (r - bow)[np.argsort(fitted)].reshape(4, -1)
    width = stats.iqr(quarters, axis=1)
    local = quarters / quarters.std(axis=1, keepdims=True)
    kurtosis = np.mean(local**4) / np.mean(local**2) ** 2
    return {
        "curve": bow.var() / r.var(),
        "funnel": abs(np.log2(width[0] / width[-1])),
        "heavy tails": kurtosis,
        "runs in time": 1 - durbin_watson(r) / 2,
        "groups": 1 / kurtosis,
    }


# Below the first number a pattern is absent, and above the second it is plain.
LIMITS = {
    "curve": (0.1, 0.55),
    "funnel": (1.0, 1.4),
    "heavy tails": (4.3, 4.8),
    "runs in time": (0.35, 0.7),
    "groups": (0.48, 0.8),
}


def test_one_pattern_is_plain_and_the_others_absent_for_every_key():
    practice = {label: right for label, (right, _) in name_the_pattern.practice_items.items()}
    for key in KEYS:
        plots = data.residual_plots(key)
        for label, right in (
            name_the_pattern.truth(key) | (practice if key == KEYS[0] else {})
        ).items():
            for pattern, strength in strengths(*plots[label]).items():
                absent, plain = LIMITS[pattern]
                assert strength > plain if pattern == right else strength < absent, (key, label)
