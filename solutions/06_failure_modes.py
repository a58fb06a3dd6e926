# %% [markdown]
r"""
# 06 · Failure modes

Three reports land on the depot manager's desk. Each comes from least squares, with no slip in the arithmetic.

1. *Longer trips are quicker.* Each extra km saves 0.15 minutes.
2. *Heavier vans are quicker.* Each extra kg saves 1.5 minutes.
3. *Experience slows couriers down.* Each extra year costs 1.8 minutes a trip.

**Which should the manager act on?** We take each failure from symptom to diagnosis to fix. You will be able to:

- find the rows that steer a fit, and decide what to do with them;
- explain why collinearity ruins coefficients and spares predictions;
- put categories into a model, and avoid ranking features by their slopes;
- recognise a slope that belongs to something else.

**About 90 minutes**, without the three stretch exercises. The deliveries are made up or simulated. Real data is named where it appears.
"""

# %%
from itertools import combinations

import numpy as np

import olslab
from olslab import datasets, labs
from olslab.datasets import failure_modes
from olslab.figures import failure_modes as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## Report 1: one row in charge

**Symptom:** a slope that defies common sense.

Ten trips, of 1 to 10 km, lie exactly on minutes = 1 + 2 × km. The eleventh row says 60 km in 0 minutes. It is an **outlier**, a row far from the pattern of the rest. The usual advice is to look for the largest residual. **Predict:** will that find it?
"""

# %%
figures.cancelled_order()

# %% [markdown]
r"""
No. It has dragged the line to itself, and left the good trips looking guilty. **An influential outlier need not have a large residual.**

**Diagnosis:** lesson 05's tools allow for that. The row's leverage is 0.97, and its Cook's distance is 162, where no other reaches 0.2.

**Predict:** in the lab, which will tilt the line most: a very late trip, a far trip on the trend, or 4.0 km typed as 40?
"""

# %%
labs.dragged_outlier()

# %% [markdown]
r"""
**Explain:** where can you put the point so that its residual is huge and the slope hardly changes? And where is its residual small, although the slope is ruined?
"""

# %% [markdown]
r"""
### Exercise: What kind of point?

Judge each ringed point against the trend of the *others*. Is it `"ordinary"`, an `"outlier only"` (at a usual distance, off the trend), `"leverage only"` (far out, on the trend) or `"influential"` (far out, off the trend)? Plots A to D are made from your key, and an answer may occur twice.
"""

# %%
figures.odd_points(my_key)

# %% answer="odd_points"
### BEGIN SOLUTION
odd_points = {}
for label, (across, up) in failure_modes.odd_point_plots(my_key).items():
    off_trend = abs(up[-1] - olslab.fit(across[:-1], up[:-1]).predict(across[-1:])[0]) > 10
    if across[-1] > across[:-1].max():
        odd_points[label] = "influential" if off_trend else "leverage only"
    else:
        odd_points[label] = "outlier only" if off_trend else "ordinary"
### END SOLUTION

# %% [markdown]
r"""
Could a tougher method spare us the detective work? **Huber regression** (lesson 08) limits the say of rows with large residuals. **Predict:** we give it the ten good trips and one bad row, first (9 km, 60 min) and then (60 km, 0 min). Does it find the slope of 2?
"""

# %%
from sklearn.linear_model import HuberRegressor

km, minutes = failure_modes.cancelled_order()
for bad_row in [(9, 60), (60, 0)]:
    km[-1], minutes[-1] = bad_row
    plain = olslab.fit(km, minutes).slopes[0]
    huber = HuberRegressor().fit(km[:, None], minutes).coef_[0]
    print(f"with {bad_row}: least squares {plain:5.2f}, Huber {huber:5.2f}")

# %% [markdown]
r"""
It shrugs off the first, and falls for the second. Huber looks for large residuals, and a row with enough leverage does not leave one.

**Fix:** find out where the row came from. This one was a cancelled order, logged as 0 minutes. It was never a delivery, so it goes, and report 1 goes with it. Repair a wrong record if you can recover the truth. A true one stays, however awkward: it may be the most informative row that you have.
"""

# %% [markdown]
r"""
### Exercise: Repair, drop or keep?

