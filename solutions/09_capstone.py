# %% [markdown]
r"""
# 09 · Capstone

It is Thursday afternoon, and a colleague needs a second signature.

> The new quoting model is ready: least squares, seven features, 26 weeks of deliveries. R² is above 0.99, and five-fold cross-validation misses by about a minute. My filter for impossible rows caught nothing to speak of. The residuals are spotless. We would like to promise "give or take 2 minutes" from Monday. Could you sign it off?

**Would you sign?** This time the faults come together, and nobody hands you the list. You will:

- put the memo's claim to a fair test;
- find the faults, first in the table and then in the model;
- repair the model, and have it scored on weeks that you have never seen;
- defend its assumptions in writing.

**About 90 minutes.** The depot is simulated, from your key. Your neighbour's has other faults, in other columns, so set your key before you run anything else, and then leave it alone.
"""

# %%
import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import olslab
from olslab.datasets import capstone
from olslab.figures import capstone as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## The case file

The contract: *quote the minutes that a delivery will take, at dispatch, for the coming eight weeks.* Here is what the depot's handbook says of the columns.

| column | meaning | the depot accepts |
|---|---|---|
| `order`, `day` | the order's number, and its day; day 0 was a Monday | |
| `distance_km` | length of the route | 2 to 15 |
| `load_kg` | weight to carry | 4 to 30 |
| `floors` | flights of stairs at the far end | 0 to 8 |
| `queue_min`, `traffic_min`, `parking_min` | the planner's estimates of three delays | |
| `rain` | 1 if it is raining, and 0 if not | |
| `minutes` | the target: from dispatch to the door | |

We call distance, load and floors the three **facts**, and the next three the **estimates**.
"""

# %%
archive, log = capstone.case(my_key)
facts = ["distance_km", "load_kg", "floors"]
columns = [*facts, "queue_min", "traffic_min", "parking_min", "rain"]
archive.head(4)

# %% [markdown]
r"""
Your colleague worked from that `archive`. You asked around, and came back with one thing more. For the last four weeks the app has kept its own `log`: each order exactly as it was at dispatch, with the minutes added afterwards. It has the same columns, and its rows are in no order.
"""

# %%
figures.timeline()

# %% [markdown]
r"""
## Reproduce before you criticise

Here is the analysis behind the memo. The model is a function, which learns from the table `train` and quotes for the table `orders`.
"""


# %%
def memo_quotes(train, orders):
    model = olslab.fit(train[columns], train["minutes"])
    return model.predict(orders[columns])


test = {"cv": KFold(5, shuffle=True, random_state=0), "scoring": "neg_root_mean_squared_error"}
scores = cross_val_score(LinearRegression(), archive[columns], archive["minutes"], **test)
print(f"R² {olslab.fit(archive[columns], archive['minutes']).r_squared:.3f}")
print(f"cross-validated RMSE {-scores.mean():.1f} min")

# %%
figures.memo_evidence(archive)

# %% [markdown]
r"""
The numbers are just as the memo says. But traffic, stairs and parking, all to within a minute? **Predict:** had this model gone live four weeks ago, how far off would it have been?

You will need one more piece of pandas. A condition in square brackets picks rows, as it does in NumPy.
"""

# %%
earlier = archive[archive["day"] < 154]
recent = archive[archive["day"] >= 154]
print(f"{len(earlier)} earlier rows and {len(recent)} recent ones; the log has {len(log)}")

# %% [markdown]
r"""
### Exercise: Put the memo on trial

Train `memo_quotes` on `earlier`, and find its RMSE on the last four weeks twice: from the archive's rows, `recent`, and from the same orders in `log`. Use each table's own minutes, since their rows are in different orders. Then find the RMSE, on those weeks, of the baseline, which always quotes the mean minutes of `earlier`. Add cells for your working, here and wherever you like.
"""

# %% answer="memo_on_trial"
### BEGIN SOLUTION
whole, logged = capstone.case(my_key)
past, present = whole[whole["day"] < 154], whole[whole["day"] >= 154]
line = olslab.fit(past[capstone.COLUMNS], past["minutes"])
trials = {
    "with_the_archive": present["minutes"] - line.predict(present[capstone.COLUMNS]),
    "at_dispatch": logged["minutes"] - line.predict(logged[capstone.COLUMNS]),
    "baseline": logged["minutes"] - past["minutes"].mean(),
}
memo_on_trial = {label: np.sqrt(np.mean(misses**2)) for label, misses in trials.items()}
### END SOLUTION

# %% [markdown]
r"""
So you will not be signing. But "it does not work" helps nobody, and Monday is still coming. Find out why.

