"""Measures the review's false alarms and hits on simulated tables, beside the textbook tests.

Run: python benchmarks/review_calibration.py [--seed N] [--sets N]
Without --seed, the seed is fresh and is printed. The tables come from tests/review/simulated.py.
"""

import argparse
import secrets
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.stats import diagnostic, stattools

from olslab import review

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from review import simulated

SHARE_OF_SETS = {50: 1, 100: 1, 300: 1, 1000: 0.5, 10_000: 0.2, 100_000: 0.08}
FAULTY_ROWS = 300


def textbook(
    frame: pd.DataFrame, intercept: bool, time: str | None = None, **more: Any
) -> set[str]:
    """The checks whose usual test raises an alarm, at 5 % or by its usual rule of thumb."""
    frame = frame.sort_values(time).drop(columns=time) if time else frame
    frame = frame[[*more["features"], "y"] if "features" in more else frame.columns].dropna()
    X = pd.get_dummies(frame.drop(columns="y"), drop_first=True, dtype=float)
    design = sm.add_constant(((X - X.mean()) / X.std()).to_numpy())
    y = frame["y"].to_numpy()
    fit = sm.OLS((y - y.mean()) / y.std(), design).fit()
    alarms = {
        "intercept": not intercept and sm.OLS(y, sm.add_constant(X)).fit().pvalues.iloc[0] < 0.05,
        "baseline": fit.f_pvalue > 0.05,
        "nonlinearity": diagnostic.linear_reset(fit, use_f=True).pvalue < 0.05,
        "heteroscedasticity": diagnostic.het_breuschpagan(fit.resid, design)[1] < 0.05,
        "outliers": fit.get_influence().cooks_distance[0].max() > 4 / len(y),
        "tails": stattools.jarque_bera(fit.resid)[1] < 0.05,
        "collinearity": np.diag(np.linalg.pinv(X.corr())).max() > 10,
        "autocorrelation": time and abs(stattools.durbin_watson(fit.resid) - 2) > 0.5,
        "drift": time and diagnostic.breaks_cusumolsresid(fit.resid)[1] < 0.05,
    }
    return {check for check, alarm in alarms.items() if alarm}


def sound_sets(seed: int, sets: int) -> None:
    print("| Rows | Sound sets | Review warns | Textbook warns | Textbook, without Cook's 4/n |")
    print("|--:|--:|--:|--:|--:|")
    by_check: Counter[str] = Counter()
    for rows, share in SHARE_OF_SETS.items():
        outcomes = []
        for number in range(max(int(sets * share), 1)):
            case = simulated.sound(np.random.default_rng([seed, rows, number]), rows).arguments()
            findings, theirs = review(**case).findings, textbook(**case)
            by_check.update(check.id for check in findings)
            outcomes.append([bool(findings), bool(theirs), bool(theirs - {"outliers"})])
        shares = " | ".join(f"{share:.1%}" for share in np.mean(outcomes, axis=0))
        print(f"| {rows:,} | {len(outcomes):,} | {shares} |", flush=True)
    print(f"\nFalse alarms by check: {dict(by_check.most_common())}\n")


def faulty_sets(seed: int, sets: int) -> None:
    print("| Check | Planted fault | Named | Ranked first | Textbook |")
    print("|---|---|--:|--:|--:|")
    totals = []
    for place, (fault, (check, _)) in enumerate(simulated.FAULTS.items()):
        outcomes = []
        for number in range(sets):
            random = np.random.default_rng([seed, place, number])
            case = simulated.faulty(random, fault, FAULTY_ROWS).arguments()
            result = review(**case)
            first = np.nan if check in simulated.SYMPTOMS else result.root_cause == check
            outcomes.append([result.checks[check].flagged, first, check in textbook(**case)])
        totals.append(np.mean(outcomes, axis=0))
        shares = " | ".join("" if np.isnan(share) else f"{share:.0%}" for share in totals[-1])
        print(f"| `{check}` | {fault} | {shares} |", flush=True)
    print(f"| All | | {' | '.join(f'{share:.1%}' for share in np.nanmean(totals, axis=0))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(1_000_000))
    parser.add_argument("--sets", type=int, default=500, help="a tenth as many for each fault")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="statsmodels")
    print(f"Seed {options.seed}\n")
    sound_sets(options.seed, options.sets)
    faulty_sets(options.seed, max(options.sets // 10, 1))


if __name__ == "__main__":
    main()
