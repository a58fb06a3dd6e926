"""Canvas: its Download Submissions and Re-Upload Submissions, and its gradebook's CSV file."""

import html
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import nbformat
from nbgrader.api import Gradebook

from olslab.errors import InputError
from olslab.text import some_of
from olslab_teach.authoring.source import KERNEL
from olslab_teach.cohort.collecting.contents import mentions
from olslab_teach.cohort.collecting.unpacking import Item, is_zip, looks_like_work
from olslab_teach.cohort.people.decisions import Decisions
from olslab_teach.cohort.people.names import name_key
from olslab_teach.cohort.people.roster import Roster, RosterRow, RosterTable, as_number
from olslab_teach.cohort.platforms import notes
from olslab_teach.cohort.platforms.base import GradeRequest, PathReader, Platform, Sender, Upload
from olslab_teach.cohort.results.grade_tables import Table, scaled
from olslab_teach.cohort.results.student_results import LessonResults, State, StudentResult
from olslab_teach.grading.markup import inert_block

_FILE_NAME = re.compile(
    r"(?:(?!LATE_|anon_)(?P<name>[^\s.]*?)_)??(?P<late>LATE_)?(?P<number>[1-9]\d*|anon_[^\W_]+)_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<rest>.+)|(?P<page>(?:text|link)\.html))"
)
# Parsing each page took most of an export's time. On our pages, anyone's own < is escaped.
_FORMULA = re.compile(r'<math [^>]*?alttext="([^"]*)".*?</math>', re.DOTALL)
_HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_NAMESAKES = "they share a name and have no Canvas id; give Canvas's gradebook export as --roster"
_EXCUSED = "EX"
_HEADERS_WITHOUT_SIS = ["student", "id", "section"]


