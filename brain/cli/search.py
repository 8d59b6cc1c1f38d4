"""`brain search`."""

from typing import BinaryIO

import click

from brain import Filters, Hit
from brain.cli.options import (
    filter_options,
    global_options,
    mode_option,
    open_brain,
    pipeline_option,
    rerank_option,
    wants_json,
)
from brain.cli.passages import caption, snippet
from brain.cli.terminal import bold, dim, say, say_json, tell
from brain.lines import read_lines


@click.command()
@click.argument("words", nargs=-1, metavar="QUERY")
@click.option("-k", type=click.IntRange(1), metavar="N", help="How many documents.  [default: 10]")
@mode_option
@rerank_option
@click.option("--explain", is_flag=True, help="Show each signal's part in a score.")
@click.option("--batch", type=click.File("rb"), metavar="FILE", help="One query a line; - is standard input.")
@filter_options
@pipeline_option
@global_options
def search(
    words: tuple[str, ...],
    k: int | None,
    mode: str | None,
    rerank: bool,
    explain: bool,
    batch: BinaryIO | None,
    filters: Filters,
    pipeline: str | None,
) -> None:
    """Find the best passage of each document."""
    if bool(words) == bool(batch):
        raise click.UsageError("Give a QUERY or --batch FILE.")
    brain = open_brain()
    for query in read_lines(batch.read()) if batch else [" ".join(words)]:
        hits = brain.search(query, k=k, mode=mode, rerank=rerank, filters=filters, pipeline=pipeline)
        if wants_json():
            say_json({"query": query, "results": [hit.to_dict() for hit in hits]})
            continue
        if batch:
            say(f"{bold(query)}\n")
        if not hits:
            tell("No results.", None)
        for number, hit in enumerate(hits, 1):
            label = f"{number}."
            say(caption(hit, hit.lines, label))
            say(snippet(hit.text, query, len(label) + 1))
            if explain:
                say(f"{' ' * len(label)} {dim(_explanation(hit))}")
            say()


def _explanation(hit: Hit) -> str:
    parts = (
        f"{name} {signal['part'] or 0:.3f} (raw {signal['value'] or 0:.3f})" for name, signal in hit.signals.items()
    )
    return f"score {hit.score:.3f} = {' + '.join(parts)}" if hit.signals else f"score {hit.score:.3f}"
