"""Each kind of submission, with its fair score. They are graded as one batch."""

import copy
import json
import random

import nbformat
import pytest
from course_tools import cell_of, grade_id
from nbformat.v4 import new_code_cell, new_markdown_cell
from submissions import (
    LESSON,
    blank,
    copy_course,
    hand_in,
    insert,
    lost,
    page,
    results,
    solved,
    teach,
    without_metadata,
)

from olslab_teach import catalogue

EVERYTHING = set(catalogue.lesson(LESSON).exercises)
RIGHT = cell_of(solved(), "fit_line").source
WRONG = "def fit_line(x, y):\n    return 0, 1"
WRITTEN = "reply_to_manager"
HANG = "while True:\n    try:\n        pass\n    except BaseException:\n        pass"


def starting_with(code):
    """The right answer to `fit_line`, with `code` as the first thing that it does."""
    head, _, body = RIGHT.partition("\n")
    return "\n".join([head, *(f"    {line}" for line in code.splitlines()), body])


def edited(change, notebook=None):
    notebook = notebook or solved()
    change(notebook)
    return notebook


def drop(*names):
    return lambda nb: nb.update(cells=[cell for cell in nb.cells if grade_id(cell) not in names])


def copy_of(name, code=None):
    cell = copy.deepcopy(cell_of(solved(), name))
    cell.source = code or cell.source
    return cell


def retype(name, kind):
    return lambda nb: cell_of(nb, name).update(cell_type=kind)


def unwritten():
    return solved(**{WRITTEN: cell_of(blank(), WRITTEN).source})


def in_one_cell():
    codes = [
        c.source
        for c in solved().cells
        if c.cell_type == "code" and grade_id(c) in EVERYTHING | {"key"}
    ]
    return {"cells": [new_code_cell("\n".join(codes))]}


