"""Lesson 13: other right answers, and the numbers in its prose."""

import json
import re
from functools import cache

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from course_tools import answered, cell_of, demonstrations, prose, run_cell, source
from scipy.interpolate import CubicSpline
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    SplineTransformer,
    StandardScaler,
    scale,
)
from submissions import blank, teach

from olslab import datasets
from olslab.checking import pipelines
from olslab.checking.answers import Namespace
from olslab.datasets import project
from olslab_teach.exercises.lesson_13_project.hotel import fit_price_model

LESSON = "13_project"
HOTEL = pd.read_csv(datasets.path("hotel"))
NUMBERS = ["lead_time", "weekend_nights", "week_nights", "adults", "children", "recent_price"]
CATEGORIES = ["meal", "market_segment", "customer_type", "reserved_room", "country", "agent"]


def price_model(season, categories=CATEGORIES, log=True, last=None):
    """`season` is a number of knots, "months", "line" or "none"."""
    encoder = OneHotEncoder(handle_unknown="ignore")
    month = FunctionTransformer(lambda dates: dates["arrival_date"].str[5:7].to_frame())
    seasons = {
        "months": (make_pipeline(month, encoder), ["arrival_date"]),
        "line": (StandardScaler(), ["day_of_year"]),
        "none": ("drop", []),
    }
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), NUMBERS),
        (encoder, categories),
        seasons.get(season) or (SplineTransformer(n_knots=season), ["day_of_year"]),
    )
    model = make_pipeline(columns, Ridge() if last is None else last)
    if log:
        model = TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)
    return lambda train: clone(model).fit(train.drop(columns="price"), train["price"])


def baseline_by_library(table, seed):
    train, test = train_test_split(table["minutes"], train_size=0.75, random_state=seed)
    return mean_absolute_error(test, np.full(len(test), np.median(train)))


def imputed_by_pandas(train, new):
    marks = {f"{own} missing": new[own].isna() for own in train if train[own].hasnans}
    return new.fillna(train.median()).assign(**marks)


def predicted_by_formula(train, new):
    import statsmodels.formula.api as smf

    fill = {"weight_kg": train["weight_kg"].median()}
    result = smf.ols("minutes ~ distance_km + weight_kg + vehicle", train.fillna(fill)).fit()
    return result.predict(new.fillna(fill))


def cycle_by_scipy(train, new, n_knots):
    values = np.eye(n_knots - 1)
    basis = CubicSpline(np.linspace(0, 24, n_knots), [*values, values[0]], bc_type="periodic")
    return basis(new["hour"]) @ np.linalg.lstsq(basis(train["hour"]), train["minutes"])[0]


OTHER_STYLES = {
    "baseline_mae": [baseline_by_library],
    "impute_median": [imputed_by_pandas],
    "pipeline_predictions": [predicted_by_formula],
    "daily_cycle": [cycle_by_scipy],
    "choose_alpha": [lambda X, y, alphas: RidgeCV(alphas).fit(scale(X), y).alpha_],
    "log_target_predictions": [
        lambda X, y, X_new: 10 ** LinearRegression().fit(X, np.log10(y)).predict(X_new)
    ],
    "fit_price_model": [price_model(12, last=LinearRegression())],
}
ORACLES = {}
HARMLESS_MUTANTS = {
    "baseline_mae": {
        "test['minutes'] - train['minutes'].median() -> "
        "train['minutes'].median() - test['minutes']": "The absolute value follows."
    },
    "choose_alpha": {"-1 -> 1": "The last of two steps is step 1."},
}


def test_the_baseline_and_the_sizes_of_the_tables():
    train, held_out = fit_price_model.held_out()
    plain = price_model("line", [], log=False, last=LinearRegression())(train)
    assert round(mean_absolute_error(held_out["price"], plain.predict(held_out))) == 40
    assert fit_price_model.baseline == 40
    assert [len(own) for own in (train, held_out, *project.rehearsal())] == [4500, 1500, 3600, 900]
    assert set(held_out.columns[held_out.isna().any()]) <= set(train.columns[train.isna().any()])


def solution():
    return cell_of(source(LESSON), "fit_price_model").source


