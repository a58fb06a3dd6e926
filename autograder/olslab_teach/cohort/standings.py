"""Where each student stands on each lesson, for the export and the report."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from nbgrader.api import Gradebook

from olslab.errors import InputError
from olslab_teach.cohort.filing import Receipt, read_receipt
from olslab_teach.cohort.freshness import Freshness
from olslab_teach.cohort.people import full_name
from olslab_teach.course import Course
from olslab_teach.grading.feedback import Entry, entries
from olslab_teach.grading.gradebook import Marks, Sheet, sheets
from olslab_teach.grading.outcome import Outcome


class State(StrEnum):
    GRADED = "graded"
    LATE = "late"
    NEEDS_MARKING = "needs marking"
    NOT_GRADED = "not graded"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    email: str = ""
    canvas_id: str = ""


@dataclass
class Standing:
    person: Person
    state: State = State.MISSING
    late: bool = False
    note: str = ""
    receipt: Receipt = field(default_factory=Receipt)
    marks: dict[str, Marks] = field(default_factory=dict)
    """By notebook. Marks for work that has since been replaced are left out."""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """Likewise. Work that plain nbgrader graded has none."""

    @property
    def score(self) -> float | None:
        return sum(marks.score for marks in self.marks.values()) if self.marks else None

    @property
    def penalty(self) -> float | None:
        return sum(marks.penalty for marks in self.marks.values()) if self.marks else None

    def score_on(self, notebook: str, exercise: Entry) -> float | None:
        """Nothing, while it waits for a person's mark."""
        if notebook not in self.marks:
            return None
        own = [self.marks[notebook].marks.get(name) for name in exercise.points]
        score = sum(mark.score for mark in own if mark)
        return score if score or all(mark and not mark.needs_marking for mark in own) else None


@dataclass
class LessonStandings:
    name: str
    sheets: list[Sheet]
    exercises: list[tuple[str, Entry]]
    """Those that carry points, in order, each with its notebook."""
    standings: list[Standing]

    @property
    def max_score(self) -> float:
        return float(sum(sum(sheet.points.values()) for sheet in self.sheets))


def read_standings(
    course: Course, gradebook: Gradebook, names: Sequence[str] = ()
) -> list[LessonStandings]:
    """Of the lessons named, or else those that are due or that anyone has handed in.

    Late penalties are settled on the way, so hold the course's lock.
    """
    submitters = {lesson: course.students_who_submitted(lesson) for lesson in course.lessons(names)}
    people = {own: Person(own) for ids in submitters.values() for own in ids}
    for row in gradebook.students:
        people[row.id] = Person(row.id, full_name(row), row.email or "", row.lms_user_id or "")
    if not people:
        raise InputError("The course has no students yet. Start with `olslab-teach collect PATH`.")
    under_way = [name for name in submitters if submitters[name] or _has_begun(gradebook, name)]
    everyone = [people[own] for own in sorted(people)]
    return [
        _lesson(course, sheets(gradebook, name), name, everyone, set(submitters[name]))
        for name in (submitters if names or not under_way else under_way)
    ]


def _has_begun(gradebook: Gradebook, lesson: str) -> bool:
    entry = gradebook.find_assignment(lesson)
    is_due = entry.duedate and entry.duedate < datetime.now(UTC).replace(tzinfo=None)
    return bool(is_due or entry.num_submissions)


def _lesson(
    course: Course, parts: list[Sheet], lesson: str, people: list[Person], submitters: set[str]
) -> LessonStandings:
    judges = [Freshness(course, sheet) for sheet in parts]
    standings = [_standing(course, lesson, judges, one, one.id in submitters) for one in people]
    exercises = [(sheet.notebook, entry) for sheet in parts for entry in _exercises(course, sheet)]
    return LessonStandings(lesson, parts, exercises, standings)


def _standing(
    course: Course, lesson: str, judges: list[Freshness], person: Person, submitted: bool
) -> Standing:
    receipt = read_receipt(course, lesson, person.id) if submitted else Receipt()
    standing = Standing(person, receipt=receipt, late=receipt.late)
    unreadable = []
    for judge in judges:
        found = judge.look_at(person.id, submitted)
        if found.waiting:
            return Standing(person, State.NOT_GRADED, receipt.late, found.waiting, receipt)
        if found.outcome:
            standing.outcomes[judge.notebook] = found.outcome
        if found.unreadable:
            unreadable.append(receipt.trouble or found.unreadable)
        elif found.marks:
            standing.marks[judge.notebook] = found.marks
            standing.late |= found.marks.seconds_late > 0
    to_mark = [name for marks in standing.marks.values() for name in marks.needs_marking]
    standing.note = "; ".join(
        unreadable + [f"to mark: {', '.join(sorted(to_mark))}"] * bool(to_mark)
    )
    if not standing.marks:
        standing.state = State.UNREADABLE if unreadable else State.MISSING
    elif standing.note:
        standing.state = State.NEEDS_MARKING
    else:
        standing.state = State.LATE if standing.late else State.GRADED
    return standing


def _exercises(course: Course, sheet: Sheet) -> list[Entry]:
    path = course.folder("source", sheet.lesson) / f"{sheet.notebook}.ipynb"
    try:
        listed = [entry for entry in entries(json.loads(path.read_bytes())) if entry.points]
    except (OSError, ValueError):
        listed = []
    if {name: points for entry in listed for name, points in entry.points.items()} == sheet.points:
        return listed
    # The source is gone or edited. The gradebook still knows what was marked.
    return [Entry(name, name, "", points={name: points}) for name, points in sheet.points.items()]
