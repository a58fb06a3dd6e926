"""The export's tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from olslab_teach.cohort.spreadsheet import Value
from olslab_teach.cohort.standings import LessonStandings

_COLUMNS = "student_id name email lesson status score max_score late late_penalty note"


@dataclass
class Table:
    header: list[str]
    rows: list[list[Value]] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By reason, the students with marks whom the platform could not take."""
    notes: list[str] = field(default_factory=list)


def plain_table(lessons: Sequence[LessonStandings], *, exercises: bool = False) -> Table:
    header = _COLUMNS.split()
    columns: dict[tuple[str, str, str], str] = {}
    for lesson in lessons if exercises else ():
        for notebook, entry in lesson.exercises:
            name = entry.grade_id
            clashes = name in header or name in columns.values()
            columns[lesson.name, notebook, name] = (
                f"{lesson.name}/{notebook}/{name}" if clashes else name
            )
    rows: list[list[Value]] = []
    for lesson in lessons:
        for one in lesson.standings:
            scores = {
                (lesson.name, notebook, entry.grade_id): one.score_on(notebook, entry)
                for notebook, entry in lesson.exercises
            }
            who = [one.person.id, one.person.name, one.person.email]
            marks: list[Value] = [one.state.value, one.score, lesson.max_score]
            lateness: list[Value] = ["yes" if one.late else "", one.penalty]
            rows.append([*who, lesson.name, *marks, *lateness, one.note, *map(scores.get, columns)])
    return Table([*header, *columns.values()], rows)


def scaled(score: float, most: float, maximum: float) -> float:
    """A score out of `most`, as one out of `maximum`. Both platforms show two decimal places."""
    return round(score * maximum / most if most else score, 2)