FAULTS = {
    pipelines.UNSEEN: (', handle_unknown="infrequent_if_exist"', ""),
    pipelines.GAP: ("make_pipeline(fill, StandardScaler())", "StandardScaler()"),
    pipelines.IMPUTER: (
        'strategy="median", add_indicator=True',
        'strategy="constant", fill_value=hotel["recent_price"].median()',
    ),
    pipelines.LOGARITHMS: (
        'model.fit(train.drop(columns="price"), train["price"])',
        'steps.fit(train, np.log(train["price"]))',
    ),
    pipelines.NOT_KNOWN: ('"adults"', '"booking_changes"'),
    pipelines.ELSEWHERE: ('train.drop(columns="price"), train["price"]', 'hotel, hotel["price"]'),
}


def assert_named(fault, folder):
    """By the check, and by `olslab-teach mark` in its sandbox."""
    code, notebook = solution().replace(*FAULTS[fault]), blank(LESSON)
    answers = Namespace(answered(LESSON, "fit_price_model", code))
    assert pipelines.judge(fit_price_model.question(), answers).mistake == fault
    cell_of(notebook, "fit_price_model").source = code
    path = folder / f"{LESSON}.ipynb"
    path.write_text(json.dumps(notebook), encoding="utf-8")
    teach("mark", path)
    assert fault in path.with_suffix(".feedback.html").read_text(encoding="utf-8")


def test_a_leak_from_the_notebook_is_named_in_the_sandbox(tmp_path):
    """tests/review/test_hotel_project.py has the other faults, and the pass mark."""
    assert_named(pipelines.IMPUTER, tmp_path)


@cache
def shown():
    """The variables after the last demonstration."""
    variables = dict(demonstrations(LESSON)[0]["fit_price_model"])
    for cell in source(LESSON).cells:
        if cell.cell_type == "code" and re.search("future_orders|bike_model", cell.source):
            run_cell(cell.source, variables)
    return variables


def says(*texts):
    assert [text for text in texts if text not in prose(LESSON)] == []


def test_the_small_demonstrations():
    v = shown()
    assert v["imputer"].transform(v["new_parcels"]).ravel().tolist() == [6, 50]
    assert v["encoder"].transform(v["new_vehicles"])[2].tolist() == [0, 0, 0]
    assert v["in_logarithms"].predict([[0]]) == pytest.approx([10])
    rows, test = v["few_orders"], v["test_orders"]
    ols = make_pipeline(clone(v["many_columns"]), LinearRegression()).fit(rows, rows["minutes"])
    errors = [mean_absolute_error(test["minutes"], m.predict(test)) for m in (ols, v["flexible"])]
    says(
        f"an MAE of {v['line_mae']:.1f} minutes",
        f"wrong by {errors[0]:.0f} minutes",
        f"ridge has an MAE of {errors[1]:.1f} minutes",
        f"takes only {v['orders']['minutes'].mean().round(-1):.0f}",
    )
    assert v["inside"].mean() == pytest.approx(0.9, abs=0.01)
    assert np.array_equal(v["loaded_model"].predict(v["future_orders"]), v["promised"])


def test_the_review_finds_three_things_and_one_change_removes_them():
    v = shown()
    found = {
        name: own.follows_from for name, own in v["first_review"].checks.items() if own.flagged
    }
    cause = ["nonlinearity"]
    assert found == {"nonlinearity": [], "heteroscedasticity": cause, "alternatives": cause}
    assert "Add a spline of 'hour', and review" in v["first_review"].checks["nonlinearity"].fix
    assert "sound" in [own for own in demonstrations(LESSON)[1] if isinstance(own, str)]
    options = {"cv": v["five_folds"], "scoring": "neg_mean_absolute_error"}
    before, after = (
        cross_val_score(v[own], v["order_features"], v["order_minutes"], **options).mean()
        for own in ("straight", "delivery_model")
    )
    assert after / before == pytest.approx(0.5, abs=0.03)
    assert v["error"] == pytest.approx(-after, abs=0.1)


def test_more_knots_give_more_peaks():
    v = shown()
    peaks = []
    for n_knots in (12, 80):
        curve = make_pipeline(SplineTransformer(n_knots=n_knots), LinearRegression())
        curve.fit(v["train_orders"][["hour"]], v["left_over_minutes"])
        peaks.append(np.sum(np.diff(np.sign(np.diff(curve.predict(v["hours"])))) < 0))
    assert peaks[0] <= 4 and peaks[1] > 15


