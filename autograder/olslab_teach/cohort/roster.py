"""Reads a roster: a plain list, Canvas's gradebook, or Moodle's participants or worksheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from olslab.errors import InputError
from olslab.tables import read_table

MOST_STUDENTS = 100_000
# Headers in lower case, without spaces or punctuation. Of several ids, the earliest here is used.
_HEADERS = {
    "ids": "studentid id sisloginid username login loginid netid sisuserid studentnumber studentno "
    "idnumber userid user matriculationnumber employeeid",
    "name": "fullname name studentname student learner participant",
    "first": "firstname givenname forename first",
    "last": "lastname surname familyname last",
    "email": "email emailaddress mail",
    "canvas": "canvasuserid canvasid lmsuserid",
    "participant": "identifier",
    "sis_user": "sisuserid",
    "sis_login": "sisloginid",
    "submitted": "lastmodifiedsubmission",
    "status": "status",
    "group": "group",
    "maximum": "maximumgrade",
    "scale": "scale",
    "changeable": "gradecanbechanged",
}
_CANVAS_WITHOUT_SIS = ["student", "id", "section"]
_NOBODY = {"points possible", "test student"}


@dataclass(frozen=True)
class Listed:
    """A row of a roster."""

    ids: tuple[str, ...] = ()
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    canvas_id: str = ""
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
    rows: list[Listed]
    assignments: dict[str, float]
    """If it is Canvas's gradebook: the points of each assignment, by its column's header."""


def split_name(name: str) -> tuple[str, str]:
    """The first and last names of "Last, First" or "First Last"."""
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def read_roster(path: Path) -> Roster:
    frame = read_table(path, text=True)
    if len(frame) > MOST_STUDENTS:
        raise InputError(f"{path} has more than {MOST_STUDENTS:,} rows.")
    headers = [re.sub(r"[\W_]", "", str(label).casefold()) for label in frame.columns]
    is_canvas = {"sisuserid", "sisloginid"} & set(headers) or headers[:3] == _CANVAS_WITHOUT_SIS
    if is_canvas and "id" in headers:
        headers[headers.index("id")] = "canvasid"
    columns = {
        role: [headers.index(header) for header in known.split() if header in headers]
        for role, known in _HEADERS.items()
    }
    nameless = not any(columns[role] for role in ("ids", "name", "last", "email"))
    names = frame.iloc[:, columns["name"][0]] if columns["name"] else pd.Series([], dtype=str)
    is_worksheet = columns["participant"] and columns["status"] and len(frame)
    if is_worksheet and (nameless or names.str.match(r"Participant \d").any()):
        raise InputError(
            f"{path} is the worksheet of an anonymous Moodle assignment, and names nobody. "
            "Reveal the students' identities in Moodle, and download it again."
        )
    if nameless:
        raise InputError(
            f"{path} needs a column headed Student ID, Name or Email. "
            f"Its columns are {', '.join(map(repr, frame.columns[:12]))}."
        )
    return Roster(_each_once(path, _rows(frame, columns)), _assignments(frame) if is_canvas else {})


def _assignments(frame: pd.DataFrame) -> dict[str, float]:
    """Canvas heads an assignment's column "Title (id)", and has a row of their points."""
    row = frame[frame.iloc[:, 0].str.strip().str.casefold() == "points possible"].iloc[:1]
    cells = {str(header): cell for header, column in row.items() for cell in column}
    found = {own: _number(cell) for own, cell in cells.items() if re.search(r" \(\d+\)$", own)}
    return {header: points for header, points in found.items() if points is not None}


def _number(cell: str) -> float | None:
    """Both platforms write two decimal places, after a point or a comma."""
    found = re.fullmatch(r"(\d[\d,.\s]*?)(?:[.,](\d{1,2}))?", cell.strip())
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None


def _rows(frame: pd.DataFrame, columns: dict[str, list[int]]) -> Iterator[Listed]:
    for cells in frame.itertuples(index=False):
        values = {
            role: [_tidy(cells[at]) for at in places if cells[at].strip("- ")]
            for role, places in columns.items()
        }
        one = {role: found[0] if found else "" for role, found in values.items()}
        first, last = one["first"], one["last"]
        if one["name"] and not (first and last):
            first, last = (one["name"], last) if last else split_name(one["name"])
        # Moodle writes "Participant 123". Anything else under "Identifier" is an id.
        participant = re.fullmatch(r"\D+ (\d+)", one["participant"])
        ids = values["ids"] + ([] if participant else values["participant"])
        row = Listed(
            tuple(ids),
            first,
            last,
            one["email"],
            one["canvas"],
            (one["sis_user"], one["sis_login"]),
            participant[1] if participant else "",
            one["submitted"],
            one["status"],
            one["group"],
            _number(one["maximum"]),
            one["scale"],
            one["changeable"].casefold() == "no",
        )
        if (row.ids or row.name or row.email) and row.name.casefold() not in _NOBODY:
            yield row


def _tidy(cell: str) -> str:
    # A program that took the ids for numbers may have saved 41 as 41.0.
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(cell.split()))


def _each_once(path: Path, rows: Iterator[Listed]) -> list[Listed]:
    """Rows with one id are one person. Rows that share only a name are two."""
    people: dict[str | int, Listed] = {}
    for place, row in enumerate(rows):
        own = row.canvas_id or (row.ids[0] if row.ids else row.email)
        other = people.setdefault(own.casefold() or place, row)
        if other.name.casefold() != row.name.casefold():
            raise InputError(f"{path} gives {own!r} to both {other.name!r} and {row.name!r}.")
    return list(people.values())
