"""The frame around every view."""

from functools import partial
from importlib.resources import files
from urllib.parse import quote

import streamlit as st

from brain.errors import explained
from brain.ui import chat, databases, memory, reader, search, sources, syncing
from brain.ui.host import Host
from brain.ui.text import show

_STYLE = files(__package__).joinpath("style.css").read_text("utf-8")
# Streamlit would fetch an emoji or a Material icon for the tab from a CDN.
_ICON = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#0f766e"/>'
    '<path d="M4 5h8M4 8h8M4 11h5" stroke="#fff" stroke-width="1.4" stroke-linecap="round"/></svg>'
)
_VIEWS = (
    ("Chat", "chat_bubble", chat.draw),
    ("Search", "search", search.draw),
    ("Databases", "table", databases.draw),
    ("Sources", "folder", sources.draw),
    ("Memory", "bookmark", memory.draw),
)


def draw(host: Host) -> None:
    st.set_page_config(page_title="Second brain", page_icon=_ICON)
    st.html(f"<style>{_STYLE}</style>")
    pages = [
        st.Page(partial(view, host), title=title, icon=f":material/{icon}:", url_path=title.lower())
        for title, icon, view in _VIEWS
    ]
    current = st.navigation(pages, position="top")
    with st.container():
        if host.brain.profile:
            show(f"Profile: {host.brain.profile}", "faint")
        syncing.draw_progress(host)
    current.run()
    reader.draw(host)


def show_error(error: Exception) -> bool:
    show(explained(error), "error")
    return True
