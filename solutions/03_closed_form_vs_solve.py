# %% [markdown]
r"""
# 03 · Closed form against solve

On Monday, the depot's model said that a kilometre costs about 3 minutes. On Tuesday a colleague added one harmless column, the time of dispatch, and refitted with a well-known library. Now a kilometre costs 0.00 minutes. There was no error and no warning. **Where did the three minutes go?**

Least squares has a **closed form**, a formula that gives the answer outright. But a formula is one thing, and a computer's arithmetic is another. You will be able to:

- derive the formula for any number of features, and code it in two ways;
- predict how many digits each way will keep;
- tell when there is no single answer, and when a library has quietly solved another problem.

**About 90 minutes**, without the three stretch exercises. The data is made up or simulated, except where a source is named.
"""

# %%
import numpy as np
import sklearn
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import scale

import olslab
from olslab import datasets, labs
from olslab.datasets import closed_form_vs_solve as bench
from olslab.figures import closed_form_vs_solve as figures

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## One matrix for the whole log

Here is the depot's full log, as it was fitted on Monday. It is simulated, so we know the truth: 8 minutes, plus 3 for each km, 1.5 for each parcel and 4 if it rains, plus noise.
"""

# %%
log = datasets.deliveries()
X, y = log[["distance_km", "parcels", "rain"]].to_numpy(), log["minutes"].to_numpy()
print(f"X has shape {X.shape}. Its first rows:\n{X[:3]}")

# %% [markdown]
r"""
Each prediction is $b_0 + b_1 x_1 + b_2 x_2 + b_3 x_3$. The intercept is the odd one out, since it multiplies nothing. So let it multiply 1. Put a column of ones in front of $X$, and you have the **design matrix** $A$. One product now makes every prediction:

$$\hat y = \begin{bmatrix} 1 & x_{11} & x_{12} & x_{13} \\ 1 & x_{21} & x_{22} & x_{23} \\ \vdots & \vdots & \vdots & \vdots \end{bmatrix} \begin{bmatrix} b_0 \\ b_1 \\ b_2 \\ b_3 \end{bmatrix} = A\,b .$$
"""

# %% [markdown]
r"""
### Exercise: The column of ones

Return the design matrix of `X`: a column of ones, and then the columns of `X` in their order.
"""


# %% answer="design_matrix"
def design_matrix(X):
    """X has shape (n, p). Return shape (n, p + 1)."""
    ### BEGIN SOLUTION
    return np.column_stack([np.ones(len(X)), X])
    ### END SOLUTION


# %% [markdown]
r"""
## The normal equations

Lesson 01 showed that the best fit leaves a residual at right angles to every column: each column's dot product with $r$ is zero. The **transpose** $A^\top$, `A.T` in NumPy, has those columns as its rows. So one line says it for all of them:

$$A^\top r = 0 \quad\Longrightarrow\quad A^\top (y - A b) = 0 \quad\Longrightarrow\quad \boxed{\; A^\top A \, b = A^\top y \;}$$

These are the **normal equations**; "normal" is geometry's word for "at right angles". Our 200 equations that could not all hold have become 4 that can.

Both sides are only dot products. In $A^\top A$, the entry in row $j$ and column $k$ is column $j$ of $A$ dotted with column $k$. In $A^\top y$, entry $j$ is column $j$ dotted with $y$.
"""

# %% [markdown]
r"""
### Exercise: The normal equations on paper

Three deliveries have $x$ = 1, 2, 5 km and $y$ = 9, 16, 24 minutes. Write down $A$. Then find the two rows of $A^\top A$ and the right side $A^\top y$, and solve the two equations for $b$.
"""

# %% answer="normal_by_hand"
### BEGIN SOLUTION
normal_by_hand = {"top_row": [3, 8], "bottom_row": [8, 30], "right_side": [49, 161], "b": [7, 3.5]}
### END SOLUTION

# %% [markdown]
r"""
Textbooks finish with the **inverse**, the matrix that undoes $A^\top A$, and that gives the closed form:

$$b = (A^\top A)^{-1} A^\top y .$$

