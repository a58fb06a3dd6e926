"""nbgrader's own commands, with none of our configuration and with the one that `init` writes."""

import copy
import subprocess
import sys

import nbformat
import pytest
from course_tools import GRADED, cell_of
from nbgrader.utils import determine_grade, is_grade
from submissions import LESSON, blank, hand_in, insert, lost, page, results, solved, teach

from olslab_teach import catalogue


def nbgrader(root, *arguments):
    command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("lesson", GRADED)
def test_solved_gets_full_marks_and_blank_gets_0_from_both_graders(lesson, tmp_path):
    teach("init", tmp_path, lesson)
    hand_in(tmp_path, "solved", solved(lesson), lesson)
    hand_in(tmp_path, "blank", blank(lesson), lesson)
    (tmp_path / "nbgrader_config.py").unlink()
    nbgrader(tmp_path, "autograde", lesson)
    plain, _ = results(tmp_path, lesson)
    assert lost(tmp_path, "solved", lesson) == set()
    assert lost(tmp_path, "blank", lesson) == set(catalogue.lesson(lesson).exercises)
    assert plain["blank"].score == 0
    for student in plain:
        ran = nbformat.read(tmp_path / "autograded" / student / lesson / f"{lesson}.ipynb", 4)
        for cell in ran.cells:
            complaints = [
                o for o in cell.get("outputs", []) if "ename" in o or o.get("name") == "stderr"
            ]
            assert is_grade(cell) or not complaints
    if lesson == LESSON:
        nbgrader(tmp_path, "generate_feedback", lesson)
        assert "passes all" in page(tmp_path, "solved")

    assert "2 graded" in teach("grade", "--course", tmp_path)
    assert results(tmp_path, lesson)[0] == plain


def test_validate_reports_exactly_the_unsolved_exercises(course):
    notebook = solved(overreach=cell_of(blank(), "overreach").source)
    said = nbgrader(course, "validate", hand_in(course, "ada", notebook))
    assert "VALIDATION FAILED ON 1 CELL" in said
    assert "Not tried yet" in said


def test_configured_nbgrader_repairs_and_confines(course):
    planted = course / "planted"
    notebook = solved(overreach=f"def overreach(a, b):\n    open({str(planted)!r}, 'w')")
    insert(notebook, "fit_line", copy.deepcopy(cell_of(notebook, "fit_line")), "while True: pass")
    hand_in(course, "ada", notebook)
    assert "copies of: fit_line" in nbgrader(course, "autograde", LESSON)
    nbgrader(course, "generate_feedback", LESSON)
    assert lost(course, "ada") == {"overreach"}
    assert not planted.exists()

    theirs = page(course, "ada")
    assert "0 graded, 1 unchanged" in teach("grade", "--course", course)
    assert page(course, "ada") == theirs
    stored = nbformat.read(course / "autograded" / "ada" / LESSON / f"{LESSON}.ipynb", 4)
    for cell in filter(is_grade, stored.cells):
        mark = results(course)[0]["ada"].marks[cell.metadata.nbgrader.grade_id]
        assert determine_grade(cell)[0] == (None if mark.needs_marking else mark.score)