## Can the table be trusted?

Start with the data, since every plot of the model is drawn from it. The same model, on the same orders, gave two scores. Somewhere the two tables must disagree.
"""

# %% [markdown]
r"""
### Exercise: Compare the two tables

Row $i$ of `X` is the order numbered `ids[i]`, and row $i$ of `X_log` is the order `log_ids[i]`. Every logged order is in `ids` exactly once, and neither array need be sorted. For each column, return the share of the *logged* orders, from 0 to 1, whose two values are not equal.
"""


# %% answer="rewritten_share"
def rewritten_share(ids, X, log_ids, X_log):
    """Arrays of shapes (n,), (n, p), (m,) and (m, p). Return shape (p,)."""
    ### BEGIN SOLUTION
    row_of = {number: row for row, number in enumerate(ids)}
    rows = [row_of[number] for number in log_ids]
    return np.mean(X[rows] != X_log, axis=0)
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: The filter that found nothing

The memo's filter "caught nothing to speak of". Either the data is clean or the filter is broken, so here it is. It should return True for each row whose values *all* lie within their columns' limits, the limits themselves included. It has two bugs.
"""


# %% answer="within_limits"
def within_limits(X, low, high):
    """X has shape (n, p); low and high have shape (p,). Return True or False for each row."""
    ### BEGIN SOLUTION
    #: return ((X > low) & (X < high)).any(axis=1)
    return ((low <= X) & (high >= X)).all(axis=1)
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Audit the columns

Turn both functions on your depot, in a new cell. `capstone.LOW` and `capstone.HIGH` are the handbook's limits for the three facts.

```python
ids, X = archive["order"].to_numpy(), archive[columns].to_numpy()
shares = rewritten_share(ids, X, log["order"].to_numpy(), log[columns].to_numpy())
for name, share in zip(columns, shares):
    print(name, round(share, 2))

keep = within_limits(archive[facts].to_numpy(), capstone.LOW, capstone.HIGH)
archive[~keep]  # the impossible rows, if there are any
```

Is each column of the archive `"sound"`, does it hold a few `"bad records"` with impossible values, or was it routinely `"overwritten"` after the trip? Not every depot has every fault. The practice columns are from another depot.

| item | finding |
|---|---|
| practice 1 | It differs from the log in 3 % of the orders, and in each of those it is −1. |
| practice 2 | It explains 80 % of the variance of the minutes, and always agrees with the log. |
"""

# %% answer="table_faults"
### BEGIN SOLUTION
whole, logged = capstone.case(my_key)
differs = (whole.set_index("order").loc[logged["order"]] != logged.set_index("order")).mean()
table_faults = {"practice 1": "bad records", "practice 2": "sound"}
for name in capstone.FACTS + capstone.ESTIMATES:
    share = differs[name]
    table_faults[name] = "overwritten" if share > 0.5 else "bad records" if share else "sound"
### END SOLUTION

# %% [markdown]
r"""
## Does the model suit the table?

Faults hide behind each other. A column that knows the answer leaves nothing in the residuals to read, and a few wild rows squash every plot. So repair what you have found, and look again.

The next cell is your workbench. It starts with your colleague's choices. **Edit its first two lines:** keep only the rows that are within the limits, and drop any overwritten column. Dispatch does have a value for such a column, but the archive no longer holds it to learn from. **Predict:** will the residuals still be spotless?
"""

# %%
rows = archive  # to keep some: archive[keep], where keep is True or False for each row
features = ["distance_km", "load_kg", "floors", "queue_min", "traffic_min", "parking_min", "rain"]
figures.three_views(rows, features)

# %% [markdown]
r"""
The lines are mean residuals. A fit with one slope for each fact makes three claims, and each row of the figure tests one: that the slope is the same for small values and large, the same wet or dry, and the same early and late. Look for bows, and for lines that tilt apart. Two parallel lines at different heights are another fact's doing.
"""

# %% [markdown]
r"""
Eyes find patterns in anything, so put a number on what you see. Fit two groups of rows separately. Their slopes, $b$ and $b'$, have independent errors, so the variances add, and the gap between them, in standard errors, is

