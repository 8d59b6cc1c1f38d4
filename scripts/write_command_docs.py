"""Writes docs/commands.md from the commands' own help. A test fails when the two differ."""

from collections.abc import Iterator
from pathlib import Path

import click

from brain.cli.main import cli

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
MARK = "<!-- The rest is written by scripts/write_command_docs.py. -->\n"


def _sections(command: click.Command, context: click.Context) -> Iterator[str]:
    yield f"\n### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            if (inner := command.get_command(context, name)) and not inner.hidden:
                yield from _sections(inner, click.Context(inner, context, name))


def page() -> str:
    root = click.Context(cli, info_name="brain", terminal_width=110)
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "".join(_sections(cli, root))


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
