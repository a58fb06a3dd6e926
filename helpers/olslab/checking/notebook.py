"""`check` and `hint`, as a learner calls them."""

import os
import sys
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from IPython.display import display

from olslab.checking import practice
from olslab.checking.answers import Namespace
from olslab.checking.forms import read_key
from olslab.checking.verdict import Status, Verdict, panel
from olslab.keys import KEY_VARIABLE

_hints_given: Counter[str] = Counter()


@dataclass(frozen=True)
class _Output:
    text: str
    html: str
    metadata: dict[str, Any] = field(default_factory=dict)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return {"text/html": self.html}, self.metadata

    def __repr__(self) -> str:
        return self.text


def check(name: str) -> None:
    """Try your answer to the exercise `name`, and say what is right or wrong with it."""
    run_by = os.environ.get("NBGRADER_EXECUTION")
    if run_by == "autograde":
        return  # The hidden test that follows runs the practice cases too.
    question = practice.load(name)
    answers = Namespace(sys._getframe(1).f_globals)
    verdict = practice.judge(question, answers)
    if question["personal"] and not read_key(answers):
        verdict = _adding(verdict, f"This data is personal: set `{KEY_VARIABLE}` at the top first.")
    if verdict.status is Status.WRONG or verdict.evidence:
        verdict = _adding(verdict, f'For a hint, run `olslab.hint("{name}")` in a new cell.')
    announce(name, verdict, strict=run_by == "validate")


def hint(name: str) -> None:
    """Show the hints for the exercise `name` so far, and one more."""
    hints = practice.load(name)["hints"]
    _hints_given[name] += 1
    shown = [
        (f"Hint {number} of {len(hints)}", text)
        for number, text in enumerate(hints[: _hints_given[name]], 1)
    ]
    if len(shown) < len(hints):
        shown[-1] = (shown[-1][0], shown[-1][1] + "\nRun this cell again for the next one.")
    display(
        _Output(
            "\n".join(f"{heading}. {text}" for heading, text in shown),
            "".join(panel(heading, text, "204,121,167") for heading, text in shown),
        )
    )


def announce(name: str, verdict: Verdict, *, strict: bool) -> None:
    """Show a verdict. nbgrader knows a failure only by an exception, which `strict` raises."""
    # `olslab progress` reads this from the saved notebook.
    record = {"olslab": {"exercise": name, "status": verdict.status.name.lower()}}
    display(_Output(verdict.text(), verdict.html(), record))
    if strict and verdict.status not in (Status.RIGHT, Status.RECORDED):
        raise AssertionError(f"{name}: {verdict.text()}")


def _adding(verdict: Verdict, line: str) -> Verdict:
    return replace(verdict, message=f"{verdict.message}\n{line}")
