"""Finds the tables in a Markdown text. CSV files and sheets are Markdown by the time they are indexed."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from brain_components.grounding.statements import prose
from brain_components.tables.table import Column
from brain_components.text.blocks import parse_blocks
from brain_components.text.numbers import decimal_mark, read_number

_BORDER = re.compile(r"(?<!\\)\|")
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]{0,300}\|)?([^\[\]|]{1,300})\]\]")
_MARKUP = re.compile(r"[*_`\[<\\]")
_SUMMING = re.compile(
    r"(?:(?:grand|sub|monthly|yearly|annual)[- ]?)?"
    r"(?:totals?|sum|summe|(?:ins)?gesamt|totaal|totale|somme|suma|合計|合计|average|avg|mean)"
    r"(?: ?\(.*\)| (?:per|for) .*)?:?",
    re.IGNORECASE,
)
_LEAD_CHARACTERS = 400
_ROWS_BEYOND_CHANCE = 8


@dataclass(frozen=True)
class WrittenTable:
    columns: list[Column]
    #: The line of each row, from 1.
    lines: list[int]
    #: The nearest heading above it, and the paragraph between the two.
    heading: str
    lead: str
    #: How many rows of totals were left out.
    totals: int


def find_tables(text: str) -> Iterator[WrittenTable]:
    heading = lead = ""
    line = done = 0
    for block in parse_blocks(text):
        if block.kind == "heading":
            heading, lead = prose(block.label), ""
        elif block.kind == "prose":
            lead = text[block.start : block.end][-_LEAD_CHARACTERS:]
        elif block.kind == "table":
            line, done = line + text.count("\n", done, block.start), block.start
            header, _, *rows = map(cells_of, text[block.start : block.end].split("\n"))
            numbered = {n: row for n, row in enumerate(rows, line + 3) if any(row) and row != header}
            if _is_units(units := numbered.get(line + 3, []), numbered.get(line + 4, [])):
                header = [
                    f"{name} ({unit.strip('()[]')})" if unit else name
                    for name, unit in zip_longest(header, units, fillvalue="")
                ]
                del numbered[line + 3]
            totals = _totals(numbered)
            if kept := {n: row for n, row in numbered.items() if n not in totals}:
                yield WrittenTable(_columns(header, [*kept.values()]), [*kept], heading, prose(lead), len(totals))


def cells_of(row: str) -> list[str]:
    """As a reader sees them."""
    cells = _BORDER.split(_WIKILINK.sub(r"\1", row).strip(" \t>\r").removeprefix("|").removesuffix("|"))
    return [prose(cell.replace("<br", " <br")) if _MARKUP.search(cell) else cell.strip() for cell in cells]


def _columns(header: list[str], rows: Sequence[list[str]]) -> list[Column]:
    names: dict[str, str] = {}
    for number, given in enumerate(header, 1):
        name = given or f"Column {number}"
        while name.casefold() in names:
            name = f"{name} {number}"
        names[name.casefold()] = name
    return [Column(name, [row[n] if n < len(row) else "" for row in rows]) for n, name in enumerate(names.values())]


def _is_units(first: list[str], second: list[str]) -> bool:
    """Whether the row under the header only gives units, as in "| | kg | % |"."""
    filled = [(cell, below) for cell, below in zip(first, second, strict=False) if cell]
    is_short = all(len(cell) <= 8 and not any(map(str.isdigit, cell)) for cell, _ in filled)
    return bool(filled) and not first[0] and is_short and all(read_number(below) for _, below in filled)


def _totals(rows: dict[int, list[str]]) -> set[int]:
    """The rows that sum up others. "Total" may be a petrol station, so such a row must also say little else."""
    found: set[int] = set()
    last = max(rows, default=0)
    for number, row in rows.items():
        if number == last or any(_SUMMING.fullmatch(cell) for cell in row if len(cell) < 40):
            words = [cell for cell in row if any(map(str.isalnum, cell)) and not read_number(cell)]
            is_labelled = len(words) == 1 and _SUMMING.fullmatch(words[0]) and any(map(read_number, row))
            above = (one for n, one in rows.items() if n != last and n not in found)
            if is_labelled or (number == last and _is_sum(row, words, [*above])):
                found.add(number)
    return found


def _is_sum(row: list[str], words: list[str], above: list[list[str]]) -> bool:
    """Whether a last row is a total by its figures. Among a few rows that may be chance, so it must have no name."""
    is_sparse = sum(map(bool, row)) < sum(map(bool, above[0])) if above else False
    is_unnamed = is_sparse and (not words or len(above) >= _ROWS_BEYOND_CHANCE)
    if len(above) < 2 or len(words) > 1 or not (is_unnamed or _SUMMING.search(" ".join(words))):
        return False
    for place, cell in enumerate(row):
        cells = [one[place] for one in above if place < len(one)]
        mark = decimal_mark([cell, *cells])
        amounts = [amount.value for one in cells if (amount := read_number(one, mark))]
        total = read_number(cell, mark)
        if total and sum(map(bool, amounts)) > 1 and math.isclose(total.value, math.fsum(amounts), abs_tol=0.011):
            return True
    return False