You could code it with `np.linalg.inv`. But you needed no inverse on paper: you eliminated one unknown and found the other. `np.linalg.solve(M, v)` does just that, for any square system $M b = v$.
"""

# %% [markdown]
r"""
### Exercise: Fit any number of features

Return the least-squares coefficients, the intercept first, from the normal equations. `X` has no column of ones. Here and below, you may call your own earlier functions.
"""


# %% answer="fit_normal"
def fit_normal(X, y):
    """X has shape (n, p) and y has shape (n,). Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.solve(A.T @ A, A.T @ y)
    ### END SOLUTION


# %% [markdown]
r"""
Add a cell, run `fit_normal(X, y)`, and compare it with scikit-learn, Python's most used library for fitting models. It adds the intercept itself, and keeps it apart from the slopes.
"""

# %%
monday = LinearRegression().fit(X, y)
print("scikit-learn:", monday.intercept_, monday.coef_)
print("olslab.fit:  ", olslab.fit(X, y).coefficients)

# %% [markdown]
r"""
All agree, and all are near the truth. Many tutorials stop here.

## Where the digits go

Let us set an exam whose answer we know. A van logs each distance twice, by two superb odometers that differ by about a millimetre. We make $y = 8 + 2x_1 + 1x_2$ exactly, with no noise. NumPy's usual numbers, **float64**, carry about 16 digits.

**Predict:** we put the normal equations to `inv` and to `solve`. How many digits of 8, 2 and 1 will come back?
"""

# %%
X_twin, y_twin = bench.two_odometers(gap=1e-6)  # in km
bench.answers(X_twin, y_twin, methods=("inv", "solve"))

# %% [markdown]
r"""
The slopes have lost nearly all sixteen. Your wrong digits may differ from your neighbour's, because they are magnified rounding errors.

What magnifies them? Fitting means reaching $\hat y$ by going some way along each column. When two columns point almost the same way, a tiny sideways nudge takes a completely different mix.
"""

# %%
figures.near_twins()

# %% [markdown]
r"""
To put a number on the danger, multiply $A$ by every vector $b$ of length 1. With two columns, a circle goes in and an ellipse comes out. The stretches along its axes are the **singular values** of $A$, one for each column. The largest over the smallest is the **condition number**, $\kappa$ (kappa).

A squashed direction is a change in $b$ that hardly shows in the predictions. Solving must undo the squash, and blows up any error with it.
"""

# %%
figures.stretches()

# %% [markdown]
r"""
As a rule of thumb, **each factor of ten in $\kappa$ costs one digit.**

Now look at the third panel. $A^\top$ has the same stretches as $A$, and in $A^\top A$ they line up, so each is applied twice:

$$\kappa(A^\top A) = \kappa(A)^2 .$$

The odometers have $\kappa \approx 10^7$, which should cost 7 digits. By forming $A^\top A$ we paid about 14, before `solve` had even begun.
"""

# %% [markdown]
r"""
### Exercise: A budget of digits

A design matrix has singular values 2000, 80 and 0.02. Find its condition number. By the rule of thumb, how many of float64's 16 digits survive a method that works on $A$ itself, and how many survive the normal equations? And how many survive the normal equations in float32, which starts with 7?
"""

# %% answer="digit_budget"
### BEGIN SOLUTION
digit_budget = {
    "condition": 100_000,
    "digits_from_A": 11,
    "digits_from_normal": 6,
    "digits_in_float32": 0,
}
### END SOLUTION

# %% [markdown]
r"""
You may have heard "never use `inv`, use `solve`". That is good advice, but only half a cure. **Predict:** both got the coefficients wrong. Will both get the predictions wrong?
"""

# %%
for method in ("inv", "solve"):
    b = bench.answers(X_twin, y_twin).loc[method].to_numpy()
    misses = y_twin - (b[0] + X_twin @ b[1:])
    print(f"{method:5}  largest residual: {np.abs(misses).max():.9f} minutes")

# %% [markdown]
r"""
The errors of `solve` lie along the squashed direction, where they cancel. Those of `inv` spill into the predictions too. So prefer `solve`, but notice the trap: **tiny residuals do not prove that the coefficients are right.**

## QR: never square it

If slanted columns are the trouble, straighten them. Scale the first column, $a_1$, to length 1, and call it $q_1$. From the second, $a_2$, remove the part along $q_1$; what is left, scaled to length 1, is $q_2$. Carry on through the columns.
"""

