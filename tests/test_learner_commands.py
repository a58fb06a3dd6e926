"""`olslab start` and `olslab progress`."""

import subprocess
import sys

import nbformat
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
    olslab("start", "--copy-only")
    assert first.read_text() == "my work"
    assert sorted(first.parent.iterdir()) == notebooks
    assert "cannot be read" in olslab("progress")


def test_start_brings_an_instructors_data_and_follows_corrected_checks(tmp_path, monkeypatch):
    handout, mine = tmp_path / "handout", tmp_path / "mine"
    (handout / "practice").mkdir(parents=True)
    monkeypatch.setattr("olslab.lessons.COURSE", handout)
    for version in ("first", "corrected"):
        for name in ("own.ipynb", "data.csv", "practice/own.json"):
            (handout / name).write_text(version)
        olslab("start", "--copy-only", mine)
    assert (mine / "own.ipynb").read_text() == (mine / "data.csv").read_text() == "first"
    assert (mine / "practice/own.json").read_text() == "corrected"


def test_mistakes_get_a_message(tmp_path):
    (tmp_path / "file").touch()
    assert "is a file" in olslab("start", tmp_path / "file", exit_code=2)
    assert "olslab start" in olslab("progress", tmp_path / "nowhere", exit_code=2)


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
