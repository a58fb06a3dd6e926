"""`olslab-teach grade`: grades what is new or changed, and brings the feedback up to date."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from olslab.checking.answers import Namespace
from olslab_teach.course import Course, write_whole
from olslab_teach.grading.assess import Graded, Job
from olslab_teach.grading.feedback import write_feedback
from olslab_teach.grading.gradebook import Marks, Sheet, sheets
from olslab_teach.grading.outcome import Outcome
from olslab_teach.grading.submissions import fingerprint, load_job, load_template, submitted_at
from olslab_teach.grading.template import Template
from olslab_teach.grading.workers import Workers
from olslab_teach.sandbox.limits import Limits

_SAVE_EVERY_SECONDS = 1.0


@dataclass
class Run:
    """What a run did for one notebook of a lesson."""

    sheet: Sheet
    students: list[str]
    graded: list[str] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    marks: dict[str, Marks] = field(default_factory=dict)


def grade(
    course: Course, lessons: Sequence[str], limits: Limits, workers: Workers, *, force: bool = False
) -> list[Run]:
    runs = []
    with course.locked(), course.gradebook() as gradebook:
        for lesson in course.lessons(lessons):
            students = course.students_who_submitted(lesson)
            for sheet in sheets(gradebook, lesson) if students else []:
                run = Run(sheet, students)
                _Grading(course, run, limits, force).finish(workers)
                run.marks, run.outcomes = sheet.settle_penalties(course.config), sheet.outcomes()
                write_feedback(course, sheet, run.marks, run.outcomes)
                runs.append(run)
    return runs


class _Grading:
    def __init__(self, course: Course, run: Run, limits: Limits, force: bool) -> None:
        self._course, self._run, self._limits, self._sheet = course, run, limits, run.sheet
        self._template = load_template(course, run.sheet, limits)
        self._done = {} if force else self._already_graded()
        self._started: dict[str, tuple[datetime | None, str]] = {}
        self._unsaved: list[tuple[str, datetime | None, Outcome]] = []
        name = self._sheet.notebook
        self._bar = tqdm(total=len(run.students), desc=name, unit=" notebooks", disable=None)

    def finish(self, workers: Workers) -> None:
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

    def _already_graded(self) -> dict[str, str]:
        """Higher limits are a reason to grade again. Lower ones must not take marks away."""
        in_gradebook = self._sheet.marks()
        return {
            student: outcome.fingerprint
            for student, outcome in self._sheet.outcomes().items()
            if outcome.grader == self._template.grader
            and not self._limits.allow_more_than(outcome.limits)
            and student in in_gradebook
            and self._path(student).exists()
        }

    def _jobs(self) -> Iterator[tuple[str, Job]]:
        template = self._template
        for student in self._run.students:
            try:
                timestamp = submitted_at(self._course, self._sheet.lesson, student)
                job = load_job(self._course, self._sheet, template, student, self._limits)
            except (OSError, ValueError) as error:
                self._started[student] = None, ""
                self._keep(student, Graded(Outcome(unreadable=str(error))))
                continue
            digest = fingerprint(job, timestamp)
            if self._done.get(student) == digest:
                self._bar.update()
                continue
            if not self._run.graded and not self._started:
                _work_out_hidden_cases(template)
            self._started[student] = timestamp, digest
            yield student, job

    def _keep(self, student: str, graded: Graded) -> None:
        """The file comes first: a notebook counts as graded once the gradebook says so."""
        timestamp, graded.outcome.fingerprint = self._started.pop(student)
        if graded.notebook:
            write_whole(self._path(student), json.dumps(graded.notebook).encode())
            self._course.copy_exchange_files(self._sheet.lesson, student, "autograded")
        self._unsaved.append((student, timestamp, graded.outcome))
        self._run.graded.append(student)
        self._bar.update()

    def _save(self) -> None:
        self._sheet.record(self._unsaved)
        self._unsaved = []

    def _path(self, student: str) -> Path:
        folder = self._course.folder("autograded", self._sheet.lesson, student)
        return folder / f"{self._sheet.notebook}.ipynb"


def _work_out_hidden_cases(template: Template) -> None:
    """Do it once, ahead of the workers. A spec that is broken then stops the run at its start."""
    for slot in template.slots:
        if slot.spec:
            template.exercise(slot).grade(Namespace({}))
