# %% [markdown]
r"""
# 05 · Reading the residuals

The depot's app tells each customer when their parcel will come, "give or take 6 minutes". The line behind it has an R² of 0.93, and the promise is kept more than nine times in ten. Yet one suburb keeps ringing to say that the app is useless. **Are they right?**

No summary number will tell you, but the residuals will. You will be able to:

- name five patterns in a residual plot, and know when there is none;
- say what each one spoils: the predictions, or only their error bars;
- test a fit on rows that it has never seen;
- measure how hard a single row pulls on the fit.

**About 90 minutes**, without the three stretch exercises. The deliveries are simulated. Real data is named where it appears.
"""

# %%
import numpy as np
from scipy import stats

import olslab
from olslab import datasets, labs
from olslab.datasets import residual_diagnostics
from olslab.figures import residual_diagnostics as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## Four fits, one report

In 1973 the statistician Francis Anscombe made up four small data sets. Here is the usual report on each. **Predict:** how different can their plots be?
"""

# %%
for name, (x, y) in residual_diagnostics.anscombe().items():
    model = olslab.fit(x, y)
    print(
        f"{name:>3}: y = {model.intercept:.2f} + {model.slopes[0]:.2f} x,",
        f"SE of the slope {model.standard_errors[1]:.2f}, R² {model.r_squared:.2f}",
    )

# %%
figures.anscombe()

# %% [markdown]
r"""
Only the first deserves its report. The bottom row shows **residual plots**: take the line away, and look at what is left. If the model has caught everything, that is noise, a level band of even width. A clear shape is something that the model missed.

With several features there is no single $x$, so we put each row's prediction $\hat y$, its **fitted value**, along the bottom. That works for any model.

## Pattern 1: the curve

**Predict:** a line's residuals are negative on the left and positive on the right. Is the data curved?
"""

# %%
figures.tilt_and_bow()

# %% [markdown]
r"""
No. That is a **tilt**, and turning the line cures it. Least squares never leaves one on the rows that it fitted, because its residuals are at right angles to every column.

Curvature is a **bow**: both ends on one side of zero, and the middle on the other. No turning cures that. The predictions are too high for some trips and too low for others, however much data you collect. The fix is a feature that bends, such as $x^2$ (lesson 08).
"""

# %% [markdown]
r"""
### Exercise: Tilt, bow or both?

A ruler line with a slope of 1.5 minutes per km passes through the point of means, and leaves these residuals.

| $x$ (km) | 1 | 2 | 3 | 4 | 5 |
|---|---|---|---|---|---|
| $r$ (min) | −6 | −1 | 2 | 3 | 2 |

Find the `tilt`, which is the least-squares slope of $r$ on $x$. Turn the line about the point of means to remove it, and give the new slope and the residuals that are left over. Then sketch them: is there a bow?
"""

# %% answer="tilt_or_bow"
### BEGIN SOLUTION
tilt_or_bow = {"tilt": 2, "best_slope": 3.5, "left_over": [-2, 1, 2, 1, -2]}
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Average the noise away

In a noisy plot, a bow is easier to see in averages. Put the rows in order of `fitted` (`np.argsort` helps), cut them into `k` bands with equally many rows, and return each band's mean residual, from the lowest band to the highest. `k` divides the number of rows. With three bands, a bow reads −, +, − or +, −, +.
"""


# %% answer="band_means"
def band_means(fitted, r, k):
    """fitted and r have shape (n,). Return shape (k,)."""
    ### BEGIN SOLUTION
    return np.array([band.mean() for band in np.split(r[np.argsort(fitted)], k)])
    ### END SOLUTION


# %% [markdown]
r"""
## Pattern 2: the funnel

Here is the log behind the app.
"""

# %%
figures.depot_funnel()

# %% [markdown]
r"""
There is no bow, but the spread changes: a long trip meets more traffic lights. A funnel can open either way. Changing spread is called **heteroscedasticity**, and lesson 04's formulas assumed that there was none.

The true slope here is 3 minutes per km. **Predict:** over a thousand such logs, will the fitted slopes be off on average? Will their standard errors?
"""

