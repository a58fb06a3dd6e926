"""The commands that set up a course. Each imports its own work, so that `--help` is quick."""

from pathlib import Path

import click

from olslab.text import counted
from olslab_teach.options import PATH, course_option


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@click.option(
    "--like", type=PATH, metavar="OLD", help="Take the settings and lessons of this course."
)
def init(folder: Path, lessons: tuple[str, ...], like: Path | None) -> None:
    """Make an nbgrader course in DIR, of all or the named lessons.

    With --like, it has none of the old course's students, marks or due dates.
    """
    from olslab_teach.course import Course
    from olslab_teach.setup.create import create_course

    count = len(create_course(folder, lessons, Course(like) if like else None))
    click.echo(f"Made a course of {counted(count, 'lesson')} in {folder.resolve()}")
    click.echo("Set its due dates, points and pass mark in course.toml there.")


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@course_option
@click.option("--output", type=PATH, default="handout.zip", metavar="ZIP", show_default=True)
def handout(lessons: tuple[str, ...], root: Path, output: Path) -> None:
    """Pack olslab and all or the named lessons, for learners."""
    from olslab_teach.course import Course
    from olslab_teach.setup.handout import write_handout

    click.echo("\n".join(write_handout(Course(root), lessons, output)))


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@course_option
@click.option("--replace-edits", is_flag=True, help="Overwrite edits to source/, keeping a copy.")
def update(lessons: tuple[str, ...], root: Path, replace_edits: bool) -> None:
    """Take course.toml, and corrected or added exercises, into the course.

    Name a lesson that the course lacks to add it. No hand mark or comment is lost.
    """
    from olslab.errors import InputError
    from olslab_teach.course import Course
    from olslab_teach.setup.update import left_out, update_course

    course, updates = Course(root), []
    for done in update_course(course, lessons, replace_edits=replace_edits):
        click.echo(done)
        updates.append(done)
    if not lessons and (others := left_out(course)):
        click.echo(f"Not in this course: {', '.join(others)}. Name one to add it.")
    if any(done.changes for done in updates):
        click.echo("Learners get the changes with the next handout or release.")
    if refused := [done.lesson for done in updates if done.refusal]:
        raise InputError(f"{', '.join(refused)} could not be updated. Nothing is lost.")


@click.command()
@click.argument("lesson")
@course_option
def edit(lesson: str, root: Path) -> None:
    """Copy a lesson's text into the course, for you to change."""
    from olslab_teach.course import Course
    from olslab_teach.setup.own import copy_for_editing

    for path, new in copy_for_editing(Course(root), lesson).items():
        click.echo(f"{'Wrote' if new else 'You already have'} {path}")
    click.echo("Edit them, then run `olslab-teach update`.")


COMMANDS = [init, handout, update, edit]
