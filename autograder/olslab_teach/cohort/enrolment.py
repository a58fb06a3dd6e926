"""Takes a roster into a course."""

from collections.abc import Sequence

from olslab_teach.cohort.filing import hand_over, read_receipt
from olslab_teach.cohort.people import People
from olslab_teach.cohort.roster import Listed
from olslab_teach.course import Course


def enrol(course: Course, roster: Sequence[Listed]) -> list[str]:
    """Add or update each student, and say what was done. Nobody with marks is removed."""
    lessons = course.lessons()
    with course.locked(), course.gradebook() as gradebook:
        people = People(gradebook)
        before = len(people.students)
        people.enrol(roster)
        said = [f"Roster: {len(roster)} students, {len(people.students) - before} of them new."]
        gradebook.db.flush()
        for alias, (old, new) in people.reassigned.items():
            held = [name for name in lessons if course.folder("submitted", name, old).exists()]
            moving = [name for name in held if read_receipt(course, name, old).alias == alias]
            for lesson in moving:
                hand_over(course, gradebook, lesson, old, new)
                said.append(f"  {lesson}: moved from {old} to {new}, with its marks.")
            if moving == held and old in people.students:
                people.forget(old)
        people.save()
    return said
