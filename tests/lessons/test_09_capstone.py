"""Lesson 09: other right answers, the faults over hundreds of keys, and its prose's numbers."""

import base64
import json
import math
import re
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from course_tools import answered, cell_of, demonstrations, prose, run_cell, source, verdicts
from scipy import stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import HuberRegressor, LinearRegression, RANSACRegressor, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from statsmodels.stats.diagnostic import het_breuschpagan

from olslab.checking import practice
from olslab.checking.answers import Namespace
from olslab.checking.forecasts import USES_HINDSIGHT
from olslab.checking.inputs import unpack_large
from olslab.checking.verdict import Status
from olslab.datasets import capstone as data
from olslab_teach import catalogue
from olslab_teach.exercises.lesson_09_capstone.repair import SYMPTOMS

LESSON = "09_capstone"
KEYS = [f"learner {number}" for number in range(200)]
MODEL = catalogue.lesson(LESSON).exercises["quote_minutes"]


def ols(X, y):
    return sm.OLS(y, sm.add_constant(X, has_constant="add")).fit()


def shares_with_pandas(ids, X, snapshot_ids, X_snapshot):
    return (
        pd.DataFrame(X, index=ids).loc[snapshot_ids] != pd.DataFrame(X_snapshot, index=snapshot_ids)
    ).mean()


def shares_by_closeness(ids, X, snapshot_ids, X_snapshot):
    return 1 - np.isclose(X[[list(ids).index(number) for number in snapshot_ids]], X_snapshot).mean(
        axis=0
    )


def limits_in_a_loop(X, low, high):
    return [all(a <= x <= b for a, x, b in zip(low, row, high, strict=True)) for row in X]


def gaps_with_statsmodels(X, y, group):
    one, other = ols(X[group], y[group]), ols(X[~group], y[~group])
    return ((one.params - other.params) / np.sqrt(one.bse**2 + other.bse**2))[1:]


def cuts_with_one_wide_fit(day, X, y, candidates):
    designs = [np.column_stack([X, day >= c, X * (day >= c)[:, None]]) for c in candidates]
    return np.array([ols(design.astype(float), y).ssr for design in designs])


def width_by_counting(residuals, percent):
    return min(
        w for w in abs(residuals) if 100 * np.sum(abs(residuals) <= w) >= percent * len(residuals)
    )


def width_with_numpy(residuals, percent):
    return np.percentile(np.abs(residuals), percent, method="inverted_cdf")


OTHER_STYLES = {
    "rewritten_share": [shares_with_pandas, shares_by_closeness],
    "within_limits": [limits_in_a_loop, lambda X, low, high: ~((low > X) | (high < X)).any(1)],
    "slope_gaps": [gaps_with_statsmodels],
    "break_errors": [cuts_with_one_wide_fit],
    "give_or_take": [width_by_counting, width_with_numpy],
}
ORACLES = {"give_or_take": width_with_numpy}
HARMLESS_MUTANTS = {}


def rmse(residuals):
    return math.sqrt(np.mean(np.square(residuals)))


def least_squares(X, y, X_new):
    b = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y, rcond=None)[0]
    return b[0] + X_new @ b[1:]


def using(model):
    return lambda X, y, X_new: model.fit(X, y).predict(X_new)


def line_then_trees(X, y, X_new):
    trees = GradientBoostingRegressor(max_depth=2, random_state=0)
    residuals = y - least_squares(X, y, X)
    return least_squares(X, y, X_new) + trees.fit(X, residuals).predict(X_new)


