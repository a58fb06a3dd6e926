"""Finds the learners' notebooks, and copies them to a working folder."""

import shutil
from pathlib import Path

from olslab.errors import InputError
from olslab.files import replacing


def shipped(package: Path, name: str) -> Path:
    """A folder of lessons: inside the package once installed, at the top of a checkout."""
    return package / name if (package / name).is_dir() else package.parents[1] / name


COURSE = shipped(Path(__file__).parent, "course")


def copy_lessons(folder: Path) -> list[Path]:
    """Copy what `folder` lacks, and return the new notebooks. No learner's file is overwritten."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder to work in.")
    copies = []
    for original in sorted(path for path in COURSE.rglob("*") if path.is_file()):
        name = original.relative_to(COURSE)
        copy = folder / name
        if any(part.startswith((".", "__")) for part in name.parts):
            continue
        # Practice data is the instructor's, and must follow their corrections.
        if name.match("practice/*.json") or not (copy.exists() or copy.is_symlink()):
            with replacing(copy) as partial:
                shutil.copyfile(original, partial)
            copies.append(copy)
    return [copy for copy in copies if copy.suffix == ".ipynb"]
