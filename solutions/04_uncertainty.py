# %% [markdown]
r"""
# 04 · Uncertainty

A new depot has logged its first 30 deliveries, and the fit says that rain adds 2.03 minutes. The couriers want a rain allowance. The manager asks: **is that 2 real, or just luck?** Meanwhile a customer 6 km away wants more than a best guess. **What window can you promise?**

Both need a "give or take". You will be able to:

- work out how far a coefficient may be from the truth, and say what that rests on;
- read an interval, a p-value and R², and catch them being misread;
- give a window for one delivery, and get an interval when no formula applies.

**About 90 minutes**, without the three stretch exercises. You need no statistics. The data is made up or simulated, except where a source is named.
"""

# %%
import numpy as np
from scipy import stats

import olslab
from olslab import datasets, labs
from olslab.datasets import uncertainty
from olslab.figures import uncertainty as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
Here is the fit: the intercept, and then the minutes for each km, for each parcel and for rain.
"""

# %%
X, y = uncertainty.log()  # the columns are km, parcels and rain
depot = olslab.fit(X, y)
depot.coefficients.round(2)

# %% [markdown]
r"""
## A truth to recover

To be wrong, you need something to be wrong about. Suppose that the world has true coefficients $\beta$ (beta), and adds **noise** $\varepsilon$ (epsilon) to each trip: red lights, a slow lift.

$$y = A\beta + \varepsilon$$

Our $b$ is an **estimate** of $\beta$. This depot is simulated, so we can peek: $\beta$ is (8, 3, 1.5, 4). The noise has a **standard deviation**, or root mean square distance from its average, of $\sigma = 3$ minutes.
"""

# %%
figures.noise()

# %% [markdown]
r"""
The picture shows distance alone, but the idea holds for any features. It makes four assumptions, and this lesson stands on them.

1. **The form is right:** whatever the features, the noise averages zero.
2. **Independence:** one trip's noise tells you nothing about another's.
3. **Equal spread:** $\sigma$ is the same for every trip.
4. **Normal noise:** it follows the bell curve, also called Gaussian, which puts 95 % of values within $1.96\sigma$ of the average.

Now do what no real depot can: deliver the same 30 orders 1000 times, with fresh noise, and refit each time. **Predict:** which coefficient will wobble more, distance or rain?
"""

# %%
figures.wobble()

# %% [markdown]
r"""
These are **histograms**: each bar counts the reruns that gave about that value. Both are centred on the truth, so least squares is **unbiased**. But you only ever get one log, or **sample**, and ours put rain at half of its true value.

The standard deviation of such a histogram is the coefficient's **standard error** (SE). Our job is to find it from one log, with no peeking.
"""

# %% [markdown]
r"""
## How loud is the noise?

We cannot see the noise, but the residuals are its stand-ins. So the mean of their squares should estimate the noise's **variance**, $\sigma^2 = 9$. **Predict:** for lines through five deliveries, will it be right on average, too high or too low?
"""

# %%
five_trips = np.array([[1.0], [3.0], [5.0], [7.0], [9.0]])
mean_sse = np.mean([rerun.sse for rerun in uncertainty.reruns(five_trips, times=4000)])
print(f"on average, SSE / 5 = {mean_sse / 5:.1f} and SSE / 3 = {mean_sse / 3:.1f}")

# %% [markdown]
r"""
Too low, because the line has leaned towards the noise. Through two points it would leave no residual at all. Each of the $p + 1$ normal equations ties down one residual, so only $n - p - 1$ are free: here 3. These are the **degrees of freedom** (df). Divide by them, and you have our estimate of $\sigma$, the **residual standard error**:

$$\text{RSE} = \sqrt{\frac{\text{SSE}}{n - p - 1}} .$$
"""

# %% [markdown]
r"""
### Exercise: Estimate the noise

Return the RSE of a fit that has `p` features and an intercept.
"""


# %% answer="residual_standard_error"
def residual_standard_error(y, y_hat, p):
    """y and y_hat have shape (n,). Return one number."""
    ### BEGIN SOLUTION
    return np.sqrt(np.sum((y - y_hat) ** 2) / (len(y) - p - 1))
    ### END SOLUTION


# %%
print(f"RSE {depot.rse:.2f} minutes; average miss {np.abs(depot.residuals).mean():.2f} minutes")

# %% [markdown]
r"""
The RSE is close to the true 3. It is often called the average miss, but it is a root mean square, which large misses pull up.

