"""Reads `name:: value`, as Logseq writes properties and Obsidian's Dataview writes inline fields."""

import re
from typing import Any

from brain_components.text.front_matter import front_matter_end

_NAME = r"(?P<name>[^\W\d_][\w./-]{0,60}+(?: [\w./-]{1,60}+){0,4}+)"
#: A line that is one field.
FIELD_LINE = re.compile(
    rf"^[ \t>]*+(?:[-*+][ \t]++)?\*{{0,2}}{_NAME}\*{{0,2}}::\*{{0,2}}(?:[ \t]++(?P<value>.*)|$)", re.MULTILINE
)
_WITHIN = re.compile(
    rf"(?<![\[\]\w])[\[(]{_NAME}::[ \t]*+(?P<value>(?:\[\[[^\[\]\n]{{1,200}}\]\]|[^\[\]()\n]){{0,500}}+)(?:\](?!\()|\))"
)
_LINK = re.compile(r"#?\[\[([^\[\]\n]{1,300})\]\]|(?<![^\s,])#([^\s,#]+)")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,15})(\.\d{0,15}[1-9])?")
# What Logseq writes for itself.
_INTERNAL = re.compile(
    r"id|collapsed|heading|background-color|icon|filters|public|ls-type|hl-.*|card-.*|query-.*|logseq\..*"
    r"|(?:created|updated)[-_]at|template(?:-including-parent)?|exclude-from-graph-view"
)
# It once noted, in milliseconds, when a task got each state.
_TIMERS = ("todo", "doing", "done", "now", "later")
_LISTS = ("tags", "tag", "alias", "aliases")
_MOST_FIELDS = 1000


def page_fields(text: str) -> dict[str, Any]:
    """The fields that open a note. In Logseq these describe the page, and later ones only their blocks."""
    found = {}
    for number, line in enumerate(text[front_matter_end(text) :][:100_000].lstrip("\n").split("\n")):
        if not (field := FIELD_LINE.match(line)) or (number and line.lstrip().startswith("- ")):
            break
        name, value = field["name"], (field["value"] or "").strip()
        found[name] = _LINK.sub(_label, value) if name.casefold() == "title" else _value(name, value)
    return {name: value for name, value in found.items() if not _INTERNAL.fullmatch(name)}


def inline_fields(prose: str) -> dict[str, Any]:
    """Every field in a text without code. One that stands several times has a list of its values."""
    found: dict[str, dict[Any, None]] = {}
    # Without a space, `(std::move)` is code and no field.
    within = (field for field in _WITHIN.finditer(prose) if field[0][0] == "[" or ":: " in field[0])
    for field in (*FIELD_LINE.finditer(prose), *within):
        name, value = field["name"], _value(field["name"], (field["value"] or "").strip())
        is_internal = _INTERNAL.fullmatch(name) or (name in _TIMERS and isinstance(value, int) and value > 10**11)
        if not is_internal and value not in ("", []) and (name in found or len(found) < _MOST_FIELDS):
            found.setdefault(name, {}).update(dict.fromkeys(value if isinstance(value, list) else [value]))
    return {
        name: [*values] if len(values) > 1 or name.casefold() in _LISTS else next(iter(values))
        for name, values in found.items()
    }


def without_nested_blocks(outline: str) -> str:
    """An outline with only its outermost blocks."""
    kept, is_nested = [], False
    for line in outline.split("\n"):
        if line[:1].strip() or line.lstrip()[:2] in ("- ", "-"):
            is_nested = line[0].isspace()
        if not is_nested:
            kept.append(line)
    return "\n".join(kept)


def _value(name: str, text: str) -> Any:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    if text in ("true", "false"):
        return text == "true"
    links, rest = [*map(_label, _LINK.finditer(text))], _LINK.sub(",", text)
    if name.casefold() in _LISTS:
        return [*links, *filter(None, (part.strip(" \"'[]") for part in re.split("[,，]", rest)))]
    if links and not rest.strip(", "):
        return links if len(links) > 1 else links[0]
    return _LINK.sub(lambda link: link[1] or link[0], text)


def _label(link: re.Match[str]) -> str:
    return (link[1] or link[2]).partition("|")[0]