Your model must predict the duration of every real delivery. Each of these rows has a large Cook's distance. Choose `"repair"`, `"drop"` or `"keep"`.

| item | what you find out |
|---|---|
| practice 1 | A programmer entered the order to test the app. No van moved. |
| practice 2 | The van had a puncture, as one does every few weeks. |
| A | The trip went to your farthest regular customer. The van's tracker confirms the distance and the time. |
| B | The log says 52 km. The address and the tracker both say 5.2. |
| C | The scanner died on the way, and the system closed the trip at midnight. Nobody knows when it ended. |
| D | The trip was slow but possible, and every record of it agrees. Without it, your p-value would fall below 0.05. |
"""

# %% answer="keep_or_drop"
### BEGIN SOLUTION
keep_or_drop = {
    "practice 1": "drop",
    "practice 2": "keep",
    "A": "keep",
    "B": "repair",
    "C": "drop",
    "D": "keep",
}
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Report it both ways

Whatever you decide, show your reader what hangs on it. Return two arrays of slopes: from the fit to all rows, and from the fit without the `suspects`. These are row numbers, counted from 0. Both fits have an intercept, which you do not return. `olslab.fit(X, y).slopes` may do the fitting, and `np.delete` returns a copy without the rows or columns that you name.
"""


# %% answer="with_and_without"
def with_and_without(X, y, suspects):
    """X has shape (n, p), y has shape (n,), suspects holds integers. Return two arrays (p,)."""
    ### BEGIN SOLUTION
    rest = olslab.fit(np.delete(X, suspects, axis=0), np.delete(y, suspects))
    return olslab.fit(X, y).slopes, rest.slopes
    ### END SOLUTION


# %% [markdown]
r"""
### Outliers that cover for each other

**Predict:** a second order is cancelled, at 59 km. With twice the damage in the log, what happens to that Cook's distance of 162?
"""

# %%
km, minutes = failure_modes.cancelled_order()
km, minutes = np.append(km, 59), np.append(minutes, 0)
model = olslab.fit(km, minutes)
print(f"slope {model.slopes[0]:.2f}; Cook's distances, the two cancelled orders last:")
print(model.cooks_distances(km).round(2))

# %% [markdown]
r"""
It vanishes. Cook's distance leaves out one row at a time, and whichever goes, its partner holds the line in place. This is **masking**. So plot the data, and leave out suspicious clusters together.

Here is a real case: the ammonia that a chemical plant lost on 21 days, fitted from three readings. Four days are suspect. On the left are the Cook's distances. On the right is how far each day lies from a fit to the other 17.
"""

# %%
datasets.about("stack_loss")

# %%
figures.stack_loss()

# %% [markdown]
r"""
Without those four days, the slope of the water temperature falls from 1.30 to 0.58, and the RSE from 3.2 to 1.3. That does not make the second fit the true one, since removing the worst rows always flatters a fit. It gives you four dates to take to the plant's operator, and two results to report.
"""

# %% [markdown]
r"""
### Exercise: Unmask the pair

Try leaving out every pair of rows, and fit a line to the rest. Return the two row numbers, the lower first, whose removal leaves the smallest SSE. `combinations(range(n), 2)` yields the pairs, and a fit has an `.sse`.
"""


# %% answer="worst_pair"
def worst_pair(x, y):
    """x and y have shape (n,). Return two row numbers, counted from 0."""
    ### BEGIN SOLUTION
    pairs = list(combinations(range(len(x)), 2))
    left = [olslab.fit(np.delete(x, pair), np.delete(y, pair)).sse for pair in pairs]
    return pairs[np.argmin(left)]
    ### END SOLUTION


# %% [markdown]
r"""
## Report 2: features that move together

**Symptom:** the model fits well, but a slope has a silly sign and a wide standard error. In this simulated log, a km truly costs 3 minutes and a kg costs 1. The log is unlucky, but no freak: about one in four gets the sign wrong.
"""

# %%
X_vans, y_vans = failure_modes.loaded_vans()
model = olslab.fit(X_vans, y_vans)
for name, slope, error in zip(["km", "kg"], model.slopes, model.standard_errors[1:], strict=True):
    print(f"minutes per {name}: {slope:5.2f} (SE {error:.2f})")
