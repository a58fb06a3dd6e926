"""The running problem: simulated deliveries, so that the truth is known."""

import numpy as np
import pandas as pd

DELIVERY_TRUTH = {"intercept": 8.0, "distance_km": 3.0, "parcels": 1.5, "rain": 4.0}
"""Minutes, and minutes for each km, for each parcel and for rain."""
DELIVERY_NOISE = 3.0
"""The standard deviation, in minutes, of what no column explains."""


def deliveries(n: int = 200, seed: int | np.random.RandomState = 0) -> pd.DataFrame:
    """Simulated deliveries: `distance_km`, `parcels`, `rain` (0 or 1) and the `minutes` taken."""
    random = seed if isinstance(seed, np.random.RandomState) else np.random.RandomState(seed)
    features = {
        "distance_km": random.uniform(0.5, 10, n).round(1),
        "parcels": random.randint(1, 6, n).astype(float),
        "rain": (random.uniform(size=n) < 0.3).astype(float),
    }
    minutes = DELIVERY_TRUTH["intercept"] + random.normal(0, DELIVERY_NOISE, n)
    for name, values in features.items():
        minutes += DELIVERY_TRUTH[name] * values
    return pd.DataFrame(features | {"minutes": minutes.round(1)})
