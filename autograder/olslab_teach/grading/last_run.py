"""Lets `grade` answer at once when nothing is new. So it must not import nbgrader."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from olslab_teach import cache
from olslab_teach.configuration import config_files
from olslab_teach.locking import locked
from olslab_teach.stamps import Stamps

_NAME = "grade"


@dataclass(frozen=True)
class Request:
    """The options of `grade` that its result depends on."""

    root: Path
    lessons: Sequence[str] = ()
    limits: dict[str, float] = field(default_factory=dict)
    scheduler: str | None = None


def remember(request: Request, summary: str, stamps: Stamps, due_dates: dict[str, bool]) -> None:
    """`summary` is what another run would say, until a stamp or one of `due_dates` changes."""
    cache.keep(request.root, _NAME, [_key(request), summary, stamps, due_dates])


def summary_if_unchanged(request: Request) -> str:
    if not (request.root / cache.FOLDER).is_dir():
        return ""  # It may be no course at all, and must not get a lock file.
    with locked(request.root):
        if not (kept := cache.recall(request.root, _NAME)):
            return ""
        key, summary, stamps, due_dates = kept
        is_same = key == _key(request) and due_dates == have_passed(due_dates)
        return summary if is_same and Stamps(stamps).hold() else ""


def have_passed(due_dates: Iterable[str]) -> dict[str, bool]:
    """The dates are in UTC, as nbgrader stores them."""
    now = datetime.now(UTC).replace(tzinfo=None)
    return {due: datetime.fromisoformat(due) < now for due in due_dates}


def _key(request: Request) -> str:
    return repr((request, config_files(request.root)))
