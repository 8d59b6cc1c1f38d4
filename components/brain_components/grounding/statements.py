"""Writes a passage out as plain sentences, since the reading models were trained on prose and not on Markdown."""

import re
from bisect import bisect_right
from itertools import accumulate, zip_longest

from haystack import Document

from brain_components.grounding.prompt_injection import stated
from brain_components.grounding.question_type import wants_link
from brain_components.grounding.spans import Span, field_name, scored_spans
from brain_components.text.language import is_clearly_foreign
from brain_components.text.plain import link_share, plain, without_links
from brain_components.text.struck import without_struck

_LEAD = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)*+(?:\[(?P<box>[ xX])\][ \t]++)?")
_FENCE = re.compile(r"^[ \t>]*+(?:[-*+] )?(?:`{3,}|~{3,}).*$", re.MULTILINE)
_EMPHASIS = re.compile(r"`|(?<![\w*_])[*_](?=[^\W_])|(?<=[^\s*_])[*_](?![\w*_])")
_WORD = re.compile(r"-{0,2}\w+(?:[-.,:/]\w+)*")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# A shorter sentence is a jotting rather than prose.
_PROSE_WORDS = 12
_BOOLEANS = dict.fromkeys(["yes", "true", "[x]", "✓", "✔", "✅", "☑"], True)
_BOOLEANS |= dict.fromkeys(["no", "false", "[ ]", "✗", "✘", "❌", "☐"], False)
_LINK_SHARE = 0.9


class PassageText:
    """A passage as a reading model gets it: its title and headings, then a statement for each of its spans.

    Struck-out text is left out, since those models would take it for the answer.
    """

    def __init__(self, passage: Document, query: str) -> None:
        self._passage = passage
        self.subject = subject(passage)
        self.spans = scored_spans(passage, query)
        # A table of contents has the words of many questions, and answers none.
        most_links = 1 if wants_link(query) else _LINK_SHARE
        self.statements = [
            _standing(statement(passage, span), span)
            if link_share(span.text(passage)[_lead(span.text(passage))[0] :]) <= most_links
            else ""
            for span in self.spans
        ]
        self.text = " ".join(filter(None, [self.subject, *self.statements]))

    @property
    def is_foreign(self) -> bool:
        return is_clearly_foreign(self.text)

    @property
    def prose_share(self) -> float:
        """How much of it is whole sentences outside lists."""
        sentences = (
            text
            for span, text in zip(self.spans, self.statements, strict=True)
            if span.kind == "sentence" and len(text.split()) >= _PROSE_WORDS and not _lead(span.text(self._passage))[0]
        )
        return sum(map(len, sentences)) / max(1, sum(map(len, self.statements)))

    def best(self, count: int) -> list[int]:
        """The numbers of the spans with the highest scores."""
        stating = (number for number, text in enumerate(self.statements) if text)
        return sorted(stating, key=lambda number: -self.spans[number].score)[:count]

    def alone(self, number: int) -> str:
        return f"{self.subject} {self.statements[number]}"

    def words(self, start: int, end: int) -> tuple[str, int | None]:
        """`text[start:end]` as whole words, and the number of the span in which it begins: None for the title.

        Words that would mislead by themselves come back empty: ones that run on into another span, a heading or a
        column's name, and one whole item of a list.
        """
        edges = list(accumulate((len(part) + bool(part) for part in [self.subject, *self.statements]), initial=0))
        part = bisect_right(edges, start) - 1
        for word in _WORD.finditer(self.text):
            start = word.start() if word.start() < start < word.end() else start
            end = word.end() if word.start() < end < word.end() else end
        words = self.text[start:end].strip(" ,;:").removesuffix(".") if end <= edges[part + 1] else ""
        if not part:
            return words * (words == self._passage.meta.get("title")), None
        span, whole = self.spans[part - 1], self.statements[part - 1]
        is_label = span.kind == "row" and any(f"{name}:" in f"{words}:" for name in _cells(span.header) if name)
        is_item = bool(_lead(span.text(self._passage))[0]) and start == edges[part] and len(words) > len(whole) / 3
        return "" if is_label or is_item else words, part - 1


def statement(passage: Document, span: Span) -> str:
    """One span on one line. A row names its columns, and a checkbox says whether it is ticked."""
    text = stated(passage, span.start, span.end)
    if span.kind == "code":
        return " ".join(_FENCE.sub("", text).split())
    if span.kind == "row":
        pairs = zip_longest(_cells(span.header), _cells(text), fillvalue="")
        return _sentence("; ".join(_field(name, value) for name, value in pairs if value))
    length, box = _lead(text)
    lines = [prose(line) for line in text[length:].split("\n")]
    if not box and all(map(field_name, lines)):
        return " ".join(_sentence(_field(*line.split(": ", 1))) for line in lines)
    return _sentence({None: "", " ": "Not done yet: "}.get(box, "Done: ") + prose(text[length:]))


def _standing(text: str, span: Span) -> str:
    if span.kind == "code" or (rest := without_struck(text)) == text:
        return text
    return _sentence(" ".join(rest.split())) if any(map(str.isalnum, rest)) else ""


def subject(passage: Document) -> str:
    """The title and headings above a passage, which its sentences seldom repeat."""
    return _sentence(prose(str(passage.meta.get("context") or passage.meta.get("title") or "").replace(" > ", ", ")))


def _field(name: str, value: str) -> str:
    """The models read "Swam: No" as a swim, and "not swam" rightly."""
    is_true = _BOOLEANS.get(value.lower().rstrip("."))
    if not name or is_true is None:
        return f"{name}: {value}" if name else value
    return name.lower() if is_true else f"not {name.lower()}"


def _lead(text: str) -> tuple[int, str | None]:
    """The length of the marks that open a list item or a quote, and what is in its checkbox."""
    lead = _LEAD.match(text)
    return (lead.end(), lead["box"]) if lead else (0, None)


def _cells(row: str) -> list[str]:
    return [prose(cell) for cell in _CELL_BORDER.split(row.strip(" \t>").removeprefix("|").removesuffix("|"))]


def prose(markdown: str) -> str:
    """Without its markup, on one line. Inline code stays as it is written."""
    parts = re.split(r"`([^`\n]+)`", without_links(markdown))
    return " ".join("".join(part if n % 2 else _EMPHASIS.sub("", plain(part)) for n, part in enumerate(parts)).split())


def _sentence(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text
