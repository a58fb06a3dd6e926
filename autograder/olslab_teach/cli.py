"""The `olslab-teach` command. Each command imports its own work, so that `--help` is quick."""

import atexit
import gc
import sys

import click

from olslab.commands import Commands
from olslab_teach.cohort.collecting import commands as collecting
from olslab_teach.cohort.demo import commands as demo
from olslab_teach.cohort.marking.commands import sheet
from olslab_teach.cohort.people import commands as people
from olslab_teach.cohort.results import commands as results
from olslab_teach.grading.commands import grade, mark
from olslab_teach.setup import commands as setup

_COHORT = [*collecting.COMMANDS, *people.COMMANDS, *results.COMMANDS, *demo.COMMANDS]


@click.group(cls=Commands, commands=[*setup.COMMANDS, *_COHORT, grade, mark, sheet])
@click.version_option(package_name="olslab")
def main() -> None:
    """Teach the olslab course: hand it out, grade it and see what to reteach."""
    # jsonschema imports this if it can, which takes a second, for a format that no notebook has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # The libraries' many objects last until the end, so searching them for garbage is wasted.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@main.command()
@click.argument("lessons", nargs=-1)
@click.option("--check", is_flag=True, help="Change nothing; fail if anything is stale.")
def build(lessons: tuple[str, ...], check: bool) -> None:
    """Regenerate the project's course/ and its practice data."""
    from olslab_teach.authoring.build import build

    stale = build(lessons, write=not check)
    for path in stale:
        click.echo(f"{'Stale' if check else 'Updated'}: {path.parent.name}/{path.name}")
    if check and stale:
        raise click.ClickException("Run `olslab-teach build`, and commit the result.")
    click.echo("Everything is up to date.")
