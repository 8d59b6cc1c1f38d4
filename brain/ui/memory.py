"""Long-term memory to edit, and the daily logs to read."""

import streamlit as st

from brain.errors import ConflictError
from brain.ui.feedback import attempt, show_told, tell
from brain.ui.host import Host
from brain.ui.text import block, escaped

_DAYS = 30


def draw(host: Host) -> None:
    memory, state = host.brain.memory, st.session_state
    st.subheader("Memory", anchor=False)
    st.write("What the brain knows about you in every conversation. Write one fact a line.")
    state["memory is on"] = is_on = memory.is_on
    st.toggle("Recall and store memories", key="memory is on", on_change=_switch, args=(host,))
    show_told()
    if "memory text" not in state:
        state["memory text"] = state["memory as opened"] = memory.text()
    with st.form("memory", border=False):
        st.text_area("MEMORY.md", key="memory text", height=320, placeholder="- I live in Leeds.", disabled=not is_on)
        st.form_submit_button("Save", on_click=_save, args=(host,), type="primary", disabled=not is_on)
    if logs := memory.logs(_DAYS):
        day = st.selectbox("Daily log", [*logs])
        with st.container(border=True):
            block(escaped(logs[day]), "document")


def _switch(host: Host) -> None:
    with attempt(host):
        host.brain.memory.switch(st.session_state["memory is on"])


def _save(host: Host) -> None:
    memory, state = host.brain.memory, st.session_state
    with attempt(host):
        opened, state["memory as opened"] = state["memory as opened"], memory.text()
        if (now := state["memory as opened"]) != opened:
            raise ConflictError(
                "Nothing was saved, because the memory has changed since you opened it. Take over what you want to "
                f"keep, and save again. It now reads:\n\n{now}"
            )
        changed = memory.rewrite(state["memory text"])
        state["memory text"] = state["memory as opened"] = memory.text()
        tell("Saved." if changed else "It is saved as it stands.", "good")
