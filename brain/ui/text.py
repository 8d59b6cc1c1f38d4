"""All text that is not our own reaches the page through here, and stays text.

Streamlit reads Markdown in nearly every string, and a Markdown image is a request. So notes, names, answers and errors
go out as escaped HTML, or where only a label will do, through `label`.
"""

import html
import re
from typing import Any, Literal

import streamlit as st

from brain import Note

Tone = Literal["plain", "title", "faint", "note", "good", "warning", "error"]

# Control characters, and the marks that reverse the direction of text and so could disguise a change.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_JOINER = "\u2060"
_MOST_TAGS = 20


def escaped(text: object) -> str:
    # `st.html` trims and dedents the lines of what it is given.
    return html.escape(_spelt_out(text).replace("\r\n", "\n").replace("\f", "\n")).replace("\n", "&#10;")


def block(markup: str, classes: str) -> None:
    """`markup` must be built from `escaped` parts."""
    st.html(f'<div class="brain {classes}" dir="auto">{markup}</div>')


def show(text: object, tone: Tone = "plain") -> None:
    """In a message, as opposed to what a person wrote, a command in backticks is set as code."""
    markup = escaped(text)
    block(markup if tone in ("plain", "title") else re.sub(r"`([^`]{1,200})`", r"<code>\1</code>", markup), tone)


def label(text: str, most: int = 80) -> str:
    """A backslash stops Markdown. Icons, emoji, arrows and bare links are found afterwards; the joiners stop those."""
    return (
        _PUNCTUATION.sub(lambda mark: f"{_JOINER}\\{mark[0]}{_JOINER}", shortened(_spelt_out(text), most)) or "Untitled"
    )


def shortened(text: str, most: int) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= most else f"{flat[: most - 1].rstrip()}…"


def value(given: Any) -> str:
    """A property as a person would write it."""
    if isinstance(given, list):
        return ", ".join(map(value, given))
    if isinstance(given, bool):
        return "Yes" if given else "No"
    return "" if given is None else str(given)


def tags(note: Note) -> str:
    more = len(note.tags) - _MOST_TAGS
    return value(note.tags[:_MOST_TAGS]) + (f" and {more:,} more" if more > 0 else "")


def place(note: Note) -> str:
    """Where a document is, in a few words."""
    if "notion." in (note.url or "") or not note.path:
        return " > ".join(["Notion", *note.parents])
    return "/".join(re.split(r"[/\\]", note.path)[-2:])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _spelt_out(text: object) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], str(text))
