# %% [markdown]
r"""
# 13 · Project

A resort hotel in Portugal charges 20 euros a night for one booking, and almost 400 for another. Its manager wants a tool that shows the usual price for a new booking, so that the staff can notice a wrong price. You have a file of 4,500 real bookings. **How well can you predict the price, and when should the manager not trust your model?**

This time, you make the decisions. Your model will be scored on 1,500 bookings that you never see.

<!-- length -->
"""

# %% [markdown]
r"""
First you will learn the parts of a scikit-learn model, with one short exercise for each. You will learn to:

- fill missing values, encode categories and fit curves, without using the test rows;
- join these steps into one object that predicts from the rows of a file;
- review a model, and act on what the review finds.

Then you will build the hotel's model, and write a one-page report. The project can take much longer than the estimate above, if you want to try many ideas.

You need pandas, plots and logarithms from [lesson 10](10_messy_data.ipynb). Lessons [07](07_leakage_and_drift.ipynb) and [08](08_alternatives.ipynb) give the theory of cross-validation, splines and ridge regression. If you know that theory, you do not need them.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import olslab
from olslab import datasets
from olslab.datasets import project

# %% [markdown]
r"""
## A test set and a baseline

We practise on 600 simulated deliveries, so that the hotel stays new to you. The target is `minutes`. The table has the usual difficulties of a real file. `weight_kg` has missing values, and `vehicle` is text. The effect of `hour`, the time of day, is not a straight line.
"""

# %%
orders = project.orders()
orders.head(6)

# %% [markdown]
r"""
Before anything else, set aside a **test set**: rows that you use only to score the final model. The other rows are the **training set**. `train_test_split` shuffles the rows and divides them. `test_size` is the fraction of test rows. `random_state` is a seed, which makes the shuffle the same each time.

Every scikit-learn model has the same two methods. `fit(X, y)` learns from a table of features and a target, and returns the model. `predict(X)` gives one prediction for each row. `LinearRegression` is ordinary least squares (OLS). We score it by the mean absolute error (MAE): the mean size of the prediction errors.
"""

# %%
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split

train_orders, test_orders = train_test_split(orders, test_size=0.2, random_state=0)

line = LinearRegression().fit(train_orders[["distance_km"]], train_orders["minutes"])
line_mae = mean_absolute_error(test_orders["minutes"], line.predict(test_orders[["distance_km"]]))
print(f"{len(train_orders)} training rows, {len(test_orders)} test rows, MAE {line_mae:.1f} min")

# %% [markdown]
r"""
The double brackets matter. `X` must be a table, even when it has only one column.

Is an MAE of 5.3 minutes good? We cannot say until we compare it with a **baseline**: a simple prediction that any useful model must improve on. The simplest baseline predicts the same number for every row. For the MAE, the best such number is the median.
"""

# %% [markdown]
r"""
### Exercise: Score a baseline

Split `table` with `train_test_split`. Put a quarter of the rows in the test set, and use `seed` as the `random_state`. For every test row, predict the median `minutes` of the training set. Return the MAE on the test set.
"""


# %% answer="baseline_mae"
def baseline_mae(table, seed):
    """table is a DataFrame with a column "minutes". Return one number."""
    ### BEGIN SOLUTION
    train, test = train_test_split(table, test_size=0.25, random_state=seed)
    return (test["minutes"] - train["minutes"].median()).abs().mean()
    ### END SOLUTION


# %% [markdown]
r"""
## Imputation: filling missing values

`LinearRegression` refuses a table with a missing value, which we also call a gap. You can drop such rows from the training set. But a new delivery needs a prediction even when its weight is missing. **Imputation** replaces each missing value with an estimate.

A **transformer** is a scikit-learn object that prepares data. Its `fit` learns something from the training rows, and its `transform` applies what it learnt to any rows. `SimpleImputer` is a transformer that learns one value for each column.

**Predict:** the training weights below are 2, 4 and 12. Which number will fill the gap in the new rows?
"""

# %%
from sklearn.impute import SimpleImputer

old_parcels = pd.DataFrame({"weight_kg": [2, 4, 12]})
new_parcels = pd.DataFrame({"weight_kg": [np.nan, 50]})

imputer = SimpleImputer(strategy="mean").fit(old_parcels)
imputer.transform(new_parcels)

# %% [markdown]
r"""
The gap is filled with 6, the mean of the training rows. The new weight of 50 has no effect on it. This is the rule for every transformer: **fit on the training rows, and only transform the other rows.** If a step learns from test rows, the test is no longer fair. That is one kind of **data leakage**: the model uses information that it will not have in real use.

