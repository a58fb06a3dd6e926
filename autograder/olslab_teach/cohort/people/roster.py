"""Reads a roster: a plain list, Canvas's gradebook, or Moodle's participants or worksheet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from olslab.errors import InputError
from olslab_teach.cohort import platforms

if TYPE_CHECKING:
    import pandas as pd

MOST_STUDENTS = 100_000
# Headers in lower case, without spaces or punctuation. Of several ids, the earliest here is used.
IDS = (
    "studentid id sisloginid username login loginid netid sisuserid studentnumber studentno "
    "idnumber userid user matriculationnumber employeeid"
)
NAME = "fullname name studentname student learner participant"
FIRST = "firstname givenname forename first"
LAST = "lastname surname familyname last"
EMAIL = "email emailaddress mail"


@dataclass(frozen=True)
class RosterRow:
    ids: tuple[str, ...] = ()
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    sis_ids: tuple[str, str] = ("", "")
    """Canvas's SIS User ID and SIS Login ID."""
    participant: str = ""
    """This and the rest come from Moodle's grading worksheet."""
    submitted: str = ""
    status: str = ""
    group: str = ""
    maximum: float | None = None
    scale: str = ""
    locked: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass(frozen=True)
class Roster:
    rows: list[RosterRow]
    assignments: dict[str, float] = field(default_factory=dict)
    """If it is Canvas's gradebook: the points of each assignment, by its column's header."""


class RosterTable:
    """A roster's cells. A column is asked for by the headers that it may have, between spaces."""

    def __init__(self, path: Path, frame: "pd.DataFrame") -> None:
        self.path, self.frame = path, frame
        self.headers = [re.sub(r"[\W_]", "", str(label).casefold()) for label in frame.columns]

    def has(self, headers: str) -> bool:
        return not set(headers.split()).isdisjoint(self.headers)

    def values(self, headers: str) -> list[list[str]]:
        """For each row, its filled cells under these headers."""
        places = [self.headers.index(own) for own in headers.split() if own in self.headers]
        rows = self.frame.iloc[:, places].to_numpy().tolist()
        return [[_tidy(cell) for cell in row if cell.strip("- ")] for row in rows]

    def column(self, headers: str) -> list[str]:
        """For each row, the first of its `values`, if it has any."""
        return [found[0] if found else "" for found in self.values(headers)]

    @property
    def full_names(self) -> list[str]:
        return self.column(NAME)

    @property
    def names_anybody(self) -> bool:
        return any(map(self.has, (IDS, NAME, LAST, EMAIL)))


def read_roster(path: Path) -> Roster:
    from olslab.tables import read_table  # It imports pandas, which few commands need.

    frame = read_table(path, text=True)
    if len(frame) > MOST_STUDENTS:
        raise InputError(f"{path} has more than {MOST_STUDENTS:,} rows.")
    table, roster = RosterTable(path, frame), Roster([RosterRow()] * len(frame))
    for platform in platforms.every():
        roster = platform.read_roster(table, roster)
    nobody = {name for platform in platforms.every() for name in platform.not_students}
    rows = [row for row in roster.rows if row.ids or row.name or row.email]
    students = (row for row in rows if row.name.casefold() not in nobody)
    return Roster(_each_once(path, students), roster.assignments)


def as_number(cell: str) -> float | None:
    """Both platforms write two decimal places, after a point or a comma."""
    found = re.fullmatch(r"(\d[\d,.\s]*?)(?:[.,](\d{1,2}))?", cell.strip())
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None


def _tidy(cell: str) -> str:
    # A program that took the ids for numbers may have saved 41 as 41.0.
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(cell.split()))


def _each_once(path: Path, rows: Iterable[RosterRow]) -> list[RosterRow]:
    """Rows with one id are one person. Rows that share only a name are two."""
    people: dict[str | int, RosterRow] = {}
    for place, row in enumerate(rows):
        own = row.lms_user_id or (row.ids[0] if row.ids else row.email)
        other = people.setdefault(own.casefold() or place, row)
        if other.name.casefold() != row.name.casefold():
            raise InputError(f"{path} gives {own!r} to both {other.name!r} and {row.name!r}.")
    return list(people.values())
