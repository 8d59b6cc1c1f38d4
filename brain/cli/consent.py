"""Shows a change and asks for a yes."""

import sys
from collections.abc import Callable

import click

from brain import Brain, Change
from brain.cli.options import wants_json
from brain.cli.terminal import safe, say, tell

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}

#: Shows a prompt and reads a line. None is the end of the input.
Read = Callable[[str], str | None]


def read_line(prompt: str) -> str | None:
    """Piped input is taken as UTF-8, whatever the system's code page."""
    click.echo(prompt, nl=False, err=True)
    if sys.stdin.isatty():
        return sys.stdin.readline() or None
    line = sys.stdin.buffer.readline()
    click.echo("\n" if prompt else "", nl=False, err=True)
    return line.decode("utf-8-sig", errors="replace").rstrip("\r\n") if line else None


def show_diff(change: Change) -> None:
    for line in change.diff.split("\n"):
        if wants_json():
            tell(line, None)
        else:
            say(click.style(safe(line), fg=_COLOURS.get(line[:1])))


def decide(brain: Brain, change: Change, read: Read = read_line) -> Change:
    """Only y or yes approves. Anything else, Ctrl-C and the end of the input included, rejects."""
    show_diff(change)
    text, is_draft = None, change.action == "add"
    try:
        while True:
            reply = (read(f"{safe(change.description)}? [y/N{'/e to edit' * is_draft}] ") or "").strip().lower()
            if not (is_draft and reply in ("e", "edit")):
                break
            text = click.edit(text or change.text, extension=".md") or text
            tell(text or change.text, None)
    except KeyboardInterrupt:
        brain.changes.reject(change.id)
        raise
    if reply in ("y", "yes"):
        return brain.changes.approve(change.id, text=text)
    if reply not in ("", "n", "no"):
        tell(f"Only y or yes approves, so {reply[:60]!r} counts as a no.")
    return brain.changes.reject(change.id)