The fact that a value is missing can itself be useful. Perhaps nobody weighs the smallest parcels. A **missing indicator** is an extra column that is 1 where the value was missing, and 0 elsewhere.
"""

# %% [markdown]
r"""
### Exercise: Fill gaps, and mark them

Return `new` as an array, with each gap filled by the median of the same column in `train`. After those columns, add a missing indicator for each column that has a gap in `train`. The option `add_indicator=True` of `SimpleImputer` adds exactly these.
"""


# %% answer="impute_median"
def impute_median(train, new):
    """train and new are DataFrames with the same columns of numbers. Return an array."""
    ### BEGIN SOLUTION
    return SimpleImputer(strategy="median", add_indicator=True).fit(train).transform(new)
    ### END SOLUTION


# %% [markdown]
r"""
## One-hot encoding: categories as numbers

The values of a categorical feature are called its levels. **One-hot encoding** makes one column for each level. That column, a dummy variable, is 1 in the rows with that level and 0 elsewhere. `OneHotEncoder` learns the levels from the training rows, and sorts them.

By default it returns a **sparse matrix**, which saves memory by storing only the entries that are not 0. The option `sparse_output=False` gives an ordinary array.

**Predict:** one day the company buys a scooter. What can the encoder do with a level that it has never seen?
"""

# %%
from sklearn.preprocessing import OneHotEncoder

new_vehicles = pd.DataFrame({"vehicle": ["van", "bike", "scooter"]})

encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(train_orders[["vehicle"]])
pd.DataFrame(encoder.transform(new_vehicles), columns=encoder.get_feature_names_out())

# %% [markdown]
r"""
The scooter gets 0 in every column, because we chose `handle_unknown="ignore"`. Without that option, the encoder raises an error, and your model stops on the first new level.

Rare levels are a related problem. A level with two training rows gets a coefficient that is mostly noise. With `min_frequency=10`, all levels with fewer than 10 training rows share one column, which comes last. With `handle_unknown="infrequent_if_exist"`, a new level goes into that column too. If no level was rare, the column does not exist, and a new level gets only zeros.

A column of text needs no imputer, because the encoder treats a missing value as one more level.
"""

# %% [markdown]
r"""
### Exercise: Encode rare and new levels

Fit a `OneHotEncoder` to `train`, and return the encoded `new` as an ordinary array. Levels with fewer than `min_rows` training rows must share one column. Treat a level that is not in `train` as a rare level.
"""


# %% answer="encode_levels"
def encode_levels(train, new, min_rows):
    """train and new are DataFrames with the same columns of text. Return an array."""
    ### BEGIN SOLUTION
    encoder = OneHotEncoder(
        min_frequency=min_rows, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    return encoder.fit(train).transform(new)
    ### END SOLUTION


# %% [markdown]
r"""
## ColumnTransformer and Pipeline: the steps as one model

Different columns need different transformers. A `ColumnTransformer` takes a list, in which each entry has three parts: a name that you choose, a transformer, and a list of columns. It gives each transformer its columns, and puts the results side by side. It drops every column that you do not list. To keep columns unchanged, write `"passthrough"` in place of a transformer.

A **pipeline** is a sequence of steps, in which the output of each step is the input of the next. `make_pipeline` builds a `Pipeline` from its arguments. The pipeline's `fit` fits every step. Its `predict` only transforms and predicts, so no step can learn from new rows.
"""

# %%
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import make_pipeline

two_columns = ColumnTransformer(
    [
        ("numbers", "passthrough", ["distance_km"]),
        ("categories", OneHotEncoder(handle_unknown="ignore"), ["vehicle"]),
    ]
)
first_model = make_pipeline(two_columns, LinearRegression())
first_model.fit(train_orders.drop(columns="minutes"), train_orders["minutes"])
first_model.predict(test_orders.drop(columns="minutes").head(3))

# %% [markdown]
r"""
The model takes rows as they are in the file. Nobody who uses it needs to remember how the columns were prepared. It selects its columns by name, so it ignores any others, even the target.

We kept a column for every level, and also an intercept. The coefficients are then not unique, which lesson 06 calls the dummy variable trap. The predictions for the known levels are not affected. To interpret coefficients, use a reference level, as the formulas of lesson 11 do.
"""

# %% [markdown]
r"""
### Exercise: Build a pipeline

Fit OLS to `train`, and return its predictions of `minutes` for `new`. Use three features, and no others:

