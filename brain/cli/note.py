"""`brain note`."""

import sys

import click

from brain import Brain, Change
from brain.cli.consent import decide, show_diff
from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.terminal import count, one_line, safe, say, say_json, say_table, tell

_title_option = click.option("--title", metavar="TITLE", help="The note's title.")
_tag_option = click.option("--tag", "tags", multiple=True, metavar="TAG", help="Repeatable.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")


@click.group()
@global_options
def note() -> None:
    """Write and change the brain's own notes.

    A NOTE is an id, a path, a title, or "last". Notes in your other sources are never changed.
    """


@note.command()
@click.argument("words", nargs=-1, required=True, metavar="BODY")
@_title_option
@_tag_option
@global_options
def add(words: tuple[str, ...], title: str | None, tags: tuple[str, ...]) -> None:
    """Save a note, searchable at once. A BODY of - is read from standard input."""
    brain = open_brain()
    added = brain.notes.add(_text(brain, " ".join(words)), title=title, tags=tags)
    say_json(added.to_dict()) if wants_json() else say(one_line(f"Saved “{added.title}” ({added.id}) as {added.path}"))


@note.command()
@click.argument("reference", metavar="NOTE")
@click.argument("words", nargs=-1, metavar="[BODY]")
@click.option("--body", metavar="TEXT", help="The new text, or - for standard input.")
@click.option("--append", metavar="TEXT", help="Add this at the end.")
@click.option("--replace", nargs=2, metavar="OLD NEW", help="Replace words that the note holds once.")
@_title_option
@_tag_option
@global_options
def edit(
    reference: str,
    words: tuple[str, ...],
    body: str | None,
    append: str | None,
    replace: tuple[str, str] | None,
    title: str | None,
    tags: tuple[str, ...],
) -> None:
    """Change a note. With nothing but NOTE, open it in an editor. Tags replace those that it has."""
    brain = open_brain()
    body = " ".join(words) if words else body
    if (body, append, replace, title) == (None,) * 4 and not tags:
        change = brain.notes.rewrite(reference, lambda text: click.edit(text, extension=".md") or text)
    else:
        body, append = body and _text(brain, body), append and _text(brain, append)
        change = brain.notes.edit(reference, body=body, append=append, replace=replace, title=title, tags=tags or None)
    report(change, with_diff=True)


@note.command()
@click.argument("words", nargs=-1, required=True, metavar="NOTE")
@yes_option
@global_options
def delete(words: tuple[str, ...], yes: bool) -> None:
    """Delete a note, after showing it. `brain note undo` brings it back."""
    brain = open_brain()
    change = brain.notes.propose_delete(" ".join(words))
    report(brain.changes.approve(change.id) if yes else decide(brain, change))


@note.command()
@click.argument("id", required=False, metavar="[CHANGE]")
@click.option("--force", is_flag=True, help="Even if the file has been edited since.")
@global_options
def undo(id: str | None, force: bool) -> None:
    """Take back the latest change to a note, or one from `brain note history`."""
    report(open_brain().changes.undo(id, force=force, within="notes"), with_diff=True)


@note.command()
@click.option("--force", is_flag=True, help="Even if the file has been edited since.")
@global_options
def redo(force: bool) -> None:
    """Restore the change to a note that was last undone."""
    report(open_brain().changes.redo(force=force, within="notes"), with_diff=True)


@note.command()
@click.option(
    "-n", "limit", type=click.IntRange(1, 1_000_000), default=20, show_default=True, metavar="N", help="How many."
)
@global_options
def history(limit: int) -> None:
    """List the latest changes to notes and memory."""
    changes = open_brain().changes.history(limit)
    if wants_json():
        say_json({"changes": [change.to_dict() for change in changes]})
    else:
        rows = ([change.id, change.created[:16].replace("T", " "), change.outcome] for change in changes)
        say_table(["Change", "When", "What"], rows, whole=range(2))


@note.command("list")
@global_options
def list_notes() -> None:
    """List the notes that can be changed, latest first."""
    notes = open_brain().notes.all()
    if wants_json():
        say_json({"documents": [one.to_dict() for one in notes]})
        return
    if notes:
        say_table(
            ["Id", "Title", "Tags", "Date"], ([n.id, n.title, ", ".join(n.tags), n.date] for n in notes), whole=[0]
        )
    tell(count(len(notes), "note"), None)


@note.command()
@click.argument("image", type=click.Path())
@_title_option
@_tag_option
@yes_option
@global_options
def transcribe(image: str, title: str | None, tags: tuple[str, ...], yes: bool) -> None:
    """Turn a picture of writing into a draft to edit and approve.

    It is read by an Ollama vision model (OLLAMA_VISION_MODEL, or else an installed one), or else by OCR.
    """
    brain = open_brain()
    change = brain.notes.propose_add(brain.notes.transcribe(image).text, title=title, tags=tags)
    change = brain.changes.approve(change.id) if yes else decide(brain, change)
    report(change, with_diff=yes, **_document(brain, change))


def report(change: Change, *, with_diff: bool = False, **more: object) -> None:
    """Print what came of a change. One that was not made is a failure."""
    if wants_json():
        say_json(change.to_dict() | more)
    else:
        if with_diff:
            show_diff(change)
        say(safe(change.outcome))
    if change.status != "applied":
        raise click.exceptions.Exit(1)


def _document(brain: Brain, change: Change) -> dict[str, object]:
    return {"document": brain.notes.made_by(change).to_dict()} if change.status == "applied" else {}


def _text(brain: Brain, given: str) -> str:
    return brain.notes.read_text(sys.stdin.buffer) if given == "-" else given
