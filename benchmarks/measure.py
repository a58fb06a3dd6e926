"""Timing, for the benchmarks."""

import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from olslab.launch import activate_installation

# A small process in between, since a child's peak memory starts from its parent's.
_STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(code, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest process."""


def command(*arguments: object, cwd: Path | None = None, allowed: tuple[int, ...] = (0,)) -> Cost:
    """Run a program as a user would, start-up included."""
    activate_installation()
    line = [sys.executable, "-S", "-c", _STOPWATCH, *map(str, arguments)]
    done = subprocess.run(line, cwd=cwd, capture_output=True, text=True, check=True)
    code, seconds, kilobytes = done.stdout.split()
    if int(code) not in allowed:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
    return Cost(float(seconds), int(kilobytes) / 1024)


def best_of(repeats: int, work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))
