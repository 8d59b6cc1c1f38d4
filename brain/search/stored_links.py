"""The links that each document has. They are parsed once, and resolved when asked for, so a rename needs no parsing."""

import json
from dataclasses import dataclass
from functools import cached_property, partial

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.search.link_resolver import is_notion_page, link_keys
from brain_components.notion.ids import page_url
from brain_components.text.hidden import has_note_syntax
from brain_components.text.links import Link, find_links

#: Raise it when a change here or in the parser gives other links or keys.
_VERSION = "3"


@dataclass(frozen=True)
class StoredLinks:
    #: Each link as it is written, its label and its `link_keys`.
    rows: list[tuple[str, str, list[str]]]

    @cached_property
    def links(self) -> list[Link]:
        return [Link(written, label) for written, label, _ in self.rows]


NO_LINKS = StoredLinks([])


def stored_links(catalog: Catalog) -> dict[str, StoredLinks]:
    values = catalog.derived.values("links", _VERSION, partial(_encoded, catalog))
    return {id: StoredLinks(json.loads(value)) for id, value in values.items() if value != b"[]"}


def links_in(catalog: Catalog, entry: Entry) -> list[Link]:
    """Those that may lead to a document, each once. Give the entry with its text."""
    meta = entry.meta
    is_note = has_note_syntax(meta) and not is_notion_page(meta)
    links = find_links(entry.text, has_comments=is_note)
    if not is_note:
        links = [link for link in links if not link.written.startswith(("[[", "(("))]
    listed = [str(name) for name in meta.get("links") or ()]
    if is_notion_page(meta):
        # Relations are among these, and not in the text.
        in_text = {key for link in links for key in link_keys(link)}
        links += [Link(page_url(id)) for id in listed if id not in in_text]
    elif not is_note:
        labels = {link.label for link in links}
        links += [Link(f"[[{name}]]") for name in listed if name not in labels]
    else:
        # The reader has put a block's words in place of each reference that it could follow.
        ids = (id for _, _, state, _ in catalog.documents.states([entry.id]) for id in state.get("references", ()))
        links += [Link(f"(({id}))") for id in ids if f"(({id}))" not in entry.text]
    distinct = dict.fromkeys(Link(link.written, link.label) for link in links)
    return [link for link in distinct if link_keys(link) - {""}]


def _encoded(catalog: Catalog, entry: Entry) -> bytes:
    rows = [[link.written, link.label, sorted(link_keys(link))] for link in links_in(catalog, entry)]
    return json.dumps(rows).encode()
