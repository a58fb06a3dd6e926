# %% [markdown]
r"""
# 01 · The geometry of least squares

Welcome to the depot. Each time a van leaves, we tell the customer how many minutes it will take, and the two shifts cannot agree on the rule. The day shift allows 5 minutes, plus 4 for each km. The night shift allows 20, plus 2 for each km. Here is Monday's log.

| distance $x$ (km) | 1 | 2 | 4 | 6 | 8 | 9 |
|---|---|---|---|---|---|---|
| duration $y$ (min) | 14 | 20 | 21 | 34 | 33 | 40 |

**Which shift has the better rule? And is there a rule that nobody can beat?** Three pictures will settle it: a square, a bowl and a right angle. You will be able to:

- score any line by its residuals, and dodge two NumPy traps that falsify the score;
- see the best fit as the bottom of a bowl, and as a shadow on a plane;
- say what least squares guarantees, what it does not, and what "linear" really means.

**About 90 minutes**, without the three stretch exercises. The data is made up or simulated, except where a source is named.
"""

# %%
import numpy as np

import olslab
from olslab import datasets, labs
from olslab.datasets import geometry
from olslab.figures import geometry as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## Points and lines

Put the feature, distance, along the bottom, and the target, duration, up the side. Each delivery becomes a point, and each rule a straight line. **Predict:** by eye, which shift has the better line?
"""

# %%
figures.dispute()

# %% [markdown]
r"""
Both rules have the same form, and differ only in their two coefficients:

$$\hat y = b_0 + b_1 x .$$

The **intercept** $b_0$ is the prediction at $x = 0$: loading, parking, finding the door. It has the unit of $y$. The **slope** $b_1$ is what one more unit of $x$ adds to the prediction. It is a rate, here in minutes *per* km. Always say the units: "4" means nothing, but "4 minutes per km" is a van in traffic.
"""

# %%
figures.anatomy()

# %% [markdown]
r"""
### Exercise: The same rule in other units

The night shift's rule is minutes = 20 + 2 × km. How many minutes does it add for a detour of 3 km?

The couriers' scanners work in seconds and metres. What intercept and slope give the same rule there?
"""

# %% answer="rule_in_new_units"
### BEGIN SOLUTION
rule_in_new_units = {"detour": 6, "intercept": 1200, "slope": 0.12}
### END SOLUTION

# %% [markdown]
r"""
## The misses

For the 2 km trip, the day shift promised 13 minutes. It took 20. That miss of +7 minutes is a **residual**: observed minus predicted,

$$r = y - \hat y .$$

Residuals run straight up and down, not by the shortest way to the line. We knew the distance when the van left. It is only the minutes that we got wrong.
"""

# %%
figures.misses()

# %% [markdown]
r"""
### Exercise: Residuals

Given the observed values `y` and the predictions `y_hat`, return the residual of each delivery, with its sign.
"""


# %% answer="residuals"
def residuals(y, y_hat):
    """y and y_hat have shape (n,). Return shape (n,)."""
    ### BEGIN SOLUTION
    return y - y_hat
    ### END SOLUTION


# %% [markdown]
r"""
## First picture: the square

To name a winner, we must boil six residuals down to one score. The obvious way is to add them up, and see who is nearest to zero. Let us give the shifts a lazy rival, which ignores the distance and always says 27 minutes.

**Predict:** which of the three wins?
"""

# %%
km = np.array([1.0, 2, 4, 6, 8, 9])
minutes = np.array([14.0, 20, 21, 34, 33, 40])

promises = {"day": 5 + 4 * km, "night": 20 + 2 * km, "lazy": 27 + 0 * km}
for rule, promised in promises.items():
    print(rule, "rule: the residuals add up to", minutes.sum() - promised.sum())

# %% [markdown]
r"""
The lazy rule gets a perfect score. It is 13 minutes out on the shortest trip and 13 out the other way on the longest, and the two cancel. The two customers would not agree that they do.

The signs have to go. So draw a square on each residual, and add up the areas. That is the **sum of squared errors**, "error" being one more word for a residual. Lower is better.

$$\text{SSE} = \sum_i (y_i - \hat y_i)^2 .$$

The $\sum_i$ says "add this up over every delivery $i$".
"""

# %%
figures.squares("day shift", "night shift")

# %% [markdown]
r"""
**The day shift wins, with 116 against 146.** The lazy rule scores 508, and is last, as it deserves.

