"""`brain eval summaries`."""

import functools
from pathlib import Path

import click

from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import count, one_line, say, say_json, say_table, tell
from brain_evals.cli.options import PATH, half_option, limit_option, save_option, variant_option


@click.command()
@click.argument("folder", type=PATH, metavar="SET")
@click.option("--no-model", is_flag=True, help="Score the quoted summaries, even if a model is there.")
@variant_option
@half_option
@limit_option
@save_option
@global_options
def summaries(
    folder: Path, no_model: bool, pipeline: str | None, half: str | None, limit: int | None, save: Path | None
) -> None:
    """Score summaries of a set's documents, beside their first sentences.

    SET is a folder in BEIR's layout whose queries have an answer, and may have evidence.
    """
    from brain_evals.summaries import METRICS, evaluate_summaries

    with progress_display() as show:
        run = evaluate_summaries(open_brain(), folder, pipeline, half, limit, not no_model, functools.cache(tell), show)
    if save:
        run.save(save)
    if wants_json():
        say_json(run.to_dict())
        return
    say(one_line(f"{run.set}: {count(len(run.cases), 'document')}"))
    say()
    rows = (
        [name, *(f"{run.metrics[f'{who}{name}']:.3f}" for who in ("", "first_sentences_"))]
        for name in METRICS
        if name in run.metrics
    )
    say_table(["Score", "Summary", "First sentences"], rows)
