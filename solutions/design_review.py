# %% [markdown]
r"""
# Design review

Someone proposes "a quick regression". **Can it be trusted?** This notebook fits it, runs 14 checks, and says what to repair first. Bring it to a review, open it when a model misbehaves, or work through it with someone new. It is not graded.

Change the cell under "Your data", and choose **Run ▸ Run All Cells**. As it comes, it reviews simulated deliveries with faults planted in them.

[The verdict](#The-verdict) · [The checks](#The-checks) · [What no check can see](#What-no-check-can-see) · [Save the report](#Save-the-report) · [Sign-off](#Sign-off)
"""

# %%
import pandas as pd
from IPython.display import display

import olslab
from olslab.datasets import design_review as example

# %% [markdown]
r"""
## Your data

This is the only cell to change. For your own data, set `data` and `target`, and give `time` and `new_data` your own values or `None`. A path such as `"orders.csv"` starts from this notebook's folder.
"""

# %%
data = example.quick_regression()  # a DataFrame, or the path of a CSV, TSV, Excel or Parquet file
target = "minutes"  # the column to predict or explain
features = None  # a list of columns, or None for every one that qualifies
time = "date"  # a column of dates or numbers that orders the rows, or None
new_data = example.new_orders()  # rows that the model will predict, as a frame or a path, or None
purpose = None  # "predict", "explain", or None to count the faults that hurt either
intercept = True  # False if the proposed fit is forced through zero

# %% [markdown]
r"""
## The verdict

**Sound** means that no check found a fault that matters. **Caution** means that some check warns, and **unsound** that one fails. One fault can set off several checks, so repair the first finding, run again, and see what is left. See that the features at the top are the ones you meant. Any rows or columns that were left out are listed under "How the table was read".
"""

# %%
options = {"new_data": new_data, "purpose": purpose, "intercept": intercept}
review = olslab.review(data, target, features, time, **options)
review

# %% [markdown]
r"""
Repairs go at the end of the cell under "Your data". If `data` is a path, first load it with `data = pd.read_csv(data)`, and run again before you drop any row: the row numbers will then count from 0. These three repairs suit the example:

```python
for table in (data, new_data):
    table["bend"] = (table["distance_km"] - 6) ** 2  # the mean is about 6 km
data = data.drop(index=[57, 190, 301])  # once you know that these records are wrong
data = data.drop(columns="load_kg")  # one of two columns that move together
```
"""

# %% [markdown]
r"""
## The checks

Here is each check in turn, whether or not it found anything. A **residual** is an actual value minus the fitted one. Most checks warn only if the evidence is beyond chance *and* the fault is large enough to matter. So a pass on a few dozen rows is weak comfort, and a check that was skipped is no comfort at all. It says why, and draws no figure.

The checks' numbers need not agree. Many set any outliers aside first, so that one fault does not hide another, and some allow for a curve too. The baseline check counts every row.

| the question | the checks |
|---|---|
| [Is the score real?](#Is-the-score-real?) | leakage, baseline |
| [Is the shape right?](#Is-the-shape-right?) | intercept, nonlinearity, outliers, alternatives |
| [Do the error bars hold?](#Do-the-error-bars-hold?) | changing spread, heavy tails, autocorrelation |
| [Can the coefficients be read?](#Can-the-coefficients-be-read?) | collinearity, stability |
| [Will it hold in use?](#Will-it-hold-in-use?) | drift, time split, extrapolation |
"""

# %% [markdown]
r"""
## Is the score real?

### Leakage

*Does a column, or a few together, give the target away? Are rows duplicated?* Either flatters every test, and vanishes in use.

- **Read:** each bar is the share of the target's variance that one feature explains alone, outliers aside. A bar near 1 may be a good physical law. It is suspect when it also makes useful features irrelevant. Columns that leak together can each have a short bar, so read the sentence too.
- **Do:** ask when the value is written, and drop it if that is after the prediction. Remove copied rows.

[07 · Leakage and drift](07_leakage_and_drift.ipynb)
"""

# %%
review.checks["leakage"]

# %% [markdown]
r"""
### Baseline

*Does the model beat the mean, on rows that it has not seen?* R² on the fitted rows cannot say, since it rises with every column, even a column of noise.

- **Read:** two held-out errors, in the target's units. The model's bar should be clearly the shorter. A pass means better than the mean, even by a little, and not good enough to use.
- **Do:** if it is not, find better features or fit fewer. Failing that, quote the mean and say so.

[07 · Leakage and drift](07_leakage_and_drift.ipynb)
"""

# %%
review.checks["baseline"]

# %% [markdown]
r"""
## Is the shape right?

### Intercept

*Is leaving out the intercept distorting the fit?* "Zero in, zero out" is seldom a good reason: a line only has to hold where the data is. Forced through zero, its slopes make up for the missing level.

- **Read:** a model that has an intercept always passes. The figure is residuals against predictions. A missing intercept tilts their local mean, or lifts it off zero. A bow belongs to the next check.
- **Do:** fit an intercept.

[02 · Fitting a line by hand](02_hand_fitting.ipynb)
"""

