"""Exercises whose answer is numbers worked by hand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from olslab.checking import by_hand
from olslab.checking.answers import Answers
from olslab.checking.forms import for_key, read_form, read_key
from olslab.checking.values import plain, shape, show
from olslab.checking.verdict import Verdict
from olslab.text import counted
from olslab_teach.spec import partial_credit
from olslab_teach.spec.exercise import Exercise


@dataclass(frozen=True)
class Step:
    """One number, or list of numbers, of a calculation by hand."""

    label: str
    formula: str
    """A NumPy expression in the givens and the labels of earlier steps."""
    note: str = ""
    """The unit or meaning, shown beside the blank."""
    slips: Mapping[str, str] = field(default_factory=dict)
    """Wrong formulas, and what to say of each."""
    decimals: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Numbers(Exercise):
    """Work numbers by hand, and type them into a dictionary."""

    steps: Sequence[Step]
    givens: Mapping[str, Any] | Callable[[str], Any] = field(default_factory=dict)
    """Named numbers and arrays, or a function of `olslab` that makes them from the key."""
    decimals: int = 2

    @property
    def personal(self) -> bool:
        return callable(self.givens)

    def question(self) -> dict[str, Any]:
        return {"kind": "numbers", **self._question}

    def grade(self, answers: Answers) -> Verdict:
        return by_hand.judge(self._question, answers)

    def worked(self, key: str) -> list[by_hand.Worked]:
        return by_hand.work(self._formulas, self._givens(key))

    def _givens(self, key: str) -> Mapping[str, Any]:
        return for_key(self.givens, key) if callable(self.givens) else self.givens

    def _share(self, answers: Answers) -> tuple[float, str]:
        form = read_form(self.name, [step.label for step in self.steps], answers)
        if isinstance(form, Verdict):
            return 0.0, ""
        return partial_credit.for_numbers(self._formulas, self._givens(read_key(answers)), form)

    def rules(self) -> str:
        precision = f"Give numbers {_precision(self.decimals)}" + "".join(
            f", `{step.label}` {_precision(step.decimals)}"
            for step in self.steps
            if step.decimals not in (None, self.decimals)
        )
        return f"{precision}."

    def starter(self) -> list[str]:
        blanks = []
        for step, worked in zip(self.steps, self.worked(""), strict=True):
            size = shape(worked["values"][0])
            blank = f"[{', '.join(['...'] * size[0])}]" if size else "..."
            blanks.append(f'    "{step.label}": {blank},' + f"  # {step.note}" * bool(step.note))
        return [f"{self.name} = {{", *blanks, "}"]

    def solution(self, key: str, cell: str) -> str:
        lines = []
        for step, worked in zip(self.steps, self.worked(key), strict=True):
            value = show(np.round(np.array(worked["values"][0]), worked["decimals"]).tolist(), 12)
            lines.append(f'    "{step.label}": {value},  # {step.formula}')
        givens = self._givens(key)
        given = [f"# {name} = {show(plain(givens[name]))}" for name in list(givens.keys())]
        return "\n".join(
            [*(line.replace("\n", "") for line in given), f"{self.name} = {{", *lines, "}"]
        )

    @cached_property
    def _formulas(self) -> list[by_hand.Formula]:
        return [
            {
                "label": step.label,
                "formula": step.formula,
                "decimals": self.decimals if step.decimals is None else step.decimals,
                "slips": [(says, formula) for formula, says in step.slips.items()],
            }
            for step in self.steps
        ]

    @cached_property
    def _question(self) -> by_hand.NumbersQuestion:
        if callable(self.givens):
            data = f"{self.givens.__module__}:{self.givens.__name__}"
            return {"name": self.name, "formulas": self._formulas, "data": data}
        sealed = [by_hand.sealed_step(self.name, step) for step in self.worked("")]
        return {"name": self.name, "sealed": sealed}


def _precision(decimals: int | None) -> str:
    return f"to {counted(decimals, 'decimal place')}" if decimals else "to the nearest whole number"
