"""The review's figures against statsmodels, and what they must not depend on."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from review import simulated
from statsmodels.stats.outliers_influence import variance_inflation_factor

from olslab import InputError, datasets, review
from olslab.reviewing.methods.extremes import beyond_edge
from olslab.reviewing.regression import LeastSquares


@pytest.mark.parametrize("intercept", [True, False])
def test_coefficients_match_statsmodels(intercept):
    frame = datasets.penguins()
    formula = f"body_mass_g ~ {int(intercept)} + species + flipper_length_mm + bill_depth_mm"
    theirs = smf.ols(formula, frame).fit()
    features = ["species", "flipper_length_mm", "bill_depth_mm"]
    result = review(frame, "body_mass_g", features, intercept=intercept)
    ours = pd.DataFrame(result.coefficients).T
    assert list(ours.index) == [
        name.replace("T.", "").replace("Intercept", "intercept") for name in theirs.params.index
    ]
    expected = [theirs.params, theirs.bse, theirs.HC3_se, theirs.pvalues, theirs.conf_int()]
    np.testing.assert_allclose(ours, pd.concat(expected, axis=1), rtol=1e-7)


def test_inflation_factors_and_held_out_error_match_statsmodels():
    frame = datasets.diabetes()
    design = sm.add_constant(frame.drop(columns="progression"))
    checks = review(frame, "progression").checks
    assert checks["collinearity"].details["vif"] == pytest.approx(
        {name: variance_inflation_factor(design, j) for j, name in enumerate(design) if j}
    )
    press = sm.OLS(frame.progression, design).fit().get_influence().ess_press
    assert checks["baseline"].details["rmse"] == pytest.approx(np.sqrt(press / len(frame)))


def test_a_categorys_inflation_ignores_its_reference_level():
    frame = datasets.penguins()
    renamed = frame.replace({"Adelie": "Zebra"})
    first, second = (review(f, "body_mass_g").checks["collinearity"] for f in (frame, renamed))
    assert first.details["vif"] == pytest.approx(second.details["vif"])


@settings(max_examples=15)
@given(st.sampled_from(sorted(simulated.FAULTS)), st.integers(0, 1000))
def test_units_offsets_and_row_order_change_no_status(fault, seed):
    case = simulated.faulty(np.random.default_rng(seed), fault, rows=150)
    assume(not case.edit)  # An edit picks other rows each time.
    first, second = (review(**case.arguments()).checks.values() for _ in range(2))
    assert [check.status for check in first] == [check.status for check in second]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    st.lists(st.tuples(*[st.sampled_from([0, 0, 1, 2, -3.5, 1e9])] * 4), min_size=4, max_size=30),
    st.booleans(),
)
def test_degenerate_tables_give_strict_json_or_a_message(rows, intercept):
    frame = pd.DataFrame(rows, columns=["a", "b", "t", "y"])
    try:
        result = review(frame, "y", time="t", new_data=frame + 1, intercept=intercept)
    except InputError as error:
        assert any(cause in str(error) for cause in ("constant", "Too few rows"))
    else:
        assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["rows"] == len(frame)


@pytest.mark.parametrize("kind", ["normal", "uniform", "exponential", "lognormal"])
def test_many_new_rows_from_the_same_source_are_not_beyond_the_edge(kind):
    draw = getattr(np.random.default_rng(0), kind)
    alarms = [beyond_edge(draw(size=200), draw(size=3000), 0.001)[1] for _ in range(300)]
    assert sum(alarms) <= 3


@pytest.mark.parametrize("offset", [0, 1e9], ids=["by Cholesky", "by QR"])
@pytest.mark.parametrize("slack", [0, 1e-6])
def test_only_the_later_of_exactly_dependent_columns_is_left_out(offset, slack):
    random = np.random.default_rng(0)
    a, b, c, noise, y = random.normal(size=(5, 200))
    X = np.column_stack([a, 0 * a, b, a - 2 * b + slack * noise, np.round(100 * c) + offset, 3 * b])
    fit = LeastSquares(X, y)
    assert fit.dependent == {1: [], 5: [2]} | ({} if slack else {3: [0, 2]})
    theirs = sm.OLS(y, sm.add_constant(np.column_stack([a, b, np.round(100 * c)])))
    theirs = (sm.OLS(y, np.column_stack([theirs.exog, noise])) if slack else theirs).fit()
    np.testing.assert_allclose(fit.residuals, theirs.resid, atol=1e-7)
    np.testing.assert_allclose(fit.leverage, theirs.get_influence().hat_matrix_diag, atol=1e-7)


def test_the_size_of_two_missing_curves_is_that_of_a_fit_with_both():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 300))
    frame = pd.DataFrame({"a": a, "b": b, "y": a + b + a**2 + a * b / 2 + noise})
    details = review(frame, "y").checks["nonlinearity"].details
    assert [own["kind"] for own in details["terms"]] == ["square", "product"]
    before, after = (smf.ols(own, frame).fit().scale for own in ("y ~ a + b", "y ~ a*b + I(a**2)"))
    assert details["size"] == pytest.approx(np.sqrt(before / after - 1))
