"""Judges an answer that is a function."""

import math
import re
from dataclasses import replace
from typing import Any, NotRequired, TypedDict

from olslab.checking.answers import Answers, Reply
from olslab.checking.inputs import describe
from olslab.checking.values import SPARSE, Plain, kind_of, labels_of, leaves, same, show
from olslab.checking.verdict import Status, Verdict, not_defined

_LIBRARIES = "np|numpy|pd|pandas|plt|matplotlib|scipy|stats|linalg|sklearn|sm|smf|sns|math|olslab"
_USUAL_ERRORS = {
    "^ModuleNotFoundError": (
        "Your function needs a library that is not installed.",
        "NumPy, SciPy, pandas and scikit-learn come with the course. The grader may lack others.",
    ),
    "^ImportError": (
        "Your function needs something that cannot be imported.",
        "Look up its name and its module in the library's documentation.",
    ),
    f"^NameError: name '({_LIBRARIES})'": (
        "Your function uses a library that has not been imported.",
        "Add its `import` line. If the kernel was restarted, run the cells above again.",
    ),
    "^NameError": (
        "Your function uses a name that does not exist.",
        "Check its spelling, and import it if it comes from a library. If the kernel was "
        "restarted, run the cells above again.",
    ),
    "truth value of": (
        "Your function asks a whole array whether it is true.",
        "`if`, `and`, `or`, `max` and `a < b < c` take single values. Arrays need `&`, `|`, "
        "`np.where` or `np.maximum`.",
    ),
    "only .* arrays can be converted": (
        "Your function treats an array as one number.",
        "`float` and the `math` module take single values. NumPy's functions take arrays.",
    ),
    "could not be broadcast|mismatch in its core dimension|not aligned": (
        "Two shapes do not fit together.",
        "Print the `.shape` of each array in that line. `*` works entry by entry, and `@` sums.",
    ),
}


class Case(TypedDict):
    inputs: list[Any]
    expected: Plain
    trap: str
    """Set on a case that is there to catch one weakness, such as lost digits."""
    hidden: NotRequired[bool]


class Outcome(TypedDict, total=False):
    value: Plain
    error: str


class KnownMistake(TypedDict):
    says: str
    outcomes: list[Outcome]
    """What it gives on the practice cases that are no trap. Empty if only a trap shows it."""
    trap: str
    starter: bool
    """Whether this is the bug that the learner is handed."""


class FunctionQuestion(TypedDict):
    name: str
    parameters: list[str]
    cases: list[Case]
    mistakes: list[KnownMistake]
    barred: list[str]
    rtol: float
    atol: float


def judge(question: FunctionQuestion, answers: Answers) -> Verdict:
    name, cases = question["name"], question["cases"]
    replies = answers.call(name, [case["inputs"] for case in cases], question["barred"])
    failed = [
        (case, reply)
        for case, reply in zip(cases, replies, strict=True)
        if reply.trouble or not _agrees(question, reply.value, case["expected"])
    ]
    if not failed:
        return Verdict(Status.RIGHT, f"`{name}` passes all {len(cases)} cases.")
    if verdict := broken_rule(name, question["parameters"], replies):
        return verdict

    case, reply = failed[0]
    evidence = [] if case.get("hidden") else _evidence(question, case, reply)
    known = _known_mistake(question, replies, {case["trap"] for case, _ in failed})
    # A notebook's variable of another length raises the same errors as many a known mistake.
    if known and not (reply.outside and reply.trouble == "error"):
        status = Status.NOT_TRIED if known["starter"] else Status.WRONG
        return Verdict(status, known["says"], evidence, mistake=known["says"])
    if case.get("hidden"):
        message = "It passes the practice cases, but not other inputs of the same kind."
        return Verdict(Status.WRONG, message)
    mistake, more = _symptom(question, case, reply)
    fallback = "Here is the smallest input on which it goes wrong."
    return Verdict(Status.WRONG, f"{mistake} {more}".strip() or fallback, evidence, mistake)


def once_edited(verdict: Verdict) -> Verdict:
    """The verdict on an edited function that still behaves like the one that was handed out."""
    if verdict.mistake:
        message = f"The bug is still there. {verdict.message}"
        return replace(verdict, status=Status.WRONG, message=message)
    return replace(verdict, status=Status.UNFINISHED)


def broken_rule(name: str, parameters: list[str], replies: list[Reply]) -> Verdict | None:
    """The verdict on a function that is absent or breaks a rule, whatever it returned."""
    troubles = {reply.trouble: reply.detail for reply in reversed(replies)}
    if "missing" in troubles:
        return not_defined(name)
    if "halted" in troubles:
        return Verdict(Status.WRONG, troubles["halted"])
    if "stub" in troubles:
        message = f"Replace `raise NotImplementedError` in `{name}` (or in a function it calls)"
        return Verdict(Status.NOT_TRIED, f"{message} with your code, and run that cell again.")
    if "barred" in troubles:
        mistake = "This one is to be built from scratch."
        more = f"Your function ran {troubles['barred']}, which does the work for you."
        return Verdict(Status.WRONG, f"{mistake} {more}", mistake=mistake)
    if "changed" in troubles:
        which = {str(place): f"`{word}`" for place, word in enumerate(parameters)}
        mistake = "Your function changes its input in place."
        more = (
            f"The caller's {which.get(troubles['changed'], 'data')} is different afterwards. "
            "`a -= b` and `a[i] = b` write into `a`; `a = a - b` makes a new array."
        )
        return Verdict(Status.WRONG, f"{mistake} {more}", mistake=mistake)
    return None


