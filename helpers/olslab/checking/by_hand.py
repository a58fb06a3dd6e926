"""Judges numbers worked by hand, and traces a slip to the step where it began."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NotRequired, TypedDict

import numpy as np

from olslab.arrays import Array
from olslab.checking.answers import Answers
from olslab.checking.forms import for_key, read_form, read_key
from olslab.checking.sealing import Sealed, holds, seal
from olslab.checking.values import Plain, leaves, plain, shape, show
from olslab.checking.verdict import Status, Verdict

_FUNCTIONS = {
    name: getattr(np, name)
    for name in ("abs", "array", "exp", "log", "log10", "max", "mean", "min", "sqrt", "sum")
}
# A rounded answer is within half a unit of its last place. The rest allows for binary fractions.
_HALF = 0.5001


def _root(numbers: Array) -> Array:
    """A small number, such as 4 for 2, is the right one's square too often by chance."""
    return np.sqrt(numbers) if not np.isin(numbers, (4, 9)).all() else numbers


def _shifted(numbers: Array, places: int) -> Array:
    """With the decimal point moved. Any number, moved far enough, would match a 0."""
    moved = numbers * 10.0**places
    return moved if np.abs(moved).max() >= 0.1 else numbers


_POINT = "The digits are right, but the decimal point is in the wrong place. Check the units."
_USUAL_SLIPS: list[tuple[str, Callable[[Array], Array]]] = [
    ("The sign is reversed. In a subtraction, check which number comes first.", np.negative),
    ("The entries are in reverse order.", np.flip),
    *((_POINT, partial(_shifted, places=places)) for places in (-3, -2, -1, 1, 2, 3)),
    ("This is the square of the right number. A square root is missing.", _root),
]
"""Slips that any step can have, each with what undoes it."""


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


class SealedStep(TypedDict):
    """A step that can be judged without showing its answer. Each entry has its own range."""

    label: str
    decimals: int
    shape: list[int]
    right: list[Sealed]
    close: list[list[Sealed]]
    """Off by about a unit in the last place, or rounded one place early."""
    slips: list[tuple[str, list[int], list[Sealed]]]
    """What to say, the shape of the wrong result, and its entries."""


class NumbersQuestion(TypedDict):
    name: str
    sealed: NotRequired[list[SealedStep]]
    steps: NotRequired[list[Worked]]
    """In place of `sealed`, in the practice data of a course that olslab 0.1 built."""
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


def sealed_step(name: str, step: Worked) -> SealedStep:
    label, decimals, unit = step["label"], step["decimals"], 10.0 ** -step["decimals"]

    def ranges(values: Sequence[Any], margin: float) -> list[Sealed]:
        entries = zip(*map(leaves, values), strict=True)
        return [
            seal(min(ends) - margin * unit, max(ends) + margin * unit, unit, f"{name} {label} {at}")
            for at, ends in enumerate(np.array(list(entries), dtype=float).tolist())
        ]

    exact = step["values"][0]
    early = np.round(np.array(exact), decimals - 1).tolist()
    return {
        "label": label,
        "decimals": decimals,
        "shape": list(shape(exact)),
        "right": ranges(step["values"], _HALF),
        "close": [ranges([exact], 1.4999), ranges([early], 0.001)] if decimals > 0 else [],
        "slips": [(says, list(shape(own[0])), ranges(own, _HALF)) for says, own in step["slips"]],
    }


def judge(question: NumbersQuestion, answers: Answers) -> Verdict:
    name, (steps, with_slips) = question["name"], _steps(question, answers)
    form = read_form(name, [step["label"] for step in steps], answers)
    if isinstance(form, Verdict):
        return form
    filled = [label for label, entry in form.items() if set(leaves(entry)) != {None}]
    if not filled:
        return Verdict(Status.NOT_TRIED, "Replace each `...` with a number, and run the cell.")

    right: list[str] = []
    for step in (step for step in steps if step["label"] in filled):
        entry = form[step["label"]]
        if not is_right(name, step, entry):
            return _slip(name, with_slips(step), entry, right)
        right += [step["label"]] * (None not in leaves(entry))
    if blank := [label for label in form if label not in right]:
        return Verdict(Status.UNFINISHED, f"Right so far. Still to fill in: {_listed(blank)}.")
    return Verdict(Status.RIGHT, "Every number is right.")


