"""Turns Notion's Markdown dialect into CommonMark.

In the dialect one line is one block, children are a tab deeper, and tags stand for what Markdown lacks. Here blocks are
parted by blank lines, lists keep their nesting, and every other container is unwrapped. The text is read once, without
recursion. The tags of the next version of the dialect are understood too.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from brain_components.notion.live.inline import LABELLED, TAG, Child, InlineCleaner, attributes_of
from brain_components.notion.live.properties import Names
from brain_components.notion.live.tables import TaggedTable, pipe_table, piped_rows

#: Deeper items stay at this level, which Markdown parsers still follow.
MAX_LIST_DEPTH = 8

#: A line, after the number of levels that splicing it into its page added. Tabs would alter the code in it.
Line = tuple[int, str]

_TAG = re.compile(TAG)
_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`]*+)")
_HEADING = re.compile(r"(#{1,6})(?: |$)")
_ITEM = re.compile(r"(?:[-*+]|(\d{1,9})[.)])(?: (\[[ xX]\])(?= |$))?(?: |$)")
_BLOCK_ATTRIBUTES = re.compile(r'\{(?:[\w-]++="[^"]*+"\s*+)++\}')
# What would begin a block that changes the meaning of the lines around it.
_STRUCTURE = re.compile(r"#{1,6}(?:\s|$)|```|~~~|>|<[A-Za-z/!?]|[-=_*][-=_*\s]*+$|\$\$$|\[[^\]]*+\]:")
_MARKERS = re.compile(r"(?:(?:[-*+]|\d{1,9}[.)])\s++)*+")
_MEETING_PARTS = {"summary": "**Summary**", "notes": "**Notes**", "transcript": "**Transcript**"}
_PREFIXES = {"quote": "> ", "li": "- ", "todo": "- [ ] ", **{f"h{n}": f"{'#' * n} " for n in range(1, 7)}}
_WRAPPERS = frozenset({*_PREFIXES, "p", "summary", "toggle", "callout", "details", "meeting-notes"})


@dataclass(frozen=True)
class CleanPage:
    text: str
    #: The ids of the pages that it links to.
    links: tuple[str, ...]
    children: tuple[Child, ...]
    #: Where its images and files are. Unlike those in `text`, these links are still signed.
    media: tuple[str, ...]


def lines_of(markdown: str, offset: int = 0) -> list[Line]:
    return [(offset, line) for line in re.split(r"\r\n?|\n", markdown)]


def clean(markdown: str | Sequence[Line], names: Names = lambda *_: None, *, transcripts: bool = True) -> CleanPage:
    """`names` is asked for the pages and people that are mentioned without a label."""
    inline = InlineCleaner(names)
    text = _Blocks(lines_of(markdown) if isinstance(markdown, str) else markdown, inline, transcripts).convert()
    return CleanPage(text, tuple(inline.links), tuple(inline.children), tuple(filter(None, inline.media)))


def as_text(line: str) -> str:
    """`line`, escaped if Markdown would take it for a heading, a fence or the like."""
    line = line.strip()
    markers = _MARKERS.match(line)
    start = 0 if _STRUCTURE.match(line) or not markers else markers.end()
    return f"{line[:start]}\\{line[start:]}" if _STRUCTURE.match(line, start) else line


class _Blocks:
    def __init__(self, lines: Sequence[Line], inline: InlineCleaner, transcripts: bool) -> None:
        self._lines = lines
        self._inline = inline
        self._transcripts = transcripts
        self._at = 0
        self._out: list[str] = []
        #: The depth of each open list item, and the indentation of what it holds.
        self._items: list[tuple[int, str]] = []
        #: The indentation of the block last written, if that was a list item.
        self._last_item: str | None = None
        self._in_meeting = False
        self._numbered: list[bool] = []
        #: What an opening tag on a line of its own leaves for the text on the next.
        self._prefix = self._icon = ""

    def convert(self) -> str:
        while self._at < len(self._lines):
            offset, raw = self._lines[self._at]
            self._at += 1
            if text := raw.strip():
                tabs = len(raw) - len(raw.lstrip("\t"))
                while self._items and self._items[-1][0] >= offset + tabs:
                    self._items.pop()
                self._block(text, tabs, offset + tabs)
        return "\n".join(self._out)

    def _block(self, text: str, tabs: int, depth: int) -> None:
        tag = _TAG.match(text)
        if fence := _FENCE.fullmatch(text):
            self._code(fence[1], fence[2], tabs)
        elif text == "$$":
            self._equation("$$")
        elif text.startswith("|") and text.count("|") > 1:
            self._piped_table(text)
        elif tag and tag["name"] == "table" and not tag["close"]:
            self._tagged_table(text)
        elif tag and tag.end() == len(text):
            self._lone_tag(tag, depth)
        elif tag and tag["name"] in _WRAPPERS and not tag["close"]:
            self._open(tag)
            self._text(text[tag.end() :].removesuffix(f"</{tag['name']}>").strip(), depth)
        else:
            self._text(text, depth)

    def _lone_tag(self, tag: re.Match[str], depth: int) -> None:
        name, opens = tag["name"], not tag["close"] and not tag["empty"]
        if name == "equation" and opens:
            self._equation("</equation>")
        elif name in LABELLED:
            following = [line.strip() for _, line in self._lines[self._at : self._at + 2]] if opens else []
            taken = following.index(f"</{name}>") + 1 if f"</{name}>" in following else 0
            self._at += taken
            self._text("".join((tag[0], *following[:taken])), depth)
        elif name == "transcript" and opens and not self._transcripts:
            self._until("</transcript>", "</meeting-notes>")
        elif opens and self._in_meeting and name in _MEETING_PARTS:
            self._write([_MEETING_PARTS[name]])
        elif opens:
            self._open(tag)
        elif tag["close"]:
            self._prefix = self._icon = ""
            self._in_meeting = self._in_meeting and name != "meeting-notes"
            if name in ("ul", "ol") and self._numbered:
                self._numbered.pop()

    def _open(self, tag: re.Match[str]) -> None:
        name, attributes = tag["name"], attributes_of(tag)
        if name in ("ul", "ol"):
            self._numbered.append(name == "ol")
        elif name == "meeting-notes":
            self._in_meeting = True
        elif name == "callout":
            # An icon is an emoji, or else the name or address of a picture.
            icon = attributes.get("icon", "")
            self._icon = "" if re.search(r"[ -~]", icon) else icon
        elif name == "todo" and attributes.get("checked", "false") != "false":
            self._prefix = "- [x] "
        elif name == "li" and self._numbered and self._numbered[-1]:
            self._prefix = "1. "
        else:
            self._prefix = _PREFIXES.get(attributes.get("heading", name), self._prefix)

    def _text(self, text: str, depth: int) -> None:
        if not text:
            return
        text, self._prefix = self._prefix + _without_attributes(text), ""
        if text == "---":
            self._write(["---"])
        elif heading := _HEADING.match(text):
            if title := " ".join(self._inline.clean(text[heading.end() :]).split()):
                self._write([f"{heading[1]} {title}"])
        elif item := _ITEM.match(text):
            self._item(item, self._cleaned(text[item.end() :]), depth)
        elif text.startswith(">"):
            self._write([f"> {line}" for line in self._cleaned(text[1:])])
        else:
            self._write(self._cleaned(f"{self._icon} {text}"))

    def _cleaned(self, text: str) -> list[str]:
        return [line for line in map(as_text, self._inline.clean(text).split("\n")) if line]

    def _item(self, item: re.Match[str], lines: list[str], depth: int) -> None:
        if not lines:
            return
        marker = f"{item[1]}. " if item[1] else "- "
        box = f"{item[2].lower()} " if item[2] else ""
        indent = self._items[min(len(self._items), MAX_LIST_DEPTH - 1) - 1][1] if self._items else ""
        inner = indent + " " * len(marker)
        # Only a list that counts from 1 may begin directly under the text of its parent.
        apart = item[1] not in (None, "1") and len(indent) > len(self._last_item or "")
        if self._out and (self._last_item is None or apart):
            self._out.append("")
        self._out += [f"{indent}{marker}{box}{lines[0]}", *(inner + line for line in lines[1:])]
        self._items.append((depth, inner))
        self._last_item, self._icon = indent, ""

    def _code(self, fence: str, language: str, tabs: int) -> None:
        margin, content = "\t" * tabs, []
        while self._at < len(self._lines):
            line = self._lines[self._at][1]
            self._at += 1
            if line.startswith(margin) and line.startswith(fence, tabs) and not line.strip().strip(fence[0]):
                break
            content.append(line)
        # Notion indents the fences of nested code, and only sometimes the code.
        if all(line.startswith(margin) for line in content if line.strip()):
            content = [line.removeprefix(margin) for line in content]
        ticks = "`" * max([3, *(len(run) + 1 for line in content for run in re.findall("`{3,}", line))])
        language = "-".join(_without_attributes(language.strip()).split()).replace("plain-text", "text")
        self._write([ticks + language, *content, ticks])

    def _equation(self, closing: str) -> None:
        parts = ["$$"]
        for line in filter(None, self._until(closing)):
            # TeX ignores line breaks, and a line such as `=` would turn the one above it into a heading.
            parts.append(f" {line}" if as_text(line) != line or _ITEM.match(line) else f"\n{line}")
        if len(parts) > 1:
            self._write([*"".join(parts).split("\n"), "$$"])

    def _until(self, *closing: str) -> list[str]:
        lines = []
        while self._at < len(self._lines):
            line = self._lines[self._at][1].strip()
            self._at += 1
            if line in closing:
                break
            lines.append(line)
        return lines

    def _tagged_table(self, first: str) -> None:
        table = TaggedTable()
        table.add(first)
        while self._at < len(self._lines) and table.takes(line := self._lines[self._at][1].strip()):
            table.add(line)
            self._at += 1
        self._table(table.rows)

    def _piped_table(self, first: str) -> None:
        lines = [first]
        while self._at < len(self._lines) and (line := self._lines[self._at][1].strip()).startswith("|"):
            lines.append(line)
            self._at += 1
        self._table(piped_rows(lines))

    def _table(self, rows: list[list[str]]) -> None:
        self._write(pipe_table([[self._inline.clean(cell) for cell in row] for row in rows]))

    def _write(self, lines: Sequence[str]) -> None:
        if lines:
            indent = self._items[-1][1] if self._items else ""
            self._out += [*([""] if self._out else []), *(indent + line if line else "" for line in lines)]
            self._last_item, self._icon = None, ""


def _without_attributes(text: str) -> str:
    start = text.rfind("{")
    if start >= 0 and text[start - 1 : start] != "\\" and _BLOCK_ATTRIBUTES.fullmatch(text, start):
        return text[:start].rstrip()
    return text
