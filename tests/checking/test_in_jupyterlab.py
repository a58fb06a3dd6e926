"""The key and the checks, as a learner meets them in real JupyterLab."""

import shutil

import pytest
from jupyterlab_driver import command, jupyterlab, run_all

from olslab.lessons import COURSE

pytestmark = pytest.mark.browser
LESSON = "05_residual_diagnostics.ipynb"


def cell(tab, text):
    return tab.locator(".jp-CodeCell", has=tab.locator(".cm-content", has_text=text)).first


def run(tab, text, typed=None):
    """Run the cell that holds `text`, after typing over it, and return its output."""
    found = cell(tab, text).element_handle()
    editor = found.query_selector(".cm-content")
    editor.click()
    if typed:
        editor.fill(typed)
    command(tab, "notebook:run-cell")
    return found.query_selector(".jp-OutputArea").inner_text()


def test_a_late_key_and_a_syntax_error(tmp_path):
    shutil.copy(COURSE / LESSON, tmp_path)
    plots, check = "residual_plots(my_key)", 'check("name_the_pattern")'
    with jupyterlab(tmp_path) as lab:
        tab = lab.open(LESSON)
        run_all(tab)
        assert "Not tried yet" in tab.locator(".jp-CodeCell .jp-OutputArea").last.inner_text()
        assert "No data is shown" in cell(tab, plots).inner_text()
        assert not cell(tab, plots).locator("img").count()
        cell(tab, plots).scroll_into_view_if_needed()
        tab.screenshot(path=tmp_path / "no_key.png")

        run(tab, "my_key =", 'my_key = "ada"')
        run(tab, plots)
        assert cell(tab, plots).locator("img").count() == 1
        run(tab, "my_key =", 'my_key = "bo"')
        assert "key has changed since your data was shown" in run(tab, check)
        tab.screenshot(path=tmp_path / "changed_key.png")

        run(tab, "def leverage", "df leverage(X): return 1")
        assert "stopped with an error" in run(tab, 'check("leverage")')