def repaired(key, left_in=(), bend="hinge", change="recent", fitter=least_squares):
    """A learner's model for one depot, with every fault repaired but those `left_in`."""
    depot = data.depot(key)
    bent, wet, changed = map(depot.fact_that, ["bends", "depends on rain", "changed"])
    dropped = {depot.overwritten, *data.DELAY_FEATURES * ("dropped" in left_in)}
    dropped -= {depot.overwritten} if "overwritten" in left_in else set()

    def design(table):
        columns = [table[name] for name in data.COLUMNS if name not in dropped]
        if bent and "bends" not in left_in:
            x, j = table[bent], data.ORDER_FEATURES.index(bent)
            low, width = data.LOW[j], data.HIGH[j] - data.LOW[j]
            if bend == "spline":
                knots = np.linspace(low, low + width, 5)[:, None]
                columns += list(SplineTransformer(knots=knots).fit_transform(x[:, None]).T[2:])
            else:
                knot = low + width * (0.5 if bend == "hinge" else 0.58)
                columns.append(x**2 if bend == "square" else np.maximum(x - knot, 0))
        if wet and "depends on rain" not in left_in:
            columns.append(table[wet] * table["rain"])
        since = table["day"] >= depot.change_day
        extra = {"both": [since, since * table[changed]], "level": [since], "trend": [table["day"]]}
        return np.column_stack(columns + extra.get(change, []))

    def quote_minutes(train, orders):
        train, orders = (dict(zip(t.columns, t.to_numpy().T, strict=True)) for t in (train, orders))
        keep = train["day"] >= depot.change_day * (change == "recent" and "changed" not in left_in)
        if "mistyped" not in left_in:
            keep &= (
                np.column_stack([train[name] for name in data.ORDER_FEATURES]) <= data.HIGH
            ).all(axis=1)
        train = {name: values[keep] for name, values in train.items()}
        return fitter(design(train), train["minutes"], design(orders))

    return quote_minutes


def faults_of(key):
    depot = data.depot(key)
    effects = [effect for effect in depot.effects.values() if effect != "straight"]
    return ["overwritten", *["mistyped"] * bool(depot.mistyped), *effects]


later = cache(MODEL.later)
rehearsal = cache(data.rehearsal)


def later_error(key, model):
    train, new = later(key)
    return rmse(new["minutes"].to_numpy() - model(train, new.iloc[:, :-1]))


def rehearsal_error(key, model):
    train, new, _ = rehearsal(key)
    return rmse(new["minutes"].to_numpy() - model(train, new.iloc[:, :-1]))


def judged(model, key="a key"):
    return verdicts(MODEL, {"my_key": key, "quote_minutes": model})


@cache
def solution(name):
    return answered(LESSON, name, cell_of(source(LESSON), name).source)[name]


SOUND = {
    "a hinge, on recent rows": (200, {}),
    "a misplaced hinge": (200, {"bend": "misplaced"}),
    "a square, and two slopes on all rows": (200, {"bend": "square", "change": "both"}),
    "ridge on a spline": (100, {"bend": "spline", "fitter": using(Ridge(0.01))}),
    "Huber": (50, {"fitter": using(make_pipeline(StandardScaler(), HuberRegressor()))}),
    "a line, then trees for the bend": (20, {"left_in": ["bends"], "fitter": line_then_trees}),
}


@pytest.mark.parametrize("style", SOUND)
def test_sound_repairs_pass_with_margin(style):
    count, options = SOUND[style]
    errors = [later_error(key, repaired(key, **options)) for key in KEYS[:count]]
    assert max(errors) < 0.92 * MODEL.pass_mark


def test_tuned_boosting_passes_with_no_column_made_by_hand():
    trees = GradientBoostingRegressor(max_depth=2, n_estimators=400, subsample=0.5, random_state=0)
    for key in KEYS[:8]:
        model = repaired(key, ["bends", "depends on rain"], fitter=using(trees))
        assert later_error(key, model) < 0.95 * MODEL.pass_mark


def test_the_solution_and_a_full_repair_have_an_rmse_of_a_little_over_two_minutes():
    assert "a little over 2 minutes" in prose(LESSON)
    errors = [later_error(key, solution("quote_minutes")) for key in KEYS]
    assert 2 < np.median(errors) < max(errors) < 2.4
    assert max(rehearsal_error(key, repaired(key)) for key in KEYS) < 2.5


