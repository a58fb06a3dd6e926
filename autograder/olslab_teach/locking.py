"""Lets one command at a time work on a course."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Hold the course against other commands. It nests, and ends with the process."""
    lock = filelock.FileLock(root / ".olslab.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        print("Waiting for another command on this course to finish…", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
