"""The process that runs a learner's code. It takes a line of JSON and answers with one."""

import __future__

import ast
import base64
import builtins
import json
import linecache
import os
import sys
import types
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from olslab.checking.answers import ClippedText, Namespace, Reply, failure
from olslab.checking.labels import to_json
from olslab.checking.statements import bound_names
from olslab.checking.values import plain

# Statements are compiled one by one, so a notebook's own `from __future__` would be forgotten.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


class _Notebook:
    def __init__(self) -> None:
        # As in Jupyter, the cells are __main__: pickle and dataclasses look them up there.
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        self._variables = vars(module)
        self._failures: dict[str, Reply] = {}
        self._answers = Namespace(self._variables, self._failures)
        self._runs = 0
        vars(builtins).update(display=print, get_ipython=cache(self._shell))

    def begin(
        self, files: dict[str, str], output_characters: int, imports: list[str]
    ) -> list[Reply]:
        preload(*imports)
        ClippedText.limit = output_characters
        warnings.simplefilter("ignore")
        sys.path.append(str(Path.cwd()))
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
        return [Reply()]

    def run(self, code: str) -> list[Reply]:
        """Run code as a cell. The reply holds the value of a closing expression."""
        self._runs += 1
        name, printed = f"<cell {self._runs}>", ClippedText()
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                tree = ast.parse(code, name)
                last = tree.body[-1] if tree.body else None
                closing = last.value if isinstance(last, ast.Expr) else None
                tree.body = tree.body[:-1] if closing else tree.body
                exec(compile(tree, name, "exec", _LAZY_ANNOTATIONS), self._variables)
                shown = compile(ast.Expression(closing), name, "eval") if closing else "None"
                value = eval(shown, self._variables)
                if value is not None:
                    self._variables["_"] = value
                # A test cell that ends in True has passed; it has not earned 1 point.
                reply = Reply(None if value is True or value is np.True_ else plain(value))
        except BaseException as error:
            reply = failure(error, self._variables)
            self._failures |= dict.fromkeys(bound_names(code), reply)
        reply.printed = printed.getvalue()
        return [reply]

    def read(self, name: str) -> list[Reply]:
        return [self._answers.read(name)]

    def call(self, name: str, cases: list[list[Any]], barred: list[str]) -> list[Reply]:
        return self._answers.call(name, cases, barred)

    def call_edited(self, name: str, cases: list[list[Any]], places: list[int]) -> list[Reply]:
        return self._answers.call_edited(name, cases, places)

    def probe(self, probe: str, name: str, cases: list[list[Any]]) -> list[Reply]:
        return self._answers.probe(probe, name, cases)

    def _shell(self) -> Any:
        """IPython, started only if a magic or a shell line really runs."""
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        config = Config({"HistoryManager": {"enabled": False}})
        shell = InteractiveShell.instance(user_module=sys.modules["__main__"], config=config)

        def system(command: str) -> None:
            with suppress(OSError):  # The sandbox of macOS starts no programs.
                shell.system_raw(command)

        vars(shell)["system"] = system  # The usual one needs a terminal device.
        vars(shell)["enable_gui"] = lambda gui=None: None  # So that %pylab gets to its imports.
        return shell


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    notebook, own_id = _Notebook(), os.getpid()
    # Bound now, since the learner's code may replace what is in these modules.
    loads, dumps = json.JSONDecoder().decode, json.JSONEncoder().encode
    for line in requests:
        action, *arguments = loads(line.decode())
        answer = [to_json(vars(reply)) for reply in getattr(notebook, action)(*arguments)]
        if os.getpid() != own_id:
            break  # A fork made by the learner's code must not answer too.
        replies.write(dumps(answer).encode() + b"\n")
        replies.flush()


@cache  # A forked runner has them already.
def preload(*imports: str) -> None:
    for statement in imports:
        with suppress(Exception):
            exec(statement, {})


def silence_standard_streams() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    os.close(nothing)


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence_standard_streams()
    serve(*pipes)
    os._exit(0)
