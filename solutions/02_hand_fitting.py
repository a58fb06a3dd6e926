# %% [markdown]
r"""
# 02 · Fitting a line by hand

A courier has made four deliveries today. The next customer lives 3.5 km away and is on the phone: **how long will it take?** You have the log, a pencil and a ruler.

| distance $x$ (km) | 1 | 2 | 3 | 4 |
|---|---|---|---|---|
| duration $y$ (min) | 11 | 13 | 19 | 21 |

Make a guess now. By the middle of this lesson you will have the best answer that a line can give, from nothing but sums. You will be able to:

- fit a line with a ruler, and say how good it is;
- derive the least-squares slope and intercept, work them by hand and code them;
- spot three ways to misuse a good line: forcing it through zero, following it beyond the data, and reading it as a cause.

**About 90 minutes**, without the stretch exercise. Keep paper beside you. The data is made up or simulated, except where a source is named.
"""

# %%
import numpy as np

import olslab
from olslab import datasets, labs
from olslab.datasets import hand_fitting
from olslab.figures import hand_fitting as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## When the points are on a line

A line changes at one steady rate. So there is a test for a line that needs no plot: from each row to the next, divide the change in $y$ by the change in $x$. If that rate is the same every time, it is the slope $b_1$, and the fit is exact.
"""

# %% [markdown]
r"""
### Exercise: A steady rate

A courier times the trip from the van to a front door, for flats on different floors.

| floor $x$ | time $y$ (min) |
|--:|--:|
| 0 | 1 |
| 2 | 5 |
| 3 | 7 |
| 4 | 9 |

Find the three rates between neighbouring rows, the intercept, and the time that the line predicts for floor 7.
"""

# %% answer="steady_rate"
### BEGIN SOLUTION
steady_rate = {"rates": [2, 2, 2], "intercept": 1, "at_floor_7": 15}
### END SOLUTION

# %% [markdown]
r"""
Any two of those rows would have been enough, because two points fix a line. The slope is the rise over the run. For the intercept, stand on either point and walk back along the line to $x = 0$:

$$b_1 = \frac{y_2 - y_1}{x_2 - x_1}, \qquad b_0 = y_1 - b_1 x_1 .$$
"""

# %% [markdown]
r"""
### Exercise: The line through two points

Return `(intercept, slope)` of the line through $(x_1, y_1)$ and $(x_2, y_2)$. The two $x$ values differ, and either may be the larger. Through (0, 1) and (2, 5), the answer is `(1, 2)`.
"""


# %% answer="line_through"
def line_through(x1, y1, x2, y2):
    """Four numbers in; (intercept, slope) out."""
    ### BEGIN SOLUTION
    slope = (y2 - y1) / (x2 - x1)
    return y1 - slope * x1, slope
    ### END SOLUTION


# %% [markdown]
r"""
## When they are not: the ruler

Try the same test on today's log, and the rates are 2, 6 and 2 minutes per km. No line passes through all four points, and every pair of them tells a different story.

So lay a ruler across the plot, and shift it until the points fall evenly on both sides. Then read two points **on the ruler's edge**, far apart. Two points of the *data* would give you the luck of two deliveries. The ruler has already weighed all four.
"""

# %%
figures.ruler()

# %% [markdown]
r"""
### Exercise: Score the ruler line

The ruler line passes through (2, 14) and (6, 30). Find its slope and intercept. Then score it on the four deliveries, $x$ = 1, 2, 3, 4 and $y$ = 11, 13, 19, 21: give each residual $y - \hat y$, and the SSE.
"""

# %% answer="ruler_line"
### BEGIN SOLUTION
ruler_line = {"slope": 4, "intercept": 6, "residuals": [1, -1, 1, -1], "sse": 4}
### END SOLUTION

# %% [markdown]
r"""
Two above, two below, and equal misses: that looks hard to beat. The lab has a longer log, of twelve deliveries. **Predict:** how close to the least possible SSE can you get by eye? Drag A and B, and only then tick "Show least squares". Lastly, press "Through the end points".
"""

# %%
labs.ruler()

# %% [markdown]
r"""
**Explain:** why does the line through the two end points score so badly? And why does misreading B matter less when A and B are far apart?

