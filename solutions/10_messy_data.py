# %% [markdown]
r"""
# 10 · Messy data

A gram of fat gives about 9 kilocalories (kcal) of energy. A gram of carbohydrate gives about 4, and so does a gram of protein. These numbers have been known for more than a century, and manufacturers use them to calculate their food labels.

We have a real file of 4,873 foods, with the energy and the nutrients of each. **Can a regression find 9, 4 and 4?** It should be easy. But our first fit will say that protein has negative energy.

<!-- length -->
"""

# %% [markdown]
r"""
At work, most of a regression is preparing the data. You will learn to:

- read, inspect and clean a file with pandas;
- fit a model with statsmodels, and draw your own plots with matplotlib;
- decide what to do with missing values;
- use logarithms for skewed data, and read their slopes as percentages.

This lesson needs lessons 01, 02, 04 and 05. If you already know least squares, standard errors and residual plots, you can start here.

Type your name as your key below, because one exercise makes your own numbers from it. Each exercise has a check that you can run as often as you like, and `olslab.hint("exercise_name")` gives hints ([lesson 00](00_start_here.ipynb) shows how).
"""

# %%
import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import olslab
from olslab import datasets, labs
from olslab.datasets import messy_data

# %% answer="key"
### BEGIN SOLUTION
my_key = "worked solution"
### END SOLUTION

# %% [markdown]
r"""
## Reading a CSV file

A **CSV file** (comma-separated values) is a text file with one line for each row. `pd.read_csv` reads it into a DataFrame, which is a table with named columns. Each column has one **data type** (dtype), such as `float64` for decimal numbers. A **missing value** is an entry that is not known, and pandas shows it as `NaN` ("not a number").

The file does not say how it was written, so pandas guesses. Here is a small invented file from a German supplier. `io.BytesIO` lets pandas read its bytes as if they were a file on disk.
"""

# %%
delivery_note = """code;product;packed;kg
0042;Käse;03.02.2025;1,5
0107;Müsli;04.02.2025;?
0350;Brot;11.02.2025;0,75
""".encode("latin-1")

supplies = pd.read_csv(
    io.BytesIO(delivery_note),
    sep=";",
    decimal=",",
    encoding="latin-1",
    na_values=["?"],
    dtype={"code": str},
    parse_dates=["packed"],
    date_format="%d.%m.%Y",
)
supplies

# %% [markdown]
r"""
| Argument | What it states | What happens without it |
|---|---|---|
| `sep=";"` | the character between columns | The columns are not separated. |
| `decimal=","` | the decimal mark | `1,5` stays text. |
| `thousands="."` | the mark between groups of digits | `1.250` is not read as 1250. |
| `encoding="latin-1"` | how letters are stored as bytes | pandas assumes UTF-8, and `ä` raises a `UnicodeDecodeError`. |
| `na_values=["?"]` | further codes for a missing value | One `?` makes the whole column text. A code such as −999 stays a number. |
| `dtype={"code": str}` | the type of a column | `0042` becomes 42. |
| `parse_dates`, `date_format` | which columns are dates, and their form | Dates stay text, or 3 February becomes 2 March. |
| `skiprows=2` | how many lines stand above the column names | A title is read as the column names. |

Most of these mistakes raise no error. So look at the first lines of a new file in a text editor before you read it.

pandas also reads the words `None` and `NA` as missing values. If they are real values in your file, add `keep_default_na=False` and `na_values=[""]`.
"""

# %% [markdown]
r"""
### Exercise: Read an exported file

A warehouse program exports files like this one. The first line is always a title.

```text
Stock list
barcode;product;grams
00417;rice;1.250,5
03020;salt;-999
00988;tea;80,0
```

The rice weighs 1250.5 g, and −999 means that the weight is unknown. Return a DataFrame with the three columns. `barcode` must be text, with its zeros, and `grams` must be numbers. Leave out the rows of unknown weight: a DataFrame's method `dropna()` returns the rows that have no missing value.

The file is given as a text, so pass `io.StringIO(text)` to `pd.read_csv`.
"""


# %% answer="read_export"
def read_export(text):
    """Return a DataFrame with the columns barcode, product and grams."""
    ### BEGIN SOLUTION
    table = pd.read_csv(
        io.StringIO(text),
        skiprows=1,
        sep=";",
        decimal=",",
        thousands=".",
        na_values=[-999],
        dtype={"barcode": str},
    )
    return table.dropna()
    ### END SOLUTION


# %% [markdown]
r"""
## Inspecting a table

Now we open the real file. First read where it comes from, and the unit of each column. Notice that the nutrients are for 100 g of food, not for one portion, and that sodium is in milligrams.
"""

# %%
datasets.about("foods")

# %% [markdown]
r"""
`rename` gives the columns short names without spaces, which are easier to use in a model. Like most pandas methods, it returns a new table and leaves the old one unchanged. `head(3)` shows the first three rows. The numbers on the left are the row labels, which are called the **index**.
"""

# %%
short_names = {
    "foodName": "name",
    "food_category": "category",
    "portion_unit_name": "portion",
    "portion_gram_weight": "grams",
    "Energy": "kcal",
    "Total fat": "fat",
    "Fatty acids, total saturated": "saturated",
    "Carbohydrate": "carbs",
    "Fiber": "fibre",
    "Protein": "protein",
    "Sodium": "sodium",
}
raw = pd.read_csv(datasets.path("foods")).rename(columns=short_names)
raw.head(3)

