"""Starts a chat turn from what the conversation so far has left."""

import os
from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ChatMessage

from brain.chat.follow_ups import is_about_the_conversation, picked_number
from brain.chat.turn_state import TurnState
from brain.errors import UsageError
from brain.results import Turn
from brain.search.selection import split_filters
from brain_components.grounding.confidence import without_doubt
from brain_components.grounding.markers import without_citations
from brain_components.grounding.uncited_evidence import SAID, aside, statements


@component
class ChatHistory:
    """Puts out the new `turn`, the `earlier` turns as messages for a model, and what the person has `said` in them.

    ```python
    ChatHistory().run(query="and a service?", earlier=Brain().conversations.turns("last"))["history"]
    ```
    """

    @component.output_types(turn=TurnState, history=list[ChatMessage], said=list[Document])
    def run(
        self,
        query: str,
        earlier: list[Turn] | None = None,
        previous_state: dict[str, Any] | None = None,
        conversation: str = "",
        filters: dict[str, Any] | None = None,
        image: str | None = None,
        use_model: bool = True,
        use_memory: bool = True,
        graph: str | None = None,
        read_only: bool = False,
    ) -> dict[str, Any]:
        """`previous_state` is what `TurnState.for_next_turn` gave. Without it, the last question is the subject."""
        chosen, native = split_filters(filters)
        if native:
            raise UsageError("The filters of a chat are those of brain.Filters, such as {'tags': ['van']}.")
        earlier = earlier or []
        if previous_state is None:
            previous_state = {"subject": earlier[-1].question} if earlier else {}
        changes = [change for turn in reversed(earlier) for change in reversed(turn.changes)]
        notes = (change.path for change in changes if change.action in ("add", "update"))
        turn = TurnState(
            query=query,
            message=query,
            conversation=conversation or (earlier[-1].conversation if earlier else os.urandom(4).hex()),
            filters=chosen,
            use_model=use_model,
            use_memory=use_memory,
            image=image,
            graph=graph,
            read_only=read_only,
            previous=previous_state,
            subject=str(previous_state.get("subject") or ""),
            subject_focus=str(previous_state.get("focus") or ""),
            last_citations=earlier[-1].citations if earlier else [],
            listed_citations=next((one.citations for one in reversed(earlier) if not picked_number(one.question)), []),
            earlier_changes=[change.id for change in changes],
            last_note=next((path for path in notes if path and Path(path).is_file()), None),
        )
        return {"turn": turn, "history": _as_messages(earlier), "said": _own_words(earlier, query)}


def _as_messages(turns: list[Turn]) -> list[ChatMessage]:
    """Each turn as the person saw it. Citation numbers go, since each turn numbers its own passages, and so does
    the line of doubt, which a small model would copy.
    """
    messages = []
    for turn in turns:
        if turn.changes:
            # Given "Saved the note" as its own words, a small model says that again, whatever it is asked.
            record = " ".join(change.outcome for change in turn.changes)
            meta = {"optional": all(change.action != "tool" for change in turn.changes)}
            messages += [
                ChatMessage.from_user(f"For the record: {record}", meta),
                ChatMessage.from_assistant("OK.", meta),
            ]
        else:
            reply = without_citations(without_doubt(turn.answer))
            messages += [ChatMessage.from_user(turn.question), ChatMessage.from_assistant(reply)]
    return messages


def _own_words(turns: list[Turn], message: str) -> list[Document]:
    """What the person has stated. What they dictated for a note counts only as that note."""
    if is_about_the_conversation(message):
        return [aside(f"You asked, said or told me: {turn.question}", SAID) for turn in turns if not turn.changes]
    said = (statements(turn.question) for turn in turns if not turn.changes and not turn.citations)
    return [aside(text, SAID) for text in said if text]
