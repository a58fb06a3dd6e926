"""`export --emails`: a draft for each student, with their feedback attached. Nothing is sent."""

import re
from collections import defaultdict
from collections.abc import Sequence
from email import policy
from email.message import EmailMessage
from pathlib import Path
from urllib.parse import quote

from olslab.text import counted, one_line, some_of
from olslab_teach.cohort.results.pages import written_pages
from olslab_teach.cohort.results.student_results import LessonResults, Person, State, StudentResult
from olslab_teach.course import Course, write_whole

# Narrower than the standard: no quotes, commas, brackets, or encoded words that a parser expands.
_ADDRESS = re.compile(r"[\w'+&#$%/~-]+(\.[\w'+&#$%/~-]+)*@[\w-]+(\.[\w-]+)*")
_LONGEST_ADDRESS = 254
_WITHOUT_SCORE = {
    State.MISSING: "we have not received your work",
    State.NOT_GRADED: "your work has not been graded yet",
    State.UNREADABLE: "your file could not be read; the attached page says what to hand in",
    State.EXCUSED: "you are excused from this lesson",
}


def address_of(person: Person) -> str:
    """Empty, unless the roster has exactly one ordinary address."""
    address = person.email.strip()
    return address if len(address) <= _LONGEST_ADDRESS and _ADDRESS.fullmatch(address) else ""


def write_emails(course: Course, lessons: Sequence[LessonResults], folder: Path) -> list[str]:
    """Attach the pages that `write_pages` has just written, and return what to tell."""
    work: dict[Person, list[tuple[LessonResults, StudentResult]]] = defaultdict(list)
    for lesson in lessons:
        for one in lesson.results:
            work[one.person].append((lesson, one))
    earlier = {path.name for path in folder.glob("*.eml")}
    for person, own in work.items():
        name = re.sub(r"[^\w.@-]", lambda sign: quote(sign[0], safe=""), person.id) + ".eml"
        write_whole(folder / name, bytes(_draft(course, person, own)))
        earlier.discard(name)
    said = [f"Wrote {counted(len(work), 'draft')} in {folder}. Nothing was sent."]
    if lacking := [person.id for person in work if not address_of(person)]:
        said.append(
            f"These have no usable address, so their drafts have no recipient: {', '.join(lacking)}"
            ". A roster with an Email column, given as --roster, adds addresses."
        )
    if earlier:
        said.append(f"Also in {folder}, and not from this export: {some_of(sorted(earlier))}.")
    return said


def _draft(
    course: Course, person: Person, work: list[tuple[LessonResults, StudentResult]]
) -> EmailMessage:
    """The name stands only in the body, where it cannot become a header or a second recipient."""
    address = address_of(person)
    draft = EmailMessage(policy.SMTP if address.isascii() else policy.SMTPUTF8)
    draft["X-Unsent"] = "1"
    if address:
        draft["To"] = address
    topic = work[0][0].name if len(work) == 1 else f"{len(work)} lessons"
    draft["Subject"] = f"Your feedback on {_header_text(topic)}"
    pages = {
        name if name == f"{lesson.name}.html" else f"{lesson.name}_{name}": page
        for lesson, one in work
        for name, page in written_pages(course, lesson.name, one).items()
    }
    lines = [f"Hello {person.name or person.id},", ""]
    lines += [f"{lesson.name}: {_result(lesson, one)}." for lesson, one in work]
    if pages:
        lines += ["", "Your feedback is attached. Open it in a web browser."]
    draft.set_content("\n".join(map(one_line, lines)), cte="quoted-printable")
    for name, page in pages.items():
        draft.add_attachment(
            page, "text", "html", filename=_header_text(name), params={"charset": "utf-8"}
        )
    return draft


def _result(lesson: LessonResults, one: StudentResult) -> str:
    if one.score is None:
        return _WITHOUT_SCORE[one.state]
    said = f"{round(one.score, 2):g} of {lesson.max_score:g} points"
    if one.state is State.NEEDS_MARKING:
        said += " so far; some of your work is still to be marked"
    return f"{said} (after a late penalty of {one.penalty:g})" if one.penalty else said


def _header_text(text: str) -> str:
    return one_line(text).replace("=?", "= ?")