print(f"R² {model.r_squared:.2f}")

# %%
figures.twin_features()

# %% [markdown]
r"""
The slope of load answers one question: what does a kg add, *at the same distance*? This log hardly ever shows two loads at the same distance. It knows well what a km and a kg cost together, about 4 minutes, but not how to split the bill. When one feature nearly follows from the others, we have **collinearity**.
"""

# %% [markdown]
r"""
The **correlation** of two columns, $S_{xy} / \sqrt{S_{xx} S_{yy}}$, runs from −1 to 1. Here it is 0.99. Its square is the R² of a line that fits one column from the other.

**Predict:** as the correlation rises, what goes wrong first: the slopes, the prediction for a usual order, or that for an unusual one?
"""

# %%
labs.rising_correlation()

# %% [markdown]
r"""
**Explain:** why do the pairs of slopes lie along a falling diagonal? Why does that spare the far, heavy order and not the far, light one?

**Diagnosis.** With one feature, the variance of the slope is $\sigma^2 / S_{xx}$: the more $x$ varies, the better. With several, only the variation that feature $j$ has *to itself* counts. So fit feature $j$ from all the others. They explain a share $R_j^2$ of it, and only the rest is its own. With $S_{jj}$ for that feature's $S_{xx}$,

$$\text{Var}(b_j) = \frac{\sigma^2}{S_{jj} \, (1 - R_j^2)} = \frac{\sigma^2}{S_{jj}} \times \text{VIF}_j, \qquad \boxed{\; \text{VIF}_j = \frac{1}{1 - R_j^2} \;}$$
"""

# %% [markdown]
r"""
That is the **variance inflation factor**. It is 1 for a feature that is unrelated to the rest. People start to worry at 5 or 10, but the real test is whether the standard error is too wide for your question.
"""

# %% [markdown]
r"""
### Exercise: The price of twins

If load were unrelated to distance, 40 deliveries would give its slope a standard error of 0.2. But fitting load from distance gives an R² of 0.96. Find the VIF and the actual standard error. How many such deliveries would bring it back to 0.2? A standard error falls as $1 / \sqrt{n}$.
"""

# %% answer="price_of_twins"
### BEGIN SOLUTION
price_of_twins = {"vif": 25, "standard_error": 1, "rows_needed": 1000}
### END SOLUTION

# %% [markdown]
r"""
Why not just scan the correlations? Suppose that we record the weight on each of a van's ten shelves, and weigh the whole load as well. No two of these eleven columns are closely related. **Predict:** how large can a VIF be?
"""

# %%
weights = failure_modes.weighed_vans()
between_pairs = np.corrcoef(weights, rowvar=False) - np.eye(11)
print(f"largest correlation: {abs(between_pairs).max():.2f}")
from_shelves = olslab.fit(weights[:, :10], weights[:, 10])
print(f"R² of the whole load, fitted from the shelves: {from_shelves.r_squared:.5f}")

# %% [markdown]
r"""
That R² makes a VIF of about 4000. No shelf gives the total away, but the ten together do. **Pairwise correlations miss collinearity**, because it can take any number of columns to make it.
"""

# %% [markdown]
r"""
### Exercise: Variance inflation factors

Return the VIF of each column of `X`. It has two columns or more, they are not centred, and none is a column of ones. Each fit of one column from the others needs an intercept. You may use `olslab.fit(...).r_squared`, or any other fitter.
"""


# %% answer="vif"
def vif(X):
    """X has shape (n, p). Return shape (p,)."""
    ### BEGIN SOLUTION
    explained = [olslab.fit(np.delete(X, j, axis=1), X[:, j]).r_squared for j in range(X.shape[1])]
    return 1 / (1 - np.array(explained))
    ### END SOLUTION


# %% [markdown]
r"""
Now for real data, in which nearly everything rises with time. We fit US employment from six other columns.
"""

# %%
datasets.about("longley")

# %%
economy = datasets.longley()
X_economy, employed = economy.drop(columns="employed").to_numpy(), economy["employed"].to_numpy()
print(f"R² {olslab.fit(X_economy, employed).r_squared:.3f}")

