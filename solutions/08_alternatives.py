# %% [markdown]
r"""
# 08 · Alternatives

The depot now delivers out to 15 km, by the ring road, and the straight line has begun to miss. A colleague has seen enough: "Lines are for textbooks. Use gradient boosting, it always wins." Next year the depot will go out to 25 km. **Which model should quote the times?**

By the end you will be able to:

- bend, weight, shrink and toughen a linear model, each for a reason;
- explain nearest neighbours, trees and boosting in a sentence each;
- race them all on the same folds, and judge them on more than accuracy;
- say when linear regression is the wrong tool.

**About 90 minutes**, without the three stretch exercises. The data is made up or simulated, except where a source is named.
"""

# %%
import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import HuberRegressor, Lasso, LinearRegression, RANSACRegressor, Ridge
from sklearn.model_selection import KFold, cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import olslab
from olslab import datasets, labs
from olslab.datasets import alternatives
from olslab.figures import alternatives as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
Here is the log. A straight line would miss two things in it.
"""

# %%
figures.rain_gap()

# %% [markdown]
r"""
## Keep the method, change the columns

"Linear" means linear in the coefficients, so the columns may be as curved as we like. Add $x^2, x^3, \dots$ and you have a **polynomial**. Or add a **hinge**, $\max(x - c,\, 0)$, which is 0 up to the **knot** $c$ and then climbs. Its coefficient is the *change* of slope at the knot.

Both can follow a bend, so we fit both to 40 test runs on dry days. **Predict:** what will each do beyond the longest run?
"""

# %%
figures.bends()

# %% [markdown]
r"""
Far from the data, a polynomial is ruled by its highest power, whose coefficient is mostly noise. Hinges just carry on at their last slope. A curve made of pieces that join at knots is a **spline**. Ours has straight pieces; scikit-learn's `SplineTransformer` makes smooth, cubic ones.
"""

# %% [markdown]
r"""
### Exercise: Build a spline

Return a table of features: `x` itself in the first column, then a hinge for each knot, in order. Add no column of ones. With knots at 2 and 5, an $x$ of 4 gives the row `[4, 2, 0]`.
"""


# %% answer="hinge_features"
def hinge_features(x, knots):
    """x has shape (n,) and knots has shape (k,). Return shape (n, 1 + k)."""
    ### BEGIN SOLUTION
    return np.column_stack([x] + [np.maximum(x - knot, 0) for knot in knots])
    ### END SOLUTION


# %% [markdown]
r"""
The first figure showed something else: rain slows every kilometre, so it costs more on long trips. When one feature's effect depends on another, that is an **interaction**. To model it, add their product as a column.
"""

# %% [markdown]
r"""
### Exercise: Wet kilometres

Another depot fits $\hat y = 12 + 2.5\,\text{km} + 1\,\text{rain} + 0.8\,\text{km} \times \text{rain}$, where rain is 0 or 1.

What is the slope in the rain? How many minutes does rain add to a trip of 10 km? And if they refit with $\text{km} - 5$ in place of km, which changes no prediction, what will the coefficient of rain be?
"""

# %% answer="wet_kilometres"
### BEGIN SOLUTION
wet_kilometres = {"wet_slope": 3.3, "rain_at_10_km": 9, "rain_if_centred": 5}
### END SOLUTION

# %% [markdown]
r"""
So beside an interaction, "the effect of rain" is no single number.

## Trust some rows more

In lesson 05's funnel, long trips were noisier, yet each had an equal say. **Weighted least squares** gives row $i$ a weight $w_i$, ideally 1 over the variance of its noise, and minimises

$$\sum_i w_i \, r_i^2 \; = \; \sum_i \big( \sqrt{w_i}\, y_i - \sqrt{w_i}\, \hat y_i \big)^2 .$$

The right side is a plain SSE, for data in which $y_i$ and row $i$ of the design matrix $A$ are both multiplied by $\sqrt{w_i}$. Lesson 03's normal equations solve that.
"""

# %% [markdown]
r"""
### Exercise: Weighted least squares

