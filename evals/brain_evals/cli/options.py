"""The options that several evaluations share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
variant_option = click.option(
    "--pipeline",
    metavar="NAME_OR_FILE",
    help="A graph to run, or swaps to try, joined by +. Your brain is not changed.",
)
limit_option = click.option("--limit", type=click.IntRange(1), metavar="N", help="Only N queries, evenly spaced.")
save_option = click.option("--save", type=PATH, metavar="FILE", help="Save the run as JSON, for `eval compare`.")
half_option = click.option(
    "--half", type=click.Choice(["tuning", "held-out"]), help="Only this half. Tune on one, and report on the other."
)
