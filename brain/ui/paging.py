"""Cuts a long document into parts that a browser can show at once."""

import re
from dataclasses import dataclass

_CHARACTERS = 100_000
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?=[^`]*$)|~{3,}+)")


@dataclass(frozen=True)
class Part:
    #: Its own lines in the document, from 0.
    first: int
    end: int
    #: What is put before them: the opening of the code, or the header of the table, that it begins in.
    repeated: tuple[str, ...] = ()


def parts(lines: list[str]) -> list[Part]:
    """A part ends at an empty line, or else at any line once it has grown half as long again."""
    found: list[Part] = []
    first, size, fence = 0, 0, ""
    opening: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()
    for number, line in enumerate(lines):
        if size > _CHARACTERS * (1.5 if fence or line.strip() else 1):
            found.append(Part(first, number, repeated))
            first, size, repeated = number, 0, opening
        size += len(line) + 1
        marks = _FENCE.match(line)
        if fence:
            if marks and marks[1].startswith(fence) and not line[marks.end() :].strip():
                fence, opening = "", ()
        elif marks:
            fence, opening = marks[1], (line,)
        else:
            opening = (*opening, line)[:2] if line.startswith("|") else ()
    return [*found, Part(first, len(lines), repeated)]
