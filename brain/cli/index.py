"""`brain index`."""

from collections.abc import Sequence
from typing import Any

import click

from brain import IndexReport, NotionOptions, Problem
from brain.cli.options import global_options, open_brain, pipeline_option, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import count, one_line, say, say_json, tell

SOME_FAILED = 3
_NAMED_PER_REASON = 3


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@click.option("--keyword-only", is_flag=True, help="Skip embedding. A later run adds the vectors.")
@click.option("--rebuild", is_flag=True, help="Remake the index from the catalog.")
@click.option("--refetch", is_flag=True, help="Read every source again, even what looks unchanged.")
@click.option(
    "--ignore", multiple=True, metavar="PATTERN", help="Leave out what matches, as in .gitignore. Remembered."
)
@click.option(
    "--ignore-tag", "ignore_tags", multiple=True, metavar="TAG", help="Keep documents with this tag out. Remembered."
)
@click.option("--unignore", multiple=True, metavar="PATTERN", help="Forget this ignore pattern.")
@click.option("--unignore-tag", "unignore_tags", multiple=True, metavar="TAG", help="Forget this ignored tag.")
@click.option("--notion", is_flag=True, help="Sync the Notion workspace of NOTION_TOKEN.")
@click.option(
    "--root", "roots", multiple=True, metavar="LINK", help="Notion: only this and what is under it. Remembered."
)
@click.option("--exclude", multiple=True, metavar="LINK", help="Notion: never this or what is under it. Remembered.")
@click.option("--everything", is_flag=True, help="Notion: forget the remembered --root and --exclude.")
@click.option("--page", metavar="LINK", help="Notion: only this page, for a first try.")
@click.option("--max-pages", type=click.IntRange(1), metavar="N", help="Notion: read at most N pages in this run.")
@click.option("--transcripts/--no-transcripts", default=None, help="Notion: include meeting transcripts. Remembered.")
@click.option("--comments/--no-comments", default=None, help="Notion: include comments. Remembered.")
@pipeline_option
@global_options
def index(
    paths: tuple[str, ...],
    keyword_only: bool,
    rebuild: bool,
    refetch: bool,
    ignore: tuple[str, ...],
    ignore_tags: tuple[str, ...],
    unignore: tuple[str, ...],
    unignore_tags: tuple[str, ...],
    notion: bool,
    everything: bool,
    pipeline: str | None,
    **scope: Any,
) -> None:
    """Index folders, files and Notion.

    Each PATH is a folder, a file, an app's export or an address that a plugin reads, and is remembered as a source.
    With none, every source is synced.
    """
    if not notion and (everything or any(value not in (None, ()) for value in scope.values())):
        raise click.UsageError("That option is about Notion. Add --notion.")
    for name in ("roots", "exclude"):
        scope[name] = scope[name] or ([] if everything else None)
    options = NotionOptions(**scope) if notion else False
    brain = open_brain()
    with progress_display() as show:
        report = brain.index(
            *paths,
            notion=options,
            ignore=ignore or None,
            ignore_tags=ignore_tags,
            unignore=unignore,
            unignore_tags=unignore_tags,
            keyword_only=keyword_only,
            rebuild=rebuild,
            refetch=refetch,
            pipeline=pipeline,
            on_progress=show,
        )
    tell_problems(report.skipped, report.failed)
    if wants_json():
        say_json(report.to_dict())
    else:
        say(summary(report))
    if report.failed:
        raise click.exceptions.Exit(SOME_FAILED)


def summary(report: IndexReport) -> str:
    counts = [f"{getattr(report, name):,} {name}" for name in ("added", "updated", "removed", "unchanged")]
    counts += [
        f"{len(items):,} {name}" for name, items in (("skipped", report.skipped), ("failed", report.failed)) if items
    ]
    return f"{', '.join(counts)}; {count(report.chunks_embedded, 'chunk')} embedded in {report.seconds:.1f} s."


def tell_problems(skipped: Sequence[Problem], failed: Sequence[Problem]) -> None:
    for line in skipped_lines(skipped, "`brain status --all` lists them"):
        tell(line)
    for problem in failed:
        tell(failed_line(problem), "red")


def failed_line(problem: Problem) -> str:
    named = problem.reason.startswith(problem.source)
    return one_line(f"Failed: {problem.reason}" if named else f"Failed: {problem.source}: {problem.reason}")


def skipped_lines(skipped: Sequence[Problem], hint: str | None) -> list[str]:
    """A line for each, except that with a `hint` many with one reason share a line."""
    by_reason: dict[str, list[str]] = {}
    for problem in skipped:
        by_reason.setdefault(one_line(problem.reason), []).append(one_line(problem.source))
    lines = []
    for reason, sources in by_reason.items():
        if hint and len(sources) > _NAMED_PER_REASON:
            lines.append(f"Skipped {len(sources):,} items: {reason} ({hint}).")
        else:
            lines += [
                f"Skipped: {reason if reason.startswith(source) else f'{source}: {reason}'}" for source in sources
            ]
    return lines