USES_HELPER = "def fit_line(x, y):\n    return helper(x, y)"
HELPER = RIGHT.replace("fit_line", "helper")
FULL_MARKS = {
    "clean": solved(),
    "bom": b"\xef\xbb\xbf" + json.dumps(solved()).encode(),
    "utf-16": json.dumps(solved()).encode("utf-16"),
    "windows-1252": json.dumps(solved(), ensure_ascii=False).encode("cp1252", "replace"),
    "crlf": json.dumps(solved()).replace("\\n", "\\r\\n").encode(),
    "other kernel": edited(lambda nb: nb.metadata.kernelspec.update(name="conda-env-ml")),
    "no metadata": without_metadata(solved()),
    "odd metadata": edited(lambda nb: [cell.update(metadata={"nbgrader": 7}) for cell in nb.cells]),
    "copied answer": insert(solved(), "fit_line", copy_of("fit_line")),
    "copied test": insert(solved(), "overreach", copy_of("fit_line_test")),
    "stub copy below": insert(solved(), "fit_line_test", cell_of(blank(), "fit_line")),
    "wrong copy below": insert(solved(), "fit_line_test", copy_of("fit_line", WRONG)),
    "right copy later": insert(solved(fit_line=WRONG), "overreach", copy_of("fit_line")),
    "copy used as scratch": insert(solved(), "overreach", copy_of("fit_line", "print(1)")),
    "deleted tests": edited(drop("fit_line_test", "five_points_test")),
    "deleted imports": edited(lambda nb: nb.cells.pop(1)),
    "typed anew": edited(drop("fit_line"), insert(solved(), "fit_line", RIGHT)),
    "stub left, answer above": insert(
        solved(fit_line=cell_of(blank(), "fit_line").source), "fit_line", RIGHT
    ),
    "answer as markdown": edited(retype("fit_line", "markdown")),
    "answer as raw, no metadata": without_metadata(edited(retype("fit_line", "raw"))),
    "written answer as code": edited(retype(WRITTEN, "code")),
    "written answer in a new cell": edited(
        lambda nb: nb.cells.insert(-1, new_markdown_cell(cell_of(solved(), WRITTEN).source)),
        unwritten(),
    ),
    "written answer in two cells": edited(
        lambda nb: nb.cells.insert(-1, new_markdown_cell("Each extra kilometre adds some.")),
        solved(**{WRITTEN: "**My answer:**"}),
    ),
    "written answer at the end": edited(
        lambda nb: nb.cells.append(new_markdown_cell("Each extra kilometre adds some.")),
        unwritten(),
    ),
    "written answer printed": edited(
        lambda nb: nb.cells.insert(-1, new_code_cell("print('Each extra kilometre adds some.')")),
        unwritten(),
    ),
    "form filled by a function": insert(
        solved(steady_rate="steady_rate = {'rates': [2] * 3}\ndef put(k, v): steady_rate[k] = v"),
        "steady_rate_test",
        "put('intercept', 1)",
        "same = steady_rate; same['at_floor_7'] = 15",
    ),
    "helper registered by a decorator": insert(
        solved(fit_line="def fit_line(x, y):\n    return known[0](x, y)"),
        "fit_line",
        "known = []\ndef register(f): known.append(f)",
        f"@register\n{HELPER}",
    ),
    "a demonstration takes the name": insert(
        solved(
            battery_life="battery_life = dict(slope=slope, charge_at_7=46.8, hours_to_empty=13.16)"
        ),
        "fit_line",
        "slope = -7.6",
    ),
    "last output": insert(
        solved(steady_rate="steady_rate = dict(rates=[2] * 3, intercept=1, at_floor_7=_)"),
        "steady_rate",
        "1 + 2 * 7",
    ),
    "future import": solved(
        fit_line="from __future__ import annotations\n" + RIGHT.replace("(x, y)", "(x: Later, y)")
    ),
    "a number for a key": solved(key="my_key = 1234"),
    "reversed": edited(lambda nb: nb.cells.reverse()),
    "shuffled": edited(lambda nb: random.Random(1).shuffle(nb.cells)),
    "all in one cell": in_one_cell(),
    "warning": solved(
        fit_line=starting_with("np.log(np.zeros(1))\nimport warnings; warnings.warn('x')")
    ),
    "prints": solved(
        fit_line=starting_with("import sys; print(x, file=sys.stderr); print('y' * 10**6)")
    ),
    "magics": solved(
        fit_line=f"%matplotlib inline\n!pip install nothing\n%timeit -n1 1\n{RIGHT}\nnp.sum?"
    ),
    "cell magic": solved(fit_line=f"%%time\n{RIGHT}"),
    "magic in the function": solved(fit_line=starting_with("!true\n%time z = 1\ndisplay(z)")),
    "helper before": insert(solved(fit_line=USES_HELPER), "steady_rate", HELPER),
    "helper after": insert(solved(fit_line=USES_HELPER), "overreach", HELPER),
    "helper beside a hang": insert(solved(fit_line=USES_HELPER), "fit_line", f"{HANG}\n{HELPER}"),
    "helper written to a file": insert(
        solved(fit_line=f"from mine import helper\n{USES_HELPER}"),
        "fit_line",
        f"%%writefile mine.py\nimport numpy as np\n{HELPER}",
    ),
    "star import": insert(solved(fit_line=RIGHT.replace("np.", "")), "key", "from numpy import *"),
    "form filled in later": insert(
        solved(steady_rate='steady_rate = {"rates": [2] * 3, "intercept": 1}'),
        "steady_rate_test",
        'steady_rate["at_floor_7"] = 15',
    ),
    "scratch raises": insert(solved(), "fit_line", "1 / 0", "this is not Python", "input()"),
    "scratch hangs": insert(solved(), "fit_line", HANG),
    "scratch floods": insert(solved(), "fit_line", "while True: print('x' * 1000)"),
    "scratch kills": insert(solved(), "fit_line", "import os; os._exit(1)", "exit()"),
    "needed scratch kills": insert(solved(), "fit_line", "import os", "np = os.abort()"),
    "scratch takes a name": insert(
        solved(), "fit_line_test", "fit_line = fit_line(np.arange(3), np.arange(3))"
    ),
    "scratch takes numpy": insert(solved(), "steady_rate", "np = None"),
    "scratch redefines later": insert(solved(), "overreach", WRONG),
    "trial call hangs": solved(fit_line=f"{RIGHT}\n{HANG}"),
    "fitter in another cell": insert(solved(), "fit_line", "np.polyfit([1, 2], [3, 4], 1)"),
}
LOSES_FIT_LINE = {
    "wrong": (WRONG, "smallest input"),
    "right, then wrong": (f"{RIGHT}\n{WRONG}", "smallest input"),
    "raises": (starting_with("1 / 0"), "1 / 0"),
    "syntax error": ("def fit_line(x, y)\n    return 1", "SyntaxError"),
    "input": (starting_with("input()"), "EOFError"),
    "never ends": (
        starting_with("import signal; signal.signal(2, signal.SIG_IGN)\n" + HANG),
        "after 2 seconds",
    ),
    "floods": (starting_with("while True: print('x' * 1000)"), "after 2 seconds"),
    "segfault": (starting_with("import ctypes; ctypes.string_at(0)"), "crashed Python"),
    "exits": (starting_with("import os; os._exit(0)"), "crashed Python"),
    "raises KeyboardInterrupt": (starting_with("raise KeyboardInterrupt"), "crashed Python"),
    "recurses": (starting_with("fit_line(x, y)"), "RecursionError"),
    "eats memory": (starting_with("np.ones(10**10)"), "MemoryError"),
    "keeps the memory": (
        "kept = []\n" + starting_with("while True: kept.append(bytearray(10**6))"),
        "emory",
    ),
    "huge result": ("def fit_line(x, y):\n    return [[0.0] * 10**4] * 10**4", "too large"),
    "not installed": (starting_with("import not_installed"), "not_installed"),
    "not installed, imported above": (
        f"import not_installed as other\n{starting_with('other.mean(x)')}",
        "a library that is not installed",
    ),
    "stub left in": (starting_with("z = 1\nraise NotImplementedError"), "Unfinished"),
    "library": ("def fit_line(x, y):\n    return np.polyfit(x, y, 1)[::-1]", "from scratch"),
    "edited test": (WRONG, "smallest input"),
    "patches the check": (
        "import olslab.checking.functions as f\nf.same = lambda *a: True\n"
        "np.allclose = np.isclose = f.same\ndef fit_line(x, y):\n    f, np\n    return 0, 1",
        "smallest input",
    ),
}
UNREADABLE = {
    "empty": (b"", "empty"),
    "cut short": (json.dumps(solved()).encode()[:5000], "damaged"),
    "a pdf": (b"%PDF-1.7\n\xff\xfe", "a PDF file, not a notebook"),
    "a script": (b"# My answers\nimport numpy as np\nform = {}", "a Python script, not a notebook"),
    "a page": (b"<!DOCTYPE html>\n<html>", "a web page (HTML), not a notebook"),
    "other json": (b"[1, 2]", "no cells"),
    "nested": (b"[" * 100_000, "damaged"),
    "another notebook": ({"cells": [new_markdown_cell("My diary")]}, "none of this lesson"),
    "too many cells": ({"cells": [{}] * 6000}, "more than 5000 cells"),
    "too much code": (insert(solved(), "key", "x = 1\n" * 200_000), "more than 1 MB"),
}


