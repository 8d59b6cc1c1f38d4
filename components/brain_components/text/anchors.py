"""Finds the lines of a note that the part of a link after `#` names."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from brain_components.text.blocks import parse_blocks
from brain_components.text.code_ranges import CodeRanges
from brain_components.text.folding import normalized
from brain_components.text.plain import without_links

#: The first and the last line, from 1.
Lines = tuple[int, int]

_BLOCK_ID = re.compile(r"(?<!\S)\^([\w-]{1,100})[ \t\r]*+$", re.MULTILINE)
_LOGSEQ_ID = re.compile(r"^[ \t]*+(?:[-*+] )?(?:id::|:id:) ++([\w-]{1,64})[ \t\r]*+$", re.MULTILINE | re.IGNORECASE)
_ITEM = re.compile(r"[ \t]*+(?:[-*+]|\d{1,9}[.)])(?:\s|$)")
_OFFSET = re.compile(r",\d{1,4}:?$")


@dataclass(frozen=True)
class _Heading:
    line: int
    level: int
    label: str


class Anchors:
    """The headings and the blocks with an id of one note."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._blocks = parse_blocks(text)
        self._headings = [
            _Heading(self._line(block.start), block.level, without_links(_BLOCK_ID.sub("", block.label)))
            for block in self._blocks
            if block.kind == "heading"
        ]
        has_front_matter = bool(self._blocks) and self._blocks[0].kind == "front_matter"
        self._first = self._line(self._blocks[0].end) + 1 if has_front_matter else 1

    def find(self, anchor: str) -> Lines | None:
        """`Heading`, `Heading#Subheading`, `^block`, or Dendron's `slug,1:#other-slug` with `*`, `^begin` or `^end`.

        Dendron's line offset is not applied. It serves to skip the heading, which tells a search what the section is.
        """
        start, is_range, end = anchor.partition(":#")
        lines = self._one(start) or self._one(_OFFSET.sub("", start))
        if not (lines and is_range):
            return lines or (self._one(anchor) if is_range else None)
        following = [heading for heading in self._headings if heading.line > lines[0]]
        if end == "^end" or (end == "*" and not following):
            return lines[0], len(self._lines)
        if end == "*":
            return lines[0], following[0].line - 1
        last = self._one(end)
        if not last or last[0] < lines[0]:
            # The heading at which it was to end has since been renamed or moved.
            return lines
        return lines[0], last[1] if end.startswith("^") else max(lines[0], last[0] - 1)

    def logseq_block(self, id: str) -> Lines | None:
        """The block that has this `id::`, with its children."""
        if (line := self._logseq_ids.get(id)) is None:
            return None
        headings = {heading.line: heading for heading in self._headings}
        for first in range(line, 0, -1):
            if first in headings:
                return self._section(headings[first])
            if _ITEM.match(self._lines[first - 1]):
                return first, max(line, self._item_end(first))
        # Above the first block are the page's own properties.
        return 1, len(self._lines)

    def _one(self, anchor: str) -> Lines | None:
        if anchor == "^begin":
            return self._first, self._headings[0].line - 1 if self._headings else len(self._lines)
        if anchor.startswith("^"):
            return self._block(anchor[1:].casefold())
        whole = (self._first, len(self._lines))
        lines: Lines | None = whole
        for name in filter(str.strip, anchor.split("#")):
            lines = lines and self._heading(name, lines, is_nested=lines is not whole)
        # A heading such as "C# notes" has the mark in it.
        return lines or self._heading(anchor, whole, is_nested=False)

    def _heading(self, name: str, within: Lines, *, is_nested: bool) -> Lines | None:
        for key in (("exact", normalized(name)), ("slug", name.strip().casefold()), ("letters", _letters(name))):
            for heading in self._named.get(key, ()) if key[1] else ():
                if within[0] + is_nested <= heading.line <= within[1]:
                    return self._section(heading)
        return None

    def _section(self, heading: _Heading) -> Lines:
        place = bisect_right(self._headings, heading.line, key=lambda one: one.line)
        later = (self._headings[number] for number in range(place, len(self._headings)))
        return heading.line, next((one.line - 1 for one in later if one.level <= heading.level), len(self._lines))

    def _block(self, id: str) -> Lines | None:
        if (offset := self._block_ids.get(id)) is None:
            return None
        place = bisect_right(self._blocks, offset, key=lambda block: block.start) - 1
        block, line = self._blocks[place], self._line(offset)
        first = self._line(block.start)
        if block.kind == "heading":
            return self._section(next(one for one in self._headings if one.line == first))
        if place and not self._text[block.start : offset].strip():
            # An id on a line of its own is that of the table, quote, code or whole list before it.
            place -= 1
            while place and self._goes_on(place):
                place -= 1
            return self._line(self._blocks[place].start), line
        items = (number for number in range(line, first - 1, -1) if _ITEM.match(self._lines[number - 1]))
        item = next(items, None)
        return (item, max(line, self._item_end(item))) if item else (first, line)

    def _goes_on(self, place: int) -> bool:
        """Whether this block and the one before it are of one list or quote."""
        lines = [self._lines[self._line(self._blocks[number].start) - 1] for number in (place - 1, place)]
        is_list = all(_ITEM.match(line) or line[:1] in " \t" for line in lines)
        is_adjacent = self._blocks[place].start - self._blocks[place - 1].end == 1
        return is_list or (is_adjacent and all(line.startswith(">") for line in lines))

    def _item_end(self, first: int) -> int:
        depth, last = _indent(self._lines[first - 1]), first
        for number in range(first + 1, len(self._lines) + 1):
            if (line := self._lines[number - 1]).strip():
                if _indent(line) <= depth:
                    break
                last = number
        return last

    def _line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    @cached_property
    def _named(self) -> dict[tuple[str, str], list[_Heading]]:
        named: dict[tuple[str, str], list[_Heading]] = {}
        seen: Counter[str] = Counter()
        for heading in self._headings:
            slug = re.sub(r"[^\w -]", "", heading.label.strip().casefold()).replace(" ", "-")
            numbered = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            for key in (("exact", normalized(heading.label)), ("slug", numbered), ("letters", _letters(heading.label))):
                named.setdefault(key, []).append(heading)
        return named

    @cached_property
    def _code(self) -> CodeRanges:
        return CodeRanges(self._text, self._blocks)

    @cached_property
    def _block_ids(self) -> dict[str, int]:
        found = [one for one in _BLOCK_ID.finditer(self._text) if one.start() not in self._code]
        return {one[1].casefold(): one.start() for one in reversed(found)}

    @cached_property
    def _logseq_ids(self) -> dict[str, int]:
        found = [one for one in _LOGSEQ_ID.finditer(self._text) if not self._code.is_marked(one.start(1))]
        return {one[1].lower(): self._line(one.start()) for one in reversed(found)}


def only_lines(text: str, wanted: list[Lines], first: int = 1) -> str:
    """`text`, whose first line has the number `first`, with every other line emptied."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    for start, end in wanted:
        own = slice(max(0, start - first), max(0, end - first + 1))
        kept[own] = lines[own]
    return "\n".join(kept)


def _letters(label: str) -> str:
    """Obsidian drops some punctuation from a heading when it links to it."""
    return re.sub(r"[\W_]+", "", normalized(label))


def _indent(line: str) -> int:
    expanded = line.expandtabs(4)
    return len(expanded) - len(expanded.lstrip())
