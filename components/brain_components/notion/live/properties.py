"""Turns a page's properties into plain typed values."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from dateutil import tz

from brain_components.notion.ids import last_id
from brain_components.notion.live.api import Json
from brain_components.notion.live.file_links import unsigned, without_signatures
from brain_components.text.dates import timestamp

#: A page object holds at most this many pages or people for one property.
_REFERENCE_LIMIT = 25
#: What reading JSON of an unexpected shape raises.
MALFORMED = (AttributeError, KeyError, OverflowError, TypeError, ValueError)


@dataclass(frozen=True, slots=True)
class Reference:
    """A page or a person whose name Notion left out."""

    kind: Literal["page", "user"]
    id: str


#: Gives the name of a "page", "database", "data_source" or "user" by its id, if it can be learnt.
Names = Callable[[str, str], str | None]


def plain_text(pieces: Any) -> str:
    return without_signatures("".join(str(piece.get("plain_text") or "") for piece in pieces or ())).strip()


def title_of(properties: Json) -> str:
    """The title property has any name on a database row, so it is found by its type."""
    titles = (item for item in properties.values() if isinstance(item, dict) and item.get("type") == "title")
    return plain_text(next(titles, {}).get("title"))


def values_of(properties: Json) -> dict[str, Any]:
    """Each property but the title, by name. One of an unknown type or shape is left out."""
    values = {}
    for name, item in properties.items():
        try:
            if item["type"] != "title":
                values[name] = value_of(item)
        except MALFORMED:
            continue
    return values


def value_of(item: Json) -> Any:
    """One property's value, which may hold `Reference`s. Raises one of `MALFORMED` if its type is unknown."""
    convert, value = _CONVERTERS[item["type"]], item[item["type"]]
    return None if value is None else convert(value)


def is_cut_short(item: Any) -> bool:
    """Whether the page object may hold only the start of this value."""
    if not isinstance(item, dict):
        return False
    if item.get("type") == "relation" and "has_more" in item:
        return bool(item["has_more"])
    return item.get("type") in ("relation", "people") and len(item.get(item["type"]) or ()) >= _REFERENCE_LIMIT


def named(value: Any, names: Names) -> Any:
    """`value` with names in place of references. A reference that has no name is dropped."""
    if isinstance(value, list):
        return [member for member in (named(member, names) for member in value) if member is not None]
    return names(value.kind, value.id) if isinstance(value, Reference) else value


def related_pages(values: dict[str, Any]) -> list[str]:
    members = (member for value in values.values() if isinstance(value, list) for member in value)
    return [member.id for member in members if isinstance(member, Reference) and member.kind == "page"]


def _person(user: Json) -> str | Reference | None:
    id = last_id(str(user.get("id")))
    return user.get("name") or (Reference("user", id) if id and user.get("object") != "group" else None)


def _moment(text: str, zone: str | None = None) -> str:
    if "T" not in text:
        return text
    moment = datetime.fromisoformat(text)
    return timestamp(moment.replace(tzinfo=tz.gettz(zone)) if zone and not moment.tzinfo else moment)


def _date(value: Json) -> str | None:
    return "/".join(_moment(value[end], value.get("time_zone")) for end in ("start", "end") if value.get(end)) or None


def _array(items: list[Json]) -> list[Any]:
    flat: list[Any] = []
    for item in items:
        if item.get("type") in _CONVERTERS:
            value = value_of(item)
            flat.extend(value if isinstance(value, list) else [value])
    return [member for member in flat if member is not None]


def _scalar(value: Any) -> Any:
    if isinstance(value, str):
        return without_signatures(value) or None
    if isinstance(value, bool | int | float):
        return value
    raise TypeError(type(value))


def _unique_id(value: Json) -> Any:
    prefix, number = value.get("prefix"), value.get("number")
    return f"{prefix}-{number}" if prefix and number is not None else number


def _place(value: Json) -> str:
    words = dict.fromkeys(filter(None, (value.get("name"), value.get("address"))))
    return ", ".join(words) or f"{value['lat']}, {value['lon']}"


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("number", "url", "email", "phone_number", "checkbox", "string", "boolean"), _scalar),
    **dict.fromkeys(("title", "rich_text"), lambda pieces: plain_text(pieces) or None),
    **dict.fromkeys(("select", "status"), lambda option: option["name"]),
    **dict.fromkeys(("created_by", "last_edited_by"), _person),
    **dict.fromkeys(("created_time", "last_edited_time"), _moment),
    **dict.fromkeys(("formula", "rollup"), value_of),
    "multi_select": lambda options: [option["name"] for option in options],
    "date": _date,
    "people": lambda users: [person for user in users if (person := _person(user))],
    "files": lambda files: [unsigned(file["name"]) for file in files if file.get("name")],
    "relation": lambda pages: [Reference("page", id) for page in pages if (id := last_id(page["id"]))],
    "array": _array,
    "unique_id": _unique_id,
    "verification": lambda value: value["state"],
    "place": _place,
}
