"""Evidence that is not a note, such as memory or a count. What it backs is marked as such, and never cited."""

import math
import re
from collections.abc import Sequence

from haystack import Document, GeneratedAnswer

from brain_components.grounding.markers import disarm, tagged
from brain_components.grounding.prompt_injection import without_orders
from brain_components.text.sentences import split_sentences

MEMORY = "[memory]"
PAST = "[past conversation]"
SAID = "[this conversation]"

_ANSWER_MARGIN = 5
_HEADINGS = {
    MEMORY: "The user asked you to remember:",
    PAST: "From past conversations (not notes, and maybe out of date):",
}


def aside(text: str, mark: str, *, shown: str | None = None, score: float | None = None) -> Document:
    """`shown` is how it reads in a prompt."""
    return Document(content=text, meta={"mark": mark, "shown": shown or text}, score=score)


def statements(text: str) -> str:
    """`text` without its questions, which are evidence of nothing."""
    parts = split_sentences(text, informal=True)
    asking = r"(?i)(?:what|who|when|where|why|how|which|is|are|do|does|did|can|tell|show|list|and)\b"
    return " ".join(part for part in parts if not part.endswith(("?", "？")) and not re.match(asking, part))


def memory_block(memory: Sequence[Document]) -> str:
    blocks = []
    for mark, heading in _HEADINGS.items():
        # The person may give the model orders in long-term memory. A log can hold one that was quoted from a note.
        shown = (one.meta["shown"] for one in memory if one.meta.get("mark") == mark)
        if lines := [f"- {disarm(without_orders(text) if mark == PAST else text)}" for text in shown]:
            blocks.append("\n".join([heading, *lines]))
    return "\n".join(blocks)


def is_answer(memory: Document) -> bool:
    """Whether it is a long-term fact with all of the question's words, in which a reader has found the answer."""
    return memory.meta.get("mark") == MEMORY and memory.score == 1 and _margin(memory) >= _ANSWER_MARGIN


def _margin(memory: Document) -> float:
    return float(memory.meta.get("answer", {}).get("margin", -math.inf))


def quote_memory(query: str, memory: Sequence[Document], min_share: float) -> GeneratedAnswer | None:
    """An answer of the memory that fits best, if any does. A long-term fact comes before a log."""
    fitting = [one for one in memory if one.content and (one.score or 0) >= min_share]
    if not fitting:
        return None
    best = max(reversed(fitting), key=lambda one: (one.meta["mark"] == MEMORY, _margin(one), one.score or 0))
    text = tagged(disarm(best.meta["shown"]), best.meta["mark"])
    return GeneratedAnswer(
        text, query, [], {"found": True, "model": None, "confidence": "high" if is_answer(best) else "low"}
    )