# %% [markdown]
r"""
Add a cell and run your `vif(X_economy)`: it should peak at 1789, for `gnp`.

You can also feel collinearity without any formula, by shaking the data. Deal the rows into five piles, called **folds**, and refit without each fifth in turn. **Predict:** with such an R², how much can the slopes change?
"""

# %%
figures.longley_refits()

# %% [markdown]
r"""
Higher prices seem to create jobs or to destroy them, depending on which few years you happen to leave out. Yet every refit predicts every year to within 1.5 %.
"""

# %% [markdown]
r"""
### Exercise: Shake the fit

Deal the rows like cards: row $i$, counted from 0, goes to fold `i % 5`. For $k$ = 0 to 4, fit with an intercept to all the rows that are *not* in fold $k$. Return the slopes as a table, with one row for each $k$.
"""


# %% answer="refit_slopes"
def refit_slopes(X, y):
    """X has shape (n, p) and y has shape (n,). Return shape (5, p)."""
    ### BEGIN SOLUTION
    fold = np.arange(len(y)) % 5
    return np.array([olslab.fit(X[fold != k], y[fold != k]).slopes for k in range(5)])
    ### END SOLUTION


# %% [markdown]
r"""
**Fix:** if you only predict, for rows like those that you have seen, do nothing. If you need the slopes, collect rows that break the tie: send some light loads far. Failing that, merge the twins, or use ridge regression (lesson 08). Dropping one steadies the other's slope, but that slope then stands for both.

So report 2 shows nothing about loads, one way or the other.

## Two traps in the columns

### Categories

The fleet has bikes, cars and vans, and a model needs numbers. **Predict:** what goes wrong if we code them as 0, 1 and 2?
"""

# %%
figures.coded_vehicles()

# %% [markdown]
r"""
One slope for that code forces a car to lie halfway between a bike and a van. Instead, use **dummy** columns: one called `car` that is 1 for cars and 0 otherwise, and so on. **Predict:** what if all three vehicles get one?
"""

# %%
km, vehicle, minutes = failure_modes.fleet()
bike, car, van = vehicle == "bike", vehicle == "car", vehicle == "van"
try:
    olslab.fit(np.column_stack([km, bike, car, van]), minutes)
except olslab.InputError as error:
    print(error)

print("without bike:", olslab.fit(np.column_stack([km, car, van]), minutes).coefficients.round(1))

# %% [markdown]
r"""
The three dummies add up to the column of ones, so the design is singular. That is the **dummy trap**, and as in lesson 03, many libraries would pick an answer without a word.

Leave one category out. It becomes the **baseline**, which the intercept describes, and each dummy's coefficient is a difference from it. A car takes about 6 minutes longer *than a bike* over the same distance.
"""

# %% [markdown]
r"""
### Exercise: Make the dummies

`labels` is an array of texts. Return a table of 0s and 1s, with a column for each label except `baseline`, in alphabetical order. For van, bike, car, van with the baseline `"car"`, the columns are bike and van, and the rows are `[0, 1]`, `[1, 0]`, `[0, 0]`, `[0, 1]`.
"""


# %% answer="dummy_columns"
def dummy_columns(labels, baseline):
    """labels has shape (n,), with k different texts. Return shape (n, k - 1)."""
    ### BEGIN SOLUTION
    names = [name for name in np.unique(labels) if name != baseline]
    return np.column_stack([labels == name for name in names]).astype(float)
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: The same model in other clothes

With bikes as the baseline, a model says

$$\text{minutes} = 8 + 3 \times \text{km} + 6 \times \text{car} + 2 \times \text{van}.$$

A colleague refits the same log with cars as the baseline, and with distance in miles (take a mile as 1.6 km). Find their four coefficients.
"""

# %% answer="new_baseline"
### BEGIN SOLUTION
new_baseline = {"intercept": 14, "per_mile": 4.8, "bike": -6, "van": -4}
### END SOLUTION

# %% [markdown]
r"""
### Units

