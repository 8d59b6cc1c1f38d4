"""Keeps a stranger's text from acting as a note's own syntax. It could tag the note, hide words or embed a file."""

import re

from brain_components.text.blocks import parse_blocks
from brain_components.text.code_ranges import CodeRanges

# Each match gets a backslash in front, which Markdown does not show.
_NOTE_MARKS = (
    r"(?<!\S)#(?=\w)"  # a tag
    r"|(?<=\[)\["  # a wikilink
    r"|(?<=!)\[(?![^\[\]\n]{0,500}+\]\(https?://)"  # an embedded file
    r"|(?<=\{)\{(?=\{?embed)|(?<=\()\((?=[\da-f]{8}-)"  # an embedded block
    r"|(?<=:):(?=\s|$)"  # a field
    r"|%(?=%)|(?<=%)%|(?<!\\)<(?=%)"  # a comment or a template
)
_IN_TEXT = re.compile(_NOTE_MARKS)
# Markdown that was made from HTML has no images or tags of its own.
_IN_HTML = re.compile(
    rf"{_NOTE_MARKS}|(?<!\\)!(?=\[[^\[\]\n]{{0,500}}+\]\(https?://)|(?<!\\)<(?!https?:)(?=[a-zA-Z/!])"
)
_EMBEDDING_TAG = re.compile(r"(?i)<(?=(?:img|embed|object|iframe)\b(?![^<>]{0,500}src=.?https?://))")
_BRACKETED_LABEL = re.compile(r"\[\[([^\[\]\n]{1,200})\]\](?=\(https?://)")


def escaped(markdown: str, *, from_html: bool) -> str:
    """Code is left as it is."""
    markdown = _outside_code(_BRACKETED_LABEL, r"[\\[\1\\]]", markdown)
    markdown = _outside_code(_EMBEDDING_TAG, "&lt;", markdown)
    return _outside_code(_IN_HTML if from_html else _IN_TEXT, r"\\\g<0>", markdown)


def _outside_code(pattern: re.Pattern[str], replacement: str, text: str) -> str:
    if not pattern.search(text):
        return text
    code = CodeRanges(text, parse_blocks(text, front_matter=False))
    return pattern.sub(lambda found: found[0] if found.start() in code else found.expand(replacement), text)