- `distance_km`, which has no gaps;
- `weight_kg`, with its gaps filled by the training median, and no missing indicator;
- `vehicle`, one-hot encoded.

Both tables can have gaps in `weight_kg`. Keep every row.
"""


# %% answer="pipeline_predictions"
def pipeline_predictions(train, new):
    """train has the columns of `orders`, and new lacks "minutes". Return shape (len(new),)."""
    ### BEGIN SOLUTION
    columns = ColumnTransformer(
        [
            ("numbers", SimpleImputer(strategy="median"), ["distance_km", "weight_kg"]),
            ("categories", OneHotEncoder(handle_unknown="ignore"), ["vehicle"]),
        ]
    )
    model = make_pipeline(columns, LinearRegression())
    return model.fit(train.drop(columns="minutes"), train["minutes"]).predict(new)
    ### END SOLUTION


# %% [markdown]
r"""
## Splines: a curve in one feature

A **spline** is a smooth curve made of polynomial pieces. By default their degree (the highest power) is 3. The pieces join at points called **knots**. `SplineTransformer` turns one column into several. Each new column has positive values in one part of the feature's range, and is 0 elsewhere. A linear model gives each of these columns a coefficient, and their sum is the curve. More knots allow more detail.

The next cell fits two splines to the residuals of our first model, to see what `hour` can add.

**Predict:** the town has two rush hours. Can a spline with 3 knots show both?
"""

# %% alt="Residuals of the first model against the hour of the day. They peak at 8 and at 17. A spline with 12 knots follows both peaks, and one with 3 knots is too flat to show them."
from sklearn.preprocessing import SplineTransformer

left_over_minutes = train_orders["minutes"] - first_model.predict(train_orders)
hours = pd.DataFrame({"hour": np.linspace(0, 24, 200)})

fig, ax = plt.subplots()
ax.scatter(train_orders["hour"], left_over_minutes, alpha=0.3)
for n_knots, style in [(3, "--"), (12, "-")]:
    curve = make_pipeline(SplineTransformer(n_knots=n_knots), LinearRegression())
    curve.fit(train_orders[["hour"]], left_over_minutes)
    ax.plot(hours, curve.predict(hours), style, color="tab:orange", label=f"{n_knots} knots")
ax.set(xlabel="time of day (h)", ylabel="residual (min)", title="Two rush hours need enough knots")
ax.legend()
plt.show()

# %% [markdown]
r"""
No. With 3 knots the curve is too simple, which is called underfitting. With 12 knots it follows both rush hours.

**Try it:** change 12 to 80, and run the cell again. The curve now has many small peaks, because it follows the noise. This is overfitting.

The hours 0 and 24 are the same time of day, but these splines do not know that. A **periodic spline** joins its two ends smoothly, so the curve repeats. You get one with `extrapolation="periodic"`.
"""

# %% [markdown]
r"""
The period of such a spline is the distance from its first knot to its last. By default, those knots are the smallest and the largest training value. If the training rows run from 6 to 22, the curve repeats every 16 hours, which is wrong.

So give the knots yourself, with the option `knots`. It takes an array with one row for each knot and one column for each feature. For a compass direction in degrees, `knots=np.array([[0], [90], [180], [270], [360]])` would be suitable.
"""

# %% [markdown]
r"""
### Exercise: Fit a daily cycle

Fit `minutes` by OLS on a periodic spline of `hour`, and on no other feature. Use `n_knots` equally spaced knots, with the first at 0 and the last at 24. Keep the default degree. Return the predictions for `new`.
"""


# %% answer="daily_cycle"
def daily_cycle(train, new, n_knots):
    """train has "hour" and "minutes", and new has "hour". Return shape (len(new),)."""
    ### BEGIN SOLUTION
    knots = np.linspace(0, 24, n_knots)[:, None]
    spline = SplineTransformer(knots=knots, extrapolation="periodic")
    model = make_pipeline(spline, LinearRegression())
    return model.fit(train[["hour"]], train["minutes"]).predict(new[["hour"]])
    ### END SOLUTION


# %% [markdown]
r"""
## Ridge regression and cross-validation

Categories and splines can make hundreds of columns, and some of them are 0 in almost every row. OLS can give such a column a very large coefficient. **Ridge regression** prevents this, by adding a penalty for large coefficients to the squared error. The number `alpha` sets the strength of the penalty.

