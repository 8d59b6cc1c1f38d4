"""Checks an agent's reply against all that its tools showed it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from haystack import Document, GeneratedAnswer, component
from haystack.dataclasses import ChatMessage, ChatRole, StreamingCallbackT, StreamingChunk

from brain_components.answering.citation_checker import CUT, CitationChecker
from brain_components.chat.evidence import Evidence
from brain_components.chat.schemas import SCHEMAS
from brain_components.events import ANSWER_TEXT
from brain_components.grounding.change_claims import UNFOUNDED, claims_a_change
from brain_components.grounding.checked_reply import CheckedReply
from brain_components.grounding.entailment import Entailment, EntailmentSettings
from brain_components.grounding.markers import without_citations
from brain_components.grounding.uncited_evidence import SAID, aside, quote_memory, statements
from brain_components.parameters import check_share

_MEMORY_SHARE = 0.6


@component
class TurnChecker:
    """Applies `CitationChecker` to the agent's last message, and drops a reply that claims to have changed something.

    What was really changed is reported from the record, never by the model. With `expects_facts` false, a reply that
    drew on no note is passed on without citations: as it is after a greeting, and otherwise with its claims marked.

    ```python
    TurnChecker().run(messages=agent_messages, desk=Evidence(query=question, passages=passages))["answer"].data
    ```
    """

    def __init__(self, min_share: float = 0.5, entailment: dict[str, Any] | None = None) -> None:
        check_share("min_share", min_share)
        self.min_share = min_share
        self.entailment = entailment
        self._settings = EntailmentSettings.of(entailment)

    @component.output_types(answer=GeneratedAnswer, notices=list[str], transcript=list[ChatMessage])
    def run(
        self,
        messages: list[ChatMessage],
        desk: Evidence,
        memory: list[Document] | None = None,
        said: list[Document] | None = None,
        expects_facts: bool = True,
    ) -> dict[str, Any]:
        """`said` is what the person has stated earlier. `transcript` is what the agent added in this turn."""
        start = max(n for n, message in enumerate(messages) if message.is_from(ChatRole.USER))
        transcript = messages[start + 1 :]
        replies = [message for message in transcript if message.is_from(ChatRole.ASSISTANT)]
        text = (transcript[-1].text if transcript else None) or ""
        meta = {"found": False, "model": replies[-1].meta.get("model") if replies else None, "usage": _usage(replies)}
        if claims_a_change(text, _evidence(desk)):
            answer = GeneratedAnswer(UNFOUNDED, desk.query, [], meta)
            if expects_facts and desk.quotes:
                return {"answer": desk.quotes, "notices": [UNFOUNDED], "transcript": transcript}
            return {"answer": answer, "transcript": transcript}
        results = [result for message in transcript for result in message.tool_call_results if not result.error]
        added = [aside(str(r.result), f"[{r.origin.tool_name}]") for r in results if r.origin.tool_name not in SCHEMAS]
        if text and not (expects_facts or desk.passages or added or (desk.quotes and desk.quotes.meta["found"])):
            cut = transcript[-1].meta.get("finish_reason") == "length"
            reply = without_citations(text).strip()
            if desk.was_searched:
                stated = [aside(statements(desk.query), SAID), *(memory or ()), *(said or ())]
                marked = CheckedReply(desk.query, [], self.min_share, stated)
                marked.feed(reply, complete=True)
                reply, meta = marked.text or reply, meta | {"unverified": marked.unverified}
            reply += f" {CUT}" if cut else ""
            return {
                "answer": GeneratedAnswer(reply, desk.query, [], meta | {"cut": cut, "unchecked": True}),
                "transcript": transcript,
            }
        quotes = desk.quotes if desk.quotes and desk.quotes.meta["found"] else None
        checked = CitationChecker(self.min_share, self.entailment).run(
            query=desk.query,
            # A caveat warns against counting from passages, which a model that listed the notes did not do.
            documents=[replace(p, meta=p.meta | {"caveat": ""}) for p in desk.passages]
            if desk.asides
            else desk.passages,
            replies=transcript[-1:] if text else [],
            quotes=quotes or quote_memory(desk.query, memory or [], _MEMORY_SHARE),
            memory=[*added, *desk.asides, *(memory or ()), *(said or ())],
        )
        checked["answer"].meta["usage"] = meta["usage"]
        if desk.refusal and not checked["answer"].meta["found"]:
            checked["answer"] = replace(checked["answer"], data=desk.refusal.data)
        if not text and not desk.is_done:
            stopped = "The model reached its limit of steps without answering. Put it another way."
            checked["notices"] = [*checked.get("notices", ()), stopped]
        return {**checked, "transcript": transcript}


@component
class TurnStream:
    """Makes an agent's `streaming_callback`, which hands on one checked sentence at a time.

    The sentences go to `on_text`, or else to whoever listens to `events.ANSWER_TEXT`. They are checked against `desk`,
    or against the `evidence` in a chunk's meta, which includes what the agent's tools have found since.

    ```python
    agent.run(messages, TurnStream().run(desk=evidence, on_text=print)["streaming_callback"])
    ```
    """

    def __init__(self, min_share: float = 0.5, entailment: dict[str, Any] | None = None) -> None:
        check_share("min_share", min_share)
        self.min_share = min_share
        self.entailment = entailment
        self._settings = EntailmentSettings.of(entailment)

    @component.output_types(streaming_callback=StreamingCallbackT | None)
    def run(
        self, desk: Evidence, memory: list[Document] | None = None, on_text: Callable[[str], None] | None = None
    ) -> dict[str, Any]:
        on_text = on_text or ANSWER_TEXT.get()
        entailment = Entailment(self._settings) if self._settings else None
        reply: CheckedReply | None = None
        shown = ""

        def receive(chunk: StreamingChunk) -> None:
            nonlocal reply, shown
            if chunk.tool_call_result:
                reply = None
            if not chunk.content or not on_text:
                return
            seen: Evidence = chunk.meta.get("evidence", desk)
            asides = [*seen.asides, *(memory or ())]
            reply = reply or CheckedReply(seen.query, [*seen.passages], self.min_share, asides, entailment)
            reply.feed(chunk.content)
            text = reply.opening + reply.text
            is_new = reply.safe_to_show and text.startswith(shown) and text != shown
            if is_new and not claims_a_change(reply.text, _evidence(seen)) and '"arguments"' not in reply.text:
                on_text(text[len(shown) :])
                shown = text

        return {"streaming_callback": receive if on_text else None}


def _evidence(desk: Evidence) -> str:
    return "\n".join(passage.content or "" for passage in desk.passages)


def _usage(replies: list[ChatMessage]) -> dict[str, int] | None:
    counts = [reply.meta["usage"] for reply in replies if reply.meta.get("usage")]
    names = ("prompt_tokens", "completion_tokens")
    return {name: sum(count.get(name) or 0 for count in counts) for name in names} if counts else None
