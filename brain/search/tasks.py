"""Gathers the checkboxes and TODO items of all notes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.events import OnNotice
from brain.options import Filters, several
from brain.results import Task
from brain.search.build_results import day_of, note
from brain.search.conditions import Condition
from brain.search.conflicts import copies_beside_notes
from brain.search.embeds import Embedded
from brain.search.running import Reindex, current_documents, with_repairs
from brain.search.selection import Selection, templates
from brain_components.grounding.statements import prose
from brain_components.tables.table import Column, Row, Table
from brain_components.text.tasks import MARKS, Item, find_tasks


def gather(
    catalog: Catalog, ids: Iterable[str] | None = None, embedded: Embedded | None = None
) -> list[tuple[Entry, Item]]:
    """Of these documents and what they embed, or of all. The soonest due comes first, and the rest by note and line."""
    embedded = embedded or Embedded()
    ids = None if ids is None else [*ids, *embedded.lines]
    found = []
    # A template's boxes are a form, and not yet anyone's tasks.
    forms = templates(catalog.documents)
    for entry in (one for one in catalog.documents.holding(MARKS, ids) if one.id not in forms):
        day = day_of(entry)
        without_text = Entry(entry.id, entry.meta, source_id=entry.source_id)
        items = find_tasks(embedded.text(entry), date.fromisoformat(day) if day else None)
        found += [(without_text, item) for item in items]
    if copies := copies_beside_notes(entry for entry, _ in found):
        # A conflict copy adds only the tasks that its note lacks.
        listed = {(entry.id, item.text) for entry, item in found}
        found = [(entry, item) for entry, item in found if (copies.get(entry.id), item.text) not in listed]
    return sorted(found, key=lambda one: (one[1].due or date.max, str(one[0].meta.get("title")).casefold(), one[0].id))


def list_tasks(catalog: Catalog, filters: Filters, done: bool, reindex: Reindex, notice: OnNotice) -> list[Task]:
    """Notes that have changed are read again first, since a box is ticked in an editor and looked up at once."""
    conditions = {text: Condition.parse(text) for text in several(filters.where)}
    # A condition on Due is about the task's own date.
    due = [one for one in conditions.values() if one.name.casefold() == "due"]
    for condition in due:
        condition.check_comparable([date.min.isoformat()])
    of_notes = replace(filters, where=[text for text, one in conditions.items() if one not in due])
    ids = {entry.id for entry in Selection(catalog, of_notes, notice).entries}
    current = with_repairs(lambda stop: current_documents(catalog, ids, stop, notice), reindex)
    found = [(entry, item) for entry, item in gather(catalog, current) if item.done == done]
    found = [(entry, item) for entry, item in found if all(one.matches(item.due and str(item.due)) for one in due)]
    return [
        Task(item.text, done, item.due.isoformat() if item.due else None, item.line, note(entry))
        for entry, item in found
    ]


def task_table(tasks: Sequence[tuple[Entry, Item]], names: list[str], folders: Callable[[Entry], list[str]]) -> Table:
    columns = [
        Column("Task", [prose(item.text) for _, item in tasks], "text"),
        Column("Done", [item.done for _, item in tasks], "boolean"),
        Column("Due", [item.due for _, item in tasks], "date"),
        Column("Folder", [folders(entry) for entry, _ in tasks], "text"),
        Column("Note", [entry.meta.get("title") for entry, _ in tasks], "text"),
        Column("Tags", [entry.meta.get("tags") for entry, _ in tasks], "text"),
    ]
    rows = [Row(entry.id, item.line) for entry, item in tasks]
    return Table("tasks", "Tasks in all notes", columns, rows, names, noun="task", has_titles=True)
