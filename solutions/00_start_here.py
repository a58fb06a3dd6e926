# %% [markdown]
r"""
# 00 · Start here

Two delivery depots, North and South, each fit a straight line to their records. Both get *minutes = 12 + 3 × km*. Both report a typical miss of 3 minutes. Neither sees a warning. Yet one of the two lines is wrong. **How would you tell which?**

That is what this course is about, and you will see the answer at the foot of this page. On the way, five small exercises show you how the course works, and test the NumPy that it needs.

**About 15 minutes.** The data is simulated. Click the cell below and press **Shift+Enter** to run it, then carry on down.
"""

# %%
import numpy as np

import olslab
from olslab import datasets
from olslab.datasets import start_here
from olslab.figures import start_here as figures

# %% [markdown]
r"""
## Your key

Some exercises give you data of your own, made from a **key**. Your name will do. Type it below and run the cell. Your data is not shown until you do. Every lesson has this cell. Use the same key in each, and do not change it after you have answered, because your data would change too. Letter case and extra spaces do not matter.
"""

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## Checks and hints

An exercise has two cells. You write in the first, and the second checks your answer, as often as you like and at no cost. After each change, **run both**: the check sees only what has been run.
"""

# %% [markdown]
r"""
### Exercise: Get it wrong on purpose

`v` is a NumPy array. Return the sum of the squares of its entries. For `[3, -4]` that is 25.

But first, answer `return np.sum(v) ** 2`. Run both cells, and read what the check makes of it. Then put it right.
"""


# %% answer="sum_of_squares"
def sum_of_squares(v):
    """v has shape (n,). Return one number."""
    ### BEGIN SOLUTION
    return np.sum(v**2)
    ### END SOLUTION


# %% [markdown]
r"""
The check knows the usual mistakes by name. If you are still stuck, `olslab.hint` gives one more hint each time you run it. Hints are free too: add a cell with the toolbar's **+** whenever you want one. Try it on the exercise that you have just done.
"""

# %%
olslab.hint("sum_of_squares")

# %% [markdown]
r"""
### Exercise: Behind the fastest

`times` has a row for each of n couriers and a column for each of p routes. Return how many minutes each entry is behind the fastest on its route. So `[[20, 35], [24, 30]]` gives `[[0, 5], [4, 0]]`.

You need no loop. NumPy's `min` takes an `axis` to work along. Subtract shape (p,) from shape (n, p), and NumPy repeats it for every row. That is **broadcasting**: shapes are lined up from the right, and an axis that is missing, or has length 1, is stretched to fit.
"""


# %% answer="behind_fastest"
def behind_fastest(times):
    """times has shape (n, p). Return shape (n, p)."""
    ### BEGIN SOLUTION
    return times - times.min(axis=0)
    ### END SOLUTION


# %% [markdown]
r"""
Any style passes, with loops or without. There are four house rules.

1. **Return, do not print.** The check judges what comes back.
2. **Never change the inputs.** `times -= 1` overwrites the caller's array; `times - 1` makes a new one.
3. **Use the arguments**, not the notebook's variables. Grading calls your function on fresh data. Calling your own earlier functions is fine.
4. **"From scratch"**, in an exercise's small print, means that no library routine, such as `np.polyfit`, may do the fitting for you. Building blocks such as `np.sum`, `@` and `np.linalg.solve` are fine.

## Numbers and choices

Some exercises are for pencil and paper. Replace each `...` with a number, and the check finds the first step that is off.
"""

# %% [markdown]
r"""
### Exercise: Weigh your van

The load below is made from your key. Take its columns as two arrays, and work out `parcels * kg_each` and `parcels @ kg_each` by hand. `*` multiplies entry by entry. `@`, the **dot product**, also adds the products up.
"""

# %%
start_here.van_load(my_key)

# %% answer="van_weight"
### BEGIN SOLUTION
parcels, kg_each = start_here.van_load(my_key).to_numpy().T
van_weight = {"with_star": parcels * kg_each, "with_at": parcels @ kg_each}
### END SOLUTION

# %% [markdown]
r"""
Other exercises offer a choice: replace each `...` with an option, in quotes. You could try them all until the check turned green, so it judges only the practice items. The lettered items it shows in blue, as **recorded, judged at grading**. Blue does not mean right.
"""

# %% [markdown]
r"""
### Exercise: What comes out?

`X` has shape (5, 3), `y` has shape (5,) and `b` has shape (3,). A matrix `@` a vector takes the dot product of each row with that vector. Does each expression give a `"number"`, a `"vector"` (one axis), a `"matrix"` (two axes) or an `"error"`?

