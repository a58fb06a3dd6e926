"""Reads and writes marks in nbgrader's gradebook, many students to a query or a transaction."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sql
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from olslab_teach.grading.outcome import UNREAD, Outcome

_OUTCOMES = sql.Table(
    "olslab_outcome",
    sql.MetaData(),
    sql.Column("lesson", sql.String(128), primary_key=True),
    sql.Column("notebook", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("outcome", sql.Text, nullable=False),
)
_STUDENTS, _SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__
_NOTEBOOKS, _GRADES = api.SubmittedNotebook.__table__, api.Grade.__table__
_COMMENTS = api.Comment.__table__
_SUBMITTED = _NOTEBOOKS.join(_SUBMISSIONS)
LOWERED = "no answer has changed, but grading again lowered this mark"


class Mark(NamedTuple):
    score: float
    needs_marking: bool
    by_hand: bool = False


@dataclass
class Marks:
    """One student's marks on one notebook, by grade id, as they stand."""

    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    has_time: bool = False
    seconds_late: float = 0.0
    penalty: float = 0.0

    @property
    def before_penalty(self) -> float:
        return sum(mark.score for mark in self.marks.values())

    @property
    def score(self) -> float:
        return max(0.0, self.before_penalty - self.penalty)

    @property
    def needs_marking(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.needs_marking]


class Record(NamedTuple):
    student: str
    timestamp: datetime | None
    outcome: Outcome
    marked: dict[str, str]
    """`Outcome.answers` of the work that plain nbgrader graded earlier, if it did."""