The eye gets close, but two people get two lines, and neither knows when to stop. We want a recipe.

## First, the sign

Before you calculate a slope, predict its sign. It takes a second, and catches the worst slips.

A bar marks a mean: $\bar x$, "x bar", is the mean distance. Put a cross at the **point of means** $(\bar x, \bar y)$, and draw a rectangle from there to each point. Its area, with a sign, is $(x - \bar x)(y - \bar y)$. A trip that is both farther and slower than average votes for a rising line. So does one that is both nearer and quicker. In the other two corners the product is negative: a vote for a falling line.
"""

# %%
figures.votes()

# %% [markdown]
r"""
Add up the votes, and you have a sum that we shall meet again in a moment:

$$S_{xy} = \sum_i (x_i - \bar x)(y_i - \bar y).$$

The least-squares slope always has the sign of $S_{xy}$. The election is not a fair one: a point far from the cross has a far bigger rectangle.
"""

# %% [markdown]
r"""
### Exercise: Call the sign

For each plot below, is the least-squares slope `"positive"`, `"negative"` or `"zero"`? Calculate nothing: the dotted lines cross at the point of means. Plots A to D are made from your key.
"""

# %%
figures.sign_plots(my_key)

# %% answer="slope_signs"
### BEGIN SOLUTION
slope_signs = {}
for label, (across, up) in hand_fitting.sign_plots(my_key).items():
    vote = round(np.cov(across, up)[0, 1], 6)
    slope_signs[label] = "positive" if vote > 0 else "negative" if vote < 0 else "zero"
### END SOLUTION

# %% [markdown]
r"""
## Then, the size

We want the $b_0$ and $b_1$ with the least SSE. Two short steps find them.

**Step 1: the height.** Take any slope, and slide the line up by $d$. Every residual $r_i$ falls by $d$, so the SSE becomes

$$\sum_i (r_i - d)^2 = \sum_i r_i^2 \; - \; 2d \sum_i r_i \; + \; n d^2 .$$

For a small slide, $n d^2$ is tiny, and the middle term decides. If $\sum r_i$ is positive, sliding up helps; if it is negative, sliding down does. So the best line's residuals add up to zero.

Then the mean of the observations equals the mean of the predictions, $\bar y = b_0 + b_1 \bar x$. **The best line passes through the point of means.**
"""

# %% [markdown]
r"""
**Step 2: the tilt.** Pin the line at the point of means, and measure everything from the pin: $u_i = x_i - \bar x$ and $v_i = y_i - \bar y$. The line now predicts $b_1 u$ for $v$. Multiply out the square, and name the three sums:

$$\text{SSE} = \sum_i (v_i - b_1 u_i)^2 = \underbrace{\sum_i v_i^2}_{S_{yy}} \; - \; 2 b_1 \underbrace{\sum_i u_i v_i}_{S_{xy}} \; + \; b_1^2 \underbrace{\sum_i u_i^2}_{S_{xx}} .$$

That is a parabola in $b_1$, a slice through the bowl of lesson 01. At the bottom its derivative, $-2 S_{xy} + 2 b_1 S_{xx}$, is zero. So

$$\boxed{\; b_1 = \frac{S_{xy}}{S_{xx}}, \qquad b_0 = \bar y - b_1 \bar x \;}$$

The units agree: km × min over km² is minutes per km.
"""

# %% [markdown]
r"""
Here is the recipe on today's log, where $\bar x = 2.5$ and $\bar y = 16$.

| $x$ | $y$ | $x - \bar x$ | $y - \bar y$ | $(x - \bar x)(y - \bar y)$ | $(x - \bar x)^2$ |
|--:|--:|--:|--:|--:|--:|
| 1 | 11 | −1.5 | −5 | 7.5 | 2.25 |
| 2 | 13 | −0.5 | −3 | 1.5 | 0.25 |
| 3 | 19 | 0.5 | 3 | 1.5 | 0.25 |
| 4 | 21 | 1.5 | 5 | 7.5 | 2.25 |
| **sum** | | 0 | 0 | $S_{xy} = 18$ | $S_{xx} = 5$ |

