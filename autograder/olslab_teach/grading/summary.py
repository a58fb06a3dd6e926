"""What `olslab-teach grade` says when it is done."""

from collections.abc import Iterator, Sequence

from olslab.text import one_line
from olslab_teach.grading.batch import Run

_MOST_NAMED = 8


def summary(runs: Sequence[Run]) -> str:
    if not runs:
        return "Nothing has been handed in. File submissions with `olslab-teach collect PATH`."
    lines = [line for run in runs for line in _what_was_done(run)]
    todo = [line for run in runs for line in _for_a_person(run)]
    lines += ["", "Needs a person:", *todo] if todo else ["", "Nothing needs a person."]
    return "\n".join(map(one_line, lines))


def _what_was_done(run: Run) -> Iterator[str]:
    unreadable = sum(bool(run.outcomes[student].unreadable) for student in run.graded)
    counts = (
        f"{len(run.graded) - unreadable} graded, {len(run.students) - len(run.graded)} unchanged"
    )
    yield f"{run.sheet.notebook}: {counts}, {unreadable} unreadable."
    for student in sorted(run.graded):
        if repairs := run.outcomes[student].repairs:
            yield f"  repaired for {student}: {'; '.join(repairs)}"


def _for_a_person(run: Run) -> Iterator[str]:
    name, to_mark = run.sheet.notebook, []
    for student in run.students:
        if reason := run.outcomes[student].unreadable:
            yield f"  {name}: {student} is unreadable: {reason}"
        elif run.marks[student].needs_marking:
            to_mark.append(student)
        for doubt in run.outcomes[student].doubts:
            yield f"  {name}: {student}: {doubt}"
    if to_mark:
        named = ", ".join(to_mark[:_MOST_NAMED]) + ", …" * (len(to_mark) > _MOST_NAMED)
        yield f"  {name}: {len(to_mark)} to mark in formgrader ({named})"
