"""Has a language model write a summary of more text than its window holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from haystack import Document, GeneratedAnswer, component, default_to_dict
from haystack.core.serialization import component_to_dict
from haystack.dataclasses import ChatMessage

from brain_components.answering.prompt_fitter import for_model
from brain_components.errors import GeneratorError
from brain_components.events import PARTS_READ
from brain_components.grounding.checked_reply import UNVERIFIED, CheckedReply
from brain_components.grounding.confidence import WITHOUT_MODELS
from brain_components.grounding.entailment import Entailment, EntailmentSettings
from brain_components.grounding.markers import without_citations
from brain_components.grounding.statements import prose
from brain_components.llm.reply_stream import sentences, visible
from brain_components.llm.window import message_tokens, prompt_budget
from brain_components.parameters import check_count, check_share, check_texts
from brain_components.summaries.extractive import choose
from brain_components.summaries.passages import note_label, sentences_of
from brain_components.text.keywords import content_words
from brain_components.text.plain import without_links
from brain_components.text.tokens import cut_to_tokens, estimate_tokens

_INSTRUCTIONS = "Summarise the notes in a few short sentences, each ending with the number of its note, like [1]."
_LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_LABEL_TOKENS = 48
# A line of so few words, with no full stop, is a heading.
_HEADING_WORDS = 4
_MOST_NOTES_EACH = 12


@dataclass(frozen=True)
class _Point:
    """A sentence of the summary, or a passage that is yet to be summarised."""

    text: str
    #: The passages that back it, each with its `quote`. Empty if none does.
    sources: tuple[Document, ...]


@dataclass
class _Run:
    entailment: Entailment | None
    done: int = 0
    total: int = 0
    model: str | None = None
    dropped: int = 0
    usage: dict[str, int] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


@component
class SummaryWriter:
    """Maps and reduces: the model sums up each part that fits its window, and then those summaries.

    Every sentence is checked against the passages, as in any answer. One that they do not back is dropped on the way,
    and marked at the end. A part of which nothing is left is quoted instead. Without a model, or if it fails, `quotes`
    is the answer.

    In YAML, leave `chat_generator` null and `brain` puts in the `model` of the ask graph, with its swaps.

    ```python
    SummaryWriter(OllamaGenerator()).run(documents=passages, quotes=extractive)["answer"].data
    ```
    """

    def __init__(
        self,
        chat_generator: Any = None,
        instructions: str = _INSTRUCTIONS,
        template: str = "Notes:\n\n{}\n\nSummarise these notes.",
        context_window: int = 4096,
        answer_tokens: int = 400,
        part_tokens: int = 2400,
        max_parts: int = 30,
        entailment: dict[str, Any] | None = None,
        min_share: float = 0.5,
        keep_quotes: bool = False,
        example: list[str] | None = None,
        max_sentences: int = 8,
    ) -> None:
        """A text of more than `max_parts` times `part_tokens` is quoted. With `keep_quotes`, the quotes follow what
        the model wrote, and `documents` must be their citations.

        `example` is a prompt and its ideal reply. Of a longer reply, `max_sentences` are kept.
        """
        self.chat_generator = chat_generator
        self.instructions = instructions
        self.template = template
        if not isinstance(template, str) or "{}" not in template:
            raise ValueError("template must be a text with {} in it, for the notes.")
        self.context_window = context_window
        self.answer_tokens = answer_tokens
        self.part_tokens = part_tokens
        self.max_parts = max_parts
        self.entailment = entailment
        self.min_share = min_share
        self.keep_quotes = keep_quotes
        self.example = example
        self.max_sentences = max_sentences
        check_count("answer_tokens", answer_tokens)
        check_count("context_window", context_window, answer_tokens + 512)
        check_count("part_tokens", part_tokens, 256)
        check_count("max_parts", max_parts)
        check_count("max_sentences", max_sentences)
        check_texts("example", example or [])
        if len(example or "..") != 2:
            raise ValueError("example must be a prompt followed by its reply.")
        check_share("min_share", min_share)
        self._settings = EntailmentSettings.of(entailment)

    def to_dict(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        generator = component_to_dict(self.chat_generator, "chat_generator") if self.chat_generator else None
        return default_to_dict(self, **own | {"chat_generator": generator})

    def close(self) -> None:
        getattr(self.chat_generator, "close", lambda: None)()

    @component.output_types(answer=GeneratedAnswer, notices=list[str])
    def run(self, documents: list[Document], quotes: GeneratedAnswer, use_model: bool = True) -> dict[str, Any]:
        if not use_model or self.chat_generator is None or not quotes.documents:
            return {"answer": quotes}
        texts = (one.meta["quote"] if self.keep_quotes else one.content or "" for one in documents)
        parts = self._parts([_Point(text, (one,)) for text, one in zip(texts, documents, strict=True)])
        if len(parts) > self.max_parts:
            notice = (
                f"The model would need {len(parts):,} steps for this, and {self.max_parts:,} is the most, so it is "
                "quoted. Narrow the subject, or raise max_parts with `brain pipelines edit summarize`."
            )
            return {"answer": quotes, "notices": [notice]}
        run = _Run(Entailment(self._settings) if self._settings else None)
        try:
            getattr(self.chat_generator, "warm_up", lambda: None)()
            points = self._summary(parts, run)
        except GeneratorError as error:
            return {"answer": quotes, "notices": [str(error)]}
        if run.entailment and run.entailment.failure:
            run.notices.append(f"{run.entailment.failure} {WITHOUT_MODELS}")
        if not _is_backed(points):
            return {"answer": quotes, "notices": [*run.notices, "Your notes do not back what the model wrote."]}
        return {"answer": self._answer(points, quotes, run), "notices": run.notices}

    def _summary(self, parts: list[list[_Point]], run: _Run) -> list[_Point]:
        backed: list[_Point] = []
        while len(parts) > 1:
            run.total = run.done + len(parts) + 1
            summaries = [self._backed(part, run) for part in parts]
            backed = [point for points in summaries for point in points]
            if len(shorter := self._parts(backed)) >= len(parts):
                return backed
            parts = shorter
        run.total = run.done + 1
        written = self._written(parts[0], run)
        if not _is_backed(written):
            return backed
        return written if self.keep_quotes else _completed(written, parts[0], is_summary=bool(backed))

    def _backed(self, part: list[_Point], run: _Run) -> list[_Point]:
        written = self._written(part, run)
        backed = [point for point in written if point.sources]
        run.dropped += len(written) - len(backed)
        return _completed(backed, part, is_summary=False)

    def _written(self, part: list[_Point], run: _Run) -> list[_Point]:
        report = PARTS_READ.get() or (lambda *_: None)
        report(run.done, run.total)
        passages = _passages(part)
        numbers = {passage.id: n for n, passage in enumerate(passages, 1)}
        notes = "\n\n".join(f"[{numbers[point.sources[0].id]}] {_shown(point)}" for point in part)
        result = self.chat_generator.run(messages=self._messages(cut_to_tokens(notes, self._room())))
        if not result["replies"]:
            raise GeneratorError(" ".join(result.get("notices") or ["The model gave no reply."]))
        reply = result["replies"][0]
        run.done, run.model = run.done + 1, reply.meta.get("model")
        run.notices += result.get("notices", ())
        for name, count in (reply.meta.get("usage") or {}).items():
            run.usage |= {name: run.usage.get(name, 0) + count} if isinstance(count, int) else {}
        said = [text for text, _ in sentences(visible(reply.text or "", complete=True), 0, complete=True)]
        said = said[:-1] if reply.meta.get("finish_reason") == "length" else said
        checked = CheckedReply("", passages, self.min_share, entailment=run.entailment)
        points = [
            self._checked(_LIST_MARK.sub("", text, count=1) if _LIST_MARK.match(text) else text, checked)
            for text in dict.fromkeys(said)
        ]
        report(run.done, run.total)
        # A small model may copy its notes, and their titles with them.
        titles = [content_words(_label(passage)) for passage in passages]
        kept = [
            *{
                one.text: one for one in points if one and not any(content_words(one.text) <= own for own in titles)
            }.values()
        ]
        return (
            [kept[n * len(kept) // self.max_sentences] for n in range(self.max_sentences)]
            if len(kept) > self.max_sentences
            else kept
        )

    @staticmethod
    def _checked(sentence: str, checked: CheckedReply) -> _Point | None:
        bare = without_citations(sentence).strip(" *#")
        if len(bare.split()) <= _HEADING_WORDS and bare[-1:].isalpha() and bare.isascii():
            return None
        text, sources = checked.alone(sentence)
        if not sources and UNVERIFIED not in text:
            return None
        return _Point(prose(without_citations(text).replace(UNVERIFIED, "")), tuple(sources))

    def _messages(self, notes: str) -> list[ChatMessage]:
        example = (
            [ChatMessage.from_user(self.example[0]), ChatMessage.from_assistant(self.example[1])]
            if self.example
            else []
        )
        return [
            ChatMessage.from_system(self.instructions),
            *example,
            ChatMessage.from_user(self.template.replace("{}", notes)),
        ]

    def _room(self) -> int:
        given = (getattr(self.chat_generator, "generation_kwargs", None) or {}).get("num_ctx")
        budget = prompt_budget(min(self.context_window, given or self.context_window), self.answer_tokens)
        return budget - message_tokens(self._messages(""))

    def _parts(self, points: Sequence[_Point]) -> list[list[_Point]]:
        """In order, and of about the same size."""
        sizes = [estimate_tokens(_shown(point)) + 6 for point in points]
        most = min(self.part_tokens, self._room())
        target = min(most, 1.1 * sum(sizes) / -(-sum(sizes) // most))
        parts: list[list[_Point]] = [[]]
        filled = 0
        for point, size in zip(points, sizes, strict=True):
            if parts[-1] and (filled + size > most or filled >= target):
                parts.append([])
                filled = 0
            parts[-1].append(point)
            filled += size
        return parts

    def _cite(self, source: Document, citations: list[Document]) -> int:
        """Its number. It is added to `citations` unless one of them has its words already."""
        quote = source.meta["quote"]
        for n, one in enumerate(citations, 1):
            if one.id == source.id and (
                quote in one.meta["quote"] or (self.keep_quotes and one.meta["quote"] in quote)
            ):
                return n
        citations.append(replace(source, meta=source.meta | {"n": len(citations) + 1}))
        return len(citations)

    def _answer(self, points: list[_Point], quotes: GeneratedAnswer, run: _Run) -> GeneratedAnswer:
        citations = [*quotes.documents] if self.keep_quotes else []
        lines = []
        for point in points:
            marks = [f"[{self._cite(source, citations)}]" for source in point.sources]
            side = f"{note_label(point.sources[0])}: " if self.keep_quotes and point.sources else ""
            lines.append(f"- {side}{point.text} {''.join(dict.fromkeys(marks)) or UNVERIFIED}")
        opening = quotes.meta.get("opening", "")
        rest = quotes.data.removeprefix(opening).strip() if self.keep_quotes else ""
        if unverified := sum(not point.sources for point in points):
            run.notices.append(f"What is marked {UNVERIFIED} was not found in your notes.")
        if run.dropped:
            run.notices.append(
                f"Sentences of the model's that your notes do not back, and were left out: {run.dropped:,}."
            )
        meta = quotes.meta | {"model": run.model, "usage": run.usage or None, "unverified": unverified}
        meta["confidence"] = "low" if unverified else "high"
        return GeneratedAnswer("\n\n".join(filter(None, [opening, "\n".join(lines), rest])), "", citations, meta)


def _passages(points: Sequence[_Point]) -> list[Document]:
    return [*{source.id: source for point in points for source in point.sources}.values()]


def _label(passage: Document) -> str:
    label = cut_to_tokens(for_model(str(passage.meta.get("context") or passage.meta.get("title") or "")), _LABEL_TOKENS)
    return f"{label} ({day})" if (day := passage.meta.get("date")) else label


def _shown(point: _Point) -> str:
    return f"{_label(point.sources[0])}\n{for_model(without_links(point.text))}"


def _is_backed(points: Sequence[_Point]) -> bool:
    return 2 * sum(bool(point.sources) for point in points) >= max(1, len(points))


def _completed(written: list[_Point], given: list[_Point], is_summary: bool) -> list[_Point]:
    """A small model often sums up only its first notes. Each note that it passed over gets a sentence of its own, or
    each third, if there are many notes or just one.
    """
    places = {source.id: n for n, point in enumerate(given) for source in point.sources}
    points = [*written]
    notes = [[*own] for _, own in groupby(given, lambda point: point.sources[0].meta.get("document_id"))]
    thirds = [given[n * len(given) // 3 : (n + 1) * len(given) // 3] for n in range(3)]
    for own in notes if 3 <= len(notes) <= _MOST_NOTES_EACH else thirds:
        if own and {one.id for one in _passages(own)}.isdisjoint(one.id for one in _passages(written)):
            quoted = () if is_summary else choose(sentences_of(_passages(own)), 1)
            points += [_Point(one.shown, (one.citation(0),)) for one in quoted] or own[:is_summary]
    if len(points) == len(written):
        return written
    return sorted(points, key=lambda point: places[point.sources[0].id] if point.sources else len(given))
