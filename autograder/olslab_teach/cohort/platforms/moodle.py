"""The files for a Moodle assignment's Upload grading worksheet, and for its feedback zip."""

import re
from datetime import UTC, datetime, timedelta

from olslab.errors import InputError
from olslab_teach.cohort.grade_tables import Table, scaled
from olslab_teach.cohort.standings import LessonStandings, Standing

_HEADER = ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]
NO_WAY_BACK = "they are in neither this assignment's download nor its worksheet"
_GIVE_WORKSHEET = "Give this assignment's grading worksheet as --roster"


def grades(lesson: LessonStandings) -> Table:
    """Moodle matches a row by its Identifier alone, and skips in silence what it cannot take."""
    worksheet = lesson.worksheet
    if worksheet and worksheet.has_scale:
        raise InputError(
            "This Moodle assignment is graded on a scale, so it would skip every score. "
            "Set its grade type to Point, and give its new worksheet as --roster."
        )
    maximum = (worksheet and worksheet.maximum) or lesson.max_score
    # Moodle skips a row that is older than its record of the grade. Uploading feedback makes such
    # a record, at a time that we cannot know.
    modified = f"{datetime.now(UTC) + timedelta(days=365):%Y-%m-%d %H:%M} UTC"
    table = Table([*_HEADER, "Last modified (grade)"])
    for one in (one for one in lesson.standings if one.score is not None):
        score, number = scaled(one.score or 0.0, lesson.max_score, maximum), _number(lesson, one)
        listed = worksheet and worksheet.participants.get(one.person.id)
        if not number:
            table.left_out[NO_WAY_BACK].append(one.person.id)
        elif listed and listed.locked:
            table.left_out["Moodle has locked their grades"].append(one.person.id)
        else:
            who = [f"Participant {number}", one.person.name, one.person.email]
            table.rows.append([*who, min(score, maximum), maximum, modified])
            if score > maximum:
                table.notes.append(f"{one.person.id} has {score:g}; Moodle takes only {maximum:g}.")
    if NO_WAY_BACK in table.left_out and not table.rows:
        raise InputError(f"Moodle knows a student only by a participant number. {_GIVE_WORKSHEET}.")
    if not (worksheet and worksheet.maximum):
        table.notes.append(
            f"The scores are out of {maximum:g}, which must be the assignment's maximum grade. "
            f"{_GIVE_WORKSHEET}, and they are scaled to the maximum that it has."
        )
    elif maximum != lesson.max_score:
        table.notes.append(
            f"The scores are scaled from {lesson.max_score:g} to {maximum:g} points."
        )
    return table


def feedback_files(
    lesson: LessonStandings, one: Standing, pages: dict[str, bytes]
) -> dict[str, bytes]:
    """Moodle cuts the folder's name at its underscores, and reads the number."""
    if not (number := _number(lesson, one)):
        return {}
    name = re.sub(r"[_/\\]", " ", one.person.name or one.person.id).lstrip(".~")
    return {f"{name}_{number}_assignsubmission_file_/{own}": page for own, page in pages.items()}


def _number(lesson: LessonStandings, one: Standing) -> str:
    if lesson.worksheet and (listed := lesson.worksheet.participants.get(one.person.id)):
        return listed.number
    of_a_group = lesson.worksheet and lesson.worksheet.has_groups
    return one.receipt.number if one.receipt.platform == "moodle" and not of_a_group else ""