def test_what_the_lesson_says_of_the_libraries(tmp_path):
    seen = [["a"], ["a"], ["b"], ["b"]]
    with pytest.raises(ValueError, match="unknown categories"):
        OneHotEncoder().fit(seen).transform([["c"]])
    encoder = OneHotEncoder(min_frequency=2, handle_unknown="infrequent_if_exist").fit(seen)
    assert encoder.transform([["c"]]).toarray().tolist() == [[0, 0]]
    with pytest.raises(ValueError, match="NaN"):
        LinearRegression().fit([[1], [np.nan]], [1, 2])
    spline = SplineTransformer(extrapolation="periodic").fit([[6], [10], [22]])
    assert spline.transform([[7]]) == pytest.approx(spline.transform([[23]]))
    assert RidgeCV().alphas == (0.1, 1, 10)
    with pytest.raises(Exception, match="pickle"):
        joblib.dump(shown()["in_logarithms"], tmp_path / "model")


def test_the_calls_that_the_project_needs():
    assert SplineTransformer().degree == 3
    encoded = OneHotEncoder(sparse_output=False).fit_transform(HOTEL[["country"]])
    assert np.array_equal(encoded[:, -1], HOTEL["country"].isna())
    assert shown()["delivery_model"].regressor_[-1].alpha_ in RidgeCV().alphas
    early, late = train_test_split(HOTEL, test_size=0.25, shuffle=False)
    assert early["arrival_date"].max() <= late["arrival_date"].min()
    assert pd.to_datetime(HOTEL["arrival_date"]).dt.month[0] == 7


def test_a_new_feature_and_the_files_for_a_report(tmp_path, monkeypatch):
    import statsmodels.formula.api as smf

    v = shown()
    slope, extra = v["bike_model"][-1].coef_
    says(f"takes {slope:.1f} minutes, and {extra:.1f} minutes more by bike")
    monkeypatch.chdir(tmp_path)
    result = smf.ols("minutes ~ distance_km", v["orders"]).fit()
    names = v | {"table": v["orders"], "result": result, "fig": plt.Figure()}
    for call in re.findall(r"\| `(.*\.(?:to_csv|savefig|to_html)\(.*)` \|", prose(LESSON)):
        run_cell(call, names)
    assert len(list(tmp_path.iterdir())) == 4
    assert "0.975]" in pd.read_csv("coefficients.csv")


def test_the_hotel_and_the_model_report():
    fit = answered(LESSON, "fit_price_model", solution())["fit_price_model"]
    train, test = train_test_split(HOTEL, test_size=0.25, random_state=0)
    model = fit(train)
    errors = (test["price"] - model.predict(test)).abs()
    by_month = errors.groupby(test["arrival_date"].str[5:7]).mean()
    options = {"cv": KFold(5, shuffle=True, random_state=0), "scoring": "neg_mean_absolute_error"}
    no_season = clone(model).set_params(regressor__columntransformer__season="drop")
    full, lacking = (
        -cross_val_score(own, train, train["price"], **options).mean() for own in (model, no_season)
    )
    early, late = HOTEL[:3375], HOTEL[3375:]
    says(
        f"missing in {HOTEL['recent_price'].isna().sum()} rows",
        f"from {full:.0f} to {lacking:.0f} euros",
        f"the MAE is {errors.mean():.1f} euros",
        f"gives {(test['price'] - train['price'].median()).abs().mean():.0f} euros",
        f"was then {mean_absolute_error(late['price'], fit(early).predict(late)):.0f} euros",
        f"August, at {by_month.max():.0f} euros, against {by_month['01']:.0f} in January",
    )
    assert by_month.idxmax() == "08"
    assert late["arrival_date"].min()[:7] == "2017-05"
    assert not early["arrival_date"].str.contains("-06-").any()
    assert (round(HOTEL["price"].min()), round(HOTEL["price"].max())) == (20, 392)
    assert HOTEL.groupby(HOTEL["arrival_date"].str[5:7])["price"].mean().idxmax() == "08"
    day, price = HOTEL["day_of_year"], HOTEL["price"]
    assert price[day >= 364].mean() > 2 * price[day.between(335, 355)].mean()
