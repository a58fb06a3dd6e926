"""What each row showed when it was written, and what it held when it was last read.

Both are kept in the gradebook. They tell a marker's change from a newer mark given elsewhere.
"""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

import sqlalchemy as sql
from nbgrader.api import Gradebook

from olslab_teach.cohort.marking.hand_marks import Given

_ROWS = sql.Table(
    "olslab_sheet_row",
    sql.MetaData(),
    sql.Column("number", sql.Integer, primary_key=True),
    sql.Column("row_id", sql.String(32), nullable=False),
    sql.Column("file", sql.Text, nullable=False),
    sql.Column("snapshot", sql.Text, nullable=False),
)


def new_row_id() -> str:
    """It starts with letters, so that no spreadsheet takes it for a number or a date."""
    return f"row{secrets.token_hex(6)}"


@dataclass(frozen=True)
class Snapshot:
    row_id: str
    """Empty for a row that someone added."""
    lesson: str
    student: str
    exercise: str
    answer: str
    """The answer's digest."""
    points: float
    weights: list[float]
    shown: Given = field(default_factory=Given)
    """What the row held."""
    stored: Given = field(default_factory=Given)
    """What the gradebook held."""
    ticks: list[float | None] = field(default_factory=list)
    file: str = ""
    """The file that it was read from. It is empty for a row as it was written."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.lesson, self.student, self.exercise


class History:
    def __init__(self, gradebook: Gradebook) -> None:
        self._db = gradebook.db
        _ROWS.create(self._db.connection(), checkfirst=True)
        self.written: dict[str, Snapshot] = {}
        self.last_read: dict[tuple[str, str, str], Snapshot] = {}
        self._read: dict[tuple[str, ...], Snapshot] = {}
        for text in self._db.scalars(sql.select(_ROWS.c.snapshot).order_by(_ROWS.c.number)):
            stored = json.loads(text)
            row = Snapshot(**stored | {name: Given(*stored[name]) for name in ("shown", "stored")})
            if row.file:
                self.last_read[row.key] = self._read[row.file, row.row_id, *row.key] = row
            else:
                self.written[row.row_id] = row

    def as_last_seen(self, file: str, row: Snapshot) -> Snapshot:
        """Copies of one sheet may be with different markers, so each file has its own past."""
        return self._read.get((file, row.row_id, *row.key), row)

    def add(self, rows: Iterable[Snapshot]) -> None:
        """The caller commits."""
        if values := [
            {"row_id": row.row_id, "file": row.file, "snapshot": json.dumps(vars(row))}
            for row in rows
        ]:
            self._db.execute(_ROWS.insert(), values)

    def forget_added_rows(self, file: str) -> None:
        """For a file that a new sheet replaces. The caller commits."""
        self._db.execute(_ROWS.delete().where(_ROWS.c.file == file, _ROWS.c.row_id == ""))
