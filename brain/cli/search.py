"""`brain search`."""

import re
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


class _Search(click.Command):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        """People type `-word` to leave a word out, and click takes that for options."""
        words = [found[1] for argument in arguments if (found := re.fullmatch(r"-([^\W\d_]{2,})", argument))]
        try:
            return super().parse_args(context, arguments)
        except click.UsageError as error:
            if not words:
                raise
            raise click.UsageError(
                f"{error.format_message()} To leave out notes with a word, use --without {words[0]}. "
                f"To search for -{words[0]} itself, put -- before the query.",
                context,
            ) from error


@click.command(cls=_Search)
@click.argument("words", nargs=-1, metavar="QUERY")
@click.option("--phrase", "phrases", multiple=True, metavar="WORDS", help="Exactly these words, as in quotes.")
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
    phrases: tuple[str, ...],
    k: int | None,
    mode: str | None,
    rerank: bool,
    explain: bool,
    batch: BinaryIO | None,
    filters: Filters,
    pipeline: str | None,
) -> None:
    """Find the best passage of each document."""
    # Windows PowerShell 5.1 takes the inner quotes out of an argument.
    words += tuple('"' + phrase.replace('"', " ") + '"' for phrase in phrases)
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
