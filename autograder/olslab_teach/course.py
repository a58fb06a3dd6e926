"""An instructor's course folder, laid out and configured as nbgrader has it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import filelock
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from olslab.errors import InputError
from olslab.launch import activate_installation
from olslab_teach.catalogue import match_lesson

CONFIG_FILE = "nbgrader_config.py"
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


class Course:
    def __init__(self, root: Path, config: Config | None = None) -> None:
        """Open the course in `root`. nbgrader's own commands pass the `config` that they loaded."""
        self.root = root.resolve()
        if not (self.root / CONFIG_FILE).exists() and not (self.root / "gradebook.db").exists():
            raise InputError(
                f"{self.root} is not a course folder. Name one with --course, "
                "or make one with `olslab-teach init DIR`."
            )
        self.config = _load_config(self.root) if config is None else config
        self.config.CourseDirectory.root = str(self.root)
        self.layout = CourseDirectory(config=self.config)

    def folder(self, step: str, lesson: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        return Path(self.layout.format_path(self._step(step), student, lesson))

    def lessons(self, names: Sequence[str] = ()) -> list[str]:
        """The course's assignments, or those that `names` mean."""
        with self.gradebook() as gradebook:
            known = sorted(assignment.name for assignment in gradebook.assignments)
        return list(dict.fromkeys(match_lesson(name, known) for name in names)) or known

    def students_who_submitted(self, lesson: str) -> list[str]:
        submitted = self.root / self._step("submitted")
        names = sorted(path.name for path in submitted.glob("*") if not path.name.startswith("."))
        return [name for name in names if self.folder("submitted", lesson, name).is_dir()]

    def copy_exchange_files(self, lesson: str, student: str, step: str) -> None:
        """nbgrader needs these beside graded work, to tell what is new and to return feedback."""
        for name in EXCHANGE_FILES:
            original = self.folder("submitted", lesson, student) / name
            if original.is_file() and not original.is_symlink():
                write_whole(self.folder(step, lesson, student) / name, original.read_bytes())

    def gradebook(self) -> Gradebook:
        """nbgrader's gradebook; use it in a `with`."""
        activate_installation()  # nbgrader runs the alembic program to make a new gradebook.
        return Gradebook(self.layout.db_url, self.layout.course_id)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the course against other commands. It nests, and ends with the process."""
        lock = filelock.FileLock(self.root / ".olslab.lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            print("Waiting for another command on this course to finish…", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _step(self, step: str) -> str:
        return str(getattr(self.layout, f"{step}_directory"))


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a command which is killed leaves no half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.part")
    partial.write_bytes(data)
    partial.replace(path)


def _load_config(root: Path) -> Config:
    config = Config()
    for folder in [*map(Path, reversed(jupyter_config_path())), root]:
        if (folder / CONFIG_FILE).exists():
            try:
                config.merge(PyFileConfigLoader(CONFIG_FILE, str(folder)).load_config())
            except Exception as error:
                raise InputError(f"{folder / CONFIG_FILE} does not run: {error!r}") from None
    return config
