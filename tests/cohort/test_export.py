import shutil
import subprocess
import zipfile
from datetime import timedelta

import nbformat
import openpyxl
import pytest
from bs4 import BeautifulSoup
from cohort.downloads import NOTEBOOK, collect, exported, roster, rows_of, statuses, work, zipped
from small_lesson import LESSON, REVERSED, WRITTEN, hand_in, page
from submissions import copy_course, teach

from olslab_teach.course import Course

ROSTER = (
    "Student,ID,SIS Login ID,Section\n=1+1,1,full,A\n<script>x</script>,2,slip,A\n"
    "C,3,tardy,A\nD,4,torn,A\nE,5,absent,A\nF,6,stuck,A\n"
)


@pytest.fixture(scope="module")
def graded_once(new_course, tmp_path_factory):
    root = copy_course(new_course, tmp_path_factory.mktemp("graded"))
    lost = dict.fromkeys(["small_mean", "small_range", WRITTEN], "")
    files = {
        f"a_1_101_{NOTEBOOK}": work("a"),
        "b_2_102_b.zip": zipped({NOTEBOOK: work("Same", small_range=REVERSED)}),
        f"c_LATE_3_103_{NOTEBOOK}": work("same ", small_range=REVERSED, **{WRITTEN: ""}),
        f"d_4_104_{NOTEBOOK}": work()[:900],
        f"f_6_106_{NOTEBOOK}": work("f", **lost),
    }
    collect(root, files, *roster(root, ROSTER))
    teach("grade", "--course", root)
    return root


@pytest.fixture
def graded(graded_once, tmp_path):
    return copy_course(graded_once, tmp_path)


def mark(root, student, score, comment=None):
    """As formgrader does."""
    with Course(root).gradebook() as gradebook:
        grade = gradebook.find_grade(WRITTEN, LESSON, LESSON, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment(WRITTEN, LESSON, LESSON, student).manual_comment = comment
        gradebook.db.commit()


def test_statuses_scores_and_a_markers_work(graded):
    mark(graded, "full", 3.5, "Give the unit.")
    rows = exported(graded, "--exercises")
    assert {own: (row["status"], row["score"]) for own, row in rows.items()} == {
        "full": ("graded", "9.5"),
        "slip": ("needs marking", "3"),
        "tardy": ("late", "3"),
        "torn": ("unreadable", ""),
        "absent": ("missing", ""),
        "stuck": ("graded", "1"),
    }
    assert {row["max_score"] for row in rows.values()} == {"10"}
    assert [rows["slip"][name] for name in ("small_range", "small_mean", WRITTEN)] == ["0", "2", ""]
    assert "Give the unit." in page(graded, "full") and "9.5" in page(graded, "full")


def test_text_never_becomes_a_formula(graded):
    assert exported(graded)["full"]["name"] == "'=1+1"
    teach("export", "--course", graded, "--output", graded / "grades.xlsx")
    cells = [c for row in openpyxl.load_workbook(graded / "grades.xlsx").active for c in row]
    assert "f" not in {cell.data_type for cell in cells} and 6 in {cell.value for cell in cells}


def test_new_or_changed_work_does_not_pass_for_graded(graded):
    collect(graded, {f"a_1_201_{NOTEBOOK}": work("b"), f"d_4_204_{NOTEBOOK}": work("d")})
    hand_in(graded, "absent", work("e"))
    hand_in(graded, "stuck", work("f"))
    rows = exported(graded, "--feedback", graded / "back.zip")
    waiting = {own for own, row in rows.items() if row["status"] == "not graded"}
    assert waiting == {"full", "torn", "absent", "stuck"}
    assert {rows[own]["score"] for own in waiting} == {""}
    packed = zipfile.ZipFile(graded / "back.zip").namelist()
    assert packed == [f"{own}/{LESSON}/{LESSON}.html" for own in ("slip", "tardy")]
    assert "has changed since it was graded" in page(graded, "full")


def test_an_old_written_mark_is_not_given_to_a_new_answer(graded):
    mark(graded, "full", 4, "Well argued.")
    collect(graded, {f"a_1_201_{NOTEBOOK}": work("a", **{WRITTEN: "Second thoughts."})})
    teach("grade", "--course", graded)
    teach("export", "--course", graded, "--output", graded / "canvas.csv", "--format=canvas")
    assert {row["ID"]: row[LESSON] for row in rows_of(graded / "canvas.csv")}["1"] == "6"
    assert "to be marked" in page(graded, "full") and "Well argued" not in page(graded, "full")
    mark(graded, "full", 2, "Shorter now.")
    assert exported(graded)["full"]["score"] == "8" and "Shorter now." in page(graded, "full")


def test_no_page_is_packed_beside_a_grade_whose_copy_is_gone(graded):
    shutil.rmtree(graded / "autograded/full")
    assert statuses(graded, "--feedback", graded / "back.zip")["full"] == "not graded"
    assert not any("full" in name for name in zipfile.ZipFile(graded / "back.zip").namelist())
    assert "1 graded" in teach("grade", "--course", graded).replace("1 unreadable", "")
    assert statuses(graded)["full"] == "needs marking"


def test_work_with_no_time_is_named_once_the_lesson_is_due(course):
    timed = {f"t/{NOTEBOOK}": work(), "t/timestamp.txt": "2020-01-01 09:00:00 UTC"}
    collect(course, timed | {f"untimed/{NOTEBOOK}": work()})
    assert "no time of hand-in" not in teach("grade", "--course", course)
    with Course(course).gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate="2020-01-04 09:00:00 UTC")
    assert "no late penalty was taken (untimed)" in teach("grade", "--course", course)
    notes = {own: "time of hand-in" in row["note"] for own, row in exported(course).items()}
    assert notes == {"t": False, "untimed": True}