# %%
review.checks["intercept"]

# %% [markdown]
r"""
### Nonlinearity

*Is a curve or an interaction missing?* If so, predictions are too high for some kinds of row and too low for others, however much data you collect.

- **Read:** residuals against the likeliest culprit. Their local mean should lie along zero. A bow is a curve; a tilt along the product of two features is an interaction.
- **Do:** add a square, a logarithm, a spline or that product, and run again. Subtract the column's mean before you square it, or the square may set off collinearity.

[05 · Reading the residuals](05_residual_diagnostics.ipynb) finds it, and [08 · Alternatives](08_alternatives.ipynb) cures it.
"""

# %%
review.checks["nonlinearity"]

# %% [markdown]
r"""
### Outliers

*Are there gross errors, or rows that steer the fit?* A far-out row can pull the line so close that its own residual looks ordinary, and a cluster can cover for its members.

- **Read:** each row's miss, in standard deviations, from a fit that ignores the suspects. Diamonds mark those, and the tables name them and show what changes without them. Rows count from 1 below a file's header, but go by the index in a DataFrame.
- **Do:** find where they came from. Correct or drop wrong records, keep true ones, and report the fit both ways.

[06 · Failure modes](06_failure_modes.ipynb)
"""

# %%
review.checks["outliers"]

# %% [markdown]
r"""
### Alternatives

*On the same folds, does another model do clearly better?* The rivals are quick and hardly tuned, so read a win as a clue to what the line lacks.

- **Read:** each model's held-out error, with least squares at the top. It is the mean absolute miss, so it is smaller than the baseline check's RMSE. A win for splines, the tree or the neighbours points to shape; for Huber, to wild rows; for ridge, to too many columns.
- **Do:** repair the other findings first. If the gap stays and you only predict, switch.

[08 · Alternatives](08_alternatives.ipynb)
"""

# %%
review.checks["alternatives"]

# %% [markdown]
r"""
## Do the error bars hold?

On their own, these three faults leave the line right on average, and spoil the standard errors, p-values or intervals. But drift or a missing curve can pass for them, so first repair whatever a finding "may follow from".

### Changing spread

*Are the misses much wider for some rows than for others?* This is heteroscedasticity. One "give or take" is then too wide here and too narrow there.

- **Read:** the two lines follow the residuals' local spread, and should run parallel. A funnel is the usual fault.
- **Do:** quote the robust (HC3) standard errors. For intervals, use weights, or fit the logarithm of the target.

[05 · Reading the residuals](05_residual_diagnostics.ipynb)
"""

# %%
review.checks["heteroscedasticity"]

# %% [markdown]
r"""
### Heavy tails

*Are far misses more common than the intervals allow?* This is about the residuals. Neither the target nor the features need be normal.

- **Read:** sorted residuals against what a normal bell would give. Heavy tails peel away from the line: below it on the left, and above it on the right. A few lone points far off are outliers, and if this check passes they are left out of its figure.
- **Do:** take prediction intervals from the residuals' own quantiles, and bootstrap the coefficients.

[05 · Reading the residuals](05_residual_diagnostics.ipynb), and [04 · Uncertainty](04_uncertainty.ipynb) for the bootstrap.
"""

# %%
review.checks["tails"]

# %% [markdown]
r"""
### Autocorrelation

*Do the residuals come in runs?* Rows that echo their neighbours hold less evidence than their number suggests, so standard errors come out too small. This check needs `time`.

- **Read:** residuals in order of time. Look for waves, or long spells on one side of zero. A single step is drift.
- **Do:** add what the runs share, such as a season. Otherwise use standard errors made for time series (Newey-West), and split by time.

[05 · Reading the residuals](05_residual_diagnostics.ipynb)
"""

# %%
review.checks["autocorrelation"]

# %% [markdown]
r"""
## Can the coefficients be read?

These two matter if anyone will say "each unit adds so much". With `purpose = "predict"` they always pass, though they still say what they found.

### Collinearity

*Which columns move together?* The fit then knows their joint effect, but not how to split it. This can happen although no pair is closely correlated.

- **Read:** variance inflation factors, on a logarithmic scale. At the dashed line, 10, a standard error is about three times what it would be alone.
- **Do:** merge the columns, keep one, or collect rows that break the tie. Do not read their slopes one by one.

[06 · Failure modes](06_failure_modes.ipynb)
"""

# %%
review.checks["collinearity"]

# %% [markdown]
r"""
### Stability

*Would other rows have told another story?* The model is refitted many times, each time without a fifth of the rows.

- **Read:** a dot for each refit. Each slope is rescaled so that they share an axis, so the figure's numbers differ from the sentence's. A tight cluster is a steady coefficient. A long smear is not, least of all if it crosses zero.
- **Do:** look to collinearity and outliers for the cause. Collect more rows, or shrink the slopes with ridge.

[06 · Failure modes](06_failure_modes.ipynb)
"""

