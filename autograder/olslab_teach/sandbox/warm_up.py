"""Uses each loaded library once, so that no runner pays for what a library does on first use.

All that runs here stays in memory that a learner's code can read. So it uses nothing of a lesson.
"""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from olslab.checking import slips
from olslab.checking.from_scratch import FITTERS, watching
from olslab.checking.inputs import pack, unpack
from olslab.checking.values import plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


def warm_up() -> None:
    # These compile the patterns of the slips and of the barred routines.
    list(slips.edits(unpack))
    with watching(FITTERS):
        np.mean(np.linalg.solve(np.eye(2), np.ones(2)))
    for library, use in _USES.items():
        if library in sys.modules:
            with suppress(Exception):  # It only saves time.
                use()


def _table() -> "DataFrame":
    import pandas as pd

    return pd.DataFrame({"y": [1.0, 3, 2, 5, 4, 7], "x": np.arange(6), "g": list("aaabbb")})


def _pandas() -> None:
    plain(unpack(pack(_table())).sort_values("y").groupby("g").mean())


def _scikit_learn() -> None:
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    table, model = _table(), make_pipeline(StandardScaler(), LinearRegression())
    cross_val_predict(model, table[["x"]], table["y"], cv=3)


def _statsmodels() -> None:
    import statsmodels.formula.api as smf

    smf.ols("np.log(y) ~ x * C(g)", _table()).fit(cov_type="HC1").conf_int()


def _matplotlib() -> None:
    import matplotlib.pyplot as plt

    from olslab.checking.axes import probe

    def draw() -> "Axes":
        axes = plt.subplots()[1]
        axes.hist([1, 2, 30])
        axes.scatter([0.01, 1000], [1, 20], label="a")
        axes.set(xlabel="a", ylabel="a", title="a", xscale="log")
        axes.legend()
        return axes

    probe(draw, {}, True)


_USES = {
    "pandas": _pandas,
    "sklearn.linear_model": _scikit_learn,
    "statsmodels.formula.api": _statsmodels,
    "matplotlib.pyplot": _matplotlib,
}
