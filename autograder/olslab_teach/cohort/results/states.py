"""Decides the state of one student's work, and the note that explains it."""

from datetime import datetime

from olslab_teach.cohort import platforms
from olslab_teach.cohort.collecting.filing import Receipt
from olslab_teach.cohort.people.decisions import in_words
from olslab_teach.cohort.results.freshness import Freshness
from olslab_teach.cohort.results.student_results import Person, State, StudentResult

_UNTIMED = "its time of hand-in is not known, so no late penalty was taken"


def result_of(
    judges: list[Freshness],
    person: Person,
    receipt: Receipt | None,
    told_late: bool,
    is_due: bool,
    extension: datetime | None,
) -> StudentResult:
    """`receipt` is None if nothing is handed in. `told_late` is what the worksheet says."""
    result = StudentResult(person, receipt=receipt or Receipt(), extension=extension)
    # A platform does not know of our extension, so then only a time of hand-in can make work late.
    result.late = bool(receipt and (receipt.late or told_late) and not extension)
    for judge in judges:
        found = judge.look_at(person.id, receipt)
        if found.waiting:
            return StudentResult(
                person, State.NOT_GRADED, result.late, found.waiting, result.receipt
            )
        if found.marks or found.unreadable:
            result.notebooks[judge.notebook] = found
    marks = result.marks.values()
    result.late |= any(own.seconds_late for own in marks)
    platform = result.receipt.platform
    timed = (platform and platforms.named(platform).takes_late_penalty) or all(
        own.has_time for own in marks
    )
    result.untimed = is_due and not timed

    to_mark = sorted(name for own in marks for name in own.needs_marking)
    open_points = [found.unreadable for found in result.notebooks.values() if found.unreadable]
    if to_mark:
        open_points.append(f"to mark: {', '.join(to_mark)}")
    remarks = open_points + result.doubts
    if any(found.marked_unread for found in result.notebooks.values()):
        remarks.append("unreadable, and marked by hand")
    if extension:
        remarks.append(f"the due date is extended to {in_words(extension)}")
    result.note = "; ".join([*remarks, _UNTIMED] if result.untimed else remarks)
    if not marks:
        result.state = State.UNREADABLE if open_points else State.MISSING
    elif open_points:
        result.state = State.NEEDS_MARKING
    else:
        result.state = State.LATE if result.late else State.GRADED
    return result
