"""A lesson as a marker sees it: its questions, and each student's answer and mark."""

import hashlib
import json
from dataclasses import dataclass, field

from nbgrader.api import Gradebook

from olslab.errors import InputError
from olslab.tables.columns import quoted
from olslab_teach.cohort.marking.hand_marks import Given, HandMarks
from olslab_teach.cohort.marking.rubrics import Rubric, parse_rubric
from olslab_teach.cohort.marking.values import number
from olslab_teach.cohort.results.reading import read_results
from olslab_teach.cohort.results.student_results import State
from olslab_teach.course import Course
from olslab_teach.grading.assess import answer_digests
from olslab_teach.grading.cells import UnreadableError
from olslab_teach.grading.feedback import Entry, entries
from olslab_teach.grading.outcome import UNREAD
from olslab_teach.grading.submissions import load_job, load_template
from olslab_teach.grading.template import Template
from olslab_teach.sandbox.limits import Limits
from olslab_teach.settings import nearest_advice
from olslab_teach.setup.applying import require_applied

WHOLE = "(all)"
"""In place of an exercise: a whole notebook that cannot be read."""
CHANGED = "The answer has changed since the sheet was written. Write a new sheet to mark it."
_WHOLE_TEXT = (
    "This work cannot be read as a notebook. Open the file yourself, and give one mark for all "
    "of it. The mark counts until readable work is graded."
)


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    notebook: str
    points: float
    cells: tuple[str, ...]
    """The grade ids that carry its mark."""
    answer_cell: str
    """The grade id that carries its comment."""
    text: str = ""
    rubric: Rubric = field(default_factory=Rubric)
    model_answer: str = ""

    @property
    def is_whole(self) -> bool:
        return self.name.endswith(WHOLE)

    @property
    def is_automatic(self) -> bool:
        return not self.is_whole and self.answer_cell not in self.cells


@dataclass(frozen=True)
class Answer:
    text: str
    digest: str
    verdict: str = ""


