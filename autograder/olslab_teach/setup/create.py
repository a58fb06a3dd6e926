"""`olslab-teach init`: makes a standard nbgrader course."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from olslab.errors import InputError
from olslab_teach import catalogue
from olslab_teach.configuration import CONFIG_FILE, NEW_CONFIG
from olslab_teach.course import Course, usable_root, write_whole
from olslab_teach.settings import NEW_SETTINGS, SETTINGS_FILE, read_settings, without_due_dates
from olslab_teach.setup.applying import finish_applying, with_settings
from olslab_teach.setup.built import RECORD, built_files, last_built, remember
from olslab_teach.setup.generate import files_in, generate

_ENTRIES = ("source", "release", RECORD, "gradebook.db", CONFIG_FILE)


def create_course(root: Path, names: Sequence[str] = (), like: Course | None = None) -> list[str]:
    """Make a course, and return its lessons: those named, or `like`'s, or every graded one."""
    copied = _inherited(like) if like else {}
    if taken := [entry for entry in (*_ENTRIES, *copied) if (root / entry).exists()]:
        raise InputError(
            f"{root} already has {', '.join(taken)}, and nothing was changed. Name a new folder, "
            "or take new lessons into this course with `olslab-teach update`."
        )
    lessons = catalogue.lessons(names, like.root if like else None)
    wanted = like.lessons() if like and not names else [one.name for one in lessons if one.graded]
    if not wanted:
        raise InputError(f"{', '.join(names)} has nothing to grade. Name a lesson with exercises.")
    if usable_root(root).is_file():
        raise InputError(f"{root} is a file. Name a folder for the course.")
    root.mkdir(parents=True, exist_ok=True)
    # Built aside, so that an interrupted run leaves no half of a course.
    # Windows cannot delete a gradebook that an error left open, and that would hide the error.
    with tempfile.TemporaryDirectory(
        dir=root, prefix=".init-", ignore_cleanup_errors=True
    ) as aside:
        start = {CONFIG_FILE: NEW_CONFIG.encode()}
        if (root / SETTINGS_FILE).is_file():  # The instructor wrote it first.
            start[SETTINGS_FILE] = (root / SETTINGS_FILE).read_bytes()
        elif not like:
            start[SETTINGS_FILE] = NEW_SETTINGS.encode()
        for name, data in (start | copied).items():
            write_whole(Path(aside, name), data)
        course = Course(Path(aside))
        if like and course.layout.db_url == like.layout.db_url:
            raise InputError(
                f"{CONFIG_FILE} names a gradebook outside {like.root}, and two cohorts must not "
                "share it. Remove `db_url` there, or make the course without --like."
            )
        course.make_gradebook()
        _add_lessons(course, wanted, like)
        for entry in {*_ENTRIES, SETTINGS_FILE, *(Path(name).parts[0] for name in copied)}:
            if Path(aside, entry).exists() and not (root / entry).is_file():
                _move(Path(aside, entry), root / entry)
    return wanted


def _inherited(old: Course) -> dict[str, bytes]:
    """The settings and the course's own lessons. The old cohort's due dates are left out."""
    files = {
        f"{folder}/{name}": data
        for folder in ("solutions", "exercises")
        for name, data in files_in(old.root / folder).items()
    }
    for name in (name for name in (CONFIG_FILE, SETTINGS_FILE) if (old.root / name).exists()):
        files[name] = (old.root / name).read_bytes()
    if SETTINGS_FILE in files:
        old.settings()  # For its error, if the file has one.
        files[SETTINGS_FILE] = without_due_dates(files[SETTINGS_FILE].decode("utf-8-sig")).encode()
    return files


def _add_lessons(course: Course, names: Sequence[str], like: Course | None) -> None:
    ours = {lesson.name: lesson for lesson in catalogue.lessons((), course.root)}
    settings = read_settings(course.root, sorted({*ours, *(like.lessons() if like else ())}))
    for name in names:
        # Data files, and ordinary nbgrader assignments, are only in `source/`.
        files = files_in(like.folder("source", name)) if like else {}
        if like:
            files = {
                own: data for own, data in files.items() if own not in last_built(like, name)[0]
            }
        if name in ours:
            lesson = with_settings(ours[name], settings.of(name))
            made = built_files(lesson)
            generate(course, name, files | made)
            remember(course, lesson, made)
        else:
            generate(course, name, files)
        finish_applying(course, name, settings.of(name))


def _move(made: Path, place: Path) -> None:
    """Into a folder that is there already, such as the instructor's `solutions/`, file by file."""
    if place.is_dir():
        for entry in made.iterdir():
            _move(entry, place / entry.name)
    else:
        made.rename(place)
