"""Tells where a note has code, in which a note app's own marks mean nothing."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from brain_components.text.blocks import Block

Range = tuple[int, int]

_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)[^\n]{1,1000}?(?<!`)\1(?!`)")
_OUTLINE = re.compile(r"[ \t]*+[-*+](?:\s|\Z)")
_FENCE = re.compile(r"^[ \t]*+(?:[-*+] )?```[^`\n]*+$", re.MULTILINE)


class CodeRanges:
    """Fences, indented code and inline code. An outline that is indented under a heading is not code."""

    def __init__(self, text: str, blocks: Sequence[Block]) -> None:
        self._fenced: list[Range] = []
        self._indented: list[Range] = []
        for block in blocks:
            if block.kind == "fence":
                self._fenced.append((block.start, block.end))
            elif block.kind == "indented_code" and not _OUTLINE.match(text, block.start):
                self._indented.append((block.start, block.end))
            else:
                self._fenced += _within(text, block)

    def __contains__(self, offset: int) -> bool:
        return self.is_marked(offset) or _holds(self._indented, offset)

    def is_marked(self, offset: int) -> bool:
        """Whether backticks or tildes make it code, and not its indentation alone."""
        return _holds(self._fenced, offset)


def _within(text: str, block: Block) -> Iterator[Range]:
    fences = [found.span() for found in _FENCE.finditer(text, block.start, block.end)]
    done = block.start
    for (start, _), (_, end) in zip(fences[::2], fences[1::2], strict=False):
        yield from (found.span() for found in _CODE_SPAN.finditer(text, done, start))
        yield start, end
        done = end
    yield from (found.span() for found in _CODE_SPAN.finditer(text, done, block.end))


def _holds(ranges: list[Range], offset: int) -> bool:
    place = bisect_right(ranges, offset, key=lambda one: one[0])
    return place > 0 and offset < ranges[place - 1][1]
