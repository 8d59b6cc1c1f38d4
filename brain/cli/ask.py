"""`brain ask`."""

import textwrap
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

from brain import Answer, Filters, Progress
from brain.cli.auto_serve import start_service_if_wanted
from brain.cli.index import SOME_FAILED, summary, tell_problems
from brain.cli.options import (
    filter_options,
    global_options,
    mode_option,
    open_brain,
    pipeline_option,
    rerank_option,
    wants_json,
)
from brain.cli.passages import caption
from brain.cli.progress import progress_display
from brain.cli.terminal import one_line, safe, say, say_json, tell


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="QUESTION")
@click.option("--from", "source", type=click.Path(), metavar="PATH", help="Index PATH first, and ask within it.")
@click.option("-k", type=click.IntRange(1), metavar="N", help="How many documents to consider.  [default: 5]")
@mode_option
@rerank_option
@click.option("--no-model", is_flag=True, help="Quote the notes, even if a model is there.")
@filter_options
@pipeline_option
@global_options
def ask(
    words: tuple[str, ...],
    source: str | None,
    k: int | None,
    mode: str | None,
    rerank: bool,
    no_model: bool,
    filters: Filters,
    pipeline: str | None,
) -> None:
    """Answer a question from your notes, with citations."""
    if source and filters.within:
        raise click.UsageError("--from already says where to look. Leave out --in.")
    output = AnswerOutput()
    brain = open_brain(output.notice)
    report = None
    if source:
        with progress_display() as show:
            report = brain.index(source, on_progress=show)
        tell_problems(report.skipped, report.failed)
        if report.added or report.updated or report.removed:
            tell(summary(report), None)
        filters = replace(filters, within=Path(source).expanduser().resolve())
    stream = None if wants_json() else output.text
    with output.progress_shown:
        answer = brain.ask(
            " ".join(words),
            k=k,
            mode=mode,
            rerank=rerank,
            filters=filters,
            pipeline=pipeline,
            use_model=not no_model,
            on_text=stream,
            on_progress=output.progress,
        )
    if wants_json():
        say_json(answer.to_dict())
    else:
        say_sources(answer)
    for notice in output.held:
        tell(notice)
    if not pipeline:
        start_service_if_wanted(brain)
    if report and report.failed:
        raise click.exceptions.Exit(SOME_FAILED)


class AnswerOutput:
    """Holds back the notices that come while an answer is being printed, so that they do not break into a line."""

    def __init__(self) -> None:
        self.held: list[str] = []
        #: Holds the progress bar, which appears with the first step and goes when the answer begins.
        self.progress_shown = ExitStack()
        self._answering = False
        self._show: Callable[[Progress], None] | None = None

    def progress(self, step: Progress) -> None:
        self._show = self._show or self.progress_shown.enter_context(progress_display())
        self._show(step)

    def text(self, piece: str) -> None:
        self.progress_shown.close()
        self._answering = True
        say(safe(piece), end="")

    def notice(self, text: str) -> None:
        if self._answering:
            self.held.append(text)
        else:
            tell(text)


def say_sources(answer: Answer) -> None:
    say("\n" if answer.citations else "")
    for citation in answer.citations:
        label = f"[{citation.n}]"
        say(caption(citation, citation.quote_lines, label))
        # Without a model the answer is the quote.
        if answer.model and citation.quote not in answer.answer:
            indent = " " * (len(label) + 1)
            say(textwrap.fill(f'"{one_line(citation.quote)}"', 100, initial_indent=indent, subsequent_indent=indent))
    if answer.found:
        say(f"Confidence: {answer.confidence}")