def test_grading_with_other_limits_still_counts(graded):
    before = statuses(graded)
    teach("grade", "--course", graded, "--seconds", 20)
    assert statuses(graded) == before
    hand_in(graded, "full", work("b"))
    assert statuses(graded) == before | {"full": "not graded"}


def test_penalties_follow_due_dates_and_extensions(course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    files = {f"s/{NOTEBOOK}": work(**{WRITTEN: ""}), "s/timestamp.txt": "2027-01-05 09:00:00 UTC"}
    collect(course, files)
    teach("grade", "--course", course)
    for extension, expected in ((0, ["late", "0", "6"]), (2, ["graded", "6", "0"])):
        with Course(course).gradebook() as gradebook:
            gradebook.update_or_create_assignment(LESSON, duedate="2027-01-04 09:00:00 UTC")
            gradebook.find_submission(LESSON, "s").extension = timedelta(days=extension)
            gradebook.db.commit()
        row = exported(course)["s"]
        assert [row["status"], row["score"], row["late_penalty"]] == expected
        assert ("late penalty" in page(course, "s")) == (extension == 0)


def test_files_for_canvas(graded):
    output, back = graded / "canvas.csv", graded / "back.zip"
    teach("export", "--course", graded, "--output", output, "--format=canvas", "--feedback", back)
    points, *rows = rows_of(output)
    assert list(points) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", LESSON]
    assert (points["Student"], points[LESSON]) == ("Points Possible", "10")
    assert {row["ID"]: row[LESSON] for row in rows} == {"1": "6", "2": "3", "3": "3", "6": "1"}
    with zipfile.ZipFile(back) as archive:
        assert len(archive.namelist()) == 5
        notebook = nbformat.reads(archive.read(f"c_LATE_3_103_{NOTEBOOK}").decode(), as_version=4)
        assert zipfile.ZipFile(archive.open("b_2_102_b.zip")).namelist() == [f"{LESSON}.html"]
    nbformat.validate(notebook)
    assert "wrong order" in notebook.cells[0].source
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}


