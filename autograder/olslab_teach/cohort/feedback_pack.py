"""Packs the feedback pages for upload."""

import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from olslab.files import replacing
from olslab_teach.cohort.standings import LessonStandings, Standing, State
from olslab_teach.course import Course

Packer = Callable[[LessonStandings, Standing, dict[str, bytes]], dict[str, bytes]]
"""From a student's pages to their files in the zip. There are none if they have no way back."""


def in_folders(lesson: LessonStandings, one: Standing, pages: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{one.person.id}/{lesson.name}/{name}": page for name, page in pages.items()}


def pack_feedback(
    course: Course, lessons: Sequence[LessonStandings], output: Path, packer: Packer
) -> list[str]:
    """Pack the pages that `write_pages` has just written, and return the students left out."""
    left_out = []
    with (
        replacing(output) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for lesson in lessons:
            for one in lesson.standings:
                folder = course.folder("feedback", lesson.name, one.person.id)
                paths = [folder / f"{notebook}.html" for notebook in one.notebooks]
                pages = {path.name: path.read_bytes() for path in paths if path.is_file()}
                if pages and one.state not in (State.MISSING, State.NOT_GRADED):
                    files = packer(lesson, one, pages)
                    left_out += [one.person.id] * (not files)
                    for name, data in files.items():
                        archive.writestr(name, data)
    return left_out
