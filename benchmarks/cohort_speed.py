"""Each of an instructor's commands, for a small simulated cohort and for a large one.

Run: python benchmarks/cohort_speed.py [--students 40 2000]
"""

import argparse
import json
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import openpyxl
from measure import Cost, command

from olslab_teach.cohort.demo.run import LESSON
from olslab_teach.cohort.demo.simulated_download import write_download, write_roster
from olslab_teach.cohort.demo.simulation import simulated_notebook
from olslab_teach.cohort.spreadsheet import write_sheet
from olslab_teach.course import Course

NOTHING_NEW = "`grade`, nothing new"
NOTEBOOK = f"{LESSON}.ipynb"


def steps(root: Path, students: int) -> Iterator[tuple[str, str]]:
    """Each command's name and arguments. What a person does in between is not timed."""
    write_roster(root / "roster.csv", students)
    write_download(root / "canvas.zip", LESSON, students)
    for platform in ("plain", "moodle"):
        shutil.copytree(root, root.with_name(f"{root.name}-{platform}"))
    yield "`collect` from Canvas, with a roster", "collect canvas.zip --roster roster.csv"
    repack(root)
    yield "`collect` from a plain zip", f"collect plain.zip --course ../{root.name}-plain"
    moodle = f"--roster worksheet.csv --course ../{root.name}-moodle"
    yield "`collect` from Moodle, with its worksheet", f"collect moodle.zip {moodle}"
    yield "`grade`", "grade"
    yield from after_grading(root)


def after_grading(root: Path) -> Iterator[tuple[str, str]]:
    yield NOTHING_NEW, "grade"
    (root / "submitted/sim001" / LESSON / NOTEBOOK).write_text(another_notebook())
    yield "`grade`, one new submission", "grade"
    mark_one_answer(root)
    yield "`grade`, one new mark by hand", "grade"
    yield "`sheet`", f"sheet {LESSON} --output sheet.xlsx"
    mark_every_row(root / "sheet.xlsx")
    yield "`sheet --read`", "sheet --read sheet.xlsx"
    yield "`export`, with feedback", "export --exercises --feedback feedback.zip"
    yield "`export` for Canvas, with feedback", "export --format canvas --feedback feedback.zip"
    moodle = "--format moodle --roster worksheet.csv --feedback feedback.zip"
    yield "`export` for Moodle, with feedback", f"export {LESSON} {moodle}"
    yield "`export --totals`", "export --totals"
    yield "`export --emails`", "export --emails drafts"
    yield "`report`", "report"
    yield "`student merge`", "student merge sim002 sim020"
    yield "`student remove`", "student remove sim004"
    yield "`student excuse`", f"student excuse sim005 {LESSON}"
    yield "`student extend`", f"student extend sim006 {LESSON} --until 2099-01-01T00:00:00Z"
    yield "`handout`", "handout"
    yield "`update`", "update"


def repack(root: Path) -> None:
    """The collected work as a plain zip and as Moodle's download, with Moodle's worksheet."""
    with Course(root).gradebook() as gradebook:
        people = [(s.id, f"{s.first_name} {s.last_name}", s.email) for s in gradebook.students]
    rows = []
    with (
        zipfile.ZipFile(root / "plain.zip", "w") as plain,
        zipfile.ZipFile(root / "moodle.zip", "w") as moodle,
    ):
        for number, (student, name, email) in enumerate(people, 1):
            rows.append([f"Participant {number}", name, email, "Submitted for grading", 100])
            for path in (root / "submitted" / student / LESSON).glob("[!.]*"):
                plain.write(path, f"{student}/{path.name}")
                moodle.write(path, f"{name}_{number}_assignsubmission_file/{path.name}")
    header = ["Identifier", "Full name", "Email address", "Status", "Maximum Grade"]
    write_sheet(root / "worksheet.csv", header, rows)


def another_notebook() -> str:
    return json.dumps(simulated_notebook(LESSON, 0))


def mark_one_answer(root: Path) -> None:
    """As formgrader does."""
    with Course(root).gradebook() as gradebook:
        gradebook.find_grade("fit_line_test", LESSON, LESSON, "sim003").manual_score = 0.5
        gradebook.db.commit()


def mark_every_row(path: Path) -> None:
    book = openpyxl.load_workbook(path)
    for tab in book.worksheets:
        header = [cell.value for cell in tab[1]]
        for row in tab.iter_rows(min_row=3) if "mark" in header else ():
            row[header.index("mark")].value = 1
            row[header.index("comment")].value = f"A simulated comment for {row[0].value}."
    book.save(path)


def teach(line: str, folder: Path) -> Cost:
    return command("olslab-teach", *line.split(), cwd=folder)


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.peak_mb:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[40, 2000], help="20 or more")
    sizes = parser.parse_args().students
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / NOTEBOOK).write_text(another_notebook())
        lines = ("init new", "demo demo", f"mark {NOTEBOOK}", "build --check")
        others = {line: teach(line, folder) for line in lines}
        costs = []
        for size in sizes:
            root = shutil.copytree(folder / "new", folder / str(size))
            costs.append({step: teach(line, root) for step, line in steps(root, size)})
    imports = "import pandas, scipy.linalg, scipy.special"
    peer = min(command(sys.executable, "-c", imports).seconds for _ in range(3))

    print("| Command | " + " | ".join(f"{size:,} students" for size in sizes) + " |")
    print("|---|" + "--:|" * len(sizes))
    for step in costs[0]:
        print(f"| {step} | {' | '.join(shown(own[step]) for own in costs)} |")
    print()
    for line, cost in others.items():
        print(f"{line}: {shown(cost)}")
    print(f"\n`{imports}` takes {peer:.2f} s. {NOTHING_NEW}:")
    for size, own in zip(sizes, costs, strict=True):
        seconds = own[NOTHING_NEW].seconds
        print(f"  {size:,} students: {seconds:.2f} s, {seconds / peer:.2f} times that import")


if __name__ == "__main__":
    main()
