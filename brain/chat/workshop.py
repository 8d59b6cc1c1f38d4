"""The parts of a brain that a conversation works with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from brain.catalog import Catalog
from brain.events import OnNotice
from brain.notes.changes import Changes
from brain.notes.memory import Memory
from brain.notes.own_notes import Notes
from brain.notes.publishing import publish
from brain.options import Filters
from brain.pipelines.library import GraphLibrary
from brain.results import FullNote
from brain.search.searcher import Searcher
from brain.settings import Settings


@dataclass(frozen=True)
class Workshop:
    catalog: Callable[[], Catalog]
    graphs: GraphLibrary
    notes: Notes
    memory: Memory
    changes: Changes
    #: Takes the filters, the name of an ask or search graph, and where notices go.
    searcher: Callable[[Filters, str | None, OnNotice], Searcher]
    read_live: Callable[[str], FullNote]
    notice: OnNotice

    @classmethod
    def assemble(
        cls,
        settings: Settings,
        catalog: Callable[[], Catalog],
        graphs: GraphLibrary,
        searcher: Callable[[Filters, str | None, OnNotice], Searcher],
        read_live: Callable[[str], FullNote],
        notice: OnNotice,
    ) -> "Workshop":
        def run_tool(call: dict[str, Any]) -> str:
            from brain.chat.agent_run import run_approved

            return run_approved(graphs, call)

        def ask_model(prompt: str) -> str | None:
            from brain.chat.agent_run import complete

            return complete(graphs, prompt, notice)

        changes = Changes(
            settings.home, catalog, lambda file: publish(file, settings, catalog(), graphs, notice), run_tool
        )
        notes, memory = Notes(settings, catalog, changes, notice), Memory(settings, changes, ask_model)
        return cls(catalog, graphs, notes, memory, changes, searcher, read_live, notice)
