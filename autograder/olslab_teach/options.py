"""Command-line options that several commands have."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
course_option = click.option(
    "--course", "root", type=PATH, default=".", metavar="DIR", help="The course; by default, here."
)
