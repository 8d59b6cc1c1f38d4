"""The tools as a model sees them. Every word is read on a slow CPU, and Ollama drops nested and optional types."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Schema:
    description: str
    #: The description of each parameter. All are text.
    parameters: dict[str, str] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    #: Whether it only proposes, and waits for a yes.
    asks: bool = False

    def to_json(self) -> dict[str, Any]:
        properties = {
            name: {"type": "string", **({"description": about} if about else {})}
            for name, about in self.parameters.items()
        }
        return {"type": "object", "properties": properties, "required": list(self.required)}


_ID = "id or title"
_FILTERS = {"tag": "", "where": "like Status=Done", "after": "date", "before": "date"}

SCHEMAS = {
    "search_notes": Schema("Find passages in the notes.", {"query": "", **_FILTERS}, ("query",)),
    "read_note": Schema("Read a document.", {"id": _ID, "from_line": ""}, ("id",)),
    "list_notes": Schema("List and count documents.", {"within": "folder or database", **_FILTERS, "group_by": ""}),
    "fetch_notion_page": Schema("Read a Notion page live.", {"id": "link or title"}, ("id",)),
    "add_note": Schema("Save a new note.", {"title": "", "body": "the full text", "tags": ""}, ("title", "body")),
    "update_note": Schema(
        "Change an existing note.",
        {"id": _ID, "append": "text to add", "old": "words to replace", "new": "", "body": "replaces all the text"},
        ("id",),
        asks=True,
    ),
    "delete_note": Schema("Delete a note.", {"id": _ID}, ("id",), asks=True),
    "remember": Schema("Keep a lasting preference of the user.", {"fact": ""}, ("fact",), asks=True),
}