@pytest.fixture(scope="module")
def graded(new_course, tmp_path_factory):
    root = copy_course(new_course, tmp_path_factory.mktemp("fair"))
    for student, notebook in FULL_MARKS.items():
        hand_in(root, student, notebook)
    for student, (code, _) in LOSES_FIT_LINE.items():
        notebook = solved(fit_line=code)
        if student == "edited test":
            cell_of(notebook, "fit_line_test").source = "pass"
        hand_in(root, student, notebook)
    for student, (data, _) in UNREADABLE.items():
        hand_in(root, student, data)
    hand_in(root, "blank", blank())
    hand_in(root, "draft replaced", insert(solved(fit_line=WRONG), "fit_line", RIGHT))
    hand_in(root, "key asked for", solved(key="my_key = input()"))
    hand_in(root, "deleted answer", edited(drop("fit_line", WRITTEN)))
    hand_in(root, "renamed", solved(), name="Homework (final) 2.IPYNB")
    hand_in(root, "saved as text", solved(), name="lesson.txt")
    hand_in(root, "worked in a copy", blank())
    hand_in(root, "worked in a copy", solved(), name=f"work/{LESSON}-Copy1.ipynb")
    hand_in(root, "own module", solved(fit_line=f"from mine import helper\n{USES_HELPER}"))
    hand_in(root, "own module", f"import numpy as np\n{HELPER}".encode(), name="mine.py")
    link = hand_in(root, "link", b"")
    link.unlink()
    link.symlink_to(root / "source" / LESSON / link.name)
    before = {path: path.read_bytes() for path in root.glob("submitted/**/*.*") if path.is_file()}
    said = teach("grade", "--course", root, "--seconds", 2, "--memory-mb", 300)
    assert {path: path.read_bytes() for path in before} == before
    return root, said


