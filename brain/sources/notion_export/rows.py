"""Gives an export's rows that have no page the ids that the same rows have elsewhere, so that each appears once.

A CSV holds no ids. Once a row has its page's id, it follows the rules of any page: the live copy counts, a row that is
deleted live stays deleted, and the export's copy is back when Notion is no longer a source.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from brain.catalog import Catalog
from brain.catalog.documents import Copies, Entry
from brain.options import NOTION
from brain.sources.notion_export import KIND
from brain_components.notion.export.matching import title_key
from brain_components.notion.export.values import comparable
from brain_components.notion.ids import last_id

# Past this many rows of one title, they pair in order rather than by likeness.
_COMPARED = 100
# What a row must have besides its title to be known again under another.
_TELLING_VALUES = 2


def known_rows(catalog: Catalog) -> dict[str, str]:
    """The id that each row has been given, by the one that its export makes up for it."""
    states = (item for source in catalog.sources.all(KIND) for item in catalog.copies(source).states().items())
    return {state["row"]: id for id, state in states if "row" in state}


def identify_rows(catalog: Catalog, known: Mapping[str, str]) -> None:
    """`known` is from `known_rows`. It covers the rows that have since been renamed or deleted in Notion."""
    for export in catalog.sources.all(KIND):
        copies = catalog.copies(export)
        states = copies.states()
        waiting = {id: state["table"] for id, state in states.items() if state.get("table") and not last_id(id)}
        if not waiting:
            continue
        # Only where the other copy is the one that counts: a line of a CSV must not hide a whole page.
        above = {other.id for other in catalog.sources.all() if other.location == NOTION or other.id > export.id}
        ids = {
            row: id for row in waiting if (id := known.get(row)) and (id not in states or states[id].get("row") == row)
        }
        taken = {*states, *ids.values()}
        tables: dict[str, tuple[list[Entry], list[Entry]]] = {table: ([], []) for table in waiting.values()}
        for row, table in waiting.items():
            if row not in ids and (entry := copies.get(row)):
                tables[table][0].append(entry)
        for page in catalog.documents:
            table = (page.meta.get("parent_ids") or [""])[-1]
            is_free = page.source_id in above and page.id not in taken and "attached_to" not in page.meta
            if table in tables and is_free and last_id(page.id):
                tables[table][1].append(page)
        for rows, pages in tables.values():
            ids |= _pairs(rows, pages)
        with catalog.database.transaction():
            # Two rows may have been given one id by different exports.
            for id, row in {id: row for row, id in ids.items()}.items():
                _move(copies, row, id, states)


def _pairs(rows: Sequence[Entry], pages: Sequence[Entry]) -> dict[str, str]:
    """The page of each row of one database, by their ids."""
    values = {entry.id: _values(entry) for entry in (*rows, *pages)}
    paired: dict[str, str] = {}

    def groups(key: Callable[[Entry], Hashable]) -> list[tuple[list[str], list[str]]]:
        found: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        used = {*paired, *paired.values()}
        for side, entries in enumerate((rows, pages)):
            for entry in (entry for entry in entries if entry.id not in used):
                found[key(entry)][side].append(entry.id)
        return [*found.values()]

    for own, others in groups(lambda entry: (_title(entry), values[entry.id])):
        paired.update(zip(own, others, strict=False))
    for own, others in groups(_title):
        for row in own[: len(others)]:
            likeness = [len(values[row] & values[page]) for page in others[:_COMPARED]]
            paired[row] = others.pop(likeness.index(max(likeness)))
    for own, others in groups(lambda entry: values[entry.id]):
        if len(own) == len(others) == 1 and len(values[own[0]]) >= _TELLING_VALUES:
            paired[own[0]] = others[0]
    return paired


def _title(entry: Entry) -> str:
    return title_key(entry.meta["title"])


def _values(entry: Entry) -> frozenset[tuple[str, str]]:
    """As text, since an export's types are inferred. An unticked box is what a new row has, and tells nothing."""
    return frozenset(
        (name.strip(), comparable(", ".join(map(str, value)) if isinstance(value, list) else str(value)))
        for name, value in entry.meta.get("properties", {}).items()
        if value is not False and value not in (None, "", [])
    )


def _move(copies: Copies, row: str, id: str, states: Mapping[str, Mapping[str, object]]) -> None:
    for file in filter(None, map(copies.get, copies.attachments(row))):
        meta = {**file.meta, "attached_to": id, "parent_ids": [*file.meta["parent_ids"][:-1], id]}
        copies.put(Entry(file.id, meta, file.text), {**states[file.id]})
    if entry := copies.get(row):
        copies.put(Entry(id, entry.meta, entry.text), {**states[row], "row": row})
        copies.remove([row])