A new baseline or a new unit changes the coefficients, and moves no prediction. Remember that when someone ranks features by their slopes. **Predict:** a km costs about 3 minutes, a parcel 1.5 and rain 4. Which matters most?
"""

# %%
figures.rankings()

# %% [markdown]
r"""
A slope has a unit, and minutes per km cannot be compared with minutes per parcel. Multiply each slope by its feature's standard deviation, and they can: each is now the minutes that a typical change adds. These are the slopes of lesson 03's standardised features. By that measure distance wins, because trips differ by many km.

Even so, the ranking belongs to this log. In a depot where all trips are about 5 km, distance would hardly matter.
"""

# %% [markdown]
r"""
### Exercise: Who would be missed?

Here is another measure that has no unit. For each column of `X`, return how much R² falls when the model is refitted without it. There are two columns or more, and every fit has an intercept.

Then try it on `X_vans, y_vans`. Why would neither twin be missed much?
"""


# %% answer="r_squared_lost"
def r_squared_lost(X, y):
    """X has shape (n, p) and y has shape (n,). Return shape (p,)."""
    ### BEGIN SOLUTION
    without = [olslab.fit(np.delete(X, j, axis=1), y).r_squared for j in range(X.shape[1])]
    return olslab.fit(X, y).r_squared - np.array(without)
    ### END SOLUTION


# %% [markdown]
r"""
## Report 3: the column that is not there

**Symptom:** none. There are 300 trips, no outlier, no twin features, and a slope that is 19 standard errors from zero.
"""

# %%
figures.veterans()

# %% [markdown]
r"""
**Diagnosis:** not from the residuals. Ask how the data came about, and the dispatcher will tell you: "I give the long trips to the old hands." **Predict:** what happens to the slope of experience when distance joins the model?
"""

# %%
years, km, minutes = failure_modes.couriers()
both = olslab.fit(np.column_stack([years, km]), minutes)

print(f"alone:         {olslab.fit(years, minutes).slopes[0]:5.2f} min per year")
print(f"with distance: {both.slopes[0]:5.2f} min per year, and {both.slopes[1]:.2f} min per km")
print(f"trips grow by  {olslab.fit(years, km).slopes[0]:5.2f} km per year")

# %% [markdown]
r"""
Over the same distance, veterans are *quicker*. Each year saves about a minute, but brings about a km more, which costs 3. Leave distance out, and experience gets that bill too:

$$\underbrace{1.85}_{\text{alone}} \; \approx \; \underbrace{-1.09}_{\text{its own}} \; + \; \underbrace{3.01}_{\text{min per km}} \times \underbrace{0.97}_{\text{km per year}} .$$

But for rounding, that is exact. A feature's slope absorbs the effect of every missing feature that moves with it. This is **confounding**, as with lesson 02's ice creams, and more rows only make you surer of the wrong answer.
"""

# %% [markdown]
r"""
When the missing feature is a category, a trend can hold in every group and reverse in the whole. That is **Simpson's paradox**, and penguins really do it.
"""

# %%
datasets.about("penguins")

# %%
figures.penguin_bills()

# %% [markdown]
r"""
**Fix:** compare like with like. Add the missing feature, or a dummy for each group but one. Dummies slide the clouds on top of each other, so that only differences *within* a group shape the slope.
"""

# %%
birds = datasets.penguins()
length, depth = birds["bill_length_mm"].to_numpy(), birds["bill_depth_mm"].to_numpy()
species = birds["species"].to_numpy()
with_dummies = np.column_stack([length, species == "Chinstrap", species == "Gentoo"])

print(f"all together:   {olslab.fit(length, depth).slopes[0]:5.2f} mm per mm")
print(f"within species: {olslab.fit(with_dummies, depth).slopes[0]:5.2f} mm per mm")

# %% [markdown]
r"""
### Exercise: Find the bug

