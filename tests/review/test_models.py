"""The ways to bring a model, against statsmodels and scikit-learn themselves."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, PoissonRegressor, Ridge, RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)

from olslab import InputError, datasets, review


@pytest.fixture
def houses():
    random = np.random.default_rng(1)
    area, age = random.uniform(40, 200, 400), random.uniform(0, 80, 400)
    zone = random.choice(["east", "north", "west"], 400)
    level = 3 + 0.8 * np.log(area) - 0.02 * age + 0.0002 * age**2 + 0.3 * (zone == "west")
    price = np.exp(level + random.normal(0, 0.1, 400))
    return pd.DataFrame({"area": area, "age": age, "zone": zone, "price": price})


def column(result, key):
    return np.array([row[key] for row in result.coefficients.values()])


def flagged(result):
    return [check.id for check in result.findings]


@pytest.mark.parametrize(
    "terms",
    [
        "np.log(area) + age + I(age**2) + C(zone)",
        "np.log(area) * zone + age + I(age**2)",
        "np.log(area) + bs(age, df=4) + zone + area:age",
        "0 + zone + np.log(area) + age + I(age**2)",
    ],
)
def test_a_formula_gives_statsmodels_figures_and_its_terms_are_no_fault(houses, terms):
    formula = f"np.log(price) ~ {terms}"
    theirs, ours = smf.ols(formula, houses).fit(), review(houses, formula=formula)
    order, their_order = np.argsort(column(ours, "estimate")), np.argsort(theirs.params.to_numpy())
    for key, expected in {
        "estimate": theirs.params,
        "std_error": theirs.bse,
        "robust_std_error": theirs.HC3_se,
    }.items():
        np.testing.assert_allclose(
            column(ours, key)[order], np.asarray(expected)[their_order], 1e-6
        )
    assert "collinearity" not in flagged(ours) or "area:age" in terms
    assert "nonlinearity" not in flagged(ours)
    assert flagged(review(theirs)) == flagged(ours)


def test_poly_and_a_name_with_a_space(houses):
    table = houses.rename(columns={"area": "floor area"})
    result = review(table, formula="log(price) ~ log(`floor area`) + poly(age, 2) + zone")
    expected = smf.ols("np.log(price) ~ np.log(area) + age + I(age**2) + zone", houses).fit()
    assert result.verdict == "sound" and result.r_squared == pytest.approx(expected.rsquared)
    assert result.features == ["floor area", "age", "zone"]


def test_weights_and_clustered_errors_match_statsmodels(houses):
    table = houses.assign(w=houses.age + 1, street=np.arange(400) // 10)
    theirs = smf.wls("price ~ area + age", table, weights=table.w)
    ours = review(table, formula="price ~ area + age", weights="w", group="street")
    clustered = theirs.fit(cov_type="cluster", cov_kwds={"groups": table.street})
    for key, expected in {
        "estimate": clustered.params,
        "std_error": theirs.fit().bse,
        "clustered_std_error": clustered.bse,
    }.items():
        np.testing.assert_allclose(column(ours, key), expected)
    assert ours.r_squared == pytest.approx(clustered.rsquared)
    np.testing.assert_allclose(column(review(clustered), "std_error"), clustered.bse)
    np.testing.assert_allclose(column(review(clustered), "clustered_std_error"), clustered.bse)


@pytest.mark.parametrize("as_formula", [False, True])
def test_a_category_of_many_levels_is_absorbed(as_formula):
    random = np.random.default_rng(0)
    shop = np.repeat(np.arange(250), 6)
    x = random.normal(size=1500) + shop % 7
    table = pd.DataFrame({"x": x, "shop": shop, "y": 2 * x - shop % 7 + random.normal(size=1500)})
    if as_formula:
        ours = review(table, formula="y ~ x + C(shop)", new_data=table[:9])
    else:
        ours = review(table.astype({"shop": str}).assign(shop="s" + table.shop.astype(str)), "y")
    theirs = smf.ols("y ~ x + C(shop)", table).fit()
    assert list(ours.coefficients) == ["x"] and ours.verdict == "sound"
    expected = [theirs.params["x"], theirs.bse["x"], theirs.HC3_se["x"], theirs.pvalues["x"]]
    assert list(ours.coefficients["x"].values())[:4] == pytest.approx(expected)


def test_arrays_polars_and_a_result_without_a_formula():
    table = datasets.deliveries()
    X, y = table.drop(columns="minutes").to_numpy(), table["minutes"].to_numpy()
    expected = sm.OLS(y, sm.add_constant(X)).fit()
    results = (
        review(X, y),
        review(pl.from_pandas(table), "minutes"),
        review(expected, new_data=pd.DataFrame(X[:5], columns=["x1", "x2", "x3"])),
    )
    for result in (
        *results,
        review(X, y, model=LinearRegression().fit(X, y), test_data=(X + 1e-3, y)),
    ):
        assert result.verdict == "sound"
        np.testing.assert_allclose(column(result, "estimate"), expected.params)


def pipeline(last):
    columns = make_column_transformer(
        (OneHotEncoder(), ["zone"]),
        (make_pipeline(SimpleImputer(), SplineTransformer()), ["age", "area"]),
    )
    return TransformedTargetRegressor(
        make_pipeline(columns, last), func=np.log, inverse_func=np.exp
    )


@pytest.mark.parametrize("last", [LinearRegression(), Ridge(0.01), RidgeCV(), Lasso(1e-4)])
@pytest.mark.parametrize("is_fitted", [False, True])
def test_a_pipeline_is_judged_with_its_own_coefficients(houses, last, is_fitted):
    houses.loc[5, "zone"] = "island"  # One fold has never seen it.
    houses.loc[9, "age"] = np.nan
    model = pipeline(last)
    fitted = pipeline(last).fit(houses.drop(columns="price"), houses.price)
    result = review(
        houses[10:].combine_first(houses[:10]),
        "price",
        model=fitted if is_fitted else model,
        new_data=houses[:20],
    )
    np.testing.assert_allclose(
        column(result, "estimate")[1:], fitted.regressor_[-1].coef_, atol=1e-8
    )
    assert result.rows == 400 and result.verdict == "sound"
    assert not hasattr(model, "regressor_")
    if not isinstance(last, LinearRegression):
        assert "least-squares coefficients" in result.checks["collinearity"].summary
        assert result.to_dict()["coefficients"]["intercept"]["std_error"] is None


def test_polynomial_features_and_a_search_are_taken_apart(houses):
    table = houses.drop(columns="zone").assign(price=np.log(houses.price))
    steps = make_pipeline(PolynomialFeatures(), StandardScaler(), LinearRegression())
    assert "collinearity" not in flagged(review(table, "price", model=steps))
    search = GridSearchCV(make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [1, 1e4]})
    assert list(review(table, "price", model=search).coefficients) == ["intercept", "area", "age"]


def test_the_whole_pipeline_is_refitted_in_each_fold_with_more_columns_than_rows():
    random = np.random.default_rng(0)
    X, noise = random.normal(size=(80, 600)), random.normal(size=80)
    selecting = make_pipeline(SelectKBest(f_regression, k=10), LinearRegression())
    result = review(X, noise, model=selecting)
    assert result.r_squared > 0.4 and result.checks["baseline"].status == "fail"
    sparse = review(X, 3 * X[:, 0] + noise, model=Lasso(0.3))
    assert sparse.verdict == "sound" and len(sparse.coefficients) == 601
    y = 3 * X[:, 0] + noise
    folds = KFold(5, shuffle=True, random_state=0)
    expected = r2_score(y, cross_val_predict(Lasso(0.3), X, y, cv=folds))
    held_out = sparse.checks["baseline"].details["held_out_r_squared"]
    assert held_out == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("trouble", ["a huge column", "float32"])
def test_a_solver_that_misses_least_squares(trouble):
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 2))
    y = X.sum(axis=1) + random.normal(size=500)
    assert review(X, y, model=LinearRegression().fit(X, y)).checks["numerics"].status == "pass"
    other_rows = LinearRegression().fit(X[:50], y[:50])
    assert review(X, y, model=other_rows).checks["numerics"].status == "pass"
    X = (X * [1e8, 1]).astype("float32") if trouble == "float32" else X * [1e17, 1]
    model = LinearRegression().fit(X, y)
    assert abs(model.coef_[1]) < 0.01  # The solver has dropped the small column.
    assert review(X, y, model=model).root_cause == "numerics"


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (
            {"target": "price", "model": RandomForestRegressor()},
            "RandomForestRegressor is not a linear",
        ),
        ({"target": "price", "model": PoissonRegressor()}, "PoissonRegressor is not a linear"),
        ({"target": "price", "model": Ridge()}, "cannot be fitted"),
        ({"formula": "price ~ aera"}, "Did you mean 'area'"),
        ({"formula": "price ~ area +"}, "formula cannot be worked out"),
        ({"formula": "area + age"}, "one target"),
        ({"formula": "price ~ log(age - 40)"}, "values above 0"),
        ({"formula": "price ~ age", "features": ["area"]}, "leave out `features`"),
        ({"target": "price", "weights": -np.ones(400)}, "must be positive"),
        ({"target": np.ones(3)}, "has shape"),
        ({}, "Name the target"),
    ],
)
def test_what_cannot_be_reviewed_is_named(houses, options, told):
    with pytest.raises(InputError, match=told):
        review(houses, **options)


def test_other_statsmodels_results_are_refused_by_name(houses):
    with pytest.raises(InputError, match="this is GLM"):
        review(smf.glm("price ~ area", houses).fit())


def test_an_unfitted_pipeline_that_chooses_its_columns_later_is_given_all_of_them():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.normal(size=200), "kind": ["a", "b", None, None, None] * 40})
    table["y"] = 2 * table["x"] + (table["kind"] == "a") + random.normal(size=200)
    chosen = make_column_transformer((OneHotEncoder(), ["kind"]), ("passthrough", ["x"]))
    model = make_pipeline(FunctionTransformer(pd.DataFrame.copy), chosen, Ridge())
    slope = model.fit(table[["x", "kind"]], table["y"])[-1].coef_[-1]
    found = review(table, "y", model=clone(model)).to_dict()["coefficients"]
    assert found["x"]["estimate"] == pytest.approx(slope)


def test_a_scaled_feature_gets_one_curve_and_is_drawn_in_its_own_units():
    random = np.random.default_rng(0)
    hour = random.uniform(6, 22, 1000)
    wait = (hour - 14) ** 2 / 8 + np.cos(hour) + random.normal(size=1000) * hour / 30
    frame = pd.DataFrame({"hour": hour, "wait": wait})
    checks = review(frame, "wait", model=make_pipeline(StandardScaler(), Ridge())).checks
    assert checks["nonlinearity"].details["terms"] == [{"kind": "spline", "of": ("hour",)}]
    for name in "nonlinearity", "heteroscedasticity":
        (axes,) = checks[name].figure.draw().axes
        assert axes.get_xlabel() == "hour"
        assert np.isin(axes.collections[0].get_offsets()[:, 0], hour).all()
