"""The feedback page: each answer, its marks, the named mistake and the marker's comment."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from nbformat import from_dict
from nbgrader.utils import compute_checksum

from olslab.checking.verdict import Status, Verdict
from olslab.keys import KEY_CELL
from olslab_teach.grading.autograded import Json
from olslab_teach.grading.gradebook import Mark, Marks
from olslab_teach.grading.markup import inert_html, teachers_html

_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, auto_reload=False
)
_PAGES.filters["learners"] = lambda text: Markup(inert_html(text))
_PAGES.filters["teachers"] = lru_cache(maxsize=64)(lambda text: Markup(teachers_html(text)))
_NOT_RIGHT = (Status.WRONG, Status.PARTLY)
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
    is_tested: bool = False
    mark: Mark = field(default_factory=lambda: Mark(0.0, False))


def entries(notebook: Json) -> Iterator[Entry]:
    """The exercises of an autograded or a source notebook."""
    section = title = last_text = ""
    entry: Entry | None = None
    for cell in notebook["cells"]:
        roles, ours = cell["metadata"].get("nbgrader", {}), cell["metadata"].get("olslab", {})
        text, name = "".join(cell["source"]), roles.get("grade_id", "")
        if roles.get("solution") or roles.get("task") or (roles.get("grade") and not entry):
            if entry:
                yield entry
            entry = Entry(name, title or ("Your key" if name == KEY_CELL else name), section)
            title = ""
            if cell["cell_type"] != "code":
                asked = last_text if roles.get("solution") else text
                entry.question, entry.rubric = _question_and_rubric(asked)
                if "text" in ours and roles.get("solution"):
                    entry.written = ours["text"]
                elif roles.get("solution"):
                    entry.written = text if _is_edited(cell) else ""
            elif roles.get("solution"):
                entry.code = text
        elif cell["cell_type"] == "markdown" and not ours.get("by_learner"):
            last_text = text
            for level, heading in _headings(text):
                section, title = (section, heading) if len(level) == 3 else (heading, "")
        if entry and (roles.get("grade") or roles.get("task")):
            entry.points[name] = float(roles["points"])
            entry.code = ours.get("code") or entry.code
            entry.is_tested |= cell["cell_type"] == "code" and not roles.get("solution")
            if verdict := ours.get("verdict"):
                entry.verdicts.append(Verdict(**verdict | {"status": Status(verdict["status"])}))
            else:
                entry.verdicts += list(_announced(cell))[-1:]
    if entry:
        yield entry


def feedback_page(
    notebook: Json,
    marks: Marks,
    lesson: str,
    student: str = "",
    *,
    solutions: Mapping[str, str] | None = None,
) -> str:
    """No test's code is on the page. Only with `solutions`, by grade id, are the rubrics there."""
    shown = list(entries(notebook))
    for entry in shown:
        own = [marks.marks[name] for name in entry.points if name in marks.marks]
        entry.mark = Mark(
            sum(mark.score for mark in own),
            any(mark.needs_marking for mark in own),
            any(mark.by_hand for mark in own),
        )
        entry.comment = marks.comments.get(entry.grade_id, "")
        if entry.is_tested and (entry.mark.by_hand or not entry.verdicts):
            entry.verdicts = [_following_the_mark(entry)]
    return _PAGES.get_template("feedback.html").render(
        lesson=lesson,
        student=student,
        entries=shown,
        marks=marks,
        most=sum(sum(entry.points.values()) for entry in shown),
        rubrics=solutions is not None,
        solutions=solutions or {},
    )


def ungraded_page(
    lesson: str,
    student: str,
    *,
    unreadable: str = "",
    waiting: str = "",
    marks: Marks | None = None,
) -> str:
    """Give one of the two reasons. Unreadable work may have `marks` from a marker."""
    return _PAGES.get_template("feedback.html").render(
        lesson=lesson, student=student, unreadable=unreadable, waiting=waiting, marks=marks
    )


# Every student's notebook has the same text.
@lru_cache(maxsize=512)
def _headings(text: str) -> tuple[tuple[str, str], ...]:
    return tuple(_HEADING.findall(_RUBRIC.sub("", text)))


@lru_cache(maxsize=64)
def _question_and_rubric(text: str) -> tuple[str, str]:
    return _HEADING.sub("", _RUBRIC.sub("", text)), "\n".join(_RUBRIC.findall(text))


def _following_the_mark(entry: Entry) -> Verdict:
    """For a mark that no verdict of the grader stands behind."""
    score, most = entry.mark.score, sum(entry.points.values())
    status = Status.RIGHT if score >= most else Status.PARTLY if score > 0 else Status.WRONG
    if not entry.mark.by_hand:
        return Verdict(status, f"The tests give {score:g} of {most:g} points.")
    found = [own for own in entry.verdicts if own.status in _NOT_RIGHT and score < most]
    lines = ["A marker set this mark.", *(f"The tests found: {own.message}" for own in found)]
    return Verdict(status, "\n".join(lines), [row for own in found for row in own.evidence])


def _announced(cell: Json) -> Iterator[Verdict]:
    """The verdict that a hidden test displayed, in a notebook that plain nbgrader graded."""
    for output in cell.get("outputs", []):
        status = str(output.get("metadata", {}).get("olslab", {}).get("status")).upper()
        if status in Status.__members__:
            text = "".join(output["data"]["text/plain"])
            yield Verdict(Status[status], text.partition(". ")[2])


def _is_edited(cell: Json) -> bool:
    """For a notebook that plain nbgrader graded."""
    node = from_dict(cell | {"source": "".join(cell["source"])})
    return bool(compute_checksum(node) != node.metadata.nbgrader.get("checksum"))