def test_files_for_moodle(course, own_lesson):
    answer = own_lesson(course, "ps1")
    files = {"Zoë Sim_77_assignsubmission_file_a.ipynb": answer(1), "mailed.ipynb": answer(1)}
    collect(course, files)
    teach("grade", "--course", course)
    output, back = course / "moodle.csv", course / "back.zip"
    options = "--course", course, "--output", output, "--format", "moodle", "--feedback", back
    assert "mailed" in teach("export", *options)
    (row,) = rows_of(output)
    assert (row["Identifier"], row["Grade"]) == ("Participant 77", "3")
    assert "Last modified (grade)" in row
    assert zipfile.ZipFile(back).namelist() == ["Zoë Sim_77_assignsubmission_file_/ps1.html"]
    assert "a lesson at a time" in teach("export", "ps1", LESSON, *options, exit_code=2)


def test_a_course_that_plain_nbgrader_graded(course, own_lesson):
    answer = own_lesson(course, "ps1")
    (course / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "olslab"\n')
    hand_in(course, "right", answer(1), "ps1")
    hand_in(course, "wrong", answer(2), "ps1")
    subprocess.run([shutil.which("nbgrader"), "autograde", "ps1"], cwd=course, check=True)
    hand_in(course, "torn", b"{", "ps1")
    assert {own: (row["status"], row["score"]) for own, row in exported(course).items()} == {
        "right": ("graded", "3"),
        "wrong": ("graded", "0"),
        "torn": ("unreadable", ""),
    }
    assert "The tests give 0 of 3 points" in page(course, "wrong", "ps1")
    assert "assert q1" not in page(course, "wrong", "ps1")
    hand_in(course, "wrong", answer(1), "ps1")
    assert statuses(course)["wrong"] == "not graded"
    teach("report", "--course", course)
    assert "100%" in (course / "report.html").read_text(encoding="utf-8")


def test_canvas_gets_the_page_as_a_notebook_with_formulas_as_tex(course):
    typed = '<math alttext="mine"> </body> </math>'
    collect(course, {f"ada_1_10_{NOTEBOOK}": work(small_reply=typed)})
    teach("grade", "--course", course)
    with Course(course).gradebook() as gradebook:
        (student,) = gradebook.students
        comment = gradebook.find_comment(WRITTEN, LESSON, LESSON, student.id)
        comment.manual_comment = r'Both $a<b>c$ and $\text{"x" \& y}$ hold.'
        gradebook.db.commit()
    options = "--format", "canvas", "--output", course / "out.csv", "--feedback", course / "out.zip"
    teach("export", "--course", course, *options)
    with zipfile.ZipFile(course / "out.zip") as archive:
        (cell,) = nbformat.reads(archive.read(*archive.namelist()).decode(), 4).cells
    shown = BeautifulSoup(cell.source, "html.parser")
    formulas = [own.text for own in shown.select(".mathjax_process")]
    assert formulas == ["$a<b>c$", r'$\text{"x" \& y}$']
    assert typed in shown.text and " hold." in shown.text and not shown.select("math, style")


def test_outputs_cannot_overwrite_the_course(graded):
    for command in ("export", "report"):
        options = "--course", graded, "--output", graded / "gradebook.db"
        assert "ends in" in teach(command, *options, exit_code=2)


def test_the_report(graded):
    teach("report", "--course", graded)
    report = BeautifulSoup((graded / "report.html").read_bytes(), "html.parser")
    assert not report.select("script, link, [src], .banner")
    (mistake,) = report.select(".mistakes li")
    assert mistake.b.text == "2" and "wrong order" in mistake.text and "reteach" in mistake.text
    cards = {
        card.h4.contents[0].strip(): [own.text for own in card.select("li > .soft")]
        for card in report.select("article")
    }
    assert cards["Work in common"][::2] == ["slip", "tardy"] and cards["Missing"] == ["absent"]
    assert cards["Stuck"][::2] == ["stuck", "tardy"] and cards["Unreadable"][0] == "torn"
    assert report.select_one(".overview b").text == "3"