# %%
fits = [olslab.fit(*residual_diagnostics.depot_log(seed=seed)) for seed in range(1000)]
slopes = np.array([each.slopes[0] for each in fits])
claimed = np.array([each.standard_errors[1] for each in fits])

print(f"mean slope: {slopes.mean():.2f}")
print(f"real spread of the slopes: {slopes.std():.3f}; claimed: {claimed.mean():.3f}")
covered = abs(slopes - 3) < stats.t.ppf(0.975, fits[0].df) * claimed
print(f"95 % intervals that hold the truth: {covered.mean():.0%}")

# %% [markdown]
r"""
The slopes are right on average, but one interval in four misses. **A funnel biases the standard errors, not the coefficients.** To see why, write lesson 02's slope as a weighted sum of the targets:

$$b_1 = \frac{S_{xy}}{S_{xx}} = \sum_i w_i \, y_i, \qquad w_i = \frac{x_i - \bar x}{S_{xx}} .$$

Each row's noise averages zero, whatever its size, so the sum is right on average. But its variance is $\sum_i w_i^2 \sigma_i^2$, as in lesson 04, except that each row's noise now has its own standard deviation, $\sigma_i$.
"""

# %% [markdown]
r"""
Lesson 04's formula, the **classical** standard error, puts one RSE in the place of every $\sigma_i$. Here the far trips have both the largest weights and the most noise, so it claims too little. Instead, let each row speak for its own noise:

$$\boxed{\; \text{robust SE}(b_1) = \sqrt{\sum_i w_i^2 \, r_i^2} \;}$$

One residual is a poor guess at one $\sigma_i$, but over many rows the errors even out. This is the **robust standard error**. Libraries call it HC0, and offer a variant, HC3, that is safer with few rows.
"""

# %% [markdown]
r"""
### Exercise: An honest error bar

Fit the least-squares line, with its intercept, and return the robust standard error of its slope, as in the box.
"""


# %% answer="robust_slope_error"
def robust_slope_error(x, y):
    """x and y have shape (n,). Return one number."""
    ### BEGIN SOLUTION
    u = x - x.mean()
    w = u / np.sum(u**2)
    r = y - y.mean() - (w @ y) * u
    return np.sqrt(np.sum(w**2 * r**2))
    ### END SOLUTION


# %% [markdown]
r"""
Real data does this all the time. In lesson 04, the bootstrap found the classical interval for Engel's households far too narrow. The residuals show why.
"""

# %%
datasets.about("engel")

# %%
figures.engel_funnel()

# %%
households = datasets.engel()
income, food = households["income"].to_numpy(), households["food"].to_numpy()
print(f"classical SE of the slope: {olslab.fit(income, food).standard_errors[1]:.3f}")

# %% [markdown]
r"""
Add a cell and run `robust_slope_error(income, food)`. You should get 0.052, more than three times as much, which bears the bootstrap out.

## Pattern 3: heavy tails

Most trips go to plan, and now and then one is wildly off. Noise has **heavy tails** if its far misses are much more common than a normal bell allows.

A **Q-Q plot** shows this best. Sort the residuals, and plot each against its **normal score**: where the lowest, the second lowest and so on would typically fall if the noise were normal, with $\sigma = 1$. Normal residuals then lie along a straight line.
"""

# %%
figures.tails()

# %% [markdown]
r"""
With heavy tails the lowest residuals are too low for that line, and the highest too high. The fit is still right on average, and with plenty of rows its standard errors hold up, since a slope averages over many misses. A prediction interval is about one miss, so nothing averages out: "99 % sure" will fail too often.
"""

# %% [markdown]
r"""
### Exercise: Make a Q-Q plot's points

Return `(scores, ordered)`: the normal scores, and the residuals from lowest to highest. Counting $i$ from 1 to $n$, score $i$ is the point that has a share $(i - 0.5)/n$ of the bell to its left. `stats.norm.ppf(share)` finds that point.
"""