## From noise to standard errors

Write the closed form as $b = W y$, with $W = (A^\top A)^{-1} A^\top$. Since $WA = I$,

$$b = W (A\beta + \varepsilon) = \beta + W\varepsilon .$$

So each estimate is the truth plus a weighted sum of the noise. The noise averages zero, which is why least squares is unbiased.
"""

# %% [markdown]
r"""
One fact does the rest: **the variances of independent things add.** A weight $w$ turns a variance of $\sigma^2$ into $w^2 \sigma^2$. So $b_j$ has variance $\sigma^2 \sum_i W_{ji}^2$, and that sum is entry $j$ on the diagonal of

$$W W^\top = (A^\top A)^{-1} A^\top A \, (A^\top A)^{-1} = (A^\top A)^{-1} .$$

Take the root, and put the RSE in the place of $\sigma$:

$$\boxed{\; \text{SE}(b_j) = \text{RSE} \times \sqrt{\left[(A^\top A)^{-1}\right]_{jj}} \;}$$
"""

# %% [markdown]
r"""
### Exercise: Standard errors

Fit by the normal equations, and return the standard error of every coefficient, the intercept's first. `X` has no column of ones. The cases have small condition numbers, so `np.linalg.inv` is safe, and `np.diag` takes a matrix's diagonal.

You may call your `residual_standard_error`. Lesson 03's functions live in another notebook, so copy in what you need.
"""


# %% answer="standard_errors"
def standard_errors(X, y):
    """X has shape (n, p) and y has shape (n,). Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    A = np.column_stack([np.ones(len(X)), X])
    inverse = np.linalg.inv(A.T @ A)
    r = y - A @ inverse @ A.T @ y
    return np.sqrt(r @ r / (len(y) - A.shape[1]) * np.diag(inverse))
    ### END SOLUTION


# %% [markdown]
r"""
Does one log really know how a thousand would wobble?
"""

# %%
estimates = [rerun.coefficients for rerun in uncertainty.reruns(X, times=1000)]
print("from our one log:", depot.standard_errors.round(2))
print("from 1000 reruns:", np.std(estimates, axis=0).round(2))

# %% [markdown]
r"""
It does, nearly. With one feature, the formula for the slope boils down to

$$\text{SE}(b_1) = \frac{\text{RSE}}{\sqrt{S_{xx}}} .$$

So you need less noise, a wider spread of $x$, or more rows. Rain wobbles because it only runs from 0 to 1. And rows come dear: $S_{xx}$ grows like $n$, so halving a standard error takes four times as many.
"""

# %% [markdown]
r"""
## Why least squares?

Could another way of fitting wobble less? Try three on 20 deliveries: join the end points; join the means of the near half and the far half; or use least squares.
"""

# %%
figures.three_rules()

# %% [markdown]
r"""
Least squares wins, and that is no accident. Each rule is unbiased, and each is a weighted sum of the $y$ values. The **Gauss–Markov theorem** says that under assumptions 1 to 3, no such rule has a smaller standard error than least squares. It needs no bell curve. Nor does it promise anything about other kinds of rule, and lesson 08 has some that can do better.
"""

# %% [markdown]
r"""
Assumption 4 gives a second reason. Ask of any candidate line: if this were the truth, how plausible would our log be? The bell's height, or **density**, at a residual $r$ is

$$f(r) = \frac{1}{\sigma\sqrt{2\pi}} \exp\left(-\frac{r^2}{2\sigma^2}\right).$$

For independent trips the heights multiply, and their product is the line's **likelihood**. Multiplying exponentials adds their exponents, so it is a constant times $\exp(-\text{SSE} / 2\sigma^2)$. **The most likely line is the one with the least SSE.**
"""

# %%
figures.likelihoods()

# %% [markdown]
r"""
The square in "least squares" is the square in the bell. On the right is the likelihood of each slope, for nine deliveries of which one was very late. Believe in Laplace's noise instead, whose exponent holds $|r|$, and the same data favours another slope. Least squares is **maximum likelihood** only for independent normal noise of equal spread.
"""

# %% [markdown]
r"""
### Exercise: How likely is this line?

Return the natural logarithm of the likelihood of these residuals, for normal noise with standard deviation `sigma`. Keep the constant. It must work even when the likelihood itself is too small for float64, so simplify on paper first.
"""


