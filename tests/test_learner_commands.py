"""`olslab start` and `olslab progress`."""

import subprocess
import sys

import nbformat
import pytest
from click.testing import CliRunner
from course_tools import cell_of
from nbclient import NotebookClient
from submissions import LESSON, blank, solved

from olslab.cli import main
from olslab.lessons import COURSE
from olslab_teach import catalogue


def olslab(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def test_start_restores_what_is_missing_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    olslab("start", "--copy-only")
    first, *_, last = notebooks = sorted((tmp_path / "my-course").glob("*.ipynb"))
    assert [path.name for path in notebooks] == sorted(p.name for p in COURSE.glob("*.ipynb"))
    first.write_text("my work")
    last.unlink()
    monkeypatch.chdir("my-course")
    assert "Copied 1 notebook to" in olslab("start", "--copy-only")
    assert first.read_text() == "my work"
    assert sorted(first.parent.glob("*.ipynb")) == notebooks
    assert (first.parent / "glossary.md").exists() and (first.parent / "help.md").exists()
    assert "cannot be read" in olslab("progress")


def test_start_refreshes_what_the_learner_has_not_changed(tmp_path, monkeypatch):
    handout, mine = tmp_path / "handout", tmp_path / "mine"
    (handout / "practice").mkdir(parents=True)
    monkeypatch.setattr("olslab.lessons.COURSE", handout)

    def notebook(text, count=None):
        cell = nbformat.v4.new_code_cell(text, execution_count=count)
        return nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))

    def hand_out(version):
        for name in ("data.csv", "edited.csv", "practice/own.json"):
            (handout / name).write_text(version)
        for name in ("only run.ipynb", "answered.ipynb"):
            (handout / name).write_text(notebook(version))
        return olslab("start", "--copy-only", mine)

    hand_out("first")
    (mine / "edited.csv").write_text("mine")
    (mine / "only run.ipynb").write_text(notebook("first", count=1))
    (mine / "answered.ipynb").write_text(notebook("mine"))
    assert "Kept" not in hand_out("first")
    said = hand_out("corrected")
    for name in ("data.csv", "only run.ipynb", "practice/own.json"):
        assert "corrected" in (mine / name).read_text() and f"Refreshed {name}" in said
    for name in ("edited.csv", "answered.ipynb"):
        assert "mine" in (mine / name).read_text() and f"Kept your {name}" in said

    (mine / ".olslab-copied.json").unlink()  # As in a folder of olslab 0.1.
    assert "Kept your data.csv" in hand_out("third")
    assert (mine / "data.csv").read_text() == "corrected"


def test_mistakes_get_a_message(tmp_path):
    (tmp_path / "file").touch()
    assert "is a file" in olslab("start", tmp_path / "file", exit_code=2)
    assert "olslab start" in olslab("progress", tmp_path / "nowhere", exit_code=2)


@pytest.mark.slow
def test_run_all_reaches_the_end_and_progress_reads_the_checks(tmp_path):
    notebook = blank()
    for name in ("key", "fit_line", "slope_signs"):
        cell_of(notebook, name).source = cell_of(solved(), name).source
    cell_of(notebook, "overreach").source = "overreach = max"
    NotebookClient(notebook).execute()
    nbformat.write(notebook, tmp_path / f"{LESSON}.ipynb")
    lines = [" ".join(line.split()) for line in olslab("progress", tmp_path).splitlines()]
    count = len(catalogue.lesson(LESSON).exercises)
    assert f"{LESSON} 1 of {count} solved; 1 recorded, judged at grading" in lines
    assert "✓ fit_line right" in lines
    assert "✗ overreach not right yet" in lines
    assert "◆ slope_signs recorded, judged at grading" in lines
    assert sum("not tried yet" in line for line in lines) == count - 3


def test_help_loads_no_heavy_library():
    code = "import sys, olslab.cli, olslab_teach.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "nbgrader", "IPython"} & set(loaded)
