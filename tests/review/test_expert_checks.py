"""What an expert would see in a small table, one kind of fault at a time."""

import numpy as np
import pandas as pd
import pytest

from olslab import review


@pytest.fixture
def random():
    return np.random.default_rng(3)


@pytest.fixture
def line(random):
    x, w = random.normal(size=(2, 400))
    return pd.DataFrame({"x": x, "w": w, "y": 2 * x + w + random.normal(size=400)})


@pytest.mark.parametrize(
    ("make", "family"),
    [
        (lambda y, random: 1.0 * (y > 3), "logistic regression"),
        (lambda y, random: random.poisson(np.exp(y / 3)), "Poisson"),
        (lambda y, random: np.maximum(y, 0), "Tobit"),
        (lambda y, random: np.clip(90 + 5 * y, 0, 100), "fractional logistic"),
    ],
)
def test_a_limited_target_leads_its_symptoms(line, random, make, family):
    result = review(line.assign(y=make(line.y, random)), "y")
    assert result.root_cause == "target" and family in result.checks["target"].fix
    assert not result.checks["outliers"].flagged
    assert "logarithm" not in " ".join(check.fix for check in result.findings)


def test_squares_products_and_splines_as_plain_columns_are_one_term(random):
    a, b = random.uniform(100, 110, (2, 300))
    hinge = np.maximum(b - 101, 0)
    table = pd.DataFrame({"a": a, "a2": (a * a).round(2), "b": b, "ab": a * b, "hinge": hinge})
    y = 0.2 * (a - 103) ** 2 + a * b / 20 + hinge + random.normal(size=300)
    assert review(table.assign(y=y), "y").verdict == "sound"


def test_a_swapped_record_is_named_and_no_square_is_advised(random):
    height = random.normal(170, 9, 200)
    table = pd.DataFrame({"height": height, "weight": height - 100 + random.normal(0, 8, 200)})
    table.loc[11] = [57, 166]
    result = review(table, "weight")
    assert (result.root_cause, result.checks["outliers"].details["rows"]) == ("outliers", [11])
    assert not result.checks["nonlinearity"].flagged


def test_typing_errors_lead_a_curve(random):
    x = random.uniform(0, 10, 200)
    y = 40 + 3 * x + 0.5 * x**2 + random.normal(0, 2, 200)
    y[[20, 90, 150]] *= 10
    result = review(pd.DataFrame({"x": x, "y": y}), "y")
    assert [check.id for check in result.findings[:2]] == ["outliers", "nonlinearity"]
    assert sorted(result.checks["outliers"].details["rows"]) == [20, 90, 150]


@pytest.mark.parametrize("named", [False, True])
def test_clustered_rows(random, named):
    school = random.permutation(np.repeat(np.arange(40), 15))
    x = random.normal(size=40)[school] + random.normal(size=600) / 2
    y = x + random.normal(size=40)[school] + random.normal(size=600)
    table = pd.DataFrame({"x": x, "school": school, "y": y})
    result = review(table, "y", ["x"], **{"group": "school"} if named else {})
    slope, details = result.coefficients["x"], result.checks["groups"].details
    assert result.root_cause == "groups" and slope["clustered_std_error"] > 2 * slope["std_error"]
    assert details["grouped_rmse"] > details["random_rmse"]


def test_runs_are_found_within_each_of_many_series(random):
    noise = random.normal(size=(30, 20))
    for year in range(1, 20):
        noise[:, year] += 0.5 * noise[:, year - 1]
    table = pd.DataFrame({"firm": np.repeat(range(30), 20), "year": np.tile(range(20), 30)})
    table["x"] = random.normal(size=600)
    details = (
        review(table.assign(y=table.x + noise.ravel()), "y", ["x"], "year")
        .checks["autocorrelation"]
        .details
    )
    assert details["series"] == "firm" and details["correlation"] == pytest.approx(0.5, abs=0.1)


def test_an_omitted_column_is_named_and_a_copy_of_the_target_is_not(line):
    table = line.assign(x=line.x + 2 * line.w, total=line.y + line.x, band=line.y.round())
    table["y"] = table.x - 4 * table.w + line.y - 2 * line.x - line.w
    check = review(table.assign(total=table.y + table.x, band=table.y.round()), "y", ["x"]).checks[
        "omitted"
    ]
    assert [own["column"] for own in check.details["changes"]] == ["w"]
    assert check.status == "fail" and "mediator" in check.fix


def test_dropped_rows_that_differ_and_a_code_for_missing(line):
    at_random = line.assign(w=line.w.mask(line.index % 4 == 0))
    assert review(at_random, "y").verdict == "sound"
    assert review(line.assign(w=line.w.mask(line.y > 1.5)), "y").root_cause == "missing"
    result = review(line.assign(x=line.x.mask(line.index % 40 == 0, -999)), "y")
    assert result.root_cause == "missing" and "-999 in 'x'" in result.checks["missing"].summary


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda test, train: test, None),
        (lambda test, train: test.assign(y=test.y + 1.5), "times as large"),
        (lambda test, train: test[test.w > 0], "'w' is"),
        (lambda test, train: pd.concat([test, train[:30]]), "were also fitted"),
    ],
)
def test_test_data(line, change, told):
    train, test = line[:250], line[250:]
    check = review(train, "y", test_data=change(test, train)).checks["test_set"]
    assert check.flagged == bool(told) and (told or "cross-validation") in check.summary


@pytest.mark.parametrize(
    "make",
    [
        lambda y, x: {"leak": np.log(y)},
        lambda y, x: {"leak": pd.qcut(y, 4, labels=list("abcd")).astype(str)},
        lambda y, x: {"leak": (y / x).round(3), "size": x},
        lambda y, x: {"leak": (y - x).round(2), "size": x.round(2)},
    ],
)
def test_columns_worked_out_from_the_target(line, random, make):
    table = line.assign(y=line.y + 20)
    result = review(table.assign(**make(table.y, random.uniform(1, 9, 400))), "y")
    assert result.root_cause == "leakage" and "leak" in result.checks["leakage"].details["columns"]


def test_unused_columns_tell_duplicates_from_ties(line):
    table = pd.concat([line, line[:40]], ignore_index=True)
    assert review(table, "y").checks["leakage"].flagged
    other = np.random.default_rng(0).normal(size=440)
    assert not review(table.assign(other=other), "y", ["x", "w"]).checks["leakage"].flagged


def test_the_one_date_column_is_the_time(random):
    x, y = random.normal(size=(2, 300)).cumsum(axis=1)
    table = pd.DataFrame(
        {"date": pd.date_range("2020-01-01", periods=300).astype(str), "x": x, "y": y}
    )
    assert review(table, "y").checks["autocorrelation"].status == "fail"


def test_doses_are_fitted_and_a_column_that_differs_by_rounding_is_not(line):
    table = line[:40].assign(dose=range(1, 41), share=[0.3, 0.1 + 0.2] * 20)
    result = review(table.assign(y=table.y + table.dose), "y")
    assert (result.features, list(result.left_out_columns)) == (["x", "w", "dose"], ["share"])
