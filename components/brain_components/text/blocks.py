"""Finds the blocks of a Markdown text: headings, paragraphs, code and tables, inside lists and quotes too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from brain_components.text.front_matter import front_matter_end

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Kind = Literal["front_matter", "heading", "prose", "fence", "indented_code", "table"]

_KINDS: dict[str, Kind] = {"paragraph_open": "prose", "fence": "fence", "code_block": "indented_code"}
_TABLE_RULE = re.compile(r"[ \t>]*+\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$")
_PLAIN_TEXT = re.compile(r"""[^\W\d_]|[\[("'!]|`[^`]|[_*]{1,2}[^\W_]""")
_PLAIN_HEADING = re.compile(r"(#{1,6}) ([^\s#](?:.*[^\s#])?)")
_PLAIN_FENCE = re.compile(r"(`{3,})[^`]*")
# The parser's tokens take hundreds of times the memory of their text, so a long note is parsed in parts.
_WINDOW_LINES = 2000


@dataclass(frozen=True)
class Block:
    kind: Kind
    #: Offsets in the text. A block is whole lines, without the last line end.
    start: int
    end: int
    #: A heading's text, or a fence's marker.
    label: str = ""
    #: A heading's level.
    level: int = 0


class _Lines(NamedTuple):
    kind: Kind
    first: int
    stop: int
    label: str = ""
    level: int = 0


def parse_blocks(text: str, *, front_matter: bool = True) -> list[Block]:
    """The blocks of `text`, in order. Together they cover every line that is not blank."""
    lines = text.split("\n")
    offsets = [0, *accumulate([len(line) + 1 for line in lines])]
    end = front_matter_end(text) if front_matter else 0
    head = text.count("\n", 0, end - 1) + 1 if end else 0
    found, covered = [_Lines("front_matter", 0, head)], head
    for block in _parse(lines, head):
        if any(lines[covered : block.first]):
            found.append(_Lines("prose", covered, block.first))
        found.append(block)
        covered = block.stop
    found.append(_Lines("prose", covered, len(lines)))
    if "|" in text:
        found = [part for whole in found for part in _with_tables(whole, lines)]
    blocks = []
    for block in found:
        kind, first, stop, label, level = block
        while first < stop and not lines[first].strip():
            first += 1
        while first < stop and not lines[stop - 1].strip():
            stop -= 1
        if first < stop:
            blocks.append(Block(kind, offsets[first], offsets[stop] - 1, label, level))
    return blocks


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # An HTML block would swallow a fence that follows its tag directly, as in <details>.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference", "normalize", "text_join"])


def _parse(lines: list[str], first: int) -> Iterator[_Lines]:
    """Most blocks are plain to see, and the parser is slow, so it gets only the others."""
    while first < len(lines):
        line, stop = lines[first], first + 1
        if not line:
            pass
        elif heading := _PLAIN_HEADING.fullmatch(line):
            yield _Lines("heading", first, stop, heading[2], len(heading[1]))
        elif fence := _PLAIN_FENCE.fullmatch(line):
            closes = re.compile(rf" {{0,3}}{fence[1]}`*[ \t]*").fullmatch
            stop = next((n + 1 for n in range(stop, len(lines)) if "`" in lines[n] and closes(lines[n])), len(lines))
            yield _Lines("fence", first, stop, fence[1])
        else:
            stop = next((n for n in range(stop, len(lines)) if not lines[n - 1] and _ends_all(lines[n])), len(lines))
            if "```" in (run := "\n".join(lines[first:stop])) or "~~~" in run:
                yield from _parse_fully(lines, first)
                return
            yield from _plain_run(lines, first, stop) or _moved(_parse_fully(lines[first:stop], 0), first)
        first = stop


def _ends_all(line: str) -> bool:
    """Whether, after an empty line, this one closes every list and quote."""
    return bool(_PLAIN_TEXT.match(line) or _PLAIN_HEADING.fullmatch(line) or _PLAIN_FENCE.fullmatch(line))


def _plain_run(lines: list[str], first: int, stop: int) -> list[_Lines] | None:
    """The blocks of one paragraph, or of a list whose items are a line each."""
    filled = [number for number in range(first, stop) if lines[number]]
    if all(_PLAIN_TEXT.match(lines[number]) for number in filled):
        return [_Lines("prose", first, filled[-1] + 1)]
    if all(lines[number][:2] in ("- ", "* ") and _PLAIN_TEXT.match(lines[number], 2) for number in filled):
        return [_Lines("prose", number, number + 1) for number in filled]
    return None


def _moved(blocks: Iterator[_Lines], offset: int) -> Iterator[_Lines]:
    return (block._replace(first=block.first + offset, stop=block.stop + offset) for block in blocks)


def _parse_fully(lines: list[str], first: int) -> Iterator[_Lines]:
    size = _WINDOW_LINES
    while first < len(lines):
        tokens = _parser().parse("\n".join(lines[first : first + size]))
        settled = size
        if first + size < len(lines):
            # The last block or list item may go on past the window, so the next window begins with it.
            outer = (t for t in reversed(tokens) if t.level == 0 or (t.level == 1 and t.type == "list_item_open"))
            settled = next((token.map[0] for token in outer if token.map), size)
        for token, following in pairwise([*tokens, *tokens[-1:]]):
            if token.map and token.map[0] < settled:
                span = first + token.map[0], first + token.map[1]
                if token.type == "heading_open" and token.level == 0:
                    yield _Lines("heading", *span, following.content, int(token.tag[1]))
                elif token.type in _KINDS:
                    yield _Lines(_KINDS[token.type], *span, token.markup)
        first, size = first + settled, _WINDOW_LINES if settled else size * 2


def _with_tables(block: _Lines, lines: list[str]) -> Iterator[_Lines]:
    """Tables are found here because the parser's own rule makes three tokens of every cell."""
    if block.kind != "prose":
        yield block
        return
    start, number = block.first, block.first + 1
    while number < block.stop:
        if "|" in lines[number] and "|" in lines[number - 1] and _TABLE_RULE.match(lines[number].rstrip()):
            stop = next((n for n in range(number, block.stop) if "|" not in lines[n]), block.stop)
            yield _Lines("prose", start, number - 1)
            yield _Lines("table", number - 1, stop)
            start = number = stop
        number += 1
    yield _Lines("prose", start, block.stop)
