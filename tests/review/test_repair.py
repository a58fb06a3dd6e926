"""The repair, the comparison of two models, and accepted findings."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from review import simulated
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression, Ridge

from olslab import InputError, compare, datasets, review
from olslab.cli import main


def table(make, rows=300, seed=0):
    random = np.random.default_rng(seed)
    a, b = random.uniform(1, 20, (2, rows))
    frame = pd.DataFrame({"a": a, "b": b, "zone": random.choice(list("NSW"), rows)})
    return frame.assign(y=make(frame, random.normal(size=rows)))


def leave_one_out(formula, frame):
    return smf.ols(formula, frame).fit().get_influence().resid_press


def rms(values):
    return np.sqrt(np.mean(values**2))


TRUTHS = {
    "y ~ a + b + I(a**2)": lambda t, e: 0.1 * (t.a - 10) ** 2 + t.b + e,
    "y ~ np.log(a) + b": lambda t, e: 9 * np.log(t.a) + t.b + e,
    "y ~ a + b + a:b": lambda t, e: t.a + 2 * t.b - 0.1 * t.a * t.b + e,
    "np.log(y) ~ a + b": lambda t, e: np.exp(0.2 * t.a + 0.1 * t.b + 0.3 * e),
    "np.log(y) ~ np.log(a) + np.log(b)": lambda t, e: t.a**2 * t.b * np.exp(0.1 * e),
    "y ~ b + cr(a, df=6, constraints='center')": lambda t, e: 4 * np.sin(t.a / 2.2) + t.b + e,
}


@pytest.mark.parametrize("truth", TRUTHS)
def test_the_repair_is_the_model_that_made_the_data(truth):
    frame = table(TRUTHS[truth])
    result = review(frame, formula="y ~ a + b")
    repair, again = result.repair, result.repaired()
    assert repair.formula.replace("b:a", "a:b") == truth and repair.exclude_rows == []
    assert again.verdict == "sound" and again.repair is None
    assert again.r_squared == pytest.approx(smf.ols(repair.formula, frame).fit().rsquared)
    assert repair.error_before == pytest.approx(rms(leave_one_out("y ~ a + b", frame)))
    assert repair.error_after < repair.error_before
    if truth.startswith("y"):
        assert repair.error_after == pytest.approx(rms(leave_one_out(truth, frame)), rel=0.03)


def test_every_way_of_bringing_a_model_gets_the_same_repair():
    frame = table(TRUTHS["y ~ a + b + I(a**2)"])
    results = [
        review(frame, "y"),
        review(smf.ols("y ~ a + b + C(zone)", frame).fit()),
        review(frame.drop(columns="zone"), "y", model=Ridge()),
    ]
    assert {own.repair.formula.replace(" + C(zone)", "") for own in results} == {
        "y ~ a + b + I(a**2)"
    }


@pytest.mark.parametrize("name", ["size (m²)", "class", "面積", "it's", "C", "x); import os; (y"])
def test_any_name_can_be_pasted_back(name):
    frame = table(TRUTHS["y ~ a + b + I(a**2)"]).rename(columns={"a": name, "y": "sale price"})
    result = review(frame.drop(columns="zone"), "sale price")
    again = result.repaired()
    assert again.verdict == "sound" and name in again.coefficients
    assert again.r_squared == pytest.approx(smf.ols(result.repair.formula, frame).fit().rsquared)


def test_a_curve_in_a_column_with_gaps_and_zeros_can_be_worked_out():
    frame = table(lambda t, e: np.abs(t.a - 10.5) * 2 + np.exp(t.b / 10) + e)
    frame.loc[:2, "a"], frame.loc[3, ["a", "y"]] = np.nan, (0, 22.5)
    result = review(frame, formula="y ~ a + b")
    assert "log(a)" not in result.repair.formula
    expected = smf.ols(result.repair.formula, frame).fit().rsquared
    assert result.repaired().r_squared == pytest.approx(expected)


def test_rows_are_named_and_both_errors_leave_them_out():
    frame = table(lambda t, e: t.a + t.b + e + 25 * t.index.isin([7, 70]))
    repair, kept = review(frame, formula="y ~ a + b").repair, ~frame.index.isin([7, 70])
    assert (repair.formula, repair.exclude_rows) == ("y ~ a + b", [7, 70])
    assert repair.error_before == pytest.approx(rms(leave_one_out("y ~ a + b", frame)[kept]))
    assert repair.error_after == pytest.approx(rms(leave_one_out("y ~ a + b", frame[kept])))


def test_a_files_row_numbers_are_not_offered_as_a_frames_index(tmp_path):
    frame = table(lambda t, e: t.a + t.b + e + 25 * (t.index == 7))
    frame.to_csv(file := tmp_path / "table.csv", index=False)
    of_file, of_frame = (review(own, "y").to_html() for own in (file, frame))
    assert "--exclude-rows 8" in of_file and "exclude_rows=" not in of_file
    assert "exclude_rows=[7]" in of_frame and "--exclude-rows" not in of_frame


def test_rows_that_share_a_label_are_never_excluded_by_it():
    frame = table(TRUTHS["y ~ a + b + I(a**2)"])
    doubled = pd.concat([frame, frame[:20]])
    assert review(doubled, "y").repair.exclude_rows == []
    assert review(doubled.reset_index(drop=True), "y").repair.exclude_rows == [*range(300, 320)]
    with pytest.raises(InputError, match="Several rows have the label 3"):
        review(doubled, "y", exclude_rows=[3])


def test_a_leak_leaves_although_the_error_grows():
    frame = table(lambda t, e: t.a + t.b + 3 * e).eval("twice = 2 * y")
    repair = review(frame, formula="y ~ a + b + twice").repair
    assert repair.formula == "y ~ a + b" and repair.error_after > repair.error_before
    assert "leak" in repair.score


def test_groups_get_their_own_intercepts():
    random = np.random.default_rng(0)
    shop = random.integers(20, size=400)
    x = random.normal(size=20)[shop] + random.normal(size=400)
    frame = pd.DataFrame({"x": x, "shop": shop, "y": x + 2 * random.normal(size=20)[shop]})
    frame["y"] += random.normal(size=400)
    repair = review(frame, formula="y ~ x", group="shop").repair
    assert repair.formula == "y ~ x + C(shop)"
    assert repair.error_before == pytest.approx(rms(leave_one_out("y ~ x", frame)))
    assert repair.error_after == pytest.approx(rms(leave_one_out(repair.formula, frame)))


def test_the_search_does_not_flatter_the_error():
    """Fresh rows from the same source are the truth that the figure must meet."""
    ratios = []
    for seed in range(25):
        frame = table(lambda t, e: np.sin(t.a / 2) + 0.02 * (t.b - 9) ** 2 + e / 2, 4060, seed)
        if repair := review(frame[:60], formula="y ~ a + b").repair:
            fit = smf.ols(repair.formula, frame[:60].drop(index=repair.exclude_rows)).fit()
            ratios.append(repair.error_after / rms(frame.y[60:] - fit.predict(frame[60:])))
    assert len(ratios) >= 15 and np.mean(ratios) > 0.97


def test_a_sound_model_gets_no_repair():
    results = [
        review(**simulated.sound(np.random.default_rng(s), 200).arguments()) for s in range(9)
    ]
    assert {own.to_dict()["repair"] for own in results if own.verdict == "sound"} == {None}


def test_compare_scores_a_logged_target_in_its_own_units():
    frame = table(TRUTHS["np.log(y) ~ a + b"])
    plain, logged = (review(frame, formula=f"{own} ~ a + b") for own in ("y", "log(y)"))
    found, left_out = compare(plain, logged), leave_one_out("np.log(y) ~ a + b", frame)
    smeared = frame.y * np.exp(-left_out) * np.exp(0.3**2 / 2)
    expected = rms(leave_one_out("y ~ a + b", frame)), rms(frame.y - smeared)
    assert found.errors == pytest.approx(expected, rel=0.02)
    assert found.interval[0] < found.difference < found.interval[1] < 0
    model = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    same = compare(logged, review(frame.drop(columns="zone"), "y", model=model))
    assert same.difference == pytest.approx(0, abs=1e-6) and "same 5 folds" in same.summary


def test_the_interval_of_the_difference_is_the_bootstraps():
    frame = table(lambda t, e: t.a + 0.1 * t.b + e, 1000)
    found = compare(*(review(frame, formula=own) for own in ("y ~ a", "y ~ a + b")))
    errors = np.array([leave_one_out(own, frame) for own in ("y ~ a", "y ~ a + b")])
    draws = np.random.default_rng(0).integers(1000, size=(2000, 1000))
    differences = np.diff(np.sqrt(np.mean(errors[:, draws] ** 2, axis=2)), axis=0)
    assert found.interval == pytest.approx(np.quantile(differences, [0.025, 0.975]), rel=0.06)


def test_compare_refuses_other_rows_or_another_target():
    frame = datasets.deliveries()
    first = review(frame, "minutes")
    for other in review(frame, "distance_km"), review(frame.set_axis(frame.index + 1), "minutes"):
        with pytest.raises(InputError, match="not of the same rows and target"):
            compare(first, other)


def test_an_accepted_finding_stays_in_the_report_and_does_not_count(tmp_path):
    datasets.longley().to_csv(file := tmp_path / "longley.csv", index=False)

    def run(*options):
        return CliRunner().invoke(main, ["review", str(file), "--target", "employed", *options])

    assert run().exit_code == 1
    page, reason = tmp_path / "page.html", "We <only> predict; R2 = fine."
    outcome = run("--accept", f"collinearity={reason}", "--json", "--html", str(page))
    report = json.loads(outcome.stdout)
    assert outcome.exit_code == 0 and "collinearity" not in report["findings"]
    assert (
        report["checks"]["collinearity"].items() >= {"status": "fail", "accepted": reason}.items()
    )
    assert "We &lt;only&gt; predict" in page.read_text(encoding="utf-8")
    for wrong in ("collinearity", "collinearity= ", "colinearity=why"):
        assert run("--accept", wrong).exit_code == 2
    assert json.loads(run("--exclude-rows", "1, 16", "--json").stdout)["rows"] == 14
    assert "no row 17" in run("--exclude-rows", "17").stderr


@pytest.mark.parametrize("kind", ["robust (HC3)", "clustered by 'shop'", "Newey-West"])
def test_intervals_use_the_errors_that_the_review_recommends(kind):
    random, rows = np.random.default_rng(0), 600
    x, noise = random.normal(size=(2, rows))
    frame, options = pd.DataFrame({"x": x}), {"cov_type": "HC3"}
    if kind.startswith("robust"):
        noise *= np.exp(x / 2)
    elif kind.startswith("clustered"):
        frame["shop"] = shop = np.repeat([f"s{own}" for own in range(30)], 20)
        frame["x"] += 2 * random.normal(size=30).repeat(20)
        noise += random.normal(size=30).repeat(20)
        options = {"cov_type": "cluster", "cov_kwds": {"groups": pd.factorize(shop)[0]}}
    else:
        frame["day"], noise = pd.date_range("2020", periods=rows), noise + 0.6 * np.roll(noise, 1)
        options = {"cov_type": "HAC", "cov_kwds": {"maxlags": 5}}
    frame["y"] = frame.x + noise
    expected = smf.ols("y ~ x", frame).fit(use_t=True, **options)
    for result in review(frame, formula="y ~ x"), review(smf.ols("y ~ x", frame).fit()):
        row = result.coefficients["x"]
        assert result.to_dict()["standard_errors"] == kind and kind in repr(result)
        assert [row["ci_low"], row["ci_high"]] == pytest.approx(list(expected.conf_int().loc["x"]))
    advice = " ".join(check.fix for check in review(expected, purpose="predict").findings)
    assert "standard errors" not in advice
