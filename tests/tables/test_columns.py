import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from olslab.errors import InputError
from olslab.tables import as_numbers, as_times, find_column, holds_dates

NAN = np.nan


def test_find_column_returns_the_frames_own_label():
    frame = pd.DataFrame(columns=["Price ", 7, "Student ID", "x", "X"])
    typed = [" price", "7", 7, "student_id", "X"]
    assert [find_column(frame, name) for name in typed] == ["Price ", 7, 7, "Student ID", "X"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["prize", "y"], "Did you mean 'prize'"),
        (["Price (thousands of pounds)"], "Did you mean 'Price"),
        (["x", "y"], "The columns are 'x', 'y'"),
        (["Price", "PRICE"], "'Price', 'PRICE'"),
        (["price", "price"], "2 columns are named"),
    ],
)
def test_find_column_names_the_trouble(labels, message):
    with pytest.raises(InputError, match=message):
        find_column(pd.DataFrame(columns=labels), "price")


@pytest.mark.parametrize(
    ("values", "dtype", "expected"),
    [
        ([1, None], "Int64", [1, NAN]),
        ([0.1, None], "float64[pyarrow]", [0.1, NAN]),
        ([True, None], "boolean", [1, NAN]),
        ([True, False], bool, [1, 0]),
        ([True, None, False], object, [1, NAN, 0]),
        ([1 / 3, "2", None, pd.NA, Decimal("2.5")], object, [1 / 3, 2, NAN, NAN, 2.5]),
        ([" 1,5", "n/a", "?", "1.234,5"], "string", [1.5, NAN, NAN, 1234.5]),
        (["1,23,456", "1'000"], object, [123456, 1000]),
        (["1 kg", "2 kg", "3.5kg", "4 kg", "5 kg"], object, [1, 2, 3.5, 4, 5]),
        ([None, None], object, [NAN, NAN]),
        ([], object, []),
        (["90s"], "timedelta64[s]", [90]),
    ],
)
def test_numbers(values, dtype, expected):
    series = pd.Series(values, dtype=dtype, name="x", index=range(5, 5 + len(values)))
    wanted = pd.Series(expected, dtype=float, name="x", index=series.index)
    pd.testing.assert_series_equal(as_numbers(series), wanted, check_exact=True)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        (["a", "b", "3", None], object),
        (["1st", "3rd", "3rd"], "string"),
        (["2 door", "4 door"], object),
        ([4, 6, 8], "category"),
        (["1", "2", "3+"], "category"),
        (["2024-01-05"], object),
    ],
)
def test_categories(values, dtype):
    assert as_numbers(pd.Series(values, dtype=dtype)) is None


@pytest.mark.parametrize(
    ("values", "dtype", "message"),
    [
        ([1.5, "oops", 2], object, "'x' has 'oops' in row 2"),
        (["1,5", "2,5", "3.5"], object, "'3.5' in row 3"),
        ([1, 2, 3, 4, *["<LOD"] * 9], object, "'<LOD' in row 5"),
        ([*map(str, range(20)), "oops"], "category", "'oops' in row 21"),
        (["5%", "6%", "7"], object, "'7' in row 3"),
        (["$5", "€6"], object, "'€6' in row 2"),
        ([*(f"{n} kg" for n in range(6)), "900 g"], object, "'900 g' in row 7"),
        (["1,234", "2,500"], object, "'1,234'.*thousands"),
        ([1, np.inf], float, "'inf' in row 2"),
        ([1j], complex, "complex"),
    ],
)
def test_stray_cells_are_named(values, dtype, message):
    with pytest.raises(InputError, match=message):
        as_numbers(pd.Series(values, dtype=dtype, name="x"))