# %%
figures.square_axes()

# %% [markdown]
r"""
This is the **QR factorisation**, $A = QR$. The columns of $Q$ are the new axes. Each column of $R$ is the recipe for an old column. In the picture,

$$\begin{bmatrix} a_1 & a_2 \end{bmatrix} = \begin{bmatrix} q_1 & q_2 \end{bmatrix} \begin{bmatrix} 3.2 & 2.4 \\ 0 & 0.7 \end{bmatrix} .$$

A recipe needs only the axes made so far, so $R$ is **upper triangular**: zero below its diagonal.
"""

# %% [markdown]
r"""
Axes of length 1 at right angles have $Q^\top Q = I$, the **identity** matrix, which changes nothing. They lie in the column space of $A$, so the best residual is at right angles to them too:

$$Q^\top (y - QR\,b) = 0 \quad\Longrightarrow\quad \boxed{\; R\,b = Q^\top y \;}$$

$Q$ stretches nothing, so $R$ has the condition number of $A$. Nothing was squared.
"""

# %% [markdown]
r"""
### Exercise: Climb the triangle

A triangular system almost solves itself. The bottom row has one unknown. Find it, and the row above has only one left, and so on up:

$$\begin{aligned} 2 b_0 + 1 b_1 &= 7 \\ 4 b_1 &= 12 \end{aligned} \qquad\Longrightarrow\qquad b_1 = 3, \quad b_0 = (7 - 1 \times 3) / 2 = 2 .$$

This is **back substitution**. Use it to solve $R\,b = c$, for an upper triangular `R` of any size with no zero on its diagonal.
"""


# %% answer="back_substitute"
def back_substitute(R, c):
    """R has shape (k, k) and c has shape (k,). Return b, of shape (k,)."""
    ### BEGIN SOLUTION
    b = np.zeros(len(c))
    for i in reversed(range(len(c))):
        b[i] = (c[i] - R[i] @ b) / R[i, i]
    return b
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Fit by QR

Return the least-squares coefficients, the intercept first, by QR. Let `np.linalg.qr` do the factoring: it returns `Q` and `R`, and keeps its right angles better than our simple recipe would. For the triangle, use `np.linalg.solve` or your own `back_substitute`.

Some cases have columns that agree to eight digits, so that $\kappa$ is $10^8$ or more. You must still get five digits of every coefficient right.
"""


# %% answer="fit_qr"
def fit_qr(X, y):
    """X has shape (n, p) and y has shape (n,). Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    Q, R = np.linalg.qr(np.column_stack([np.ones(len(X)), X]))
    return np.linalg.solve(R, Q.T @ y)
    ### END SOLUTION


# %% [markdown]
r"""
One more method joins the race. `np.linalg.lstsq(A, y)` uses the **singular value decomposition** (SVD), which finds the axes of the ellipse and undoes each stretch in turn. It squares nothing either. Here is the exam again, with the two odometers brought ever closer.
"""

# %%
figures.digits_lost()

# %% [markdown]
r"""
You need no exotic odometers to get there. Fit a polynomial, and the columns $x^8$ and $x^9$ are nearly twins. **Predict:** at what degree will `solve` have no correct digit left? Raise the degree until it happens, and then try $x$ from −1 to 1.
"""

# %%
labs.vanishing_digits()

# %% [markdown]
r"""
**Explain:** when `solve` has lost everything, why does QR still have about half of its digits? And would the residuals have warned you?

So why does anyone use the normal equations? Time the four methods, in milliseconds, on 50,000 rows of 20 features.
"""

# %%
bench.milliseconds(rows=50_000, features=20)

# %% [markdown]
r"""
`inv` and `solve` are much quicker, and when $\kappa$ is small they lose nothing that you would miss. But unless you fit thousands of models, milliseconds are a cheap price for digits. Make `lstsq` or QR your habit.

## Centre and scale

In 1967 James Longley gave sixteen rows of real data to the regression programs of his day, and the most popular of them got it badly wrong. He predicted employment from six columns, most of which rise together.
"""

