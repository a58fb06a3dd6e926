"""Every threshold of the review's checks, each with its reason.

A finding needs evidence and a size that matters. An `ALPHA` is the share of sound tables on which a
check may find evidence by chance, after Bonferroni's correction for all that it searched. Together
they are about 5 %. A size in σ is a root mean square, over the standard deviation of the noise.
"""

# How much is looked at
SAMPLE_ROWS = 5000  # A pattern of 0.15σ is ten standard errors here, so more rows add nothing.
ROWS_PER_COLUMN = 20  # A wide table needs a larger sample.
FOLDS = 5
SPARE_ROWS = 5  # With fewer residual degrees of freedom, no pattern can show.
ROUND_OFF = 1e-9  # Residuals this small beside the target are the computer's, not the data's.
OWN_FIT = 1 - 1e-8  # A row with more leverage than this has a coefficient to itself.
WINSORISE_AT = 3.5  # In σ. One gross error must not decide a test of runs or of spread.

# target
PILE_SHARE = 0.1  # Of the rows at the lowest or highest value. Tobit models are used from here.
PILE_HEIGHT = 2.5  # Times the commonest value inside the range, so that rounding is no pile.
SMALL_COUNT = 5  # Counts with a larger mean are close to normal.
IMPOSSIBLE_WARN, IMPOSSIBLE_FAIL = 0.05, 0.1  # Of the predictions, outside the target's range.
FEW_ROWS = 5  # A share that rests on fewer rows than this is not trusted.

# leakage
LEAK_ALPHA = 0.001
LEAK_EXACT = 1e-5  # Of the variance left unexplained. Measured data is never this close to a law.
LEAK_IDENTITY = 5e-4  # The same for a plain sum or product, whose columns may have been rounded.
LEAK_RATIO = 0.003  # The same for a line in the ratio of two columns, as a percentage is.
LEAK_CLOSE = 0.1  # The same for a copy with noise.
LEAK_NEEDED = 0.2  # A column is part of the leak if the error grows by this share without it.
LEAK_EQUAL = 0.02  # Coefficients this close are the equal weights of a sum or a product.
LEAK_OTHERS = 0.2  # The R² that the other features must have alone, for their loss to be telling.
LEAK_CLOSER = 0.2  # A copy leaves under this share of what they leave; a twin leaves as much.
LEAK_BEYOND_PEERS = 0.7  # They must also leave less of the target than this share of each other.
LEAK_MANY, LEAK_NEAR = 4, 0.05  # Or they are this many, and the copy leaves only this share.
BAND_GAP = 2.5  # Times the usual gap between values. Groups that really differ thin out between.
DUPLICATES_WARN, DUPLICATES_FAIL = 0.02, 0.2  # Of the rows, beyond those that tie by chance.
DUPLICATES_OVER_CHANCE = 2  # The chance figure is rough, so the count must be this many times it.

# missing
MISSING_ALPHA = 0.003
MISSING_SHARE = 0.05  # Leaving out fewer rows rarely matters (Schafer, 1999).
MISSING_DIFFERENCE = 0.3  # In standard deviations. Over 0.25 is poor balance (Rubin, 2001).

# intercept, nonlinearity and drift: what a pattern adds to the error
INTERCEPT_ALPHA, CURVE_ALPHA, DRIFT_ALPHA = 0.01, 0.008, 0.005
SHIFT_WARN = 0.15  # In σ. It adds 1 % to the RMSE, but the same error to many rows.
CURVE_WARN = 0.2  # In σ. Real data is never quite straight.
PATTERN_FAIL = 0.5  # In σ. It is a fifth of the squared error.
CURVE_ROBUST_ALPHA = 0.01  # The HC3 test must agree, or uneven spread would pass for a curve.
DRIFT_TESTS = 20  # Neighbouring dates give nearly one test; Andrews's (1993) tables suit this many.
DRIFT_NEW = 0.01  # Of a change's variance. If the features give the rest, it is a curve in them.
LOG_GAIN = 0.15  # Log-likelihood for each row, as from an RMSE 14 % lower. Then a log is wanted.
SKEWED = 1.0  # A positive column with more skewness is tried as its logarithm.

