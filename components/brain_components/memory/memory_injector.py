"""Chooses what the model is told of earlier days."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ChatMessage

from brain_components.errors import UnreadableError
from brain_components.grounding.markers import without_citations
from brain_components.grounding.uncited_evidence import MEMORY, PAST, aside, statements
from brain_components.memory.folder import ACTION, REMOVED, Exchange, MemoryFolder, parse_facts, parse_log
from brain_components.parameters import check_count, check_share
from brain_components.text.keywords import content_words, search_form
from brain_components.text.sentences import sentence_starts
from brain_components.text.tokens import cut_to_tokens, estimate_tokens

_MOST_RECALLED = 2
_ENOUGH_TO_CHOOSE_FROM = 50
_SIDE_TOKENS = 60
_MOST_READ = 4000
# What only echoes the memory, or was never backed, must not come back as something that was said.
_HEARSAY = re.compile(r"[^\]\n]*\[(?:unverified|memory|past conversation)\]|^Not found:.*", re.MULTILINE)
_ABOUT_TALK = content_words(
    "remember recall tell told say said talk talked discuss discussed mention ask asked earlier"
)


@component
class MemoryInjector:
    """Reads `MEMORY.md` and the daily logs in `folder`, and puts out as much as fits its budgets.

    Each of `memory` has a `mark` in its meta, "[memory]" or "[past conversation]", and is never cited as a note. Its
    `score` is the share of the question's words that it holds.

    ```python
    MemoryInjector(folder="memory", days=3).run(query="Which units do I like?")["memory"]
    ```
    """

    def __init__(
        self,
        folder: str | None = None,
        days: int = 3,
        fact_tokens: int = 300,
        log_tokens: int = 150,
        recall_share: float = 0.6,
        enabled: bool | None = None,
    ) -> None:
        """A log older than `days` is recalled only where it holds `recall_share` of the question's words."""
        for name, count in (("days", days), ("fact_tokens", fact_tokens), ("log_tokens", log_tokens)):
            check_count(name, count, minimum=0)
        check_share("recall_share", recall_share)
        self.folder = folder
        self.days = days
        self.fact_tokens = fact_tokens
        self.log_tokens = log_tokens
        self.recall_share = recall_share
        self.enabled = enabled

    @component.output_types(memory=list[Document], notices=list[str])
    def run(
        self, query: str, today: date | None = None, use_memory: bool = True, history: list[ChatMessage] | None = None
    ) -> dict[str, Any]:
        """Exchanges that are in `history` are left out."""
        folder = MemoryFolder(Path(self.folder or ""))
        if not self.folder or self.enabled is False or not use_memory or folder.off_switch.exists():
            return {"memory": []}
        notices: list[str] = []

        def read(file: Path) -> str:
            try:
                return folder.read(file)
            except UnreadableError as error:
                notices.append(str(error))
                return ""

        wanted = content_words(query) - _ABOUT_TALK
        facts = [
            aside(fact.text, MEMORY, score=_share(fact.text, wanted)) for fact in parse_facts(read(folder.long_term))
        ]
        # Of those that bear on the question equally, the later go first.
        kept = _within(sorted(facts, key=lambda fact: fact.score or 0)[::-1], self.fact_tokens)
        if len(kept) < len(facts):
            notices.append("Only part of MEMORY.md fits the prompt. Shorten it, or raise `fact_tokens` in the graph.")
        known = {" ".join((message.text or "").split()) for message in history or ()}
        about_talk = not _ABOUT_TALK.isdisjoint(content_words(query))
        side_tokens = max(8, min(_SIDE_TOKENS, self.log_tokens // 2 - 12))
        recent: list[Document] = []
        relevant: list[Document] = []
        for day in folder.days() if self.log_tokens else ():
            is_recent = ((today or date.today()) - day).days < self.days
            best = sum(past.score == 1 for past in relevant)
            if not is_recent and (not wanted or best >= _MOST_RECALLED or len(relevant) >= _ENOUGH_TO_CHOOSE_FROM):
                break
            for exchange in self._candidates(read(folder.log(day)), wanted, is_recent):
                if " ".join(exchange.user.split()) not in known and not exchange.assistant.startswith(
                    (ACTION, REMOVED)
                ):
                    past = _past(day, exchange, wanted, side_tokens, about_talk)
                    if (past.score or 0) >= self.recall_share:
                        relevant.append(past)
                    if is_recent:
                        recent.append(past)
        recalled = sorted(relevant, key=lambda past: -(past.score or 0))[:_MOST_RECALLED]
        logs = sorted(_within([*recalled, *recent], self.log_tokens), key=lambda past: past.meta["when"])
        # In the file's order, so that the prompt begins the same way for every question.
        chosen = {id(fact) for fact in kept}
        return {"memory": [*(fact for fact in facts if id(fact) in chosen), *logs], "notices": notices}

    def _candidates(self, log: str, wanted: set[str], is_recent: bool) -> Iterator[Exchange]:
        """Latest first. Stemming years of logs would take seconds, so plain substrings rule most of them out."""
        roots = [stem[:-1] if len(stem) > 3 else stem for stem in wanted]

        def may_match(text: str) -> bool:
            return bool(roots) and sum(map(search_form(text).__contains__, roots)) >= self.recall_share * len(roots)

        for number, exchange in enumerate(reversed(parse_log(log)) if is_recent or may_match(log) else ()):
            if (is_recent and number < self.log_tokens // 10) or may_match(f"{exchange.user} {exchange.assistant}"):
                yield exchange


def _past(day: date, exchange: Exchange, wanted: set[str], tokens: int, about_talk: bool) -> Document:
    reply = _HEARSAY.sub("", exchange.assistant[:_MOST_READ])
    uncited = without_citations(reply)
    user, assistant = (_gist(text, wanted, tokens) for text in (exchange.user, uncited))
    shown = f"{day} User: {user}" + (f" Assistant: {assistant}" if assistant else "")
    score = _share(f"{user} {assistant}" if assistant else statements(user), wanted)
    # What came from notes is for the notes to say, as they are now.
    evidence = f"{statements(user)}\n\n{assistant if about_talk or uncited == reply else ''}".strip()
    past = aside(evidence, PAST, shown=shown, score=score)
    past.meta["when"] = f"{day} {exchange.time:0>5}"
    return past


def _gist(text: str, wanted: set[str], tokens: int) -> str:
    """A long message from its most telling sentence on."""
    text = " ".join(text[:_MOST_READ].split())
    if estimate_tokens(text) > tokens:
        bounds = pairwise([*sentence_starts(text), len(text)])
        text = text[max(bounds, key=lambda span: _share(text[span[0] : span[1]], wanted))[0] :]
    return cut_to_tokens(text, tokens)


def _share(text: str, wanted: set[str]) -> float:
    return len(wanted & content_words(text)) / max(1, len(wanted))


def _within(documents: list[Document], budget: int) -> list[Document]:
    kept: dict[str, Document] = {}
    for document in documents:
        shown = document.meta["shown"]
        if shown not in kept and (size := estimate_tokens(shown) + 2) <= budget:
            kept[shown] = document
            budget -= size
    return list(kept.values())
