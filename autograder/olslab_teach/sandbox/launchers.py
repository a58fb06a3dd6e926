"""Two ways to start a runner: in the sandbox, or as an ordinary process on any platform."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple, Protocol

import psutil

from olslab.errors import InputError
from olslab_teach.sandbox import view
from olslab_teach.sandbox.limits import MEGABYTE, Limits

_SETTINGS = {
    "MPLBACKEND": "agg",
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # With n_jobs, starting the processes would use up the time.
    "LOKY_MAX_CPU_COUNT": "1",
    "PYTHONUTF8": "1",
}
_NEEDED_TO_RUN = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
_HOW_TO_ISOLATE = """\
Submitted code is run only in a sandbox, and this machine cannot make one ({reason}).
The sandbox needs Linux 5.12 or later, with user namespaces:
  - On Windows, grade in WSL 2. On macOS, grade in a Linux virtual machine.
  - On Ubuntu 23.10 and later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  - In Docker: run with --security-opt seccomp=unconfined --security-opt systempaths=unconfined
If you trust every notebook with your files, pass --no-sandbox to `olslab-teach grade`."""


class NoSandboxError(InputError):
    """Its one argument is the reason."""

    def __str__(self) -> str:
        return _HOW_TO_ISOLATE.format(reason=self.args[0])


class Usage(NamedTuple):
    tasks: int = 0
    """Processes and threads."""
    memory: int = 0
    seconds: float = 0.0
    """Of processor time."""


class Launcher(Protocol):
    limits: Limits
    imports: Sequence[str]

    def start(self) -> tuple[IO[bytes], IO[bytes]]:
        """Start a runner, and return the streams to write to it and to read from it."""

    def stop(self) -> None:
        """End the runner and all that it started."""

    def usage(self) -> Usage:
        """Of the runner and all that it started."""

    def close(self) -> None: ...


def launcher(limits: Limits, imports: Sequence[str] = (), private: Sequence[Path] = ()) -> Launcher:
    """`imports` are loaded before any clock starts. `private` folders are never visible."""
    return Sandbox(limits, imports, private) if limits.isolate else Unconfined(limits, imports)


class Sandbox:
    def __init__(self, limits: Limits, imports: Sequence[str], private: Sequence[Path]) -> None:
        if sys.platform != "linux":
            raise NoSandboxError(f"it runs {sys.platform}")
        self.limits, self.imports = limits, imports
        self._settings = {
            "visible": view.visible_paths(),
            "hidden": view.hidden_paths(private),
            "imports": list(imports),
            "disk": max(1, int(limits.disk_mb * MEGABYTE)),
            "memory": int(limits.memory_mb * MEGABYTE),
            "processes": int(limits.processes),
        }
        self._open()

    def _open(self) -> None:
        from olslab_teach.sandbox.jail import SCRATCH

        environment = {name: os.environ[name] for name in _NEEDED_TO_RUN if name in os.environ}
        environment |= _SETTINGS | {"HOME": SCRATCH, "TMPDIR": SCRATCH, "USER": "learner"}
        environment["PATH"] = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        # The grader's own path finds every package, and its other entries lead nowhere inside.
        environment["PYTHONPATH"] = ":".join(entry for entry in sys.path if entry)
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "olslab_teach.sandbox.nursery", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd="/",
                env=environment,
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stderr
        with self._process.stdin as settings, self._process.stderr as errors:
            settings.write(json.dumps(self._settings).encode())
            settings.close()
            if not self._control.recv(1):
                reason = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                self.close()
                raise NoSandboxError(reason)

    def start(self) -> tuple[IO[bytes], IO[bytes]]:
        if self._process.poll() is not None:  # Such as when the machine ran out of memory.
            self.close()
            self._open()
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self._control, [b"."], [theirs.fileno()])
            self._control.recv(1)
            return ours.makefile("wb"), ours.makefile("rb")

    def stop(self) -> None:
        with contextlib.suppress(OSError):
            self._control.send(b".")
            self._control.recv(1)

    def usage(self) -> Usage:
        nursery, *runners = psutil.Process(self._process.pid).children(recursive=True)
        return _usage(runners, shared=nursery.memory_info().rss)

    def close(self) -> None:
        self._control.close()
        self._process.wait()


class Unconfined:
    """Keeps the limits on time, memory and processes, but protects nothing from the code."""

    def __init__(self, limits: Limits, imports: Sequence[str]) -> None:
        self.limits, self.imports = limits, imports
        self._process: psutil.Popen | None = None

    def start(self) -> tuple[IO[bytes], IO[bytes]]:
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process = psutil.Popen(
            [sys.executable, "-P", "-m", "olslab_teach.sandbox.runner"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._scratch.name,
            env=os.environ | _SETTINGS,
        )
        return self._process.stdin, self._process.stdout

    def stop(self) -> None:
        if self._process:
            for process in self._family():
                with contextlib.suppress(psutil.Error):
                    process.kill()
            self._process.wait()
            self._process = None
            self._scratch.cleanup()

    def usage(self) -> Usage:
        return _usage(self._family(), shared=0)

    def close(self) -> None:
        self.stop()

    def _family(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            if self._process:
                return [self._process, *self._process.children(recursive=True)]
        return []


def _usage(processes: Sequence[psutil.Process], shared: int) -> Usage:
    tasks, memory, seconds = 0, 0, 0.0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            tasks += process.num_threads()
            memory += max(0, process.memory_info().rss - shared)
            seconds += sum(process.cpu_times()[:4])  # With that of its children that have ended.
    return Usage(tasks, memory, seconds)
