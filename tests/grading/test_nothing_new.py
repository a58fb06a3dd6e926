"""`grade` answers from its last run only while a full run would give the same."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from unittest.mock import Mock

import pytest
from small_lesson import LESSON, REVERSED, WRITTEN, hand_in, lost, page, results, solved
from submissions import copy_course, teach

from olslab_teach import cache, stamps
from olslab_teach.cohort.results import pages, reading
from olslab_teach.course import Course
from olslab_teach.grading import batch, full_run, last_run, workers
from olslab_teach.grading.assess import failed

NOTEBOOK = f"{LESSON}/{LESSON}.ipynb"
PAGE = f"feedback/ada/{LESSON}/{LESSON}.html"
NOTHING_NEW = f"{LESSON}: 0 graded, 2 unchanged, 1 unreadable.\n"


def grade(course, *options, **more):
    return teach("grade", "--course", course, "--jobs", 1, *options, **more)


@pytest.fixture(scope="module")
def graded(small_course, tmp_path_factory):
    root = copy_course(small_course, tmp_path_factory.mktemp("graded"))
    path = hand_in(root, "ada", solved(key="my_key = 'ada'"))
    path.with_name("timestamp.txt").write_text("2020-01-02 00:00:00 UTC")
    hand_in(root, "bo", solved(key="my_key = 'bo'", small_range=REVERSED))
    hand_in(root, "cy", b"%PDF-1.4")
    grade(root)
    return root


@pytest.fixture
def course(graded, tmp_path, monkeypatch):
    """Its files count as old, so that only their times and sizes can show a change."""
    monkeypatch.setattr(stamps, "_RECENT_SECONDS", -1)
    root = copy_course(graded, tmp_path)
    grade(root)
    return root


@pytest.fixture
def full_runs(course, monkeypatch):
    monkeypatch.setattr(full_run, "full_run", spy := Mock(wraps=full_run.full_run))
    return spy


def feedback(root):
    return {p.relative_to(root): p.read_bytes() for p in root.glob("feedback/*/*/*")}


def grade_as_a_full_run_does(course, *options):
    """Its summary, after a comparison with a copy of the course that has no record."""
    copy = course.with_name("copy")
    shutil.copytree(course, copy, ignore=shutil.ignore_patterns(cache.FOLDER))
    said = grade(course, *options)
    assert said == grade(copy, *options)
    assert feedback(course) == feedback(copy) and results(course)[0] == results(copy)[0]
    return said


def mark_in_formgrader(course):
    with Course(course).gradebook() as gradebook:
        mark = gradebook.find_grade(WRITTEN, LESSON, LESSON, "ada")
        mark.manual_score, mark.needs_manual_grade = 3, False
        gradebook.db.commit()


def set_due_date(course, due):
    with Course(course).gradebook() as gradebook:
        gradebook.update_or_create_assignment(LESSON, duedate=due)


def configure(course, line):
    with (course / "nbgrader_config.py").open("a") as file:
        file.write(f"\n{line}\n")


def replace_in_place(path, old, new):
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def spoil_answer(course):
    path = course / "submitted/ada" / NOTEBOOK
    replace_in_place(path, b"x.max() - x.min()", b"x.min() - x.max()")


def test_nothing_new_is_answered_without_a_full_run(course, full_runs):
    said = grade(course)
    assert said.startswith(NOTHING_NEW) and "cy is unreadable" in said and "2 to mark" in said
    assert not full_runs.called
    assert grade_as_a_full_run_does(course) == said


@pytest.mark.slow
def test_that_answer_needs_no_slow_library(course):
    script = f"""
import sys
from olslab_teach.cli import main
main(["grade", "--course", {str(course)!r}], standalone_mode=False)
assert not {{"nbgrader", "numpy", "sqlalchemy"}} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.startswith(NOTHING_NEW) and not done.stderr


