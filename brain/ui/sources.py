"""The sources, and what could not be read."""

from datetime import datetime
from pathlib import Path

import streamlit as st

from brain import SourceInfo
from brain.ui import adding, syncing
from brain.ui.feedback import attempt, show_told
from brain.ui.host import Host, Sync
from brain.ui.text import block, counted, escaped, show


def draw(host: Host) -> None:
    status = host.brain.status()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Sources", anchor=False)
        is_off = host.is_syncing or not status.sources
        st.button("Sync all", _once(host, "all"), on_click=_sync, args=(host,), type="primary", disabled=is_off)
    show_told()
    syncing.draw_outcome(host, "below")
    with st.container():
        show(f"{counted(status.documents, 'document')} in {counted(status.chunks, 'passage')}.", "faint")
        if (unfinished := status.without_vectors + status.waiting) and not host.is_syncing:
            show(f"Not fully indexed yet: {counted(unfinished, 'document')}. A sync finishes that.", "warning")
        for source in status.sources:
            _draw_source(host, source)
        syncing.draw_problems(status.failed, "failed", is_open=True)
        syncing.draw_problems(status.skipped, "skipped", is_open=False)
    adding.draw(host)


def _draw_source(host: Host, source: SourceInfo) -> None:
    location = source.source
    is_upload = Path(location).is_relative_to(host.brain.uploads.folder)
    synced = (
        f"synced {datetime.fromisoformat(source.last_sync).astimezone():%Y-%m-%d %H:%M}" if source.last_sync else ""
    )
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            block(f"<b>{escaped(_name(host, source))}</b>", "plain")
            origin = "Uploaded" if is_upload else "" if location == source.label.lower() else location
            show(" · ".join(filter(None, [origin, counted(source.documents, "document"), synced])), "faint")
        st.button("Sync", _once(host, location), on_click=_sync, args=(host, source), disabled=host.is_syncing)
        with st.popover("Remove", disabled=host.is_syncing, key=f"ask-{location}"):
            st.write("The uploaded copy is deleted too." if is_upload else "The originals are not touched.")
            st.button("Remove from the brain", f"remove-{location}", on_click=_remove, args=(host, source))


def _once(host: Host, name: str) -> str:
    """A key that ends when a sync starts, so that a click that was already on its way finds no button."""
    return f"sync-{name}-{host.sync and host.sync.started}"


def _name(host: Host, source: SourceInfo) -> str:
    if Path(source.source) == host.brain.notes.folder:
        return "Notes taken here"
    return source.label


def _sync(host: Host, source: SourceInfo | None = None) -> None:
    chosen = [source] if source else []
    with attempt(host):
        host.start_sync(
            f"Syncing {_name(host, source) if source else 'every source'}",
            lambda job: host.brain.index(*chosen, on_progress=job.advance),
        )


def _remove(host: Host, source: SourceInfo) -> None:
    def work(_: Sync) -> str:
        return f"Removed {_name(host, source)}, with {counted(host.brain.remove_source(source.source), 'document')}."

    with attempt(host):
        host.start_sync(f"Removing {_name(host, source)}", work)
