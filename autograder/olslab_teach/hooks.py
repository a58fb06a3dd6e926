"""Gives nbgrader's own commands, and formgrader's buttons, the repair, sandbox and feedback."""

import json
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback
from nbgrader.utils import temp_attrs
from traitlets import default
from traitlets.config import Config

from olslab.errors import InputError
from olslab_teach.authoring.release import GENERATE
from olslab_teach.course import EXCHANGE_FILES, Course

Resources = dict[str, Any]


def configure(config: Config) -> None:
    """Call this from `nbgrader_config.py`."""
    config.GenerateAssignment.preprocessors = GENERATE
    config.Autograde.exporter_class = GradeInSandbox
    config.Autograde.sanitize_preprocessors = []
    config.Autograde.autograde_preprocessors = []
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.exporter_class = FeedbackPage
    config.ExchangeFactory.release_assignment = ReleaseAssignment
    config.ExchangeFactory.release_feedback = ReleaseFeedback


class GradeInSandbox(Exporter):
    """Does for one notebook what `olslab-teach grade` does for many.

    It takes the file's name, since nbgrader's own reader would stop at what we can repair.
    """

    @default("file_extension")
    def _extension(self) -> str:
        return ".ipynb"

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **_: Any
    ) -> tuple[str, Resources]:
        from olslab_teach.grading.batch import grade_one

        course, lesson, notebook, student = _whose(self.config, resources)
        graded = course.graded_copy(lesson, student, notebook)
        # nbgrader makes a second pass, over the result of the first.
        if Path(filename).resolve() != graded.resolve():
            for remark in grade_one(course, lesson, notebook, student):
                self.log.warning("%s: %s", student, remark)
        return json.dumps(json.loads(graded.read_bytes())), resources | {
            "output_extension": ".ipynb"
        }


class FeedbackPage(Exporter):
    @default("file_extension")
    def _extension(self) -> str:
        return ".html"

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **_: Any
    ) -> tuple[str, Resources]:
        from olslab_teach.cohort.results.pages import page_of
        from olslab_teach.cohort.results.reading import read_results
        from olslab_teach.grading.feedback import ungraded_page

        course, lesson, notebook, student = _whose(self.config, resources)
        with course.locked(), course.gradebook() as gradebook:
            (found,) = read_results(course, gradebook, [lesson], only=student)
            page = "".join(page_of(course, lesson, notebook, one) for one in found.results)
        course.copy_exchange_files(lesson, student, "feedback")
        page = page or ungraded_page(notebook, student, waiting="nothing is handed in")
        return page, resources | {"output_extension": ".html"}


class ReleaseAssignment(ExchangeReleaseAssignment):
    def copy_files(self) -> None:
        from olslab_teach.setup.generate import restore_release

        course = _course_of(self)
        try:
            with course.locked():
                for remark in restore_release(course, self.coursedir.assignment_id):
                    self.log.warning(remark)
        except InputError as error:
            self.fail(str(error))
        super().copy_files()


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Releases today's pages, and passes over those who did not submit through the exchange."""

    def copy_files(self) -> None:
        from olslab_teach.cohort.results.pages import write_pages
        from olslab_teach.cohort.results.reading import read_results

        course, lesson = _course_of(self), self.coursedir.assignment_id
        only = self.coursedir.student_id.replace("*", "")
        try:
            with course.locked(), course.gradebook() as gradebook:
                (found,) = read_results(course, gradebook, [lesson], only=only)
                write_pages(course, found)
        except InputError as error:
            self.fail(str(error))
        for student in (one.person.id for one in found.results):
            folder = course.folder("feedback", lesson, student)
            if all((folder / name).is_file() for name in EXCHANGE_FILES):
                with temp_attrs(self, src_path=str(folder)):
                    super().copy_files()
            elif any(folder.glob("*.html")):
                self.log.warning(
                    "%s did not submit through the exchange. Send them %s yourself.",
                    student,
                    folder,
                )


def _course_of(exchange: Any) -> Course:
    return Course(Path(exchange.coursedir.root), exchange.config)


def _whose(config: Config, resources: Resources) -> tuple[Course, str, str, str]:
    # nbgrader converts with the course folder as its working directory.
    about = resources["nbgrader"]
    return Course(Path.cwd(), config), about["assignment"], about["notebook"], about["student"]
