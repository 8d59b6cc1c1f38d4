"""The tags that keep a document out of the brain, and the documents whose traces are still to be erased."""

import re
from collections.abc import Iterable
from typing import Any

from brain.catalog.database import Database, to_json
from brain_components.text.folding import normalized

#: The state of a tombstone that stands for a document with an ignored tag.
WITHHELD = to_json({"withheld": True})
#: The fact that is set until the index and the catalog have been written anew without the removed text.
PURGING = "purging"

_TAGS = "ignored tags"
_TO_ERASE = "to erase "


def tag_name(given: str) -> str:
    return normalized(given).lstrip("#").strip("/")


def has_tag(meta: dict[str, Any], tag: str) -> bool:
    """`work` is also had by a document with `work/hr`."""
    return any(f"{normalized(own)}/".startswith(f"{tag}/") for own in meta.get("tags") or ())


def tags_of(meta: dict[str, Any], text: str) -> dict[str, Any]:
    """For `has_tag`. Front matter that is not valid YAML gives a note no tags, and must not let a secret in."""
    read = list(meta.get("tags") or ())
    head = re.match(r"(?s)\s*---[ \t]*\n(.{0,100000}?\n)---", text)
    listed = re.search(r"(?im)^tags?[ \t]*:(.*\n(?:[ \t-].*\n)*)", head[1]) if head else None
    if not listed or any(normalized(own) in normalized(listed[1]) for own in read):
        return {"tags": read}
    return {"tags": [*read, *re.split(r"[\s,#\[\]'\"]+", listed[1])]}


class LeftOut:
    def __init__(self, database: Database) -> None:
        self._database = database

    def tags(self) -> list[str]:
        return list(self._database.fact(_TAGS) or ())

    def set_tags(self, tags: Iterable[str]) -> None:
        """If a tag is no longer among them, every withheld document is judged again by the next sync of its source."""
        tags = list(dict.fromkeys(tags))
        with self._database.transaction():
            if set(self.tags()) - set(tags):
                self._database.run("DELETE FROM copies WHERE revision IS NULL AND state = ?", WITHHELD)
                self._database.run("UPDATE sources SET state = json_remove(state, '$.stamp')")
            self._database.set_fact(_TAGS, tags)

    def erase_later(self, id: str, text: str) -> None:
        """The text is needed once more, to find where conversations quote it."""
        self._database.set_fact(_TO_ERASE + id, text)
        self._database.set_fact(PURGING, True)

    def to_erase(self) -> dict[str, str]:
        return self._database.facts(_TO_ERASE)

    def erased(self, ids: Iterable[str]) -> None:
        with self._database.transaction():
            for id in ids:
                self._database.drop_fact(_TO_ERASE + id)
