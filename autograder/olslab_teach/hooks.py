"""Gives nbgrader's own commands, and formgrader's buttons, the repair, sandbox and feedback."""

import json
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import default
from traitlets.config import Config

from olslab_teach.authoring.release import GENERATE
from olslab_teach.course import Course

Resources = dict[str, Any]


def configure(config: Config) -> None:
    """Call this from `nbgrader_config.py`."""
    config.GenerateAssignment.preprocessors = GENERATE
    # nbgrader's first pass stops at a copied cell. Ours repairs and grades in one.
    config.Autograde.sanitize_preprocessors = [GradeInSandbox]
    config.Autograde.autograde_preprocessors = []
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.exporter_class = FeedbackPage


class GradeInSandbox(NbGraderPreprocessor):
    """Does for one notebook what `olslab-teach grade` does for many."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        from olslab_teach.grading.assess import assess
        from olslab_teach.grading.cells import UnreadableError
        from olslab_teach.grading.gradebook import Sheet
        from olslab_teach.grading.submissions import (
            fingerprint,
            load_job,
            load_template,
            submitted_at,
        )
        from olslab_teach.sandbox.limits import Limits

        course, lesson, notebook, student = _whose(self.config, resources)
        limits = Limits.from_settings(self.config.Sandbox)
        with course.locked(), course.gradebook() as gradebook:
            sheet = Sheet(gradebook, lesson, notebook)
            job = load_job(course, sheet, load_template(course, sheet, limits), student, limits)
            graded, timestamp = assess(job), submitted_at(course, lesson, student)
            graded.outcome.fingerprint = fingerprint(job, timestamp)
            sheet.record([(student, timestamp, graded.outcome)])
            sheet.settle_penalties(self.config, student)
        for repair in graded.outcome.repairs:
            self.log.warning("Repaired for %s: %s", student, repair)
        if not graded.notebook:
            raise UnreadableError(graded.outcome.unreadable)
        return nbformat.reads(json.dumps(graded.notebook), as_version=4), resources


class FeedbackPage(Exporter):
    @default("file_extension")
    def _extension(self) -> str:
        return ".html"

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Resources, **_: Any
    ) -> tuple[str, Resources]:
        from olslab_teach.grading.feedback import feedback_page
        from olslab_teach.grading.gradebook import Sheet

        course, lesson, notebook, student = _whose(self.config, resources)
        with course.gradebook() as gradebook:
            marks = Sheet(gradebook, lesson, notebook).settle_penalties(self.config, student)
        page = feedback_page(nb, marks[student], notebook, student)
        return page, resources | {"output_extension": ".html"}


def _whose(config: Config, resources: Resources) -> tuple[Course, str, str, str]:
    # nbgrader converts with the course folder as its working directory.
    about = resources["nbgrader"]
    return Course(Path.cwd(), config), about["assignment"], about["notebook"], about["student"]