# %% [markdown]
r"""
Use three methods on every new table. The first is `info`, which lists each column's type and its number of known ("non-null") values. Text has the type `str`, or `object` in older versions of pandas. If a column of numbers has that type, some entry could not be read as a number.
"""

# %%
raw.info()

# %% [markdown]
r"""
The types are right, but most columns have missing values. The second method is `describe`, which summarises each column of numbers. `std` is the standard deviation. The row `50%` is the **median**: half of the values are below it. The rows `25%` and `75%` work in the same way. The line with `np.errstate` only hides a warning that this file causes.

**Predict:** what is the largest possible amount of protein in 100 g of food? Compare your answer with the row `max`.
"""

# %%
with np.errstate(invalid="ignore"):
    summary = raw.describe()
summary.round(1)

# %% [markdown]
r"""
One food has 600 g of protein in 100 g. Also, one portion weighs `inf` (infinity), which makes the mean of that column infinite.

The third method is for text. `raw["portion"]` selects one column. A single column with its index is called a **Series**. Its method `value_counts` counts each different value, with the most common first. `dropna=False` counts the missing values too.
"""

# %%
raw["portion"].value_counts(dropna=False).head(10)

# %% [markdown]
r"""
108 portions are `undetermined`. That word and `inf` are **missing-value codes** (also called sentinel values): they look like data, but they mean "unknown". Other files use −999, 0 or a date in 1900. We read the file again, and name the codes.
"""

# %%
foods = pd.read_csv(datasets.path("foods"), na_values=["undetermined", "inf"])
foods = foods.rename(columns=short_names)
print(f"mean portion: {foods['grams'].mean():.1f} g")

# %% [markdown]
r"""
These calls help when a table has many columns.

| To see | Call |
|---|---|
| the summary, with a row for each column | `foods.describe().T` |
| the number of missing values in each column | `foods.isna().sum()` |
| the names of the columns of numbers | `list(foods.select_dtypes("number"))` |
| each column's correlation with the target | `foods.corr(numeric_only=True)["kcal"]` |
"""

# %% [markdown]
r"""
## A first model with statsmodels

In statsmodels you describe a model with a **formula**. The target stands before the `~`, and the features stand after it, with `+` between them. The names are columns of the table, and the intercept is added for you.

`smf.ols(formula, data=table).fit()` fits ordinary least squares. The result holds the coefficients in `params`, their standard errors in `bse`, R² in `rsquared`, and the number of rows used in `nobs`. The target is in kcal and the features are in grams, so each slope is in kcal per gram.
"""

# %%
import statsmodels.formula.api as smf

energy_formula = "kcal ~ fat + carbs + protein"
first = smf.ols(energy_formula, data=foods).fit()
print(f"{first.nobs:.0f} rows, R² {first.rsquared:.2f}")
pd.DataFrame({"coefficient": first.params, "standard error": first.bse}).round(2)

# %% [markdown]
r"""
The model says that each gram of protein removes 1.89 kcal. The standard error is only 0.12, and R² is 0.83. Nothing in this output tells you that the slope is wrong. A standard error measures sampling variation, and it assumes that the model describes every row.

Notice also that the model used 4,690 rows, not 4,873. A formula drops each row that has a missing value in one of its columns, and gives no warning.

Let us find out why the slope is negative. `nlargest(3, "protein")` returns the three rows with the most protein. A list of names in square brackets selects several columns.
"""

# %%
main_columns = ["name", "grams", "kcal", "fat", "carbs", "protein"]
foods.nlargest(3, "protein")[main_columns]

# %% [markdown]
r"""
The first row is a spice mixture. It claims 500 g of fat and 600 g of protein in 100 g, with no energy. Its food label describes a portion of 1 g, so the file multiplied any error by 100.

**Predict:** this is one row among 4,690. How much does the slope of protein change without it? `drop(index=...)` removes a row by its row label.
"""

# %%
smf.ols(energy_formula, data=foods.drop(index=3278)).fit().params.round(2)

# %% [markdown]
r"""
The slope changes from −1.89 to +3.25. The row has very unusual features (high leverage) and a very large residual, so it has a large influence on the fit. Thousands of good rows did not protect the model from one bad row.
"""

# %% [markdown]
r"""
## Boolean selection: removing impossible values

To see whether there are more such rows, we add the three nutrients and draw the totals. A **histogram** divides the range of the values into intervals, called **bins**, and draws a bar for the number of values in each.

`plt.subplots()` makes a figure and an **Axes**, which is matplotlib's name for one plot. `ax.hist` draws the bars, and `ax.set` adds the axis labels and the title. `yscale="log"` makes each step on the vertical axis ten times the step before. Without it, a bar for one food would be too small to see.
"""

# %% alt="Histogram of fat plus carbohydrate plus protein, with counts on a logarithmic scale. Nearly all foods are below 100 g, but a few reach up to 1100 g."
total = foods["fat"] + foods["carbs"] + foods["protein"]

fig, ax = plt.subplots()
ax.hist(total.dropna(), bins=52)
ax.set(xlabel="fat + carbohydrate + protein (g per 100 g)", ylabel="number of foods")
ax.set(yscale="log", title="Some foods claim more than 100 g in 100 g")
plt.show()

