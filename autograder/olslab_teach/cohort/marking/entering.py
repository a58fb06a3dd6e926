"""`olslab-teach sheet --read`: enters a sheet's marks and comments, all or none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from olslab.errors import InputError
from olslab.text import one_line, some_of
from olslab_teach.cohort.marking.questions import Marking
from olslab_teach.cohort.marking.reading import Change, Reading
from olslab_teach.cohort.results.pages import write_pages
from olslab_teach.cohort.results.reading import read_results
from olslab_teach.cohort.results.student_results import LessonResults, State
from olslab_teach.course import Course
from olslab_teach.grading.submissions import submitted_at


def read_sheets(course: Course, paths: Sequence[Path], *, overwrite: bool = False) -> list[str]:
    """Return what to tell the instructor."""
    with course.locked(), course.gradebook() as gradebook:
        reading = Reading(course, gradebook, paths, overwrite)
        if reading.problems:
            lines = [f"  {one_line(problem)}" for problem in reading.problems]
            raise InputError("\n".join(["Nothing was changed. Correct these rows:", *lines]))
        try:
            for lesson, marking in reading.markings.items():
                for notebook in marking.sheets:
                    own = [c for c in reading.changes if c.row.lesson == lesson]
                    _enter(marking, notebook, [c for c in own if c.question.notebook == notebook])
            reading.history.add(change.row for change in reading.changes)
            gradebook.db.commit()
        except BaseException:
            gradebook.db.rollback()
            raise
        # No file can have been collected since the reading, which held the same lock.
        graded = {
            lesson: {own for own, one in marking.students.items() if one.outcomes}
            for lesson, marking in reading.markings.items()
        }
        lessons = read_results(course, gradebook, [*graded], unchanged=graded) if graded else []
        for results in lessons:
            write_pages(course, results)
    return [*_summary(reading), *map(_what_is_left, lessons)]


def _enter(marking: Marking, notebook: str, changes: list[Change]) -> None:
    hand = marking.hand[notebook]
    for student in {own.row.student for own in changes if own.sets_mark}:
        if cause := marking.unreadable(student, notebook):
            timestamp = None
            with suppress(ValueError):
                timestamp = submitted_at(marking.course, marking.lesson, student)
            marking.sheets[notebook].open_unreadable(student, timestamp, cause)
    hand.load()
    hand.set_shares(
        (own.row.student, cell, own.row.stored.share)
        for own in changes
        if own.sets_mark
        for cell in own.question.cells
    )
    hand.set_comments(
        (own.row.student, own.question.answer_cell, own.row.stored.comment)
        for own in changes
        if own.sets_comment
    )
    for own in changes:
        if own.sets_mark and own.question.is_whole and own.row.stored.share is None:
            marking.sheets[notebook].close_unreadable(own.row.student)


def _summary(reading: Reading) -> Iterator[str]:
    marked = [change for change in reading.changes if change.sets_mark]
    comments = sum(change.sets_comment for change in reading.changes)
    same = sum(not (change.sets_mark or change.sets_comment) for change in reading.changes)
    yield (
        f"Marks entered: {len(marked)}. Comments entered: {comments}. Rows with nothing new: "
        f"{reading.counts['unchanged'] + same}. Empty rows: {reading.counts['empty']}."
    )
    rescaled = {(own.question, own.row.points) for own in marked}
    for question, points in sorted(rescaled, key=lambda pair: pair[0].name):
        if not question.points:
            yield f"  {question.name} is dropped. Its marks are stored, and count if it returns."
        elif question.points != points:
            yield (
                f"  {question.name} is now worth {question.points:g} points, not {points:g}, "
                "so its marks were scaled."
            )
    if reading.mismatched:
        places = some_of([f"({place})" for place in reading.mismatched])
        yield f"  The typed mark was used, although the ticks give another, in {places}."
    alike = defaultdict(list)
    for own in marked:
        if not own.question.is_whole and not own.question.is_automatic:
            alike[own.question, own.row.answer].append(own.row)
    for (question, _), rows in alike.items():
        if len({round(row.stored.share or 0, 6) for row in rows}) > 1:
            students = some_of([row.student for row in rows])
            yield f"  The same answer to {question.name} has different marks: {students}."


def _what_is_left(lesson: LessonResults) -> str:
    states = [one.state for one in lesson.results]
    said = f"{lesson.name}: students who still need marking: {states.count(State.NEEDS_MARKING)}."
    if State.NOT_GRADED in states:
        return f"{said} Some work is not graded. Run `olslab-teach grade` to make its marks count."
    return f"{said} The feedback pages are up to date."
