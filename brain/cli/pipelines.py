"""`brain pipelines`."""

import json
import os
import sys
from dataclasses import asdict

import click

from brain.cli.options import complete_graphs, global_options, open_brain, wants_json
from brain.cli.terminal import safe, say, say_json, say_table, tell

_graph_or_swap = complete_graphs("graph", "swap")


def _report(text: str, **fields: object) -> None:
    if wants_json():
        say_json(fields)
    else:
        say(safe(text.rstrip("\n")))


@click.group()
@global_options
def pipelines() -> None:
    """See and change the YAML graphs that do the work."""


@pipelines.command("list")
@global_options
def list_graphs() -> None:
    """List the graphs and the swaps."""
    known = open_brain().pipelines.list()
    if wants_json():
        say_json({"pipelines": [asdict(info) | {"file": str(info.file)} for info in known]})
        return
    rows = []
    for info in known:
        state = ["on" if info.active else "off"] if info.kind == "swap" else []
        if info.edited:
            state.append("edited")
        rows.append([info.name, info.kind, ", ".join(state) or "shipped", info.description])
    say_table(["Name", "Kind", "State", "Description"], rows, whole=range(3))


@pipelines.command()
@click.argument("name", shell_complete=_graph_or_swap)
@global_options
def show(name: str) -> None:
    """Print a graph as it would run, with swaps and settings."""
    text = open_brain().pipelines.show(name)
    _report(text, name=name, yaml=text)


@pipelines.command()
@click.argument("name", required=False, shell_complete=_graph_or_swap)
@global_options
def diff(name: str | None) -> None:
    """Show what you changed in your copy of a graph or swap, or in all of them.

    Lines with - are shipped, and lines with + are yours. Comments, order and metadata do not count.
    """
    found = open_brain().pipelines.diff(name)
    lines = []
    for difference in found:
        lines.append(f"{difference.name}: {difference.path}")
        if difference.kind != "added":
            lines.append(f"  - {json.dumps(difference.shipped, ensure_ascii=False)}")
        if difference.kind != "removed":
            lines.append(f"  + {json.dumps(difference.edited, ensure_ascii=False)}")
    _report("\n".join(lines) or f"{name or 'Everything'} is as shipped.", changes=[*map(asdict, found)])


@pipelines.command()
@click.argument("name", shell_complete=complete_graphs("graph"))
@global_options
def draw(name: str) -> None:
    """Print a graph as Mermaid text."""
    text = open_brain().pipelines.draw(name)
    _report(text, name=name, mermaid=text)


@pipelines.command()
@click.argument("name", shell_complete=_graph_or_swap)
@click.option("--no-editor", is_flag=True, help="Only make the copy and print its path.")
@global_options
def edit(name: str, no_editor: bool) -> None:
    """Open your own copy of a graph or swap in an editor.

    From then on your copy runs in place of the shipped one.
    """
    library = open_brain().pipelines
    file = library.edit(name)
    _report(str(file), name=name, file=str(file))
    has_editor = sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if has_editor and not no_editor:
        click.edit(filename=str(file))
        library.check(name)


@pipelines.command()
@click.argument("names", nargs=-1, required=True, metavar="SWAP...", shell_complete=complete_graphs("swap"))
@click.option("--off", is_flag=True, help="Turn them off.")
@global_options
def use(names: tuple[str, ...], off: bool) -> None:
    """Turn swaps on or off.

    A SWAP is a name from `brain pipelines list`, or a file of your own.
    """
    library = open_brain().pipelines
    before = library.indexing_hash()
    if off:
        library.turn_off(*names)
    else:
        for name in library.use(*names):
            tell(f"Turned off {name}, which changes the same thing.")
    active = library.active_swaps()
    advice = "" if before and before == library.indexing_hash() else " Run `brain index` to update the index."
    _report(f"Swaps on: {', '.join(active) or 'none'}.{advice}", swaps=active)


@pipelines.command()
@click.argument("name", required=False, metavar="[NAME_OR_FILE]", shell_complete=_graph_or_swap)
@global_options
def check(name: str | None) -> None:
    """Check one graph, or all, without running anything."""
    open_brain().pipelines.check(name)
    _report(f"{name} is fine." if name else "All graphs are fine.", ok=True)


@pipelines.command()
@click.argument("name", required=False, shell_complete=_graph_or_swap)
@click.option("--all", "everything", is_flag=True, help="Reset every shipped graph and swap, and turn all swaps off.")
@global_options
def reset(name: str | None, everything: bool) -> None:
    """Go back to the shipped graph or swap.

    Your copy is kept, as a .bak file.
    """
    if bool(name) == everything:
        raise click.UsageError("Give a NAME or --all.")
    library = open_brain().pipelines
    backups = [*filter(None, [library.reset(name)] if name else library.reset_all())]
    lines = [f"Your copy is kept as {backup}." for backup in backups]
    _report("\n".join([f"{name or 'Everything'} is as shipped.", *lines]), backups=[*map(str, backups)])