def test_the_memo_and_every_half_repair_fail_with_margin_in_the_rehearsal_too():
    for key in KEYS:
        faults = faults_of(key)
        models = [repaired(key, left_in) for left_in in [faults, *([fault] for fault in faults)]]
        models += [repaired(key, change=change) for change in ("level", "trend")]
        assert min(later_error(key, model) for model in models) > 1.15 * MODEL.pass_mark
        assert min(rehearsal_error(key, model) for model in models) > 1.1 * MODEL.pass_mark
        assert later_error(key, repaired(key, ["dropped"])) > MODEL.pass_mark


def test_grading_names_the_fault_that_is_left_and_the_check_does_not():
    named = set()
    for key in KEYS[:12]:
        depot = data.depot(key)
        for fault in [*faults_of(key)[1:], "dropped"]:
            checked, graded = judged(repaired(key, [fault]), key)
            shared = fault in ("mistyped", "changed") and depot.mistyped == depot.fact_that(
                "changed"
            )
            assert graded.status is Status.WRONG
            assert graded.mistake == SYMPTOMS["mistyped or changed" if shared else fault]
            assert checked.status is Status.RECORDED
            assert not any(name in checked.text() for name in data.COLUMNS if name != "rain")
            assert "✗" in checked.message or fault == "dropped"
            named.add(graded.mistake)
    assert named == set(SYMPTOMS.values())


@pytest.mark.parametrize("quote", [0.0, 55.0, 1e300])
def test_a_model_that_is_merely_bad_is_accused_of_no_particular_fault(quote):
    checked, graded = judged(lambda train, orders: np.full(len(orders), quote))
    assert (checked.status, graded.status, graded.mistake) == (Status.RECORDED, Status.WRONG, "")


@pytest.mark.parametrize(
    ("model", "says"),
    [
        (repaired("a key", ["overwritten"]), USES_HINDSIGHT),
        (lambda train, orders: orders["minutes"], USES_HINDSIGHT),
        (lambda train, orders: orders[list(train.columns)], USES_HINDSIGHT),
        (lambda train, orders: 1 / 0, "ZeroDivisionError"),
        (lambda train, orders: None, "one prediction for each"),
        (lambda train, orders: 50.0, "one prediction for each"),
        (lambda train, orders: train["minutes"], "one prediction for each"),
        (lambda train, orders: orders[["load_kg"]], ", 1)"),
        (lambda train, orders: np.log(orders["floors"]), "NaN, infinite"),
        (lambda train, orders: orders["floors"] * np.nan, "NaN, infinite"),
        (lambda train, orders: ["50"] * len(orders), "not numbers"),
    ],
)
def test_a_broken_model_is_told_so_at_once(model, says):
    for verdict in judged(model):
        assert verdict.status is Status.WRONG
        assert says in verdict.text()


def test_a_model_may_add_columns_return_a_series_and_use_chance():
    sound = repaired("a key", fitter=using(RANSACRegressor(residual_threshold=8)))

    def model(train, orders):
        train["spare"] = orders["spare"] = 0.0
        return pd.Series(sound(train, orders))

    checked, graded = judged(model)
    assert (checked.status, graded.status) == (Status.RECORDED, Status.RIGHT)
    assert "✓" in checked.message


def test_the_later_targets_stay_with_the_grader():
    seen = []

    class Recording(Namespace):
        def probe(self, probe, name, cases):
            seen.extend(cases)
            return super().probe(probe, name, cases)

    MODEL.grade(Recording({"my_key": "a key", "quote_minutes": repaired("a key")}))
    ((text,),) = seen
    train, orders = unpack_large(text)
    assert "minutes" not in orders
    assert train["day"].max() < orders["day"].min()
    # A pickle could carry the memory of a column that its table no longer shows.
    sent, new = base64.b64decode(text), later("a key")[1]
    assert new["load_kg"].to_numpy().tobytes() in sent
    assert new["minutes"].to_numpy()[:8].tobytes() not in sent
    assert "olslab_teach" not in json.dumps(practice.load("quote_minutes"))


def test_later_estimates_are_as_at_dispatch_and_no_later_row_is_impossible():
    for key in KEYS:
        archive, new = later(key)
        leak = data.depot(key).overwritten
        assert archive[leak].corr(archive["minutes"]) > 0.99
        assert new[leak].corr(new["minutes"]) < 0.35
        order_features = new[data.ORDER_FEATURES].to_numpy()
        assert ((order_features >= data.LOW) & (order_features <= data.HIGH)).all()