def error_evidence(reply: Reply) -> list[tuple[str, str]]:
    return [("your line", reply.line)] * bool(reply.line) + [("raised", reply.detail)]


def outcome(reply: Reply) -> Outcome:
    """A reply as a mistake's fingerprint. Of an error, only the words that versions share."""
    if reply.trouble == "error":
        return {"error": " ".join(re.findall("[A-Za-z]+", reply.detail)[:4])}
    return {"value": reply.value}


def _agrees(question: FunctionQuestion, got: Plain, expected: Plain) -> bool:
    return same(got, expected, question["rtol"], question["atol"])


def _known_mistake(
    question: FunctionQuestion, replies: list[Reply], failed_traps: set[str]
) -> KnownMistake | None:
    ordinary = [
        outcome(reply)
        for case, reply in zip(question["cases"], replies, strict=True)
        if not case["trap"] and not case.get("hidden")
    ]
    for known in question["mistakes"]:
        if known["trap"]:
            if failed_traps == {known["trap"]}:
                return known
        elif all(
            got.get("error") == wrong.get("error")
            and _agrees(question, got.get("value"), wrong.get("value"))
            for got, wrong in zip(ordinary, known["outcomes"], strict=True)
        ):
            return known
    return None


def _symptom(question: FunctionQuestion, case: Case, reply: Reply) -> tuple[str, str]:
    """A mistake that any exercise can have, and a sentence about this instance of it."""
    got, expected = reply.value, case["expected"]
    if reply.trouble == "error" and not reply.outside:
        usual = [advice for sign, advice in _USUAL_ERRORS.items() if re.search(sign, reply.detail)]
        return usual[0] if usual else ("", "Your function raised an error.")
    if got is None and not reply.trouble:
        if reply.printed:
            return "Your function prints but returns nothing.", "End it with `return`, not `print`."
        return "Your function returns nothing.", "Is a `return` missing?"
    if reply.outside:
        given = ", ".join(f"`{parameter}`" for parameter in question["parameters"])
        return (
            "Your function reads a variable from the notebook.",
            f"`{reply.outside}` is not one of its inputs ({given}), so it stays the same whatever "
            "the function is given.",
        )
    if got == SPARSE:
        return "The result is a sparse matrix.", "Its `.toarray()` gives an ordinary array."
    if mismatch := _label_mismatch(got, expected):
        return "The result has the wrong labels.", mismatch
    both_labelled = labels_of(got) and labels_of(expected)
    lone_numbers = all([type(leaf) for leaf in leaves(own)] == [float] for own in (got, expected))
    if kind_of(got) != kind_of(expected) and not (both_labelled or lone_numbers):
        what = "shape" if isinstance(got, list | float) else "type"
        return (
            f"The result has the wrong {what}.",
            f"It is {kind_of(got)}, not {kind_of(expected)}.",
        )
    if any(isinstance(leaf, float) and math.isnan(leaf) for leaf in leaves(got)):
        return (
            "The result holds NaN.",
            "Look for 0/0, or a function given a value outside its range.",
        )
    if same(got, expected, rtol=1e-3, atol=0.0):
        return "The result is close, but has lost digits.", "Do not round, and keep to float64."
    if both_labelled and sorted(map(show, leaves(got))) == sorted(map(show, leaves(expected))):
        return "The values are right, but they are under the wrong labels.", ""
    return "", ""


def _label_mismatch(got: Plain, expected: Plain) -> str:
    """A sentence on the labels that only one side has, among the rows and then the columns."""
    labels, wanted = labels_of(got), labels_of(expected)
    if labels is not None and wanted is not None and sorted(labels) != sorted(wanted):
        return f"It has {show(list(labels))}, and should have {show(list(wanted))}, in any order."
    if isinstance(got, list) and isinstance(expected, list) and got and expected:
        return _label_mismatch(got[0], expected[0])
    return ""


def _evidence(question: FunctionQuestion, case: Case, reply: Reply) -> list[tuple[str, str]]:
    rows = list(zip(question["parameters"], map(describe, case["inputs"]), strict=False))
    if reply.trouble == "error":
        rows += error_evidence(reply)
    else:
        digits = 12 if same(reply.value, case["expected"], rtol=1e-4, atol=1e-6) else 6
        rows += [("expected", show(case["expected"], digits))]
        rows += [("you returned", show(reply.value, digits))]
    return rows + [("you printed", reply.printed.strip())] * bool(reply.printed.strip())