# %% answer="log_likelihood"
def log_likelihood(residuals, sigma):
    """residuals has shape (n,) and sigma is positive. Return one number."""
    ### BEGIN SOLUTION
    constant = -len(residuals) * np.log(sigma * np.sqrt(2 * np.pi))
    return constant - np.sum(residuals**2) / (2 * sigma**2)
    ### END SOLUTION


# %% [markdown]
r"""
## Intervals

The reruns formed a bell too, so an estimate lands within about 2 standard errors of the truth 95 % of the time. The range "estimate ± 2 SE" should then catch the truth as often. The share of samples in which it does is its **coverage**. **Predict:** with five deliveries, will the coverage be 95 %? Choose "± 2 SE", and draw 1000.
"""

# %%
labs.missed_intervals()

# %% [markdown]
r"""
**Explain:** what moves from sample to sample, the truth or the interval? Could you tell, from inside one sample, that its interval had missed?

"± 2 SE" covers only 86 %. The SE is itself an estimate, and with few rows it is sometimes far too small. So the gap between estimate and truth, counted in those SEs, follows a curve with fatter tails than the bell: the **t distribution**. An area under the curve is a share of samples.
"""

# %%
figures.t_curves()

# %% [markdown]
r"""
The cure is to reach farther. Take the $t^*$ that leaves 95 % of the area between $-t^*$ and $t^*$. Then $b \pm t^* \times \text{SE}$ is a **95 % confidence interval**.

| degrees of freedom | 2 | 3 | 4 | 5 | 10 | 26 | 1000 |
|---|---|---|---|---|---|---|---|
| $t^*$ | 4.30 | 3.18 | 2.78 | 2.57 | 2.23 | 2.06 | 1.96 |

The 95 % is the recipe's track record. Any one interval has either caught the truth or missed it.
"""

# %% [markdown]
r"""
### Exercise: What is an hour of study worth?

Five trainee couriers studied for 1, 2, 4, 5 and 6 hours, and scored 45, 50, 75, 80 and 95 in the route test. The fitted slope is 10.06 points per hour, with SSE = 29.94 and $S_{xx}$ = 17.2. Work out the slope's 95 % confidence interval, with a calculator and the table above.
"""

# %% answer="hours_studied"
### BEGIN SOLUTION
hours_studied = {"df": 3, "rse": 3.16, "se": 0.76, "interval": [7.6, 12.5]}
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Find the bug

A colleague has replaced the table with SciPy: `stats.t.ppf(q, df)` is the value that has a share `q` of the area to its left. Yet in simulations their 95 % intervals cover only 90 %. Repair the function, for any `level` between 0 and 1.
"""


# %% answer="t_interval"
def t_interval(estimate, se, df, level):
    """Return (low, high). A level of 0.95 asks for 95 % coverage."""
    ### BEGIN SOLUTION
    #: t_star = stats.t.ppf(level, df)
    #: return estimate - t_star * se, estimate + t_star * se
    t_star = stats.t.ppf((1 + level) / 2, df)
    return estimate - t_star * se, estimate + t_star * se
    ### END SOLUTION


# %% [markdown]
r"""
Now for a blind test, on somebody else's simulator. scikit-learn's `make_regression` picks a secret slope, uses an intercept of 0, and adds noise with $\sigma = 10$. Can we recover all three from 5000 rows?
"""

# %%
from sklearn.datasets import make_regression

X_big, y_big, secret = make_regression(5000, n_features=1, noise=10, random_state=12, coef=True)
big = olslab.fit(X_big, y_big)
print(f"secret slope {secret:.2f}; RSE {big.rse:.2f}")
uncertainty.report(big, ["intercept", "slope"])

# %% [markdown]
r"""
The slope's interval, 14.27 to 14.82, holds the secret 14.52. The intercept came out as −0.17, but its interval holds 0, and the RSE is close to 10. That leaves the columns `t` and `p`, and the manager's question.

## Could it be luck?

