"""One module for each check. Its `RULE` measures, judges and describes, and may try a repair."""

# Where two repairs each remove the other's finding, the earlier is the smaller, and leads.
CHECKS = (
    "numerics",
    "target",
    "leakage",
    "missing",
    "intercept",
    "nonlinearity",
    "drift",
    "outliers",
    "omitted",
    "groups",
    "autocorrelation",
    "heteroscedasticity",
    "tails",
    "collinearity",
    "stability",
    "baseline",
    "time_split",
    "test_set",
    "extrapolation",
    "alternatives",
)
