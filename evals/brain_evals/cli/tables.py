"""`brain eval tables`."""

from pathlib import Path

import click

from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import count, one_line, say, say_json, say_table
from brain_evals.cli.options import PATH, save_option, variant_option


@click.command()
@click.argument("file", type=PATH)
@click.option("--notes", multiple=True, type=PATH, help="What to index. Repeatable.  [default: notes, beside FILE]")
@variant_option
@save_option
@global_options
def tables(file: Path, notes: tuple[Path, ...], pipeline: str | None, save: Path | None) -> None:
    """Score answers that are computed from tables.

    FILE is a YAML list. Each entry has a question, and its number, date, names or groups, or unanswerable: true.
    """
    from brain_evals.tables import OUTCOMES, evaluate_tables

    with progress_display() as show:
        run = evaluate_tables(open_brain(), file, notes, pipeline, show)
    if save:
        run.save(save)
    if wants_json():
        say_json(run.to_dict())
        return
    say(one_line(f"{run.set}: {count(len(run.cases), 'question')}"))
    say()
    shares = [(name.replace("_", " "), run.metrics[name]) for name in OUTCOMES]
    say_table(["Outcome", "Share", "Questions"], ([name, f"{s:.0%}", round(s * len(run.cases))] for name, s in shares))
    if missed := [case for case in run.cases if not case.scores["right"]]:
        say()
        rows = ([c.details["outcome"].replace("_", " "), c.text, c.details["answer"].split("\n")[0]] for c in missed)
        say_table(["Outcome", "Question", "Answer"], rows)
