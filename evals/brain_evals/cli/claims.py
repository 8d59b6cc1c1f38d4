"""`brain eval claims`."""

from pathlib import Path

import click

from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import count, one_line, say, say_json, say_table, tell
from brain_evals.cli.options import PATH, half_option, limit_option, save_option, variant_option


@click.command()
@click.argument("file", required=False, type=PATH)
@variant_option
@half_option
@limit_option
@save_option
@global_options
def claims(file: Path | None, pipeline: str | None, half: str | None, limit: int | None, save: Path | None) -> None:
    """Score the citation checker.

    Each line of FILE is a JSON object with a passage, a claim, and backed: whether the passage backs the claim. By
    default, the built-in claims about notes.
    """
    from brain_evals.claims import evaluate_claims

    with progress_display() as show:
        run = evaluate_claims(open_brain(), file, pipeline, half, limit, tell, show)
    if save:
        run.save(save)
    if wants_json():
        say_json(run.to_dict())
        return
    say(one_line(f"{run.set}: {count(len(run.cases), 'claim')}"))
    say()
    rows = [("true claims kept", "true_kept", "true_claims"), ("false claims passed", "false_passed", "false_claims")]
    figures = run.figures
    say_table(
        ["Figure", "Value", "Claims"],
        ([name, f"{figures[key]:.0%}", figures[n]] for name, key, n in rows if figures[n]),
    )