A **t test** plays the sceptic. Suppose that rain has no effect at all; this is the **null hypothesis**. Then $t = b / \text{SE}$ is pure luck, and follows the t distribution. The **p-value** is the chance that luck alone gives a $t$ at least as far from 0 as ours, on either side. (This p has nothing to do with the number of features.)
"""

# %%
figures.tails()

# %% [markdown]
r"""
SciPy gives the area to the left of a value as `stats.t.cdf`, and the area to its right as `stats.t.sf`. They add up to 1, so one of them looks redundant. **Predict:** will these two lines agree?
"""

# %%
print(1 - stats.t.cdf(12, df=200))
print(stats.t.sf(12, df=200))

# %% [markdown]
r"""
The left area is so near 1 that 16 digits cannot hold the difference. `sf` works on the tail itself, and lasts until about $10^{-308}$. The blind test's slope, with $t = 102.89$, is beyond even that. Its p of 0 means "too small to store", never "impossible".
"""

# %% [markdown]
r"""
### Exercise: Both tails

Return the two-sided p-value of `t`, with `df` degrees of freedom. `t` may be negative. Your answer must have six correct digits even when it is as small as $10^{-100}$.
"""


# %% answer="p_value"
def p_value(t, df):
    """Two numbers in; one number out."""
    ### BEGIN SOLUTION
    return 2 * stats.t.sf(abs(t), df)
    ### END SOLUTION


# %% [markdown]
r"""
Now you can read every column of the depot's report.
"""

# %%
uncertainty.report(depot)

# %% [markdown]
r"""
By custom, p < 0.05 is called **significant**. That happens exactly when the 95 % interval leaves out 0. Rain has p = 0.11, and many a report would conclude that rain has no effect. We know that it adds 4 minutes! **Not significant does not mean zero.** The interval is more honest: anything from −0.5 to 4.5 fits this log.

The opposite error is as easy. **Predict:** offer the model 100 columns of random numbers, one at a time. How many will be significant?
"""

# %%
junk = np.random.RandomState(0).normal(size=(100, 30))
tries = [olslab.fit(np.column_stack([X, column]), y) for column in junk]
hits = sum(abs(one.slopes[-1] / one.standard_errors[-1]) > 2.06 for one in tries)  # t* for 25 df
print(f"{hits} of 100 junk columns are significant")

# %% [markdown]
r"""
About one in twenty, which is just what 0.05 means. Try enough columns, report the winners, and you will always have a discovery.

A p-value is the chance of such data if there is no effect. It is **not the chance that there is no effect**, nor the chance that there is one. Nor does significant mean important: with enough rows, any trifle is significant. So read the interval.
"""

# %% [markdown]
r"""
### Exercise: A haul of discoveries

How many discoveries are false? An analyst tests 200 columns. In truth 180 are useless. The other 20 matter, and each has an even chance of reaching p < 0.05. How many useless columns should you expect to reach it? What share of the significant columns is then useless?

Another analyst tests just 20 columns, all useless and independent. What is the chance that at least one is significant? The chances of independent events multiply, so start with the chance that none is.
"""

# %% answer="false_alarms"
### BEGIN SOLUTION
false_alarms = {"false_hits": 9, "share_false": 0.47, "at_least_one": 0.64}
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Read the trials

Suppose that the depot has tried six changes, such as new trolleys. A change pays its way if it saves 2 minutes a delivery. Which verdict does each trial's interval support? A to D are made from your key, and a verdict may come up twice.

| verdict | Does it save time? | Does it pay its way? |
|---|---|---|
| `"worth it"` | yes | yes |
| `"real but small"` | yes | no |
| `"small if any"` | cannot tell | no |
| `"too early to say"` | cannot tell | cannot tell |
"""

# %%
figures.trials(my_key)

# %% answer="read_the_trials"
### BEGIN SOLUTION
read_the_trials = {}
for label, (least, most) in uncertainty.trials(my_key).items():
    if most < 2:
        read_the_trials[label] = "real but small" if least > 0 else "small if any"
    else:
        read_the_trials[label] = "worth it" if least > 2 else "too early to say"
### END SOLUTION

# %% [markdown]
r"""
## How much does the model explain?

With no features, your best prediction is the mean, $\bar y$. Its squared misses add up to the **total sum of squares** (TSS). A model leaves only the SSE, which other books call RSS. The share that is gone is

$$R^2 = 1 - \frac{\text{SSE}}{\text{TSS}} .$$

For the five trainees, that is 1 − 29.94 / 1770 = 0.983.
"""

# %%
figures.two_sums()

# %% [markdown]
r"""
### Exercise: R² of any predictions

Return $R^2$. The predictions can come from anywhere, not only from least squares. They may all be too high, or be worse than the mean, and then $R^2$ can be negative.
"""


