"""The simulated example of the design review, with four faults to find."""

import numpy as np
import pandas as pd


def quick_regression() -> pd.DataFrame:
    """A year of deliveries. Distance bends, load follows parcels, and three times are wrong."""
    random = np.random.RandomState(3)
    table = _orders(random, 365, farthest=12)
    km = table["distance_km"]
    minutes = 6 + 5.5 * km - 0.22 * km**2 + 0.8 * table["parcels"] + 0.3 * table["load_kg"]
    minutes += 4 * table["rain"] + random.normal(0, 2.5, len(table))
    minutes.iloc[[57, 190, 301]] += 30
    dates = pd.date_range("2025-01-01", periods=len(table))
    return table.assign(date=dates, minutes=minutes.round(1))


def new_orders() -> pd.DataFrame:
    """Orders to predict for, some of them farther than any in `quick_regression`."""
    return _orders(np.random.RandomState(4), 60, farthest=15)


def _orders(random: np.random.RandomState, n: int, farthest: float) -> pd.DataFrame:
    parcels = random.randint(1, 9, n)
    return pd.DataFrame(
        {
            "distance_km": random.uniform(0.5, farthest, n).round(1),
            "parcels": parcels,
            "load_kg": (2.5 * parcels + random.uniform(-1.5, 1.5, n)).round(1),
            "rain": (random.uniform(size=n) < 0.3).astype(int),
        }
    )