def test_faults_differ_between_keys():
    assert len(Counter(tuple(sorted(faults_of(key))) for key in KEYS)) == 6
    assert len({repr(data.depot(key)) for key in KEYS}) > 150


def cleaned(key):
    depot, (archive, _) = data.depot(key), later(key)
    rows = archive[(archive[data.ORDER_FEATURES] <= data.HIGH).all(axis=1)]
    return rows, [name for name in data.COLUMNS if name != depot.overwritten]


def test_each_fault_in_the_table_is_plain():
    truth = catalogue.lesson(LESSON).exercises["table_faults"].truth
    ranges = {"sound": (0, 0), "bad records": (0.005, 0.12), "overwritten": (0.9, 1)}
    for key in KEYS:
        archive, snapshot = later(key)[0], rehearsal(key)[1]
        both = snapshot.merge(archive, on="order", suffixes=("", " archived"))
        for name, fault in truth(key).items():
            share = np.mean(both[name] != both[f"{name} archived"])
            assert ranges[fault][0] <= share <= ranges[fault][1]
            if name in data.ORDER_FEATURES:
                high = data.HIGH[data.ORDER_FEATURES.index(name)]
                assert (archive[name].max() > high) == (fault == "bad records")


def test_each_fault_in_the_model_is_plain_and_the_change_has_one_date():
    assert "a value above 8 or below −8" in prose(LESSON)
    real, chance, mondays = [], [], np.arange(28, 155, 7)
    for key in KEYS:
        depot, (rows, usable) = data.depot(key), cleaned(key)
        X, y, day = (rows[part].to_numpy() for part in (usable, "minutes", "day"))
        wet = solution("slope_gaps")(X[:, :-1], y, X[:, -1] == 1)
        late = solution("slope_gaps")(X, y, day >= 91)
        for j, effect in enumerate(depot.effects.values()):
            large = solution("slope_gaps")(X, y, X[:, j] > np.median(X[:, j]))
            for split, gaps in {"bends": large, "depends on rain": wet, "changed": late}.items():
                (real if split == effect else chance).append(abs(gaps[j]))
        if key in KEYS[:100]:
            totals = np.array(solution("break_errors")(day, X, y, mondays))
            assert mondays[totals.argmin()] == depot.change_day <= 119
            assert np.sort(totals)[1] > 1.03 * totals.min()
    assert min(real) > 8
    assert max(chance) < 4.5


@pytest.mark.parametrize(
    "name", ["memo_on_trial", "table_faults", "model_faults", "date_the_change"]
)
def test_the_solution_cells_suit_many_keys(name):
    exercise, code = catalogue.lesson(LESSON).exercises[name], cell_of(source(LESSON), name).source
    for key in KEYS[-40:]:
        answers = Namespace(answered(LESSON, name, code, my_key=key))
        assert exercise.grade(answers).status is Status.RIGHT, key


def test_the_code_in_the_statements_shows_each_depots_faults():
    audit, gaps, pattern, _ = re.findall("```python\n(.+?)\n```", prose(LESSON), re.DOTALL)
    tools = {name: solution(name) for name in ("rewritten_share", "within_limits", "slope_gaps")}
    tools |= {"np": np, "LinearRegression": LinearRegression, "capstone": data}
    tools |= {"order_features": data.ORDER_FEATURES, "columns": data.COLUMNS}
    for key in KEYS:
        depot, archive, snapshot = data.depot(key), later(key)[0], rehearsal(key)[1]
        known = tools | {"archive": archive, "snapshot": snapshot}
        assert run_cell(audit, known).empty == (depot.mistyped is None)
        assert data.COLUMNS[np.argmax(known["shares"])] == depot.overwritten
        lines = {}
        run_cell(gaps, known | {"rows": archive[known["keep"]], "print": lines.__setitem__})
        for feature in data.ORDER_FEATURES:
            sizes = np.abs(lines[feature])
            real = np.array(["bends", "depends on rain", "changed"]) == depot.effects[feature]
            assert (sizes[real] > 8).all()
            assert (sizes[~real] < 4.5).all()
    run_cell(pattern, known)
    assert rehearsal_error(key, known["quote_minutes"]) > MODEL.pass_mark