# outliers
OUTLIER_ALPHA = 0.003
OUTLIER_RESIDUAL = 4.5  # In σ. Real noise has longer tails than a normal distribution.
TRIM_AT = 2.5  # In σ, for the refit after least trimmed squares (Rousseeuw and Leroy, 1987).
FAR_LEVERAGE = 2.0  # Times the highest among the other rows. Such rows can hide one another...
FAR_RESIDUAL = 3.0  # ...so they stay under suspicion from this many σ.
STILL_OUT = 3.3  # In σ, after a logarithm or weights. One normal value in 1,000 is so far out.
FAR_FEATURE = 4.5  # In robust standard deviations. Such rows start under suspicion.
JOINT_ROWS = 4  # The largest group that is searched for joint influence.
JOINT_ALPHA = 0.002  # For one or two rows. It is lower for more rows, and for a wide table.
JOINT_MEMBER_ALPHA = 0.05  # Each row of such a group must also stand out from the rest.
JOINT_COOK = 1.0  # The fit moves to the edge of its 50 % confidence region (Cook, 1977).
GLARING_COOK = 2.0  # With three coefficients, the fit leaves its 85 % confidence region.
JOINT_DF = 4  # For each coefficient. With fewer rows, trimming makes standard errors too small.
SLOPE_MOVES = 2.0  # In standard errors: out of its own 95 % interval.
OUTLIER_RMSE_WARN, OUTLIER_RMSE_FAIL = 1.04, 2.0  # The RMSE with the rows, over that without.
OUTLIER_SHIFT_FAIL = 0.75  # In σ: how far the predictions for the other rows move.
CLEAR_SLOPE = 2.0  # In standard errors: a slope whose sign someone would report.

# groups
GROUP_ALPHA = 0.002
FEWEST_GROUPS = 8  # With fewer, clustered errors are unreliable, and a category is the repair.
CLUSTERED_WARN, CLUSTERED_FAIL = 1.4, 2.5  # A 95 % interval then covers 84 % and 57 %.

# omitted
OMITTED_ALPHA = 0.002
OMITTED_CHANGE = 0.5  # Of the slope. The usual 10 % rule would flag nearly every real table.
OMITTED_CLEAR = 3.0  # In standard errors, for a slope that shrinks or grows and keeps its sign.
COPY_CORRELATION = 0.95  # In ranks. Such a column is the target or a feature in another form.

# autocorrelation and time_split
RUNS_ALPHA, TIME_SPLIT_ALPHA = 0.004, 0.003
RUNS_WARN, RUNS_FAIL = 0.15, 0.6  # Standard errors can be 1.16 and 2 times too small.
FEWEST_TIMES = 8
LATER_ERROR_WARN, LATER_ERROR_FAIL = 1.12, 1.5  # Times the promised RMSE; test_set uses them too.

# heteroscedasticity and tails
SPREAD_ALPHA, TAILS_ALPHA = 0.01, 0.003
SPREAD_WARN = 1.4  # The widest third over the narrowest. Twice the variance starts to matter.
ROBUST_ERROR_FAIL = 2.0  # The HC3 standard error of a slope, over the classical one.
GROSS_RESIDUAL = 8.0  # In σ. No heavy tail accounts for such a row; it is an outlier.
KURTOSIS_WARN = 1.2  # Excess kurtosis, as of Student's t with 9 degrees of freedom.
SKEWNESS_WARN = 0.8  # One side of a 95 % interval is then passed twice as often as it should be.

# collinearity and stability
VIF_WARN, VIF_FAIL = 10.0, 100.0  # Standard errors 3 and 10 times as large (Marquardt, 1970).
VIF_PARTNER = 0.4  # Of the largest weight, for a feature to be named beside the worst one.
SWING_OVER_NOISE = 4.0  # As with a VIF of 16.
SWING_SIZE = 0.1  # In standard deviations of the target, for one of the feature.
SWING_SHARE = 0.2  # Of the coefficient itself.

# baseline and alternatives
BASELINE_ALPHA, ALTERNATIVE_ALPHA = 0.03, 0.001
USEFUL_R_SQUARED = 0.01
ALTERNATIVE_ROWS = 1000  # Enough to see the gain below; the other models are slow.
ALTERNATIVE_GAIN = 0.1  # Of the mean absolute error. Less does not pay for a harder model.

# extrapolation and test_set
EDGE_ALPHA, TEST_ALPHA = 0.004, 0.002
EDGE_MARGIN = 0.05  # Of the fitted range. A value must pass the edge by this much to count.
SMALL_TABLE = 30  # Fewer rows say little about their tail, so a clear step past it always counts.
CLEAR_STEP = 0.2  # Of the fitted range.
OUTSIDE_FAIL = 0.25  # Of the new rows.
TEST_SHIFT = 0.5  # In standard deviations of a feature: Cohen's "medium" difference.

# The repair
STEP_GAIN = 0.015  # Of the error. A model with one step more must be this much better.
CURVE_ENOUGH = 0.15  # In σ, a little under CURVE_WARN. Smaller curves are not added.
LOG_RANGE = 1.3  # The largest value over the smallest. Over less, a logarithm is nearly straight.
REPAIR_GAIN = 0.05  # Of the held-out RMSE, for a repair that clears no finding.
REPAIR_LOSS = 1.05  # A repair that clears one may have this many times the held-out RMSE.
MOST_SET_ASIDE = 0.25  # Of the rows. More are a second population, and no outliers.

# numerics
NUMERICS_WARN = 0.25  # In standard errors. Less changes no conclusion.
NUMERICS_FAIL = 1.01  # The squared error, over the least that is possible.
SINGLE_PRECISION = 1e-5  # Of the target's spread. Even an exact fit may be off by this much.