The size of a coefficient depends on the unit of its feature, and so does its penalty. `StandardScaler` removes the unit: it subtracts each column's training mean, and divides by its standard deviation. Dummy variables and spline columns already lie between 0 and 1, so they usually stay unscaled.
"""

# %% [markdown]
r"""
We must choose `alpha` without the test set. **Cross-validation** divides the training rows into parts, called folds. It predicts each fold with a model that was fitted to the other folds.

`RidgeCV` tries each value in its option `alphas`, and keeps the one with the smallest cross-validated squared error. By default each row is a fold of its own, which is called leave-one-out cross-validation. After `fit`, the chosen value is in `alpha_`. In scikit-learn, a name that ends in `_` holds something that `fit` learnt.

**Predict:** we give 80 knots to only 100 rows. How large will the test error of OLS be?
"""

# %%
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler

few_orders = train_orders.head(100)
many_columns = ColumnTransformer(
    [
        ("numbers", StandardScaler(), ["distance_km"]),
        ("time", SplineTransformer(n_knots=80), ["hour"]),
    ]
)
for last_step in [LinearRegression(), RidgeCV(alphas=np.logspace(-3, 3, 13))]:
    flexible = make_pipeline(many_columns, last_step)
    flexible.fit(few_orders.drop(columns="minutes"), few_orders["minutes"])
    error = mean_absolute_error(test_orders["minutes"], flexible.predict(test_orders))
    print(f"{type(last_step).__name__}: test MAE {error:,.1f} min")

# %% [markdown]
r"""
OLS is wrong by 50 minutes on average, although a typical delivery takes only 30. Between the training rows, its curve reaches extreme values. With the same columns, ridge has an MAE of 4.4 minutes. When there are many rows for each column, the two methods differ very little.

`np.logspace(-3, 3, 13)` gives 13 values from 0.001 to 1000. If `RidgeCV` chooses the first or the last of them, try a wider range. Without `alphas`, it tries only 0.1, 1 and 10. To see its choice, take the last step of the pipeline with `flexible[-1]`.
"""

# %% [markdown]
r"""
### Exercise: Choose the penalty

Standardise every column of `X`. Then let `RidgeCV` choose among `alphas`, by its default leave-one-out cross-validation. Return the chosen value.
"""


# %% answer="choose_alpha"
def choose_alpha(X, y, alphas):
    """X has shape (n, p), and y has shape (n,). Return one of the numbers in alphas."""
    ### BEGIN SOLUTION
    model = make_pipeline(StandardScaler(), RidgeCV(alphas=alphas)).fit(X, y)
    return model[-1].alpha_
    ### END SOLUTION


# %% [markdown]
r"""
## A transformed target

Many effects are percentages. A rush hour adds more minutes to a long trip than to a short one. Lesson 10 showed that such effects become a sum when you take the logarithm of the target. But a model that is fitted to logarithms also predicts logarithms, and it is easy to forget to convert them back.

`TransformedTargetRegressor` does both conversions. It takes a model or a whole pipeline. Its `fit` applies `func` to the target, and its `predict` applies `inverse_func` to the predictions. Below, `np.log10` is the logarithm with base 10, and `lambda z: 10**z` is a short way to write the function that reverses it.
"""

# %% [markdown]
r"""
**Predict:** `DummyRegressor` ignores the features, and predicts the mean of its target. What will it predict from the logarithms of 1, 10 and 100?
"""

# %%
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor

in_logarithms = TransformedTargetRegressor(
    DummyRegressor(), func=np.log10, inverse_func=lambda z: 10**z
)
in_logarithms.fit([[0], [0], [0]], [1, 10, 100]).predict([[0]])

# %% [markdown]
r"""
The logarithms are 0, 1 and 2. Their mean is 1, so the prediction is 10. That is the median of the three targets, and far below their mean of 37.

In general, a prediction that is converted back from logarithms is closer to the median than to the mean. This suits the MAE. But a sum of such predictions is too low, so multiply by the smearing factor of lesson 10 when you need a total.

After `fit`, the inner model is in `regressor_`. If that is a pipeline, its last step is `model.regressor_[-1]`.
"""

# %% [markdown]
r"""
### Exercise: Predict with a logarithmic target

Fit the logarithm of `y` by OLS on the columns of `X`. Return the predictions for `X_new` in the unit of `y`, with no correction. Every value of `y` is positive.
"""


# %% answer="log_target_predictions"
def log_target_predictions(X, y, X_new):
    """X has shape (n, p), y has shape (n,), and X_new has shape (m, p). Return shape (m,)."""
    ### BEGIN SOLUTION
    model = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    return model.fit(X, y).predict(X_new)
    ### END SOLUTION


# %% [markdown]
r"""
## Reviewing a model

