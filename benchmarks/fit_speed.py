"""`olslab.fit` beside statsmodels' `OLS().fit()`. Run: python benchmarks/fit_speed.py"""

import numpy as np
import statsmodels.api as sm
from measure import best_of

import olslab

SHAPES = [(100, 3), (20_000, 10), (200_000, 20), (2_000_000, 20), (2_000_000, 2), (20_000, 200)]


def compare(rows: int, columns: int) -> str:
    random = np.random.default_rng()
    X = random.normal(random.uniform(-9, 9, columns), 1, (rows, columns))
    y = X @ random.normal(size=columns) + random.normal(size=rows)
    design = sm.add_constant(X)
    ours = best_of(5, lambda: olslab.fit(X, y))
    theirs = best_of(3, lambda: sm.OLS(y, design).fit())
    return f"| {rows:,} × {columns} | {1000 * ours:.1f} ms | {theirs / ours:.1f} |"


if __name__ == "__main__":
    print("| Size | `olslab.fit` | Times as fast as statsmodels |\n|---|--:|--:|")
    for shape in SHAPES:
        print(compare(*shape), flush=True)