# %% answer="qq_points"
def qq_points(r):
    """r has shape (n,). Return two arrays of shape (n,)."""
    ### BEGIN SOLUTION
    shares = (np.arange(len(r)) + 0.5) / len(r)
    return stats.norm.ppf(shares), np.sort(r)
    ### END SOLUTION


# %% [markdown]
r"""
## Pattern 4: runs in time

If the rows have an order, plot the residuals in that order too. Here a straight line in time has been fitted to six years of carbon dioxide readings from Mauna Loa.
"""

# %%
datasets.about("co2")

# %%
figures.co2_runs()

# %% [markdown]
r"""
The line has missed the seasons. When each residual resembles the one before, they are **autocorrelated**. To measure it, put them in order of time and multiply neighbours:

$$\text{lag correlation} = \frac{\sum_i r_i \, r_{i-1}}{\sum_i r_i^2} .$$

Independent noise gives about 0. These residuals give 0.98.

The depot has runs too, since roadworks last for weeks. **Predict:** we simulate 100 days with lingering delays and no trend at all. How often will a t test find a trend, at p < 0.05?
"""

# %%
days = np.arange(100.0)
spells = [residual_diagnostics.spells_of_traffic(seed=seed) for seed in range(500)]
found = [stats.linregress(days, minutes).pvalue < 0.05 for minutes in spells]
print(f"a 'significant' trend in {np.mean(found):.0%} of the logs")

# %% [markdown]
r"""
Nearly two times in three, where it should be one in twenty. The test counts 100 independent witnesses, but most of them are repeating what they heard yesterday. Robust standard errors of our kind do not help, since they too assume independent rows. Add the feature that causes the runs, if you can find it, or fit to averages over blocks of time that are longer than a run.
"""

# %% [markdown]
r"""
### Exercise: Find the bug

A colleague's function gives the right lag correlation for Mauna Loa. On the depot's export, which lists one residual for each day and is sorted by courier, it finds no runs, although the plot is full of them. Repair it. `np.argsort(v)` gives the positions that would put `v` in order.
"""


# %% answer="lag_correlation"
def lag_correlation(day, r):
    """day and r have shape (n,). Return one number."""
    ### BEGIN SOLUTION
    #: return np.sum(r[1:] * r[:-1]) / np.sum(r**2)
    r = r[np.argsort(day)]
    return np.sum(r[1:] * r[:-1]) / np.sum(r**2)
    ### END SOLUTION


# %% [markdown]
r"""
## Pattern 5: groups

Flats take longer than houses, because of the stairs. If no column says which is which, the line runs between the two and suits neither. Beside that simulation stand real penguins, with their body mass fitted from their flipper length.
"""

# %%
datasets.about("penguins")

# %%
figures.groups()

# %% [markdown]
r"""
Real groups usually overlap. The penguins' residuals show no gap, yet most males lie above zero and most females below. So mark your residuals by every label that you have. Groups are good news, because they point to a feature that you can add (lesson 06).

## Or nothing at all

People see shapes in clouds. To keep yourself honest, hide the real residual plot among decoys made of pure noise. If you cannot pick it out, you have not seen a pattern.

**Predict:** will you find a funnel among 15 deliveries? Among 200? Try both, and then try "None".
"""

# %%
labs.line_up()

# %% [markdown]
r"""
**Explain:** with "None", why did one plot still look guilty? And what does a clean plot of 15 rows prove?
"""

# %% [markdown]
r"""
### Exercise: Name the pattern

Each fit below has its residuals drawn twice: against the fitted value, and in order of time. Name what you see: `"curve"`, `"funnel"`, `"heavy tails"`, `"runs in time"`, `"groups"` or `"nothing wrong"`. Fits A to E are made from your key. Each has one answer, and an answer may occur twice.
"""

# %%
figures.residual_plots(my_key)

