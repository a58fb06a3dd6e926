"""How a table's columns and rows become a design."""

import numpy as np
import pandas as pd
import pytest

from olslab import InputError, datasets, review
from olslab.reviewing.adapters import source


@pytest.fixture
def frame():
    return datasets.deliveries(120).assign(zone=["north", "east", "south"] * 40)


def estimates(result):
    return {name: row["estimate"] for name, row in result.coefficients.items()}


def test_columns_that_are_no_features_are_left_out_and_reported(frame):
    clutter = {
        "Unnamed: 0": range(120),
        "instant": range(1, 121),
        "orderId": np.arange(120) * 37 % 1009,
        "ticket_id": [*map(str, range(119)), "x9"],
        "customer": [f"c{i}" for i in range(120)],
        "depot": 4,
        "blank": np.nan,
        "remark": ["late"] * 5 + [None] * 115,
        "day": [f"0{1 + i % 9}/02/2024" for i in range(120)],
    }
    result = review(frame.assign(**clutter), "minutes")
    assert set(result.left_out_columns) == set(clutter)
    assert all(any(name in note for note in result.notes) for name in clutter)
    assert estimates(result) == estimates(review(frame, "minutes"))


def test_real_quantities_are_not_taken_for_an_index(frame):
    frame = frame.assign(paid=np.arange(120) * 7 % 251, reynolds_number=np.arange(120) ** 2)
    assert not review(frame, "minutes").left_out_columns
    counted = frame.assign(id=range(120), day=range(120))
    assert review(counted, "minutes", ["id", "rain"]).features == ["id", "rain"]
    assert review(counted[["day", "minutes"]], "minutes").features == ["day"]


def test_incomplete_rows_are_left_out_and_the_frame_is_untouched(frame):
    frame.loc[3, "parcels"], frame.loc[8, "zone"], frame.loc[9, "minutes"] = np.nan, None, np.nan
    before = frame.copy()
    result = review(frame, "minutes")
    assert (result.rows, result.left_out_rows) == (117, 3)
    assert "rows 3, 8 and 9" in " ".join(result.notes)
    assert estimates(result) == estimates(review(frame.dropna(), "minutes"))
    pd.testing.assert_frame_equal(frame, before)


def test_spellings_of_a_level_are_one_level(frame):
    messy = frame.copy()
    messy.loc[[0, 3], "zone"] = [" north", "north "]
    messy.loc[2, "zone"] = "sOUTH"
    ours, expected = (estimates(review(f, "minutes")).values() for f in (messy, frame))
    assert list(ours) == pytest.approx(list(expected))


def test_dependent_columns_are_a_finding(frame):
    dummies = pd.get_dummies(frame).assign(miles=frame.distance_km / 1.609)
    result = review(dummies, "minutes")
    assert result.checks["collinearity"].details["dependent"] == ["zone_south", "miles"]
    assert result.root_cause == "collinearity"
    assert result.r_squared == pytest.approx(review(frame, "minutes").r_squared)


def test_a_column_of_ones_can_stand_for_the_intercept(frame):
    result = review(frame.drop(columns="zone").assign(const=1), "minutes", intercept=False)
    expected = estimates(review(frame.drop(columns="zone"), "minutes"))["intercept"]
    assert estimates(result)["const"] == pytest.approx(expected)
    assert result.verdict == "sound"


def test_the_time_is_a_feature_only_if_listed_and_may_be_the_index(frame):
    frame["day"] = pd.date_range("2024-01-01", periods=120)
    frame["minutes"] += 0.5 * np.arange(120)
    assert review(frame, "minutes", time="day").root_cause == "drift"
    assert review(frame.set_index("day"), "minutes", time="day").root_cause == "drift"
    listed = review(frame, "minutes", ["distance_km", "parcels", "rain", "day"], time="day")
    assert estimates(listed)["day"] == pytest.approx(0.5, abs=0.03)


def test_new_data_in_another_order_and_with_an_unseen_level(frame):
    new = frame.iloc[:20, ::-1].drop(columns="minutes").rename(columns=str.upper)
    assert review(frame, "minutes", new_data=new).checks["extrapolation"].status == "pass"
    new.loc[4, "ZONE"] = "west"
    check = review(frame, "minutes", new_data=new).checks["extrapolation"]
    assert check.details["rows"] == [4]
    assert "'zone' has a level never fitted" in check.summary


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: {"target": "minuets"}, "Did you mean 'minutes'"),
        (lambda f: {"target": "zone"}, "must hold numbers"),
        (lambda f: {"features": ["minutes"]}, "is the target"),
        (lambda f: {"features": []}, "no feature"),
        (lambda f: {"purpose": "fun"}, "'predict' or 'explain'"),
        (lambda f: {"frame": 7}, "DataFrame"),
        (lambda f: {"frame": f.head(0)}, "no rows"),
        (lambda f: {"frame": f.head(4)}, "Too few rows"),
        (lambda f: {"frame": f.assign(minutes=1)}, "constant"),
        (lambda f: {"frame": f.assign(parcels=[*f.parcels[1:], "many"])}, "'parcels' has 'many'"),
        (lambda f: {"frame": f.assign(parcels=f.parcels * 1e200)}, "Change its units"),
        (lambda f: {"new_data": f.drop(columns="rain")}, "new data: There is no column 'rain'"),
        (lambda f: {"new_data": f.assign(parcels=f.zone)}, "should hold numbers"),
        (lambda f: {"frame": pd.DataFrame(np.eye(502)), "target": 0}, "too large"),
    ],
)
def test_bad_input_is_named(frame, change, message):
    with pytest.raises(InputError, match=message):
        review(**{"frame": frame, "target": "minutes"} | change(frame))


def test_the_column_limit_counts_a_categorys_levels(frame, monkeypatch):
    monkeypatch.setattr(source, "MOST_CELLS", 4 * len(frame))
    with pytest.raises(InputError, match="5 feature columns"):
        review(frame, "minutes")
