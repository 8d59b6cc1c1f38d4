"""One turn of a conversation: the answer, its citations, and the changes that it proposes."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from brain import Change, Turn
from brain.ui.feedback import attempt
from brain.ui.host import Host
from brain.ui.markup import answer_markup
from brain.ui.reader import open_document
from brain.ui.text import Tone, block, escaped, label, show

_TONES: dict[str, Tone] = {"applied": "good", "void": "warning", "failed": "error"}


def bubble(role: str) -> DeltaGenerator:
    return st.chat_message(role, avatar=":material/person:" if role == "user" else ":material/menu_book:")


def show_answer(text: str) -> None:
    block(answer_markup(text), "answer")


def draw_turn(host: Host, turn: Turn, number: int, told: set[str]) -> None:
    """`told` holds the notices of earlier turns. One that holds for the whole conversation is given once."""
    with bubble("user"):
        show(turn.question)
    with bubble("assistant"):
        own = {line for change in turn.changes for line in (f"{change.description}?", change.outcome)}
        if answer := "\n".join(line for line in turn.answer.split("\n") if line not in own).strip():
            show_answer(answer)
        if turn.citations:
            with st.container(horizontal=True, gap="xsmall"):
                for citation in turn.citations:
                    key = f"cite-{turn.conversation}-{number}-{citation.n}"
                    name = label(f"[{citation.n}] {citation.caption}", 100 if citation.book else 60)
                    st.button(name, key, on_click=open_document, args=(citation,))
            show(f"Confidence: {turn.confidence}", "good" if turn.confidence == "high" else "warning")
        for change in turn.changes:
            _draw_change(host, change, is_draft=any(run.name == "transcribe" for run in turn.tools))
        if turn.cut:
            show("The answer stops at the model's length limit.", "warning")
        for notice in turn.notices:
            if any(check.detail.startswith(notice) for check in host.model_checks):
                continue  # The side bar says it.
            if notice not in told or notice.startswith(("Nothing was", "The model", "This ")):
                show(notice, "faint")
        told.update(turn.notices)


def _draw_change(host: Host, change: Change, *, is_draft: bool) -> None:
    """The diff stays once it is decided, so that no other button moves under a second click."""
    waits = change.status == "pending"
    with st.container(border=True):
        block(f"<b>{escaped(change.description)}{'?' * waits}</b>", "plain")
        if waits and is_draft and change.action == "add":
            st.text_area("Correct the text before it is saved", change.text, height=260, key=f"draft-{change.id}")
        else:
            block(diff_markup(change.diff), "diff")
        if not waits:
            show(change.outcome, _TONES.get(change.status, "note"))
            return
        with st.container(horizontal=True):
            st.button("Approve", f"approve-{change.id}", on_click=_approve, args=(host, change), type="primary")
            st.button("Reject", f"reject-{change.id}", on_click=_reject, args=(host, change))


def diff_markup(diff: str) -> str:
    lines = diff.split("\n")
    heads = 2 if diff.startswith("--- ") else 0
    kinds = {"+": "added", "-": "removed", "@": "head"}
    return "".join(
        f'<div class="{"head" if number < heads else kinds.get(line[:1], "")}">{escaped(line)}</div>'
        for number, line in enumerate(lines)
    )


def _approve(host: Host, change: Change) -> None:
    draft = st.session_state.get(f"draft-{change.id}")
    with attempt(host):
        host.brain.changes.approve(change.id, text=None if draft == change.text else draft)


def _reject(host: Host, change: Change) -> None:
    with attempt(host):
        host.brain.changes.reject(change.id)
