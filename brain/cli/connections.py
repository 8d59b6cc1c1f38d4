"""`brain links`, `brain related`, `brain duplicates` and `brain map`."""

import click

from brain import Note
from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.terminal import bold, dim, one_line, say, say_json


@click.command()
@click.argument("reference", metavar="DOC")
@global_options
def links(reference: str) -> None:
    """Show a document's links, backlinks and broken links.

    DOC is an id, a path, a title or a Notion link.
    """
    found = open_brain().links(reference)
    if wants_json():
        say_json(found.to_dict())
        return
    for heading, lines in (
        ("Links", [*map(_line, found.links)]),
        ("Backlinks", [*map(_line, found.backlinks)]),
        ("Broken links", [*map(one_line, found.broken)]),
    ):
        say(bold(f"{heading}: {len(lines):,}"))
        for line in lines:
            say(f"  {line}")


def _line(note: Note) -> str:
    return f"{one_line(note.caption)}  {dim(note.url or note.path or note.id)}"
