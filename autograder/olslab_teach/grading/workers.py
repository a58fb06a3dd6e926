"""Spreads jobs over this machine's cores, holding only a few in memory at a time.

Each worker has one job and one pipe, so when one dies it is plain which notebook it held.
`ProcessPoolExecutor` would fail every job under way, and can hang when its workers are killed.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import wait
from typing import Any, TypeAlias

from olslab.errors import InputError
from olslab_teach.grading.assess import Graded, Job, assess, failed

Workers: TypeAlias = Callable[[Iterable[tuple[str, Job]]], Iterator[tuple[str, Graded]]]
"""Takes each student's job, and yields what was graded, in any order."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def on_this_machine(jobs: Iterable[tuple[str, Job]], count: int) -> Iterator[tuple[str, Graded]]:
    waiting = iter(jobs)
    workers: list[_Worker] = []
    try:
        for first in islice(waiting, count):
            workers.append(_Worker())
            workers[-1].give(*first)
        while busy := {worker.pipe: worker for worker in workers if worker.student}:
            for pipe in wait(list(busy)):
                if not (done := busy[pipe].take()):
                    continue
                if following := next(waiting, None):
                    busy[pipe].give(*following)
                yield done
    finally:
        for worker in workers:
            worker.end()


class _Worker:
    def __init__(self) -> None:
        self.student = self._retried = ""
        self._start()

    def give(self, student: str, job: Job) -> None:
        self.student, self._job = student, job
        with suppress(OSError):  # If it has died, `take` finds out.
            self.pipe.send(job)

    def take(self) -> tuple[str, Graded] | None:
        """Nothing, if the worker died and a new one is trying the same job."""
        student, self.student = self.student, ""
        try:
            graded = self.pipe.recv()
        except (EOFError, OSError):
            self.end()
            self._start()
            if self._retried != student:
                self._retried = student
                self.give(student, self._job)
                return None
            graded = failed("its worker died twice")
        if isinstance(graded, InputError):
            raise graded
        return student, graded

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _start(self) -> None:
        # A forked worker starts with the specs and their hidden cases already worked out.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            try:
                pipe.send(assess(job))
            except InputError as error:
                pipe.send(error)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
