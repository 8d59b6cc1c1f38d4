"""Finds what the notes say about a chat message."""

import re
from copy import deepcopy
from dataclasses import replace
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain.catalog import Catalog
from brain.chat.follow_ups import is_elliptical
from brain.chat.intents import chosen_number
from brain.chat.read_tools import NOTHING, ReadTools
from brain.chat.turn_state import TurnState
from brain.components.access import open_brain, settings_of
from brain.components.nested import NestedGraph
from brain.options import Filters
from brain.pipelines.definition import class_name
from brain.results import ToolRun
from brain.search.running import answer_of, run_searching
from brain_components.answering.injection_filter import InjectionFilter
from brain_components.events import NOTICE, listening


@component
class EvidenceFinder(NestedGraph):
    """Runs the ask graph up to its model, before the chat's model is asked.

    A small model often would not search by itself, and this saves a large one a step. The turn comes out as `settled`
    if no model is to see it: when a route has answered it, or when there is none. Otherwise `found` has the
    numbered passages.

    ```python
    EvidenceFinder(pipeline=ask_graph, brain={"home": home}).run(turn=turn)["found"]
    ```
    """

    def __init__(
        self, name: str = "ask", pipeline: dict[str, Any] | None = None, brain: dict[str, str | None] | None = None
    ) -> None:
        NestedGraph.__init__(self, name, pipeline, brain)

    @component.output_types(turn=TurnState, message=str, found=str, settled=TurnState)
    def run(self, turn: TurnState, stop_if_changed: bool = False) -> dict[str, Any]:
        intent, found = turn.intent, ""
        with open_brain(self.brain) as (_, catalog):
            if not intent.is_change and not intent.is_greeting:
                found = self._look_up(turn, catalog, stop_if_changed)
            elif not intent.is_greeting and not (intent.action and intent.action.tool == "add_note"):
                # "Change a tyre" may turn out to be a search. The model is not shown the results.
                turn.as_search = deepcopy(turn)
                with listening(NOTICE, None):
                    self._look_up(turn.as_search, catalog, stop_if_changed)
                if turn.as_search.answer and not intent.action:
                    turn = turn.as_search
        if turn.answer or not turn.use_model:
            return {"settled": turn}
        return {"turn": turn, "message": turn.message, "found": found}

    def tools(self, turn: TurnState, catalog: Catalog, **inputs: Any) -> ReadTools:
        """The tools that read, with this graph behind their search. `inputs` are further inputs of its runs."""

        def search(query: str, filters: Filters, focus: str) -> tuple[list[Document], GeneratedAnswer]:
            given: dict[str, Any] = {"query": query, "focus": focus, "filters": filters.to_dict() if filters else None}
            given = {"use_memory": False, **inputs, **given, "use_model": False}
            nodes = self.graph.definition.components
            searches = [name for name, spec in nodes.items() if class_name(spec) == "SearchGraph"]
            outputs = run_searching(self.graph, given, catalog, turn.notice, searches)
            for output in outputs.by_component.values():
                for text in output.get("notices", ()):
                    # The chat graph has a budget of its own for memory, and reports on that.
                    if "MEMORY.md" not in text:
                        turn.notice(text)
            answer, passages = answer_of(self.graph, outputs), outputs.gather("excerpts")
            if answer.meta.get("routed") or (searches and outputs.by_component.keys().isdisjoint(searches)):
                answer = replace(answer, meta={"found": True, **answer.meta, "routed": True})
                turn.answer = answer if "typed" in inputs else turn.answer
            elif answer.meta.get("found") and not answer.documents and not passages:
                turn.recalled = answer
            elif not answer.meta.get("found") and "typed" in inputs:
                turn.refusal = answer
            return passages, answer

        is_unfiltered = any(
            isinstance(node, InjectionFilter) and not node.enabled for _, node in self.graph.pipeline.walk()
        )
        return ReadTools(turn, catalog, settings_of(self.brain).home / "notes", search, keep_orders=is_unfiltered)

    def _look_up(self, turn: TurnState, catalog: Catalog, stop_if_changed: bool) -> str:
        follow_up = turn.message if turn.follows and not is_elliptical(turn.message) else ""
        inputs: dict[str, Any] = {"typed": _with_choice(turn), "follow_up": follow_up, "use_memory": turn.use_memory}
        inputs |= {"write_summaries": turn.use_model, "recent": [*dict.fromkeys(one.id for one in turn.last_citations)]}
        inputs["points_back"] = turn.points_back
        tools = self.tools(turn, catalog, **inputs, stop_if_changed=stop_if_changed)
        found = tools.search(turn.query, turn.focus)
        if turn.answer and (computed := turn.answer.meta.get("computed")):
            turn.runs.append(ToolRun("list_notes", {"query": computed["query"]}, found, by_model=False))
            return found
        turn.runs.append(ToolRun("search_notes", {"query": turn.query}, found, by_model=False))
        if follow_up:
            tools.carry(turn.last_citations)
        return "" if found == NOTHING else found


def _with_choice(turn: TurnState) -> str:
    """After a list of what a name could mean, "the second one" or a folder and name asks for that one's summary."""
    if candidates := turn.previous.get("candidates"):
        number = chosen_number(turn.message)
        if number and number <= len(candidates):
            return f"Summarise {candidates[number - 1]}"
        if re.fullmatch(r"\S+/\S.*|[0-9a-f.]{16,}", turn.message):
            return f"Summarise {turn.message}"
    return turn.message
