"""Checks the meta that a plugin gives, since one malformed value in the catalog could break every search."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

_TEXTS = ("title", "name", "file_path", "url")
_LISTS = ("tags", "aliases", "links", "parents", "parent_ids")
# These tie a document to others, which only the built-in sources keep track of.
_RESERVED = ("attached_to", "embedded_in", "embeds")


def checked_meta(meta: Mapping[str, Any]) -> dict[str, Any]:
    """The meta without empty values, and with dates as ISO 8601 text. Raises `ValueError` with the remedy."""
    checked = {key: value for key, value in meta.items() if value not in (None, "") and key not in _RESERVED}
    for key, value in checked.items():
        if key in _TEXTS and not isinstance(value, str):
            raise _wrong(key, value, "a text")
        if key in _LISTS and not (isinstance(value, list) and all(isinstance(member, str) for member in value)):
            raise _wrong(key, value, "a list of texts")
        if key == "properties" and not (isinstance(value, dict) and all(isinstance(name, str) for name in value)):
            raise _wrong(key, value, "a dict with texts as keys")
        if key in ("date", "created", "modified"):
            checked[key] = _iso(key, value)
    return checked


def _iso(key: str, value: object) -> str:
    try:
        moment = datetime.fromisoformat(value.isoformat() if isinstance(value, date) else str(value).strip())
        if key == "date":
            return moment.date().isoformat()
        return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="seconds")
    except (ValueError, OSError, OverflowError):
        raise _wrong(key, value, "a date, a datetime or ISO 8601 text") from None


def _wrong(key: str, value: object, expected: str) -> ValueError:
    return ValueError(f"its plugin gave {value!r:.60} as '{key}'; the plugin must give {expected}")
