"""What grading a notebook found. It is kept in the gradebook, beside nbgrader's own tables."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from olslab.errors import InputError

OUTCOME_FORMAT = 2
UNREAD = "unread"
"""In place of each answer's digest, once a marker has given unreadable work a mark."""


@dataclass
class Outcome:
    fingerprint: str = ""
    """Of the files and the lesson, so that an unchanged submission can be skipped."""
    grader: str = ""
    """`Template.grader` at the time."""
    limits: dict[str, float] = field(default_factory=dict)
    unreadable: str = ""
    """Why it could not be graded, if it could not."""
    key: str = ""
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Marks that a person should look at. Each starts with its exercise and a colon."""
    scores: dict[str, float | None] = field(default_factory=dict)
    """By grade id. None is for a person to mark."""
    statuses: dict[str, str] = field(default_factory=dict)
    """By a test's grade id, the value of its `Status`."""
    mistakes: dict[str, str] = field(default_factory=dict)
    """By a test's grade id, the known mistake that the answer matches."""
    answers: dict[str, str] = field(default_factory=dict)
    """By grade id, a digest of the answer behind that mark or comment; empty if it is blank."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """For comparing students' work, as `copying.fingerprints` makes them. Format 1 has none."""

    @property
    def is_marked_unread(self) -> bool:
        return UNREAD in self.answers.values()

    def doubt(self, grade_id: str, reason: str) -> None:
        self.doubts.append(f"{grade_id.removesuffix('_test')}: {reason}")

    def open_doubts(self, marked_by_hand: Iterable[str]) -> list[str]:
        """Those that no marker has settled by setting the mark."""
        settled = {grade_id.removesuffix("_test") for grade_id in marked_by_hand}
        return [doubt for doubt in self.doubts if doubt.partition(":")[0] not in settled]

    def to_json(self) -> str:
        return json.dumps({"format": OUTCOME_FORMAT, **vars(self)})

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        if stored.pop("format") > OUTCOME_FORMAT:
            raise InputError("This course was graded by a newer olslab. Upgrade to open it.")
        return cls(**stored)
