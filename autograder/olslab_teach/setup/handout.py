"""`olslab-teach handout`: what learners get, as a zip that pip can install."""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path

import olslab
from olslab.errors import InputError
from olslab.lessons import COURSE, GUIDES
from olslab_teach import catalogue
from olslab_teach.course import Course, write_whole
from olslab_teach.setup.applying import require_applied
from olslab_teach.setup.generate import files_in, restore_release

_TOP = "olslab-handout"
_FOR_TEACHING_ONLY = {
    "alembic",
    "filelock",
    "jupytext",
    "landlockpy",
    "latex2mathml",
    "mdit-py-plugins",
    "nbgrader",
    "pathvalidate",
    "platformdirs",
    "pyyaml",
    "seccompy",
    "sqlalchemy",
    "tomlkit",
}
_PROJECT = """\
[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"

[project]
name = "olslab"
version = "{version}+handout"
requires-python = "{python}"
dependencies = {dependencies}

[project.scripts]
olslab = "olslab.cli:main"

[tool.hatch.build.targets.wheel]
ignore-vcs = true
only-include = ["helpers/olslab", "course"]
sources = {{ helpers = "", course = "olslab/course" }}
"""
_NOTE = """\
# Linear regression with olslab

{lessons}

You need Python {python} or later. Unzip this file, open a terminal in the folder `{top}`, and run:

    python3 -m venv .venv
    .venv/bin/pip install .
    .venv/bin/olslab start

On Windows:

    py -m venv .venv
    .venv\\Scripts\\pip install .
    .venv\\Scripts\\olslab start

The last command copies the lessons to the folder `my-course` and opens them in JupyterLab. Run it
again whenever you come back: it refreshes corrected files, and never overwrites your work.

The cell under each exercise checks your answer. To hand in a lesson, save it and upload its
`.ipynb` file from `my-course`.

If you have an earlier handout, stay in its folder: give `pip install` this zip file in place of
the dot, and start again. The new lessons appear beside your work.

## In VS Code

1. Run the commands above, but add `--copy-only` to the last one.
2. Install VS Code's Python and Jupyter extensions, and open the folder `{top}`.
3. Open a lesson in `my-course`. Click **Select Kernel**, and choose the Python environment `.venv`.

## In Google Colab

1. Unzip this file. In Colab, choose **File → Upload notebook**, and take a lesson from the folder
   `course`.
2. Open **Files** in Colab's side bar, and upload the zip file itself.
3. Add a code cell at the top of the lesson, and run it. Use the name of your zip file:

       %pip install --no-deps {top}.zip
       !olslab start . --copy-only

4. To hand in the lesson, choose **File → Download → Download .ipynb**.

Colab keeps your notebook, but it deletes uploaded files when its runtime ends. Repeat steps 2 and 3
for each lesson, and whenever you see `No module named 'olslab'`.
"""


def write_handout(course: Course, lessons: Sequence[str], output: Path) -> list[str]:
    """Pack the lessons named, or else all of them, and return what to tell the instructor."""
    if output.suffix.lower() != ".zip" or output.is_dir():
        raise InputError(f"The handout is a zip file, such as handout.zip, and {output} is not.")
    with course.locked():
        taught = course.lessons()
        reading = [lesson.name for lesson in catalogue.lessons() if not lesson.graded]
        known = sorted({*taught, *filter(lambda name: _shipped(name).exists(), reading)})
        chosen = sorted({catalogue.match_lesson(name, known) for name in lessons}) or known
        require_applied(course, [own for own in chosen if own in taught])
        said = [line for own in chosen if own in taught for line in restore_release(course, own)]
        files = learners_project(chosen)
        for lesson in chosen:
            for name, data in _released(course, lesson, lesson in taught).items():
                if name not in GUIDES and files.setdefault(f"course/{name}", data) != data:
                    raise InputError(
                        f"Learners keep all lessons in one folder, and {lesson} has a {name} "
                        "that differs from another lesson's. Rename one of them."
                    )
    write_whole(output, zipped(files))
    return [*said, f"Wrote {output}, with {', '.join(chosen)}."]


def learners_project(lessons: Sequence[str]) -> dict[str, bytes]:
    """All of a handout but the lessons' own files."""
    guides = {f"course/{name}": (COURSE / name).read_bytes() for name in GUIDES}
    return _about(lessons) | dict(_package()) | guides


def zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(f"{_TOP}/{name}", data)
    return packed.getvalue()


def _shipped(lesson: str) -> Path:
    return COURSE / f"{lesson}.ipynb"


def _released(course: Course, lesson: str, taught: bool) -> dict[str, bytes]:
    if not taught:
        return {_shipped(lesson).name: _shipped(lesson).read_bytes()}
    files = files_in(course.folder("release", lesson))
    if not any(name.endswith(".ipynb") for name in files):
        raise InputError(
            f"{lesson} has no notebook in release/. Run `olslab-teach update`, "
            "or Generate in formgrader, or name the other lessons."
        )
    return files


def _package() -> Iterator[tuple[str, bytes]]:
    """With every lesson's figures and checks, so that a later handout breaks no earlier lesson."""
    for name, data in files_in(Path(olslab.__file__).parent).items():
        if not name.startswith("course/"):  # Once installed, the package holds every lesson.
            yield f"helpers/olslab/{name}", data


def _about(lessons: Sequence[str]) -> dict[str, bytes]:
    installed = distribution("olslab")
    python = installed.metadata["Requires-Python"]
    needed = [
        requirement
        for requirement in installed.requires or []
        if "extra ==" not in requirement
        and re.split(r"[^\w.-]", requirement)[0].lower() not in _FOR_TEACHING_ONLY
    ]
    listed = "\n".join(f"- {lesson}" for lesson in lessons)
    texts = {
        "README.md": _NOTE.format(lessons=listed, python=python.removeprefix(">="), top=_TOP),
        "LICENSE": installed.read_text("licenses/LICENSE") or "",
        "pyproject.toml": _PROJECT.format(
            version=installed.version, python=python, dependencies=json.dumps(needed, indent=4)
        ),
    }
    return {name: text.encode() for name, text in texts.items()}
