"""`brain status`, `brain sources` and `brain doctor`."""

from collections.abc import Sequence
from datetime import datetime

import click

from brain import SourceInfo
from brain.cli.index import failed_line, skipped_lines
from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.terminal import count, one_line, say, say_json, say_table, tell

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}


@click.command()
@click.option("--all", "everything", is_flag=True, help="Name every skipped item.")
@global_options
def status(everything: bool) -> None:
    """Show sources, sizes, models, and what is not indexed."""
    state = open_brain().status()
    if wants_json():
        say_json(state.to_dict())
        return
    facts = {
        "Home": state.home,
        "Indexed": f"{count(state.documents, 'document')} in {count(state.chunks, 'chunk')}",
        "Keyword only": state.without_vectors and f"{count(state.without_vectors, 'document')}; run `brain index`",
        "Waiting": state.waiting and f"{count(state.waiting, 'document')}; run `brain index`",
        "On disk": ", ".join(f"{name} {size / 1e6:,.1f} MB" for name, size in state.bytes.items()),
        "Embedder": state.models.get("embedder"),
        "Chat model": state.models["chat"] or "chosen from Ollama's; `brain doctor` says which",
        "Swaps": ", ".join(state.swaps),
    }
    for name, fact in facts.items():
        if fact:
            say(f"{name + ':':<14}{one_line(fact)}")
    say()
    _say_sources(state.sources)
    problems = skipped_lines(state.skipped, None if everything else "--all lists them")
    problems += map(failed_line, state.failed)
    if problems:
        say("\n" + "\n".join(problems))


@click.group(invoke_without_command=True)
@global_options
@click.pass_context
def sources(context: click.Context) -> None:
    """List the sources, or forget one."""
    if context.invoked_subcommand:
        return
    brain = open_brain()
    known, tags = brain.sources(), brain.ignored_tags()
    if wants_json():
        say_json({"sources": [source.to_dict() for source in known]} | ({"ignored_tags": tags} if tags else {}))
        return
    _say_sources(known)
    for source in known:
        if patterns := source.options.get("ignore"):
            say(one_line(f"Ignored in {source.source}: {', '.join(patterns)}"))
    if tags:
        say(one_line(f"Ignored tags: {', '.join(tags)}"))


@sources.command()
@click.argument("source", type=click.Path(readable=False))
@click.option(
    "--purge", is_flag=True, help="Also rewrite the index and the catalog, so that no trace of its text stays."
)
@global_options
def remove(source: str, purge: bool) -> None:
    """Forget a source and its documents.

    SOURCE is a path, an address, or `notion`. Your files are not touched. --purge also works on a source that was
    removed earlier.
    """
    removed = open_brain().remove_source(source, purge=purge)
    if wants_json():
        say_json({"source": source, "removed": removed})
    else:
        say(f"Forgot {one_line(source)} and {count(removed, 'document')}.")


@click.command()
@global_options
def doctor() -> None:
    """Check the set-up and say what to do.

    Exits with 1 if anything is broken. A missing Ollama is only a warning.
    """
    checks = open_brain().doctor()
    healthy = all(check.status != "error" for check in checks)
    if wants_json():
        say_json({"ok": healthy, "checks": [check.to_dict() for check in checks]})
    else:
        for check in checks:
            verdict = click.style(f"{check.status:<8}", fg=_COLOURS[check.status])
            say(f"{verdict}{check.name:<10}{one_line(check.detail)}")
    if not healthy:
        raise click.exceptions.Exit(1)


def _say_sources(known: Sequence[SourceInfo]) -> None:
    if not known:
        tell("There are no sources yet. Add one with `brain index FOLDER` or `brain index --notion`.", None)
        return
    rows = ([source.source, source.kind, f"{source.documents:,}", _local(source.last_sync)] for source in known)
    say_table(["Source", "Kind", "Documents", "Last sync"], rows, whole=range(4))


def _local(moment: str | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}" if moment else "never"
