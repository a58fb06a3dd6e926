"""The commands that set up a course. Each imports its own work, so that `--help` is quick."""

from pathlib import Path

import click

from olslab_teach.options import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
def init(folder: Path, lessons: tuple[str, ...]) -> None:
    """Make an nbgrader course in DIR, of all lessons unless some are named."""
    from olslab_teach.setup.create import create_course

    click.echo(f"Made a course of {len(create_course(folder, lessons))} lessons in {folder}.")


COMMANDS = [init]
