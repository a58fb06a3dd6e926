"""Windows' CPython, under Wine, must do what Linux does in the same run."""

import json
import math
import os
import re
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cohort.marking_sheets import rows
from course_tools import GRADED
from submissions import solved

pytestmark = pytest.mark.windows

HERE = Path(__file__).parent
BUILT = HERE.parents[1] / ".venv" / "windows"
PATIENCE = 1200  # seconds
COMMON = os.environ | {"PYTHONPATH": str(HERE.parent), "MPLBACKEND": "agg"}
_UNUSUAL = ("PYTHONUTF8", "PYTHONIOENCODING", "PYTHONDONTWRITEBYTECODE")
WINE = {name: own for name, own in COMMON.items() if name not in _UNUSUAL}
WINE |= {
    "WINEPREFIX": str(BUILT / "wine"),
    "WINEDEBUG": "-all",
    # Wine's own ucrtbase lacks functions that NumPy needs.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
    "LC_ALL": "C.UTF-8",  # For the names of files. Python still gets Windows' code page 1252.
}


def run(command, folder, environment, typed=b""):
    """What the command printed into a pipe."""
    options = {"cwd": folder, "env": environment, "input": typed, "timeout": PATIENCE}
    try:
        done = subprocess.run(command, capture_output=True, check=False, **options)
    except subprocess.TimeoutExpired as error:
        pytest.fail(f"{error}\n{(error.stdout or b'').decode(errors='replace')}")
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout.decode().replace("\r\n", "\n")


@pytest.fixture(scope="module")
def wine():
    def control(*command, check=True):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=WINE, timeout=PATIENCE, check=check, **quiet)

    def stop():
        control("wineserver", "--kill", check=False)  # Only the server of this prefix.
        control("wineserver", "--wait")

    stop()  # An interrupted run may have left one.
    try:
        # Started apart, or Wine's services would hold the first command's pipes open.
        control("wineserver", "--persistent=120")
        control("wine", "wineboot")
        yield lambda program, *arguments, folder, **options: run(
            ["wine", BUILT / "python" / program, *arguments], folder, WINE, **options
        )
    finally:
        stop()


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return tmp_path_factory.mktemp("linux"), tmp_path_factory.mktemp("windows")


@pytest.fixture(scope="module")
def printed(wine, folders):
    """By job, what Linux and Windows printed. The jobs run side by side, the longest first."""
    jobs = {
        "commands": (sys.executable, "python.exe", HERE / "run_commands.py"),
        "demo": ("olslab-teach", "Scripts/olslab-teach.exe", "demo", "demo", "--students", "3"),
        "lessons": (sys.executable, "python.exe", HERE / "run_lessons.py"),
    }
    with ThreadPoolExecutor(3) as pool:
        windows = {
            name: pool.submit(wine, program, *arguments, folder=folders[1])
            for name, (_, program, *arguments) in jobs.items()
        }
        linux = {
            name: pool.submit(run, [program, *arguments], folders[0], COMMON)
            for name, (program, _, *arguments) in jobs.items()
        }
    return {name: (linux[name].result(), windows[name].result()) for name in jobs}


@pytest.fixture(scope="module")
def made(folders, printed):
    """The folders, once the jobs are done."""
    return folders


@pytest.fixture(scope="module")
def lessons(made):
    return [json.loads((folder / "lessons.json").read_bytes()) for folder in made]


def differences(one, other, place=""):
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        for name in one:
            yield from differences(one[name], other[name], f"{place}/{name}")
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for pair in zip(one, other, strict=True):
            yield from differences(*pair, place)
    elif repr(one) != repr(other):
        are_floats = isinstance(one, float) and isinstance(other, float)
        if not (are_floats and math.isclose(one, other, rel_tol=1e-7, abs_tol=1e-9)):
            yield place, one, other


@pytest.mark.parametrize("job", ["commands", "demo"])
def test_redirected_output_is_the_same(printed, folders, job):
    def lines(text, folder):
        text = text.replace("\\", "/").replace("Z:/", "/").replace(str(folder), "")
        text = re.sub(r"-[0-9a-f]{8}\.csv", ".csv", text)  # Named after a zip file's digest.
        return [line for line in text.splitlines() if line and "sandbox" not in line]

    linux, windows = map(lines, printed[job], folders)
    assert len(linux) > 20 and windows == linux


def test_every_character_is_kept_and_an_endless_loop_is_stopped(printed):
    for text in ("Übung 李", "距离", "✓", "still running after 2 seconds of processor time"):
        assert text in printed["commands"][1]


def test_grading_is_refused_until_the_sandbox_is_declined(printed):
    assert "$ olslab-teach grade\nThis machine has no sandbox." in printed["demo"][1]


def test_progress_runs_as_an_exe_file(wine, tmp_path):
    shutil.copy(HERE.parent / "fixtures/format_1/02_hand_fitting.ipynb", tmp_path)
    said = wine("Scripts/olslab.exe", "progress", folder=tmp_path)
    assert "7 of 12 solved; 2 recorded" in said and "✓" in said
    assert said == run(["olslab", "progress"], tmp_path, COMMON)


def test_mark_asks_before_it_runs_a_notebook_and_runs_as_an_exe_file(wine, tmp_path):
    (tmp_path / "Lösung.ipynb").write_text(json.dumps(solved(GRADED[11])), encoding="utf-8")
    said = wine("Scripts/olslab-teach.exe", "mark", "Lösung.ipynb", folder=tmp_path, typed=b"y\n")
    assert said.startswith("This machine has no sandbox") and said.count("✓") == 12


@pytest.mark.parametrize("course", ["course", "demo"])
@pytest.mark.parametrize("name", ["grades.csv", "totals.csv"])
def test_the_grades_are_the_same(made, course, name):
    linux, windows = (rows(folder / course / name) for folder in made)
    assert len(linux) >= 3 and windows == linux


def test_the_same_files_are_made(made):
    linux, windows = (
        {
            path.relative_to(folder)
            for path in folder.glob("*/**/*")
            if "__pycache__" not in path.parts and path.name != ".olslab.lock"
        }
        for folder in made
    )
    assert Path("next/gradebook.db") in linux and windows == linux


def test_the_handout_is_the_same(made):
    def contents(folder):
        with zipfile.ZipFile(folder / "course" / "handout.zip") as archive:
            # nbgrader writes notebooks with the platform's line ends.
            return {own: archive.read(own).replace(b"\r\n", b"\n") for own in archive.namelist()}

    linux, windows = map(contents, made)
    assert [name for name in linux | windows if linux.get(name) != windows.get(name)] == []


@pytest.mark.parametrize("lesson", GRADED)
def test_a_lesson_has_the_same_data_and_verdicts(lessons, lesson):
    linux, windows = (own[lesson] for own in lessons)
    assert windows["verdicts"] and windows["shown"]
    assert list(differences(linux, windows)) == []
