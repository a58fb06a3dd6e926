"""A full run of `grade`: the grading, the feedback pages, the summary, and a record for the next.

Formgrader and editors do not wait for the course's lock. So each file is stamped before it is read,
and a change during the run makes the next run a full one too.
"""

import os
from collections.abc import Sequence
from dataclasses import replace

from olslab_teach import catalogue
from olslab_teach.cohort.results.pages import write_pages
from olslab_teach.cohort.results.reading import read_results
from olslab_teach.cohort.results.student_results import LessonResults, State
from olslab_teach.configuration import config_files, is_constant
from olslab_teach.course import Course
from olslab_teach.grading import batch, last_run
from olslab_teach.grading.summary import what_is_left, what_was_done
from olslab_teach.grading.workers import Workers
from olslab_teach.sandbox.limits import Limits
from olslab_teach.settings import SETTINGS_FILE
from olslab_teach.setup.built import RECORD
from olslab_teach.stamps import Stamps


def full_run(request: last_run.Request, workers: Workers, *, force: bool) -> str:
    """Return the summary."""
    stamps = Stamps()
    for path in config_files(request.root):
        stamps.add(path)
    course = Course(request.root)
    limits = Limits.from_settings({**course.config.Sandbox, **request.limits})
    with course.locked():
        _stamp_inputs(stamps, course, course.lessons(request.lessons))
        runs = batch.grade(course, request.lessons, limits, workers, force=force)
        is_complete = _stamp_graded_copies(stamps, course, runs)
        for _ in range(2):  # Reading settles late penalties, which can change the gradebook.
            marks = _gradebook_stamps(course)
            due_dates, lessons = _read(course, runs)
            if marks.hold():
                break
        for lesson in lessons:
            stamps = Stamps(write_pages(course, lesson) | stamps)
        left = what_is_left(runs, lessons)
        is_waiting = any(one.state is State.NOT_GRADED for own in lessons for one in own.results)
        if is_complete and not is_waiting and not request.scheduler and _can_be_stamped(course):
            again = what_was_done([_with_nothing_new(run) for run in runs])
            last_run.remember(request, again + left, Stamps(stamps | marks), due_dates)
    return what_was_done(runs) + left


def _read(course: Course, runs: Sequence[batch.Run]) -> tuple[dict[str, bool], list[LessonResults]]:
    """Which due dates have passed, and the results."""
    failed = {student for run in runs for student in run.failed}
    fresh = {run.lesson: set(run.students) - failed for run in runs}
    with course.gradebook() as gradebook:
        dates = [gradebook.find_assignment(lesson).duedate for lesson in fresh]
        passed = last_run.have_passed(due.isoformat() for due in dates if due)
        return passed, read_results(course, gradebook, [*fresh], unchanged=fresh) if runs else []


def _with_nothing_new(run: batch.Run) -> batch.Run:
    """Every run tries unreadable work again."""
    return replace(run, graded={own: one for own, one in run.graded.items() if one.unreadable})


def _can_be_stamped(course: Course) -> bool:
    """A database server, a late plugin or other code can change when no file of ours does."""
    file = course.gradebook_file
    has_plugin = "plugin_class" in course.config.AssignLatePenalties
    return bool(file and file.is_file()) and not has_plugin and is_constant(course.root)


def _stamp_inputs(stamps: Stamps, course: Course, lessons: Sequence[str]) -> None:
    for path in (SETTINGS_FILE, RECORD, "solutions", catalogue.SOLUTIONS):
        stamps.add(course.root / path)
    stamps.add_tree(course.root / "exercises")
    stamps.add(course.root / course.layout.source_directory)
    stamps.add(course.root / course.layout.submitted_directory)
    for lesson in lessons:
        stamps.add_tree(course.folder("source", lesson))
        stamps.add_tree(course.folder("release", lesson))
        for place in course.submission_places(lesson).values():
            stamps.add(os.path.dirname(place))
            if os.path.lexists(place):
                (stamps.add if os.path.islink(place) else stamps.add_tree)(place)


def _stamp_graded_copies(stamps: Stamps, course: Course, runs: Sequence[batch.Run]) -> bool:
    """Return whether nothing is left that another run could do better."""
    is_complete = True
    for run in runs:
        for student in run.students:
            stamps.add(path := course.graded_copy(run.lesson, student, run.notebook))
            if (outcome := run.graded.get(student)) and outcome.unreadable:
                # It has no fingerprint if its files could not be opened, which may be temporary.
                is_complete &= bool(outcome.fingerprint)
            else:
                is_complete &= student not in run.failed and path.exists()
    return is_complete


def _gradebook_stamps(course: Course) -> Stamps:
    """Only while it is closed: closing any handle of a file drops SQLite's locks on it."""
    stamps = Stamps()
    for ending in ("", "-wal", "-journal") if course.gradebook_file else ():
        stamps.add(f"{course.gradebook_file}{ending}")
    return stamps