The SSE grows with the number of deliveries, $n$, and nobody can picture a square minute. So we often report the **root mean squared error**, $\text{RMSE} = \sqrt{\text{SSE}/n}$. It is a typical miss, in the unit of $y$: 4.4 minutes for the day shift.
"""

# %% [markdown]
r"""
### Exercise: The sum of squared errors

Return the SSE of the predictions `y_hat`. Afterwards, add a cell and try `sse(minutes, 5 + 4 * km)`: it should match the figure.
"""


# %% answer="sse"
def sse(y, y_hat):
    """y and y_hat have shape (n,). Return one number."""
    ### BEGIN SOLUTION
    return np.sum((y - y_hat) ** 2)
    ### END SOLUTION


# %% [markdown]
r"""
Why squares, when we could just drop the signs and add the sizes, $|r|$? Here are both scores on the simplest problem there is: choosing one time to promise for all six trips.
"""

# %%
figures.two_scores()

# %% [markdown]
r"""
Sizes can leave you without a winner: here every promise from 21 to 33 minutes ties. Squares give a smooth curve with one lowest point, and it is an old friend: 27 is the mean of the six durations.

Choosing the coefficients with the least SSE is called **least squares**. It hates big misses: one of 10 minutes costs as much as a hundred of 1 minute. That is a choice, not a law, and it lets one wild point pull a line a long way.
"""

# %% [markdown]
r"""
Your turn, in a lab with Tuesday's seven deliveries. Drag the line by its handles, and shrink the squares as far as you can before you press "Snap to least squares".

**Predict:** how many of the points will the best line pass through?
"""

# %%
labs.residual_squares()

# %% [markdown]
r"""
**Explain:** why does it pay to move the line off a point that it hits, towards one that it misses badly? Compare what a square gains when its side goes from 0 to 1 with what it loses from 6 to 5.

## Two ways to get the score wrong

Scoring takes one line of NumPy, and that line can go wrong with no error message. Here is a perfect set of predictions. The only oddity is that the observed values come as a column, of shape (3, 1), as double brackets would take them from a DataFrame.

**Predict:** what does the subtraction print?
"""

# %%
observed = np.array([[14], [20], [21]])
predicted = np.array([14, 20, 21])
observed - predicted

# %% [markdown]
r"""
Nine numbers, where we wanted three zeros. Broadcasting stretched the column sideways and the row downwards, and took every prediction from every observation. Shape (n, 1) minus shape (n,) is shape (n, n). Sum or average that, and the evidence disappears into one plausible number.
"""

# %% [markdown]
r"""
### Exercise: Find the bug in the shapes

This function should return the average size of a miss, and it has been slandering good predictions. Run the check to see the symptom, then repair it. Either input, or both, may arrive as a column.
"""


# %% answer="average_miss"
def average_miss(y, y_hat):
    """y and y_hat each have shape (n,) or (n, 1). Return the mean of the n sizes |r|."""
    ### BEGIN SOLUTION
    #: return np.mean(np.abs(y - y_hat))
    return np.mean(np.abs(y.ravel() - y_hat.ravel()))
    ### END SOLUTION


# %% [markdown]
r"""
The second trap is in the scanners, which store seconds as 16-bit integers. Three vans are 100, 200 and 300 seconds late. **Predict:** what are the squares?
"""

# %%
seconds_late = np.array([100, 200, 300], dtype=np.int16)
seconds_late**2

# %% [markdown]
r"""
A negative square! An `int16` stops at 32 767, and then wraps round like a car's mileage counter. This is **overflow**. Its unsigned cousin, `uint16`, runs from 0 to 65 535, and wraps round below zero too.
"""

# %% [markdown]
r"""
### Exercise: Find the bug in the integers

Two deliveries each miss by 300 seconds, yet this function reports an RMSE of 156. Repair it. Old scanners send `int16` and new ones `uint16`, and it must be right for both.
"""


# %% answer="scanner_rmse"
def scanner_rmse(y, y_hat):
    """y and y_hat are int16 or uint16 arrays of shape (n,). Return the RMSE."""
    ### BEGIN SOLUTION
    #: r = y - y_hat
    #: return np.sqrt(np.mean(r**2))
    r = y.astype(float) - y_hat.astype(float)
    return np.sqrt(np.mean(r**2))
    ### END SOLUTION


# %% [markdown]
r"""
## Second picture: the bowl

