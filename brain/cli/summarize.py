"""`brain summarize`."""

import click

from brain import Filters
from brain.cli.ask import say_sources
from brain.cli.options import filter_options, global_options, open_brain, pipeline_option, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import safe, say, say_json


@click.command()
@click.argument("references", nargs=-1, metavar="[DOC]...")
@click.option("--no-model", is_flag=True, help="Quote the notes, even if a model is there.")
@filter_options
@pipeline_option
@global_options
def summarize(references: tuple[str, ...], no_model: bool, filters: Filters, pipeline: str | None) -> None:
    """Summarise whole documents, with citations. Also spelt summarise.

    DOC is an id, a path, a title or a Notion link, or the name of a folder or a tag. With filters alone, it summarises
    all that passes them.
    """
    with progress_display() as show:
        answer = open_brain().summarize(
            *references, filters=filters, pipeline=pipeline, use_model=not no_model, on_progress=show
        )
    if wants_json():
        say_json(answer.to_dict())
    else:
        say(safe(answer.answer), end="")
        say_sources(answer)
