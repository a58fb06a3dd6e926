"""Finds the learners' notebooks, and copies them to a working folder."""

import shutil
from pathlib import Path

from olslab.errors import InputError


def shipped(package: Path, name: str) -> Path:
    """A folder of lessons: inside the package once installed, at the top of a checkout."""
    return package / name if (package / name).is_dir() else package.parents[1] / name


COURSE = shipped(Path(__file__).parent, "course")


def copy_lessons(folder: Path) -> list[Path]:
    """Copy each lesson that `folder` lacks, and return the copies. Nothing is overwritten."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder to work in.")
    copies = []
    for original in sorted([*COURSE.glob("*.ipynb"), *COURSE.glob("practice/*.json")]):
        copy = folder / original.relative_to(COURSE)
        if not copy.exists() and not copy.is_symlink():
            copy.parent.mkdir(parents=True, exist_ok=True)
            # Under its real name only once whole: a later run would keep half a lesson.
            partial = copy.with_name(f".{copy.name}.part")
            shutil.copyfile(original, partial)
            copies.append(partial.replace(copy))
    return [copy for copy in copies if copy.suffix == ".ipynb"]
