"""A fitted model is judged by its predictions: right styles pass, and each fault is named."""

import base64
import json

import numpy as np
import pandas as pd
import pytest

from olslab.checking import pipelines, practice
from olslab.checking.answers import Namespace
from olslab.checking.verdict import Status
from olslab_teach.spec import Pipeline

NOTEBOOK = """
import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

def pipe(fill=SimpleImputer(), numbers=("km", "kg"), unknown="ignore", last=None, more=()):
    encoder = OneHotEncoder(handle_unknown=unknown, sparse_output=False)
    columns = make_column_transformer((fill, list(numbers)), (encoder, ["zone"]), *more)
    return make_pipeline(columns, LinearRegression() if last is None else last)

def fitted(model, rows):
    return model.fit(rows.drop(columns="y"), rows["y"])

class Own:
    def __init__(self, predict):
        self.predict = predict

def by_formula(train):
    import statsmodels.formula.api as smf

    kg, zones = train["kg"].median(), set(train["zone"])
    def clean(rows):
        zone = rows["zone"].where(rows["zone"].isin(zones), "a")
        return rows.assign(kg=rows["kg"].fillna(kg), zone=zone)
    result = smf.ols("np.log(y) ~ km + kg + C(zone)", clean(train)).fit()
    return Own(lambda rows: np.exp(result.predict(clean(rows))))

def by_numpy(train, fill=None):
    def design(rows):
        return np.c_[np.ones(len(rows)), rows["km"], rows["kg"].fillna(fill(rows))]
    fill = fill or (lambda rows: train["kg"].mean())
    b = np.linalg.lstsq(design(train), train["y"], rcond=None)[0]
    return Own(lambda rows: (design(rows) @ b)[:, None])

month = FunctionTransformer(lambda rows: pd.to_datetime(rows["date"]).dt.month.to_frame())
"""

RIGHT = [
    "fitted(pipe(), train)",
    "pipe().fit(train, train['y'])",
    "pipe().fit(train[['km', 'kg', 'zone']], train.pop('y'))",
    "fitted(TransformedTargetRegressor(pipe(), func=np.log, inverse_func=np.exp), train)",
    "fitted(pipe(more=[(month, ['date'])]), train)",
    "fitted(pipe(SimpleImputer(strategy='median', add_indicator=True)), train)",
    "fitted(pipe(SimpleImputer(strategy='median'), ['km']), train)",
    "fitted(pipe(SimpleImputer(strategy='constant', fill_value=0)), train)",
    "fitted(pipe(FunctionTransformer(lambda rows: rows.fillna(train['kg'].median()))), train)",
    "fitted(pipe(SimpleImputer().fit(everything[['km', 'kg']])), train)",  # It is fitted again.
    "fitted(pipe(), train.dropna().query('y < y.quantile(0.99)'))",
    "fitted(pipe(last=RandomForestRegressor(5, random_state=0)), train)",
    "fitted(pipe('passthrough', last=HistGradientBoostingRegressor(max_iter=20)), train)",
    "by_formula(train)",
    "by_numpy(train)",
]
WRONG = {
    "None": pipelines.NO_MODEL,
    "pipe()": pipelines.NO_MODEL,
    "fitted(pipe(), train).predict(train)": pipelines.NO_MODEL,
    "fitted(LinearRegression(), train)": pipelines.TEXT,
    "pipe(numbers=['km', 'y']).fit(train, train['y'])": pipelines.TARGET,
    "LinearRegression().fit(train[['km']], train['y'])": pipelines.ALL_COLUMNS,
    "fitted(pipe(unknown='error'), train)": pipelines.UNSEEN,
    "fitted(pipe('passthrough'), train)": pipelines.GAP,
    "fitted(pipe('passthrough'), train.dropna())": pipelines.GAP,
    "fitted(pipe(numbers=['km', 'scans']), train)": pipelines.NOT_KNOWN,
    "pipe().fit(train, np.log(train['y']))": pipelines.LOGARITHMS,
    "pipe().fit(train, np.log10(train['y']))": pipelines.LOGARITHMS,
    "fitted(pipe(), everything)": pipelines.ELSEWHERE,
    "by_numpy(train, lambda rows: everything['kg'].mean())": pipelines.IMPUTER,
    "by_numpy(train, lambda rows: rows['kg'].mean())": pipelines.IMPUTER,
    "fitted(pipe(SimpleImputer(strategy='constant', fill_value=everything['kg'].median())), train)": (  # noqa: E501
        pipelines.IMPUTER
    ),
    "fitted(pipe(FrozenEstimator(SimpleImputer().fit(everything[['km', 'kg']]))), train)": (
        pipelines.IMPUTER
    ),
    "fitted(pipe(FunctionTransformer(lambda rows: rows - rows.mean()), ['km']), train)": (
        pipelines.OTHER_ROWS
    ),
}


