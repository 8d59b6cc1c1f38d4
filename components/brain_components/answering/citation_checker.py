"""Checks a model's citations in code. Neither citing nor refusing can be left to a small model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from haystack import Document, GeneratedAnswer, component
from haystack.dataclasses import ChatMessage, StreamingChunk

from brain_components.answering.relevance_gate import not_found
from brain_components.events import ANSWER_TEXT
from brain_components.grounding.checked_reply import UNVERIFIED, CheckedReply
from brain_components.grounding.confidence import QUOTED, WITHOUT_MODELS, doubt, doubting
from brain_components.grounding.entailment import Entailment, EntailmentSettings
from brain_components.grounding.prompt_injection import orders
from brain_components.parameters import check_share
from brain_components.text.keywords import content_words

CUT = "[cut off at the model's length limit]"
#: What stands between a reply that nothing backs and the quotes that follow it.
DENIAL = "\n\nYour notes do not back that"
NOT_BACKED = f"{DENIAL}. They say:\n\n"
_RAISE_LIMIT = (
    "The answer reached the model's length limit. Raise num_predict, or max_tokens for a server other than Ollama, "
    "with `brain pipelines edit ask`."
)
_TRANSLATED = "The answer is in another language than its note, so only its figures were checked. Open the citation."


@component
class CitationChecker:
    """Compares each sentence of a reply with the passages that were in the prompt.

    A sentence that the passages back gets their citations, whatever the model wrote. Any other loses its citations
    and is marked `[unverified]`. Its figures, names, links and commands must be in the source. With `entailment`, a
    model then tests whether it follows from the few sentences that it cites; without, enough of its words must match.

    The answer has the `confidence` of its passages, or "low" if part of it is unverified. A model that finds no answer
    in passages that a `ConfidenceJudge` let through does not hide them.

    A sentence that only `memory` backs is marked as coming from there, and cites nothing.

    `quotes` is an answer made without a model. It is passed on when there is no reply, and added when nothing in the
    reply is backed. `computed`, such as a count, needs no check. A `caveat` in a cited passage's meta ends the answer.

    ```python
    reply = ChatMessage.from_assistant("Four tyres cost 640 euros [9].")
    CitationChecker().run(query="What do tyres cost?", documents=passages, replies=[reply])["answer"].data
    # 'Four tyres cost 640 euros. [1]'
    ```
    """

    def __init__(self, min_share: float = 0.5, entailment: dict[str, Any] | None = None) -> None:
        """`entailment` has the fields of `EntailmentSettings`. Where no model checks a sentence, its sources must hold
        `min_share` of its words.
        """
        check_share("min_share", min_share)
        self.min_share = min_share
        self.entailment = entailment
        self._settings = EntailmentSettings.of(entailment)

    @component.output_types(answer=GeneratedAnswer, notices=list[str])
    def run(
        self,
        query: str,
        documents: list[Document] | None = None,
        replies: list[ChatMessage] | None = None,
        quotes: GeneratedAnswer | None = None,
        memory: list[Document] | None = None,
        computed: GeneratedAnswer | None = None,
    ) -> dict[str, Any]:
        if computed or documents is None:
            return {"answer": computed} if computed else {}
        checked = self._check(query, documents, replies or [], quotes, memory or [])
        answer: GeneratedAnswer = checked["answer"]
        caveats = dict.fromkeys(passage.meta.get("caveat", "") for passage in answer.documents)
        text = "\n\n".join([answer.data, *(caveat for caveat in caveats if caveat not in answer.data)])
        return checked | {"answer": replace(answer, data=text)}

    def _check(
        self,
        query: str,
        documents: list[Document],
        replies: list[ChatMessage],
        quotes: GeneratedAnswer | None,
        memory: list[Document],
    ) -> dict[str, Any]:
        if not replies:
            return {"answer": quotes or not_found(query)}
        entailment = Entailment(self._settings) if self._settings else None
        reply = CheckedReply(query, documents, self.min_share, memory, entailment)
        reply.feed(replies[0].text or "", complete=True)
        cut = replies[0].meta.get("finish_reason") == "length"
        meta = {
            "found": bool(reply.citations or reply.marked),
            "confidence": reply.confidence,
            "model": replies[0].meta.get("model"),
            "cut": cut,
            "unverified": reply.unverified,
            "removed_citations": reply.removed_markers,
            "usage": replies[0].meta.get("usage"),
        }
        notices = [_RAISE_LIMIT] if cut else []
        if entailment and entailment.failure:
            notices.append(f"{entailment.failure} {WITHOUT_MODELS}")
        if not reply.text:
            return {"answer": quotes or not_found(query), "notices": [*notices, "The model wrote no answer."]}
        text = f"{reply.text} {CUT}" if cut else reply.text
        if reply.citations or reply.marked:
            if reply.unverified:
                notices.append(f"What is marked {UNVERIFIED} was not found in your notes.")
            if reply.translated:
                notices.append(_TRANSLATED)
            short = quotes.meta.get("short_answer") if quotes and reply.confidence == "high" else None
            meta["short_answer"] = short if short and content_words(short) <= content_words(text) else None
            return {"answer": GeneratedAnswer(reply.opening + text, query, reply.citations, meta), "notices": notices}
        # The model is not shown an order, so it cannot answer a question about one, such as a saved prompt.
        if quotes and quotes.meta.get("found") and (not quotes.documents or (reply.refused and orders(quotes.data))):
            return {"answer": quotes, "notices": notices}
        is_judged = quotes is not None and any("confidence" in passage.meta for passage in quotes.documents)
        if not quotes or not quotes.documents or (reply.refused and not is_judged):
            return {"answer": replace(not_found(query), meta=meta), "notices": notices}
        if not (reply.refused or reply.unverified):
            # A bare "No" makes no claim that could be checked, so the notes speak for themselves.
            return {"answer": replace(quotes, meta=meta | quotes.meta), "notices": notices}
        bare = quotes.data.removeprefix(quotes.meta.get("opening", ""))
        if reply.refused:
            text = doubting(quotes.documents) + bare
        else:
            text += (f"{DENIAL}, and may not say. {QUOTED}\n\n" if doubt(quotes.documents) else NOT_BACKED) + bare
        meta |= {"found": True, "confidence": "low"}
        return {"answer": GeneratedAnswer(text, query, quotes.documents, meta), "notices": notices}


@component
class CitationStream:
    """Makes a generator's `streaming_callback`, which hands on one checked sentence at a time.

    The sentences go to `on_text`, or else to whoever listens to `events.ANSWER_TEXT`.

    A printed citation cannot be taken back, so nothing unchecked is passed on. What is passed on is the
    beginning of the answer of a `CitationChecker` with the same parameters; the caller shows the rest at the end.

    ```python
    callback = CitationStream().run(query=question, documents=passages, on_text=print)["streaming_callback"]
    generator.run(messages=prompt, streaming_callback=callback)
    ```
    """

    def __init__(self, min_share: float = 0.5, entailment: dict[str, Any] | None = None) -> None:
        check_share("min_share", min_share)
        self.min_share = min_share
        self.entailment = entailment
        self._settings = EntailmentSettings.of(entailment)

    @component.output_types(streaming_callback=Callable[[StreamingChunk], None])
    def run(
        self,
        query: str,
        documents: list[Document],
        on_text: Callable[[str], None] | None = None,
        memory: list[Document] | None = None,
    ) -> dict[str, Any]:
        on_text = on_text or ANSWER_TEXT.get()
        if on_text is None or not documents:
            return {}
        entailment = Entailment(self._settings) if self._settings else None
        reply = CheckedReply(query, documents, self.min_share, memory or (), entailment)
        shown = ""

        def receive(chunk: StreamingChunk) -> None:
            nonlocal shown
            reply.feed(chunk.content)
            if reply.safe_to_show and (text := reply.opening + reply.text).startswith(shown) and text != shown:
                on_text(text[len(shown) :])
                shown = text

        return {"streaming_callback": receive}