# %% [markdown]
r"""
We need a rule that comes from knowledge of food, not from the fit. The total cannot exceed 100 g, but food labels are rounded, so we allow 105 g. Pure fat has 902 kcal in 100 g, and no food has more.

A comparison such as `total <= 105` gives a Series of `True` and `False`, called a **boolean mask**. `foods[mask]` keeps the rows where the mask is `True`. This is **boolean selection**. Combine masks with `&` (and), `|` (or) and `~` (not), and put each comparison in parentheses. The sum of a mask counts its `True` values.
"""

# %%
possible = (total <= 105) & (foods["kcal"] <= 902)
impossible = (total > 105) | (foods["kcal"] > 902)
print(f"possible: {possible.sum()}, impossible: {impossible.sum()}")
print(f"neither: {(~possible & ~impossible).sum()}")

# %% [markdown]
r"""
183 rows are neither possible nor impossible. They have a missing value, and **both `NaN <= 105` and `NaN > 105` are false**. So `foods[possible]` removes those rows, and `foods[~impossible]` keeps them. Our model cannot use them, so here we remove them.
"""

# %%
clean = foods[possible]
model = smf.ols(energy_formula, data=clean).fit()
print(f"{model.nobs:.0f} rows, R² {model.rsquared:.2f}")
model.params.round(2)

# %% [markdown]
r"""
Without the 46 impossible rows, the slopes are 8.70, 3.79 and 3.72. They are now close to 9, 4 and 4.

Always clean with code, and never edit the file itself. Report each rule, and how many rows it removed. A colleague can then repeat your work, or disagree with one rule.
"""

# %% [markdown]
r"""
### Exercise: Remove the impossible rows

Two more rules apply to this file. A row is impossible if it breaks either of them.

- `sodium` cannot be more than 39,400 mg, which is a little more than in pure salt.
- `saturated` fat is a part of `fat`, so it cannot be more than `fat`.

Remove the impossible rows, and return the column `name` of the rows that remain. A missing value breaks no rule, so it is no reason to remove a row.
"""


# %% answer="possible_foods"
def possible_foods(table):
    """table has the columns name, fat, saturated and sodium. Return a Series."""
    ### BEGIN SOLUTION
    broken = (table["sodium"] > 39400) | (table["saturated"] > table["fat"])
    return table[~broken]["name"]
    ### END SOLUTION


# %% [markdown]
r"""
### Exercise: Draw a histogram

One extreme value can push all the others into a single bin. Draw a histogram of the values in `table[column]` that are at most `limit`. Leave out larger values and missing values. Use linear scales. About 30 bins is a good choice.

When the check passes, add a cell and run `plot_histogram(foods, "sodium", 4e6)`. You will see one bar. Then try a limit of 3000.
"""


# %% answer="plot_histogram"
def plot_histogram(table, column, limit):
    """column is the name of a column. Return the Axes."""
    ### BEGIN SOLUTION
    values = table[column]
    fig, ax = plt.subplots()
    ax.hist(values[values <= limit], bins=30)
    ax.set(xlabel=column, ylabel="number of rows")
    return ax
    ### END SOLUTION


# %% [markdown]
r"""
## Residuals: finding what the rules did not find

A value can be possible and still be wrong. The residuals show such rows. A residual is the observed target minus the fitted value. The fit holds the residuals in `resid` and the fitted values in `fittedvalues`. Both are Series with the table's index.

`ax.scatter(x, y)` draws a point for each row. `s` sets the size of the points, and `alpha` makes them partly transparent. `ax.axline` draws a straight line through two given points.
"""

# %% alt="Scatter plot of energy on the label against fitted energy. Most foods are close to the diagonal line. A row of foods has 0 kcal on the label, with fitted values up to 400."
fig, ax = plt.subplots()
ax.scatter(model.fittedvalues, clean["kcal"], s=8, alpha=0.3)
ax.axline((0, 0), (900, 900), color="tab:orange")
ax.set(xlabel="fitted value (kcal per 100 g)", ylabel="energy on the label (kcal per 100 g)")
ax.set(title="Most labels agree with the model, but some say 0 kcal")
plt.show()

# %% [markdown]
r"""
### Exercise: Draw a residual plot

Patterns are easier to see around a horizontal line than around a diagonal one. Draw a point for each row, with its fitted value on the horizontal axis and its residual on the vertical axis. Add a horizontal line at zero: `ax.axhline(height)` draws one across the whole plot.

Then run `plot_residuals(model.fittedvalues, model.resid)`. The foods with 0 kcal now lie on a falling line below the others, because each of their residuals is 0 minus the fitted value.
"""


# %% answer="plot_residuals"
def plot_residuals(fitted, residuals):
    """fitted and residuals have shape (n,). Return the Axes."""
    ### BEGIN SOLUTION
    fig, ax = plt.subplots()
    ax.scatter(fitted, residuals)
    ax.axhline(0, color="tab:orange")
    ax.set(xlabel="fitted value", ylabel="residual")
    return ax
    ### END SOLUTION


# %% [markdown]
r"""
Now read the rows behind the pattern. `assign` returns a copy of a table with a new or replaced column. It matches the rows by their index. `nsmallest` is the opposite of `nlargest`.
"""

# %%
clean[main_columns].assign(residual=model.resid.round()).nsmallest(10, "residual")

