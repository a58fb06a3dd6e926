"""`nbgrader generate_assignment --force`, made safe: if it fails, the course is as it was."""

import json
import logging
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import DatabaseError

from olslab.errors import InputError
from olslab_teach.authoring.release import release_notebook
from olslab_teach.course import Course, unusable_gradebook, write_whole

_ASIDE = ".generating"


def generate(course: Course, lesson: str, files: Mapping[str, bytes | None] | None = None) -> bool:
    """Put `files` in a lesson's source, and bring its release and the gradebook into step.

    A file given as None is removed. Returns whether the release changed. Every step can be
    repeated, so running it again finishes a run that was killed.
    """
    aside = CourseDirectory(
        config=course.config,
        source_directory=f"{_ASIDE}/source",
        release_directory=f"{_ASIDE}/release",
        assignment_id=lesson,
    )
    draft, made = (
        Path(aside.format_path(step, ".", lesson))
        for step in (aside.source_directory, aside.release_directory)
    )
    source, release = course.folder("source", lesson), course.folder("release", lesson)
    shutil.rmtree(course.root / _ASIDE, ignore_errors=True)
    try:
        _put(files_in(source) | dict(files or {}), draft)
        for notebook in draft.glob("*.ipynb"):
            _check(course, lesson, notebook)
        _run_nbgrader(course, aside)
        _put(files or {}, source)
        old, new = files_in(release), files_in(made)
        for name in old.keys() - new.keys():
            keep_copy(course, release / name)
        _put({name: new.get(name) for name in old | new if old.get(name) != new.get(name)}, release)
        return old != new
    finally:
        shutil.rmtree(course.root / _ASIDE, ignore_errors=True)


def restore_release(course: Course, lesson: str) -> list[str]:
    """Make sure that a release holds only what its source gives, and say what was put right.

    Formgrader's Preview opens the released notebook, and JupyterLab saves what is typed there.
    """
    source, release = course.folder("source", lesson), course.folder("release", lesson)
    wanted, found = files_in(source), files_in(release)
    strange = [name for name, data in found.items() if not _comes_from(name, data, wanted)]
    if not strange or not any(name.endswith(".ipynb") for name in wanted):
        return []
    copies = {name: keep_copy(course, release / name) for name in strange}
    generate(course, lesson)
    now = files_in(release)
    return [
        f"release/{lesson}/{name} did not match source/, and was not handed out as it was. "
        f"It is kept as {copy}."
        for name, copy in copies.items()
        if now.get(name) != found[name]
    ]


def _comes_from(name: str, released: bytes, source: Mapping[str, bytes]) -> bool:
    if name not in source or not name.endswith(".ipynb"):
        return released == source.get(name)
    _, made = read_source(name, source[name])
    with suppress(ValueError, LookupError, TypeError):
        cells = json.loads(released)["cells"]
        texts = ["".join(cell["source"]) for cell in cells if not cell.get("outputs")]
        return len(cells) == len(made.cells) and texts == [cell.source for cell in made.cells]
    return False


def files_in(folder: Path) -> dict[str, bytes]:
    """By relative path, without hidden files and caches."""
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def read_source(name: str, data: bytes) -> tuple[NotebookNode, NotebookNode]:
    """A source notebook, and the learner's copy of it."""
    try:
        notebook = nbformat.reads(data.decode(), as_version=4)
        return notebook, release_notebook(notebook)
    except (ValueError, RuntimeError, nbformat.ValidationError) as error:
        raise InputError(f"{name} cannot be released: {error}") from None


def keep_copy(course: Course, path: Path) -> str:
    """Copy a file to `replaced/` before it goes, and return where the copy is in the course."""
    data, number = path.read_bytes(), 1
    while (copy := course.root / "replaced" / str(number) / path.name).exists():
        if copy.read_bytes() == data:
            break
        number += 1
    write_whole(copy, data)
    return copy.relative_to(course.root).as_posix()


def _put(files: Mapping[str, bytes | None], folder: Path) -> None:
    for name, data in files.items():
        if data is None:
            (folder / name).unlink(missing_ok=True)
        else:
            write_whole(folder / name, data)


def _check(course: Course, lesson: str, path: Path) -> None:
    """nbgrader would find these faults too, but some only after it had written the gradebook."""
    _, released = read_source(path.name, path.read_bytes())
    with course.gradebook() as gradebook:
        try:
            entry = gradebook.find_notebook(path.stem, lesson)
        except MissingEntry:
            return
        # Work that is filed but not yet graded counts too: it would score 0 on a new exercise.
        if not entry.num_submissions and not course.students_who_submitted(lesson):
            return
        before = {cell.name for cell in entry.source_cells}
    after = {cell.metadata.nbgrader.grade_id for cell in released.cells if _is_tracked(cell)}
    if before != after:
        changes = [
            f"{verb} {', '.join(sorted(names))}"
            for verb, names in (("add", after - before), ("remove", before - after))
            if names
        ]
        raise InputError(
            f"Work has been handed in, so nbgrader cannot {' or '.join(changes)}. "
            "Keep this lesson's exercises, and put new ones in a lesson of their own."
        )


def _is_tracked(cell: NotebookNode) -> bool:
    return any(
        has_role(cell)
        for has_role in (utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task)
    )


def _run_nbgrader(course: Course, layout: CourseDirectory) -> None:
    causes, log = _Causes(), logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(causes)
    converter = GenerateAssignment(layout, config=course.config, force=True, log=log)
    converter.preprocessors = [
        _SaveCellsAtOnce if step is SaveCells else step for step in converter.preprocessors
    ]
    try:
        converter.start()
    except NbGraderException as error:
        cause = causes.first or error
        if isinstance(cause, DatabaseError):
            raise unusable_gradebook(cause) from None
        if isinstance(cause, OSError):
            raise cause from None
        raise InputError(f"nbgrader could not generate it: {cause}") from None


class _Causes(logging.Handler):
    """nbgrader catches every error and logs its traceback. This keeps the error itself."""

    first: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.first = self.first or sys.exception()


class _SaveCellsAtOnce(SaveCells):
    """nbgrader commits cell by cell, and grading against half of them would spoil the lesson."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        engine = create_engine(resources["nbgrader"]["db_url"], poolclass=NullPool)
        with engine.begin() as self._transaction:
            return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        if cell_index == 0:
            # nbgrader has opened its gradebook by now. Its commits wait for our transaction's.
            self.gradebook.db.remove()
            self.gradebook.db.configure(
                bind=self._transaction, join_transaction_mode="rollback_only"
            )
        return super().preprocess_cell(cell, resources, cell_index)
