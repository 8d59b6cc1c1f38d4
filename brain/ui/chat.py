"""The conversation, and the list of earlier ones."""

from contextlib import nullcontext

import streamlit as st

from brain import Turn
from brain.errors import NotFoundError
from brain.ui import adding, syncing
from brain.ui.feedback import attempt, show_told, tell
from brain.ui.host import Host, Job
from brain.ui.text import counted, label, show
from brain.ui.turns import bubble, draw_turn, show_answer

_PICTURES = ("png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp")
_PICTURE_MEGABYTES = 50
_AT_FIRST = 20


def draw(host: Host) -> None:
    state = st.session_state
    # The address names the conversation, so that reloading the page keeps it.
    state.setdefault("conversation", st.query_params.get("conversation"))
    reply = _reply_under_way()
    turns = _turns(host)
    if st.query_params.get("conversation") != state["conversation"]:
        st.query_params.from_dict({"conversation": state["conversation"]} if state["conversation"] else {})
    with st.sidebar:
        _draw_list(host, is_locked=reply is not None)
    with st.container():
        if not (turns or reply):
            _draw_welcome(host)
        hidden = max(0, len(turns) - state.get("turns shown", _AT_FIRST))
        if hidden:
            st.button(f"Show {counted(hidden, 'earlier turn')}", on_click=state.update, args=({"turns shown": 10**9},))
        told: set[str] = set()
        for number, turn in enumerate(turns[hidden:], hidden):
            draw_turn(host, turn, number, told)
        if reply:
            _draw_reply(reply)
    show_told()
    st.chat_input(
        "Ask your notes, or say “note that …”",
        key="message",
        accept_file=True,
        file_type=_PICTURES,
        max_upload_size=_PICTURE_MEGABYTES,
        on_submit=_send,
        args=(host,),
    )
    # Last, since it waits for Ollama.
    with st.sidebar:
        st.space("small")
        for check in host.check_model():
            show(check.detail.replace("`brain ask`", "the page"), "faint" if check.status == "ok" else "warning")
        if not host.brain.memory.is_on:
            show("Memory is off: this conversation is not stored.", "note")


def _send(host: Host) -> None:
    state, brain = st.session_state, host.brain
    if not (given := state.get("message")):
        return
    text, conversation = given.text, state.get("conversation")
    picture = (given.files[0].name, given.files[0].getvalue()) if given.files else None
    if "reply" in state:
        tell(f"This was not sent, because the last message is still being answered:\n\n{text}", "warning")
        return

    def work(job: Job[Turn]) -> Turn:
        with brain.uploads.lent(picture) if picture else nullcontext() as image:
            return brain.conversations.send(text, conversation, image=image, on_text=job.write, on_progress=job.advance)

    state["reply"] = host.start(text or (f"Transcribe {picture[0]}" if picture else ""), work)


def _reply_under_way() -> Job[Turn] | None:
    """A reply that has ended is taken in here, once."""
    reply: Job[Turn] | None = st.session_state.get("reply")
    if reply is None or reply.is_running:
        return reply
    if reply.outcome:
        st.session_state["conversation"] = reply.outcome.conversation
    else:
        tell(f"{reply.error}\n\nYour message was: {reply.title}", "error")
    del st.session_state["reply"]
    return None


@st.fragment(run_every=0.3)
def _draw_reply(reply: Job[Turn]) -> None:
    if not reply.is_running:
        st.rerun()
    with bubble("user"):
        show(reply.title)
    with bubble("assistant"):
        show_answer(f"{reply.text} …") if reply.text else show(f"{reply.progress or 'Working on it'} …", "faint")


def _turns(host: Host) -> list[Turn]:
    conversation = st.session_state["conversation"]
    try:
        return host.brain.conversations.turns(conversation) if conversation else []
    except NotFoundError:
        tell("That conversation is no longer stored. This is a new one.", "note")
        _switch(None)
        return []


def _draw_welcome(host: Host) -> None:
    if not host.brain.source_locations():
        st.subheader("Start with your notes", anchor=False)
        st.write("Add a source, and then ask about it below. It is read and indexed on this machine.")
        syncing.draw_outcome(host)
        adding.draw(host)
        return
    st.subheader("Ask your notes", anchor=False)
    st.write("Each answer cites its passages: click one to see it in its document.")
    st.caption(
        "You can also say “note that …”, “remember: …”, “delete the note about …”, “undo” or “redo”, "
        "and attach a photo of a page to have it transcribed."
    )
    if not host.brain.conversations.all():
        syncing.draw_outcome(host)


def _draw_list(host: Host, *, is_locked: bool) -> None:
    state = st.session_state
    st.button("New chat", icon=":material/add:", on_click=_switch, args=(None,), disabled=is_locked, width="stretch")
    known, shown = host.brain.conversations.all(), state.get("conversations shown", _AT_FIRST)
    with st.container(gap="xxsmall"):
        if known:
            st.caption("Conversations")
        for one in known[:shown]:
            st.button(
                label(one.title, 34),
                f"past-{one.id}",
                on_click=_switch,
                args=(one.id,),
                type="secondary" if one.id == state["conversation"] else "tertiary",
                disabled=is_locked,
                width="stretch",
            )
        if len(known) > shown:
            st.button("Show older", on_click=state.update, args=({"conversations shown": shown * 3},))
    with st.container():
        if (id := state["conversation"]) and not is_locked:
            with st.popover("Delete this chat", type="tertiary", icon=":material/delete:", key=f"drop-{id}"):
                st.write("Its notes and the daily logs stay.")
                st.button("Delete it", f"delete-{id}", on_click=_delete, args=(host, id), type="primary")


def _switch(conversation: str | None) -> None:
    st.session_state.update({"conversation": conversation, "turns shown": _AT_FIRST})


def _delete(host: Host, conversation: str) -> None:
    with attempt(host):
        host.brain.conversations.delete(conversation)
        _switch(None)
