"""Tells from a file's path in a Canvas, Moodle or plain download who handed it in."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from olslab_teach.cohort.unpacking import Item, Parts, is_zip

_CANVAS = re.compile(
    r"(?:(?!LATE_|anon_)(?P<name>[^\s.]*?)_)??(?P<late>LATE_)?(?P<number>[1-9]\d*|anon_[^\W_]+)_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<rest>.+)|(?P<page>(?:text|link)\.html))"
)
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<rest>.*))?"
)
_GROUP = re.compile(r"\b(group|team|gruppe|groupe|grupo|gruppo|[eé]quipe|equipo)(\b|\d)", re.I)
_ENDING = re.compile(r"(\.ipynb|\.zip|\.json|\.txt)+$", re.IGNORECASE)
_COPY = re.compile(r" ?\(\d+\)| ?- ?copy\d*|^copy of ", re.IGNORECASE)
_VERSION = re.compile(r"[ _-]+(v\d+|resubmi\w+|final|(hw|homework)[ _-]?\d*)(?![^\W_])", re.I)
# A file or folder whose name has only these words is named after nobody.
_FILLERS = re.compile(
    r"((submissions?|submitted|downloads?|inbox|inbound|export|archive|notebooks?|course|olslab"
    r"|homework|hw|assignments?|lesson|week|final|untitled|data|images)[\W\d_]*)+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sender:
    """Someone as one download shows them."""

    platform: Literal["canvas", "moodle", "plain"]
    name: str
    number: str = ""
    """Canvas's user id, or Moodle's participant id, which differs for each assignment."""
    folder: Parts = field(default=(), compare=False)
    """The part of the download that came from one assignment."""


@dataclass(frozen=True, slots=True)
class Upload:
    """A file, and what its path says of it."""

    item: Item
    sender: Sender
    parts: Parts
    """Its path among the sender's files."""
    label: str
    """The name that the platform gave it or its folder, by which feedback finds its way back."""
    number: int = 0
    """Canvas's file id, which rises with time."""
    late: bool = False


def from_platform(name: str) -> bool:
    """Whether Canvas or Moodle surely made this name. `run_1_2_final.csv` only looks like it."""
    canvas = _CANVAS.fullmatch(name)
    return bool(_MOODLE.fullmatch(name) or (canvas and len(canvas["upload"] or "") > 2))


def is_test_student(name: str) -> bool:
    """Canvas's Student View hands work in under this name."""
    return re.sub(r"[\W_]", "", name.casefold()) in ("teststudent", "studenttest")


def why_unusable(senders: Collection[Sender], has_groups: bool) -> str:
    """Why one assignment's download cannot be filed. `has_groups` is what its worksheet says."""
    from_moodle = [sender for sender in senders if sender.platform == "moodle"]
    if any(sender.number.startswith("anon_") for sender in senders):
        return "it is from an anonymous Canvas download; turn that off, and download again"
    if any(sender.name == "Participant" for sender in from_moodle):
        return "it is from an anonymous Moodle download; reveal the identities, and download again"
    if any(has_groups or not one.number or _GROUP.search(one.name) for one in from_moodle):
        return "it is from a Moodle group assignment; have each student hand in a notebook"
    return ""


def looks_like_work(name: str) -> bool:
    return ".ipynb" in name.casefold() or is_zip(name)


class Layout:
    def __init__(self, items: Sequence[Item], lessons: Sequence[str]) -> None:
        """`lessons` are the names of the course's lessons and notebooks."""
        spellings = {name for lesson in lessons for name in (lesson, lesson.lstrip("0123456789_"))}
        patterns = [
            "[ _-]?".join(map(re.escape, re.split("[ _-]", name)))
            for name in sorted(filter(None, spellings), key=len, reverse=True)
        ]
        self._lessons = re.compile(rf"(?<![^\W_])({'|'.join(patterns)})(?![^\W_])", re.IGNORECASE)
        work = [item.parts for item in items if item.stored and looks_like_work(item.name)]
        self._wrappers = {
            item.parts[:length]
            for item in items
            if item.stored and any(map(looks_like_work, item.parts))
            for length in range(1, self._platform_depth(item.parts) + 1)
        }
        # Files such as a_2027_10_14.ipynb and b_2027_10_14.ipynb are not both Canvas's user 2027.
        names = defaultdict(set)
        for item in items:
            for depth, part in enumerate(item.parts):
                if found := _CANVAS.fullmatch(part):
                    names[item.parts[:depth], found["number"]].add(found["name"])
        self._canvas_users = {user for user, own in names.items() if len(own) == 1}
        # A folder that holds the work of several people is nobody's own.
        for depth in range(min(map(len, work), default=0) - 1):
            if len({parts[depth] for parts in work}) > 1:
                break
            below = {self._first_name(parts[depth + 1 :]) for parts in work} - {""}
            if len(below) > 1:
                self._wrappers.update(work[0][: length + 1] for length in range(depth + 1))

    def upload(self, item: Item) -> Upload | None:
        """Nothing, if the path names nobody."""
        for depth, part in enumerate(item.parts):
            folder, below = item.parts[:depth], item.parts[depth + 1 :]
            if found := _MOODLE.fullmatch(part):
                sender = Sender("moodle", found["name"], found["number"] or "", folder)
                label = part[: found.start("rest")] if found["rest"] else part
                parts = (found["rest"], *below) if found["rest"] else below or (part,)
                return Upload(item, sender, parts, label)
            found = _CANVAS.fullmatch(part)
            if found and (folder, found["number"]) in self._canvas_users:
                sender = Sender("canvas", found["name"] or "", found["number"], folder)
                # Canvas renames a second upload of helpers.py to helpers-1.py.
                own = re.sub(r"-\d+\.py$", ".py", found["rest"] or found["page"])
                number = int(found["upload"] or 0)
                return Upload(item, sender, (own, *below), part, number, bool(found["late"]))
            if (*folder, part) in self._wrappers or part.startswith("/"):
                continue
            if (below or looks_like_work(part)) and (name := self._name_in(part)):
                return Upload(item, Sender("plain", name, "", folder), (part, *below), part)
        return None

    def _platform_depth(self, parts: Parts) -> int:
        return next((depth for depth, part in enumerate(parts) if from_platform(part)), 0)

    def _first_name(self, parts: Parts) -> str:
        return next(filter(None, map(self._name_in, parts)), "")

    def _name_in(self, part: str) -> str:
        """What is left of a file's or folder's name without the lesson and the version."""
        name = _COPY.sub("", _ENDING.sub("", part)) if _ENDING.search(part) else part
        # nbgrader's exchange names a folder student+lesson+time.
        name = re.sub(r"\+.*\+\d{4}-\d\d-\d\d.*", "", name)
        name = _VERSION.sub("", self._lessons.sub("", name)).strip(" _-.,+")
        return "" if _FILLERS.fullmatch(name) else name