# %% [markdown]
r"""
Seven of these ten are sweeteners. They count as carbohydrate, but some give the body almost no energy. The portions are also tiny. In the United States, a portion with under 5 kcal may be labelled 0 kcal. So 1 g of sugar can have "0 kcal", and the file multiplies that zero by 100.

These values are not typing errors, and we keep them. They are one reason why the slope of carbohydrate is a little below 4.

**Try it:** add a cell, and fit `energy_formula` to the rows of `clean` whose `grams` is at least 10. The slope of carbohydrate should rise to 3.90, and R² to 0.98. Draw the residual plot of that fit. The falling line of points should be gone.
"""

# %% [markdown]
r"""
## String methods: from text to numbers

The column `portion` mixes numbers and units, in many spellings. The **string methods** of a Series, under `.str`, work on every entry at once.

| Method | Result |
|---|---|
| `.str.strip()` | the text without spaces at its ends |
| `.str.lower()` | the text in small letters |
| `.str.endswith("cup", na=False)` | a mask, with `False` for a missing value; `.str.contains` is similar |
| `.str.removesuffix("cup")` | the text without that ending |

`pd.to_numeric` then converts text to numbers. It raises an error if an entry is not a number. With `errors="coerce"`, it makes that entry `NaN`. Let us find the number of cups in each portion that is measured in cups.
"""

# %%
spelling = foods["portion"].str.strip().str.lower()
in_cups = spelling[spelling.str.endswith("cup", na=False)]
cups = pd.to_numeric(in_cups.str.removesuffix("cup"), errors="coerce")

print(f"{cups.isna().sum()} of {len(cups)} could not be converted")
in_cups[cups.isna()].value_counts().head(3)

# %% [markdown]
r"""
`isna()` gives the mask of the missing values. It shows that we lost 311 of 824 portions, mainly because "1/4" is not a number to pandas. Most of the lost portions are less than a cup, so the remaining ones are not typical. After `errors="coerce"`, always look at what became `NaN`.
"""

# %% [markdown]
r"""
### Exercise: Convert two units to grams

In `table["portion"]`, `"30 GRM"` means 30 grams and `"1.5 ONZ"` means 1.5 ounces. One ounce is 28.35 g. The letters can be capital or small, and there can be spaces at the ends.

Return a Series of the weights in grams, with the row labels of the table. Leave out every other row: another unit, a missing value, or an amount that `pd.to_numeric` cannot convert. `pd.concat([a, b])` puts two Series one after the other.
"""


# %% answer="portion_grams"
def portion_grams(table):
    """Return a Series with no missing values."""
    ### BEGIN SOLUTION
    text = table["portion"].str.strip().str.lower()
    parts = []
    for unit, grams in [("grm", 1), ("onz", 28.35)]:
        amounts = text[text.str.endswith(unit, na=False)].str.removesuffix(unit)
        parts.append(pd.to_numeric(amounts, errors="coerce") * grams)
    return pd.concat(parts).dropna()
    ### END SOLUTION


# %% [markdown]
r"""
## Duplicates

A **duplicate** is a row that records the same thing as another row. Duplicates give that thing extra weight in the fit. They also make the standard errors too small, because a copy is counted as new information.

`duplicated()` marks each row that repeats an earlier row. Its argument `subset` names the columns to compare.
"""

# %%
print("same in every column:", clean.duplicated().sum())
print("same name:", clean.duplicated(subset=["name"]).sum())
print("same name and numbers:", clean.duplicated(subset=main_columns).sum())

# %% [markdown]
r"""
Is the number of duplicates 0, 1,346 or 399? pandas cannot decide that for you. Comparing every column finds too few: the first two rows of the file are one drink, but one row lacks `portion`. Comparing only names finds too many: 62 rows are called TRAIL MIX, and many are different mixtures.

The file has no barcode. So we call two rows duplicates if they agree in all of `main_columns`. `drop_duplicates` keeps the first row of each such set. With `keep="last"`, it keeps the last.
"""

# %%
distinct = clean.drop_duplicates(subset=main_columns)
print(len(distinct), "rows")
smf.ols(energy_formula, data=distinct).fit().params.round(2)

# %% [markdown]
r"""
The slopes hardly change. That is a useful result, because it shows that our answer does not depend on a doubtful decision. Repeating an analysis with another reasonable decision is called a **sensitivity analysis**.
"""

# %% [markdown]
r"""
### Exercise: Keep the latest record of each product

Another table has the columns `barcode`, `name`, `year` and `kcal`. A product gets a new row when its ingredients change, at most once a year. The barcode identifies the product, and the name does not.

Return the row with the latest year for each barcode, with all its columns and its row label. The rows are in no particular order. `table.sort_values("column")` returns them sorted by a column, from low to high.
"""


# %% answer="latest_records"
def latest_records(table):
    """Return a DataFrame with one row for each barcode."""
    ### BEGIN SOLUTION
    return table.sort_values("year").drop_duplicates(subset=["barcode"], keep="last")
    ### END SOLUTION


# %% [markdown]
r"""
## Summarising groups, and joining tables

Which kinds of food have the most energy? `groupby("category")` splits the rows into one group for each category. You then select a column, and call a summary such as `median()`. The result has one entry for each group, with the groups as its index.

`agg` computes several summaries at once. Include `count`, the number of known values, because a summary of very few rows is not reliable. These summaries skip missing values.
"""

