"""Reads a course's results: which lessons are under way, who is in them, and how each did."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from nbgrader.api import Gradebook

from olslab.errors import InputError
from olslab_teach.cohort import platforms
from olslab_teach.cohort.collecting.filing import Receipt, read_receipt
from olslab_teach.cohort.people.decisions import Decisions, Kind
from olslab_teach.cohort.people.students import full_name
from olslab_teach.cohort.platforms.worksheet import DRAFT, Participant, Worksheet, stored_worksheet
from olslab_teach.cohort.results.freshness import Freshness
from olslab_teach.cohort.results.states import result_of
from olslab_teach.cohort.results.student_results import LessonResults, Person, State, StudentResult
from olslab_teach.course import Course
from olslab_teach.grading.feedback import Entry, entries
from olslab_teach.grading.gradebook import Sheet, sheets
from olslab_teach.setup.applying import require_applied


def read_results(
    course: Course,
    gradebook: Gradebook,
    names: Sequence[str] = (),
    *,
    only: str = "",
    unchanged: Mapping[str, Collection[str]] | None = None,
) -> list[LessonResults]:
    """Of the lessons named, or else those that are due or that anyone has handed in.

    `only` names one student. `unchanged` has, by lesson, students whose files need not be read
    again. Extensions and late penalties are settled on the way, so hold the course's lock.
    """
    chosen, decisions = course.lessons(names), Decisions(gradebook)
    require_applied(course, chosen)
    submitters = {name: decisions.shown(course.students_who_submitted(name)) for name in chosen}
    people = {own: Person(own) for ids in submitters.values() for own in ids}
    for row in gradebook.students:
        people[row.id] = Person(row.id, full_name(row), row.email or "", row.lms_user_id or "")
    for merged in (people[own] for own in sorted(decisions.of(Kind.MERGED)) if own in people):
        if owner := people.get(decisions.owner(merged.id)):
            lacking = {name: had for name, had in vars(merged).items() if not vars(owner)[name]}
            people[owner.id] = replace(owner, **lacking)
    people = {own: people[own] for own in decisions.shown(people)}
    if not people:
        raise InputError("The course has no students yet. Start with `olslab-teach collect PATH`.")
    everyone = [
        person
        for own, person in sorted(people.items())
        if own == only or not (only or _is_test_student(person))
    ]
    receipts = {
        lesson: {own: read_receipt(course, lesson, own) for own in ids if only in ("", own)}
        for lesson, ids in submitters.items()
    }
    begun = [name for name in submitters if submitters[name] or _is_due_or_graded(gradebook, name)]
    under_way = [name for name in begun if _is_under_way(gradebook, name, receipts)]
    return [
        _lesson(
            course,
            gradebook,
            lesson,
            everyone,
            receipts[lesson],
            bool(names or not under_way or lesson in under_way),
            only,
            (unchanged or {}).get(lesson, ()),
        )
        for lesson in (submitters if names or not begun else begun)
    ]


def _is_test_student(person: Person) -> bool:
    return bool(person.lms_user_id) and any(
        platform.is_test_student(person.name) for platform in platforms.every()
    )


def _is_due(gradebook: Gradebook, lesson: str) -> bool:
    due = gradebook.find_assignment(lesson).duedate
    return bool(due and due < datetime.now(UTC).replace(tzinfo=None))


def _is_due_or_graded(gradebook: Gradebook, lesson: str) -> bool:
    return _is_due(gradebook, lesson) or bool(gradebook.find_assignment(lesson).num_submissions)


def _is_under_way(
    gradebook: Gradebook, lesson: str, receipts: Mapping[str, Mapping[str, Receipt]]
) -> bool:
    """Whether the class is doing it.

    Work sent for another lesson, or by one student, does not count.
    """
    own = [receipt for receipt in receipts[lesson].values() if not receipt.came_with_other_lesson]
    enough = min(2, max(map(len, receipts.values())) / 2)
    return _is_due(gradebook, lesson) or len(own) >= enough or not receipts[lesson]


def _lesson(
    course: Course,
    gradebook: Gradebook,
    lesson: str,
    everyone: list[Person],
    receipts: Mapping[str, Receipt],
    under_way: bool,
    only: str,
    unchanged: Collection[str],
) -> LessonResults:
    parts, worksheet = sheets(gradebook, lesson), stored_worksheet(gradebook, lesson)
    listed = worksheet.participants if worksheet else {}
    extensions = {
        own: datetime.fromisoformat(one.extension) for own, one in listed.items() if one.extension
    }
    for sheet in parts[:1]:  # An extension is for all of a lesson's notebooks.
        sheet.extend(extensions)
    decisions = Decisions(gradebook)
    decisions.apply_extensions(lesson)
    excused, extended = decisions.excused(lesson), decisions.extensions(lesson)
    judges = [Freshness(course, sheet, only, unchanged) for sheet in parts]
    is_due = _is_due(gradebook, lesson)
    results = []
    for person in (one for one in everyone if under_way or one.id in receipts):
        receipt, row = receipts.get(person.id), listed.get(person.id)
        until, told_late = extended.get(person.id), bool(row and row.late)
        if person.id in excused:
            results.append(StudentResult(person, State.EXCUSED))
        elif row and row.draft and (not receipt or _is_of_row(receipt, row)):
            results.append(StudentResult(person, note=DRAFT))
        else:
            results.append(result_of(judges, person, receipt, told_late, is_due, until))
    exercises = [(sheet.notebook, entry) for sheet in parts for entry in _exercises(course, sheet)]
    return LessonResults(lesson, parts, exercises, results, everyone, under_way, worksheet)


def _is_of_row(receipt: Receipt, row: Participant) -> bool:
    return receipt.platform == Worksheet.platform and receipt.number == row.number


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
