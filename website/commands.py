"""The page of commands, made from their own `--help`."""

from collections.abc import Iterator

import click

from olslab.cli import main as olslab
from olslab_teach.cli import main as olslab_teach


def commands_page() -> str:
    programs = {"olslab": olslab, "olslab-teach": olslab_teach}
    sections = [
        section
        for name, program in programs.items()
        for section in _sections(click.Context(program, info_name=name, terminal_width=80), "##")
    ]
    return "\n\n".join(["# Commands", *sections]) + "\n"


def _sections(context: click.Context, level: str) -> Iterator[str]:
    yield f"{level} {context.command_path}\n\n```text\n{context.get_help()}\n```"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            if command and not command.hidden:
                yield from _sections(click.Context(command, context, name), level + "#")