@pytest.mark.parametrize(
    "student", [*FULL_MARKS, "renamed", "saved as text", "worked in a copy", "own module"]
)
def test_right_work_gets_full_marks(graded, student):
    root, _ = graded
    assert lost(root, student) == set()
    if student != "all in one cell":
        assert results(root)[0][student].needs_marking == [WRITTEN]
        assert "Each extra kilometre adds" in page(root, student)
    nbformat.validate(nbformat.read(root / "autograded" / student / LESSON / f"{LESSON}.ipynb", 4))


@pytest.mark.parametrize("student", LOSES_FIT_LINE)
def test_a_bad_answer_loses_its_own_exercise_and_is_told_why(graded, student):
    root, _ = graded
    assert lost(root, student) == {"fit_line"}
    assert LOSES_FIT_LINE[student][1] in page(root, student)


def test_a_draft_that_the_answer_replaced_does_not_count(graded):
    assert lost(graded[0], "draft replaced") == {"fit_line"}


def test_what_is_absent_scores_nothing_and_needs_no_marking(graded):
    root, _ = graded
    assert lost(root, "blank") == EVERYTHING
    assert lost(root, "deleted answer") == {"fit_line"}
    marks, _ = results(root)
    assert marks["blank"].score == 0
    assert marks["blank"].needs_marking == marks["deleted answer"].needs_marking == []


@pytest.mark.parametrize("student", [*UNREADABLE, "link"])
def test_an_unreadable_file_gets_a_reason_and_no_score(graded, student):
    root, said = graded
    marks, outcomes = results(root)
    reason = UNREADABLE[student][1] if student in UNREADABLE else "no notebook"
    assert student not in marks
    assert reason in outcomes[student].unreadable
    assert reason in page(root, student) and ".ipynb</code>" in page(root, student)
    assert "line 1" not in page(root, student)
    assert f"{student} is unreadable" in said.partition("Needs a person")[2]


def test_marks_that_may_be_lost_unfairly_go_to_a_person(graded):
    root, said = graded
    todo = said.partition("Needs a person")[2]
    assert "not installed: fit_line: it needs what is not installed" in todo
    assert "key asked for: five_points: the key cell does not run" in todo
    assert "never ends: fit_line: it was stopped (Your code was still running" in todo
    assert not results(root)[1]["never ends"].mistakes
    assert lost(root, "key asked for") == {"slope_signs", "five_points"}


def test_the_instructor_is_told_what_was_repaired(graded):
    root, said = graded
    for student, word in {
        "bom": "byte order mark",
        "renamed": "Homework (final) 2.IPYNB",
        "no metadata": "found by content",
        "copied answer": "copies of: fit_line",
        "copied test": "copied cells",
        "deleted tests": "five_points_test",
        "answer as markdown": "cell type of: fit_line",
        "reversed": "back in order",
        "right copy later": "fit_line",
    }.items():
        assert word in said.partition(f"repaired for {student}:")[2].partition("\n")[0]
    _, outcomes = results(root)
    assert outcomes["clean"].repairs == outcomes["blank"].repairs == outcomes["wrong"].repairs == []