class Canvas(Platform):
    name = "canvas"
    has_user_ids = takes_assignment_title = takes_late_penalty = True
    not_students = ("points possible", "test student")
    no_feedback_reason = "no notebook of theirs came through this Canvas assignment"

    def path_reader(self, items: Sequence[Item], lessons: Sequence[str]) -> PathReader:
        # Files such as a_2027_10_14.ipynb and b_2027_10_14.ipynb are not both Canvas's user 2027.
        names = defaultdict(set)
        for item in items:
            for depth, part in enumerate(item.parts):
                if found := _FILE_NAME.fullmatch(part):
                    names[item.parts[:depth], found["number"]].add(found["name"])
        users = {user for user, own in names.items() if len(own) == 1}

        def read(item: Item, depth: int) -> Upload | None:
            folder, part, below = item.parts[:depth], item.parts[depth], item.parts[depth + 1 :]
            found = _FILE_NAME.fullmatch(part)
            if not found or (folder, found["number"]) not in users:
                return None
            sender = Sender(self, found["name"] or "", found["number"], folder)
            # Canvas renames a second upload of helpers.py to helpers-1.py.
            own = re.sub(r"-\d+\.py$", ".py", found["rest"] or found["page"])
            number = int(found["upload"] or 0)
            return Upload(item, sender, (own, *below), part, number, bool(found["late"]))

        return read

    def made(self, name: str) -> bool:
        """`run_1_2_final.csv` only looks like one of its names."""
        found = _FILE_NAME.fullmatch(name)
        return bool(found and len(found["upload"] or "") > 2)

    def why_unusable(self, senders: Collection[Sender], has_groups: bool) -> str:
        if any(sender.number.startswith("anon_") for sender in senders):
            return "it is from an anonymous Canvas download; turn that off, and download again"
        return ""

    def is_test_student(self, name: str) -> bool:
        """Canvas's Student View hands work in under this name."""
        return re.sub(r"[\W_]", "", name.casefold()) in ("teststudent", "studenttest")

    def alias(self, sender: Sender) -> str:
        return f"{self.name} {sender.number}"

    def read_roster(self, table: RosterTable, roster: Roster) -> Roster:
        headers = table.headers
        is_gradebook = table.has("sisuserid sisloginid") or headers[:3] == _HEADERS_WITHOUT_SIS
        if is_gradebook and "id" in headers:
            headers[headers.index("id")] = "canvasid"  # So that it is not taken for a student id.
        columns = map(table.column, ("canvasuserid canvasid lmsuserid", "sisuserid", "sisloginid"))
        rows = [
            replace(row, lms_user_id=user, sis_ids=(sis_user, sis_login))
            for row, user, sis_user, sis_login in zip(roster.rows, *columns, strict=True)
        ]
        return Roster(rows, _assignments(table) if is_gradebook else roster.assignments)

    def sender_of(self, row: RosterRow) -> Sender | None:
        return Sender(self, row.name, row.lms_user_id) if row.lms_user_id else None

    def keep_roster(
        self, gradebook: Gradebook, roster: Roster, rows: Mapping[str, RosterRow]
    ) -> None:
        if roster.assignments:
            notes.keep(gradebook, "canvas assignments", roster.assignments)
        if ids := {own: list(row.sis_ids) for own, row in rows.items() if any(row.sis_ids)}:
            notes.keep(gradebook, "canvas ids", (notes.recall(gradebook, "canvas ids") or {}) | ids)

    def grades(self, request: GradeRequest) -> Table:
        """It matches a row by ID, SIS User ID, SIS Login ID, and last by the first equal name."""
        gradebook, (lesson,) = request.gradebook, request.lessons
        columns = notes.recall(gradebook, "canvas assignments") or {}
        column, maximum = _column(lesson, columns, request.assignment)
        table = Table([*_HEADER, column], [["Points Possible", "", "", "", "", maximum]])
        sis_ids = Decisions(gradebook).inherited(notes.recall(gradebook, "canvas ids") or {})
        names = Counter(name_key(one.name or one.id) for one in lesson.everyone)
        # A student with no score is left out: an empty cell would wipe a grade typed into Canvas.
        for one in (
            one for one in lesson.results if one.score is not None or one.state is State.EXCUSED
        ):
            name = one.person.name or one.person.id
            ids = [one.person.lms_user_id, *sis_ids.get(one.person.id, ["", ""])]
            if any(ids) or names[name_key(name)] == 1:
                score = scaled(one.score or 0.0, lesson.max_score, maximum)
                table.rows.append([name, *ids, "", _EXCUSED if one.score is None else score])
            else:
                table.left_out[_NAMESAKES].append(one.person.id)
        if late := [one.person.id for one in lesson.results if one.extension and one.receipt.late]:
            table.notes.append(
                f"These students have an extension, but Canvas marked them late: {some_of(late)}. "
                "Give them the extension in Canvas too, or its late policy takes a penalty."
            )
        if not columns:
            table.notes.append(
                f"The scores are out of {maximum:g}, and Canvas takes that only for a new "
                "assignment. For one that exists, give Canvas's gradebook export as --roster, "
                "and they are scaled."
            )
        elif maximum != lesson.max_score:
            table.notes.append(
                f"The scores are scaled from {lesson.max_score:g} to {maximum:g} points."
            )
        return table

    def feedback_files(
        self, lesson: LessonResults, one: StudentResult, pages: dict[str, bytes]
    ) -> dict[str, bytes]:
        """A returned file gets the name of the student's own, so it must open as that kind."""
        name = one.receipt.label
        if one.receipt.platform != self.name or not (
            looks_like_work(name) or name.endswith(".json")
        ):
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


PLATFORM = Canvas()


def _assignments(table: RosterTable) -> dict[str, float]:
    """Canvas heads an assignment's column "Title (id)", and has a row of their points."""
    frame = table.frame
    row = frame[frame.iloc[:, 0].str.strip().str.casefold() == "points possible"].iloc[:1]
    cells = {str(header): cell for header, column in row.items() for cell in column}
    found = {own: as_number(cell) for own, cell in cells.items() if re.search(r" \(\d+\)$", own)}
    return {header: points for header, points in found.items() if points is not None}


def _column(lesson: LessonResults, columns: Mapping[str, float], typed: str) -> tuple[str, float]:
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


def _as_markdown(page: bytes) -> str:
    """Running a text cell only shows it again. The page's styles would restyle JupyterLab."""
    body = page.decode().partition("<body>")[2].rpartition("</body>")[0]
    return inert_block(_FORMULA.sub(_as_tex, body))


def _as_tex(formula: re.Match[str]) -> str:
    """JupyterLab removes MathML, and typesets TeX."""
    tex = html.escape(html.unescape(formula[1]), quote=False)
    return f'<span class="mathjax_process">${tex}$</span>'
