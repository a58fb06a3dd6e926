"""`olslab review`. Nothing heavy is imported until it runs."""

import atexit
import gc
import json
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from olslab.errors import InputError

_UNSOUND, _CRASHED, _INTERRUPTED, _PIPE_CLOSED = 1, 3, 130, 141
_FILE = click.Path(path_type=Path)


@click.command("review")
@click.argument("file", type=_FILE)
@click.option("--formula", metavar="'Y ~ A + B'", help="The model, in place of the next two.")
@click.option("--target", metavar="COL", help="The column to predict or explain.")
@click.option("--features", metavar="A,B", help="The columns to fit. Default: all that qualify.")
@click.option("--time", metavar="COL", help="A column of dates or numbers, to check for drift.")
@click.option("--group", metavar="COL", help="A column that sorts the rows into clusters.")
@click.option("--weights", metavar="COL", help="A column of weights, for weighted least squares.")
@click.option("--test-data", type=_FILE, metavar="FILE", help="Held-out rows, with their target.")
@click.option("--new-data", type=_FILE, metavar="FILE", help="Rows that the model will predict.")
@click.option(
    "--purpose",
    type=click.Choice(["predict", "explain"], case_sensitive=False),
    help="Count only the faults that hurt this purpose. Default: both.",
)
@click.option("--no-intercept", is_flag=True, help="Review a fit through the origin.")
@click.option("--exclude-rows", metavar="3,17", help="Rows to leave out, by their numbers.")
@click.option(
    "--accept",
    metavar="CHECK=REASON",
    multiple=True,
    help="A finding that stays in the report with your reason, and does not count.",
)
@click.option("--html", type=_FILE, metavar="OUT", help="Write the report as one page.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of the summary.")
def review_command(**options: Any) -> None:
    """Say whether a linear regression on FILE can be trusted.

    FILE is CSV, TSV, Excel or Parquet. Exits with 0 if the verdict is sound or caution, 1 if it is
    unsound, and 2 on bad input.
    """
    # Python and click both exit with 1 when something goes wrong, which CI would read as a verdict.
    try:
        unsound = _review(**options)
    except KeyboardInterrupt:
        click.echo("Stopped.", err=True)
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        sys.exit(_PIPE_CLOSED)
    except (InputError, OSError):
        raise
    except Exception:
        traceback.print_exc()
        click.echo("The review crashed, so there is no verdict. Please report this.", err=True)
        sys.exit(_CRASHED)
    if unsound:
        sys.exit(_UNSOUND)


def _review(
    file: Path,
    features: str | None,
    new_data: Path | None,
    no_intercept: bool,
    html: Path | None,
    as_json: bool,
    exclude_rows: str | None,
    accept: tuple[str, ...],
    **options: Any,
) -> bool:
    with _quick_imports():
        from olslab.reviewing.api import review

    if html:
        _require_place_for_page(html, [file, *filter(None, [new_data, options["test_data"]])])
    names = None if features is None else _split(features)
    rows = (exclude_rows or "").replace(",", " ").split()
    options["exclude_rows"] = [int(own) if own.isdecimal() else own for own in rows]
    options["accept"] = {own.partition("=")[0].strip(): own.partition("=")[2] for own in accept}
    result = review(file, features=names, new_data=new_data, intercept=not no_intercept, **options)
    if html:
        result.to_html(html)
    text = json.dumps(result.to_dict(), indent=2, allow_nan=False) if as_json else repr(result)
    click.echo(text)
    if html:
        click.echo(f"Wrote {html}.", err=True)
    return result.verdict == "unsound"


@contextmanager
def _quick_imports() -> Iterator[None]:
    """Libraries last until the end, so the garbage collector need not search their objects."""
    # The review uses one thread, and OpenBLAS's other threads would only compete with the imports.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        atexit.register(gc.freeze)  # For libraries that are imported later, such as matplotlib.


def _split(features: str) -> list[str]:
    """Names between commas; one that holds a comma goes in double quotes."""
    import csv

    row = next(csv.reader([" ".join(features.splitlines())], skipinitialspace=True), [])
    return [name.strip() for name in row if name.strip()]


def _require_place_for_page(page: Path, inputs: list[Path]) -> None:
    is_table = page.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet")
    if page.exists() and (
        is_table or any(path.exists() and page.samefile(path) for path in inputs)
    ):
        raise InputError(
            f"The page would overwrite {page}. Give --html a name such as review.html."
        )
    if not page.parent.is_dir():
        raise InputError(f"There is no folder {page.parent} to write the page in.")
