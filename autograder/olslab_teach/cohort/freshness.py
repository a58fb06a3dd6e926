"""Tells whether the gradebook's marks are for the work that is in `submitted/` now."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from olslab_teach.course import Course
from olslab_teach.grading.cells import UnreadableError, read_cells
from olslab_teach.grading.gradebook import Marks, Sheet
from olslab_teach.grading.outcome import Outcome
from olslab_teach.grading.submissions import (
    fingerprint,
    load_job,
    load_template,
    read_notebook,
    submitted_at,
)
from olslab_teach.grading.template import Template
from olslab_teach.sandbox.limits import Limits


@dataclass(frozen=True)
class Found:
    marks: Marks | None = None
    outcome: Outcome | None = None
    unreadable: str = ""
    waiting: str = ""
    """Why it waits for `grade`, if it does."""


class Freshness:
    def __init__(self, course: Course, sheet: Sheet) -> None:
        self.notebook = sheet.notebook
        self._course, self._sheet = course, sheet
        self._limits = Limits.from_settings(course.config.Sandbox)
        self._marks, self._outcomes = sheet.settle_penalties(course.config), sheet.outcomes()

    def look_at(self, student: str, submitted: bool) -> Found:
        marks, outcome = self._marks.get(student), self._outcomes.get(student)
        if not submitted:
            return Found(marks, outcome if marks and outcome and not outcome.unreadable else None)
        if outcome and (marks or outcome.unreadable):
            try:
                if self._fingerprint(student) == outcome.fingerprint:
                    return Found(marks, outcome, outcome.unreadable)
            except (OSError, ValueError) as error:
                if str(error) == outcome.unreadable:
                    return Found(marks, outcome, outcome.unreadable)
        # Plain nbgrader leaves no fingerprint, so there the files' times must do.
        if marks and not outcome and self._graded_since_it_changed(student):
            return Found(marks)
        if reason := self._why_unreadable(student):
            return Found(None, Outcome(unreadable=reason), reason)
        if marks or outcome:
            return Found(waiting="it or the lesson has changed since it was graded")
        return Found(waiting="it is handed in, and waits to be graded")

    @cached_property
    def _template(self) -> Template:
        return load_template(self._course, self._sheet, self._limits)

    def _fingerprint(self, student: str) -> str:
        job = load_job(self._course, self._sheet, self._template, student, self._limits)
        return fingerprint(job, submitted_at(self._course, self._sheet.lesson, student))

    def _graded_since_it_changed(self, student: str) -> bool:
        graded = self._folder("autograded", student) / f"{self.notebook}.ipynb"
        if not graded.is_file():
            return False
        times = [path.stat().st_mtime for path in self._files(student)]
        return max(times, default=0) <= graded.stat().st_mtime

    def _why_unreadable(self, student: str) -> str:
        siblings = {path.name for path in self._folder("source", ".").glob("*.ipynb")}
        siblings.discard(f"{self.notebook}.ipynb")
        reasons = []
        for path in (path for path in self._files(student) if path.name not in siblings):
            try:
                read_cells(read_notebook(path, self._limits), self._limits)
                return ""
            except UnreadableError as error:
                reasons += [f"{path.name}: {error}"] * (".ipynb" in path.name)
        return "; ".join(reasons) or "no notebook was handed in"

    def _files(self, student: str) -> list[Path]:
        folder = self._folder("submitted", student)
        return [
            path
            for path in folder.rglob("*")
            if path.is_file()
            and not path.is_symlink()
            and not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        ]

    def _folder(self, step: str, student: str) -> Path:
        return self._course.folder(step, self._sheet.lesson, student)
