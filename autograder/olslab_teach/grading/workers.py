"""Spreads jobs over this machine's cores, holding only a few in memory at a time."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import TypeAlias

from olslab_teach.grading.assess import Graded, Job, assess, failed

Workers: TypeAlias = Callable[[Iterable[tuple[str, Job]]], Iterator[tuple[str, Graded]]]
"""Takes each student's job, and yields what was graded, in any order."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def on_this_machine(jobs: Iterable[tuple[str, Job]], count: int) -> Iterator[tuple[str, Graded]]:
    waiting = iter(jobs)
    while suspects := (yield from _until_broken(waiting, count)):
        # A worker died. Alone, each job that was under way shows whether it was the cause.
        for suspect in suspects:
            if (yield from _until_broken(iter([suspect]), 1)):
                yield suspect[0], failed("its worker died")


def _until_broken(
    waiting: Iterator[tuple[str, Job]], count: int
) -> Generator[tuple[str, Graded], None, list[tuple[str, Job]]]:
    """Yield results, and return the jobs that were under way if a worker dies."""
    # Forked workers start with the specs and their hidden cases already worked out.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, context, initializer=_follow_parent)
    under_way: dict[str, Job] = {}
    running: dict[Future[Graded], str] = {}
    try:
        while True:
            for student, job in islice(waiting, 3 * count - len(running)):
                under_way[student] = job
                running[pool.submit(assess, job)] = student
            if not running:
                pool.shutdown()
                return []
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                student, graded = running.pop(future), future.result()
                del under_way[student]
                yield student, graded
    except BrokenProcessPool:
        return list(under_way.items())
    finally:
        # After Ctrl-C, do not wait for notebooks that hang.
        for worker in (pool._processes or {}).values():
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def follow() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