Here is a model with nearly all of the parts. A small pipeline can be one transformer of a `ColumnTransformer`, so the numbers are first filled and then scaled. The function's argument is the transformer for `hour`, so that we can change it later.
"""


# %%
def make_delivery_model(hour_step):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = ColumnTransformer(
        [
            ("numbers", numbers, ["distance_km", "weight_kg"]),
            ("categories", OneHotEncoder(handle_unknown="ignore"), ["vehicle"]),
            ("time", hour_step, ["hour"]),
        ]
    )
    steps = make_pipeline(columns, RidgeCV())
    return TransformedTargetRegressor(steps, func=np.log, inverse_func=np.exp)


# %% [markdown]
r"""
`olslab.review` examines a linear model as a careful colleague would. It takes the training table, the name of the target, and the model. It fits the model itself, and runs up to twenty checks. `purpose="predict"` says that we need good predictions, and will not interpret the coefficients.

A check that warns or fails is called a finding. The verdict is *sound* with no finding, *caution* with only warnings, and *unsound* if a check fails.

**Predict:** our first version fits `hour` as a straight line. What will the review find?
"""

# %%
straight = make_delivery_model(StandardScaler())
first_review = olslab.review(train_orders, "minutes", model=straight, purpose="predict")

print("verdict:", first_review.verdict)
for name, finding in first_review.checks.items():
    if finding.flagged:
        print(name, finding.status, "| may follow from:", finding.follows_from)

# %% [markdown]
r"""
There are three findings, but two of them may follow from the first. The first says that the residuals have a curved pattern (nonlinearity). The second says that their spread changes (heteroscedasticity). The third says that another kind of model predicts better.

Start with the finding that causes the others, and look at its evidence. To see the whole report, put `first_review` alone in a cell.
"""

# %%
first_review.checks["nonlinearity"]

# %% [markdown]
r"""
The plot shows the two rush hours. The review suggests a spline. Make one change, and review again.
"""

# %%
delivery_model = make_delivery_model(SplineTransformer(n_knots=12))
olslab.review(train_orders, "minutes", model=delivery_model, purpose="predict").verdict

# %% [markdown]
r"""
One change removed all three findings.

How much smaller is the error now? The review measures it on the scale that was fitted, here logarithms. To compare models in minutes, use `cross_val_score`. It fits the whole pipeline again for each fold. scikit-learn always prefers a higher score, so it gives the MAE with a minus sign. `KFold` with `shuffle=True` puts the rows into folds at random.
"""

# %%
from sklearn.model_selection import KFold, cross_val_score

order_features, order_minutes = train_orders.drop(columns="minutes"), train_orders["minutes"]
five_folds = KFold(5, shuffle=True, random_state=0)
for name, candidate in [("straight line", straight), ("spline", delivery_model)]:
    scores = cross_val_score(
        candidate, order_features, order_minutes, cv=five_folds, scoring="neg_mean_absolute_error"
    )
    print(f"{name}: cross-validated MAE {-scores.mean():.1f} min")

delivery_model.fit(order_features, order_minutes)
error = mean_absolute_error(test_orders["minutes"], delivery_model.predict(test_orders))
print(f"the chosen model: test MAE {error:.1f} min")

# %% [markdown]
r"""
The spline halves the error. We chose it by cross-validation, and the test set agrees. The earlier sections looked at test errors only to show you the tools. In your project, look only once.

Real data is rarely *sound*, and your aim is not to remove every finding. Your aim is to understand each one, and to decide what to do. If you decide to change nothing, give `olslab.review` the name of the check and your reason: `accept={"outliers": "these trips are real"}`. The finding then stays in the report, but it does not count in the verdict.
"""

# %% [markdown]
r"""
### Exercise: Act on a finding

Each item is a finding about a model that will predict future deliveries. Choose the best first action.

- `"change the model"`: add, remove or transform a feature, or transform the target.
- `"change the split"`: score the model on differently chosen rows, because the present score is too good.
- `"correct the data"`: repair values that are wrong in the table.
- `"accept"`: change nothing, and record the reason.

