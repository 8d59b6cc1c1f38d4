"""Finds what a note's app keeps from its reader: `%% comments %%`, Templater's `<% … %>` and Logseq's bookkeeping."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from brain_components.text.blocks import parse_blocks
from brain_components.text.code_ranges import CodeRanges

_NOTE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".canvas", ".org")
# A Dataview field may have one of these names, as `id:: 4711` does, so the value must be of Logseq's making too.
_BOOKKEEPING = re.compile(
    r"^(?:[ \t]*+[-*+](?=[ \t]))?(?P<own>[ \t]*+(?:id:: ++[0-9a-f]{8}-[0-9a-f-]{4,}+|(?:collapsed|heading):: ++"
    r"(?:true|false)|(?:created|updated)[-_]at:: ++\d{9,}+|(?:card-(?:last-(?:interval|reviewed|score)|repeats"
    r"|ease-factor|next-schedule)|query-(?:table|properties|sort-by|sort-desc)|logseq\.[\w.-]++)::[^\r\n]*+"
    r"|:LOGBOOK:[ \t\r]*+\n(?:[ \t]*+(?:(?:CLOCK:|[-*] State )[^\n]*+|\r)?\n)*+[ \t]*+:END:)[ \t]*+)\r?$",
    re.MULTILINE,
)
_MARK = re.compile(r"(?<!\\)(?:%%|<%)")
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")


@dataclass(frozen=True, order=True)
class Hidden:
    start: int
    end: int
    #: Whether a person wrote it, so that its words are worth searching.
    is_comment: bool = False


def has_note_syntax(meta: Mapping[str, Any]) -> bool:
    """Whether a document is from a note app's own file. In a PDF, a mail or a Notion page, these marks are text."""
    return str(meta.get("file_path") or "").lower().endswith(_NOTE_SUFFIXES) and not meta.get("attached_to")


def visible_text(text: str, meta: Mapping[str, Any]) -> str:
    """A document's text as its app shows it. No line moves."""
    return without(text, find_hidden(text)) if has_note_syntax(meta) else text


def find_hidden(text: str) -> list[Hidden]:
    """In order, and none inside another or in code. A mark that is never closed is text."""
    may_have_lines = ("::" in text or ":LOGBOOK:" in text) and _BOOKKEEPING.search(text)
    if not (may_have_lines or "%%" in text or "<%" in text):
        return []
    blocks = parse_blocks(text)
    code = CodeRanges(text, blocks)
    body = blocks[0].end if blocks and blocks[0].kind == "front_matter" else 0
    lines = (found.span("own") for found in _BOOKKEEPING.finditer(text, body))
    kept: list[Hidden] = []
    for one in sorted([*_enclosed(text, code, body), *(Hidden(*span) for span in lines if span[0] not in code)]):
        if not kept or one.start >= kept[-1].end:
            kept.append(one)
        elif one.end > kept[-1].end:
            kept[-1] = Hidden(kept[-1].start, one.end, kept[-1].is_comment)
    return kept


def without(text: str, hidden: list[Hidden]) -> str:
    """`text` with only the line ends of what is hidden."""
    pieces, done = [], 0
    for one in hidden:
        before, breaks = text[done : one.start], "\n" * text.count("\n", one.start, one.end)
        # The space before it would be left at the end of a line, or beside another.
        if breaks or text[one.end : one.end + 1] in " \r\n.,;":
            before = before.rstrip(" \t") if before.rpartition("\n")[2].strip() else before
        pieces += [before, breaks]
        done = one.end
    return "".join([*pieces, text[done:]])


def _enclosed(text: str, code: CodeRanges, body: int) -> Iterator[Hidden]:
    closers = {
        opener: [found.start() for found in re.finditer(closer, text) if not code.is_marked(found.start())]
        for opener, closer in (("%%", "%%"), ("<%", "%>"))
    }
    done = 0
    for mark in _MARK.finditer(text):
        start, is_comment, ends = mark.start(), mark[0] == "%%", closers[mark[0]]
        place = bisect_right(ends, start + 1)
        if start < done or place == len(ends) or start in code or (is_comment and start < body):
            continue
        end = ends[place] + 2
        if is_comment:
            # One that is written onto a word, as in "100%%", does not reach into another paragraph.
            is_stray = text[start - 1 : start].isalnum() and bool(_BLANK_LINE.search(text, start, end))
        else:
            is_stray = text.find("<%", start + 2, end) >= 0 or start < body < end
        if not is_stray:
            yield Hidden(start, end, is_comment)
            done = end
