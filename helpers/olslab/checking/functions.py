"""Judges an answer that is a function."""

import re
from dataclasses import replace
from typing import Any, NotRequired, TypedDict

from olslab.checking.answers import Answers, Reply
from olslab.checking.inputs import describe
from olslab.checking.slips import POWER, SLIPS, has_caret
from olslab.checking.values import SPARSE, Plain, kind_of, labels_of, leaves, same, show
from olslab.checking.verdict import Status, Verdict, not_defined

_LIBRARIES = "np|numpy|pd|pandas|plt|matplotlib|scipy|stats|linalg|sklearn|sm|smf|sns|math|olslab"
# The likely slips come first, so most searches end after the first small batch.
_BATCHES_OF_EDITS = (range(40), range(40, 200), range(200, 1000))
_SLIP_NUMBERS = {str(float(number)): slip for number, slip in enumerate(SLIPS)}
_NO_LABELS = "The result has no labels."
_TRANSPOSED = "Rows and columns are swapped."
_WRONG_LABELS = "The result has the wrong labels."
_MISLABELLED = "The values are right, but they are under the wrong labels."
_LABEL_FAULTS = (_NO_LABELS, _TRANSPOSED, _WRONG_LABELS, _MISLABELLED)
_USUAL_ERRORS = {
    "^ModuleNotFoundError": (
        "Your function needs a library that is not installed.",
        "NumPy, SciPy, pandas, matplotlib, scikit-learn and statsmodels come with the course. "
        "The grader may lack others.",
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
    r"bitwise_xor|for \^|'r?xor": (POWER, ""),
    "truth value of": (
        "Your function asks a whole array whether it is true.",
        "`if`, `and`, `or`, `max` and `a < b < c` take single values. Arrays need `&`, `|`, "
        "`np.where` or `np.maximum`.",
    ),
    "only .* arrays can be converted": (
        "Your function treats an array as one number.",
        "`float` and the `math` module take single values. NumPy's functions take arrays.",
    ),
    "^IndexError: (index|list index|tuple index)": (
        "Your function asks for a position that does not exist.",
        "Python counts from 0, so the last of n entries has position n − 1.",
    ),
    "^IndexError: too many indices|^AxisError": (
        "Your function uses an axis that the array does not have.",
        "An array of shape (n,) has only axis 0. Print the `.shape` of the array in that line.",
    ),
    "^IndexError: (only integers|arrays used as)|interpreted as an integer|slice indices": (
        "Your function uses a float where a whole number is needed.",
        "`/` always gives a float. Use `//` or `int(...)` for a position or a count.",
    ),
    "^KeyError": (
        "Your function asks for a label that does not exist.",
        "Check the column's spelling. Use `.iloc` to choose rows by position.",
    ),
    "object is not callable": (
        "Your function calls something that is not a function.",
        "Choose entries with square brackets, as in `x[0]`. To multiply, write `*`.",
    ),
    "^LinAlgError: (Singular|Last 2 dim)": (
        "Your function solves or inverts a matrix that has no inverse.",
        "The matrix must be square, and none of its columns may follow from the others.",
    ),
    "could not be broadcast|mismatch in its core dimension|not aligned": (
        "The shapes of two arrays do not match.",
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
    labelled: NotRequired[bool]
    """Whether an answer without the expected labels is wrong. If not, it counts by position."""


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
    # An edit that happens to repair the labels would only hide what is wrong with them.
    if (reply.value is not None or reply.trouble) and mistake not in _LABEL_FAULTS:
        says, line = _slip(question, answers, case)
        if says:
            return Verdict(Status.WRONG, says, [("look at", line), *evidence], mistake=says)
    fallback = "This is the smallest input for which your result is wrong."
    return Verdict(Status.WRONG, f"{mistake} {more}".strip() or fallback, evidence, mistake)


def once_edited(verdict: Verdict) -> Verdict:
    """The verdict on an edited function that still behaves like the one that was handed out."""
    if verdict.mistake:
        message = f"The bug is still there. {verdict.message}"
        return replace(verdict, status=Status.WRONG, message=message)
    return replace(verdict, status=Status.UNFINISHED)


def noticing_caret(verdict: Verdict, code: str) -> Verdict:
    """`3^2` is 1 and raises no error, so only the answer's text shows this slip."""
    wrong = verdict.status in (Status.WRONG, Status.PARTLY)
    if wrong and "^" not in verdict.message and has_caret(code):
        return replace(verdict, message=f"{POWER} {verdict.message}", mistake=POWER)
    return verdict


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
        mistake = "This exercise must be solved from scratch."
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
        # Windows calls a file's name invalid if it has a character such as a line break.
        detail = reply.detail.replace(
            "OSError: [Errno 22] Invalid argument", "FileNotFoundError: [Errno 2] No such file"
        )
        return {"error": " ".join(re.findall("[A-Za-z]+", detail)[:4])}
    return {"value": reply.value}


def _agrees(question: FunctionQuestion, got: Plain, expected: Plain) -> bool:
    if question.get("labelled") and _lacks_labels(got, expected):
        return False
    return same(got, expected, question["rtol"], question["atol"])


def _lacks_labels(got: Plain, expected: Plain) -> bool:
    """In the rows, or else in the columns."""
    if labels_of(expected) is not None and labels_of(got) is None:
        return True
    if isinstance(got, list) and isinstance(expected, list):
        return any(map(_lacks_labels, got[:1], expected[:1]))
    return False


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


def _slip(question: FunctionQuestion, answers: Answers, failed: Case) -> tuple[str, str]:
    """The slip whose undoing makes the function pass the practice cases, and its line."""

    def passes(reply: Reply, cases: list[Case]) -> bool:
        results = reply.value[1:] if isinstance(reply.value, list) else []
        return len(results) == len(cases) and all(
            _agrees(question, got, case["expected"])
            for got, case in zip(results, cases, strict=True)
        )

    name, cases = question["name"], [case for case in question["cases"] if not case.get("hidden")]
    for batch in _BATCHES_OF_EDITS:
        # One case rules out nearly all of the edits, at a fraction of the cost.
        tried = answers.call_edited(name, [failed["inputs"]], list(batch))
        hopeful = [at for at, reply in zip(batch, tried, strict=False) if passes(reply, [failed])]
        inputs = [case["inputs"] for case in cases]
        for reply in answers.call_edited(name, inputs, hopeful) if hopeful else []:
            if passes(reply, cases) and (slip := _SLIP_NUMBERS.get(str(leaves(reply.value)[0]))):
                return slip.says, reply.line
        if len(tried) < len(batch):
            break
    return "", ""


def usual_fault(reply: Reply, parameters: list[str]) -> tuple[str, str]:
    """For a function that raised an error, returned nothing or read the notebook's data."""
    if reply.trouble == "error" and not (reply.outside and parameters):
        usual = [advice for sign, advice in _USUAL_ERRORS.items() if re.search(sign, reply.detail)]
        return usual[0] if usual else ("", "Your function raised an error.")
    if reply.value is None and not reply.trouble:
        if reply.printed:
            return "Your function prints but returns nothing.", "End it with `return`, not `print`."
        return "Your function returns nothing.", "Is a `return` missing?"
    given = ", ".join(f"`{parameter}`" for parameter in parameters)
    return (
        "Your function reads a variable from the notebook.",
        f"`{reply.outside}` is not one of its inputs ({given}), so it stays the same whatever "
        "the function is given.",
    )


def _symptom(question: FunctionQuestion, case: Case, reply: Reply) -> tuple[str, str]:
    """A mistake that any exercise can have, and a sentence about this instance of it."""
    got, expected = reply.value, case["expected"]
    if reply.trouble or got is None or reply.outside:
        return usual_fault(reply, question["parameters"])
    if got == SPARSE:
        return "The result is a sparse matrix.", "Its `.toarray()` gives an ordinary array."
    if got == [] and expected != []:
        return "The result is empty.", "Does your selection match any row?"
    if question.get("labelled") and _lacks_labels(got, expected):
        return (
            _NO_LABELS,
            "It needs the labels that `expected` shows, and not the positions 0, 1, 2. An array "
            "has no labels, and `reset_index` turns them into a column.",
        )
    if mismatch := _label_mismatch(got, expected):
        rows = got if isinstance(got, list) else []
        if rows and sorted(labels_of(rows[0]) or []) == sorted(labels_of(expected) or [""]):
            return _TRANSPOSED, "`.T` swaps them back."
        return _WRONG_LABELS, mismatch
    both_labelled = labels_of(got) and labels_of(expected)
    lone_numbers = all([type(leaf) for leaf in leaves(own)] == [float] for own in (got, expected))
    if kind_of(got) != kind_of(expected) and not (both_labelled or lone_numbers):
        what = "shape" if isinstance(got, list | float) else "type"
        return (
            f"The result has the wrong {what}.",
            f"It is {kind_of(got)}, not {kind_of(expected)}.",
        )
    if "nan" in map(str, leaves(got)) and "nan" not in map(str, leaves(expected)):
        return (
            "The result contains NaN, which means “not a number”.",
            "Look for 0/0, or a function given a value outside its range.",
        )
    if same(got, expected, rtol=1e-3, atol=0.0):
        return "The result is close, but has lost digits.", "Do not round, and use float64."
    if both_labelled and sorted(map(show, leaves(got))) == sorted(map(show, leaves(expected))):
        return _MISLABELLED, ""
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
