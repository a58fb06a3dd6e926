"""The course's lessons, each with its text and its specs."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from olslab.errors import InputError
from olslab.lessons import shipped
from olslab_teach.spec import Exercise

SOLUTIONS = shipped(Path(__file__).parent, "solutions")
_SPECS = Path(__file__).with_name("exercises")


@dataclass(frozen=True)
class Lesson:
    text: Path
    """The Jupytext notebook, with solutions."""

    @property
    def name(self) -> str:
        return self.text.stem

    @property
    def graded(self) -> bool:
        return (_SPECS / f"lesson_{self.name}.py").exists()

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        if not self.graded:
            return {}
        module = importlib.import_module(f"olslab_teach.exercises.lesson_{self.name}")
        return {exercise.name: exercise for exercise in module.EXERCISES}


def lessons(names: Sequence[str] = ()) -> list[Lesson]:
    """Every lesson, or those named."""
    known = {text.stem: Lesson(text) for text in sorted(SOLUTIONS.glob("*.py"))}
    return [known[match_lesson(name, list(known))] for name in names or known]


def lesson(name: str) -> Lesson:
    return lessons([name])[0]


def match_lesson(typed: str, names: Sequence[str]) -> str:
    """The lesson that `typed` means: its name, its file or its number."""
    stem = Path(typed).name.removesuffix(".ipynb").removesuffix(".py").casefold()
    matches = [name for name in names if name.casefold() == stem]
    matches = matches or [name for name in names if name.partition("_")[0] == stem.zfill(2)]
    if len(matches) != 1:
        raise InputError(f"There is no lesson {typed!r}. Choose from {', '.join(names)}.")
    return matches[0]
