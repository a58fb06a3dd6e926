"""The judge's end of a runner. Nothing that comes back is trusted, and none of it is a pickle."""

import base64
import contextlib
import json
import math
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Self

import psutil

from olslab.checking.answers import Reply
from olslab.checking.labels import from_json
from olslab.checking.values import plain
from olslab_teach.sandbox.limits import CLOCK_FACTOR, MEGABYTE
from olslab_teach.sandbox.usage import Usage

if TYPE_CHECKING:
    from olslab_teach.sandbox.launchers import Launcher

_LONGEST_REPLY = 32 * MEGABYTE
_WATCH_EVERY = 0.25  # Each look reads all of the machine's processes.
_START_SECONDS = 60
_NO_LIMIT = (math.inf, math.inf)
_TEXT_FIELDS = [field.name for field in fields(Reply) if field.name != "value"]
_TROUBLES = ("", "missing", "stub", "error", "barred", "changed")


class Session:
    """One runner, from its start until it is halted or closed. It serves as `Answers`."""

    def __init__(self, launcher: "Launcher", files: Mapping[str, bytes]) -> None:
        self._launcher, self._limits = launcher, launcher.limits
        self.halted = ""
        """Why the runner was stopped, as a sentence for the learner."""
        self.timed_out = False
        self.spent = 0.0
        """The processor time of the learner's code. Time asleep counts a little too."""
        self._used = 0.0
        self._allowed = _NO_LIMIT
        self._closing = threading.Event()
        self._requests, self._replies = launcher.start()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()
        encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
        begin = ["begin", encoded, int(self._limits.output_characters), launcher.imports]
        (reply,) = self._ask(begin, seconds=_START_SECONDS)
        if reply.trouble:
            self.close()
            raise RuntimeError("the process for the learner's code did not start")
        self.spent = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, code: str) -> Reply:
        return self._ask(["run", code])[0]

    def read(self, name: str) -> Reply:
        return self._ask(["read", name])[0]

    def call(self, name: str, cases: Sequence[list[Any]], barred: Sequence[str]) -> list[Reply]:
        return self._ask(["call", name, cases, barred], count=len(cases))

    def call_edited(self, name: str, cases: Sequence[list[Any]], places: list[int]) -> list[Reply]:
        return self._ask(["call_edited", name, cases, places], count=None)[: len(places)]

    def probe(self, probe: str, name: str, cases: Sequence[list[Any]]) -> list[Reply]:
        return self._ask(["probe", probe, name, cases], count=len(cases))

    def close(self) -> None:
        if self._closing.is_set():
            return
        self._closing.set()
        self._watcher.join()
        self._launcher.stop()
        for stream in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                stream.close()

    def _ask(self, request: list[Any], count: int | None = 1, seconds: float = 0) -> list[Reply]:
        """`count` is the number of replies, if that is known."""
        if not self.halted:
            seconds, used, began = seconds or self._limits.seconds, self._used, time.monotonic()
            self._allowed = used + seconds, began + CLOCK_FACTOR * seconds
            try:
                self._requests.write(json.dumps(request).encode() + b"\n")
                self._requests.flush()
                answer = json.loads(self._replies.readline(_LONGEST_REPLY), object_hook=from_json)
                if count in (None, len(answer)):
                    return [self._checked(reply) for reply in answer]
            except (OSError, ValueError, TypeError, LookupError, RecursionError):
                pass
            finally:
                self._allowed = _NO_LIMIT
                self.spent += max(self._used - used, (time.monotonic() - began) / CLOCK_FACTOR)
            self.halted = self.halted or "Your code crashed Python, or made it exit."
            self.close()
        return [Reply(trouble="halted", detail=self.halted) for _ in range(count or 0)]

    def _checked(self, reply: Any) -> Reply:
        longest = max(int(self._limits.output_characters), 1000)
        texts = {name: printable(str(reply[name])[:longest]) for name in _TEXT_FIELDS}
        if texts["trouble"] not in _TROUBLES:
            raise ValueError
        return Reply(plain(reply["value"]), **texts)

    def _watch(self) -> None:
        """Stop the runner when it passes a limit. That ends the read which `_ask` waits on."""
        limits, seen = self._limits, 0.0
        while not self._closing.wait(_WATCH_EVERY):
            try:
                usage = self._launcher.usage()
            except (psutil.Error, ValueError):
                usage = Usage(seconds=seen)
            # The total falls when a child ends and nobody waits for it.
            self._used, seen = self._used + max(0.0, usage.seconds - seen), usage.seconds
            processor, clock = self._allowed
            if self._used > processor:
                self.timed_out = True
                self.halted = (
                    f"Your code was still running after {limits.seconds:g} seconds of "
                    "processor time."
                )
            elif time.monotonic() > clock:
                self.timed_out = True
                waited = CLOCK_FACTOR * limits.seconds
                self.halted = f"Your code was still waiting after {waited:g} seconds."
            elif usage.memory > limits.memory_mb * MEGABYTE:
                self.halted = f"Your code used more than {limits.memory_mb:g} MB of memory."
            elif usage.tasks > limits.processes:
                self.halted = f"Your code started more than {limits.processes} processes."
            elif usage.disk > limits.disk_mb * MEGABYTE:
                self.halted = (
                    f"Your code wrote more than {limits.disk_mb:g} MB of files, or too many files."
                )
            else:
                continue
            self._launcher.stop()
            return


def printable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no file or page can."""
    return text.encode(errors="replace").decode()