class Sheet:
    """The gradebook's part for one notebook of one lesson."""

    def __init__(self, gradebook: api.Gradebook, lesson: str, notebook: str) -> None:
        self.lesson, self.notebook = lesson, notebook
        self._db = gradebook.db
        _OUTCOMES.create(self._db.connection(), checkfirst=True)
        entry = gradebook.find_notebook(notebook, lesson)
        self._id, self._lesson_id, self._due = (
            entry.id,
            entry.assignment_id,
            entry.assignment.duedate,
        )
        self._cells = {
            sibling.id: {
                _GRADES: {cell.id: cell.name for cell in sibling.grade_cells + sibling.task_cells},
                _COMMENTS: {
                    cell.id: cell.name for cell in sibling.solution_cells + sibling.task_cells
                },
            }
            for sibling in entry.assignment.notebooks
        }
        self.points = {cell.name: cell.max_score for cell in entry.grade_cells + entry.task_cells}
        self._mine = (_OUTCOMES.c.lesson == lesson) & (_OUTCOMES.c.notebook == notebook)

    def outcomes(self, only: str = "") -> dict[str, Outcome]:
        """By student. A notebook that plain nbgrader graded has none."""
        query = sql.select(_OUTCOMES).where(self._mine)
        rows = self._db.execute(query.where(_OUTCOMES.c.student == only) if only else query)
        return {row.student: Outcome.from_json(row.outcome) for row in rows}

    def marks(self, only: str = "") -> dict[str, Marks]:
        """By student, for all who have a submission in the gradebook, or for `only` one."""
        found: dict[str, Marks] = defaultdict(Marks)
        times, outdated = (_SUBMISSIONS.c.timestamp, _SUBMISSIONS.c.extension), set()
        for row in self._db.execute(self._submitted(only, _NOTEBOOKS, *times)):
            marks = found[row.student_id]
            marks.penalty, marks.has_time = row.late_submission_penalty or 0.0, bool(row.timestamp)
            if row.timestamp and self._due:
                due = self._due + row.extension if row.extension else self._due
                marks.seconds_late = max(0.0, (row.timestamp - due).total_seconds())
        for name, row in self.rows(_GRADES, only):
            by_hand = _is_by_hand(row)
            # As `_regrade` leaves a mark or a comment that was given to an earlier answer.
            if row.needs_manual_grade and row.flagged:
                outdated.add((row.student_id, name.removesuffix("_test")))
                by_hand = False
            score = row.manual_score if by_hand and row.manual_score is not None else row.auto_score
            score = 0.0 if score is None else score + by_hand * (row.extra_credit or 0.0)
            found[row.student_id].marks[name] = Mark(score, row.needs_manual_grade, by_hand)
        for name, row in self.rows(_COMMENTS, only):
            if row.manual_comment and (row.student_id, name) not in outdated:
                found[row.student_id].comments[name] = row.manual_comment
        return dict(found)

    def rows(self, table: sql.Table, only: str = "") -> Iterator[tuple[str, Any]]:
        """Every student's grades or comments, each with its cell's name.

        It asks for a cell at a time, because nbgrader's index starts with the cell.
        """
        query = self._submitted(only, _NOTEBOOKS.c.flagged, table).join(table)
        for cell, name in self._cells[self._id][table].items():
            for row in self._db.execute(query.where(table.c.cell_id == cell)).all():
                yield name, row

    def graded_students(self) -> set[str]:
        """All who have a submission in the gradebook."""
        return set(self._db.scalars(self._submitted("")))

    def record(self, entries: Iterable[Record]) -> None:
        """Enter each student's outcome, all or none. Manual marks and comments are kept."""
        try:
            for entry in entries:
                self._record(*entry)
            self._db.commit()
        except BaseException:
            self._db.rollback()
            raise

    def open_unreadable(self, student: str, timestamp: datetime | None, cause: str) -> None:
        """Let unreadable work take hand marks; each exercise starts at 0. The caller commits."""
        outcome = self.outcomes(student).get(student, Outcome())
        if not outcome.is_marked_unread:
            scores: dict[str, float | None] = dict.fromkeys(self.points, 0.0)
            zeros = Outcome(scores=scores, answers=dict.fromkeys(self.points, UNREAD))
            self._record(student, timestamp, zeros, dict.fromkeys(self.points, ""))
            self._record(student, timestamp, Outcome(outcome.fingerprint, unreadable=cause), {})

    def close_unreadable(self, student: str) -> None:
        """Undo `open_unreadable`, so that the work has no score again. The caller commits."""
        outcome = self.outcomes(student)[student]
        outcome.answers = {}
        theirs = _OUTCOMES.update().where(self._mine, _OUTCOMES.c.student == student)
        self._db.execute(theirs, {"outcome": outcome.to_json()})

    def extend(self, due_dates: Mapping[str, datetime]) -> None:
        """Give students their own due dates, unless they have later ones. The caller commits."""
        for student, due in due_dates.items() if self._due else ():
            extension, column = due - self._due, _SUBMISSIONS.c.extension
            theirs = _SUBMISSIONS.update().where(
                _SUBMISSIONS.c.assignment_id == self._lesson_id,
                _SUBMISSIONS.c.student_id == student,
                column.is_(None) | (column < extension),
            )
            if due > self._due:
                self._db.execute(theirs, {"extension": extension})

    def rename(self, old: str, new: str) -> None:
        """Move a student's outcome to another id. The caller commits."""
        self._db.execute(_OUTCOMES.delete().where(self._mine, _OUTCOMES.c.student == new))
        theirs = _OUTCOMES.update().where(self._mine, _OUTCOMES.c.student == old)
        self._db.execute(theirs, {"student": new})

    def settle_penalties(self, config: Config, only: str = "") -> dict[str, Marks]:
        """Apply nbgrader's late plugin to the marks and extensions of today, and return `marks`."""
        penalties = AssignLatePenalties(config=config, log=logging.Logger("late", logging.ERROR))
        penalties.init_plugin()
        everyone = self.marks(only)
        for student, marks in everyone.items():
            penalty = 0.0
            if marks.seconds_late:
                asked = penalties.plugin_inst.late_submission_penalty(
                    student, marks.before_penalty, marks.seconds_late
                )
                penalty = min(max(asked or 0.0, 0.0), marks.before_penalty)
            if penalty != marks.penalty:
                marks.penalty = penalty
                self._update(
                    _NOTEBOOKS, self._find(student), late_submission_penalty=penalty or None
                )
        self._db.commit()
        return everyone

    def _record(
        self, student: str, timestamp: datetime | None, outcome: Outcome, marked: dict[str, str]
    ) -> None:
        if not self._db.scalar(sql.select(_STUDENTS.c.id).where(_STUDENTS.c.id == student)):
            self._db.execute(_STUDENTS.insert(), {"id": student})
        theirs = self._mine & (_OUTCOMES.c.student == student)
        stored = self._db.scalar(sql.select(_OUTCOMES.c.outcome).where(theirs))
        earlier = Outcome.from_json(stored).answers if stored else marked
        if outcome.unreadable:
            outcome.answers = earlier  # For comparing the next readable one with what was marked.
        elif notebook := self._find(student):
            if UNREAD in earlier.values():
                self._withdraw_unread_marks(notebook, outcome)
            self._regrade(notebook, outcome, earlier)
            submission = sql.select(_NOTEBOOKS.c.assignment_id).where(_NOTEBOOKS.c.id == notebook)
            self._update(_SUBMISSIONS, self._db.scalar(submission), timestamp=timestamp)
        else:
            self._add(student, timestamp, outcome)
        if stored:
            self._db.execute(_OUTCOMES.delete().where(theirs))
        row = {"lesson": self.lesson, "notebook": self.notebook, "student": student}
        self._db.execute(_OUTCOMES.insert(), row | {"outcome": outcome.to_json()})

    def _add(self, student: str, timestamp: datetime | None, outcome: Outcome) -> None:
        """As `Gradebook.add_submission`, with the scores already in."""
        submission = {"id": api.new_uuid(), "assignment_id": self._lesson_id, "student_id": student}
        self._db.execute(_SUBMISSIONS.insert(), submission | {"timestamp": timestamp})
        for notebook, cells in self._cells.items():
            own = {"id": api.new_uuid(), "assignment_id": submission["id"], "notebook_id": notebook}
            self._db.execute(_NOTEBOOKS.insert(), own)
            known = outcome if notebook == self._id else Outcome()
            for table, automatic in ((_GRADES, _automatic_grade), (_COMMENTS, _automatic_comment)):
                rows = [
                    {"notebook_id": own["id"], "cell_id": cell, **automatic(known, name)}
                    for cell, name in cells[table].items()
                ]
                if rows:
                    self._db.execute(table.insert(), rows)

    def _withdraw_unread_marks(self, notebook: str, outcome: Outcome) -> None:
        """A mark for unreadable work says nothing about the answers that can now be read."""
        total, cells, withdrawn = 0.0, self._cells[self._id], set()
        for row in self._cell_rows(_GRADES, notebook):
            if row.manual_score is not None and not row.needs_manual_grade:
                total += row.manual_score
                withdrawn.add(cells[_GRADES][row.cell_id].removesuffix("_test"))
                self._update(_GRADES, row.id, manual_score=None)
        for row in self._cell_rows(_COMMENTS, notebook):
            if cells[_COMMENTS][row.cell_id] in withdrawn:
                self._update(_COMMENTS, row.id, manual_comment=None)
        outcome.repairs.append(f"readable now, so the mark of {total:g} by hand is withdrawn")

    def _regrade(self, notebook: str, outcome: Outcome, earlier: dict[str, str]) -> None:
        """A mark or comment whose answer has changed is kept, and counts once it is resolved."""
        cells = self._cells[self._id]
        changed = {name for name in earlier if earlier[name] != outcome.answers.get(name)}
        stale = []
        for row in self._cell_rows(_COMMENTS, notebook):
            name = cells[_COMMENTS][row.cell_id]
            self._change(_COMMENTS, row, _automatic_comment(outcome, name))
            if row.manual_comment and name in changed:
                stale += [name, f"{name}_test"]
        for row in self._cell_rows(_GRADES, notebook):
            name = cells[_GRADES][row.cell_id]
            values = _automatic_grade(outcome, name)
            then, now = row.auto_score, values["auto_score"]
            if _is_by_hand(row):
                stale += [name] * (name in changed or (bool(changed) and now != then))
                values["needs_manual_grade"] = row.needs_manual_grade
            elif then == now and name not in changed:
                values["needs_manual_grade"] |= row.needs_manual_grade
            elif earlier and not changed and (now or 0) < (then or 0):
                outcome.doubt(name, f"{LOWERED} from {then:g} to {now or 0:g}")
            if name in stale:
                values["needs_manual_grade"] = True
                outcome.repairs.append(f"{name}: changed since it was marked by hand")
            self._change(_GRADES, row, values)
        if stale:
            self._update(_NOTEBOOKS, notebook, flagged=True)

    def _find(self, student: str) -> str:
        """The id of a student's submitted notebook, or nothing."""
        row = self._db.execute(self._submitted(student, _NOTEBOOKS.c.id)).first()
        return str(row.id) if row else ""

    def _submitted(self, only: str, *columns: Any) -> sql.Select:
        query = sql.select(_SUBMISSIONS.c.student_id, *columns)
        query = query.select_from(_SUBMITTED).where(
            _NOTEBOOKS.c.notebook_id == self._id, _SUBMISSIONS.c.assignment_id == self._lesson_id
        )
        return query.where(_SUBMISSIONS.c.student_id == only) if only else query

    def _cell_rows(self, table: sql.Table, notebook: str) -> Any:
        # nbgrader's index starts with the cell, so without it each look-up reads the whole table.
        of_cells = table.c.cell_id.in_(self._cells[self._id][table])
        return self._db.execute(
            table.select().where(of_cells, table.c.notebook_id == notebook)
        ).all()

    def _change(self, table: sql.Table, row: Any, values: dict[str, Any]) -> None:
        if any(getattr(row, name) != value for name, value in values.items()):
            self._update(table, row.id, **values)

    def _update(self, table: sql.Table, row: str, **values: Any) -> None:
        self._db.execute(table.update().where(table.c.id == row), values)


def sheets(gradebook: api.Gradebook, lesson: str) -> list[Sheet]:
    """One for each of a lesson's notebooks. Ours have one; an instructor's own may have more."""
    notebooks = [notebook.name for notebook in gradebook.find_assignment(lesson).notebooks]
    return [Sheet(gradebook, lesson, notebook) for notebook in notebooks]


def _is_by_hand(grade: Any) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


def _automatic_grade(outcome: Outcome, name: str) -> dict[str, Any]:
    score = outcome.scores.get(name)
    return {"auto_score": score, "needs_manual_grade": score is None}


def _automatic_comment(outcome: Outcome, name: str) -> dict[str, Any]:
    return {"auto_comment": "No response." if outcome.answers.get(name) == "" else None}
