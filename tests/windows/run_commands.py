"""A simulated course, by the commands, in the current folder. It runs on Linux and on Windows.

The commands share one process, because Wine starts Python slowly. So a file that one command
leaves open also stops a later one.
"""

import gc
import json
import os
import shutil
import sys
import zipfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

import small_lesson as small
from cohort.marking_sheets import fill
from small_lesson import LESSON, REVERSED, WRITTEN
from submissions import solved

import olslab.cli
import olslab_teach.cli

COURSE = Path("Kurs für 李")
ROSTER = "id,name,email\n" + "".join(f"s{n},Simulé 李{n},s{n}@example.invalid\n" for n in range(5))


def run(program, *arguments, exit_code=0):
    print("$", *(ascii(str(own)) for own in arguments), flush=True)
    try:
        program.main(list(map(str, arguments)))
    except SystemExit as end:
        assert end.code == exit_code, arguments


def teach(*arguments, **options):
    run(olslab_teach.cli.main, *arguments, **options)


def download(answers):
    with zipfile.ZipFile("download.zip", "w") as archive:
        for student, own in answers.items():
            notebook = small.solved(**{WRITTEN: "The median ≠ 平均."} | own)
            archive.writestr(f"{student}/Lösung.ipynb", json.dumps(notebook, ensure_ascii=False))
            archive.writestr(f"{student}/data/what?.txt", "✓")
    teach("collect", "download.zip", "--roster", "roster.csv")
    for _ in range(2):  # The second run finds nothing new.
        teach("grade", "--no-sandbox", "--jobs", 1, "--seconds", 2)


def learn():
    for _ in range(2):
        run(olslab.cli.main, "start", "Übung 李", "--copy-only")
    rows = "".join(f"{n},{2 * n + (n * 7) % 5}\n" for n in range(60))
    Path("表.csv").write_text(f"距离,größe\n{rows}", encoding="utf-8")
    try:
        olslab.cli.main(["review", "表.csv", "--target", "größe", "--html", "review.html"])
    except SystemExit as end:
        assert end.code in (0, 1)
    Path("mine.ipynb").write_text(json.dumps(solved("00_start_here")), encoding="utf-8")
    teach("mark", "mine.ipynb", "--no-sandbox")


def instruct():
    Path("roster.csv").write_text(ROSTER, encoding="utf-8")
    teach("update", LESSON)
    teach("edit", "02")
    with Path("solutions/02_hand_fitting.py").open("a", encoding="utf-8") as text:
        text.write("\n# %% [markdown]\n# Größe ✓\n")
    teach("update")
    teach("handout")
    endless = "def small_range(x):\n    while True:\n        pass"
    download({"s0": {}, "s1": {"small_range": endless}, "laptop": {}})
    download({"s0": {"small_range": REVERSED}})
    teach("student", "merge", "laptop", "s2")
    teach("student", "excuse", "s3", LESSON)
    teach("student", "extend", "s1", LESSON, "--until", "2999-01-01T00:00:00Z")
    teach("student", "remove", "s4")
    teach("student", "list")
    for name, student in (("marks.xlsx", "s0"), ("marks.csv", "s2")):
        teach("sheet", LESSON, "--output", name)
        fill(Path(name), {student: {"point_1": "x", "comment": "Très bien ✓"}})
        teach("sheet", "--read", name)
    for _ in range(2):
        teach("export", "--output", "grades.csv", "--exercises")
        teach("export", "--output", "totals.csv", "--totals", "--emails", "emails")
        teach("export", LESSON, "--output", "grades.xlsx", "--feedback", "feedback.zip")
        teach("report")
    # Only Windows refuses to replace an open file, so what is printed differs.
    with Path("grades.csv").open("rb"), redirect_stdout(sys.stderr):
        teach("export", "--output", "grades.csv", "--exercises", exit_code=2 * (os.name == "nt"))


if __name__ == "__main__":
    gc.disable()  # Or it would close, at some moment, the files that were left open.
    learn()
    shutil.copytree(small.FILES, COURSE, ignore=shutil.ignore_patterns("__pycache__", "nbgrader_*"))
    teach("init", COURSE, "02")
    with chdir(COURSE):
        instruct()
    teach("init", "next", LESSON, "--like", COURSE)
    COURSE.rename("course")  # Windows refuses this while a file in the folder is open.
