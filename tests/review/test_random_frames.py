"""Seeded random small frames: a review or a message, and never a crash or a stray warning."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from olslab import InputError, review


def random_column(random, rows, earlier):
    kinds = [
        lambda: random.normal(size=rows),
        lambda: (
            random.normal(size=rows) * 10.0 ** random.integers(-12, 12) + random.choice([0, 1e9])
        ),
        lambda: random.lognormal(0, 3, rows),
        lambda: random.integers(0, random.choice([2, 3, 10]), rows),
        lambda: np.arange(rows) // random.choice([1, 3]),
        lambda: 1.0 * (np.arange(rows) == random.integers(rows)) * random.choice([1, -999]),
        lambda: np.full(rows, 0.3) + random.choice([0, 5e-17], rows),
        lambda: earlier[-1] * 2 + 1,
        lambda: earlier[-1] * earlier[0],
        lambda: sum(earlier) + random.normal(size=rows) * random.choice([0, 1e-9, 1]),
    ]
    return np.asarray(kinds[random.integers(len(kinds) if earlier else 7)](), float)


def random_case(seed):
    random = np.random.default_rng(seed)
    rows, columns = int(random.choice([3, 5, 8, 12, 20, 40, 90])), []
    for _ in range(random.integers(2, 7)):
        columns.append(random_column(random, rows, columns))
    frame = pd.DataFrame(dict(zip("yabcde", columns[::-1], strict=False)))
    chance = random.uniform(size=12)
    if chance[0] < 0.4:
        frame["kind"] = random.choice(list("pqrstuvwxyz")[: random.integers(1, 12)], rows)
    if chance[1] < 0.2:
        frame["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(
            random.integers(0, rows, rows), "D"
        )
    if chance[2] < 0.3:
        frame = frame.mask(random.uniform(size=frame.shape) < 0.08)
    options = {"target": "y", "intercept": chance[3] < 0.8}
    if chance[4] < 0.2:
        options = {
            "formula": random.choice(["y ~ a", "y ~ a + I(a**2)", "y ~ a * kind", "y ~ C(a)"])
        }
    elif chance[4] < 0.3:
        options = {
            "target": "y",
            "features": ["a"],
            "model": random.choice([Ridge(), LinearRegression()]),
        }
    elif chance[4] < 0.5:
        options["features"] = ["a"]
    for share, name, value in (
        (chance[5], "time", random_column(random, rows, [])),
        (chance[6], "group", random.integers(0, random.choice([1, 3, 12]), rows)),
        (chance[7] * 2, "weights", np.abs(random_column(random, rows, []))),
        (chance[8], "new_data", frame.sample(frac=0.6, random_state=0)),
        (chance[9], "test_data", frame.sample(frac=0.6, random_state=1)),
    ):
        options |= {name: value} if share < 0.3 else {}
    return frame, options


def try_case(seed):
    frame, options = random_case(seed)
    try:
        result = review(frame, **options)
    except InputError:
        return None
    assert (
        json.loads(json.dumps(result.to_dict(), allow_nan=False))["verdict"] in repr(result).lower()
    )
    return result


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first", range(0, 150, 50))
def test_no_frame_crashes_the_review(first):
    assert sum(try_case(seed) is not None for seed in range(first, first + 50)) > 15
