"""An instructor's own lessons and exercises: a start on them, and a check of them."""

import re
from pathlib import Path

from olslab.errors import InputError
from olslab_teach import catalogue
from olslab_teach.course import Course, write_whole
from olslab_teach.grading.assess import Job, assess
from olslab_teach.grading.feedback import entries
from olslab_teach.grading.template import Template
from olslab_teach.sandbox.limits import Limits
from olslab_teach.setup.built import own_exercises
from olslab_teach.setup.generate import read_source

_EMPTY_SPECS = '''\
"""This course's own exercises in {lesson}. One with a shipped exercise's name replaces it."""

EXERCISES = []
'''


def copy_for_editing(course: Course, name: str) -> dict[Path, bool]:
    """A lesson's text and its own spec file, and whether each is new. Nothing is overwritten."""
    (lesson,) = catalogue.lessons([name], course.root)
    files = {
        course.root / "solutions" / lesson.text.name: lesson.text.read_text(encoding="utf-8"),
        course.root / f"exercises/lesson_{lesson.name}.py": _EMPTY_SPECS.format(lesson=lesson.name),
    }
    new = {path: not path.exists() for path in files}
    for path, text in files.items():
        if new[path]:
            write_whole(path, text.encode())
    return new


def is_own(course: Course, lesson: catalogue.Lesson) -> bool:
    return bool(lesson.own_specs) or lesson.text.parent == course.root / "solutions"


def check_files(course: Course) -> None:
    specs = sorted((course.root / "exercises").glob("[!.]*.py"))
    for path in [*(course.root / "solutions").glob("[!.]*.py"), *specs]:
        try:
            path.read_text(encoding="utf-8")
        except UnicodeDecodeError:
            raise InputError(f"Save {path} as UTF-8.") from None
    # A misnamed spec file would never be read, and the shipped specs would go on grading.
    expected = {f"lesson_{lesson.name}.py" for lesson in catalogue.lessons((), course.root)}
    for path in specs:
        if path.name not in expected:
            raise InputError(
                f"exercises/{path.name} belongs to no lesson. "
                "The specs for solutions/NAME.py go in exercises/lesson_NAME.py."
            )


def check_names(course: Course, lesson: catalogue.Lesson) -> None:
    if not re.fullmatch(r"\w[\w-]*", lesson.name):
        raise InputError("A lesson's name may hold only letters, digits, _ and -.")
    # The check finds an exercise by its name alone.
    own = {exercise.name for exercise in own_exercises(lesson)}
    for other in catalogue.lessons((), course.root) if own else []:
        if other.name != lesson.name and (shared := own & other.exercises.keys()):
            raise InputError(f"{other.name} also has an exercise {min(shared)!r}. Rename yours.")


def check_solutions(course: Course, lesson: catalogue.Lesson, notebook: bytes) -> None:
    """Grade the solutions, so that a spec which disagrees with them never reaches a learner."""
    template = Template.of(read_source(lesson.text.name, notebook)[0], lesson.own_specs)
    beside = course.folder("source", lesson.name)
    data = {path.name: path.read_bytes() for path in beside.glob("*") if path.is_file()}
    # The code is the instructor's own, and they may be on a machine that has no sandbox.
    limits = Limits.from_settings({**course.config.Sandbox, "isolate": False})
    graded = assess(Job(template, lesson.name, {lesson.name: notebook}, data, limits))
    if not graded.notebook:
        raise InputError(
            f"Its solutions cannot be graded: {graded.failure or graded.outcome.unreadable}."
        )
    for entry in entries(graded.notebook):
        for test, verdict in zip(entry.points, entry.verdicts, strict=False):
            if graded.outcome.scores[test] != entry.points[test]:
                raise InputError(
                    f"The solution of {entry.grade_id} does not pass its own spec. {verdict.text()}"
                )