# %%
by_category = distinct.groupby("category")["kcal"].agg(["median", "count"])
by_category[by_category["count"] >= 30].nlargest(4, "median")

# %% [markdown]
r"""
A median does not show how much the foods of one category differ. A **box plot** shows that, for several groups side by side.

- The line inside each box is the median.
- The box holds the middle half of the values, from the row `25%` of `describe` to the row `75%`. Its height is the **interquartile range**.
- Each line above or below the box ends at the last value that is within 1.5 box heights of the box. Values further away are drawn as points.

`isin` makes a mask of the rows whose value is in a list. pandas adds a heading of its own, which `suptitle` replaces.
"""

# %% alt="Box plots of energy for bread, candy, cheese and biscuits. Candy and cheese have similar medians. The box of cheese is twice as tall, and candy has many points far from its box."
four = ["Breads & Buns", "Candy", "Cheese", "Cookies & Biscuits"]
chosen = distinct[distinct["category"].isin(four)]

fig, ax = plt.subplots(layout="constrained")
chosen.boxplot("kcal", by="category", ax=ax, color="C0", grid=False)
ax.set(xlabel="category", ylabel="energy (kcal per 100 g)", title="")
fig.suptitle("Similar medians can hide different spreads")
plt.show()

# %% [markdown]
r"""
Cheese and candy have similar medians, but the box of cheese is twice as tall. Candy has many values far from its box. Those points are unusual for their group, but that does not prove them wrong. Read their rows before you remove any.

A box plot also helps after a fit. Draw the residuals by category, and look for a box that lies above or below zero. The model predicts too little or too much for that category.
"""

# %% [markdown]
r"""
### Exercise: Compute the mean of each group

Return the mean of the column named `column`, for each value of the column named `by`. The result is a Series with the groups as its index. Skip missing values in `column`, and rows whose group is missing. A missing value in any other column does not matter.

Then run `mean_by(distinct, "category", "grams").nlargest(5)` to see which categories have the largest portions.
"""


# %% answer="mean_by"
def mean_by(table, by, column):
    """by and column are names of columns. Return a Series."""
    ### BEGIN SOLUTION
    return table.groupby(by)[column].mean()
    ### END SOLUTION


# %% [markdown]
r"""
One group can have several names, and this file has four category names for biscuits. No string method knows that they mean the same. So we write a small table that says so, and attach it to the foods.

A **join** combines the rows of two tables that have the same value in a shared column. In pandas it is called `merge`. `how="left"` keeps every row of the first table, with `NaN` where the second has no match. The default, `how="inner"`, drops those rows without a warning.
"""

# %%
synonyms = [
    "Cookies & Biscuits",
    "Biscuits/Cookies",
    "Biscuits/Cookies (Shelf Stable)",
    "Cookies and brownies",
]
kinds = pd.DataFrame({"category": synonyms, "kind": "biscuits"})

joined = distinct.merge(kinds, on="category", how="left", validate="many_to_one")
joined["kind"].value_counts(dropna=False)

# %% [markdown]
r"""
If a category appeared twice in `kinds`, the join would make two copies of each of its foods. `validate="many_to_one"` raises an error in that case. After any join, check the number of rows. Here 4,100 and 145 add up to the 4,245 rows that we had.
"""

# %% [markdown]
r"""
## Missing values: drop or fill?

Saturated fat is missing for 520 of our foods. To use that column in a model, we have two choices. We can drop those rows, which is called **complete-case analysis**. Or we can fill in a value, which is called **imputation**.

Before you choose, find out why the values are missing. `groupby` also accepts a mask, so we can compare the rows that lack the value with the other rows.
"""

# %%
lacks_saturated = distinct["saturated"].isna()
print("missing, and no fat at all:", (lacks_saturated & (distinct["fat"] == 0)).sum())
distinct.groupby(lacks_saturated)["fat"].agg(["median", "count"])

# %% [markdown]
r"""
The values are not missing by chance. Of the 520 foods, 484 have no fat at all, so their food labels do not need a line for saturated fat. The true value for those foods is 0.

Many tutorials fill every missing value with the column's mean. Here, that would put 4.6 g of saturated fat into a bottle of water. `fillna(value)` replaces the missing values of a Series. We compare three choices, with saturated fat first as the feature and then as the target.

**Predict:** does filling with the mean make a slope steeper, make it flatter, or leave it unchanged?
"""

# %%
known = distinct["saturated"]
choices = {"drop": known, "fill mean": known.fillna(known.mean()), "fill 0": known.fillna(0)}

print("slopes      kcal ~ saturated   saturated ~ fat")
for choice, values in choices.items():
    filled = distinct.assign(saturated=values)
    as_feature = smf.ols("kcal ~ saturated", data=filled).fit().params["saturated"]
    as_target = smf.ols("saturated ~ fat", data=filled).fit().params["fat"]
    print(f"{choice:<10}{as_feature:18.2f}{as_target:18.3f}")

# %% [markdown]
r"""
Filling a feature with its mean gives the same slope as dropping the rows, 13.52. The filled points are at the mean of $x$, so they change only the line's height. This holds only for a model with one feature. Filling with 0, which is nearly always right here, gives 14.56. So dropping the rows changed the answer too, because they were not typical foods.

Filling the target with its mean makes the slope flatter: 0.275 in place of 0.301. The invented points lie on a horizontal line, and they pull the fit towards it.
"""

