"""Turns a lesson's text into nbgrader's source notebook: metadata, test cells, headings, rules."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from olslab.errors import InputError
from olslab.keys import KEY_CELL, KEY_VARIABLE
from olslab_teach.authoring.ids import text_id
from olslab_teach.authoring.release import STARTER_MARK
from olslab_teach.authoring.routes import ROUTES, routes_table
from olslab_teach.authoring.signposts import add_signposts
from olslab_teach.catalogue import Lesson
from olslab_teach.spec import Exercise
from olslab_teach.spec.exercise import check_points

NOTEBOOK_FORMAT = 1
_HEADING = "### Exercise: "
_BEGIN = "### BEGIN SOLUTION"
_IMPORT = re.compile("^import olslab$", re.MULTILINE)
# In the wrong kernel none of our code runs, but Python's error shows this line.
_IMPORT_WITH_ADVICE = (
    "import olslab  # not found? Start JupyterLab with `olslab start`, or change kernel"
)
# What Jupytext and JupyterLab write into a cell's first line. It means nothing to a lesson.
_EDITORS = re.compile(
    r"lines_to_\w+|cell_\w+|region_name|title|tags|id|jupyter|editable|deletable|slideshow"
    r"|collapsed|scrolled|jp-\w+"
)
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_TEST = """olslab.check("{name}")
### BEGIN HIDDEN TESTS
from olslab_teach.hidden import hidden_test

hidden_test("{lesson}", "{name}"{partly})
### END HIDDEN TESTS"""


def source_notebook(lesson: Lesson) -> NotebookNode:
    """The instructor's notebook, with solutions, hidden tests and rubrics."""
    cells = lesson_cells(lesson)
    add_signposts(cells, lesson.exercises)
    for cell in (cell for cell in cells if ROUTES in cell.source):
        cell.source = cell.source.replace(ROUTES, routes_table(lesson_cells))
    _give_ids(cells)
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        "olslab": {"lesson": lesson.name, "format": NOTEBOOK_FORMAT},
    }
    return new_notebook(cells=cells, metadata=metadata)


def lesson_cells(lesson: Lesson) -> list[NotebookNode]:
    """The cells as they are written, with the exercises' headings, rules and tests."""
    cells: list[NotebookNode] = []
    done: list[str] = []
    settings = lesson.settings
    for cell in _parsed(lesson.text.read_text(encoding="utf-8-sig")):
        _check_options(lesson, cell)
        name = cell.metadata.get("answer")
        if name is None:
            text = _IMPORT.sub(_IMPORT_WITH_ADVICE, cell.source.strip("\n"))
            cells.append(_new_cell(text, is_code=cell.cell_type == "code"))
            if "alt" in cell.metadata:
                cells[-1].metadata["alt"] = cell.metadata["alt"]
        elif cell.cell_type == "markdown":
            points = settings.points_of(name, cell.metadata.get("points", 4))
            worth = f"{_points(points)}, marked by a person" if points else _points(points)
            cells[-1].source += f"\n\n*{worth}.*"
            _tag(cells[-1], f"{name}_question", locked=True)
            answer = _new_cell(cell.source.strip("\n"), is_code=False)
            cells.append(_tag(answer, name, solution=True, grade=True, points=points))
        elif name == KEY_CELL:
            starter = [f'{KEY_VARIABLE} = ""  # your name, between the quotes']
            cells.append(_answer_cell(name, cell.source, starter))
        elif name in lesson.exercises and name not in done:
            done.append(name)
            exercise = lesson.exercises[name]
            points = settings.points_of(name, exercise.points)
            _finish_statement(cells, exercise, _number(lesson, len(done)), points)
            partly = f", part_of={points!r}" if settings.partial_credit else ""
            test = _new_cell(_TEST.format(lesson=lesson.name, name=name, partly=partly))
            cells.append(_answer_cell(name, cell.source, exercise.starter()))
            cells.append(_tag(test, f"{name}_test", grade=True, locked=True, points=points))
        else:
            raise InputError(f"{lesson.name}: the answer cell {name!r} has no spec of its own.")
    if unused := lesson.exercises.keys() - done:
        raise InputError(f"{lesson.name}: no answer cell for {', '.join(sorted(unused))}.")
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    if done and not re.search(r"^import olslab\b", code.partition("olslab.check(")[0], re.M):
        raise InputError(f"{lesson.name}: its checks need a code cell with `import olslab` first.")
    return cells