# %% answer="name_the_pattern"
### BEGIN SOLUTION
name_the_pattern = {}
for label, (y_hat, miss) in residual_diagnostics.residual_plots(my_key).items():
    thirds = np.array_split(miss[np.argsort(y_hat)], 3)
    widths = np.median(abs(thirds[0])), np.median(abs(thirds[2]))
    if miss[1:] @ miss[:-1] > 0.6 * (miss @ miss):
        name_the_pattern[label] = "runs in time"
    elif abs(thirds[1].mean()) > 0.6 * miss.std():
        name_the_pattern[label] = "curve"
    elif np.quantile(abs(miss), 0.1) > 0.5 * np.median(abs(miss)):
        name_the_pattern[label] = "groups"
    elif max(widths) > 2.4 * min(widths):
        name_the_pattern[label] = "funnel"
    elif abs(miss).max() > 6 * np.median(abs(miss)):
        name_the_pattern[label] = "heavy tails"
    else:
        name_the_pattern[label] = "nothing wrong"
### END SOLUTION

# %% [markdown]
r"""
## Rows that the fit has never seen

So far the model has marked its own homework. For a fairer test, fit it on the training rows, and score it on others that you have **held out**. The score is lesson 01's RMSE, the root of the mean squared residual. Unlike the RSE it divides by the plain count, since no coefficient was fitted to these rows.

**Predict:** the model is correct, and the noise is 3 minutes. Will the RMSE be 3 on the training rows? On held-out rows?
"""

# %%
figures.flattery()

# %% [markdown]
r"""
Neither. The fit bends towards the noise of its own rows, so it misses them by less and new rows by more. Held-out residuals are also free to tilt, or to sit above zero, so plot them too: they can show faults that training residuals cannot.
"""

# %% [markdown]
r"""
### Exercise: Score on held-out rows

Fit least squares, with an intercept, to the training rows. Return the RMSE of its predictions for the held-out rows. `olslab.fit(X, y)` gives a model that has a `.predict` method.
"""


# %% answer="held_out_rmse"
def held_out_rmse(X_train, y_train, X_held, y_held):
    """X_train has shape (n, p) and X_held has shape (m, p). Return one number."""
    ### BEGIN SOLUTION
    misses = y_held - olslab.fit(X_train, y_train).predict(X_held)
    return np.sqrt(np.mean(misses**2))
    ### END SOLUTION


# %% [markdown]
r"""
Now we can answer the suburb, which lies more than 10 km out. We fit the app's line to its 400 trips, and try its promise on 2000 held-out ones. **Predict:** how often is it kept out there?
"""

# %%
app = olslab.fit(*residual_diagnostics.depot_log())
km, minutes = residual_diagnostics.depot_log(2000, seed=1)
kept = abs(minutes - app.predict(km)) <= 6

print(f"all trips: {kept.mean():.0%}")
print(f"under 5 km: {kept[km < 5].mean():.0%}; over 10 km: {kept[km > 10].mean():.0%}")

# %%
figures.broken_promise()

# %% [markdown]
r"""
**The suburb is right.** The promise fails them about one time in three, and the average hides it. The line needs no change. The window does: it should grow with the distance.

## How hard does one row pull?

Each training row draws the fit towards itself, but not equally. **Predict:** we add 10 minutes to one trip and refit. How far does the line follow it?
"""

# %%
figures.lever()

# %% [markdown]
r"""
The share by which the line follows a row is that row's **leverage**, $h_i$: here 0.13 and 0.84. To find it without refitting, put lesson 03's coefficients into the predictions:

$$\hat y = A b = \underbrace{A (A^\top A)^{-1} A^\top}_{H} \, y .$$

$H$ is the **hat matrix**, since it puts the hat on $y$. Raise $y_i$ by 1, and $\hat y_i$ rises by the diagonal entry $H_{ii}$. That is $h_i$.
"""

# %% [markdown]
r"""
There is no $y$ in $H$, so leverage says only how unusual a row's *features* are. It lies between $1/n$ and 1, and the leverages add up to $p + 1$. With one feature,

$$h_i = \frac{1}{n} + \frac{(x_i - \bar x)^2}{S_{xx}} .$$

The far point in Anscombe's fourth set has $h = 1$. Move it, and the line follows all the way, so its residual is always zero.
"""

# %% [markdown]
r"""
### Exercise: Leverage

Return the leverage of each row, for a fit with an intercept. `X` may have several columns, and has no column of ones.
"""