def seconds(*parts):
    return datetime.datetime(*parts, tzinfo=datetime.UTC).timestamp()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([3, None, 1.5], [3, NAN, 1.5]),
        (["2024-01-05", "NA", "2024-01-05T01:00+01:00"], [1704412800, NAN, 1704412800]),
        (["01/02/2024", "13/02/2024"], [seconds(2024, 2, 1), seconds(2024, 2, 13)]),
        (["01/02/24", "2/13/24 1:30 PM"], [seconds(2024, 1, 2), seconds(2024, 2, 13, 13, 30)]),
        (["01.02.2024"], [seconds(2024, 2, 1)]),
        (["January 5th, 2024", "5 Jan 2024", "05-JAN-24", "2024/1/5"], [1704412800] * 4),
        (["2024-04", "04/2024", "Apr 2024", "Apr-24", "2024 Q2", "Q2 2024"], [1711929600] * 6),
        (["2024/04", "2024M04", "April 2024", "2024年4月"], [1711929600] * 4),
        (["2024-W01", "2024-W02-2"], [seconds(2024, 1, 1), seconds(2024, 1, 9)]),
        (["09:30", None, "1:00 PM"], [34200, NAN, 46800]),
        (["1500-01-01"], [seconds(1500, 1, 1)]),
        ([datetime.date(2024, 1, 5), None], [1704412800, NAN]),
        (pd.to_datetime(["2024-01-05 01:00", None]).tz_localize("CET"), [1704412800, NAN]),
        (pd.period_range("2024-04", periods=1, freq="M"), [1711929600]),
        (pd.Categorical(["2024-01-05"]), [1704412800]),
    ],
)
def test_times(values, expected):
    assert_array_equal(as_times(pd.Series(values)), np.array(expected, dtype=float), strict=True)
    assert holds_dates(pd.Series(values)) == (values[0] != 3)


@pytest.mark.parametrize(
    "values", [["01/02/2024", "03/04/2024"], ["2024-01", "2024-02", "soon", "-", "-", None]]
)
def test_doubtful_dates_are_still_dates(values):
    assert holds_dates(pd.Series(values))


@pytest.mark.parametrize(
    "value",
    [
        *("2024", "20240105", "1.2024", "May", "Monday", "Q1", "now", "Batch 2024", "Market 1200"),
        *("1204 A", "1000-2000", "10-20", "1.2.3", "555-1234", "", None, 2024, [1], b"\xff"),
    ],
)
def test_what_is_no_date(value):
    assert holds_dates(pd.Series([value, value], dtype=object)) is False


def test_a_few_dates_at_the_top_do_not_make_a_column_of_dates():
    assert not holds_dates(pd.Series(["2024-01-05"] * 300 + ["north"] * 3000))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["01/02/2024", "03/04/2024"], "'01/02/2024' in row 1.*day or the month"),
        (["13/02/2024", "02/14/2024"], "'13/02/2024'.*day first.*'02/14/2024'.*month first"),
        (["24-01-05", "24-01-28"], "year could be first"),
        (["13/02/2024", "31/02/2024"], "'31/02/2024' in row 2.*not a date"),
        (["2024-01-05", "2024-13-01"], "'2024-13-01'.*not a date"),
        (["2024-01-05", "now"], "'now'.*not a date"),
        (["May", "June"], "'May'.*not a date"),
        (["2024-01-05 10:00 XYZ"], "not a date"),
    ],
)
def test_doubtful_times_are_named(values, message):
    with pytest.raises(InputError, match=message):
        as_times(pd.Series(values, name="when"))


@given(
    st.lists(st.dates(datetime.date(1970, 1, 1), datetime.date(2060, 1, 1)), max_size=6),
    st.sampled_from(
        ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%b %d, %Y", "%d-%b-%y", "%A, %d %B %Y"]
    ),
)
def test_any_dates_in_any_spelling(dates, spelling):
    dates = [*dates, datetime.date(2024, 1, 31)]
    times = as_times(pd.Series([date.strftime(spelling) for date in dates]))
    assert times.tolist() == [seconds(date.year, date.month, date.day) for date in dates]
