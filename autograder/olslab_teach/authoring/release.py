"""Turns a source notebook into the learner's copy, with nbgrader's own preprocessors."""

import copy
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearMarkScheme,
    ClearSolutions,
    InstantiateTests,
    SaveCells,
)
from nbgrader.utils import is_solution
from traitlets import default

STARTER_MARK = "#:"
_STARTER_LINE = re.compile(rf"^([ \t]*){STARTER_MARK} ?(.*)$", re.MULTILINE)
_SOLUTION = re.compile(r"^[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*", re.MULTILINE | re.DOTALL)


def without_marks(code: str) -> str:
    """A solution cell as a learner would have written it."""
    marks = ("### BEGIN SOLUTION", "### END SOLUTION", STARTER_MARK)
    return "\n".join(line for line in code.splitlines() if not line.lstrip().startswith(marks))


class GiveStarters(ClearSolutions):
    """Where a solution has lines marked `#:`, the learner gets those instead of the usual stub."""

    @default("code_stub")
    def _stub(self) -> dict[str, str]:
        return {"python": "raise NotImplementedError  # replace this line with your code"}

    @default("text_stub")
    def _text_stub(self) -> str:
        return "*Click this line and press Enter. Then replace the line with your answer.*"

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        def starter(solution: re.Match[str]) -> str:
            lines = [
                (indent + code).rstrip() for indent, code in _STARTER_LINE.findall(solution[0])
            ]
            return "\n".join(lines) or solution[0]

        started = _SOLUTION.sub(starter, cell.source)
        if started != cell.source and (is_solution(cell) or not self.enforce_metadata):
            cell.source = started
            # nbgrader would put its stub in place of the whole of a cell that has no region left.
            if self.begin_solution_delimeter not in started:
                return cell, resources
        return super().preprocess_cell(cell, resources, cell_index)


class ClearRubrics(ClearMarkScheme):
    """Allows a rubric in a read-only question. A task cell would need marking even when blank."""

    @default("enforce_metadata")
    def _anywhere(self) -> bool:
        return False


_OURS = {ClearSolutions: GiveStarters, ClearMarkScheme: ClearRubrics}
_THEIRS = GenerateAssignment.preprocessors.default()
GENERATE: list[Any] = [
    _OURS.get(step, step)
    for place, step in enumerate(_THEIRS)
    # This check is slow, and only new checksums come between it and its repeat.
    if step is not CheckCellMetadata or step not in _THEIRS[:place]
]
"""The steps of `nbgrader generate_assignment` in an olslab course."""


def release_notebook(source: NotebookNode) -> NotebookNode:
    """What `nbgrader generate_assignment` makes of `source`, without a gradebook."""
    notebook = copy.deepcopy(source)
    for step in GENERATE:
        if step not in (InstantiateTests, SaveCells):
            notebook, _ = step().preprocess(notebook, {})
    return notebook