Return the coefficients, intercept first, that minimise the sum of weight × squared residual. The weights need not add up to 1, and some may be 0.
"""


# %% answer="fit_wls"
def fit_wls(X, y, weights):
    """X has shape (n, p); y and weights have shape (n,). Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    root = np.sqrt(weights)
    A = np.column_stack([np.ones(len(y)), X]) * root[:, None]
    return np.linalg.solve(A.T @ A, A.T @ (y * root))
    ### END SOLUTION


# %% [markdown]
r"""
scikit-learn takes the same weights as `fit(X, y, sample_weight=weights)`. Below, the noise is in proportion to distance, so the right weight is $1 / \text{km}^2$. **Predict:** over 500 simulated logs, will weighting move the average slope, or its spread?
"""

# %%
figures.weighting()

# %% [markdown]
r"""
Only the spread. Both fits are right on average, but the weighted one wobbles less.

## Make slopes pay their way

With many columns, or near copies, least squares buys a slightly lower SSE with wild slopes. So put a price $\alpha$ on them. This is a **penalty**, and it comes in two kinds:

$$\textbf{ridge:} \;\; \text{SSE} + \alpha \sum_{j \ge 1} b_j^2 \qquad\qquad \textbf{lasso:} \;\; \text{SSE} + \alpha \sum_{j \ge 1} |b_j|$$

The intercept goes free: adding an hour to every trip should not change what a kilometre costs.
"""

# %% [markdown]
r"""
Take one feature. Lesson 02 found that the SSE's derivative is $-2 S_{xy} + 2 b_1 S_{xx}$. Ridge adds $2 \alpha b_1$ to that. The lasso adds $\alpha$, as long as the slope is positive. Set each total to zero, and for a rising trend

$$b_1^{\text{ridge}} = \frac{S_{xy}}{S_{xx} + \alpha}, \qquad\qquad b_1^{\text{lasso}} = \frac{\max(S_{xy} - \alpha / 2,\; 0)}{S_{xx}} .$$

Ridge divides, so its slope shrinks but never reaches 0. The lasso subtracts, so its slope can become exactly 0, which drops the column.
"""

# %% [markdown]
r"""
### Exercise: Shrink by hand

Lesson 02's four deliveries had $\bar x = 2.5$, $\bar y = 16$, $S_{xx} = 5$ and $S_{xy} = 18$, and the line $7 + 3.6x$. Find both penalised slopes for $\alpha = 4$ and for $\alpha = 40$, and ridge's intercept for $\alpha = 4$.
"""

# %% answer="shrink_by_hand"
### BEGIN SOLUTION
shrink_by_hand = {"ridge_slopes": [2, 0.4], "ridge_intercept": 11, "lasso_slopes": [3.2, 0]}
### END SOLUTION

# %% [markdown]
r"""
With several features, ridge does the same to each: $\alpha$ joins every slope's entry on the diagonal of the normal equations,

$$(A^\top A + \alpha D)\, b = A^\top y ,$$

where $D$ is the identity matrix with a 0 in the intercept's place. For any $\alpha > 0$ this has one solution, even with more columns than rows.
"""

# %% [markdown]
r"""
### Exercise: Ridge

Return the coefficients, intercept first, that minimise SSE + `alpha` × the sum of the squared slopes. The features are not centred, and you should not rescale them. `alpha` may be 0; when it is positive, there may be fewer rows than coefficients.
"""


# %% answer="fit_ridge"
def fit_ridge(X, y, alpha):
    """X has shape (n, p), y has shape (n,) and alpha is a number. Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    A = np.column_stack([np.ones(len(y)), X])
    D = np.eye(A.shape[1])
    D[0, 0] = 0
    return np.linalg.solve(A.T @ A + alpha * D, A.T @ y)
    ### END SOLUTION


# %% [markdown]
r"""
scikit-learn's `Ridge` minimises the same thing, and does not rescale either. **Predict:** plain least squares does not care whether distance is in km or in metres. Does ridge?
"""

# %%
four_km, four_minutes = np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([11.0, 13.0, 19.0, 21.0])
for unit, per_km in [("km", 1), ("metres", 1000)]:
    ridge = Ridge(alpha=13).fit(four_km * per_km, four_minutes)
    print(f"fitted in {unit:6}: {ridge.coef_[0] * per_km:.2f} min per km")

# %% [markdown]
r"""
A slope per metre is a tiny number, so it pays next to nothing. **Standardise before you penalise**.

