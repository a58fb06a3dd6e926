"""Each learner's own samples of real data for lesson 11, and the numbers in their tables."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

from olslab.arrays import Array
from olslab.datasets.real import path, penguins
from olslab.keys import random_for
from olslab.least_squares import fit


@cache
def _flights() -> pd.DataFrame:
    flights = pd.read_csv(path("flights"))
    return flights.assign(thousands=flights["distance"] / 1000)


@cache
def _penguins() -> tuple[pd.DataFrame, list[Array]]:
    """The table, and the positions of each species' rows."""
    birds = penguins().rename(columns={"body_mass_g": "mass", "bill_length_mm": "bill"})
    return birds[["species", "bill", "mass"]], list(birds.groupby("species").indices.values())


def my_flights(key: str) -> pd.DataFrame:
    """Between 40 and 60 of the flights, with the distance in `thousands` of miles."""
    flights, random = _flights(), random_for(key, "my flights")
    rows = np.sort(random.permutation(len(flights))[: random.randint(40, 61)])
    return flights.iloc[rows].copy()


def my_penguins(key: str) -> pd.DataFrame:
    """Forty penguins of each species, with `mass` in g and the length of the `bill` in mm."""
    (birds, species), random = _penguins(), random_for(key, "my penguins")
    return birds.take(np.sort(np.concatenate([random.permutation(own)[:40] for own in species])))


def flight_numbers(key: str) -> dict[str, Array | float]:
    """From the table of `arr_delay ~ dep_delay + thousands`, in the order of its rows."""
    sample = my_flights(key)
    model = fit(sample[["dep_delay", "thousands"]], sample["arr_delay"])
    coef = np.r_[model.intercept, model.slopes]
    return {
        "n": len(sample),
        "r_squared": model.r_squared,
        "coef": coef,
        "std_err": model.standard_errors,
        "p": 2 * stats.t.sf(np.abs(coef / model.standard_errors), model.df),
        "t_critical": stats.t.ppf(0.975, model.df),
    }


def penguin_numbers(key: str) -> dict[str, float]:
    """The coefficients of `mass ~ bill * species`."""
    species, bill, mass = (column.to_numpy() for _, column in my_penguins(key).items())
    adelie, chinstrap, gentoo = (
        fit(bill[species == own], mass[species == own]) for own in np.unique(species)
    )
    return {
        "intercept": adelie.intercept,
        "chinstrap": chinstrap.intercept - adelie.intercept,
        "gentoo": gentoo.intercept - adelie.intercept,
        "bill": adelie.slopes[0],
        "bill_chinstrap": chinstrap.slopes[0] - adelie.slopes[0],
        "bill_gentoo": gentoo.slopes[0] - adelie.slopes[0],
    }
