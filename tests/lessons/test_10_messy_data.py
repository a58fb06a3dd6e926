"""Lesson 10: other right answers, library oracles, and the numbers in its prose."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from course_tools import answered, cell_of, demonstrations, prose, source
from scipy import stats
from sklearn.linear_model import LinearRegression

LESSON = "10_messy_data"


def export_by_hand(text):
    rows = [line.split(";") for line in text.splitlines()[2:] if not line.endswith(";-999")]
    return pd.DataFrame(
        [(code, name, float(g.replace(".", "").replace(",", "."))) for code, name, g in rows],
        columns=["barcode", "product", "grams"],
    )


def grams_by_pattern(table):
    parts = table["portion"].str.upper().str.extract(r"^\s*([\d.]+) (GRM|ONZ)\s*$").dropna()
    return parts[0].astype(float) * parts[1].map({"GRM": 1, "ONZ": 28.35})


def fibre_by_linregress(table):
    fibre = np.where(table["fibre"].isna() & (table["carbs"] == 0), 0, table["fibre"])
    rows = table.assign(fibre=fibre).dropna(subset=["fibre", "kcal"])
    return stats.linregress(rows["fibre"], rows["kcal"]).slope, len(rows)


def smeared_by_sklearn(train, new):
    model = LinearRegression().fit(train[["kcal"]], np.log(train["grams"]))
    ratios = train["grams"] / np.exp(model.predict(train[["kcal"]]))
    return np.exp(model.predict(new)) * ratios.mean()


def histogram_with_a_range(table, column, limit):
    plt.hist(table[column].dropna(), range=(0, limit))
    plt.xlabel(column)
    plt.ylabel("count")
    return plt.gca()


def histogram_by_pandas(table, column, limit):
    return table.loc[table[column] <= limit, column].plot.hist(xlabel=column)


def residuals_by_plot(fitted, residuals):
    _, ax = plt.subplots()
    ax.plot(fitted, residuals, "o")
    ax.hlines(0, fitted.min(), fitted.max())
    ax.set(xlabel="fitted", ylabel="residual")
    return ax


def log_log_by_pandas(table, x, y):
    ax = table.query(f"{x} > 0 and {y} > 0").plot.scatter(x, y, loglog=True)
    ax.plot([1, 10], [1, 10])
    return ax


def log_log_with_the_scales_last(table, x, y):
    _, ax = plt.subplots()
    ax.axline((1, 1), (10, 10))
    ax.scatter(x, y, data=table[(table[[x, y]] > 0).all(axis=1)])
    ax.set(xscale="log", yscale="log", xlabel=x, ylabel=y)
    return ax


OTHER_STYLES = {
    "read_export": [export_by_hand],
    "possible_foods": [
        lambda t: [r.name for r in t.itertuples() if not (r.sodium > 39400 or r.saturated > r.fat)]
    ],
    "plot_histogram": [histogram_with_a_range, histogram_by_pandas],
    "plot_residuals": [residuals_by_plot],
    "portion_grams": [grams_by_pattern],
    "latest_records": [
        lambda t: t.loc[t.groupby("barcode")["year"].idxmax()],
        lambda t: t.sort_values("year", ascending=False).drop_duplicates("barcode"),
    ],
    "mean_by": [lambda t, by, column: t.pivot_table(column, by)[column]],
    "impute_and_fit": [fibre_by_linregress],
    "plot_log_log": [log_log_by_pandas, log_log_with_the_scales_last],
    "elasticity_formula": ["np.log(saturated) ~ 1 + protein + np.log2(fat)"],
    "smeared_predictions": [smeared_by_sklearn],
}
ORACLES = {
    "impute_and_fit": fibre_by_linregress,
    "smeared_predictions": smeared_by_sklearn,
}
HARMLESS_MUTANTS = {
    # The bins are the learner's choice.
    "plot_histogram": ["30 -> 31"],
    # A missing portion becomes a missing weight, which is dropped at the end.
    "portion_grams": ["False -> True"],
}


@pytest.fixture(scope="module")
def shown():
    return demonstrations(LESSON)[0]["smeared_predictions"]


def solved(name):
    return answered(LESSON, name, cell_of(source(LESSON), name).source)[name]


def says(*phrases):
    text = prose(LESSON).replace("−", "-")
    assert [phrase for phrase in phrases if phrase not in text] == []


def ols(table, target, *features):
    rows = table[[target, *features]].dropna()
    return sm.OLS(rows[target], sm.add_constant(rows[list(features)])).fit()


def energy(table):
    return ols(table, "kcal", "fat", "carbs", "protein")


def test_what_read_csv_does_without_each_argument(shown):
    def read(**changes):
        options = {"sep": ";", "decimal": ",", "encoding": "latin-1", "na_values": ["?"]}
        return pd.read_csv(io.BytesIO(shown["delivery_note"]), **options | changes)

    assert shown["supplies"].iloc[0].tolist() == ["0042", "Käse", pd.Timestamp(2025, 2, 3), 1.5]
    assert read().iloc[0].tolist() == [42, "Käse", "03.02.2025", 1.5]
    assert read(sep=",").shape[1] == 1
    assert read(decimal=".")["kg"][0] == read(na_values=None)["kg"][0] == "1,5"
    assert read(parse_dates=["packed"])["packed"][0] == pd.Timestamp(2025, 3, 2)
    assert pd.read_csv(io.StringIO("a,b\n1.250,-999")).iloc[0].tolist() == [1.25, -999]
    with pytest.raises(UnicodeDecodeError):
        read(encoding=None)


def test_the_first_look(shown):
    raw = shown["raw"]
    assert np.isinf(raw["grams"]).sum() == 1 and np.isinf(shown["summary"]["grams"]["mean"])
    assert raw.isna().any().mean() > 0.5
    says(
        f"file of {len(raw):,} foods",
        f"{(raw['portion'] == 'undetermined').sum()} portions are",
        f"has {raw['protein'].max():.0f} g of protein",
    )


def test_one_row_reverses_the_slope_of_protein(shown):
    foods = shown["foods"]
    first, without = energy(foods), energy(foods.drop(index=foods["protein"].idxmax()))
    assert foods.loc[3278, ["grams", "kcal", "fat", "protein"]].tolist() == [1, 0, 500, 600]
    assert foods.index[foods["protein"].argmax()] == 3278 == first.resid.abs().idxmax()
    says(
        f"removes {-first.params['protein']:.2f} kcal",
        f"only {first.bse['protein']:.2f}, and R² is {first.rsquared:.2f}",
        f"used {shown['first'].nobs:,.0f} rows",
        f"from {first.params['protein']:.2f} to {without.params['protein']:+.2f}",
    )


def test_the_cleaned_model(shown):
    clean, impossible = shown["clean"], shown["impossible"].sum()
    model, large = energy(clean), energy(clean.query("grams >= 10"))
    worst = clean.loc[model.resid.round().nsmallest(10).index]
    assert worst["name"].str.contains("SWEETENER").sum() == 7 and worst["grams"].max() < 10
    assert (clean.loc[large.resid.index, "kcal"] == 0)[large.fittedvalues > 100].sum() == 0
    assert (large.params.iloc[2:] > model.params.iloc[2:]).all()
    says(
        f"{len(shown['foods']) - len(clean) - impossible} rows are neither",
        f"the {impossible} impossible rows",
        "slopes are {:.2f}, {:.2f} and {:.2f}".format(*model.params.iloc[1:]),
        f"rise to {large.params['carbs']:.2f}, and R² to {large.rsquared:.2f}",
    )


def test_text_duplicates_and_the_join(shown):
    clean, distinct, cups, kinds = (shown[name] for name in ("clean", "distinct", "cups", "kinds"))
    fractions = shown["in_cups"][cups.isna()].str.match(r"(1/[234]|2/3|3/4) cup")
    assert fractions.mean() > 0.8 and not clean.duplicated().any()
    assert shown["foods"].head(2).drop(columns="portion").duplicated().tolist() == [False, True]
    assert abs(energy(clean).params - energy(distinct).params).iloc[1:].max() < 0.03
    biscuits = len(distinct.merge(kinds, on="category"))
    says(
        f"lost {cups.isna().sum()} of {len(cups)}",
        f"{len(clean) - clean['name'].nunique():,} or {len(clean) - len(distinct)}?",
        f"{(clean['name'] == 'TRAIL MIX').sum()} rows are called",
        f"{len(shown['joined']) - biscuits:,} and {biscuits} add up to the {len(distinct):,}",
    )
    with pytest.raises(pd.errors.MergeError):
        distinct.merge(pd.concat([kinds, kinds]), on="category", validate="many_to_one")


def test_dropping_and_filling(shown):
    table = shown["distinct"]
    gaps, mean = table[table["saturated"].isna()], table["saturated"].mean()
    tables = [table, table.fillna({"saturated": mean}), table.fillna({"saturated": 0})]
    drop, with_mean, with_zero = (ols(own, "kcal", "saturated").params.iloc[1] for own in tables)
    as_target = [ols(own, "saturated", "fat").params.iloc[1] for own in tables]
    several = [ols(own, "kcal", "saturated", "protein").params.iloc[1] for own in tables]
    assert with_mean == pytest.approx(drop) and abs(several[0] - several[1]) > 0.05
    assert (gaps["category"] == "Water").any()
    says(
        f"Of the {len(gaps)} foods, {(gaps['fat'] == 0).sum()} have",
        f"put {mean:.1f} g",
        f"dropping the rows, {drop:.2f}",
        f"here, gives {with_zero:.2f}",
        f"{as_target[1]:.3f} in place of {as_target[0]:.3f}",
    )


def test_the_models_with_logarithms(shown):
    kcal, grams = shown["positive"][["kcal", "grams"]].to_numpy().T
    per_kcal = stats.linregress(kcal, np.log(grams)).slope
    line = stats.linregress(np.log(kcal), np.log(grams))
    back = np.exp(line.intercept) * kcal**line.slope
    fats = shown["distinct"].query("fat > 0 and saturated > 0")
    elasticity = smf.ols(solved("elasticity_formula"), fats).fit().params["np.log(fat)"]
    assert (fats["saturated"] > fats["fat"]).sum() == 3
    says(
        f"at most {np.median(grams):.0f} g, but the mean is {grams.mean():.0f} g",
        f"largest is {grams.max():.0f} g",
        f"slope is {per_kcal:.4f}",
        f"e^{{{100 * per_kcal:.2f}}} = {np.exp(100 * per_kcal):.2f}",
        f"{100 - 100 * np.exp(100 * per_kcal):.0f} % smaller",
        f"2^{{{line.slope:.3f}}} = {2**line.slope:.2f}",
        f"elasticity should be {elasticity:.2f}",
        f"{100 - 100 * back.mean() / grams.mean():.0f} % too low",
        f"{back.mean() * np.mean(grams / back):.1f} g, close to the observed {grams.mean():.1f} g",
        f"e^{{0.03}} = {np.exp(0.03):.2f}",
        f"{np.log(2):.3f} = {10 * np.log(2):.1f}",
        f"0.001 is {np.log(0.001):.1f}",
    )
    low, high = (
        stats.linregress(np.log(kcal[own]), np.log(grams[own])).slope
        for own in (kcal < 100, kcal >= 100)
    )
    assert high < line.slope < low
    assert stats.gmean([10, 100, 1000]) == pytest.approx(100) and np.mean([10, 100, 1000]) == 370


def test_the_added_constant_decides_the_sign(shown):
    kcal, grams = shown["weighed"][["kcal", "grams"]].to_numpy().T
    slopes = [stats.linregress(np.log(kcal + c), np.log(grams)).slope for c in (10, 1, 0.001)]
    assert np.round(slopes, 2).tolist() == [-0.19, -0.04, 0.07]
    assert np.mean(kcal == 0) < 0.05
    assert np.mean(abs(np.log(kcal[kcal > 0]) - 5) < 2) > 0.9


def test_what_the_learners_own_plots_show(shown):
    heights = [
        np.array([bar.get_height() for bar in solved("plot_histogram")(*given).patches])
        for given in ((shown["foods"], "sodium", 4e6), (shown["foods"], "sodium", 3000))
    ]
    visible = [(own > own.max() / 200).sum() for own in heights]
    assert visible[0] == 1 and visible[1] > 10
    with pytest.raises(TypeError, match="slope"):
        solved("plot_log_log")(shown["distinct"], "fat", "saturated").axline((1, 1), slope=1)
    plt.close("all")


def test_none_is_read_as_missing_unless_told_otherwise():
    text = "kind,kg\nNone,1\nNA,2\n,3"
    assert pd.read_csv(io.StringIO(text))["kind"].isna().all()
    told = pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])
    assert told["kind"].isna().tolist() == [False, False, True]


def test_what_the_box_plot_shows(shown):
    kcal = {name: own.dropna() for name, own in shown["distinct"].groupby("category")["kcal"]}
    bread, candy, cheese, biscuits = (kcal[name] for name in shown["four"])
    assert [own.median() for own in (bread, candy, cheese, biscuits)] == [267, 375, 357, 467]
    assert np.percentile(cheese, [25, 75]).tolist() == [274, 393]
    assert stats.iqr(cheese) / stats.iqr(candy) == pytest.approx(2)

    low, high = np.percentile(candy, [25, 75]) + 1.5 * stats.iqr(candy) * np.array([-1, 1])
    drawn = candy.to_frame().boxplot(ax=plt.subplots()[1], return_type="dict")
    plt.close("all")
    inside = candy[candy.between(low, high)]
    assert [cap.get_ydata()[0] for cap in drawn["caps"]] == [inside.min(), inside.max()]
    assert len(drawn["fliers"][0].get_ydata()) == len(candy) - len(inside) > 20