# %% answer="leverage"
def leverage(X):
    """X has shape (n, p). Return shape (n,)."""
    ### BEGIN SOLUTION
    A = np.column_stack([np.ones(len(X)), X])
    return np.diag(A @ np.linalg.solve(A.T @ A, A.T))
    ### END SOLUTION


# %% [markdown]
r"""
For a second opinion, compare `leverage(income[:, None]).max()` with this. The `[:, None]` turns shape (n,) into a table of one column.
"""

# %%
pull = olslab.fit(income, food).leverage(income)
print(f"Engel: mean leverage {pull.mean():.4f}; the richest household {pull.max():.4f}")

# %% [markdown]
r"""
### Exercise: Hold out every row, with one fit

For each row, return its miss $e_i$: $y_i$ minus the prediction of a fit, with an intercept, to all the *other* rows.

A loop will do, but there is a short cut. Put row $i$ exactly on the others' line, and adding it changes nothing. Now move it by $e_i$, back to where it belongs. How far does the line follow, and what residual $r_i$ is left?
"""


# %% answer="left_out_misses"
def left_out_misses(X, y):
    """X has shape (n, p) and y has shape (n,). Return shape (n,)."""
    ### BEGIN SOLUTION
    Q, _ = np.linalg.qr(np.column_stack([np.ones(len(X)), X]))
    return (y - Q @ (Q.T @ y)) / (1 - np.sum(Q**2, axis=1))
    ### END SOLUTION


# %% [markdown]
r"""
## From pull to influence

A row with high leverage hides its own miss. Its residual has a standard deviation of only $\sigma \sqrt{1 - h_i}$. Divide by our estimate of that, and all rows are on one scale:

$$t_i = \frac{r_i}{\text{RSE} \, \sqrt{1 - h_i}} .$$

This is the **studentised residual**. With normal noise, about 1 in 20 lies beyond ±2, and very few beyond ±3.
"""

# %% [markdown]
r"""
Leverage is the power to move the fit. **Influence** is using it. Leave row $i$ out, refit, and add up the squares of how far the predictions move. On the scale of the noise, that is **Cook's distance**:

$$D_i = \frac{\sum_j \big(\hat y_j - \hat y_j^{\text{ without } i}\big)^2}{(p + 1) \, \text{RSE}^2} \; = \; \frac{t_i^2}{p + 1} \cdot \frac{h_i}{1 - h_i} .$$

The second form needs no refit, and it tells the story: influence is surprise *times* leverage. The RSE is that of the fit to all rows.
"""

# %% [markdown]
r"""
### Exercise: One far trip

A line is fitted to 10 trips, with $\bar x = 5$ km, $S_{xx} = 125$ and an RSE of 2.5 minutes. One trip, of 15 km, has a harmless-looking residual of −1.5 minutes. Find its leverage, its studentised residual and its Cook's distance.
"""

# %% answer="one_far_trip"
### BEGIN SOLUTION
one_far_trip = {"leverage": 0.9, "studentised": -1.90, "cook": 16.2}
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Cook's distance

Return Cook's distance for each row, for a fit with an intercept. Remember that RSE² is the SSE over $n - p - 1$.
"""


# %% answer="cooks_distance"
def cooks_distance(X, y):
    """X has shape (n, p) and y has shape (n,). Return shape (n,)."""
    ### BEGIN SOLUTION
    n, p = X.shape
    A = np.column_stack([np.ones(n), X])
    H = A @ np.linalg.solve(A.T @ A, A.T)
    h, r = np.diag(H), y - H @ y
    t = r / np.sqrt(np.sum(r**2) / (n - p - 1) * (1 - h))
    return t**2 / (p + 1) * h / (1 - h)
    ### END SOLUTION


# %% [markdown]
r"""
How large is too large? Many tutorials say "remove the rows over $4/n$". **Predict:** we simulate 500 faultless logs of 100 deliveries. In how many will that rule accuse somebody?
"""

# %%
figures.false_alarms()

# %% [markdown]
r"""
An alarm that always rings tells you nothing. Look instead for a distance that is near 1 or above, or that towers over the rest. Try `cooks_distance(income[:, None], food)`: Engel's richest household scores 9.3, and no other reaches 0.7. Even that is a reason to look at a row, not to delete it.

