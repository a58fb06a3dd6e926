"""Results with labels, and answers that are sealed."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from olslab.checking.labels import from_json, to_json
from olslab.checking.sealing import holds, seal
from olslab.checking.values import plain, same

MEANS = pd.Series([1.0, 2.0, 3.0], pd.Index(["east", "north", "west"], name="zone"))
TABLE = pd.DataFrame({"km": MEANS, "kg": 10 * MEANS})
BY_TWO = TABLE.stack()


def agree(got, expected):
    """Both sides go through JSON, as a reply from the sandbox and the practice data do."""
    sent = (json.dumps(to_json(plain(own))) for own in (got, expected))
    return same(*(plain(json.loads(own, object_hook=from_json)) for own in sent), 1e-8, 1e-10)


@pytest.mark.parametrize(
    ("got", "expected", "right"),
    [
        (MEANS[::-1], MEANS, True),
        (MEANS[::-1].to_dict(), MEANS, True),
        (MEANS[::-1], MEANS.to_dict(), True),
        (MEANS.to_numpy(), MEANS, True),
        (MEANS, [1, 2, 3], True),
        (TABLE.iloc[::-1, ::-1], TABLE, True),
        (TABLE.to_numpy(), TABLE, True),
        (BY_TWO[::-1], BY_TWO, True),
        ((MEANS[::-1], 4), (MEANS, 4), True),
        ({1.0: 5, np.int64(2): 6}, pd.Series([6, 5], [2, 1]), True),
        (MEANS.set_axis(MEANS.index[::-1]), MEANS, False),
        (MEANS.set_axis(list("abc")), MEANS, False),
        (MEANS[:2], MEANS, False),
        (MEANS.to_numpy()[::-1], MEANS, False),
        (MEANS.to_frame(), MEANS, False),
        (TABLE.set_axis(["kg", "km"], axis=1), TABLE, False),
        (TABLE.T, TABLE, False),
        ([1, 2, 3], MEANS.to_dict(), False),
        (MEANS.to_dict(), [1, 2, 3], False),
    ],
)
def test_labels_are_compared_where_both_sides_have_them(got, expected, right):
    assert agree(got, expected) is right


@given(st.permutations(range(6)), st.permutations(range(6)))
def test_only_moving_labels_and_values_together_keeps_a_series_right(of_values, of_labels):
    expected = pd.Series(np.arange(6.0), list("uvwxyz"))
    got = pd.Series(expected.to_numpy()[of_values], expected.index[of_labels])
    assert agree(got, expected) is (of_values == of_labels)


@given(st.floats(-1e4, 1e4), st.floats(0, 50), st.integers(-1, 4), st.floats(-2, 3))
def test_a_sealed_range_holds_the_numbers_between_its_ends(low, length, decimals, share):
    unit = 10.0**-decimals
    high, number = low + length + unit, low + share * (length + unit)
    sealed = seal(low, high, unit, "salt")
    if min(abs(share), abs(share - 1)) > 1e-4:
        assert holds(sealed, number, "salt") is (low <= number <= high)
    assert not holds(sealed, number, "other salt") and len(sealed["cells"]) <= 6