The slope is 18 / 5 = 3.6 minutes per km, and the intercept is 16 − 3.6 × 2.5 = 7 minutes. The line predicts 10.6, 14.2, 17.8 and 21.4, which leaves residuals of 0.4, −1.2, 1.2 and −0.4. Their SSE is 3.2, so the ruler line is beaten.

And the customer at 3.5 km? Tell them 7 + 3.6 × 3.5 = **19.6 minutes**. How close was your guess?
"""

# %% [markdown]
r"""
### Exercise: Five points of your own

Below are five deliveries made from your key: $x$ in km, $y$ in minutes. Predict the slope's sign, then fit the line on paper, in a table like the one above. Finish with the five predictions, their residuals and the SSE.

Run the check as you go. It tells you the first step that is off, so one slip need not spoil the page.
"""

# %%
hand_fitting.five_deliveries(my_key)

# %% answer="five_points"
### BEGIN SOLUTION
km, minutes = hand_fitting.five_deliveries(my_key).to_numpy().T
u, v = km - km.mean(), minutes - minutes.mean()
tilt = (u @ v) / (u @ u)
five_points = {
    "x_mean": km.mean(),
    "y_mean": minutes.mean(),
    "sxy": u @ v,
    "sxx": u @ u,
    "slope": tilt,
    "intercept": minutes.mean() - tilt * km.mean(),
    "predictions": minutes.mean() + tilt * u,
    "residuals": v - tilt * u,
    "sse": np.sum((v - tilt * u) ** 2),
}
### END SOLUTION

# %% [markdown]
r"""
## From paper to code

Once by hand is enough. Each column of your table is one line of NumPy.
"""

# %% [markdown]
r"""
### Exercise: Fit any line

Return `(intercept, slope)` of the least-squares line. The $x$ values come in any order, and are not all equal.
"""


# %% answer="fit_line"
def fit_line(x, y):
    """x and y have shape (n,). Return (intercept, slope)."""
    ### BEGIN SOLUTION
    u, v = x - x.mean(), y - y.mean()
    slope = np.sum(u * v) / np.sum(u**2)
    return y.mean() - slope * x.mean(), slope
    ### END SOLUTION


# %% [markdown]
r"""
Now for real data, and a second opinion. In 1857 the statistician Ernst Engel published the budgets of Belgian working families. **Predict:** of each extra franc of income, how much went on food?
"""

# %%
datasets.about("engel")

# %%
households = datasets.engel()
income, food = households["income"].to_numpy(), households["food"].to_numpy()

slope, intercept = np.polyfit(income, food, deg=1)  # NumPy puts the slope first
print(f"np.polyfit: food = {intercept:.2f} + {slope:.4f} × income")
print("olslab.fit:", olslab.fit(income, food).coefficients)

# %%
figures.engel()

# %% [markdown]
r"""
Add a cell and run `fit_line(income, food)`. Your few lines should match both libraries. Watch the order, though: this course puts the intercept first, and `np.polyfit` puts it last.

Statisticians divide $S_{xy}$ by $n$, or by $n - 1$, and call it the **covariance** of $x$ and $y$. Do the same to $S_{xx}$, and you have the **variance** of $x$. The divisors cancel, so the slope is also covariance over variance. That tempts people to a one-liner.
"""

# %% [markdown]
r"""
### Exercise: Find the bug

A colleague's one-liner looked right on Engel's 235 households. On today's four deliveries it gives 4.8, not 3.6. Run the check to see the symptom, find the cause, and repair the function so that it returns the least-squares slope.

`np.var(x)` is the variance. `np.cov(x, y)` is a 2 × 2 table, with the covariance at `[0, 1]` and the variances of $x$ and $y$ on its diagonal.
"""


# %% answer="quick_slope"
def quick_slope(x, y):
    """x and y have shape (n,). Return the least-squares slope."""
    ### BEGIN SOLUTION
    #: return np.cov(x, y)[0, 1] / np.var(x)
    return np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    ### END SOLUTION


# %% [markdown]
r"""
That bug raises no error and gives a plausible number. Keep the feeling in mind, because the three misuses that follow are just as quiet.

