"""An instructor's course folder, laid out and configured as nbgrader has it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine, inspect
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config

from olslab.errors import InputError
from olslab.files import replacing
from olslab_teach import catalogue
from olslab_teach.configuration import CONFIG_FILE, load_config
from olslab_teach.locking import locked
from olslab_teach.settings import Settings, read_settings

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


class Course:
    def __init__(self, root: Path, config: Config | None = None) -> None:
        """Open the course in `root`. nbgrader's own commands pass the `config` that they loaded."""
        self.root = usable_root(root)
        if not (self.root / CONFIG_FILE).exists() and not (self.root / "gradebook.db").exists():
            raise InputError(
                f"{self.root} is not a course folder. Name one with --course, "
                "or make one with `olslab-teach init DIR`."
            )
        self.config = load_config(self.root) if config is None else config
        self.config.CourseDirectory.root = str(self.root)
        self.layout = CourseDirectory(config=self.config)

    def folder(self, step: str, lesson: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        return Path(self.layout.format_path(self._step(step), student, lesson))

    def graded_copy(self, lesson: str, student: str, notebook: str) -> Path:
        return self.folder("autograded", lesson, student) / f"{notebook}.ipynb"

    def lessons(self, names: Sequence[str] = ()) -> list[str]:
        """The course's assignments, or those that `names` mean."""
        with self.gradebook() as gradebook:
            known = sorted(assignment.name for assignment in gradebook.assignments)
        return list(dict.fromkeys(catalogue.match_lesson(name, known) for name in names)) or known

    def settings(self) -> Settings:
        """What `course.toml` says now. It may name a lesson that the course does not have yet."""
        known = {*self.lessons(), *(one.name for one in catalogue.lessons((), self.root))}
        return read_settings(self.root, sorted(known))

    def submission_places(self, lesson: str) -> dict[str, str]:
        """By each name in `submitted/`, where its work on the lesson would be.

        They are text, because a `Path` for each student and lesson would take most of the time.
        """
        step = self._step("submitted")
        names = os.listdir(self.root / step) if (self.root / step).is_dir() else []
        shown = sorted(name for name in names if not name.startswith("."))
        return {name: self.layout.format_path(step, name, lesson) for name in shown}

    def students_who_submitted(self, lesson: str) -> list[str]:
        places = self.submission_places(lesson)
        return [name for name, place in places.items() if os.path.isdir(place)]

    def copy_exchange_files(self, lesson: str, student: str, step: str) -> dict[Path, bytes]:
        """nbgrader needs these beside graded work, to tell what is new and to return feedback."""
        copies, folder = {}, self.folder("submitted", lesson, student)
        for original in (folder / name for name in EXCHANGE_FILES):
            if original.is_file() and not original.is_symlink():
                copies[self.folder(step, lesson, student) / original.name] = original.read_bytes()
        for path, data in copies.items():
            if not path.is_file() or path.read_bytes() != data:
                write_whole(path, data)
        return copies

    @property
    def gradebook_file(self) -> Path | None:
        """None, unless the gradebook is an SQLite file that is named by its whole path."""
        file = Path(self.layout.db_url.removeprefix("sqlite:///"))
        return file if file.is_absolute() else None

    @contextmanager
    def gradebook(self, *, create: bool = False) -> Iterator[Gradebook]:
        """nbgrader's gradebook. A lost one is replaced only if `create` says so."""
        file = self.gradebook_file
        is_there = file and file.exists() and file.stat().st_size
        if not create and file and not is_there:
            raise InputError(
                f"{file}, which holds the marks, is missing or empty. Restore it from a backup. To "
                "start a new one, without the manual marks, run `olslab-teach update LESSON...`."
            )
        try:
            if not is_there:
                _record_schema_version(self.layout.db_url)
            with Gradebook(self.layout.db_url, self.layout.course_id) as gradebook:
                yield gradebook
        except DatabaseError as error:
            raise unusable_gradebook(error) from None

    def make_gradebook(self) -> None:
        """If there is none."""
        with self.gradebook(create=True):
            pass

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.root)

    def _step(self, step: str) -> str:
        return str(getattr(self.layout, f"{step}_directory"))


def _record_schema_version(db_url: str) -> None:
    """For an empty database. nbgrader would run the alembic program, which takes seconds."""
    with create_engine(db_url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


def unusable_gradebook(error: DatabaseError) -> InputError:
    return InputError(
        f"The gradebook cannot be used: {error.orig}. See that the disk has room, that you may "
        "write to the file, and that no other program holds it. If it is damaged, restore it from "
        "a backup."
    )


def usable_root(root: Path) -> Path:
    """nbgrader puts the course's path, unescaped, into glob patterns and the gradebook's URL."""
    path = root.resolve()
    if sign := re.search(r"[\[*?]|%[0-9a-fA-F]{2}", str(path)):
        raise InputError(f"nbgrader cannot work in a path with {sign[0]!r} in it. Rename {path}.")
    return path


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)
