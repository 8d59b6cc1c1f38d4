"""Breaks blocks into units: the smallest pieces between which a chunk may be cut."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

from brain_components.text.blocks import Block
from brain_components.text.sentences import sentence_starts
from brain_components.text.struck import outside_struck

#: Gives the size of each text, in tokens.
Measure = Callable[[Sequence[str]], list[int]]

_LINE_START = re.compile(r"^(?=[^\n]*?\S)", re.MULTILINE)
_WORD_START = re.compile(r"(?<=\s)(?=\S)")


class Seam(IntEnum):
    """What lies before a unit, from the best place for a cut to the worst."""

    BLOCK = 0
    #: Between code or a table and the sentence that introduces it.
    INTRODUCTION = 1
    SENTENCE = 2
    LINE = 3
    WORD = 4
    CHARACTER = 5
    #: After a heading, a table's header or an opening fence, and before a closing fence.
    GLUED = 6


@dataclass(frozen=True, slots=True)
class Unit:
    start: int
    end: int
    size: int
    seam: Seam
    #: What a chunk needs in front if it begins with this unit, and behind if it ends with it.
    opening: str = ""
    closing: str = ""

    @classmethod
    def around(cls, blocks: Sequence[Block]) -> "Unit":
        """One unit, not yet measured, that covers all of `blocks`."""
        return cls(blocks[0].start, blocks[-1].end, 0, Seam.BLOCK)


class UnitMaker:
    def __init__(self, text: str, measure: Measure, budget: int) -> None:
        self._text = text
        self._measure = measure
        self._budget = budget

    def units(self, blocks: Sequence[Block]) -> list[Unit]:
        units: list[Unit] = []
        sizes = self._measure([self._text[block.start : block.end] for block in blocks])
        for number, (block, size) in enumerate(zip(blocks, sizes, strict=True)):
            atomic = block.kind in ("fence", "indented_code", "table")
            after_heading = number > 0 and blocks[number - 1].kind == "heading"
            seam = Seam.GLUED if after_heading else Seam.INTRODUCTION if atomic else Seam.BLOCK
            whole = Unit(block.start, block.end, size, seam)
            if not atomic:
                # A long paragraph may be cut although it fits, rather than leave a scrap beside it.
                units += self._fit(whole, Seam.SENTENCE, self._budget // 2 if size <= self._budget else self._budget)
            elif size <= self._budget:
                units.append(whole)
            else:
                units += self._framed_lines(block, whole)
        return units

    def halves(self, unit: Unit) -> list[Unit]:
        """The last resort for a unit that is too large once it is put together with its frame."""
        if unit.opening or unit.closing:
            return [replace(unit, opening="", closing="")]
        return self._cut(unit, [0, (unit.end - unit.start) // 2], Seam.CHARACTER)

    def _fit(self, unit: Unit, seam: Seam, limit: int) -> Iterator[Unit]:
        if unit.size <= limit or seam is Seam.GLUED:
            yield unit
            return
        text = self._text[unit.start : unit.end]
        if seam is Seam.SENTENCE:
            starts, limit = outside_struck(text, sentence_starts(text)), self._budget
        elif seam is Seam.CHARACTER:
            starts = list(range(0, len(text), max(1, limit // 4)))
        else:
            starts = [found.start() for found in (_LINE_START if seam is Seam.LINE else _WORD_START).finditer(text)]
        for part in self._cut(unit, starts, seam):
            yield from self._fit(part, Seam(seam + 1), limit)

    def _cut(self, unit: Unit, starts: list[int], seam: Seam) -> list[Unit]:
        edges = sorted({unit.start, *(unit.start + start for start in starts), unit.end})
        spans = [(a, a + len(self._text[a:b].rstrip())) for a, b in pairwise(edges)]
        spans = [(start, end) for start, end in spans if end > start]
        sizes = self._measure([self._text[start:end] for start, end in spans])
        return [
            Unit(start, end, size, seam if number else unit.seam, unit.opening, unit.closing)
            for number, ((start, end), size) in enumerate(zip(spans, sizes, strict=True))
        ]

    def _framed_lines(self, block: Block, whole: Unit) -> list[Unit]:
        """The lines of long code or a long table, each knowing how to reopen the fence or repeat the header."""
        text = self._text[block.start : block.end]
        lines = self._cut(whole, [found.start() for found in _LINE_START.finditer(text)], Seam.LINE)
        head = {"table": 2, "fence": 1}.get(block.kind, 0)
        opening = "".join(f"{line}\n" for line in text.split("\n", head)[:head])
        closing = ""
        if block.kind == "fence":
            closing = "\n" + re.sub(r"[^>\s]", " ", opening.partition(block.label)[0]) + block.label
        frame = sum(self._measure([opening, closing]))
        if frame > self._budget * 2 // 3:
            opening, closing, frame = "", "", 0
        closed = bool(closing) and text.rpartition("\n")[2].strip(" \t>").startswith(block.label)
        units: list[Unit] = []
        for number, line in enumerate(lines):
            glued = 0 < number <= head or (closed and number == len(lines) - 1)
            framed = replace(line, opening=opening if number >= head else "", closing=closing)
            units += self._fit(replace(framed, seam=Seam.GLUED) if glued else framed, Seam.WORD, self._budget - frame)
        return [*units[:-1], replace(units[-1], closing="")]