## Misuse 1: forcing the line through zero

"A trip of 0 km takes 0 minutes, so drop the intercept." It sounds like physics. **Predict:** will the slope go up, go down or stay the same?
"""

# %%
figures.through_origin()

# %% [markdown]
r"""
Parking and finding the door take time at any distance. With no intercept to hold those minutes, the slope has to carry them, and it no longer says what a kilometre costs. Short trips are now predicted too low and long trips too high. Keep the intercept unless you know that it is zero, *and* the residuals show no such lean without it.
"""

# %% [markdown]
r"""
### Exercise: The best line through the origin

Find the $b_1$ with the least SSE for the model $\hat y = b_1 x$. Derive it by repeating step 2 with the pin at (0, 0), then code it.

To test your formula: (0, 1) and (2, 5) lie exactly on $y = 1 + 2x$, but through the origin their slope is 2.5.
"""


# %% answer="slope_through_origin"
def slope_through_origin(x, y):
    """x and y have shape (n,). Return one number."""
    ### BEGIN SOLUTION
    return np.sum(x * y) / np.sum(x**2)
    ### END SOLUTION


# %% [markdown]
r"""
## Misuse 2: following the line beyond the data

A line answers two kinds of question. Forwards: given $x$, what is $y$? Backwards: which $x$ takes the line to a given $y$?

$$\hat y = b_0 + b_1 x \qquad\qquad x = \frac{y - b_0}{b_1}$$

It will answer either for any number that you put in, with the same straight face.
"""

# %% [markdown]
r"""
### Exercise: Will the scanner last the shift?

A courier's scanner starts a ten-hour shift fully charged.

| time (hours) | 0 | 1 | 2 | 3 | 4 | 5 |
|---|---|---|---|---|---|---|
| charge (%) | 100 | 92 | 85 | 77 | 70 | 62 |

These points are so nearly straight that a shortcut will do: take the line through the first and the last. Find its slope, the charge that it predicts at 7 hours, and the time at which it reaches 0.
"""

# %% answer="battery_life"
### BEGIN SOLUTION
battery_life = {"slope": -7.6, "charge_at_7": 46.8, "hours_to_empty": 13.16}
### END SOLUTION

# %% [markdown]
r"""
Least squares gives nearly the same line, $99.86 - 7.54x$, and misses no reading by as much as half a point. Yet both of your predictions are **extrapolations**: they lie outside the five hours that were measured. The line says that the scanner will last the shift, but a good fit cannot show that the pattern goes on.
"""

# %%
figures.battery()

# %% [markdown]
r"""
With the battery we cannot tell which future is coming. With simulated data we can look. Here a line is fitted to the salaries of people in their first eight years of work, and then asked about a whole career.
"""

# %%
figures.salary()

# %% [markdown]
r"""
### Exercise: How far out on a limb?

The line will never warn you, so write the warning. For each value in `x_new`, return how far it lies outside the range of `x_seen`, as a multiple of that range's width. Values inside the range, or at its ends, get 0. `x_seen` is not sorted.

If `x_seen` runs from 2 to 6, a width of 4, then the values 1, 3 and 14 give 0.25, 0 and 2.
"""


# %% answer="overreach"
def overreach(x_seen, x_new):
    """x_seen has shape (n,) and x_new has shape (m,). Return shape (m,)."""
    ### BEGIN SOLUTION
    low, high = x_seen.min(), x_seen.max()
    return (np.maximum(low - x_new, 0) + np.maximum(x_new - high, 0)) / (high - low)
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Backwards is not the reverse

A week's log has $\bar x = 5$ km and $\bar y = 25$ minutes, with $S_{xx} = 50$, $S_{xy} = 150$ and $S_{yy} = 750$. One trip took 40 minutes. How far was it? Answer in two ways:

- `by_inverting`: fit minutes from distance as usual, and run that line backwards.
- `by_refitting`: swap the roles, fit distance from minutes, and run that line forwards. Its slope is `reverse_slope`.
"""