$$\frac{b - b'}{\sqrt{\text{SE}(b)^2 + \text{SE}(b')^2}} .$$
"""

# %% [markdown]
r"""
### Exercise: One slope or two?

`group` is True for some rows and False for the rest. Fit each part, with its own intercept, and return that gap for each column of `X`: $b$ is the group's slope, and $b'$ that of the rest. Keep the sign. A fit has `.slopes`, and the classical `.standard_errors`, which start with the intercept's.
"""


# %% answer="slope_gaps"
def slope_gaps(X, y, group):
    """X has shape (n, p); y and group have shape (n,). Return shape (p,)."""
    ### BEGIN SOLUTION
    inside, outside = olslab.fit(X[group], y[group]), olslab.fit(X[~group], y[~group])
    errors = np.sqrt(inside.standard_errors**2 + outside.standard_errors**2)
    return (inside.slopes - outside.slopes) / errors[1:]
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Diagnose the slopes

What does each fact do to the minutes? Its effect is `"straight"`, or it `"bends"`, `"depends on rain"` or has `"changed"` over time. Each has one answer.

Read your repaired figure, and confirm it with `slope_gaps`. This prints a line for each fact, like those in the table below. With so many comparisons, expect gaps of 2 or 3 by luck. The real ones here are beyond 8, of either sign.

```python
X, y = rows[facts].to_numpy(), rows["minutes"].to_numpy()
wet, late = rows["rain"].to_numpy() == 1, rows["day"].to_numpy() >= 91
for j, fact in enumerate(facts):
    large = X[:, j] > np.median(X[:, j])
    gaps = [slope_gaps(X, y, group)[j] for group in (large, wet, late)]
    print(fact, np.round(gaps, 1))
```

| item | gap, large against small | wet against dry | late against early |
|---|--:|--:|--:|
| practice 1 | 0.6 | 19.0 | −1.1 |
| practice 2 | −2.2 | 0.3 | 1.4 |
"""

# %% answer="model_faults"
### BEGIN SOLUTION
whole, _ = capstone.case(my_key)
valid = whole[(whole[capstone.FACTS] <= capstone.HIGH).all(axis=1)]
X_facts, taken = valid[capstone.FACTS].to_numpy(), valid["minutes"].to_numpy()
model_faults = {"practice 1": "depends on rain", "practice 2": "straight"}
for j, name in enumerate(capstone.FACTS):
    model_faults[name] = "straight"
    splits = {
        "bends": X_facts[:, j] > np.median(X_facts[:, j]),
        "depends on rain": valid["rain"].to_numpy() == 1,
        "changed": valid["day"].to_numpy() >= 91,
    }
    for effect, part in splits.items():
        one, other = (olslab.fit(X_facts[side], taken[side]) for side in (part, ~part))
        error = np.hypot(one.standard_errors, other.standard_errors)[j + 1]
        if abs(one.slopes[j] - other.slopes[j]) > 7 * error:
            model_faults[name] = effect
### END SOLUTION

# %% [markdown]
r"""
## When did it change?

You take your figure to the dispatcher. "Now that you mention it, we did change how we work. New routes, new trolleys, a new rule about stairs: it was one of those. It began on a Monday. Do not ask me which."

The data remembers. Cut the archive at each Monday in turn, and fit the two parts separately. Any cut but the right one leaves a part with both slopes in it, and that part fits badly.
"""

# %% [markdown]
r"""
### Exercise: Try every cut

For each day in `candidates`, fit least squares, with an intercept, to the rows before that day, and again to the rows from that day on. Return the sum of the two SSEs, for each candidate in the order given. The rows need not be in date order.
"""


