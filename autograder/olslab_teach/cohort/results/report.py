"""`olslab-teach report`: one self-contained page on how a cohort is doing."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape

from olslab_teach.cohort.results.emails import address_of
from olslab_teach.cohort.results.lesson_statistics import STUCK_BELOW, LessonStatistics
from olslab_teach.cohort.results.progress import progress
from olslab_teach.cohort.results.reading import read_results
from olslab_teach.cohort.results.student_results import State
from olslab_teach.copying.flags import CAUTION
from olslab_teach.course import Course, write_whole

SIMULATED_FILE = "SIMULATED.txt"
"""A course that has this file says on its report that its students are simulated."""


def write_report(course: Course, names: Sequence[str], output: Path) -> None:
    with course.locked(), course.gradebook() as gradebook:
        lessons = read_results(course, gradebook, names)
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    pages.filters["code_spans"] = _code_spans
    pages.filters["address"] = address_of
    statistics = [LessonStatistics(lesson) for lesson in lessons]
    page = pages.get_template("report.html").render(
        course=course.root.name,
        students=len(lessons[0].everyone) if lessons else 0,
        lessons=statistics,
        progress=progress(statistics),
        caution=CAUTION,
        simulated=(course.root / SIMULATED_FILE).exists(),
        now=datetime.now(),
        states=list(State),
        stuck_below=STUCK_BELOW,
    )
    write_whole(output, page.encode(errors="replace"))


def _code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))
