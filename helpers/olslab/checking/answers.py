"""The judge's one view of a learner's work: read a variable, or call a function on inputs."""

import dis
import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any, Protocol

from olslab.checking.from_scratch import watching
from olslab.checking.inputs import unpack, was_changed
from olslab.checking.values import Plain, plain

_LONGEST_ERROR = 1000
IMPORT_ERRORS = ("ModuleNotFoundError", "ImportError")


@dataclass
class Reply:
    """What came of one read or call. Every field is a plain value."""

    value: Plain = None
    trouble: str = ""
    """Empty, or "missing", "stub", "error", "barred", "changed" or "halted"."""
    detail: str = ""
    """The error, the barred routine, the position of the changed input, or why it was halted."""
    line: str = ""
    """The learner's own line, for an error."""
    printed: str = ""
    outside: str = ""
    """A variable with data that the function takes from the notebook and not from its inputs."""


class Answers(Protocol):
    def read(self, name: str) -> Reply: ...

    def call(self, name: str, cases: Sequence[list[Any]], barred: Sequence[str]) -> list[Reply]:
        """One reply for each list of packed inputs."""


class Namespace:
    """Answers that live in this process."""

    def __init__(
        self, variables: dict[str, Any], failures: Mapping[str, Reply] | None = None
    ) -> None:
        """`failures` has, by name, the error of a statement that should have set it."""
        self._variables = variables
        self._failures = {} if failures is None else failures

    def read(self, name: str) -> Reply:
        if name not in self._variables:
            return Reply(trouble="missing")
        return Reply(plain(self._variables[name]))

    def call(self, name: str, cases: Sequence[list[Any]], barred: Sequence[str]) -> list[Reply]:
        if name not in self._variables:
            return [Reply(trouble="missing") for _ in cases]
        function = self._variables[name]
        outside = self._outside_data(function)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            replies = [self._call_once(function, case, barred) for case in cases]
        for reply in replies:
            reply.outside = outside
        return replies

    def _call_once(self, function: Any, case: list[Any], barred: Sequence[str]) -> Reply:
        arguments = unpack(case)
        printed = ClippedText()
        try:
            with redirect_stdout(printed), redirect_stderr(printed), watching(barred) as seen:
                result = function(*arguments)
            reply = Reply(plain(result))
            changed = list(map(was_changed, arguments, case))
        except NotImplementedError:
            return Reply(trouble="stub")
        except (Exception, SystemExit) as error:
            reply = self._cause(error)
        else:
            if seen:
                reply.trouble, reply.detail = "barred", seen[0]
            elif any(changed):
                reply.trouble, reply.detail = "changed", str(changed.index(True))
        reply.printed = printed.getvalue()
        return reply

    def _cause(self, error: BaseException) -> Reply:
        """A name that a failed import left undefined is that import's fault."""
        earlier = self._failures.get(error.name or "") if isinstance(error, NameError) else None
        if earlier and earlier.detail.startswith(IMPORT_ERRORS):
            return replace(earlier)
        return failure(error, self._variables)

    def _outside_data(self, function: Callable[..., Any]) -> str:
        if not inspect.isfunction(function):
            return ""
        for step in dis.get_instructions(function):
            value = self._variables.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
            is_data = hasattr(type(value), "shape") or isinstance(value, list | int | float)
            if is_data and not (len(step.argval) > 1 and step.argval.isupper()):  # not a CONSTANT
                return str(step.argval)
        return ""


class ClippedText(io.StringIO):
    """Keeps the start of what is printed, so that a flood costs no memory."""

    limit = 2000

    def write(self, text: str) -> int:
        super().write(text[: max(0, self.limit - self.tell())])
        return len(text)


def failure(error: BaseException, variables: dict[str, Any]) -> Reply:
    """An error, with the last line that ran in the notebook whose globals are `variables`."""
    line = (error.text or "") if isinstance(error, SyntaxError) else ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is variables:
            line = linecache.getline(frame.f_code.co_filename, number)
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    detail = f"{type(error).__name__}: {message}".removesuffix(": ")
    return Reply(
        trouble="error", detail=detail[:_LONGEST_ERROR], line=line.strip()[:_LONGEST_ERROR]
    )