# %%
datasets.about("longley")

# %%
economy = datasets.longley()
X_usa, y_usa = economy.drop(columns="employed").to_numpy(), economy["employed"].to_numpy()
print(f"κ = {bench.condition(X_usa):.1e}. Correct digits:", bench.digits(X_usa, y_usa))

# %% [markdown]
r"""
QR and `lstsq` win again, but all four do better than the rule of thumb says. That is because much of this $\kappa$ comes only from how the numbers are written. GNP is in the hundreds of thousands beside a column of ones. And the years, 1947 to 1962, are nearly that column of ones times 1955.

Both are easy to cure. **Centre** each feature: subtract its mean. Then **scale** it: divide by its **standard deviation**, the root of its variance. Doing both is called **standardising**.
"""

# %% [markdown]
r"""
### Exercise: Find the bug

This function should give every column of `X` a mean of 0 and a standard deviation of 1, as `np.std` measures it. It passed its author's test, which had one column. Repair it. No column is constant.
"""


# %% answer="standardise_columns"
def standardise_columns(X):
    """X has shape (n, p). Return shape (n, p)."""
    ### BEGIN SOLUTION
    #: return (X - X.mean()) / X.std()
    return (X - X.mean(axis=0)) / X.std(axis=0)
    ### END SOLUTION


# %% [markdown]
r"""
scikit-learn calls this `scale`. **Predict:** will it help Longley's data? Will it help the two odometers?
"""

# %%
for name, features, target in [("Longley", X_usa, y_usa), ("odometers", X_twin, y_twin)]:
    Z = scale(features)
    print(f"{name:9}  κ = {bench.condition(Z):.1e}. Correct digits:", bench.digits(Z, target))

# %% [markdown]
r"""
Longley's $\kappa$ falls from five billion to about 110. The odometers are hardly helped: twins are twins in any unit.

Standardising changes no prediction, but it does change what the coefficients mean. With means $m_j$ and standard deviations $s_j$, the fitted model is now

$$\hat y = c_0 + c_1 \frac{x_1 - m_1}{s_1} + \dots + c_p \frac{x_p - m_p}{s_p} .$$
"""

# %% [markdown]
r"""
### Exercise: Back to minutes per km

Nobody wants minutes per standard deviation. Given the coefficients `c` above, and the features' `means` and standard deviations (`spreads`), return the $b$ that makes the same predictions from the raw features. Both have the intercept first.

For `c` = (23, 6), a mean of 5 km and a spread of 2 km, the answer is (8, 3).
"""


# %% answer="original_units"
def original_units(c, means, spreads):
    """c has shape (p + 1,); means and spreads have shape (p,). Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    slopes = c[1:] / spreads
    return np.append(c[0] - slopes @ means, slopes)
    ### END SOLUTION


# %% [markdown]
r"""
## When there is no single answer

Take the twins to the limit. Someone logs the distance in km, and again in metres. **Predict:** what will each method say that a kilometre costs?
"""

# %%
X_both = np.column_stack([X[:, 0], 1000 * X[:, 0]])
bench.answers(X_both, y)  # b1 is for km and b2 for metres; NaN means that the method gave up

# %% [markdown]
r"""
Read down `b1`. A method may give up, but those that answer disagree, and none complains. One column is a multiple of another, so the ellipse is squashed flat: a singular value is 0, and $\kappa$ is infinite. Such a design is **singular**. The same happens whenever a column is a mix of the others, as when the ones are added twice.

No method can be right, because the question has no single answer. Any split of the cost between the two columns makes the same predictions. Here are the splits of 3 minutes per km.
"""

# %%
figures.trough()

# %% [markdown]
r"""
`lstsq` has a policy for this. It treats singular values below a **cut-off** as zero, and of all the equally good answers returns the shortest $b$. That is a convention, and says nothing about vans. `olslab.fit` prefers to tell you.
"""

# %%
try:
    olslab.fit(X_both, y)
except olslab.InputError as error:
    print(error)

# %% [markdown]
r"""
### Exercise: Equally good answers