A colleague does the sliding by hand, to save making dummies. But `within_slope(length, depth, species)` gives 0.06 where the dummies give 0.20. Repair it, so that it returns the slope of `x` in a fit with an intercept and dummies for `group`.
"""


# %% answer="within_slope"
def within_slope(x, y, group):
    """x, y and group have shape (n,), and group holds texts. Return one number."""
    ### BEGIN SOLUTION
    #: x, y = x.copy(), y.copy()
    #: for name in np.unique(group):
    #:     rows = group == name
    #:     y[rows] -= y[rows].mean()
    #: return olslab.fit(x, y).slopes[0]
    x, y = x.copy(), y.copy()
    for name in np.unique(group):
        rows = group == name
        x[rows] -= x[rows].mean()
        y[rows] -= y[rows].mean()
    return olslab.fit(x, y).slopes[0]
    ### END SOLUTION


# %% [markdown]
r"""
Do not add every column in sight, though. Veterans save their minute by knowing short cuts. Hold "short cuts taken" fixed, and you remove the very effect that you wanted. The data cannot say what to hold fixed: your question does. And only an experiment, such as dealing out trips at random, also protects you from the columns that nobody recorded.

## Back to the manager

**Act on none of the three.** The first was one cancelled order. The second could not tell load from distance. The third had it backwards. Five more depots have just sent in their fits.
"""

# %% [markdown]
r"""
### Exercise: Five depots

Each depot fitted minutes from distance and load, on 60 trips, and the table shows the slope of distance. A km truly costs 3 minutes everywhere. Each trip is in one of two zones, town or country, and the last column is the same slope after adding a dummy for the zone.

Diagnose each: `"influential row"`, `"collinearity"`, `"wrong unit"`, `"confounding"` or `"nothing wrong"`. Depots A to E are made from your key. Each has one answer, and an answer may occur twice.
"""

# %%
failure_modes.depot_reports(my_key).astype(str)

# %% answer="five_depots"
### BEGIN SOLUTION
five_depots = {}
for label, report in failure_modes.depot_reports(my_key).iterrows():
    if report["largest Cook's D"] > 1:
        five_depots[label] = "influential row"
    elif report["VIF"] > 10:
        five_depots[label] = "collinearity"
    elif report["slope within zones"] - report["slope"] > 2:
        five_depots[label] = "confounding"
    else:
        five_depots[label] = "wrong unit" if abs(report["slope"]) < 0.01 else "nothing wrong"
### END SOLUTION

# %% [markdown]
r"""
## What to remember

| symptom | diagnosis | fix |
|---|---|---|
| a few rows steer the line | Cook's distance, and a plot, since outliers mask each other | find their origin; report with and without |
| slopes swing while predictions hold | the VIF, not pairwise correlations | new rows that break the tie, or do not read the slopes |
| a singular design | a dummy for every category | leave out a baseline |
| the "top feature" changes with the units | slopes have units | compare typical changes |
| often none | ask how the data came about | compare like with like, or experiment |
"""

# %% [markdown]
r"""
### In your own words

The manager has read report 2 again, and writes:

> R² is over 0.9 and the residuals are clean, so the model is right. It says that each kg saves 1.5 minutes, so let us put sandbags in the vans. Or, if the model is wrong, must we stop using it for arrival times?

Reply in four to six sentences. Say why that slope cannot be trusted, what the model is still good for and where that ends, and how you would find out what a kg costs.

=== BEGIN MARK SCHEME ===

One point each:

- Explains that load and distance move together, so the log cannot separate their effects, and that neither R² nor the residuals would show this.
- Cites evidence that the slope is unsteady: a standard error about as large as the slope, a high VIF, or swings between refits.
- Says that predictions hold for orders with the usual mix of distance and load, but not for unusual ones, such as a sandbagged van.
- Proposes data in which load varies apart from distance, such as loads dealt at random. Dropping a column does not earn this point.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="reply_about_sandbags" points=4
r"""
In this log the far trips are always the heavy ones, so the fit knows what distance and load cost together, but not how to split it, and a good R² and clean residuals say nothing about that. The slope of −1.5 has a standard error of 1.4, so a cost of a minute for each kg fits the data too. We can go on quoting arrival times for orders with the usual mix of distance and load, because there the errors in the two slopes cancel. A short trip with sandbags is just the kind of order that the model has never seen, so its prediction there is worthless. To learn what a kg costs, let us deal light and heavy loads at random to trips of all lengths for a week, and refit.
"""

# %% [markdown]
r"""
These failures spoil what a model *says*. The next ones spoil what it *scores*, so that it shines in the test and fails in use: [07 · Leakage and drift](07_leakage_and_drift.ipynb).
"""
