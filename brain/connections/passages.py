"""Picks the passage of a document that says most about why it belongs beside another."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.words import counted_text, word_matrix
from brain_components.text.front_matter import front_matter_end
from brain_components.text.hidden import visible_text
from brain_components.text.note_words import MOST_CHARACTERS, body_of, term_counts, term_sequence
from brain_components.text.plain import plain

_ENOUGH, _LONGEST = 200, 700
_HEADING = re.compile(r"#{1,6}[ \t]++(.*)")


@dataclass(frozen=True)
class Passage:
    text: str = ""
    heading: str = ""
    #: The first and the last line, from 1.
    lines: tuple[int, int] = (1, 1)
    #: From 1, if the document has pages.
    page: int | None = None


def term_weights(catalog: Catalog, note: Entry) -> dict[str, float]:
    """How much each of its terms tells of a note. Give it with its text."""
    matrix = word_matrix(catalog)
    weights = matrix.dense(note.id)
    columns = matrix.columns_of([*term_counts(counted_text(note))])
    return {term: float(weights[column] * matrix.idf[column]) for term, column in columns.items()}


def telling_passage(entry: Entry, weights: Mapping[str, float]) -> Passage:
    """The passage with most of the weighted terms, or else the first."""

    def score(passage: Passage) -> float:
        terms = set(term_sequence(body_of(passage.text, {})))
        return sum(weights.get(term, 0) for term in sorted(terms)) / math.sqrt(len(terms) + 20)

    passages = _passages(entry)
    nothing = Passage(entry.meta.get("title") or "")
    return max(passages, key=score, default=nothing) if weights else next(passages, nothing)


def _passages(entry: Entry) -> Iterator[Passage]:
    text = visible_text(entry.text[:MOST_CHARACTERS], entry.meta)
    skipped = text.count("\n", 0, front_matter_end(text))
    held: list[str] = []
    heading, first, size, page, is_code = "", 0, 0, 1, False
    for number, line in enumerate([*text.split("\n")[skipped:], "\f"], skipped + 1):
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        title = None if is_code else _HEADING.match(line)
        if held and (title or "\f" in line or size + len(line) > _LONGEST or (size > _ENOUGH and not line.strip())):
            own = "\n".join(held).rstrip()[: 2 * _LONGEST]
            yield Passage(own, heading, (first, first + own.count("\n")), page if "page_unit" in entry.meta else None)
            held, size = [], 0
        page += line.count("\f")
        if title:
            heading = "" if (words := plain(title[1]).strip()) == entry.meta.get("title") else words
        elif held or line.strip():
            first = first if held else number
            held.append(line.lstrip("\f"))
            size += len(line) + 1