# %% [markdown]
r"""
| What you know | What to do |
|---|---|
| The true value follows from other columns. | Fill in that value. |
| The target is unknown. | Drop the row. The model then describes only rows like those that remain. |
| A feature is unknown in a few rows. | Drop those rows, and check whether they differ from the others. |
| A feature is unknown in many rows, and you need predictions for them. | Impute it, and add a 0/1 column that marks those rows (lesson 13). |
"""

# %% [markdown]
r"""
### Exercise: Fill what you know, and fit

Fibre is a part of the carbohydrate. So if `fibre` is missing and `carbs` is 0, the fibre must be 0. Fill in those values, and change no other value. Then fit a line that predicts `kcal` from `fibre`, to the rows where both are known.

Return the slope and the number of rows that the fit used. Do not change the table that you are given. Make a copy with `filled = table.copy()`. Then `filled.loc[mask, "column"] = value` sets one column in the rows where the mask is `True`.
"""


# %% answer="impute_and_fit"
def impute_and_fit(table):
    """Return (slope, number of rows used)."""
    ### BEGIN SOLUTION
    filled = table.copy()
    filled.loc[filled["fibre"].isna() & (filled["carbs"] == 0), "fibre"] = 0
    result = smf.ols("kcal ~ fibre", data=filled).fit()
    return result.params["fibre"], result.nobs
    ### END SOLUTION


# %% [markdown]
r"""
## Skew and logarithmic scales

The table is now clean enough for a new question. Do foods with more energy per gram come in smaller portions?

Half of the portions weigh at most 43 g, but the mean is 79 g and the largest is 745 g. A distribution with one long tail is **skewed**. This one is skewed to the right, towards large values, as prices, incomes and file sizes usually are. **Skewness** measures this: it is 0 for a symmetric distribution, and positive for a long right tail. The method `skew()` computes it.
"""

# %% [markdown]
r"""
A logarithm turns equal ratios into equal differences. On a **logarithmic scale**, the distance from 1 g to 10 g equals the distance from 10 g to 100 g. That shortens a long right tail. `np.log` is the natural logarithm, and `np.exp` reverses it.

Only positive numbers have a logarithm, so for now we select those rows. `plt.subplots(1, 2)` makes two Axes side by side. `figsize` is the figure's size in inches, and `layout` keeps the two plots apart.
"""

# %% alt="Two scatter plots of portion weight against energy. On linear scales the points form a curve close to the axes. On logarithmic scales they form a wide, falling band, with tiny portions far below it."
positive = distinct[(distinct["grams"] > 0) & (distinct["kcal"] > 0)]
print(f"skewness of grams: {positive['grams'].skew():.1f}")
print(f"skewness of log(grams): {np.log(positive['grams']).skew():.1f}")

fig, axes = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
for ax in axes:
    ax.scatter(positive["kcal"], positive["grams"], s=8, alpha=0.3)
    ax.set(xlabel="energy (kcal per 100 g)", ylabel="portion (g)")
axes[0].set(title="Linear scales: the spread shrinks")
axes[1].set(xscale="log", yscale="log", title="Logarithmic scales: a more even spread")
plt.show()

# %% [markdown]
r"""
On linear scales, the points follow a curve, and their spread shrinks as the energy rises. On logarithmic scales, the spread is more even, and we can now see the tiny portions. The band is still not quite straight, because it falls more steeply at high energy. A line through it gives only an average slope.

Skew alone is no reason to take a logarithm, because regression does not need a normal target or normal features. Take a logarithm when it makes the relationship straighter or the spread more even, or when your question is about percentages.
"""

# %% [markdown]
r"""
### Exercise: Draw a scatter plot on logarithmic scales

`x` and `y` are names of columns. Draw `y` against `x`, with a logarithmic scale on both axes. Draw only the rows in which both values are positive. Add the line $y = x$, which passes through (1, 1) and (10, 10).

Then run `plot_log_log(distinct, "fat", "saturated")`. For a food on the line, all of the fat is saturated. The three points above the line are impossible values that are still in our table.
"""


# %% answer="plot_log_log"
def plot_log_log(table, x, y):
    """x and y are names of columns. Return the Axes."""
    ### BEGIN SOLUTION
    rows = table[(table[x] > 0) & (table[y] > 0)]
    fig, ax = plt.subplots()
    ax.scatter(rows[x], rows[y])
    ax.set(xscale="log", yscale="log", xlabel=x, ylabel=y)
    ax.axline((1, 1), (10, 10), color="tab:orange")
    return ax
    ### END SOLUTION


# %% [markdown]
r"""
## Logarithms in a model: percentages and elasticity

A **transformation** replaces a column with a function of that column. You can write one inside a formula. The model is still linear in its coefficients, so least squares works as before. But the slope has a new meaning.
"""

# %%
log_target = smf.ols("np.log(grams) ~ kcal", data=positive).fit()
log_both = smf.ols("np.log(grams) ~ np.log(kcal)", data=positive).fit()
print(f"logarithm of the target: slope {log_target.params['kcal']:.4f}")
print(f"logarithm of both: slope {log_both.params['np.log(kcal)']:.3f}")

