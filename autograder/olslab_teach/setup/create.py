"""`olslab-teach init`: makes a standard nbgrader course."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from olslab.errors import InputError
from olslab_teach import catalogue
from olslab_teach.course import CONFIG_FILE, Course, usable_root
from olslab_teach.setup.built import RECORD, built_files, remember
from olslab_teach.setup.generate import generate

_ENTRIES = ("source", "release", RECORD, "gradebook.db", CONFIG_FILE)
_CONFIG = '''\
"""nbgrader's settings for this course."""

from pathlib import Path

from olslab_teach.hooks import configure

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "olslab"

# Gives nbgrader's commands and formgrader the cell repair, the sandbox and the feedback pages.
configure(c)

# What one submission may use. These are the defaults.
# c.Sandbox.seconds = 10  # of processor time
# c.Sandbox.memory_mb = 2048
# c.Sandbox.processes = 32
# c.Sandbox.disk_mb = 100
# c.Sandbox.output_characters = 2000
# c.Sandbox.notebook_mb = 50
# c.Sandbox.code_mb = 1

# Late work loses nothing unless you choose a penalty.
# c.LateSubmissionPlugin.penalty_method = "zero"
'''


def create_course(root: Path, names: Sequence[str] = ()) -> list[str]:
    """Make a course of every graded lesson, or of those named, and return their names."""
    if taken := [entry for entry in _ENTRIES if (root / entry).exists()]:
        raise InputError(
            f"{root} already has {', '.join(taken)}, and nothing was changed. Name a new folder, "
            "or take new lessons into this course with `olslab-teach update`."
        )
    lessons = [lesson for lesson in catalogue.lessons(names) if lesson.graded]
    if not lessons:
        raise InputError(f"{', '.join(names)} has nothing to grade. Name a lesson with exercises.")
    if usable_root(root).is_file():
        raise InputError(f"{root} is a file. Name a folder for the course.")
    root.mkdir(parents=True, exist_ok=True)
    # Built aside, so that an interrupted run leaves no half of a course.
    with tempfile.TemporaryDirectory(dir=root, prefix=".init-") as aside:
        Path(aside, CONFIG_FILE).write_text(_CONFIG, encoding="utf-8")
        course = Course(Path(aside))
        course.make_gradebook()
        for lesson in lessons:
            files = built_files(lesson)
            generate(course, lesson.name, files)
            remember(course, lesson, files)
        for entry in _ENTRIES:
            Path(aside, entry).rename(root / entry)
    return [lesson.name for lesson in lessons]
