"""What a turn takes over from the turns before it."""

from collections.abc import Sequence

from haystack import Document
from haystack.dataclasses import ChatMessage

from brain.catalog import Catalog
from brain.results import Turn
from brain_components.grounding.markers import replace_markers
from brain_components.grounding.uncited_evidence import aside, statements

_SAID = "[this conversation]"


def as_messages(turns: Sequence[Turn], *, with_changes: bool) -> list[ChatMessage]:
    """Each turn as the person saw it. Citation numbers go, since each turn numbers its own passages."""
    messages = []
    for turn in turns:
        if not turn.changes:
            reply = replace_markers(turn.answer, lambda _: "")
            messages += [ChatMessage.from_user(turn.question), ChatMessage.from_assistant(reply)]
        elif with_changes or any(change.action == "tool" for change in turn.changes):
            # Given "Saved the note" as its own words, a small model says that again, whatever it is asked.
            record = " ".join(change.outcome for change in turn.changes)
            messages += [ChatMessage.from_user(f"For the record: {record}"), ChatMessage.from_assistant("OK.")]
    return messages


def own_words(turns: Sequence[Turn], *, with_questions: bool) -> list[Document]:
    """What the person has stated. What they dictated for a note counts only as that note."""
    if with_questions:
        return [aside(f"You asked, said or told me: {turn.question}", _SAID) for turn in turns if not turn.changes]
    said = (statements(turn.question) for turn in turns if not turn.changes and not turn.citations)
    return [aside(text, _SAID) for text in said if text]


def cited_passages(catalog: Catalog, turn: Turn) -> list[Document]:
    """Those behind an answer that their documents still hold."""
    entries = catalog.documents.get([citation.id for citation in turn.citations], with_text=True)
    passages = []
    for one in turn.citations:
        if one.id in entries and one.text in entries[one.id].text:
            meta = {"document_id": one.id, "title": one.title, "heading": one.heading, "page": one.page}
            passages.append(Document(content=one.text, meta=meta, score=one.score))
    return passages