The day shift beat one rival. Could some other line beat them both? A line is only two numbers, so make a map of all the lines there are, with the intercept running east and the slope running north. **Each spot on the map is a whole line.** Over each spot, raise the ground to that line's SSE on Monday's log.

**Predict:** the day shift stands at (5, 4), at a height of 116. The night shift stands at (20, 2), at 146. How high is the ground halfway between them?
"""

# %%
figures.bowl()

# %% [markdown]
r"""
Only 41.5. That is the SSE of the halfway line, $12.5 + 3x$, right beside the star. The two shifts have been arguing from opposite sides of one bowl. Each oval joins spots of equal SSE, like a contour on a walker's map.

The shape is no accident. Walk straight across the map, and each residual changes steadily, so its square traces a parabola. The SSE adds these up into one parabola, so there are no false bottoms. Unless the distances are all equal, exactly one line is best.
"""

# %% [markdown]
r"""
Now walk a bowl yourself. This one is for Tuesday's log. Drag the spot, and watch its line move.

**Predict:** if you find the best intercept, and then the best slope for that intercept, are you at the bottom? Try the two "Best" buttons in turn.
"""

# %%
labs.sse_bowl()

# %% [markdown]
r"""
**Explain:** why does the valley run diagonally? If you raise a line's intercept, what must you do to its slope to keep it among the points?

Back to Monday. The course's own fitter, `olslab.fit(x, y)`, goes straight to the bottom. Lessons 02 and 03 show how; today we just borrow it.
"""

# %%
monday = olslab.fit(km, minutes)
print("intercept and slope:", monday.coefficients.round(2))
print("SSE:", round(monday.sse, 2))

# %%
figures.squares("day shift", "least squares")

# %% [markdown]
r"""
There is the rule that nobody can beat: **12 minutes, plus 3 for each km.** Its SSE is 40, about a third of the day shift's. It gets not one delivery exactly right.
"""

# %% [markdown]
r"""
### Exercise: Read the map

The star is the best line, $12 + 3x$. Read each spot's intercept and slope off the axes, and picture its line from 0 to 10 km. If it stays on one side of the best line, it is `"too high"` or `"too low"`. If it crosses, it is `"too steep"` or `"too flat"`. Spots A to D are made from your key.
"""

# %%
figures.map_spots(my_key)

# %% answer="spots_on_the_map"
### BEGIN SOLUTION
spots_on_the_map = {}
for label, (b0, b1) in geometry.map_spots(my_key).items():
    if b1 == 3:
        spots_on_the_map[label] = "too high" if b0 > 12 else "too low"
    else:
        spots_on_the_map[label] = "too steep" if b1 > 3 else "too flat"
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Try them all

Find the bottom by brute force. Try every one of `intercepts` with every one of `slopes`, and return the pair `(intercept, slope)` with the least SSE. There are no ties. You may call your own `sse`.
"""


# %% answer="best_on_grid"
def best_on_grid(x, y, intercepts, slopes):
    """Four arrays in; the last two may differ in length. Return a pair."""
    ### BEGIN SOLUTION
    scores = {(b0, b1): np.sum((y - (b0 + b1 * x)) ** 2) for b0 in intercepts for b1 in slopes}
    return min(scores, key=scores.get)
    ### END SOLUTION


# %% [markdown]
r"""
## More features, same idea

Distance is not the whole story. The depot's full log also counts the parcels, and has a 1 for rain. You met it in lesson 00, and it will follow us through the course. It is simulated, which buys us something that real data never offers: we know the truth.

$$\text{minutes} = 8 + 3 \times \text{km} + 1.5 \times \text{parcels} + 4 \times \text{rain} + \text{noise}$$

The **noise** is the luck of the road, typically 3 minutes either way, which no column records. The intercept is below Monday's 12, because parcels and rain now have terms of their own.
"""

# %% [markdown]
r"""
Each feature gets a slope of its own, which says what one more unit of it adds while the others stay the same:

$$\hat y = b_0 + b_1 x_1 + b_2 x_2 + \dots + b_p x_p .$$

With two features, the line becomes a **plane**. With more it is a **hyperplane**, which nobody can draw and nobody needs to. Residuals are still observed minus predicted, and the SSE is still a bowl.
"""

# %%
figures.plane()

# %% [markdown]
r"""
### Exercise: Predict from any number of features

`X` has a row for each delivery and a column for each feature. `b` holds the intercept, and then a slope for each column. Return the predictions.

With `b = [8, 3, 1.5]`, the row `[2, 1]` gives 8 + 3 × 2 + 1.5 × 1 = 15.5.
"""


