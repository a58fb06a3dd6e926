"""Tells from a notebook's content which lesson it is."""

import re
from collections.abc import Mapping, Sequence, Set

from olslab_teach.grading.cells import Cell

_NAMED = re.compile(r"""^def (\w+)|^(\w+) *= *[{d]|check\(["'](\w+)""", re.MULTILINE)


def lesson_of(cells: Sequence[Cell], exercises: Mapping[str, Set[str]]) -> str:
    """The lesson with the most of its `exercises` in the cells; empty if none has, or two tie."""
    names = {cell.grade_id for cell in cells}
    names.update("".join(found) for cell in cells for found in _NAMED.findall(cell.text))
    counts = {lesson: len(names & set(own)) for lesson, own in exercises.items()}
    leaders = [lesson for lesson, count in counts.items() if count == max(counts.values()) > 0]
    return leaders[0] if len(leaders) == 1 else ""
