"""Correct digits on NIST's linear regression sets, beside statsmodels.

python benchmarks/nist_digits.py FOLDER_OF_DAT_FILES
"""

import re
import sys
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm

import olslab
from olslab.arrays import Array


def digits(got: Array, certified: Array) -> str:
    return f"{-np.log10(np.clip(np.abs(got / certified - 1).max(), 1e-15, 1)) + 0:.1f}"


def main(folder: Path) -> None:
    warnings.simplefilter("ignore")
    print("| Set | `olslab.fit` | statsmodels |\n|---|--:|--:|")
    for path in sorted(folder.glob("*.dat")):
        text = path.read_text()
        estimates = dict(re.findall(r"^\s+B(\d+)\s+(\S+)\s+\S+\s*$", text, re.MULTILINE))
        certified, intercept = np.array(list(estimates.values()), dtype=float), "0" in estimates
        table = np.loadtxt(text.splitlines()[60:])
        y, X = table[:, 0], table[:, 1:]
        if X.shape[1] == 1:
            X = X ** np.arange(1, len(certified) + 1 - intercept)
        ours = olslab.fit(X, y, intercept).coefficients
        theirs = sm.OLS(y, sm.add_constant(X) if intercept else X).fit().params
        print(f"| {path.stem} | {digits(ours, certified)} | {digits(theirs, certified)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
