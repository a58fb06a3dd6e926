"""Which back end is chosen, the self-test, and grading with no sandbox."""

import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from submissions import hand_in, lost, solved, teach

from olslab.errors import InputError
from olslab_teach.grading import assess
from olslab_teach.sandbox import forking, launchers, selftest
from olslab_teach.sandbox.limits import Limits
from olslab_teach.sandbox.session import Session

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="tries the sandboxes of Linux")


@on_linux
def test_the_self_test_notices_each_guard_that_is_missing(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("s")
    selftest.make_files(folder)
    # Without a sandbox, it would really remove the file that later attempts need.
    monkeypatch.setitem(selftest._CHANGES, "removing", "os.link({0!r}, {0!r} + '2')")
    with closing(launchers.launcher(Limits(isolate=False))) as none, Session(none, {}) as session:
        shown = str(folder / selftest.SHOWN)
        said = "\n".join(selftest.failures(session, folder, shown, none._process.pid))
    for guard in (
        *selftest._CHANGES,
        *("reading a private file\n", "listing", "among the libraries", "making a file", "signal"),
        *("TCP", "UDP", "named Unix", "abstract Unix", "AF_INET", "about another process"),
        *("limit on memory", "limit on disk", "limit on processes"),
    ):
        assert guard in said


@on_linux
def test_a_guard_that_fails_stops_grading_and_is_named(course, monkeypatch):
    monkeypatch.setattr(forking.view, "hidden_paths", lambda private: [])
    assess._launcher.cache_clear()
    hand_in(course, "ada", solved())
    said = teach("grade", "--course", course, exit_code=2)
    assert "self-test: it does not prevent reading a private file among the libraries." in said
    assert not (course / "autograded").exists()


def test_without_isolation_grading_refuses_until_told(course, monkeypatch):
    monkeypatch.setattr(launchers, "BACKENDS", {})
    assess._launcher.cache_clear()
    hang = "def fit_line(x, y):\n    while True: pass"
    notebook = hand_in(course, "ada", solved(fit_line=hang))
    said = teach("grade", "--course", course, "--seconds", 1.5, exit_code=2)
    assert "WSL" in said
    assert "--no-sandbox" in said
    assert not (course / "autograded").exists()
    teach("grade", "--course", course, "--seconds", 1.5, "--no-sandbox")
    assert lost(course, "ada") == {"fit_line"}

    notebook.write_bytes(hand_in(course, "bo", solved()).read_bytes())
    assert "shall it run?" in teach("mark", notebook, input="n\n", exit_code=1)
    assert not notebook.with_suffix(".feedback.html").exists()
    assert "✗" not in teach("mark", notebook, input="y\n")


@on_linux
def test_a_back_end_that_cannot_start_gives_its_reason(monkeypatch):
    monkeypatch.setitem(launchers.BACKENDS, "linux", ["Seatbelt"])
    with pytest.raises(InputError, match=r"Seatbelt: .*libSystem"):
        launchers.launcher(Limits())


@on_linux
def test_with_no_sandbox_what_a_runner_started_still_ends():
    with closing(launchers.launcher(Limits(isolate=False))) as none:
        with Session(none, {}) as session:
            detached = "import os; int(os.popen('setsid sleep 60 > /dev/null & echo $!').read())"
            started = psutil.Process(int(session.run(detached).value))
        assert not started.is_running()


def test_a_platform_with_no_fork_uses_an_ordinary_process():
    code = """
import os, sys
del os.fork
sys.modules.update(dict.fromkeys(["fcntl", "termios", "seccompy", "landlockpy"]))
import psutil
sys.modules["resource"] = None
from olslab_teach.sandbox import launchers, limits, session
none = launchers.launcher(limits.Limits(isolate=False))
with session.Session(none, {}) as runner:
    print(type(none).__name__, runner.run("'ran'").value)
"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said.split() == ["Spawning", "ran"]


@pytest.mark.parametrize("settings", [{"second": 1}, {"seconds": 0}, {"isolate": "no"}])
def test_a_bad_limit_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Limits.from_settings(settings)


@on_linux
def test_a_runner_imports_nothing_on_its_first_use_of_the_lessons_libraries():
    imports = ["import sys, pandas as pd", "from sklearn.linear_model import LinearRegression"]
    with closing(launchers.launcher(Limits(), imports)) as warm, Session(warm, {}) as session:
        session.run("\n".join([*imports, "before = set(sys.modules)"]))
        session.run("t = pd.DataFrame({'a': [1, 2, 4], 'b': [3, 5, 9], 'c': list('xyz')})")
        assert session.run("LinearRegression().fit(t[['a']], t['b']).coef_.round(9)").value == [2]
        assert session.run("set(sys.modules) - before").value == []
