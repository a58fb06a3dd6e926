"""What olslab relies on in nbgrader, beyond its documentation. A failure names what to adapt."""

import ast
import inspect
from pathlib import Path

import nbgrader
import pytest
import sqlalchemy as sql
from nbgrader import api
from nbgrader.exchange.abc import Exchange
from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback
from nbgrader.preprocessors import AssignLatePenalties
from small_lesson import LESSON, WRITTEN
from submissions import copy_course

import olslab_teach
from olslab_teach.course import Course
from olslab_teach.grading.gradebook import Record, Sheet
from olslab_teach.grading.outcome import Outcome
from olslab_teach.setup.generate import generate


@pytest.fixture
def course(small_course, tmp_path):
    return Course(copy_course(small_course, tmp_path))


def test_no_private_method_of_nbgrader_is_overridden_or_called():
    def methods(tree):
        classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
        return {part.name for own in classes for part in own.body if hasattr(part, "name")}

    folder = Path(nbgrader.__file__).parent
    parts = ("api.py", "coursedir.py", "converters/*.py", "preprocessors/*.py", "exchange/**/*.py")
    trees = [ast.parse(path.read_bytes()) for part in parts for path in folder.glob(part)]
    private = {name for tree in trees for name in methods(tree) if name[0] == "_" != name[1]}
    assert "_create_notebook" in private
    for path in Path(olslab_teach.__file__).parent.rglob("*.py"):
        if b"nbgrader" in (code := path.read_bytes()):
            tree = ast.parse(code)
            used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
            assert not private & (used | methods(tree)), path


@pytest.mark.parametrize("exchange", [ExchangeReleaseAssignment, ExchangeReleaseFeedback])
def test_the_exchange_copies_from_src_path_in_copy_files(exchange):
    assert "self.copy_files()" in inspect.getsource(Exchange.start), "Adapt hooks.py."
    assert "self.src_path" in inspect.getsource(exchange.copy_files), "Adapt hooks.py."


def test_the_late_plugin_can_be_asked_alone():
    penalties = AssignLatePenalties()
    penalties.init_plugin()
    asked = inspect.signature(penalties.plugin_inst.late_submission_penalty).parameters
    assert list(asked) == ["student_id", "score", "total_seconds_late"], "Adapt settle_penalties."


@pytest.mark.slow
def test_a_new_gradebook_has_the_version_that_nbgrader_gives_it(course):
    with course.gradebook() as gradebook:
        ours = gradebook.db.scalars(sql.text("select version_num from alembic_version")).all()
    assert ours == [api.get_alembic_version().strip()], "Adapt _record_schema_version."


def test_a_lessons_cells_are_saved_all_or_none(course, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(api.Gradebook, "update_or_create_source_cell", full)
    with pytest.raises(OSError, match="No space"):
        generate(course, LESSON)
    with course.gradebook() as gradebook:
        kept = {cell.name for cell in gradebook.find_notebook(LESSON, LESSON).source_cells}
    assert WRITTEN in kept, "Adapt _SaveCellsAtOnce in setup/generate.py."


def test_we_write_the_rows_that_add_submission_writes(course):
    def added_by(add):
        def rows():
            tables = api.Base.metadata.sorted_tables
            return {(t.name, row) for t in tables for row in gradebook.db.execute(sql.select(t))}

        before = rows()
        add()
        return sorted(
            (table, [(name, value) for name, value in row._asdict().items() if name[-2:] != "id"])
            for table, row in rows() - before
        )

    with course.gradebook() as gradebook:
        sheet = Sheet(gradebook, LESSON, LESSON)
        for student in "ab":
            gradebook.add_student(student)
        theirs = added_by(lambda: gradebook.add_submission(LESSON, "a"))
        ours = added_by(lambda: sheet.record([Record("b", None, Outcome(), {})]))
    assert ours == theirs != [], "Adapt Sheet._add in grading/gradebook.py."
