"""`brain eval`, which joins the command line through the `brain.commands` entry point."""

import click

from brain.cli.options import global_options
from brain_evals.cli import answers, claims, related, retrieval, speed, summaries, tables


@click.group(
    "eval",
    commands=[
        *(retrieval.retrieval, retrieval.refusal, retrieval.compare, related.related),
        *(
            answers.answers,
            claims.claims,
            summaries.summaries,
            tables.tables,
            answers.generate,
            speed.speed,
            speed.scale,
        ),
    ],
)
@global_options
def evaluate() -> None:
    """Measure how well the graphs find and answer."""
