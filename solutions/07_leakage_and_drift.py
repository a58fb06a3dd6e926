# %% [markdown]
r"""
# 07 · Leakage and drift

A colleague's model predicted delivery times with an RMSE of **1 minute**, on rows that it had never seen. Its residuals were spotless. So it went into the app, where it has been missing by **9 minutes** ever since. The arithmetic is right. **What went wrong, and what could we honestly have promised?**

By the end you will be able to:

- say what a model may know, and catch a column that knows too much;
- cross-validate against a baseline, with every fitted step inside the folds;
- choose the split that matches the job;
- notice when the world has moved on from the model.

**About 90 minutes**, without the three stretch exercises. The data is made up or simulated, except where a source is named.
"""

# %%
import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import olslab
from olslab import datasets, labs
from olslab.datasets import leakage_and_drift
from olslab.figures import leakage_and_drift as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## What is known when

Before fitting anything, write down the **prediction contract**: what is predicted, for whom, at what moment, and from what. Ours is: *for each order in the coming two months, predict its minutes at dispatch, as the van leaves, from what is known by then.*

Here is the archive that your colleague used. **Predict:** which column breaks the contract?
"""

# %%
archive, live = leakage_and_drift.depot_log()  # 240 days before the launch, and 60 after
archive.head(4)

# %% [markdown]
r"""
`battery_used` is the percentage of the van's charge that the trip took. It is read when the trip is *over*. At dispatch the app has no such number, so it fills in the average.
"""

# %%
columns = ["distance_km", "parcels", "rain", "battery_used"]
leaky = olslab.fit(archive[columns], archive["minutes"])

at_dispatch = live[columns].copy()
at_dispatch["battery_used"] = archive["battery_used"].mean()
for name, rows in [("with hindsight", live[columns]), ("at dispatch", at_dispatch)]:
    misses = live["minutes"] - leaky.predict(rows)
    print(f"RMSE on new deliveries, {name}: {np.sqrt(np.mean(misses**2)):.1f} min")

# %% [markdown]
r"""
**Leakage** is any information that reaches a model in testing, and will not be there in use. This kind is **target leakage**: a feature that is made from the outcome. Holding rows out is no defence, because the held-out rows carry the leak too.

Would the residuals have told us? **Predict:** one of these models is sound, one leaks, and one is confounded. Which is which?
"""

# %%
figures.clean_residuals()

# %% [markdown]
r"""
Nobody can tell. B is sound, and C is your colleague's. A is the confounded one: it says that each second spent sounding the horn adds 1.9 minutes, when in truth traffic causes both.

**Clean residuals rule out neither leakage nor confounding.** They say that the model suits the table. They cannot say where the table came from. For that, ask of each column: *when was this written, and was it changed later?*
"""

# %% [markdown]
r"""
### Exercise: Find the leaking column

Six depots each record four extra columns at dispatch. Some overwrite one of them after the trip, so that their archive knows too much. Luckily, each also kept a copy of the values as they were at dispatch.

Each pair of bars is one model, fitted to the archive on distance and one extra column. It is scored twice on the same held-out trips: with the archive's values, and with the copy's.

Name each depot's leaking column, or answer `"none"`. Depots A to D are made from your key.
"""

# %%
figures.audits(my_key)

# %% answer="leaking_column"
### BEGIN SOLUTION
leaking_column = {}
for label, audit in leakage_and_drift.audits(my_key).items():
    promised, kept = figures.audit_errors(audit).T
    gap = kept - promised
    leaking_column[label] = leakage_and_drift.SUSPECTS[gap.argmax()] if gap.max() > 1 else "none"
### END SOLUTION

# %% [markdown]
r"""
## Compared with what?