# %%
review.checks["stability"]

# %% [markdown]
r"""
## Will it hold in use?

The first two of these need `time`, and the last needs `new_data`.

### Drift

*Does the level, or a slope, change over time?* One fit then averages over a world that has gone.

- **Read:** residuals in order of time, where a step or a ramp is a change of level. If a slope has changed, they are drawn against that feature, and the later rows tilt away from the rest.
- **Do:** find out what changed. Add it as a feature or fit only the rows since, and refit on a schedule.

[07 · Leakage and drift](07_leakage_and_drift.ipynb)
"""

# %%
review.checks["drift"]

# %% [markdown]
r"""
### Time split

*Does a random split flatter the model?* A shuffle lets it learn from the future, which it cannot do in use.

- **Read:** two errors on the same late rows: held out at random, and predicted from earlier rows alone. They should be about equal. Of up to three cuts in time, the worst is shown.
- **Do:** quote the error from the split by time, saying if it leaves out outliers, and look to drift for the cause.

[07 · Leakage and drift](07_leakage_and_drift.ipynb)
"""

# %%
review.checks["time_split"]

# %% [markdown]
r"""
### Extrapolation

*Are the new rows like the fitted ones?* A row can be within range in every column and still be a combination that was never seen.

- **Read:** each new row's distance from the centre of the fitted data, where 1 is the furthest fitted row. Diamonds mark rows that go further than a fresh sample would, by this distance or in a single column. So a diamond can lie below the line, and a dot just above it.
- **Do:** collect data out there, or make the model refuse those rows.

[07 · Leakage and drift](07_leakage_and_drift.ipynb)
"""

# %%
review.checks["extrapolation"]

# %% [markdown]
r"""
## What no check can see

A model can pass all 14 and still be wrong, because a table does not say where it came from. Put these questions to whoever knows.

| | ask | why the table cannot say |
|---|---|---|
| **Timing** | When is each feature written, and is it ever changed afterwards? | A mild leak looks just like a good feature. |
| **Confounding** | Will anyone act on a slope? What else moves with that feature? | A missing cause can create a slope or reverse it, and leave clean residuals. |
| **Selection** | Which rows never reached the table? | Cancelled and failed cases leave no residual. |
| **Relatives** | Do rows share a customer or a machine, and will the new ones? | The review holds out rows and late periods, never groups. |
| **Searching** | How many models were tried before this one? | The best of fifty looks better than it is. |
| **The future** | What is about to change? | No backtest sees a change that has not begun. |
"""

# %% [markdown]
r"""
## Save the report

To get one self-contained page, with every figure, run this in a new cell. It replaces any file of that name. The page quotes column names and some values, so share it as you would the data.

```python
review.to_html("review.html");
```

The same review runs in a terminal. It exits with 1 if the model is unsound, so it can guard a build, and `--json` prints the findings for a program to read.

```
olslab review deliveries.csv --target minutes --time date --html review.html
```
"""

# %% [markdown]
r"""
## Sign-off

Four items rest on the checks, and the fifth on you. This is what the review has to say about the four.
"""

# %%
items = {
    "1. Intercept": "intercept",
    "2. Residuals": "nonlinearity outliers heteroscedasticity tails autocorrelation",
    "3. Split": "leakage baseline time_split drift extrapolation alternatives",
    "4. Stability": "collinearity stability",
}
headings = {"fail": "fails", "warn": "warns", "skipped": "not checked", "pass": "passes"}
sheet = pd.DataFrame("", index=list(items), columns=list(headings.values()))
for item, names in items.items():
    checks = [review.checks[name] for name in names.split()]
    for status, heading in headings.items():
        sheet.loc[item, heading] = ", ".join(c.title.lower() for c in checks if c.status == status)
with pd.option_context("display.max_colwidth", None):
    display(sheet)

# %% [markdown]
r"""
Sign when everything that fails, warns or was not checked is either repaired or explained in writing. Copy this list into your review, or double-click it and answer here.

1. **Intercept.** The model has one, or here is why it should not: …
2. **Residuals.** I have looked at the plots. What pattern is left, and why we can live with it: …
3. **Split.** The held-out rows are new in the way that real ones will be. The error that we quote, beside the baseline's: …
4. **Stability.** The coefficients that anyone will read hold steady across folds. Those that must not be read: …
5. **Assumptions, defended in writing.**
    - What is predicted or explained, for whom, and at what moment: …
    - How we know that each feature is available then: …
    - Why a line suits it, and over what range: …
    - Which slopes, if any, may be read as causes, and on what grounds: …
    - What we will watch after the launch, and what sets off a refit: …

**Decision** (use, use within limits, or repair first): …

**Reviewer and date:** …
"""
