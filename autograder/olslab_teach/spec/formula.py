"""Exercises whose answer is a statsmodels formula."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from olslab.checking import formulas
from olslab.checking.answers import Answers, Namespace
from olslab.checking.inputs import pack
from olslab.checking.values import Plain
from olslab.checking.verdict import Verdict
from olslab.errors import InputError
from olslab_teach.spec.cases import Random, practice_and_hidden
from olslab_teach.spec.exercise import Exercise

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, kw_only=True)
class Formula(Exercise):
    """Write a formula. Any formula with the same target and the same predictions passes."""

    reference: str
    table: Callable[[Random], DataFrame]
    """Some rows, with every column and every level, and many more rows than coefficients."""
    mistakes: Mapping[str, str] = field(default_factory=dict)
    """Wrong formulas, and what to say of each. Those that any formula can have need no entry."""
    imports = ("import statsmodels.formula.api, olslab.checking.formulas",)

    def question(self) -> dict[str, Any]:
        return {"kind": "formula", **self._question, "cases": self._question["cases"][:1]}

    def grade(self, answers: Answers) -> Verdict:
        return formulas.judge(self._question, answers)

    def rules(self) -> str:
        return "Any formula that makes the same model is right."

    def advice(self) -> list[str]:
        return [*self.hints, *self.mistakes.values()]

    def starter(self) -> list[str]:
        return [f'{self.name} = "..."  # your formula, between the quotes']

    @cached_property
    def _question(self) -> formulas.FormulaQuestion:
        (shown,), (hidden,) = practice_and_hidden(self.name, lambda own: [pack(self.table(own))])
        return {
            "name": self.name,
            "cases": [
                {"table": shown, "model": self._model(self.reference, shown)},
                {"table": hidden, "model": self._model(self.reference, hidden), "hidden": True},
            ],
            "mistakes": [(says, self._model(own, shown)) for own, says in self.mistakes.items()],
        }

    def _model(self, formula: str, table: Any) -> Plain:
        (reply,) = Namespace({"formula": formula}).probe(formulas.PROBE, "formula", [[table]])
        if reply.trouble:
            raise InputError(f"{self.name}: statsmodels cannot use {formula!r}: {reply.detail}")
        return reply.value
