"""Exercises whose answer is a choice for each of several items."""

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from olslab.checking import choices
from olslab.checking.answers import Answers
from olslab.checking.forms import for_key, read_form, read_key
from olslab.checking.verdict import Verdict
from olslab_teach.spec import partial_credit
from olslab_teach.spec.exercise import Exercise


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Exercise):
    """Choose an option for each of several items."""

    options: Mapping[str, str]
    """Each option, and a sentence on what the evidence looks like when it is the right one."""
    practice_items: Mapping[str, tuple[str, str]]
    """For each item that the check explains: the right option, and why."""
    graded_items: Mapping[str, str] | Callable[[str], Mapping[str, str]]
    """The right option for each graded item, or a function that finds them from the key."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """For each graded item, the evidence that decides it, which a wrong choice is told. Items that
    come from the key have no fixed letter, so their reasons stand under the right option."""
    points: float = 2

    @property
    def personal(self) -> bool:
        return callable(self.graded_items)

    def truth(self, key: str) -> dict[str, str]:
        items = self.graded_items
        return dict(for_key(items, key) if callable(items) else items)

    def question(self) -> dict[str, Any]:
        return {"kind": "choice", **self._question}

    def grade(self, answers: Answers) -> Verdict:
        question = self._question.copy()
        question["truth"] = self.truth(read_key(answers))
        question["reasons"] = self._reasons(question["truth"])
        return choices.judge(question, answers)

    def rules(self) -> str:
        return "The check explains the practice items. The others are judged at grading."

    def _share(self, answers: Answers) -> tuple[float, str]:
        truth = self.truth(read_key(answers))
        form = read_form(self.name, truth, answers)
        if isinstance(form, Verdict):
            return 0.0, ""
        options = {choices.spelling(option): option for option in self.options}
        chosen = {label: options.get(choices.spelling(entry), "") for label, entry in form.items()}
        return partial_credit.for_choices(truth, chosen)

    def starter(self) -> list[str]:
        options = ", ".join(f'"{option}"' for option in self.options)
        blanks = [f'    "{label}": ...,' for label in [*self.practice_items, *self.truth("")]]
        return [f"# Choose from {options}.", f"{self.name} = {{", *blanks, "}"]

    def solution(self, key: str, cell: str) -> str:
        truth, lines = self.truth(key), []
        for label, reason in self._reasons(truth).items():
            lines += textwrap.wrap(reason, 80, initial_indent="    # ", subsequent_indent="    # ")
            lines.append(f'    "{label}": "{truth[label]}",')
        return "\n".join([f"{self.name} = {{", *lines, "}"])

    def _reasons(self, truth: Mapping[str, str]) -> dict[str, str]:
        return {
            label: self.reasons.get(right if self.personal else label, "")
            for label, right in truth.items()
        }

    @cached_property
    def _question(self) -> choices.ChoiceQuestion:
        return {
            "name": self.name,
            "options": dict(self.options),
            "practice": dict(self.practice_items),
            "graded": list(self.truth("")),
            "personal": self.personal,
        }
