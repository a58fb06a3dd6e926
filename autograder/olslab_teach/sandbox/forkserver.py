"""A warm process which forks a fresh runner for each notebook, under any back end.

It runs no learner's code itself, and it ends, with all that it started, when its socket closes.
A message with a socket holds the limits of a new runner. Any message ends the runner before.
"""

import gc
import json
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, NoReturn

from olslab_teach.sandbox import scratch
from olslab_teach.sandbox.backends.base import Backend
from olslab_teach.sandbox.limits import Limits
from olslab_teach.sandbox.settings import Settings

_Serve = Callable[[IO[bytes], IO[bytes]], None]


def main(settings: Settings) -> None:
    module = import_module(f"olslab_teach.sandbox.backends.{settings.backend.lower()}")
    backend: Backend = getattr(module, settings.backend)(settings)
    try:
        _take_orders(backend, _prepare(backend), socket.socket(fileno=settings.control))
    finally:
        scratch.remove(Path(settings.folder))


def _prepare(backend: Backend) -> _Serve:
    gc.disable()  # Imports make many objects and little garbage.
    # Loaded only now: a process that has threads cannot enter a user namespace.
    from olslab_teach.sandbox import runner
    from olslab_teach.sandbox.warm_up import warm_up

    backend.restrict_server()
    if visible := backend.settings.visible:
        sys.path[:] = [own for own in sys.path if any(map(Path(own).is_relative_to, visible))]
        del os.environ["PYTHONPATH"]
        for name in [name for name in sys.modules if name.startswith("olslab_teach")]:
            del sys.modules[name]
    _new_scratch(backend, Limits())
    runner.preload(*backend.settings.imports)
    warm_up()
    backend.remove_scratch()
    gc.freeze()  # So that a child's collector does not touch, and thereby copy, the warm pages.
    gc.enable()
    runner.silence_standard_streams()
    return runner.serve


def _take_orders(backend: Backend, serve: _Serve, control: socket.socket) -> None:
    runner = 0
    while True:
        message, channels = b"", list[int]()
        with suppress(OSError):  # The launcher has died.
            control.send(b".")
            message, channels, _, _ = socket.recv_fds(control, 4096, 1)
        if runner:
            backend.end(runner)
            backend.remove_scratch()
            runner = 0
        if not message:
            return
        if channels:
            limits = Limits(**json.loads(message))
            _new_scratch(backend, limits)
            with socket.socket(fileno=channels[0]) as channel:
                if not (runner := backend.fork()):
                    control.close()
                    _run(backend, serve, limits, channel)


def _new_scratch(backend: Backend, limits: Limits) -> None:
    backend.new_scratch(limits)
    for name, text in backend.settings.files.items():
        with suppress(OSError):  # They only save time, and a very small folder has no room.
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)


def _run(backend: Backend, serve: _Serve, limits: Limits, channel: socket.socket) -> NoReturn:
    """Its first line is its process id once it is confined, or the reason why it is not."""
    try:
        try:
            os.setsid()
            backend.confine(limits, channel)
        except Exception as error:
            channel.sendall(f"{type(error).__name__}: {error}\n".encode())
        else:
            channel.sendall(b"%d\n" % os.getpid())
            serve(os.fdopen(os.dup(channel.fileno()), "rb"), os.fdopen(channel.detach(), "wb"))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(Settings(**json.load(sys.stdin)))
    os._exit(0)
