"""Timing, for the benchmarks."""

import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from olslab.launch import activate_installation


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest process."""


def command(*arguments: object, cwd: Path | None = None, allowed: tuple[int, ...] = (0,)) -> Cost:
    """Run a program as a user would, start-up included."""
    activate_installation()
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, arguments)), cwd=cwd, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in allowed:
            output.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{output.read().decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def best_of(repeats: int, work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))
