"""Spreads jobs over a Dask cluster. Workers get bytes and send back marks, and share no files."""

import asyncio
import pickle
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import replace
from importlib.metadata import version
from itertools import islice

from olslab.errors import InputError
from olslab_teach.grading.assess import Graded, Job, assess, failed

try:
    import distributed
except ImportError:
    raise InputError(
        "--scheduler needs Dask. In olslab's folder, run `pip install '.[cluster]'`, "
        "here and on every machine of the cluster."
    ) from None

CONNECT_SECONDS = 15
WORKERLESS_SECONDS = 60

# `assess` keeps one warm sandbox in each process, which a worker's threads must take in turn.
_sandbox = threading.Lock()


def on_cluster(jobs: Iterable[tuple[str, Job]], address: str) -> Iterator[tuple[str, Graded]]:
    """Dask gives the job of a worker that dies to another."""
    try:
        asyncio.run(asyncio.wait_for(_greet(address), CONNECT_SECONDS))
        client = distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. {error}".strip()) from None
    with client:
        try:
            _check_versions(client)
            yield from _spread(client, iter(jobs))
        except (CancelledError, distributed.comm.CommClosedError):
            raise _stopped(f"The scheduler at {address} has gone") from None


async def _greet(address: str) -> None:
    """Dask's client would wait for ever at a port that belongs to something else."""
    security = distributed.Security().get_connection_args("client")
    await (await distributed.comm.connect(address, CONNECT_SECONDS, **security)).close()


def _check_versions(client: distributed.Client) -> None:
    """By a call that needs no olslab, so that a machine without it can say so."""
    found = client.run(version, "olslab", on_error="return")
    try:
        found["The scheduler"] = client.run_on_scheduler(version, "olslab")
    except ImportError:
        found["The scheduler"] = None
    for machine, theirs in found.items():
        _compare(machine, theirs if isinstance(theirs, str) else "missing", version("olslab"))


def _compare(machine: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(
            f"{machine}: olslab is {theirs} there and {ours} here, so marks could differ. "
            "Install the same olslab on every machine of the cluster, and restart it."
        )


def _spread(
    client: distributed.Client, waiting: Iterator[tuple[str, Job]]
) -> Iterator[tuple[str, Graded]]:
    running: dict[distributed.Future, tuple[str, Job]] = {}
    ours, retried = version("olslab"), set()

    def submit(student: str, job: Job) -> None:
        sent = pickle.dumps(job), ours, job.template.grader
        running[client.submit(_assess_on_worker, *sent, pure=False)] = student, job

    while True:
        room = 3 * max(1, len(client.nthreads())) - len(running)
        for student, job in islice(waiting, max(0, room)):
            submit(student, job)
        if not running:
            return
        try:
            done = distributed.wait(list(running), WORKERLESS_SECONDS, "FIRST_COMPLETED").done
            for future in done:
                graded = _result(future)
                student, job = running.pop(future)
                # Dask blames every job that a dying worker held, the waiting ones too.
                if graded.failure and student not in retried:
                    retried.add(student)
                    submit(student, job)
                else:
                    yield student, graded
        except TimeoutError:
            if not client.nthreads():
                raise _stopped("The cluster has no workers") from None


def _result(future: distributed.Future) -> Graded:
    try:
        return future.result(WORKERLESS_SECONDS)
    except distributed.KilledWorker:
        return failed("its workers kept dying")


def _assess_on_worker(pickled: bytes, olslab_version: str, grader: str) -> Graded:
    """Checks each time, since a worker can join at any moment."""
    worker = distributed.get_worker().address
    _compare(worker, version("olslab"), olslab_version)
    job: Job = pickle.loads(pickled)
    # A copy has no cached digest, and works it out from this machine's specs.
    if replace(job.template).grader != grader:
        _compare(worker, "a copy with other specs", olslab_version)
    try:
        with _sandbox:
            return assess(job)
    except InputError as error:
        raise InputError(f"On the worker {worker}: {error}") from None


def _stopped(cause: str) -> InputError:
    return InputError(f"{cause}. What was graded is saved; run it again to go on.")
