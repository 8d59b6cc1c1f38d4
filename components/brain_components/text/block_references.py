"""Logseq's block references: `((uuid))` shows the block that has the line `id:: uuid`."""

import re
from collections.abc import Mapping

from brain_components.text.inline_fields import FIELD_LINE

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ID_LINE = re.compile(rf"[ \t]*(?:- )?id:: ({_UUID})\s*")
_OPENING = re.compile(r"[ \t]*+(?:[-*+](?: |$)|#{1,6} )(?:#{1,6} )?")
_NOT_SHOWN = re.compile(r"\s*(?::\w+:|CLOCK:|SCHEDULED:|DEADLINE:|```|#\+)")
# In another block, it is no second task.
_TASK_STATE = re.compile(r"^(?:TODO|DOING|DONE|NOW|LATER|WAITING|\[[ xX]\]) ")
# Code is matched only to be left as it is.
_REFERENCE = re.compile(
    rf"`[^`\n]*`|\[(?P<label>[^\[\]\n]{{0,300}})\]\(\(\({_UUID}\)\)\)"
    rf"|(?P<embed>\{{\{{embed +)?\(\((?P<id>{_UUID})\)\)"
)
_LONGEST_BLOCK = 1000
_DEEPEST = 3
_MOST_ADDED = 2_000_000


def identified_blocks(text: str, title: str) -> dict[str, str]:
    """Each block that has an id, with its own words on one line. The page itself may have one."""
    found: dict[str, str] = {}
    words: list[str] = []
    ids: list[str] = []
    for line in [*text.split("\n"), "-"] if "id:: " in text else ():
        if opening := _OPENING.match(line):
            if ids:
                found |= dict.fromkeys(ids, _TASK_STATE.sub("", " ".join(words))[:_LONGEST_BLOCK] or title)
            words, ids = [], []
        if id := _ID_LINE.fullmatch(line):
            ids.append(id[1])
        elif line.strip() and not FIELD_LINE.match(line) and not _NOT_SHOWN.match(line):
            words += line[opening.end() if opening else 0 :].split()
    return found


def references(text: str) -> list[str]:
    return [*dict.fromkeys(found["id"] for found in _REFERENCE.finditer(text) if found["id"])] if "((" in text else []


def shown(id: str, blocks: Mapping[str, str], depth: int = _DEEPEST) -> str:
    """A block's words with those of the blocks that it refers to in turn."""
    inner = {one: shown(one, blocks, depth - 1) for one in references(blocks[id])[:10] if one in blocks and depth}
    return resolved(blocks[id], inner)[:_LONGEST_BLOCK]


def resolved(text: str, blocks: Mapping[str, str]) -> str:
    """`text` with each reference to one of these blocks replaced by its words. No line moves."""
    allowance = _MOST_ADDED

    def words(found: re.Match[str]) -> str:
        nonlocal allowance
        block = blocks.get(found["id"] or "", "")
        allowance -= len(block)
        if not block or allowance < 0:
            return found["label"] or found[0]
        # An embed shows the block's children too, which a search finds by following it.
        return f"{block} {found[0]}" if found["embed"] else block

    return _REFERENCE.sub(words, text) if "((" in text else text
