"""Gives a Notion page the same shape, whether it was read live or from an export."""

from typing import Any

from haystack import Document

from brain_components.meta import NoteMeta
from brain_components.notion.ids import page_url
from brain_components.text.dates import parse_moment
from brain_components.text.decoding import well_formed

_TAG_PROPERTIES = ("tags", "tag", "labels", "label")


def page_document(id: str, body: str, meta: NoteMeta) -> Document:
    """A page as a document: its title, a line for each property that has a value, then its body.

    Tags come from a property named Tags or Labels, and the note's day from one named Date.
    """
    title = " ".join(well_formed(meta.get("title", "")).split()) or "Untitled"
    properties = meta.get("properties", {})
    by_name = {name.strip().casefold(): value for name, value in properties.items()}
    tags = [text for name in _TAG_PROPERTIES for value in _members(by_name.get(name)) if (text := _display(value))]
    complete: NoteMeta = {"url": page_url(id), "tags": tags, **meta, "title": title}
    if isinstance(by_name.get("date"), str) and (moment := parse_moment(by_name["date"])):
        complete["date"] = moment.date().isoformat()
    lines = [f"- {name}: {text}" for name, value in properties.items() if (text := _display(value))]
    parts = (f"# {title}", "\n".join(lines), body.strip("\n"))
    return Document(id=id, content=well_formed("\n\n".join(filter(None, parts))) + "\n", meta=dict(complete))


def _members(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _display(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_display, value)))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "" if value is None else " ".join(str(value).split())
