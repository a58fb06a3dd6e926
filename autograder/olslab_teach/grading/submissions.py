"""Reads what is in a course's folders: a lesson's template, and a student's files."""

import hashlib
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import nbformat
from nbgrader.utils import parse_utc

from olslab.errors import InputError
from olslab_teach import catalogue
from olslab_teach.course import EXCHANGE_FILES, Course
from olslab_teach.grading.assess import Job
from olslab_teach.grading.gradebook import Sheet
from olslab_teach.grading.template import Template
from olslab_teach.sandbox.limits import MEGABYTE, Limits

_MOST_NOTEBOOKS, _MOST_FILES = 20, 1000


def load_template(course: Course, sheet: Sheet, limits: Limits) -> Template:
    path = course.folder("source", sheet.lesson) / f"{sheet.notebook}.ipynb"
    try:
        source = nbformat.read(path, as_version=4)
    except (FileNotFoundError, ValueError) as error:
        advice = "Restore it, or run `olslab-teach update` to make it again."
        raise InputError(f"{path} is missing or damaged ({error}). {advice}") from None
    released = _other_files(dict(_files(course.folder("release", sheet.lesson))), limits)
    template = Template.of(source, catalogue.own_specs(course.root, sheet.lesson), released)
    points = {slot.grade_id: slot.points for slot in template.slots if slot.points is not None}
    if points != sheet.points:
        raise InputError(
            f"The exercises or points in {path} are not those in the gradebook. "
            "Undo the edit, or run `olslab-teach update`. For a notebook that you wrote for "
            "nbgrader, generate the assignment again."
        )
    return template


def load_job(course: Course, sheet: Sheet, template: Template, student: str, limits: Limits) -> Job:
    folder = course.folder("submitted", sheet.lesson, student)
    expected = f"{sheet.notebook}.ipynb"
    siblings = {path.name for path in course.folder("source", sheet.lesson).glob("*.ipynb")}
    handed_in = dict(_files(folder))
    files = {name: path for name, path in handed_in.items() if name not in siblings - {expected}}
    # A notebook may have been saved as .json or .txt; then anything is worth a try.
    names = [name for name in files if _is_notebook(name)] or list(files)
    names.sort(key=lambda name: name != expected)
    notebooks = {name: read_notebook(files[name], limits) for name in names[:_MOST_NOTEBOOKS]}
    private = (course.root, course.folder("source", "."), folder.parents[1])
    return Job(template, expected, notebooks, _other_files(handed_in, limits), limits, private)


def read_notebook(path: Path, limits: Limits) -> bytes:
    """Of a file that is too large, just enough to show that it is."""
    return _read(path, int(limits.notebook_mb * MEGABYTE) + 1)


def fingerprint(job: Job, timestamp: datetime | None) -> str:
    """A digest of the work and of the lesson that it answers."""
    digest = hashlib.sha256(f"{job.template.fingerprint}{timestamp}".encode())
    for name, data in [*job.notebooks.items(), *job.files.items()]:
        digest.update(f"{name!r}{len(data)}".encode() + data)
    return digest.hexdigest()


def last_changed(folder: Path) -> float:
    return max((path.stat().st_mtime for _, path in _files(folder)), default=0.0)


def submitted_at(course: Course, lesson: str, student: str) -> datetime | None:
    """Raises `ValueError` if the timestamp is there but is no time."""
    path = course.folder("submitted", lesson, student) / EXCHANGE_FILES[0]
    if path.is_symlink() or not path.is_file():
        return None
    text = _read(path, 100).decode("utf-8-sig", "replace").strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise ValueError(f"{path.name} holds no date and time") from None


def _is_notebook(name: str) -> bool:
    return ".ipynb" in name.casefold().rpartition("/")[2]


def _other_files(found: dict[str, Path], limits: Limits) -> dict[str, bytes]:
    """Data and modules beside a notebook, the smallest first, up to a third of the scratch disk."""
    paths = [(name, path) for name, path in found.items() if not _is_notebook(name)]
    files: dict[str, bytes] = {}
    room = limits.disk_mb * MEGABYTE / 3
    for size, name, path in sorted((path.stat().st_size, name, path) for name, path in paths):
        room -= size + 4096
        if room >= 0 and len(files) < _MOST_FILES:
            files[name] = path.read_bytes()
    return files


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    """Ordinary files only: a link could point at the solutions, or at someone else's work."""
    if folder.is_symlink():
        return
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        for path in (Path(parent, name) for name in sorted(names)):
            wanted = not path.name.startswith(".") and path.name not in EXCHANGE_FILES
            if wanted and path.is_file() and not path.is_symlink():
                yield path.relative_to(folder).as_posix(), path


def _read(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(min(most, path.stat().st_size))
