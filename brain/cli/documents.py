"""`brain list` and `brain show`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from brain import Aggregate, Filters, Note
from brain.cli.options import filter_options, global_options, open_brain, wants_json
from brain.cli.terminal import count, one_line, safe, say, say_json, say_table, tell

_AUTOMATIC_COLUMNS = 4
_NO_COLUMN = ("id", "title", "tags", "aliases", "date", "created", "updated", "modified")


@click.command("list")
@filter_options
@click.option("--sort", default="title", metavar="PROPERTY", help="A property, or title, date or modified.")
@click.option("--desc", "descending", is_flag=True, help="Largest or latest first.")
@click.option("--count", "only_count", is_flag=True, help="Print only how many there are.")
@click.option("--group-by", metavar="PROPERTY", help="Count the documents with each value of a property, or each tag.")
@click.option("--column", "columns", multiple=True, metavar="PROPERTY", help="Show this property. Repeatable.")
@click.option("--sum", multiple=True, metavar="PROPERTY", help="Add up a property. With --group-by, for each group.")
@click.option("--avg", multiple=True, metavar="PROPERTY", help="Its average.")
@click.option("--min", multiple=True, metavar="PROPERTY", help="Its lowest or earliest value.")
@click.option("--max", multiple=True, metavar="PROPERTY", help="Its highest or latest value.")
@global_options
def list_documents(
    filters: Filters,
    sort: str,
    descending: bool,
    only_count: bool,
    group_by: str | None,
    columns: tuple[str, ...],
    **functions: tuple[str, ...],
) -> None:
    """List the documents that pass the filters, as a table, or add up a property of theirs."""
    brain = open_brain()
    notes = brain.documents(filters, sort=sort, descending=descending)
    groups = brain.groups(group_by, filters) if group_by else None
    for column in columns:
        brain.groups(column)  # Refuses a property that no document has.
    wanted = [(function, name) for function, names in functions.items() for name in names]
    aggregates = [brain.aggregate(function, name, filters, by=group_by) for function, name in wanted]
    if wants_json():
        result: dict[str, Any] = {"documents": [note.to_dict() for note in notes], "count": len(notes)}
        if wanted:
            result["aggregates"] = [one.to_dict() for found in aggregates for one in found]
        say_json(result if groups is None else result | {"groups": [group.to_dict() for group in groups]})
    elif groups:
        headers = [str(group_by), "Count", *(f"{function} of {name}" for function, name in wanted)]
        figures = (
            [_figure([one for one in found if one.group == group.value]) for found in aggregates] for group in groups
        )
        say_table(
            headers, ([_cell(g.value) or "(empty)", g.count, *own] for g, own in zip(groups, figures, strict=True))
        )
    elif wanted:
        for (function, name), found in zip(wanted, aggregates, strict=True):
            covered = f"from {count(sum(one.count for one in found), 'value')}"
            say(one_line(f"{function} of {name}: {_figure(found)} ({covered})"))
    elif only_count:
        say(str(len(notes)))
    else:
        shown = columns or _telling_properties(notes, sort)
        rows = (
            [note.id, note.caption, *(_cell(_value(note, name)) for name in shown), note.date, _place(note)]
            for note in notes
        )
        if notes:
            say_table(["Id", "Title", *shown, "Date", "Where"], rows, whole=[0, len(shown) + 2])
        tell(count(len(notes), "document"), None)


@click.command()
@click.argument("reference", metavar="ID")
@click.option("--live", is_flag=True, help="Read the page from Notion now, not from the catalog.")
@global_options
def show(reference: str, live: bool) -> None:
    """Print one document as Markdown.

    ID may also be a path, a title or a Notion link.
    """
    note = open_brain().show(reference, live=live)
    if wants_json():
        say_json(note.to_dict())
    else:
        say(safe(note.text.rstrip("\n")))


def _telling_properties(notes: Sequence[Note], sort: str) -> list[str]:
    """The property sorted by, and the commonest of those that half of the documents fill."""
    filled = Counter(name for note in notes for name, value in note.properties.items() if _cell(value))
    common = [name for name, number in filled.most_common() if number * 2 >= len(notes)]
    names = {name.casefold(): name for name in (sort, *common) if name.casefold() not in _NO_COLUMN}
    return list(names.values())[:_AUTOMATIC_COLUMNS]


def _value(note: Note, name: str) -> Any:
    values = {**note.to_dict(), **{key.casefold(): value for key, value in note.properties.items()}, "tags": note.tags}
    return values.get(name.casefold())


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return (
        "" if value is None else {"True": "Yes", "False": "No"}[str(value)] if isinstance(value, bool) else str(value)
    )


def _figure(aggregates: Sequence[Aggregate]) -> str:
    """One for each unit."""
    values = (
        (f"{one.value:,.4f}".rstrip("0").rstrip(".") if isinstance(one.value, int | float) else one.value, one.unit)
        for one in aggregates
    )
    return " and ".join(f"{value} {unit}".strip() for value, unit in values if value is not None) or "none"


def _place(note: Note) -> str:
    link = note.url if note.url and "notion." not in note.url else "Notion"
    return " > ".join(note.parents) or note.path or link
