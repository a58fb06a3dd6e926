"""What a student's result in a lesson holds. Every page, file and summary is made from it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from olslab.text import some_of
from olslab_teach.cohort.collecting.filing import Receipt
from olslab_teach.cohort.platforms.worksheet import Worksheet
from olslab_teach.cohort.results.freshness import NotebookResult
from olslab_teach.grading.feedback import Entry
from olslab_teach.grading.gradebook import Marks, Sheet
from olslab_teach.grading.outcome import Outcome


class State(StrEnum):
    GRADED = "graded"
    LATE = "late"
    NEEDS_MARKING = "needs marking"
    NOT_GRADED = "not graded"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    EXCUSED = "excused"


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    email: str = ""
    lms_user_id: str = ""


@dataclass
class StudentResult:
    person: Person
    state: State = State.MISSING
    late: bool = False
    note: str = ""
    receipt: Receipt = field(default_factory=Receipt)
    notebooks: dict[str, NotebookResult] = field(default_factory=dict)
    """What is known of each notebook. Nothing is, for work that has since been replaced."""
    untimed: bool = False
    """Whether it may be late without our knowing."""
    extension: datetime | None = None
    """The student's own due date in UTC, if `student extend` gave one."""

    @property
    def marks(self) -> dict[str, Marks]:
        return {name: found.marks for name, found in self.notebooks.items() if found.marks}

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """Work that plain nbgrader graded has none."""
        return {name: found.outcome for name, found in self.notebooks.items() if found.outcome}

    @property
    def doubts(self) -> list[str]:
        return [doubt for found in self.notebooks.values() for doubt in found.doubts]

    @property
    def score(self) -> float | None:
        return sum(marks.score for marks in self.marks.values()) if self.marks else None

    @property
    def penalty(self) -> float | None:
        return sum(marks.penalty for marks in self.marks.values()) if self.marks else None

    def score_on(self, notebook: str, exercise: Entry) -> float | None:
        """Nothing, while it waits for a person's mark."""
        found = self.notebooks.get(notebook)
        if not found or not found.marks:
            return None
        own = [found.marks.marks.get(name) for name in exercise.points]
        score = sum(mark.score for mark in own if mark)
        return score if score or all(mark and not mark.needs_marking for mark in own) else None


@dataclass
class LessonResults:
    name: str
    sheets: list[Sheet]
    exercises: list[tuple[str, Entry]]
    """Those that carry points, in order, each with its notebook."""
    results: list[StudentResult]
    everyone: list[Person]
    under_way: bool
    """If it is not, `results` has only those who handed it in, and nobody is missing."""
    worksheet: Worksheet | None

    @property
    def max_score(self) -> float:
        return float(sum(sum(sheet.points.values()) for sheet in self.sheets))


def untimed_notice(lesson: LessonResults) -> str:
    if students := [one.person.id for one in lesson.results if one.untimed]:
        return (
            f"The lesson has a due date, but {len(students)} submissions have no time of hand-in, "
            f"so no late penalty was taken ({some_of(students)})."
        )
    return ""
