"""The commands that run a cohort. Each imports its own work, so that `--help` is quick."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from olslab.errors import InputError
from olslab.text import one_line
from olslab_teach.options import PATH, course_option

if TYPE_CHECKING:
    from olslab_teach.cohort.platforms.worksheet import Worksheet
    from olslab_teach.course import Course

lessons_argument = click.argument("lessons", metavar="[LESSON]...", nargs=-1)
roster_option = click.option(
    "--roster", type=PATH, metavar="FILE", help="Add the students in this CSV or Excel file."
)


@click.command()
@click.argument("download", metavar="[PATH]", type=PATH, required=False)
@course_option
@roster_option
@click.option(
    "--lesson", default="", help="What the download is of.  [default: what most of it is]"
)
@click.option(
    "--timezone", metavar="ZONE", help="Take times, in this zone, from a Moodle worksheet."
)
def collect(
    download: Path | None, root: Path, roster: Path | None, lesson: str, timezone: str | None
) -> None:
    """File a Canvas or Moodle download, or any zip or folder."""
    from olslab_teach.cohort.collect import collect
    from olslab_teach.cohort.enrolment import enrol
    from olslab_teach.cohort.platforms.worksheet import time_zone
    from olslab_teach.cohort.roster import Roster, read_roster
    from olslab_teach.cohort.summary import summary
    from olslab_teach.course import Course

    if not download and not roster:
        raise click.UsageError("Name a zip or folder of submissions, a --roster, or both.")
    if download and not download.exists():
        raise InputError(f"There is no {download}. Name the downloaded zip or folder.")
    course = Course(root)
    lesson = lesson and course.lessons([lesson])[0]
    listed, worksheet = read_roster(roster) if roster else Roster([], {}), None
    zone = time_zone(timezone, listed.rows) if timezone else None
    if roster:
        said, worksheet = enrol(course, listed, "" if download else lesson, zone)
        _say(said)
    if download:
        collection = collect(course, download, lesson, worksheet)
        _say(summary(collection))
        if not collection.counts:
            raise InputError(f"{download} holds no submission that could be filed.")
        if not timezone and any(row.submitted for row in listed.rows):
            click.echo("To take the worksheet's times too, run this again with --timezone ZONE.")


@click.command()
@lessons_argument
@course_option
@click.option("--output", type=PATH, default="grades.csv", metavar="CSV", show_default=True)
@click.option(
    "--format",
    "platform",
    type=click.Choice(["plain", "canvas", "moodle"], case_sensitive=False),
    default="plain",
    help="Write the files for this platform's import.",
)
@click.option(
    "--assignment", default="", metavar="TITLE", help="The lesson's assignment in Canvas, or new."
)
@click.option("--exercises", is_flag=True, help="Add a column for each exercise.")
@click.option("--feedback", type=PATH, metavar="ZIP", help="Pack the feedback pages for upload.")
@roster_option
def export(
    lessons: tuple[str, ...],
    root: Path,
    output: Path,
    platform: str,
    assignment: str,
    exercises: bool,
    feedback: Path | None,
    roster: Path | None,
) -> None:
    """Write the grades, and bring the feedback pages up to date."""
    from olslab_teach.cohort.export import export

    _require_ending("--output", output, ".csv", *[".xlsx"] * (platform == "plain"))
    if feedback:
        _require_ending("--feedback", feedback, ".zip")
    if roster and roster.resolve() == output.resolve():
        raise InputError(f"{output} is the roster. Give --output another name.")
    course, worksheet = _open(root, roster)
    _say(
        export(
            course,
            lessons,
            output,
            platform,
            exercises=exercises,
            feedback=feedback,
            assignment=assignment,
            worksheet=worksheet,
        )
    )


@click.command()
@lessons_argument
@course_option
@click.option("--output", type=PATH, metavar="HTML", help="[default: report.html in the course]")
@roster_option
def report(lessons: tuple[str, ...], root: Path, output: Path | None, roster: Path | None) -> None:
    """Write a page of scores, common mistakes and who is stuck."""
    from olslab_teach.cohort.report import write_report

    output = output or root / "report.html"
    _require_ending("--output", output, ".html")
    write_report(_open(root, roster)[0], lessons, output)
    click.echo(f"Wrote {output}.")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--students", type=click.IntRange(1, 10_000), default=40, show_default=True)
@click.pass_context
def demo(context: click.Context, folder: Path, students: int) -> None:
    """Take a simulated cohort through every step, in a new DIR."""
    from olslab_teach.cohort.demo import run_demo

    group = context.find_root().command
    assert isinstance(group, click.Group)

    def run(arguments: list[str]) -> None:
        group.commands[arguments[0]].main(arguments[1:], standalone_mode=False)

    run_demo(folder, students, run, click.echo)


def _open(root: Path, roster: Path | None) -> tuple["Course", "Worksheet | None"]:
    from olslab_teach.course import Course

    course, worksheet = Course(root), None
    if roster:
        from olslab_teach.cohort.enrolment import enrol
        from olslab_teach.cohort.roster import read_roster

        said, worksheet = enrol(course, read_roster(roster))
        _say(said)
    return course, worksheet


def _require_ending(option: str, path: Path, *endings: str) -> None:
    if path.suffix.casefold() not in endings or path.is_dir():
        raise InputError(f"Give {option} a file name that ends in {' or '.join(endings)}.")


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(one_line(line))


COMMANDS = [collect, export, report, demo]
