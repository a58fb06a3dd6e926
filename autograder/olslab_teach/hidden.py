"""The hidden test, as plain nbgrader runs it: in the learner's own kernel."""

import sys
from pathlib import Path

from olslab.checking import practice
from olslab.checking.answers import Namespace
from olslab.checking.kernel import follow_cells
from olslab.checking.notebook import announce, noticing_edits
from olslab_teach import catalogue


def hidden_test(lesson: str, exercise: str) -> None:
    """Grade the caller's answer, and raise `AssertionError` unless it is right."""
    # nbgrader runs a notebook somewhere inside its course, which may have specs of its own.
    course = next((up for up in Path.cwd().parents if (up / "gradebook.db").exists()), None)
    own = catalogue.own_specs(course, lesson) if course else ""
    spec = catalogue.exercises(lesson, own)[exercise]
    variables = sys._getframe(1).f_globals
    verdict = spec.grade(Namespace(variables, follow_cells().failures))
    announce(exercise, noticing_edits(verdict, practice.load(exercise), variables), strict=True)
