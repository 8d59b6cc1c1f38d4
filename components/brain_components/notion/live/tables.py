"""Reads both of the forms that Notion gives a table, and writes a pipe table."""

import re
from collections.abc import Sequence

_PART = re.compile(r"\\.|`[^`]*+`|<(/?)(table|colgroup|col|thead|tbody|tr|td|th)(?:\s[^<>]*+)?/?>")
_PIPE = re.compile(r"\\.|(\|)")
_RULE = re.compile(r"\s*+:?-++:?\s*+")


class TaggedTable:
    """Collects the cells of a `<table>`, a line at a time. Its indentation means nothing."""

    def __init__(self) -> None:
        self._rows: list[list[list[str]]] = []
        self._in_cell = False
        self._closed = False

    @property
    def rows(self) -> list[list[str]]:
        return [["".join(cell) for cell in row] for row in self._rows if row]

    def takes(self, line: str) -> bool:
        """Whether `line` is still part of the table, which may lack its closing tag."""
        first = _PART.match(line)
        return not self._closed and (self._in_cell or not line or bool(first and first[2]))

    def add(self, line: str) -> None:
        at = 0
        for part in _PART.finditer(line):
            if part[2]:
                self._text(line[at : part.start()])
                at = part.end()
                opens, name = not part[1], part[2]
                self._in_cell = opens and name in ("td", "th")
                self._closed = name == "table" and not opens
                if opens and name == "tr":
                    self._rows.append([])
                if self._in_cell:
                    self._new_cell()
        self._text(f"{line[at:]} ")

    def _text(self, text: str) -> None:
        if not self._in_cell:
            if not text.strip():
                return
            self._new_cell()
        self._rows[-1][-1].append(text)

    def _new_cell(self) -> None:
        if not self._rows:
            self._rows.append([])
        self._rows[-1].append([])


def piped_rows(lines: Sequence[str]) -> list[list[str]]:
    """The cells of a pipe table, without the rule under its header."""
    rows = []
    for line in lines:
        cuts = [found.start() for found in _PIPE.finditer(line) if found[1]]
        ends = cuts[1:] if cuts[-1] == len(line) - 1 else [*cuts[1:], len(line)]
        rows.append([line[start + 1 : end] for start, end in zip(cuts, ends, strict=False)])
    if len(rows) > 1 and all(map(_RULE.fullmatch, rows[1])):
        del rows[1]
    return [row for row in rows if row]


def pipe_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table whose header is its first row, as in Notion's own exports."""
    if not rows:
        return []
    width = max(map(len, rows))
    header = [*rows[0], *[""] * (width - len(rows[0]))]
    return [f"| {' | '.join(map(_cell, row))} |" for row in (header, ["---"] * width, *rows[1:])]


def _cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", " ".join(text.split()))
