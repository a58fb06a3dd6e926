"""The feedback page: each answer, its marks, the named mistake and the marker's comment."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from nbformat import from_dict
from nbgrader.utils import compute_checksum

from olslab.checking.verdict import Status, Verdict
from olslab.keys import KEY_CELL
from olslab_teach.course import Course, write_whole
from olslab_teach.grading.autograded import Json
from olslab_teach.grading.gradebook import Mark, Marks, Sheet
from olslab_teach.grading.markup import inert_html
from olslab_teach.grading.outcome import Outcome

_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, auto_reload=False
)
_HEADING = re.compile(r"^(#{1,3}) (.+)$", re.MULTILINE)
_RUBRIC = re.compile(
    r"^[^\n]*BEGIN MARK SCHEME[^\n]*$(.*?)^[^\n]*END MARK SCHEME[^\n]*$", re.M | re.S
)


@dataclass
class Entry:
    """An exercise as the page shows it."""

    grade_id: str
    title: str
    section: str
    """The part of the lesson that teaches it."""
    code: str = ""
    question: str = ""
    rubric: str = ""
    written: str | None = None
    comment: str = ""
    points: dict[str, float] = field(default_factory=dict)
    """By the grade id of each of its graded cells."""
    verdicts: list[Verdict] = field(default_factory=list)


def entries(notebook: Json) -> Iterator[Entry]:
    """The exercises of an autograded or a source notebook."""
    section = title = last_text = ""
    entry: Entry | None = None
    for cell in notebook["cells"]:
        roles, ours = (cell["metadata"].get(name, {}) for name in ("nbgrader", "olslab"))
        text, name = "".join(cell["source"]), roles.get("grade_id", "")
        if roles.get("solution") or roles.get("task") or (roles.get("grade") and not entry):
            if entry:
                yield entry
            entry = Entry(name, title or ("Your key" if name == KEY_CELL else name), section)
            title = ""
            if cell["cell_type"] != "code":
                asked = last_text if roles.get("solution") else text
                entry.question = _HEADING.sub("", _RUBRIC.sub("", asked))
                entry.rubric = "\n".join(_RUBRIC.findall(asked))
                if roles.get("solution"):
                    entry.written = ours.get("text", text if _is_edited(cell) else "")
            elif roles.get("solution"):
                entry.code = text
        elif cell["cell_type"] == "markdown" and not ours.get("by_learner"):
            last_text = text
            for level, heading in _HEADING.findall(_RUBRIC.sub("", text)):
                section, title = (section, heading) if len(level) == 3 else (heading, "")
        if entry and (roles.get("grade") or roles.get("task")):
            entry.points[name] = float(roles["points"])
            entry.code = ours.get("code") or entry.code
            if verdict := ours.get("verdict"):
                entry.verdicts.append(Verdict(**verdict | {"status": Status(verdict["status"])}))
    if entry:
        yield entry


def feedback_page(
    notebook: Json, marks: Marks, lesson: str, student: str = "", *, rubrics: bool = False
) -> str:
    """No test's code is on the page, and a rubric only if `rubrics` is set."""
    shown = list(entries(notebook))
    for entry in shown:
        entry.comment = marks.comments.get(entry.grade_id, "")
    return _PAGES.get_template("feedback.html").render(
        lesson=lesson,
        student=student,
        entries=shown,
        marks=marks,
        mark_of=lambda entry: _total(
            [marks.marks[name] for name in entry.points if name in marks.marks]
        ),
        most=sum(sum(entry.points.values()) for entry in shown),
        rubrics=rubrics,
        markdown=_markdown,
    )


def write_feedback(
    course: Course, sheet: Sheet, marks: dict[str, Marks], outcomes: dict[str, Outcome]
) -> None:
    """Write the page of each student whom we graded, from the marks and comments of today."""
    for student in sorted(outcomes):
        graded = course.folder("autograded", sheet.lesson, student) / f"{sheet.notebook}.ipynb"
        if reason := outcomes[student].unreadable:
            template = _PAGES.get_template("feedback.html")
            page = template.render(lesson=sheet.notebook, student=student, unreadable=reason)
        elif student in marks and graded.exists():
            notebook = json.loads(graded.read_bytes())
            page = feedback_page(notebook, marks[student], sheet.notebook, student)
        else:
            continue
        folder = course.folder("feedback", sheet.lesson, student)
        write_whole(folder / f"{sheet.notebook}.html", page.encode(errors="replace"))
        course.copy_exchange_files(sheet.lesson, student, "feedback")


def _is_edited(cell: Json) -> bool:
    """For a notebook that plain nbgrader graded."""
    node = from_dict(cell | {"source": "".join(cell["source"])})
    return bool(compute_checksum(node) != node.metadata.nbgrader.get("checksum"))


def _total(marks: list[Mark]) -> Mark:
    return Mark(sum(mark.score for mark in marks), any(mark.needs_marking for mark in marks))


@lru_cache(maxsize=64)
def _markdown(text: str) -> Markup:
    return Markup(inert_html(text))