| item | finding |
|---|---|
| practice 1 | The residuals form an arch when they are plotted against the temperature. |
| practice 2 | The residuals have heavy tails. You have checked the extreme trips, and they are real. Your intervals do not assume a normal distribution. |
| A | The error on the latest month is twice the error on randomly chosen rows. Your report gives the second number. |
| B | Forty parcels have a weight of −999 kg. |
| C | One feature predicts the target almost exactly. It is the driver's pay for the trip, which is computed afterwards. |
| D | Two features are highly correlated, so their coefficients are uncertain. They will stay correlated, and nobody will interpret the coefficients. |
| E | A trip with several parcels has one real row for each parcel. Rows of the same trip are in both the training set and the test set. |
"""

# %% answer="act_on_findings"
### BEGIN SOLUTION
act_on_findings = {
    "practice 1": "change the model",
    "practice 2": "accept",
    "A": "change the split",
    "B": "correct the data",
    "C": "change the model",
    "D": "accept",
    "E": "change the split",
}
### END SOLUTION

# %% [markdown]
r"""
## The project: explore the hotel's bookings

Your task is to predict `price` **at the moment when a booking is made**. Read the description of every column first. We computed `recent_price` ourselves, from other bookings at the same hotel. It is missing for bookings that were made before the records begin.
"""

# %%
datasets.about("hotel")

# %%
hotel = pd.read_csv(datasets.path("hotel"))
hotel.head()

# %% [markdown]
r"""
### Exercise: Decide what is known in time

The file was written after the guests had left. A column that is recorded later than the booking cannot be a feature, even if it improves the score. No review can find such a column for you. You must ask when each value is recorded.

For each column, choose `"known"` if the hotel has its value when the booking is made. Otherwise choose `"not yet known"`. Assume that guests do not change their dates.
"""

# %% answer="known_at_booking"
### BEGIN SOLUTION
known_at_booking = {
    "adults": "known",
    "price": "not yet known",
    "day_of_year": "known",
    "lead_time": "known",
    "agent": "known",
    "reserved_room": "known",
    "assigned_room": "not yet known",
    "booking_changes": "not yet known",
    "recent_price": "known",
}
### END SOLUTION

# %% [markdown]
r"""
Now remove the features that are not yet known, set aside a test set, and explore the training set. Add as many cells as you need. Keep notes for your report. These questions are a good start:

- What does the distribution of `price` look like? What is the MAE of a baseline?
- Which columns have gaps? Which categories have rare levels? Do any rows repeat?
- How does the price depend on each feature?

**Try it:** draw `price` against `day_of_year`. You should see a high peak in August. Look closely at the last days of the year, too. Could a straight line describe this plot?
"""

# %%
# Explore here.

# %% [markdown]
r"""
## The project: build and review your model

OLS on the columns of numbers alone has an MAE of about 40 euros. You can do much better. Start with a simple model, add one part at a time, and compare the versions with `cross_val_score`.
"""

# %% [markdown]
r"""
### Exercise: Predict the price of a booking

Write a function that fits a model to `train`, and returns the fitted model. `train` has all of the file's columns, including `price`.

- The model's `predict` gets new rows with all of the file's columns except `price`. It must return prices in euros.
- New rows can have gaps in the columns that have gaps in the file. Any category can have a new level.
- Use only columns that are known when the booking is made.
- Create the model inside the function, and let it learn only from `train`. Fitting must take less than about 5 seconds.

The grader fits your function to all 4,500 rows.
"""


# %% answer="fit_price_model"
def fit_price_model(train):
    """train is a DataFrame with the file's columns. Return a fitted model."""
    ### BEGIN SOLUTION
    numbers = ["lead_time", "weekend_nights", "week_nights", "adults", "children", "recent_price"]
    categories = ["meal", "market_segment", "customer_type", "reserved_room", "country", "agent"]
    fill = SimpleImputer(strategy="median", add_indicator=True)
    encode = OneHotEncoder(min_frequency=10, handle_unknown="infrequent_if_exist")
    columns = ColumnTransformer(
        [
            ("numbers", make_pipeline(fill, StandardScaler()), numbers),
            ("categories", encode, categories),
            ("season", SplineTransformer(n_knots=25), ["day_of_year"]),
        ]
    )
    steps = make_pipeline(columns, RidgeCV(alphas=np.logspace(-3, 3, 13)))
    model = TransformedTargetRegressor(steps, func=np.log, inverse_func=np.exp)
    return model.fit(train.drop(columns="price"), train["price"])
    ### END SOLUTION


# %% [markdown]
r"""
A score within the pass mark does not yet tell you when the model fails. Give your training set and your model to `olslab.review`, and add `time="arrival_date"`. The review then also fits the early rows and predicts the later ones. That is a hard test here, because the early rows do not cover a whole year.

The review can take several seconds. It accepts only linear models, so if you chose another kind, review your best linear one.
"""

