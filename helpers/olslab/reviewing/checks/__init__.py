"""One module for each check, with a `TITLE`, a `QUESTION`, a `LESSON` and `run(study)`."""

# Of findings that are equally severe and heavy, the earlier leads.
CHECKS = (
    "leakage",
    "intercept",
    "nonlinearity",
    "drift",
    "outliers",
    "autocorrelation",
    "heteroscedasticity",
    "tails",
    "collinearity",
    "stability",
    "baseline",
    "time_split",
    "extrapolation",
    "alternatives",
)
