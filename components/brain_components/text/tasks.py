"""Finds the checkboxes and TODO items of a Markdown text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from brain_components.text.blocks import parse_blocks
from brain_components.text.periods import every_mention

#: A text without one of these has no task.
MARKS = ("[ ]", "[x]", "[X]", "[/]", "TODO", "DOING", "NOW ", "LATER ", "WAITING ", "DONE ")

_ITEM = r"(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)"
_TASK = re.compile(
    rf"[ \t>]*+(?:{_ITEM}++\[(?P<box>[ xX/])\][ \t]++|{_ITEM}*+(?:#{{1,6}} )?(?:\*\*)?(?P<word>TODO|DOING)\b(?:\*\*)?"
    rf"(?::(?:\*\*)?[ \t]*+|[ \t]++)|{_ITEM}++(?P<state>NOW|LATER|WAITING|DONE)[ \t]++)(?P<text>\S.*)"
)
_COMMENT = re.compile(r"(?P<code>`[^`\n]*`)|<!--.{0,20000}?-->|%%.{0,20000}?%%", re.DOTALL)
# As Obsidian's Tasks and Dataview, Logseq, TaskPaper and Notion write it, or as a person does.
_DUE = re.compile(r"(?:📅|🗓\ufe0f?|\b(?:due(?: date| on| by)?|deadline|by)\b|@(?!\w+\())[\s:(<\[@]*+", re.IGNORECASE)
_PLANNING = re.compile(r"[ \t]*+(?:DEADLINE|SCHEDULED): *<(\d{4}-\d\d-\d\d)")
_LONGEST = 2000


@dataclass(frozen=True)
class Item:
    text: str
    done: bool
    due: date | None
    #: From 1.
    line: int


def find_tasks(text: str, written: date | None = None) -> list[Item]:
    """Those outside code, comments and front matter. A due date without a year is the first one from `written` on."""
    if not any(mark in text for mark in MARKS):
        return []
    lines = text.split("\n")
    found = []
    for number in _visible_lines(text):
        if task := _TASK.match(lines[number][:_LONGEST].rstrip()):
            done = (task["box"] or "").lower() == "x" or task["state"] == "DONE"
            due = _due(task["text"], written) or _planned(lines[number + 1 : number + 4])
            found.append(Item(task["text"], done, due, number + 1))
    return found


def _visible_lines(text: str) -> Iterator[int]:
    blocks = [block for block in parse_blocks(text) if block.kind != "front_matter"]
    prose = [
        block for block in blocks if block.kind in ("prose", "heading") or _is_outline(text[block.start : block.end])
    ]
    pieces, done = [], 0
    for block in prose:
        pieces += ["\n" * text.count("\n", done, block.start), text[block.start : block.end]]
        done = block.end
    visible = _COMMENT.sub(lambda found: found["code"] or "\n" * found[0].count("\n"), "".join(pieces))
    return (number for number, line in enumerate(visible.split("\n")) if line.strip())


def _is_outline(block: str) -> bool:
    """Outliners indent with tabs, also below a line that is no list item. Markdown would take that for code."""
    return bool(re.match(r"\t+[-*+] (?!```|~~~)", block)) and "```" not in block


def _due(text: str, written: date | None) -> date | None:
    marks = {mark.end() for mark in _DUE.finditer(text)}
    for mention in every_mention(text, written or date.today()) if marks else ():
        days = [period.first for period in mention.periods if period.first == period.last]
        if mention.start in marks and any(map(str.isdigit, text[mention.start : mention.end])) and not mention.relative:
            if len(set(days)) == 1:
                return days[0]
            if written and len(days) > 2:
                return min((day for day in days if day >= written), default=None)
    return None


def _planned(following: list[str]) -> date | None:
    found: dict[bool, date] = {}
    for line in following:
        if re.match(rf"[ \t>]*+{_ITEM}", line) or _TASK.match(line[:_LONGEST]):
            break
        if planning := _PLANNING.match(line):
            try:
                found["DEADLINE" in line] = date.fromisoformat(planning[1])
            except ValueError:
                continue
    return found.get(True) or found.get(False)
