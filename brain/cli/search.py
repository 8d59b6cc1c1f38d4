"""`brain search`."""

import re
from contextvars import Context, ContextVar
from dataclasses import replace
from functools import cache
from typing import BinaryIO

import click

from brain import Brain, BrainError, Filters, Hit
from brain.cli.auto_serve import start_service_if_wanted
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
from brain.cli.terminal import CAPTURED, Captured, bold, dim, say, say_json, tell
from brain.lines import read_lines

#: In the service: its brain, and the working folder of the command that it stands in for.
_CLIENT: ContextVar[tuple[Brain, str] | None] = ContextVar("client", default=None)
# The options that open no file and change nothing in the process.
_SERVED = re.compile(
    r"-k\d*|--(?:phrase|mode|rerank|explain|tag|in|after|before|where|without|json)(?:=.*)?", re.DOTALL
)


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
    client = _CLIENT.get()
    brain, notice = client[0] if client else open_brain(), cache(tell)
    if client:
        filters = replace(filters, relative_to=client[1])
    for query in read_lines(batch.read()) if batch else [" ".join(words)]:
        hits = brain.search(query, k=k, mode=mode, rerank=rerank, filters=filters, pipeline=pipeline, on_notice=notice)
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
    if not (client or batch or pipeline):
        start_service_if_wanted(brain)


def run_for_client(brain: Brain, arguments: list[str], folder: str, colours: list[bool]) -> dict[str, str]:
    """In the service: what the command prints. Nothing if it must run in the client, as it must to show an error."""
    options = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if any(one.startswith("-") and not _SERVED.fullmatch(one) for one in options):
        return {}
    captured = Captured(colours)

    def run() -> None:
        CAPTURED.set(captured)
        _CLIENT.set((brain, folder))
        with search.make_context("search", [*arguments]) as context:
            search.invoke(context)

    try:
        Context().run(run)
    except (BrainError, click.ClickException):
        return {}
    return {"stdout": captured.stdout.getvalue(), "stderr": captured.stderr.getvalue()}


def _explanation(hit: Hit) -> str:
    parts = (
        f"{name} {signal['part'] or 0:.3f} (raw {signal['value'] or 0:.3f})" for name, signal in hit.signals.items()
    )
    return f"score {hit.score:.3f} = {' + '.join(parts)}" if hit.signals else f"score {hit.score:.3f}"