# %% answer="plane_predictions"
def plane_predictions(X, b):
    """X has shape (n, p) and b has shape (p + 1,). Return shape (n,)."""
    ### BEGIN SOLUTION
    return b[0] + X @ b[1:]
    ### END SOLUTION


# %% [markdown]
r"""
## Third picture: the right angle

Why can we not simply *solve* for the line? Take a tiny log: trips of 1, 2 and 4 km, which took 8, 5 and 13 minutes. Each delivery makes one demand on the coefficients.

$$\begin{aligned} b_0 + 1\,b_1 &= 8 \\ b_0 + 2\,b_1 &= 5 \\ b_0 + 4\,b_1 &= 13 \end{aligned}$$

The first two force $b_1 = -3$ and $b_0 = 11$, and then the third says that $-1 = 13$. With more equations than unknowns, the system is **overdetermined**, and as a rule it has no solution.
"""

# %% [markdown]
r"""
Now read the same equations by columns:

$$b_0 \underbrace{\begin{bmatrix} 1 \\ 1 \\ 1 \end{bmatrix}}_{\mathbf 1} + \; b_1 \underbrace{\begin{bmatrix} 1 \\ 2 \\ 4 \end{bmatrix}}_{x} \;=\; \underbrace{\begin{bmatrix} 8 \\ 5 \\ 13 \end{bmatrix}}_{y} .$$

Put the column of ones and the feature side by side in a matrix $A$, and this is $Ab = y$. (Many books write $Xw = y$.)
"""

# %% [markdown]
r"""
Here comes the strangest step in the course. So far, a point was one delivery. Now **give each delivery an axis of its own**, so that a point is a whole column. What happened, $y = (8, 5, 13)$, is one point in three dimensions. The predictions of the line $2 + x$ are another, $\hat y = (3, 4, 6)$.
"""

# %% [markdown]
r"""
Draw the columns $\mathbf 1$ and $x$ as arrows from the origin. Two steps along $\mathbf 1$ and one along $x$ take you to (3, 4, 6). Any other line is another number of steps, $b_0$ and $b_1$. All the points that you can reach in this way form a flat sheet, the **column space**. "No solution" means that $y$ is not on the sheet.
"""

# %% [markdown]
r"""
If you cannot reach $y$, get as near as you can. By Pythagoras, the squared distance from (3, 4, 6) to (8, 5, 13) is $5^2 + 1^2 + 7^2 = 75$. Those are the squared residuals, so that is the SSE! **The best line is the nearest point.**

**Predict:** the lab starts at (3, 4, 6), and the stick from there to $y$ is the residual. At what angle will it meet the sheet when it is shortest?
"""

# %%
labs.projection()

# %% [markdown]
r"""
**Explain:** when the residual leans, which way should $\hat y$ slide to shorten it? Why is there no such way at 90°?
"""

# %%
figures.right_angle()

# %% [markdown]
r"""
The nearest point lies straight below $y$, like its shadow under an overhead sun. It is the **projection** of $y$ on the column space. Any rival is some gap away across the sheet, so its residual is the long side of a right-angled triangle:

$$\text{rival's SSE} = \text{least SSE} + \text{gap}^2 .$$

A square is never negative, so no rival can win.
"""

# %% [markdown]
r"""
Two vectors are at right angles, or **orthogonal**, when their dot product ($r \cdot x$, or NumPy's `r @ x`) is zero. So we can recognise the best line without trying any other: **its residual is at right angles to every column.**

For the tiny log, $4 + 2x$ predicts (6, 8, 12), and leaves $r = (2, -3, 1)$, with an SSE of 14. It passes both tests:

$$r \cdot \mathbf 1 = 2 - 3 + 1 = 0, \qquad r \cdot x = 2 \times 1 - 3 \times 2 + 1 \times 4 = 0 .$$
"""

# %% [markdown]
r"""
### Exercise: Test a rival

For the same log, $x = (1, 2, 4)$ and $y = (8, 5, 13)$, someone proposes $7.5 + 0.5x$. On paper, find its residuals and both dot products. Then find the squared gap: take the best predictions, (6, 8, 12), from the rival's, square and add. Lastly find its SSE, and see whether that is 14 plus the squared gap.
"""

