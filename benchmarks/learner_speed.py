"""What a learner waits for, beside `import numpy`. Run: python benchmarks/learner_speed.py"""

import io
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
from measure import best_of, command
from nbclient import NotebookClient

from olslab.checking import practice
from olslab.checking.answers import Namespace
from olslab.lessons import COURSE
from olslab_teach import catalogue
from olslab_teach.authoring.source import source_notebook


def commands(folder: Path) -> None:
    lines = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "import olslab": [sys.executable, "-c", "import olslab"],
        "olslab --help": ["olslab", "--help"],
        "olslab-teach --help": ["olslab-teach", "--help"],
        "olslab start --copy-only": ["olslab", "start", "--copy-only", folder],
        "olslab progress": ["olslab", "progress", folder],
    }
    times = {name: min(command(*line).seconds for _ in range(7)) for name, line in lines.items()}
    print("| Command | Time | Times `import numpy` |\n|---|--:|--:|")
    for name, seconds in times.items():
        print(f"| `{name}` | {1000 * seconds:.0f} ms | {seconds / times['import numpy']:.1f} |")


def slowest_check(lesson: catalogue.Lesson) -> float:
    """With the solution as the answer, its own time included."""
    variables: dict[str, object] = {}
    for cell in source_notebook(lesson).cells:
        if cell.cell_type == "code" and "hidden_test" not in cell.source:
            with redirect_stdout(io.StringIO()):
                exec(cell.source, variables)
            plt.close("all")

    def check(name: str) -> float:
        return best_of(1, lambda: practice.judge(practice.load(name), Namespace(variables)).html())

    return max(map(check, lesson.exercises), default=0.0)


def lessons() -> None:
    print("\n| Lesson | Run All, kernel start included | Slowest check |\n|---|--:|--:|")
    for lesson in catalogue.lessons():
        started = time.perf_counter()
        NotebookClient(nbformat.read(COURSE / f"{lesson.name}.ipynb", 4)).execute()
        run_all = time.perf_counter() - started
        print(f"| {lesson.name} | {run_all:.1f} s | {1000 * slowest_check(lesson):.0f} ms |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))
    lessons()
