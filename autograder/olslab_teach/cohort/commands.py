"""The commands that run a cohort. Each imports its own work, so that `--help` is quick."""

import click

COMMANDS: list[click.Command] = []
