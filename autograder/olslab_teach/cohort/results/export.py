"""`olslab-teach export`: the grades as a table, and the feedback to go with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from olslab.errors import InputError
from olslab.text import counted
from olslab_teach.cohort.platforms.base import GradeRequest, Platform
from olslab_teach.cohort.platforms.worksheet import Worksheet, attach
from olslab_teach.cohort.results.emails import write_emails
from olslab_teach.cohort.results.feedback_pack import pack_feedback
from olslab_teach.cohort.results.pages import write_pages
from olslab_teach.cohort.results.reading import read_results
from olslab_teach.cohort.results.student_results import LessonResults, State, untimed_notice
from olslab_teach.cohort.results.totals import totals_table
from olslab_teach.cohort.spreadsheet import write_sheet
from olslab_teach.copying.flags import CAUTION, copying_flags
from olslab_teach.course import Course


def export(
    course: Course,
    names: Sequence[str],
    output: Path,
    platform: Platform,
    *,
    exercises: bool = False,
    totals: bool = False,
    feedback: Path | None = None,
    emails: Path | None = None,
    assignment: str = "",
    worksheet: Worksheet | None = None,
) -> list[str]:
    """Write the files, and return what to tell the instructor."""
    if exercises and platform.has_assignments:
        raise InputError(f"--exercises is for the plain table; {platform.title} takes totals.")
    if totals and platform.has_assignments:
        raise InputError(f"--totals is for the plain table; {platform.title} adds up its own.")
    if totals and exercises:
        raise InputError("--totals and --exercises make different tables. Export one at a time.")
    if assignment and not platform.takes_assignment_title:
        raise InputError("--assignment names a Canvas assignment. Add --format canvas.")
    with course.locked(), course.gradebook() as gradebook:
        # Naming a lesson would put it under way, and make 0 of everyone who has not begun it.
        lessons = read_results(course, gradebook, () if totals else names)
        if platform.has_assignments:
            lessons = [_the_one(lessons, platform)]
            if worksheet and worksheet.platform == platform.name:
                name = lessons[0].name
                if name not in attach(course, gradebook, worksheet, name):
                    raise InputError(f"The worksheet is of another assignment than {name}.")
                lessons = read_results(course, gradebook, [name])
        if totals:
            chosen = course.lessons(names)
            table = totals_table(course, gradebook, lessons, chosen)
            lessons = [lesson for lesson in lessons if lesson.name in chosen]
        elif platform.has_assignments:
            table = platform.grades(GradeRequest(gradebook, lessons, exercises, assignment))
        else:
            flags = [copying_flags(lesson) for lesson in lessons]
            noted = list(map(_with_flags, lessons, flags))
            table = platform.grades(GradeRequest(gradebook, noted, exercises, assignment))
            if flagged := len({student for own in flags for student in own}):
                table.notes.append(
                    f"The column `note` shows work in common for {counted(flagged, 'student')}. "
                    + CAUTION
                )
        write_sheet(output, table.header, table.rows, for_upload=platform.has_assignments)
        for lesson in lessons:
            write_pages(course, lesson)
        unsent = pack_feedback(course, lessons, feedback, platform) if feedback else []
        drafts = write_emails(course, lessons, emails) if emails else []
    said = [line for lesson in lessons for line in _summary(lesson)] + table.notes
    left_out = [(output, why, students) for why, students in table.left_out.items()]
    if feedback and unsent:
        left_out.append((feedback, platform.no_feedback_reason, unsent))
    for path, why, students in left_out:
        said.append(f"Not in {path}, since {why}: {', '.join(students)}.")
    return [*said, f"Wrote {output}{f' and {feedback}' if feedback else ''}.", *drafts]


def _with_flags(lesson: LessonResults, flags: dict[str, list[str]]) -> LessonResults:
    """A copy for the table alone, since a note can reach a student's page."""
    results = [
        replace(one, note="; ".join(filter(None, [one.note, *flags.get(one.person.id, ())])))
        for one in lesson.results
    ]
    return replace(lesson, results=results)


def _the_one(lessons: list[LessonResults], platform: Platform) -> LessonResults:
    under_way = [lesson for lesson in lessons if lesson.under_way]
    if len(under_way) != 1:
        choice = ", ".join(lesson.name for lesson in lessons)
        raise InputError(f"{platform.title} takes a lesson at a time. Name one of {choice}.")
    return under_way[0]


def _summary(lesson: LessonResults) -> Iterator[str]:
    counts = Counter(one.state for one in lesson.results)
    yield f"{lesson.name}: {', '.join(f'{counts[s]} {s}' for s in State if counts[s])}."
    if not lesson.under_way:
        yield "  The class does not seem to be doing this lesson, so nobody is listed as missing."
    if counts[State.NOT_GRADED]:
        yield "  Those not graded have no score. Run `olslab-teach grade`, and export again."
    if counts[State.NEEDS_MARKING]:
        yield "  Those that need marking have their marks so far. Mark them, and export again."
    if doubted := sum(bool(one.doubts) for one in lesson.results):
        yield f"  {doubted} may have lost marks unfairly. `olslab-teach grade` lists them."
    if marked := sum(one.receipt.late for one in lesson.results):
        yield f"  Canvas marked {marked} late. Its own late policy takes any penalty."
    if notice := untimed_notice(lesson):
        yield f"  {notice}"
