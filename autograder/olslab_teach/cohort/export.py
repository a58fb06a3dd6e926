"""`olslab-teach export`: the grades as a table, and the feedback to go with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from olslab.errors import InputError
from olslab_teach.cohort.feedback_pack import Packer, in_folders, pack_feedback
from olslab_teach.cohort.grade_tables import plain_table
from olslab_teach.cohort.pages import write_pages
from olslab_teach.cohort.platforms import canvas, moodle
from olslab_teach.cohort.platforms.worksheet import Worksheet, attach
from olslab_teach.cohort.spreadsheet import write_sheet
from olslab_teach.cohort.standings import LessonStandings, State, read_standings, untimed_notice
from olslab_teach.course import Course

_PACKERS: dict[str, tuple[Packer, str]] = {
    "plain": (in_folders, ""),
    "canvas": (canvas.feedback_files, canvas.NO_WAY_BACK),
    "moodle": (moodle.feedback_files, moodle.NO_WAY_BACK),
}


def export(
    course: Course,
    names: Sequence[str],
    output: Path,
    platform: str = "plain",
    *,
    exercises: bool = False,
    feedback: Path | None = None,
    assignment: str = "",
    worksheet: Worksheet | None = None,
) -> list[str]:
    """Write the files, and return what to tell the instructor."""
    if exercises and platform != "plain":
        raise InputError(f"--exercises is for the plain table; {platform.title()} takes totals.")
    if assignment and platform != "canvas":
        raise InputError("--assignment names a Canvas assignment. Add --format canvas.")
    packer, no_way_back = _PACKERS[platform]
    with course.locked(), course.gradebook() as gradebook:
        lessons = read_standings(course, gradebook, names)
        if platform == "plain":
            table = plain_table(lessons, exercises=exercises)
        else:
            lessons = [_the_one(lessons, platform)]
            if worksheet and platform == "moodle":
                name = lessons[0].name
                if name not in attach(course, gradebook, worksheet, name):
                    raise InputError(f"The worksheet is of another assignment than {name}.")
                lessons = read_standings(course, gradebook, [name])
            if platform == "moodle":
                table = moodle.grades(lessons[0])
            else:
                table = canvas.grades(gradebook, lessons[0], assignment)
        write_sheet(output, table.header, table.rows)
        for lesson in lessons:
            write_pages(course, lesson)
        unsent = pack_feedback(course, lessons, feedback, packer) if feedback else []
    said = [line for lesson in lessons for line in _summary(lesson)] + table.notes
    left_out = [(output, why, students) for why, students in table.left_out.items()]
    for path, why, students in left_out + [(feedback or output, no_way_back, unsent)] * bool(
        unsent
    ):
        said.append(f"Not in {path}, since {why}: {', '.join(students)}.")
    return [*said, f"Wrote {output}{f' and {feedback}' if feedback else ''}."]


def _the_one(lessons: list[LessonStandings], platform: str) -> LessonStandings:
    under_way = [lesson for lesson in lessons if lesson.under_way]
    if len(under_way) != 1:
        choice = ", ".join(lesson.name for lesson in lessons)
        raise InputError(f"{platform.title()} takes a lesson at a time. Name one of {choice}.")
    return under_way[0]


def _summary(lesson: LessonStandings) -> Iterator[str]:
    counts = Counter(one.state for one in lesson.standings)
    yield f"{lesson.name}: {', '.join(f'{counts[s]} {s}' for s in State if counts[s])}."
    if not lesson.under_way:
        yield "  The class does not seem to be doing this lesson, so nobody is listed as missing."
    if counts[State.NOT_GRADED]:
        yield "  Those not graded have no score. Run `olslab-teach grade`, and export again."
    if counts[State.NEEDS_MARKING]:
        yield "  Those that need marking have their marks so far. Mark them, and export again."
    if doubted := sum(bool(one.doubts) for one in lesson.standings):
        yield f"  {doubted} may have lost marks unfairly. `olslab-teach grade` lists them."
    if marked := sum(one.receipt.late for one in lesson.standings):
        yield f"  Canvas marked {marked} late. Its own late policy takes any penalty."
    if notice := untimed_notice(lesson):
        yield f"  {notice}"
