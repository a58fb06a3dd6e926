"""Decides what the rows of a marking sheet change, and which of them are wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.api import Gradebook

from olslab.errors import InputError
from olslab.tables.columns import quoted
from olslab_teach.catalogue import match_lesson
from olslab_teach.cohort.marking import values
from olslab_teach.cohort.marking.files import FileRow, read_rows
from olslab_teach.cohort.marking.hand_marks import Given, same_share
from olslab_teach.cohort.marking.history import History, Snapshot
from olslab_teach.cohort.marking.questions import CHANGED, WHOLE, Marking, Question
from olslab_teach.course import Course


@dataclass(frozen=True)
class Change:
    place: str
    question: Question
    row: Snapshot
    """As it is after this reading. `row.stored` is what the gradebook is to hold."""
    sets_mark: bool
    sets_comment: bool


class Reading:
    """It writes no mark. Hold the course's lock while it is in use."""

    def __init__(
        self, course: Course, gradebook: Gradebook, paths: Sequence[Path], overwrite: bool = False
    ) -> None:
        self._course, self._gradebook, self._overwrite = course, gradebook, overwrite
        self._lessons, self.history = course.lessons(), History(gradebook)
        self.markings: dict[str, Marking] = {}
        self.changes: list[Change] = []
        self.problems: list[str] = []
        self.mismatched: list[str] = []
        """The rows whose typed mark is not the sum of their ticks."""
        self.counts: Counter[str] = Counter()
        self._of_student: dict[tuple[str, str], list[Change]] = defaultdict(list)
        self._files = {path: str(path.resolve()) for path in paths}
        rows = [row for path in self._files for row in read_rows(path)]
        written = [own for row in rows if (own := self.history.written.get(row["row_id"]))]
        self._written = {own.key: own for own in written}
        self._scales = {(own.lesson, own.exercise): own for own in written}
        named = {own.lesson for own in written} or {row["lesson"] for row in rows} - {""}
        self._only_lesson = next(iter(named)) if len(named) == 1 else ""
        for name in {own.lesson for own in written} & {*self._lessons}:
            self._marking(name)  # What is wrong with a whole lesson is said once.
        for row in rows:
            place = f"{row.path.name}, {row.place}"
            try:
                self._take(row, place)
            except InputError as error:
                who = ", ".join(filter(None, (row["student_id"][:60], row["exercise"][:60])))
                self.problems.append(f"{place}{f' ({who})' if who else ''}: {error}")

    def _marking(self, lesson: str) -> Marking:
        if lesson not in self.markings:
            self.markings[lesson] = Marking(self._course, self._gradebook, lesson)
        return self.markings[lesson]

    def _take(self, row: FileRow, place: str) -> None:
        if row.problem:
            raise InputError(row.problem)
        written = self._as_written(row)
        ticked = {n: values.tick(text, f"point_{n}") for n, text in row.ticks.items()}
        empty = not row["mark"] and all(own is None for own in ticked.values())
        if empty and not row["comment"] and not (written and written.shown.comment):
            self.counts["empty"] += bool(written)
            return
        file = self._files[row.path]
        base = self.history.as_last_seen(file, written or self._added(row))
        if any(own and not 0 < n <= len(base.weights) for n, own in ticked.items()):
            raise InputError(
                f"It has a tick in a column that is not in the rubric of {base.exercise}."
            )
        ticks = [ticked.get(n + 1) for n in range(len(base.weights))]
        share = base.shown.share if empty else self._share(row, base, ticks, place)
        comment = values.unguarded(values.cell_text(row.cells.get("comment", base.shown.comment)))
        clears = row["mark"].casefold() == values.CLEAR and not base.file
        new_mark = clears or not same_share(share, base.shown.share)
        new_ticks = any(ticks) and ticks != base.ticks
        new_comment = not values.same_text(comment, base.shown.comment)
        if not (new_mark or new_comment or new_ticks):
            self.counts["unchanged"] += 1
            return
        seen = replace(base, shown=Given(share, comment), ticks=ticks, file=file)
        self._add(self._change(seen, place, new_mark, new_comment))

    def _share(
        self, row: FileRow, base: Snapshot, ticks: list[float | None], place: str
    ) -> float | None:
        text, total = row["mark"], values.ticked_share(ticks, base.weights)
        if not text or text.casefold() == values.CLEAR:
            return None if text else total
        mark = values.number(text)
        # The sheet shows a stored mark rounded to four places.
        shown = base.shown.share
        if mark is not None and shown is not None and abs(mark - shown * base.points) < 1e-4:
            share = shown
        elif not base.points:
            raise InputError(f"{base.exercise} is worth 0 points, so it takes no mark.")
        elif mark is None or not 0 <= mark <= base.points:
            raise InputError(f"mark holds {quoted(text)}. Type a number from 0 to {base.points:g}.")
        else:
            share = mark / base.points
        if total is not None and abs(total - share) * base.points > 0.01:
            self.mismatched.append(place)
        return share

    def _change(self, row: Snapshot, place: str, new_mark: bool, new_comment: bool) -> Change:
        marking = self._marking(match_lesson(row.lesson, self._lessons))
        question = marking.question(row.exercise)
        if row.student not in marking.students:
            raise InputError("This student is no longer in the course. Delete the row.")
        if marking.answer(row.student, question).digest != row.answer:
            raise InputError(CHANGED)
        now, then, wanted = marking.given(row.student, question), row.stored, row.shown
        sets_mark = new_mark and not same_share(wanted.share, now.share)
        sets_comment = new_comment and not values.same_text(wanted.comment, now.comment)
        if sets_mark and not same_share(now.share, then.share) and not self._overwrite:
            mark = "none" if now.share is None else f"{now.share * row.points:g}"
            raise self._conflict(f"a newer mark ({mark})", row, now)
        if sets_comment and now.comment != then.comment and not self._overwrite:
            raise self._conflict(f"a newer comment ({quoted(now.comment)})", row, now)
        if sets_comment and not marking.hand[question.notebook].takes_comment(question.answer_cell):
            raise InputError("This exercise has no answer cell, so it takes no comment.")
        unread = marking.unreadable(row.student, question.notebook)
        if unread and sets_comment and wanted.share is None and now.share is None:
            raise InputError("A comment on unreadable work needs a mark too.")
        stored = Given(
            wanted.share if new_mark else then.share,
            wanted.comment if sets_comment else now.comment if new_comment else then.comment,
        )
        return Change(place, question, replace(row, stored=stored), sets_mark, sets_comment)

    def _conflict(self, what: str, row: Snapshot, now: Given) -> InputError:
        last = self.history.last_read.get(row.key)
        from_sheet = last and last.file != row.file and same_share(last.stored.share, now.share)
        source = last.file if last and from_sheet else "formgrader or another sheet"
        return InputError(
            f"It would overwrite {what} from {source}. Empty the row's ticks, mark and comment "
            "to keep that, or add --overwrite."
        )

    def _add(self, change: Change) -> None:
        earlier = self._of_student[change.row.lesson, change.row.student]
        for other in earlier:
            mine, theirs = change.row.shown, other.row.shown
            if change.question is other.question:
                if same_share(mine.share, theirs.share) and mine.comment == theirs.comment:
                    change = replace(change, sets_mark=False, sets_comment=False)
                    continue
            elif change.question.notebook != other.question.notebook or not (
                change.question.is_whole or other.question.is_whole
            ):
                continue
            raise InputError(f"The same work is marked differently in {other.place}.")
        earlier.append(change)
        self.changes.append(change)

    def _as_written(self, row: FileRow) -> Snapshot | None:
        """None for a row that someone typed, or copied and gave another student or exercise."""
        written = self.history.written.get(row["row_id"])
        is_ours = (
            written
            and values.could_be(row["student_id"], written.student)
            and values.could_be(row["exercise"], written.exercise)
            and (not row["lesson"] or values.could_be(row["lesson"], written.lesson))
        )
        return written if is_ours else None

    def _added(self, row: FileRow) -> Snapshot:
        if not (lesson := row["lesson"] or self._only_lesson):
            raise InputError("lesson is empty.")
        marking = self._marking(match_lesson(lesson, self._lessons))
        student = _student(row["student_id"], marking)
        if not row["exercise"]:
            raise InputError(f"exercise is empty. Name one, or type {WHOLE} for unreadable work.")
        question = marking.question(row["exercise"])
        key = marking.lesson, student, question.name
        if key in self._written:
            return self._written[key]
        answer, copied = marking.answer(student, question), self.history.written.get(row["row_id"])
        # With no row_id, only the text tells which answer the marker saw.
        told = row["answer"] and not (copied and copied.student == student)
        if told and not values.same_text(row["answer"], answer.text):
            raise InputError(
                "This is not the student's present answer. Write a new sheet. If you added the "
                "row yourself, empty its answer."
            )
        scale = self._scales.get((marking.lesson, question.name))
        points = scale.points if scale else question.points
        return Snapshot("", *key, answer.digest, points, [*(scale or question.rubric).weights])


def _student(cell: str, marking: Marking) -> str:
    if not cell:
        raise InputError("student_id is empty.")
    if not cell.isdecimal() and cell.removeprefix("'") in marking.students:
        return cell.removeprefix("'")
    # A spreadsheet keeps such a number exactly, so no other id needs to be compared.
    is_exact = cell.isascii() and cell.isdecimal() and 1 < len(cell) < 14
    found = [
        own
        for own in (marking.by_number.get(float(cell), []) if is_exact else marking.students)
        if own.casefold() == cell.casefold() or values.could_be(cell, own)
    ]
    if len(found) > 1 and not (cell in found and cell.startswith("0")):
        raise InputError(
            f"student_id could be {' or '.join(found)}. Type an apostrophe before the id."
        )
    if not found:
        raise InputError(f"There is no student {quoted(cell)}.")
    return cell if cell in found else found[0]
