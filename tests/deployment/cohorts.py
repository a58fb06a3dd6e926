"""A small simulated cohort with known marks, and ways to watch processes."""

import time

import psutil
from submissions import hand_in, insert, lost, results, solved

PATIENCE = 120  # seconds
WRONG = "def fit_line(x, y):\n    return 0.0, 0.0"


def hand_in_cohort(root, size, first=""):
    """Every other student gets `fit_line` wrong, and each runs `first` in `line_through`."""
    expected = {}
    for number in range(size):
        notebook = solved(fit_line=WRONG) if number % 2 else solved()
        hand_in(root, f"s{number}", running(first, notebook) if first else notebook)
        expected[f"s{number}"] = {"fit_line"} if number % 2 else set()
    return expected


def running(code, notebook):
    """The grader runs only what an answer needs, so `line_through` is made to need `code`."""
    again = f"import time\nwaited = {code}\nright = line_through\n"
    again += "def line_through(*points):\n    return waited or right(*points)"
    return insert(notebook, "line_through_test", again)


def losses(root):
    return {student: lost(root, student) for student in results(root)[0]}


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return value


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
