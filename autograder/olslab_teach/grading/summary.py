"""What `olslab-teach grade` says when it is done."""

from collections.abc import Iterator, Sequence

from olslab.text import one_line, some_of
from olslab_teach.cohort.results.student_results import LessonResults, untimed_notice
from olslab_teach.copying.flags import CAUTION, copying_flags
from olslab_teach.grading.batch import Run

_MOST_FLAGGED = 10


def what_was_done(runs: Sequence[Run]) -> str:
    if not runs:
        return "Nothing has been handed in. File submissions with `olslab-teach collect PATH`."
    return "\n".join(one_line(line) for run in runs for line in _what_was_done(run))


def what_is_left(runs: Sequence[Run], lessons: Sequence[LessonResults]) -> str:
    """The text that follows `what_was_done`."""
    if not runs:
        return ""
    todo = [
        f"  {run.notebook}: {student} is not graded, because the grader failed ({cause}). "
        "Run `olslab-teach grade` again."
        for run in runs
        for student, cause in run.failed.items()
    ]
    todo += [line for lesson in lessons for line in _for_a_person(lesson)]
    lines = ["", "Needs a person:", *todo] if todo else ["", "Nothing needs a person."]
    if alike := [line for lesson in lessons for line in _work_in_common(lesson)]:
        lines += ["", "Work in common:", *alike, CAUTION]
    return "".join(f"\n{one_line(line)}" for line in lines)


def _what_was_done(run: Run) -> Iterator[str]:
    unreadable = sum(bool(outcome.unreadable) for outcome in run.graded.values())
    unchanged = len(run.students) - len(run.graded) - len(run.failed)
    counts = (
        f"{len(run.graded) - unreadable} graded, {unchanged} unchanged, {unreadable} unreadable"
    )
    yield f"{run.notebook}: {counts}{f', {len(run.failed)} not graded' * bool(run.failed)}."
    for student, outcome in sorted(run.graded.items()):
        if outcome.repairs:
            yield f"  repaired for {student}: {'; '.join(outcome.repairs)}"


def _work_in_common(lesson: LessonResults) -> Iterator[str]:
    flags = list(copying_flags(lesson).items())
    for student, remarks in flags[:_MOST_FLAGGED]:
        yield f"  {lesson.name}: {student}: {'; '.join(remarks)}"
    if more := len(flags[_MOST_FLAGGED:]):
        yield f"  {lesson.name}: {more} more, whom `olslab-teach report` lists"


def _for_a_person(lesson: LessonResults) -> Iterator[str]:
    for name in (sheet.notebook for sheet in lesson.sheets):
        to_mark = []
        for one in (one for one in lesson.results if name in one.notebooks):
            student, found = one.person.id, one.notebooks[name]
            if found.unreadable:
                yield f"  {name}: {student} is unreadable: {found.unreadable}"
            elif found.marks and found.marks.needs_marking:
                to_mark.append(student)
            yield from (f"  {name}: {student}: {doubt}" for doubt in found.doubts)
        if to_mark:
            yield f"  {name}: {len(to_mark)} to mark, with `sheet` ({some_of(to_mark)})"
    if notice := untimed_notice(lesson):
        yield f"  {lesson.name}: {notice}"
