"""A document in a panel, with the passage that was cited or found marked in it."""

import re
from pathlib import Path

import click
import streamlit as st

from brain import BrainError, Citation, FullNote, Hit, Note
from brain.highlights import Span
from brain.reading_view import find_passage, find_quote
from brain.ui.host import Host
from brain.ui.text import block, counted, escaped, place, show, tags

_FRONT_MATTER = re.compile(r"---\n(?:.+\n){1,60}?---(?:\n|$)")
_LEAD_CHARACTERS, _LEAD_LINES = 400, 14
# On each side of the passage. A browser crawls on much more.
_MOST_CHARACTERS = 300_000


def open_document(note: Note) -> None:
    st.session_state["reading"] = note


def draw(host: Host) -> None:
    if note := st.session_state.get("reading"):
        _panel(host, note)


def _close() -> None:
    st.session_state.pop("reading", None)


@st.dialog("Source", width="small", position="right", on_dismiss=_close)
def _panel(host: Host, note: Note) -> None:
    show(" > ".join(dict.fromkeys(filter(None, [note.book, note.title]))), "title")
    if note.conflict_of:
        show(f"This is a conflict copy of {Path(note.conflict_of).name}, made by a sync tool.", "warning")
    hit = note if isinstance(note, Hit) else None
    try:
        whole = host.brain.show(note.id)
    except BrainError:
        show("This document is no longer in the brain." + (" The passage was:" if hit else ""), "warning")
        show(hit.text if hit else "")
        return
    show(" · ".join(filter(None, [place(whole), *_position(hit), whole.date, tags(whole)])), "faint")
    _ways_out(whole)
    passage = find_passage(whole, hit) if hit else None
    quote = find_quote(whole, hit) if isinstance(hit, Citation) else passage
    if hit and not (passage or quote):
        show(f"The passage is not in the document as it is now. It was:\n\n{hit.text}", "warning")
    elif hit and hit.stale:
        show("This is a kept copy: its file could not be read.", "warning")
    block(marked(whole.text, passage or quote, quote), "document")


def marked(text: str, passage: Span | None, quote: Span | None) -> str:
    """As HTML. What comes long before the passage is folded, so that the passage is in view without a script."""
    if passage is None:
        return _onward(text)
    start, end = passage
    first, last = quote if quote and start <= quote[0] <= quote[1] <= end else passage
    near = text[max(0, start - _LEAD_CHARACTERS) : start].split("\n")
    is_far = start > _LEAD_CHARACTERS or len(near) > _LEAD_LINES
    lead = start - len("\n".join(near[1:][-_LEAD_LINES // 2 :] or near)) if is_far else 0
    folded = ""
    if lead:
        earlier = text[:lead][-_MOST_CHARACTERS:]
        if lead > _MOST_CHARACTERS:
            earlier = f"[The start is too far back to show.]\n{earlier}"
        lines = counted(max(1, text.count("\n", 0, lead)), "earlier line")
        folded = f"<details><summary>{lines}</summary>{_lines(earlier)}</details>"
    inner = f"{_lines(text[start:first])}<mark>{_lines(text[first:last])}</mark>{escaped(text[last:end])}"
    return (
        f'{folded}{_lines(text[lead:start].rstrip())}<div class="passage">{inner}</div>{_onward(text[end:].lstrip())}'
    )


def _onward(text: str) -> str:
    rest = len(text) - _MOST_CHARACTERS
    return _lines(text[:_MOST_CHARACTERS]) + (f"&#10;[{rest:,} more characters are not shown.]" if rest > 0 else "")


def _lines(text: str) -> str:
    if front := _FRONT_MATTER.match(text):
        return f'<div class="front">{escaped(front[0].rstrip())}</div>{_headed(text[front.end() :])}'
    return _headed(text)


def _headed(text: str) -> str:
    parts = re.split(r"(?m)^(#{1,6} .*)$", text)
    return "".join(f"<b>{escaped(part)}</b>" if number % 2 else escaped(part) for number, part in enumerate(parts))


def _position(hit: Hit | None) -> list[str]:
    if hit and hit.page:
        return [f"{hit.page_unit} {hit.page}"]
    lines = (hit.quote_lines if isinstance(hit, Citation) else hit.lines) if hit else None
    return [f"line {lines[0]}" if lines[0] == lines[1] else f"lines {lines[0]}–{lines[1]}"] if lines else []


def _ways_out(note: FullNote) -> None:
    """A page may not link to a file, but this process runs on the person's own desktop."""
    with st.container(horizontal=True):
        if note.url and note.url.startswith("https://"):
            st.link_button(
                "Open in Notion" if "notion." in note.url else "Open the link", note.url, icon=":material/open_in_new:"
            )
        if not note.path:
            return
        opening = st.button("Open the file", icon=":material/description:")
        locating = st.button("Show in folder", icon=":material/folder_open:")
        with st.popover("Path"):
            st.code(note.path, language=None, wrap_lines=True)
    if opening or locating:
        if not Path(note.path).is_file():
            show(f"{note.path} is not there now. Reconnect its drive, or sync the sources.", "error")
        elif click.launch(note.path, locate=locating):
            show(f"No program here could open it. The file is {note.path}", "error")
