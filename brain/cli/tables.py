"""`brain sql` and `brain tasks`."""

import click

from brain import Filters
from brain.cli.options import filter_options, global_options, open_brain, wants_json
from brain.cli.terminal import count, say_json, say_table, tell


@click.command()
@click.argument("query", required=False)
@click.option("--tables", "list_tables", is_flag=True, help="List the tables and their columns.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="Stop a query that runs longer.",
)
@global_options
def sql(query: str | None, list_tables: bool, timeout: float) -> None:
    """Run read-only SQL over your tables, documents, tasks and links."""
    if (query is None) != list_tables:
        raise click.UsageError("Give a QUERY or --tables.")
    result = open_brain().sql(query, timeout=timeout)
    if wants_json():
        say_json(result.to_dict())
        return
    say_table(
        result.columns, ([_cell(value) for value in row] for row in result.rows), whole=[0] if list_tables else ()
    )
    tell(count(len(result.rows), "table" if list_tables else "row"), None)


@click.command()
@click.option("--done", is_flag=True, help="List the finished ones instead.")
@filter_options
@global_options
def tasks(done: bool, filters: Filters) -> None:
    """List the open checkboxes and TODO items, the soonest due first."""
    found = open_brain().tasks(filters, done=done)
    if wants_json():
        say_json({"tasks": [task.to_dict() for task in found]})
        return
    rows = []
    for task in found:
        note = task.document
        place = f"{note.path}:{task.line}" if note.path and not note.url else note.url or note.id
        rows.append([task.text, task.due or "", note.title, place])
    if rows:
        say_table(["Task", "Due", "Note", "Where"], rows, whole=[1])
    tell(count(len(found), "finished task" if done else "open task"), None)


def _cell(value: object) -> object:
    """Without the noise that adding binary fractions leaves."""
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else value
