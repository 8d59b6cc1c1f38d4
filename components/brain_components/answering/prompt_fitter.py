"""Builds a prompt that fits the model's window."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

from haystack import Document, component
from haystack.components.builders.prompt_builder import PromptBuilder
from haystack.dataclasses import ChatMessage

from brain_components.grounding.excerpts import Excerpt, best_excerpt, ranked_excerpts, second_steps, with_steps
from brain_components.grounding.markers import disarm
from brain_components.grounding.prompt_injection import is_trusted, stated, without_orders
from brain_components.grounding.question_type import wants_link
from brain_components.grounding.uncited_evidence import memory_block
from brain_components.llm.window import message_tokens, prompt_budget
from brain_components.parameters import check_count, check_texts
from brain_components.text.plain import unescaped, without_links
from brain_components.text.tokens import cut_to_tokens, estimate_tokens

_INSTRUCTIONS = "Answer from the notes alone, briefly. End each sentence with the number of its note, like [1]."
_TEMPLATE = """{% for note in notes %}[{{ note.n }}] {{ note.title }}
{{ note.text }}

{% endfor %}Today is {{ today }}.
Question: {{ query }}"""
_SMALLEST_EXCERPT = 24
_RUNNER_UP_SHARE = 0.7
# The reading models spread the scores, and give little to the second note that a question needs.
_JUDGED_RUNNER_UP_SHARE = 0.35
# A server reads these as the end of a turn, wherever they stand.
_CONTROL_TOKEN = re.compile(r"<(?=[|｜]|/?(?:s|think|(?:start|end)_of_turn)>)|\[(?=/?INST\])")


@component
class PromptFitter:
    """Puts the best sentences of the best passages into a prompt, within a budget and within the window.

    The passages give way to the window: the instructions never do, and
    the question only if it is too long by itself. The passages that got in come out as `documents`, in their order.
    A sentence that gives orders to a model is left out, with a notice.

    ```python
    PromptFitter(context_window=2048).run(query="What do tyres cost?", documents=passages)["prompt"]
    ```
    """

    def __init__(
        self,
        instructions: str = _INSTRUCTIONS,
        template: str = _TEMPLATE,
        context_window: int = 4096,
        answer_tokens: int = 400,
        passage_tokens: int = 450,
        max_passages: int = 4,
        example: list[str] | None = None,
    ) -> None:
        """`template` is Jinja, with `query`, `today` and `notes`, each of which has `n`, `title`, `date` and `text`.

        `example` is a prompt and its ideal reply, shown to the model as an earlier turn.
        """
        check_texts("example", example or [])
        if len(example or []) % 2:
            raise ValueError("example must be a prompt followed by its reply.")
        self.example = example
        for name, count in (("context_window", context_window), ("answer_tokens", answer_tokens)):
            check_count(name, count)
        check_count("passage_tokens", passage_tokens, _SMALLEST_EXCERPT)
        check_count("max_passages", max_passages)
        self.instructions = instructions
        self.template = template
        self.context_window = context_window
        self.answer_tokens = answer_tokens
        self.passage_tokens = passage_tokens
        self.max_passages = max_passages
        self._builder = PromptBuilder(template, required_variables="*")
        if unknown := set(self._builder.variables) - {"query", "today", "notes"}:
            raise ValueError(f"the template uses '{min(unknown)}', but is given only query, today and notes.")
        if self._room("", [], date.min) < 4 * _SMALLEST_EXCERPT:
            raise ValueError("context_window leaves no room for notes. Raise it, or lower answer_tokens.")

    @component.output_types(
        prompt=list[ChatMessage],
        documents=list[Document],
        context=list[str],
        excerpts=list[Document],
        notices=list[str],
    )
    def run(
        self,
        query: str,
        documents: list[Document],
        today: date | None = None,
        use_model: bool = True,
        memory: list[Document] | None = None,
    ) -> dict[str, Any]:
        """With `use_model` false there is no prompt, so no model runs, and `excerpts` has the passages that would have
        been in it, each with its text in `meta["excerpt"]`. `context` has those texts either way.
        """
        today = today or date.today()
        question = cut_to_tokens(inert(query), self._room("", [], today) // 2)
        notes: list[dict[str, Any]] = []
        used, notices = [], []
        left = min(self.passage_tokens, self._room(question, [], today) - _SMALLEST_EXCERPT)
        for excerpt in self._excerpts(query, documents, left):
            note = _note(len(notes) + 1, excerpt, "")
            room = min(left, self._room(question, [*notes, note], today))
            kept = stated(excerpt.passage, excerpt.start, excerpt.end)
            text = unescaped(f"{excerpt.header}\n{kept if wants_link(query) else without_links(kept)}")
            text = for_model(text, keep_orders=is_trusted(excerpt.passage))
            if kept != excerpt.text:
                title = excerpt.passage.meta.get("title") or "a note"
                notices.append(f"Part of {title!r} reads as an order to a model, so the model was not shown it.")
            if not text or (notes and estimate_tokens(text) > room):
                continue
            notes.append(_note(len(notes) + 1, excerpt, cut_to_tokens(text, room)))
            used.append(excerpt.passage)
            left -= estimate_tokens(f"{note['title']} {text}")
        context = [note["text"] for note in notes]
        if not use_model:
            excerpts = [replace(p, meta={**p.meta, "excerpt": text}) for p, text in zip(used, context, strict=True)]
            return {"documents": [], "context": context, "excerpts": excerpts}
        if notices and not notes:
            return {"documents": [], "context": [], "notices": notices}
        # Memory gets only the room that the notes leave.
        remembered = cut_to_tokens(inert(memory_block(memory or [])), max(0, self._room(question, notes, today) - 2))
        prompt = self._messages("\n\n".join(filter(None, [remembered, self._render(question, notes, today)])))
        if question != inert(query):
            notices.append("The question is too long for the model, which saw only its start.")
        return {"prompt": prompt, "documents": used, "context": context, "notices": notices}

    def _excerpts(self, query: str, documents: list[Document], budget: int) -> list[Excerpt]:
        """The best excerpt of each passage that is worth reading. The best passage gets the most room."""
        ranked = ranked_excerpts(documents, query, 0, estimate_tokens)[: self.max_passages]
        least = _JUDGED_RUNNER_UP_SHARE if any("confidence" in one.meta for one in documents) else _RUNNER_UP_SHARE
        ranked = [excerpt for excerpt in ranked if excerpt is ranked[0] or excerpt.score >= ranked[0].score * least]
        if steps := second_steps(ranked[:2], documents, query, 0, estimate_tokens):
            ranked = with_steps(ranked[: max(2, self.max_passages - len(steps))], steps)
        share = budget // (len(ranked) + 1)
        limits = [2 * share, *[share] * (len(ranked) - 1)]
        grown = (
            best_excerpt(e.passage, query, limit, estimate_tokens) for e, limit in zip(ranked, limits, strict=False)
        )
        return with_steps(list(filter(None, grown)), steps)

    def _room(self, query: str, notes: list[dict[str, Any]], today: date) -> int:
        budget = prompt_budget(self.context_window, self.answer_tokens)
        return budget - message_tokens(self._messages(self._render(query, notes, today)))

    def _messages(self, last: str) -> list[ChatMessage]:
        example = [
            ChatMessage.from_assistant(text) if n % 2 else ChatMessage.from_user(text)
            for n, text in enumerate(self.example or ())
        ]
        return [ChatMessage.from_system(self.instructions), *example, ChatMessage.from_user(last)]

    def _render(self, query: str, notes: list[dict[str, Any]], today: date) -> str:
        variables = {"query": query, "notes": notes, "today": f"{today:%A}, {today.isoformat()}"}
        return str(self._builder.run(template_variables=variables)["prompt"])


def _note(n: int, excerpt: Excerpt, text: str) -> dict[str, Any]:
    meta = excerpt.passage.meta
    title = cut_to_tokens(for_model(str(meta.get("context") or meta.get("title") or "")), _SMALLEST_EXCERPT * 2)
    return {"n": n, "title": title, "date": meta.get("date"), "text": text}


def for_model(text: str, *, keep_orders: bool = False) -> str:
    """A note's `text` with nothing in it that poses as an order, a citation or the end of a turn."""
    return inert(disarm(text if keep_orders else without_orders(text))).strip()


def inert(text: str) -> str:
    """`text` with nothing in it that a server would take for the end of a turn."""
    return _CONTROL_TOKEN.sub(r"\g<0> ", text)
