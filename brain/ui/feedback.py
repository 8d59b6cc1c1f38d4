"""How what happened is told: errors, the brain's notices, and what a callback has to say."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from brain import BrainError
from brain.errors import explained
from brain.ui.host import Host
from brain.ui.text import Tone, show


def tell(text: str, tone: Tone) -> None:
    """Keep a message for `show_told`, since a callback runs before the page is drawn."""
    st.session_state.setdefault("told", []).append((text, tone))


def show_told() -> None:
    with st.container():
        for text, tone in st.session_state.pop("told", []):
            show(text, tone)


@contextmanager
def attempt(host: Host) -> Iterator[None]:
    """Tells the notices of the block, and the error that ends it."""
    with host.notices.collect() as notices:
        try:
            yield
        except (BrainError, OSError) as error:
            tell(explained(error), "error")
    for notice in notices:
        tell(notice, "note")