def test_the_memo_is_true_and_worthless_for_every_key():
    for key in KEYS:
        archive, _ = later(key)
        X, y = archive[data.COLUMNS].to_numpy(), archive["minutes"].to_numpy()
        residuals = y - least_squares(X, y, X)
        assert 1 - residuals.var() / y.var() > 0.99
        assert 1 < rmse(residuals) < 1.15
        assert abs(stats.skew(residuals)) < 0.25
        assert np.sum(~((X[:, :3] > data.LOW) & (X[:, :3] < data.HIGH)).any(axis=1)) <= 3
        assert rehearsal_error(key, repaired(key, faults_of(key))) > 15


def test_the_worked_examples():
    shown, text = demonstrations(LESSON)[0]["give_or_take"], prose(LESSON)
    wet, dry, joint = (shown[name] for name in ("wet_fit", "dry_fit", "joint_fit"))
    difference, error = wet.params[1] - dry.params[1], math.hypot(wet.bse[1], dry.bse[1])
    assert f"{wet.params[1]:.2f} - {dry.params[1]:.2f} = {difference:.2f}" in text
    assert f"{wet.bse[1]:.3f}^2 + {dry.bse[1]:.3f}^2}} = {error:.2f}" in text
    assert f"{difference:.2f} / {error:.2f} = {difference / error:.1f}" in text
    assert (joint.params[3], joint.tvalues[3]) == pytest.approx((difference, difference / error))
    assert f"it gives {np.percentile([1, 2, 3, 6], 75)} here" in text


def test_the_model_answer_describes_its_own_depot():
    key, text = "worked solution", prose(LESSON)
    effects = {"distance_km": "depends on rain", "load_kg": "changed", "floors": "straight"}
    assert data.depot(key) == data.Depot("traffic_min", None, effects, 91, rises=True)
    train, snapshot, _ = rehearsal(key)
    memo = LinearRegression().fit(train[data.COLUMNS], train["minutes"])
    assert (
        f"RMSE is {rmse(snapshot['minutes'] - memo.predict(snapshot[data.COLUMNS])):.0f} minutes"
        in text
    )
    assert f"baseline's RMSE is {rmse(snapshot['minutes'] - train['minutes'].mean()):.0f}." in text
    assert f"the {sum(later(key)[0]['day'] >= 91)} rows" in text
    residuals = snapshot["minutes"] - repaired(key)(train, snapshot)
    assert f"RMSE is {rmse(residuals):.1f} minutes" in text
    assert f"within {width_by_counting(residuals, 95):.1f}." in text
    assert (
        het_breuschpagan(residuals, sm.add_constant(snapshot[[*data.ORDER_FEATURES, "rain"]]))[1]
        > 0.05
    )
    assert abs(residuals.groupby(snapshot["day"]).mean().autocorr()) < 2 / math.sqrt(28)


@pytest.mark.parametrize("mixed", [False, True])
def test_the_rehearsal_refuses_a_model_that_is_fitted_on_the_whole_archive(mixed):
    archive, _ = data.case("a key")

    def quote_minutes(train, orders):
        return repaired("a key")(pd.concat([train, archive]) if mixed else archive, orders)

    checked, graded = judged(quote_minutes)
    assert checked.status is Status.WRONG and "first argument alone" in checked.message
    assert graded.status is Status.RIGHT  # The later weeks are new to it all the same.


def test_a_learners_change_to_the_tables_does_not_reach_the_next_call():
    archive, snapshot = data.case("a key")
    total = archive["minutes"].sum()
    archive.loc[:, "minutes"] = 0.0
    del snapshot["minutes"]
    archive, snapshot = data.case("A  key")
    assert archive["minutes"].sum() == total > 0
    assert "minutes" in snapshot