@pytest.mark.slow
def test_a_run_that_grades_late_work_leaves_a_record_too(course, full_runs):
    configure(course, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    set_due_date(course, datetime(2020, 1, 1))
    hand_in(course, "di", solved(), name="Untitled.ipynb")
    assert "1 graded, 2 unchanged, 1 unreadable.\n  repaired for di" in grade(course)
    assert "late penalty of 6" in page(course, "ada")
    said = grade(course)
    assert full_runs.call_count == 1
    assert "0 graded, 3 unchanged" in said and said == grade_as_a_full_run_does(course)


def test_a_mark_from_formgrader_is_seen_and_only_its_page_is_made_again(course, monkeypatch):
    mark_in_formgrader(course)
    monkeypatch.setattr(pages, "page_of", spy := Mock(wraps=pages.page_of))
    assert "1 to mark" in grade(course) and "<b>9</b> of 10" in page(course, "ada")
    assert [call.args[-1].person.id for call in spy.call_args_list] == ["ada"]


@pytest.mark.slow
def test_a_mark_that_is_still_in_the_write_ahead_log_is_seen(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as formgrader:
        formgrader.execute("pragma journal_mode = wal")
        formgrader.execute("select * from grade").fetchall()
        assert "2 to mark" in grade(course)
        formgrader.execute("update grade set manual_score = 1, needs_manual_grade = 0")
        formgrader.commit()
        assert "to mark" not in grade(course)


def test_a_replaced_file_with_the_same_size_and_time_is_graded(course):
    spoil_answer(course)
    assert "1 graded, 1 unchanged" in grade(course) and lost(course, "ada") == {"small_range"}


CHANGES = {
    "a deleted page": lambda root: (root / PAGE).unlink(),
    "an edited page": lambda root: replace_in_place(root / PAGE, b"<b>6</b>", b"<b>9</b>"),
    "a deleted timestamp": lambda root: (root / PAGE).with_name("timestamp.txt").unlink(),
    "a deleted graded copy": lambda root: (root / "autograded/bo" / NOTEBOOK).unlink(),
    "an edited graded copy": lambda root: replace_in_place(
        root / "autograded/ada" / NOTEBOOK, b"usual", b"USUAL"
    ),
    "a deleted submission": lambda root: shutil.rmtree(root / "submitted/cy" / LESSON),
    "a new student": lambda root: hand_in(root, "di", b"no notebook"),
    "a new file": lambda root: hand_in(root, "cy", b"%PDF-1.4", name="more/second.ipynb"),
    "an excusal": lambda root: teach("student", "excuse", "cy", LESSON, "--course", root),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.slow
def test_a_change_gives_what_a_full_run_gives(course, full_runs, change):
    CHANGES[change](course)
    grade_as_a_full_run_does(course)
    assert full_runs.call_count == 2


@pytest.mark.parametrize(
    "name",
    [
        "course.toml",
        "nbgrader_config.py",
        "jupyter/nbgrader_config.py",
        ".olslab-built.json",
        f"source/{NOTEBOOK}",
        f"release/{LESSON}/data.csv",
        f"exercises/lesson_{LESSON}.py",
        "solutions/31_more.py",
    ],
)
@pytest.mark.slow
def test_each_file_of_the_course_is_watched(course, monkeypatch, name):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(course / "jupyter"))
    grade(course)
    assert last_run.summary_if_unchanged(last_run.Request(course))
    (course / name).parent.mkdir(exist_ok=True)
    with (course / name).open("a") as file:
        file.write("\n")
    assert not last_run.summary_if_unchanged(last_run.Request(course))


@pytest.mark.slow
def test_a_student_for_whom_the_grader_failed_is_tried_again(course, monkeypatch):
    spoil_answer(course)
    with monkeypatch.context() as patch:
        patch.setattr(workers, "assess", lambda job: failed("no memory"))
        assert "ada is not graded" in grade(course)
    assert "1 graded, 1 unchanged" in grade(course)


@pytest.mark.slow
def test_a_file_that_could_not_be_opened_is_tried_again(course, monkeypatch):
    hand_in(course, "di", solved())
    with monkeypatch.context() as patch:
        patch.setattr(batch, "load_job", Mock(side_effect=OSError("The disk is busy")))
        assert "4 unreadable" in grade(course)
    assert "3 graded" in grade(course)


@pytest.mark.slow
def test_a_due_date_that_passes_is_seen(course, monkeypatch):
    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2200, 1, 2, tzinfo=zone)

    set_due_date(course, datetime(2200, 1, 1))
    assert "no time of hand-in" not in grade(course)
    for module in (last_run, reading):
        monkeypatch.setattr(module, "datetime", Later)
    assert "1 submissions have no time of hand-in" in grade(course)


@pytest.mark.parametrize("options", [("--seconds", 20), ("--force",)])
@pytest.mark.slow
def test_higher_limits_and_force_grade_again(course, options):
    assert "2 graded, 0 unchanged" in grade(course, *options)


@pytest.mark.slow
def test_another_lesson_gets_its_own_answer(course):
    assert "There is no lesson '31'" in grade(course, "31", exit_code=2)


@pytest.mark.slow
def test_code_in_the_configuration_runs_each_time(course, monkeypatch):
    configure(course, "import os\nc.Sandbox.seconds = int(os.environ.get('SECONDS_EACH', 10))")
    assert grade(course).startswith(NOTHING_NEW)
    monkeypatch.setenv("SECONDS_EACH", "20")
    assert "2 graded" in grade(course)


@pytest.mark.slow
def test_a_late_plugin_is_asked_each_time(course, full_runs):
    plugin = "nbgrader.plugins.LateSubmissionPlugin"
    configure(course, f"c.AssignLatePenalties.plugin_class = {plugin!r}")
    assert grade(course) == grade(course) and full_runs.call_count == 2


@pytest.mark.parametrize("upgraded", ["site/nbgrader-9.0.dist-info", "olslab/lessons.py"])
@pytest.mark.slow
def test_an_upgrade_makes_everything_again(course, tmp_path, monkeypatch, upgraded):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setattr(cache.olslab, "__file__", str(tmp_path / "olslab/__init__.py"))
    monkeypatch.setattr(cache, "installation", cache.installation.__wrapped__)
    grade(course)
    (tmp_path / upgraded).parent.mkdir()
    (tmp_path / upgraded).touch()
    monkeypatch.setattr(pages, "feedback_page", lambda *_: "The new page")
    assert grade(course).startswith(NOTHING_NEW) and page(course, "ada") == "The new page"


@pytest.mark.slow
def test_a_copy_of_the_course_does_not_answer_for_the_original(course, tmp_path):
    copy = copy_course(course, tmp_path / "elsewhere")
    (copy / PAGE).unlink()
    mark_in_formgrader(copy)
    assert "1 to mark" in grade(copy) and "<b>9</b> of 10" in page(copy, "ada")


@pytest.mark.parametrize("step", ["_stamp_graded_copies", "write_pages", "what_is_left"])
@pytest.mark.parametrize(
    "change",
    [mark_in_formgrader, *map(CHANGES.get, ["a new student", "a deleted page"])],
    ids=["a mark", "a new student", "a deleted page"],
)
@pytest.mark.slow
def test_a_change_during_the_run_is_seen_by_the_next(course, monkeypatch, step, change):
    usual = getattr(full_run, step)

    def after_the_change(*arguments):
        change(course)
        return usual(*arguments)

    (course / "course.toml").touch()
    with monkeypatch.context() as patch:
        patch.setattr(full_run, step, after_the_change)
        grade(course)
    grade_as_a_full_run_does(course)


@pytest.mark.slow
def test_a_graded_copy_that_is_deleted_during_the_run_is_made_again(course, monkeypatch):
    def without_the_copy(*arguments):
        CHANGES["a deleted graded copy"](course)
        return pages.write_pages(*arguments)

    (course / "course.toml").touch()
    with monkeypatch.context() as patch:
        patch.setattr(full_run, "write_pages", without_the_copy)
        grade(course)
    assert "1 graded" in grade(course) and "<b>3</b> of 10" in page(course, "bo")


def test_a_damaged_record_is_not_used(course):
    said, paths = grade(course), list((course / cache.FOLDER).iterdir())
    for path in paths:
        # Without compression, a changed byte still gives valid JSON.
        whole = gzip.compress(gzip.decompress(path.read_bytes()), 0)
        for damaged in (b"", whole[:-20], gzip.compress(b"7"), whole.replace(b"ada", b"adb")):
            path.write_bytes(damaged)
            assert cache.recall(course, path.name.removesuffix(".json.gz")) is None
    assert len(paths) == 2 and grade(course) == said


@pytest.mark.slow
def test_grading_works_where_no_record_can_be_kept(course):
    shutil.rmtree(course / cache.FOLDER)
    (course / cache.FOLDER).touch()
    assert grade(course).startswith(NOTHING_NEW)


@pytest.mark.parametrize(("platform", "recent"), [("linux", 1000), ("win32", -1)])
def test_a_file_is_read_where_its_times_may_hide_a_change(tmp_path, monkeypatch, platform, recent):
    path, seen = tmp_path / "answer", stamps.Stamps()
    path.write_text("1")
    with monkeypatch.context() as patch:
        patch.setattr(stamps, "os", Mock(stat=Mock(return_value=path.stat())))
        patch.setattr(stamps, "sys", Mock(platform=platform))
        patch.setattr(stamps, "_RECENT_SECONDS", recent)
        seen.add(path)
        assert seen.hold()
        path.write_text("2")
        assert not seen.hold()
