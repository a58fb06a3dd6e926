"""`olslab-teach export`: the grades as a table, and the feedback to go with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from olslab.errors import InputError
from olslab_teach.cohort import grade_tables
from olslab_teach.cohort.feedback_pack import pack_feedback, refresh_feedback
from olslab_teach.cohort.spreadsheet import write_sheet
from olslab_teach.cohort.standings import LessonStandings, State, read_standings
from olslab_teach.course import Course


def export(
    course: Course,
    names: Sequence[str],
    output: Path,
    platform: str = "plain",
    *,
    exercises: bool = False,
    feedback: Path | None = None,
) -> list[str]:
    """Write the files, and return what to tell the instructor."""
    if exercises and platform != "plain":
        raise InputError(f"--exercises is for the plain table; {platform.title()} takes totals.")
    with course.locked(), course.gradebook() as gradebook:
        lessons = read_standings(course, gradebook, names)
        if platform == "plain":
            table = grade_tables.plain_table(lessons, exercises=exercises)
        elif len(lessons) == 1:
            make = grade_tables.canvas_table if platform == "canvas" else grade_tables.moodle_table
            table = make(lessons[0])
        else:
            choice = ", ".join(lesson.name for lesson in lessons)
            raise InputError(f"{platform.title()} takes a lesson at a time. Name one of {choice}.")
        write_sheet(output, table.header, table.rows)
        for lesson in lessons:
            refresh_feedback(course, lesson)
        unsent = pack_feedback(course, lessons, feedback, platform) if feedback else []
    said = [line for lesson in lessons for line in _summary(lesson)]
    for students, path in ((table.left_out, output), (unsent, feedback)):
        if students:
            why = f"no notebook of theirs came through this {platform.title()} assignment"
            said.append(f"Not in {path}, since {why}: {', '.join(students)}.")
    return [*said, f"Wrote {output}{f' and {feedback}' if feedback else ''}."]


def _summary(lesson: LessonStandings) -> Iterator[str]:
    counts = Counter(one.state for one in lesson.standings)
    yield f"{lesson.name}: {', '.join(f'{counts[s]} {s}' for s in State if counts[s])}."
    if counts[State.NOT_GRADED]:
        yield "  Those not graded have no score. Run `olslab-teach grade`, and export again."
    if counts[State.NEEDS_MARKING]:
        yield "  Those that need marking have their marks so far. Mark them, and export again."
    if marked := sum(one.receipt.late for one in lesson.standings):
        yield f"  Canvas marked {marked} late. Its own late policy takes any penalty."