def is_right(name: str, step: SealedStep, entry: Plain) -> bool:
    """As far as it is filled in."""
    return not _wrong_places(entry, step["shape"], step["right"], f"{name} {step['label']}")


def _steps(
    question: NumbersQuestion, answers: Answers
) -> tuple[list[SealedStep], Callable[[SealedStep], SealedStep]]:
    """The steps, and what adds a step's slips. Those are many, and a right answer needs none."""
    if "sealed" in question:
        return question["sealed"], lambda step: step
    if "steps" in question:
        return [sealed_step(question["name"], step) for step in question["steps"]], lambda own: own
    givens = for_key(pkgutil.resolve_name(question["data"]), read_key(answers))

    def sealed(label: str) -> list[SealedStep]:
        formulas = [
            own if own["label"] == label else own | {"slips": []} for own in question["formulas"]
        ]
        worked = [own for own in work(formulas, givens) if label in ("", own["label"])]
        return [sealed_step(question["name"], own) for own in worked]

    return sealed(""), lambda step: sealed(step["label"])[0]


def _wrong_places(entry: Plain, size: list[int], ranges: list[Sealed], salt: str) -> set[int]:
    """The places, from 1, where `entry` is filled in and is outside its range."""
    if list(shape(entry)) != size or isinstance(entry, dict) or len(leaves(entry)) != len(ranges):
        return {1}
    return {
        at + 1
        for at, (got, sealed) in enumerate(zip(leaves(entry), ranges, strict=True))
        if got is not None and not holds(sealed, got, f"{salt} {at}")
    }


def _slip(name: str, step: SealedStep, entry: Plain, right: list[str]) -> Verdict:
    label, size, salt = step["label"], step["shape"], f"{name} {step['label']}"
    start = f"The mistake begins at `{label}`."
    if right:
        start = f"{_listed(right)} {'are' if len(right) > 1 else 'is'} right. {start}"
    evidence = [(label, show(entry, digits=10).replace("None", "..."))]
    for says, wrong_size, wrong in step["slips"]:
        if not _wrong_places(entry, wrong_size, wrong, salt):
            return Verdict(Status.WRONG, f"{start} {says}", evidence, mistake=says)

    numbers = np.array(leaves(entry))
    complete = numbers.dtype == float and numbers.size == len(step["right"])
    for says, undo in _USUAL_SLIPS if complete and list(shape(entry)) == size else []:
        with np.errstate(all="ignore"):
            undone = plain(undo(numbers.reshape(size)))
        if not _wrong_places(undone, size, step["right"], salt):
            return Verdict(Status.WRONG, f"{start} {says}", evidence, mistake=says)

    far = [_wrong_places(entry, size, ranges, salt) for ranges in step["close"]]
    if any(isinstance(leaf, str) for leaf in leaves(entry)):
        advice = "Type numbers, with no quotes and no units."
    elif list(shape(entry)) != size:
        count = len(step["right"])
        advice = f"It should be {f'a list of {count} numbers' if count > 1 else 'one number'}."
    elif far and not set.intersection(*far):
        unit = 10.0 ** -step["decimals"]
        advice = f"It is close. Calculate with more digits, then round to the nearest {unit:g}."
    elif isinstance(entry, list):
        places = [str(place) for place in sorted(_wrong_places(entry, size, step["right"], salt))]
        noun = "entries" if len(places) > 1 else "entry"
        advice = f"Counting from 1, look again at {noun} {', '.join(places)}."
    else:
        advice = "Calculate that step again. The later steps may depend on it."
    return Verdict(Status.WRONG, f"{start} {advice}", evidence)


def _listed(labels: list[str]) -> str:
    return ", ".join(f"`{label}`" for label in labels)