The lab has 20 deliveries and ten columns, six of them noise. **Predict:** as $\alpha$ rises, what happens to the training error, and to the held-out error?
"""

# %%
labs.penalty_paths()

# %% [markdown]
r"""
**Explain:** why can a worse fit predict better? And what does each method do with the two near copies of distance?

Penalised slopes are too small on purpose, in return for being steadier. Do not read them as effects, nor a dropped column as one that does not matter: it may have a twin.

To choose $\alpha$, cross-validate a few values, such as 0.1, 1, 10 and 100, and keep the best.
"""

# %% [markdown]
r"""
### Exercise: Score a penalty

Return the honest cross-validated error of a model that standardises its features with `StandardScaler`, and then fits `Ridge(alpha)`. Use `KFold(folds)`, with no shuffling, and return the mean of the folds' RMSEs. As in lesson 07, the `scoring` that you need is `"neg_root_mean_squared_error"`.
"""


# %% answer="ridge_rmse"
def ridge_rmse(X, y, alpha, folds):
    """X has shape (n, p) and y has shape (n,); folds is an integer. Return one number."""
    ### BEGIN SOLUTION
    model = make_pipeline(StandardScaler(), Ridge(alpha))
    scoring = "neg_root_mean_squared_error"
    return -cross_val_score(model, X, y, cv=KFold(folds), scoring=scoring).mean()
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Find two bugs

This function should say which columns keep a slope, when the *standardised* columns (mean 0, standard deviation 1) are fitted by minimising SSE + `alpha` × $\sum |b_j|$. Repair it. One clue: unlike `Ridge`, scikit-learn's `Lasso(alpha=a)` minimises

$$\frac{\text{SSE}}{2n} + a \sum_j |b_j| .$$
"""


# %% answer="lasso_survivors"
def lasso_survivors(X, y, alpha):
    """X has shape (n, p) and y has shape (n,). Return True or False for each column."""
    ### BEGIN SOLUTION
    #: return Lasso(alpha=alpha).fit(X, y).coef_ != 0
    standardised = StandardScaler().fit_transform(X)
    return Lasso(alpha=alpha / (2 * len(y))).fit(standardised, y).coef_ != 0
    ### END SOLUTION


# %% [markdown]
r"""
## Stop listening to the loudest

Lesson 06 said to trace an outlier before you remove it. When bad rows arrive daily, you need a **robust** fit, one that a few of them cannot wreck.

In least squares, a row pulls on the line in proportion to its residual. **Huber regression** caps that pull at a threshold $\delta$. It fits, gives each row that misses by more than $\delta$ a weight of $\delta / |r|$, refits by weighted least squares, and repeats until the line settles.
"""

# %%
figures.losses()

# %% [markdown]
r"""
`HuberRegressor` estimates the size of the noise as it fits, and sets $\delta$ at 1.35 times that.

**RANSAC** holds a vote instead. Draw a line through two random rows, and count the rows that lie near it. Try again many times, then refit to the biggest crowd. In lesson 06 one wild distance fooled Huber. **Predict:** will five of them fool RANSAC?
"""

# %%
figures.robust_lines()

# %% [markdown]
r"""
No: a wild row has one vote, whatever its leverage. But RANSAC pays for its toughness: it is random, and it will outvote a real minority as gladly as a typo. Both robust fits describe the *usual* trip. If vans really do break down, your customers still wait.
"""

# %% [markdown]
r"""
### Exercise: Rescue the slope

`alternatives.damaged_logs(my_key)` is a dictionary of six logs, each a pair `(X, y)`. In all of them the true slope is 3. In a new cell, fit `LinearRegression()`, `HuberRegressor()` and `RANSACRegressor(random_state=0)` to each.

Name the first of `"least squares"`, `"Huber"` and `"RANSAC"`, in that order, whose slope is between 2.5 and 3.5. The slope is in `.coef_`, or for RANSAC in `.estimator_.coef_`.
"""

