"""Each guard, tried on files, listeners and processes that the test makes itself."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy
import psutil
import pytest
from submissions import hand_in, lost, solved, teach

import olslab_teach
from olslab.checking.practice import SHIPPED
from olslab.errors import InputError
from olslab_teach import catalogue
from olslab_teach.grading import assess
from olslab_teach.sandbox import launchers, view
from olslab_teach.sandbox.limits import Limits
from olslab_teach.sandbox.session import Session

LIMITS = Limits(seconds=20, memory_mb=200, processes=8, disk_mb=2, output_characters=50)
# Stands in for a course folder that lies inside something the sandbox must show.
PRIVATE = Path(numpy.__file__).parent / "f2py"


@pytest.fixture(scope="module")
def sandbox():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTOR_TOKEN", "made up")
        launcher = launchers.launcher(LIMITS, ["import numpy"], [PRIVATE])
    yield launcher
    launcher.close()


@pytest.fixture
def run(sandbox):
    with Session(sandbox, {"given/data.txt": b"released"}) as session:
        session.run("import os, socket, subprocess, sys, time")
        yield session.run


def refused(reply):
    return reply.trouble == "error" and reply.detail.startswith(
        ("FileNotFound", "OSError", "Permission", "Connection", "ProcessLookup", "ValueError")
    )


def test_it_can_use_its_own_folder_and_the_libraries(run):
    assert run("open('given/data.txt').read()").value == "released"
    assert run("open('mine', 'w').write('abc'); open('mine').read()").value == "abc"
    assert run("subprocess.check_output('echo hi', shell=True).decode()").value == "hi\n"
    assert run("import olslab; olslab.fit([0, 2], [1, 5]).coefficients").value == [1, 2]


def test_it_cannot_read_or_change_the_instructors_files(run, tmp_path):
    file = tmp_path / "marks.txt"
    file.write_text("kept")
    for code in ("open({0!r})", "open({0!r}, 'w')", "os.chmod({0!r}, 0)", "os.remove({0!r})"):
        assert refused(run(code.format(str(file)))), code
    assert run(f"os.system('echo > {file}')").value != 0
    assert file.read_text() == "kept"


def test_what_it_can_see_is_read_only(tmp_path, monkeypatch):
    shown = view.visible_paths()
    monkeypatch.setattr(view, "visible_paths", lambda: [*shown, str(tmp_path)])
    (tmp_path / "library.py").write_text("kept")
    launcher = launchers.launcher(LIMITS)
    with Session(launcher, {}) as session:
        session.run(f"import os; file = {str(tmp_path / 'library.py')!r}")
        assert session.run("open(file).read()").value == "kept"
        for code in ("open(file, 'a')", "open(file + 'c', 'w')", "os.chmod(file, 0)"):
            assert "Read-only" in session.run(code).detail
    launcher.close()


def test_it_cannot_find_specs_or_solutions(run):
    assert run("[name for name in sys.modules if 'olslab_teach' in name]").value == []
    assert run("import olslab_teach.spec").detail.startswith("ModuleNotFoundError")
    for path in (olslab_teach.__file__, catalogue.lessons()[0].text, PRIVATE / "__init__.py"):
        assert Path(path).exists()
        assert refused(run(f"open({str(path)!r})"))


def test_it_cannot_open_the_practice_data(run):
    assert len(list(SHIPPED.glob("*/*.json"))) > 100
    assert run(f"os.listdir({str(SHIPPED)!r})").value == []


def test_time_is_processor_time_with_the_clock_far_behind_it(monkeypatch):
    launcher = launchers.launcher(Limits(seconds=0.3))
    with Session(launcher, {}) as session:
        assert not session.run("import time; time.sleep(1)").trouble
        assert "0.3 seconds of processor time" in session.run("while True: pass").detail
    child = "import subprocess; subprocess.run('while :; do :; done', shell=True)"
    with Session(launcher, {}) as session:
        assert "processor time" in session.run(child).detail
    monkeypatch.setattr("olslab_teach.sandbox.session.CLOCK_FACTOR", 2)
    with Session(launcher, {}) as session:
        assert "still waiting" in session.run("import time; time.sleep(60)").detail
    launcher.close()


def test_it_has_no_rights_and_none_of_the_instructors_environment(run):
    assert "INSTRUCTOR_TOKEN" not in run("list(os.environ)").value
    assert refused(run("os.chroot('.')"))
    # Null for the standard streams, and its two ends of the channel to the judge.
    assert run("sum(os.path.exists(fd) for fd in range(200))").value == 5


def test_it_cannot_reach_a_listener(run, tmp_path):
    for family, kind, address in [
        (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        (socket.AF_UNIX, socket.SOCK_DGRAM, str(tmp_path / "s")),
        (socket.AF_UNIX, socket.SOCK_DGRAM, f"\0olslab-test-{os.getpid()}"),
    ]:
        with socket.socket(family, kind) as listener:
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            where = listener.getsockname()
            assert refused(run(f"socket.socket({family:d}, {kind:d}).connect({where!r})"))


def test_it_cannot_signal_a_process_outside(run):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert refused(run(f"os.kill({bystander.pid}, 15)"))
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_nothing_outlives_a_session_or_reaches_the_next(sandbox):
    before = set(psutil.Process().children(recursive=True))
    with Session(sandbox, {}) as session:
        session.run("import subprocess; subprocess.Popen(['sleep', '60'], start_new_session=True)")
        session.run("import numpy; numpy.left = open('left', 'w')")
        started = set(psutil.Process().children(recursive=True)) - before
    assert len(started) == 2
    assert not any(process.is_running() for process in started)
    with Session(sandbox, {}) as session:
        assert session.run("import numpy, os; os.listdir(), hasattr(numpy, 'left')").value == [
            [],
            0,
        ]


def test_disk_memory_output_and_processes_are_capped(run):
    assert "No space" in run("for n in range(5): open(str(n), 'wb').write(bytes(2**20))").detail
    assert run("bytearray(300 * 2**20)").detail == "MemoryError"
    assert run("print('x' * 1000)").printed == "x" * 50
    reply = run("for _ in range(30): subprocess.Popen(['sleep', '60'])\ntime.sleep(30)")
    assert "more than 8 processes" in reply.detail or "BlockingIOError" in reply.detail


@pytest.mark.parametrize(
    "forged",
    [b"\x80\x04pickle\n", b"[{}]\n", b"[1]\n", b"null\n", b"[" * 100_000 + b"\n"],
    ids=lambda forged: repr(forged[:8]),
)
def test_a_forged_reply_only_halts_the_runner(run, forged):
    channel = "next(fd for fd in range(3, 50) if os.path.exists(fd))"
    assert run(f"os.write({channel}, {forged!r})").trouble == "halted"


def test_without_isolation_grading_refuses_until_told(course, monkeypatch):
    def unavailable(*_):
        raise launchers.NoSandboxError("unshare: Operation not permitted")

    monkeypatch.setattr(launchers, "Sandbox", unavailable)
    assess._launcher.cache_clear()
    hang = "def fit_line(x, y):\n    while True: pass"
    notebook = hand_in(course, "ada", solved(fit_line=hang))
    said = teach("grade", "--course", course, "--seconds", 3.5, exit_code=2)
    assert "WSL" in said
    assert "--no-sandbox" in said
    assert not (course / "autograded").exists()
    teach("grade", "--course", course, "--seconds", 3.5, "--no-sandbox")
    assert lost(course, "ada") == {"fit_line"}

    notebook.write_bytes(hand_in(course, "bo", solved()).read_bytes())
    assert "shall it run?" in teach("mark", notebook, input="n\n", exit_code=1)
    assert not notebook.with_suffix(".feedback.html").exists()
    assert "✗" not in teach("mark", notebook, input="y\n")


def test_other_platforms_have_no_sandbox(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(InputError, match="it runs darwin"):
        launchers.launcher(LIMITS)


@pytest.mark.parametrize("settings", [{"second": 1}, {"seconds": 0}, {"isolate": "no"}])
def test_a_bad_limit_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Limits.from_settings(settings)