# %% answer="off_the_perpendicular"
### BEGIN SOLUTION
off_the_perpendicular = {
    "r": [0, -3.5, 3.5],
    "r_dot_1": 0,
    "r_dot_x": 7,
    "gap_squared": 10.5,
    "sse": 24.5,
}
### END SOLUTION

# %% [markdown]
r"""
One right angle is not enough. The first, $r \cdot \mathbf 1 = 0$, only says that the residuals add up to zero, and even the lazy rule managed that. The second says that they do not lean with distance: no tilt of the line would help.

Nothing here depended on having three rows, or made-up ones. Let us predict the mass of 333 real penguins from their flippers and bills. **Predict:** does the right angle survive in 333 dimensions?
"""

# %%
datasets.about("penguins")

# %%
birds = datasets.penguins()
sizes = birds[["flipper_length_mm", "bill_length_mm"]].to_numpy()
leftover = olslab.fit(sizes, birds["body_mass_g"]).residuals

print("the first residuals (g):", leftover[:5].round())
print(f"r @ ones     {leftover.sum():9.6f}")
print(f"r @ flippers {leftover @ sizes[:, 0]:9.6f}")
print(f"r @ bills    {leftover @ sizes[:, 1]:9.6f}")

# %% [markdown]
r"""
Misses of hundreds of grams, and every dot product vanishes. The right angle holds for any data at all, however badly the model suits it. It proves that the arithmetic was done properly, and nothing more.
"""

# %% [markdown]
r"""
### Exercise: A protractor for any dimension

The angle $\theta$ between two vectors has $\cos\theta = \dfrac{u \cdot v}{\|u\| \, \|v\|}$, where $\|u\|$ is the length, `np.linalg.norm(u)`.

Return the angles in degrees, from 0 to 180, between `r` and the column of ones, and then between `r` and each column of `X`. No vector is all zeros. Afterwards, try it on `sizes` and `leftover`.
"""


# %% answer="column_angles"
def column_angles(X, r):
    """X has shape (n, p) and r has shape (n,). Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    columns = np.column_stack([np.ones(len(r)), X])
    cosines = r @ columns / (np.linalg.norm(r) * np.linalg.norm(columns, axis=0))
    return np.degrees(np.arccos(cosines))
    ### END SOLUTION


# %% [markdown]
r"""
## What "linear" means

A van burns most fuel when it crawls and when it races, and least in between. **Predict:** can *linear* regression fit that U?
"""

# %%
speed, fuel = geometry.fuel_runs().to_numpy().T  # simulated
speed_and_square = np.column_stack([speed, speed**2])  # side by side: shape (n, 2)

print("SSE with speed alone:   ", round(olslab.fit(speed, fuel).sse, 1))
print("SSE with its square too:", round(olslab.fit(speed_and_square, fuel).sse, 1))
figures.fuel()

# %% [markdown]
r"""
It can. The projection never asks where a column came from, and $x^2$ is just one more arrow. **"Linear" means linear in the coefficients:** each one multiplies a column that you can work out beforehand, and the results are added.

So $b_0 + b_1 x + b_2 x^2$ is a linear model, and so is $b_0 + b_1 \log x$. But $b_0 + \sin(b_1 x)$ is not. You cannot write down its column until you know $b_1$.
"""

# %% [markdown]
r"""
### Exercise: Fit a wave

The temperature in the loading bay rises and falls once a day. Fit

$$\hat y = b_0 + b_1 \sin\frac{2\pi \, \text{hour}}{24} + b_2 \cos\frac{2\pi \, \text{hour}}{24}$$

by least squares, and return $(b_0, b_1, b_2)$. Build the two columns, and let `olslab.fit` find the `.coefficients`. It adds the column of ones itself.
"""


# %% answer="fit_daily_wave"
def fit_daily_wave(hour, y):
    """hour and y have shape (n,). Return the three coefficients."""
    ### BEGIN SOLUTION
    angle = 2 * np.pi * hour / 24
    return olslab.fit(np.column_stack([np.sin(angle), np.cos(angle)]), y).coefficients
    ### END SOLUTION


# %% [markdown]
r"""
## The small print

One last contest. We fit the three features to ten deliveries, the **training** rows. The opponent is the truth itself: the very formula that simulated them.

