"""Search, with the filters of the command line."""

import re
from collections.abc import Sequence
from datetime import date

import streamlit as st

from brain import Filters, Hit, Note
from brain.ui.feedback import attempt, show_told
from brain.ui.host import Host
from brain.ui.reader import open_document
from brain.ui.text import block, counted, escaped, label, place, shortened, show, tags

_MODES = {"Both": None, "Keywords": "keyword", "Meaning": "semantic"}
_AT_FIRST = 10
_SNIPPET = 320
_LAYOUT = re.compile(r"(?m)^#{1,6} .*\n(?=\s*\S)|^[ \t]*(?:(?:`{3,}|~{3,})[\w+-]*|\|[ :|-]+)$")
_DAYS = (date(1900, 1, 1), date(2200, 1, 1))


def draw(host: Host) -> None:
    st.subheader("Search", anchor=False)
    with st.form("search", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            query = st.text_input(
                "Search for", placeholder="Words, a question or “a phrase”", autocomplete="off"
            ).strip()
            st.form_submit_button("Search", type="primary", on_click=st.session_state.pop, args=("hits shown", None))
        with st.expander("Filters"):
            filters = _filters()
            mode = _MODES[st.radio("Match by", [*_MODES], horizontal=True)]
    shown = st.session_state.get("hits shown", _AT_FIRST)
    found: Sequence[Note] | None = None
    with attempt(host), st.spinner("Searching"):
        if query:
            found = host.brain.search(query, k=shown + 1, mode=mode, filters=filters)
        elif filters:
            found = host.brain.documents(filters, sort="modified", descending=True)
    show_told()
    if found is None:
        return
    if not (found and query):
        show(f"{counted(len(found), 'document')}, latest first." if found else "Nothing matches.", "faint")
    for note in found[:shown]:
        _draw_result(note, query)
    if len(found) > shown:
        st.button("Show more", on_click=st.session_state.update, args=({"hits shown": shown * 2},))


def conditions(title: str) -> list[str]:
    typed = st.text_input(title, placeholder="Status=Done; Due<today", help="Also `!=`, `>`, and `~` for contains.")
    return [part.strip() for part in typed.split(";") if part.strip()]


def _filters() -> Filters:
    left, right = st.columns(2)
    tags = left.text_input("Tags", placeholder="van, money").split(",")
    within = right.text_input("In", placeholder="A folder, page or database").strip()
    after = left.date_input("From", None, *_DAYS)
    before = right.date_input("Before", None, *_DAYS)
    return Filters([tag.strip() for tag in tags if tag.strip()], within or (), after, before, conditions("Properties"))


def _draw_result(note: Note, query: str) -> None:
    hit = note if isinstance(note, Hit) else None
    with st.container(border=True, gap="xxsmall"):
        st.button(label(note.caption), f"open-{note.id}", on_click=open_document, args=(note,), type="tertiary")
        if hit:
            block(snippet(hit.text, query), "document")
        page = f"{hit.page_unit} {hit.page}" if hit and hit.page else ""
        show(" · ".join(filter(None, [place(note), page, note.date, tags(note)])), "faint")


def snippet(passage: str, query: str) -> str:
    """The passage from a little before the first of the query's words, with those marked."""
    words = "|".join(map(re.escape, re.findall(r"\w{4,}|[^\x00-\u2e7f]+", query) or query.split()))
    pattern = re.compile(rf"((?<![a-z])(?:{words}))", re.IGNORECASE)
    flat = _one_line(passage)
    at = found.start() if (found := pattern.search(flat)) else 0
    if at > _SNIPPET - 80:
        flat = "…" + flat[flat.find(" ", at - 60, at) + 1 or at :]
    parts = pattern.split(shortened(flat, _SNIPPET))
    return "".join(f"<mark>{escaped(part)}</mark>" if n % 2 else escaped(part) for n, part in enumerate(parts))


def _one_line(passage: str) -> str:
    """Without the headings, fences and rules that mean nothing once the lines are joined."""

    def cells(row: re.Match[str]) -> str:
        return " · ".join(filter(None, map(str.strip, re.split(r"(?<!\\)\|", row[1])))) + ";"

    return " ".join(re.sub(r"(?m)^\|(.*)\|$", cells, _LAYOUT.sub("", passage)).split()).removesuffix(";")
