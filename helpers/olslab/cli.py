"""The `olslab` command."""

from pathlib import Path

import click

from olslab.commands import Commands
from olslab.lessons import COURSE, copy_lessons
from olslab.reviewing.command import review_command
from olslab.text import counted

_USUAL_FOLDER = Path("my-course")
_folder = click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))


@click.group(cls=Commands, commands={"review": review_command})
@click.version_option(package_name="olslab")
def main() -> None:
    """Learn linear regression, and review someone else's."""


@main.command()
@_folder
@click.option("--no-browser", is_flag=True, help="Print JupyterLab's address; open no browser.")
@click.option("--copy-only", is_flag=True, help="Copy the lessons; do not start JupyterLab.")
def start(folder: Path | None, no_browser: bool, copy_only: bool) -> None:
    """Copy the lessons to DIR and open JupyterLab.

    DIR is my-course unless you name another. Files that the course has corrected are refreshed, but
    a file that you have changed is never touched.
    """
    folder = _working_folder(folder)
    copies = copy_lessons(folder)
    new = [name for name in copies.new if name.suffix == ".ipynb"]
    done = f"Copied {counted(len(new), 'notebook')} to" if new else "Your notebooks are in"
    click.echo(f"{done} {folder.resolve()}")
    for name in copies.refreshed:
        click.echo(f"Refreshed {name}, which the course has corrected.")
    for name in copies.kept:
        click.echo(
            f"Kept your {name}, which differs from the course's new version. "
            "To get that version, rename your file and start again."
        )
    if not copy_only:
        from olslab.launch import open_jupyterlab

        first = min(new) if new and len(new) == len(list(folder.glob("*.ipynb"))) else None
        click.echo("Starting JupyterLab. To stop it, press Ctrl-C twice.")
        open_jupyterlab(folder, first, browser=not no_browser)


@main.command()
@_folder
def progress(folder: Path | None) -> None:
    """Show which exercises in DIR are solved."""
    from olslab.progress import report

    click.echo(report(_working_folder(folder)))


def _working_folder(named: Path | None) -> Path:
    """The named folder, else this one if it holds lessons, else the usual one."""
    if named:
        return named
    here = any(Path(lesson.name).exists() for lesson in COURSE.glob("*.ipynb"))
    return Path() if here else _USUAL_FOLDER
