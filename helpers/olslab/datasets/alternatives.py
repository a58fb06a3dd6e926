"""Data for lesson 08. All of it is simulated."""

import numpy as np
from numpy.typing import ArrayLike

from olslab.arrays import Array
from olslab.datasets.delivery import DELIVERY_NOISE
from olslab.keys import random_for

KNOTS = (2.0, 5.0)
_DAMAGE = ("clean", "late in the middle", "late and far", "late and near", "typos", "typos")
_SHAPES = ("plane", "ripple", "steps") * 2


def road_minutes(km: Array) -> Array:
    """The true duration in the dry with no parcels: slow streets first, then the ring road."""
    return 8 + 1.5 * km + 24 * (1 - np.exp(-km / 2.5))


def ring_road(span: tuple[float, float] = (0.5, 15), n: int = 300) -> tuple[Array, Array]:
    """Columns of distance in km, parcels and rain (0 or 1); and minutes. Rain slows every km."""
    random = np.random.RandomState(round(span[1]))
    km, parcels = random.uniform(*span, n), random.randint(1, 6, n)
    rain = random.uniform(size=n) < 0.3
    minutes = road_minutes(km) + 1.5 * parcels + rain * km + random.normal(0, DELIVERY_NOISE, n)
    return np.column_stack([km, parcels, rain]), minutes


def dry_runs() -> tuple[Array, Array]:
    """Distance and minutes of 40 test runs on the same roads, in the dry and with no parcels."""
    random = np.random.RandomState(6)
    km = random.uniform(0.5, 15, 40)
    return km, road_minutes(km) + random.normal(0, 2, 40)


def with_bends(X: ArrayLike) -> Array:
    """The columns of `ring_road`, a hinge at each of `KNOTS`, and distance times rain."""
    table = np.asarray(X, dtype=float)
    km, rain = table[:, 0], table[:, 2]
    return np.column_stack([table, *((km - knot).clip(0) for knot in KNOTS), km * rain])


def old_town() -> tuple[Array, Array]:
    """Columns of km east, km north and the hour; and minutes. The centre jams at rush hour."""
    random = np.random.RandomState(8)
    (east, north), hour = random.uniform(-4, 4, (2, 600)), random.uniform(6, 20, 600)
    centre, rush = (abs(east) < 2.5) & (abs(north) < 2.5), abs(abs(hour - 13) - 4.5) < 1.5
    minutes = 20 + 6 * centre + 5 * rush + 15 * (centre & rush) + 8 * (north > 3)
    return np.column_stack([east, north, hour]), minutes + random.normal(0, DELIVERY_NOISE, 600)


def funnel(seed: int) -> tuple[Array, Array]:
    """Distance and minutes of 40 trips around 8 + 3 km, with noise in proportion to distance."""
    random = np.random.RandomState(seed)
    km = random.uniform(0.5, 10, 40)
    return km, 8 + 3 * km + random.normal(0, km)


def damaged_log(damage: str, random: np.random.RandomState) -> tuple[Array, Array]:
    """Sixty trips around 8 + 3 km, as `X` of shape (60, 1) and `y`, some of them spoiled."""
    km = np.linspace(1, 10, 60)
    minutes = 8 + 3 * km + random.normal(0, 1, 60)
    late = {"late in the middle": 27, "late and far": 48, "late and near": 6}
    if damage in late:
        minutes[late[damage] : late[damage] + 6] += random.uniform(35, 55, 6)
    elif damage == "typos":
        km[20 + random.permutation(20)[:5]] *= 10
    order = random.permutation(60)
    return km[order, None], minutes[order]


def damage_done(key: str) -> dict[str, str]:
    """What was done to each of `damaged_logs`."""
    own = random_for(key, "damage").permutation(_DAMAGE).tolist()
    return {"practice 1": "late and far", "practice 2": "late in the middle"} | dict(
        zip("ABCD", own, strict=False)
    )


def damaged_logs(key: str) -> dict[str, tuple[Array, Array]]:
    """`(X, y)` for two practice logs, the same for everyone, and four made from the key."""
    return {
        label: damaged_log(damage, _stream(key, label, "damaged log"))
        for label, damage in damage_done(key).items()
    }


def race_shapes(key: str) -> dict[str, str]:
    """The shape of the truth behind each of `race_tracks`."""
    own = random_for(key, "race").permutation(_SHAPES).tolist()
    return {"practice 1": "steps", "practice 2": "plane"} | dict(zip("ABCD", own, strict=False))


def race_tracks(key: str) -> dict[str, tuple[Array, Array]]:
    """`(X, y)` for two practice tables and four made from the key. All columns have one scale."""
    return {
        label: _race_track(shape, _stream(key, label, "race track"))
        for label, shape in race_shapes(key).items()
    }


def _stream(key: str, label: str, topic: str) -> np.random.RandomState:
    return random_for("" if label.startswith("practice") else key, f"{topic} {label}")


def _race_track(shape: str, random: np.random.RandomState) -> tuple[Array, Array]:
    X = random.uniform(-1, 1, (240, 6))
    if shape == "plane":
        signal = X @ (random.choice([-1, 1], 6) * random.uniform(5, 8, 6))
    elif shape == "steps":
        signal = 13 * (abs(X[:, :2]) > 0.5).sum(axis=1) - 13
    else:
        # Six noisy readings of two hidden quantities, which matter only together.
        u, v = X[:, 0], X[:, 1]
        signal = 18 * np.sin(np.pi * u) * np.sin(np.pi * v)
        X = np.column_stack([u, v] * 3) + random.normal(0, 0.04, X.shape)
    return X[:, random.permutation(6)], 40 + signal + random.normal(0, 1.5, len(X))
