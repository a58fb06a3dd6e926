"""A warm process inside the jail, which forks a fresh runner for each notebook.

It runs no learner's code itself, and it ends, with all that it started, when its socket closes.
"""

import gc
import json
import os
import signal
import socket
import sys
from pathlib import Path
from typing import Any

from olslab_teach.sandbox import jail

# The launcher and the nursery count towards the kernel's limit on processes.
_OWN_TASKS = 4


def main(control: socket.socket, settings: dict[str, Any]) -> None:
    jail.enter_namespaces()
    if nursery := os.fork():
        control.close()
        os.waitpid(nursery, 0)
        return
    # Loaded only now: a process that has threads cannot enter a user namespace.
    from olslab_teach.sandbox import runner

    pid_namespace = os.open("/proc/self/ns/pid", os.O_RDONLY)
    with Path("/proc/self/statm").open() as memory:
        jail.change_root(settings["visible"], settings["hidden"])
        jail.new_scratch(settings["disk"])
        sys.path[:] = [entry for entry in sys.path if Path(entry).exists()]
        del os.environ["PYTHONPATH"]
        for name in [name for name in sys.modules if name.startswith("olslab_teach")]:
            del sys.modules[name]
        runner.preload(settings["imports"])
        warm_size = int(memory.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    gc.freeze()  # So that a child's collector does not touch, and thereby copy, the warm pages.
    runner.silence_standard_streams()

    child = 0
    while True:
        control.send(b".")
        message, channels, _, _ = socket.recv_fds(control, 1, 1)
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            child = 0
        if not message:
            return
        if channels and not (child := jail.fork_alone(pid_namespace)):
            try:
                control.close()
                os.close(pid_namespace)
                jail.new_scratch(settings["disk"])
                jail.give_up_rights(
                    warm_size + settings["memory"], settings["processes"] + _OWN_TASKS
                )
                runner.serve(os.fdopen(channels[0], "rb"), os.fdopen(os.dup(channels[0]), "wb"))
            finally:
                os._exit(0)
        for channel in channels:
            os.close(channel)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), json.load(sys.stdin))
    os._exit(0)
