"""Runs statements in a runner, and carries on in a new one when a statement kills it."""

from collections.abc import Iterable, Mapping
from typing import Self

from olslab.checking.answers import Reply
from olslab_teach.sandbox.launchers import Launcher
from olslab_teach.sandbox.session import Session

# Each statement has the time of an exercise; this many may hang on the way to any one test.
_PATIENCE = 3


class Execution:
    def __init__(self, launcher: Launcher, files: Mapping[str, bytes]) -> None:
        self._launcher, self._files = launcher, files
        self._session: Session | None = None
        self._spent_earlier = 0.0
        self._history: list[str] = []
        self._fatal: set[str] = set()
        self.replies: dict[str, Reply] = {}
        """What came of each piece of code, the last time that it ran."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.forget()

    def forget(self) -> None:
        """Start afresh. Code that has once killed a runner is still not run again."""
        self._end_session()
        self._history = []

    @property
    def spent(self) -> float:
        """The processor time that the notebook has had, in all of its runners."""
        return self._spent_earlier + (self._session.spent if self._session else 0.0)

    def run(self, pieces: Iterable[str]) -> None:
        deadline = self.spent + _PATIENCE * self._launcher.limits.seconds
        for code in pieces:
            if self.spent > deadline:
                late = "The cells before this one took too long."
                self.replies[code] = Reply(trouble="halted", detail=late)
            elif code not in self._fatal:
                self._run(self.session, code)
                self._history.append(code)

    @property
    def session(self) -> Session:
        """A live runner, in which all that has run so far without killing one has run."""
        while not self._session or self._session.halted:
            self._end_session()
            self._session = Session(self._launcher, self._files)
            for code in self._history:
                if code not in self._fatal and not self._session.halted:
                    self._run(self._session, code)
        return self._session

    def _end_session(self) -> None:
        if self._session:
            self._session.close()
        self._spent_earlier, self._session = self.spent, None

    def _run(self, session: Session, code: str) -> None:
        self.replies[code] = session.run(code)
        if session.halted:
            self._fatal.add(code)
