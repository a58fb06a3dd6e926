"""What a grading worksheet says of one assignment: who is who, its maximum, drafts, extensions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import ClassVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nbgrader.api import Gradebook

from olslab.errors import InputError
from olslab_teach.cohort.collecting.filing import read_receipt
from olslab_teach.cohort.people.decisions import Decisions
from olslab_teach.cohort.people.roster import RosterRow
from olslab_teach.cohort.platforms import notes
from olslab_teach.course import Course

DRAFT = "it is a draft in Moodle, and was not submitted for grading"
# The Status column joins its parts with " - ".
_EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)", re.IGNORECASE)


@dataclass
class Participant:
    number: str
    draft: bool = False
    late: bool = False
    locked: bool = False
    submitted: str = ""
    """In UTC. The worksheet's times are taken only if their zone is given."""
    extension: str = ""
    """Their own due date, likewise."""


@dataclass
class Worksheet:
    platform: ClassVar[str] = "moodle"
    """Whose participant numbers it has."""
    participants: dict[str, Participant] = field(default_factory=dict)
    """By student."""
    maximum: float | None = None
    has_scale: bool = False
    has_groups: bool = False

    @property
    def by_number(self) -> dict[str, Participant]:
        return {one.number: one for one in self.participants.values()}


def time_zone(name: str, roster: Sequence[RosterRow]) -> ZoneInfo:
    """The worksheet shows the clock of whoever downloaded it."""
    try:
        zone = ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{name!r} is no time zone. Name one like Europe/London.") from None
    if not any(row.participant and row.submitted for row in roster):
        raise InputError(
            "--timezone needs Moodle's grading worksheet, with its times, as --roster."
        )
    return zone


def worksheet_of(roster: Mapping[str, RosterRow], zone: ZoneInfo | None) -> Worksheet | None:
    """Nothing, if the roster is of another kind."""
    rows = {student: row for student, row in roster.items() if row.participant}
    if not rows:
        return None
    extensions = {own: "".join(_EXTENSION.findall(row.status)) for own, row in rows.items()}
    times = _in_utc([*(row.submitted for row in rows.values()), *extensions.values()], zone)
    participants = {
        student: Participant(
            row.participant,
            draft=row.status.casefold().startswith("draft"),
            late=bool(re.search(r"\blate\b", row.status, re.IGNORECASE)),
            locked=row.locked,
            submitted=times.get(row.submitted, ""),
            extension=times.get(extensions[student], ""),
        )
        for student, row in rows.items()
    }
    first = next(iter(rows.values()))
    has_groups = any(row.group for row in rows.values())
    return Worksheet(participants, first.maximum, bool(first.scale), has_groups)


def stored_worksheet(gradebook: Gradebook, lesson: str) -> Worksheet | None:
    if not (note := notes.recall(gradebook, f"moodle {lesson}")):
        return None
    participants = {own: Participant(**one) for own, one in note.pop("participants").items()}
    return Worksheet(Decisions(gradebook).inherited(participants), **note)


def attach(
    course: Course, gradebook: Gradebook, worksheet: Worksheet, guess: str = ""
) -> list[str]:
    """Keep the worksheet with its lesson, and return that lesson in a list, if it can be told.

    Participant numbers belong to one assignment, so numbers that a lesson already has decide.
    Failing that, it is the lesson `guess`, unless that lesson's downloads had other numbers.
    """
    numbers, lessons, free = worksheet.by_number.keys(), [], False
    for lesson in (entry.name for entry in gradebook.assignments):
        students = course.students_who_submitted(lesson)
        receipts = [read_receipt(course, lesson, student) for student in students]
        filed = {receipt.number for receipt in receipts if receipt.platform == Worksheet.platform}
        earlier = stored_worksheet(gradebook, lesson) or Worksheet()
        lessons += [lesson] * bool(numbers & {*filed, *earlier.by_number})
        free |= lesson == guess and not filed
    lessons = lessons or [guess] * free
    for lesson in lessons:
        earlier = stored_worksheet(gradebook, lesson) or Worksheet()
        if not any(one.submitted for one in worksheet.participants.values()):
            # Given again without its zone, a worksheet must not take extensions away.
            for student in worksheet.participants.keys() & earlier.participants.keys():
                worksheet.participants[student].extension = earlier.participants[student].extension
        notes.keep(gradebook, f"moodle {lesson}", asdict(worksheet))
    return lessons


def _in_utc(clocks: list[str], zone: ZoneInfo | None) -> dict[str, str]:
    given = sorted(set(clocks) - {""})
    if not zone or not given:
        return {}
    import pandas as pd

    from olslab.tables import as_times

    local = (datetime.fromtimestamp(at, UTC) for at in as_times(pd.Series(given, name="times")))
    return {
        clock: f"{time.replace(tzinfo=zone).astimezone(UTC):%Y-%m-%d %H:%M:%S}"
        for clock, time in zip(given, local, strict=True)
    }