# %% [markdown]
r"""
*The logarithm of the target.* If $\log y = b_0 + b_1 x$, then $y = e^{b_0} e^{b_1 x}$. So adding $d$ to $x$ multiplies $y$ by $e^{b_1 d}$.

Our slope is −0.0032. An extra 100 kcal multiplies the predicted portion by $e^{-0.32} = 0.73$, so the portion is 27 % smaller. In general, a factor $f$ is a change of $100\,(f - 1)$ per cent.

People often read $b_1 d$ itself as the percentage. That works for small values, since $e^{0.03} = 1.03$. Here it would give 32 %, which is too much.
"""

# %% [markdown]
r"""
*The logarithm of both.* If $\log y = b_0 + b_1 \log x$, then $y = e^{b_0} x^{b_1}$. So multiplying $x$ by $k$ multiplies $y$ by $k^{b_1}$. The slope of this **log-log model** is called the **elasticity**. It is approximately the percentage change in $y$ when $x$ rises by 1 %, and it has no unit.

Our elasticity is −0.585. For a food with twice the energy, the predicted portion is multiplied by $2^{-0.585} = 0.67$. An elasticity of −1 would mean that every portion has the same energy. Ours is between 0 and −1: foods with more energy per gram come in smaller portions, which still have more energy.
"""

# %% [markdown]
r"""
*The logarithm of the feature.* If $y = b_0 + b_1 \log x$, then multiplying $x$ by $k$ adds $b_1 \log k$ to $y$. With a slope of 10, each doubling of $x$ adds $10 \times 0.693 = 6.9$, in the unit of $y$.

| Formula | If you change $x$ like this | then $y$ changes like this |
|---|---|---|
| `y ~ x` | add $d$ | add $b_1 d$ |
| `np.log(y) ~ x` | add $d$ | multiply by $e^{b_1 d}$ |
| `y ~ np.log(x)` | multiply by $k$ | add $b_1 \log k$ |
| `np.log(y) ~ np.log(x)` | multiply by $k$ | multiply by $k^{b_1}$ |
"""

# %% [markdown]
r"""
### Exercise: Write a formula for an elasticity

Write one formula that predicts saturated fat from two features. The slope of `fat` must be the elasticity of `saturated` with respect to `fat`. The other feature is `protein`. Adding 1 g of protein must multiply the prediction by a constant factor. Use natural logarithms.

Then fit your formula to the rows of `distinct` in which `fat` and `saturated` are both positive. The elasticity should be 0.93, so saturated fat is almost proportional to fat.
"""

# %% answer="elasticity_formula"
### BEGIN SOLUTION
elasticity_formula = "np.log(saturated) ~ np.log(fat) + protein"
### END SOLUTION

# %% [markdown]
r"""
### Exercise: Interpret three slopes

A shop has fitted three models of the packets of biscuits that it sells in a week. The next cell shows their slopes, which are simulated from your key. Find how the predicted sales change in each case. Give a fall as a negative number.

- `advert_percent`: in `np.log(sales) ~ advert`, the feature `advert` changes from 0 to 1. Give the change in per cent.
- `price_percent`: in `np.log(sales) ~ np.log(price)`, the price rises by 20 %. Give the change in per cent.
- `shelf_packets`: in `sales ~ np.log(shelf)`, the length of the shelf is tripled. Give the change in packets.
"""

# %%
messy_data.shop_slopes(my_key)

# %% answer="log_slopes"
### BEGIN SOLUTION
advert, price, shelf = messy_data.shop_slopes(my_key)
log_slopes = {
    "advert_percent": 100 * (np.exp(advert) - 1),
    "price_percent": 100 * (1.2**price - 1),
    "shelf_packets": shelf * np.log(3),
}
### END SOLUTION

# %% [markdown]
r"""
## Two problems with logarithms: zeros, and transforming back

We left out the foods with 0 kcal, because 0 has no logarithm. A popular way to keep such rows is to add a small constant first, as in $\log(x + 1)$.

**Predict:** fewer than 5 % of the foods have 0 kcal. If we keep them in this way, will the elasticity stay near −0.585?
"""

# %%
weighed = distinct[distinct["grams"] > 0]
for constant in [10, 1, 0.001]:
    shifted = smf.ols(f"np.log(grams) ~ np.log(kcal + {constant})", data=weighed).fit()
    print(f"log(kcal + {constant}): slope {shifted.params.iloc[1]:+.2f}")

# %% [markdown]
r"""
The slope depends on a constant that we invented, and even its sign changes. (`iloc[1]` selects an entry by its position.) The logarithm of 0.001 is −6.9, while the logarithms of most other foods are between 3 and 7. So the zeros become a distant group of points with high leverage.

If zeros are a different kind of case, as water and salt are, leave them out and say so. If they belong to your question, use a square root, which accepts 0. If you do add a constant, try several, and do not call the slope an elasticity.
"""

# %% [markdown]
r"""
The second problem appears when you predict. A model of $\log y$ predicts logarithms, and `np.exp` turns them back into grams. This is called **back-transformation**.

**Predict:** with an intercept, the fitted values of least squares have the same mean as the target. Is that still true after back-transformation?
"""

# %%
back = np.exp(log_both.fittedvalues)
print(f"mean portion: {positive['grams'].mean():.1f} g")
print(f"mean of the back-transformed predictions: {back.mean():.1f} g")

