"""`brain clip`."""

import click

from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.terminal import one_line, say, say_json


@click.command()
@click.argument("url")
@click.option("--title", metavar="TITLE", help="The note's title, in place of the page's.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Repeatable.")
@global_options
def clip(url: str, title: str | None, tags: tuple[str, ...]) -> None:
    """Save a web page's article as a note, searchable at once.

    Only that address is fetched. Clipping it again updates the note, unless you have edited its text.
    `brain note undo` takes a clip back.
    """
    note = open_brain().clip(url, title=title, tags=tags)
    if wants_json():
        say_json(note.to_dict())
    else:
        say(one_line(f"“{note.title}” ({note.id}) is saved as {note.path}"))