# %% answer="two_lines"
### BEGIN SOLUTION
two_lines = {"by_inverting": 10, "reverse_slope": 0.2, "by_refitting": 8}
### END SOLUTION

# %% [markdown]
r"""
The answers differ because least squares only counts misses in the quantity that it predicts. Inverting tells you at what distance trips take 40 minutes *on average*. Refitting gives the better guess for *this* trip: a slow trip is usually partly far and partly unlucky.
"""

# %% [markdown]
r"""
## Misuse 3: reading the slope as a cause

At a beach kiosk, each extra pair of sunglasses sold goes with several more ice creams sold. **Predict:** if the owner gives sunglasses away, what happens to the ice cream?
"""

# %%
figures.kiosk()

# %% [markdown]
r"""
Nothing. Heat sells both, and among days of the same temperature the slope is all but gone. A common cause of $x$ and $y$, like the heat, is called a **confounder**.

The line on the left is not wrong. If you only know the sunglasses sales, it predicts the ice creams well. But a slope tells you what to expect when you *see* a larger $x$, and not what happens when you *set* one. Correlation, the tendency of two things to move together, is not causation. The same plot could come from $x$ driving $y$, from $y$ driving $x$, or from a common cause. To tell which, you must know how the data came about.
"""

# %% [markdown]
r"""
### Exercise: What drives what?

Each of these has a clearly positive slope. Choose the best explanation: `"x drives y"`, `"y drives x"` or `"common cause"`.

| item | each point is | $x$ | $y$ |
|---|---|---|---|
| practice 1 | a day | umbrellas sold in town | average delivery time |
| practice 2 | an order | "where is it?" calls from the customer | minutes late |
| A | an order | size of the apology voucher | minutes late |
| B | a day | road salt spread by the council | the depot's heating bill |
| C | a test run | load put in the van, chosen by rolling dice | fuel used |
| D | a town | number of bakeries | number of parcels lost |
"""

# %% answer="what_drives_what"
### BEGIN SOLUTION
what_drives_what = {
    "practice 1": "common cause",
    "practice 2": "y drives x",
    "A": "y drives x",
    "B": "common cause",
    "C": "x drives y",
    "D": "common cause",
}
### END SOLUTION

# %% [markdown]
r"""
## What to remember

- The least-squares line passes through the point of means, with slope $S_{xy} / S_{xx}$.
- Predict the sign first. Far points have the biggest votes.
- Without an intercept, the slope absorbs whatever the intercept would have held.
- A good fit speaks only for the range of $x$ that it has seen.
- A slope says what goes with what. It does not say what causes what.
"""

# %% [markdown]
r"""
### In your own words

A manager has your line, minutes = 7 + 3.6 × km, fitted to trips of 1 to 4 km. They write:

> The 7 is nonsense, since 0 km takes no time, so please refit without it. Then quote our new customer, 40 km down the motorway.

Reply in four to six sentences. Say what the 7 and the 3.6 mean, what dropping the 7 would do, and what you would do about the quote.

=== BEGIN MARK SCHEME ===

One point each:

- Reads both coefficients with units: about 7 minutes that do not depend on distance, and 3.6 minutes for each extra km.
- Says that without the intercept the slope rises to absorb it, so that short trips are predicted too low and long ones too high.
- Names 40 km as an extrapolation far beyond 1 to 4 km, with a reason why the line may not hold there, such as motorway speeds.
- Proposes something sound, such as timing some long trips first, and does not offer 151 minutes as reliable.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="reply_to_manager" points=4
r"""
Each extra kilometre adds about 3.6 minutes, and the 7 minutes are what every delivery costs whatever its length: loading, parking and finding the door. If we drop them, the slope has to absorb them, so we would promise too little time for short trips and too much for long ones. The line gives 151 minutes for 40 km, but I would not quote that. It has only seen town trips of 1 to 4 km, and a van covers a kilometre of motorway much faster. Let us time a few long runs first, and use a route planner until then.
"""

# %% [markdown]
r"""
Two sums were enough for one feature. Deliveries also depend on parcels and on rain, and for that we need matrices, and some care about how a computer handles them. Next: [03 · Closed form against solve](03_closed_form_vs_solve.ipynb).
"""