# %% [markdown]
r"""
The mean of the predictions is 22 % too low. To see why, take three portions of 10, 100 and 1000 g. Their mean is 370 g. But the mean of their logarithms is the logarithm of 100 g. This value, 100 g, is their **geometric mean**. It is always below the mean, unless all values are equal.

So back-transformation predicts a geometric mean. If the residuals are symmetric, that is also the median, which is a good answer to "what is typical?". But it is too low for a mean or a total, such as next month's costs. This error is called **retransformation bias**.
"""

# %% [markdown]
r"""
There is a simple correction. Each observed target equals its back-transformed prediction times $e^{r}$, where $r$ is its residual in logarithms. So we multiply every prediction by the mean of $e^{r}$ over the training rows. That mean is called the **smearing factor** (Duan's smearing estimate).
"""

# %%
smearing = np.exp(log_both.resid).mean()
print(f"smearing factor: {smearing:.2f}")
print(f"mean of the corrected predictions: {(back * smearing).mean():.1f} g")

# %% [markdown]
r"""
The corrected mean is 80.9 g, close to the observed 79.1 g. One factor suits all rows only if the residuals have a similar distribution everywhere, so look at the residual plot first.
"""

# %% [markdown]
r"""
### Exercise: Predict a mean from a model of logarithms

Fit the logarithm of `grams` to `kcal` itself, on the table `train`. Return the predicted mean portion in grams for each row of `new`, corrected with the smearing factor. The table `new` has only the column `kcal`, and no value is missing in either table.

A fitted model's method `predict(new)` gives its predictions for the rows of another table.
"""


# %% answer="smeared_predictions"
def smeared_predictions(train, new):
    """Return one prediction, in grams, for each row of new."""
    ### BEGIN SOLUTION
    result = smf.ols("np.log(grams) ~ kcal", data=train).fit()
    return np.exp(result.predict(new)) * np.exp(result.resid).mean()
    ### END SOLUTION


# %% [markdown]
r"""
## The ladder of powers

The logarithm is one of a family of transformations. The **ladder of powers** puts them in order: $y^2$, $y$, $\sqrt{y}$, $\log y$, $-1/\sqrt{y}$, $-1/y$. The logarithm takes the place of the power 0, and the minus signs keep the values in their order. Each step down the ladder shortens the right tail more, and lengthens the left tail. The **Box-Cox transformation** is the same family, shifted and scaled.

**Predict:** the lab fits saturated fat to fat for 400 foods. Lower both powers together, one step at a time. Will the residuals improve at every step?
"""

# %%
labs.ladder_of_powers()

# %% [markdown]
r"""
**Explain:** which power makes the residuals most symmetric, and which makes their spread most even? What happens if you take the logarithm of only one column?

No single power is best at everything. The residuals are most symmetric near the square root. Their spread is most even with logarithms, and lower powers make everything worse. With the logarithm of only one column, the relationship is curved. When two choices fit about equally well, prefer the one that you can explain, which is often the logarithm.

Do not choose by R². Each transformation of the target changes the variance that R² refers to, so those values cannot be compared.
"""

# %% [markdown]
r"""
## What to remember

- Tell `read_csv` how the file was written. Then use `info`, `describe` and `value_counts`, and check the units.
- One impossible row can reverse a slope. Clean with rules that come from the subject, and report how many rows each rule removes.
- Rows can disappear without a warning: in a formula, a mask, an inner join, or after `errors="coerce"`. Count them.
- You must define what a duplicate is. Check whether your answer depends on that definition.
- Find out why values are missing before you drop or fill them.
- With a logarithm, a slope describes ratios. The slope of a log-log model is an elasticity.
- Adding a constant to zeros can decide the slope. Back-transformed predictions are too low for a mean.
"""

# %% [markdown]
r"""
### In your own words

A colleague has the same file, and writes:

> I filled every missing value with its column's mean. Protein still has a negative slope, but its standard error is small, so the effect is real. I also fitted the logarithm of the portion weight. I will add up `np.exp` of those predictions, to estimate the total weight of one portion of every food.

Reply in four to six sentences. Say what you think of the slope, how you would clean the table, and what you would do about the missing values and the total.

=== BEGIN MARK SCHEME ===

One point each:

- Says that a small standard error does not make the slope right, because a few wrong rows (even one) with high leverage can decide it.
- Proposes a rule from knowledge of food, such as at most about 100 g of nutrients in 100 g, and reports the rows removed or the fit with and without them.
- Rejects filling with the mean, with a reason: values are not missing by chance (missing saturated fat usually means 0), or a filled target flattens the slope.
- Says that the back-transformed predictions give too low a total, and corrects them with the smearing factor (or fits the weight without a logarithm).

=== END MARK SCHEME ===
"""

# %% [markdown] answer="reply_on_cleaning" points=4
r"""
The small standard error does not show that the slope is right, because one row that claims 600 g of protein in 100 g is enough to make it negative. I would remove the rows with more than 105 g of nutrients or 902 kcal, and report that this removes 46 rows and changes the slope to about 3.7. I would not fill with the mean, because the values are not missing by chance: most foods with no value for saturated fat have no fat at all. I would fill in 0 where it must be true, and drop the other incomplete rows after checking how they differ. Your total will be too low, because `np.exp` of a predicted logarithm is a geometric mean. Multiply the predictions by the smearing factor before you add them.
"""

# %% [markdown]
r"""
You can now take a messy file to a first model. The next lesson explains the rest of what statsmodels reports, and adds categories to the formula: [11 · Formulas and tables](11_formulas_and_tables.ipynb).
"""
