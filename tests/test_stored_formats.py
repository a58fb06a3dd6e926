"""What users stored with each format still opens whole. Never regenerate these fixtures."""

import json
import pkgutil
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from cohort.marking_sheets import hand_marks, rows
from course_tools import source
from submissions import LESSON, page, teach

import olslab.cli
from olslab import datasets, lessons
from olslab.checking.answers import Namespace
from olslab.checking.verdict import Status
from olslab.progress import report
from olslab_teach import catalogue
from olslab_teach.grading.cells import read_cells
from olslab_teach.grading.repair import repair
from olslab_teach.grading.template import Template
from olslab_teach.sandbox.limits import Limits

FIXTURES = Path(__file__).with_name("fixtures")
FORMATS = sorted(FIXTURES.glob("format_*"))
FIRST, SECOND = FORMATS[:2]
SMALL = "30_small"
every_format = pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)


def has_grown(course):
    return any(
        f'"{name}_test"' not in notebook.read_text(encoding="utf-8")
        for notebook in course.glob("source/*/*.ipynb")
        for name in catalogue.exercises(notebook.stem)
    )


@pytest.fixture
def course(tmp_path):
    """Its lesson 00 has 5 points and weight 1, and is missing for all but sim004.

    The small lesson has weight 3, and 9 points because `small_choice` is dropped.
    """
    return shutil.copytree(SECOND / "course", tmp_path / "course")


def exported(course, *options, columns):
    teach("export", *options, "--course", course, "--output", course / "now.csv")
    return {row["student_id"]: [row[own] for own in columns] for row in rows(course / "now.csv")}


@every_format
@pytest.mark.slow
def test_a_course_keeps_its_marks_through_export_update_and_regrading(stored, tmp_path):
    course = shutil.copytree(stored / "course", tmp_path / "course")
    for step in (["report"], ["grade", "--force"], ["update"], ["grade"]):
        # Once the lesson has gained an exercise, update must refuse, with nothing lost.
        teach(
            *step,
            "--course",
            course,
            exit_code=2 if step == ["update"] and has_grown(course) else 0,
        )
        if step != ["update"]:
            teach("export", "--exercises", "--course", course, "--output", tmp_path / "now.csv")
            for then, now in zip(
                rows(course / "grades.csv"), rows(tmp_path / "now.csv"), strict=True
            ):
                assert then.items() <= now.items()
    assert "A simulated mark." in page(course, "sim001", LESSON if stored == FIRST else SMALL)


def test_a_course_keeps_its_decisions_and_its_totals(course):
    assert teach("student", "list", "--course", course).splitlines() == [
        "laptop is merged into sim003 (Simulé Student 003).",
        "sim003 (Simulé Student 003) may hand in 30_small until 2030-01-01 00:00 UTC.",
        "sim004 (Simulé Student 004) is excused from 30_small.",
        "sim005 (Simulé Student 005) is removed.",
    ]
    assert exported(course, "--totals", columns=[SMALL, "percent", "passed"]) == {
        "sim001": ["8", "66.67", "yes"],  # 8/9 of three quarters
        "sim002": ["1", "8.33", "pending"],
        "sim003": ["5", "41.67", "pending"],
        "sim004": ["excused", "100", "yes"],
        "sim006": ["5", "41.67", "no"],
    }
    teach("student", "remove", "sim005", "--undo", "--course", course)
    teach("student", "extend", "sim003", SMALL, "--undo", "--course", course)
    assert exported(course, SMALL, columns=["late"]) == {
        "sim001": [""],
        "sim002": [""],
        "sim003": ["yes"],  # by the time at which `collect` first saw it
        "sim004": [""],
        "sim005": [""],
        "sim006": ["yes"],  # by Canvas's flag, in the receipt
    }


def test_a_filled_sheet_is_read_and_its_marks_go_back_to_canvas(course):
    teach("sheet", "--read", course / "unread.xlsx", "--course", course)
    assert hand_marks(course, "small_reply", SMALL) == {"sim001": 3, "sim002": 1, "sim003": 2.5}
    assert "A simulated comment." in page(course, "sim002", SMALL)
    teach("export", SMALL, "--format", "canvas", "--output", course / "up.csv", "--course", course)
    # The stored roster gave the assignment 18 points, so each score is doubled.
    assert {row["ID"]: row[f"{SMALL} (4100)"] for row in rows(course / "up.csv") if row["ID"]} == {
        "70001": "16",
        "70002": "4",
        "70003": "15",
        "70004": "EX",
        "70006": "10",
    }


