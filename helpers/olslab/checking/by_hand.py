"""Judges numbers worked by hand, and traces a slip to the step where it began."""

import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

import numpy as np

from olslab.checking.answers import Answers
from olslab.checking.forms import read_form, read_key
from olslab.checking.values import Plain, leaves, plain, shape, show
from olslab.checking.verdict import Status, Verdict

_FUNCTIONS = {
    name: getattr(np, name)
    for name in ("abs", "array", "exp", "log", "log10", "max", "mean", "min", "sqrt", "sum")
}


class Formula(TypedDict):
    label: str
    formula: str
    decimals: int
    slips: list[tuple[str, str]]
    """What to say, and the wrong formula that it explains."""


class Worked(TypedDict):
    label: str
    values: list[Plain]
    """The exact result, and the one reached by rounding each earlier step as asked."""
    decimals: int
    slips: list[tuple[str, list[Plain]]]


class NumbersQuestion(TypedDict):
    name: str
    steps: NotRequired[list[Worked]]
    formulas: NotRequired[list[Formula]]
    """Personal numbers come as formulas, to be worked once the key is known."""
    data: NotRequired[str]
    """`module:function` that takes the key and returns the formulas' givens."""


def work(formulas: Sequence[Formula], givens: Mapping[str, Any]) -> list[Worked]:
    """Evaluate the steps in order. The formulas come from a spec, never from a learner."""
    arrays = {name: np.asarray(givens[name], dtype=float) for name in list(givens.keys())}
    exact: dict[str, Any] = {"__builtins__": {}, "len": len, **_FUNCTIONS, **arrays}
    rounded = dict(exact)

    def both_ways(formula: str) -> list[Plain]:
        with np.errstate(all="ignore"):
            return [plain(eval(formula, scope)) for scope in (exact, rounded)]

    steps = []
    for step in formulas:
        values = both_ways(step["formula"])
        slips = [(says, both_ways(formula)) for says, formula in step["slips"]]
        steps.append(
            Worked(label=step["label"], values=values, decimals=step["decimals"], slips=slips)
        )
        exact[step["label"]] = np.array(values[0])
        rounded[step["label"]] = np.array(values[1]).round(step["decimals"])
    return steps


def steps_for(question: NumbersQuestion, key: str) -> list[Worked]:
    if "steps" in question:
        return question["steps"]
    return work(question["formulas"], pkgutil.resolve_name(question["data"])(key))


def judge(question: NumbersQuestion, answers: Answers) -> Verdict:
    steps = steps_for(question, read_key(answers) if "data" in question else "")
    form = read_form(question["name"], [step["label"] for step in steps], answers)
    if isinstance(form, Verdict):
        return form
    blank = [label for label, entry in form.items() if None in leaves(entry)]
    if all(leaf is None for leaf in leaves(form)):
        return Verdict(Status.NOT_TRIED, "Replace each `...` with a number, and run the cell.")

    right: list[str] = []
    for step in steps:
        label = step["label"]
        if label in blank:
            continue
        if _misses(form[label], step["values"], step["decimals"]):
            return _slip(step, form[label], right)
        right.append(label)
    if blank:
        so_far = "Right so far. " if right else ""
        return Verdict(Status.UNFINISHED, f"{so_far}Still to fill in: {_listed(blank)}.")
    return Verdict(Status.RIGHT, "Every number is right.")


def _misses(entry: Plain, values: list[Plain], decimals: int) -> list[int]:
    """The places, from 1, where `entry` is not one of `values` to the stated precision."""
    if shape(entry) != shape(values[0]) or isinstance(entry, dict):
        return [1]
    margin = 0.5001 * 10.0**-decimals
    return [
        place
        for place, (got, *ends) in enumerate(zip(*map(leaves, [entry, *values]), strict=False), 1)
        if not isinstance(got, float) or not min(ends) - margin <= got <= max(ends) + margin
    ]


def _slip(step: Worked, entry: Plain, right: list[str]) -> Verdict:
    label, values, decimals = step["label"], step["values"], step["decimals"]
    start = f"The slip begins at `{label}`."
    if right:
        start = f"{_listed(right)} {'are' if len(right) > 1 else 'is'} right. {start}"
    evidence = [(label, show(entry, digits=10))]
    for says, wrong in step["slips"]:
        if not _misses(entry, wrong, decimals):
            return Verdict(Status.WRONG, f"{start} {says}", evidence, mistake=says)

    if any(isinstance(leaf, str) for leaf in leaves(entry)):
        advice = "Type numbers, with no quotes and no units."
    elif shape(entry) != shape(values[0]):
        count = len(leaves(values[0]))
        advice = f"It should be {f'a list of {count} numbers' if count > 1 else 'one number'}."
    elif _only_rounding(entry, values[0], decimals):
        advice = f"It is close. Carry more digits, then round to the nearest {10.0**-decimals:g}."
    elif isinstance(entry, list):
        places = [str(place) for place in _misses(entry, values, decimals)]
        noun = "entries" if len(places) > 1 else "entry"
        advice = f"Counting from 1, look again at {noun} {', '.join(places)}."
    else:
        advice = "Work that step again; later steps may follow from it."
    return Verdict(Status.WRONG, f"{start} {advice}", evidence)


def _only_rounding(entry: Plain, exact: Plain, decimals: int) -> bool:
    """Whether the entry is off by a unit or so in the last place, or was rounded a place early."""
    if isinstance(entry, dict) or decimals <= 0:
        return False
    got, wanted = np.array(leaves(entry)), np.array(leaves(exact))
    near = np.abs(got - wanted) < 1.5 * 10.0**-decimals
    return bool(np.all(near | (got == wanted.round(decimals - 1))))


def _listed(labels: list[str]) -> str:
    return ", ".join(f"`{label}`" for label in labels)