# %% answer="break_errors"
def break_errors(day, X, y, candidates):
    """day and y have shape (n,), X has shape (n, p) and candidates (k,). Return shape (k,)."""
    ### BEGIN SOLUTION
    totals = []
    for first in candidates:
        old = day < first
        totals.append(olslab.fit(X[old], y[old]).sse + olslab.fit(X[~old], y[~old]).sse)
    return totals
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Date the change

Run that search on your workbench's `rows`, with `rows[features].to_numpy()` as `X`, over `mondays = np.arange(28, 155, 7)`. On which day did the new slope begin? And how many rows of the archive, from that day on, are within the handbook's limits? Those are the rows that describe the depot as it is now.
"""

# %% answer="date_the_change"
### BEGIN SOLUTION
whole, _ = capstone.case(my_key)
valid = whole[(whole[capstone.FACTS] <= capstone.HIGH).all(axis=1)]
honest = [name for name in capstone.COLUMNS if valid[name].corr(valid["minutes"]) < 0.98]
X_honest, taken, when = (valid[part].to_numpy() for part in (honest, "minutes", "day"))
totals = {
    monday: sum(
        olslab.fit(X_honest[side], taken[side]).sse for side in (when < monday, when >= monday)
    )
    for monday in range(28, 155, 7)
}
first_day = min(totals, key=totals.get)
date_the_change = {"first_day": first_day, "rows_since": np.sum(when >= first_day)}
### END SOLUTION

# %% [markdown]
r"""
## Repair it

You now hold a list of faults, and lessons 06 to 08 have a cure for each. Some cures change the rows that you fit, and others the columns. Whatever you do to the columns of `train`, you must also do to `orders`, so write it once. This is the pattern, with a new column and a choice of rows that cure nothing:

```python
def quote_minutes(train, orders):
    def design(table):
        return np.column_stack([table[facts], table["load_kg"] / table["distance_km"]])

    train = train[train["day"] >= 7]
    return olslab.fit(design(train), train["minutes"]).predict(design(orders))
```
"""

# %% [markdown]
r"""
### Exercise: The model that you would sign

Write the successor of `memo_quotes`, for your own depot. `train` is a table like `archive`, with all of its faults. `orders` has the same columns except `minutes`, as they are at dispatch, and none of its rows is impossible. Return a quote for each order, in the same order. You may call your earlier functions, and write in the names and numbers that you have found. But filter `train` afresh: `keep` belongs to another table, and `rows` includes the very weeks that the check tests on.

The check is a rehearsal: it trains on `earlier`, and scores on the log's orders, so its residuals are `log["minutes"] - quote_minutes(earlier, log)`. The grader trains on the whole archive, and scores on the next eight weeks, in which nothing else changes. A full repair misses by a little over 2 minutes, and one fault left in is enough to fail. Any kind of model may try, though trees will need tuning.
"""


# %% answer="quote_minutes"
def quote_minutes(train, orders):
    """train and orders are DataFrames. Return shape (len(orders),)."""
    ### BEGIN SOLUTION
    # This one must suit every key, so it finds the leak itself, and allows for a bend and for
    # rain in every fact. No depot changes after day 119. Yours can be shorter.
    possible = (train[capstone.FACTS] <= capstone.HIGH).all(axis=1)
    train = train[possible & (train["day"] >= 119)]
    honest = [name for name in capstone.COLUMNS if train[name].corr(train["minutes"]) < 0.98]

    def design(table):
        sizes = table[capstone.FACTS].to_numpy()
        hinges = np.maximum(sizes - (capstone.LOW + capstone.HIGH) / 2, 0)
        return np.column_stack([table[honest], hinges, sizes * table[["rain"]].to_numpy()])

    return olslab.fit(design(train), train["minutes"]).predict(design(orders))
    ### END SOLUTION


# %% [markdown]
r"""
The repaired model's RMSE is twice the memo's, and it is the better model: its number will still be true on Monday. Each time you adjust the model to please the rehearsal, though, that number flatters a little more. This is why the marks rest on other weeks.

## What can we promise?

A customer does not want an RMSE. They want "give or take so many minutes", and they want it to hold. If the misses are normal, as lesson 04's prediction interval assumes, about 95 % lie within two RMSEs. With held-out misses in hand, you need not assume it: you can count.
"""

# %% [markdown]
r"""
### Exercise: Give or take