Distance alone gets a slope of exactly 3 minutes per km. Now fit two columns: the distance, with coefficient $b_1$, and the round trip, which is twice the distance, with $b_2$.

Which $b_2$ gives the same predictions as before if $b_1$ is 0? And if $b_1$ is 10? Last, find the pair that `lstsq` would pick: the one with the least $b_1^2 + b_2^2$.
"""

# %% answer="equally_good"
### BEGIN SOLUTION
equally_good = {"b2_if_b1_is_0": 1.5, "b2_if_b1_is_10": -3.5, "shortest": [0.6, 1.2]}
### END SOLUTION

# %% [markdown]
r"""
## Trying your way there

You can also do without a formula: start anywhere on the SSE bowl, and keep stepping downhill. This is **gradient descent**.

Which way is down? Raise $b_j$ a little, and each residual falls by that much times its entry in column $j$. So the derivative of the mean squared residual is $-\frac{2}{n}$ times the dot product of that column with $r$. Together these derivatives are the **gradient**, $-\frac{2}{n} A^\top r$. Step against it, scaled by a **learning rate** of your choice:

$$b \;\leftarrow\; b + \text{rate} \times \frac{2}{n} A^\top (y - A b) .$$
"""

# %% [markdown]
r"""
The steps stop when $A^\top r = 0$: the normal equations again. **Predict:** descent never solves a system, so has it escaped the condition number?
"""

# %%
figures.two_bowls()

# %% [markdown]
r"""
No. The valley is $\kappa$ times as long as it is wide. The rate must be low, or each step overshoots and lands higher up the opposite wall. But then it is far too low for the floor. The number of steps grows like $\kappa^2$, so standardise first. Descent earns its keep when the data is too big to factor, or the model has no closed form.
"""

# %% [markdown]
r"""
### Exercise: Walk downhill

Standardise `X` and build its design matrix. Start with every coefficient at 0, and take exactly `steps` steps by the rule above. Return where you stand, the intercept first. Leave the coefficients in standardised units.
"""


# %% answer="fit_by_descent"
def fit_by_descent(X, y, rate, steps):
    """X has shape (n, p) and y has shape (n,). Return shape (p + 1,)."""
    ### BEGIN SOLUTION
    A = np.column_stack([np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)])
    b = np.zeros(A.shape[1])
    for _ in range(steps):
        b = b + rate * 2 / len(y) * A.T @ (y - A @ b)
    return b
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Read the descent

Each map of the SSE below shows twelve steps; a step that jumps over the bottom is drawn as an arc. Is the run `"fine"`, is its `"rate too low"` or its `"rate too high"`, or is it a bowl that `"needs standardising"`? Runs A to D are made from your key, and a diagnosis may come up twice.
"""

# %%
figures.descents(my_key)

# %% answer="read_the_descent"
### BEGIN SOLUTION
read_the_descent = {}
for label, run in bench.descents(my_key).items():
    at_start, at_end = np.linalg.norm(run.path[[0, -1]], axis=1)
    if np.linalg.cond(run.bowl) > 2:
        read_the_descent[label] = "needs standardising"
    elif at_end > at_start:
        read_the_descent[label] = "rate too high"
    else:
        read_the_descent[label] = "fine" if at_end < at_start / 10 else "rate too low"
### END SOLUTION

# %% [markdown]
r"""
## Tuesday

Now we can find the three minutes. Tuesday's column is the dispatch time in **Unix seconds**, counted from 1970. It has no effect on the duration. Over a year's log it varies by millions, while the distance varies by a few km.

scikit-learn does not use the normal equations. It centres the columns, does not scale them, and calls an SVD-based `lstsq`, which treats singular values below its cut-off as zero. From version 1.9, that cut-off is `tol` times the largest singular value, and `tol` is `1e-6` unless you say otherwise. **Predict:** what falls below it?
"""