@lru_cache(maxsize=32)
def _parsed(text: str) -> tuple[NotebookNode, ...]:
    """The cells are shared, so do not change them."""
    import jupytext  # Slow to import, and grading needs none of it.

    return tuple(jupytext.reads(text, "py:percent").cells)


def _new_cell(source: str, *, is_code: bool = True) -> NotebookNode:
    """nbformat's own functions validate each cell, which is far slower than a whole notebook."""
    cell = NotebookNode(cell_type="markdown", metadata=NotebookNode(), source=source)
    if is_code:
        cell.update(cell_type="code", execution_count=None, outputs=[])
    return cell


def _check_options(lesson: Lesson, cell: NotebookNode) -> None:
    """An option that is misspelt or misplaced would otherwise do nothing, and nobody would know."""
    options = {key: value for key, value in cell.metadata.items() if not _EDITORS.fullmatch(key)}
    name = options.pop("answer", None)
    where = f"{lesson.name}: the cell {name or cell.source.strip()[:40]!r}"
    if name is not None and not (isinstance(name, str) and re.fullmatch(r"[\w-]+", name)):
        raise InputError(f'{where} needs a name of letters, digits and _, as in answer="my_name".')
    if "points" in options and name and cell.cell_type == "markdown":
        check_points(where, options.pop("points"))
    if name is None and cell.cell_type == "code":
        options.pop("alt", None)
    if "points" in options:
        raise InputError(
            f"{where} has `points`, which only a written answer takes. "
            "Set the points of any other exercise in its spec."
        )
    if options:
        unknown = options.get("incorrectly_encoded_metadata", next(iter(options)))
        raise InputError(
            f"{where} has the option `{unknown}`. There are `answer`, `points` and `alt`."
        )


def _answer_cell(name: str, source: str, starter: list[str]) -> NotebookNode:
    if _BEGIN not in source:
        raise InputError(f"The answer cell {name!r} needs a `{_BEGIN}` line.")
    if STARTER_MARK not in source:
        marked = [f"{STARTER_MARK} {line}" for line in starter]
        source = source.replace(_BEGIN, "\n".join([_BEGIN, *marked]), 1)
    return _tag(_new_cell(source.strip("\n")), name, solution=True)


def _finish_statement(
    cells: list[NotebookNode], exercise: Exercise, number: str, points: float
) -> None:
    """Number the exercise's heading, and put its points and rules under the statement."""
    waiting = [cell for cell in cells if cell.source.startswith(_HEADING)]
    if len(waiting) != 1:
        raise InputError(f"{exercise.name!r} needs one cell before it that starts `{_HEADING}`.")
    heading = f"### Exercise {number}{' (stretch)' * exercise.stretch}: "
    statement = heading + waiting[0].source.removeprefix(_HEADING)
    waiting[0].source = f"{statement}\n\n*{_points(points)}. {exercise.rules()}*"


def _number(lesson: Lesson, count: int) -> str:
    chapter = re.match(r"\d+", lesson.name)
    return f"{int(chapter[0])}.{count}" if chapter else str(count)


def _points(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}" if points else "No points in this course"


def _tag(cell: NotebookNode, grade_id: str, **roles: Any) -> NotebookNode:
    usual = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata["nbgrader"] = {"grade_id": grade_id, "schema_version": 3, **usual, **roles}
    return cell


def _give_ids(cells: list[NotebookNode]) -> None:
    """Ids that stay the same from build to build, so that diffs show only real changes."""
    seen: Counter[str] = Counter()
    for cell in cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id") or text_id(cell.source)
        cell.id = f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1