def test_a_dropped_exercise_gets_its_manual_mark_back(course):
    settings = (course / "course.toml").read_text(encoding="utf-8")
    settings = settings.replace('drop = ["small_choice"]', "points = { small_choice = 4 }")
    (course / "course.toml").write_text(settings, encoding="utf-8")
    teach("update", SMALL, "--course", course)
    assert hand_marks(course, "small_choice_test", SMALL) == {"sim002": 2}  # It was 0.5 of 1.


@pytest.mark.parametrize(
    ("stored", "progress", "points"),
    [
        (FIRST / f"{LESSON}.ipynb", "7 of 12 solved; 2 recorded", 11),
        (SECOND / "learner/11_formulas_and_tables.ipynb", "11 of 12 solved; 1 recorded", 20),
    ],
    ids=["format_1", "format_2"],
)
def test_a_learners_notebook_keeps_its_progress_and_its_marks(stored, progress, points, tmp_path):
    notebook = shutil.copy(stored, tmp_path)
    assert progress in report(tmp_path)
    assert f": {points} of " in teach("mark", notebook)


def test_a_learners_folder_still_tells_their_changes_from_ours(tmp_path, monkeypatch):
    folder = shutil.copytree(SECOND / "learner", tmp_path / "learner")
    solved, unchanged = Path("11_formulas_and_tables.ipynb"), Path("help.md")
    monkeypatch.setattr(lessons, "COURSE", tmp_path / "later")
    lessons.COURSE.mkdir()
    for name in (solved, unchanged):
        (lessons.COURSE / name).write_text("A later version.")
    assert lessons.copy_lessons(folder) == lessons.Copies(refreshed=[unchanged], kept=[solved])
    assert (folder / solved).read_bytes() == (SECOND / "learner" / solved).read_bytes()


def lost_keys(then, now, place=""):
    """What a check puts in its `details` is not part of the format."""
    for key, value in then.items():
        if key not in now or (value is not None and type(value) is not type(now[key])):
            yield f"{place}/{key}"
        elif isinstance(value, dict) and key != "details":
            yield from lost_keys(value, now[key], f"{place}/{key}")


@every_format
def test_the_reviews_json_keeps_its_keys_and_their_meaning(stored):
    then = json.loads((stored / "review.json").read_bytes())
    file = Path(datasets.__file__).with_name("files") / "engel.csv"
    done = CliRunner().invoke(olslab.cli.main, ["review", str(file), "--target", "food", "--json"])
    now = json.loads(done.stdout)
    assert list(lost_keys(then, now)) == []
    for key in ("format", "verdict", "target", "features", "rows", "r_squared"):
        assert now[key] == pytest.approx(then[key])
    for name, coefficient in then["coefficients"].items():
        for key in ("estimate", "std_error", "robust_std_error"):
            assert now["coefficients"][name][key] == pytest.approx(coefficient[key])


@every_format
def test_a_key_still_gives_the_data_that_was_answered(stored):
    answered = json.loads((stored / "personal_answers.json").read_text())
    for lesson, answers in answered["lessons"].items():
        for name, answer in answers.items():
            variables = Namespace({"my_key": answered["key"], name: answer})
            assert catalogue.lesson(lesson).exercises[name].grade(variables).status is Status.RIGHT


@every_format
def test_every_name_that_a_stored_lesson_calls_is_still_there(stored):
    for name in (stored / "names_in_notebooks.txt").read_text().split():
        assert pkgutil.resolve_name(name) is not None


def test_an_earlier_versions_prose_and_prompt_are_no_part_of_a_written_answer():
    cells = read_cells(
        (FIRST / "course/release" / LESSON / f"{LESSON}.ipynb").read_bytes(), Limits()
    )
    template = Template.of(source(LESSON))
    assert repair(template, cells).answered == 0
    typed = [
        replace(own, text="Mine.") if own.grade_id == "reply_to_manager" else own for own in cells
    ]
    assert [part.text for part in repair(template, typed).parts if part.slot and part.cell] == [
        "Mine."
    ]