Is an RMSE of 4 minutes good? That depends on how well you could do with no model. The **baseline** model ignores every feature, and always predicts the mean of the training targets. (It is no relation of lesson 06's baseline category.) A model's **skill** is the share of the baseline's held-out error that it removes:

$$\text{skill} = 1 - \frac{\text{RMSE of the model}}{\text{RMSE of the baseline}} .$$
"""

# %% [markdown]
r"""
### Exercise: Beat the baseline

`y_train` holds the training targets, `y_test` the held-out targets, and `y_hat` a model's predictions of `y_test`. Return the model's skill. It is 1 for a perfect model, and negative for one that is worse than the baseline.
"""


# %% answer="skill_score"
def skill_score(y_train, y_test, y_hat):
    """y_train has shape (n,); y_test and y_hat have shape (m,). Return one number."""
    ### BEGIN SOLUTION
    model = np.sqrt(np.mean((y_test - y_hat) ** 2))
    baseline = np.sqrt(np.mean((y_test - y_train.mean()) ** 2))
    return 1 - model / baseline
    ### END SOLUTION


# %% [markdown]
r"""
## Every row gets a turn

One held-out set gives one number, and some of that number is luck. **Cross-validation** deals the rows into $k$ folds, as lesson 06 did, and scores each in turn. Hold out the first fold, fit to the rest, and score. Put it back, and hold out the second. After $k$ fits, every row has been predicted once, by a model that never saw it.
"""

# %% [markdown]
r"""
### Exercise: Cross-validate

`fold` gives each row's fold, as an integer from 0 to $k - 1$. Return the $k$ held-out RMSEs of least squares, fold 0 first. Write the loop yourself. For the fitting, `olslab.fit(X, y)` gives a model with a `.predict(X_new)` method.
"""


# %% answer="fold_errors"
def fold_errors(X, y, fold):
    """X has shape (n, p); y and fold have shape (n,). Return shape (k,)."""
    ### BEGIN SOLUTION
    errors = []
    for k in np.unique(fold):
        out = fold == k
        model = olslab.fit(X[~out], y[~out])
        errors.append(np.sqrt(np.mean((y[out] - model.predict(X[out])) ** 2)))
    return errors
    ### END SOLUTION


# %% [markdown]
r"""
In scikit-learn a **splitter** such as `KFold` deals the rows, and `cross_val_score` runs your loop. The baseline is called `DummyRegressor`. Watch three defaults: `KFold` does not shuffle unless asked, the score is R² unless you name another, and errors come back negated, so that higher is always better. Let us try it on real patients.
"""

# %%
datasets.about("diabetes")

# %%
shuffled = KFold(5, shuffle=True, random_state=0)


def cv_rmse(model, X, y, cv=shuffled, groups=None):
    scoring = "neg_root_mean_squared_error"
    return -cross_val_score(model, X, y, cv=cv, groups=groups, scoring=scoring)


patients = datasets.diabetes()
progression = patients["progression"].to_numpy()
measured = patients.drop(columns="progression").to_numpy()
for model in (DummyRegressor(), LinearRegression()):
    errors = cv_rmse(model, measured, progression)
    print(f"{model!s:19} folds {errors.round(1)}  mean {errors.mean():.1f}")

# %% [markdown]
r"""
Ten measurements remove about 29 % of the baseline's error. The line's five RMSEs differ by as much as 6, so be slow to cheer a gain of 1.

Now add columns of random numbers. **Predict:** what happens to the training error, and what to the cross-validated error?
"""

# %%
figures.overfitting()

# %% [markdown]
r"""
As in lesson 04, the fit uses each junk column to memorise the luck of its own rows. That is **overfitting**, and it shows as the gap between the two curves.

## Leaks through the side door

A column need not come from the future to leak. It is enough that it was *computed* with the help of the held-out rows.
"""

# %% [markdown]
r"""
### Exercise: The customer's average

"Predict each delivery by that customer's average time." Try it on this log.

| customer | bakery | bakery | florist | florist |
|---|---|---|---|---|
| minutes | 20 | 26 | 31 | 23 |

First find the RMSE when the averages come from the whole table. Then predict each row from the customer's *other* rows alone, and find the RMSE again.
"""

# %% answer="customer_average"
### BEGIN SOLUTION
customer_average = {"leaky_rmse": 3.54, "honest_predictions": [26, 20, 23, 31], "honest_rmse": 7.07}
### END SOLUTION

# %% [markdown]
r"""
Half of each leaky prediction was the answer itself. So here is the rule: **whatever learns from data is part of the model, and is fitted inside each fold.**

A `Pipeline`, built by `make_pipeline`, keeps the rule for you: it chains steps into one model. Here the first step is a `StandardScaler`, whose `fit_transform` learns each column's mean and standard deviation, and returns the standardised table. **Predict:** how much does it flatter us to scale before splitting?
"""

# %%
scaled_first = StandardScaler().fit_transform(measured)  # has seen the held-out rows
pipeline = make_pipeline(StandardScaler(), LinearRegression())  # fitted afresh in each fold

print(f"before the split: {cv_rmse(LinearRegression(), scaled_first, progression).mean():.6f}")
print(f"inside each fold: {cv_rmse(pipeline, measured, progression).mean():.6f}")

# %% [markdown]
r"""
Not at all. Scaling is a change of units, and least squares predicts the same in any units. Lesson 08 has models that do care about units, and for them this leak changes the score. So keep the scaler in the pipeline.
"""

# %% [markdown]
r"""
Here are two more steps that learn from data. One replaces missing values with their column's mean. The other, `SelectKBest(f_regression, k=20)`, keeps the 20 columns most correlated with the target, and we give it nothing but 1000 columns of noise. **Predict:** which flatters us more, if it is fitted before the split?
"""

# %%
figures.leak_sizes()

# %% [markdown]
r"""
Among 1000 random columns, some match the target by luck, *in the held-out rows too*. Chosen before the split, they beat the baseline. Chosen honestly, they are worse than nothing. Steps that never see the target usually leak little. Steps that see it can invent a result from nothing.

You are such a step yourself, when you try fifty models and report the best. Lock some rows away, and score them once, at the very end.
"""

# %% [markdown]
r"""
### Exercise: Repair the pipeline

`cross_val_predict` works like `cross_val_score`, but returns every row's held-out prediction. This function should return those for a line fitted to the `keep` best columns. Yet it finds skill in pure noise. Repair it, and leave the folds as they are: `KFold(folds)`, with no shuffling.
"""


# %% answer="select_and_predict"
def select_and_predict(X, y, keep, folds):
    """X has shape (n, p) and y has shape (n,); keep and folds are integers. Return shape (n,)."""
    ### BEGIN SOLUTION
    #: best = SelectKBest(f_regression, k=keep).fit_transform(X, y)
    #: return cross_val_predict(LinearRegression(), best, y, cv=KFold(folds))
    model = make_pipeline(SelectKBest(f_regression, k=keep), LinearRegression())
    return cross_val_predict(model, X, y, cv=KFold(folds))
    ### END SOLUTION


# %% [markdown]
r"""
## Held out, but not new

An export runs twice, and every row is in the table twice. After a shuffle, about four in five held-out rows have a duplicate in training. **Predict:** which does that flatter more, the patients' model of 10 columns, or an overfitted one with 200 columns of noise added?
"""

# %%
padded = np.column_stack([measured, leakage_and_drift.noise_columns(len(measured), 200)])
for table in (measured, padded):
    once = cv_rmse(LinearRegression(), table, progression).mean()
    twice = cv_rmse(LinearRegression(), np.vstack([table, table]), np.tile(progression, 2)).mean()
    print(f"{table.shape[1]:3} columns: RMSE {once:.1f}, and with every row twice {twice:.1f}")

# %% [markdown]
r"""
A small model cannot memorise rows, so it gains little. The overfitted one can, and now it looks about as good as the honest one. Duplicates hide the very fault that cross-validation is there to find.
"""

# %% [markdown]
r"""
### Exercise: Count the duplicates

Return the share of the rows of `X_test`, from 0 to 1, that are also rows of `X_train`: exactly equal, in every column. Either table may repeat its own rows, and every row of `X_test` counts.
"""


# %% answer="seen_before"
def seen_before(X_train, X_test):
    """X_train has shape (n, p) and X_test has shape (m, p). Return one number."""
    ### BEGIN SOLUTION
    known = {tuple(row) for row in X_train}
    return np.mean([tuple(row) in known for row in X_test])
    ### END SOLUTION


# %% [markdown]
r"""
Rows need not be identical to give each other away. Trips by one courier are relatives, and so are trips in one week. Whether relatives belong in training depends on the contract: **the held-out rows should be new in the way that the real ones will be.**
"""

# %%
figures.splits()

# %% [markdown]
r"""
Now take a log of twelve couriers, each with their own pace and their own dummy column. (That is lesson 06's dummy trap, but we only want predictions. scikit-learn then treats a courier it has never seen as average.) `GroupKFold` keeps all of a courier's trips in one fold.
"""

# %%
trips = leakage_and_drift.courier_log()
dummies = np.column_stack([trips["courier"] == number for number in range(12)])
table = np.column_stack([trips[["distance_km", "parcels", "rain"]], dummies])

at_random = cv_rmse(LinearRegression(), table, trips["minutes"])
by_courier = cv_rmse(LinearRegression(), table, trips["minutes"], GroupKFold(4), trips["courier"])
print(f"random folds: {at_random.mean():.1f} min   grouped folds: {by_courier.mean():.1f} min")

# %% [markdown]
r"""
Both numbers are true. The first is for these twelve couriers, and the second is for whoever starts on Monday.
"""

# %% [markdown]
r"""
### Exercise: Whoever starts on Monday

Use scikit-learn to hold out one courier at a time. The splitter is `LeaveOneGroupOut()`, and it needs `groups=courier`. Return two RMSEs: that of `DummyRegressor`, then that of `LinearRegression` on `X`. Take each as *one* RMSE over the held-out predictions of all $n$ rows.
"""


# %% answer="new_courier_rmse"
def new_courier_rmse(X, y, courier):
    """X has shape (n, p); y and courier have shape (n,). Return (baseline's RMSE, line's RMSE)."""
    ### BEGIN SOLUTION
    errors = []
    for model in (DummyRegressor(), LinearRegression()):
        y_hat = cross_val_predict(model, X, y, cv=LeaveOneGroupOut(), groups=courier)
        errors.append(np.sqrt(np.mean((y - y_hat) ** 2)))
    return errors
    ### END SOLUTION


# %% [markdown]
r"""
## The world moves

Roadworks spread, vans age, the town grows. When the link between features and target changes with time, that is **drift**.

**Predict:** as you turn the drift up, which split will warn you: a quarter of the rows at random, or the last quarter of the days?
"""

# %%
labs.time_split()

# %% [markdown]
r"""
**Explain:** at full drift, why does the random split see only about half of the error to come? And why are the misses in use nearly all on one side?

A shuffle lets the model train on the future. A **backtest** does not: pick a day in the past, pretend that it is today, and forecast from there.
"""

# %% [markdown]
r"""
### Exercise: Pretend that it is today

Fit least squares to the rows whose `day` is before `today`. Predict the next `horizon` days: from `today` up to, but not including, `today + horizon`. Return the mean of those residuals, and their RMSE. The rows are not in date order. Use `olslab.fit` or any other fitter.
"""


# %% answer="backtest"
def backtest(day, X, y, today, horizon):
    """day and y have shape (n,), and X has shape (n, p). Return (mean residual, RMSE)."""
    ### BEGIN SOLUTION
    past, window = day < today, (today <= day) & (day < today + horizon)
    misses = y[window] - olslab.fit(X[past], y[past]).predict(X[window])
    return misses.mean(), np.sqrt(np.mean(misses**2))
    ### END SOLUTION


# %% [markdown]
r"""
`TimeSeriesSplit` runs several backtests, each later than the last. It goes by position and never looks at a date, so sort the rows first. Here it is on a famous record of a changing world, with a line through time as the model.
"""

# %%
datasets.about("co2")

# %%
air = datasets.co2()
year = (air["date"].dt.year + air["date"].dt.day_of_year / 365.25).to_numpy()[:, None]
for name, splitter in [("random", shuffled), ("by time", TimeSeriesSplit(5))]:
    errors = cv_rmse(LinearRegression(), year, air["co2_ppm"], splitter)
    print(f"{name:8} folds {errors.round(1)}  mean {errors.mean():.1f} ppm")

# %%
figures.co2_forecast()

# %% [markdown]
r"""
The random folds agree beautifully with each other, and answer the wrong question: how well can we fill in a missing week? Forecasting the next seven years is harder, by over a third. And a line fitted in 1980, then left alone, ends up about 13 ppm too low.
"""

# %% [markdown]
r"""
### Exercise: Choose the split

Which split tests each model for its job: `"random"`, `"grouped"` or `"time"`?

| item | the data | the job |
|---|---|---|
| practice 1 | three years of weekly parcel counts | plan the coming quarter |
| practice 2 | 100 engine readings from each of 40 vans, on one test day | estimate wear in other vans |
| A | eight photos of each of 500 parcels, taken in one afternoon | weigh other parcels from a photo |
| B | last year's trips, dated, by 15 couriers | fill in the 5 % of durations that a glitch erased here and there |
| C | two years of trips by the same 15 couriers, in a growing town | quote their trips next spring |
| D | one week of trips from 30 depots | estimate that week's times at depots that kept no log |
| E | one timing each of 2000 addresses, drawn by lot from a town's 50,000 | estimate the other 48,000 |
"""

# %% answer="choose_split"
### BEGIN SOLUTION
choose_split = {
    "practice 1": "time",
    "practice 2": "grouped",
    "A": "grouped",
    "B": "random",
    "C": "time",
    "D": "grouped",
    "E": "random",
}
### END SOLUTION

# %% [markdown]
r"""
## After the launch

No backtest sees a change that has not begun, so keep watching the residuals. Their mean, the **bias**, should stay near 0. If residuals are independent with standard deviation $\sigma$, a mean of $m$ of them has a standard error of $\sigma / \sqrt m$. Sound the alarm beyond three of those. A bias that stays adds to the noise as a square:

$$\text{RMSE}^2 = \sigma^2 + \text{bias}^2 .$$
"""

# %% [markdown]
r"""
### Exercise: Sound the alarm?

At its launch, a model's residuals had mean 0 and $\sigma = 6$ minutes. Today's nine are 10, 2, 14, −2, 8, 16, 4, 12 and 8. Not one is beyond $3\sigma$. Find their mean, its standard error from that $\sigma$, and how many standard errors it is from 0. If that bias stays, what RMSE should you expect?
"""

# %% answer="drift_alarm"
### BEGIN SOLUTION
drift_alarm = {
    "mean_residual": 8,
    "standard_error": 2,
    "errors_from_zero": 4,
    "rmse_from_now_on": 10,
}
### END SOLUTION

# %% [markdown]
r"""
That alarm has to wait for the outcomes. Another can ring at dispatch, because the *features* can move too, out of the range in which the model was tested. Lesson 02 checked that range for one feature. With two, checking each is not enough: the order below has a usual distance and a usual load, but no trip that long was ever that light.
"""

# %%
figures.hidden_extrapolation()

# %% [markdown]
r"""
### Exercise: Like nothing seen before

Leverage, from lesson 05, measures how unusual a row is, and it works for new rows too. If $A$ is the training design matrix, and $a$ is any row with a 1 in front, then $h = a^\top (A^\top A)^{-1} a$.

Return each new row's leverage, divided by the largest leverage of a training row. Above 1, the row is outside the ellipse.
"""


# %% answer="novelty"
def novelty(X_seen, X_new):
    """X_seen has shape (n, p) and X_new has shape (m, p). Return shape (m,)."""
    ### BEGIN SOLUTION
    A = np.column_stack([np.ones(len(X_seen)), X_seen])
    B = np.column_stack([np.ones(len(X_new)), X_new])
    G = np.linalg.inv(A.T @ A)
    return np.sum(B @ G * B, axis=1) / np.sum(A @ G * A, axis=1).max()
    ### END SOLUTION


# %% [markdown]
r"""
## What we could have promised

Back to your colleague. The depot has a second problem, which the battery column hid: trips get slower by a minute every 30 days. Hatched bars are tests on the archive, and solid bars are the 60 days after the launch.
"""

# %%
figures.verdict()

# %% [markdown]
r"""
Without the leak, random folds promise 3.7 minutes. The backtest says 4.5, which is the number to quote, with a warning that it will grow: in use it was 5.8. Refitting every five days, on the latest 30 days, gets 3.3. The simulation's own noise is 3 minutes, so your colleague's 1 minute was always too good to be true.
"""

# %% [markdown]
r"""
### Exercise: Name the fault

Here are the RMSEs of six models. Nothing changed suddenly at any launch. Is each `"sound"`, or does it suffer from `"no signal"` (features that say nothing about the target), `"overfitting"`, `"leakage"` or `"drift"`?

| item | baseline | training rows | random folds | backtest | in use |
|---|--:|--:|--:|--:|--:|
| practice 1 | 9.5 | 3.0 | 3.1 | 3.2 | 3.1 |
| practice 2 | 6.1 | 6.0 | 6.2 | 6.2 | 6.1 |
| A | 12.0 | 4.0 | 4.1 | 6.9 | 7.4 |
| B | 31.0 | 11.8 | 12.1 | 12.3 | 12.0 |
| C | 9.0 | 2.6 | 2.7 | 2.7 | 8.4 |
| D | 11.0 | 1.5 | 7.8 | 8.0 | 7.9 |
"""

# %% answer="name_the_fault"
### BEGIN SOLUTION
name_the_fault = {
    "practice 1": "sound",
    "practice 2": "no signal",
    "A": "drift",
    "B": "sound",
    "C": "leakage",
    "D": "overfitting",
}
### END SOLUTION

# %% [markdown]
r"""
## What to remember

- Write the contract first. No residual plot and no split can tell you when a column was written.
- Quote held-out error, beside the baseline's.
- Whatever learns from data goes inside the folds, above all if it sees the target.
- Hold out what will be new in use: rows, groups or the future.
- After the launch, watch the mean residual, and the range of the features.
"""

# %% [markdown]
r"""
### In your own words

A colleague wants to launch a model that quotes repair times when a van is booked into the workshop:

> I took three years of repairs, and kept the 15 of 400 columns that correlate best with the hours worked. The invoice total is the best. Shuffled five-fold RMSE is 0.2 hours, and the residuals are clean.

Reply in four to six sentences. Say why you doubt the 0.2, and which test you would believe.

=== BEGIN MARK SCHEME ===

One point each:

- Names the invoice total as target leakage, since it is not known at booking, and says that clean residuals or held-out rows cannot reveal that.
- Says that the columns were chosen with the held-out rows' targets, and moves the selection inside each fold.
- Says that shuffling trains on the future, and asks for a split by time because the model will quote later repairs.
- Asks for a comparison with the mean baseline on the same rows, or for the residuals to be watched after the launch.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="doubt_the_score" points=4
r"""
The invoice is written after the repair, from the hours worked, so it will not exist at booking; clean residuals and held-out rows cannot show that, because the leak is in every row. Please drop it, and check when each of the other columns is filled in. The 15 columns were also chosen with the held-out targets in view, so the selection belongs in a pipeline, inside each fold. Shuffling lets the model learn from later repairs, whereas in use it will only have earlier ones. I would believe a backtest on the last few months, with the mean baseline scored on the same rows. After the launch, let us watch the mean residual for drift.
"""

# %% [markdown]
r"""
You now have a fair way to compare any two models. Time to give the line some rivals. Next: [08 · Alternatives](08_alternatives.ipynb).
"""