# %%
X_tuesday = bench.stamped_deliveries().drop(columns="minutes").to_numpy()
centred = X_tuesday - X_tuesday.mean(axis=0)
slopes = {
    "olslab.fit": olslab.fit(X_tuesday, y).slopes,
    "lstsq, cut-off 1e-6": np.linalg.lstsq(centred, y - y.mean(), rcond=1e-6)[0],
    f"scikit-learn {sklearn.__version__}": LinearRegression(tol=1e-6).fit(X_tuesday, y).coef_,
}
for name, row in slopes.items():
    print(f"{name:20} {row[0]:z.2f} minutes per km")

# %%
figures.cut_off()

# %% [markdown]
r"""
There they went. The seconds set the largest singular value. Beside it, distance, parcels and rain all looked like rounding error, and were thrown away. The policy for singular designs fired on a design that was merely in awkward units.

NumPy's own default cut-off is far lower, and keeps all four. So does scikit-learn before 1.9: the same notebook can change its answer on the day you upgrade.
"""

# %% [markdown]
r"""
### Exercise: Sound the alarm

Write the warning that the library did not give. Centre each column of `X`, and return how many of the singular values are greater than `tol` times the largest. Fewer than $p$ means that something would be dropped.

`np.linalg.svdvals(M)` returns the singular values of `M`, the largest first.
"""


# %% answer="directions_kept"
def directions_kept(X, tol):
    """X has shape (n, p) and tol is a small number. Return a whole number."""
    ### BEGIN SOLUTION
    values = np.linalg.svdvals(X - X.mean(axis=0))
    return np.sum(values > tol * values[0])
    ### END SOLUTION


# %% [markdown]
r"""
That count is the table's **rank**, as far as the solver can see, and a fitted scikit-learn model keeps it in `rank_`. The cure is to give the columns similar sizes. Standardise them, or just count the time in days.
"""

# %%
X_days = X_tuesday / [1, 1, 1, 24 * 3600]
repaired = LinearRegression(tol=1e-6).fit(X_days, y)
print(f"rank {repaired.rank_} of 4. A kilometre costs {repaired.coef_[0]:.2f} minutes again.")

# %% [markdown]
r"""
## What to remember

- Residuals at right angles to every column give the normal equations, $A^\top A\,b = A^\top y$.
- Each factor of ten in $\kappa$ costs about one digit, and forming $A^\top A$ doubles the bill. `solve` beats `inv`; QR and `lstsq` beat both.
- Standardising cures a $\kappa$ that comes from units and offsets. It cannot part twins.
- A singular design has many equally good answers. A library may pick one without telling you.
- Wrong coefficients seldom raise an error. Check the rank, and get a second opinion.
"""

# %% [markdown]
r"""
### In your own words

Your colleague has seen Tuesday's result, and writes:

> So distance doesn't matter once we know the dispatch time. Or else the library is broken, in which case I'll code `inv(A.T @ A) @ A.T @ y` myself. That's the exact formula, so it can't go wrong.

Reply in four to six sentences. Say what happened, what is wrong with the plan, and what you would do and check.

=== BEGIN MARK SCHEME ===

One point each:

- Traces the zero to units, not to the deliveries: the seconds make one singular value huge, and the others fall below a cut-off that is relative to it.
- Says that the formula is exact only in exact arithmetic: forming AᵀA squares the condition number, which can lose digits with no error raised. (On Tuesday's own data `inv` happens to work. A reply may say so, if it also names the risk.)
- Proposes a sound repair: rescale or standardise the columns, or drop the time, and fit with QR or `lstsq`.
- Names a check, such as the rank, the condition number, a second solver, or a problem with a known answer.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="reply_about_tuesday" points=4
r"""
Distance matters as much as it did on Monday. The dispatch time varies by millions of seconds, which makes one singular value so large that the others fell below the library's cut-off, a millionth of the largest, and were treated as zero. The formula is exact on paper, but forming AᵀA squares the condition number, so in float64 it can lose every digit just as silently. I would count the time in days, or standardise the columns, and keep a solver that uses QR or the SVD. Then I would check that the rank is 4, and that a second solver gives the same coefficients.
"""

# %% [markdown]
r"""
We can now get the coefficients right to a dozen digits. Yet the log says 3.09 minutes per km, and the truth is 3. The arithmetic is innocent: another 200 deliveries would give another answer. How far off might we be? Next: [04 · Uncertainty](04_uncertainty.ipynb).
"""