**Predict:** which has the lower RMSE on those ten? And on a thousand new deliveries?
"""

# %%
features = ["distance_km", "parcels", "rain"]
training, later = datasets.deliveries(10, seed=5), datasets.deliveries(1000, seed=2)
model = olslab.fit(training[features], training["minutes"])
print("true coefficients:   [8, 3, 1.5, 4]")
print("fitted coefficients:", model.coefficients.round(1).tolist())

# %%
for log in (training, later):
    by_fit = model.predict(log[features])
    by_truth = 8 + 3 * log["distance_km"] + 1.5 * log["parcels"] + 4 * log["rain"]
    fit_rmse = np.sqrt(np.mean((log["minutes"] - by_fit) ** 2))
    truth_rmse = np.sqrt(np.mean((log["minutes"] - by_truth) ** 2))
    print(f"RMSE on {len(log)} rows: the fit {fit_rmse:.1f} min, the truth {truth_rmse:.1f} min")

# %% [markdown]
r"""
On the training rows, the fit beats the truth. It could not lose: the truth is just another rival on the sheet. But it wins by chasing the noise in those ten rows. New rows bring new noise, and there it loses.

So least squares makes exactly one promise: **with these columns, on these rows, no other coefficients have a lower SSE.** It does not promise that the coefficients are true, or that new rows will be predicted as well. Nor does it promise that the shape is right: the straight line through the fuel data was a flawless least-squares fit.
"""

# %% [markdown]
r"""
### Exercise: Always, sometimes or never?

You fit a least-squares line, with an intercept, to a log of deliveries. Is each claim true for every possible log (`"always"`), for some (`"sometimes"`) or for none (`"never"`)?

| item | claim |
|---|---|
| practice 1 | Its residuals add up to zero. |
| practice 2 | It passes through at least one of the points. |
| A | As many points lie above it as below it. |
| B | On that log, the day shift's rule has a lower SSE than your line. |
| C | On the next day's log, the day shift's rule has a lower SSE than your line. |
| D | If you add a column of dice rolls and fit again, the SSE on that log falls or stays the same. |
| E | Every delivery in that log took longer than your line says. |
"""

# %% answer="what_is_guaranteed"
### BEGIN SOLUTION
what_is_guaranteed = {
    "practice 1": "always",
    "practice 2": "sometimes",
    "A": "sometimes",
    "B": "never",
    "C": "sometimes",
    "D": "always",
    "E": "never",
}
### END SOLUTION

# %% [markdown]
r"""
## What to remember

- **The square.** A residual is observed minus predicted. The SSE adds up their squares, so misses cannot cancel, and big ones count most.
- **The bowl.** Each choice of coefficients has an SSE, and least squares is the bottom.
- **The right angle.** The fit is the projection of $y$ on the column space. Its residual is orthogonal to every column.
- "Linear" is about the coefficients. The columns may be as curved as you like.
- The only guarantee is the least SSE on the training rows.
- Before you trust a score, look at the arrays' `.shape` and `.dtype`.
"""

# %% [markdown]
r"""
### In your own words

You pin the new rule, minutes = 12 + 3 × km, on the depot wall. By morning there are two notes under it.

> **Night shift:** It gets all six of Monday's trips wrong. Come back with a line that gets them right.

> **Day shift:** Its residuals add up to zero, which proves it. This is the true rule, and nothing will ever beat it.

Answer both, in four to six sentences in all. Say why no line gets all six right, in what sense yours is best, what the zero sum shows, and what you cannot promise.

=== BEGIN MARK SCHEME ===

One point each:

- Explains that six points do not lie on one line: six equations for two coefficients, or y outside the column space.
- Says that the line has the least sum of squared residuals of all lines, on Monday's six deliveries.
- Says that a zero sum proves little, because misses cancel and poor lines have it too, such as "always 27".
- Does not promise the true rule or the best score on new deliveries, and gives a reason: noise in six rows, or a missing feature.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="notes_on_the_wall" points=4
r"""
No line can get all six right: that is six equations for two coefficients, and the points do not lie in a row. Mine is the best in one exact sense, which is that no other line has a smaller sum of squared misses on Monday's log. The zero sum does not prove even that, since late and early cancel, and "always 27 minutes" adds up to zero too. I cannot promise that it is the true rule, because it has bent towards the luck of six trips and knows nothing of parcels or rain. Another rule may well beat it tomorrow, so let us score it on next week's deliveries.
"""

# %% [markdown]
r"""
You now know the best line when you see it. But `olslab.fit` found it for you, and all that it takes is a pencil and two sums. Next: [02 · Fitting a line by hand](02_hand_fitting.ipynb).
"""