## Which assumptions do you need?

That depends on the job. To **predict**, the line must be in the right place. To do **inference**, which means standard errors, p-values and intervals, the noise must behave as well.

| assumption | broken by | predictions need it | error bars need it |
|---|---|---|---|
| the noise averages zero for every kind of row | a curve, groups | **yes** | yes |
| new rows are like the training rows | extrapolation, change | **yes** | yes |
| the noise has one spread | a funnel | no | yes |
| the rows' noise is independent | runs in time | no, though runs are a clue to better ones | yes |
| the noise is normal | heavy tails | no | for prediction intervals, or with few rows |
"""

# %% [markdown]
r"""
Notice what is not on the list. Neither the features nor the target need be normal. If most trips are short, most durations are short, and the model is none the worse for it.
"""

# %%
figures.lopsided_target()

# %% [markdown]
r"""
### Exercise: What is at stake?

Each finding is the only one about its model. Does it put the `"predictions"` systematically off, does it spoil `"only error bars"`, or does it harm `"nothing"`?

| item | finding |
|---|---|
| practice 1 | The residuals form a level band, but both ends of their Q-Q plot peel far away. |
| practice 2 | The feature `rain` is only ever 0 or 1, which is nothing like a bell. |
| A | The durations have two humps, town and country. The residuals form one even band. |
| B | The mean residuals of three bands of fitted values are +4, −8 and +4 minutes, over thousands of rows. |
| C | The residuals average zero at every load, but are four times as wide for full vans as for empty ones. |
| D | Of 200 rows, nine have a Cook's distance over $4/n$. The largest is 0.04. |
| E | On hundreds of held-out trips from a new district, nearly every residual is positive. |
"""

# %% answer="what_is_at_stake"
### BEGIN SOLUTION
what_is_at_stake = {
    "practice 1": "only error bars",
    "practice 2": "nothing",
    "A": "nothing",
    "B": "predictions",
    "C": "only error bars",
    "D": "nothing",
    "E": "predictions",
}
### END SOLUTION

# %% [markdown]
r"""
## What to remember

- Plot the residuals against the fitted values, in order of time, and by every label.
- A tilt is a wrong slope. A bow is a wrong shape.
- A funnel, runs and heavy tails leave the line right on average, and mislead its error bars.
- Training residuals flatter. Score and plot held-out ones.
- Influence is surprise times leverage, and $4/n$ cries wolf.
"""

# %% [markdown]
r"""
### In your own words

The app's owner has seen your funnel. They write:

> So the regression is invalid and the slope is biased. I suggest that we drop the trips with a Cook's distance over 4/n, refit, and keep "give or take 6 minutes".

Reply in four to six sentences. Say what the funnel does and does not spoil, what you think of dropping those trips, and what you would do and how you would test it.

=== BEGIN MARK SCHEME ===

One point each:

- Says that the slope and the predictions are still right on average, because the residuals centre on zero at every distance.
- Says what is spoilt: the classical standard error is too small (a robust one repairs it), or one window is too wide for short trips and too narrow for long ones.
- Rejects the deletion with a reason: 4/n flags rows in clean data too, or these are real long trips, and dropping them only hides the spread.
- Proposes a window that grows with distance, and checks it on held-out trips, separately for short and long ones.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="reply_to_app_owner" points=4
r"""
The slope is not biased: the residuals centre on zero at every distance, so the predicted times are right on average. What the funnel spoils is our account of the uncertainty, so I would quote a robust standard error for the slope. The 6 minutes are far too generous for short trips, and fail about a third of the trips over 10 km. I would not drop anything, since 4/n flags rows even in faultless data, and here it would remove real long trips and make us look more precise than we are. Let us make the window grow with distance, and check on held-out trips that it is kept equally often for near and far customers.
"""

# %% [markdown]
r"""
You can now read what the residuals say. Next come the faults that they keep quiet about: [06 · Failure modes](06_failure_modes.ipynb).
"""