| practice 1 | practice 2 | A | B | C | D |
|---|---|---|---|---|---|
| `X @ b` | `X - y` | `y @ y` | `X * b` | `X @ y` | `X.sum(axis=0)` |
"""

# %% answer="result_shapes"
### BEGIN SOLUTION
result_shapes = {
    "practice 1": "vector",
    "practice 2": "error",
    "A": "number",
    "B": "matrix",
    "C": "error",
    "D": "vector",
}
### END SOLUTION

# %% [markdown]
r"""
## Just enough pandas

Data comes as a **DataFrame**, the pandas library's table with named columns. `.head()` shows its first rows. Pick one column by its name, or several by a list of names, and `.to_numpy()` takes you back to NumPy.
"""

# %%
trips = datasets.deliveries(200)
print("one column: ", trips["minutes"].to_numpy().shape)
print("two columns:", trips[["distance_km", "parcels"]].to_numpy().shape)
trips.head()

# %% [markdown]
r"""
### Exercise: From table to array

`log` is a DataFrame with the same columns as `trips`. Return each delivery's minutes per km.
"""


# %% answer="minutes_per_km"
def minutes_per_km(log):
    """log is a DataFrame of n deliveries. Return shape (n,)."""
    ### BEGIN SOLUTION
    return log["minutes"].to_numpy() / log["distance_km"].to_numpy()
    ### END SOLUTION


# %% [markdown]
r"""
If you solved those five, with hints or without, you know enough NumPy. If not, read NumPy's [guide for beginners](https://numpy.org/doc/stable/user/absolute_beginners.html) first. You need no statistics.

## Progress and handing in

Save the notebook (**Ctrl+S**, or **Cmd+S** on a Mac), open a terminal (**File → New → Terminal**) and type `olslab progress`. It lists what you have solved. It reads the saved notebooks, so save first.

To hand in a lesson, choose **Run → Run All Cells**, look over the checks, save, and send the `.ipynb` file to your instructor. If you are learning alone, type `olslab-teach mark 00_start_here.ipynb` in the terminal. That marks it, recorded choices included.

## North or South?

Where a lesson says **Predict**, make a guess before you run the next cell. Where it says **Explain**, answer to yourself. Neither is marked.

**Predict:** two depots have the same line and the same typical miss. How different can their records look?
"""

# %%
figures.two_depots()

# %% [markdown]
r"""
South's line promises too many minutes for nearly every short or long trip, and too few for those in between. No number in the report said so. One look at the misses did.

That is the thesis of this course. **Linear regression fails silently.** It returns tidy numbers whatever you feed it, and tidy is not the same as true. So look at the misses, and state what you assume.

## The words

| Word | Symbol | Meaning | At the depot |
|---|---|---|---|
| feature | $x$; several make a table $X$ | what you know | distance |
| target | $y$ | what you want to know | duration |
| model | | a formula from features to target | a straight line |
| coefficients | $b_0, b_1, \dots$ | the model's adjustable numbers | 12 and 3 |
| fitting, or training | | choosing the coefficients to suit the data | finding the 12 and the 3 |
| prediction | $\hat y$, "y hat" | what the model says | 18 minutes for 2 km |
| residual | $r = y - \hat y$ | the miss | +2, if that trip took 20 |

**Regression** is predicting a number from features. Throughout, $n$ counts the rows and $p$ the features.
"""

# %% [markdown]
r"""
## The map

Lessons 01 to 03 build the fit, 04 to 07 test it until it breaks, and 08 and 09 put you in charge. Each takes 60 to 90 minutes, without the exercises marked *stretch*. Those carry points too, but can wait for a second visit.

| Lesson | Its question |
|---|---|
| [00 · Start here](00_start_here.ipynb) | How does the course work? |
| [01 · Geometry](01_geometry.ipynb) | What makes one line the best? |
| [02 · Fitting by hand](02_hand_fitting.ipynb) | How do I find it with a pencil? |
| [03 · Closed form against solve](03_closed_form_vs_solve.ipynb) | How does a computer find it, and when does it lose its digits? |
| [04 · Uncertainty](04_uncertainty.ipynb) | How far off might the coefficients be? |
| [05 · Residual diagnostics](05_residual_diagnostics.ipynb) | What are the misses telling me? |
| [06 · Failure modes](06_failure_modes.ipynb) | When do the coefficients mislead? |
| [07 · Leakage and drift](07_leakage_and_drift.ipynb) | Why did it pass the test and fail in use? |
| [08 · Alternatives](08_alternatives.ipynb) | What should I use when a line will not do? |
| [09 · Capstone](09_capstone.ipynb) | Can I find and repair the faults in a colleague's analysis? |
| [Design review](design_review.ipynb) | Can this regression be trusted? A reference for work; not graded. |

Next: [01 · The geometry of least squares](01_geometry.ipynb), where there is an argument to settle.
"""