# %% answer="r_squared"
def r_squared(y, y_hat):
    """y and y_hat have shape (n,). Return one number."""
    ### BEGIN SOLUTION
    return 1 - np.sum((y - y_hat) ** 2) / np.sum((y - y.mean()) ** 2)
    ### END SOLUTION


# %% [markdown]
r"""
The blind test's model is exactly right, and its $R^2$ is only 0.68. The rest is noise. Can more columns do better? **Predict:** add 20 junk columns to the depot's model. What happens to $R^2$ on its own 30 rows, and on 5000 new ones? scikit-learn's `r2_score` will keep the score.
"""

# %%
from sklearn.metrics import r2_score

X_later, y_later = uncertainty.log(5000, seed=1)
junk_later = np.random.RandomState(1).normal(size=(20, 5000))
for extra in (0, 20):
    padded = olslab.fit(np.column_stack([X, *junk[:extra]]), y)
    own = r2_score(y, padded.fitted)
    new = r2_score(y_later, padded.predict(np.column_stack([X_later, *junk_later[:extra]])))
    print(f"{extra:2} junk columns: R² is {own:.2f} on its own rows, and {new:.2f} on new rows")

# %% [markdown]
r"""
On its own rows $R^2$ can never fall, since the fit is free to ignore a new column. That gain is memorised noise. When what remains is noise, no feature can raise $R^2$ on new data. So a low $R^2$ need not mean a wrong model, nor a high one a right model.

## A window for the customer

Go back to one feature, and to a customer at distance $x_0$. The fitted line can be off in height, like any mean of $n$ noisy values. It can also be off in slope, which matters more the farther $x_0$ is from $\bar x$. The two variances add:

$$\text{SE}_\text{line}^2 = \frac{\text{RSE}^2}{n} + (x_0 - \bar x)^2 \, \frac{\text{RSE}^2}{S_{xx}} .$$

Then $\hat y \pm t^* \times \text{SE}_\text{line}$ is a 95 % confidence interval at $x_0$. **Predict:** what share of later deliveries will land inside it?
"""

# %%
figures.two_bands()

# %% [markdown]
r"""
Nowhere near 95 %. That band is for the *average* trip of each distance. One customer gets one trip, with its own fresh noise, and that variance must be added too:

$$\text{SE}_\text{one}^2 = \text{SE}_\text{line}^2 + \text{RSE}^2 .$$

The result, $\hat y \pm t^* \times \text{SE}_\text{one}$, is a **prediction interval**. More data shrinks the confidence band towards nothing. The prediction band never shrinks below the noise.
"""

# %% [markdown]
r"""
### Exercise: Which interval?

Does each question need the interval for a `"coefficient"`, for the `"average"` trip of one kind, or for a `"single"` trip?

| item | question |
|---|---|
| practice 1 | My parcel has just left the depot. When will it be here? |
| practice 2 | How much longer does a trip take for each extra km? |
| A | We will make the same 8 km run 2000 times next year. How many minutes per run should the budget allow? |
| B | This morning's 5 km trip took 38 minutes. Is that unusual enough to look into? |
| C | We want to charge for the time that one more parcel adds. How much is it? |
| D | The shop shuts in 35 minutes. Can I count on this last van getting there? |
"""

# %% answer="which_interval"
### BEGIN SOLUTION
which_interval = {
    "practice 1": "single",
    "practice 2": "coefficient",
    "A": "average",
    "B": "single",
    "C": "coefficient",
    "D": "single",
}
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Promise a window

Fit a line to `x` and `y`, and return the 95 % prediction interval for one new delivery at `x_new`, which is $x_0$ above. You may call your `t_interval`, and you have earned a library for the fitting: `olslab.fit(x, y)` has `.intercept`, `.slopes[0]`, `.rse` and `.df`.
"""


# %% answer="prediction_interval"
def prediction_interval(x, y, x_new):
    """x and y have shape (n,), and x_new is one number. Return (low, high)."""
    ### BEGIN SOLUTION
    line = olslab.fit(x, y)
    sxx = np.sum((x - x.mean()) ** 2)
    se_one = line.rse * np.sqrt(1 + 1 / len(x) + (x_new - x.mean()) ** 2 / sxx)
    y_hat, reach = line.intercept + line.slopes[0] * x_new, stats.t.ppf(0.975, line.df) * se_one
    return y_hat - reach, y_hat + reach
    ### END SOLUTION


# %% [markdown]
r"""
The same idea works with several features. Our customer is 6 km away, with two parcels, on a dry day.
"""

# %%
uncertainty.windows(depot, [[6, 2, 0]]).round(1)

# %% [markdown]
r"""
So promise **about 23 to 36 minutes**. With the interval for the average, you would be wrong more often than right.

