"""The export's tables: our own, and those that Canvas and Moodle import."""

from collections.abc import Sequence
from typing import NamedTuple

from olslab.errors import InputError
from olslab_teach.cohort.spreadsheet import Value
from olslab_teach.cohort.standings import LessonStandings

_COLUMNS = "student_id name email lesson status score max_score late late_penalty note"


class Table(NamedTuple):
    header: list[str]
    rows: list[list[Value]]
    left_out: Sequence[str] = ()
    """Students with marks whom the platform could not match."""


def plain_table(lessons: Sequence[LessonStandings], *, exercises: bool = False) -> Table:
    header = _COLUMNS.split()
    columns: dict[tuple[str, str, str], str] = {}
    for lesson in lessons if exercises else ():
        for notebook, entry in lesson.exercises:
            name = entry.grade_id
            clashes = name in header or name in columns.values()
            columns[lesson.name, notebook, name] = (
                f"{lesson.name}/{notebook}/{name}" if clashes else name
            )
    rows: list[list[Value]] = []
    for lesson in lessons:
        for one in lesson.standings:
            scores = {
                (lesson.name, notebook, entry.grade_id): one.score_on(notebook, entry)
                for notebook, entry in lesson.exercises
            }
            who = [one.person.id, one.person.name, one.person.email]
            marks: list[Value] = [one.state.value, one.score, lesson.max_score]
            lateness: list[Value] = ["yes" if one.late else "", one.penalty]
            rows.append([*who, lesson.name, *marks, *lateness, one.note, *map(scores.get, columns)])
    return Table([*header, *columns.values()], rows)


def canvas_table(lesson: LessonStandings) -> Table:
    """For Grades > Import. Canvas goes by its own ID, and then by the name."""
    rows: list[list[Value]] = [["Points Possible", "", "", "", "", lesson.max_score]]
    rows += [
        [one.person.name or one.person.id, one.person.canvas_id, "", "", "", one.score]
        for one in lesson.standings
        # An empty cell would wipe a grade that was typed into Canvas.
        if one.score is not None
    ]
    return Table(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", lesson.name], rows)


def moodle_table(lesson: LessonStandings) -> Table:
    """An assignment's grading worksheet. With emails it also suits the gradebook's CSV import."""
    scored = [one for one in lesson.standings if one.score is not None]
    participants = {
        one.person.id: one.receipt.number for one in scored if one.receipt.platform == "moodle"
    }
    rows: list[list[Value]] = []
    left_out = []
    for one in scored:
        number = participants.get(one.person.id)
        if number or (one.person.email and not participants):
            who = [f"Participant {number}" if number else "", one.person.name, one.person.email]
            rows.append([*who, one.score, lesson.max_score, ""])
        else:
            left_out.append(one.person.id)
    if left_out and not rows:
        raise InputError(
            "Moodle needs each student's participant id or email address. Collect Moodle's own "
            "download, or give a roster with an Email column as --roster."
        )
    header = ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]
    return Table([*header, "Last modified (grade)"], rows, left_out)
