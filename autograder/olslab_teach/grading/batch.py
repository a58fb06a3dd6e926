"""`olslab-teach grade`: grades what is new or changed."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from olslab.checking.answers import Namespace
from olslab_teach.cohort.people.decisions import Decisions
from olslab_teach.course import Course, write_whole
from olslab_teach.grading.assess import Graded, Job, answer_digests, assess
from olslab_teach.grading.cells import UnreadableError
from olslab_teach.grading.gradebook import Record, Sheet, sheets
from olslab_teach.grading.outcome import Outcome
from olslab_teach.grading.submissions import fingerprint, load_job, load_template, submitted_at
from olslab_teach.grading.template import Template
from olslab_teach.grading.workers import Workers
from olslab_teach.sandbox.limits import Limits
from olslab_teach.setup.applying import require_applied

_SAVE_EVERY_SECONDS = 1.0


@dataclass
class Run:
    """What a run did for one notebook of a lesson."""

    lesson: str
    notebook: str
    students: list[str]
    graded: dict[str, Outcome] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    """By student, what went wrong with the grader. Nothing is recorded for them."""


def grade(
    course: Course, lessons: Sequence[str], limits: Limits, workers: Workers, *, force: bool = False
) -> list[Run]:
    runs = []
    with course.locked(), course.gradebook() as gradebook:
        require_applied(course, course.lessons(lessons))
        for lesson in course.lessons(lessons):
            students = Decisions(gradebook).shown(course.students_who_submitted(lesson))
            for sheet in sheets(gradebook, lesson) if students else []:
                runs.append(_Grading(course, sheet, students, limits, force).finish(workers))
    return runs


def grade_one(course: Course, lesson: str, notebook: str, student: str) -> list[str]:
    """Grade in this process, and return the repairs and doubts. Raises if there are no marks."""
    limits = Limits.from_settings(course.config.Sandbox)
    with course.locked(), course.gradebook() as gradebook:
        require_applied(course, [lesson])
        sheet = Sheet(gradebook, lesson, notebook)
        run = _Grading(course, sheet, [student], limits, force=True).finish(
            lambda jobs: ((own, assess(job)) for own, job in jobs)
        )
        Decisions(gradebook).apply_extensions(lesson)
        sheet.settle_penalties(course.config, student)
    if cause := run.failed.get(student) or run.graded[student].unreadable:
        raise UnreadableError(cause)
    return run.graded[student].repairs + run.graded[student].doubts


class _Grading:
    def __init__(
        self, course: Course, sheet: Sheet, students: list[str], limits: Limits, force: bool
    ) -> None:
        self._course, self._sheet, self._limits = course, sheet, limits
        self._run = Run(sheet.lesson, sheet.notebook, students)
        self._template = load_template(course, sheet, limits)
        self._earlier = sheet.outcomes(students[0] if len(students) == 1 else "")
        self._done = {} if force else self._already_graded()
        self._started: dict[str, tuple[datetime | None, str, dict[str, str]]] = {}
        self._unsaved: list[Record] = []
        self._bar = tqdm(total=len(students), desc=sheet.notebook, unit=" notebooks", disable=None)

    def finish(self, workers: Workers) -> Run:
        saved = time.monotonic()
        try:
            for student, graded in workers(self._jobs()):
                self._keep(student, graded)
                if time.monotonic() > saved + _SAVE_EVERY_SECONDS:
                    self._save()
                    saved = time.monotonic()
        finally:
            self._bar.close()
            self._save()
        return self._run

    def _already_graded(self) -> dict[str, str]:
        """Higher limits are a reason to grade again. Lower ones must not take marks away."""
        in_gradebook = self._sheet.graded_students()
        return {
            student: outcome.fingerprint
            for student, outcome in self._earlier.items()
            if outcome.grader == self._template.grader
            and not self._limits.allow_more_than(outcome.limits)
            and student in in_gradebook
            and self._path(student).exists()
        }

    def _jobs(self) -> Iterator[tuple[str, Job]]:
        template, is_first = self._template, True
        for student in self._run.students:
            try:
                timestamp = submitted_at(self._course, self._sheet.lesson, student)
                job = load_job(self._course, self._sheet, template, student, self._limits)
            except (OSError, ValueError) as error:
                self._started[student] = None, "", {}
                self._keep(student, Graded(Outcome(unreadable=str(error))))
                continue
            digest = fingerprint(job, timestamp)
            if self._done.get(student) == digest:
                self._bar.update()
                continue
            self._started[student] = timestamp, digest, self._marked_elsewhere(student, job)
            if cause := self._still_unreadable(student, job):
                self._keep(student, Graded(Outcome(unreadable=cause)))
                continue
            if is_first:
                _work_out_hidden_cases(template)
                is_first = False
            yield student, job

    def _still_unreadable(self, student: str, job: Job) -> str:
        """Every run tries such work again, which needs neither the specs nor a worker."""
        if (earlier := self._earlier.get(student)) and earlier.unreadable:
            try:
                answer_digests(job)
            except UnreadableError as error:
                return str(error)
            except Exception:  # The worker meets it too, and reports it.
                pass
        return ""

    def _marked_elsewhere(self, student: str, job: Job) -> dict[str, str]:
        """Plain nbgrader leaves no outcome, but its graded copy shows what it marked."""
        if student not in self._earlier:
            with suppress(OSError, UnreadableError):
                copy = {job.expected_name: self._path(student).read_bytes()}
                return answer_digests(replace(job, notebooks=copy))
        return {}

    def _keep(self, student: str, graded: Graded) -> None:
        """The file comes first: a notebook counts as graded once the gradebook says so."""
        timestamp, graded.outcome.fingerprint, marked = self._started.pop(student)
        self._bar.update()
        if graded.failure:
            self._run.failed[student] = graded.failure
            return
        if graded.notebook:
            write_whole(self._path(student), json.dumps(graded.notebook).encode())
            self._course.copy_exchange_files(self._sheet.lesson, student, "autograded")
        self._unsaved.append(Record(student, timestamp, graded.outcome, marked))
        self._run.graded[student] = graded.outcome

    def _save(self) -> None:
        self._sheet.record(self._unsaved)
        self._unsaved = []

    def _path(self, student: str) -> Path:
        return self._course.graded_copy(self._sheet.lesson, student, self._sheet.notebook)


def _work_out_hidden_cases(template: Template) -> None:
    """Do it once, ahead of the workers. A spec that is broken then stops the run at its start."""
    _ = template.imports, template.grader  # Each job then carries them.
    for slot in template.slots:
        if slot.spec:
            template.exercise(slot).grade(Namespace({}))