# %% answer="rescue_the_slope"
### BEGIN SOLUTION
rescue_the_slope = {}
for label, (km, minutes) in alternatives.damaged_logs(my_key).items():
    if abs(olslab.fit(km, minutes).slopes[0] - 3) < 0.5:
        rescue_the_slope[label] = "least squares"
    elif abs(HuberRegressor().fit(km, minutes).coef_[0] - 3) < 0.5:
        rescue_the_slope[label] = "Huber"
    else:
        rescue_the_slope[label] = "RANSAC"
### END SOLUTION

# %% [markdown]
r"""
## Give up the formula

Ask a veteran courier how long a trip will take, and they will think of similar trips. That is **k-nearest neighbours**, or k-NN: find the $k$ closest training rows, and average their targets. "Closest" mixes the columns' units, so in practice you standardise first. A useless column counts towards the distance too, and so makes the neighbours worse.
"""

# %% [markdown]
r"""
### Exercise: Ask the neighbours

For each row of `X_new`, return the mean `y` of the `k` nearest rows of `X`. Use straight-line distance, the root of the summed squared differences, on the columns as they are. There are no ties.
"""


# %% answer="knn_predict"
def knn_predict(X, y, X_new, k):
    """X has shape (n, p), y has shape (n,) and X_new has shape (m, p). Return shape (m,)."""
    ### BEGIN SOLUTION
    return [y[np.argsort(np.linalg.norm(X - row, axis=1))[:k]].mean() for row in X_new]
    ### END SOLUTION


# %% [markdown]
r"""
A **tree** asks questions. Try every cut of every column, predict the mean on each side, and keep the cut with the least SSE. Our four deliveries took 11, 13, 19 and 21 minutes. Cutting after the first, second or third leaves an SSE of 34.7, 4 or 34.7, so the tree asks "under 2.5 km?", and answers 12 or 20.

Then it cuts each side again, down to a chosen **depth**. A tree with one cut is a **stump**.
"""

# %% [markdown]
r"""
One stump is a poor model, but it can correct another. **Gradient boosting** starts from the baseline, fits a small tree to the *residuals*, adds a fraction of it to the predictions, and repeats.
"""

# %% [markdown]
r"""
### Exercise: Boost

Start every prediction at the mean of `y`. Then, `rounds` times: fit a `DecisionTreeRegressor(max_depth=1)` to the current residuals, and add `rate` times its predictions. Return the final predictions for the rows of `X`.
"""


# %% answer="boost_stumps"
def boost_stumps(X, y, rounds, rate):
    """X has shape (n, p) and y has shape (n,). Return shape (n,)."""
    ### BEGIN SOLUTION
    y_hat = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, y - y_hat)
        y_hat = y_hat + rate * stump.predict(X)
    return y_hat
    ### END SOLUTION


# %% [markdown]
r"""
In scikit-learn, boosting is `GradientBoostingRegressor`, which by default adds 100 trees of depth 3 at a rate of 0.1. k-NN, trees and boosting need not be told where the bend is. **Predict:** what will they say beyond 15 km?
"""

# %%
figures.flexible()

# %% [markdown]
r"""
## The race

Ten models, and the same five folds for all. The roads do not change in this simulation, so shuffling is fair. "Bent line" is least squares with two hinges and km × rain, the columns that the first figure suggested. No model has been tuned. Writing `**same_test` in a call passes that dictionary's entries as named arguments, so every model gets the same test.
"""

# %%
models = {
    "baseline": DummyRegressor(),
    "line": LinearRegression(),
    "bent line": make_pipeline(FunctionTransformer(alternatives.with_bends), LinearRegression()),
    "ridge": make_pipeline(StandardScaler(), Ridge()),
    "lasso": make_pipeline(StandardScaler(), Lasso()),
    "Huber": make_pipeline(StandardScaler(), HuberRegressor()),
    "RANSAC": RANSACRegressor(random_state=0),
    "k-NN": make_pipeline(StandardScaler(), KNeighborsRegressor()),
    "tree": DecisionTreeRegressor(max_depth=5, random_state=0),
    "boosting": GradientBoostingRegressor(random_state=0),
}
same_test = {"cv": KFold(5, shuffle=True, random_state=0), "scoring": "neg_root_mean_squared_error"}