## The bootstrap

Every formula so far leans on the four assumptions. The **bootstrap** imitates our reruns instead, with the log standing in for the world. Draw $n$ of its rows at random, putting each back, so that some come twice and some not at all. Refit on this **resample**, repeat 1000 times, and keep the middle 95 % of the slopes.

**Predict:** on Engel's real households, from lesson 02, will the bootstrap agree with the formula?
"""

# %%
datasets.about("engel")

# %%
figures.engel_bootstrap()

# %% [markdown]
r"""
It is more than three times as wide. Rich households differ far more than poor ones in what they spend on food, so assumption 3 is false, and the formula never noticed. The bootstrap needs neither equal spread nor a bell. It does still need independent rows, and enough of them to stand in for the world.
"""

# %% [markdown]
r"""
### Exercise: Pull yourself up

The dice have been rolled for you: each row of `rows` lists the indices of one resample, such as `[0, 0, 2]`. Fit a line to each resample, and return the two ends of the middle 95 % of the slopes. Use `np.percentile(values, q)`, which gives the value that has `q` per cent of them below it.
"""


# %% answer="bootstrap_interval"
def bootstrap_interval(x, y, rows):
    """x and y have shape (n,). rows holds integers, in shape (resamples, n). Return (low, high)."""
    ### BEGIN SOLUTION
    slopes = [np.polyfit(x[picked], y[picked], deg=1)[0] for picked in rows]
    return np.percentile(slopes, [2.5, 97.5])
    ### END SOLUTION


# %% [markdown]
r"""
## And the rain?

Thirty deliveries could not settle it, but they can tell us what would. To shrink ± 2.5 minutes to ± 1 takes about $2.5^2$ times as many rows, or nearly 200. Lesson 03's log has 200.
"""

# %%
uncertainty.report(olslab.fit(*uncertainty.log(200, seed=0))).loc[["rain"]]

# %% [markdown]
r"""
The couriers were right.

## What to remember

- A coefficient comes from one sample. Its standard error says how far it would scatter over others.
- Use $t^*$, with $n - p - 1$ degrees of freedom. The 95 % belongs to the recipe.
- A p-value is neither the chance of no effect nor the size of one. Report the interval.
- $R^2$ compares a model with the mean. It does not say whether the model is right.
- One delivery needs a prediction interval, which includes its own noise.
- The formulas assume the right form, and independent, normal noise of equal spread.
"""

# %% [markdown]
r"""
### In your own words

The manager has seen only the table for the first 30 deliveries, and writes:

> Rain has p = 0.11, so there's only an 11 % chance that it matters. No allowance. And since the average 6 km trip is pinned down to ± 2 minutes, we'll promise every such customer ± 2 minutes.

Reply in four to six sentences. Put both claims right, and say what you would do next.

=== BEGIN MARK SCHEME ===

One point each:

- Reads the p-value correctly: how often an estimate this far from 0 would arise if rain had no effect, and not the chance that rain does or does not matter.
- Uses the interval, about −0.5 to 4.5 minutes, to say that the log fits both no effect and a large one.
- Separates the average trip from one trip: a promise needs the prediction interval, about ± 7 minutes, since each trip has its own noise.
- Proposes logging more deliveries to settle the rain, or names an assumption to check before trusting the intervals.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="reply_about_rain" points=4
r"""
The 0.11 says that if rain had no effect, about one log in nine would still show an estimate this far from zero; it is not the chance that rain matters. Our interval runs from −0.5 to 4.5 minutes, so we can rule out neither no effect nor a large one. About 200 deliveries would narrow that to ± 1 minute, so let us keep logging before we decide. The ± 2 minutes is for the average of many such trips, while each customer gets one trip with its own luck. For that we need the prediction interval, about ± 7 minutes, and more data will hardly shrink it.
"""

# %% [markdown]
r"""
On Engel's households the formula gave a tidy interval, and it was wrong. Nothing in a table of coefficients would have told you. The residuals would. Next: [05 · Residual diagnostics](05_residual_diagnostics.ipynb).
"""