class Marking:
    """One lesson. Hold the course's lock while it is in use."""

    def __init__(self, course: Course, gradebook: Gradebook, lesson: str) -> None:
        require_applied(course, [lesson])
        self.course, self.lesson = course, lesson
        self._results = read_results(course, gradebook, [lesson])[0]
        self.students = {one.person.id: one for one in self._results.results}
        self.by_number: dict[float | None, list[str]] = {}
        """The students, by the number that a spreadsheet makes of their id."""
        for student in self.students:
            self.by_number.setdefault(number(student), []).append(student)
        self.sheets = {sheet.notebook: sheet for sheet in self._results.sheets}
        self.hand = {name: HandMarks(gradebook, sheet) for name, sheet in self.sheets.items()}
        self._outcomes = {name: sheet.outcomes() for name, sheet in self.sheets.items()}
        self._rescaled = {name.casefold() for name in course.settings().of(lesson).points}
        listed = [self._question(*pair) for pair in self._results.exercises]
        listed += [self._whole(notebook, listed) for notebook in self.sheets]
        self.questions = {question.name: question for question in listed}
        self._copies: dict[tuple[str, str], dict[str, Answer]] = {}
        self._templates: dict[str, Template] = {}

    def question(self, name: str) -> Question:
        """By its name in any letter case, or by the name of its test."""
        for own in self.questions.values():
            if name.casefold() in map(str.casefold, (own.name, own.name + "_test")):
                return self.questions.get(name, own)
        advice = nearest_advice(name, self.questions)
        raise InputError(f"{self.lesson} has no exercise {quoted(name)}. {advice}")

    def given(self, student: str, question: Question) -> Given:
        hand = self.hand[question.notebook]
        found = self.students[student].notebooks.get(question.notebook)
        if found and found.unreadable:
            return Given()  # What the gradebook has is for earlier work.
        return Given(
            hand.share(student, question.cells), hand.comment(student, question.answer_cell)
        )

    def unreadable(self, student: str, notebook: str) -> str:
        """Why the work cannot be read, whether or not it has been given a mark."""
        found = self.students[student].notebooks.get(notebook)
        return (found.unreadable or found.marked_unread) if found else ""

    def answer(self, student: str, question: Question) -> Answer:
        """The answer that a mark would be for. Raises `InputError` if there is none."""
        result, notebook = self.students[student], question.notebook
        if cause := self.unreadable(student, notebook):
            folder = self.course.folder("submitted", self.lesson, student)
            return Answer(f"Unreadable: {cause}. The files are in {folder}.", UNREAD)
        if result.state is State.NOT_GRADED:
            self._require_unchanged(student, question)
        elif notebook not in result.notebooks:
            raise InputError(f"There is no work to mark: its status is {result.state}.")
        if question.is_whole:
            raise InputError("The work is readable now, so give a mark for each exercise.")
        if (student, notebook) not in self._copies:
            self._copies[student, notebook] = self._read_copy(student, notebook)
        return self._copies[student, notebook].get(question.answer_cell, Answer("", ""))

    def _require_unchanged(self, student: str, question: Question) -> None:
        """New points, or a change to another answer, do not affect a mark for this one."""
        sheet, limits = (
            self.sheets[question.notebook],
            Limits.from_settings(self.course.config.Sandbox),
        )
        outcome = self._outcomes[sheet.notebook].get(student)
        if not outcome or outcome.unreadable:
            raise InputError("The work is not graded yet. Run `olslab-teach grade` first.")
        if sheet.notebook not in self._templates:
            self._templates[sheet.notebook] = load_template(self.course, sheet, limits)
        job = load_job(self.course, sheet, self._templates[sheet.notebook], student, limits)
        try:
            now = answer_digests(job)
        except UnreadableError:
            now = {}
        if now.get(question.answer_cell) != outcome.answers.get(question.answer_cell):
            raise InputError(
                "The answer has changed. Run `olslab-teach grade`, and write a new sheet."
            )

    def _read_copy(self, student: str, notebook: str) -> dict[str, Answer]:
        path = self.course.graded_copy(self.lesson, student, notebook)
        try:
            listed = list(entries(json.loads(path.read_bytes())))
        except (OSError, ValueError):
            raise InputError(
                f"{path} is missing or damaged. Run `olslab-teach grade --force`."
            ) from None
        outcome, answers = self._outcomes[notebook].get(student), {}
        for entry in listed:
            text = known = entry.code if entry.written is None else entry.written
            graded = outcome.answers.get(entry.grade_id) if outcome else None
            if graded == "":
                text = known = ""
            elif entry.written is None and not entry.code:  # A task has no cell of its own.
                text, known = f"The work is in {path}.", graded or ""
            answers[entry.grade_id] = Answer(
                text.strip(),
                hashlib.sha256(known.encode(errors="replace")).hexdigest()[:16],
                " ".join(verdict.message for verdict in entry.verdicts),
            )
        return answers

    def _name(self, notebook: str, exercise: str) -> str:
        return exercise if len(self.sheets) == 1 else f"{notebook}/{exercise}"

    def _question(self, notebook: str, entry: Entry) -> Question:
        points, rescaled = sum(entry.points.values()), entry.grade_id.casefold() in self._rescaled
        return Question(
            self._name(notebook, entry.grade_id),
            notebook,
            points,
            tuple(entry.points),
            entry.grade_id,
            entry.question.strip() or entry.title,
            parse_rubric(entry.rubric, points, rescaled=rescaled),
            entry.written or entry.code,
        )

    def _whole(self, notebook: str, questions: list[Question]) -> Question:
        points = self.sheets[notebook].points
        cells = (own.answer_cell for own in questions if own.notebook == notebook)
        first = next(filter(self.hand[notebook].takes_comment, cells), "")
        name = self._name(notebook, WHOLE)
        return Question(name, notebook, sum(points.values()), tuple(points), first, _WHOLE_TEXT)