def table(n, seed):
    """`kg` has gaps, `scans` is not yet known, and `y` has a noise of about 1."""
    random = np.random.RandomState(seed)
    km, kg = random.uniform(1, 9, n), random.gamma(3, 1, n)
    zone = random.choice(["a", "b", "c"], n)
    return pd.DataFrame(
        {
            "date": [f"2024-{month:02}-01" for month in random.randint(1, 13, n)],
            "km": km,
            "kg": np.where(random.uniform(size=n) < 0.1, np.nan, kg),
            "zone": zone,
            "scans": random.poisson(km),
            "y": 30 + 3 * km + kg + (zone == "b") + random.normal(0, 1, n),
        }
    )


FILE, HELD_OUT = table(200, 0), table(60, 1)


def rehearsal():
    return FILE[:150], FILE[150:]


EXERCISE = Pipeline(
    "fit",
    target="y",
    pass_mark=2.5,
    baseline=3,
    rehearsal=rehearsal,
    held_out=lambda: (FILE, HELD_OUT),
    unknown=["scans"],
    hints=[],
)


def notebook(answer, kind=Namespace):
    variables = {"everything": FILE}
    exec(f"{NOTEBOOK}\ndef fit(train):\n    return {answer}", variables)
    return kind(variables)


def verdicts(answer):
    answers = notebook(answer)
    return practice.judge(EXERCISE.question(), answers), EXERCISE.grade(answers)


@pytest.mark.parametrize("answer", RIGHT)
def test_a_right_style_passes(answer):
    checked, graded = verdicts(answer)
    assert checked.status is Status.RECORDED and "✓" in checked.message, checked.text()
    assert graded.status is Status.RIGHT, graded.text()


@pytest.mark.parametrize(("answer", "fault"), WRONG.items())
def test_a_fault_is_named(answer, fault):
    for verdict in verdicts(answer):
        assert (verdict.status, verdict.mistake) == (Status.WRONG, fault)


def test_a_poor_model_is_told_its_true_error_and_no_fault():
    checked, graded = verdicts("Own(lambda rows: [train['y'].median()] * len(rows))")
    error = (HELD_OUT["y"] - FILE["y"].median()).abs().mean()
    assert checked.status is Status.RECORDED and "✗" in checked.message
    assert "not accurate enough" in graded.mistake and f"{error:.4g}" in graded.message


@pytest.mark.parametrize(("factor", "warns"), [(1.02, True), (0.98, True), (1.2, False)])
def test_a_rehearsal_near_the_pass_mark_says_so(factor, warns):
    train, new = rehearsal()
    mark = factor * (new["y"] - train["y"].mean()).abs().mean()
    answers = notebook("Own(lambda rows: [train['y'].mean()] * len(rows))")
    verdict = practice.judge(EXERCISE.question() | {"pass_mark": mark}, answers)
    assert ("may differ" in verdict.message) == warns


def test_the_held_out_targets_are_never_sent():
    sent = []

    class Recording(Namespace):
        def probe(self, probe, name, cases):
            sent.extend(base64.b64decode(text) for (text,) in cases)
            return super().probe(probe, name, cases)

    assert EXERCISE.grade(notebook(RIGHT[0], Recording)).status is Status.RIGHT
    pickles, text = b"".join(sent), json.dumps(EXERCISE.practice())
    assert all(np.float64(km).tobytes() in pickles for km in HELD_OUT["km"])
    for y in [*HELD_OUT["y"], *(2 * HELD_OUT["y"])]:
        assert np.float64(y).tobytes() not in pickles
        assert repr(y) not in text


def test_a_model_that_the_notebook_shares_is_left_fitted_to_real_targets():
    variables = {}
    exec(f"{NOTEBOOK}\nshared = pipe()\nfit = lambda train: fitted(shared, train)", variables)
    practice.judge(EXERCISE.question(), Namespace(variables))
    assert np.abs(variables["shared"].predict(FILE) - FILE["y"]).mean() < 2.5
