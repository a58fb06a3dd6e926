"""Brings the feedback pages up to date, and packs them for upload."""

import copy
import io
import json
import logging
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from nbgrader.converters import GenerateFeedback
from nbgrader.coursedir import CourseDirectory

from olslab.files import replacing
from olslab_teach.cohort.filing import Receipt
from olslab_teach.cohort.layouts import looks_like_work
from olslab_teach.cohort.standings import LessonStandings, Standing
from olslab_teach.cohort.unpacking import is_zip
from olslab_teach.course import Course
from olslab_teach.grading.feedback import write_feedback
from olslab_teach.hooks import FeedbackPage


def refresh_feedback(course: Course, lesson: LessonStandings) -> None:
    """Formgrader's marks and comments reach the pages of all whose grading still holds."""
    for sheet in lesson.sheets:
        ours = [one for one in lesson.standings if sheet.notebook in one.outcomes]
        marks = {
            one.person.id: one.marks[sheet.notebook] for one in ours if sheet.notebook in one.marks
        }
        outcomes = {one.person.id: one.outcomes[sheet.notebook] for one in ours}
        write_feedback(course, sheet, marks, outcomes)
    for one in lesson.standings:
        if one.marks and not any(notebook in one.outcomes for notebook in one.marks):
            _as_nbgrader_does(course, lesson.name, one.person.id)


def pack_feedback(
    course: Course, lessons: Sequence[LessonStandings], output: Path, platform: str
) -> list[str]:
    """Return the students whose feedback has no way back through `platform`."""
    left_out = []
    with (
        replacing(output) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for lesson in lessons:
            for one in lesson.standings:
                folder = course.folder("feedback", lesson.name, one.person.id)
                paths = [folder / f"{name}.html" for name in sorted({*one.marks, *one.outcomes})]
                pages = {path.name: path.read_bytes() for path in paths if path.is_file()}
                if pages and not _has_a_way_back(one.receipt, platform):
                    left_out.append(one.person.id)
                elif pages:
                    for name, data in _files(lesson.name, one, pages, platform):
                        archive.writestr(name, data)
    return left_out


def _has_a_way_back(receipt: Receipt, platform: str) -> bool:
    if platform == receipt.platform == "canvas":
        return looks_like_work(receipt.label) or receipt.label.casefold().endswith(".json")
    return platform in ("plain", receipt.platform)


def _files(
    lesson: str, standing: Standing, pages: dict[str, bytes], platform: str
) -> Iterator[tuple[str, bytes]]:
    label = standing.receipt.label
    if platform == "canvas":
        yield label, _like_the_upload(label, pages)
    elif platform == "moodle":
        person = label.partition("_assignsubmission_")[0]
        yield from ((f"{person}_assignsubmission_file_/{n}", page) for n, page in pages.items())
    else:
        yield from ((f"{standing.person.id}/{lesson}/{n}", page) for n, page in pages.items())


def _like_the_upload(name: str, pages: dict[str, bytes]) -> bytes:
    """Canvas gives a returned file the name of the student's own, so it must open as that kind."""
    if is_zip(name):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for own, page in pages.items():
                archive.writestr(own, page)
        return packed.getvalue()
    # The page's style sheet would restyle all of JupyterLab.
    bodies = [page.decode().rpartition("<body")[2].partition(">")[2] for page in pages.values()]
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": bodies}}
    cell = {"cell_type": "code", "source": "# Your feedback is below.", "outputs": [shown]}
    cells: list[object] = [{**cell, "id": "feedback", "metadata": {}, "execution_count": None}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}).encode()


def _as_nbgrader_does(course: Course, lesson: str, student: str) -> None:
    """Work that plain nbgrader graded has no verdicts of ours, so it gets nbgrader's page."""
    if any(course.folder("autograded", lesson, student).glob("*.ipynb")):
        config = copy.deepcopy(course.config)
        if config.GenerateFeedback.get("exporter_class") is FeedbackPage:
            del config["GenerateFeedback"]
        layout = CourseDirectory(config=config, assignment_id=lesson, student_id=student)
        quiet = logging.Logger("nbgrader", logging.ERROR)
        GenerateFeedback(layout, config=config, force=True, log=quiet).start()
