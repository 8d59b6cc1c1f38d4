"""Repairs the tool calls that small models get nearly right."""

import json
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from haystack.dataclasses import ToolCall

from brain_components.text.decoding import well_formed

_SYNONYMS = {
    "query": ("q", "question", "search", "text", "keywords", "search_query", "topic"),
    "id": ("note_id", "document_id", "doc_id", "page_id", "note", "reference", "url", "path", "name", "title", "query"),
    "body": ("content", "text", "note", "new_content", "new_body", "new_text", "markdown", "description"),
    "append": ("add", "addition", "append_text"),
    "old": ("find", "old_text"),
    "new": ("replace", "replacement"),
    "title": ("name", "new_title", "subject"),
    "tags": ("tag", "labels"),
    "tag": ("tags",),
    "fact": ("text", "content", "memory", "preference"),
    "within": ("in", "folder", "database"),
}
_OTHER_NAMES = {
    "search": "search_notes",
    "create_note": "add_note",
    "save_note": "add_note",
    "edit_note": "update_note",
    "remove_note": "delete_note",
    "read_document": "read_note",
}
_OPENING = re.compile(r"\s*(?:<tool_call>|```(?:json)?)?\s*(?=[\[{])")
_CALL_KEYS = re.compile(r"""["']name["'].*["'](?:arguments|parameters)["']""", re.DOTALL)
_STRING = re.compile(r"""["](?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'""", re.DOTALL)


def normalize_arguments(given: dict[str, Any], names: Collection[str]) -> dict[str, str]:
    """The arguments among `names`, as text. Synonyms count, and the rest are dropped."""
    if len(given) == 1 and isinstance(inner := next(iter(given.values())), dict):
        given = inner
    left = {str(key).strip().lower(): text for key, value in given.items() if (text := _text(value, key))}
    arguments = {name: left.pop(name) for name in names if name in left and (name != "title" or "id" not in names)}
    for name in names:
        if name not in arguments and (key := next((k for k in (name, *_SYNONYMS.get(name, ())) if k in left), None)):
            arguments[name] = left.pop(key)
    return arguments


def resolve_tool_name(name: str, known: Collection[str]) -> str:
    plain = re.sub(r"[\s-]+", "_", name.rpartition(".")[2].strip().lower())
    if name in known or _OTHER_NAMES.get(plain) in known:
        return name if name in known else _OTHER_NAMES[plain]
    return next(iter(get_close_matches(plain, known, n=1, cutoff=0.9)), name)


def written_calls(text: str) -> list[ToolCall] | None:
    """The calls in a reply that spells them out as text: None if it is prose, and empty if they cannot be read."""
    opening = _OPENING.match(text, max(0, text.find("<tool_call>")))
    if not opening or not ("<tool_call>" in text or _CALL_KEYS.search(text)):
        return [] if "<tool_call>" in text else None
    try:
        found = _load_json(text[opening.end() :])
        calls = []
        for call in found if isinstance(found, list) else [found]:
            arguments = call.get("arguments") or call.get("parameters") or {}
            calls.append(
                ToolCall(str(call["name"]), dict(_load_json(arguments) if type(arguments) is str else arguments))
            )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return []
    return calls


def _load_json(text: str) -> Any:
    """The JSON value that `text` begins with. Wrong quotes, commas and escapes are repaired, unless that loses text."""
    with suppress(json.JSONDecodeError):
        return json.JSONDecoder().raw_decode(text.lstrip())[0]
    import json_repair

    source = text.partition("</tool_call>")[0].strip().removesuffix("```").rstrip()
    # json-repair closes whatever is open, so half a note would be saved as the whole.
    marks = Counter(_STRING.sub("", source))
    if marks['"'] or marks["'"] or marks["{"] != marks["}"] or marks["["] != marks["]"]:
        raise ValueError("the JSON is cut short")
    value = json_repair.loads(source)
    repaired = json.dumps(value, ensure_ascii=False).lower()
    if not value or any(word not in repaired for word in re.findall(r"\w+", source.lower()) if word != "none"):
        raise ValueError("the repair dropped text")
    return value


def _text(value: Any, key: str) -> str:
    if isinstance(value, list):
        return {"where": "; ", "tags": ", ", "tag": ", "}.get(key, "\n").join(_text(one, key) for one in value)
    if isinstance(value, dict):
        return "; ".join(f"{name}={member}" for name, member in value.items())
    text = "" if value is None else well_formed(str(value)).strip()
    return "" if text.lower() in ("null", "none", "n/a") else text
