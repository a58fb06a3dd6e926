"""The commands that set up a course. Each imports its own work, so that `--help` is quick."""

from pathlib import Path

import click

from olslab_teach.options import PATH, course_option


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
def init(folder: Path, lessons: tuple[str, ...]) -> None:
    """Make an nbgrader course in DIR, of all lessons unless some are named."""
    from olslab_teach.setup.create import create_course

    click.echo(f"Made a course of {len(create_course(folder, lessons))} lessons in {folder}.")


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@course_option
@click.option("--output", type=PATH, default="handout.zip", metavar="ZIP", show_default=True)
def handout(lessons: tuple[str, ...], root: Path, output: Path) -> None:
    """Pack what learners get: all lessons unless some are named, and the olslab package."""
    from olslab_teach.course import Course
    from olslab_teach.setup.handout import write_handout

    packed = write_handout(Course(root), lessons, output)
    click.echo(f"Wrote {output}, with {', '.join(packed)}.")


COMMANDS = [init, handout]
