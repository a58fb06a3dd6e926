"""Times a whole review beside the textbook diagnostics in statsmodels, and at ten times the rows.

Run: python benchmarks/review_speed.py [--rows 200000]
"""

import argparse
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from measure import best_of, command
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    rows = parser.parse_args().rows
    frame = table(rows)
    ours = best_of(3, lambda: review(frame, "y").to_dict())
    theirs = best_of(2, lambda: textbook(frame))
    print(f"{rows:,} x 20: review {ours:.2f} s, statsmodels {theirs:.2f} s")
    print(f"  {theirs / ours:.1f} times as fast (target: at least 10)")
    faulty = frame.assign(y=frame["y"] + frame["x0"] ** 2 + 30 * (frame.index % 20_000 == 7))
    repairing = best_of(3, lambda: review(faulty, "y").to_dict())
    print(
        f"  with a curve, outliers and their repair: {repairing:.2f} s, {theirs / repairing:.1f} "
        "times as fast"
    )

    large = table(10 * rows)
    tenfold = best_of(2, lambda: review(large, "y").to_dict())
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
        "500 x 5, with a repair": lambda: review(small.eval("y = y + x0**2"), "y").to_dict(),
        "5,000 x 20, with a repair": lambda: review(faulty[:5000], "y").to_dict(),
    }
    for name, job in jobs.items():
        print(f"{name}: {best_of(2, job):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        start_up(Path(folder))
        frame.to_csv(path := Path(folder, "table.csv"), index=False)
        cost = command("olslab", "review", path, "--target", "y", allowed=(0, 1))
        print(
            f"the command, on a CSV file of {rows:,} x 20: {cost.seconds:.2f} s, "
            f"{cost.peak_mb:.0f} MB"
        )
        many_levels(Path(folder, "shops.parquet"))


def start_up(folder: Path) -> None:
    """The command on 500 x 5. The runs take turns, so that a slow moment affects all alike."""
    small = table(500, 5)
    small.to_csv(folder / "sound.csv", index=False)
    small.assign(y=small["y"] + small["x0"] ** 2).to_csv(folder / "curved.csv", index=False)
    imports = "import pandas, scipy.linalg, scipy.special"
    sound = ["olslab", "review", "sound.csv"]
    lines = {
        imports: ["python", "-c", imports],
        "the command, on a sound CSV file of 500 x 5": [*sound, "--target", "y"],
        "  with a repair": ["olslab", "review", "curved.csv", "--target", "y"],
        "  with --formula": [*sound, "--formula", "y ~ x0 + x1 + x2 + x3 + x4"],
        "  with --json": [*sound, "--target", "y", "--json"],
        "  with --html": [*sound, "--target", "y", "--html", "review.html"],
    }
    runs = [[command(*own, cwd=folder, allowed=(0, 1)) for own in lines.values()] for _ in range(5)]
    costs = [min(own) for own in zip(*runs, strict=True)]
    for name, cost in zip(lines, costs, strict=True):
        times = cost.seconds / costs[0].seconds
        print(f"{name}: {cost.seconds:.2f} s, {cost.peak_mb:.0f} MB, {times:.2f} times the import")
    print("  (target for the sound file: at most 1.6 times)")


def many_levels(path: Path) -> None:
    """Beside pyfixest's fit alone, if pyfixest is installed."""
    random, frame = np.random.default_rng(0), table(1_000_000, 10)
    shop = random.integers(5000, size=len(frame))
    frame["y"] += random.normal(size=5000)[shop]
    frame.assign(shop=pd.Series(shop).map("shop {}".format)).to_parquet(path)
    slopes = " + ".join(frame.columns[:-1])
    cost = command("olslab", "review", path, "--formula", f"y ~ {slopes} + C(shop)", allowed=(0, 1))
    print(
        f"the command, on 1,000,000 x 10 with 5,000 levels: {cost.seconds:.1f} s, "
        f"{cost.peak_mb:.0f} MB"
    )
    if find_spec("pyfixest"):
        fit = f"pyfixest.feols('y ~ {slopes} | shop', pandas.read_parquet(sys.argv[1]))"
        cost = command("python", "-c", f"import sys, pandas, pyfixest; {fit}", path)
        print(f"  pyfixest's fit: {cost.seconds:.1f} s, {cost.peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
