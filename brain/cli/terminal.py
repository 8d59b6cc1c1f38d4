"""Everything that the commands print goes through here, so that a note's text can never steer the terminal."""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from io import StringIO

import click

from brain.colours import has_colour

# Control characters other than tab and line feed, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Captured:
    """Takes the place of the terminal, for a command that the service runs."""

    #: Whether the client's standard output and standard error show colours.
    colours: Sequence[bool]
    stdout: StringIO = field(default_factory=StringIO)
    stderr: StringIO = field(default_factory=StringIO)


CAPTURED: ContextVar[Captured | None] = ContextVar("captured", default=None)


def safe(text: object) -> str:
    """`text` with each control character spelt out."""
    return _UNSAFE.sub(lambda found: "\n" if found[0] == "\f" else ascii(found[0])[1:-1], str(text))


def one_line(text: object) -> str:
    return safe(" ".join(str(text).split()))


def bold(text: object) -> str:
    return click.style(one_line(text), bold=True)


def dim(text: object) -> str:
    return click.style(one_line(text), dim=True)


def say(text: str = "", *, end: str = "\n") -> None:
    """Print a result. The parts of `text` that come from notes must have been through `safe`."""
    if captured := CAPTURED.get():
        click.echo(text + end, captured.stdout, nl=False, color=captured.colours[0])
    else:
        click.echo(text + end, nl=False, color=has_colour(sys.stdout))


def tell(text: object, colour: str | None = "yellow") -> None:
    """Print a notice or an error."""
    captured = CAPTURED.get()
    stream, coloured = (captured.stderr, captured.colours[1]) if captured else (sys.stderr, has_colour(sys.stderr))
    click.echo(click.style(safe(text), fg=colour), stream, color=coloured)


def say_json(value: object) -> None:
    say(json.dumps(value))


def say_table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, whole: Sequence[int] = ()) -> None:
    """In a terminal, cells are shortened to fit its width, except in the columns in `whole`. Elsewhere none is."""
    from rich.cells import cell_len, set_cell_size

    cells = [[one_line(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if sys.stdout.isatty():
        room = os.get_terminal_size(sys.stdout.fileno()).columns or 80
        flexible = [column for column in range(len(widths)) if column not in whole]
        while sum(widths) + 2 * len(widths) - 1 > room and max((widths[c] for c in flexible), default=0) > 8:
            widths[max(flexible, key=widths.__getitem__)] -= 1
    for number, row in enumerate(cells):
        fitted = (
            set_cell_size(cell, width) if cell_len(cell) <= width else f"{set_cell_size(cell, width - 1)}…"
            for cell, width in zip(row, widths, strict=True)
        )
        line = "  ".join(fitted).rstrip()
        say(line if number else click.style(line, bold=True))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