`misses` holds held-out residuals, of either sign, and `percent` is a whole number from 1 to 100. Return the smallest $w$ for which at least that percentage of the misses lie from $-w$ to $w$, the ends included. For misses of 1, −6, 2 and −3, a promise that holds 75 % of the time is "give or take 3".

Then try it, at 95 %, on `log["minutes"].to_numpy() - quote_minutes(earlier, log)`. What becomes of the memo's 2 minutes?
"""


# %% answer="give_or_take"
def give_or_take(misses, percent):
    """misses has shape (n,) and percent is an integer. Return one number."""
    ### BEGIN SOLUTION
    needed = int(np.ceil(percent * len(misses) / 100))
    return np.sort(np.abs(misses))[needed - 1]
    ### END SOLUTION


# %% [markdown]
r"""
## A second opinion

At work you need not write these tools again. `olslab.review` runs 20 checks on a regression, and says what to repair first. Now that you have your own answer, try it in a new cell:

```python
olslab.review(archive, target="minutes", features=columns, time="day")
```

Then try it on your workbench's `rows` and `features`. Which faults could it see only after the first repair? It can suspect a leak, but what did it take to prove one?

## What to remember

- Reproduce the claim, then test it as it will be used: on later rows, with what is known at the time.
- Audit the table before the model. A score that is too good is a symptom.
- Faults hide behind each other. Repair one, and look again.
- Make each repair for a reason that you can state, and promise only what held-out misses support.
- Some evidence is not in the table that you were handed. Go and ask.
"""

# %% [markdown]
r"""
### In your own words

Write the reply that goes on file, in eight to twelve sentences, with your own depot's columns and numbers. Say why you did not sign, what you found, and what you changed. Then defend your model: what does it assume, what is your evidence, and what could still go wrong? End with what the app may promise. Remember that your colleague will read it.

=== BEGIN MARK SCHEME ===

The columns and numbers differ between keys. Mark the reasoning, and check it against the learner's own answers above. One point each:

- Names the overwritten column, with the log as evidence, and explains why cross-validation and clean residuals could not reveal it.
- Lists the other findings, each with its evidence and its repair, and says which rows were left out and why.
- Quotes an error from later rows with dispatch values, beside the baseline's, and a promise that follows from it.
- States at least two assumptions of the repaired model, such as its shape, an even spread or independent misses, each with the evidence that was examined. A bare list does not earn this point.
- States a limit that no test of this data can remove: another change, orders outside the handbook's limits, or slopes that are read as causes.
- Says what will be watched after the launch, and what would set off a refit.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="sign_off_reply" points=6
r"""
Thank you for an analysis that was so easy to reproduce; I cannot sign it as it stands, but I think that we can still launch on Monday. The archive's `traffic_min` differs from the app's log for nearly every order, so it is rewritten after the trip, and since every fold shares that leak, neither cross-validation nor the residuals could show it. On the last four weeks, with the values that dispatch really had, the model misses by 27 minutes, where always quoting the mean misses by 16. The filter had two bugs, but once repaired it finds no impossible rows, so I dropped none on that ground. Without `traffic_min`, two more faults appear, each far beyond chance: a kilometre costs more in the rain, and the cost of load rose on day 91, which the dispatcher's memory of a new way of working supports. I added distance × rain, and fitted only the 910 rows from that day on. Trained before the last four weeks and scored on the log, that model misses by 2.1 minutes, and 95 % of its misses are within 4.0. I assume that the effects are otherwise straight and that the spread is even, and the held-out residuals form a level band of one width against each fact, wet or dry. I also assume independent misses, and they show no runs from day to day. No test can promise that the depot will not change again, or vouch for orders outside the handbook's limits, and the slopes are associations, not prices. So let us promise "give or take 5 minutes", which leaves a little room, keep the estimates as they were at dispatch from now on, and refit if a week's mean residual is more than three standard errors from zero.
"""

# %% [markdown]
r"""
That is the course. The arithmetic was never wrong, in this memo or in any before it, and you now know where else to look. For the next "quick regression" that lands on your desk, keep the [design review](design_review.ipynb) to hand.
"""
