"""Each student's feedback page, for the state that their work is in today."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from olslab_teach import cache
from olslab_teach.cohort.results.student_results import LessonResults, State, StudentResult
from olslab_teach.course import Course, write_whole
from olslab_teach.grading.feedback import feedback_page, ungraded_page
from olslab_teach.stamps import Stamps


def page_of(course: Course, lesson: str, notebook: str, result: StudentResult) -> str:
    """Empty, if there is nothing to say of this notebook."""
    student, found = result.person.id, result.notebooks.get(notebook)
    graded = course.graded_copy(lesson, student, notebook)
    if result.state is State.EXCUSED:
        return ungraded_page(notebook, student, waiting="you are excused from this lesson")
    if result.state in (State.MISSING, State.NOT_GRADED):
        return ungraded_page(notebook, student, waiting=result.note) if result.note else ""
    if found and found.unreadable:
        return ungraded_page(notebook, student, unreadable=found.unreadable)
    if found and found.marked_unread:
        return ungraded_page(notebook, student, unreadable=found.marked_unread, marks=found.marks)
    if found and found.marks and graded.is_file():
        return feedback_page(json.loads(graded.read_bytes()), found.marks, notebook, student)
    return ""


def written_pages(course: Course, lesson: str, result: StudentResult) -> dict[str, bytes]:
    """By file name, the pages to return, once `write_pages` has run."""
    if result.state in (State.MISSING, State.NOT_GRADED):
        return {}
    paths = [_path(course, lesson, notebook, result.person.id) for notebook in result.notebooks]
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def write_pages(course: Course, lesson: LessonResults) -> Stamps:
    """No page is left that shows earlier work or earlier marks. Returns the files' stamps."""
    name, everything = f"pages-{lesson.name}", Stamps()
    made = cache.recall(course.root, name) or {}
    for result in lesson.results:
        student = result.person.id
        for notebook in (sheet.notebook for sheet in lesson.sheets):
            facts, key = _facts(notebook, result), f"{student}/{notebook}"
            earlier, kept = made.get(key, ("", {}))
            if facts != earlier or not (stamps := Stamps(kept)).hold():
                stamps = _write_page(course, lesson.name, notebook, result)
            made[key] = facts, stamps
            everything |= stamps
            if _path(course, lesson.name, notebook, student).exists():
                copies = course.copy_exchange_files(lesson.name, student, "feedback")
                for path, data in copies.items():
                    everything.add(path, written=data)
    cache.keep(course.root, name, made)
    return everything


def _facts(notebook: str, result: StudentResult) -> str:
    """A digest of all that a page is made from, apart from the graded copy."""
    found = result.notebooks.get(notebook)
    shown = result.state, result.note, [*result.notebooks], found and replace(found, outcome=None)
    return hashlib.sha256(ascii(shown).encode()).hexdigest()


def _write_page(course: Course, lesson: str, notebook: str, result: StudentResult) -> Stamps:
    stamps, path = Stamps(), _path(course, lesson, notebook, result.person.id)
    stamps.add(course.graded_copy(lesson, result.person.id, notebook))
    page = page_of(course, lesson, notebook, result).encode(errors="replace")
    if page and (result.notebooks or path.exists()):
        write_whole(path, page)
        stamps.add(path, written=page)
    else:
        path.unlink(missing_ok=True)
        stamps.add(path)
    return stamps


def _path(course: Course, lesson: str, notebook: str, student: str) -> Path:
    return course.folder("feedback", lesson, student) / f"{notebook}.html"
