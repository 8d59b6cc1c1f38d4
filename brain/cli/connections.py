"""`brain links`, `brain related`, `brain duplicates` and `brain map`."""

import click

from brain import Filters, Note
from brain.cli.options import filter_options, global_options, open_brain, pipeline_option, wants_json
from brain.cli.passages import caption, snippet
from brain.cli.terminal import bold, count, dim, one_line, say, say_json, say_table, tell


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


@click.command()
@click.argument("reference", metavar="DOC")
@click.option("-k", type=click.IntRange(1), metavar="N", help="How many notes at most.  [default: 10]")
@pipeline_option
@global_options
def related(reference: str, k: int | None, pipeline: str | None) -> None:
    """Find the notes that belong with a document, and say why.

    DOC is an id, a path, a title or a Notion link.
    """
    hits = open_brain().related(reference, k=k, pipeline=pipeline)
    if wants_json():
        say_json({"results": [hit.to_dict() for hit in hits]})
        return
    if not hits:
        tell("No related notes.", None)
    for number, hit in enumerate(hits, 1):
        label = f"{number}."
        say(caption(hit, hit.lines, label))
        say(f"{' ' * len(label)} {click.style(one_line(hit.reason), fg='cyan')}")
        say(snippet(hit.text, "", len(label) + 1))
        say()


@click.command()
@global_options
def duplicates() -> None:
    """List the groups of near copies. Nothing is deleted."""
    groups = open_brain().duplicates()
    if wants_json():
        say_json({"groups": [[note.to_dict() for note in group] for group in groups]})
        return
    for group in groups:
        say("\n".join([*(_line(note) for note in group), ""]))
    tell(f"{count(len(groups), 'group')} of near copies", None)


@click.command("map")
@filter_options
@global_options
def show_map(filters: Filters) -> None:
    """List the subjects that the notes fall into. `brain ui` draws them."""
    found = open_brain().map(filters)
    if wants_json():
        say_json(found.to_dict())
        return
    if found.groups:
        say_table(["Subject", "Notes"], ([group.label, f"{group.count:,}"] for group in found.groups))
    tell(f"{count(len(found.points), 'note')} in {count(len(found.groups), 'group')}", None)


def _line(note: Note) -> str:
    return f"{one_line(note.caption)}  {dim(note.url or note.path or note.id)}"
