"""Reads and writes the hand marks and comments of one notebook, for all students at once."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import sqlalchemy as sql
from nbgrader import api

from olslab_teach.grading.gradebook import Sheet
from olslab_teach.setup.rescaling import SHARES

_GRADES, _COMMENTS = api.Grade.__table__, api.Comment.__table__


class Given(NamedTuple):
    """What a person gave. A mark is a share of the points, so that the points may change."""

    share: float | None = None
    comment: str = ""


def same_share(one: float | None, other: float | None) -> bool:
    return one is other if one is None or other is None else abs(one - other) < 1e-6


class HandMarks:
    def __init__(self, gradebook: api.Gradebook, sheet: Sheet) -> None:
        self._db, self._sheet, self._points = gradebook.db, sheet, sheet.points
        entry = gradebook.find_notebook(sheet.notebook, sheet.lesson)
        self._commented = {cell.name for cell in entry.solution_cells + entry.task_cells}
        SHARES.create(self._db.connection(), checkfirst=True)
        self.load()

    def load(self) -> None:
        self._grades = self._rows(_GRADES)
        self._comments = self._rows(_COMMENTS)
        aside = sql.select(SHARES.c.grade_id, SHARES.c.manual_score)
        self._dropped = {row.grade_id: row.manual_score for row in self._db.execute(aside)}

    def takes_comment(self, cell: str) -> bool:
        return cell in self._commented

    def comment(self, student: str, cell: str) -> str:
        row = self._comments.get((student, cell))
        return (row and row.manual_comment) or ""

    def share(self, student: str, cells: Iterable[str], *, outdated: bool = False) -> float | None:
        """None without a hand mark. One for an earlier answer counts only with `outdated`."""
        rows = {name: row for name in cells if (row := self._grades.get((student, name)))}
        by_hand = {
            name: row.manual_score
            for name, row in rows.items()
            if row.manual_score is not None
            and (outdated or not (row.flagged and row.needs_manual_grade))
        }
        if not by_hand:
            return None
        if points := sum(self._points[name] for name in rows):
            scores = (by_hand.get(name, row.auto_score or 0) for name, row in rows.items())
            return float(sum(scores) / points)
        return self._dropped.get(rows[next(iter(by_hand))].id)

    def set_shares(self, shares: Iterable[tuple[str, str, float | None]]) -> None:
        """Each is a student, a cell and a share; None removes the mark. The caller commits."""
        scores, aside = [], []
        for student, cell, share in shares:
            row, points = self._grades[student, cell], self._points[cell]
            scores.append(
                {
                    "row": row.id,
                    "manual_score": None if share is None else round(share * points, 10),
                    "needs_manual_grade": share is None and row.auto_score is None,
                }
            )
            if not points:  # A dropped exercise gets its marks back when it returns.
                if row.id not in self._dropped:
                    self._db.execute(SHARES.insert(), {"grade_id": row.id, "cell_id": row.cell_id})
                aside.append({"row": row.id, "manual_score": share})
        self._update(_GRADES.c.id, scores)
        self._update(SHARES.c.grade_id, aside)

    def set_comments(self, comments: Iterable[tuple[str, str, str]]) -> None:
        """Each is a student, a cell and a text. The caller commits."""
        rows = [
            {"row": self._comments[student, cell].id, "manual_comment": text or None}
            for student, cell, text in comments
        ]
        self._update(_COMMENTS.c.id, rows)

    def _update(self, key: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(key.table.update().where(key == sql.bindparam("row")), rows)

    def _rows(self, table: sql.Table) -> dict[tuple[str, str], Any]:
        return {(row.student_id, name): row for name, row in self._sheet.rows(table)}
