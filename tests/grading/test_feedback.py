"""The feedback page, regrading, and `mark`."""

import json
import re
from datetime import datetime

import pytest
from bs4 import BeautifulSoup
from course_tools import cell_of
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html
from nbformat.v4 import new_markdown_cell, new_output
from submissions import LESSON, hand_in, insert, page, results, solved, teach, without_metadata

from olslab_teach.course import Course
from olslab_teach.grading.markup import inert_markdown

WRITTEN = "reply_to_manager"
COV_OVER_VAR = """def fit_line(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x)
    return y.mean() - slope * x.mean(), slope"""
SCRIPT = "</pre><script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1))"


def mark_by_hand(root, student, score, comment):
    with Course(root).gradebook() as gradebook:
        grade = gradebook.find_grade(WRITTEN, LESSON, LESSON, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment(WRITTEN, LESSON, LESSON, student).manual_comment = comment
        gradebook.db.commit()


def can_run(html):
    tags = BeautifulSoup(html, "html.parser").find_all(True)
    links = [tag["href"] for tag in tags if "href" in tag.attrs and tag["href"][:1] != "#"]
    handlers = [name for tag in tags for name in tag.attrs if name.startswith("on")]
    return links + handlers + [tag for tag in tags if tag.name in ("script", "img", "iframe")]


def test_the_page_has_the_answer_the_mistake_and_the_comment_but_no_solution(course):
    hand_in(course, "ada", solved(fit_line=COV_OVER_VAR))
    teach("grade", "--course", course)
    assert "to be marked" in page(course, "ada")
    mark_by_hand(course, "ada", 3, "Say <why> it fails.")
    assert "0 graded, 1 unchanged" in teach("grade", "--course", course)
    text = BeautifulSoup(page(course, "ada"), "html.parser").get_text()
    for shown in (
        COV_OVER_VAR,
        "n/(n-1) too large",
        "0 / 3",
        "3 / 4",
        "Say <why> it fails.",
        "From paper to code",
    ):
        assert shown in text
    for secret in ("np.sum(u * v)", "hidden_test", "One point each", "MARK SCHEME"):
        assert secret not in text


def test_nothing_that_a_learner_wrote_can_run(course):
    notebook = solved(
        fit_line=f"def fit_line(x, y):\n    print({SCRIPT!r}, '\\ud800')\n"
        f"    raise ValueError({SCRIPT!r})",
        overreach=f"def overreach(a, b):\n    return {SCRIPT!r}",
        what_drives_what=f"what_drives_what = {{'A': {SCRIPT!r}}}",
        **{WRITTEN: SCRIPT},
    )
    cell_of(notebook, "fit_line").outputs = [new_output("display_data", {"text/html": SCRIPT})]
    insert(
        notebook,
        "fit_line",
        new_markdown_cell(SCRIPT),
        {"cell_type": "raw", "source": SCRIPT, "metadata": {}},
    )
    hand_in(course, "<img src=x>", notebook)
    teach("grade", "--course", course)
    assert "alert(1)" in page(course, "<img src=x>")
    assert not can_run(page(course, "<img src=x>"))
    for cell in json.loads(next(course.glob("autograded/*/*/*.ipynb")).read_bytes())["cells"]:
        if "alert" in cell["source"] and cell["cell_type"] != "code":
            assert cell["cell_type"] == "markdown"
            assert not can_run(markdown2html(cell["source"]))
        for output in cell.get("outputs", []):
            assert not can_run(output.get("data", {}).get("text/html", ""))


PIECES = [
    SCRIPT,
    "</div>",
    "\n",
    "\n\n",
    "\r",
    "\f",
    "\u2028",
    "```",
    "`",
    "$$",
    "    ",
    "![a](b)",
    "<a:b>",
    "[a]: b",
    "[a]",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_markdown_becomes_live_in_formgrader(text):
    assert not can_run(markdown2html(inert_markdown(text)))


def test_regrading_keeps_manual_marks_and_flags_changed_answers(course):
    for student in ("same", "rewritten"):
        hand_in(course, student, solved(fit_line=COV_OVER_VAR))
    teach("grade", "--course", course)
    for student in ("same", "rewritten"):
        mark_by_hand(course, student, 3, "Good.")
    before = results(course)[0]["same"].score

    hand_in(course, "same", solved())
    hand_in(course, "rewritten", b"damaged")
    teach("grade", "--course", course)
    hand_in(course, "rewritten", solved(**{WRITTEN: "Second thoughts."}))
    assert "changed since it was marked" in teach("grade", "--course", course)
    teach("grade", "--course", course, "--force")
    marks, _ = results(course)
    assert (marks["same"].score, marks["same"].comments) == (before + 3, {WRITTEN: "Good."})
    assert (marks["rewritten"].score, marks["rewritten"].comments) == (before, {})
    assert (marks["same"].needs_marking, marks["rewritten"].needs_marking) == ([], [WRITTEN])
    with Course(course).gradebook() as gradebook:  # Formgrader still has them, to resolve.
        assert gradebook.find_grade(WRITTEN, LESSON, LESSON, "rewritten").manual_score == 3
        assert gradebook.find_comment(WRITTEN, LESSON, LESSON, "rewritten").comment == "Good."


def test_the_page_follows_a_markers_mark_and_typesets_their_comment(course):
    hand_in(course, "ada", solved(overreach="overreach = max", line_through="line_through = max"))
    teach("grade", "--course", course)
    mark_by_hand(course, "ada", 3, r"**Good**, but $\hat y = b_0$ costs $5. $\href{a}{\text{<b>}}$")
    with Course(course).gradebook() as gradebook:
        for name, score in {"fit_line": 0, "overreach": 1, "line_through": 1}.items():
            gradebook.find_grade(f"{name}_test", LESSON, LESSON, "ada").manual_score = score
        gradebook.db.commit()
    teach("grade", "--course", course)
    shown = BeautifulSoup(page(course, "ada"), "html.parser")
    changed = [own.get_text() for own in shown("section") if "A marker set this mark" in own.text]
    assert [re.findall(r"\d / \d|[✓✗◐] [\w ]+", text) for text in changed] == [
        ["1 / 1", "✓ Right"],
        ["0 / 3", "✗ Not right yet"],
        ["1 / 2", "◐ Partly right"],
    ]
    assert [row.text[0] for row in shown.select("nav tr") if "0 / 3" in row.text] == ["✗"]
    comment = shown.select_one(".comment")
    assert comment.strong.text == "Good" and comment.select_one("math msub").text == "b0"
    assert "costs $5." in comment.text and not comment.select("math b, [href]")


def test_only_a_higher_limit_is_a_reason_to_grade_again(course):
    hand_in(course, "ada", solved())
    assert "1 graded" in teach("grade", "--course", course)
    assert "1 graded" in teach("grade", "--course", course, "--seconds", 30)
    assert "1 unchanged" in teach("grade", "--course", course)


def test_late_penalties_and_extensions_are_nbgraders(course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    with Course(course).gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate=datetime(2027, 3, 1, 12))
    for student, stamp in (("late", "2027-03-01 13:00:00.000000 UTC"), ("odd", "soon")):
        hand_in(course, student, solved())
        hand_in(course, student, stamp.encode(), name="timestamp.txt")
    assert "timestamp.txt holds no date" in teach("grade", "--course", course)
    mark_by_hand(course, "late", 4, "")
    teach("grade", "--course", course)
    with Course(course).gradebook() as gradebook:
        submission = gradebook.find_submission(LESSON, "late")
        assert submission.late_submission_penalty == submission.score == submission.max_score
        gradebook.grant_extension(LESSON, "late", hours=2)
    assert "late penalty" in page(course, "late")
    teach("grade", "--course", course)
    assert results(course)[0]["late"].penalty == 0
    assert (course / "feedback/late" / LESSON / "timestamp.txt").exists()


def test_mark_needs_no_course_and_shows_the_rubric(tmp_path):
    notebook = tmp_path / "my work.ipynb"
    notebook.write_text(json.dumps(without_metadata(solved(fit_line=COV_OVER_VAR))))
    assert "✗ Exercise 2.6" in teach("mark", notebook)
    text = (tmp_path / "my work.feedback.html").read_text(encoding="utf-8")
    assert "n/(n-1) too large" in text
    assert "One point each" in text


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), ("{", "damaged"), ('{"cells": []}', "no exercise")],
)
def test_mark_names_what_is_wrong_with_a_file(tmp_path, content, cause):
    if content:
        (tmp_path / "a.ipynb").write_text(content)
    assert cause in teach("mark", tmp_path / "a.ipynb", exit_code=2)


def test_a_regrade_that_lowers_a_mark_says_so_until_a_marker_settles_it(course):
    slow = "import time\ndef fit_line(x, y):\n    end = time.process_time() + 0.15\n"
    slow += "    while time.process_time() < end: pass\n    return olslab_line(x, y)\n"
    right = cell_of(solved(), "fit_line").source.replace("fit_line", "olslab_line")
    hand_in(course, "ada", solved(fit_line=slow + right))
    assert "lowered" not in teach("grade", "--course", course)
    said = teach("grade", "--course", course, "--force", "--seconds", 0.3)
    assert "ada: fit_line: no answer has changed, but grading again lowered" in said
    assert "from 3 to 0" in said
    teach("report", "--course", course)
    report = BeautifulSoup((course / "report.html").read_bytes(), "html.parser")
    assert not report.select(".mistakes") and "processor time" in report.select_one(".cards").text
    with Course(course).gradebook() as gradebook:
        gradebook.find_grade("fit_line_test", LESSON, LESSON, "ada").manual_score = 3
        gradebook.db.commit()
    assert "fit_line" not in teach("grade", "--course", course, "--seconds", 0.3)
