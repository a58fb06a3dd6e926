"""Reads a roster: a plain list, Canvas's gradebook, or Moodle's participants or worksheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import pandas as pd

from olslab.errors import InputError
from olslab.tables import as_times, read_table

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
    "submitted": "lastmodifiedsubmission",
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
    participant: str = ""
    submitted: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def split_name(name: str) -> tuple[str, str]:
    """The first and last names of "Last, First" or "First Last"."""
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def read_roster(path: Path) -> list[Listed]:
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
    if not any(columns[role] for role in ("ids", "name", "last", "email")):
        raise InputError(
            f"{path} needs a column headed Student ID, Name or Email. "
            f"Its columns are {', '.join(map(repr, frame.columns[:12]))}."
        )
    return _each_once(path, _rows(frame, columns))


def submission_times(roster: list[Listed], timezone: str) -> dict[str, datetime]:
    """By Moodle participant. The worksheet shows the clock of whoever downloaded it."""
    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{timezone!r} is no time zone. Name one like Europe/London.") from None
    timed = [row for row in roster if row.participant and row.submitted]
    if not timed:
        raise InputError(
            "--timezone needs Moodle's grading worksheet, with its times, as --roster."
        )
    seconds = as_times(pd.Series([row.submitted for row in timed], name="Last modified"))
    return {
        row.participant: datetime.fromtimestamp(clock, UTC).replace(tzinfo=zone).astimezone(UTC)
        for row, clock in zip(timed, seconds, strict=True)
    }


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
            participant[1] if participant else "",
            one["submitted"],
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
