"""Times a whole review beside the textbook diagnostics in statsmodels, and at ten times the rows.

Run: python benchmarks/review_speed.py [--rows 200000]
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor

from olslab.reviewing.api import review


def table(rows: int, width: int = 20) -> pd.DataFrame:
    random = np.random.default_rng(rows)
    X = random.normal(size=(rows, width))
    y = X @ random.normal(size=width) + random.normal(size=rows)
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def textbook(frame: pd.DataFrame) -> None:
    design = sm.add_constant(frame.drop(columns="y").to_numpy())
    fit = sm.OLS(frame["y"].to_numpy(), design).fit()
    _ = fit.HC3_se, fit.get_influence().cooks_distance
    for column in range(1, design.shape[1]):
        variance_inflation_factor(design, column)
    het_breuschpagan(fit.resid, design)
    linear_reset(fit, use_f=True)


def seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The best of a few runs, by the clock."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    rows = parser.parse_args().rows
    frame = table(rows)
    ours = seconds(lambda: review(frame, "y").to_dict())
    theirs = seconds(lambda: textbook(frame), repeats=2)
    print(f"{rows:,} x 20: review {ours:.2f} s, statsmodels {theirs:.2f} s")
    print(f"  {theirs / ours:.1f} times as fast (target: at least 3)")

    large = table(10 * rows)
    tenfold = seconds(lambda: review(large, "y").to_dict(), repeats=2)
    print(f"{10 * rows:,} x 20: {tenfold:.2f} s, {tenfold / ours:.1f} times as long (at most 13)")

    random = np.random.default_rng(0)
    timed = frame.assign(day=random.integers(3650, size=rows))
    grouped = frame.assign(site=random.choice(list("ABCDEFGHIJKL"), rows))
    wide, small = table(rows // 10, 200), table(500, 5)
    jobs: dict[str, Callable[[], object]] = {
        "with a time column": lambda: review(timed, "y", time="day"),
        "with a category of 12 levels": lambda: review(grouped, "y"),
        "with as many new rows": lambda: review(frame, "y", new_data=frame),
        "to HTML": lambda: review(frame, "y").to_html(),
        f"{rows // 10:,} x 200": lambda: review(wide, "y"),
        "500 x 5": lambda: review(small, "y"),
    }
    for name, job in jobs.items():
        print(f"{name}: {seconds(job, repeats=2):.2f} s")


if __name__ == "__main__":
    main()