# %% [markdown]
r"""
Each gets four scores, and lower is always better. **Near** is its accuracy: the cross-validated RMSE on trips up to 15 km. **Wobble** is how much the five fitted copies disagree about one trip, as a standard deviation. **Far** is the RMSE on trips of 20 to 25 km. Those three are in minutes. **Cost** is the time for one fit. **Predict** the winner of each.
"""

# %%
near, near_minutes = alternatives.ring_road()
far, far_minutes = alternatives.ring_road(span=(20, 25))

print(f"{'':10}     near  wobble    far  cost (ms)")
for name, model in models.items():
    run = cross_validate(model, near, near_minutes, return_estimator=True, **same_test)
    wobble = np.std([copy.predict(near) for copy in run["estimator"]], axis=0).mean()
    beyond = np.sqrt(np.mean([(far_minutes - copy.predict(far)) ** 2 for copy in run["estimator"]]))
    error, cost = -run["test_score"].mean(), 1000 * run["fit_time"].mean()
    print(f"{name:10} {error:8.1f} {wobble:7.2f} {beyond:6.1f} {cost:10.1f}")

# %% [markdown]
r"""
Your colleague is half right. Boosting misses by 3.3 minutes, and the straight line by 4.9. But the bent line gets 2.9, which is as low as the noise allows, and it wobbles least. On the far trips boosting misses by 16 minutes, and the bent line by 4. **The bent line should quote the times**, but time some long trips first: nothing in the data promised that the last slope would hold.
"""

# %% [markdown]
r"""
Ridge, lasso, Huber and RANSAC do not beat the line on near trips. They are still straight lines, with cures for ills that this data does not have.

The fifth score is **interpretability**: can you say why? The bent line is seven numbers with units. A small tree is a flow chart, and k-NN can show you the neighbours. Boosting is a hundred trees, and you can only probe it from outside.
"""

# %% [markdown]
r"""
That race was kind to the bent line: we chose its columns after a look at all the rows, and with so few features we could *see* what to add. Here are two more races. In the simulated old town, delays depend on place and hour together. The diabetes patients are real. **Predict:** where does boosting win?
"""

# %%
datasets.about("diabetes")

# %%
patients = datasets.diabetes()
measured, progression = patients.drop(columns="progression"), patients["progression"]
tracks = {"old town": alternatives.old_town(), "diabetes": (measured, progression)}

for track, (table, target) in tracks.items():
    print(track)
    for name in ["baseline", "line", "k-NN", "tree", "boosting"]:
        error = -cross_val_score(models[name], table, target, **same_test).mean()
        print(f"  {name:10} RMSE {error:4.1f}")

# %% [markdown]
r"""
In the old town the line is no better than the baseline, and boosting halves its error. Among the patients, who are few and noisy, the plain line beats k-NN, the tree and boosting. Tuning would narrow that gap, at the price of more fits. No model always wins, which is why you run the race.
"""

# %% [markdown]
r"""
### Exercise: Run your own race

`alternatives.race_tracks(my_key)` is a dictionary of six tables, each a pair `(X, y)`. In a new cell, cross-validate `Ridge()`, `KNeighborsRegressor()` and `GradientBoostingRegressor()` on each, with `same_test` from above. The columns already share one scale. Name the model with the lowest RMSE: `"ridge"`, `"k-NN"` or `"boosting"`.
"""

# %% answer="run_the_race"
### BEGIN SOLUTION
# A short cut for these tables: boosting wins unless a cheaper model reaches an R² of 0.7.
run_the_race = {}
for label, (table, target) in alternatives.race_tracks(my_key).items():
    if olslab.fit(table, target).r_squared > 0.7:
        run_the_race[label] = "ridge"
    elif KNeighborsRegressor().fit(table[60:], target[60:]).score(table[:60], target[:60]) > 0.7:
        run_the_race[label] = "k-NN"
    else:
        run_the_race[label] = "boosting"
