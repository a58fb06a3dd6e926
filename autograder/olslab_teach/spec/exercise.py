"""What every kind of exercise has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from olslab.checking.answers import Answers
from olslab.checking.verdict import Verdict


@dataclass(frozen=True, eq=False)
class Exercise(ABC):
    name: str
    _: KW_ONLY
    hints: Sequence[str]
    points: float = 1
    stretch: bool = False

    @property
    def personal(self) -> bool:
        """Whether the right answer depends on the learner's key."""
        return False

    @abstractmethod
    def question(self) -> dict[str, Any]:
        """What the check needs, as JSON, with the `kind` of its judge. Learners can read it."""

    @abstractmethod
    def grade(self, answers: Answers) -> Verdict:
        """The verdict that decides the marks."""

    @abstractmethod
    def rules(self) -> str:
        """What the build adds under the statement."""

    def starter(self) -> list[str]:
        """Lines of code for the learner's answer cell, if the lesson gives none."""
        return []

    def practice(self) -> dict[str, Any]:
        return self.question() | {"hints": list(self.hints), "personal": self.personal}
