"""The reference notebook: it runs on its example, and on other data with one cell changed."""

import re

import numpy as np
import pandas as pd
import pytest
from course_tools import prose, run_cell, source

from olslab import datasets
from olslab.datasets import design_review as example
from olslab.lessons import COURSE
from olslab.reviewing.checks import CHECKS

LESSON = "design_review"
UNSET = dict.fromkeys(["features", "time", "new_data", "purpose"]) | {"intercept": True}


def run_all(**settings):
    """The notebook's variables and the values shown, with `settings` in its one cell."""
    variables, shown = {}, []
    for cell in source(LESSON).cells:
        if cell.cell_type == "code" and settings and cell.source.startswith("data = "):
            variables |= UNSET | settings
        elif cell.cell_type == "code":
            shown.append(run_cell(cell.source, variables))
    return variables, [value for value in shown if value is not None]


def snippet(word):
    blocks = re.findall("```python\n(.+?)\n```", prose(LESSON), re.DOTALL)
    return next(block for block in blocks if word in block)


def test_the_repairs_that_it_shows_leave_only_the_far_new_orders():
    tables = {"data": example.quick_regression(), "new_data": example.new_orders()}
    assert round(tables["data"]["distance_km"].mean()) == 6
    run_cell(snippet("bend"), tables)
    variables, _ = run_all(
        data=tables["data"], target="minutes", time="date", new_data=tables["new_data"]
    )
    assert [check.id for check in variables["review"].findings] == ["extrapolation"]


def test_the_example_has_its_planted_faults_and_run_all_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables, shown = run_all()
    review = variables["review"]
    assert shown[0] is review
    assert review.verdict == "unsound"
    flagged = {check.id for check in review.findings}
    assert {"nonlinearity", "outliers", "collinearity", "extrapolation"} <= flagged
    assert not flagged & {"leakage", "baseline", "intercept", "drift", "autocorrelation"}
    assert sorted(review.checks["outliers"].details["rows"]) == [57, 190, 301]
    assert all(check.status != "skipped" for check in review.checks.values())
    assert list(tmp_path.iterdir()) == []


def test_every_check_is_explained_shown_and_signed_off_once():
    variables, (_, *checks) = run_all()
    assert sorted(check.id for check in checks) == sorted(CHECKS)
    assert sorted(" ".join(variables["items"].values()).split()) == sorted(CHECKS)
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
OTHER_DATA = {
    "sound": {"data": datasets.deliveries(), "target": "minutes", "purpose": "predict"},
    "categories": {"data": datasets.penguins(), "target": "body_mass_g", "purpose": "explain"},
    "few rows": {"data": datasets.longley(), "target": "employed", "time": "year"},
    "no intercept": {"data": datasets.engel(), "target": "food", "intercept": False},
    "four rows": {"data": pd.DataFrame({"x": [1, 2, 4, 7], "y": [3, 1, 8, 9]}), "target": "y"},
    "exact": {"data": pd.DataFrame({"x": X**2, "y": 1 + 2 * X**2}), "target": "y"},
}


@pytest.mark.parametrize("name", OTHER_DATA)
def test_it_runs_to_the_end_on_other_data(name):
    variables, (review, *checks) = run_all(**OTHER_DATA[name])
    assert review.target == OTHER_DATA[name]["target"]
    assert ("intercept" in review.coefficients) == (name != "no intercept")
    assert all(check.title in check._repr_html_() for check in checks)
    assert "extrapolation" in variables["sheet"].loc["3. Split", "not checked"]


def test_files_give_the_same_review_and_the_page_saves_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example.quick_regression().to_csv("past.csv", index=False)
    example.new_orders().to_csv("new.csv", index=False)
    variables, _ = run_all(data="past.csv", target="minutes", time="date", new_data="new.csv")
    assert variables["sheet"].equals(run_all()[0]["sheet"])
    run_cell(snippet("to_html"), variables)
    assert "Unsound" in (tmp_path / "review.html").read_text(encoding="utf-8")
