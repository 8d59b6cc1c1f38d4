"""`brain eval related`."""

from pathlib import Path

import click

from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import one_line, say, say_json, say_table
from brain_evals.cli.options import save_option, variant_option
from brain_evals.halves import HALVES
from brain_evals.runs import means


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--keep-labels", is_flag=True, help="Leave each link's label in the text.")
@click.option("--keyword-only", is_flag=True, help="Embed nothing.")
@variant_option
@save_option
@global_options
def related(folder: Path, keep_labels: bool, keyword_only: bool, pipeline: str | None, save: Path | None) -> None:
    """Score `brain related` against the links of a folder of notes.

    The links are taken out of a copy of the notes. A note is a hit if one that it linked to is among the first results.
    """
    from brain_evals.related import evaluate_related

    with progress_display() as show:
        run = evaluate_related(
            open_brain(), folder, pipeline, keep_labels=keep_labels, keyword_only=keyword_only, on_progress=show
        )
    if save:
        run.save(save)
    if wants_json():
        say_json(run.to_dict())
        return
    say(one_line(f"{run.set}, with {'only the labels of its links' if keep_labels else 'its links removed'}"))
    say()
    parts = {half: [case for case in run.cases if case.details["half"] == half] for half in HALVES} | {"all": run.cases}
    rows = ([name, len(own), *(f"{s:.1%}" for s in means(own).values())] for name, own in parts.items() if own)
    say_table(["Half", "Notes", *run.metrics], rows)
