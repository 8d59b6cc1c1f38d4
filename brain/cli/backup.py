"""`brain backup` and `brain restore`."""

import click

from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import count, one_line, say, say_json


@click.command()
@click.argument("file", type=click.Path(readable=False))
@global_options
def backup(file: str) -> None:
    """Write all that cannot be rebuilt to one zip file.

    It holds your own notes, memory, conversations, graphs, uploads and the catalog, and no token. It is not encrypted.
    The files of your other sources are not in it.
    """
    made = open_brain().backup(file)
    if wants_json():
        say_json(made.to_dict())
    else:
        say(f"Saved {count(made.files, 'file')} to {one_line(made.file)} ({made.bytes / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(readable=False))
@click.option("--force", is_flag=True, help="Even if there is a brain here. It is kept aside, in `backups`.")
@global_options
def restore(file: str, force: bool) -> None:
    """Check a backup, and bring back the brain in it."""
    brain = open_brain()
    with progress_display() as show:
        done = brain.restore(file, force=force, on_progress=show)
    if wants_json():
        say_json(done.to_dict())
        return
    say(f"Restored {count(done.files, 'file')} to {one_line(done.home)}.")
    if done.replaced:
        say(f"The brain that was there is kept in {one_line(done.replaced)}. To open it, set BRAIN_HOME to that.")
