"""The `grade` and `mark` commands."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from olslab_teach.options import PATH, course_option

if TYPE_CHECKING:
    from olslab_teach.grading.workers import Workers


@click.command()
@click.argument("lessons", metavar="[LESSON]...", nargs=-1)
@course_option
@click.option("--force", is_flag=True, help="Grade unchanged submissions again too.")
@click.option("--seconds", type=float, help="Processor time for one exercise.  [default: 10]")
@click.option("--memory-mb", type=float, help="The memory for one notebook.  [default: 2048]")
@click.option("--jobs", type=click.IntRange(1), help="Notebooks at once.  [default: every core]")
@click.option("--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster.")
@click.option("--no-sandbox", is_flag=True, help="Let submitted code run with all of your rights.")
def grade(
    lessons: tuple[str, ...],
    root: Path,
    force: bool,
    jobs: int | None,
    scheduler: str | None,
    no_sandbox: bool,
    **given: float | None,
) -> None:
    """Grade what is new or changed, and write the feedback pages.

    Run it again after marking by hand, and the pages gain your marks and comments.
    """
    from olslab_teach.grading.last_run import Request, summary_if_unchanged

    limits = {name: value for name, value in given.items() if value is not None}
    limits |= {"isolate": False} if no_sandbox else {}
    request = Request(root.resolve(), lessons, limits, scheduler)
    try:
        summary = "" if force else summary_if_unchanged(request)
        if not summary:
            from olslab_teach.grading.full_run import full_run

            summary = full_run(request, _workers(jobs, scheduler), force=force)
        click.echo(summary)
    except KeyboardInterrupt:
        click.echo("\nStopped. What was graded is saved; run it again to go on.", err=True)
        raise SystemExit(130) from None


def _workers(jobs: int | None, scheduler: str | None) -> "Workers":
    from olslab_teach.grading.workers import on_this_machine, usable_cores

    if scheduler:
        from olslab_teach.grading.cluster import on_cluster

        return partial(on_cluster, address=scheduler)
    return partial(on_this_machine, count=jobs or usable_cores())


@click.command()
@click.argument("notebook", type=PATH)
@click.option("--output", type=PATH, help="The page to write.  [default: NOTEBOOK.feedback.html]")
@click.option("--no-sandbox", is_flag=True, help="Run the notebook with your rights, unasked.")
def mark(notebook: Path, output: Path | None, no_sandbox: bool) -> None:
    """Mark one notebook, with feedback and solutions. For those who learn alone."""
    from olslab.errors import InputError
    from olslab_teach.course import write_whole
    from olslab_teach.grading.alone import mark_notebook
    from olslab_teach.sandbox.launchers import NoSandboxError
    from olslab_teach.sandbox.limits import Limits

    if output and output.suffix.lower() == ".ipynb":
        raise InputError("--output is the feedback page. Give it a name that ends in .html.")
    try:
        text, page = mark_notebook(notebook, Limits(isolate=not no_sandbox))
    except NoSandboxError:
        click.echo(
            "This machine has no sandbox, so the notebook's code would run with your rights."
        )
        click.confirm("Is it your own notebook, and shall it run?", abort=True)
        text, page = mark_notebook(notebook, Limits(isolate=False))
    output = output or notebook.with_suffix(".feedback.html")
    write_whole(output, page.encode(errors="replace"))
    click.echo(f"{text}\nOpen {output} for the feedback, and the solutions to what you have tried.")
