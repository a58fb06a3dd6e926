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
