"""The reference notebook: it runs on its example, and on other models with one cell changed."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from course_tools import prose, run_cell, source
from sklearn.linear_model import Ridge

from olslab import InputError, datasets
from olslab.datasets import design_review as example
from olslab.lessons import COURSE
from olslab.reviewing.checks import CHECKS

LESSON = "design_review"
CODE = [cell.source for cell in source(LESSON).cells if cell.cell_type == "code"]


def with_model(arguments):
    """The cell to change, changed as the notebook says."""
    cell, count = re.subn(r"example\.quick.*\n.*formula=.*", arguments + ",", CODE[1])
    assert count == 1
    return cell.replace("example.new_orders()", "None")


def run_all(cell=CODE[1], **variables):
    """The notebook's variables, and the values that its cells show."""
    shown = [run_cell(code, variables) for code in [CODE[0], cell, *CODE[2:]]]
    return variables, [value for value in shown if value is not None]


def snippet(word):
    blocks = re.findall("```python\n(.+?)\n```", prose(LESSON), re.DOTALL)
    return next(block for block in blocks if word in block)


def test_the_example_has_its_planted_faults_and_run_all_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, (review, *_, comparison, sign_off) = run_all()
    flagged = {check.id for check in review.findings}
    assert {"nonlinearity", "outliers", "collinearity", "extrapolation"} <= flagged
    assert not flagged & {"leakage", "baseline", "intercept", "drift", "autocorrelation"}
    assert review.repair.exclude_rows == [57, 190, 301]
    assert comparison.summary.startswith("Model B predicts better")
    assert (sign_off.items["Model"], sign_off.items["Verdict"]) == (review.model, "unsound")
    assert list(tmp_path.iterdir()) == []


def test_the_arguments_that_it_shows_make_the_example_sound():
    cell = CODE[1]
    for line in snippet("accept=").splitlines():
        cell = re.sub(line.partition("=")[0] + "=.*", line, cell)
    _, (review, *_, sign_off) = run_all(cell)
    assert review.verdict == "sound"
    assert "planned by hand" in sign_off._repr_html_() and "57, 190 and 301" in repr(sign_off)


def test_every_check_is_explained_and_shown_once():
    _, (_, *checks, _, _) = run_all()
    assert sorted(check.id for check in checks) == sorted(CHECKS)
    assert f"runs {len(CHECKS)} checks" in prose(LESSON)
    cells = source(LESSON).cells
    for check in checks:
        place = [cell.source for cell in cells].index(f'review.checks["{check.id}"]')
        parts = f"### {check.title}\n", "**Read:**", "**Do:**", f"({check.lesson}.ipynb)"
        assert all(part in cells[place - 1].source for part in parts), check.id


def test_it_is_not_graded_and_its_links_lead_somewhere():
    assert not any(cell.metadata for cell in source(LESSON).cells)
    headings = re.findall("^#+ (.+)", prose(LESSON), re.MULTILINE)
    anchors = ["#" + heading.replace(" ", "-") for heading in headings]
    for link in re.findall(r"\]\((.+?)\)", prose(LESSON)):
        assert link in anchors or (COURSE / link).is_file()


X = np.arange(12.0)
OTHER_MODELS = {
    "categories": (datasets.penguins(), "given, target='body_mass_g'"),
    "estimator": (datasets.longley(), "given, target='employed', model=Ridge()"),
    "result": (smf.ols("food ~ 0 + income", datasets.engel()).fit(), "given"),
    "four rows": (pd.DataFrame({"x": [1, 2, 4, 7], "y": [3, 1, 8, 9]}), "given, formula='y ~ x'"),
    "exact": (pd.DataFrame({"x": X**2, "y": 1 + 2 * X**2}), "given, target='y'"),
}


@pytest.mark.parametrize("name", OTHER_MODELS)
def test_it_runs_to_the_end_on_other_models(name):
    given, arguments = OTHER_MODELS[name]
    _, (review, *_, sign_off) = run_all(with_model(arguments), given=given, Ridge=Ridge)
    assert ("intercept" in review.coefficients) == (name != "result")
    assert "extrapolation" in sign_off.items["Not checked"]


def test_its_recipes_work_on_a_semicolon_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example.quick_regression().to_csv("orders.csv", index=False, sep=";", decimal=",")
    _, (of_file, *_, signed) = run_all(with_model("'orders.csv', target='minutes'"))
    assert signed.items["Data"].startswith("orders.csv, 365 rows")
    variables = {}
    run_cell(snippet("read_file"), variables)
    variables, _ = run_all(with_model("table, target='minutes'"), **variables)
    assert variables["review"].repair.exclude_rows == of_file.repair.exclude_rows == [58, 191, 302]
    run_cell(snippet("to_html"), variables)
    assert "Unsound" in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_a_failed_run_gives_one_line_and_leaves_nothing_to_sign():
    variables, _ = run_all()
    with pytest.raises(InputError) as failure:
        run_cell(with_model("example.quick_regression(), target='minuts'"), variables)
    assert failure.value._render_traceback_() == [f"InputError: {failure.value}"]
    assert run_cell(CODE[-1], variables).startswith("There is no review to sign")
