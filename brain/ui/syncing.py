"""How a sync is going, and how it went."""

from collections.abc import Sequence

import streamlit as st

from brain import IndexReport, Problem
from brain.ui.host import Host
from brain.ui.text import block, counted, escaped, show

_MOST_PROBLEMS = 500


def draw_progress(host: Host) -> None:
    if host.is_syncing:
        _draw_bar(host)


@st.fragment(run_every=0.7)
def _draw_bar(host: Host) -> None:
    if not (host.sync and host.is_syncing):
        st.rerun()
    progress = host.sync.progress
    show(f"{host.sync.title}. {progress or 'Starting'} …", "faint")
    st.progress(min(1.0, progress.done / progress.total) if progress and progress.total else 0.0)
    for notice in host.sync.notices[-3:]:
        show(notice, "note")


def draw_outcome(host: Host, problems_at: str = "under Sources") -> None:
    with st.container():
        if host.sync is None or host.is_syncing:
            return
        if isinstance(report := host.sync.outcome, IndexReport):
            counts = [f"{getattr(report, name):,} {name}" for name in ("added", "updated", "removed", "unchanged")]
            lost = {"failed": report.failed, "skipped": report.skipped}
            counts += [f"{len(items):,} {name}" for name, items in lost.items() if items]
            why = f" The reasons are {problems_at}." if any(lost.values()) else ""
            show(f"Synced: {', '.join(counts)}.{why}", "warning" if report.failed else "good")
        else:
            show(host.sync.error or report, "error" if host.sync.error else "good")
        for notice in host.sync.notices:
            show(notice, "note")


def draw_problems(problems: Sequence[Problem], what: str, *, is_open: bool) -> None:
    if not problems:
        return
    with st.expander(f"{counted(len(problems), 'item')} {what}", expanded=is_open):
        shown = problems[:_MOST_PROBLEMS]
        block("".join(f"<p><b>{escaped(one.source)}</b><br>{escaped(one.reason)}</p>" for one in shown), "document")
        if len(problems) > len(shown):
            st.caption("`brain status --all` lists the rest.")