# %% [markdown]
r"""
Expect several findings, and decide what to do about each. Even a good model can be *unsound* here, because a random split makes its error look too small. If a finding names rows, read them: `hotel.loc[[10, 25]]` shows the rows with those labels.

Your report needs the error on later bookings in euros. The file is in order of arrival, so `train_test_split(hotel, test_size=0.25, shuffle=False)` gives the early rows and the late rows. When you have chosen your model, fit it again to the early rows, and score it on the late rows.
"""

# %% [markdown]
r"""
Also score your final model once on your test set, and use `groupby` to find the kinds of booking with the largest errors. `pd.to_datetime(hotel["arrival_date"]).dt.month` gives the month of each row.

The grader's bookings were chosen at random from the same months as yours. The manager's bookings will be in the future. Which of the two is harder to predict?
"""

# %%
# Review and test your model here.

# %% [markdown]
r"""
## The project: write the report

### In your own words

Write a one-page report for the manager, of about 300 to 400 words. The manager knows the hotel well, but knows no statistics. A colleague will also read the report, and should be able to repeat your work. Use your own numbers, with their units. Cover these eight subjects:

1. your recommendation, first;
2. the data, and its problems;
3. the columns that you left out, and why;
4. the model, and how you chose it;
5. its error, beside a baseline;
6. what the review found, and what you did;
7. the error to expect on future bookings;
8. where the model should not be trusted.

=== BEGIN MARK SCHEME ===

One point each:

- Starts with what the model predicts and a clear recommendation, in words that the manager can understand.
- Describes the data (its size and period), and says how at least one problem was handled: gaps, rare levels or repeated rows.
- Says that `assigned_room` and `booking_changes` were left out because they are not known when the booking is made.
- Describes the model, including how it handles the season and the categories, and supports one choice with a plot or a cross-validated error.
- Gives an error in euros on rows that were not used to fit or choose the model, beside the error of a baseline.
- Names at least one finding of the review, and says what was changed, or why the finding was accepted.
- Says that a random split is too optimistic for future bookings, and gives the evidence from a split by time.
- Names a specific limit, with its consequence. Examples are larger errors in August or at New Year, data from only one hotel, or coefficients that do not show what a change of price would cause.

=== END MARK SCHEME ===
"""

# %% [markdown] answer="hotel_report" points=8
r"""
**Recommendation.** The model predicts the usual price per night when a booking is made. Use it to mark unusual prices for a person to check. Do not use it to set prices.

**Data.** I used 4,500 stays from July 2016 to August 2017, and kept a random quarter as a test set. `recent_price` is missing in 848 rows, so I filled it with the training median and added a missing indicator. Countries and agents with fewer than 10 bookings share one level. I left out `assigned_room` and `booking_changes`, because they are not known when the booking is made.

**Model.** It is a ridge regression of the logarithm of the price. The features are the lead time, the nights, the guests, the recent price, six one-hot encoded categories, and a spline of the day of the year with 25 knots. The season matters most: without the spline, the cross-validated mean absolute error (MAE) rises from 15 to 34 euros.

**Accuracy.** On the test set, the MAE is 14.6 euros a night. Always predicting the median price gives 49 euros.

**Review.** The review found repeated rows. They are probably real group bookings, so I kept them, but they make the test error somewhat too small. It also found heavy tails, so any interval should come from the observed errors and not from a normal distribution.

**Future bookings.** The most serious finding is that a random split is too optimistic. I fitted the model again to the first three quarters of the stays, and predicted the rest, from May 2017 onwards. The MAE was then 28 euros. This test is hard, because it covers the summer, and its training rows include no June. Still, plan for an error of that size until we have measured a better one.

**Limits.** The test errors are largest in August, at 26 euros, against 6 in January. The model knows one hotel and little more than one year, so it cannot separate the season from a general rise in prices. It describes the prices that we charged, and not how guests would react to other prices. We should measure its error each month, and fit it again with the new bookings.
"""

# %% [markdown]
r"""
## Using a model: an interval, and a saved file

A prediction is more useful with a **prediction interval**: a range that should contain the real value in, say, 90 % of new rows. A pipeline gives no such interval, but you can measure one.

Take rows that were not used to fit or to choose the model. They are called a **calibration set**. Divide each real value by its prediction, and find the range that holds the middle 90 % of these ratios. Then multiply any new prediction by the two ends of that range. This is a simple form of **conformal prediction**. We use ratios because the errors grow with the prediction. If yours do not, use differences.
"""

