"""The files for Canvas's gradebook import, and for an assignment's Re-Upload Submissions."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Mapping

import nbformat
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook

from olslab.errors import InputError
from olslab_teach.authoring.source import KERNEL
from olslab_teach.cohort.contents import mentions
from olslab_teach.cohort.grade_tables import Table, scaled
from olslab_teach.cohort.layouts import looks_like_work
from olslab_teach.cohort.people import name_key
from olslab_teach.cohort.platforms import notes
from olslab_teach.cohort.standings import LessonStandings, Standing
from olslab_teach.cohort.unpacking import is_zip
from olslab_teach.grading.markup import inert_block

NO_WAY_BACK = "no notebook of theirs came through this Canvas assignment"
_HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_NAMESAKES = "they share a name and have no Canvas id; give Canvas's gradebook export as --roster"


def grades(gradebook: Gradebook, lesson: LessonStandings, assignment: str = "") -> Table:
    """Canvas matches a row by ID, SIS User ID, SIS Login ID, and last by the first equal name."""
    columns = notes.recall(gradebook, "canvas assignments") or {}
    column, maximum = _column(lesson, columns, assignment)
    table = Table([*_HEADER, column], [["Points Possible", "", "", "", "", maximum]])
    sis_ids = notes.recall(gradebook, "canvas ids") or {}
    names = Counter(name_key(one.name or one.id) for one in lesson.everyone)
    # A student with no score is left out: an empty cell would wipe a grade typed into Canvas.
    for one in (one for one in lesson.standings if one.score is not None):
        name = one.person.name or one.person.id
        ids = [one.person.canvas_id, *sis_ids.get(one.person.id, ["", ""])]
        if any(ids) or names[name_key(name)] == 1:
            table.rows.append([name, *ids, "", scaled(one.score or 0.0, lesson.max_score, maximum)])
        else:
            table.left_out[_NAMESAKES].append(one.person.id)
    if not columns:
        table.notes.append(
            f"The scores are out of {maximum:g}, and Canvas takes that only for a new assignment. "
            "For one that exists, give Canvas's gradebook export as --roster, and they are scaled."
        )
    elif maximum != lesson.max_score:
        table.notes.append(
            f"The scores are scaled from {lesson.max_score:g} to {maximum:g} points."
        )
    return table


def _column(lesson: LessonStandings, columns: Mapping[str, float], typed: str) -> tuple[str, float]:
    """The header of the lesson's column, and its points. `columns` are the gradebook's own."""
    if typed.casefold() == "new" or not (columns or typed):
        return lesson.name, lesson.max_score
    titles = {header: re.sub(r" \(\d+\)$", "", header) for header in columns}
    if typed:
        wanted = typed.casefold()
        found = [own for own in columns if wanted in (own.casefold(), titles[own].casefold())]
    else:
        topic = lesson.name.lstrip("0123456789_") or lesson.name
        whole = re.compile(r"\d$")  # The lesson ps1 is not the assignment ps10.
        found = [
            own
            for own, title in titles.items()
            if mentions(title, topic)
            and not (whole.search(topic) and _has_more_digits(title, topic))
        ]
    if len(found) == 1:
        column, maximum = found[0], columns[found[0]]
    elif not typed and len(set(columns.values())) == 1:
        # Canvas asks which assignment is meant, and every answer has the same points.
        column, maximum = lesson.name, max(columns.values())
    else:
        listed = "; ".join(f"{own}, {points:g} points" for own, points in columns.items())
        known = f"The roster has: {listed}" if columns else "Give its gradebook export as --roster"
        raise InputError(
            f"The scores must be scaled to the points of the Canvas assignment for {lesson.name}. "
            f"Name it with --assignment, or pass --assignment new. {known}."
        )
    return column, maximum or lesson.max_score


def _has_more_digits(title: str, topic: str) -> bool:
    return any(mentions(title, f"{topic}{digit}") for digit in range(10))


def feedback_files(_: LessonStandings, one: Standing, pages: dict[str, bytes]) -> dict[str, bytes]:
    """Canvas gives a returned file the name of the student's own, so it must open as that kind."""
    name = one.receipt.label
    if one.receipt.platform != "canvas" or not (looks_like_work(name) or name.endswith(".json")):
        return {}
    if is_zip(name):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for own, page in pages.items():
                archive.writestr(own, page)
        return {name: packed.getvalue()}
    cells = [nbformat.v4.new_markdown_cell(_as_markdown(page)) for page in pages.values()]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return {name: nbformat.writes(notebook).encode()}


def _as_markdown(page: bytes) -> str:
    """Running a text cell only shows it again. The page's styles would restyle JupyterLab."""
    body = BeautifulSoup(page, "html.parser").body
    assert body
    for formula in body.find_all("math"):  # JupyterLab removes MathML, and typesets TeX.
        formula.name, formula.string = "span", f"${formula['alttext']}$"
        formula.attrs = {"class": "mathjax_process"}
    return inert_block(body.decode_contents())