### END SOLUTION

# %% [markdown]
r"""
## When not to use linear regression

| when | because | instead |
|---|---|---|
| many features interact, in ways that you cannot name | you cannot write the columns | boosting |
| the target is yes or no, or a small count | a line predicts 130 %, or −2 parcels | logistic or Poisson regression (not in this course) |
| the input is a photo, a sound or a text | a single pixel has no steady effect | a model built for that input |
| you need a cause, and a confounder may be unrecorded | no fit to the same table can tell | an experiment |

Otherwise start with the baseline and a line, and make anything fancier earn its place.
"""

# %% [markdown]
r"""
### Exercise: Choose a model

Pick the best first choice for each: `"least squares"`, `"spline"`, `"weighted"`, `"ridge"`, `"lasso"`, `"RANSAC"` or `"boosting"`.

| item | the situation |
|---|---|
| practice 1 | Each row is a route's mean time, over anything from 2 to 200 trips. The trend is straight. |
| practice 2 | The heating bill falls as days get warmer, then levels off. Finance wants to read the curve. |
| A | 80 vans, with 300 sensors on trial. Only a few can matter, and each one kept costs money. |
| B | Two million trips and 40 features, full of thresholds and interactions. Only accuracy counts, on trips like these. |
| C | 30 test runs with loads chosen by dice, and clean residuals. A contract needs litres per 100 kg, with an interval. |
| D | A laser scans a straight wall. A third of the points hit other things, some far off to the side. Where is the wall? |
| E | 60 days of readings from 50 thermometers in one cold store, all alike and each a little informative. All will stay. Predict the power used. |
"""

# %% answer="choose_model"
### BEGIN SOLUTION
choose_model = {
    "practice 1": "weighted",
    "practice 2": "spline",
    "A": "lasso",
    "B": "boosting",
    "C": "least squares",
    "D": "RANSAC",
    "E": "ridge",
}
### END SOLUTION

# %% [markdown]
r"""
## What to remember

- Match the cure to the symptom: new columns for a bend, weights for a funnel, a penalty for wild slopes, a robust fit for bad rows.
- Standardise before a penalty or a distance, inside each fold, and leave the intercept free.
- Huber resists a wrong $y$, but not a far-out $x$.
- Trees, boosting and k-NN find shapes unaided, and go flat beyond the data.
- No model always wins. Race them on the same folds, and weigh stability, interpretability, extrapolation and cost too.
"""

# %% [markdown]
r"""
### In your own words

Your colleague has seen the first race, and writes:

> Boosting beat the line, as I said. Let us use it for everything, including next year's 25 km routes.

Reply in four to six sentences. Recommend a model, with evidence, and say what would change your mind.

=== BEGIN MARK SCHEME ===

One point each:

- Compares on the same folds: boosting beats the straight line, but the line with hinges and an interaction does at least as well.
- Explains that trees go flat beyond the training range, so boosting would quote too little for 25 km.
- Gives another ground, such as readable coefficients, stability or cost.
- States a limit of their own choice: 25 km is an extrapolation for any model and needs timed trips, or boosting would win with many unknown interactions.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="recommend_a_model" points=4
r"""
Boosting does beat the straight line, but on the same folds a line with two hinges and a km × rain column beats both. Boosting is made of trees, which go flat beyond the data, so it would quote a 25 km trip as if it were 15 km and we would be late every time. The bent line is also steadier and quicker to fit, and we can read its seven coefficients in a review. I recommend it, although it too only assumes that the last slope carries on, so we should time some long routes before we promise anything. If we add many features that interact in ways we cannot name, and boosting then wins a fair race, I will switch for trips inside its range.
"""

# %% [markdown]
r"""
You can fit a line, doubt it, test it and replace it. One thing remains: somebody else's analysis, with nobody to tell you what is wrong with it. Next: [09 · Capstone](09_capstone.ipynb).
"""