# %% [markdown]
r"""
Below, `np.quantile` finds the two ends: 5 % of the ratios are below `low`, and 95 % are below `high`. The method `between` marks the values that lie between two limits.
"""

# %%
calibration_orders, future_orders = project.orders(1000, seed=1), project.orders(1000, seed=2)

ratios = calibration_orders["minutes"] / delivery_model.predict(calibration_orders)
low, high = np.quantile(ratios, [0.05, 0.95])
print(f"a prediction of 30 min has the interval {30 * low:.0f} to {30 * high:.0f} min")

promised = delivery_model.predict(future_orders)
inside = future_orders["minutes"].between(low * promised, high * promised)
print(f"new deliveries inside their interval: {inside.mean():.0%}")

# %% [markdown]
r"""
About 90 % of the new deliveries are inside their interval. The method does not assume a normal distribution. It does assume that new rows are like the calibration rows. If prices or traffic change with time, calibrate on the most recent rows.

`joblib.dump` saves a fitted model to a file, with all of its steps, and `joblib.load` reads it again. The next cell uses a temporary folder, so that it leaves no file on your computer.
"""

# %%
import tempfile

import joblib

with tempfile.TemporaryDirectory() as folder:
    joblib.dump(delivery_model, f"{folder}/delivery_model.joblib")
    loaded_model = joblib.load(f"{folder}/delivery_model.joblib")

np.allclose(loaded_model.predict(future_orders), promised)

# %% [markdown]
r"""
Load only files that you trust, because loading can run any code. Load the file with the same version of scikit-learn that saved it. Keep the training code and the data too, so that you can fit the model again. A model that contains a `lambda` cannot be saved in this way.
"""

# %% [markdown]
r"""
## Optional: More that you will need at work

A review often asks for a new feature, such as a logarithm or an interaction (the product of two features). Write a function that adds the columns to a table. `FunctionTransformer` makes that function the first step of a pipeline, so new rows get the same columns. The function must compute each row from that row alone. A mean or a median must be learnt by a transformer's `fit`.

Here, `bike_km` is the distance for a bike, and 0 for any other vehicle. It gives bikes their own slope.
"""

# %%
from sklearn.preprocessing import FunctionTransformer


def add_features(table):
    return table.assign(bike_km=table["distance_km"] * (table["vehicle"] == "bike"))


chosen = ColumnTransformer([("numbers", "passthrough", ["distance_km", "bike_km"])])
bike_model = make_pipeline(FunctionTransformer(add_features), chosen, LinearRegression())
bike_model.fit(order_features, order_minutes)
pd.Series(bike_model[-1].coef_, index=chosen.get_feature_names_out()).round(1)

# %% [markdown]
r"""
`coef_` holds the slopes, and `get_feature_names_out` gives their names. In this small model, a kilometre takes 3.4 minutes, and 0.7 minutes more by bike. Fit such a pipeline before you give it to `olslab.review`, so that the review knows which columns it needs.

A report also needs files. Each of these calls writes one, in the notebook's folder.

| To save | Call |
|---|---|
| a table, for a spreadsheet | `table.round(3).to_csv("results.csv")` |
| the coefficients of a statsmodels `result`, with their intervals | `result.summary2().tables[1].to_csv("coefficients.csv")` |
| a figure | `fig.savefig("errors.png", dpi=200, bbox_inches="tight")` |
| a review, as a web page | `first_review.to_html("review.html")` |

`dpi` is the number of dots per inch, and `bbox_inches="tight"` keeps long labels inside the picture.
"""

# %% [markdown]
r"""
## What to remember: a checklist for a new table

1. Write down what you will predict, when, and for which decision. Remove every column that is not known at that time.
2. Set aside a test set. If the model will predict the future, use the latest rows.
3. Explore the training set: units, gaps, impossible values, repeated rows, and the target against each feature.
4. Score a baseline.
5. Put every step that learns from data into one pipeline. Try it on a gap and on a new level.
6. Choose between models by cross-validation. Make one change at a time.
7. Plot the residuals, and review the model. Act on each finding, or record why you accept it.
8. Score the test set once. Report the error in the target's unit, beside the baseline and the model's limits.
9. Give each prediction an interval, from errors on rows that were not fitted.
10. Save the whole pipeline, with its library versions. Keep measuring its error while it is in use.
"""

# %% [markdown]
r"""
You have taken a real file to a model that you can defend, and this is the end of the lessons. When you have a table of your own, use the [design review](design_review.ipynb). It explains each check of `olslab.review`.
"""
