"""Takes a roster into a course."""

from zoneinfo import ZoneInfo

from olslab.errors import InputError
from olslab.text import counted, some_of
from olslab_teach.cohort import platforms
from olslab_teach.cohort.collecting.filing import read_receipt
from olslab_teach.cohort.people.moving import hand_over, has_work
from olslab_teach.cohort.people.roster import Roster
from olslab_teach.cohort.people.students import People
from olslab_teach.cohort.platforms.worksheet import Worksheet, attach, worksheet_of
from olslab_teach.course import Course


def enrol(
    course: Course, roster: Roster, lesson: str = "", zone: ZoneInfo | None = None
) -> tuple[list[str], Worksheet | None]:
    """Add or update each student. Nobody with marks is removed.

    Returns what was done, and the roster as Moodle's worksheet if it is one. `lesson` is the one
    that such a worksheet is of, if known, and `zone` is that of its times.
    """
    lessons = course.lessons()
    with course.locked(), course.gradebook() as gradebook:
        people = People(gradebook)
        before = len(people.students)
        rows = people.enrol(roster.rows)
        new = len(people.students) - before
        said = [f"Roster: {counted(len(roster.rows), 'student')}, {new} of them new."]
        decisions = people.decisions
        if removed := [own for own in rows if decisions.is_removed(own)]:
            said.append(f"  These are on it, but stay removed: {some_of(removed)}.")
        gradebook.db.flush()
        for alias, pair in people.reassigned.items():
            old, owner = map(decisions.owner, pair)
            if old == owner:
                continue
            held = [name for name in lessons if course.folder("submitted", name, old).exists()]
            moving = [name for name in held if read_receipt(course, name, old).alias == alias]
            for name in moving:
                if has_work(course, gradebook, name, owner):
                    raise InputError(
                        f"The roster shows that {name} of {old} belongs to {owner}, who has handed "
                        f"it in too. Run `olslab-teach student merge {old} {owner}`, and give the "
                        "roster again."
                    )
                decisions.follow(name, old, owner)
                hand_over(course, gradebook, name, old, owner)
                said.append(f"  {name}: moved from {old} to {owner}, with its marks.")
            if moving == held and old in people.students:
                people.forget(old)
        people.save()
        for platform in platforms.every():
            platform.keep_roster(gradebook, roster, rows)
        if worksheet := worksheet_of(rows, zone):
            attach(course, gradebook, worksheet, lesson)
    return said, worksheet
