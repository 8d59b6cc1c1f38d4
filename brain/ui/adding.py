"""The three ways to add a source."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from brain import IndexReport, NotionOptions
from brain.errors import UsageError
from brain.ui.feedback import attempt
from brain.ui.host import Host, Sync


def draw(host: Host) -> None:
    folder, upload, notion = st.tabs(["Add a folder", "Upload an export", "Connect Notion"])
    # New keys give empty widgets, which is also how Streamlit lets go of an upload and of a token.
    sent = st.session_state.setdefault("sources sent", 0)

    def submit(title: str, add: Callable[[Host, str], None], key: str) -> None:
        st.form_submit_button(title, on_click=add, args=(host, key), type="primary", disabled=host.is_syncing)

    with folder, st.form("folder", border=False):
        st.text_input("Path of a folder or a file", key="path", placeholder="~/Documents/Notes")
        st.caption("Markdown, text, PDF and more. Your files are only read, never changed.")
        submit("Add and sync", _add_path, "path")
    with upload, st.form("upload", border=False):
        st.file_uploader("An export, or any documents", accept_multiple_files=True, key=f"files-{sent}")
        st.caption(
            "From Notion, Evernote, Google Keep, Bear, Joplin or a mail program, as the app gave it. "
            "The brain keeps a copy in its own folder, until you remove the source."
        )
        submit("Upload and sync", _add_uploads, f"files-{sent}")
    with notion, st.form("notion", border=False):
        st.markdown(
            "1. Create an internal connection in [Notion's settings](https://www.notion.so/profile/integrations).\n"
            "2. On each top page that you want here, choose ••• > Connections and add it.\n"
            "3. Paste its token. It is checked, and then saved in a file that only you can read."
        )
        st.text_input(
            "Token", key=f"token-{sent}", type="password", autocomplete="off", placeholder="Empty if one is set already"
        )
        st.text_input("Only this page and what is under it (optional)", key="root", placeholder="A Notion link")
        submit("Connect and sync", _add_notion, f"token-{sent}")


def _add_path(host: Host, key: str) -> None:
    # Windows copies a path with quotes around it.
    path = st.session_state[key].strip().strip('"')
    with attempt(host):
        if not path:
            raise UsageError("No path was given. Type or paste that of a folder or a file.")
        host.start_sync(
            f"Adding {Path(path).name or path}", lambda job: host.brain.index(path, on_progress=job.advance)
        )


def _add_uploads(host: Host, key: str) -> None:
    uploads = [(file.name, file.getvalue()) for file in st.session_state.get(key) or ()]

    def work(job: Sync) -> IndexReport:
        with host.brain.uploads.kept(uploads) as paths:
            return host.brain.index(*paths, on_progress=job.advance)

    with attempt(host):
        host.start_sync("Adding the upload", work)
        st.session_state["sources sent"] += 1


def _add_notion(host: Host, key: str) -> None:
    token, root = (st.session_state.get(name, "").strip() for name in (key, "root"))
    with attempt(host):
        options = NotionOptions(roots=[root] if root else None)

        def work(job: Sync) -> IndexReport:
            if token:
                job.notices.append(f"Connected to {host.brain.connect_notion(token)}.")
            return host.brain.index(notion=options, on_progress=job.advance)

        host.start_sync("Connecting Notion", work)
        st.session_state["sources sent"] += 1
