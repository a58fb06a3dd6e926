"""The hidden test, as plain nbgrader runs it: in the learner's own kernel."""

import sys

from olslab.checking.answers import Namespace
from olslab.checking.notebook import announce
from olslab_teach import catalogue


def hidden_test(lesson: str, exercise: str) -> None:
    """Grade the caller's answer, and raise `AssertionError` unless it is right."""
    spec = catalogue.lesson(lesson).exercises[exercise]
    announce(exercise, spec.grade(Namespace(sys._getframe(1).f_globals)), strict=True)
